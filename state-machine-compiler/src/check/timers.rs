//! Timers that strand a state, and timers that never fire.

use super::facts::Facts;
use super::marking::needs_a_way_out;
use crate::id_map::IdMap;
use crate::id_set::IdSet;
use crate::index::{RuleId, StateId, TimerId, TransitionId};
use crate::interpret::Knowledge;
use crate::interpret::program::Expr;
use crate::mistake::{Mistakes, ON_LINE, Subject};
use crate::model::Refutability;
use crate::plan::Plan;
use crate::search::question::{Goal, Method};
use crate::search::searcher::Searcher;
use crate::state_set::StateSet;
use crate::transition::Trigger;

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

/// For each state, the shortest constant delay after which it is sure to be left, and a rule that does it.
fn deadlines(plan: &Plan) -> IdMap<StateId, (u64, RuleId)> {
    // Rustc confirms no guess for a warning, so a name that may be a constant counts as one.
    let trust = plan.trusting(Refutability::Irrefutable);
    let mut deadlines = IdMap::new();
    for (trigger, ids) in plan.table.triggers.iter().zip(plan.table.on.iter()) {
        let Trigger::Timer(timer) = *trigger else {
            continue;
        };
        let timer = &plan.table.timers[timer];
        let mut transitions = ids.iter().map(|&id| plan.transition(id));
        let all_leave = transitions.clone().all(|it| {
            let exited = it.domain().map(|domain| plan.model.tree.inside(domain));
            exited.is_some_and(|exited| exited.contains(&timer.state))
                && plan.model.rules[it.rule].attempt.is_none()
        });
        if all_leave
            && let Some(nanos) = timer.nanos()
            && let Some(sure) = transitions.find(|it| !trust.is_conditional(it))
        {
            let shortest = deadlines.get_or_insert_with(timer.state, || (nanos, sure.rule));
            *shortest = (nanos, sure.rule).min(*shortest);
        }
    }
    deadlines
}

pub fn outrun_timer(facts: &Facts, mistakes: &mut Mistakes) {
    let Facts {
        plan, model, tree, ..
    } = *facts;
    let deadlines = deadlines(plan);
    let outrun_by = |trigger: &Trigger| {
        let Trigger::Timer(timer) = *trigger else {
            return None;
        };
        let timer = &plan.table.timers[timer];
        // A timer that `resume` brings back adds up its time over several visits.
        let mut paused = plan.layout.paused.iter();
        if paused.any(|it| tree.contains(it.group, timer.state)) {
            return None;
        }
        // The timers of the groups around a state start no later than its own.
        tree.upward(timer.state).find_map(|state| {
            let &(deadline, winner) = deadlines.get(state)?;
            (deadline < timer.nanos()?).then_some((state, winner))
        })
    };
    let mut by_rule = IdMap::new();
    for transition in plan.table.transitions.iter() {
        let outrun = outrun_by(&plan.table.triggers[transition.trigger]);
        let on_all = by_rule.get_or_insert_with(transition.rule, || outrun);
        *on_all = outrun.and(*on_all);
    }
    for (rule, outrun) in &by_rule {
        let Some((state, winner)) = *outrun else {
            continue;
        };
        let problem = format!(
            "this rule never fires: `{}`{ON_LINE} always leaves `{}` sooner",
            model.outline(winner),
            tree[state].name
        );
        let help = "change one of the delays, or give that rule a guard";
        mistakes
            .add(model.rules[rule].head, problem, help)
            .related_to(model.rules[winner].head)
            .about(Subject::Rule(rule));
    }
}
