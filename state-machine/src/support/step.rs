//! One call on a machine, run to completion.
//!
//! Proofs follow the same order of rounds, which `Phase` in the compiler's `interpret` states for them.

use core::time::Duration;

use super::changes::{self, Cause};
use super::engine::{Engine, Queue, Report};
use super::observer::Observer;
use super::queue::Signal;
use super::timers;
use crate::limits::{ROUNDS_PER_STEP, TIMERS_PER_UPDATE};
use crate::{Machine, Outcome, Refusal};

pub struct Step<'a, M: Engine<C>, C: ?Sized, F> {
    machine: &'a mut M,
    context: &'a mut C,
    observer: F,
    queue: Queue<M>,
    outcome: Outcome<M::Id>,
}

impl<'a, M: Engine<C>, C: ?Sized, F: Observer<M::Id>> Step<'a, M, C, F> {
    #[inline]
    pub fn new(machine: &'a mut M, context: &'a mut C, observer: F) -> Self {
        Self {
            machine,
            context,
            observer,
            queue: Queue::<M>::new(),
            outcome: Outcome::Ignored,
        }
    }

    #[inline]
    pub fn start(mut self) -> Outcome<M::Id> {
        self.ensure_started();
        self.outcome
    }

    pub fn reset(mut self) -> Outcome<M::Id> {
        if M::started(self.machine) {
            // What exit hooks queue was meant for the run that ends here.
            M::exit_all(self.machine, self.context, &mut Queue::<M>::new());
            self.report_all(false);
        }
        *self.machine = M::unstarted();
        if M::started(self.machine) {
            self.report_all(true);
        }
        self.start()
    }

    #[inline]
    pub fn send(mut self, event: M::Event) -> Outcome<M::Id> {
        self.ensure_started();
        self.round(|machine, context, queue| M::on_event(event, machine, context, queue));
        self.settle();
        self.outcome
    }

    #[inline]
    pub fn change(mut self, target: M::Target) -> Result<Outcome<M::Id>, Refusal<M::Id>> {
        self.ensure_started();
        let before = self.snapshot();
        let changed = M::on_change(target, self.machine, self.context, &mut self.queue)?;
        self.note(before, &changed);
        self.settle();
        Ok(self.outcome)
    }

    #[inline]
    pub fn update(mut self, dt: Duration) -> Outcome<M::Id> {
        self.ensure_started();
        timers::evaluate_pending(self.machine, self.context);
        // The game may have changed the context since the last call.
        self.settle();

        let mut left = dt;
        for deadlines_met in 0.. {
            let share = timers::next_deadline(self.machine).map_or(left, |next| next.min(left));
            // Hooks get no empty shares, but they do hear of every update.
            if !share.is_zero() || (dt.is_zero() && deadlines_met == 0) {
                left = left.saturating_sub(share);
                self.pass(share);
            }
            let due = timers::due(self.machine);
            if due.is_none() && left.is_zero() {
                break;
            }
            if deadlines_met == TIMERS_PER_UPDATE {
                return Outcome::CutOff;
            }
            if let Some(timer) = due {
                timers::spend(self.machine, timer);
                self.round(|machine, context, queue| M::on_timer(timer, machine, context, queue));
                self.settle();
            }
        }
        self.outcome
    }

    #[inline]
    fn pass(&mut self, share: Duration) {
        timers::advance(self.machine, share);
        M::on_update(share, self.machine, self.context, &mut self.queue);
        // Nothing else can change a guard's mind between deadlines.
        if M::HAS_UPDATE_HOOKS || !M::CLOCKS.is_empty() {
            self.settle();
        }
    }

    #[inline]
    fn ensure_started(&mut self) {
        if !M::started(self.machine) {
            M::enter_all(self.machine, self.context, &mut self.queue);
            self.report_all(true);
            self.settle();
        }
    }

    #[inline]
    fn settle(&mut self) {
        if M::SETTLES && !self.comes_to_rest() {
            self.queue = Queue::<M>::new();
            self.outcome = Outcome::CutOff;
        }
    }

    fn comes_to_rest(&mut self) -> bool {
        // The last round only finds that nothing is left to do.
        for _ in 0..=ROUNDS_PER_STEP {
            if self.queue.overflowed {
                return false;
            }
            if self.round(M::on_always) {
                continue;
            }
            let Some(signal) = self.queue.pop() else {
                return true;
            };
            self.round(|machine, context, queue| match signal {
                Signal::Event(event) => M::on_event(event, machine, context, queue),
                Signal::Internal(event) => M::on_internal(event, machine, context, queue),
                Signal::Done(group) => M::on_done(group, machine, context, queue),
            });
        }
        false
    }

    /// Runs a round, and tells whether any rule ran in it.
    #[inline]
    fn round(&mut self, run: impl FnOnce(&mut M, &mut C, &mut Queue<M>) -> M::Report) -> bool {
        let before = self.snapshot();
        let report = run(self.machine, self.context, &mut self.queue);
        self.note(before, &report)
    }

    #[inline]
    fn snapshot(&self) -> Option<M::Variants> {
        self.observer
            .watches()
            .then(|| changes::snapshot(self.machine))
    }

    /// Reports every active state, for a start or a reset.
    #[inline]
    fn report_all(&mut self, entered: bool) {
        if let Some(active) = self.snapshot() {
            changes::report::<M>(active, entered, &|_| Some(Cause(None)), &mut self.observer);
        }
    }

    /// Adds a round to the outcome, and tells the observer of it.
    #[inline]
    fn note(&mut self, before: Option<M::Variants>, report: &impl Report<M::Id>) -> bool {
        let firing = self.queue.firing;
        if let Some(before) = before {
            let cause = |state| changes::cause_in::<M>(report, firing, state);
            changes::report::<M>(before, false, &cause, &mut self.observer);
            changes::report::<M>(
                changes::snapshot(self.machine),
                true,
                &cause,
                &mut self.observer,
            );
        }
        let mut ran = false;
        report.each(firing, |round, _| {
            ran = true;
            if let Outcome::Changed { from, to } = round {
                self.observer.moved(from, to);
            }
            self.outcome = match (self.outcome, round) {
                (Outcome::Ignored | Outcome::Stayed, _) => round,
                (Outcome::Changed { from, to: passed }, Outcome::Changed { to, .. })
                    if !self.machine.is_in(passed) =>
                {
                    Outcome::Changed { from, to }
                }
                (so_far, _) => so_far,
            };
        });
        ran
    }
}

/// A call that cannot be refused.
pub enum Call<Event> {
    Start,
    Reset,
    Send(Event),
    Update(Duration),
}

/// A state with its data, or an id.
pub enum To<M: Machine> {
    State(M::State),
    Id(M::Id),
}

/// Runs a machine for any observer, in code that knows it only as a `Drive`.
pub trait Run<C: ?Sized>: Machine {
    fn run_call(
        machine: &mut Self,
        call: Call<Self::Event>,
        context: &mut C,
        observer: impl Observer<Self::Id>,
    ) -> Outcome<Self::Id>;

    fn run_change(
        machine: &mut Self,
        to: To<Self>,
        context: &mut C,
        observer: impl Observer<Self::Id>,
    ) -> Result<Outcome<Self::Id>, Refusal<Self::Id>>;
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, M: Engine<C>> Run<C> for M {
    #[inline]
    fn run_call(
        machine: &mut M,
        call: Call<M::Event>,
        context: &mut C,
        observer: impl Observer<M::Id>,
    ) -> Outcome<M::Id> {
        let step = Step::new(machine, context, observer);
        match call {
            Call::Start => step.start(),
            Call::Reset => step.reset(),
            Call::Send(event) => step.send(event),
            Call::Update(dt) => step.update(dt),
        }
    }

    #[inline]
    fn run_change(
        machine: &mut M,
        to: To<M>,
        context: &mut C,
        observer: impl Observer<M::Id>,
    ) -> Result<Outcome<M::Id>, Refusal<M::Id>> {
        Step::new(machine, context, observer).change(match to {
            To::State(state) => M::state_target(state),
            To::Id(id) => M::id_target(id),
        })
    }
}
