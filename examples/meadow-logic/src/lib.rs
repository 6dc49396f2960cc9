//! A small game with no engine in it. Villagers wander, idle and flee from the hero; a guard
//! patrols, gives chase, strikes and walks home.
//!
//! Each character is a state machine (its mind), a wanderer (its legs) and an animator's state
//! (its look). The legs pick the pose and its direction, the machine plays one-shots, and animation
//! events go back into the machine. An engine has only to pass in the keys and draw:
//!
//! ```
//! use meadow_logic::{Assets, Meadow};
//!
//! let assets = Assets::load()?;
//! let mut meadow = Meadow::new(&assets, 7);
//!
//! meadow.tick(&assets, [1.0, 0.0], |change| println!("{change}"));
//! for sprite in meadow.sprites() {
//!     let region = assets.atlas.get(sprite.frame).unwrap();
//!     println!("draw {:?} of {} at {:?}", region.position, sprite.skin.image().name, sprite.position);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Lengths are pixels of the art, and y points down.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod actor;
mod assets;
mod audience;
mod clips;
mod guard;
mod hero;
mod meadow;
pub mod script;
mod villager;

pub use actor::{Actor, Body, Shared};
pub use assets::{Assets, FEET, GROUND, Image, SIZE, Skin};
pub use clips::{SHEET, animator};
pub use guard::{Guard, GuardMind, GuardMindEvent, GuardMindId, GuardMindState};
pub use hero::{Hero, HeroMind, HeroMindEvent, HeroMindId, HeroMindState, ahead};
#[cfg(feature = "inspect")]
pub use meadow::Tracers;
pub use meadow::{Change, Meadow, Sprite, TICK};
pub use villager::{Villager, VillagerMind, VillagerMindId, VillagerMindState};
