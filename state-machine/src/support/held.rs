//! A machine that a state of another machine holds.
//!
//! `Machine` and `Drive` build on these traits, so that a generic table can hold any machine. Their
//! items begin with `held`, to stay clear of the names in a user's own bounds.

use core::cmp::Ordering;
use core::future::{Ready, ready};
use core::hash::{Hash, Hasher};
use core::time::Duration;

use super::engine::Engine;
use super::failure::{Absorb, Failure};
use super::queue::{Command, Order, Queue, Verdict};
use super::step::Step;
use super::storage::{Events, Storage, is_finished};
use super::timers;
use crate::Chart;
#[cfg(feature = "inspect")]
use crate::inspect::__support::{Explanation, Probe, Subject, Survey};

/// What the outer machine remembers of an inner one.
#[derive(Clone, Copy, Debug, Eq)]
pub enum Stage {
    Running,
    /// `resume` has brought it back, and its entry hooks are still to run. If that call never ends,
    /// they never do, and so this compares and is saved as `Running`.
    Resumed,
    /// Its `done` has come.
    Done,
}

impl PartialEq for Stage {
    fn eq(&self, other: &Self) -> bool {
        self.is_done() == other.is_done()
    }
}

impl PartialOrd for Stage {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Stage {
    fn cmp(&self, other: &Self) -> Ordering {
        self.is_done().cmp(&other.is_done())
    }
}

impl Hash for Stage {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.is_done().hash(hasher);
    }
}

impl Stage {
    fn is_done(self) -> bool {
        matches!(self, Self::Done)
    }

    /// Whether the machine has just been resumed. It is running from here on.
    pub fn take_resumed(&mut self) -> bool {
        let is_resumed = matches!(self, Self::Resumed);
        if is_resumed {
            *self = Self::Running;
        }
        is_resumed
    }

    /// Whether its `done` had yet to come.
    pub fn finish(&mut self) -> bool {
        core::mem::replace(self, Self::Done) != Self::Done
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a machine, so a `machine` state cannot hold it",
    label = "expected a type that `state_machine!` made",
    note = "a generic machine is one only under its bounds, such as `B: Machine` for a `B` that it holds",
    note = "to keep other data in a state, remove `machine` before the state's name"
)]
pub trait Holdable: Sized {
    #[cfg(feature = "inspect")]
    type HeldStyle;

    const HELD_CHART: Chart<'static>;
    const HELD_NEEDS_EVENTS: bool;

    fn held_unstarted() -> Self;
    fn held_is_finished(machine: &Self) -> bool;
    fn held_deadline(machine: &Self) -> Option<Duration>;
    #[cfg(feature = "inspect")]
    fn held_subject(machine: &Self) -> &dyn Subject;
}

#[diagnostic::do_not_recommend]
impl<M: Storage> Holdable for M {
    #[cfg(feature = "inspect")]
    type HeldStyle = M::Style;

    const HELD_CHART: Chart<'static> = M::DESCRIPTION;
    const HELD_NEEDS_EVENTS: bool = M::NEEDS_EVENTS;

    #[inline]
    fn held_unstarted() -> M {
        M::fresh()
    }

    #[inline]
    fn held_is_finished(machine: &M) -> bool {
        is_finished(machine)
    }

    #[inline]
    fn held_deadline(machine: &M) -> Option<Duration> {
        timers::next_deadline(machine)
    }

    #[cfg(feature = "inspect")]
    fn held_subject(machine: &M) -> &dyn Subject {
        machine
    }
}

#[diagnostic::on_unimplemented(
    message = "the inner machine `{Self}` cannot be run from here",
    label = "this state holds it",
    note = "a generic parameter needs a bound that names what it is lent, such as `B: Drive<Context>`",
    note = "an `async machine` can be held only by an `async machine`, and not as a generic parameter"
)]
pub trait Held<'e, C: ?Sized>: Holdable {
    type HeldEvent;
    type HeldFailure;

    fn held_obey(
        machine: &mut Self,
        command: Command<Self::HeldEvent>,
        context: &mut C,
        #[cfg(feature = "inspect")] probe: Probe,
    ) -> (Verdict, Self::HeldFailure);

    #[cfg(feature = "inspect")]
    fn held_explain(machine: &Self, context: &mut C) -> Explanation;
}

#[diagnostic::do_not_recommend]
impl<'e, C: ?Sized, M: Engine<'e, C>> Held<'e, C> for M {
    type HeldEvent = M::Event;
    type HeldFailure = M::Failure;

    #[inline]
    fn held_obey(
        machine: &mut M,
        command: Command<M::Event>,
        context: &mut C,
        #[cfg(feature = "inspect")] probe: Probe,
    ) -> (Verdict, M::Failure) {
        #[cfg(not(feature = "inspect"))]
        let probe = super::observer::Unobserved;
        let mut step = Step::new(machine, context, probe);
        (step.obey(command), step.end())
    }

    #[cfg(feature = "inspect")]
    fn held_explain(machine: &M, context: &mut C) -> Explanation {
        let mut survey = Survey::new(machine);
        while let Some(transition) = survey.next_transition() {
            survey.hear(M::passes(transition, None, machine, context));
        }
        M::explain_inner(machine, context, &mut survey);
        survey.end()
    }
}

/// Gives an order to an inner machine. Rustc shows this name if the context has the wrong type.
#[inline]
pub fn lend_the_context_or_what_follows_with<
    'inner,
    'outer,
    Inner,
    C,
    Event,
    InnerFailure,
    Outer,
    F,
>(
    inner: &mut Inner,
    context: &mut C,
    command: Command<Event>,
    queue: &mut Queue<'outer, Outer, F>,
    #[cfg(feature = "inspect")] probe: Probe,
) where
    Inner: Held<'inner, C, HeldEvent = Event, HeldFailure = InnerFailure>,
    C: ?Sized,
    Outer: Events<'outer>,
    F: Failure + Absorb<InnerFailure>,
{
    let is_forward = matches!(command.order, Order::Send(_));
    let reply = Inner::held_obey(
        inner,
        command,
        context,
        #[cfg(feature = "inspect")]
        probe,
    );
    queue.hear(is_forward, reply);
}

/// An `async` machine gives orders through this method. If the inner machine is `async` too, it has
/// a method of its own by this name, which rustc prefers.
pub trait Awaited: Sized {
    #[inline]
    fn __obey<'e, C: ?Sized, Event, F>(
        &mut self,
        command: Command<Event>,
        context: &mut C,
        #[cfg(feature = "inspect")] probe: Probe,
    ) -> Ready<(Verdict, F)>
    where
        Self: Held<'e, C, HeldEvent = Event, HeldFailure = F>,
    {
        ready(Self::held_obey(
            self,
            command,
            context,
            #[cfg(feature = "inspect")]
            probe,
        ))
    }

    #[cfg(feature = "inspect")]
    fn __explain<'e, C: ?Sized>(&self, context: &mut C) -> Ready<Explanation>
    where
        Self: Held<'e, C>,
    {
        ready(Self::held_explain(self, context))
    }
}

impl<M: Holdable> Awaited for M {}
