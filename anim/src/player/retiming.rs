//! What the extras say about a play's times, in a form small enough to keep in the player.
//!
//! In a crowd, fetching the extras is a cache miss that takes several times as long as all the rest.

use crate::{
    Overrides, Pace,
    time::{self, Scale, Speed},
    track::{Successor, Track},
};

/// It holds nothing of the library that is not checked again, since that may change at any time.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Retiming {
    /// Not worked out yet, or too large to keep.
    #[default]
    Unknown,
    /// The clip's own times, at this scale.
    Scaled(Scale),
    /// The clip's own rhythm, in so many real nanoseconds.
    Stretched(u32),
    /// So many frames of equal length, in so many real nanoseconds.
    Even { frames: u16, total: u32 },
}

impl Retiming {
    pub(super) fn new(overrides: &Overrides, speed: Speed, track: &Track) -> Option<Self> {
        if overrides.yoyo.is_some() || overrides.repeat_delay.is_some() {
            return None;
        }
        let Some(pace) = overrides.pace else {
            return speed.as_scale().map(Self::Scaled);
        };
        let frames = track.len();
        let total = speed.real(pace.total(frames)).max(1).try_into().ok()?;
        Some(match pace {
            Pace::Duration(_) => Self::Stretched(total),
            Pace::FrameRate(_) => Self::Even { frames, total },
        })
    }

    pub(super) fn fits(self, track: &Track) -> bool {
        match self {
            Self::Unknown => false,
            Self::Even { frames, .. } => frames == track.len(),
            _ => true,
        }
    }

    /// As `Timeline::frame_time`. `None` if it does not fit the track, or `next` cannot be entered.
    #[inline(always)]
    #[expect(
        clippy::inline_always,
        reason = "a call costs as much as the arithmetic"
    )]
    pub(super) fn frame_time(self, track: &Track, next: &Successor) -> Option<u64> {
        let total = match self {
            Self::Scaled(scale) => scale.real(track.total).max(1),
            Self::Stretched(total) => total.into(),
            Self::Even { frames, total } if frames == track.len() && next.nanos > 0 => {
                return Some(time::share(
                    total.into(),
                    next.index.into(),
                    1,
                    frames.into(),
                ));
            }
            _ => return None,
        };
        Some(time::share(total, next.start, next.nanos, track.total))
    }
}
