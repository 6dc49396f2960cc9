//! Saves a derived enum by its variant's name in every format.
//!
//! Binary formats write a variant's position, which changes when a state is added. There the name
//! goes before the value, and loading believes the name.

use alloc::string::String;
use core::fmt;
use core::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, Impossible};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::errors::removed_state;

const NOT_AN_ENUM: &str = "states must keep serde's default enum representation";

pub fn save_by_name<T: Serialize, S: Serializer>(value: &T, out: S) -> Result<S::Ok, S::Error> {
    if out.is_human_readable() {
        return value.serialize(out);
    }
    match value.serialize(NameFinder) {
        Err(Found(Some(name))) => (name, value).serialize(out),
        _ => Err(ser::Error::custom(NOT_AN_ENUM)),
    }
}

pub fn load_by_name<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    input: D,
) -> Result<T, D::Error> {
    let seed = Seed(None, PhantomData);
    if is_buffered::<D>() {
        input.deserialize_any(seed)
    } else if input.is_human_readable() {
        seed.deserialize(input)
    } else {
        input.deserialize_tuple(2, seed)
    }
}

/// For a tagged, untagged or flattened type, serde first reads the input into a buffer. That always
/// claims to be human-readable, whatever wrote it, and only its type's name tells it from a format.
/// It knows its own shape, though, so either form can be read from it.
fn is_buffered<D>() -> bool {
    let name = core::any::type_name::<D>();
    name.contains("::ContentDeserializer<") || name.contains("::ContentRefDeserializer<")
}

pub(super) struct ByName<'a, T>(pub &'a T);

impl<T: Serialize> Serialize for ByName<'_, T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        save_by_name(self.0, out)
    }
}

pub(super) struct Loaded<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Loaded<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        load_by_name(input).map(Self)
    }
}

/// Loads a `T`, as the variant of the given name if there is one.
struct Seed<T>(Option<String>, PhantomData<T>);

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for Seed<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<T, D::Error> {
        T::deserialize(Named(self.0, input))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Seed<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a state's name and its value")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<T, E> {
        self.deserialize(StrDeserializer::new(name))
    }

    fn visit_map<A: MapAccess<'de>>(self, variant: A) -> Result<T, A::Error> {
        self.deserialize(MapAccessDeserializer::new(variant))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<T, A::Error> {
        let name = pair.next_element()?;
        let value = pair.next_element_seed(Seed(name, PhantomData))?;
        value.ok_or_else(|| de::Error::invalid_length(1, &self))
    }
}

/// Carries the name through serde's three layers: deserializer, visitor and enum access.
struct Named<T>(Option<String>, T);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Named<D> {
    type Error = D::Error;

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.1
            .deserialize_enum(name, variants, Named(self.0, visitor))
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.1.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Named<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.expecting(f)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.1.visit_enum(Named(self.0, access))
    }
}

impl<'de, A: EnumAccess<'de>> EnumAccess<'de> for Named<A> {
    type Error = A::Error;
    type Variant = A::Variant;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, A::Variant), A::Error> {
        let (tag, data) = self.1.variant_seed(Tag)?;
        let name = self.0.or(tag);
        let name = name.ok_or_else(|| de::Error::custom("expected the name of a state"))?;
        match seed.deserialize(StrDeserializer::<A::Error>::new(&name)) {
            Ok(variant) => Ok((variant, data)),
            Err(_) => Err(removed_state(&name)),
        }
    }
}

/// Reads a variant's tag: its name, or `None` for a position.
struct Tag;

impl<'de> DeserializeSeed<'de> for Tag {
    type Value = Option<String>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Tag {
    type Value = Option<String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a state")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        Ok(Some(name.into()))
    }

    fn visit_u64<E: de::Error>(self, _: u64) -> Result<Self::Value, E> {
        Ok(None)
    }
}

/// Learns a variant's name as serde spells it, renames included, by stopping at the first call.
struct NameFinder;

#[derive(Debug)]
struct Found(Option<&'static str>);

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.unwrap_or(NOT_AN_ENUM))
    }
}

impl ser::StdError for Found {}

impl ser::Error for Found {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self(None)
    }
}

type Never = Impossible<(), Found>;
type Name = &'static str;

macro_rules! no_variant {
    ($($method:ident $(<$value:ident>)? ($($argument:ty),*) -> $ok:ty;)*) => {$(
        fn $method $(<$value: Serialize + ?Sized>)? (self, $(_: $argument),*) -> Result<$ok, Found> {
            Err(Found(None))
        }
    )*};
}

impl Serializer for NameFinder {
    type Ok = ();
    type Error = Found;
    type SerializeSeq = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeMap = Never;
    type SerializeStruct = Never;
    type SerializeStructVariant = Never;

    fn serialize_unit_variant(self, _: Name, _: u32, name: Name) -> Result<(), Found> {
        Err(Found(Some(name)))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        name: Name,
        _: &T,
    ) -> Result<(), Found> {
        Err(Found(Some(name)))
    }

    fn serialize_tuple_variant(
        self,
        _: Name,
        _: u32,
        name: Name,
        _: usize,
    ) -> Result<Never, Found> {
        Err(Found(Some(name)))
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        _: u32,
        name: Name,
        _: usize,
    ) -> Result<Never, Found> {
        Err(Found(Some(name)))
    }

    no_variant! {
        serialize_bool(bool) -> (); serialize_char(char) -> (); serialize_str(&str) -> ();
        serialize_i8(i8) -> (); serialize_i16(i16) -> (); serialize_i32(i32) -> ();
        serialize_u8(u8) -> (); serialize_u16(u16) -> (); serialize_u32(u32) -> ();
        serialize_i64(i64) -> (); serialize_u64(u64) -> (); serialize_bytes(&[u8]) -> ();
        serialize_f32(f32) -> (); serialize_f64(f64) -> ();
        serialize_none() -> (); serialize_some<T>(&T) -> ();
        serialize_unit() -> (); serialize_unit_struct(Name) -> ();
        serialize_newtype_struct<T>(Name, &T) -> ();
        serialize_seq(Option<usize>) -> Never; serialize_map(Option<usize>) -> Never;
        serialize_tuple(usize) -> Never; serialize_tuple_struct(Name, usize) -> Never;
        serialize_struct(Name, usize) -> Never;
    }
}
