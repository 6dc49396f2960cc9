//! States that cannot be reached, and states that cannot be left.

use super::facts::Facts;
use crate::index::StateId;
use crate::lists::Collect;
use crate::mistake::{Mistakes, Subject};
use crate::words::listed;

/// One error for each island, on a state from which the rest of it follows.
pub fn unreachable_state(facts: &Facts, mistakes: &mut Mistakes) {
    let Facts { plan, tree, .. } = *facts;
    // An island may lead to one that is declared before it, and then that one needs no error of its
    // own. So the islands are first found from the top, and then taken from the bottom.
    let mut seen = facts.follow_on.reached.clone();
    let starts = tree
        .states()
        .filter(|&state| !seen.is_marked[state] && !seen.mark_reachable(state).is_empty())
        .collect_vec();
    let mut covered = facts.follow_on.reached.clone();
    let mut islands = Vec::new();
    for &start in starts.iter().rev() {
        if !covered.is_marked[start] {
            islands.push((start, covered.mark_reachable(start)));
        }
    }

    for (start, mut members) in islands.into_iter().rev() {
        members.sort_by_cached_key(|state| state.0);
        // A group that is never entered speaks for its contents.
        let is_outermost = |state: &StateId| members.binary_search(&tree[*state].parent).is_err();
        let start = tree.upward(start).find(is_outermost).unwrap_or(start);
        let others = tree.names(
            members
                .iter()
                .copied()
                .filter(|state| *state != start && is_outermost(state)),
        );
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(", and so neither can {}", listed(others, "or"))
        };
        let initial = listed(
            tree.names(plan.start.entered().filter(|&state| tree[state].is_leaf())),
            "and",
        );
        let name = &tree[start].name;
        let problem = format!(
            "`{name}` cannot be reached{others}: no run of rules leads there from {initial}"
        );
        let has_rule = plan.table.transitions.iter().any(|transition| {
            transition.has_guard
                && transition.may_enter(tree).contains(start)
                && tree
                    .leaves_of(&transition.leaves)
                    .any(|leaf| facts.follow_on.reached.is_marked[leaf])
        });
        let help = if has_rule {
            format!("the rules to `{name}` never get to fire: see whether their guards can hold")
        } else {
            format!("add a rule to `{name}`, or remove it")
        };
        mistakes
            .add(&tree[start].ident, problem, help)
            .about(Subject::State(start));
    }
}

pub fn dead_end(facts: &Facts, mistakes: &mut Mistakes) {
    let tree = facts.tree;
    for &state in &facts.follow_on.dead_ends {
        let name = &tree[state].name;
        let has_rule = facts.reachability.leavable.contains(state);
        let help = if has_rule && !facts.model.vars.is_empty() {
            format!(
                "see whether the guards of those rules can hold in `{name}`, or put `#[allow(state_machine::dead_end)]` on it"
            )
        } else if tree[state].inner.is_some() {
            format!(
                "add a rule such as `{name} + done => ..`, or put `#[allow(state_machine::dead_end)]` on it"
            )
        } else if tree[state].is_leaf() {
            format!("add a rule from `{name}`, or declare it `final {name}`")
        } else if tree.can_finish(state) && !facts.plan.finals.contains_key(state) {
            format!("add a rule such as `{name} + done => ..`")
        } else {
            format!("add a rule out of `{name}`, or put `#[allow(state_machine::dead_end)]` on it")
        };
        let cause = if has_rule {
            "the rules that would leave it never get to fire there"
        } else {
            "no rule leaves it"
        };
        mistakes
            .add(
                &tree[state].ident,
                format_args!("`{name}` is a dead end: {cause}"),
                help,
            )
            .about(Subject::State(state));
    }
}
