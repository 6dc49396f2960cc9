//! What a table means: the rules to try in each state, in order, and the plain operations of each.
//!
//! `lower` makes the plan. `interpret` runs it and `emit` prints it, and neither decides anything.
//!
//! A round goes like this. Each active leaf picks the first candidate whose patterns match and whose
//! guard holds. Of those that conflict, the earliest rule is kept. Then come the `exits` of all,
//! last domain first; their rules' bodies; their `changes`; and their `entries`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use crate::entry_set::{EntrySet, History};
use crate::id_map::IdMap;
use crate::id_set::IdSet;
use crate::index::{
    EventId, HookId, IdVec, PatternId, RuleId, StateId, TimerId, TransitionId, TriggerId,
};
use crate::layout::StorageLayout;
use crate::model::{Model, Refutability};
use crate::state_set::StateSet;
use crate::syntax::Moment;
use crate::transition::{Timer, Transition, Trigger, Trust};

#[derive(Debug)]
pub struct Plan {
    pub model: Model,
    pub table: TransitionTable,
    pub refutability: IdVec<PatternId, Refutability>,
    /// The candidates that the machine tries. Any pattern but `_` may fail.
    pub dispatch: Rc<Candidates>,
    /// The candidates if only patterns that compare can fail, as lints and handles presume.
    pub presumed: Rc<Candidates>,
    /// Rules that can fire only if an earlier pattern can fail, which rustc is asked to confirm.
    pub fallthroughs: Vec<Fallthrough>,
    /// The transitions whose payload another region may take in the same round.
    pub payload_sharers: IdSet<TransitionId>,
    /// For each state that `change_state` can be asked for, the routes to try in order.
    pub routes: IdMap<StateId, Vec<ChangeRoute>>,
    pub layout: StorageLayout,
    pub start: Rc<EntrySet>,
    pub operations: IdVec<TransitionId, Operations>,
    pub work: StateWork,
    pub restorations: BTreeMap<History, Restoration>,
    /// For each group with a `done` rule: it is done when one state of each list is active.
    pub finals: IdMap<StateId, Vec<Vec<StateId>>>,
}

/// The rules, spelt out.
#[derive(Debug)]
pub struct TransitionTable {
    /// The events come first, under their own numbers, and then `always`.
    pub triggers: IdVec<TriggerId, Trigger>,
    /// In the order in which timers that are due together fire.
    pub timers: IdVec<TimerId, Timer>,
    /// In the order of the table.
    pub transitions: IdVec<TransitionId, Transition>,
    pub on: IdVec<TriggerId, Vec<TransitionId>>,
}

#[derive(Debug)]
pub struct Candidates {
    /// The leaves in which no earlier transition is sure to be picked first.
    pub live: IdVec<TransitionId, StateSet>,
    /// The first few transitions that are picked before it in some leaf.
    pub beaten_by: IdVec<TransitionId, Vec<TransitionId>>,
}

#[derive(Debug)]
pub struct Fallthrough {
    pub earlier: PatternId,
    pub winner: RuleId,
    pub rule: RuleId,
}

/// One way in which a transition answers a call of `change_state`.
#[derive(Debug)]
pub struct ChangeRoute {
    pub transition: TransitionId,
    pub request: Request,
    /// A state that would be entered with no values for its fields. The route then only refuses.
    pub lacking: Option<StateId>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Request {
    /// The id of a group or of a parallel state.
    Id,
    /// A leaf: its id, or its value, which a leaf with fields needs.
    Leaf,
    /// A value of a parallel state that holds exactly these variants, outermost first.
    Shape(Vec<StateId>),
    /// Any value of a parallel state.
    AnyShape,
}

#[derive(Debug, Default)]
pub struct Operations {
    pub exits: Vec<Operation>,
    pub changes: Vec<Operation>,
    pub entries: Vec<Operation>,
}

#[derive(Clone, Debug)]
pub enum Operation {
    /// Runs [`StateWork::own`] of the state.
    Work(Moment, StateId),
    /// Runs [`StateWork::inside`] of the state.
    WorkInside(Moment, StateId),
    /// Runs the operations of whichever of these children of a group is active.
    ForActive(Vec<(StateId, Vec<Operation>)>),
    /// Runs the hook once, with the first of these patterns that matches.
    RunHook(HookId, Vec<PatternId>),
    /// Notes the active child of the group of each slot.
    RecordHistory(Range<usize>),
    DropHistoryData(usize),
    /// Replaces what is active inside the entry set's own state.
    SetState(Rc<EntrySet>),
    /// Overwrites that with what the entry set's histories remember.
    RestoreHistory(Rc<EntrySet>),
    StopTimers(Range<usize>),
    ResetClocks(Range<usize>),
    StartTimer(TimerId),
    /// Starts the timers of whichever states are active inside this one.
    StartTimersInside(StateId),
    /// Gives a timer that has started the value of its delay's expression.
    EvaluateDelay(TimerId),
    /// Queues `done` if the group is done. It may replace one that is waiting.
    QueueDone {
        group: StateId,
        replaces: bool,
    },
    /// Starts, stops or updates the machine that a state holds.
    DriveInner(Moment, StateId),
    /// Lets the `done` of these inner machines come again.
    ResetStages(Range<usize>),
    /// Notes the time of one of [`StorageLayout::paused`].
    PauseTime(usize),
    /// Puts it back, if [`RestoreHistory`](Self::RestoreHistory) found a record.
    ResumeTime(usize),
    ForgetPause(usize),
    /// Takes away the data of the groups inside this state, and keeps what history may want.
    LeaveGroupData(StateId),
    /// Gives each entered group the data that the entry set has for it, or else its defaults.
    EnterGroupData(Rc<EntrySet>),
    DropKeptGroupData(StateId),
}

/// What happens when a state is entered, exited or updated, for each [`Moment`].
#[derive(Debug)]
pub struct StateWork {
    pub own: [IdVec<StateId, Vec<Operation>>; 3],
    /// The work of whatever is active inside a state, in order.
    pub inside: [IdVec<StateId, Vec<Operation>>; 3],
}

impl StateWork {
    pub fn at(&self, moment: Moment, state: StateId) -> Option<Operation> {
        (!self.own[moment as usize][state].is_empty()).then_some(Operation::Work(moment, state))
    }

    pub fn below(&self, moment: Moment, state: StateId) -> Option<Operation> {
        (!self.inside[moment as usize][state].is_empty())
            .then_some(Operation::WorkInside(moment, state))
    }
}

/// How to return to a history whose first slot holds a record.
#[derive(Debug)]
pub struct Restoration {
    pub slot: usize,
    pub value: Remembered,
    /// The children that are entered afresh. They may restore histories of their own.
    pub afresh: Vec<Rc<EntrySet>>,
}

#[derive(Debug)]
pub enum Remembered {
    Afresh(Rc<EntrySet>),
    /// The child of the group that a slot names.
    Child {
        slot: usize,
        children: Vec<(StateId, Remembered)>,
    },
    Parallel(StateId, Vec<Remembered>),
    Leaf {
        state: StateId,
        data_slot: Option<usize>,
    },
    /// A state that holds a machine, which only `resume` takes from the slot.
    Holder {
        state: StateId,
        data_slot: Option<usize>,
    },
}

impl Plan {
    pub fn trusting(&self, trusted: Refutability) -> Trust<'_> {
        Trust {
            refutability: &self.refutability,
            trusted,
        }
    }

    pub fn transition(&self, id: TransitionId) -> &Transition {
        &self.table.transitions[id]
    }

    pub fn on_event(&self, event: EventId) -> &[TransitionId] {
        &self.table.on[TriggerId(event.0)]
    }

    pub fn on_always(&self) -> &[TransitionId] {
        &self.table.on[TriggerId(self.model.events.len())]
    }

    /// The transitions on the `done` of an inner machine.
    pub fn on_inner_done(&self) -> impl Iterator<Item = TransitionId> + Clone {
        let triggers = self.table.triggers.iter().zip(self.table.on.iter());
        let of_holders = triggers.filter(|(trigger, _)| {
            matches!(trigger, Trigger::Done(state) if self.model.tree[*state].is_leaf())
        });
        of_holders.flat_map(|(_, ids)| ids).copied()
    }

    /// The states that hold a machine and have a `done` rule.
    pub fn awaited(&self) -> impl Iterator<Item = StateId> {
        let holders = self.model.tree.holders();
        holders.filter(|&holder| self.table.triggers.contains(&Trigger::Done(holder)))
    }

    /// Whether `always`, `then`, `done` or `defer` can carry a step on.
    pub fn settles(&self) -> bool {
        !self.on_always().is_empty()
            || self.layout.queue > 0
            || self.layout.deferred > 0
            || self.on_inner_done().next().is_some()
    }

    /// The transitions of a trigger that the machine has to try. One that is sure to ignore is the
    /// last candidate of its leaves, so leaving it out changes nothing.
    pub fn tried(&self, trigger: TriggerId) -> impl Iterator<Item = TransitionId> + Clone {
        let trust = self.trusting(Refutability::Irrefutable);
        let is_tried = move |&id: &TransitionId| {
            let transition = self.transition(id);
            !transition.ignores()
                || transition.rejects()
                || transition.defers()
                || trust.is_conditional(transition)
        };
        self.table.on[trigger].iter().copied().filter(is_tried)
    }

    /// Transitions with the same key share one answer of their guard in a round. Sources that have
    /// patterns are asked one by one, since each binds its own fields.
    pub fn guard_key(&self, transition: &Transition) -> (RuleId, Option<PatternId>) {
        let has_pattern = !self.model.patterns[transition.source].parts.is_empty();
        (transition.rule, has_pattern.then_some(transition.source))
    }

    /// The group that a rule resumes, if the transition leaves one while this state is active in it.
    pub fn paused_by(&self, transition: &Transition, state: StateId) -> Option<StateId> {
        let tree = &self.model.tree;
        let exited = tree.inside(transition.domain()?);
        let mut groups = self.layout.paused.iter().map(|paused| paused.group);
        groups.find(|group| tree.contains(*group, state) && exited.contains(group))
    }

    /// How many rules have a `try`.
    pub fn attempts(&self) -> usize {
        let rules = self.model.rules.iter();
        rules.filter(|rule| rule.attempt.is_some()).count()
    }

    /// The position of a rule among those that have a `try`.
    pub fn attempt_of(&self, rule: RuleId) -> Option<usize> {
        let rules = &self.model.rules;
        let earlier = rules.iter().take(rule.0).filter(|it| it.attempt.is_some());
        rules[rule].attempt.as_ref().map(|_| earlier.count())
    }

    /// The hooks among a state's own work.
    pub fn hooks_at(&self, moment: Moment, state: StateId) -> impl Iterator<Item = HookId> {
        self.work.own[moment as usize][state]
            .iter()
            .filter_map(|operation| match operation {
                Operation::RunHook(hook, _) => Some(*hook),
                _ => None,
            })
    }
}
