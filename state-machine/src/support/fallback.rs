//! What is left of a machine if a rule that moves a field never ends.

use core::ops::Range;

use super::storage::{Storage, described, is_in};
use super::timers::IDLE;

/// Stands by while the `fallback` state is in the place of the one that a rule takes apart. If the
/// rule never ends, the fallback stays, and so it and the groups around it have to begin.
pub struct Moving<'a, M: Storage> {
    pub machine: &'a mut M,
    pub left: M::Id,
    pub fallback: M::Id,
    /// The slots of the timers in the fallback's region.
    pub timers: Range<usize>,
    /// Gives data to the active groups that lack it, and takes it from the others.
    pub match_data: fn(&mut M),
}

impl<M: Storage> Drop for Moving<'_, M> {
    fn drop(&mut self) {
        let left = described::<M>(self.left);
        let fallback = described::<M>(self.fallback);
        let carries_on = |state| {
            let state = described::<M>(state);
            state.contains(left) && state.contains(fallback)
        };
        for slot in self.timers.clone() {
            let mut rows = M::TIMERS.iter();
            let active = rows.find(|row| row.slot == slot && is_in(self.machine, row.state));
            if !active.is_some_and(|row| carries_on(row.state)) {
                M::timers_mut(self.machine)[slot] = active.map_or(IDLE, |row| row.start);
            }
        }
        for (clock, &state) in M::CLOCKS.iter().enumerate() {
            if described::<M>(state).region() == fallback.region() && !carries_on(state) {
                M::clocks_mut(self.machine)[clock] = 0;
            }
        }
        (self.match_data)(self.machine);
    }
}
