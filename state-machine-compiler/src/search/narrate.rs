//! Tells a run in the words of the table, with only what matters to its goal.

use super::question::{Goal, Move};
use crate::id_set::IdSet;
use crate::index::Slot;
use crate::interpret::program::{Cause, Input, Mark, Phase, Signal, System};
use crate::interpret::runner::{Runner, answering};
use crate::interpret::steps::Interpreter;
use crate::lists::Collect;
use crate::plan::Request;
use crate::run::{self, Assumption, Round, Run};

/// With more regions and variables than this, a run shows only those that change or that its goal names.
const ALWAYS_SHOWN: usize = 6;

/// `slice` is the part of the interpreter's system that was searched.
pub fn narrate(interpreter: &Interpreter, slice: &System, goal: &Goal, moves: &[Move]) -> Run {
    let system = &interpreter.system;
    let mut runner = Runner::new(system);
    let mut sliced = Runner::new(slice);
    let mut configurations = vec![system.blank()];
    let mut happenings = Vec::new();
    let mut told_quiet: IdSet<Slot> = IdSet::new();
    for (position, Move { step, answers }) in moves.iter().enumerate() {
        let before = configurations[position].clone();
        runner.load(&before);
        sliced.load(&before);
        let cause = &system.steps[*step].cause;
        let (next, rules, marks) =
            runner.run(&system.steps[*step].body, &answering(answers), |outcome| {
                (
                    outcome.next.unwrap_or(&before).to_vec(),
                    fired_rules(interpreter, outcome.marks),
                    outcome.marks.to_vec(),
                )
            });

        // An answer matters if another would have led elsewhere.
        let body = slice
            .steps
            .iter()
            .find(|known| known.id == *step)
            .map_or(&system.steps[*step].body, |step| &step.body);
        let mut try_with = |answers: &[(Slot, i64)]| {
            sliced.run(body, &answering(answers), |it| {
                (
                    (it.next.map(<[i64]>::to_vec), it.marks.to_vec()),
                    it.answers.to_vec(),
                )
            })
        };
        let (end, read) = try_with(answers);
        let matters = |&&(slot, value): &&(Slot, i64)| {
            let info = &system.slots[slot];
            try_with(
                &[
                    &[(
                        slot,
                        if value == info.min {
                            info.max
                        } else {
                            info.min
                        },
                    )],
                    &answers[..],
                ]
                .concat(),
            )
            .0 != end
        };
        let mut assumed = read
            .iter()
            .filter(matters)
            .filter_map(|&answer| assumption(interpreter, answer))
            .collect_vec();
        assumed.extend(
            (matches!(cause, Cause::Timer(_)) && rules.is_empty())
                .then_some(Assumption::SpentTimer),
        );

        assumed.extend(still_spent(interpreter, &marks, &next));

        let next_phase = moves
            .get(position + 1)
            .map(|next| system.steps[next.step].cause.phase());
        if next_phase.map_or(
            !matches!(goal, Goal::Passing(_) | Goal::Marked(_)),
            |phase| phase > Phase::Always,
        ) {
            sliced.load(&next);
            let quiet = sliced
                .phase()
                .1
                .into_iter()
                .filter(|&(slot, _)| told_quiet.insert(slot));
            assumed.extend(quiet.filter_map(|answer| assumption(interpreter, answer)));
        }
        happenings.push((assumed, rules));
        configurations.push(next);
    }

    let shown = shown_slots(interpreter, slice, goal, &configurations[1..]);
    let rounds = moves.iter().zip(&configurations[1..]).zip(happenings).map(
        |((step, configuration), (assumptions, fired))| Round {
            assumptions,
            fired,
            ..round(
                interpreter,
                &system.steps[step.step].cause,
                configuration,
                &|slot| shown.contains(slot),
            )
        },
    );
    Run {
        rounds: rounds.collect_vec(),
    }
}

/// The timers that a step has resumed, and that will not fire in the configuration after it.
fn still_spent(interpreter: &Interpreter, marks: &[Mark], next: &[i64]) -> Vec<Assumption> {
    let Interpreter { plan, slots, .. } = interpreter;
    let is_resumed = |state| {
        marks.iter().any(|mark| {
            matches!(*mark, Mark::TimersResumed(pause) if plan.model.tree.contains(plan.layout.paused[pause].group, state))
        })
    };
    let spent = plan.table.timers.with_ids().filter(|&(id, timer)| {
        is_resumed(timer.state)
            && slots.holds(next, timer.state)
            && slots.spent_flag(id).is_some_and(|flag| next[flag.0] == 1)
    });
    spent
        .map(|(_, timer)| Assumption::StillSpent(timer.delay.text.clone()))
        .collect_vec()
}

/// The regions and variables that a run through these configurations shows.
fn shown_slots(
    interpreter: &Interpreter,
    slice: &System,
    goal: &Goal,
    configurations: &[Vec<i64>],
) -> IdSet<Slot> {
    let slots = &interpreter.slots;
    let all = slots.regions.iter().chain(slots.vars.iter()).copied();
    let mut shown: IdSet<Slot> = all.filter(|slot| slice.used.contains(slot)).collect();
    if shown.len() > ALWAYS_SHOWN {
        let mut named = IdSet::new();
        for expression in goal.expressions() {
            expression.for_each_slot(&mut |slot| _ = named.insert(slot));
        }
        let changes = |slot: Slot| {
            configurations
                .windows(2)
                .any(|pair| pair[0][slot.0] != pair[1][slot.0])
        };
        shown = shown
            .iter()
            .filter(|&slot| named.contains(slot) || changes(slot))
            .collect();
    }
    shown
}

/// A step that ended in this configuration.
pub fn round(
    interpreter: &Interpreter,
    cause: &Cause,
    configuration: &[i64],
    is_shown: &dyn Fn(Slot) -> bool,
) -> Round {
    let Interpreter { plan, slots, .. } = interpreter;
    let model = &plan.model;
    let tree = &model.tree;
    let name = |state: crate::index::StateId| tree[state].name.clone();
    let event = |event: crate::index::EventId| model.events[event].variant.name.to_string();
    let cause = match cause {
        Cause::Start => run::Cause::Start,
        Cause::Always => run::Cause::Always,
        Cause::Update => run::Cause::Update,
        Cause::Send(sent) => run::Cause::Send(event(*sent)),
        Cause::Queued(Signal::Event(queued)) => run::Cause::Queued(event(*queued)),
        Cause::Resent(resent) => run::Cause::Resent(event(*resent)),
        Cause::Queued(Signal::Done(state)) | Cause::InnerDone(state) => {
            run::Cause::Done(name(*state))
        }
        Cause::Timer(timer) => run::Cause::Timer {
            state: name(plan.table.timers[*timer].state),
            delay: plan.table.timers[*timer].delay.text.clone(),
        },
        Cause::Change(state, request) => {
            let is_value = matches!(request, Request::Shape(_) | Request::AnyShape);
            let leaves = slots
                .leaves(configuration)
                .filter(|&leaf| is_value && tree.contains(*state, leaf));
            run::Cause::Change {
                state: name(*state),
                leaves: leaves.map(name).collect_vec(),
            }
        }
    };
    let mut shown = slots
        .leaves(configuration)
        .filter(|&leaf| is_shown(slots.regions[tree[leaf].region]))
        .map(name)
        .collect_vec();
    if shown.is_empty() {
        shown.extend(
            slots
                .variant(configuration, crate::tree::ROOT_REGION)
                .map(name),
        );
    }
    for (var, &slot) in model
        .vars
        .iter()
        .zip(slots.vars.iter())
        .filter(|&(_, &slot)| is_shown(slot))
    {
        let value = configuration[slot.0];
        shown.push(if var.is_bool() {
            format!("{} = {}", var.name, value == 1)
        } else {
            format!("{} = {value}", var.name)
        });
    }
    Round {
        cause,
        assumptions: Vec::new(),
        fired: Vec::new(),
        leaves: slots.leaves(configuration).map(name).collect_vec(),
        vars: slots
            .vars
            .iter()
            .map(|slot| configuration[slot.0])
            .collect_vec(),
        shown,
    }
}

pub fn fired_rules(interpreter: &Interpreter, marks: &[Mark]) -> Vec<usize> {
    let fired = marks.iter().filter_map(|mark| match *mark {
        Mark::Fired(id) => Some(interpreter.plan.transition(id).rule.0),
        _ => None,
    });
    fired.collect_vec()
}

pub fn assumption(interpreter: &Interpreter, (slot, value): (Slot, i64)) -> Option<Assumption> {
    let model = &interpreter.plan.model;
    Some(match interpreter.system.slots[slot].input? {
        Input::Guard(id) => Assumption::Condition {
            text: model.rules[interpreter.plan.transition(id).rule]
                .guard_text()
                .to_owned(),
            holds: value == 1,
        },
        Input::Pattern(pattern) => Assumption::Pattern {
            text: model.patterns[pattern].text.clone(),
            matches: value == 1,
        },
        Input::Value(id) => {
            let text = model.assignments[id].code.text.clone();
            if model.vars[model.assignments[id].var].is_bool() {
                Assumption::Condition {
                    text,
                    holds: value == 1,
                }
            } else {
                Assumption::Value {
                    text: model.assignments[id].text.clone(),
                    value,
                }
            }
        }
        Input::Attempt(rule) => Assumption::Attempt {
            text: model.rules[rule].attempt.as_ref()?.code.text.clone(),
            succeeds: value == 1,
        },
        Input::Variant => return None,
    })
}
