//! From components to observers, in an order that does not depend on threads or archetypes.

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::utils::Parallel;

/// A component that keeps what has happened until it is reported.
pub(crate) trait Outbox: Component<Mutability = Mutable> {
    type Item: Send + 'static;

    fn drain(&mut self, entity: Entity) -> impl Iterator<Item = Self::Item>;

    /// Triggers the item's event.
    fn announce(world: &mut World, entity: Entity, item: Self::Item);
}

type Found<C> = Parallel<Vec<(Entity, <C as Outbox>::Item)>>;

pub(crate) fn report<C: Outbox>(
    mut outboxes: Query<(Entity, &mut C)>,
    mut found: Local<Found<C>>,
    mut commands: Commands,
) {
    outboxes.par_iter_mut().for_each(|(entity, mut outbox)| {
        for item in outbox.bypass_change_detection().drain(entity) {
            found.borrow_local_mut().push((entity, item));
        }
    });
    let items = by_entity(&mut found, |&(entity, _)| entity);
    if !items.is_empty() {
        commands.queue(|world: &mut World| {
            for (entity, item) in items {
                C::announce(world, entity, item);
            }
        });
    }
}

/// Gathers what the threads found. One thread handles all of an entity and the sort is stable, so
/// each entity's items keep their order.
pub(crate) fn by_entity<T: Send>(
    found: &mut Parallel<Vec<T>>,
    entity: impl Fn(&T) -> Entity,
) -> Vec<T> {
    let mut items = Vec::new();
    found.drain_into(&mut items);
    items.sort_by_key(|item| entity(item).index_u32());
    items
}

/// Runs the observers and then their commands, unless an earlier observer despawned the entity.
pub(crate) fn trigger(world: &mut World, event: impl for<'a> EntityEvent<Trigger<'a>: Default>) {
    if world.get_entity(event.event_target()).is_ok() {
        world.trigger(event);
        world.flush();
    }
}
