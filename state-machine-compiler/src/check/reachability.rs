//! Which states can be reached and left, and which rules can fire.
//!
//! Following the rules state by state gives a first answer. Where regions, history, guards that are
//! worked out or `always` rules can keep a rule from firing, a walk over whole configurations then
//! looks for a witness of each thing. It usually has them all long before it has seen every
//! configuration. Decision diagrams settle whatever a long walk leaves in doubt.

use std::collections::{BTreeSet, VecDeque};

use super::cycles::{Cycle, cycles, restless_configuration};
use super::marking::{Marking, leavable, needs_a_way_out};
use crate::id_map::IdMap;
use crate::id_set::IdSet;
use crate::index::{IdVec, RuleId, StateId, TransitionId};
use crate::interpret::Knowledge;
use crate::interpret::program::{Expr, Mark, Phase};
use crate::interpret::runner::{Outcome, Runner};
use crate::interpret::slice::slice;
use crate::interpret::steps::Interpreter;
use crate::limits::{self, Listing};
use crate::lists::Collect;
use crate::mistake::Subject;
use crate::model::Condition;
use crate::plan::Plan;
use crate::search::listing::{Configurations, RUNS_PER_STEP};
use crate::search::question::{Limit, Method};
use crate::search::searcher::Searcher;
use crate::search::symbolic::Symbolic;
use crate::state_set::StateSet;
use crate::tree::ROOT;

/// So that small charts are searched to the end for cycles.
const LEAST_EXPANDED: usize = 500;
/// How far a walk goes before decision diagrams take over.
const SHORT_WALK: Listing = Listing {
    configurations: 4_000,
    steps: 40_000,
};
/// The ways in which the inputs of one step may fall.
const OUTCOMES_PER_STEP: usize = 4096;

#[derive(Debug)]
pub struct Reachability {
    pub is_reached: IdVec<StateId, bool>,
    /// The states that have a rule that looks like a way out.
    pub leavable: StateSet,
    /// Those of them that no run leaves.
    pub never_left: IdSet<StateId>,
    /// The rules that lose every conflict that they are in, each with rules that beat it.
    pub always_preempted: IdMap<RuleId, IdSet<RuleId>>,
    pub cycles: Vec<Cycle>,
    /// Whether the search found something that the first answer had let through.
    pub has_findings: bool,
}

/// What no run has shown yet.
#[derive(Debug)]
struct Doubts {
    unseen: IdSet<StateId>,
    unleft: IdSet<StateId>,
    has_fired: IdVec<TransitionId, bool>,
    fired_rules: IdSet<RuleId>,
    /// The rules that have lost a conflict and never fired.
    preempted: IdMap<RuleId, IdSet<RuleId>>,
}

impl Reachability {
    pub fn new(plan: &Plan, knowledge: Knowledge) -> Self {
        let model = &plan.model;
        let tree = &model.tree;
        let mut marking = Marking::new(plan, tree.nodes.map(|_| false));
        marking.mark_reachable(ROOT);
        let mut found = Self {
            is_reached: marking.is_marked,
            leavable: leavable(plan),
            never_left: IdSet::new(),
            always_preempted: IdMap::new(),
            cycles: Vec::new(),
            has_findings: false,
        };
        let may_loop = plan.settles()
            || plan
                .table
                .timers
                .iter()
                .any(|timer| timer.nanos() == Some(0));
        let reads_guards = knowledge != Knowledge::Blind
            && model
                .rules
                .iter()
                .flat_map(|rule| &rule.guard)
                .any(|guard| !matches!(guard.condition, Condition::Opaque(_)));
        let is_subtle = tree.has_regions() || !plan.layout.histories.is_empty() || reads_guards;
        if model.is_as_written() && (may_loop || (is_subtle && !model.is_open)) {
            found.search(plan, knowledge, may_loop);
        }
        found
    }

    fn search(&mut self, plan: &Plan, knowledge: Knowledge, may_loop: bool) {
        let model = &plan.model;
        let tree = &model.tree;
        let reached = tree.states().filter(|&state| self.is_reached[state]);
        let must_be_left = |&state: &StateId| {
            self.leavable.contains(state)
                && needs_a_way_out(tree, state)
                && !model.allows("dead_end", Subject::State(state))
        };
        let mut doubts = Doubts {
            unleft: reached.clone().filter(must_be_left).collect(),
            unseen: reached.collect(),
            has_fired: plan.table.transitions.map(|_| false),
            fired_rules: IdSet::new(),
            preempted: IdMap::new(),
        };
        let interpreter = Interpreter::new(plan, knowledge, usize::MAX);
        let limit = if knowledge == Knowledge::Blind {
            limits::LINT_LISTING
        } else {
            SHORT_WALK
        };
        let (mut met, mut is_whole) = doubts.walk(
            &interpreter,
            limit,
            if may_loop { LEAST_EXPANDED } else { 0 },
        );
        self.cycles = if may_loop {
            cycles(&interpreter, &met.list[1..])
        } else {
            Vec::new()
        };
        if !is_whole && knowledge != Knowledge::Blind && (!doubts.is_empty() || may_loop) {
            let mut searcher = Searcher::new(plan, knowledge, Method::Diagrams);
            is_whole = doubts.is_empty()
                || searcher
                    .with_enough_queue(|searcher| doubts.settle(searcher))
                    .is_ok();
            if may_loop
                && self.cycles.is_empty()
                && let Ok(Some(moves)) = searcher.with_enough_queue(restless_configuration)
            {
                // The searcher's queue is shorter, so the run is taken again with the whole one.
                let id = met.id(&super::cycles::replay(
                    &interpreter,
                    &searcher.interpreter,
                    &moves,
                ));
                self.cycles = cycles(&interpreter, &met.list[id..=id]);
            }
        }
        // A search that gave up is no reason to skip the blind one, which may still see the whole chart.
        self.has_findings = !self.cycles.is_empty() || !doubts.is_empty();
        if is_whole {
            self.never_left = doubts.unleft.without(&doubts.unseen);
            doubts
                .unseen
                .iter()
                .for_each(|state| self.is_reached[state] = false);
            self.always_preempted = doubts.preempted;
            self.always_preempted.retain(|rule, _| {
                !model.is_open && !model.allows("shadowed_rule", Subject::Rule(rule))
            });
        }
    }
}

impl Doubts {
    fn is_empty(&self) -> bool {
        self.unseen.is_empty() && self.unleft.is_empty() && self.preempted.is_empty()
    }

    /// Returns the configurations that it met, and whether it saw all that there is.
    fn walk(
        &mut self,
        interpreter: &Interpreter,
        limit: Listing,
        least_expanded: usize,
    ) -> (Configurations, bool) {
        let Interpreter {
            plan,
            slots,
            system,
        } = interpreter;
        let tree = &plan.model.tree;
        let mut runner = Runner::new(system);
        let mut met = Configurations::default();
        // What a transition's first firing leads to goes first, and may be listed twice.
        let mut novel = vec![met.id(&system.blank())];
        let mut waiting = VecDeque::new();
        let mut expanded = BTreeSet::new();
        let mut steps = 0;
        let mut is_whole = true;
        while let Some(id) = novel.pop().or_else(|| waiting.pop_front()) {
            if !expanded.insert(id) {
                continue;
            }
            let here = met.list[id].clone();
            let mut watched = Vec::new();
            for state in slots
                .leaves(&here)
                .flat_map(|leaf| tree.upward(leaf))
                .filter(|_| !self.is_empty())
                .collect_vec()
            {
                self.unseen.remove(state);
                watched.extend(Some(state).filter(|&it| self.unleft.contains(it)));
            }
            runner.load(&here);
            let phases = if id == 0 {
                Phase::Start..=Phase::Start
            } else {
                Phase::Always..=runner.phase().0
            };
            for step in system
                .steps
                .iter()
                .filter(|step| phases.contains(&step.cause.phase()))
            {
                let mut outcomes = 0;
                is_whole &= runner.each_outcome(&step.body, &mut |outcome| {
                    let is_novel = self.note(plan, outcome);
                    if let Some(next) = outcome.next.filter(|_| outcome.has_changed) {
                        let known = met.list.len();
                        let to = met.id(next);
                        waiting.extend((to == known).then_some(to));
                        novel.extend(is_novel.then_some(to));
                        watched.retain(|&state| {
                            slots.holds(next, state) || !self.unleft.remove(state)
                        });
                        steps += 1;
                    }
                    outcomes += 1;
                    outcomes < OUTCOMES_PER_STEP && steps <= limit.steps
                });
            }
            let knows_enough =
                self.is_empty() && novel.is_empty() && expanded.len() >= least_expanded;
            if knows_enough
                || met.list.len() > limit.configurations + 1
                || steps > limit.steps
                || runner.runs > RUNS_PER_STEP * limits::LINT_LISTING.steps
            {
                return (met, false);
            }
        }
        (met, is_whole)
    }

    /// Returns whether a transition fired for the first time.
    fn note(&mut self, plan: &Plan, outcome: &Outcome) -> bool {
        let mut is_novel = false;
        for mark in outcome.marks {
            match *mark {
                _ if outcome.next.is_none() => {}
                Mark::Fired(id) if !self.has_fired[id] => {
                    self.has_fired[id] = true;
                    is_novel = true;
                    self.fired_rules.insert(plan.transition(id).rule);
                    self.preempted.remove(plan.transition(id).rule);
                }
                Mark::Preempted(loser)
                    if !self.fired_rules.contains(plan.transition(loser).rule) =>
                {
                    let loser = plan.transition(loser);
                    let fired = outcome.marks.iter().filter_map(|mark| {
                        if let Mark::Fired(id) = mark {
                            Some(plan.transition(*id))
                        } else {
                            None
                        }
                    });
                    let winner = fired
                        .clone()
                        .find(|winner| winner.conflicts_with(loser, &plan.model.tree))
                        .or(fired.clone().next());
                    self.preempted
                        .get_or_insert_with(loser.rule, IdSet::new)
                        .extend(winner.map(|winner| winner.rule));
                }
                _ => {}
            }
        }
        is_novel
    }

    /// Drops every doubt that some run answers, however far away it is.
    fn settle(&mut self, searcher: &Searcher) -> Result<(), Limit> {
        let Interpreter {
            plan,
            slots,
            system,
        } = &searcher.interpreter;
        let states: IdMap<StateId, Expr> = self
            .unseen
            .iter()
            .chain(&self.unleft)
            .map(|state| (state, slots.is_active(state)))
            .collect();
        let is_asked = |mark: &Mark| matches!(mark, Mark::Fired(id) if self.preempted.contains_key(plan.transition(*id).rule));
        let system = slice(system, &states.values().collect_vec(), &is_asked);
        let mut symbolic = Symbolic::new(&system, limits::LINT_DIAGRAM_STEPS)?;
        let steps = symbolic.steps(&system);
        let reachable = symbolic.reachable(&steps);
        let fills_queue =
            searcher.has_short_queue() && symbolic.is_marked(&steps, reachable, &Mark::QueueFull);
        let seen: IdSet<StateId> = self
            .unseen
            .iter()
            .filter(|&state| symbolic.is_anywhere(reachable, &states[state]))
            .collect();
        let left: IdSet<StateId> = self
            .unleft
            .iter()
            .filter(|&state| symbolic.can_end(&steps, reachable, &states[state]))
            .collect();
        let losers = plan
            .table
            .transitions
            .with_ids()
            .filter(|(_, transition)| self.preempted.contains_key(transition.rule));
        let fired: IdSet<RuleId> = losers
            .filter(|&(id, _)| symbolic.is_marked(&steps, reachable, &Mark::Fired(id)))
            .map(|(_, it)| it.rule)
            .collect();
        symbolic.within_budget(())?;
        self.unseen = self.unseen.without(&seen);
        self.unleft = self.unleft.without(&left);
        self.preempted.retain(|rule, _| !fired.contains(rule));
        if fills_queue && !self.is_empty() {
            Err(Limit::Queue)
        } else {
            Ok(())
        }
    }
}
