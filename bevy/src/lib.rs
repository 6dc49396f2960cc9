#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod definition;
mod files;
mod machines;
mod players;
mod plugin;
mod readiness;
mod report;
#[cfg(feature = "saves")]
pub mod saves;
mod steps;
mod walk_animation;
mod wanderers;

pub use {anim, state_machine, wander};

#[cfg(feature = "inspect")]
pub use machines::MachineRecorder;
pub use machines::{
    MachineCommands, MachineContext, MachineFailed, MachinePlugin, StateCause, StateChanged,
    StateEntered, StateExited, StateMachine, TableAsset, TableMachine,
};
pub use players::{AnimEvent, AnimPlayer, SheetAsset, SheetSettings};
pub use plugin::NpcPlugin;
pub use readiness::is_npc_scene_ready;
pub use steps::NpcSystems;
pub use walk_animation::AnimateWalk;
#[cfg(feature = "gizmos")]
pub use wanderers::WanderGizmos;
pub use wanderers::{NpcWanderer, WanderAsset, WanderEvent, WanderMap, WanderSeparation};

#[cfg(doctest)]
#[doc = include_str!("../../docs/engines/bevy.md")]
mod manual {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/engines/bevy-machines.md")]
mod machines_manual {}

#[cfg(all(doctest, feature = "saves"))]
#[doc = include_str!("../../docs/engines/bevy-saves.md")]
mod saves_manual {}
