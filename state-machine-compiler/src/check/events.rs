//! Events that no rule uses, and states that do not handle an event.

use super::facts::Facts;
use crate::id_set::IdSet;
use crate::index::{StateId, TransitionId};
use crate::lists::Collect;
use crate::mistake::{Mistakes, Subject};
use crate::state_set::StateSet;
use crate::tree::{ROOT, Tree};
use crate::words::listed;

const UNHANDLED: &str = "unhandled_event";

pub fn unused_event(facts: &Facts, mistakes: &mut Mistakes) {
    for (id, event) in facts.model.events.with_ids() {
        let name = &event.variant.name;
        let (cause, help) = if facts.follow_on.is_unused(id) {
            (
                "no rule names it",
                format!("add a rule with `+ {name}`, or remove the event"),
            )
        } else if facts.follow_on.is_never_raised(id) {
            (
                "it is `internal`, and nothing raises it",
                format!("add `then {name}` to a rule or hook, or remove `internal`"),
            )
        } else {
            continue;
        };
        mistakes
            .add(
                name,
                format_args!("the event `{name}` is never used: {cause}"),
                help,
            )
            .about(Subject::Event(id));
    }
}

pub fn deferred_borrow(facts: &Facts, mistakes: &mut Mistakes) {
    let Facts { plan, model, .. } = *facts;
    let mut reported = IdSet::new();
    for event in plan
        .layout
        .deferrable
        .iter()
        .filter(|&it| model.borrows(it))
    {
        let name = &model.events[event].variant.name;
        let live = plan
            .on_event(event)
            .iter()
            .filter(|&&id| !plan.dispatch.live[id].is_empty());
        for transition in live.map(|&id| plan.transition(id)) {
            if transition.defers() && reported.insert(transition.rule) {
                let problem = format!(
                    "`{name}` borrows for one call, so it cannot be deferred to a later one"
                );
                let help = format!(
                    "give it a payload that it owns, or answer `{name}` in an earlier rule"
                );
                let head = model.rules[transition.rule].head;
                mistakes
                    .add(head, problem, help)
                    .about(Subject::Rule(transition.rule));
            }
        }
    }
}

/// One error for each event that is missing somewhere.
pub fn unhandled_event(facts: &Facts, mistakes: &mut Mistakes) {
    let Facts {
        plan, model, tree, ..
    } = *facts;
    let live = |&id: &TransitionId| plan.presumed.live[id].clone();
    let is_sure = |id: &&TransitionId| !facts.follow_on.is_conditional(plan.transition(**id));
    // An `always` rule is sure to take the machine out of these, so they never see an event.
    let may_stay: StateSet = plan
        .on_always()
        .iter()
        .filter(|&&id| plan.transition(id).ignores())
        .map(live)
        .collect();
    let never_rest = plan
        .on_always()
        .iter()
        .filter(is_sure)
        .map(live)
        .collect::<StateSet>()
        .without(&may_stay);
    let must_handle = |&&leaf: &&StateId| {
        !(facts.follow_on.is_reported(leaf)
            || tree.is_top_final(leaf)
            || model.allows(UNHANDLED, Subject::State(leaf)))
    };
    let leaves = tree
        .leaves
        .iter()
        .filter(must_handle)
        .map(|&leaf| tree.leaf_set(leaf))
        .collect::<StateSet>()
        .without(&never_rest);

    for (id, event) in model.events.with_ids() {
        let covers = |id: &&TransitionId| {
            is_sure(id) || model.allows(UNHANDLED, Subject::Rule(plan.transition(**id).rule))
        };
        let missing = leaves.without(&plan.on_event(id).iter().filter(covers).map(live).collect());
        if missing.is_empty() || facts.follow_on.is_unused(id) {
            continue;
        }
        let name = &event.variant.name;
        let states = tree.names(by_whole_groups(tree, ROOT, &missing));
        let guarded = missing.common(&plan.on_event(id).iter().map(live).collect());
        let aside = if guarded.is_empty() {
            String::new()
        } else {
            format!(
                "\nevery rule for it in {} has a guard, or a pattern that can fail",
                listed(tree.names(tree.leaves_of(&guarded)), "and")
            )
        };
        let source = if states.len() > 4 {
            "_".to_owned()
        } else {
            states.join(" | ")
        };
        let subject = if event.is_rest {
            "the events that `..` stands for are".to_owned()
        } else {
            format!("the event `{name}` is")
        };
        let problem = format!("{subject} not handled in {}{aside}", listed(&states, "or"));
        let help = format!("add a rule, or end the table with `{source} + {name} => ignore,`");
        mistakes.add(name, problem, help).about(Subject::Event(id));
    }
}

/// The leaves inside `outer`, with a group in place of all the leaves in it.
fn by_whole_groups(tree: &Tree, outer: StateId, leaves: &StateSet) -> Vec<StateId> {
    let within = |&child: &StateId| {
        if tree.leaf_set(child).without(leaves).is_empty() {
            vec![child]
        } else {
            by_whole_groups(tree, child, leaves)
        }
    };
    tree[outer].children.iter().flat_map(within).collect_vec()
}
