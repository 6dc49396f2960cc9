//! What is left of a machine if a round that moves a field never ends.

use core::ops::Range;

use super::storage::{Storage, described, is_in};
use super::timers::IDLE;

/// A `fallback` state that is in the place of the one that a rule has taken apart.
pub struct Move<Id> {
    pub left: Id,
    pub fallback: Id,
    /// The slots of the timers in their region.
    pub timers: Range<usize>,
}

/// Stands by while a round's rules run, and is forgotten once they have. If it is dropped instead,
/// the fallbacks stay, and so they and the groups around them have to begin.
pub struct Moving<'a, M: Storage, const N: usize> {
    pub machine: &'a mut M,
    /// A place for each region with a fallback.
    pub moves: [Option<Move<M::Id>>; N],
    /// Gives data to the active groups that lack it, and takes it from the others.
    pub match_data: fn(&mut M),
}

impl<M: Storage, const N: usize> Drop for Moving<'_, M, N> {
    fn drop(&mut self) {
        for moved in self.moves.iter().flatten() {
            start_time(self.machine, moved);
            (self.match_data)(self.machine);
        }
    }
}

fn start_time<M: Storage>(machine: &mut M, moved: &Move<M::Id>) {
    let left = described::<M>(moved.left);
    let fallback = described::<M>(moved.fallback);
    let carries_on = |state| {
        let state = described::<M>(state);
        state.contains(left) && state.contains(fallback)
    };
    for slot in moved.timers.clone() {
        let mut rows = M::TIMERS.iter();
        let active = rows.find(|row| row.slot == slot && is_in(machine, row.state));
        if !active.is_some_and(|row| carries_on(row.state)) {
            M::timers_mut(machine)[slot] = active.map_or(IDLE, |row| row.start);
        }
    }
    for (clock, &state) in M::CLOCKS.iter().enumerate() {
        if described::<M>(state).region() == fallback.region() && !carries_on(state) {
            M::clocks_mut(machine)[clock] = 0;
        }
    }
}
