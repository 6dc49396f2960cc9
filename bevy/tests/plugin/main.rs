//! The plugin as a game uses it, in a headless `App`.

mod animator;
mod children;
mod contexts;
mod drawing;
mod entities;
mod files;
mod game;
#[cfg(feature = "gizmos")]
mod gizmos;
mod machines;
mod moves;
mod order;
mod players;
mod reloads;
#[cfg(feature = "saves")]
mod saves;
#[cfg(feature = "saves")]
mod scenes;
mod schedules;
mod sheets;
mod states;
mod tables;
#[cfg(feature = "inspect")]
mod traces;
mod wanderers;
