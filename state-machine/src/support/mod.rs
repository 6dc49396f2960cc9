//! The half of a generated machine that is the same for every table.
#![allow(
    missing_docs,
    missing_debug_implementations,
    clippy::missing_errors_doc
)]
#![allow(clippy::must_use_candidate, clippy::new_without_default)]

pub mod candidates;
mod changes;
pub mod debug;
mod defmt_ids;
mod engine;
mod failure;
mod fallback;
mod generated;
mod handles;
pub mod held;
pub mod history;
mod observer;
mod picks;
mod queue;
mod report;
pub mod rows;
mod run;
#[cfg(feature = "serde")]
pub mod save;
mod search;
mod slots;
mod step;
mod storage;
mod tally;
pub mod timers;
mod tracing;
mod user_code;

pub use core::time::Duration;
#[cfg(feature = "defmt")]
pub use defmt;

pub use crate::{__defmt_ids as defmt_ids, __step as step, __with_serde as with_serde};
#[cfg(feature = "inspect")]
pub(crate) use changes::fired;
pub use engine::Engine;
pub use failure::{CannotFail, Failed, Failure, MayFail};
pub use fallback::{Move, Moving};
pub(crate) use generated::Generated;
pub use handles::{Anywhere, CanFollow, Guarded, Handles, Landing, Proven, Same, is_at, marked};
pub(crate) use observer::{Listener, Watcher};
pub use observer::{Observer, Unobserved};
pub use picks::Picks;
pub use queue::{Command, Order, Queue, Verdict};
pub use report::Report;
pub(crate) use run::Run;
pub use run::{Call, To, id_named};
pub use search::{Digit0, Digit1, Digit2, Digit3, NoRule, Numbered, Search, Split};
pub use step::Step;
pub(crate) use storage::described;
pub use storage::{Events, OutcomeOf, Signal, SignalOf, Storage, active, id, is_finished, is_in};
pub use tally::Tally;
pub use user_code::*;

use crate::Refusal;

#[inline]
pub fn find_leaf<M: Storage>(machine: &M, test: impl Fn(M::Id) -> bool) -> Option<M::Id> {
    active(machine).find(|&leaf| test(leaf))
}

/// The first active leaf inside `target`, which has just been entered.
#[inline]
pub fn leaf_in<M: Storage>(machine: &M, target: M::Id) -> M::Id {
    let inside = |leaf| described::<M>(target).contains(described::<M>(leaf));
    find_leaf(machine, inside).unwrap_or(target)
}

/// Explains a change that no rule was there to take.
#[inline]
pub fn refusal<M: Storage>(machine: &M, to: M::Id, is_there: bool) -> Refusal<M::Id> {
    if is_there {
        return Refusal::AlreadyThere { state: to };
    }
    let from = M::variant(machine, described::<M>(to).region()).unwrap_or_else(|| id(machine));
    Refusal::NotInTable { from, to }
}

/// The position of the only `true`.
pub fn lone(flags: &[bool]) -> Option<usize> {
    let first = flags.iter().position(|&flag| flag)?;
    (!flags[first + 1..].contains(&true)).then_some(first)
}

/// Keeps its input if this crate can save, and otherwise says how to make it so.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ({ $($with:tt)* } else { $($without:tt)* }) => { $($with)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ({ $($with:tt)* } else { $($without:tt)* }) => { $($without)* };
}
