//! From a file's bytes to the text that a format can parse.

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt;

use encoding_rs::{Encoding, UTF_8};

use super::Table;
use crate::limits;

impl Table {
    /// Reads a text file as editors save it, with the parser of its format:
    /// `Table::parse(bytes, |text| toml::from_str(text))`.
    ///
    /// The file may be UTF-8 with or without a byte order mark, or UTF-16 with one, and may have any
    /// line endings. A table can also be deserialized directly, from a binary format or as part of
    /// a larger file, with the same checks of its content.
    ///
    /// # Errors
    ///
    /// The file is too large or is not text, or `parse` refuses its syntax or its content.
    pub fn parse<E>(
        file: impl AsRef<[u8]>,
        parse: impl FnOnce(&str) -> Result<Self, E>,
    ) -> Result<Self, LoadError<E>> {
        let bytes = file.as_ref();
        if bytes.len() > limits::FILE_BYTES {
            return Err(LoadError::TooLarge);
        }
        let text = decode(bytes).map_err(|read| {
            let line = with_line_feeds(&read).split('\n').count();
            LoadError::NotText { line }
        })?;
        let text = with_line_feeds(text.trim_start_matches('\u{feff}'));
        parse(&text).map_err(LoadError::Invalid)
    }
}

/// Why [`Table::parse`] failed. `E` is the error of the file's format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError<E> {
    /// The file is larger than [`limits::FILE_BYTES`].
    TooLarge,
    /// The file is neither UTF-8, nor UTF-16 with a byte order mark.
    NotText {
        /// Where it stops making sense, counted from 1.
        line: usize,
    },
    /// The syntax or the content is wrong. The format's error gives the place and the cause.
    Invalid(E),
}

impl<E: fmt::Display> fmt::Display for LoadError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => {
                let most = limits::FILE_BYTES >> 20;
                write!(f, "the file is too large: a table has at most {most} MiB")
            }
            Self::NotText { line } => {
                write!(f, "line {line} is not UTF-8 text: save the file as UTF-8")
            }
            Self::Invalid(cause) => cause.fmt(f),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for LoadError<E> {}

/// The error holds the text before the fault.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let (encoding, _) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (text, is_malformed) = encoding.decode_without_bom_handling(bytes);
    // UTF-16 without its mark passes for UTF-8 full of zeros.
    let is_fault = |letter| letter == '\0' || is_malformed && letter == char::REPLACEMENT_CHARACTER;
    match text.split_once(is_fault) {
        Some((read, _)) => Err(read.into()),
        None => Ok(text),
    }
}

fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}
