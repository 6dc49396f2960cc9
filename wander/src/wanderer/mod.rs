//! The value per entity: spawning it and reading it.

mod approach;
#[cfg(feature = "alloc")]
mod jostling;
mod memo;
mod orders;
mod pursuit;
#[cfg(feature = "alloc")]
mod routing;
#[cfg(feature = "serde")]
mod save;
pub(crate) mod steering;
mod update;
mod watching;
mod waypoints;

use core::num::NonZeroU32;

use glam::DVec2;

use self::memo::Memo;
use crate::course::Plan;
use crate::error::check;
use crate::leg::{Ending, Gait, Leg};
use crate::point::{narrow, widen};
use crate::{Activity, Error, Heading, Wander};

/// One NPC's walk: plain data of 88 bytes, with a random stream of its own.
///
/// A copy is a snapshot for rollback. With the `serde` feature it saves and loads, also mid-leg,
/// to the same future path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wanderer {
    pub(crate) leg: Leg,
    home: [f32; 2],
    /// Seeds the next random decision.
    seed: u64,
    own_speed: Option<OwnSpeed>,
    memo: Memo,
}

/// A speed with its bits inverted. As none is NaN none is then zero, so `None` takes no room.
#[derive(Clone, Copy, PartialEq)]
struct OwnSpeed(NonZeroU32);

impl OwnSpeed {
    fn new(speed: f32) -> Option<Self> {
        NonZeroU32::new(!speed.to_bits()).map(Self)
    }

    fn get(self) -> f32 {
        f32::from_bits(!self.0.get())
    }
}

impl core::fmt::Debug for OwnSpeed {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.get().fmt(f)
    }
}

impl Wander {
    /// A wanderer at `position`, which sets off in its first update unless it is to rest first.
    ///
    /// Any `seed` will do, such as the entity's number. A position that
    /// [`try_spawn`](Self::try_spawn) refuses is replaced by the fixed home, or else `[0.0, 0.0]`.
    #[must_use]
    pub fn spawn(&self, position: impl Into<[f32; 2]>, seed: u64) -> Wanderer {
        let position = check::point("position", position.into());
        #[cfg(feature = "log")]
        if let Err(error) = position {
            log::warn!("{error}; spawning at the home instead");
        }
        let position = position.ok().or(self.home()).unwrap_or_default();
        let mut wanderer = Wanderer {
            leg: Leg::spawned_at(position),
            home: self.home().unwrap_or(position),
            seed,
            own_speed: None,
            memo: Memo::NONE,
        };
        if self.rest_first() {
            wanderer.rest(self, Activity::Resting, 0);
        }
        wanderer
    }

    /// Like [`spawn`](Self::spawn), for a position that may be bad.
    ///
    /// # Errors
    ///
    /// The position is not finite, or beyond [the limit](crate::limits::MAGNITUDE).
    pub fn try_spawn(&self, position: impl Into<[f32; 2]>, seed: u64) -> Result<Wanderer, Error> {
        Ok(self.spawn(check::point("position", position.into())?, seed))
    }
}

impl Wanderer {
    /// Where it is.
    #[must_use]
    #[inline]
    pub fn position(&self) -> [f32; 2] {
        self.leg.rounded_position()
    }

    /// Where it is going, or `None` while it rests. That is the end of a route, but the next of
    /// [a list of waypoints](Self::follow).
    #[must_use]
    pub fn target(&self) -> Option<[f32; 2]> {
        self.leg.activity.has_target().then_some(self.leg.target)
    }

    /// Units a second, at this instant.
    #[must_use]
    #[inline]
    pub fn velocity(&self) -> [f32; 2] {
        narrow(self.leg.velocity())
    }

    /// Whether to show a walk: true from the instant it sets off until it arrives.
    #[must_use]
    #[inline]
    pub fn is_moving(&self) -> bool {
        self.leg.is_moving()
    }

    /// Which way it faces.
    #[must_use]
    #[inline]
    pub fn heading(&self) -> Heading {
        Heading(self.leg.facing())
    }

    /// What it is doing.
    #[must_use]
    pub const fn activity(&self) -> Activity {
        self.leg.activity
    }

    /// The point that its area lies around.
    #[must_use]
    pub const fn home(&self) -> [f32; 2] {
        self.home
    }

    /// Its top speed: [its own](Self::set_speed), or else that of the settings. For how fast it
    /// moves now, see [`velocity`](Self::velocity).
    #[must_use]
    #[inline]
    pub fn speed(&self, wander: &Wander) -> f32 {
        self.own_speed.map_or(wander.speed(), OwnSpeed::get)
    }

    /// How far it is from `point` in a straight line. Like its path, this is the same on every
    /// platform, and needs no `std`.
    #[must_use]
    #[inline]
    pub fn distance_to(&self, point: impl Into<[f32; 2]>) -> f32 {
        #[expect(clippy::cast_possible_truncation, reason = "rounded on the way out")]
        let distance = widen(self.position()).distance(widen(point.into())) as f32;
        distance
    }

    /// Whether `point` lies in its area or on the border.
    #[must_use]
    pub fn area_contains(&self, wander: &Wander, point: impl Into<[f32; 2]>) -> bool {
        let offset = widen(point.into()) - widen(self.home);
        wander.region().contains(offset)
    }

    fn gait(&self, wander: &Wander, activity: Activity) -> Gait {
        Gait {
            speed: self.speed(wander),
            easing: wander.easing(),
            arrive_radius: match activity {
                // Stopping short could leave it outside.
                Activity::Returning => 0.0,
                Activity::Wandering => wander.stroll_radius(),
                Activity::Fleeing if self.leg.has_refuge() => 0.0,
                Activity::Following if self.leg.course.detail() > 0 => 0.0,
                _ => wander.arrive_radius(),
            },
        }
    }

    /// Aims its leg again from `origin`, with the velocity that it has. The next update with a
    /// map checks the new leg.
    fn aim_from(&mut self, wander: &Wander, origin: DVec2, time_to_pace: u64) {
        let before = self.leg;
        let mut gait = self.gait(wander, before.activity);
        if before.ending.is_on_the_way() {
            gait.arrive_radius = 0.0;
            self.leg
                .walk(origin, before.activity, narrow(before.end()), gait);
            self.leg.target = before.target;
            if self.leg.ending != Ending::Unfinished {
                self.leg.ending = before.ending;
            }
        } else {
            self.leg.walk(origin, before.activity, before.target, gait);
            self.leg.slow_down_to_last(time_to_pace);
        }
        self.leg.course = before.lasting_course().outdated();
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "measured on a crowd")]
    fn stand(&mut self, activity: Activity, nanoseconds: u64) {
        self.memo = Memo::NONE;
        self.leg.stand(activity, nanoseconds);
        self.leg.course = self.leg.course.reset(Plan::Stale);
    }
}
