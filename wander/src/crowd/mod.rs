//! Many wanderers at once.

mod alarms;
mod cache;
mod lane;
mod layout;
mod members;
mod motions;
#[cfg(feature = "serde")]
mod save;
mod separation;

pub use members::Crowd;
pub use separation::Separation;
