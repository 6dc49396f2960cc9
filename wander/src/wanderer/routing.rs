//! Keeping a walk off the walls of a map.
//!
//! Orders and strolls start a leg straight at their target, as if there were no map. Before any
//! time passes on it, that leg is kept if it is clear, or else replaced by the first of a route.

use glam::DVec2;

use super::pursuit::SHORTEST_WATCHFUL_REST;
use super::update::SHORTEST_BLOCKED_REST;
use crate::course::{Course, Plan};
use crate::leg::Ending;
use crate::map::Room;
use crate::point::{narrow, widen};
use crate::target::stays_in_area;
use crate::threat::Threat;
use crate::{Activity, Event, Hooks, Map, Routes, Wander, Wanderer};

/// A route may begin with a step from a wall and a corner, both of which it already stands on.
const MOST_SKIPPED: usize = 2;

/// Flees this much further than asked, as it knows only roughly where the threat is.
const SAFETY_MARGIN: f64 = 1.002;

/// Why a walk cannot go on.
enum Obstacle {
    NoRoute,
    /// The route of a stroll now leads out of its area.
    LeavesArea,
    /// It flees, and no place that it can reach is further from the threat.
    Cornered(Course),
}

impl Wanderer {
    /// Whether time may pass without a new route.
    #[inline]
    pub(super) fn may_go_on(&self, hooks: &Hooks<'_>) -> bool {
        hooks
            .map
            .as_ref()
            .is_none_or(|(map, _)| self.is_on_course(map))
    }

    /// The whole leg is checked on every update, so the
    /// answer depends on the map alone, and not on the frames or on what the map was before.
    #[inline]
    fn is_on_course(&self, map: &Map) -> bool {
        match self.leg.course.plan() {
            Plan::Routed => !self.leg.is_moving() || self.is_leg_clear(map),
            Plan::Never => false,
            Plan::Ordered | Plan::Stale => !self.leg.activity.has_target(),
        }
    }

    /// Makes the present leg part of a route, if there is a map and the leg is not one yet.
    #[inline]
    pub(super) fn keep_off_walls(&mut self, wander: &Wander, hooks: &mut Hooks<'_>) {
        if let Some((map, _)) = hooks.map {
            self.keep_off(map, wander, hooks);
        }
    }

    #[inline(never)]
    fn keep_off(&mut self, map: &Map, wander: &Wander, hooks: &mut Hooks<'_>) {
        if let Some((_, routes)) = &mut hooks.map {
            routes.reserve(map);
        }
        let course = self.leg.course;
        if self.is_on_course(map) {
            return;
        }
        if !self.leg.activity.has_target() {
            self.leg.course = Course::new(Plan::Stale, 0);
        } else if course.plan() != Plan::Routed && self.has_clear_run(map) {
            let detail = if course.is_new() { 0 } else { course.detail() };
            self.leg.course = Course::new(Plan::Routed, detail);
        } else {
            self.route(wander, hooks, false);
        }
    }

    /// Starts the first leg of a route to its target. Returns whether there is a map.
    pub(super) fn route(
        &mut self,
        wander: &Wander,
        hooks: &mut Hooks<'_>,
        is_turning: bool,
    ) -> bool {
        let Some((map, routes)) = &mut hooks.map else {
            return false;
        };
        let (position, target) = (self.position(), self.leg.target);
        let order = self.leg.lasting_course();
        let is_new_flight = order.is_new() && self.leg.activity == Activity::Fleeing;
        // The order `flee` may have sent it running from another threat than the one that is lent.
        let lent = (hooks.threat).filter(|&threat| self.has_answered(wander, threat));
        let attempt = self.try_route(wander, map, routes, lent, is_turning);
        // One that could not even start to flee must know that it has tried, or it tries at once again.
        let attempt = attempt.map_err(|obstacle| match obstacle {
            Obstacle::NoRoute if is_new_flight => {
                Obstacle::Cornered(Course::with_share(Plan::Routed, order.share()))
            }
            other => other,
        });
        match attempt {
            Ok(()) => return true,
            Err(Obstacle::LeavesArea) => {
                self.give_up(wander, hooks);
                return true;
            }
            Err(Obstacle::NoRoute) => self.rest(wander, Activity::Blocked, SHORTEST_BLOCKED_REST),
            Err(Obstacle::Cornered(course)) => {
                self.rest(wander, Activity::Blocked, SHORTEST_WATCHFUL_REST);
                self.leg.target = position;
                self.leg.course = course;
            }
        }
        hooks.tell(Event::Unreachable { position, target });
        true
    }

    fn try_route(
        &mut self,
        wander: &Wander,
        map: &Map,
        routes: &mut Routes,
        lent: Option<Threat>,
        is_turning: bool,
    ) -> Result<(), Obstacle> {
        let activity = self.leg.activity;
        let from = self.leg.position();
        let time_to_pace = self.time_to_pace(wander);
        let is_new = self.leg.course.is_new();
        let order = self.leg.lasting_course();
        self.leg.course = Course::new(Plan::Routed, if is_new { 0 } else { order.detail() });
        if is_new && activity == Activity::Fleeing {
            self.choose_refuge(wander, map, routes, lent, order.share())?;
        }

        let target = self.leg.target;
        let home = widen(self.home);
        let is_stroll = activity == Activity::Wandering && wander.region().contains(from - home);
        let count = if is_stroll {
            usize::MAX
        } else {
            MOST_SKIPPED + 2
        };
        let corners = routes
            .plan(map, from, target, count)
            .ok_or(Obstacle::NoRoute)?;
        let steps_out = !map.floor.fits(map.onto_floor(from), Room::Plan);
        let (first, after_first) = (widen(corners[0]), &corners[1..]);
        let (start, onwards) = if steps_out {
            (first, after_first)
        } else {
            (from, corners)
        };
        // A leg ends within rounding of its corner, and the next route may begin with that corner.
        let rounding = 5.0 * map.floor.skin() * f64::from(map.tile_size())
            + 2e-9 * f64::from(self.speed(wander));
        // A line that only touches the border of the area must not come to cross it by that rounding.
        let errors = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
        let stays = |error: DVec2| stays_in_area(wander, home, start + error * rounding, onwards);
        if is_stroll && !errors.into_iter().any(stays) {
            return Err(Obstacle::LeavesArea);
        }

        let before_last = corners[..corners.len() - 1].iter().take(MOST_SKIPPED);
        let skipped = before_last
            .take_while(|&&corner| widen(corner).distance(from) <= rounding)
            .count();
        let from = skipped
            .checked_sub(1)
            .map_or(from, |last| widen(corners[last]));
        let corner = corners[skipped];
        let ending = match (steps_out && skipped == 0, skipped + 1 < corners.len()) {
            (true, _) => Some(Ending::StepOut),
            (false, true) => Some(Ending::Corner),
            (false, false) => None,
        };

        let mut gait = self.gait(wander, activity);
        let short_of_target = widen(corner).distance(widen(target));
        gait.arrive_radius = match ending {
            Some(_) => 0.0,
            #[expect(clippy::cast_possible_truncation, reason = "at most the arrive radius")]
            None => (f64::from(gait.arrive_radius) - short_of_target).max(0.0) as f32,
        };
        let keeps_speed = is_turning || ending == Some(Ending::StepOut);
        self.leg
            .walk_straight(from, activity, corner, gait, keeps_speed);
        if ending.is_none() {
            self.leg.slow_down_to_last(time_to_pace);
        }
        self.leg.target = target;
        if self.leg.ending != Ending::Unfinished && (ending.is_some() || short_of_target > 0.0) {
            self.leg.ending = ending.unwrap_or(Ending::InPlace);
        }
        Ok(())
    }

    /// Replaces the target of a new order to flee. Unless the threat is `lent` to this update,
    /// `share` says roughly where it is: see [`Course`].
    fn choose_refuge(
        &mut self,
        wander: &Wander,
        map: &Map,
        routes: &mut Routes,
        lent: Option<Threat>,
        share: f64,
    ) -> Result<(), Obstacle> {
        let from = self.leg.position();
        let target = widen(self.leg.target);
        let away = match lent {
            Some(threat) => target - threat.centre,
            None => (target - self.leg.origin) / (1.0 - share).max(1e-4),
        };
        let threat = target - away;
        let stop_short = away.normalize_or_zero() * f64::from(wander.arrive_radius());
        let course_to = |refuge: DVec2| {
            Course::with_share(Plan::Routed, refuge.distance(threat) / away.length())
        };

        let mut refuge = target - stop_short;
        if !map
            .floor
            .is_clear(map.onto_floor(from), map.onto_floor(refuge), Room::Plan)
        {
            let distance = refuge.distance(threat) * SAFETY_MARGIN;
            refuge = routes
                .refuge(map, from, threat, distance)
                .ok_or(Obstacle::NoRoute)?;
            let gain = refuge.distance(threat) - from.distance(threat);
            if refuge.distance(threat) < distance && gain < f64::from(map.tile_size()) / 2.0 {
                return Err(Obstacle::Cornered(course_to(from)));
            }
        }
        self.leg.target = narrow(refuge);
        self.leg.course = course_to(refuge);
        Ok(())
    }

    /// Whether the leg is clear and ends in sight of the target.
    fn has_clear_run(&self, map: &Map) -> bool {
        let [end, target] = [self.leg.end(), widen(self.leg.target)].map(|at| map.onto_floor(at));
        !self.leg.ending.is_on_the_way()
            && self.is_leg_clear(map)
            && map.floor.is_clear(end, target, Room::Walk)
    }

    fn is_leg_clear(&self, map: &Map) -> bool {
        let [origin, end] = [self.leg.origin, self.leg.end()].map(|at| map.onto_floor(at));
        if self.leg.ending == Ending::StepOut {
            return map.floor.fits(end, Room::Walk);
        }
        match self.leg.bend() {
            None => map.floor.is_clear(origin, end, Room::Walk),
            Some(bend) => map
                .floor
                .is_triangle_clear([origin, map.onto_floor(bend), end], Room::Walk),
        }
    }
}
