//! Time passing: within a leg, and from one leg to the next.

use core::time::Duration;

use glam::DVec2;

use super::pursuit::{LONGEST_FRAME, SHORTEST_WATCHFUL_REST};
use crate::course::Plan;
use crate::dice::Dice;
use crate::easing::LONGEST;
use crate::leg::{Ending, POLL, nanoseconds};
use crate::point::{narrow, widen};
use crate::threat::Threat;
use crate::{Activity, Event, Hooks, Outcome, Wander, Wanderer, limits, target};

// All in nanoseconds.
/// A leg and its rest together. A leg to a target within the arrive radius takes no time.
const SHORTEST_CYCLE: u64 = 16_666_667;
/// A search that fails is the dearest kind, so it is not repeated on every frame.
pub(super) const SHORTEST_BLOCKED_REST: u64 = 250_000_000;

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

    /// Like [`update`](Self::update), with a map or other [`Hooks`].
    #[inline]
    pub fn update_with(&mut self, wander: &Wander, dt: Duration, mut hooks: Hooks<'_>) -> Outcome {
        let is_undisturbed = hooks.threat.is_none() && self.may_go_on(&hooks);
        if !(is_undisturbed && self.advance_within_leg(dt)) {
            self.advance(wander, dt, &mut hooks);
        }
        hooks.outcome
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
        let mut hooks = Hooks::new();
        self.advance(wander, dt, &mut hooks);
        hooks.outcome
    }

    /// Adds to the outcome that `hooks` hold.
    pub(super) fn advance(&mut self, wander: &Wander, dt: Duration, hooks: &mut Hooks<'_>) {
        self.advance_inline(wander, dt, hooks);
    }

    /// For a crowd, whose loop has little else in it.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "measured on a crowd")]
    pub(crate) fn advance_inline(&mut self, wander: &Wander, dt: Duration, hooks: &mut Hooks<'_>) {
        if hooks.threat.is_some() {
            self.advance_with_threat(wander, dt, hooks);
        } else {
            self.walk_legs(wander, dt, hooks, None);
        }
    }

    /// Out of line, so that an update with no threat does not pay for the search.
    #[cold]
    #[inline(never)]
    fn advance_with_threat(&mut self, wander: &Wander, dt: Duration, hooks: &mut Hooks<'_>) {
        // What the order `flee` noted of the same threat depends on when it was called.
        if hooks.threat.is_some_and(|threat| self.is_wary_of(threat)) {
            self.forget_threat();
        }
        self.walk_legs(wander, dt, hooks, hooks.threat);
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "measured on a crowd")]
    fn walk_legs(
        &mut self,
        wander: &Wander,
        dt: Duration,
        hooks: &mut Hooks<'_>,
        threat: Option<Threat>,
    ) {
        self.keep_off_walls(wander, hooks);
        let mut left = dt.as_nanos();
        for changes in 0.. {
            let flight = threat
                .and_then(|threat| Some((threat, self.time_to_flight(wander, threat, left)?)));
            let to_end = flight.map_or(self.leg.duration - self.leg.elapsed, |(_, time)| time);
            if let Some(left) = u64::try_from(left).ok().filter(|&left| left < to_end) {
                self.leg.elapsed += left;
                break;
            }
            if changes == 2 * limits::LEGS_PER_UPDATE {
                hooks.outcome.cut_off = true;
                break;
            }
            left -= u128::from(to_end);
            self.leg.elapsed += to_end;
            if let Some((threat, _)) = flight {
                self.take_flight(wander, threat, hooks);
            } else if self.start_next_leg(wander, hooks) == Next::SameAgain
                // A leg that a flight cuts short does not repeat.
                && threat.is_none_or(|threat| self.time_to_flight(wander, threat, left).is_none())
            {
                left %= u128::from(self.leg.duration);
            }
        }
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "measured on a crowd")]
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
                self.aim_from(wander, self.leg.position(), 0);
                self.keep_off_walls(wander, hooks);
                if !has_speed && self.leg.ending == Ending::Unfinished {
                    return Next::SameAgain;
                }
            }
            (true, Ending::Corner | Ending::StepOut) => self.turn_corner(wander, hooks),
            _ if activity == Activity::Following && self.leg.course.detail() > 0 => {
                self.pass_waypoint(wander, hooks);
                self.keep_off_walls(wander, hooks);
            }
            (true, Ending::InPlace | Ending::OnTarget) => self.arrive(wander, hooks),
        }
        Next::New
    }

    fn turn_corner(&mut self, wander: &Wander, hooks: &mut Hooks<'_>) {
        #[cfg(feature = "alloc")]
        if self.route(wander, hooks, true) {
            return;
        }
        // Without the map, going on would lead through the very wall that it was walking round.
        self.give_up(wander, hooks);
    }

    #[cfg(not(feature = "alloc"))]
    #[expect(clippy::unused_self, reason = "maps need an allocator")]
    pub(super) fn keep_off_walls(&mut self, _: &Wander, _: &mut Hooks<'_>) {}

    #[cfg(not(feature = "alloc"))]
    #[expect(clippy::unused_self, reason = "maps need an allocator")]
    fn may_go_on(&self, _: &Hooks<'_>) -> bool {
        true
    }

    pub(super) fn give_up(&mut self, wander: &Wander, hooks: &mut Hooks<'_>) {
        let target = self.leg.target;
        self.rest(wander, Activity::Resting, SHORTEST_CYCLE);
        let position = self.position();
        hooks.tell(Event::GaveUp { position, target });
    }

    /// Out of line, or the set-up of its draws would be paid for on an arrival too.
    #[inline(never)]
    fn depart(&mut self, wander: &Wander, hooks: &mut Hooks<'_>) {
        let from = self.leg.origin;
        let watched = self.watched_threat();
        if watched.is_none() && self.memo.wariness().is_some() {
            self.forget_threat();
        }
        // Walls have kept it too near, and it looks again for a way out.
        let mut threats = hooks.threat.into_iter().chain(watched);
        if let Some(threat) = threats.find(|&threat| self.room(wander, threat, from) < 0.0) {
            self.run_from(wander, threat, false);
            self.keep_off_walls(wander, hooks);
            return;
        }

        let position = narrow(from);
        if wander.roam() {
            self.home = position;
        }
        let mut dice = Dice::take(&mut self.seed);
        let home = widen(self.home);
        if let Some(target) = target::pick(wander, home, from, watched, &mut dice, hooks) {
            if watched.is_some() {
                self.memo = self.lasting_memo();
            }
            let activity = self.own_walk_from(wander, from);
            let gait = self.gait(wander, activity);
            self.leg.course = self.leg.course.reset(Plan::Stale);
            self.leg.walk(from, activity, target, gait);
            hooks.tell(Event::Departed { position, target });
            self.keep_off_walls(wander, hooks);
        } else {
            self.rest(wander, Activity::Blocked, SHORTEST_BLOCKED_REST);
            hooks.tell(Event::Blocked { position });
        }
    }

    #[inline(never)]
    fn arrive(&mut self, wander: &Wander, hooks: &mut Hooks<'_>) {
        let walked = self.leg;
        if walked.activity == Activity::Chasing {
            self.rest(wander, Activity::CaughtUp, SHORTEST_WATCHFUL_REST);
        } else {
            let shortest = SHORTEST_CYCLE.saturating_sub(walked.duration);
            self.rest(wander, Activity::Resting, shortest);
        }
        if walked.ending == Ending::OnTarget {
            self.leg.set_origin(walked.target);
        }
        if matches!(walked.activity, Activity::Chasing | Activity::Fleeing) {
            self.leg.target = walked.target;
            self.leg.ending = Ending::OnTarget;
        }
        if walked.activity == Activity::Fleeing && walked.has_refuge() {
            // By this it knows the threat again while it rests.
            self.leg.course = walked.course.outdated();
        }
        hooks.tell(Event::Arrived {
            position: narrow(self.leg.origin),
            ordered: walked.activity.is_ordered_walk(),
        });
    }

    /// Stands for a random wait, but at least `shortest` nanoseconds.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "measured on a crowd")]
    pub(super) fn rest(&mut self, wander: &Wander, activity: Activity, shortest: u64) {
        let wait = self.draw_wait(wander);
        let memo = self.lasting_memo();
        // It learns where a threat is only from a call of `flee` that comes during the rest.
        let until_next_call = memo.wariness().map_or(0, |_| LONGEST_FRAME);
        self.stand(activity, wait.max(shortest).max(until_next_call));
        self.memo = memo;
    }

    /// In nanoseconds.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "measured on a crowd")]
    pub(super) fn draw_wait(&mut self, wander: &Wander) -> u64 {
        let [min, max] = wander.wait().map(f64::from);
        nanoseconds(Dice::take(&mut self.seed).between(min, max))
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
