//! The crate as its users see it. One binary, so that it links once.

#![expect(clippy::float_cmp, reason = "the same bits are the point")]

mod allocation;
mod areas;
mod crowds;
mod lent_threats;
mod maps;
mod motion;
mod orders;
mod physics;
mod properties;
mod pursuit;
mod reference;
mod replay;
#[cfg(feature = "serde")]
mod route_saves;
#[cfg(feature = "serde")]
mod saves;
mod scene;
mod separation;
mod settings;
#[cfg(feature = "serde")]
mod settings_files;
mod support;
mod threats;
mod town;
mod walls;
mod waypoints;
