//! Tells an animator how its entity walks.

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

use crate::players::{AdvancePlayers, AnimPlayer};
use crate::steps::NpcSystems;
use crate::wanderers::NpcWanderer;

/// Gives the animator of this entity's [`AnimPlayer`] the speed and heading of its [`NpcWanderer`],
/// on each run.
///
/// In a 2D game y points up, so build the animator with `y_up(true)`.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_npc"]
pub struct AnimateWalk;

pub(crate) fn add(app: &mut App, schedule: InternedScheduleLabel) {
    let follow = follow.in_set(NpcSystems::Animate).before(AdvancePlayers);
    app.register_type::<AnimateWalk>()
        .add_systems(schedule, follow);
}

fn follow(mut walkers: Query<(&NpcWanderer, &mut AnimPlayer), With<AnimateWalk>>) {
    walkers.par_iter_mut().for_each(|(wanderer, mut player)| {
        let Some((wanderer, _)) = wanderer.get() else {
            return;
        };
        if let Some((state, animator)) = player.animator_mut() {
            state.set_speed(animator, Vec2::from(wanderer.velocity()).length());
            state.face(animator, wanderer.heading().direction());
        } else if player.get().is_some() {
            warn_once!("`AnimateWalk` needs an animator: set `SheetSettings::animator`");
        }
    });
}
