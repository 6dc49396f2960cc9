//! `after` and `elapsed!`, in whole nanoseconds.
//!
//! A slot holds the time left to a deadline. States that are never active together share slots.

use core::hint::cold_path;
use core::ops::Range;
use core::time::Duration;

pub use super::rows::TimerRow;
use super::storage::{Storage, is_in};
use crate::StateId;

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
        if states.contains(&timer.state.index()) && is_in(machine, timer.state) {
            M::timers_mut(machine)[timer.slot] = timer.start;
        }
    }
}

#[inline]
pub(crate) fn restart<M: Storage>(machine: &mut M) {
    start(machine, 0..usize::MAX);
}

#[inline]
pub fn from_state<M: Storage>(state: M::State) -> M {
    let mut machine = M::holding(state, true);
    restart(&mut machine);
    machine
}

/// Gives the timer of an active state its delay, if it waits for one.
#[inline]
pub fn evaluate<M: Storage>(
    machine: &mut M,
    timer: usize,
    delay: impl FnOnce(usize, &M) -> Duration,
) {
    let row = &M::TIMERS[timer];
    if let Some(cap) = row.cap(M::timers(machine)[row.slot]) {
        M::timers_mut(machine)[row.slot] = countdown(delay(timer, machine)).min(cap);
    }
}

/// A delay still waits after `from_state`, a load, or a panic in an entry hook.
#[inline]
pub fn evaluate_pending<M: Storage>(machine: &mut M, mut delay: impl FnMut(usize, &M) -> Duration) {
    if M::HAS_DELAY_EXPRESSIONS
        && M::timers(machine)
            .iter()
            .any(|left| (CAPPED..=PENDING).contains(left))
    {
        for (timer, row) in M::TIMERS.iter().enumerate() {
            if is_in(machine, row.state) {
                evaluate(machine, timer, &mut delay);
            }
        }
    }
}

/// The next deadline of the timers that run, and of the inner machines.
#[inline]
fn next_running<M: Storage>(machine: &M) -> Option<Duration> {
    let next = M::timers(machine).iter().copied().min();
    let own = next
        .filter(|&next| next < PENDING)
        .map(Duration::from_nanos);
    earlier(own, M::inner_deadline(machine))
}

/// The part of `left` that comes before that deadline.
#[inline]
pub fn share_of<M: Storage>(machine: &M, left: Duration) -> Duration {
    // To make a `Duration` takes a division, which most updates can do without.
    if !M::HOLDS_MACHINES && all_outlast(machine, left) {
        return left;
    }
    next_running(machine).map_or(left, |next| next.min(left))
}

/// Whether an update has nothing to do but [`advance`].
#[inline]
pub fn only_counts_down<M: Storage>(machine: &M, dt: Duration) -> bool {
    if M::SETTLES || M::HAS_UPDATE_HOOKS || M::HOLDS_MACHINES || M::HAS_DELAY_EXPRESSIONS {
        return false;
    }
    let is_idle = M::started(machine) && all_outlast(machine, dt);
    if !is_idle {
        cold_path();
    }
    is_idle
}

#[inline]
fn all_outlast<M: Storage>(machine: &M, time: Duration) -> bool {
    let nanos = nanos(time);
    M::timers(machine).iter().all(|&left| left > nanos)
}

#[inline]
fn nanos(time: Duration) -> u64 {
    u64::try_from(time.as_nanos()).unwrap_or(u64::MAX)
}

/// The next deadline, or zero if only an `update` can tell.
#[inline]
pub fn next_deadline<M: Storage>(machine: &M) -> Option<Duration> {
    let waits = |row: &TimerRow<M::Id>| {
        row.cap(M::timers(machine)[row.slot]).is_some() && is_in(machine, row.state)
    };
    if !M::started(machine) || (M::HAS_DELAY_EXPRESSIONS && M::TIMERS.iter().any(waits)) {
        return Some(Duration::ZERO);
    }
    next_running(machine)
}

#[inline]
pub fn is_inner_due<M: Storage>(machine: &M) -> bool {
    M::inner_deadline(machine) == Some(Duration::ZERO)
}

#[inline]
pub fn earlier(one: Option<Duration>, other: Option<Duration>) -> Option<Duration> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.min(other)),
        _ => one.or(other),
    }
}

/// `share` must not pass the next deadline.
#[inline]
pub fn advance<M: Storage>(machine: &mut M, share: Duration) {
    let nanos = nanos(share);
    for left in M::timers_mut(machine) {
        if *left < PENDING {
            *left -= nanos;
        } else {
            cold_path();
        }
    }
    for (clock, &state) in M::CLOCKS.iter().enumerate() {
        if is_in(machine, state) {
            let elapsed = &mut M::clocks_mut(machine)[clock];
            *elapsed = elapsed.saturating_add(nanos);
        }
    }
}

#[inline]
pub fn spend<M: Storage>(machine: &mut M, timer: usize) {
    M::timers_mut(machine)[M::TIMERS[timer].slot] = IDLE;
}

/// The first timer of an active state that has run out.
#[inline]
pub fn due<M: Storage>(machine: &mut M) -> Option<usize> {
    // A plain scan: `contains` is tuned for long slices, and this one has a slot or two.
    #[allow(clippy::manual_contains)]
    if !M::timers(machine).iter().any(|&left| left == 0) {
        return None;
    }
    let found = M::TIMERS
        .iter()
        .position(|timer| M::timers(machine)[timer.slot] == 0 && is_in(machine, timer.state));
    if found.is_none() {
        // The state that set it was overwritten through `state_mut`.
        M::timers_mut(machine)
            .iter_mut()
            .filter(|left| **left == 0)
            .for_each(|left| *left = IDLE);
    }
    found
}
