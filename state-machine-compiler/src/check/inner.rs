//! States that hold a machine, and the rules that `forward` to it.

use super::facts::Facts;
use crate::id_map::IdMap;
use crate::index::{RuleId, TransitionId};
use crate::mistake::{Mistakes, ON_LINE, Subject};
use crate::model::{Cause, CauseKind, Refutability};

/// `explain` has the machine only by `&`, so it could not lend a part of it as a context.
pub fn lends_group_data(facts: &Facts, mistakes: &mut Mistakes) {
    let Facts { model, tree, .. } = *facts;
    for (name, group) in tree.holders().filter_map(|it| model.lent_group_data(it)) {
        let group = &tree[group].name;
        let problem = format!("`with` sees only the context, and `{name}` is data of `{group}`");
        mistakes.add(
            &name,
            problem,
            "keep what the inner machine needs in the context",
        );
    }
}

/// A rule runs once for an event, however many regions pick it. Each state has its own timer and `done`.
pub fn forward_to_several(facts: &Facts, mistakes: &mut Mistakes) {
    let Facts { model, tree, .. } = *facts;
    let is_shared = |cause: &Cause| matches!(cause.kind, CauseKind::Event(_) | CauseKind::Always);
    let forwards = model.rules.iter().filter(|rule| rule.forwards());
    for rule in forwards.filter(|rule| rule.causes.iter().any(is_shared)) {
        let sources = rule
            .sources
            .iter()
            .filter_map(|&it| model.patterns[it].state);
        let mut pairs = sources
            .clone()
            .flat_map(|one| sources.clone().map(move |other| [one, other]));
        if let Some(pair) = pairs.find(|&[one, other]| tree.are_orthogonal(one, other)) {
            let [one, other] = pair.map(|state| &tree[state].name);
            let problem = format!(
                "`{one}` and `{other}` can be active together, and one rule forwards to only one machine"
            );
            mistakes.add(
                rule.head,
                problem,
                "write a rule for each, so that both get the event",
            );
        }
    }
}

/// A `forward` is a rule that fires, even if the inner machine then ignores the event. Whoever names
/// the event in that rule, or defers it from `_`, means the `forward` to win.
pub fn preempted_defer(facts: &Facts, mistakes: &mut Mistakes) {
    let Facts {
        plan, model, tree, ..
    } = *facts;
    let forwards_all = |&&id: &&TransitionId| {
        let transition = plan.transition(id);
        let rule = &model.rules[transition.rule];
        rule.forwards()
            && matches!(rule.causes[transition.cause].kind, CauseKind::Event(it) if model.patterns[it].event.is_none())
            && !plan
                .trusting(Refutability::Binding)
                .is_conditional(transition)
            && !plan.presumed.live[id].is_empty()
    };
    let mut found: IdMap<RuleId, TransitionId> = IdMap::new();
    for ids in plan.table.on.iter().filter(|_| tree.has_regions()) {
        for &forward in ids.iter().filter(forwards_all) {
            let holder = plan.transition(forward).from;
            let defers = ids
                .iter()
                .map(|&id| plan.transition(id))
                .filter(|it| it.defers());
            for defer in defers.filter(|it| tree.are_orthogonal(it.from, holder)) {
                found.get_or_insert_with(defer.rule, || forward);
            }
        }
    }
    for (id, &forward) in &found {
        let forward = plan.transition(forward);
        let holder = &tree[forward.from].name;
        let problem = format!(
            "while `{holder}` is active this defers nothing: `{}`{ON_LINE} takes the event, even if its machine ignores it",
            model.outline(forward.rule)
        );
        let help = format!(
            "forward only the events that the machine in `{holder}` needs, or give that rule a guard"
        );
        mistakes
            .add(model.rules[id].head, problem, help)
            .related_to(model.rules[forward.rule].head)
            .about(Subject::Rule(id))
            .about(Subject::Rule(forward.rule));
    }
}
