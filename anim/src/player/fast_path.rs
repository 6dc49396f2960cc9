//! Updates that end one frame and stop within the next: nearly all that change the picture.

use super::{
    data::Player,
    retiming::Retiming,
    state::{Countdown, Flags},
};
use crate::{ClipId, Event, EventKind, Library, MarkerId, track::Track};

/// The events of going on to a frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<'a> {
    clip: ClipId,
    index: u16,
    /// Whether the frame begins a new pass.
    pub(super) repeats: bool,
    pub(super) markers: &'a [MarkerId],
}

impl Entry<'_> {
    #[inline]
    pub(super) fn event(&self, nth: usize) -> Option<Event> {
        let kind = match nth {
            0 => EventKind::Update,
            1 if self.repeats => EventKind::Repeat,
            _ => EventKind::Marker(*self.markers.get(nth - 1 - usize::from(self.repeats))?),
        };
        Some(Event {
            kind,
            clip: self.clip,
            index: self.index.into(),
        })
    }
}

impl Player {
    /// Ends the frame `into_next` ago. `None`, with nothing changed, unless all that follows is a
    /// frame that lasts longer.
    #[inline(always)]
    #[expect(
        clippy::inline_always,
        reason = "once it is inlined, unread events are never built"
    )]
    pub(super) fn enter_next<'a>(
        &mut self,
        library: &'a Library,
        into_next: u64,
    ) -> Option<Entry<'a>> {
        if !self.state.flags.any(Flags::ONLY_FRAMES_DUE) {
            return None;
        }
        let track = library.track_by_bits(self.state.clip_bits())?;
        let next =
            &track.successors.get(usize::from(self.state.index))?[usize::from(self.is_backward())];
        let nanos = if self.state.flags.any(Flags::HAS_EXTRAS) {
            self.state.retiming.frame_time(track, next).unwrap_or(0)
        } else {
            next.nanos
        };
        let repeats = if into_next < nanos && self.state.repeats >= next.repeats_needed {
            let (state, repeats) = (&mut self.state, next.repeats_needed > 0);
            state.left = Countdown::open(nanos - into_next);
            state.index = next.index;
            state.number = next.frame.number;
            state.sheet = next.frame.sheet;
            // A new pass is not returning, even after `reverse`.
            state
                .flags
                .set(Flags::RETURNING * u16::from(repeats), false);
            repeats
        } else {
            self.ask_rules(track, into_next)?
        };
        let index = self.state.index;
        let step = track.steps.get(usize::from(index));
        let markers = step.map_or(&[][..], |step| &step.markers);
        Some(Entry {
            clip: track.id,
            index,
            repeats,
            markers,
        })
    }

    /// For a turn, a counted repeat, or times that only the extras have. Tells whether the frame
    /// that it entered begins a new pass.
    #[cold]
    fn ask_rules(&mut self, track: &Track, into_next: u64) -> Option<bool> {
        if self.state.flags.any(Flags::HAS_EXTRAS) && !self.state.retiming.fits(track) {
            self.state.retiming =
                Retiming::new(self.overrides(), self.speed(), track).unwrap_or_default();
        }
        let before = self.state;
        let ending = self.move_on(&self.timeline_of(track));
        let state = &mut self.state;
        if ending.is_some() || state.flags.any(Flags::IN_GAP) || into_next >= state.left.get() {
            *state = before;
            return None;
        }
        let repeats = state.flags.any(Flags::OWES_REPEAT);
        state.flags.set(Flags::OWES, false);
        state.markers_owed = 0;
        state.left = Countdown::open(state.left.get() - into_next);
        Some(repeats)
    }
}
