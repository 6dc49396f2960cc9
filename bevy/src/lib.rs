#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod definition;
mod files;
mod machines;
mod players;
mod plugin;
mod report;
mod wanderers;

pub use {anim, state_machine, wander};

pub use machines::{MachinePlugin, StateChanged, StateMachine, TableAsset, TableMachine};
pub use players::{AnimEvent, AnimPlayer, SheetAsset, SheetSettings};
pub use plugin::{NpcPlugin, NpcSystems};
#[cfg(feature = "gizmos")]
pub use wanderers::WanderGizmos;
pub use wanderers::{NpcWanderer, WanderAsset, WanderEvent, WanderMap};

#[cfg(doctest)]
#[doc = include_str!("../../docs/engines/bevy.md")]
mod manual {}
