//! Events that have happened and are not yet read.
//!
//! They come in this order: the backlog, the interruption, the flags, the markers. All but the backlog are
//! held in the state, and refer to the current position.

use super::{data::Player, retiming::Retiming, state::Flags};
use crate::{Event, EventKind, Library, limits};

const FLAGGED: [(u16, EventKind); 3] = [
    (Flags::OWES_START, EventKind::Start),
    (Flags::OWES_UPDATE, EventKind::Update),
    (Flags::OWES_REPEAT, EventKind::Repeat),
];

impl Player {
    pub(super) fn owes_events(&self) -> bool {
        let state = &self.state;
        state.flags.any(Flags::OWES)
            || state.markers_owed > 0
            || state.interruption_event().is_some()
            || self.has_backlog()
    }

    /// The owed events but for the markers, which only the library can name.
    pub(super) fn waiting(&self) -> impl Iterator<Item = Event> {
        let flagged = FLAGGED
            .into_iter()
            .filter(|&(flag, _)| self.state.flags.any(flag));
        let held = flagged.filter_map(|(_, kind)| self.state.event(kind));
        self.backlog()
            .copied()
            .chain(self.state.interruption_event())
            .chain(held)
    }

    pub(super) fn take_owed(&mut self, library: &Library) -> Option<Event> {
        let filed = self.backlog().next().copied();
        filed
            .inspect(|_| self.state.cursor += 1)
            .or_else(|| self.take_held(library))
    }

    pub(super) fn drop_owed(&mut self) {
        self.drop_backlog();
        self.state.take_interruption_event();
        self.state.flags.set(Flags::OWES, false);
        self.state.markers_owed = 0;
    }

    /// Moves the held events to the backlog, before a call changes the position they refer to.
    pub(super) fn file_held(&mut self, library: &Library) {
        while let Some(event) = self.take_held(library) {
            self.file(event);
        }
    }

    pub(super) fn file(&mut self, event: Event) {
        let backlog = &mut self.edit().backlog;
        if backlog.len() < limits::WAITING_EVENTS {
            backlog.push_back(event);
        } else if backlog.len() == limits::WAITING_EVENTS {
            backlog.push_back(Event {
                kind: EventKind::CutOff,
                ..event
            });
        }
    }

    /// Works out what the next update may skip. Every change to a player ends with it.
    pub(super) fn settle(&mut self) {
        let (quiet, running) = (!self.owes_events(), self.is_running());
        let state = &mut self.state;
        state
            .left
            .set_open(quiet && running && state.timer().is_none());
        state.flags.set(Flags::RESTING, quiet && !running);
        let is_more_due =
            state.flags.any(Flags::IN_DELAY | Flags::IN_GAP) || state.stop().is_some();
        state
            .flags
            .set(Flags::ONLY_FRAMES_DUE, quiet && running && !is_more_due);
        state.retiming = Retiming::Unknown;
        self.retire_extras();
    }

    fn take_held(&mut self, library: &Library) -> Option<Event> {
        let state = &mut self.state;
        if let Some(event) = state.take_interruption_event() {
            return Some(event);
        }
        if let Some(&(flag, kind)) = FLAGGED.iter().find(|&&(flag, _)| state.flags.any(flag)) {
            state.flags.set(flag, false);
            return state.event(kind);
        }
        let owed = core::mem::take(&mut state.markers_owed);
        if owed == 0 {
            return None;
        }
        let markers = &library
            .track(state.clip()?)?
            .steps
            .get(usize::from(state.index))?
            .markers;
        let marker = markers[markers.len().checked_sub(owed.into())?];
        state.markers_owed = owed - 1;
        state.event(EventKind::Marker(marker))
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
