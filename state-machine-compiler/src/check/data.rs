//! Makes sure that every state with fields is entered with values for them.

use super::facts::Facts;
use crate::entry_set::{EntrySet, History};
use crate::id_map::IdMap;
use crate::index::{RuleId, StateId, TransitionId};
use crate::mistake::{Mistakes, Subject};
use crate::model::Recovery;
use crate::plan::Plan;
use crate::state_set::each;
use crate::tree::ROOT;

/// For each rule, what `find` gives for the first of its transitions that has something.
fn by_rule<T>(
    facts: &Facts,
    find: impl Fn(TransitionId, &EntrySet) -> Option<T>,
) -> IdMap<RuleId, T> {
    let transitions = facts
        .plan
        .table
        .transitions
        .with_ids()
        .rev()
        .filter(|(_, it)| facts.follow_on.mending(it.rule).is_none());
    transitions
        .filter_map(|(id, transition)| Some((transition.rule, find(id, transition.entry_set()?)?)))
        .collect()
}

pub fn missing_values(facts: &Facts, mistakes: &mut Mistakes) {
    let Facts {
        plan, model, tree, ..
    } = *facts;
    let sample = |state: StateId| tree[state].fields.sample(&tree[state].ident);
    if let Some(state) = plan
        .start
        .lacking(tree, None)
        .filter(|_| !matches!(model.recovery, Recovery::Partial(_)))
    {
        let named = model.initials[ROOT]
            .iter()
            .find(|target| target.state == state);
        let problem = format!(
            "the machine starts in `{}`, which has fields",
            tree[state].name
        );
        mistakes.add(
            named.map_or(&tree[state].ident, |target| &target.value.name),
            problem,
            format_args!("give them values: `initial {};`", sample(state)),
        );
    }

    // A rule with no event is of use if any one of its routes is.
    let mut lacking_on_every_route: IdMap<TransitionId, Option<StateId>> = IdMap::new();
    for route in plan.routes.values().flatten() {
        let lacking = lacking_on_every_route.get_or_insert_with(route.transition, || route.lacking);
        *lacking = route.lacking.and(*lacking);
    }
    let lacking = |id, entry_set: &EntrySet| {
        let own = lacking_on_every_route
            .get(id)
            .copied()
            .unwrap_or_else(|| entry_set.lacking(tree, None));
        own.or_else(|| lacking_in_history(plan, entry_set))
            .filter(|_| !model.is_open)
    };
    for (rule, &state) in &by_rule(facts, lacking) {
        let targets = model.rules[rule].targets();
        let name = &tree[state].name;
        let sample = sample(state);
        let around = targets
            .iter()
            .find(|target| tree.contains(target.state, state))
            .unwrap_or(&targets[0]);
        let named = targets.iter().find(|target| target.state == state);
        let mistake = if let Some(target) = named {
            mistakes.add(
                &target.value.name,
                format_args!("`{name}` has fields, and this rule gives them no values"),
                format_args!("write `{sample}`"),
            )
        } else {
            let help = format!(
                "write `initial {sample};` in `{}`, or start it elsewhere",
                tree[tree[state].parent].name
            );
            mistakes.add(
                &around.value.name,
                format_args!("this also enters `{name}`, whose fields have no values"),
                help,
            )
        };
        mistake.about(Subject::Rule(rule));
    }
}

/// A shallow history enters the groups inside it afresh.
fn lacking_in_history(plan: &Plan, entry_set: &EntrySet) -> Option<StateId> {
    if !entry_set.uses_history() {
        return None;
    }
    let histories = entry_set
        .parts()
        .into_iter()
        .flat_map(|part| &part.restores);
    let mut afresh = histories.flat_map(|history| &plan.restorations[history].afresh);
    afresh.find_map(|child| {
        child
            .lacking(&plan.model.tree, None)
            .or_else(|| lacking_in_history(plan, child))
    })
}

/// History moves data out of the machine and back, so it has none while its group is active.
pub fn history_from_inside(facts: &Facts, mistakes: &mut Mistakes) {
    let tree = facts.tree;
    let with_data = |history: &History| {
        let is_kept = |&state: &StateId| {
            (tree[state].needs_values() && history.remembers(tree, state))
                || (!tree[state].data.is_empty() && history.keeps_data_of(tree, state))
        };
        let state = each(tree.inside(history.owner)).find(is_kept)?;
        Some((&tree[history.owner].name, &tree[state].name))
    };
    let resumed = by_rule(facts, |_, entry_set| {
        entry_set.resumes.then_some(entry_set.state)
    });
    for (rule, &group) in &resumed {
        let group = &tree[group].name;
        let problem = format!("this rule does not leave `{group}`, so there is no pause to resume");
        let help = format!("`resume {group}` belongs in a rule from outside `{group}`");
        let name = &facts.model.rules[rule].targets()[0].value.name;
        mistakes.add(name, problem, help).about(Subject::Rule(rule));
    }
    for (rule, &(group, leaf)) in &by_rule(facts, |_, entry_set| {
        entry_set
            .restores
            .iter()
            .find_map(with_data)
            .filter(|_| !entry_set.resumes)
    }) {
        let problem =
            format!("this rule does not leave `{group}`, so its history has no data for `{leaf}`");
        let help =
            format!("to leave and come back, write `{group} + .. => reenter history {group}`");
        mistakes
            .add(
                &facts.model.rules[rule].targets()[0].value.name,
                problem,
                help,
            )
            .about(Subject::Rule(rule));
    }
}

/// History takes the whole value of the state that is left.
pub fn move_from_history(facts: &Facts, mistakes: &mut Mistakes) {
    let Facts {
        plan, model, tree, ..
    } = *facts;
    let keeper = |id, entry_set: &EntrySet| {
        let transition = plan.transition(id);
        let moved = model.rules[transition.rule].moves.first()?;
        let owner = plan.layout.history_data[plan.layout.data_slot(transition.from)?].owner;
        let is_left = tree.inside(entry_set.state).contains(&owner);
        is_left.then_some((&moved.field, &tree[owner].name))
    };
    for (rule, &(field, group)) in &by_rule(facts, keeper) {
        let problem =
            format!("`{field}` cannot move: this rule leaves `{group}`, whose history keeps it");
        let help = format!("clone it, or make it an `Option` and write `{field}.take()`");
        mistakes
            .add(field, problem, help)
            .about(Subject::Rule(rule));
    }
}
