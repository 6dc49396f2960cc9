//! Searches the runs of a [`System`](crate::interpret::program::System).

mod diagram;
pub mod listing;
pub mod narrate;
pub mod question;
pub mod searcher;
pub mod symbolic;
pub mod timed;
mod zone;
