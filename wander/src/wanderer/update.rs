//! Time passing: within a leg, and from one leg to the next.

use core::time::Duration;

use glam::DVec2;

use crate::dice::Dice;
use crate::easing::LONGEST;
use crate::leg::{Ending, POLL, nanoseconds};
use crate::point::{narrow, widen};
use crate::{Activity, Event, Hooks, Outcome, Wander, Wanderer, limits, target};

// All in nanoseconds.
/// A leg and its rest together. In an area smaller than the arrive radius legs take no time.
const SHORTEST_CYCLE: u64 = 16_666_667;
/// A search that fails is the dearest kind, so it is not repeated on every frame.
const SHORTEST_BLOCKED_REST: u64 = 250_000_000;
/// Longer than a frame, so that a chaser does not stroll off between two calls of `chase`.
pub(super) const SHORTEST_CAUGHT_UP_REST: u64 = 500_000_000;

impl Wanderer {
    /// Lets `dt` pass. How time is cut into updates has no effect on the walk.
    ///
    /// It allocates nothing, and within a leg or a rest it only adds to a timer.
    #[inline]
    pub fn update(&mut self, wander: &Wander, dt: Duration) -> Outcome {
        if self.advance_within_leg(dt) {
            return Outcome::default();
        }
        self.advance_without_hooks(wander, dt)
    }

    /// Like [`update`](Self::update), with a test for walkable ground or a listener for events.
    #[inline]
    pub fn update_with(&mut self, wander: &Wander, dt: Duration, mut hooks: Hooks<'_>) -> Outcome {
        if self.advance_within_leg(dt) {
            return Outcome::default();
        }
        self.advance(wander, dt, &mut hooks)
    }

    #[inline]
    fn advance_within_leg(&mut self, dt: Duration) -> bool {
        let dt = u64::try_from(dt.as_nanos()).map_or(LONGEST, |dt| dt.min(LONGEST));
        let elapsed = self.leg.elapsed + dt;
        let fits = elapsed < self.leg.duration;
        if fits {
            self.leg.elapsed = elapsed;
        }
        fits
    }

    /// Out of line, so that the caller's loop has no `Hooks` to make room for.
    #[cold]
    #[inline(never)]
    fn advance_without_hooks(&mut self, wander: &Wander, dt: Duration) -> Outcome {
        self.advance(wander, dt, &mut Hooks::new())
    }

    pub(super) fn advance(
        &mut self,
        wander: &Wander,
        dt: Duration,
        hooks: &mut Hooks<'_>,
    ) -> Outcome {
        let mut left = dt.as_nanos();
        for changes in 0.. {
            let to_end = self.leg.duration - self.leg.elapsed;
            if let Some(left) = u64::try_from(left).ok().filter(|&left| left < to_end) {
                self.leg.elapsed += left;
                break;
            }
            if changes == 2 * limits::LEGS_PER_UPDATE {
                hooks.outcome.cut_off = true;
                break;
            }
            left -= u128::from(to_end);
            self.leg.elapsed = self.leg.duration;
            if self.start_next_leg(wander, hooks) == Next::SameAgain {
                left %= u128::from(self.leg.duration);
            }
        }
        hooks.outcome
    }

    fn start_next_leg(&mut self, wander: &Wander, hooks: &mut Hooks<'_>) -> Next {
        let activity = self.leg.activity;
        let has_speed = self.speed(wander) > 0.0;
        if activity == Activity::Halted {
            self.stand(activity, LONGEST);
            return Next::SameAgain;
        }
        match (activity.has_target(), self.leg.ending) {
            (false, _) if has_speed => self.depart(wander, hooks),
            (false, _) => {
                self.stand(Activity::Resting, POLL);
                return Next::SameAgain;
            }
            (true, Ending::Unfinished) => {
                self.walk(wander, activity, self.leg.target);
                if !has_speed && self.leg.ending == Ending::Unfinished {
                    return Next::SameAgain;
                }
            }
            (true, Ending::InPlace | Ending::OnTarget) => self.arrive(wander, hooks),
        }
        Next::New
    }

    fn depart(&mut self, wander: &Wander, hooks: &mut Hooks<'_>) {
        let from = self.leg.origin;
        let position = narrow(from);
        if wander.roam() {
            self.home = position;
        }
        let mut dice = Dice::take(&mut self.seed);
        if let Some(target) = target::pick(wander, widen(self.home), from, &mut dice, hooks) {
            let activity = self.own_walk_from(wander, from);
            let gait = self.gait(wander, activity);
            self.leg.walk(from, activity, target, gait);
            hooks.tell(Event::Departed { position, target });
        } else {
            self.rest(wander, Activity::Blocked, SHORTEST_BLOCKED_REST);
            hooks.tell(Event::Blocked { position });
        }
    }

    fn arrive(&mut self, wander: &Wander, hooks: &mut Hooks<'_>) {
        let walked = self.leg;
        if walked.activity == Activity::Chasing {
            self.rest(wander, Activity::CaughtUp, SHORTEST_CAUGHT_UP_REST);
        } else {
            let shortest = SHORTEST_CYCLE.saturating_sub(walked.duration);
            self.rest(wander, Activity::Resting, shortest);
        }
        if walked.ending == Ending::OnTarget {
            self.leg.set_origin(walked.target);
        }
        hooks.tell(Event::Arrived {
            position: narrow(self.leg.origin),
            ordered: walked.activity.is_ordered_walk(),
        });
    }

    /// Stands for a random wait, but at least `shortest` nanoseconds.
    #[inline]
    pub(super) fn rest(&mut self, wander: &Wander, activity: Activity, shortest: u64) {
        let [min, max] = wander.wait().map(f64::from);
        let wait = Dice::take(&mut self.seed).between(min, max);
        self.stand(activity, nanoseconds(wait).max(shortest));
    }

    pub(super) fn own_walk_from(&self, wander: &Wander, from: DVec2) -> Activity {
        if wander.roam() || wander.region().contains(from - widen(self.home)) {
            Activity::Wandering
        } else {
            Activity::Returning
        }
    }
}

#[derive(PartialEq)]
enum Next {
    New,
    /// The new leg takes time, and would repeat unchanged for the rest of the update.
    SameAgain,
}
