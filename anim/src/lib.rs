#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![expect(
    clippy::doc_markdown,
    reason = "product names such as TexturePacker are not code"
)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod animator;
mod atlas;
mod clip;
mod cues;
mod error;
mod event;
mod frame;
mod grid;
mod id;
mod library;
pub mod limits;
mod names;
mod nearest;
mod play;
mod player;
mod settings;
mod sheet;
mod time;
mod track;

pub use animator::{Animator, AnimatorBuilder, AnimatorEvents, AnimatorState, Pose};
pub use atlas::{Atlas, Page, Rect, Region, Slice, SliceKey};
pub use clip::Clip;
pub use error::{ClipFault, Error};
pub use event::{Event, EventKind};
pub use frame::{Frame, IntoFrame};
pub use grid::Grid;
pub use id::{ClipId, ClipRef, MarkerId};
pub use library::{Change, Library};
pub use names::numbered_names;
pub use play::Play;
pub use player::{Events, Player};
pub use settings::{Overrides, Pace, Repeat, Settings};
#[cfg(feature = "phaser")]
pub use sheet::Texture;
pub use sheet::{Format, LoadError, LoadErrorKind, Place, Sheet, Warning, WarningKind};
