//! What a file gives.

use super::{error::Warning, format::Format};
use crate::{Atlas, Clip, Error, Frame, Library};
use alloc::{borrow::Cow, vec::Vec};

/// What one file holds: an atlas, its clips, and warnings about what could not be used as written.
///
/// Each format needs its feature; see [`Format`].
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub(super) format: Format,
    pub(super) atlas: Atlas,
    pub(super) clips: Vec<Clip>,
    pub(super) warnings: Vec<Warning>,
    #[cfg(feature = "phaser")]
    pub(super) references: super::references::References,
}

impl Sheet {
    /// The format that was found.
    #[must_use]
    pub fn format(&self) -> Format {
        self.format
    }

    /// The pictures. A Phaser animations file has none of its own.
    #[must_use]
    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    /// The clips in file order, each playable and with a key of its own. For an atlas that has
    /// none, there is [`Atlas::group_clips`].
    #[must_use]
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// What was skipped, changed or guessed.
    #[must_use]
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// A library of its clips.
    ///
    /// # Errors
    /// Only if two keys have the same id; see [`Error::SameId`].
    pub fn library(&self) -> Result<Library, Error> {
        Library::from_clips(self.clips.iter().cloned())
    }

    /// The name of a frame of one of its clips. A numbered frame's name is its number.
    #[must_use]
    pub fn frame_name(&self, frame: Frame) -> Option<Cow<'_, str>> {
        #[cfg(feature = "phaser")]
        if self.format == Format::Phaser {
            return self.references.frame_name(frame);
        }
        self.atlas
            .get(frame.number)
            .map(|region| region.name.as_str().into())
    }
}
