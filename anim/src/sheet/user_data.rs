//! Markers, from the user data of Aseprite's cels and tags.

use super::{
    draft::Draft,
    error::{LoadError, WarningKind},
};
use crate::{Clip, limits};
use alloc::{collections::BTreeMap, vec::Vec};

/// A longer line is a note, and names nothing.
const LONGEST_NAME: usize = 128;

/// The names on each frame of a document.
#[derive(Default)]
pub(super) struct Markers<'a> {
    /// Each with its layer.
    cels: BTreeMap<i64, Vec<(&'a str, &'a str)>>,
    /// By document and frame.
    ranges: BTreeMap<(usize, i64), Vec<&'a str>>,
    /// Whether a frame had more than it may.
    is_crowded: bool,
    /// How many have been put on frames and clips.
    count: usize,
}

fn names(data: &str) -> impl Iterator<Item = &str> {
    let lines = data.split(['\n', '\r']).map(str::trim);
    lines.filter(|line| (1..=LONGEST_NAME).contains(&line.len()))
}

/// A tag's user data names a range if it is a single line.
pub(super) fn range_name(data: &str) -> Option<&str> {
    names(data).next().filter(|&name| name == data.trim())
}

impl<'a> Markers<'a> {
    pub(super) fn add_cel(
        &mut self,
        layer: &'a str,
        frame: i64,
        data: &'a str,
    ) -> Result<(), LoadError> {
        // Blank lines count too, since every linked cel reads the same text again.
        self.spend(data.len() / LONGEST_NAME)?;
        for name in names(data) {
            self.spend(1)?;
            self.is_crowded |= !add(self.cels.entry(frame).or_default(), (layer, name));
        }
        Ok(())
    }

    pub(super) fn add_range(
        &mut self,
        document: usize,
        frame: i64,
        name: &'a str,
    ) -> Result<(), LoadError> {
        self.is_crowded |= !add(self.ranges.entry((document, frame)).or_default(), name);
        self.spend(1)
    }

    pub(super) fn has_cels(&self) -> bool {
        !self.cels.is_empty()
    }

    pub(super) fn drop_cels(&mut self) {
        self.cels.clear();
    }

    /// `frames` are the clip's, as the document counts them. With a `layer`, only its cels count.
    pub(super) fn mark(
        &mut self,
        mut clip: Clip,
        document: usize,
        frames: &[i64],
        layer: Option<&str>,
    ) -> Result<Clip, LoadError> {
        // The first position of each range that is open.
        let mut open = BTreeMap::new();
        for (index, &frame) in frames.iter().enumerate() {
            let cels = self.cels.get(&frame).map_or(&[][..], Vec::as_slice);
            let mut marked = Vec::new();
            for &(_, name) in cels
                .iter()
                .filter(|(own, _)| layer.is_none_or(|layer| layer == *own))
            {
                add(&mut marked, name);
            }
            clip = marked
                .into_iter()
                .fold(clip, |clip, name| clip.marker(index, name));

            let ranges_at = |frame: i64| {
                self.ranges
                    .get(&(document, frame))
                    .map_or(&[][..], Vec::as_slice)
            };
            let (here, next) = (
                ranges_at(frame),
                frames
                    .get(index + 1)
                    .map_or(&[][..], |&next| ranges_at(next)),
            );
            for &name in here {
                let first = *open.entry(name).or_insert(index);
                if !next.contains(&name) {
                    open.remove(name);
                    clip = clip.marker_range(first..=index, name);
                }
            }
            self.spend(cels.len() + here.len())?;
        }
        Ok(clip)
    }

    pub(super) fn finish(self, draft: &mut Draft) {
        if self.is_crowded {
            let message = format_args!(
                "a frame's user data names more than the limit of {} markers; the rest were left out",
                limits::FRAME_MARKERS
            );
            draft.warn(WarningKind::Unsupported, message);
        }
    }

    fn spend(&mut self, markers: usize) -> Result<(), LoadError> {
        self.count += markers;
        if self.count > limits::FILE_CLIP_FRAMES {
            return Err(LoadError::too_large(
                limits::FILE_CLIP_FRAMES,
                "markers in all its clips",
            ));
        }
        Ok(())
    }
}

/// Adds it once. Tells whether there was room.
fn add<T: PartialEq>(list: &mut Vec<T>, item: T) -> bool {
    if list.contains(&item) {
        return true;
    }
    let has_room = list.len() < limits::FRAME_MARKERS;
    list.extend(has_room.then_some(item));
    has_room
}
