//! Everything that can happen to a machine, each as a step.

use std::rc::Rc;

use super::program::{
    Cause, Expr, Input, Instruction, Mark, Operator, Signal, Step, System, abort_if, first_of,
    number, set, when,
};
use super::slots::Slots;
use super::translator::{Knowledge, Translator};
use crate::index::{IdVec, RegionId, StateId, TimerId, TriggerId};
use crate::limits;
use crate::lists::Collect;
use crate::model::Comparison;
use crate::plan::{ChangeRoute, Plan, Request};
use crate::syntax::Moment;
use crate::transition::Trigger;
use crate::tree::ROOT;

#[derive(Debug)]
pub struct Interpreter<'a> {
    pub plan: &'a Plan,
    pub slots: Slots<'a>,
    pub system: System,
}

impl<'a> Interpreter<'a> {
    /// At most `queue` signals can wait. A step that would queue more marks that, and aborts.
    pub fn new(plan: &'a Plan, knowledge: Knowledge, queue: usize) -> Self {
        let mut translator = Translator::new(
            plan,
            knowledge,
            queue.min(plan.layout.queue).min(limits::SEARCHED_QUEUE),
        );
        let steps = translator.steps();
        let quiet = translator.quiet(TriggerId(plan.model.events.len())).into();
        let is_any_due = translator
            .slots
            .deferred
            .iter()
            .map(|&cell| translator.is_due(cell));
        let is_none_due = Expr::any(is_any_due).negated();
        let Translator {
            slots, all_slots, ..
        } = translator;
        let system = System {
            stored: slots.queue_length.0 + 1 + slots.queue.len() + slots.vars.len(),
            used: all_slots.ids().collect_vec(),
            slots: Rc::new(all_slots),
            steps: steps
                .into_iter()
                .enumerate()
                .map(|(id, (cause, body))| Step {
                    id,
                    cause,
                    body: body.into(),
                })
                .collect_vec(),
            quiet,
            is_queue_empty: Expr::all([slots.is_queue_empty(), is_none_due]),
        };
        Self {
            plan,
            slots,
            system,
        }
    }
}

impl Translator<'_> {
    fn steps(&mut self) -> Vec<(Cause, Vec<Instruction>)> {
        let plan = self.plan;
        let mut start = self.place(&plan.start);
        start.extend(self.note_entered(&self.tree.inside(ROOT).into()));
        start.extend(self.operations(plan.work.below(Moment::Enter, ROOT).as_slice()));
        let mut steps = vec![(Cause::Start, start)];

        let is_heard: IdVec<TimerId, bool> = plan
            .table
            .triggers
            .with_ids()
            .filter(|(_, it)| matches!(it, Trigger::Timer(_)))
            .map(|(id, _)| plan.tried(id).next().is_some())
            .collect();
        for (id, trigger) in plan
            .table
            .triggers
            .with_ids()
            .filter(|(_, trigger)| !matches!(trigger, Trigger::Change(_)))
        {
            let round = self.round(id);
            match *trigger {
                Trigger::Event(event) => {
                    steps.extend(self.resent(event, &round));
                    let round = [round, self.keep(event)].concat();
                    steps.extend(self.queued(Signal::Event(event), &round));
                    steps.extend(
                        (!plan.model.events[event].is_internal)
                            .then_some((Cause::Send(event), round)),
                    );
                }
                Trigger::Done(holder) if self.tree[holder].is_leaf() => {
                    steps.push((
                        Cause::InnerDone(holder),
                        [self.finish(holder), round].concat(),
                    ));
                }
                Trigger::Done(group) => steps.extend(self.queued(Signal::Done(group), &round)),
                Trigger::Timer(timer) if is_heard[timer] => steps.push((
                    Cause::Timer(timer),
                    [self.spend(timer, &is_heard), round].concat(),
                )),
                Trigger::Always => steps.push((Cause::Always, round)),
                Trigger::Timer(_) | Trigger::Change(_) => {}
            }
        }
        for (asked, routes) in &plan.routes {
            for request in routes.iter().map(|route| &route.request).collect_set() {
                let usable = routes
                    .iter()
                    .filter(|route| route.request == *request && route.lacking.is_none())
                    .collect_vec();
                steps.push((
                    Cause::Change(asked, request.clone()),
                    self.change(asked, request, &usable),
                ));
            }
        }
        steps.push((
            Cause::Update,
            self.operations(plan.work.below(Moment::Update, ROOT).as_slice()),
        ));
        steps.retain(|(_, body)| !body.is_empty());
        steps
    }

    fn queued(
        &mut self,
        signal: Signal,
        round: &[Instruction],
    ) -> Option<(Cause, Vec<Instruction>)> {
        self.signals.binary_search(&signal).ok()?;
        let is_next = Expr::is(self.slots.queue[0], self.code(signal));
        Some((
            Cause::Queued(signal),
            [&abort_if(is_next.negated()), &self.remove(signal), round].concat(),
        ))
    }

    pub fn wait_for_queue(&self) -> Vec<Instruction> {
        abort_if(self.slots.is_queue_empty().negated())
    }

    /// The `done` of an inner machine comes once for each entry of its state.
    fn finish(&self, holder: StateId) -> Vec<Instruction> {
        let flag = self
            .plan
            .layout
            .stage_of(holder)
            .and_then(|stage| self.slots.inner_done[stage]);
        let is_awaited = flag.map(|flag| Expr::is(flag, 0));
        let mut block = self.wait_for_queue();
        block.extend(abort_if(
            Expr::all([self.slots.is_active(holder)].into_iter().chain(is_awaited)).negated(),
        ));
        block.extend(flag.map(|flag| set(flag, 1)));
        block
    }

    fn spend(&self, timer: TimerId, is_heard: &IdVec<TimerId, bool>) -> Vec<Instruction> {
        let timers = &self.plan.table.timers;
        let is_shorter = |&&other: &&TimerId| {
            is_heard[other]
                && timers[other]
                    .nanos()
                    .zip(timers[timer].nanos())
                    .is_some_and(|(theirs, ours)| theirs < ours)
        };
        let siblings = self.plan.layout.timers.of_state[timers[timer].state].iter();
        let earlier = siblings
            .filter(|_| matches!(self.knowledge, Knowledge::Proof | Knowledge::WorkedOut))
            .filter(is_shorter);
        let waits = earlier.map(|&other| self.slots.is_running(other));
        let mut block = abort_if(Expr::any(
            [self.slots.is_running(timer).negated()]
                .into_iter()
                .chain(waits),
        ));
        block.extend(self.slots.spent_flag(timer).map(|flag| set(flag, 1)));
        block
    }

    /// The first route that has an active leaf and passes its test is taken.
    fn change(
        &mut self,
        asked: StateId,
        request: &Request,
        routes: &[&ChangeRoute],
    ) -> Vec<Instruction> {
        let Self { plan, tree, .. } = *self;
        self.near = asked;
        let refuses_no_change = plan.model.is_open && !plan.model.header.allows_self_transitions;
        let wanted = self.wanted_variants(asked, request);
        let mut is_refused = if refuses_no_change {
            self.slots.is_active(asked)
        } else {
            Expr::FALSE
        };
        let mut supplied = Vec::new();
        if !wanted.is_empty() {
            // A value that differs from the active one in a single region is a request for that region.
            let differing = tree[asked]
                .children
                .iter()
                .map(|&region| self.is_as_wanted(tree[region].region, &wanted).negated());
            let count = differing.fold(Expr::Number(0), |sum, differs| {
                sum.with(Operator::Add, differs)
            });
            let comparison = if refuses_no_change {
                Comparison::AtMost
            } else {
                Comparison::Equal
            };
            is_refused = Expr::all([
                self.slots.is_active(asked),
                count.with(Operator::Compare(comparison), Expr::Number(1)),
            ]);
        }
        if *request == Request::AnyShape {
            for (region, variant) in &wanted {
                let slot = self.slots.regions[*region];
                let parent = tree[tree.regions[*region].owner].parent;
                supplied.extend(first_of([
                    (
                        self.slots.is_active(parent),
                        vec![Instruction::Assign(slot, variant.clone())],
                    ),
                    (Expr::TRUE, vec![set(slot, 0)]),
                ]));
            }
        }

        let live = |route: &ChangeRoute| &plan.dispatch.live[route.transition];
        let mut attempts = Vec::new();
        for (position, route) in routes.iter().enumerate() {
            let transition = plan.transition(route.transition);
            let may_be_there = live(route).meets(
                &[tree.leaf_set(asked), tree.leaves_beside(asked)]
                    .into_iter()
                    .collect(),
            );
            let mut block = if may_be_there {
                abort_if(is_refused.clone())
            } else {
                Vec::new()
            };
            let later = routes[position + 1..].iter().filter(|_| tree.has_regions());
            for other in later
                .filter(|other| plan.transition(other.transition).trigger == transition.trigger)
            {
                block.extend(when(
                    self.is_any_active(live(other)),
                    vec![Instruction::Mark(Mark::Preempted(other.transition))],
                ));
            }
            block.extend(self.take_alone(route.transition, supplied.clone()));
            attempts.push((
                Expr::all([self.is_any_active(live(route)), self.test(route.transition)]),
                block,
            ));
        }
        first_of(attempts)
    }

    /// What a value of a parallel state holds in each region below it, outermost first.
    fn wanted_variants(&mut self, asked: StateId, request: &Request) -> Vec<(RegionId, Expr)> {
        let tree = self.tree;
        match request {
            Request::Id | Request::Leaf => Vec::new(),
            Request::Shape(variants) => variants
                .iter()
                .map(|&variant| {
                    (
                        tree[variant].region,
                        Expr::Number(self.slots.position(variant)),
                    )
                })
                .collect_vec(),
            Request::AnyShape => {
                let choose = |region: RegionId| {
                    self.near = tree.regions[region].owner;
                    (
                        region,
                        Expr::Slot(self.input(
                            Input::Variant,
                            1,
                            number(tree.regions[region].variants.len()),
                        )),
                    )
                };
                tree.regions_below(asked).map(choose).collect_vec()
            }
        }
    }

    fn is_as_wanted(&self, region: RegionId, wanted: &[(RegionId, Expr)]) -> Expr {
        let tree = self.tree;
        let owner = tree.regions[region].owner;
        let inside = wanted
            .iter()
            .filter(|(inner, _)| tree.contains(owner, tree.regions[*inner].owner));
        Expr::all(inside.map(|(inner, variant)| {
            let slot = self.slots.regions[*inner];
            // If it is not active, a region around it differs or does not hold it.
            Expr::any([
                Expr::is(slot, 0),
                Expr::Slot(slot).with(Operator::Compare(Comparison::Equal), variant.clone()),
            ])
        }))
    }
}
