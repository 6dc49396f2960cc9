//! Reading the files that artists export.
//!
//! Each reader fills a `Draft`, which keeps the limits and gathers the warnings.

#![cfg_attr(
    not(feature = "all-formats"),
    allow(dead_code, reason = "the readers share helpers")
)]

#[cfg(feature = "aseprite")]
mod ase;
mod draft;
mod error;
#[cfg(any(feature = "aseprite-json", feature = "texture-packer"))]
mod export;
mod format;
#[cfg(any(
    feature = "aseprite-json",
    feature = "phaser",
    feature = "texture-packer"
))]
mod json;
#[cfg(any(feature = "aseprite-json", feature = "texture-packer"))]
mod lenient;
mod loaded;
#[cfg(any(feature = "aseprite-json", feature = "texture-packer"))]
mod multi_pack;
#[cfg(any(feature = "aseprite-json", feature = "texture-packer"))]
mod packed;
#[cfg(any(feature = "aseprite-json", feature = "texture-packer"))]
mod packed_format;
#[cfg(feature = "phaser")]
mod phaser;
mod read;
#[cfg(feature = "phaser")]
mod references;
#[cfg(feature = "starling")]
mod starling;
mod tag_clips;
mod tags;
mod text;
mod user_data;

pub use error::{LoadError, LoadErrorKind, Place, Warning, WarningKind};
pub use format::Format;
pub use loaded::Sheet;
#[cfg(feature = "phaser")]
pub use phaser::Texture;
