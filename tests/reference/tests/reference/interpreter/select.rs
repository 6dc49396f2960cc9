//! Which rules a trigger sets off.

use std::collections::BTreeMap;

use reference::chart::{Cause, Chart, Effect, Kind, ROOT, Rule, Target};

use super::code::Scope;
use super::machine::{Answer, Run, States, Timer, Trigger};

pub struct Pick {
    pub rule: usize,
    pub scope: Scope,
    /// The state inside which everything is exited. `None` for `stay`.
    pub domain: Option<usize>,
}

pub struct Candidate {
    leaf: usize,
    rule: usize,
    source: usize,
}

impl Run<'_> {
    /// The rules to take together, in the order of the table, and the answer if there are none.
    pub(super) fn select(&mut self, trigger: Trigger) -> (Vec<Pick>, Answer) {
        let chart = self.chart;
        let mut otherwise = Answer::Ignored;
        let (mut answers, mut picked) = (BTreeMap::new(), BTreeMap::new());
        let (mut candidates, mut served) = (self.candidates(trigger), States::new());
        // A change is a single transition, so the first rule in the table that permits it is taken.
        let is_change = matches!(trigger, Trigger::Change(..));
        if is_change {
            candidates.sort_by_key(|it| {
                let mut sources = chart.rules[it.rule].sources.iter();
                (it.rule, sources.position(|&source| source == it.source))
            });
        }
        for Candidate {
            leaf,
            rule: index,
            source,
        } in candidates
        {
            let rule = &chart.rules[index];
            if is_change && let Some((&winner, _)) = picked.first_key_value() {
                // Across regions, the lint compares only changes that name the same target.
                let target = |rule: usize| chart.rules[rule].targets()[0].state;
                if !served.contains(&leaf) && index != winner && target(index) == target(winner) {
                    self.facts.preempted.insert(index);
                }
                if rule.guard.is_none() || index == winner {
                    served.insert(leaf);
                }
                continue;
            }
            let has_failed =
                self.failed.contains(&index) || self.has_failed_earlier && rule.attempt.is_some();
            if served.contains(&leaf) || trigger == Trigger::Always && has_failed {
                continue;
            }
            let passes = || self.passes(rule, source, trigger);
            let Some(scope) = *answers.entry(index).or_insert_with(passes) else {
                continue;
            };
            served.insert(leaf);
            if chart.ignores(rule, source, leaf) {
                otherwise = otherwise.max(idle_answer(chart, index, leaf, trigger));
            } else {
                picked.entry(index).or_insert(Scope {
                    state: source,
                    ..scope
                });
            }
        }
        (self.without_conflicts(picked), otherwise)
    }

    /// Each active leaf's rules for the trigger, before any guard is asked.
    pub(super) fn candidates(&self, trigger: Trigger) -> Vec<Candidate> {
        let (chart, mut candidates) = (self.chart, Vec::new());
        for leaf in self.machine.leaves(chart) {
            for (index, rule) in chart.rules.iter().enumerate() {
                let Some(source) = source_for(chart, rule, leaf, trigger) else {
                    continue;
                };
                let answers = matches!(trigger, Trigger::Event(..)) && rule.targets().is_empty();
                if !chart.is_end(leaf) || answers {
                    candidates.push(Candidate {
                        leaf,
                        rule: index,
                        source,
                    });
                }
            }
        }
        candidates
    }

    /// The rule's bindings, if its patterns and its guard let it fire.
    fn passes(&mut self, rule: &Rule, state: usize, trigger: Trigger) -> Option<Scope> {
        let number = trigger.number();
        let mut scope = Scope {
            state,
            number,
            ..Scope::default()
        };
        if rule
            .field_test
            .is_some_and(|value| value != self.stay(state).field)
        {
            self.facts.was_refused_by_guard = true;
            return None;
        }
        if let Trigger::Event(event, _) = trigger {
            scope.event = event;
            let mut causes = rule.causes.iter().filter(|cause| cause.covers(event));
            let matches = |cause: &Cause| match *cause {
                Cause::EventOf(_, pattern) => self.world.matches(pattern, number),
                _ => true,
            };
            if !causes.any(matches) {
                return None;
            }
        }
        let answer = rule
            .guard
            .as_ref()
            .is_none_or(|guard| self.holds(guard, &mut scope));
        self.facts.has_asked_a_guard |= rule.guard.is_some();
        self.facts.was_refused_by_guard |= !answer;
        answer.then_some(scope)
    }

    fn without_conflicts(&mut self, picked: BTreeMap<usize, Scope>) -> Vec<Pick> {
        let (mut picks, mut leaving) = (Vec::new(), States::new());
        for (rule, scope) in picked {
            let domain = match &self.chart.rules[rule].effect {
                Effect::Go { targets, reenter } => {
                    Some(domain(self.chart, scope.state, targets, *reenter))
                }
                _ => None,
            };
            let exits = self.active_inside(domain);
            if exits.is_disjoint(&leaving) {
                leaving.extend(exits);
                self.facts.fired.insert(rule);
                picks.push(Pick {
                    rule,
                    scope,
                    domain,
                });
            } else {
                self.facts.preempted.insert(rule);
            }
        }
        picks
    }

    pub(super) fn active_inside(&self, domains: impl IntoIterator<Item = usize>) -> States {
        let inside = domains.into_iter().flat_map(|at| self.chart.inside(at));
        inside.filter(|&state| self.machine.is_in(state)).collect()
    }
}

/// What a leaf answers when the rule that it has picked does nothing there.
fn idle_answer(chart: &Chart, index: usize, leaf: usize, trigger: Trigger) -> Answer {
    let mut rule = &chart.rules[index];
    // In its own target, a `_` rule leaves the answer to the table's catch-all.
    if let Trigger::Event(event, _) = trigger
        && rule
            .targets()
            .iter()
            .any(|target| chart.holds(target.state, leaf))
    {
        let catches_all = |later: &&Rule| {
            let is_sure = |&cause: &Cause| cause == Cause::AnyEvent || cause == Cause::Event(event);
            matches!(later.effect, Effect::Ignore | Effect::Reject)
                && later.sources.is_empty()
                && later.guard.is_none()
                && later.causes.iter().any(is_sure)
        };
        rule = chart.rules[index..]
            .iter()
            .find(catches_all)
            .unwrap_or(rule);
    }
    match rule.effect {
        Effect::Reject => Answer::Rejected,
        Effect::Defer => Answer::Deferred,
        _ => Answer::Ignored,
    }
}

/// The first of the rule's sources that matches the leaf and the trigger.
fn source_for(chart: &Chart, rule: &Rule, leaf: usize, trigger: Trigger) -> Option<usize> {
    // Only events and `always` are swallowed in a rule's own target.
    let is_moot = |source| {
        matches!(trigger, Trigger::Change(..) | Trigger::After(_))
            && !rule.targets().is_empty()
            && chart.ignores(rule, source, leaf)
    };
    let fits =
        |&at: &usize| chart.holds(at, leaf) && hears(chart, rule, at, trigger) && !is_moot(at);
    match rule.sources[..] {
        [] if chart.is_end(leaf) && !matches!(rule.effect, Effect::Reject) => None,
        [] => Some(leaf).filter(fits),
        _ => rule.sources.iter().copied().find(fits),
    }
}

/// Whether the rule, from this source, is for the trigger.
pub fn hears(chart: &Chart, rule: &Rule, state: usize, trigger: Trigger) -> bool {
    if let Trigger::Change(asked, _) = trigger {
        return rule.causes.is_empty() && permits(chart, rule.targets()[0].state, asked);
    }
    rule.causes.iter().any(|&cause| match (cause, trigger) {
        (_, Trigger::Event(event, _)) => chart.covers(rule, event),
        (Cause::Always, Trigger::Always) => true,
        (Cause::Done, Trigger::Done(group)) => group == state,
        (Cause::After(delay), Trigger::After(timer)) => timer == Timer { state, delay },
        _ => false,
    })
}

/// A rule permits a change to its target, and to the leaves in which the target starts.
fn permits(chart: &Chart, target: usize, asked: usize) -> bool {
    target == asked || chart.is_leaf(asked) && starts_in(chart, target, &[], asked)
}

fn starts_in(chart: &Chart, state: usize, wishes: &[Target], leaf: usize) -> bool {
    if state == leaf {
        return true;
    }
    let node = &chart.states[state];
    let Some(&child) = node.children.iter().find(|&&at| chart.holds(at, leaf)) else {
        return false;
    };
    let is_inside = |to: &Target| to.state != state && chart.holds(state, to.state);
    let is_history = |to: &Target| to.state == state && to.history.is_some();
    let is_steered = wishes.iter().any(|to| is_inside(to) || is_history(to));
    let wishes = if is_steered { wishes } else { &node.initial };
    let is_chosen = node.kind == Kind::Parallel
        || wishes.iter().any(|to| chart.holds(child, to.state))
        || wishes.is_empty() && child == node.children[0];
    is_chosen && !wishes.iter().any(is_history) && starts_in(chart, child, wishes, leaf)
}

/// SCXML's `getTransitionDomain`. A group's history counts as a state inside the group.
fn domain(chart: &Chart, source: usize, targets: &[Target], reenter: bool) -> usize {
    let surrounds_targets = |outer: usize| {
        let is_inside = |to: &Target| to.state != outer || to.history.is_some();
        let mut targets = targets.iter();
        targets.all(|to| chart.holds(outer, to.state) && is_inside(to))
    };
    if !reenter && surrounds_targets(source) {
        return source;
    }
    let mut ancestors = chart.lineage(source).skip(1);
    let is_group = |at: usize| chart.states[at].kind == Kind::Group;
    let common = ancestors.find(|&at| is_group(at) && surrounds_targets(at));
    common.unwrap_or(ROOT)
}
