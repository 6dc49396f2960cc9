//! The points of a clip that give events, so that a turn can stay between the same two.

use crate::{Clip, MarkerId};
use alloc::{boxed::Box, vec::Vec};

/// Sorted by `Cue::identity`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cues(Box<[Cue]>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Cue {
    name: MarkerId,
    kind: Kind,
    /// Frames before it, counted in the clip's own direction.
    rank: usize,
    /// How many cues of this name and kind come earlier.
    nth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Marker,
    RangeStart,
    RangeEnd,
}

impl Cue {
    fn identity(&self) -> (MarkerId, Kind, usize) {
        (self.name, self.kind, self.nth)
    }

    /// The rank just above the edge at which it fires. Going back, a frame is entered from above.
    fn edge(&self, going_back: bool) -> i32 {
        i32::try_from(self.rank).unwrap_or(i32::MAX)
            + i32::from(going_back && self.kind == Kind::Marker)
    }
}

impl Cues {
    pub(crate) fn new(clip: &Clip) -> Self {
        let last = clip.frames.len() - 1;
        let rank = |index| {
            if clip.settings.reverse {
                last - index
            } else {
                index
            }
        };
        let cue = |name, kind, rank| Cue {
            name: MarkerId::of(name),
            kind,
            rank,
            nth: 0,
        };
        let mut cues = Vec::new();
        for (index, name) in clip.markers() {
            cues.push(cue(name, Kind::Marker, rank(index)));
        }
        for (indices, name) in clip.marker_ranges() {
            let [a, b] = [*indices.start(), *indices.end()].map(rank);
            cues.push(cue(name, Kind::RangeStart, a.min(b)));
            cues.push(cue(name, Kind::RangeEnd, a.max(b) + 1));
        }
        cues.sort_unstable();
        for alike in cues.chunk_by_mut(|a, b| a.name == b.name && a.kind == b.kind) {
            for (nth, cue) in alike.iter_mut().enumerate() {
                cue.nth = nth;
            }
        }
        Self(cues.into())
    }

    /// The rank of the clip `other` that is nearest to `wanted` and has passed the same cues as
    /// `rank` has here. Where no rank has, one is rather skipped than repeated. The result can lie
    /// just outside the clip, as after a range that lasts to its end.
    pub(crate) fn match_rank(&self, rank: u16, other: &Self, wanted: u16, going_back: bool) -> i32 {
        let (mut lowest, mut highest) = (i32::MIN, i32::MAX);
        for cue in &self.0 {
            let Ok(at) = other.0.binary_search_by_key(&cue.identity(), Cue::identity) else {
                continue;
            };
            let edge = other.0[at].edge(going_back);
            if i32::from(rank) >= cue.edge(going_back) {
                lowest = lowest.max(edge);
            } else {
                highest = highest.min(edge - 1);
            }
        }
        if going_back {
            i32::from(wanted).max(lowest).min(highest)
        } else {
            i32::from(wanted).min(highest).max(lowest)
        }
    }
}
