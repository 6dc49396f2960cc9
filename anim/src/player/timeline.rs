//! A clip's times in real nanoseconds, with overrides and speed applied.
//!
//! An *index* counts frames from the first. A *rank* counts them in the direction of travel.

use super::data::Player;
use crate::{
    Library, Pace, Settings,
    time::{self, Speed},
    track::{Step, Track},
};
use core::time::Duration;

pub(super) struct Timeline<'a> {
    pub(super) track: &'a Track,
    pub(super) settings: Settings,
    /// One way through the frames; above zero.
    pub(super) total: u64,
    /// Whether the frames share `total` evenly, whatever their own times.
    even: bool,
    speed: Speed,
}

impl Player {
    /// From 0 on the first frame to 1 on the last, in the direction of travel, as
    /// [`set_progress`](Self::set_progress) takes it. 0 without a clip, or with a single frame.
    #[must_use]
    pub fn progress(&self, library: &Library) -> f64 {
        self.timeline(library).map_or(0.0, |line| {
            let rank = line.rank(self.state.index, self.is_backward());
            f64::from(rank) / f64::from(line.last().max(1))
        })
    }

    /// `None` if there is no current clip, or the library does not have it.
    pub(super) fn timeline<'a>(&self, library: &'a Library) -> Option<Timeline<'a>> {
        Some(self.timeline_of(library.track(self.state.clip()?)?))
    }

    pub(super) fn timeline_of<'a>(&self, track: &'a Track) -> Timeline<'a> {
        let (overrides, speed) = (self.overrides(), self.speed());
        let mut settings = overrides.apply(&track.clip.settings);
        settings.yoyo &= track.len() > 1;
        let total = overrides
            .pace
            .map_or(track.total, |pace| pace.total(track.len()));
        let even = matches!(overrides.pace, Some(Pace::FrameRate(_)));
        Timeline {
            track,
            settings,
            total: speed.real(total).max(1),
            even,
            speed,
        }
    }
}

impl<'a> Timeline<'a> {
    #[inline]
    pub(super) fn last(&self) -> u16 {
        self.track.len() - 1
    }

    #[inline]
    pub(super) fn step(&self, index: u16) -> &'a Step {
        &self.track.steps[usize::from(index.min(self.last()))]
    }

    /// The rank of an index, and also the index of a rank. An index that a shorter clip no longer
    /// has counts as its last.
    #[inline]
    pub(super) fn rank(&self, index: u16, backward: bool) -> u16 {
        let index = index.min(self.last());
        if backward { self.last() - index } else { index }
    }

    pub(super) fn real(&self, clip_time: Duration) -> u64 {
        self.speed.real(time::nanos(clip_time))
    }

    #[inline]
    pub(super) fn frame_time(&self, index: u16) -> u64 {
        let index = index.min(self.last());
        if !self.even && self.total == self.track.total {
            return self.step(index).nanos;
        }
        self.start(index + 1) - self.start(index)
    }

    /// The time from the start of a way to the start of this rank, or to its end for `last() + 1`.
    pub(super) fn time_to(&self, rank: u16, backward: bool) -> u64 {
        if backward {
            self.total - self.start(self.track.len() - rank)
        } else {
            self.start(rank)
        }
    }

    /// The rank that is showing at this time in a way, or the last one.
    pub(super) fn rank_at(&self, time: u64, backward: bool) -> u16 {
        let (mut low, mut high) = (0, self.last());
        while low < high {
            let middle = high - (high - low) / 2;
            if self.time_to(middle, backward) <= time {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        low
    }

    /// The time until the frames come round again, without the repeat delay; above zero.
    pub(super) fn pass(&self) -> u128 {
        let back = if self.settings.yoyo {
            self.total - self.frame_time(0) - self.frame_time(self.last())
        } else {
            0
        };
        u128::from(self.total + back)
    }

    #[inline]
    fn start(&self, index: u16) -> u64 {
        match self.track.steps.get(usize::from(index)) {
            None => self.total,
            Some(_) if self.even => {
                time::portion(self.total, index.into(), self.track.len().into())
            }
            Some(step) => time::portion(step.start, self.total, self.track.total),
        }
    }
}
