//! Where groups were left.
//!
//! A slot holds the child that one group had active. A shallow history has one slot, and a deep
//! one has a slot for each group inside it too.

use core::ops::Range;

use super::engine::{Storage, described};
pub use super::rows::HistoryRow;
use crate::{Machine, StateId};

/// Fills the slots of a group that is being left.
pub fn record<M: Storage>(machine: &mut M, slots: Range<usize>) {
    for slot in slots {
        let children = described::<M>(M::HISTORY[slot].group).children();
        let mut ids = children.map(|child| M::Id::ALL[child.index()]);
        M::history_mut(machine)[slot] = ids.find(|&child| machine.is_in(child));
    }
}
