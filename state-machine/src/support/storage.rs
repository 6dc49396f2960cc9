//! A machine's data, as the macro describes it. Nothing here takes `self`, so that none of it shows
//! among a machine's methods.

use core::time::Duration;

use super::failure::Failed;
use super::report::Report;
use super::rows::{HistoryRow, PausedRow, TimerRow};
use super::slots::Slots;
use crate::chart::{Chart, Kind, State};
#[cfg(feature = "inspect")]
use crate::inspect::__support::{Questions, Subject, Value};
use crate::{Outcome, StateId};

/// What can be done with a machine without its context.
pub trait Storage: Sized {
    type State;
    type Id: StateId;
    /// An id, or a value of any of the state enums.
    type Target;
    type Report: Report<Self::Id>;
    /// A place for each region's variant.
    type Variants: Slots<Self::Id>;
    /// The struct of its variables, or `()`.
    type Vars: Copy;
    /// An event that `defer` keeps, or `()`.
    type Deferred;

    #[cfg(feature = "inspect")]
    type Style;

    #[cfg(feature = "inspect")]
    const QUESTIONS: Questions;
    const DESCRIPTION: Chart<'static>;
    /// The number of state enums.
    const REGIONS: usize;
    /// Whether `always`, `then`, `done` or `defer` can carry a step on.
    const SETTLES: bool;
    const HAS_UPDATE_HOOKS: bool;
    /// Whether an `update` hook has a `set`.
    const UPDATE_HOOKS_SET: bool = false;
    const HAS_DELAY_EXPRESSIONS: bool;
    const HOLDS_MACHINES: bool = false;
    /// It has a top-level `final` state, but gets there only if it is sent an event or a change.
    const NEEDS_EVENTS: bool = false;
    /// Whether an event that no rule takes can have another outcome than `Ignored`.
    const HAS_VERDICTS: bool = false;
    /// Sorted [`rows`](super::rows): a firing, the first leaf that takes it and the one
    /// after the last, its rule, and its domain. States count from 1, and 0 is the machine.
    const FIRINGS: &'static [u8];
    /// Sorted [`rows`](super::rows) of what each leaf tries, in order: see
    /// [`Candidate`](super::candidates::Candidate).
    const CANDIDATES: &'static [u8];
    /// Where the questions of `change_state` begin among the candidates.
    const FIRST_CHANGE: usize;
    /// In the order in which timers that are due together fire.
    const TIMERS: &'static [TimerRow<Self::Id>];
    /// The states that `elapsed!` asks about.
    const CLOCKS: &'static [Self::Id];
    const HISTORY: &'static [HistoryRow<Self::Id>];
    /// The groups that a rule resumes.
    const PAUSED: &'static [PausedRow<Self::Id>] = &[];

    /// A machine in its initial state, whose entry hooks have not run.
    fn fresh() -> Self;
    /// A machine with no timer running and no history. Its groups have their default data.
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

    fn vars_mut(_machine: &mut Self) -> Option<&mut Self::Vars> {
        None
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

    /// The timers and clocks of the groups in [`PAUSED`](Self::PAUSED), as they were left.
    fn paused(_machine: &Self) -> &[u64] {
        &[]
    }

    fn paused_mut(_machine: &mut Self) -> &mut [u64] {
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

    /// The oldest first, with no gaps.
    fn deferred(_machine: &Self) -> &[Option<Self::Deferred>] {
        &[]
    }

    fn deferred_mut(_machine: &mut Self) -> &mut [Option<Self::Deferred>] {
        &mut []
    }

    /// Notes that a call has begun or ended. Only an `async` call can do one without the other.
    #[inline]
    fn set_in_call(_machine: &mut Self, _is_in_call: bool) {}

    #[cfg(feature = "inspect")]
    fn visit_vars(machine: &Self, visit: &mut dyn FnMut(Value));

    /// The active states that hold a machine, and their machines.
    #[cfg(feature = "inspect")]
    fn visit_inner(machine: &Self, visit: &mut dyn FnMut(usize, &dyn Subject));

    /// The earliest deadline of the inner machines.
    #[inline]
    fn inner_deadline(_machine: &Self) -> Option<Duration> {
        None
    }

    /// The next state whose inner machine has finished. It gives each of them once.
    #[inline]
    fn take_finished(_machine: &mut Self) -> Option<Self::Id> {
        None
    }
}

/// A machine's events, whose payloads may borrow for `'e`.
pub trait Events<'e>: Storage {
    type Event;
    /// The events that only `then` can raise.
    type Internal;
    type Queue: Slots<SignalOf<'e, Self>>;
    /// A place for each rule with a `try` and then each inner machine, which is filled once that has failed.
    type Failed: Slots<Failed>;

    /// The position of the event in the table.
    fn column(event: &Self::Event) -> usize;

    #[cfg(feature = "inspect")]
    fn debug_event(event: &Self::Event) -> Option<&dyn core::fmt::Debug>;

    /// Its position in the table, and its `Debug` if it has one.
    #[cfg(feature = "inspect")]
    fn describe_internal(event: &Self::Internal) -> (usize, Option<&dyn core::fmt::Debug>);

    fn resent(_event: Self::Deferred) -> Option<SignalOf<'e, Self>> {
        None
    }
}

/// What can wait for its round.
pub enum Signal<Event, Internal, Id> {
    Event(Event),
    Internal(Internal),
    Done(Id),
}

pub type OutcomeOf<M> = Outcome<<M as Storage>::Id>;

pub type SignalOf<'e, M> =
    Signal<<M as Events<'e>>::Event, <M as Events<'e>>::Internal, <M as Storage>::Id>;

#[inline]
pub(crate) fn described<M: Storage>(id: M::Id) -> State<'static> {
    M::DESCRIPTION.state(id.index())
}

#[inline]
pub fn id<M: Storage>(machine: &M) -> M::Id {
    M::id_of(M::current(machine))
}

#[inline]
pub fn is_in<M: Storage>(machine: &M, id: M::Id) -> bool {
    let state = described::<M>(id);
    M::variant(machine, state.region())
        .is_some_and(|variant| state.contains(described::<M>(variant)))
}

#[inline]
pub fn active<M: Storage>(machine: &M) -> impl Iterator<Item = M::Id> {
    (0..M::REGIONS)
        .filter_map(|region| M::variant(machine, region))
        .filter(|&id| is_leaf::<M>(id))
}

/// For the variant of a region, which is never a group.
#[inline]
pub fn is_leaf<M: Storage>(variant: M::Id) -> bool {
    described::<M>(variant).kind() != Kind::Parallel
}

#[inline]
pub fn is_finished<M: Storage>(machine: &M) -> bool {
    let state = described::<M>(id(machine));
    state.kind() == Kind::Final && state.parent().is_none()
}
