//! Reads the name of a state.

use alloc::string::String;
use core::fmt;

use serde::Deserializer;
use serde::de::{self, DeserializeSeed, Visitor};

use crate::limits;

/// Hands a name to a function while the format still stands on it.
pub(super) struct Name<F>(pub F);

impl<'de, T, F: FnOnce(&str) -> Result<T, String>> DeserializeSeed<'de> for Name<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<T, D::Error> {
        input.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> Result<T, String>> Visitor<'_> for Name<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a state's name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<T, E> {
        let most = limits::NAME_BYTES;
        if name.len() > most {
            return Err(E::custom(format_args!("a name has at most {most} bytes")));
        }
        self.0(name).map_err(E::custom)
    }
}
