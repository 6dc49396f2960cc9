//! The constants in which generated code describes a machine.

use core::ops::Range;

pub use crate::chart::packed::{NONE, Rules, StateRow};
pub(super) use crate::chart::packed::{Row, numbers, split};
use crate::chart::{Chart, Entry, Kind};
pub use crate::chart::{Effect::*, Entry::*, Kind::*};

pub const fn chart<'a>(
    name: &'a str,
    states: &'a [StateRow<'a>],
    initial: &'a [(u16, Entry)],
    rules: Option<Rules<'a>>,
    allows_self_transitions: bool,
) -> Chart<'a> {
    Chart {
        name,
        states,
        initial,
        rules,
        allows_self_transitions,
        inner: &[],
        #[cfg(feature = "inspect")]
        vars: &[],
    }
}

/// Adds the charts of the inner machines, each with the index of the state that holds it.
pub const fn holding<'a>(outer: Chart<'a>, inner: &'a [(u16, &'a Chart<'a>)]) -> Chart<'a> {
    Chart { inner, ..outer }
}

/// Whether the machine has a top-level `final` state.
pub const fn can_finish(chart: Chart<'_>) -> bool {
    let mut states = chart.states;
    while let [state, later @ ..] = states {
        if matches!(state, StateRow(_, Kind::Final, NONE, ..)) {
            return true;
        }
        states = later;
    }
    false
}

pub struct TimerRow<Id> {
    pub state: Id,
    pub slot: usize,
    /// The delay as the table spells it, by which a save knows the timer.
    pub key: &'static str,
    /// The delay, or `PENDING` for an expression.
    pub start: u64,
}

/// A group that a rule resumes. Its timers and then its clocks wait in `Storage::paused`.
pub struct PausedRow<Id> {
    pub group: Id,
    /// The slots of the group and of all inside it.
    pub timers: Range<usize>,
    pub clocks: Range<usize>,
    /// Where they begin in `Storage::paused`.
    pub first: usize,
}

pub struct HistoryRow<Id> {
    /// The `G` of `history G`.
    pub owner: Id,
    pub deep: bool,
    /// The owner, or a group inside it.
    pub group: Id,
}
