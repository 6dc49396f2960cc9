//! The sprite player node.

mod files;
mod node;
mod pictures;
mod sheet;
mod sprite;

pub use node::{LoopMode, NpcAnimPlayer};
