//! Letting time pass.

use super::{
    data::Player,
    events::{Events, Replay, Source},
    state::{Flags, saturated},
};
use crate::Library;
use core::time::Duration;

impl Player {
    /// Lets `dt` pass, and returns the events that it crossed, after those of earlier calls such as
    /// [`play`](Self::play). It does not allocate, and its cost does not grow with `dt`.
    ///
    /// A clip that is played in answer to these events starts after all of `dt`. To start it at the
    /// instant of the event, use [`step`](Self::step).
    #[inline(always)]
    #[expect(
        clippy::inline_always,
        reason = "once it is inlined, unread events are never built"
    )]
    pub fn update<'a>(&mut self, library: &'a Library, dt: Duration) -> Events<'a> {
        let nanos = saturated(dt);
        let into_next = self.state.left.overrun(nanos);
        let source = if self.state.left.take(nanos) {
            Source::Nothing
        } else if let Some(entry) = self.enter_next(library, into_next) {
            Source::Entry(entry)
        } else if self.state.flags.any(Flags::RESTING) {
            Source::Nothing
        } else {
            Source::Replay(Replay::new(self.advance(library, dt), library, dt))
        };
        Events::new(source)
    }

    /// Any other update. Returns the player as it was.
    #[cold]
    fn advance(&mut self, library: &Library, dt: Duration) -> Self {
        let before = self.snapshot();
        let mut nanos = dt.as_nanos();
        self.drop_owed();
        while self.wait(&mut nanos) {
            self.cross(library);
            self.skip(library, &mut nanos);
            self.drop_owed();
        }
        self.settle();
        before
    }
}
