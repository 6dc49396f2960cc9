//! Walls on a grid of tiles, and the routes among them.

#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "the limits keep every cell and count far inside an `i32`, and casts of floats saturate"
)]

mod floor;
mod grid;
mod islands;
mod refuge;
mod routes;
mod search;
mod sight;
mod subgoals;
mod tiles;

pub(crate) use floor::Room;
pub use routes::Routes;
pub use tiles::Map;
