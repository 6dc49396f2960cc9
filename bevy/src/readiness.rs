//! Who has to wait for an asset before time may pass.

use bevy::ecs::component::Mutable;
use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;

use crate::definition::{Call, Definition, Shared};

/// Made afresh in each `Prepare` step.
#[derive(Resource, Default)]
pub struct Readiness {
    is_scene_loading: bool,
    loading: EntityHashSet,
    restored: EntityHashSet,
}

impl Readiness {
    pub(crate) fn is_scene_ready(&self) -> bool {
        !self.is_scene_loading
    }

    /// A load may come in the middle of a run, after this was made.
    #[cfg(feature = "saves")]
    pub(crate) fn note_load(&mut self) {
        self.is_scene_loading = true;
    }

    /// Whether a component of this entity is waiting for its first asset.
    pub(crate) fn is_loading(&self, entity: Entity) -> bool {
        self.loading.contains(&entity)
    }
}

/// A run condition that is false while components from a saved scene wait for their assets.
///
/// The plugin holds all such components still until then, so that they set off on the same tick.
/// Give it to those of your systems that must stay in step with them, after
/// [`NpcSystems::Prepare`](crate::NpcSystems::Prepare).
#[must_use]
pub fn is_npc_scene_ready(readiness: Res<Readiness>) -> bool {
    readiness.is_scene_ready()
}

/// A component that runs on an asset.
pub(crate) trait Defined: Component<Mutability = Mutable> {
    fn definition(&self) -> &Definition<impl Shared, impl Call>;

    fn definition_mut(&mut self) -> &mut Definition<impl Shared, impl Call>;
}

pub(crate) fn clear(mut readiness: ResMut<Readiness>) {
    readiness.is_scene_loading = false;
    readiness.loading.clear();
    readiness.restored.clear();
}

pub(crate) fn check<C: Defined>(
    components: Query<(Entity, &C)>,
    server: Res<AssetServer>,
    mut readiness: ResMut<Readiness>,
) {
    for (entity, component) in &components {
        let definition = component.definition();
        if definition.is_restored() {
            readiness.restored.insert(entity);
        }
        if definition.is_loading(&server) {
            readiness.loading.insert(entity);
            readiness.is_scene_loading |= definition.is_restored();
        }
    }
}

/// Only the `Prepare` step lets loaded components go, so that none has a part of a run to itself.
pub(crate) fn set_off<C: Defined>(mut components: Query<&mut C>, readiness: Res<Readiness>) {
    if !readiness.is_scene_ready() {
        return;
    }
    for &entity in &readiness.restored {
        if let Ok(mut component) = components.get_mut(entity) {
            component
                .bypass_change_detection()
                .definition_mut()
                .set_off();
        }
    }
}
