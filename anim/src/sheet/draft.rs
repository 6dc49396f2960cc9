//! A sheet in the making.

use super::{
    error::{LoadError, Warning, WarningKind},
    format::Format,
    loaded::Sheet,
};
use crate::{Atlas, Clip, Page, Region, Slice, limits, time};
use alloc::{
    collections::BTreeMap,
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::fmt::Display;

#[derive(Clone, Default)]
pub(super) struct Draft {
    pub(super) atlas: Atlas,
    clips: Vec<Clip>,
    clip_frames: usize,
    made_key_bytes: usize,
    warnings: Vec<Warning>,
    /// The first frame that was not on whole pixels.
    fractional: Option<String>,
    /// The first frame whose flip was neither true nor false.
    unclear_flip: Option<String>,
}

impl Draft {
    pub(super) fn warn(&mut self, kind: WarningKind, message: impl Display) {
        self.warnings.push(Warning {
            kind,
            message: message.to_string(),
        });
    }

    /// A position or size of the frame `name`.
    pub(super) fn pixels(&mut self, name: &str, pair: [f64; 2]) -> Result<[u32; 2], LoadError> {
        if let Some(negative) = pair.into_iter().find(|&value| value <= -0.5) {
            return Err(LoadError::malformed(format_args!(
                "frame `{name}` has a position or size of {negative}, which is negative"
            )));
        }
        Ok(self.signed_pixels(name, pair)?.map(i32::unsigned_abs))
    }

    pub(super) fn signed_pixels(
        &mut self,
        name: &str,
        pair: [f64; 2],
    ) -> Result<[i32; 2], LoadError> {
        let mut whole = [0; 2];
        for (whole, value) in whole.iter_mut().zip(pair) {
            let size = i32::try_from(time::round(value.abs())).map_err(|_| {
                LoadError::malformed(format_args!(
                    "frame `{name}` has a position or size of {value:e}, which no image has"
                ))
            })?;
            if (f64::from(size) - value.abs()).abs() > 1e-3 {
                self.fractional.get_or_insert_with(|| name.into());
            }
            *whole = if value < 0.0 { -size } else { size };
        }
        Ok(whole)
    }

    /// Takes a frame's `flipX` and `flipY`, each `None` if it is neither true nor false.
    pub(super) fn flips(&mut self, name: &str, flags: [Option<bool>; 2]) -> [bool; 2] {
        if flags.contains(&None) {
            self.unclear_flip.get_or_insert_with(|| name.into());
        }
        flags.map(|flag| flag == Some(true))
    }

    pub(super) fn set_atlas(
        &mut self,
        pages: Vec<Page>,
        frames: Vec<Region>,
        slices: Vec<Slice>,
    ) -> Result<(), LoadError> {
        if frames.is_empty() {
            return Err(LoadError::malformed("it lists no frames"));
        }
        let atlas = Atlas::new(pages, frames, slices);
        if let Some(name) = self.unclear_flip.take() {
            self.warn(
                WarningKind::Unsupported,
                format_args!("a `flipX` or `flipY` that is not true or false was ignored, first in frame `{name}`"),
            );
        }
        if let Some(name) = self.fractional.take() {
            self.warn(
                WarningKind::Geometry,
                format_args!("fractions of a pixel were rounded, first in frame `{name}`"),
            );
        }
        let outside = |region: &&Region| {
            let (page, size) = (atlas.pages()[region.page].size, region.packed_size());
            page.is_some_and(|page| {
                (0..2).any(|axis| region.position[axis] + size[axis] > page[axis])
            })
        };
        if let Some(Region { name, .. }) = atlas.frames().iter().find(outside) {
            self.warn(
                WarningKind::Geometry,
                format_args!("frames reach outside their page, first `{name}`"),
            );
        }
        let mut numbered = atlas.frames().iter().zip(0..);
        if let Some((Region { name, .. }, _)) =
            numbered.find(|(region, number)| atlas.number(&region.name) != Some(*number))
        {
            let message = format_args!(
                "frame names are repeated, first `{name}`; a name finds its first frame"
            );
            self.warn(WarningKind::RepeatedFrameName, message);
        }
        self.atlas = atlas;
        Ok(())
    }

    pub(super) fn add_clip(&mut self, clip: Clip) -> Result<(), LoadError> {
        clip.check()?;
        self.clip_frames += clip.frames().len();
        if self.clip_frames > limits::FILE_CLIP_FRAMES {
            return Err(LoadError::too_large(
                limits::FILE_CLIP_FRAMES,
                "frames in all its clips",
            ));
        }
        self.clips.push(clip);
        Ok(())
    }

    /// Keeps the limits for a key that the file does not spell out, and that `earlier` come before.
    pub(super) fn count_key(&mut self, key: &str, earlier: usize) -> Result<(), LoadError> {
        self.made_key_bytes += key.len();
        if earlier >= limits::FILE_CLIPS {
            Err(LoadError::too_large(limits::FILE_CLIPS, "clips"))
        } else if self.made_key_bytes > limits::FILE_BYTES {
            Err(LoadError::too_large(
                limits::FILE_BYTES,
                "bytes in the names of its clips",
            ))
        } else {
            Ok(())
        }
    }

    /// Makes keys distinct and not empty: the second `fall` becomes `fall#2`. Keys that the file
    /// itself has are never taken.
    pub(super) fn separate_keys<'a>(
        &mut self,
        keys: impl IntoIterator<Item = &'a mut String>,
    ) -> Result<(), LoadError> {
        let keys: Vec<_> = keys.into_iter().collect();
        if keys.len() > limits::FILE_CLIPS {
            return Err(LoadError::too_large(limits::FILE_CLIPS, "clips"));
        }
        let mut uses: BTreeMap<String, usize> =
            keys.iter().map(|key| ((*key).clone(), 0)).collect();
        for key in keys {
            let mut count = uses[key.as_str()] + 1;
            if count == 1 && !key.is_empty() {
                uses.insert(key.clone(), count);
                continue;
            }
            while uses.contains_key(&format!("{key}#{count}")) {
                count += 1;
            }
            let renamed = format!("{key}#{count}");
            if key.is_empty() {
                self.warn(
                    WarningKind::ClipRenamed,
                    format_args!("a clip has no name, and is called `{renamed}`"),
                );
            } else {
                self.warn(
                    WarningKind::ClipRenamed,
                    format_args!(
                        "the name `{key}` is repeated; a later clip is called `{renamed}`"
                    ),
                );
            }
            uses.insert(core::mem::replace(key, renamed), count);
        }
        Ok(())
    }

    pub(super) fn finish(self, format: Format) -> Sheet {
        Sheet {
            format,
            atlas: self.atlas,
            clips: self.clips,
            warnings: self.warnings,
            #[cfg(feature = "phaser")]
            references: super::references::References::default(),
        }
    }
}

pub(super) fn check_frame_count(frames: usize) -> Result<(), LoadError> {
    if frames > limits::ATLAS_FRAMES {
        Err(LoadError::too_large(limits::ATLAS_FRAMES, "frames"))
    } else {
        Ok(())
    }
}

/// For scales and pivots, where a renderer wants `f32`.
#[expect(
    clippy::cast_possible_truncation,
    reason = "the value is clamped first"
)]
pub(super) fn narrow(value: f64) -> f32 {
    value.clamp(f32::MIN.into(), f32::MAX.into()) as f32
}
