//! Which calls compile on a typed handle, and where each is sure to end.
//!
//! Patterns that do not compare are presumed to match. If one fails after all, the handle panics.

use std::ops::Range;

use crate::id_set::IdSet;
use crate::index::{EventId, IdVec, StateId, TransitionId};
use crate::lists::Collect;
use crate::model::Refutability;
use crate::plan::{Operation, Plan, Request};
use crate::state_set::{Segments, StateSet};
use crate::syntax::{Kind, Moment};
use crate::transition::{Transition, Trigger};
use crate::tree::{ROOT, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    On(EventId),
    To(StateId),
}

/// A call that compiles on the handles of some states.
#[derive(Debug)]
pub struct HandleCall {
    pub at: Range<StateId>,
    pub end: End,
    pub may_be_refused: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    In(StateId),
    /// In the handle's own state.
    Same,
    Anywhere,
}

#[derive(Debug)]
pub struct Handles<'a> {
    plan: &'a Plan,
    tree: &'a Tree,
    /// The rules that need no event: on `always`, and on the `done` of an inner machine.
    unprompted: Vec<TransitionId>,
    /// The states that one of those may exit.
    left_by_always: StateSet,
    /// The states that a rule on `done` or on a queued event may exit.
    left_by_queue: StateSet,
    /// The states that a rule on a deferred event may exit.
    left_by_deferred: StateSet,
    may_queue: IdVec<TransitionId, bool>,
}

/// For each leaf, the transitions that a call tries in turn.
type Answers = Segments<Vec<TransitionId>>;

impl<'a> Handles<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let Plan { model, table, .. } = plan;
        let tree = &model.tree;
        let may_exit =
            |&id: &TransitionId| plan.transition(id).may_exit(&plan.presumed.live[id], tree);
        let queueing = |moment: Moment| -> StateSet {
            let queues = |operation: &Operation| match *operation {
                Operation::RunHook(hook, _) => !model.hooks[hook].body.raises.is_empty(),
                Operation::QueueDone { .. } => true,
                _ => false,
            };
            tree.states()
                .filter(|&state| plan.work.own[moment as usize][state].iter().any(queues))
                .collect()
        };
        let [on_entry, on_exit] = [Moment::Enter, Moment::Exit].map(queueing);
        let may_queue = |(id, transition): (TransitionId, &Transition)| {
            let raises = !model.rules[transition.rule].body.raises.is_empty();
            plan.layout.queue > 0
                && (raises
                    || transition.may_enter(tree).meets(&on_entry)
                    || may_exit(&id).meets(&on_exit))
        };
        let raised: IdSet<EventId> = model.raised_events().collect();
        let queued = table
            .triggers
            .with_ids()
            .filter(|(_, trigger)| match trigger {
                Trigger::Event(event) => raised.contains(*event),
                other => matches!(other, Trigger::Done(_)),
            });
        let unprompted = plan
            .on_always()
            .iter()
            .copied()
            .chain(plan.on_inner_done())
            .collect_vec();
        let on_deferred = plan
            .layout
            .deferrable
            .iter()
            .flat_map(|event| plan.on_event(event));
        Self {
            plan,
            tree,
            left_by_always: unprompted.iter().map(may_exit).collect(),
            unprompted,
            left_by_deferred: on_deferred.map(may_exit).collect(),
            left_by_queue: queued
                .flat_map(|(trigger, _)| &table.on[trigger])
                .map(may_exit)
                .collect(),
            may_queue: table.transitions.with_ids().map(may_queue).collect(),
        }
    }

    /// In the order of the states.
    pub fn calls(&self, call: Call) -> Vec<HandleCall> {
        let Self { plan, tree, .. } = *self;
        let ids: Vec<TransitionId> = match call {
            Call::On(event) => plan
                .on_event(event)
                .iter()
                .copied()
                .filter(|&id| self.is_conditional(id) || self.acts(id))
                .collect_vec(),
            Call::To(state) => {
                // A handle asks for a leaf by value, and for anything else by id.
                let routes = plan.routes.get(state).into_iter().flatten();
                let usable = routes.filter(|route| {
                    route.lacking.is_none() && matches!(route.request, Request::Id | Request::Leaf)
                });
                usable.map(|route| route.transition).collect_vec()
            }
        };
        let answers = Segments::listing(
            &ids.iter()
                .map(|&id| (id, &plan.presumed.live[id]))
                .collect_vec(),
        );

        // Between two cuts every state gets the same answer, so only the first is worked out.
        let mut cuts = answers.cuts().to_vec();
        if let Call::On(event) = call {
            let named = plan.on_event(event).iter().map(|&id| self.goal(id, ROOT));
            cuts.extend(named.flat_map(|goal| [goal, StateId(goal.0 + 1)]));
            let unsettled = [
                &self.left_by_always,
                &self.left_by_queue,
                &self.left_by_deferred,
            ]
            .into_iter()
            .flat_map(StateSet::ranges);
            cuts.extend(unsettled.flat_map(|range| [range.start, range.end]));
        }
        cuts.extend(
            tree.regions
                .iter()
                .flat_map(|region| [region.owner, tree[region.owner].end]),
        );
        let around = cuts
            .iter()
            .filter(|cut| cut.0 < tree.nodes.len())
            .flat_map(|&cut| tree.upward(tree[cut].parent));
        cuts.extend(
            around
                .flat_map(|group| [group, StateId(group.0 + 1)])
                .collect_vec(),
        );
        cuts.sort_by_cached_key(|cut| cut.0);
        cuts.dedup();

        let mut calls: Vec<HandleCall> = Vec::new();
        for pair in cuts.windows(2).filter(|pair| pair[0] != ROOT) {
            let Some((end, may_be_refused)) = self.call_at(pair[0], call, &answers) else {
                continue;
            };
            match calls.last_mut() {
                Some(last)
                    if (last.at.end, last.end, last.may_be_refused)
                        == (pair[0], end, may_be_refused) =>
                {
                    last.at.end = pair[1];
                }
                _ => calls.push(HandleCall {
                    at: pair[0]..pair[1],
                    end,
                    may_be_refused,
                }),
            }
        }
        calls
    }

    /// An event that is deferred is not lost, so it can be sent.
    fn acts(&self, id: TransitionId) -> bool {
        let transition = self.plan.transition(id);
        !transition.ignores() || transition.defers()
    }

    /// Whether the call may change the state, and so send the deferred events anew.
    fn may_resend(&self, acting: &[TransitionId]) -> bool {
        let plan = self.plan;
        let may_move = acting
            .iter()
            .any(|&id| plan.transition(id).domain().is_some() || self.may_queue[id]);
        plan.layout.deferred > 0
            && (may_move || self.tree.has_regions() || !self.unprompted.is_empty())
    }

    fn is_conditional(&self, id: TransitionId) -> bool {
        self.plan
            .trusting(Refutability::Unknown)
            .is_conditional(self.plan.transition(id))
    }

    /// Where the call ends and whether it may be refused. `None` if it does not compile.
    fn call_at(&self, at: StateId, call: Call, answers: &Answers) -> Option<(End, bool)> {
        let Self { plan, tree, .. } = *self;
        let acts = |&id: &TransitionId| self.acts(id);
        let acting = answers
            .overlapping(tree.subtree(at))
            .flat_map(|(_, ids)| ids)
            .copied()
            .filter(acts)
            .collect_vec();
        if acting.is_empty() {
            return None;
        }
        let is_named = acting
            .iter()
            .map(|&id| plan.transition(id).from)
            .any(|from| from != ROOT && tree.contains(from, at));
        if !is_named && !self.throughout(at, answers, &|own| own.iter().any(acts)) {
            return None;
        }
        let is_sure = self.throughout(at, answers, &|own| {
            own.iter().all(acts) && own.iter().any(|&id| !self.is_conditional(id))
        });
        let goal = match call {
            Call::To(state) => Some(state),
            Call::On(event) => {
                let first = if is_sure {
                    self.goal(acting[0], at)
                } else {
                    at
                };
                let agree = acting.iter().all(|&id| self.goal(id, at) == first);
                Some(first).filter(|&goal| agree && !self.has_rival(at, event, goal, &acting))
            }
        };
        let rests = |&goal: &StateId| {
            let is_queued = || {
                acting.iter().any(|&id| self.may_queue[id]) || self.queues_beside(at, goal, call)
            };
            let may_resend = self.may_resend(&acting);
            !(self.left_by_always.contains(goal)
                || (self.left_by_deferred.contains(goal) && may_resend)
                || (self.left_by_queue.contains(goal) && (may_resend || is_queued())))
        };
        let end = match goal.filter(rests) {
            Some(goal) if goal == at && matches!(call, Call::On(_)) => End::Same,
            Some(goal) => End::In(goal),
            None => End::Anywhere,
        };
        Some((end, matches!(call, Call::To(_)) && !is_sure))
    }

    /// Whether, however `state` is active, some active leaf in it has answers that pass `test`.
    fn throughout(
        &self,
        state: StateId,
        answers: &Answers,
        test: &dyn Fn(&[TransitionId]) -> bool,
    ) -> bool {
        let node = &self.tree[state];
        let holds = |&child: &StateId| self.throughout(child, answers, test);
        match answers.overlapping(self.tree.subtree(state)).next() {
            Some((leaves, own)) if leaves.start <= state && node.end <= leaves.end => test(own),
            Some(_) if node.kind == Kind::Group => node.children.iter().all(holds),
            Some(_) => node.children.iter().any(holds),
            None => false,
        }
    }

    /// The rule's first target, or the handle's own state if it stays.
    fn goal(&self, id: TransitionId, at: StateId) -> StateId {
        let rule = &self.plan.model.rules[self.plan.transition(id).rule];
        rule.targets().first().map_or(at, |target| target.state)
    }

    /// Whether a rule that another region picks for the event can take the step elsewhere.
    fn has_rival(&self, at: StateId, event: EventId, goal: StateId, own: &[TransitionId]) -> bool {
        let Self { plan, tree, .. } = *self;
        let beside = tree.leaves_beside(at);
        let is_rival = |&id: &TransitionId| {
            let rival = plan.transition(id);
            let Some(scope) = rival.domain().filter(|_| self.goal(id, at) != goal) else {
                return false;
            };
            let beats = |ours: &Transition| match ours.domain() {
                Some(_) => rival.rule < ours.rule && rival.conflicts_with(ours, tree),
                None => tree.contains(scope, at),
            };
            let unseats = goal == at && tree.contains(scope, at);
            (unseats || own.iter().any(|&id| beats(plan.transition(id))))
                && plan.presumed.live[id].meets(&beside)
        };
        !beside.is_empty() && plan.on_event(event).iter().any(is_rival)
    }

    /// Whether rules other than the handle's own may queue something during the step.
    fn queues_beside(&self, at: StateId, goal: StateId, call: Call) -> bool {
        let Self { plan, tree, .. } = *self;
        let queues_in = |ids: &[TransitionId], leaves: StateSet| {
            ids.iter()
                .any(|&id| self.may_queue[id] && plan.presumed.live[id].meets(&leaves))
        };
        queues_in(
            &self.unprompted,
            [tree.leaf_set(goal), tree.leaves_beside(goal)]
                .into_iter()
                .collect(),
        ) || match call {
            Call::On(event) => queues_in(plan.on_event(event), tree.leaves_beside(at)),
            // An earlier rule of another region may be the one that makes the change.
            Call::To(_) => tree.has_regions(),
        }
    }
}
