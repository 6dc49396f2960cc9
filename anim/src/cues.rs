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
    /// `ranges_at` gives the sorted ranges over a position, in which those that touch are one.
    pub(crate) fn new<'a>(clip: &Clip, ranges_at: impl Fn(usize) -> &'a [MarkerId]) -> Self {
        let last = clip.frames.len() - 1;
        let rank = |index| {
            if clip.settings.reverse {
                last - index
            } else {
                index
            }
        };
        let cue = |name, kind, rank| Cue {
            name,
            kind,
            rank,
            nth: 0,
        };
        let mut cues = Vec::new();
        for (index, name) in clip.markers() {
            cues.push(cue(MarkerId::of(name), Kind::Marker, rank(index)));
        }
        let mut before: &[MarkerId] = &[];
        for edge in 0..=last + 1 {
            let after = if edge > last {
                &[]
            } else {
                ranges_at(rank(edge))
            };
            for (kind, with, without) in [
                (Kind::RangeStart, after, before),
                (Kind::RangeEnd, before, after),
            ] {
                let changed = with
                    .iter()
                    .filter(|name| without.binary_search(name).is_err());
                cues.extend(changed.map(|&name| cue(name, kind, edge)));
            }
            before = after;
        }
        cues.sort_unstable();
        for alike in cues.chunk_by_mut(|a, b| a.name == b.name && a.kind == b.kind) {
            for (nth, cue) in alike.iter_mut().enumerate() {
                cue.nth = nth;
            }
        }
        Self(cues.into())
    }

    /// Each cue that the other clip has too, with that one.
    fn shared_with<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Cue, &'a Cue)> {
        self.0.iter().filter_map(|cue| {
            let at = other.0.binary_search_by_key(&cue.identity(), Cue::identity);
            Some((cue, &other.0[at.ok()?]))
        })
    }

    /// The markers that lie ahead of `rank` here, and behind `other_rank` in the clip `other`.
    pub(crate) fn overtaken_markers<'a>(
        &'a self,
        rank: u16,
        other: &'a Self,
        other_rank: u16,
        going_back: bool,
    ) -> impl Iterator<Item = MarkerId> {
        let is_behind =
            move |cue: &Cue, rank: u16| (i32::from(rank) >= cue.edge(going_back)) != going_back;
        self.shared_with(other)
            .filter(move |(cue, twin)| {
                cue.kind == Kind::Marker && !is_behind(cue, rank) && is_behind(twin, other_rank)
            })
            .map(|(cue, _)| cue.name)
    }

    /// The rank of the clip `other` that is nearest to `wanted` and has passed the same cues as
    /// `rank` has here. Where no rank has, one is rather skipped than repeated. The result can lie
    /// just outside the clip, as after a range that lasts to its end.
    pub(crate) fn match_rank(&self, rank: u16, other: &Self, wanted: u16, going_back: bool) -> i32 {
        let (mut lowest, mut highest) = (i32::MIN, i32::MAX);
        for (cue, twin) in self.shared_with(other) {
            let edge = twin.edge(going_back);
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
