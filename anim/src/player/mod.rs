//! The value that each sprite has. Each file uses only those above it.
//!
//! | file | job |
//! |---|---|
//! | `retiming` | a short copy of how a play is timed |
//! | `state` | the 56 bytes that updates change |
//! | `extras` | what only calls change: overrides, the chain, a backlog of events |
//! | `data` | the two together, and what can be asked of them |
//! | `timeline` | a clip's times with overrides and speed applied |
//! | `owed` | events that have happened and are not yet read |
//! | `rules` | what happens when a wait is over |
//! | `skip` | passing many frames at once when nobody reads their events |
//! | `fast_path` | going on to the next frame when nothing else is due |
//! | `step` | letting time pass up to the next event |
//! | `events` | reading the events of an update |
//! | `update` | letting all of it pass |
//! | `calls` | the public commands |
//! | `switch` | putting one clip in the place of another, for an animator |
//! | `save` | the stored form |

mod calls;
mod data;
mod events;
mod extras;
mod fast_path;
mod owed;
mod retiming;
mod rules;
#[cfg(feature = "serde")]
mod save;
mod skip;
mod state;
mod step;
mod switch;
mod timeline;
mod update;

pub use data::Player;
pub use events::Events;
