#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod activity;
mod clock;
mod machine;
mod player;
mod report;
mod shared;
mod wanderer;

pub use clock::ProcessCallback;
pub use machine::NpcStateMachine;
pub use player::{LoopMode, NpcAnimPlayer};
pub use state_machine;
pub use wanderer::{AreaShape, NpcWanderer, WallTiles};

/// What [`machine_node!`] needs. Not part of the API: it may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::activity::{Activity, put_off_freeing};
    pub use crate::clock::{Clock, Tick};
    pub use crate::machine::support::*;
    pub use crate::report::{Checkup, to_packed};
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/engines/godot.md")]
mod manual {}
