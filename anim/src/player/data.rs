//! The player itself, and what can be asked of it.

use super::{
    extras::Extras,
    state::{Flags, State},
};
use crate::{
    ClipId, Event, Frame, Overrides, Repeat,
    play::Request,
    time::{Scale, Speed},
};
use alloc::sync::Arc;
use core::fmt;

/// Where one sprite is in its animation.
///
/// It is plain data: a clone is a snapshot for rollback, and does not allocate.
/// [`update`](Self::update) and [`step`](Self::step) never allocate. Nor does a plain
/// [`play`](Self::play) between updates. Overrides, a time scale, a chain, or several calls with
/// events before one update take a block on the heap, which the player then reuses.
#[derive(Clone, Default)]
pub struct Player {
    pub(super) state: State,
    /// Shared between clones, and copied by the first call that changes it.
    pub(super) extras: Option<Arc<Extras>>,
}

// Updating a crowd is bound by memory, so every byte here shows in the frame time.
const _: () = assert!(size_of::<Player>() <= 64);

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

    /// Whether a clip has been started and has not ended, paused or not.
    #[inline]
    pub(crate) fn is_active(&self) -> bool {
        self.state.flags.any(Flags::ACTIVE)
    }

    /// Whether the running wait is used up, so that it moves on before any time passes.
    pub(crate) fn is_due(&self) -> bool {
        self.state.left.get() == 0
    }

    /// Whether time passes for it.
    pub(super) fn is_running(&self) -> bool {
        self.is_playing() && !self.scale().is_zero() && !self.overrides().scale().is_zero()
    }

    /// Whether it is active and past the delay.
    pub(crate) fn has_started(&self) -> bool {
        self.is_active() && !self.state.flags.any(Flags::IN_DELAY)
    }
}

/// Reading the extras, of which the cursor says how much is used up.
impl Player {
    /// The extras for changing, without what is used up.
    pub(super) fn edit(&mut self) -> &mut Extras {
        let overrides = *self.overrides();
        let extras = Arc::make_mut(self.extras.get_or_insert_default());
        let (events, clips) = extras.used(core::mem::take(&mut self.state.cursor));
        extras.backlog.drain(..events);
        extras.chain.drain(..clips);
        extras.overrides = overrides;
        self.state.flags.set(Flags::HAS_EXTRAS, true);
        extras
    }

    #[inline]
    fn extras(&self) -> Option<&Extras> {
        let in_use = self.state.flags.any(Flags::HAS_EXTRAS);
        self.extras.as_deref().filter(|_| in_use)
    }

    /// Stops reading the extras once nothing is left in them. Their memory is kept for reuse.
    pub(super) fn retire_extras(&mut self) {
        if self.extras().is_some()
            && !self.has_backlog()
            && self.queue().next().is_none()
            && self.scale() == Scale::ONE
            && *self.overrides() == Overrides::NONE
        {
            self.state.flags.set(Flags::HAS_EXTRAS, false);
        }
    }

    /// A clone that leaves retired extras alone.
    pub(super) fn snapshot(&self) -> Self {
        if self.extras().is_some() {
            return self.clone();
        }
        let mut state = self.state;
        state.cursor = 0;
        Self {
            state,
            extras: None,
        }
    }

    #[inline]
    pub(super) fn overrides(&self) -> &Overrides {
        let Some(extras) = self.extras() else {
            return &Overrides::NONE;
        };
        match extras.used(self.state.cursor) {
            (_, 0) => &extras.overrides,
            (_, clips) => &extras.chain[clips - 1].overrides,
        }
    }

    #[inline]
    pub(super) fn scale(&self) -> Scale {
        self.extras().map_or(Scale::ONE, |extras| extras.scale)
    }

    #[inline]
    pub(super) fn speed(&self) -> Speed {
        Speed::new(self.scale(), self.overrides().scale())
    }

    pub(super) fn queue(&self) -> impl Iterator<Item = &Request> {
        self.extras()
            .into_iter()
            .flat_map(|extras| extras.chain.range(extras.used(self.state.cursor).1..))
    }

    pub(super) fn backlog(&self) -> impl Iterator<Item = &Event> {
        self.extras()
            .into_iter()
            .flat_map(|extras| extras.backlog.range(extras.used(self.state.cursor).0..))
    }

    pub(super) fn has_backlog(&self) -> bool {
        self.extras()
            .is_some_and(|extras| usize::from(self.state.cursor) < extras.backlog.len())
    }

    pub(super) fn drop_backlog(&mut self) {
        while self.has_backlog() {
            self.state.cursor += 1;
        }
    }

    /// Makes the next clip of the chain the one whose overrides count.
    pub(super) fn pop_chain(&mut self) -> Option<Request> {
        let next = *self.queue().next()?;
        if self.has_backlog() {
            // Only a call gets here: updates have read the backlog before any clip ends.
            let extras = self.edit();
            extras.chain.pop_front();
            extras.overrides = next.overrides;
        } else {
            self.state.cursor += 1;
        }
        Some(next)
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
