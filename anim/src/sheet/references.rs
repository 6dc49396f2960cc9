//! What the frames of a Phaser animations file stand for.

use crate::{Atlas, Clip, Frame, Region};
use alloc::{
    borrow::Cow,
    collections::BTreeMap,
    string::{String, ToString},
    vec::Vec,
};

/// What the frames of a file's clips stand for, until they are bound to atlases.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct References {
    /// By sheet.
    pub(super) textures: Vec<String>,
    /// The frames that were given by name. All others were given by number.
    pub(super) names: BTreeMap<Frame, String>,
    pub(super) whole_textures: Vec<WholeTexture>,
}

/// A clip of all the frames of a texture, which only its atlas can list.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct WholeTexture {
    /// How many of the file's other clips come before it.
    pub(super) position: usize,
    /// Without frames.
    pub(super) clip: Clip,
    pub(super) sheet: u16,
    pub(super) sorted: bool,
}

impl References {
    pub(super) fn frame_name(&self, frame: Frame) -> Option<Cow<'_, str>> {
        self.textures.get(usize::from(frame.sheet))?;
        Some(
            self.names
                .get(&frame)
                .map_or_else(|| frame.number.to_string().into(), Cow::from),
        )
    }
}

impl WholeTexture {
    pub(super) fn fill(&self, atlas: &Atlas) -> Clip {
        let mut frames: Vec<_> = atlas.frames().iter().zip(0_u32..).collect();
        if self.sorted {
            sort_by_digits(&mut frames);
        }
        let mut clip = Clip::new(
            self.clip.key(),
            frames.into_iter().map(|(_, number)| number),
        );
        clip.settings = self.clip.settings;
        clip
    }
}

/// As Phaser does: by the number that all of a name's digits spell, and in file order where that is
/// the same. Phaser has no order for a name without digits, so such a frame keeps its place.
fn sort_by_digits(frames: &mut [(&Region, u32)]) {
    let has_digits =
        |(region, _): &(&Region, u32)| region.name.bytes().any(|byte| byte.is_ascii_digit());
    let mut sorted: Vec<_> = frames.iter().copied().filter(has_digits).collect();
    sorted.sort_by_cached_key(|(region, _)| {
        let digits = region.name.bytes().filter(u8::is_ascii_digit);
        let value: Vec<_> = digits.skip_while(|&digit| digit == b'0').collect();
        (value.len(), value)
    });
    for (place, frame) in frames
        .iter_mut()
        .filter(|frame| has_digits(frame))
        .zip(sorted)
    {
        *place = frame;
    }
}
