//! The orders that are given on every frame: `chase` and `flee`.

use core::time::Duration;

use glam::DVec2;

use crate::course::{Course, Plan};
use crate::error::check;
use crate::leg::Ending;
use crate::point::{narrow, widen};
use crate::{Activity, Error, Wander, Wanderer};

// All in nanoseconds.
/// Longer than a frame, so that it does not stroll off between two calls of `chase` or `flee`.
pub(super) const SHORTEST_WATCHFUL_REST: u64 = 500_000_000;
/// One that keeps pace plans to close the gap in this time and two frames more.
const LAG: u64 = 120_000_000;
/// Calls that are further apart than this are separate orders, not frames of one.
const LONGEST_FRAME: u64 = 150_000_000;
/// One that needs longer than this to close the gap has fallen behind.
const LONGEST_PACED_LEG: u64 = LAG + 2 * LONGEST_FRAME;

/// By how much a threat's distance from a refuge may differ, as a share, and be the same threat.
const SAME_THREAT: f64 = 3e-3;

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
    /// A threat that is already so far off, or that it is fleeing and has not moved, changes
    /// nothing. So this may be called on every frame.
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
        let threat = widen(check::point("threat", threat.into())?);
        let distance = f64::from(check::not_negative("distance", distance)?);
        let away = self.leg.position() - threat;
        let reach = distance + f64::from(wander.arrive_radius());
        // The target is rounded to an `f32`, which far from the origin is the larger error.
        let rounding = |length: f64| (threat.length() + length) * f64::from(f32::EPSILON);
        let is_too_near = away.length() + self.slack(wander) + rounding(distance) < distance;
        if is_too_near && !self.has_answered(threat, reach, rounding(reach)) {
            let target = threat + away.normalize_or(self.heading().unit()) * reach;
            let has_got_away =
                self.leg.activity == Activity::Resting && self.leg.rests_after_pursuit();
            self.pursue(wander, Activity::Fleeing, narrow(target), has_got_away);
            self.leg.course = Course::with_share(self.leg.course.plan(), away.length() / reach);
        }
        Ok(())
    }

    /// Whether what it is doing is already its answer to this threat. Aiming again from further
    /// along would give another target, and make the path depend on the frame rate.
    fn has_answered(&self, threat: DVec2, reach: f64, rounding: f64) -> bool {
        let leg = &self.leg;
        let distance = widen(leg.target).distance(threat);
        let share = Course::with_share(Plan::Routed, distance / reach).share();
        let is_same_refuge = leg.has_refuge() && (share - leg.course.share()).abs() <= SAME_THREAT;
        match leg.activity {
            Activity::Fleeing if leg.has_refuge() => is_same_refuge,
            Activity::Fleeing => (distance - reach).abs() <= rounding,
            // Before its rest is over, one that is cornered looks again for a way out.
            Activity::Blocked => is_same_refuge && leg.duration - leg.elapsed > LONGEST_FRAME,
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
