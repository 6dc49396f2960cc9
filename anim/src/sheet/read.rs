//! Telling a file's format, and handing it to its reader.

use super::{draft::Draft, error::LoadError, loaded::Sheet, text};
use crate::limits;
use alloc::{
    string::{String, ToString},
    vec::Vec,
};
use core::fmt::Display;

impl Sheet {
    /// Reads a file's contents, and tells its format from them. If it is part of a multi-pack, a
    /// warning names each of the other files.
    ///
    /// # Errors
    /// If it is in none of the enabled formats, is broken, is past the [`limits`], or has a clip
    /// that cannot be played.
    pub fn parse(contents: impl AsRef<[u8]>) -> Result<Self, LoadError> {
        Self::parse_with(contents, |_| {
            Err("`Sheet::load` or `Sheet::parse_with` would read it")
        })
    }

    /// As [`parse`](Self::parse), with a way to get the other files of a multi-pack. `read_file` is
    /// given paths within the first file's folder. Its errors become warnings.
    ///
    /// # Errors
    /// As [`parse`](Self::parse).
    pub fn parse_with<E: Display>(
        contents: impl AsRef<[u8]>,
        mut read_file: impl FnMut(&str) -> Result<Vec<u8>, E>,
    ) -> Result<Self, LoadError> {
        read(contents.as_ref(), &mut |path| {
            read_file(path).map_err(|error| error.to_string())
        })
    }

    /// Reads the file at a path, and the other files of its multi-pack.
    ///
    /// # Errors
    /// As [`parse`](Self::parse), or if the file cannot be read. The message starts with the path.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        read_capped(path)
            .map_err(|error| LoadError::new(super::LoadErrorKind::Io, error))
            .and_then(|contents| {
                Self::parse_with(contents, |other| read_capped(&path.with_file_name(other)))
            })
            .map_err(|error| error.in_file(path.display()))
    }
}

#[cfg(feature = "std")]
fn read_capped(path: &std::path::Path) -> std::io::Result<Vec<u8>> {
    use std::io::Read;

    let mut contents = Vec::new();
    std::fs::File::open(path)?
        .take(limits::FILE_BYTES as u64 + 1)
        .read_to_end(&mut contents)?;
    Ok(contents)
}

type ReadFile<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

#[cfg_attr(
    not(feature = "all-formats"),
    allow(unused_variables, reason = "only some formats span files")
)]
fn read(contents: &[u8], read_file: ReadFile<'_>) -> Result<Sheet, LoadError> {
    if contents.len() > limits::FILE_BYTES {
        return Err(LoadError::too_large(limits::FILE_BYTES, "bytes"));
    }
    let mut draft = Draft::default();
    if contents.get(4..6) == Some(&[0xE0, 0xA5]) && contents.iter().take(32).any(|&byte| byte == 0)
    {
        return cfg_select! {
            feature = "aseprite" => { super::ase::read(contents, draft) }
            _ => { Err(super::Format::Aseprite.disabled()) }
        };
    }
    let text = text::decode(contents, &mut draft)?;
    match text.trim_start().chars().next() {
        Some('{' | '[') => cfg_select! {
            any(feature = "aseprite-json", feature = "phaser", feature = "texture-packer") => { read_json(&text, read_file, draft) }
            _ => {
                Err(LoadError::new(
                    super::LoadErrorKind::FormatDisabled,
                    "it is JSON, which needs the feature `aseprite-json`, `texture-packer` or `phaser` of `anim`",
                ))
            }
        },
        Some('<') => cfg_select! {
            feature = "starling" => { super::starling::read(&text, draft) }
            _ => { Err(super::Format::Starling.disabled()) }
        },
        Some(_) => Err(LoadError::unknown_format(
            "it is not JSON, XML or an Aseprite file",
        )),
        None => Err(LoadError::unknown_format("it is empty")),
    }
}

#[cfg(any(
    feature = "aseprite-json",
    feature = "phaser",
    feature = "texture-packer"
))]
#[cfg_attr(
    not(feature = "all-formats"),
    allow(unused_variables, reason = "only some formats span files")
)]
fn read_json(text: &str, read_file: ReadFile<'_>, draft: Draft) -> Result<Sheet, LoadError> {
    use super::json::{self, Kind};

    let (kind, mended) = json::outline(text)?;
    match kind {
        Kind::Animations | Kind::OneAnimation => cfg_select! {
            feature = "phaser" => { super::phaser::read(&mended, kind == Kind::OneAnimation, draft) }
            _ => { Err(super::Format::Phaser.disabled()) }
        },
        Kind::Atlas => cfg_select! {
            any(feature = "aseprite-json", feature = "texture-packer") => { super::packed::read(&mended, read_file, draft) }
            _ => { Err(if text.contains("aseprite") { super::Format::AsepriteJson } else { super::Format::TexturePacker }.disabled()) }
        },
    }
}
