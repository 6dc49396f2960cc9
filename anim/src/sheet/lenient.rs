//! JSON fields that must never keep a file from loading.
//!
//! Other tools fill them in ways of their own, or write them twice. Each value is first skipped as
//! text, which accepts even `1e999` and half a surrogate pair, and only then read. Serde's `flatten`
//! and `untagged` will not do: they decode every value, and fail on those.

use alloc::borrow::Cow;
use core::fmt;
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

/// Any JSON value, not yet read.
#[derive(Clone, Copy, Deserialize)]
#[serde(transparent)]
pub(super) struct Unread<'a>(#[serde(borrow)] &'a RawValue);

impl<'a> Unread<'a> {
    /// `None` if it is not a `T`.
    pub(super) fn read<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.0.get()).ok()
    }
}

/// A `T`, or `None` for any other value.
pub(super) struct Lenient<T>(pub(super) Option<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Unread::deserialize(deserializer)?.read()))
    }
}

/// A deserializer for a struct, which hands every field that the struct lacks to `on_other`.
pub(super) fn with_other_fields<'de, D: Deserializer<'de>>(
    deserializer: D,
    on_other: impl FnMut(&str, Unread<'de>),
) -> impl Deserializer<'de, Error = D::Error> {
    OtherFields {
        inner: deserializer,
        known: &[],
        on_other,
    }
}

/// Wraps the deserializer, then the struct's visitor, and then the object's entries.
struct OtherFields<T, F> {
    inner: T,
    known: &'static [&'static str],
    on_other: F,
}

impl<'de, D: Deserializer<'de>, F: FnMut(&str, Unread<'de>)> Deserializer<'de>
    for OtherFields<D, F>
{
    type Error = D::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        let visitor = OtherFields {
            inner: visitor,
            known,
            on_other: self.on_other,
        };
        self.inner.deserialize_struct(name, known, visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.inner.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de, V: Visitor<'de>, F: FnMut(&str, Unread<'de>)> Visitor<'de> for OtherFields<V, F> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<V::Value, A::Error> {
        self.inner.visit_seq(list)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<V::Value, A::Error> {
        self.inner.visit_map(OtherFields {
            inner: object,
            known: self.known,
            on_other: self.on_other,
        })
    }
}

impl<'de, A: MapAccess<'de>, F: FnMut(&str, Unread<'de>)> MapAccess<'de> for OtherFields<A, F> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        /// A bare `Cow` would always be copied.
        #[derive(Deserialize)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

        while let Some(Key(key)) = self.inner.next_key()? {
            if self.known.contains(&&*key) {
                return seed.deserialize(key.into_deserializer()).map(Some);
            }
            (self.on_other)(&key, self.inner.next_value()?);
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.inner.next_value_seed(seed)
    }
}
