//! From a script's name and value to a machine's event.

use std::marker::PhantomData;

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Map, Number, Value};

/// How deep arrays and dictionaries may nest. One can hold itself.
const DEEPEST: usize = 32;

/// Reads events of the type `E`.
///
/// `(&Events::<E>::NEW).read(..)` finds [`WithSerde`] if `E` is `Deserialize`, and otherwise
/// [`WithoutSerde`]. So a machine with no events, or with some that only Rust can make, is a node too.
pub struct Events<E>(PhantomData<E>);

impl<E> Events<E> {
    /// The only value.
    pub const NEW: Self = Self(PhantomData);
}

/// See [`Events`].
pub trait WithSerde<E> {
    /// The event with this name and payload.
    ///
    /// # Errors
    ///
    /// The name is unknown, or the payload does not fit.
    fn read(&self, name: &str, payload: Option<&Variant>) -> Result<E, String>;
}

impl<E: DeserializeOwned> WithSerde<E> for Events<E> {
    fn read(&self, name: &str, payload: Option<&Variant>) -> Result<E, String> {
        let event = match payload {
            Some(payload) => Map::from_iter([(name.into(), to_value(payload, 0)?)]).into(),
            None => Value::from(name),
        };
        serde_json::from_value(event).map_err(|error| match error.to_string() {
            cause if cause.starts_with("invalid type: unit variant") => {
                "it has a payload, so call `send_with_payload`".into()
            }
            cause => cause,
        })
    }
}

/// See [`Events`].
pub trait WithoutSerde<E> {
    /// Refuses every name.
    ///
    /// # Errors
    ///
    /// Always.
    fn read(&self, _name: &str, _payload: Option<&Variant>) -> Result<E, String> {
        Err("the machine needs `events`, with `#[derive(serde::Deserialize)]` above them".into())
    }
}

impl<E> WithoutSerde<E> for &Events<E> {}

fn to_value(variant: &Variant, depth: usize) -> Result<Value, String> {
    if depth > DEEPEST {
        return Err(format!("the payload nests more than {DEEPEST} deep"));
    }
    let inner = |variant: Variant| to_value(&variant, depth + 1);
    match variant.get_type() {
        VariantType::NIL => Ok(Value::Null),
        VariantType::BOOL => Ok(variant.to::<bool>().into()),
        VariantType::INT => Ok(variant.to::<i64>().into()),
        VariantType::FLOAT => number(variant.to::<f64>()),
        VariantType::STRING | VariantType::STRING_NAME => Ok(variant.to_string().into()),
        VariantType::VECTOR2 => variant
            .to::<Vector2>()
            .to_array()
            .map(number)
            .into_iter()
            .collect(),
        VariantType::VECTOR2I => Ok(variant.to::<Vector2i>().to_array().into()),
        VariantType::ARRAY => variant.to::<AnyArray>().iter_shared().map(inner).collect(),
        VariantType::DICTIONARY => {
            let entries = variant.to::<AnyDictionary>();
            let entry = |(key, value): (Variant, _)| Ok((key.to_string(), inner(value)?));
            entries.iter_shared().map(entry).collect()
        }
        other => Err(format!(
            "a payload cannot hold a value of the type {other:?}"
        )),
    }
}

fn number(number: impl Into<f64>) -> Result<Value, String> {
    let number = number.into();
    let finite = Number::from_f64(number).map(Value::Number);
    finite.ok_or_else(|| format!("the payload holds {number}, which is not finite"))
}
