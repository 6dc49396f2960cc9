//! What the JSON formats share: telling them apart, and values that exporters write in several ways.

use super::{
    error::{LoadError, Place},
    text,
};
use crate::{limits, time};
use alloc::{
    borrow::Cow,
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::{fmt, marker::PhantomData, time::Duration};
use serde::{
    Deserialize, Deserializer,
    de::{self, IgnoredAny},
};

/// The top-level fields that tell the formats apart.
#[derive(Deserialize)]
struct Outline {
    anims: Option<IgnoredAny>,
    key: Option<IgnoredAny>,
    frames: Option<IgnoredAny>,
    textures: Option<IgnoredAny>,
    meta: Option<IgnoredAny>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Atlas,
    Animations,
    OneAnimation,
}

/// What kind of file it is, and its text as valid JSON.
pub(super) fn outline(text: &str) -> Result<(Kind, Cow<'_, str>), LoadError> {
    const VERDICT: &str = "not valid JSON";
    check_size(text)?;
    if text.trim_start().starts_with('[') {
        return Err(LoadError::unknown_format(
            "it starts as a JSON list, and every format is an object",
        ));
    }
    let (outline, text): (Outline, _) = match parse(text, VERDICT) {
        Ok(outline) => (outline, text.into()),
        // If this does not mend it, the first error is the nearer to the cause.
        Err(error) => {
            let mended = escape_control_characters(text);
            (parse(&mended, VERDICT).map_err(|_| error)?, mended.into())
        }
    };
    let kind = if outline.anims.is_some() {
        Kind::Animations
    } else if outline.key.is_some() && outline.frames.is_some() && outline.meta.is_none() {
        Kind::OneAnimation
    } else if outline.frames.is_some() || outline.textures.is_some() {
        Kind::Atlas
    } else {
        return Err(LoadError::unknown_format(
            "it is JSON, but has no `frames`, `textures` or `anims`",
        ));
    };
    Ok((kind, text))
}

/// Aseprite writes the line breaks and tabs of user data as they are, which JSON forbids. Each line
/// break is put back after its string, so that later errors have the file's line numbers.
fn escape_control_characters(text: &str) -> String {
    let mut mended = String::with_capacity(text.len());
    let (mut in_string, mut escaped, mut line_breaks) = (false, false, 0);
    for character in text.chars() {
        match character {
            '\n' if in_string => {
                mended.push_str("\\n");
                line_breaks += 1;
            }
            '\r' if in_string => mended.push_str("\\r"),
            '\t' if in_string => mended.push_str("\\t"),
            _ => mended.push(character),
        }
        in_string ^= character == '"' && !escaped;
        escaped = in_string && character == '\\' && !escaped;
        if !in_string {
            mended.extend(core::iter::repeat_n(
                '\n',
                core::mem::take(&mut line_breaks),
            ));
        }
    }
    mended
}

/// At least as many as the text has.
pub(super) fn count_values(text: &str) -> usize {
    text.matches(',').count()
}

/// Bounds the memory of everything that follows, before any is taken.
pub(super) fn check_size(text: &str) -> Result<(), LoadError> {
    let (mut depth, mut values, mut in_string, mut escaped) = (0_usize, 0, false, false);
    // In each list or object that is open. None has a use for more entries than an atlas has frames.
    let mut commas = [0; limits::FILE_NESTING + 1];
    for (offset, byte) in text.bytes().enumerate() {
        let refuse =
            |limit, things| Err(LoadError::too_large(limit, things).at_offset(text, offset));
        match byte {
            _ if escaped => escaped = false,
            b'"' => in_string = !in_string,
            _ if in_string => escaped = byte == b'\\',
            b'{' | b'[' if depth == limits::FILE_NESTING => {
                return refuse(limits::FILE_NESTING, "levels of nesting");
            }
            b'{' | b'[' => {
                depth += 1;
                commas[depth] = 0;
            }
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' => {
                values += 1;
                commas[depth] += 1;
                if commas[depth] == limits::ATLAS_FRAMES {
                    return refuse(limits::ATLAS_FRAMES, "frames or other entries in one list");
                }
            }
            _ => {}
        }
    }
    if values >= limits::FILE_VALUES {
        Err(LoadError::too_large(limits::FILE_VALUES, "values"))
    } else {
        Ok(())
    }
}

pub(super) fn parse<'a, T: Deserialize<'a>>(text: &'a str, verdict: &str) -> Result<T, LoadError> {
    serde_json::from_str(text).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let message = error.to_string();
        let cause = message.trim_end_matches(&format!(" at line {line} column {column}"));
        LoadError::malformed(format_args!("{verdict}: {cause}")).at(Place::Text {
            line,
            column: column.max(1),
        })
    })
}

/// A value that is not a list or an object.
pub(super) enum Scalar {
    Flag(bool),
    Number(f64),
    Text(String),
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        #[expect(
            clippy::cast_precision_loss,
            reason = "JSON numbers are doubles to those who write them"
        )]
        impl de::Visitor<'_> for Visitor {
            type Value = Scalar;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number, a string, true or false")
            }

            fn visit_bool<E>(self, value: bool) -> Result<Scalar, E> {
                Ok(Scalar::Flag(value))
            }

            fn visit_i64<E>(self, value: i64) -> Result<Scalar, E> {
                Ok(Scalar::Number(value as f64))
            }

            fn visit_u64<E>(self, value: u64) -> Result<Scalar, E> {
                Ok(Scalar::Number(value as f64))
            }

            fn visit_f64<E>(self, value: f64) -> Result<Scalar, E> {
                Ok(Scalar::Number(value))
            }

            fn visit_str<E>(self, value: &str) -> Result<Scalar, E> {
                Ok(Scalar::Text(value.into()))
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

/// A string, or a number taken as one.
#[derive(Default, Deserialize)]
#[serde(from = "Scalar")]
pub(super) struct Name(pub(super) String);

impl From<Scalar> for Name {
    fn from(scalar: Scalar) -> Self {
        Self(match scalar {
            Scalar::Flag(flag) => flag.to_string(),
            Scalar::Number(number) => number.to_string(),
            Scalar::Text(text) => text,
        })
    }
}

/// A finite number, bare or in a string.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Scalar")]
pub(super) struct Number(pub(super) f64);

impl TryFrom<Scalar> for Number {
    type Error = String;

    fn try_from(scalar: Scalar) -> Result<Self, String> {
        if let Scalar::Number(number) = scalar {
            return Ok(Self(number));
        }
        let Name(written) = scalar.into();
        text::number(&written)
            .map(Self)
            .ok_or_else(|| format!("`{written}` is not a number"))
    }
}

/// A whole number, bare or in a string.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Number")]
pub(super) struct Whole(pub(super) i64);

impl TryFrom<Number> for Whole {
    type Error = String;

    fn try_from(Number(number): Number) -> Result<Self, String> {
        let size = u32::try_from(time::round(number.abs()))
            .ok()
            .filter(|&size| (f64::from(size) - number.abs()).abs() < 1e-9);
        let size =
            i64::from(size.ok_or_else(|| format!("{number:?} is not a whole number below 2^32"))?);
        Ok(Self(if number < 0.0 { -size } else { size }))
    }
}

/// A time in milliseconds, bare or in a string.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Number")]
pub(super) struct Millis(pub(super) Duration);

impl TryFrom<Number> for Millis {
    type Error = String;

    fn try_from(Number(millis): Number) -> Result<Self, String> {
        if millis < 0.0 {
            return Err(format!("a time of {millis:?} ms is negative"));
        }
        Ok(Self(Duration::from_nanos(time::round(millis * 1e6))))
    }
}

/// True or false, also as a number or in a string.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Scalar")]
pub(super) struct Flag(pub(super) bool);

impl TryFrom<Scalar> for Flag {
    type Error = String;

    fn try_from(scalar: Scalar) -> Result<Self, String> {
        if let Scalar::Flag(flag) = scalar {
            return Ok(Self(flag));
        }
        let Name(written) = scalar.into();
        text::flag(&written)
            .map(Self)
            .ok_or_else(|| format!("`{written}` is not true or false"))
    }
}

pub(super) fn is_set(flag: Option<Flag>) -> bool {
    flag.is_some_and(|flag| flag.0)
}

/// A list, or an object with its keys in file order and repeated ones kept.
pub(super) struct Entries<T>(pub(super) Vec<(Option<String>, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Visitor<T> {
            type Value = Entries<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list or an object")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Entries<T>, A::Error> {
                let entries = core::iter::from_fn(|| list.next_element().transpose());
                entries
                    .map(|entry| Ok((None, entry?)))
                    .collect::<Result<_, _>>()
                    .map(Entries)
            }

            fn visit_map<A: de::MapAccess<'de>>(
                self,
                mut object: A,
            ) -> Result<Entries<T>, A::Error> {
                let entries = core::iter::from_fn(|| object.next_entry().transpose());
                entries
                    .map(|entry| entry.map(|(key, value)| (Some(key), value)))
                    .collect::<Result<_, _>>()
                    .map(Entries)
            }
        }

        deserializer.deserialize_any(Visitor(PhantomData))
    }
}
