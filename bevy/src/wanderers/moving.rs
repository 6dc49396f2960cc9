//! Lets the wanderers' time pass, among walls and among each other.

use bevy::prelude::*;
use bevy::utils::Parallel;
use wander::{Map, Routes, Separation};

use super::component::NpcWanderer;

/// While this resource exists, every [`NpcWanderer`] whose time the plugin runs keeps off its
/// walls. The map is in the wanderers' own coordinates. Change it at any time, as for a door.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct WanderMap(pub Map);

/// While this resource exists, the [`NpcWanderer`]s whose time the plugin runs are pushed apart, and
/// never into a wall of the [`WanderMap`]. They must share their coordinates.
///
/// Pushes act on each run's positions, so a replay needs `FixedUpdate`.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct WanderSeparation(pub Separation);

pub(super) fn advance(
    mut wanderers: Query<(Entity, &mut NpcWanderer)>,
    time: Res<Time>,
    map: Option<Res<WanderMap>>,
    routes: Local<Parallel<Routes>>,
) {
    wanderers.par_iter_mut().for_each(|(entity, mut wanderer)| {
        if !wanderer.is_plugins_turn() {
            return;
        }
        let mut walls = map.as_ref().map(|map| (&map.0, routes.borrow_local_mut()));
        let walls = walls.as_mut().map(|(map, routes)| (*map, &mut **routes));
        if wanderer.advance(time.delta(), walls).is_cut_off() {
            warn!("{entity}: an update held too many legs, and the rest of its time was dropped");
        }
    });
}

pub(super) fn separate(
    mut wanderers: Query<&mut NpcWanderer>,
    mut separation: If<ResMut<WanderSeparation>>,
    time: Res<Time>,
    map: Option<Res<WanderMap>>,
) {
    // Pushes take no time, so they would go on in a paused game.
    if time.delta().is_zero() {
        return;
    }
    let mut crowd = Vec::new();
    for wanderer in &mut wanderers {
        if wanderer.is_plugins_turn() {
            crowd.push(wanderer.into_inner());
        }
    }
    // The pushes depend on the order, and that of a query changes with archetypes and loads.
    crowd.sort_by_cached_key(|wanderer| {
        let position = wanderer
            .get()
            .map(|(npc, _)| npc.position().map(f32::to_bits));
        (wanderer.seed(), position)
    });
    let mut bodies: Vec<_> = crowd.into_iter().filter_map(NpcWanderer::get_mut).collect();
    separation.nudge_apart(&mut bodies, time.delta(), map.as_deref().map(|map| &map.0));
}
