//! Timers that strand a state, actions that are skipped, and variables that are clamped.

use std::collections::BTreeSet;

use super::facts::Facts;
use super::marking::needs_a_way_out;
use crate::id_map::IdMap;
use crate::id_set::IdSet;
use crate::index::{AssignmentId, RuleId, StateId, TimerId, TransitionId};
use crate::interpret::Knowledge;
use crate::interpret::program::{Expr, Mark};
use crate::lists::Collect;
use crate::mistake::{Mistakes, Subject};
use crate::model::{Refutability, Term};
use crate::plan::Plan;
use crate::search::question::{Goal, Method};
use crate::search::searcher::Searcher;
use crate::state_set::StateSet;
use crate::transition::{Effect, Trigger};

/// The group that the transition leaves, and that `resume` brings back with this timer spent.
fn pause(plan: &Plan, timer: TimerId, transition: TransitionId) -> Option<StateId> {
    plan.paused_by(plan.transition(transition), plan.table.timers[timer].state)
}

/// The states whose only ways out are timers that may be told "no", or come back spent.
fn left_only_by_doubtful_timers(facts: &Facts) -> IdMap<StateId, Vec<(TimerId, TransitionId)>> {
    let Facts {
        plan, model, tree, ..
    } = *facts;
    let trust = plan.trusting(Refutability::Unknown);
    // Two rules that share a timer are taken to cover each other, unless their guards can be worked out.
    let may_say_no = |ids: &[TransitionId]| {
        let is_worked_out = |&id: &TransitionId| {
            model.rules[plan.transition(id).rule]
                .guard
                .as_ref()
                .is_some_and(|it| it.condition.is_worked_out())
        };
        let rules: IdSet<RuleId> = ids.iter().map(|&id| plan.transition(id).rule).collect();
        // A `try` that fails spends the timer, whatever rules come after it.
        rules.iter().any(|rule| model.rules[rule].attempt.is_some())
            || (ids
                .iter()
                .all(|&id| trust.is_conditional(plan.transition(id)))
                && (rules.len() == 1 || ids.iter().all(is_worked_out)))
    };
    let mut doubtful: IdMap<StateId, Vec<(TimerId, TransitionId)>> = IdMap::new();
    let mut sure_exits = Vec::new();
    for (trigger, ids) in plan
        .table
        .triggers
        .iter()
        .zip(plan.table.on.iter())
        .filter(|_| !plan.table.timers.is_empty())
    {
        let own_timer = match *trigger {
            Trigger::Timer(timer)
                if may_say_no(ids) || ids.iter().any(|&id| pause(plan, timer, id).is_some()) =>
            {
                Some((timer, plan.table.timers[timer].state))
            }
            _ => None,
        };
        for &id in ids {
            let mut exited = plan.transition(id).may_exit(&plan.presumed.live[id], tree);
            if let Some((timer, state)) = own_timer.filter(|&(_, state)| exited.contains(state)) {
                doubtful
                    .get_or_insert_with(state, Vec::new)
                    .push((timer, id));
                exited = exited.without(&[state].into_iter().collect());
            }
            sure_exits.push(exited);
        }
    }
    let sure_exits: StateSet = sure_exits.into_iter().collect();
    // Several patterns without a guard are taken to cover each other too, whatever their delays.
    let are_cases = |timers: &[(TimerId, TransitionId)]| {
        let transitions = timers.iter().map(|&(_, id)| plan.transition(id));
        let sources: IdSet<_> = transitions
            .filter(|it| !it.has_guard)
            .map(|it| it.source)
            .collect();
        sources.len() > 1
    };
    doubtful.retain(|state, timers| {
        !sure_exits.contains(state) && needs_a_way_out(tree, state) && !are_cases(timers)
    });
    doubtful
}

pub fn spent_timer(facts: &Facts, mistakes: &mut Mistakes) {
    let Facts { plan, model, .. } = *facts;
    let mut searcher = None;
    for (state, timers) in &left_only_by_doubtful_timers(facts) {
        let needs_other_cure = |&(timer, id): &(TimerId, TransitionId)| {
            model.rules[plan.transition(id).rule].attempt.is_some()
                || pause(plan, timer, id).is_some()
        };
        let named = timers.iter().copied().find(needs_other_cure);
        let (timer, transition) = named.unwrap_or(timers[timers.len() - 1]);
        let rule = plan.transition(transition).rule;
        let is_open_question = timers.iter().all(|&(timer, id)| {
            pause(plan, timer, id).is_none()
                && model.rules[plan.transition(id).rule]
                    .guard
                    .as_ref()
                    .is_none_or(|it| matches!(it.condition, crate::model::Condition::Opaque(_)))
        });
        let mut can_be_spent = || {
            let searcher = searcher
                .get_or_insert_with(|| Searcher::new(plan, Knowledge::Lint, Method::Fitting));
            let found = searcher.find(|it| {
                vec![Goal::AtRest(Expr::all(
                    timers
                        .iter()
                        .map(|&(timer, _)| it.slots.is_running(timer).negated())
                        .chain([it.slots.is_active(state)]),
                ))]
            });
            matches!(found, Ok(Some(_)))
        };
        if !model.allows("spent_timer", Subject::Rule(rule)) && (is_open_question || can_be_spent())
        {
            let (problem, help) = spent_timer_message(plan, timer, transition);
            mistakes
                .add(model.rules[rule].head, problem, help)
                .about(Subject::Rule(rule))
                .about(Subject::State(state));
        }
    }
}

fn spent_timer_message(plan: &Plan, timer: TimerId, id: TransitionId) -> (String, String) {
    let tree = &plan.model.tree;
    let transition = plan.transition(id);
    let state = &tree[plan.table.timers[timer].state];
    let name = &state.name;
    if let Some(group) = pause(plan, timer, id) {
        let group = &tree[group].name;
        return (
            format!(
                "the only way out of `{name}` is a timer that leaves `{group}`: `resume {group}` comes back with that timer spent, and `{name}` is never left"
            ),
            format!(
                "come back with `history {group}`, which starts it afresh, or give `{name}` another way out"
            ),
        );
    }
    let (test, help) = if plan.model.rules[transition.rule].attempt.is_some() {
        (
            "a `try`",
            format!(
                "add a rule with a longer delay, such as `{name} + after(..) => {name}`, which tries again"
            ),
        )
    } else {
        let test = if transition.has_guard {
            "a guard"
        } else {
            "a pattern that can fail"
        };
        let help = if state.has_data() {
            format!("below it, add a rule from `{name}` with the same delay that always applies")
        } else {
            let delay = &plan.table.timers[timer].delay.text;
            format!(
                "below it, add a rule without a guard, such as `{name} + after({delay}) => {name}`, which tries again"
            )
        };
        (test, help)
    };
    let problem = format!(
        "the only way out of `{name}` is a timer with {test}: after one \"no\" the timer is spent, and `{name}` is never left"
    );
    (problem, help)
}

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
