//! What a wanderer last wrote to its `Transform`, to tell that from what the game has set since.

use bevy::prelude::*;

/// It lies outside the wanderer, so that putting a snapshot in the wanderer's place does not look
/// as if the game had moved the `Transform`. A scene holds it, so that a move outlives a save.
#[derive(Component, Reflect, Clone, Default)]
#[reflect(Component, Clone)]
#[type_path = "bevy_npc"]
pub(super) struct Placed {
    pub translation: Option<Vec3>,
    /// The entity that `translation` is relative to.
    #[entities]
    pub parent: Option<Entity>,
}
