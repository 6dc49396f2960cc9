//! Who has to wait for an asset before time may pass.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;

use crate::definition::{Call, Definition, Shared};

/// Made afresh in each `Prepare` step.
#[derive(Resource, Default)]
pub struct Readiness {
    is_scene_loading: bool,
    loading: EntityHashSet,
}

impl Readiness {
    pub(crate) fn is_scene_ready(&self) -> bool {
        !self.is_scene_loading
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
pub(crate) trait Defined: Component {
    fn definition(&self) -> &Definition<impl Shared, impl Call>;
}

pub(crate) fn clear(mut readiness: ResMut<Readiness>) {
    readiness.is_scene_loading = false;
    readiness.loading.clear();
}

pub(crate) fn check<C: Defined>(
    components: Query<(Entity, &C)>,
    server: Res<AssetServer>,
    mut readiness: ResMut<Readiness>,
) {
    for (entity, component) in &components {
        let definition = component.definition();
        if definition.is_loading(&server) {
            readiness.loading.insert(entity);
            readiness.is_scene_loading |= definition.is_restored();
        }
    }
}
