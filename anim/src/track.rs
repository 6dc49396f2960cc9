//! A checked clip, laid out for playing.

use crate::{Clip, ClipId, Error, Frame, MarkerId, Repeat, Settings, cues::Cues, time};
use alloc::{boxed::Box, vec::Vec};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track {
    pub(crate) id: ClipId,
    /// The id as it is compared.
    pub(crate) id_bits: u64,
    /// Never empty.
    pub(crate) steps: Box<[Step]>,
    /// The sum of the steps' nanoseconds, above zero.
    pub(crate) total: u64,
    /// For each index, going forward and going backward.
    pub(crate) successors: Box<[[Successor; 2]]>,
    pub(crate) cues: Cues,
    pub(crate) clip: Clip,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Step {
    pub(crate) frame: Frame,
    pub(crate) nanos: u64,
    /// The sum of the earlier steps' nanoseconds.
    pub(crate) start: u64,
    pub(crate) markers: Vec<MarkerId>,
    /// The marker ranges that it is in, sorted and without repeats.
    pub(crate) ranges: Vec<MarkerId>,
}

/// The frame that follows another, with all that it takes to enter it in one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Successor {
    pub(crate) index: u16,
    pub(crate) frame: Frame,
    /// As a step's, but 0 where a yoyo turns or a repeat delay comes first.
    pub(crate) nanos: u64,
    pub(crate) start: u64,
    /// `Repeat::ENDLESS` at the end of a pass, where any other count would have to be lowered, and
    /// else 0. In a crowd, a branch on being at the end could not be predicted.
    pub(crate) repeats_needed: u32,
}

fn successors(steps: &[Step], settings: &Settings) -> Box<[[Successor; 2]]> {
    let is_plain_loop = !settings.yoyo && settings.repeat_delay.is_zero();
    let last = u16::try_from(steps.len() - 1).unwrap_or(u16::MAX);
    let successor = |within: Option<u16>, other_end: u16| {
        let index = within.unwrap_or(other_end);
        let step = &steps[usize::from(index)];
        Successor {
            index,
            frame: step.frame,
            nanos: if within.is_some() || is_plain_loop {
                step.nanos
            } else {
                0
            },
            start: step.start,
            repeats_needed: if within.is_some() { 0 } else { Repeat::ENDLESS },
        }
    };
    let both_ways = |index: u16| {
        [
            successor((index < last).then(|| index + 1), 0),
            successor(index.checked_sub(1), last),
        ]
    };
    (0..=last).map(both_ways).collect()
}

impl Track {
    pub(crate) fn new(clip: Clip) -> Result<Self, Error> {
        clip.check()?;
        let mut total = 0;
        let mut steps = Vec::with_capacity(clip.frames.len());
        let timed = clip.frames.iter().zip(clip.times().map(time::nanos));
        for (&frame, nanos) in timed {
            steps.push(Step {
                frame,
                nanos,
                start: total,
                markers: Vec::new(),
                ranges: Vec::new(),
            });
            total += nanos;
        }
        for (index, name) in clip.markers() {
            steps[index].markers.push(MarkerId::of(name));
        }
        for (indices, name) in clip.marker_ranges() {
            let id = MarkerId::of(name);
            for step in &mut steps[indices] {
                if let Err(at) = step.ranges.binary_search(&id) {
                    step.ranges.insert(at, id);
                }
            }
        }
        Ok(Self {
            id: clip.id(),
            id_bits: clip.id().to_bits(),
            successors: successors(&steps, &clip.settings),
            cues: Cues::new(&clip, |index| &steps[index].ranges),
            steps: steps.into(),
            total,
            clip,
        })
    }

    pub(crate) fn len(&self) -> u16 {
        u16::try_from(self.steps.len()).unwrap_or(u16::MAX)
    }
}
