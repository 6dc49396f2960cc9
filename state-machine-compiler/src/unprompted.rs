//! Whether a machine can finish if nothing is ever sent to it.

use std::collections::BTreeSet;

use crate::index::{EventId, IdVec, StateId};
use crate::plan::Plan;
use crate::transition::{Transition, Trigger};
use crate::tree::ROOT;

/// True only if it surely cannot, though it has a top-level `final` state. Every guard may pass,
/// and every event that the table raises may come at any time.
pub fn needs_events_to_finish(plan: &Plan) -> bool {
    let model = &plan.model;
    let tree = &model.tree;
    if !tree.states().any(|state| tree.is_top_final(state)) {
        return false;
    }
    let hooks = model.hooks.iter().map(|hook| &hook.body);
    let bodies = hooks.chain(model.rules.iter().map(|rule| &rule.body));
    let thens = bodies.flat_map(|body| &body.raises);
    let raised: BTreeSet<EventId> = thens.map(|&(event, _)| event).collect();

    let mut leaving: IdVec<StateId, Vec<&Transition>> = tree.nodes.map(|_| Vec::new());
    for transition in plan.table.transitions.iter() {
        let is_unprompted = match &plan.table.triggers[transition.trigger] {
            Trigger::Event(event) => raised.contains(event),
            Trigger::Change(_) => false,
            Trigger::Always | Trigger::Done(_) | Trigger::Timer(_) => true,
        };
        leaving[transition.from].extend(is_unprompted.then_some(transition));
    }

    let mut waiting: Vec<StateId> = plan.start.entered().chain([ROOT]).collect();
    while let Some(state) = waiting.pop() {
        if state != ROOT && tree.is_top_final(state) {
            return false;
        }
        for transition in std::mem::take(&mut leaving[state]) {
            waiting.extend(transition.may_enter(tree).iter());
        }
    }
    true
}
