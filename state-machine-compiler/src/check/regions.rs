//! Rules that do more, or less, in the other regions than they seem to.

use super::facts::Facts;
use crate::entry_set::EntrySet;
use crate::id_map::IdMap;
use crate::index::{RuleId, StateId, TransitionId};
use crate::lists::Collect;
use crate::mistake::{Mistakes, ON_LINE, Subject};
use crate::model::{Effect, Model, Rule, Target};
use crate::syntax::{Kind, QueryKind};
use crate::transition::{self, Transition};
use crate::tree::{ROOT, Tree};
use crate::words::listed;

pub fn resets_region(facts: &Facts, mistakes: &mut Mistakes) {
    let Facts {
        plan, model, tree, ..
    } = *facts;
    let mut found: IdMap<RuleId, (&Transition, Vec<StateId>)> = IdMap::new();
    for (id, transition) in plan
        .table
        .transitions
        .with_ids()
        .filter(|_| tree.has_regions() && !model.is_open)
    {
        let (
            Some(entry_set),
            Effect::Go {
                targets,
                reenter: false,
            },
        ) = (transition.entry_set(), &model.rules[transition.rule].effect)
        else {
            continue;
        };
        let from = transition.from;
        let stays_inside = |part: &&EntrySet| {
            let is_there = if from == ROOT {
                plan.presumed.live[id].meets(&tree.leaf_set(part.state))
            } else {
                tree.contains(part.state, from)
            };
            tree[part.state].kind == Kind::Parallel
                && is_there
                && targets
                    .iter()
                    .any(|target| tree.inside(part.state).contains(&target.state))
        };
        let is_reset = |region: &&EntrySet| {
            let is_named = tree.contains(region.state, from)
                || targets
                    .iter()
                    .any(|target| tree.contains(region.state, target.state));
            !is_named
                && !region.uses_history()
                && tree.leaves_in(region.state).len() > tree.width(region.state)
        };
        let reset = entry_set
            .parts()
            .into_iter()
            .filter(stays_inside)
            .flat_map(|part| &part.inside)
            .filter(is_reset);
        let reset = reset.map(|region| region.state).collect_vec();
        if !reset.is_empty() && !plan.presumed.live[id].is_empty() {
            found.get_or_insert_with(transition.rule, || (transition, reset));
        }
    }
    for (id, (transition, reset)) in &found {
        let rule = &model.rules[id];
        let problem = format!(
            "this rule also restarts {}, which it does not name",
            listed(tree.names(reset.iter().copied()), "and")
        );
        let narrower = narrower(model, rule, transition.from);
        mistakes
            .add(
                rule.head,
                problem,
                format_args!("{narrower}, or write `reenter` to say that you mean it"),
            )
            .about(Subject::Rule(id));
    }
}

/// How to write the rule so that it stays inside one region.
fn narrower(model: &Model, rule: &Rule, from: StateId) -> String {
    let tree = &model.tree;
    let [Target { state: target, .. }] = *rule.targets() else {
        return "tell the other region with `then`".to_owned();
    };
    let is_region = tree[tree[target].parent].kind == Kind::Parallel;
    let region = if is_region {
        target
    } else {
        tree.regions[tree[target].region].owner
    };
    let is_inside = tree.contains(region, from);
    if !is_inside && !tree.contains(from, target) {
        return "tell the other region with `then`".to_owned();
    }
    let goal = if is_region {
        match EntrySet::new(model, target, &[])
            .entered()
            .find(|&state| state != target)
        {
            Some(first) if tree[target].kind == Kind::Group => first,
            _ => return "write `stay` to keep the state".to_owned(),
        }
    } else {
        target
    };
    let plus = if rule.causes.is_empty() { "" } else { " + " };
    let source = if is_inside { from } else { region };
    format!(
        "keep it inside one region, as in `{}{plus}{} => {}`",
        tree[source].name,
        rule.causes_text(),
        tree[goal].name
    )
}

pub fn ignored_in_one_region(facts: &Facts, mistakes: &mut Mistakes) {
    let Facts {
        plan, model, tree, ..
    } = *facts;
    let mut found: IdMap<RuleId, (StateId, RuleId)> = IdMap::new();
    for ids in plan.table.on.iter().filter(|_| tree.has_regions()) {
        for (position, &id) in ids.iter().enumerate() {
            let ignoring = plan.transition(id);
            if !matches!(ignoring.effect, transition::Effect::Ignore) || ignoring.from == ROOT {
                continue;
            }
            let beside = tree.leaves_beside(ignoring.from);
            let still_fires = |&&later: &&TransitionId| {
                let rule = plan.transition(later);
                !rule.ignores()
                    && rule.leaves.meets(&plan.presumed.live[id])
                    && plan.presumed.live[later].meets(&beside)
                    && !asks_about(facts, rule, ignoring.from)
            };
            if let Some(&later) = ids[position + 1..].iter().find(still_fires) {
                found.get_or_insert_with(ignoring.rule, || {
                    (ignoring.from, plan.transition(later).rule)
                });
            }
        }
    }
    for (id, &(state, later)) in &found {
        let name = &tree[state].name;
        let problem = format!(
            "only the region of `{name}` ignores this: another region still fires `{}`{ON_LINE}",
            model.outline(later)
        );
        let help = format!("give that rule the guard `if !is_in!({name})`");
        mistakes
            .add(model.rules[id].head, problem, help)
            .related_to(model.rules[later].head)
            .about(Subject::Rule(id))
            .about(Subject::Rule(later));
    }
}

/// Whether the guard asks about any state of the same region, as the mended rule would.
fn asks_about(facts: &Facts, transition: &Transition, state: StateId) -> bool {
    let tree: &Tree = facts.tree;
    let queries = facts.model.rules[transition.rule]
        .guard
        .iter()
        .flat_map(|guard| &guard.code.queries);
    let region = tree.regions[tree[state].region].owner;
    queries
        .into_iter()
        .any(|query| query.kind == QueryKind::IsIn && tree.contains(region, query.state))
}
