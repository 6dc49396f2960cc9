//! A machine from `state_machine!` as a component.

use std::any::type_name;
use std::marker::PhantomData;
use std::ops::Deref;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use state_machine::__private::{Call, To, id_named};
use state_machine::{AnyMachine, Drive, Machine, Outcome, Refusal, StateId, TryDrive};

use super::children::{Shown, States};
use super::events::StateCause;
use super::journal::{self, Entry, SavedEntry};
use super::scribe::Scribe;
use crate::report::Outbox;

/// A machine that observers hear of, and which shows and hides the children that are named after
/// its states. It needs a [`MachinePlugin<M>`](crate::MachinePlugin).
///
/// It dereferences to the machine, for reading. For a machine with a `context`, each call has a
/// twin that ends in `_with` and takes the context last.
///
/// For scenes and for cloning entities, derive `TypePath`, `Serialize` and `Deserialize` on the
/// machine, and call `app.register_type::<StateMachine<M>>()`.
#[derive(Component, Reflect, Clone, Debug)]
#[require(Shown<Self>)]
#[component(on_add = check_plugin::<M>)]
#[reflect(opaque, Component, Clone, Serialize, Deserialize)]
#[reflect(where M: Clone + Serialize + DeserializeOwned)]
#[type_path = "bevy_npc"]
pub struct StateMachine<M: Machine + Send + Sync> {
    pub(super) machine: M,
    /// Until observers have been told of it.
    pub(super) origin: Option<Origin>,
    pub(super) journal: Vec<Entry<M::Id>>,
    pub(super) stage: Stage,
    /// With the entity that it was made for, since a clone needs its own.
    #[cfg(feature = "inspect")]
    pub(super) tracer: Option<(Entity, state_machine::inspect::Tracer)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    Spawn,
    Load,
}

/// Whether the `Prepare` step has let a machine go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    /// That step has not seen it, and so may not have given its entity's components their assets.
    New,
    /// It came from a scene, and stands still until all of that is ready.
    Restored,
    Prepared,
}

// An error in the journal is only ever read, so a panic cannot leave it half changed.
impl<M: Machine + Send + Sync + UnwindSafe> UnwindSafe for StateMachine<M> {}
impl<M: Machine + Send + Sync + RefUnwindSafe> RefUnwindSafe for StateMachine<M> {}

impl<M: Machine + Send + Sync> StateMachine<M> {
    /// Handles an event, and all that follows from it.
    pub fn send(&mut self, event: M::Event) -> Outcome<M::Id>
    where
        M: Drive,
    {
        self.send_with(event, &mut ())
    }

    /// [`send`](Self::send), for a machine with a context.
    pub fn send_with<C: ?Sized>(&mut self, event: M::Event, context: &mut C) -> Outcome<M::Id>
    where
        M: Drive<C>,
    {
        self.call(Call::Send(event), context)
    }

    /// Lets time pass. A plugin that is not [`manual`](crate::MachinePlugin::manual) does this.
    pub fn update(&mut self, dt: Duration) -> Outcome<M::Id>
    where
        M: Drive,
    {
        self.update_with(dt, &mut ())
    }

    /// [`update`](Self::update), for a machine with a context.
    pub fn update_with<C: ?Sized>(&mut self, dt: Duration, context: &mut C) -> Outcome<M::Id>
    where
        M: Drive<C>,
    {
        self.call(Call::Update(dt), context)
    }

    /// Changes to a state, if a rule with no event permits it.
    ///
    /// # Errors
    ///
    /// The [`Refusal`] says why not.
    pub fn change_state(&mut self, to: M::State) -> Result<Outcome<M::Id>, Refusal<M::Id>>
    where
        M: Drive,
    {
        self.change_state_with(to, &mut ())
    }

    /// [`change_state`](Self::change_state), for a machine with a context.
    ///
    /// # Errors
    ///
    /// The [`Refusal`] says why not.
    pub fn change_state_with<C: ?Sized>(
        &mut self,
        to: M::State,
        context: &mut C,
    ) -> Result<Outcome<M::Id>, Refusal<M::Id>>
    where
        M: Drive<C>,
    {
        let (machine, scribe) = self.observed();
        M::run_change(machine, To::State(to), context, scribe)
    }

    /// Changes to the group or state with this name, if a rule with no event permits it.
    ///
    /// # Errors
    ///
    /// The [`Refusal`] says why not.
    pub fn change_state_by_name(&mut self, name: &str) -> Result<Outcome<M::Id>, Refusal<M::Id>>
    where
        M: Drive,
    {
        self.change_state_by_name_with(name, &mut ())
    }

    /// [`change_state_by_name`](Self::change_state_by_name), for a machine with a context.
    ///
    /// # Errors
    ///
    /// The [`Refusal`] says why not.
    pub fn change_state_by_name_with<C: ?Sized>(
        &mut self,
        name: &str,
        context: &mut C,
    ) -> Result<Outcome<M::Id>, Refusal<M::Id>>
    where
        M: Drive<C>,
    {
        let (machine, mut scribe) = self.watched(StateCause::Change);
        let to = id_named(machine, name, &mut scribe)?;
        let (machine, scribe) = self.observed();
        M::run_change(machine, To::Id(to), context, scribe)
    }

    /// Runs the exit hooks and starts again, which is reported like the first start.
    pub fn reset(&mut self) -> Outcome<M::Id>
    where
        M: Drive,
    {
        self.reset_with(&mut ())
    }

    /// [`reset`](Self::reset), for a machine with a context.
    pub fn reset_with<C: ?Sized>(&mut self, context: &mut C) -> Outcome<M::Id>
    where
        M: Drive<C>,
    {
        self.call(Call::Reset, context)
    }

    /// Lends the machine, to edit its state's data or to put a snapshot in its place. The children
    /// and markers follow the result. Observers hear nothing.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut M) -> T) -> T {
        edit(&mut self.machine)
    }

    pub(super) fn new(machine: M, origin: Origin) -> Self {
        Self {
            machine,
            origin: Some(origin),
            journal: Vec::new(),
            stage: Stage::New,
            #[cfg(feature = "inspect")]
            tracer: None,
        }
    }

    pub(super) fn call<C: ?Sized>(
        &mut self,
        call: Call<M::Event>,
        context: &mut C,
    ) -> Outcome<M::Id>
    where
        M: Drive<C>,
    {
        let (machine, scribe) = self.observed_for(&call);
        M::run_call(machine, call, context, scribe)
    }

    fn observed_for(&mut self, call: &Call<M::Event>) -> (&mut M, Scribe<'_, M::Id>) {
        if !matches!(call, Call::Reset) {
            return self.observed();
        }
        // The reset stands for the start in `StateChanged`, but it also exits the first states.
        if self.origin.take() == Some(Origin::Spawn) {
            self.tell_silent_start();
        }
        let fresh = M::unstarted();
        (self.journal).extend(fresh.active().map(|leaf| Entry::Moved(None, leaf)));
        self.watched(StateCause::Reset)
    }

    fn observed(&mut self) -> (&mut M, Scribe<'_, M::Id>) {
        self.tell_origin();
        self.watched(if self.machine.is_started() {
            StateCause::Change
        } else {
            StateCause::Start
        })
    }

    fn watched(&mut self, cause: StateCause) -> (&mut M, Scribe<'_, M::Id>) {
        let scribe = Scribe {
            journal: &mut self.journal,
            cause,
            #[cfg(feature = "inspect")]
            tracer: self.tracer.as_ref().map(|(_, tracer)| tracer),
        };
        (&mut self.machine, scribe)
    }

    fn tell_origin(&mut self) {
        let Some(origin) = self.origin.take() else {
            return;
        };
        self.journal
            .extend(self.machine.active().map(|leaf| match origin {
                Origin::Spawn => Entry::Moved(None, leaf),
                Origin::Load => Entry::Loaded(leaf),
            }));
        if origin == Origin::Spawn {
            self.tell_silent_start();
        }
    }

    /// A machine whose start does nothing counts as started, so no call reports its first states.
    fn tell_silent_start(&mut self) {
        if self.machine.is_started() {
            let active = M::Id::ALL.iter().filter(|&&id| self.machine.is_in(id));
            (self.journal).extend(active.map(|&id| Entry::Entered(id, StateCause::Start.into())));
        }
    }
}

/// The calls of a machine with an `error` line. Without a `context`, pass `&mut ()`.
#[allow(
    clippy::missing_errors_doc,
    reason = "each gives the first error of a `try`"
)]
impl<M, Id, Event> StateMachine<M>
where
    M: Machine<Id = Id, Event = Event> + AnyMachine<Id = Id> + Send + Sync,
    Id: StateId,
{
    /// [`send_with`](Self::send_with), for a machine that can fail.
    pub fn try_send_with<C: ?Sized>(
        &mut self,
        event: Event,
        context: &mut C,
    ) -> Result<Outcome<Id>, M::Error>
    where
        M: TryDrive<'static, C, Event = Event>,
    {
        self.try_call(Call::Send(event), context)
    }

    /// [`update_with`](Self::update_with), for a machine that can fail.
    pub fn try_update_with<C: ?Sized>(
        &mut self,
        dt: Duration,
        context: &mut C,
    ) -> Result<Outcome<Id>, M::Error>
    where
        M: TryDrive<'static, C, Event = Event>,
    {
        self.try_call(Call::Update(dt), context)
    }

    /// [`change_state_with`](Self::change_state_with), for a machine that can fail.
    pub fn try_change_state_with<C: ?Sized>(
        &mut self,
        to: <M as AnyMachine>::State,
        context: &mut C,
    ) -> Result<Result<Outcome<Id>, Refusal<Id>>, M::Error>
    where
        M: TryDrive<'static, C, Event = Event>,
    {
        let (machine, scribe) = self.observed();
        let (attempt, result) = M::run_fallible_change(machine, To::State(to), context, scribe);
        result.map(|()| attempt)
    }

    /// [`reset_with`](Self::reset_with), for a machine that can fail.
    pub fn try_reset_with<C: ?Sized>(&mut self, context: &mut C) -> Result<Outcome<Id>, M::Error>
    where
        M: TryDrive<'static, C, Event = Event>,
    {
        self.try_call(Call::Reset, context)
    }

    pub(super) fn try_call<C: ?Sized>(
        &mut self,
        call: Call<Event>,
        context: &mut C,
    ) -> Result<Outcome<Id>, M::Error>
    where
        M: TryDrive<'static, C, Event = Event>,
    {
        let (machine, scribe) = self.observed_for(&call);
        let (outcome, result) = M::run_fallible_call(machine, call, context, scribe);
        result.map(|()| outcome)
    }
}

/// A machine in its initial state, whose entry hooks run on its first call.
impl<M: Machine + Send + Sync> Default for StateMachine<M> {
    fn default() -> Self {
        Self::new(M::unstarted(), Origin::Spawn)
    }
}

/// A machine in any state, such as a loaded save. Unless its entry hooks are still to run,
/// observers hear that it was loaded, and not that it entered its states.
impl<M: Machine + Send + Sync> From<M> for StateMachine<M> {
    fn from(machine: M) -> Self {
        let origin = if machine.is_started() {
            Origin::Load
        } else {
            Origin::Spawn
        };
        Self::new(machine, origin)
    }
}

impl<M: Machine + Send + Sync> Deref for StateMachine<M> {
    type Target = M;

    fn deref(&self) -> &M {
        &self.machine
    }
}

impl<M: Machine + Send + Sync> Outbox for StateMachine<M> {
    type Item = Entry<M::Id>;

    fn drain(&mut self, _: Entity) -> impl Iterator<Item = Entry<M::Id>> {
        if self.machine.is_started() {
            self.tell_origin();
        }
        self.journal.drain(..)
    }

    fn announce(world: &mut World, entity: Entity, entry: Entry<M::Id>) {
        journal::announce::<M>(world, entity, entry);
    }
}

impl<M: Machine + Send + Sync> States for StateMachine<M> {
    type Memo = Vec<M::Id>;

    fn memo(&self) -> Vec<M::Id> {
        self.machine.active().collect()
    }

    fn matches(&self, leaves: &Vec<M::Id>) -> bool {
        self.machine.active().eq(leaves.iter().copied())
    }

    fn shows(&self, name: &str, _: &Vec<M::Id>) -> Option<bool> {
        let id = M::Id::ALL.iter().find(|id| id.name() == name)?;
        Some(self.machine.is_in(*id))
    }
}

/// There is a plugin for `M`, or its lack has been logged.
#[derive(Resource)]
pub(super) struct Known<M: 'static>(pub PhantomData<fn() -> M>);

fn check_plugin<M: Machine>(mut world: DeferredWorld<'_>, _: HookContext) {
    if !world.contains_resource::<Known<M>>() {
        let name = type_name::<M>();
        error!("nothing runs or reports `StateMachine<{name}>`: add a `MachinePlugin::<{name}>`");
        world.commands().insert_resource(Known::<M>(PhantomData));
    }
}

/// `M` is the machine, or a reference to it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Save<M> {
    machine: M,
    /// Whether observers have yet to hear of its start.
    is_new: bool,
    unreported: Vec<SavedEntry>,
}

impl<M: Machine + Serialize + Send + Sync> Serialize for StateMachine<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let save = Save {
            machine: &self.machine,
            is_new: self.origin == Some(Origin::Spawn),
            unreported: self.journal.iter().filter_map(SavedEntry::of).collect(),
        };
        save.serialize(serializer)
    }
}

impl<'de, M: Machine + Deserialize<'de> + Send + Sync> Deserialize<'de> for StateMachine<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let save = Save::<M>::deserialize(deserializer)?;
        let rules: Vec<_> = M::CHART.rules().collect();
        let restore = |entry: SavedEntry| entry.restore(|name| M::Id::from_name(name).ok(), &rules);
        let origin = if save.is_new {
            Origin::Spawn
        } else {
            Origin::Load
        };
        Ok(Self {
            journal: save.unreported.into_iter().filter_map(restore).collect(),
            stage: Stage::Restored,
            ..Self::new(save.machine, origin)
        })
    }
}
