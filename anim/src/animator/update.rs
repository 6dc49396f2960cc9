//! Letting time pass.

use super::{
    definition::Animator,
    ranges::{Position, Ranges},
    state::AnimatorState,
};
use crate::{Event, Events, Library};
use core::{iter::FusedIterator, time::Duration};

/// The events of one [`AnimatorState::update`], in order: the player's, and those of marker ranges.
///
/// As with [`Events`], the character has already moved on, and is not borrowed.
#[derive(Clone, Debug)]
pub struct AnimatorEvents<'a> {
    events: Events<'a>,
    library: &'a Library,
    /// `None` if this update can have no range events.
    ranges: Option<Ranges>,
    /// Where the player ended up, which settles the ranges even if events were cut off.
    end: Option<Position>,
}

impl AnimatorState {
    /// Lets `dt` pass, as [`Player::update`](crate::Player::update) does, and also reports the start
    /// and the end of each marker range.
    #[inline]
    pub fn update<'a>(&mut self, animator: &'a Animator, dt: Duration) -> AnimatorEvents<'a> {
        let library = &animator.library;
        let events = self.player.update(library, dt);
        self.end_one_shot_if_over(animator);
        let mut all = AnimatorEvents {
            events,
            library,
            ranges: None,
            end: None,
        };
        if self.tracks_ranges(animator) {
            all.ranges = Some(self.ranges);
            all.end = Position::of(&self.player);
            self.ranges = Ranges::at(all.end, library);
        }
        all
    }

    /// Advances to the next event, as [`Player::step`](crate::Player::step) does. A pose that is
    /// played between steps gets the rest of `dt`.
    #[inline]
    pub fn step(&mut self, animator: &Animator, dt: &mut Duration) -> Option<Event> {
        let library = &animator.library;
        if let Some(event) = self.ranges.next_event(library) {
            return Some(event);
        }
        let event = self.player.step(library, dt);
        self.end_one_shot_if_over(animator);
        if self.tracks_ranges(animator) {
            match event {
                Some(event) => self.ranges.follow(event),
                None => self.ranges.move_to(Position::of(&self.player)),
            }
        }
        event.or_else(|| self.ranges.next_event(library))
    }

    /// A range can be open from before a reload that took them all away.
    #[inline]
    fn tracks_ranges(&self, animator: &Animator) -> bool {
        animator.has_ranges || !self.ranges.is_idle()
    }
}

impl Iterator for AnimatorEvents<'_> {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        let Some(ranges) = &mut self.ranges else {
            return self.events.next();
        };
        ranges
            .next_event(self.library)
            .or_else(|| self.events.next().inspect(|&event| ranges.follow(event)))
            .or_else(|| {
                ranges.move_to(self.end.take());
                ranges.next_event(self.library)
            })
    }
}

impl FusedIterator for AnimatorEvents<'_> {}
