//! A rule, spelt out for one source and one trigger.

use std::ops::Range;
use std::rc::Rc;

use proc_macro2::Ident;

use crate::entry_set::EntrySet;
use crate::index::{EventId, IdVec, PatternId, RuleId, StateId, TriggerId};
use crate::model::{Code, Refutability};
use crate::state_set::StateSet;
use crate::syntax::{Delay, Entry, Kind, Length};
use crate::tree::Tree;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Trigger {
    Event(EventId),
    Always,
    Done(StateId),
    Timer(crate::index::TimerId),
    /// `change_state`, to these targets.
    Change(Vec<(StateId, Entry)>),
}

/// The rules on one state whose delays mean the same share a timer.
#[derive(Debug)]
pub struct Timer {
    pub state: StateId,
    pub delay: Delay<Code>,
    /// What a save calls it.
    pub key: String,
    /// The sources of its rules. An expression is evaluated with the first that matches on entry,
    /// and if none does the timer does not start.
    pub sources: Vec<PatternId>,
}

impl Timer {
    pub fn nanos(&self) -> Option<u64> {
        match self.delay.length {
            Length::Nanos(nanos) => Some(nanos),
            Length::Expression(_) => None,
        }
    }
}

/// One source and one trigger of a rule, over the leaves in which it has the same effect.
#[derive(Debug)]
pub struct Transition {
    pub rule: RuleId,
    pub source: PatternId,
    /// The position among the rule's causes.
    pub cause: usize,
    /// The pattern for the event, if it says more than the event's name.
    pub payload: Option<PatternId>,
    /// The name that the rule gives to the whole event.
    pub whole: Option<Ident>,
    pub has_guard: bool,
    /// It is an `always` rule with a `try`, which is passed over once that has failed.
    pub may_be_skipped: bool,
    pub trigger: TriggerId,
    /// The state that the rule names, or the root for `_`.
    pub from: StateId,
    pub leaves: StateSet,
    pub effect: Effect,
}

#[derive(Clone, Debug)]
pub enum Effect {
    Go(Rc<EntrySet>),
    Stay,
    Ignore,
    Reject,
    Defer,
    /// A `_` rule in its own target. There it ignores the event, or rejects it as the table does.
    OwnTarget {
        rejects: bool,
    },
}

/// Which patterns are taken to match: those that are no more refutable than `trusted`.
#[derive(Clone, Copy, Debug)]
pub struct Trust<'a> {
    pub refutability: &'a IdVec<PatternId, Refutability>,
    pub trusted: Refutability,
}

impl Trust<'_> {
    pub fn can_fail(self, pattern: PatternId) -> bool {
        self.refutability[pattern] as u8 > self.trusted as u8
    }

    pub fn tests_payload(self, transition: &Transition) -> bool {
        transition
            .payload
            .is_some_and(|payload| self.can_fail(payload))
    }

    /// Whether it has a guard, or a pattern that can fail.
    pub fn is_conditional(self, transition: &Transition) -> bool {
        transition.has_guard
            || transition.may_be_skipped
            || self.can_fail(transition.source)
            || self.tests_payload(transition)
    }
}

impl Transition {
    pub fn entry_set(&self) -> Option<&EntrySet> {
        match &self.effect {
            Effect::Go(entry_set) => Some(entry_set),
            _ => None,
        }
    }

    /// The innermost state that it neither exits nor enters.
    pub fn domain(&self) -> Option<StateId> {
        self.entry_set().map(|entry_set| entry_set.state)
    }

    /// Whether nothing fires in a leaf that picks it.
    pub fn ignores(&self) -> bool {
        !matches!(self.effect, Effect::Go(_) | Effect::Stay)
    }

    pub fn rejects(&self) -> bool {
        matches!(
            self.effect,
            Effect::Reject | Effect::OwnTarget { rejects: true }
        )
    }

    pub fn defers(&self) -> bool {
        matches!(self.effect, Effect::Defer)
    }

    /// Two transitions conflict if their scopes overlap, and then only the earlier rule fires.
    pub fn scope(&self, tree: &Tree) -> Range<StateId> {
        self.domain()
            .map_or(StateId(0)..StateId(0), |domain| tree.subtree(domain))
    }

    pub fn conflicts_with(&self, other: &Self, tree: &Tree) -> bool {
        let ours = self.scope(tree);
        let theirs = other.scope(tree);
        ours.start < theirs.end && theirs.start < ours.end
    }

    /// The states that it may exit when one of these leaves takes it.
    pub fn may_exit(&self, leaves: &StateSet, tree: &Tree) -> StateSet {
        let Some(domain) = self.domain() else {
            return StateSet::default();
        };
        let mut exited = leaves.ranges().to_vec();
        let ends = leaves
            .ranges()
            .iter()
            .flat_map(|range| [range.start, StateId(range.end.0 - 1)]);
        for around in ends
            .flat_map(|end| tree.upward(end))
            .filter(|&state| tree.contains(domain, state))
        {
            let is_parallel = tree[around].kind == Kind::Parallel;
            exited.push(if is_parallel {
                tree.subtree(around)
            } else {
                around..StateId(around.0 + 1)
            });
        }
        exited
            .into_iter()
            .collect::<StateSet>()
            .common(&tree.inside(domain).into())
    }

    /// The states that it may enter, whatever the histories hold.
    pub fn may_enter(&self, tree: &Tree) -> StateSet {
        let mut entered = Vec::new();
        for (position, part) in self
            .entry_set()
            .map(EntrySet::parts)
            .unwrap_or_default()
            .into_iter()
            .enumerate()
        {
            entered.extend((position > 0).then_some(part.state..StateId(part.state.0 + 1)));
            entered.extend((!part.restores.is_empty()).then(|| tree.inside(part.state)));
        }
        entered.into_iter().collect()
    }
}
