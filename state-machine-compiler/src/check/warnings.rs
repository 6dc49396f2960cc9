//! Actions that are skipped, and variables that are clamped.

use std::collections::BTreeSet;

use super::facts::Facts;
use crate::id_set::IdSet;
use crate::index::AssignmentId;
use crate::interpret::Knowledge;
use crate::interpret::program::Mark;
use crate::lists::Collect;
use crate::mistake::{Mistakes, Subject};
use crate::model::Term;
use crate::search::question::{Goal, Method};
use crate::search::searcher::Searcher;
use crate::transition::Effect;

pub fn skipped_action(facts: &Facts, mistakes: &mut Mistakes) {
    let Facts {
        plan, model, tree, ..
    } = *facts;
    let mut reported = IdSet::new();
    let mut searcher = None;
    for (id, transition) in plan
        .table
        .transitions
        .with_ids()
        .filter(|(_, it)| matches!(it.effect, Effect::OwnTarget { rejects: false }))
    {
        let rule = &model.rules[transition.rule];
        let Some(payload) = transition.payload.map(|payload| &model.patterns[payload]) else {
            continue;
        };
        let raised = rule.body.raises.iter().flat_map(|(_, value)| &value.fields);
        let mut codes = rule.body.action.iter().chain(raised).chain(
            rule.body
                .assignments
                .iter()
                .map(|&set| &model.assignments[set].code),
        );
        let uses_payload = codes.any(|code| {
            payload
                .parts
                .iter()
                .any(|part| part.binds_one_of(&code.names))
        });
        let skipped = rule
            .named_targets()
            .find(|target| plan.presumed.live[id].meets(&tree.leaf_set(target.state)));
        // A state that every call leaves again never meets an event from outside.
        let mut can_meet_it = |state| {
            model
                .raised_events()
                .any(|event| Some(event) == payload.event)
                || !matches!(
                    searcher
                        .get_or_insert_with(|| Searcher::new(
                            plan,
                            Knowledge::Lint,
                            Method::Fitting
                        ))
                        .find(|it| vec![Goal::AtRest(it.slots.is_active(state))]),
                    Ok(None)
                )
        };
        let is_reported =
            uses_payload && !model.allows("skipped_action", Subject::Rule(transition.rule));
        if let Some(target) = skipped.filter(|target| {
            is_reported && reported.insert(transition.rule) && can_meet_it(target.state)
        }) {
            let name = &tree[target.state].name;
            let problem = format!(
                "in `{name}` this rule does nothing, so what `{}` carries is lost there",
                payload.name
            );
            let help = format!(
                "`_` skips the rule's own target: add a rule for `{name} + {}` above this one",
                payload.text
            );
            mistakes
                .add(rule.head, problem, help)
                .about(Subject::Rule(transition.rule));
        }
    }
}

pub fn var_out_of_range(facts: &Facts, mistakes: &mut Mistakes) {
    let model = facts.model;
    let subjects = |id: AssignmentId| {
        [
            model.assignments[id].owner,
            Subject::Var(model.assignments[id].var),
        ]
    };
    let is_watched = |&id: &AssignmentId| {
        let assignment = &model.assignments[id];
        // A guard that reads the variable in a way that is not worked out may be what keeps it in range.
        let is_guarded = matches!(assignment.owner, Subject::Rule(rule) if model.rules[rule].guard.as_ref().is_some_and(|guard| {
            let mut names = BTreeSet::new();
            guard.condition.for_each_opaque(&mut |tokens| crate::rust::add_names(tokens.clone(), &mut names));
            names.contains(&model.vars[assignment.var].name.to_string())
        }));
        let is_allowed = subjects(id)
            .iter()
            .any(|&subject| model.allows("var_out_of_range", subject));
        matches!(assignment.value, Term::Sum(_))
            && assignment.value.is_worked_out()
            && !is_guarded
            && !is_allowed
    };
    let mut searcher = None;
    for (id, var) in model.vars.with_ids() {
        let mut sets = model
            .assignments
            .ids()
            .filter(|&set| model.assignments[set].var == id)
            .filter(is_watched)
            .collect_vec();
        while !sets.is_empty() {
            let searcher = searcher.get_or_insert_with(|| {
                Searcher::new(facts.plan, Knowledge::WorkedOut, Method::Fitting)
            });
            let Ok(Some((position, run))) = searcher.find(|_| {
                sets.iter()
                    .map(|&set| Goal::Marked(Mark::Clamped(set)))
                    .collect_vec()
            }) else {
                break;
            };
            let set = sets.remove(position);
            let assignment = &model.assignments[set];
            let problem = format!(
                "`{}` would take `{}` out of {}..={}, and is clamped, at the end of this run:",
                assignment.text, var.name, var.min, var.max
            );
            let mistake = mistakes.add(
                assignment.place,
                problem,
                format_args!("test `{}` in a guard, or widen its range", var.name),
            );
            mistake.shown_by(run).subjects.extend(subjects(set));
        }
    }
}
