//! Keeps the game's marker components on the entities whose machines are in their states.

use std::any::TypeId;

use bevy::ecs::archetype::Archetype;
use bevy::ecs::component::Components;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use state_machine::Machine;

use super::generated::StateMachine;

struct Marker<Id> {
    component: TypeId,
    states: Vec<Id>,
    insert: fn(&mut EntityCommands<'_>),
    remove: fn(&mut EntityCommands<'_>),
}

#[derive(Resource)]
pub(super) struct Markers<M: Machine>(Vec<Marker<M::Id>>);

impl<M: Machine + Send + Sync> Markers<M> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn add<C: Component + Default>(&mut self, state: M::Id) {
        let component = TypeId::of::<C>();
        match self
            .0
            .iter_mut()
            .find(|marker| marker.component == component)
        {
            Some(marker) => marker.states.push(state),
            None => self.0.push(Marker {
                component,
                states: vec![state],
                insert: |entity| _ = entity.try_insert(C::default()),
                remove: |entity| _ = entity.try_remove::<C>(),
            }),
        }
    }
}

type Marked<M> = (Entity, &'static StateMachine<M>, &'static Archetype);

/// By the time that an entity is enabled, its change would be too old to see.
type Due<M> = (Changed<StateMachine<M>>, Allow<Disabled>);

pub(super) fn mark<M: Machine + Send + Sync>(
    machines: Query<Marked<M>, Due<M>>,
    markers: Res<Markers<M>>,
    components: &Components,
    mut commands: Commands,
) {
    for marker in &markers.0 {
        let component = components.get_id(marker.component);
        for (entity, machine, archetype) in &machines {
            let is_due = marker.states.iter().any(|&state| machine.is_in(state));
            match (is_due, component.is_some_and(|id| archetype.contains(id))) {
                (true, false) => (marker.insert)(&mut commands.entity(entity)),
                (false, true) => (marker.remove)(&mut commands.entity(entity)),
                _ => {}
            }
        }
    }
}

pub(super) fn unmark<M: Machine + Send + Sync>(
    removal: On<Remove, StateMachine<M>>,
    markers: Res<Markers<M>>,
    mut commands: Commands,
) {
    for marker in &markers.0 {
        (marker.remove)(&mut commands.entity(removal.entity));
    }
}
