//! A wanderer as a component.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wander::{Activity, Error, Hooks, Map, Outcome, Routes, Wander, Wanderer};

use super::asset::WanderAsset;
use super::placed::Placed;
use super::threat::Threat;
use crate::definition::{Call, Closure, Definition, Shared};
use crate::readiness::Defined;
use crate::report::{Outbox, trigger};

/// A move of the `Transform` is a push if the wanderer could walk as far in this time.
const LONGEST_PUSH_SECONDS: f32 = 1.0;

type AnyOrder = dyn Fn(&mut Wanderer, &Wander) -> Result<(), Error> + Send + Sync;

#[derive(TypePath, Serialize, Deserialize, Clone)]
enum Order {
    GoTo([f32; 2]),
    Halt,
    Resume,
    Any(Closure<AnyOrder>),
}

/// A [`Wanderer`] that moves its entity's `Transform`, and whose events reach observers as
/// [`WanderEvent`].
///
/// It sets off from where the `Transform` is once its settings have loaded. Moving the
/// `Transform` by up to a second's walk pushes it, and it keeps its target. Moving it further
/// teleports it, and an order ends with [`GaveUp`](wander::Event::GaveUp).
#[derive(Component, Reflect, Clone, Debug)]
#[require(Transform, Placed)]
#[reflect(Component, Clone)]
#[type_path = "bevy_npc"]
pub struct NpcWanderer {
    settings: Definition<WanderAsset, Order>,
    walk: Walk,
}

#[derive(Reflect, Serialize, Deserialize, Clone, Debug)]
#[reflect(opaque, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Walk {
    seed: u64,
    wanderer: Option<Wanderer>,
    driver: Driver,
    threat: Option<Threat>,
    /// The last move from one point to another, if the game's walkable test has not seen it.
    untested: Option<[[f32; 2]; 2]>,
    #[serde(skip)]
    events: Vec<wander::Event>,
}

#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
enum Driver {
    Plugin,
    /// The game lets time pass.
    Game,
    /// The game also moves the `Transform`.
    Physics,
}

/// An [`NpcWanderer`] set off, arrived, was blocked or gave up.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WanderEvent {
    /// The entity that has the wanderer.
    pub entity: Entity,
    /// What happened, and where.
    pub event: wander::Event,
}

impl NpcWanderer {
    /// Give each wanderer a `seed` of its own. Any will do, such as 0, 1, 2.
    #[must_use]
    pub fn new(settings: Handle<WanderAsset>, seed: u64) -> Self {
        let walk = Walk {
            seed,
            wanderer: None,
            driver: Driver::Plugin,
            threat: None,
            untested: None,
            events: Vec::new(),
        };
        let settings = Definition::new(settings);
        Self { settings, walk }
    }

    /// Carries on from a saved wanderer. The `Transform` follows it, and the seed goes unused.
    #[must_use]
    pub fn with_wanderer(mut self, wanderer: Wanderer) -> Self {
        self.walk.wanderer = Some(wanderer);
        self
    }

    /// The wanderer and its settings, once those have loaded.
    #[must_use]
    pub fn get(&self) -> Option<(&Wanderer, &Wander)> {
        Some((self.walk.wanderer.as_ref()?, self.settings.running()?))
    }

    /// The same, to give orders or to lend to a machine.
    pub fn get_mut(&mut self) -> Option<(&mut Wanderer, &Wander)> {
        Some((self.walk.wanderer.as_mut()?, self.settings.running()?))
    }

    /// Makes any call on the wanderer: `wanderer.order(move |npc, wander| npc.chase(wander, at))`.
    ///
    /// Before the settings have loaded the call waits and returns `Ok`, and its error is logged.
    ///
    /// # Errors
    ///
    /// The call's own.
    pub fn order(
        &mut self,
        call: impl Fn(&mut Wanderer, &Wander) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        if let Some((wanderer, wander)) = self.current() {
            return call(wanderer, wander);
        }
        self.settings.wait(Order::Any(Closure(Arc::new(call))));
        Ok(())
    }

    /// [`Wanderer::go_to`], as an [`order`](Self::order).
    ///
    /// # Errors
    ///
    /// The point is not finite, or beyond [the limit](wander::limits::MAGNITUDE).
    pub fn go_to(&mut self, target: Vec2) -> Result<(), Error> {
        if let Some((wanderer, wander)) = self.current() {
            return wanderer.go_to(wander, target);
        }
        self.settings.wait(Order::GoTo(target.into()));
        Ok(())
    }

    /// [`Wanderer::halt`], as an [`order`](Self::order).
    pub fn halt(&mut self) {
        match self.current() {
            Some((wanderer, _)) => wanderer.halt(),
            None => self.settings.wait(Order::Halt),
        }
    }

    /// [`Wanderer::resume`], as an [`order`](Self::order).
    pub fn resume(&mut self) {
        match self.current() {
            Some((wanderer, _)) => wanderer.resume(),
            None => self.settings.wait(Order::Resume),
        }
    }

    /// Keeps `distance` away from a point until [`clear_threat`](Self::clear_threat), as
    /// [`Hooks::flee`] does. It flees when it is too near, which ends any order. A second call
    /// replaces the first.
    ///
    /// # Errors
    ///
    /// Those of [`Hooks::flee`]. The threat then stays as it was.
    pub fn set_threat(&mut self, point: Vec2, distance: f32) -> Result<(), Error> {
        self.walk.threat = Some(Threat::new(point.into(), distance)?);
        Ok(())
    }

    /// Lets it go anywhere again, after [`set_threat`](Self::set_threat).
    pub fn clear_threat(&mut self) {
        self.walk.threat = None;
    }

    /// Lets time pass, with a test of "may I walk from here to there" from a tile map or nav mesh.
    /// The outcome is empty until the settings have loaded.
    ///
    /// From the first call on, the plugin leaves this wanderer's time to you.
    pub fn update_with(
        &mut self,
        dt: Duration,
        mut walkable: impl FnMut(Vec2, Vec2) -> bool,
    ) -> Outcome {
        self.take_over(Driver::Game, &mut walkable);
        let outcome = self.run(walkable, None, |wanderer, wander, hooks| {
            wanderer.update_with(wander, dt, hooks)
        });
        outcome.unwrap_or_default()
    }

    /// Takes a physics body's position and answers with its velocity, as [`Wanderer::steer_with`]
    /// does. That is zero until the settings have loaded.
    ///
    /// From the first call on, the plugin leaves this wanderer's time and `Transform` to you.
    ///
    /// # Errors
    ///
    /// The position is not finite, or beyond [the limit](wander::limits::MAGNITUDE).
    pub fn steer_with(
        &mut self,
        dt: Duration,
        position: Vec2,
        mut walkable: impl FnMut(Vec2, Vec2) -> bool,
    ) -> Result<Vec2, Error> {
        self.take_over(Driver::Physics, &mut walkable);
        let steering = self.run(walkable, None, |wanderer, wander, hooks| {
            wanderer.steer_with(wander, dt, position, hooks)
        });
        let steering = steering.transpose()?;
        Ok(steering.map_or(Vec2::ZERO, |steering| steering.velocity.into()))
    }

    /// The settings that it was given.
    #[must_use]
    pub fn handle(&self) -> &Handle<WanderAsset> {
        self.settings.handle()
    }

    /// Carries on under other settings, as after a reload, once those have loaded.
    pub fn set_handle(&mut self, settings: Handle<WanderAsset>) {
        self.settings.set_handle(settings);
    }

    /// The wanderer and its settings, unless orders have to wait.
    fn current(&mut self) -> Option<(&mut Wanderer, &Wander)> {
        Some((self.walk.wanderer.as_mut()?, self.settings.current()?))
    }

    /// A walkable test is asked only as a stroll begins. So one that the plugin began, or that a
    /// push has bent, is put to it here and dropped if it fails.
    fn take_over(&mut self, driver: Driver, mut walkable: impl FnMut(Vec2, Vec2) -> bool) {
        self.walk.driver = driver;
        let Some(([from, to], wanderer)) =
            self.walk.untested.take().zip(self.walk.wanderer.as_mut())
        else {
            return;
        };
        if !matches!(
            wanderer.activity(),
            Activity::Wandering | Activity::Returning | Activity::Resting
        ) {
            return;
        }
        let [from, to, here] = [from, to, wanderer.position()].map(Vec2::from);
        let restart = if here == to && from != to && !walkable(from, to) {
            from
        } else if (wanderer.target()).is_some_and(|target| !walkable(here, target.into())) {
            here
        } else {
            return;
        };
        // It fails only for a damaged save, and then the stroll goes on.
        _ = wanderer.teleport(restart);
    }

    /// Whether the plugin lets this wanderer's time pass.
    pub(super) fn is_plugins_turn(&self) -> bool {
        !self.settings.is_restored() && self.walk.driver == Driver::Plugin
    }

    pub(super) fn advance(&mut self, dt: Duration, map: Option<(&Map, &mut Routes)>) -> Outcome {
        let moved = self.run(
            |_, _| true,
            map,
            |wanderer, wander, hooks| {
                let from = wanderer.position();
                let outcome = wanderer.update_with(wander, dt, hooks);
                (outcome, [from, wanderer.position()])
            },
        );
        self.walk.untested = moved.map(|(_, step)| step);
        moved.map_or_else(Outcome::default, |(outcome, _)| outcome)
    }

    /// Follows a `Transform` that the game has moved by `offset`, to `position`.
    pub(super) fn follow_move(&mut self, offset: Vec2, position: [f32; 2]) -> Result<(), Error> {
        let Some((wanderer, wander)) = self.walk.wanderer.as_mut().zip(self.settings.running())
        else {
            return Ok(());
        };
        let Some(target) = wanderer.target() else {
            return wanderer.teleport(position);
        };
        if offset.length() <= wanderer.speed(wander) * LONGEST_PUSH_SECONDS {
            wanderer.nudge(wander, offset)?;
            self.walk.untested.get_or_insert([wanderer.position(); 2]);
            return Ok(());
        }
        let is_stroll = matches!(
            wanderer.activity(),
            Activity::Wandering | Activity::Returning
        );
        wanderer.teleport(position)?;
        if !is_stroll {
            self.walk
                .events
                .push(wander::Event::gave_up(position, target));
        }
        Ok(())
    }

    pub(super) fn seed(&self) -> u64 {
        self.walk.seed
    }

    fn run<T>(
        &mut self,
        mut walkable: impl FnMut(Vec2, Vec2) -> bool,
        map: Option<(&Map, &mut Routes)>,
        call: impl FnOnce(&mut Wanderer, &Wander, Hooks<'_>) -> T,
    ) -> Option<T> {
        let (wanderer, wander) = self.walk.wanderer.as_mut().zip(self.settings.running())?;
        let mut walkable = |from: [f32; 2], to: [f32; 2]| walkable(from.into(), to.into());
        let mut record = |event| self.walk.events.push(event);
        let hooks = self.walk.threat.map_or_else(Hooks::new, Threat::hooks);
        let mut hooks = hooks.walkable(&mut walkable).on_event(&mut record);
        if let Some((map, routes)) = map {
            hooks = hooks.map(map, routes);
        }
        Some(call(wanderer, wander, hooks))
    }

    fn take_up(&mut self, wander: &WanderAsset) {
        let before = self.settings.take_up(wander);
        let Some((wanderer, before)) = self.walk.wanderer.as_mut().zip(before) else {
            return;
        };
        if (before.space(), before.plane()) != (wander.space(), wander.plane()) {
            // Its coordinates mean something else now, so it starts afresh where it stands.
            self.walk.wanderer = None;
            return;
        }
        if let Some(home) = wander.home().filter(|&home| Some(home) != before.home()) {
            let moved = wanderer.set_home(wander, home);
            moved.expect("the home of built settings is a valid point");
        }
        wanderer.replan(wander);
    }

    pub(super) fn settings(&self) -> Option<&WanderAsset> {
        self.settings.running()
    }

    pub(super) fn is_steered(&self) -> bool {
        self.walk.driver == Driver::Physics
    }

    pub(super) fn spawn_at(&mut self, position: [f32; 2]) {
        self.walk.wanderer = (self.settings()).map(|wander| wander.spawn(position, self.walk.seed));
    }

    fn obey(&mut self, order: Order) -> Result<(), Error> {
        match order {
            Order::GoTo(target) => self.go_to(target.into())?,
            Order::Halt => self.halt(),
            Order::Resume => self.resume(),
            Order::Any(Closure(call)) => self.order(move |npc, wander| call(npc, wander))?,
        }
        Ok(())
    }

    pub(super) fn has_orders_due(&self) -> bool {
        self.settings.has_calls_due()
    }

    pub(super) fn give_orders_due(&mut self, entity: Entity) {
        for order in self.settings.take_calls_due() {
            if let Err(error) = self.obey(order) {
                warn!(
                    "{entity}: an order that waited for {} failed: {error}",
                    self.settings
                );
            }
        }
    }
}

impl Outbox for NpcWanderer {
    type Item = wander::Event;

    fn drain(&mut self, _: Entity) -> impl Iterator<Item = wander::Event> {
        self.walk.events.drain(..)
    }

    fn announce(world: &mut World, entity: Entity, event: wander::Event) {
        trigger(world, WanderEvent { entity, event });
    }
}

impl Defined for NpcWanderer {
    fn definition(&self) -> &Definition<impl Shared, impl Call> {
        &self.settings
    }

    fn definition_mut(&mut self) -> &mut Definition<impl Shared, impl Call> {
        &mut self.settings
    }
}

pub(super) fn take_up_settings(
    mut wanderers: Query<&mut NpcWanderer>,
    assets: Res<Assets<WanderAsset>>,
) {
    wanderers.par_iter_mut().for_each(|mut wanderer| {
        if let Some(wander) = wanderer.settings.newer(&assets) {
            wanderer.take_up(wander);
        }
    });
}
