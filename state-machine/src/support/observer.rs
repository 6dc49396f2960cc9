//! Who hears of what a call does.

use crate::StateChange;

pub trait Observer<Id> {
    /// A transition, by one leaf that it left and one that it reached.
    #[inline]
    fn moved(&mut self, _from: Id, _to: Id) {}

    /// Whether [`changed`](Self::changed) is worth the work of finding each state.
    #[inline]
    fn watches(&self) -> bool {
        false
    }

    #[inline]
    fn changed(&mut self, _change: StateChange<Id>) {}
}

pub struct Unobserved;

impl<Id> Observer<Id> for Unobserved {}

/// Hears of transitions.
pub struct Listener<F>(pub F);

impl<Id, F: FnMut(Id, Id)> Observer<Id> for Listener<F> {
    #[inline]
    fn moved(&mut self, from: Id, to: Id) {
        self.0(from, to);
    }
}

/// Hears of states.
pub struct Watcher<F>(pub F);

impl<Id, F: FnMut(StateChange<Id>)> Observer<Id> for Watcher<F> {
    fn watches(&self) -> bool {
        true
    }

    fn changed(&mut self, change: StateChange<Id>) {
        self.0(change);
    }
}
