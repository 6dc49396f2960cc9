//! Settings files as editors save them.

use alloc::borrow::Cow;
use core::fmt;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::Wander;
use crate::limits;

impl Wander {
    /// Reads a settings file with the parser of its format:
    /// `Wander::parse(bytes, |text| toml::from_str(text))`.
    ///
    /// The file may be UTF-8 or UTF-16, with or without a byte order mark, and may have any line
    /// endings. Needs the `serde` and `alloc` features.
    ///
    /// # Errors
    ///
    /// The file is too large, or `parse` refuses its syntax or a setting.
    pub fn parse<E>(
        file: impl AsRef<[u8]>,
        parse: impl FnOnce(&str) -> Result<Self, E>,
    ) -> Result<Self, LoadError<E>> {
        let bytes = file.as_ref();
        if bytes.len() > limits::FILE_BYTES {
            return Err(LoadError::TooLarge);
        }
        let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        parse(text.trim_start_matches('\u{feff}')).map_err(LoadError::Invalid)
    }
}

/// Every key and value is ASCII. So a letter of some other encoding is either in a comment, where
/// it is not missed, or makes an error of the word that it is in.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // A byte order mark overrides this. Without one, the zero half of a letter shows UTF-16.
    let encoding = match bytes {
        [1..=0x7F, 0, ..] => UTF_16LE,
        [0, 1..=0x7F, ..] => UTF_16BE,
        _ => UTF_8,
    };
    encoding.decode(bytes).0
}

/// Why [`Wander::parse`] failed. `E` is the error of the file's format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError<E> {
    /// The file is larger than [`limits::FILE_BYTES`].
    TooLarge,
    /// The syntax or a setting is wrong. The format's error gives the cause.
    Invalid(E),
}

impl<E: fmt::Display> fmt::Display for LoadError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(cause) => cause.fmt(f),
            Self::TooLarge => write!(
                f,
                "the file is too large: the limit is {} MiB",
                limits::FILE_BYTES >> 20
            ),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for LoadError<E> {}
