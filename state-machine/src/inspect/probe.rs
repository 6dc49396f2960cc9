//! What a call carries, to take notes for its trace. Without a tracer it is empty, and each note
//! costs one test.
#![allow(missing_docs)]

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use core::fmt::{Debug, Display};
use std::sync::{Mutex, MutexGuard};

use super::format::{self, Call};
use super::log::{Cause, Log, Nest, Note};
use super::output::lock;
use super::subject::Subject;
use super::tracer::Tracer;
use crate::Outcome;

#[allow(missing_debug_implementations)]
#[derive(Default)]
pub struct Probe(Option<Attached>);

struct Attached {
    log: Arc<Mutex<Log>>,
    place: Place,
    /// The round that this machine is in.
    round: usize,
}

enum Place {
    Outermost(Tracer),
    /// A position in [`Log::nests`].
    Inner(usize),
}

impl Attached {
    fn nest(&self) -> Option<usize> {
        match self.place {
            Place::Outermost(_) => None,
            Place::Inner(nest) => Some(nest),
        }
    }

    #[cold]
    fn note(&self, note: Note) {
        lock(&self.log).add(self.round, [note]);
    }
}

impl Probe {
    /// For one call.
    #[inline]
    #[must_use]
    pub fn new(tracer: Option<&Tracer>) -> Self {
        Self(tracer.map(|tracer| Attached {
            log: tracer.take_log(),
            place: Place::Outermost(tracer.clone()),
            round: 0,
        }))
    }

    #[inline]
    #[must_use]
    pub fn is_attached(&self) -> bool {
        self.0.is_some()
    }

    /// The call, unless this is an inner machine's part in it.
    #[inline]
    pub(super) fn outermost(&self) -> Option<(&Tracer, &Mutex<Log>)> {
        match &self.0 {
            Some(Attached {
                place: Place::Outermost(tracer),
                log,
                ..
            }) => Some((tracer, log)),
            _ => None,
        }
    }

    /// The first name counts, since one call may go on as another.
    #[inline]
    pub(super) fn begin(&self, call: Call) {
        if let Some((_, log)) = self.outermost() {
            lock(log).call.get_or_insert(call);
        }
    }

    #[inline]
    pub(super) fn returns<Id>(&self, outcome: &Outcome<Id>) {
        if let Some((_, log)) = self.outermost() {
            lock(log).returns(word_for(outcome));
        }
    }

    #[inline]
    pub(super) fn refuses(&self, refusal: impl Display) {
        if let Some((_, log)) = self.outermost() {
            let text = format!("{refusal}");
            let mut log = lock(log);
            log.returns(format::Outcome::Refused);
            log.error.get_or_insert(text);
        }
    }

    /// A whole call, which asks for a state by a name that none has.
    pub fn refuse_name(mut self, machine: &dyn Subject, refusal: impl Display) {
        self.begin(Call::Change);
        self.refuses(refusal);
        self.end(machine);
    }

    #[cfg(feature = "serde")]
    pub(crate) fn tracer(&self) -> Option<&Tracer> {
        self.outermost().map(|(tracer, _)| tracer)
    }

    /// Ends the call, whether or not it has returned.
    #[inline]
    pub(super) fn end(&mut self, machine: &dyn Subject) {
        if let Some(Attached {
            place: Place::Outermost(tracer),
            log,
            ..
        }) = self.0.take()
        {
            tracer.conclude(log, machine);
        }
    }

    #[cold]
    pub(super) fn open(&mut self, cause: Cause, machine: &dyn Subject) {
        let Some(attached) = &mut self.0 else { return };
        let nest = attached.nest();
        let mut log = lock(&attached.log);
        let round = log.open(nest, cause);
        machine.each_leaf(&mut |leaf| log.add(round, [Note::Leaf(leaf)]));
        attached.round = round;
    }

    /// The log, and the round that is open in it.
    #[inline]
    pub(super) fn round(&self) -> Option<(MutexGuard<'_, Log>, usize)> {
        let attached = self.0.as_ref()?;
        Some((lock(&attached.log), attached.round))
    }

    /// For the machine inside this state.
    #[inline]
    #[must_use]
    pub fn inner(&self, holder: usize) -> Self {
        Self(self.0.as_ref().map(|outer| {
            let nests = &mut lock(&outer.log).nests;
            nests.push(Nest {
                outer: outer.nest(),
                holder,
            });
            Attached {
                log: Arc::clone(&outer.log),
                place: Place::Inner(nests.len() - 1),
                round: 0,
            }
        }))
    }
}

/// What generated code calls.
impl Probe {
    #[inline]
    pub fn asks(&self, transition: usize, rule: usize) {
        if let Some(attached) = &self.0 {
            attached.note(Note::Guard { transition, rule });
        }
    }

    /// Always true, so that it can follow a test and its `&&`.
    #[inline]
    #[must_use]
    pub fn picks(&self, transition: usize) -> bool {
        if let Some(attached) = &self.0 {
            attached.note(Note::Picked(transition));
        }
        true
    }

    /// The state that `change_state` asks for.
    #[inline]
    pub fn requests(&self, state: usize) {
        if let Some((mut log, round)) = self.round() {
            log.openings[round].cause.state = Some(state);
        }
    }

    #[inline]
    pub fn fails(&self, rule: usize, error: Option<&dyn Debug>) {
        if let Some(attached) = &self.0 {
            attached.note(Note::Failed(rule));
            let text: Option<String> = error.map(|error| format!("{error:?}"));
            let mut log = lock(&attached.log);
            if !core::mem::replace(&mut log.has_failed, true) {
                log.error = text;
            }
        }
    }
}

fn word_for<Id>(outcome: &Outcome<Id>) -> format::Outcome {
    match outcome {
        Outcome::Changed { .. } => format::Outcome::Changed,
        Outcome::Stayed => format::Outcome::Stayed,
        Outcome::Ignored => format::Outcome::Ignored,
        Outcome::Rejected => format::Outcome::Rejected,
        Outcome::Deferred => format::Outcome::Deferred,
        Outcome::CutOff => format::Outcome::CutOff,
    }
}
