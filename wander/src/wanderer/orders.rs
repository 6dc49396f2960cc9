//! Telling a wanderer what to do. Only `teleport` changes where it is.

use super::OwnSpeed;
use super::update::SHORTEST_CAUGHT_UP_REST;
use crate::easing::LONGEST;
use crate::error::check;
use crate::point::{narrow, widen};
use crate::{Activity, Error, Wander, Wanderer};

/// Seconds of walking that count as no way at all. Rounding ends a leg a hair short of its radius,
/// and an order repeated on every frame must not start another leg for that.
const SLACK: f64 = 1e-4;

impl Wanderer {
    /// Walks to `target`, in or out of the area. There it rests, and then wanders or walks home.
    ///
    /// It keeps its momentum, so an order given mid-leg makes a curve.
    ///
    /// # Errors
    ///
    /// The point is not finite, or beyond [the limit](crate::limits::MAGNITUDE).
    pub fn go_to(&mut self, wander: &Wander, target: impl Into<[f32; 2]>) -> Result<(), Error> {
        let target = check::point("target", target.into())?;
        self.obey(wander, Activity::GoingTo, target);
        Ok(())
    }

    /// Follows something that moves: call it on every frame with the quarry's position.
    ///
    /// On catching up it arrives once, and stands for as long as the quarry stays within the
    /// arrive radius. When the calls stop it goes to the last position given, rests and walks
    /// home; [`resume`](Self::resume) ends the chase at once.
    ///
    /// # Errors
    ///
    /// The point is not finite, or beyond [the limit](crate::limits::MAGNITUDE).
    pub fn chase(&mut self, wander: &Wander, quarry: impl Into<[f32; 2]>) -> Result<(), Error> {
        let quarry = check::point("quarry", quarry.into())?;
        let reach = f64::from(wander.arrive_radius()) + self.slack(wander);
        if self.leg.activity == Activity::CaughtUp
            && self.leg.origin.distance(widen(quarry)) <= reach
        {
            let left = self.leg.duration - self.leg.elapsed;
            self.stand(Activity::CaughtUp, left.max(SHORTEST_CAUGHT_UP_REST));
        } else {
            self.obey(wander, Activity::Chasing, quarry);
        }
        Ok(())
    }

    /// Runs straight away from `threat` until it is `distance` off. Then it rests and walks home.
    ///
    /// A threat that is already so far off changes nothing, so this may be called on every frame.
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
        // The target is rounded to an `f32`, which far from the origin is the larger error.
        let rounding = (threat.length() + distance) * f64::from(f32::EPSILON);
        if away.length() + self.slack(wander) + rounding < distance {
            let direction = away.normalize_or(self.heading().unit());
            let target = threat + direction * (distance + f64::from(wander.arrive_radius()));
            self.obey(wander, Activity::Fleeing, narrow(target));
        }
        Ok(())
    }

    /// Stops dead and stays, until [`resume`](Self::resume) or an order to walk.
    pub fn halt(&mut self) {
        self.stand(Activity::Halted, LONGEST);
    }

    /// Turns on the spot towards `point`, to talk or to strike. One that is walking faces the way
    /// it goes, so [`halt`](Self::halt) it first. The point that it stands on changes nothing.
    ///
    /// # Errors
    ///
    /// The point is not finite, or beyond [the limit](crate::limits::MAGNITUDE).
    pub fn face(&mut self, point: impl Into<[f32; 2]>) -> Result<(), Error> {
        let way = widen(check::point("point", point.into())?) - widen(self.position());
        if let Some(direction) = way.try_normalize().filter(|_| !self.is_moving()) {
            self.leg.cruise = narrow(direction);
        }
        Ok(())
    }

    /// Ends a halt or an order: the next update picks a target in the area. If it is already
    /// wandering, nothing changes.
    pub fn resume(&mut self) {
        let activity = self.leg.activity;
        if activity.is_ordered_walk() || matches!(activity, Activity::Halted | Activity::CaughtUp) {
            self.stand(Activity::Resting, 0);
        }
    }

    /// Puts it at `position` and drops its target. A rest or a halt goes on.
    ///
    /// The home stays where it is: see [`set_home`](Self::set_home).
    ///
    /// # Errors
    ///
    /// The point is not finite, or beyond [the limit](crate::limits::MAGNITUDE).
    pub fn teleport(&mut self, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        let position = check::point("position", position.into())?;
        if self.leg.activity.has_target() {
            self.stand(Activity::Resting, 0);
        }
        self.leg.set_origin(position);
        Ok(())
    }

    /// Moves its area. If the present leg no longer fits, the next update picks another target.
    ///
    /// # Errors
    ///
    /// The point is not finite, or beyond [the limit](crate::limits::MAGNITUDE).
    pub fn set_home(&mut self, wander: &Wander, home: impl Into<[f32; 2]>) -> Result<(), Error> {
        self.home = check::point("home", home.into())?;
        self.drop_leg_unless_it_fits(wander);
        Ok(())
    }

    /// Gives this wanderer a speed of its own, from now on.
    ///
    /// # Errors
    ///
    /// The speed is negative, not finite, or beyond [the limit](crate::limits::MAGNITUDE).
    pub fn set_speed(&mut self, wander: &Wander, speed: f32) -> Result<(), Error> {
        let speed = check::not_negative("speed", speed)?;
        self.change_speed(wander, OwnSpeed::new(speed));
        Ok(())
    }

    /// Goes back to the speed of the settings, from now on.
    pub fn reset_speed(&mut self, wander: &Wander) {
        self.change_speed(wander, None);
    }

    /// Applies changed settings, such as another area, now instead of from the next leg.
    pub fn replan(&mut self, wander: &Wander) {
        self.drop_leg_unless_it_fits(wander);
        self.aim_again(wander);
    }

    fn obey(&mut self, wander: &Wander, activity: Activity, target: [f32; 2]) {
        if self.leg.activity != activity {
            self.stuck = 0.0;
        } else if widen(self.leg.target) == widen(target) {
            // Aiming again would round again, and make the path depend on the frame rate.
            return;
        }
        self.walk(wander, activity, target);
    }

    fn change_speed(&mut self, wander: &Wander, speed: Option<OwnSpeed>) {
        if core::mem::replace(&mut self.own_speed, speed) != speed {
            self.aim_again(wander);
        }
    }

    fn aim_again(&mut self, wander: &Wander) {
        if let Some(target) = self.target() {
            self.walk(wander, self.leg.activity, target);
        }
    }

    fn drop_leg_unless_it_fits(&mut self, wander: &Wander) {
        let home = widen(self.home);
        let (from, to) = (self.leg.position() - home, widen(self.leg.target) - home);
        if self.leg.activity.is_own_walk() && !wander.region().allows(from, to) {
            self.stand(Activity::Resting, 0);
        }
    }

    fn slack(&self, wander: &Wander) -> f64 {
        f64::from(self.speed(wander)) * SLACK
    }
}
