//! What a call carries from round to round: the events that wait for their turn, and what its
//! rules have to tell it. It lives on the stack of the call.

use core::ops::Range;
use core::time::Duration;

use super::failure::{Absorb, CannotFail, Failed, Failure, MayFail};
use super::slots::{self, Slots};
use super::storage::{Events, Signal, SignalOf};
use crate::Outcome;
#[cfg(feature = "inspect")]
use crate::inspect::__support::Probe;

/// What became of an event, from the least telling to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Ignored,
    Rejected,
    Deferred,
    Ran,
    CutOff,
}

impl Verdict {
    #[inline]
    pub fn of<Id>(outcome: &Outcome<Id>) -> Self {
        match outcome {
            Outcome::Changed { .. } | Outcome::Stayed => Self::Ran,
            Outcome::Ignored => Self::Ignored,
            Outcome::Rejected => Self::Rejected,
            Outcome::Deferred => Self::Deferred,
            Outcome::CutOff => Self::CutOff,
        }
    }
}

/// What a machine can tell the machine that one of its states holds.
pub enum Order<Event> {
    Start,
    Stop,
    Pause,
    Resume,
    /// Do what needs no time, which includes the timers that are due.
    Wake,
    /// Let this much time go by. It ends at the next deadline or before.
    Pass(Duration),
    Send(Event),
}

pub struct Command<Event> {
    pub order: Order<Event>,
    /// The inner machine has failed earlier in this call. It forgets which rule that was between
    /// orders, so it passes over every `always` rule that has a `try`.
    pub has_failed: bool,
}

#[allow(clippy::struct_excessive_bools, reason = "each is a separate fact")]
pub struct Queue<'e, M: Events<'e>, F = CannotFail> {
    slots: M::Queue,
    len: usize,
    pub overflowed: bool,
    /// Which transition is running, as the first column of `Storage::FIRINGS` has it.
    pub firing: u32,
    /// What became of the round's event, if no rule acted on it.
    pub verdict: Verdict,
    /// How many `forward` rules of this round found an inner machine with nothing to do.
    pub idle_forwards: usize,
    pub inner_ran: bool,
    /// Changes whenever a rule runs, here or in an inner machine.
    pub rounds_run: u32,
    /// An inner machine was cut off, or `defer` had no room.
    pub has_dropped_work: bool,
    /// The hooks that run are those of a pause or a resume, which must leave the machine as it is.
    pub carries_on: bool,
    /// The deferred events that have not been sent since the state changed.
    due: Range<usize>,
    /// The event of this round is a deferred one, taken from just before `due`.
    pub(crate) is_resending: bool,
    pub failure: F,
    failed: M::Failed,
    /// See [`Command::has_failed`].
    pub failed_earlier: bool,
    /// The place in `failed` of the inner machine that has the last command.
    commanded: usize,
    #[cfg(feature = "inspect")]
    pub probe: Probe,
}

impl<'e, M: Events<'e>, F: Failure> Queue<'e, M, F> {
    #[inline]
    pub fn new(#[cfg(feature = "inspect")] probe: Probe) -> Self {
        Self {
            slots: Slots::empty(),
            len: 0,
            overflowed: false,
            firing: 0,
            verdict: Verdict::Ignored,
            idle_forwards: 0,
            inner_ran: false,
            rounds_run: 0,
            has_dropped_work: false,
            carries_on: false,
            due: 0..0,
            is_resending: false,
            failure: F::none(),
            failed: Slots::empty(),
            failed_earlier: false,
            commanded: 0,
            #[cfg(feature = "inspect")]
            probe,
        }
    }

    pub fn clear(&mut self) {
        self.slots = Slots::empty();
        self.len = 0;
        self.overflowed = false;
        self.due = 0..0;
    }

    pub fn raise(&mut self, event: M::Event) {
        self.push(Signal::Event(event));
    }

    pub fn raise_internal(&mut self, event: M::Internal) {
        self.push(Signal::Internal(event));
    }

    /// Queues `done` for a group. If it `replaces`, one that is waiting for that group is dropped.
    pub fn finish(&mut self, group: M::Id, replaces: bool) {
        let same = |slot: &Option<_>| matches!(slot, Some(Signal::Done(id)) if *id == group);
        if replaces && let Some(position) = self.slots.as_mut().iter().position(same) {
            self.remove(position);
        }
        self.push(Signal::Done(group));
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn pop(&mut self) -> Option<SignalOf<'e, M>> {
        if self.len == 0 { None } else { self.remove(0) }
    }

    fn push(&mut self, signal: SignalOf<'e, M>) {
        match self.slots.as_mut().get_mut(self.len) {
            Some(slot) => {
                *slot = Some(signal);
                self.len += 1;
            }
            None => self.overflowed = true,
        }
    }

    fn remove(&mut self, position: usize) -> Option<SignalOf<'e, M>> {
        self.len -= 1;
        slots::remove(&mut self.slots.as_mut()[..=self.len], position)
    }

    #[inline]
    pub fn reject(&mut self) {
        self.verdict = Verdict::Rejected;
    }

    /// Keeps the round's event. One that was kept before gets its place back.
    pub fn defer(&mut self, machine: &mut M, event: M::Deferred) {
        let kept = M::deferred_mut(machine);
        let count = slots::count(kept);
        if count == kept.len() {
            self.has_dropped_work = true;
            return;
        }
        kept[count] = Some(event);
        self.verdict = Verdict::Deferred;
        if self.is_resending {
            kept[self.due.start..=count].rotate_right(1);
            self.due = self.due.start + 1..self.due.end + 1;
        }
    }

    /// After a change of state, every deferred event is to be sent anew.
    #[inline]
    pub fn recall_deferred(&mut self, machine: &M) {
        self.due = 0..slots::count(M::deferred(machine));
    }

    /// Takes the next deferred event that is due. Call [`end_resend`](Self::end_resend) after its round.
    #[inline]
    pub fn begin_resend(&mut self, machine: &mut M) -> Option<SignalOf<'e, M>> {
        if M::deferred(machine).is_empty() || self.due.is_empty() {
            return None;
        }
        self.due.end -= 1;
        self.is_resending = true;
        // It stands for a call of its own, so one that fails does not doom the others.
        for failed in self.failed.as_mut().iter_mut().flatten() {
            *failed = Failed::Earlier;
        }
        M::resent(slots::remove(M::deferred_mut(machine), self.due.start)?)
    }

    #[inline]
    pub fn end_resend(&mut self) {
        self.is_resending = false;
    }

    /// `place` is the inner machine's among the things that can fail, if this table can.
    #[inline]
    pub fn command<Event>(&mut self, place: usize, order: Order<Event>) -> Command<Event> {
        self.commanded = place;
        let has_failed = self.failed.as_mut().get(place).is_some_and(Option::is_some);
        Command {
            order,
            has_failed: has_failed || self.failed_earlier,
        }
    }

    /// Notes what an inner machine made of an order.
    #[inline]
    pub fn hear<Inner>(&mut self, is_forward: bool, (verdict, failure): (Verdict, Inner))
    where
        F: Absorb<Inner>,
    {
        if self.failure.absorb(failure) {
            self.failed.as_mut()[self.commanded] = Some(Failed::Now);
        }
        if verdict == Verdict::Ran {
            self.inner_ran = true;
            self.count_round();
        }
        self.has_dropped_work |= verdict == Verdict::CutOff;
        if is_forward && verdict < Verdict::Ran {
            self.idle_forwards += 1;
            self.verdict = self.verdict.max(verdict);
        }
    }

    #[inline]
    pub(super) fn count_round(&mut self) {
        self.rounds_run = self.rounds_run.wrapping_add(1);
    }

    /// Whether the rule with this `try` is to fail without running it.
    #[inline]
    pub fn has_failed(&self, attempt: usize) -> bool {
        self.failed.as_ref()[attempt] == Some(Failed::Now)
    }

    /// Whether the `always` rule with this `try` is still to be tried in this call.
    #[inline]
    pub fn may_try(&self, attempt: usize) -> bool {
        !self.failed_earlier && self.failed.as_ref()[attempt].is_none()
    }

    /// How many rules have failed in this call.
    #[inline]
    pub fn failures(&self) -> usize {
        self.failed.as_ref().iter().flatten().count()
    }
}

impl<'e, M: Events<'e>, E> Queue<'e, M, MayFail<E>> {
    pub fn fail(&mut self, attempt: usize, error: E) {
        self.failed.as_mut()[attempt] = Some(Failed::Now);
        self.failure.note(error);
    }
}
