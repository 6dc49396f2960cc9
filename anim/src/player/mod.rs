//! The value that each sprite has.
//!
//! | file | job |
//! |---|---|
//! | `state` | the 40 bytes that updates change |
//! | `extras` | what only calls change: overrides, the chain, a backlog of events |
//! | `timeline` | a clip's times with overrides and speed applied |
//! | `calls` | the public commands |
//! | `update` | `update` and `step` |
//! | `short_cut` | going on to the next frame when nothing else is due |
//! | `events` | reading the events of an update |
//! | `rules` | what happens when a wait is over |
//! | `skip` | passing many frames at once when nobody reads their events |
//! | `owed` | events that have happened and are not yet read |
//! | `save` | the stored form |

mod calls;
mod events;
mod extras;
mod owed;
mod rules;
#[cfg(feature = "serde")]
mod save;
mod short_cut;
mod skip;
mod state;
mod switch;
mod timeline;
mod update;

pub use events::Events;

use crate::{ClipId, Frame, Library, Repeat};
use alloc::sync::Arc;
use core::fmt;
use extras::Extras;
use state::{Flags, State};

/// Where one sprite is in its animation.
///
/// It is plain data: a clone is a snapshot for rollback, and does not allocate.
/// [`update`](Self::update) and [`step`](Self::step) never allocate. Nor does a plain
/// [`play`](Self::play) between updates. Overrides, a time scale, a chain, or several calls with
/// events before one update take a block on the heap, which the player then reuses.
#[derive(Clone, Default)]
pub struct Player {
    state: State,
    /// Shared between clones, and copied by the first call that changes it.
    extras: Option<Arc<Extras>>,
}

// Updating a crowd is bound by memory, so every byte here shows in the frame time.
const _: () = assert!(size_of::<Player>() <= 48);

impl Player {
    /// A visible player with no clip.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// The picture to draw, or `None` if none has been shown yet. It stays after the clip ends, and
    /// through the next clip's delay.
    #[must_use]
    #[inline]
    pub fn frame(&self) -> Option<Frame> {
        self.state
            .flags
            .any(Flags::SHOWN)
            .then(|| Frame::new(self.state.sheet, self.state.number))
    }

    /// The current clip. It stays after the clip ends.
    #[must_use]
    #[inline]
    pub fn clip(&self) -> Option<ClipId> {
        self.state.clip()
    }

    /// The position in the current clip, from 0. During a delay it is the starting position.
    #[must_use]
    #[inline]
    pub fn index(&self) -> Option<usize> {
        self.state.clip().map(|_| self.state.index.into())
    }

    /// Whether a clip is running, or waiting out its delay, and is not paused.
    #[must_use]
    #[inline]
    pub fn is_playing(&self) -> bool {
        self.is_active() && !self.is_paused()
    }

    /// Whether a clip is held by [`pause`](Self::pause).
    #[must_use]
    #[inline]
    pub fn is_paused(&self) -> bool {
        self.state.flags.any(Flags::PAUSED)
    }

    /// Whether the position is going down, as on the way back of a yoyo.
    #[must_use]
    #[inline]
    pub fn is_backward(&self) -> bool {
        self.state.flags.any(Flags::BACKWARD)
    }

    /// Whether the sprite is to be drawn.
    #[must_use]
    #[inline]
    pub fn is_visible(&self) -> bool {
        !self.state.flags.any(Flags::HIDDEN)
    }

    /// How many passes are still to follow this one.
    #[must_use]
    pub fn repeats_left(&self) -> Repeat {
        Repeat::from_count(self.state.repeats)
    }

    /// What [`set_time_scale`](Self::set_time_scale) set; 1 at first.
    #[must_use]
    pub fn time_scale(&self) -> f64 {
        self.scale().factor()
    }

    /// The clips in the chain, next first.
    pub fn chained(&self) -> impl Iterator<Item = ClipId> {
        self.queue().map(|request| request.clip)
    }

    /// From 0 on the first frame to 1 on the last, in the direction of travel, as
    /// [`set_progress`](Self::set_progress) takes it. 0 without a clip, or with a single frame.
    #[must_use]
    pub fn progress(&self, library: &Library) -> f64 {
        self.timeline(library).map_or(0.0, |line| {
            let rank = line.rank(self.state.index, self.is_backward());
            f64::from(rank) / f64::from(line.last().max(1))
        })
    }

    /// Whether a clip has been started and has not ended, paused or not.
    #[inline]
    pub(crate) fn is_active(&self) -> bool {
        self.state.flags.any(Flags::ACTIVE)
    }

    /// Whether the running wait is used up, so that it moves on before any time passes.
    pub(crate) fn is_due(&self) -> bool {
        self.state.left.get() == 0
    }

    /// Whether it is active and past the delay.
    pub(crate) fn has_started(&self) -> bool {
        self.is_active() && !self.state.flags.any(Flags::IN_DELAY)
    }
}

/// Players are equal if they will behave alike, however each holds its events and its chain.
impl PartialEq for Player {
    fn eq(&self, other: &Self) -> bool {
        self.state.essence() == other.state.essence()
            && self.scale() == other.scale()
            && self.overrides() == other.overrides()
            && self.queue().eq(other.queue())
            && self.waiting().eq(other.waiting())
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player")
            .field("clip", &self.clip())
            .field("index", &self.state.index)
            .field("frame", &self.frame())
            .field("nanos_left", &self.state.left.get())
            .field("repeats_left", &self.repeats_left())
            .field("playing", &self.is_playing())
            .field("paused", &self.is_paused())
            .field("backward", &self.is_backward())
            .field("visible", &self.is_visible())
            .field("stop", &self.state.stop())
            .field("time_scale", &self.time_scale())
            .field("chained", &self.queue().count())
            .finish_non_exhaustive()
    }
}
