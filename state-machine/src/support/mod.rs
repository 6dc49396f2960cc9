//! The half of a generated machine that is the same for every table.
#![allow(
    missing_docs,
    missing_debug_implementations,
    clippy::missing_errors_doc
)]
#![allow(clippy::must_use_candidate)]

mod changes;
mod engine;
mod handles;
pub mod history;
mod observer;
mod picks;
mod queue;
pub mod rows;
#[cfg(feature = "serde")]
pub mod save;
mod search;
mod step;
pub mod timers;
mod user_code;

pub use crate::__with_serde as with_serde;
pub(crate) use engine::described;
pub use engine::{Engine, Queue, Report, Storage};
pub use handles::{Anywhere, CanFollow, Guarded, Handles, Landing, Proven, Same, is_at, marked};
#[cfg(feature = "alloc")]
pub(crate) use observer::Observer;
pub use observer::Unobserved;
pub(crate) use observer::{Listener, Watcher};
pub use picks::Picks;
pub use queue::Signal;
pub(crate) use rows::{NONE, RuleRow, StateRow};
pub use search::{Digit0, Digit1, Digit2, Digit3, NoRule, Numbered, Search, Split};
pub use step::Step;
pub(crate) use step::{Call, Run, To};
pub use user_code::*;

use crate::{Machine, Refusal};

#[inline]
pub fn find_leaf<M: Storage>(machine: &M, test: impl Fn(M::Id) -> bool) -> Option<M::Id> {
    machine.active().find(|&leaf| test(leaf))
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
    let from = M::variant(machine, described::<M>(to).region()).unwrap_or_else(|| machine.id());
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
