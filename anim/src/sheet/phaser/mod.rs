//! Phaser's animations JSON, whose clips refer to textures that other files describe.

mod bind;
mod read;
mod write;

pub use bind::Texture;
pub(super) use read::read;
