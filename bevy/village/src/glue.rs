//! Joins the machines and the saves to the plugin.

use std::fs;

use bevy::prelude::*;
use bevy_npc::{MachinePlugin, NpcPlugin, NpcWanderer, StateMachine, saves};

use crate::minds::{Body, Cue, Guard, Hiding, Thief, ThiefId};

/// Where the game is saved.
#[derive(Resource)]
pub struct SaveFile(pub std::path::PathBuf);

pub(crate) fn plugin(app: &mut App) {
    let guards = MachinePlugin::<Guard>::with_context::<Body>().on_anim(Cue::Anim);
    let thieves = MachinePlugin::<Thief>::with_context::<Body>()
        .on_wander(Cue::Wander)
        .marker::<Hiding>(ThiefId::Hide);
    app.add_plugins((NpcPlugin::new(FixedUpdate), guards, thieves))
        .register_type::<StateMachine<Guard>>()
        .register_type::<StateMachine<Thief>>();
}

pub(crate) fn save(world: &mut World) -> Result {
    let scene = saves::save::<With<NpcWanderer>>(world)?;
    Ok(fs::write(&world.resource::<SaveFile>().0, scene)?)
}

pub(crate) fn load(world: &mut World) -> Result {
    let scene = fs::read_to_string(&world.resource::<SaveFile>().0)?;
    saves::load::<With<NpcWanderer>>(world, &scene)
}
