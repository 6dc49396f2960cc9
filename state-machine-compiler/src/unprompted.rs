//! What a machine can do if nothing is ever sent to it.
//!
//! Proofs assume that an inner machine may finish. That is surely false if it needs an event for
//! that, and the outer table gives it none. Each table knows one half, and rustc joins the two.

use crate::id_set::IdSet;
use crate::index::{EventId, StateId};
use crate::interpret::Knowledge;
use crate::interpret::program::Cause;
use crate::lists::Collect;
use crate::model::{Rule, Target};
use crate::plan::Plan;
use crate::search::question::{Goal, Method};
use crate::search::searcher::Searcher;
use crate::transition::{Transition, Trigger};
use crate::tree::ROOT;

/// The holders with a `done` rule whose machine gets no event, if only these transitions are taken.
/// Code that gives a state its machine, or may change it, could do anything.
pub fn left_alone(plan: &Plan, is_taken: &dyn Fn(&Transition) -> bool) -> Vec<StateId> {
    let model = &plan.model;
    let mut touched = IdSet::new();
    for transition in plan.table.transitions.iter().filter(|it| is_taken(it)) {
        let rule = &model.rules[transition.rule];
        let mut bindings =
            (model.patterns[transition.source].parts.iter()).flat_map(|it| &it.bindings);
        if rule.forwards() || bindings.any(|name| rule.reads_after_guard(name)) {
            touched.insert(transition.from);
        }
    }
    let hooked = model.hooks.iter().flat_map(|hook| &hook.states);
    let hooked = hooked.map(|&it| &model.patterns[it]);
    touched.extend(
        hooked
            .filter(|it| it.parts.iter().any(|part| part.is_read))
            .filter_map(|it| it.state),
    );
    let targets =
        (model.rules.iter().flat_map(Rule::targets)).chain(model.initials.iter().flatten());
    touched.extend(
        targets
            .filter(|it| it.value.fields.is_some())
            .map(|it: &Target| it.state),
    );
    plan.awaited()
        .filter(|&it| !touched.contains(it))
        .collect_vec()
}

/// `Some` if the machine surely needs an event or a change to reach its top-level `final` state,
/// provided that the machines in the listed states do.
pub fn needs_events_to_finish(plan: &Plan) -> Option<Vec<StateId>> {
    let tree = &plan.model.tree;
    let mut finals = tree.states().filter(|&it| tree.is_top_final(it)).peekable();
    if finals.peek().is_none() || !plan.model.is_as_written() {
        return None;
    }
    let finals = finals.collect_vec();
    let raised: IdSet<EventId> = plan.model.raised_events().collect();
    let is_unprompted = |transition: &Transition| match &plan.table.triggers[transition.trigger] {
        Trigger::Event(event) => raised.contains(*event),
        Trigger::Change(_) => false,
        Trigger::Always | Trigger::Done(_) | Trigger::Timer(_) => true,
    };
    // Most tables are settled here, without the cost of a search.
    let may_finish = |transition: &Transition| {
        transition.domain() == Some(ROOT) && {
            let entered = transition.may_enter(tree);
            finals.iter().any(|&it| entered.contains(it))
        }
    };
    let mut unprompted = plan.table.transitions.iter().filter(|it| is_unprompted(it));
    if !unprompted.any(may_finish) && !plan.start.entered().any(|it| finals.contains(&it)) {
        return Some(Vec::new());
    }

    let mut searcher = Searcher::new(plan, Knowledge::Lint, Method::Fitting);
    let mut never_finishes = |stuck: &[StateId]| {
        let found = searcher.with_enough_queue(|searcher| {
            let goals = [Goal::Passing(searcher.interpreter.slots.is_finished())];
            let mut system = searcher.slice_for(&goals).without_done_of(stuck);
            (system.steps).retain(|step| !matches!(step.cause, Cause::Send(_) | Cause::Change(..)));
            searcher.shortest(&system, None, &goals)
        });
        matches!(found, Ok(None))
    };
    if never_finishes(&[]) {
        return Some(Vec::new());
    }
    let alone = left_alone(plan, &is_unprompted);
    (!alone.is_empty() && never_finishes(&alone)).then_some(alone)
}
