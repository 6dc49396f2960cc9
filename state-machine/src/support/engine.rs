//! What the macro writes for each table. Nothing here takes `self`, so that none of it shows among
//! a machine's methods.

use core::time::Duration;

use super::queue::{self, Signals, Slots};
use super::rows::{HistoryRow, TimerRow};
use crate::{Chart, Outcome, Refusal, StateId, chart};

pub type Queue<M> = queue::Queue<<M as Storage>::Queue>;

#[inline]
pub(crate) fn described<M: Storage>(id: M::Id) -> chart::State<'static> {
    M::DESCRIPTION.state(id.index())
}

/// A machine's data, and what can be done with it without the context.
pub trait Storage: Sized + 'static {
    type State;
    type Id: StateId;
    type Event;
    /// An id, or a value of any of the state enums.
    type Target;
    type Report: Report<Self::Id>;
    /// The events that only `then` can raise.
    type Internal;
    type Queue: Signals<Event = Self::Event, Internal = Self::Internal, Id = Self::Id>;
    /// A place for each region's variant.
    type Variants: Slots<Self::Id>;

    const DESCRIPTION: Chart<'static>;
    /// The number of state enums.
    const REGIONS: usize;
    /// Whether `always`, `then` or `done` can carry a step on.
    const SETTLES: bool;
    const HAS_UPDATE_HOOKS: bool;
    const HAS_DELAY_EXPRESSIONS: bool;
    /// Sorted rows of five little-endian numbers of three bytes: a firing, the first leaf that takes
    /// it and the one after the last, its rule, and its domain. States count from 1, and 0 is the machine.
    const FIRINGS: &'static [u8];
    /// In the order in which timers that are due together fire.
    const TIMERS: &'static [TimerRow<Self::Id>];
    /// The states that `elapsed!` asks about.
    const CLOCKS: &'static [Self::Id];
    const HISTORY: &'static [HistoryRow<Self::Id>];

    fn initial_state() -> Self::State;
    /// A machine with no timer running and no history.
    fn holding(state: Self::State, started: bool) -> Self;
    fn current(machine: &Self) -> &Self::State;
    fn started(machine: &Self) -> bool;
    fn id_of(state: &Self::State) -> Self::Id;
    fn state_target(state: Self::State) -> Self::Target;
    fn id_target(id: Self::Id) -> Self::Target;

    /// The leaf or parallel state that a region's enum holds, if the region is active.
    #[inline]
    fn variant(machine: &Self, _region: usize) -> Option<Self::Id> {
        Some(Self::id_of(Self::current(machine)))
    }

    fn timers(_machine: &Self) -> &[u64] {
        &[]
    }

    fn timers_mut(_machine: &mut Self) -> &mut [u64] {
        &mut []
    }

    fn clocks(_machine: &Self) -> &[u64] {
        &[]
    }

    fn clocks_mut(_machine: &mut Self) -> &mut [u64] {
        &mut []
    }

    fn history(_machine: &Self) -> &[Option<Self::Id>] {
        &[]
    }

    fn history_mut(_machine: &mut Self) -> &mut [Option<Self::Id>] {
        &mut []
    }

    /// The data of states that history may return to.
    fn kept(_machine: &Self) -> &[Option<Self::Target>] {
        &[]
    }

    fn kept_mut(_machine: &mut Self) -> &mut [Option<Self::Target>] {
        &mut []
    }
}

/// A machine's rules and hooks. Each function is one round: it queues what should follow.
pub trait Engine<C: ?Sized>: Storage {
    /// Marks the machine as started and enters its state.
    fn enter_all(machine: &mut Self, context: &mut C, queue: &mut Queue<Self>);

    fn exit_all(machine: &mut Self, context: &mut C, queue: &mut Queue<Self>);

    fn on_event(
        event: Self::Event,
        machine: &mut Self,
        context: &mut C,
        queue: &mut Queue<Self>,
    ) -> Self::Report;

    fn on_change(
        target: Self::Target,
        machine: &mut Self,
        context: &mut C,
        queue: &mut Queue<Self>,
    ) -> Result<Outcome<Self::Id>, Refusal<Self::Id>>;

    #[inline]
    fn on_internal(
        _: Self::Internal,
        _: &mut Self,
        _: &mut C,
        _: &mut Queue<Self>,
    ) -> Self::Report {
        Report::nothing()
    }

    #[inline]
    fn on_always(_: &mut Self, _: &mut C, _: &mut Queue<Self>) -> Self::Report {
        Report::nothing()
    }

    #[inline]
    fn on_done(_group: Self::Id, _: &mut Self, _: &mut C, _: &mut Queue<Self>) -> Self::Report {
        Report::nothing()
    }

    #[inline]
    fn on_timer(_timer: usize, _: &mut Self, _: &mut C, _: &mut Queue<Self>) -> Self::Report {
        Report::nothing()
    }

    fn on_update(dt: Duration, machine: &mut Self, context: &mut C, queue: &mut Queue<Self>);

    /// Evaluates the expression of an `after(expr)` whose state is active.
    fn delay(machine: &Self, timer: usize, context: &mut C) -> Duration;
}

/// What one round did.
pub trait Report<Id> {
    fn nothing() -> Self;
    /// Tells of each rule that ran, as `Changed` or `Stayed`, with its firing. `last` is the queue's.
    fn each(&self, last: u32, tell: impl FnMut(Outcome<Id>, u32));
}

/// Without regions a round runs one rule at most.
impl<Id: Copy> Report<Id> for Outcome<Id> {
    #[inline]
    fn nothing() -> Self {
        Self::Ignored
    }

    #[inline]
    fn each(&self, last: u32, mut tell: impl FnMut(Outcome<Id>, u32)) {
        if !matches!(self, Self::Ignored) {
            tell(*self, last);
        }
    }
}
