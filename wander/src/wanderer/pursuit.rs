//! The orders that are given on every frame: `chase` and `flee`.

use core::time::Duration;

use glam::DVec2;

use crate::course::{Course, Plan};
use crate::error::check;
use crate::leg::Ending;
use crate::point::{narrow, widen};
use crate::threat::Threat;
use crate::{Activity, Error, Wander, Wanderer};

// All in nanoseconds.
/// Longer than a frame, so that it does not stroll off between two calls of `chase` or `flee`.
pub(super) const SHORTEST_WATCHFUL_REST: u64 = 500_000_000;
/// One that keeps pace plans to close the gap in this time and two frames more.
const LAG: u64 = 120_000_000;
/// Calls that are further apart than this are separate orders, not frames of one.
pub(super) const LONGEST_FRAME: u64 = 150_000_000;
/// One that needs longer than this to close the gap has fallen behind.
const LONGEST_PACED_LEG: u64 = LAG + 2 * LONGEST_FRAME;

/// By how much a threat's distance from a refuge may differ, as a share, and be the same threat.
const SAME_THREAT: f64 = 3e-3;

/// What one that is too near a threat does about it.
pub(super) enum Reaction {
    /// It is fleeing this threat already, or is cornered by it.
    CarryOn,
    /// Walls have stopped its flight short, and it tries again after a short rest.
    RunAfterRest,
    Run,
}

impl Wanderer {
    /// Follows something that moves: call it on every frame with the quarry's position.
    ///
    /// On catching up it arrives, and stands for as long as the quarry stays within the arrive
    /// radius. If the quarry walks on it keeps pace, and arrives again when the quarry stops. When
    /// the calls stop it goes to the last position given, rests and walks home;
    /// [`resume`](Self::resume) ends the chase at once.
    ///
    /// # Errors
    ///
    /// The point is not finite, or beyond [the limit](crate::limits::MAGNITUDE).
    pub fn chase(&mut self, wander: &Wander, quarry: impl Into<[f32; 2]>) -> Result<(), Error> {
        let quarry = check::point("quarry", quarry.into())?;
        let reach = f64::from(wander.arrive_radius()) + self.slack(wander);
        let has_caught_up = self.leg.activity == Activity::CaughtUp;
        // A wall may have kept it from getting within reach.
        let is_as_near_as_it_gets =
            self.leg.rests_after_pursuit() && widen(self.leg.target) == widen(quarry);
        if has_caught_up
            && (self.leg.origin.distance(widen(quarry)) <= reach || is_as_near_as_it_gets)
        {
            let left = self.leg.duration - self.leg.elapsed;
            self.leg.duration = left.max(SHORTEST_WATCHFUL_REST);
            self.leg.elapsed = 0;
        } else if !self.has_order(Activity::Chasing, quarry) {
            self.pursue(wander, Activity::Chasing, quarry, has_caught_up);
        }
        Ok(())
    }

    /// Runs straight away from `threat` until it is `distance` off. Then it rests and walks home.
    /// On a map it runs along or round a wall that is in the way.
    ///
    /// This may be called on every frame. A threat that is already so far off changes nothing,
    /// unless it is the one that the wanderer has fled and has not moved. For as long as that one is
    /// named, it picks no walk that leads back within `distance`. So its path from the start of the
    /// flight on does not depend on the frame rate. The start does, as it takes a call to see that the
    /// wanderer has come too near. [`Hooks::flee`](crate::Hooks::flee) sees that within an update.
    ///
    /// # Errors
    ///
    /// A number is not finite or beyond [the limit](crate::limits::MAGNITUDE), or the distance
    /// is negative.
    pub fn flee(
        &mut self,
        wander: &Wander,
        threat: impl Into<[f32; 2]>,
        distance: f32,
    ) -> Result<(), Error> {
        let threat = Threat::checked(threat.into(), distance)?;
        if self.room(wander, threat, self.leg.position()) >= 0.0 {
            if self.has_answered(wander, threat) || self.is_wary_of(threat) {
                self.watch(wander, threat);
            }
            return Ok(());
        }
        match self.reaction(wander, threat) {
            Reaction::CarryOn => self.watch(wander, threat),
            Reaction::RunAfterRest => {
                let soon = SHORTEST_WATCHFUL_REST.max(self.leg.elapsed);
                self.leg.duration = self.leg.duration.min(soon);
                self.watch(wander, threat);
            }
            Reaction::Run => self.run_from(wander, threat, self.has_got_away()),
        }
        Ok(())
    }

    /// What to do if it is too near. The answer holds for the whole of the present leg.
    pub(super) fn reaction(&self, wander: &Wander, threat: Threat) -> Reaction {
        if !self.has_answered(wander, threat) {
            Reaction::Run
        } else if !self.has_got_away() {
            Reaction::CarryOn
        } else if self.room(wander, threat, widen(self.leg.target)) < 0.0 {
            Reaction::RunAfterRest
        } else {
            Reaction::Run
        }
    }

    pub(super) fn has_got_away(&self) -> bool {
        self.leg.activity == Activity::Resting && self.leg.rests_after_pursuit()
    }

    /// How much nearer to the threat than `position` it may come. Below zero it is too near.
    pub(super) fn room(&self, wander: &Wander, threat: Threat, position: DVec2) -> f64 {
        (position - threat.centre).length() + self.slack(wander) + threat.rounding(threat.distance)
            - threat.distance
    }

    pub(super) fn run_from(&mut self, wander: &Wander, threat: Threat, has_got_away: bool) {
        let away = self.leg.position() - threat.centre;
        let reach = threat.distance + f64::from(wander.arrive_radius());
        let target = threat.centre + away.normalize_or(self.heading().unit()) * reach;
        self.pursue(wander, Activity::Fleeing, narrow(target), has_got_away);
        self.leg.course = Course::with_share(self.leg.course.plan(), away.length() / reach);
    }

    /// Whether what it is doing is already its answer to this threat. Aiming again from further
    /// along would give another target, and make the path depend on the frame rate.
    pub(super) fn has_answered(&self, wander: &Wander, threat: Threat) -> bool {
        let leg = &self.leg;
        let reach = threat.distance + f64::from(wander.arrive_radius());
        let distance = widen(leg.target).distance(threat.centre);
        let share = Course::with_share(Plan::Routed, distance / reach).share();
        let is_same_refuge = leg.has_refuge() && (share - leg.course.share()).abs() <= SAME_THREAT;
        let is_straight_away = (distance - reach).abs() <= threat.rounding(reach);
        match leg.activity {
            Activity::Resting if !leg.rests_after_pursuit() => false,
            Activity::Fleeing | Activity::Resting if !leg.has_refuge() => is_straight_away,
            Activity::Fleeing | Activity::Resting | Activity::Blocked => is_same_refuge,
            _ => false,
        }
    }

    /// At full speed it would close a small gap within a frame, and so start and stop on every
    /// one. Once it has been where it should be, it takes its time over the gap instead.
    fn pursue(&mut self, wander: &Wander, activity: Activity, target: [f32; 2], was_there: bool) {
        let keeps_pace =
            was_there || (self.leg.activity == activity && self.time_to_pace(wander) > 0);
        let frame = self.leg.elapsed;
        // A target that has jumped further than something slower could is another one.
        let furthest = f64::from(self.speed(wander))
            * Duration::from_nanos(LONGEST_FRAME).as_secs_f64()
            + 2.0 * f64::from(wander.arrive_radius());
        let is_same_target = widen(target).distance(widen(self.leg.target)) <= furthest;
        self.start_order(wander, activity, target);
        if keeps_pace && is_same_target && frame <= LONGEST_FRAME {
            // Also when it is hard pressed, its leg stays one that keeps pace. Or else it would
            // catch up at full speed, stop dead and fall behind, again and again.
            let nearly_flat_out = self.leg.duration + self.leg.duration / 4096 + 1;
            if nearly_flat_out <= LONGEST_PACED_LEG {
                self.leg
                    .slow_down_to_last(nearly_flat_out.max(LAG + 2 * frame));
            }
        }
    }

    /// The nanoseconds left of a leg on which it keeps pace, or else zero.
    pub(super) fn time_to_pace(&self, wander: &Wander) -> u64 {
        /// Rounding takes less than this off a full speed.
        const NEARLY_ALL: f64 = 0.9999;
        let leg = &self.leg;
        let keeps_pace = matches!(leg.activity, Activity::Chasing | Activity::Fleeing)
            && matches!(leg.ending, Ending::InPlace | Ending::OnTarget)
            && leg.duration <= LONGEST_PACED_LEG
            && widen(leg.start) == widen(leg.cruise)
            && leg.velocity().length() < f64::from(self.speed(wander)) * NEARLY_ALL;
        if keeps_pace {
            leg.duration - leg.elapsed
        } else {
            0
        }
    }
}
