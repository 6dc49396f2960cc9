//! What an update asks of the game, and what it tells.

use core::fmt;

use crate::Error;
use crate::threat::Threat;
#[cfg(feature = "alloc")]
use crate::{Map, Routes};

/// Something that happened during an update. [`Hooks::on_event`] receives these in order.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// It set off to a target of its own choice. Orders cause no such event.
    #[non_exhaustive]
    Departed {
        /// Where it stood.
        position: [f32; 2],
        /// Where it is going.
        target: [f32; 2],
    },
    /// It reached its target.
    #[non_exhaustive]
    Arrived {
        /// Where it stopped.
        position: [f32; 2],
        /// Whether the target came from an order.
        ordered: bool,
    },
    /// It found nowhere to go, and rests before it tries again.
    #[non_exhaustive]
    Blocked {
        /// Where it stands.
        position: [f32; 2],
    },
    /// It dropped its target: its [steered](crate::Wanderer::steer) body was stuck, the way of a
    /// stroll came to lead out of its area, the update lacked the map or the waypoints that it
    /// was walking by, or a [lent threat](Hooks::flee) cut an order short.
    #[non_exhaustive]
    GaveUp {
        /// Where the body is.
        position: [f32; 2],
        /// The target that it dropped.
        target: [f32; 2],
    },
    /// The map has no way to its target, or none away from a threat. It rests, as when it is blocked.
    #[non_exhaustive]
    Unreachable {
        /// Where it stands.
        position: [f32; 2],
        /// The target that it dropped.
        target: [f32; 2],
    },
}

impl Event {
    /// For an engine plugin that ends an order itself.
    #[doc(hidden)]
    #[must_use]
    pub const fn gave_up(position: [f32; 2], target: [f32; 2]) -> Self {
        Self::GaveUp { position, target }
    }
}

/// The sum of an update's events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Outcome {
    departures: u32,
    arrivals: u32,
    completed_order: bool,
    blocked: bool,
    gave_up: bool,
    unreachable: bool,
    pub(crate) cut_off: bool,
}

impl Outcome {
    /// Whether it set off at least once.
    #[must_use]
    pub const fn departed(self) -> bool {
        self.departures > 0
    }

    /// Whether it arrived at least once.
    #[must_use]
    pub const fn arrived(self) -> bool {
        self.arrivals > 0
    }

    /// How often it set off. A long `dt` can hold many legs.
    #[must_use]
    pub const fn departures(self) -> u32 {
        self.departures
    }

    /// How often it arrived.
    #[must_use]
    pub const fn arrivals(self) -> u32 {
        self.arrivals
    }

    /// Whether one of the arrivals was the end of an order.
    #[must_use]
    pub const fn completed_order(self) -> bool {
        self.completed_order
    }

    /// Whether it found nowhere to go, or no way to its target.
    #[must_use]
    pub const fn was_blocked(self) -> bool {
        self.blocked
    }

    /// Whether the map had no way to its target. It then [was blocked](Self::was_blocked) too.
    #[must_use]
    pub const fn found_no_route(self) -> bool {
        self.unreachable
    }

    /// Whether it [dropped a target](Event::GaveUp), as it does when its body is stuck.
    #[must_use]
    pub const fn gave_up(self) -> bool {
        self.gave_up
    }

    /// Whether the update hit [`LEGS_PER_UPDATE`](crate::limits::LEGS_PER_UPDATE) and dropped the
    /// rest of `dt`.
    #[must_use]
    pub const fn is_cut_off(self) -> bool {
        self.cut_off
    }
}

type Walkable<'a> = &'a mut dyn FnMut([f32; 2], [f32; 2]) -> bool;
type Listener<'a> = &'a mut dyn FnMut(Event);

/// What the game lends to one call of [`update_with`](crate::Wanderer::update_with) or
/// [`steer_with`](crate::Wanderer::steer_with).
///
/// ```
/// # use core::time::Duration;
/// # use wander::{Hooks, Wander};
/// let wander = Wander::default();
/// let mut npc = wander.spawn([0.0, 0.0], 1);
/// let mut events = Vec::new();
/// npc.update_with(
///     &wander,
///     Duration::from_secs(60),
///     Hooks::new()
///         .walkable(&mut |_from, to| to[0] < 100.0)
///         .on_event(&mut |event| events.push(event)),
/// );
/// assert!(npc.position()[0] < 100.0 && !events.is_empty());
/// ```
#[derive(Default)]
#[must_use]
pub struct Hooks<'a> {
    pub(crate) walkable: Option<Walkable<'a>>,
    pub(crate) on_event: Option<Listener<'a>>,
    #[cfg(feature = "alloc")]
    pub(crate) map: Option<(&'a Map, &'a mut Routes)>,
    pub(crate) waypoints: &'a [[f32; 2]],
    pub(crate) threat: Option<Threat>,
    pub(crate) outcome: Outcome,
}

impl<'a> Hooks<'a> {
    /// No hooks: the whole area is walkable.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers "may I walk in a straight line from here to there?" from a tile map or nav mesh.
    ///
    /// It is asked only when a target is chosen, at most 80 times a leg, or with a map for each
    /// line of a route. Orders do not ask it.
    #[inline]
    pub fn walkable(mut self, test: &'a mut dyn FnMut([f32; 2], [f32; 2]) -> bool) -> Self {
        self.walkable = Some(test);
        self
    }

    /// Keeps strolls, orders and the walk home off the walls of `map`. Lend it to every update.
    /// Needs the `alloc` feature.
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn map(mut self, map: &'a Map, routes: &'a mut Routes) -> Self {
        self.map = Some((map, routes));
        self
    }

    /// The list that was given to [`follow`](crate::Wanderer::follow).
    #[inline]
    pub fn waypoints(mut self, waypoints: &'a [[f32; 2]]) -> Self {
        self.waypoints = waypoints;
        self
    }

    /// Makes it [flee](crate::Wanderer::flee) at the very instant of this update that it is within
    /// `distance` of `threat`, and pick no walk that leads there. Momentum may carry it further in
    /// before it turns.
    ///
    /// The flight ends a halt or an order. For `go_to`, `chase` and `follow` it reports
    /// [`Event::GaveUp`], and the next ordered arrival is that of the flight.
    ///
    /// So with a threat that stands still, the walk is the same at any frame rate. An update has one
    /// threat, the last that was given.
    ///
    /// ```
    /// # use core::time::Duration;
    /// # use wander::{Hooks, Wander};
    /// let wander = Wander::default();
    /// let (mut npc, fire) = (wander.spawn([0.0, 0.0], 1), [200.0, 0.0]);
    /// npc.go_to(&wander, fire)?;
    /// npc.update_with(&wander, Duration::from_secs(5), Hooks::new().flee(fire, 80.0)?);
    /// assert!(npc.distance_to(fire) > 79.9);
    /// # Ok::<(), wander::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Wanderer::flee`](crate::Wanderer::flee).
    #[inline]
    pub fn flee(mut self, threat: impl Into<[f32; 2]>, distance: f32) -> Result<Self, Error> {
        self.threat = Some(Threat::checked(threat.into(), distance)?);
        Ok(self)
    }

    /// Receives each event, in order.
    #[inline]
    pub fn on_event(mut self, listener: &'a mut dyn FnMut(Event)) -> Self {
        self.on_event = Some(listener);
        self
    }

    /// The same hooks for a shorter time, so that they can be given what lives no longer.
    #[cfg(feature = "alloc")]
    pub(crate) fn reborrow(&mut self) -> Hooks<'_> {
        Hooks {
            walkable: self
                .walkable
                .as_mut()
                .map(|test| &mut **test as Walkable<'_>),
            on_event: self
                .on_event
                .as_mut()
                .map(|listener| &mut **listener as Listener<'_>),
            map: self.map.as_mut().map(|(map, routes)| (*map, &mut **routes)),
            waypoints: self.waypoints,
            threat: self.threat,
            outcome: self.outcome,
        }
    }

    #[inline]
    pub(crate) fn tell(&mut self, event: Event) {
        let outcome = &mut self.outcome;
        match event {
            Event::Departed { .. } => outcome.departures = outcome.departures.saturating_add(1),
            Event::Arrived { ordered, .. } => {
                outcome.arrivals = outcome.arrivals.saturating_add(1);
                outcome.completed_order |= ordered;
            }
            Event::Blocked { .. } => outcome.blocked = true,
            Event::GaveUp { .. } => outcome.gave_up = true,
            Event::Unreachable { .. } => {
                outcome.blocked = true;
                outcome.unreachable = true;
            }
        }
        if let Some(listener) = &mut self.on_event {
            listener(event);
        }
    }
}

impl fmt::Debug for Hooks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hooks").finish_non_exhaustive()
    }
}
