//! The one place that keeps a mistake from being reported again as its consequences.
//!
//! A rule that is reported as broken will be mended. So here it counts as going where it says, and
//! as a way out of wherever it applies.

use super::marking::{Marking, needs_a_way_out};
use super::reachability::Reachability;
use crate::id_set::IdSet;
use crate::index::{EventId, RuleId, StateId};
use crate::lists::Collect;
use crate::lower::candidates::Shadowed;
use crate::mistake::Subject;
use crate::model::{CauseKind, Effect, MendedRule, Recovery, Refutability};
use crate::plan::Plan;
use crate::state_set::StateSet;
use crate::syntax::Kind;
use crate::transition::{Transition, Trigger};

#[derive(Debug)]
pub struct FollowOn<'a> {
    plan: &'a Plan,
    /// The states that runs reach, or will once the broken rules are mended.
    pub reached: Marking<'a>,
    /// States that cannot be left, for a reason of their own.
    pub dead_ends: Vec<StateId>,
}

impl<'a> FollowOn<'a> {
    pub fn new(plan: &'a Plan, shadowed: &[Shadowed], reachability: &Reachability) -> Self {
        let model = &plan.model;
        let tree = &model.tree;
        let mut this = Self {
            plan,
            reached: Marking::new(plan, reachability.is_reached.clone()),
            dead_ends: Vec::new(),
        };
        let reported: IdSet<RuleId> = shadowed
            .iter()
            .map(|it| it.rule)
            .chain(reachability.always_preempted.keys())
            .collect();
        let never_raised: IdSet<EventId> = model
            .events
            .ids()
            .filter(|&event| this.is_never_raised(event))
            .collect();
        let is_broken = |transition: &&Transition| {
            let is_unheard = matches!(plan.table.triggers[transition.trigger], Trigger::Event(event) if never_raised.contains(event));
            reported.contains(transition.rule)
                || this.mending(transition.rule).is_some()
                || is_unheard
        };
        let broken = plan
            .table
            .transitions
            .iter()
            .filter(is_broken)
            .collect_vec();
        let is_lost = |transition: &Transition| {
            this.mending(transition.rule)
                .is_some_and(|rule| rule.lost_its_target)
        };
        let ways_out = broken
            .iter()
            .filter(|transition| transition.domain().is_some() || is_lost(transition));
        let around = ways_out
            .flat_map(|transition| tree.leaves_of(&transition.leaves))
            .flat_map(|leaf| tree.upward(leaf));
        let left_anyway: StateSet = around
            .map(|state| {
                if tree[state].kind == Kind::Parallel {
                    tree.subtree(state)
                } else {
                    state..StateId(state.0 + 1)
                }
            })
            .collect();
        // Any other mistake may be why a way out is shut.
        let trusts_runs = broken.is_empty()
            && reachability.cycles.is_empty()
            && !reachability.is_reached.contains(&false);

        let may_go_anywhere = model.is_open
            || model
                .rules
                .ids()
                .any(|rule| this.mending(rule).is_some_and(|rule| rule.lost_its_target));
        // A state that may be unreachable is entered some other way, and leads on from there.
        for state in tree.states().filter(|&state| {
            may_go_anywhere || model.allows("unreachable_state", Subject::State(state))
        }) {
            if !this.reached.is_marked[state] {
                this.reached.mark_reachable(state);
            }
        }
        this.follow(broken);

        // Innermost first: a dead end in a group explains why the group cannot be left.
        for state in tree.states().rev().filter(|_| !model.is_open) {
            let has_no_rule =
                !reachability.leavable.contains(state) && !left_anyway.contains(state);
            let is_stuck = has_no_rule || (trusts_runs && reachability.never_left.contains(state));
            let is_explained = this
                .dead_ends
                .last()
                .is_some_and(|&inner| tree.contains(state, inner));
            if is_stuck
                && needs_a_way_out(tree, state)
                && this.reached.is_marked[state]
                && !is_explained
            {
                this.dead_ends.push(state);
            }
        }
        this.dead_ends
            .retain(|&state| !model.allows("dead_end", Subject::State(state)));
        this.dead_ends.reverse();
        this
    }

    fn follow(&mut self, mut broken: Vec<&Transition>) {
        let tree = &self.plan.model.tree;
        while let Some(position) = broken.iter().position(|it| {
            tree.leaves_of(&it.leaves)
                .any(|leaf| self.reached.is_marked[leaf])
        }) {
            for state in broken
                .swap_remove(position)
                .entry_set()
                .into_iter()
                .flat_map(crate::entry_set::EntrySet::entered)
            {
                if !self.reached.is_marked[state] {
                    self.reached.mark_reachable(state);
                }
            }
        }
    }

    /// A rule with a mistake in it has had its error, and no check speaks of it again.
    pub fn mending(&self, rule: RuleId) -> Option<MendedRule> {
        match &self.plan.model.recovery {
            Recovery::Needless => None,
            Recovery::Mended(rules) | Recovery::Partial(rules) => rules.get(rule).copied(),
        }
    }

    /// Whether it was written with a guard, or with a pattern that compares.
    pub fn is_conditional(&self, transition: &Transition) -> bool {
        let as_planned = || {
            self.plan
                .trusting(Refutability::Unknown)
                .is_conditional(transition)
        };
        self.mending(transition.rule)
            .map_or_else(as_planned, |rule| rule.had_guard)
    }

    /// A leaf that is reported as unreachable or as a dead end need not handle events yet.
    pub fn is_reported(&self, leaf: StateId) -> bool {
        !self.reached.is_marked[leaf] || self.dead_ends.binary_search(&leaf).is_ok()
    }

    pub fn is_never_raised(&self, event: EventId) -> bool {
        let model = &self.plan.model;
        model.events[event].is_internal
            && model.is_as_written()
            && !model.allows("unused_event", Subject::Event(event))
            && !model.raised_events().any(|raised| raised == event)
    }

    /// An event that is reported as unused need not be handled yet.
    pub fn is_unused(&self, event: EventId) -> bool {
        let model = &self.plan.model;
        let uses = |transition: &Transition| {
            let rule = &model.rules[transition.rule];
            let is_any = matches!(rule.causes[transition.cause].kind, CauseKind::Event(pattern) if model.patterns[pattern].name == "_");
            // `_ => ignore` is how a table says that an event is of no use.
            !is_any || !matches!(rule.effect, Effect::Ignore | Effect::Reject | Effect::Defer)
        };
        !self
            .plan
            .on_event(event)
            .iter()
            .any(|&id| uses(self.plan.transition(id)))
            && !model.events[event].is_rest
            && !model.allows("unused_event", Subject::Event(event))
    }
}
