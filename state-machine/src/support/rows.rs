//! How a [`Chart`] is stored. The rows are tuples because large tables compile faster so.

use crate::chart::{Chart, Effect, Entry, Kind};
pub use crate::chart::{Effect::*, Entry::*, Kind::*};

/// The parent of a top-level state.
pub const NONE: u16 = u16::MAX;

/// Name, kind, parent, the index after its last descendant, region, initial targets.
#[derive(Clone, Copy, Debug)]
pub struct StateRow<'a>(
    pub &'a str,
    pub Kind,
    pub u16,
    pub u16,
    pub u16,
    pub &'a [(u16, Entry)],
);

/// Sources, trigger, guard, effect, targets, action. What the rule lacks is empty.
#[derive(Clone, Copy, Debug)]
pub struct RuleRow<'a>(
    pub &'a [u16],
    pub &'a str,
    pub &'a str,
    pub Effect,
    pub &'a [(u16, Entry)],
    pub &'a str,
);

pub const fn chart<'a>(
    name: &'a str,
    states: &'a [StateRow<'a>],
    initial: &'a [(u16, Entry)],
    rules: Option<&'a [RuleRow<'a>]>,
    allows_self_transitions: bool,
) -> Chart<'a> {
    Chart {
        name,
        states,
        initial,
        rules,
        allows_self_transitions,
    }
}

pub struct TimerRow<Id> {
    pub state: Id,
    pub slot: usize,
    /// The delay as the table spells it, by which a save knows the timer.
    pub key: &'static str,
    /// The delay, or `PENDING` for an expression.
    pub start: u64,
}

pub struct HistoryRow<Id> {
    /// The `G` of `history G`.
    pub owner: Id,
    pub deep: bool,
    /// The owner, or a group inside it.
    pub group: Id,
}
