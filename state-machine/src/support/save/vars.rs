//! Variables in a save: a map from each name to its value.

use alloc::collections::BTreeMap;
use alloc::string::String;
use core::fmt;
use core::marker::PhantomData;
use core::ops::RangeInclusive;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::errors::damaged;
use super::list::MAX_ENTRIES;

pub struct VarRow<M> {
    pub name: &'static str,
    pub is_bool: bool,
    pub range: RangeInclusive<i64>,
    pub get: fn(&M) -> i64,
    pub set: fn(&mut M, i64),
}

pub(super) struct VarsOf<'a, M: 'static>(pub &'a M, pub &'static [VarRow<M>]);

impl<M> Serialize for VarsOf<'_, M> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(
            self.1
                .iter()
                .map(|row| (row.name, Value((row.get)(self.0), row.is_bool))),
        )
    }
}

/// A number, and whether it stands for a `bool`. A binary format does not say what type follows, so
/// there all are numbers.
struct Value(i64, bool);

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.1 && out.is_human_readable() {
            out.serialize_bool(self.0 != 0)
        } else {
            out.serialize_i64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if input.is_human_readable() {
            input.deserialize_any(Reader(PhantomData::<Self>))
        } else {
            input.deserialize_i64(Reader(PhantomData::<Self>))
        }
    }
}

struct Reader<T>(PhantomData<T>);

impl Visitor<'_> for Reader<Value> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a variable's value: a whole number or a `bool`")
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Value, E> {
        Ok(Value(value.into(), true))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Value, E> {
        Ok(Value(value, false))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Value, E> {
        i64::try_from(value)
            .map_err(|_| E::invalid_value(de::Unexpected::Unsigned(value), &self))
            .and_then(|value| self.visit_i64(value))
    }
}

#[derive(Default)]
pub(super) struct SavedVars(BTreeMap<String, i64>);

impl<'de> Deserialize<'de> for SavedVars {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Reader(PhantomData::<Self>))
    }
}

impl<'de> Visitor<'de> for Reader<SavedVars> {
    type Value = SavedVars;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("variables by name")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<SavedVars, A::Error> {
        let mut vars = BTreeMap::new();
        while let Some((name, Value(value, _))) = entries.next_entry::<String, Value>()? {
            if vars.contains_key(&name) {
                return Err(damaged(format_args!(
                    "it has the variable `{}` twice",
                    super::errors::shortened(&name)
                )));
            } else if vars.len() == MAX_ENTRIES {
                return Err(de::Error::custom(format_args!(
                    "a save has at most {MAX_ENTRIES} variables"
                )));
            }
            vars.insert(name, value);
        }
        Ok(SavedVars(vars))
    }
}

/// A variable that the save does not know keeps its first value.
pub(super) fn load<M, E: de::Error>(
    machine: &mut M,
    rows: &[VarRow<M>],
    SavedVars(saved): SavedVars,
) -> Result<(), E> {
    for (name, value) in saved {
        let Some(row) = rows.iter().find(|row| row.name == name) else {
            let name = super::errors::shortened(&name);
            return Err(E::custom(format_args!(
                "the save names the variable `{name}`, which has been removed or renamed"
            )));
        };
        if !row.range.contains(&value) {
            return Err(E::custom(format_args!(
                "the save has `{name}` at {value}, outside its range {:?}",
                row.range
            )));
        }
        (row.set)(machine, value);
    }
    Ok(())
}
