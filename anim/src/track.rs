//! A checked clip, laid out for playing.

use crate::{Clip, ClipId, Error, Frame, MarkerId, cues::Cues, time};
use alloc::{boxed::Box, vec::Vec};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track {
    pub(crate) id: ClipId,
    /// Never empty.
    pub(crate) steps: Box<[Step]>,
    /// The sum of the steps' nanoseconds, above zero.
    pub(crate) total: u64,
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
            steps: steps.into(),
            total,
            cues: Cues::new(&clip),
            clip,
        })
    }

    pub(crate) fn len(&self) -> u16 {
        u16::try_from(self.steps.len()).unwrap_or(u16::MAX)
    }
}
