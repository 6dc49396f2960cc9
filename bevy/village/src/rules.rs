//! What the enemies see, and what they do to the hero.

use bevy::prelude::*;
use bevy_npc::{AnimPlayer, MachineCommands, NpcSystems, StateEntered, is_npc_scene_ready};

use crate::minds::{Cue, Guard, GuardId, Hiding, Thief, ThiefId};

const SIGHT: f32 = 90.0;

/// A traveller who strolls through the village, and fares badly.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component)]
pub struct Hero {
    /// How often a guard has struck.
    pub bruises: u32,
    /// How often a thief has stolen.
    pub coins_lost: u32,
}

/// Looks out for the hero.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub(crate) struct Enemy;

pub(crate) fn plugin(app: &mut App) {
    let look = look.after(NpcSystems::Prepare).before(NpcSystems::Machines);
    app.add_systems(FixedUpdate, look.run_if(is_npc_scene_ready))
        .add_observer(strike)
        .add_observer(steal);
}

type Watchful = (With<Enemy>, Without<Hiding>);

fn look(
    hero: Single<&Transform, With<Hero>>,
    enemies: Query<(Entity, &Transform), Watchful>,
    mut commands: Commands,
) {
    let at = hero.translation.xy();
    for (enemy, transform) in &enemies {
        let distance = transform.translation.xy().distance(at);
        if distance < SIGHT {
            commands.entity(enemy).send_event(Cue::See(at, distance));
        }
    }
}

fn strike(entered: On<StateEntered<Guard>>, hero: Single<(&mut Hero, &mut AnimPlayer)>) -> Result {
    let (mut hero, mut look) = hero.into_inner();
    if entered.state == GuardId::Blow {
        hero.bruises += 1;
        look.play_once("hurt")?;
    }
    Ok(())
}

fn steal(entered: On<StateEntered<Thief>>, mut hero: Single<&mut Hero>) {
    if entered.state == ThiefId::Flee {
        hero.coins_lost += 1;
    }
}
