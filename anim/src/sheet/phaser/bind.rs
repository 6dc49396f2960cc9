//! Looking a file's frames up in their textures.

use crate::{Atlas, Clip, Error, Frame, limits, sheet::loaded::Sheet};
use alloc::{
    collections::BTreeMap,
    string::{String, ToString},
    vec::Vec,
};

/// A texture that a Phaser animations file refers to by key. Its position in a list of textures is
/// its frames' [`sheet`](Frame::sheet).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texture<'a> {
    pub(super) key: &'a str,
    pub(super) atlas: Option<&'a Atlas>,
}

impl<'a> Texture<'a> {
    /// A texture whose frames are those of an atlas.
    #[must_use]
    pub fn atlas(key: &'a str, atlas: &'a Atlas) -> Self {
        Self {
            key,
            atlas: Some(atlas),
        }
    }

    /// A texture whose frames are plain numbers, as the cells of a sprite sheet are.
    #[must_use]
    pub fn numbered(key: &'a str) -> Self {
        Self { key, atlas: None }
    }
}

impl Sheet {
    /// The keys of the textures that a Phaser animations file uses, by [`sheet`](Frame::sheet).
    /// Other formats have none.
    ///
    /// In [`clips`](Self::clips), a frame that the file gives by number has that number. One given
    /// by name has a stand-in, which [`frame_name`](Self::frame_name) and [`bind`](Self::bind) resolve.
    #[must_use]
    pub fn textures(&self) -> &[String] {
        &self.references.textures
    }

    /// The clips of a Phaser animations file, with each frame looked up in its texture. The clips
    /// of other formats already have their atlas, and are returned as they are.
    ///
    /// # Errors
    /// If a clip uses a texture that is not in the list, or a frame that its texture does not have.
    pub fn bind(&self, textures: &[Texture<'_>]) -> Result<Vec<Clip>, Error> {
        let references = &self.references;
        if references.textures.is_empty() {
            return Ok(self.clips.clone());
        }
        let by_key: BTreeMap<_, _> = (0..=u16::MAX)
            .zip(textures)
            .rev()
            .map(|(sheet, texture)| (texture.key, (sheet, texture.atlas)))
            .collect();
        let texture = |clip: &Clip, sheet: u16| {
            let key = &references.textures[usize::from(sheet)];
            by_key
                .get(key.as_str())
                .copied()
                .ok_or_else(|| missing_texture(clip, key))
        };

        let (mut bound, mut filled) = (Vec::new(), 0);
        let mut whole_textures = references.whole_textures.iter().peekable();
        for position in 0..=self.clips.len() {
            while let Some(whole) = whole_textures.next_if(|whole| whole.position == position) {
                let (sheet, atlas) = texture(&whole.clip, whole.sheet)?;
                let atlas = atlas.ok_or_else(|| {
                    missing_texture(&whole.clip, textures[usize::from(sheet)].key)
                })?;
                filled += atlas.frames().len();
                if filled > limits::FILE_CLIP_FRAMES {
                    return Err(Error::TooManyFrames);
                }
                bound.push(whole.fill(atlas).sheet(sheet));
            }
            let Some(clip) = self.clips.get(position) else {
                break;
            };
            let mut copy = clip.clone();
            for frame in &mut copy.frames {
                let (sheet, atlas) = texture(clip, frame.sheet)?;
                *frame = Frame::new(
                    sheet,
                    look_up(clip.key(), *frame, references.names.get(frame), atlas)?,
                );
            }
            bound.push(copy);
        }
        Ok(bound)
    }
}

fn look_up(
    key: &str,
    frame: Frame,
    name: Option<&String>,
    atlas: Option<&Atlas>,
) -> Result<u32, Error> {
    match (name, atlas) {
        (Some(name), Some(atlas)) => atlas.find(key, name),
        (Some(name), None) => name.parse().map_err(|_| Error::MissingFrame {
            key: key.into(),
            frame: name.clone(),
            nearest: None,
        }),
        // To Phaser, frame 0 of an atlas that has no such name is its first frame.
        (None, Some(atlas)) if frame.number == 0 && atlas.get(0).is_some() => {
            Ok(atlas.number("0").unwrap_or(0))
        }
        (None, Some(atlas)) => atlas.find(key, &frame.number.to_string()),
        (None, None) => Ok(frame.number),
    }
}

pub(super) fn missing_texture(clip: &Clip, texture: &str) -> Error {
    Error::MissingTexture {
        key: clip.key().into(),
        texture: texture.into(),
    }
}
