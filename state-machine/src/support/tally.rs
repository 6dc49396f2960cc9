//! Adds the rounds of a call up to its outcome, and tells its observer of them.

use super::changes::{self, Cause};
use super::failure::Failure;
use super::observer::Observer;
use super::queue::{Queue, Verdict};
use super::report::Report;
use super::storage::{Events, Storage, is_in};
use crate::Outcome;

pub struct Tally<Id, F> {
    observer: F,
    outcome: Outcome<Id>,
    /// Whether a rule has acted since the call's own event came, and whether one has changed the state.
    has_acted: bool,
    has_moved: bool,
}

impl<Id: Copy, O: Observer<Id>> Tally<Id, O> {
    #[inline]
    pub fn new(observer: O) -> Self {
        Self {
            observer,
            outcome: Outcome::Ignored,
            has_acted: false,
            has_moved: false,
        }
    }

    #[inline]
    #[allow(clippy::unused_self, reason = "only without the feature `inspect`")]
    pub fn new_queue<'e, M: Events<'e>, F: Failure>(&mut self) -> Queue<'e, M, F> {
        Queue::new(
            #[cfg(feature = "inspect")]
            self.observer.probe(),
        )
    }

    #[inline]
    pub fn outcome<'e, M: Events<'e, Id = Id>, F>(&self, queue: &Queue<'e, M, F>) -> Outcome<Id> {
        let outcome = match self.outcome {
            _ if self.is_cut_off(queue) => Outcome::CutOff,
            Outcome::Ignored if M::HOLDS_MACHINES && queue.inner_ran => Outcome::Stayed,
            outcome => outcome,
        };
        crate::__trace!(queue, returns(&outcome));
        outcome
    }

    #[inline]
    pub fn is_cut_off<'e, M: Events<'e>, F>(&self, queue: &Queue<'e, M, F>) -> bool {
        matches!(self.outcome, Outcome::CutOff)
            || ((M::HOLDS_MACHINES || M::HAS_VERDICTS) && queue.has_dropped_work)
    }

    pub fn cut_off(&mut self) {
        self.outcome = Outcome::CutOff;
    }

    /// Forgets what became of the events that the start raised.
    #[inline]
    pub fn begin_event<'e, M: Events<'e>, F>(&mut self, queue: &mut Queue<'e, M, F>) {
        queue.verdict = Verdict::Ignored;
        self.has_acted = false;
        self.has_moved = false;
    }

    /// What became of the call's own event, right after its round.
    #[inline]
    pub fn verdict<'e, M: Events<'e>, F>(&self, queue: &Queue<'e, M, F>) -> Verdict {
        if M::HAS_VERDICTS && !self.has_acted {
            queue.verdict
        } else {
            Verdict::Ignored
        }
    }

    #[inline]
    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    #[inline]
    pub fn snapshot<M: Storage<Id = Id>>(&self, machine: &M) -> Option<M::Variants> {
        self.observer.watches().then(|| changes::snapshot(machine))
    }

    /// Reports every active state, for a start or a reset.
    #[inline]
    pub fn report_all<M: Storage<Id = Id>>(&mut self, machine: &M, entered: bool) {
        if let Some(active) = self.snapshot(machine) {
            changes::report::<M>(active, entered, &|_| Some(Cause(None)), &mut self.observer);
        }
    }

    /// Adds a round, and tells whether any rule ran in it.
    #[inline]
    pub fn note<'e, M: Events<'e, Id = Id>, F: Failure>(
        &mut self,
        machine: &M,
        queue: &mut Queue<'e, M, F>,
        before: Option<M::Variants>,
        report: &impl Report<Id>,
    ) -> bool {
        let firing = queue.firing;
        if let Some(before) = before {
            let cause = |state| changes::cause_in::<M>(report, firing, state);
            changes::report::<M>(before, false, &cause, &mut self.observer);
            changes::report::<M>(changes::snapshot(machine), true, &cause, &mut self.observer);
        }
        let mut ran = false;
        report.each(firing, |round, _| {
            ran = true;
            if let Outcome::Changed { from, to } = round {
                self.observer.moved(from, to);
                self.has_moved = true;
                queue.recall_deferred(machine);
            } else if M::HOLDS_MACHINES && queue.idle_forwards > 0 {
                queue.idle_forwards -= 1;
                return;
            }
            self.has_acted = true;
            self.outcome = match (self.outcome, round) {
                (Outcome::Ignored | Outcome::Stayed, _) => round,
                (Outcome::Changed { from, to: passed }, Outcome::Changed { to, .. })
                    if !is_in(machine, passed) =>
                {
                    Outcome::Changed { from, to }
                }
                (so_far, _) => so_far,
            };
        });
        if M::HOLDS_MACHINES && ran {
            queue.count_round();
        }
        ran
    }
}
