//! What is legal in a table but probably not meant.

use core::fmt;

use super::state::TableState;

/// Something in a [`Table`](super::Table) that is legal but probably not meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// A rule has an empty `toState`, and was skipped.
    SkippedRule {
        /// Its place in `transitions`, counted from 1.
        rule: usize,
    },
    /// A rule leads from a state to itself, which the table does not allow.
    SelfTransition {
        /// Its place in `transitions`, counted from 1.
        rule: usize,
    },
    /// No run from the initial state reaches this one.
    UnreachableState {
        /// The state.
        state: TableState,
    },
    /// No rule leaves this state.
    DeadEnd {
        /// The state.
        state: TableState,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SkippedRule { rule } => {
                write!(f, "rule {rule} is skipped: its `toState` is empty")
            }
            Self::SelfTransition { rule } => write!(
                f,
                "rule {rule} leads from a state to itself, which needs `allowSelfTransition`"
            ),
            Self::UnreachableState { state } => {
                write!(f, "`{state}` is unreachable from the initial state")
            }
            Self::DeadEnd { state } => write!(f, "`{state}` is a dead end: no rule leaves it"),
        }
    }
}
