//! Which calls of `change_state` a rule with no event answers.

use crate::entry_set::EntrySet;
use crate::id_map::IdMap;
use crate::index::StateId;
use crate::lists::Collect;
use crate::model::Model;
use crate::plan::{ChangeRoute, Request, TransitionTable};
use crate::syntax::{Entry, Kind};
use crate::tree::ROOT;

/// A rule answers a request for its target, for the states in which the target starts, and for a
/// parallel state around the target that holds exactly what the rule enters.
pub fn routes(model: &Model, table: &TransitionTable) -> IdMap<StateId, Vec<ChangeRoute>> {
    let tree = &model.tree;
    let mut routes: IdMap<StateId, Vec<ChangeRoute>> = IdMap::new();
    for (id, transition) in table.transitions.with_ids() {
        let rule = &model.rules[transition.rule];
        let Some(entry_set) = transition.entry_set().filter(|_| rule.causes.is_empty()) else {
            continue;
        };
        let mut add = |asked, request: Request| {
            let lacking = entry_set.lacking(tree, (request != Request::Id).then_some(asked));
            routes
                .get_or_insert_with(asked, Vec::new)
                .push(ChangeRoute {
                    transition: id,
                    request,
                    lacking,
                });
        };
        // In an open machine the `P => P` rule is there for values alone.
        let takes_ids = !model.is_open || transition.from == ROOT;
        for target in rule
            .named_targets()
            .filter(|target| takes_ids && !tree[target.state].is_leaf())
        {
            add(target.state, Request::Id);
        }

        let mut waiting = vec![entry_set];
        while let Some(part) = waiting.pop() {
            if !part.restores.is_empty() {
                continue;
            }
            waiting.extend(&part.inside);
            let is_meant = rule.named_targets().any(|target| {
                let starts_it =
                    target.entry == Entry::Direct && tree.contains(target.state, part.state);
                // An open machine has a rule of its own for every state.
                target.state == part.state
                    || (!model.is_open && (starts_it || tree.contains(part.state, target.state)))
            });
            if is_meant && tree[part.state].kind != Kind::Group && !part.uses_history() {
                add(part.state, request_for(model, part));
            }
        }
    }
    routes
}

fn request_for(model: &Model, part: &EntrySet) -> Request {
    match model.tree[part.state].kind {
        Kind::Parallel if model.is_open => Request::AnyShape,
        Kind::Parallel => Request::Shape(
            part.entered()
                .filter(|&state| model.tree[state].kind != Kind::Group)
                .collect_vec(),
        ),
        _ => Request::Leaf,
    }
}
