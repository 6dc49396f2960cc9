//! Marker ranges, worked out from a player's events.
//!
//! Each event says where the player was. The ranges there are compared with those reported as open,
//! so every start gets its end, whatever cut the clip short.

use crate::{ClipId, Event, EventKind, Library, MarkerId, Player, limits};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Ranges {
    /// Those whose start has been reported and whose end has not. Sorted, with the gaps first.
    open: [Option<MarkerId>; limits::OPEN_RANGES],
    /// Where the player was, while `open` has yet to catch up with that.
    pending: Option<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Position {
    clip: ClipId,
    index: u16,
    /// If not, the clip is over or has yet to start, and no range is open.
    is_running: bool,
}

impl Position {
    pub(super) fn of(player: &Player) -> Option<Self> {
        Some(Self {
            clip: player.clip()?,
            index: player.index()?.try_into().ok()?,
            is_running: player.has_started() && !player.is_due(),
        })
    }

    /// Sorted.
    pub(super) fn ranges(self, library: &Library) -> &[MarkerId] {
        let track = library.track(self.clip).filter(|_| self.is_running);
        let step = track.and_then(|track| track.steps.get(usize::from(self.index)));
        step.map_or(&[], |step| &step.ranges)
    }
}

impl Ranges {
    /// As they are once every event has been read.
    pub(super) fn at(position: Option<Position>, library: &Library) -> Self {
        let mut ranges = Self::default();
        let wanted = position.map_or(&[][..], |position| position.ranges(library));
        for (slot, &id) in ranges.open.iter_mut().rev().zip(wanted.iter().rev()) {
            *slot = Some(id);
        }
        ranges
    }

    /// Whether none is open or about to be.
    #[inline]
    pub(super) fn is_idle(&self) -> bool {
        self.pending.is_none() && self.open[limits::OPEN_RANGES - 1].is_none()
    }

    pub(super) fn move_to(&mut self, position: Option<Position>) {
        self.pending = position;
    }

    pub(super) fn follow(&mut self, event: Event) {
        let is_running = match event.kind {
            EventKind::Stop | EventKind::Complete | EventKind::Restart => false,
            EventKind::CutOff => return,
            _ => true,
        };
        let index = u16::try_from(event.index).unwrap_or(u16::MAX);
        self.pending = Some(Position {
            clip: event.clip,
            index,
            is_running,
        });
    }

    /// The next step in catching up: first the ends, then the starts.
    pub(super) fn next_event(&mut self, library: &Library) -> Option<Event> {
        let position = self.pending.take()?;
        let wanted = position.ranges(library);
        let is_over = |slot: &&mut Option<MarkerId>| slot.is_some_and(|id| !wanted.contains(&id));
        let kind = if let Some(slot) = self.open.iter_mut().find(is_over) {
            EventKind::RangeEnd(slot.take()?)
        } else {
            // An animator's frames have no more ranges than there are slots, so the first is free.
            let &id = wanted.iter().find(|&&id| !self.open.contains(&Some(id)))?;
            self.open[0] = Some(id);
            EventKind::RangeStart(id)
        };
        self.open.sort_unstable();
        self.pending = Some(position);
        Some(Event {
            kind,
            clip: position.clip,
            index: position.index.into(),
        })
    }

    #[cfg(feature = "serde")]
    pub(super) fn is_valid(&self) -> bool {
        self.open.array_windows().all(|[a, b]| a.is_none() || a < b)
    }
}
