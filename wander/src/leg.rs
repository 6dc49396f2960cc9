//! One stretch of walking or standing, in closed form.
//!
//! A leg holds all that its motion depends on. So a position is a function of the leg and the time
//! spent in it, and settings that change mid-leg cannot make it jump.

use glam::DVec2;

use crate::course::{Course, Plan};
use crate::easing::{self, Easing, LONGEST, Progress};
use crate::point::{join, narrow, split, widen};

/// Nanoseconds between the looks that a wanderer with no speed takes at its settings.
pub(crate) const POLL: u64 = 100_000_000;

/// What a wanderer is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Activity {
    // Binary saves hold the positions of these variants: add new ones at the end.
    /// Standing between legs.
    Resting,
    /// Walking to a target of its own choice.
    Wandering,
    /// Walking back into its area.
    Returning,
    /// Standing because it found nowhere to go. It will try again.
    Blocked,
    /// Following [`go_to`](crate::Wanderer::go_to).
    GoingTo,
    /// Following [`chase`](crate::Wanderer::chase).
    Chasing,
    /// Standing at the end of a chase.
    CaughtUp,
    /// Following [`flee`](crate::Wanderer::flee).
    Fleeing,
    /// Following [`halt`](crate::Wanderer::halt).
    Halted,
    /// Walking the waypoints of [`follow`](crate::Wanderer::follow).
    Following,
}

impl Activity {
    pub(crate) fn has_target(self) -> bool {
        self.is_own_walk() || self.is_ordered_walk()
    }

    pub(crate) fn is_own_walk(self) -> bool {
        matches!(self, Self::Wandering | Self::Returning)
    }

    pub(crate) fn is_ordered_walk(self) -> bool {
        matches!(
            self,
            Self::GoingTo | Self::Chasing | Self::Fleeing | Self::Following
        )
    }
}

/// Where a leg is when its time is up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[cfg_attr(
    not(any(feature = "alloc", feature = "serde")),
    expect(dead_code, reason = "routes need an allocator")
)]
pub(crate) enum Ending {
    /// Wherever the motion has taken it.
    InPlace,
    /// Exactly on the target, whatever rounding did to the motion.
    OnTarget,
    /// Still on the way, because the speed is zero or the way too long for one leg.
    Unfinished,
    /// At a corner of a route.
    Corner,
    /// Clear of a wall that it was in, or too near.
    StepOut,
}

impl Ending {
    /// Whether the leg leads to a point of a route instead of the target.
    pub(crate) fn is_on_the_way(self) -> bool {
        matches!(self, Self::Corner | Self::StepOut)
    }
}

/// How a walk is to be made.
#[derive(Clone, Copy)]
pub(crate) struct Gait {
    pub(crate) speed: f32,
    pub(crate) easing: Easing,
    pub(crate) arrive_radius: f32,
}

/// The position is `origin + cruise * driven + start * carried`: see [`Progress`].
///
/// Standing is a leg whose rate is zero. Its `cruise` then moves nothing, and holds the heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leg {
    /// Always the sum of two `f32`: a JSON reader may be a bit off on an `f64`, a save may not.
    pub(crate) origin: DVec2,
    /// The full velocity, in units a tick.
    pub(crate) cruise: [f32; 2],
    /// The velocity at the start, in units a tick. A rest has none, and may keep a threat here.
    pub(crate) start: [f32; 2],
    /// Subticks in a nanosecond: see [`easing`].
    pub(crate) rate: u32,
    /// Nanoseconds, at most `duration`.
    pub(crate) elapsed: u64,
    /// Nanoseconds, at most [`LONGEST`] also when multiplied by the rate.
    pub(crate) duration: u64,
    /// Has a meaning only if the activity has a target.
    pub(crate) target: [f32; 2],
    pub(crate) activity: Activity,
    /// In a rest, `OnTarget` marks the end of a pursuit, whose target it still holds.
    pub(crate) ending: Ending,
    /// Left as it is by every method here.
    pub(crate) course: Course,
}

impl Leg {
    /// A rest that is already over, facing along +X.
    pub(crate) fn spawned_at(position: [f32; 2]) -> Self {
        Self {
            origin: savable(widen(position)),
            cruise: [1.0, 0.0],
            start: [0.0; 2],
            rate: 0,
            elapsed: 0,
            duration: 0,
            target: [0.0; 2],
            activity: Activity::Resting,
            ending: Ending::InPlace,
            course: Course::NONE,
        }
    }

    /// Stops dead.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "measured on a crowd")]
    pub(crate) fn stand(&mut self, activity: Activity, duration: u64) {
        *self = Self {
            origin: savable(self.position()),
            cruise: self.facing(),
            duration,
            activity,
            course: self.course,
            ..Self::spawned_at([0.0; 2])
        };
    }

    /// Turns towards `target`, from `origin` but with the velocity that it has.
    pub(crate) fn walk(&mut self, origin: DVec2, activity: Activity, target: [f32; 2], gait: Gait) {
        let velocity = self.is_moving().then(|| self.velocity());
        self.set_off(origin, velocity, activity, target, gait);
    }

    /// Like `walk`, in a straight line. It keeps all its speed if `keeps_speed`, and otherwise the
    /// part that goes that way.
    pub(crate) fn walk_straight(
        &mut self,
        origin: DVec2,
        activity: Activity,
        target: [f32; 2],
        gait: Gait,
        keeps_speed: bool,
    ) {
        let direction = (widen(target) - origin).normalize_or_zero();
        let velocity = self.velocity();
        let speed = if keeps_speed {
            velocity.length()
        } else {
            velocity.dot(direction)
        };
        self.set_off(
            origin,
            (speed > 0.0).then(|| direction * speed),
            activity,
            target,
            gait,
        );
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "measured on a crowd")]
    fn set_off(
        &mut self,
        origin: DVec2,
        velocity: Option<DVec2>,
        activity: Activity,
        target: [f32; 2],
        gait: Gait,
    ) {
        let origin = savable(origin);
        let way = widen(target) - origin;
        let radius = f64::from(gait.arrive_radius);
        let is_there = way.length_squared() <= radius * radius;
        // A map may yet find a wall between it and the target, and then it needs its momentum.
        if is_there
            && gait.speed > 0.0
            && self.course.plan() != Plan::Never
            && let Some(velocity) = velocity
        {
            let start = narrow(velocity.clamp_length_max(gait.speed.into()) * gait.easing.tick);
            *self = Self {
                origin,
                cruise: start,
                start,
                rate: gait.easing.rate,
                target,
                activity,
                course: self.course,
                ..Self::spawned_at([0.0; 2])
            };
            return;
        }
        if is_there || gait.speed == 0.0 {
            let (duration, ending) = if is_there {
                (0, Ending::InPlace)
            } else {
                (POLL, Ending::Unfinished)
            };
            self.stand(activity, duration);
            (self.origin, self.target, self.ending) = (origin, target, ending);
            return;
        }

        let rate = gait.easing.rate;
        let tick = gait.easing.tick;
        let speed = f64::from(gait.speed) * tick;
        let (start, (cruise, ticks)) = if gait.easing.is_instant {
            let cruise = way.normalize() * speed;
            (cruise, (cruise, (way.length() - radius) / speed))
        } else if let Some(velocity) = velocity {
            let start = (velocity * tick).clamp_length_max(speed);
            (start, aim(way, start, speed, radius))
        } else {
            (DVec2::ZERO, aim(way, DVec2::ZERO, speed, radius))
        };
        let longest = gait.easing.longest;
        let duration = nanoseconds(ticks * tick).min(longest);
        *self = Self {
            origin,
            cruise: narrow(cruise),
            start: narrow(start),
            rate,
            elapsed: 0,
            duration,
            target,
            activity,
            ending: if duration == longest {
                Ending::Unfinished
            } else if radius == 0.0 {
                Ending::OnTarget
            } else {
                Ending::InPlace
            },
            course: self.course,
        };
    }

    /// Makes a new leg that is shorter than `duration` last that long, at an even speed.
    #[expect(clippy::cast_precision_loss, reason = "less than a second")]
    pub(crate) fn slow_down_to_last(&mut self, duration: u64) {
        if self.is_moving() && self.duration < duration && self.ending != Ending::Unfinished {
            let ticks = duration as f64 * 1e-9 * easing::ticks_per_second(self.rate);
            self.cruise = narrow((self.end() - self.origin) / ticks);
            self.start = self.cruise;
            self.duration = duration;
        }
    }

    /// Where it will be when its time is up.
    #[inline]
    pub(crate) fn end(&self) -> DVec2 {
        self.at(self.duration).position()
    }

    /// The same leg at another of its moments.
    #[inline]
    pub(crate) const fn at(&self, elapsed: u64) -> Self {
        Self { elapsed, ..*self }
    }

    /// Where it is, which at the end of a leg may be exactly on the target.
    pub(crate) fn landing(&self) -> DVec2 {
        let has_landed =
            self.is_moving() && self.ending == Ending::OnTarget && self.elapsed == self.duration;
        if has_landed {
            widen(self.target)
        } else {
            self.position()
        }
    }

    /// For a leg that curves, the point that makes a triangle around it with its two ends.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn bend(&self) -> Option<DVec2> {
        let (start, cruise) = (widen(self.start), widen(self.cruise));
        // Rounding alone turns two velocities against each other by less than this.
        let is_straight =
            start.perp_dot(cruise).abs() <= start.dot(cruise) * 2.0 * f64::from(f32::EPSILON);
        let carried = || Progress::at_subticks(self.duration * u64::from(self.rate)).carried();
        (!is_straight).then(|| self.origin + start * carried())
    }

    pub(crate) fn rests_after_pursuit(&self) -> bool {
        !self.activity.has_target() && self.ending == Ending::OnTarget
    }

    /// For one that flees, has fled or is cornered, whether a map chose its target.
    pub(crate) fn has_refuge(&self) -> bool {
        !self.course.is_new() && self.course.detail() > 0
    }

    /// Its course, less the place of a threat once it has fled for a while with no map. So only a
    /// save straight after the order needs the second format.
    pub(crate) fn lasting_course(&self) -> Course {
        if self.course.plan() == Plan::Never && self.elapsed > 0 {
            Course::NONE
        } else {
            self.course
        }
    }

    pub(crate) fn set_origin(&mut self, position: [f32; 2]) {
        self.origin = savable(widen(position));
    }

    #[inline]
    pub(crate) fn position(&self) -> DVec2 {
        let progress = self.progress();
        let straight = self.origin + widen(self.cruise) * progress.driven;
        if self.starts_from_standstill() {
            return straight;
        }
        straight + widen(self.start) * progress.carried()
    }

    /// The same as `narrow(self.position())`, laid out so that the common case compiles to one
    /// short run of instructions.
    #[inline]
    pub(crate) fn rounded_position(&self) -> [f32; 2] {
        if self.starts_from_standstill() {
            return narrow(self.position());
        }
        self.rounded_position_on_curve()
    }

    #[cold]
    #[inline(never)]
    fn rounded_position_on_curve(&self) -> [f32; 2] {
        narrow(self.position())
    }

    /// Units a second.
    #[inline]
    pub(crate) fn velocity(&self) -> DVec2 {
        self.velocity_per_tick() * easing::ticks_per_second(self.rate)
    }

    /// Along the velocity; at a standstill, along the one that it is about to have or last had.
    #[inline]
    pub(crate) fn facing(&self) -> [f32; 2] {
        if self.starts_from_standstill() || !self.is_moving() {
            return self.cruise;
        }
        match narrow(self.velocity_per_tick()) {
            [0.0, 0.0] => self.cruise,
            facing => facing,
        }
    }

    #[inline]
    pub(crate) fn is_moving(&self) -> bool {
        self.rate > 0
    }

    /// True of nearly every leg, which is then straight.
    #[inline]
    pub(crate) fn starts_from_standstill(&self) -> bool {
        let [x, y] = self.start;
        (u64::from(x.to_bits()) | u64::from(y.to_bits()) << 32) == 0
    }

    #[inline]
    fn velocity_per_tick(&self) -> DVec2 {
        let closed = self.progress().closed();
        widen(self.cruise) * closed + widen(self.start) * (1.0 - closed)
    }

    #[inline]
    fn progress(&self) -> Progress {
        Progress::at_subticks(self.elapsed * u64::from(self.rate))
    }
}

/// Rounds down, so that a leg never runs past its end.
#[expect(clippy::cast_possible_truncation, reason = "saturates")]
pub(crate) fn nanoseconds(seconds: f64) -> u64 {
    ((seconds * 1e9) as i64).max(0).cast_unsigned().min(LONGEST)
}

fn savable(point: DVec2) -> DVec2 {
    join(split(point))
}

/// The full velocity that comes within `radius` of `way`, and the ticks that it takes.
///
/// The start velocity carries the walker off a straight line, so the answer is the first root of
/// `|way - start * carried| = speed * driven + radius`. Measured along any one direction the
/// way is no longer than it really is: each straight-line answer is a lower bound, and they climb
/// to that first root without skipping it.
fn aim(way: DVec2, start: DVec2, speed: f64, radius: f64) -> (DVec2, f64) {
    const MAX_STEPS: usize = 64;
    const PRECISION: f64 = 1e-9;

    let distance = way.length();
    let mut direction = way / distance;
    if start == DVec2::ZERO {
        let ticks = easing::ticks_to_cover(distance - radius, 0.0, speed);
        return (direction * speed, ticks);
    }
    let mut ticks = 0.0;
    for _ in 0..MAX_STEPS {
        let (ahead, pace) = (way.dot(direction) - radius, start.dot(direction));
        ticks = easing::ticks_to_cover(ahead, pace.min(speed), speed).max(ticks);
        let progress = Progress::at_ticks(ticks);
        let left = way - start * progress.carried();
        direction = left.normalize_or(direction);
        if left.length() - radius - speed * progress.driven <= distance * PRECISION {
            break;
        }
    }
    (direction * speed, ticks)
}
