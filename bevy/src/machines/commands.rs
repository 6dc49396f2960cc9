//! Events that are sent through `Commands`.

use bevy::prelude::*;
use state_machine::Machine;

use super::context::{self, Caller};
use super::generated::StateMachine;

/// Sends events to the machines that the plugin runs.
pub trait MachineCommands: sealed::Sealed {
    /// Sends the event to each machine of this entity that takes events of its type, when the
    /// command is applied.
    ///
    /// If the entity has no such machine, that is logged. If it is gone, nothing happens.
    fn send_event<E: Clone + Send + 'static>(&mut self, event: E) -> &mut Self;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy::prelude::EntityCommands<'_> {}
}

impl MachineCommands for EntityCommands<'_> {
    fn send_event<E: Clone + Send + 'static>(&mut self, event: E) -> &mut Self {
        let entity = self.id();
        (self.commands_mut()).queue(move |world: &mut World| send_to_all(world, entity, &event));
        self
    }
}

/// Tells whether the entity has a machine of this kind.
pub(super) type Deliver<E> = fn(&mut World, Entity, E) -> bool;

/// One for each kind of machine whose events are `E`.
#[derive(Resource)]
struct Receivers<E: 'static>(Vec<Deliver<E>>);

pub(super) fn add_receiver<E: 'static>(world: &mut World, deliver: Deliver<E>) {
    let mut receivers = world.get_resource_or_insert_with(|| Receivers(Vec::new()));
    receivers.0.push(deliver);
}

pub(super) fn deliver<M: Machine + Send + Sync, C: Caller<M>>(
    world: &mut World,
    entity: Entity,
    event: M::Event,
) -> bool {
    let has_machine = world.get::<StateMachine<M>>(entity).is_some();
    if has_machine
        && let Err(error) = world.run_system_cached_with(context::send::<M, C>, (entity, event))
    {
        error!(
            "{entity}: an event did not reach `{}`: {error}",
            M::CHART.name()
        );
    }
    has_machine
}

fn send_to_all<E: Clone + 'static>(world: &mut World, entity: Entity, event: &E) {
    let receivers = world.get_resource::<Receivers<E>>();
    let mut was_taken = false;
    for deliver in receivers.map_or_else(Vec::new, |receivers| receivers.0.clone()) {
        was_taken |= deliver(world, entity, event.clone());
    }
    if !was_taken && world.get_entity(entity).is_ok() {
        let kind = ShortName::of::<E>();
        warn!("{entity}: a `{kind}` was dropped: the plugin runs no machine here that takes one");
    }
}
