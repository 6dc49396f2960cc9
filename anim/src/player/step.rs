//! Letting time pass up to the next event.

use super::{
    data::Player,
    state::{Flags, saturated},
};
use crate::{Event, Library};
use core::time::Duration;

impl Player {
    /// Advances to the next event, and takes the time that took out of `dt`. If there is none within
    /// `dt`, it uses all of it up and returns `None`.
    ///
    /// A clip that is played between steps gets the rest of `dt`, so a combo lasts the same at any
    /// frame rate.
    ///
    /// ```
    /// # use anim::{Clip, EventKind, Library, Player};
    /// # use core::time::Duration;
    /// # let mut library = Library::new();
    /// library.add(Clip::new("jab", 0..2).frame_rate(10.0))?;
    /// library.add(Clip::new("hook", 2..6).frame_rate(10.0))?;
    /// let mut player = Player::new();
    /// player.play(&library, "jab")?;
    ///
    /// let mut dt = Duration::from_millis(350);
    /// while let Some(event) = player.step(&library, &mut dt) {
    ///     if event.kind == EventKind::Complete {
    ///         player.play(&library, "hook")?;
    ///     }
    /// }
    /// assert_eq!(player.frame().unwrap().number, 3);
    /// # Ok::<(), anim::Error>(())
    /// ```
    #[inline]
    pub fn step(&mut self, library: &Library, dt: &mut Duration) -> Option<Event> {
        if self.state.left.take(saturated(*dt)) || self.state.flags.any(Flags::RESTING) {
            *dt = Duration::ZERO;
            return None;
        }
        self.step_to_next_frame(library, dt)
            .or_else(|| self.next_event(library, dt))
    }

    /// The step to the end of a frame, by the fast path. `dt` must reach that far.
    #[inline]
    fn step_to_next_frame(&mut self, library: &Library, dt: &mut Duration) -> Option<Event> {
        let left = Duration::from_nanos(self.state.left.get());
        let entry = self.enter_next(library, 0)?;
        *dt = dt.saturating_sub(left);
        if entry.event(1).is_some() {
            self.state.flags.set(Flags::OWES_REPEAT, entry.repeats);
            self.state.owe_markers(entry.markers);
            self.settle();
        }
        entry.event(0)
    }

    fn next_event(&mut self, library: &Library, dt: &mut Duration) -> Option<Event> {
        let mut nanos = dt.as_nanos();
        let mut event = self.take_owed(library);
        while event.is_none() && self.wait(&mut nanos) {
            event = self.cross(library).or_else(|| self.take_owed(library));
        }
        *dt = Duration::from_nanos_u128(nanos);
        self.settle();
        event
    }
}
