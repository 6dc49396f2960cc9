//! What translating any part of a plan needs: slots, and the tests of guards and patterns.

use std::collections::HashMap;

use super::program::{Expr, Input, Instruction, Order, Signal, SlotInfo};
use super::slots::Slots;
use crate::entry_set::EntrySet;
use crate::id_map::IdMap;
use crate::id_set::IdSet;
use crate::index::{IdVec, PatternId, RuleId, Slot, StateId, TransitionId};
use crate::lists::Collect;
use crate::model::Refutability;
use crate::plan::Plan;
use crate::transition::Transition;
use crate::tree::{ROOT, Tree};

/// What a search takes into account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knowledge {
    /// Every guard may be true or false, and timers fire in any order.
    Blind,
    /// Guards are worked out. A lint should not fail because a delay was retuned, so timers still fire in any order.
    Lint,
    /// One state's constant delays also fire shortest first, and the claims are watched.
    Proof,
    /// As for a proof, but only the runs in which every `set` is worked out.
    WorkedOut,
    /// As for a lint, but with every deferred event tracked, since one run is to be played out.
    Simulation,
}

/// What the leaves picked in a round.
#[derive(Clone, Copy, Debug)]
pub struct Picked {
    pub fires: Slot,
    pub defers: Slot,
}

#[derive(Debug)]
pub struct Translator<'a> {
    pub plan: &'a Plan,
    pub tree: &'a Tree,
    pub knowledge: Knowledge,
    pub slots: Slots<'a>,
    pub all_slots: IdVec<Slot, SlotInfo>,
    /// What can wait in the queue, in order.
    pub signals: Vec<Signal>,
    /// The groups whose history a rule reads without leaving them.
    pub read_from_inside: IdSet<StateId>,
    /// The translations of the states' work and of queueing, each made once.
    pub work: HashMap<(usize, bool, StateId), Vec<Instruction>>,
    pub pushes: HashMap<Signal, Vec<Instruction>>,
    /// Only if deferred events are tracked.
    pub picked: Option<Picked>,
    /// For each paused group, whether this step has resumed it.
    pub resumed: Vec<Slot>,
    /// New slots go next to those of this state's region.
    pub near: StateId,
    guards: HashMap<(RuleId, Option<PatternId>), Expr>,
    patterns: IdMap<PatternId, Slot>,
    attempts: IdMap<RuleId, Slot>,
}

impl<'a> Translator<'a> {
    pub fn new(plan: &'a Plan, knowledge: Knowledge, queue: usize) -> Self {
        let raised = plan.model.raised_events().map(Signal::Event);
        let signals = raised
            .chain(plan.finals.keys().map(Signal::Done))
            .collect_set();
        let tracks_deferred = knowledge == Knowledge::Simulation
            || plan
                .model
                .raised_events()
                .any(|it| plan.layout.deferrable.contains(it));
        let (slots, all_slots) = Slots::new(
            plan,
            knowledge == Knowledge::Proof,
            signals.len(),
            queue,
            tracks_deferred,
        );
        let entry_sets = plan
            .table
            .transitions
            .iter()
            .filter_map(Transition::entry_set);
        let mut this = Self {
            plan,
            tree: &plan.model.tree,
            knowledge,
            slots,
            all_slots,
            signals: signals.into_iter().collect_vec(),
            read_from_inside: entry_sets
                .filter(|it| !it.restores.is_empty())
                .map(|it: &EntrySet| it.state)
                .collect(),
            work: HashMap::new(),
            pushes: HashMap::new(),
            near: ROOT,
            guards: HashMap::new(),
            patterns: IdMap::new(),
            attempts: IdMap::new(),
            picked: None,
            resumed: Vec::new(),
        };
        this.picked = (!this.slots.deferred.is_empty()).then(|| Picked {
            fires: this.scratch(),
            defers: this.scratch(),
        });
        this.resumed = plan
            .layout
            .paused
            .iter()
            .map(|_| this.scratch())
            .collect_vec();
        this
    }

    fn next_in_order(&self) -> Order {
        Order {
            region: self.tree[self.near].region.0,
            follows_vars: true,
            position: self.all_slots.len(),
        }
    }

    pub fn scratch(&mut self) -> Slot {
        self.all_slots.push(SlotInfo {
            min: 0,
            max: 0,
            first: 0,
            input: None,
            order: self.next_in_order(),
        })
    }

    pub fn input(&mut self, input: Input, min: i64, max: i64) -> Slot {
        self.all_slots.push(SlotInfo {
            min,
            max,
            first: min,
            input: Some(input),
            order: self.next_in_order(),
        })
    }

    /// Gives each variable in the expression its place in the order, unless it has one.
    pub fn place_vars(&mut self, expression: &Expr) {
        expression.for_each_slot(&mut |slot| {
            if self.all_slots[slot].order == Order::UNPLACED {
                self.all_slots[slot].order = Order {
                    follows_vars: false,
                    ..self.next_in_order()
                };
                self.scratch();
            }
        });
    }

    /// A pattern that only binds names is taken to match. A proof has rustc confirm that.
    pub fn matches(&mut self, pattern: PatternId) -> Expr {
        if !self.plan.trusting(Refutability::Binding).can_fail(pattern) {
            return Expr::TRUE;
        }
        let known = self.patterns.get(pattern).copied();
        let slot = known.unwrap_or_else(|| self.input(Input::Pattern(pattern), 0, 1));
        self.patterns.insert(pattern, slot);
        Expr::is(slot, 1)
    }

    /// Whether a leaf that tries the transition picks it.
    pub fn test(&mut self, id: TransitionId) -> Expr {
        let transition = self.plan.transition(id);
        let payload = transition.payload.map(|payload| self.matches(payload));
        let source = self.matches(transition.source);
        let guard = self.guard(id);
        // A round in which it fails changes nothing, and the next passes it over as if it had a guard.
        let is_tried = transition
            .may_be_skipped
            .then(|| self.succeeds(transition.rule));
        Expr::all(payload.into_iter().chain([source, guard]).chain(is_tried))
    }

    /// Whether the rule gets past its `try`, if it has one.
    pub fn succeeds(&mut self, rule: RuleId) -> Expr {
        if self.plan.model.rules[rule].attempt.is_none() {
            return Expr::TRUE;
        }
        let known = self.attempts.get(rule).copied();
        let slot = known.unwrap_or_else(|| self.input(Input::Attempt(rule), 0, 1));
        self.attempts.insert(rule, slot);
        Expr::is(slot, 1)
    }

    fn guard(&mut self, id: TransitionId) -> Expr {
        let transition = self.plan.transition(id);
        let Some(guard) = &self.plan.model.rules[transition.rule].guard else {
            return Expr::TRUE;
        };
        let key = self.plan.guard_key(transition);
        if let Some(known) = self.guards.get(&key) {
            return known.clone();
        }
        let answer = Expr::is(self.input(Input::Guard(id), 0, 1), 1);
        let holds = if self.knowledge == Knowledge::Blind {
            answer
        } else {
            self.slots.condition(&guard.condition, &answer)
        };
        self.place_vars(&holds);
        self.guards.insert(key, holds.clone());
        holds
    }
}
