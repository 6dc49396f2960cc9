//! The plugin as a game uses it, in a headless `App`.

mod animator;
mod children;
mod contexts;
mod drawing;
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
mod schedules;
mod sheets;
mod states;
mod tables;
#[cfg(feature = "inspect")]
mod traces;
mod wanderers;
