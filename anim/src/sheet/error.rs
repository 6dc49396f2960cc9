//! What is wrong with a file.

use crate::Error;
use alloc::string::{String, ToString};
use core::fmt;

/// Why a file was refused. Its `Display` gives the place and the cause.
#[derive(Clone, Debug, PartialEq)]
pub struct LoadError {
    kind: LoadErrorKind,
    place: Option<Place>,
    file: Option<String>,
    cause: String,
}

/// The kinds of [`LoadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LoadErrorKind {
    /// The file could not be opened or read.
    Io,
    /// It is in none of the formats.
    UnknownFormat,
    /// Its format's feature is off.
    FormatDisabled,
    /// It breaks the rules of its format, or only looks like that format.
    Malformed,
    /// It is past one of the [`limits`](crate::limits).
    TooLarge,
    /// One of its clips cannot be played, or names a frame that is missing.
    Clip,
}

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// In a text file. Both count from 1.
    Text {
        /// The line.
        line: usize,
        /// The column.
        column: usize,
    },
    /// In a binary file, from 0.
    Byte(usize),
}

/// Something in a file that was skipped, changed or guessed. Its `Display` says what.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(super) kind: WarningKind,
    pub(super) message: String,
}

/// The kinds of [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// Some or all of a tag's frames are not in the sheet. Its clip was shortened or left out.
    TagOutOfRange,
    /// Tags did not count from the sheet's first frame, as in an export of several files, and were
    /// moved, or may need to be.
    TagsShifted,
    /// The frames are not in the order of their numbers.
    FrameOrder,
    /// A clip's key was repeated or empty, and it was given another.
    ClipRenamed,
    /// A clip needs frames from another file, and was left out.
    ClipNeedsAtlas,
    /// Frames share a name, so only the first can be found by it.
    RepeatedFrameName,
    /// A frame reaches outside its page, or is not on whole pixels.
    Geometry,
    /// The text is not UTF-8 or UTF-16, and was read as Windows-1252.
    Encoding,
    /// A setting or a part of the picture is not supported, and was left out.
    Unsupported,
    /// The file can be read in more than one way. The message says which was taken.
    Ambiguous,
    /// A file of a multi-pack was not read, so its frames are missing.
    MissingFile,
}

impl LoadError {
    pub(super) fn new(kind: LoadErrorKind, cause: impl fmt::Display) -> Self {
        Self {
            kind,
            place: None,
            file: None,
            cause: cause.to_string(),
        }
    }

    pub(super) fn malformed(cause: impl fmt::Display) -> Self {
        Self::new(LoadErrorKind::Malformed, cause)
    }

    pub(super) fn unknown_format(cause: impl fmt::Display) -> Self {
        Self::new(
            LoadErrorKind::UnknownFormat,
            format_args!("not a sprite sheet or animation file: {cause}"),
        )
    }

    pub(super) fn too_large(limit: usize, things: &str) -> Self {
        Self::new(
            LoadErrorKind::TooLarge,
            format_args!("it has more than the limit of {limit} {things}"),
        )
    }

    pub(super) fn at(self, place: Place) -> Self {
        Self {
            place: Some(place),
            ..self
        }
    }

    /// At this byte offset in `text`.
    pub(super) fn at_offset(self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        self.at(Place::Text {
            line: before.matches('\n').count() + 1,
            column,
        })
    }

    pub(super) fn in_file(self, file: impl fmt::Display) -> Self {
        Self {
            file: Some(file.to_string()),
            ..self
        }
    }

    /// What kind of fault it is.
    #[must_use]
    pub fn kind(&self) -> LoadErrorKind {
        self.kind
    }

    /// Where it is. A fault without a place names its clip or frame instead.
    #[must_use]
    pub fn place(&self) -> Option<Place> {
        self.place
    }
}

impl From<Error> for LoadError {
    fn from(error: Error) -> Self {
        Self::new(LoadErrorKind::Clip, error)
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        match self.place {
            Some(Place::Text { line, column }) => write!(f, "line {line}, column {column}: ")?,
            Some(Place::Byte(offset)) => write!(f, "byte {offset}: ")?,
            None => {}
        }
        f.write_str(&self.cause)
    }
}

impl core::error::Error for LoadError {}

impl Warning {
    /// What kind of warning it is.
    #[must_use]
    pub fn kind(&self) -> WarningKind {
        self.kind
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
