//! Choosing a character's clip by pose, speed and direction.
//!
//! | file | job |
//! |---|---|
//! | `pose` | a pose as the game describes it |
//! | `builder` | finding and checking the poses' clips |
//! | `definition` | the checked poses, which characters share |
//! | `facing` | from a vector to a direction that does not flicker |
//! | `ranges` | marker ranges, worked out from a player's events |
//! | `state` | the value that each character has, and what it shows |
//! | `calls` | the public commands |
//! | `update` | letting time pass |
//! | `save` | the stored form |

mod builder;
mod calls;
mod definition;
mod facing;
mod pose;
mod ranges;
#[cfg(feature = "serde")]
mod save;
mod state;
mod update;

pub use builder::AnimatorBuilder;
pub use definition::Animator;
pub use pose::Pose;
pub use state::AnimatorState;
pub use update::AnimatorEvents;
