//! The kinds of file.

use super::error::{LoadError, LoadErrorKind};
use core::fmt;

/// The kinds of file that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// An `.aseprite` or `.ase` file; feature `aseprite`.
    Aseprite,
    /// Aseprite's JSON export; feature `aseprite-json`.
    AsepriteJson,
    /// TexturePacker's JSON, which other packers write too; feature `texture-packer`.
    TexturePacker,
    /// Phaser's animations JSON; feature `phaser`.
    Phaser,
    /// Starling or Sparrow XML; feature `starling`.
    Starling,
}

impl Format {
    pub(super) fn disabled(self) -> LoadError {
        let feature = match self {
            Self::Aseprite => "aseprite",
            Self::AsepriteJson => "aseprite-json",
            Self::TexturePacker => "texture-packer",
            Self::Phaser => "phaser",
            Self::Starling => "starling",
        };
        let cause =
            format_args!("it looks like {self}, which needs the feature `{feature}` of `anim`");
        LoadError::new(LoadErrorKind::FormatDisabled, cause)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Aseprite => "Aseprite",
            Self::AsepriteJson => "Aseprite JSON",
            Self::TexturePacker => "TexturePacker JSON",
            Self::Phaser => "Phaser animations JSON",
            Self::Starling => "Starling XML",
        })
    }
}
