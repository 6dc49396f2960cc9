//! The part of a player that only calls change.
//!
//! It may be shared with clones, so an update cannot change it without allocating. An update moves
//! `State::cursor` instead: through the backlog, which comes before any time passes, and then
//! through the chain.

use crate::{Event, Overrides, limits, play::Request, time::Scale};
use alloc::collections::VecDeque;

#[derive(Clone, Default)]
pub(super) struct Extras {
    pub(super) scale: Scale,
    /// Those of the current play, until the cursor enters the chain.
    pub(super) overrides: Overrides,
    pub(super) backlog: VecDeque<Event>,
    pub(super) chain: VecDeque<Request>,
}

/// What the cursor has room for. A save adds the held events to a full backlog, which still fits.
pub(super) const LONGEST_BACKLOG: usize = u16::MAX as usize - limits::CHAIN;
const _: () = assert!(LONGEST_BACKLOG > 2 * limits::WAITING_EVENTS);

impl Extras {
    /// How many events and how many clips are used up.
    #[inline]
    pub(super) fn used(&self, cursor: u16) -> (usize, usize) {
        let events = usize::from(cursor).min(self.backlog.len());
        (events, usize::from(cursor) - events)
    }
}
