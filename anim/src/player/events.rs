//! Reading the events of an update.

use super::{data::Player, extras::Extras, fast_path::Entry};
use crate::{Event, EventKind, Library, limits};
use alloc::sync::Arc;
use core::{iter::FusedIterator, mem::ManuallyDrop, time::Duration};

/// The events of one [`Player::update`], in order.
///
/// The player has already moved on, and is not borrowed. Each event is worked out as it is read, so
/// those that are not read cost nothing.
#[derive(Clone, Debug)]
pub struct Events<'a> {
    source: Source<'a>,
    read: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Source<'a> {
    Nothing,
    Entry(Entry<'a>),
    Replay(Replay<'a>),
}

/// The player as it was, to be stepped through `dt` again.
#[derive(Clone, Debug)]
pub(super) struct Replay<'a> {
    player: Snapshot,
    library: &'a Library,
    dt: Duration,
}

/// A player whose drop passes no pointer to it. With the usual drop, every update has to build its
/// `Events` in memory, read or not.
#[derive(Clone, Debug)]
struct Snapshot(ManuallyDrop<Player>);

impl Drop for Snapshot {
    #[inline]
    fn drop(&mut self) {
        #[inline(never)]
        fn release(_: Option<Arc<Extras>>) {}

        release(self.0.extras.take());
    }
}

impl<'a> Replay<'a> {
    #[inline]
    pub(super) fn new(player: Player, library: &'a Library, dt: Duration) -> Self {
        Self {
            player: Snapshot(ManuallyDrop::new(player)),
            library,
            dt,
        }
    }

    fn event(&mut self, nth: usize) -> Option<Event> {
        if nth > limits::EVENTS_PER_UPDATE {
            return None;
        }
        let event = self.player.0.step(self.library, &mut self.dt)?;
        Some(if nth == limits::EVENTS_PER_UPDATE {
            Event {
                kind: EventKind::CutOff,
                ..event
            }
        } else {
            event
        })
    }
}

impl<'a> Events<'a> {
    #[inline]
    pub(super) fn new(source: Source<'a>) -> Self {
        Self { source, read: 0 }
    }

    /// Whether reading has reached [`limits::EVENTS_PER_UPDATE`] with more to come. The last
    /// event read was then an [`EventKind::CutOff`].
    #[must_use]
    pub fn is_cut_off(&self) -> bool {
        self.read > limits::EVENTS_PER_UPDATE
    }
}

impl Iterator for Events<'_> {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        let event = match &mut self.source {
            Source::Nothing => return None,
            Source::Entry(entry) => entry.event(self.read),
            Source::Replay(replay) => replay.event(self.read),
        };
        event.inspect(|_| self.read += 1)
    }
}

impl FusedIterator for Events<'_> {}
