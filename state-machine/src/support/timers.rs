//! `after` and `elapsed!`, in whole nanoseconds.
//!
//! A slot holds the time left to a deadline. States that are never active together share slots.

use core::ops::Range;
use core::time::Duration;

use super::engine::{Engine, Storage};
pub use super::rows::TimerRow;
use crate::{Machine, StateId};

/// The slot's timer has fired, or no active state uses the slot.
pub const IDLE: u64 = u64::MAX;
/// The delay is an expression that has not been evaluated yet.
pub const PENDING: u64 = u64::MAX - 1;
/// From here up to [`PENDING`] it has not been evaluated either, and the timer has at most the
/// excess left. A save from before the delay changed loads so, since loading has no context.
pub(crate) const CAPPED: u64 = PENDING - (1 << 56);

impl<Id> TimerRow<Id> {
    /// The most time that the timer can have left, if its slot waits for its delay.
    pub(crate) fn cap(&self, slot: u64) -> Option<u64> {
        (self.start == PENDING && (CAPPED..=PENDING).contains(&slot))
            .then(|| if slot == PENDING { IDLE } else { slot - CAPPED })
    }
}

/// A delay too long to count, some 580 years, never ends.
#[inline]
pub(crate) fn countdown(delay: Duration) -> u64 {
    match u64::try_from(delay.as_nanos()) {
        Ok(nanos) if nanos < CAPPED => nanos,
        _ => IDLE,
    }
}

/// Starts the timers of those of these states that are active.
#[inline]
pub fn start<M: Storage>(machine: &mut M, states: Range<usize>) {
    for timer in M::TIMERS {
        if states.contains(&timer.state.index()) && machine.is_in(timer.state) {
            M::timers_mut(machine)[timer.slot] = timer.start;
        }
    }
}

#[inline]
pub(crate) fn restart<M: Storage>(machine: &mut M) {
    start(machine, 0..usize::MAX);
}

/// Gives the timer of an active state its delay, if it waits for one.
#[inline]
pub fn evaluate<M: Engine<C>, C: ?Sized>(machine: &mut M, timer: usize, context: &mut C) {
    let row = &M::TIMERS[timer];
    if let Some(cap) = row.cap(M::timers(machine)[row.slot]) {
        M::timers_mut(machine)[row.slot] = countdown(M::delay(machine, timer, context)).min(cap);
    }
}

/// A delay still waits after `from_state`, a load, or a panic in an entry hook.
#[inline]
pub(super) fn evaluate_pending<M: Engine<C>, C: ?Sized>(machine: &mut M, context: &mut C) {
    if M::HAS_DELAY_EXPRESSIONS
        && M::timers(machine)
            .iter()
            .any(|left| (CAPPED..=PENDING).contains(left))
    {
        for (timer, row) in M::TIMERS.iter().enumerate() {
            if machine.is_in(row.state) {
                evaluate(machine, timer, context);
            }
        }
    }
}

#[inline]
pub(super) fn next_deadline<M: Storage>(machine: &M) -> Option<Duration> {
    let next = M::timers(machine).iter().copied().min()?;
    (next < PENDING).then(|| Duration::from_nanos(next))
}

/// `share` must not pass the next deadline.
#[inline]
pub(super) fn advance<M: Storage>(machine: &mut M, share: Duration) {
    let nanos = u64::try_from(share.as_nanos()).unwrap_or(u64::MAX);
    for left in M::timers_mut(machine) {
        if *left < PENDING {
            *left -= nanos;
        }
    }
    for (clock, &state) in M::CLOCKS.iter().enumerate() {
        if machine.is_in(state) {
            let elapsed = &mut M::clocks_mut(machine)[clock];
            *elapsed = elapsed.saturating_add(nanos);
        }
    }
}

#[inline]
pub(super) fn spend<M: Storage>(machine: &mut M, timer: usize) {
    M::timers_mut(machine)[M::TIMERS[timer].slot] = IDLE;
}

/// The first timer of an active state that has run out.
#[inline]
pub(super) fn due<M: Storage>(machine: &mut M) -> Option<usize> {
    // A plain scan: `contains` is tuned for long slices, and this one has a slot or two.
    #[allow(clippy::manual_contains)]
    if !M::timers(machine).iter().any(|&left| left == 0) {
        return None;
    }
    let found = M::TIMERS
        .iter()
        .position(|timer| M::timers(machine)[timer.slot] == 0 && machine.is_in(timer.state));
    if found.is_none() {
        // The state that set it was overwritten through `state_mut`.
        M::timers_mut(machine)
            .iter_mut()
            .filter(|left| **left == 0)
            .for_each(|left| *left = IDLE);
    }
    found
}
