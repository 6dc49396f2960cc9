//! The data that history keeps, as pairs of a state's name and its value. The name tells which
//! region's enum the value belongs to.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::errors::damaged;
use super::traits::{Load, PAIR, Reader, Save, Writer, known};
use crate::StateId;
use crate::support::described;

pub(super) struct KeptRef<'a, M: Save>(pub &'a M::Target);

impl<M: Save> Serialize for KeptRef<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut pair = serializer.serialize_tuple(2)?;
        pair.serialize_element(M::kept_id(self.0).name())?;
        M::save_kept(self.0, Writer(&mut pair))?;
        pair.end()
    }
}

pub(super) struct KeptValue<M: Load>(pub M::Target);

impl<'de, M: Load> Deserialize<'de> for KeptValue<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(2, Pair(PhantomData))
    }
}

struct Pair<M>(PhantomData<M>);

impl<'de, M: Load> Visitor<'de> for Pair<M> {
    type Value = KeptValue<M>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(PAIR)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<Self::Value, A::Error> {
        let name: Option<String> = pair.next_element()?;
        let name = name.ok_or_else(|| de::Error::invalid_length(0, &PAIR))?;
        let named = known::<M, A::Error>(&name)?;
        let value = M::load_kept(described::<M>(named).region(), Reader(&mut pair))?;
        match M::kept_id(&value) {
            id if id == named => Ok(KeptValue(value)),
            id => Err(damaged(format_args!(
                "it keeps the data of `{id}` for `{named}`"
            ))),
        }
    }
}

/// Comes after the history.
pub(super) fn load<M: Load, E: de::Error>(
    machine: &mut M,
    mut values: Vec<KeptValue<M>>,
) -> Result<(), E> {
    // States that have become siblings since share a slot. The one that history names gets it.
    values.sort_by_key(|value| M::history(machine).contains(&Some(M::kept_id(&value.0))));
    let mut seen = BTreeSet::new();
    for KeptValue(value) in values {
        let id = M::kept_id(&value);
        if !seen.insert(id) {
            return Err(damaged(format_args!("it keeps the data of `{id}` twice")));
        }
        M::keep(machine, value);
    }
    Ok(())
}
