//! Rules that follow one another for ever, with no guard to stop them and no time passing.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use crate::id_set::IdSet;
use crate::index::{RuleId, TransitionId};
use crate::interpret::program::{Cause, Expr, Input, Mark, Phase, Step, System};
use crate::interpret::runner::{Runner, answering};
use crate::interpret::slice::slice;
use crate::interpret::steps::Interpreter;
use crate::limits;
use crate::limits::ROUNDS_PER_STEP;
use crate::lists::Collect;
use crate::model::{Body, Refutability};
use crate::plan::Plan;
use crate::run::Run;
use crate::search::listing::Configurations;
use crate::search::narrate::round;
use crate::search::question::{Limit, Move};
use crate::search::searcher::Searcher;
use crate::search::symbolic::Symbolic;
use crate::state_set::StateSet;
use crate::syntax::Moment;

/// The rounds that all runs together may take. Regions that each loop can take long to repeat.
const ROUNDS: usize = 100_000;
/// The rounds of a run that are taken for its cycle, when it never repeats.
const SHOWN: usize = 6;
/// How far to look for a way out of a loop.
const CONFIGURATIONS_PER_LOOP: usize = 256;

#[derive(Debug)]
pub struct Cycle {
    pub rules: IdSet<RuleId>,
    pub run: Run,
    /// Its variables keep changing, so it might end if the call were not cut off first.
    pub is_counting: bool,
}

/// A round that needs no guard's consent and no time.
struct Forced<'s> {
    before: Rc<[i64]>,
    step: &'s Step,
    fired: Vec<TransitionId>,
    /// The guards and patterns that said no.
    declined: Vec<Input>,
    /// `None` if the queue overflows.
    next: Option<Rc<[i64]>>,
}

fn is_due_at_once(plan: &Plan, cause: &Cause) -> bool {
    matches!(cause, Cause::Timer(timer) if plan.table.timers[*timer].nanos() == Some(0))
}

/// Whether it can happen with no call and no time passing.
fn is_spontaneous(plan: &Plan, cause: &Cause) -> bool {
    let is_forced = cause.phase() != Phase::AtRest && !matches!(cause, Cause::InnerDone(_));
    is_forced || is_due_at_once(plan, cause)
}

struct Follower<'s> {
    interpreter: &'s Interpreter<'s>,
    runner: Runner<'s>,
    /// `always` rules first, then the queue, then timers without a delay.
    steps: Vec<&'s Step>,
}

/// The cycles that the machine falls into from these configurations while every guard says no.
pub fn cycles(interpreter: &Interpreter, starts: &[Rc<[i64]>]) -> Vec<Cycle> {
    let Interpreter { plan, system, .. } = interpreter;
    let mut steps = system.steps[1..]
        .iter()
        .filter(|step| is_spontaneous(plan, &step.cause))
        .collect_vec();
    steps.sort_by_cached_key(|step| step.cause.phase() as usize);
    let mut follower = Follower {
        interpreter,
        runner: Runner::new(system),
        steps,
    };
    let mut visited = Configurations::default();
    let mut found: Vec<Cycle> = Vec::new();
    for start in starts {
        let cycle = follower.follow(start, &mut visited);
        let Some(last) = cycle.last() else { continue };
        let end = last.next.as_ref().unwrap_or(&last.before);
        let mut vars = interpreter.slots.vars.iter();
        let is_counting = vars.any(|var| cycle[0].before[var.0] != end[var.0]);
        // A count that asks no guard has been cut off already, however near its end it is.
        let is_cut_off = is_counting && cycle.iter().all(|round| round.declined.is_empty());
        // A loop is meant if it runs code, and asks a guard that could end it.
        if !is_cut_off && follower.runs_code(&cycle) && follower.can_end(&cycle) {
            continue;
        }
        let rules: IdSet<RuleId> = cycle
            .iter()
            .flat_map(|round| &round.fired)
            .map(|&id| plan.transition(id).rule)
            .collect();
        if !rules.is_empty() && found.iter().all(|known| known.rules.is_disjoint(&rules)) {
            let shown = cycle
                .iter()
                .take(2 * SHOWN)
                .filter_map(|it| Some((&it.step.cause, it.next.as_ref()?)));
            let rounds = [(&Cause::Start, &cycle[0].before)].into_iter().chain(shown);
            found.push(Cycle {
                is_counting,
                rules,
                run: Run {
                    rounds: rounds
                        .map(|(cause, at)| round(interpreter, cause, at, &|_| true))
                        .collect_vec(),
                },
            });
        }
    }
    found
}

impl<'s> Follower<'s> {
    /// The rounds that repeat. Empty if the machine comes to rest, or to where an earlier run has been.
    fn follow(&mut self, start: &Rc<[i64]>, visited: &mut Configurations) -> Vec<Forced<'s>> {
        let Interpreter { plan, slots, .. } = self.interpreter;
        let waiting = |configuration: &[i64]| configuration[slots.queue_length.0];
        let mut run: Vec<Forced> = Vec::new();
        let mut positions = HashMap::new();
        let mut here = Rc::clone(start);
        let mut rounds_in_step = 0;
        let cycle_start = loop {
            let known = visited.list.len();
            let id = visited.id(&here);
            if id < known || known > ROUNDS {
                break positions.get(&id).copied().unwrap_or(run.len());
            }
            positions.insert(id, run.len());
            let Some(round) = self.forced(&here) else {
                break run.len();
            };
            let next = round.next.clone();
            rounds_in_step = if round.step.cause.phase() == Phase::AtRest {
                0
            } else {
                rounds_in_step + 1
            };
            run.push(round);
            // A count can outlast the call although the table is short.
            let is_too_long = run.len() > plan.model.rules.len().max(ROUNDS_PER_STEP) * 2
                || (rounds_in_step > ROUNDS_PER_STEP && !plan.model.vars.is_empty());
            match next {
                Some(next) if !is_too_long => here = next,
                // Events that were waiting at the start may be the work of a guarded loop.
                None if 2 * waiting(start) > waiting(&here) => break run.len(),
                _ => break run.len().saturating_sub(SHOWN + 1),
            }
        };
        run.split_off(cycle_start)
    }

    fn forced(&mut self, before: &Rc<[i64]>) -> Option<Forced<'s>> {
        let Interpreter { plan, system, .. } = self.interpreter;
        // Only a pattern that compares is taken to fail.
        let matches = |slot| {
            matches!(system.slots[slot].input, Some(Input::Pattern(id)) if plan.refutability[id] == Refutability::Unknown).then_some(1)
        };
        self.runner.load(before);
        let mut declined = Vec::new();
        self.steps.iter().find_map(|&step| {
            self.runner.run(&step.body, &matches, |outcome| {
                declined.extend(
                    outcome
                        .answers
                        .iter()
                        .filter_map(|&(slot, _)| system.slots[slot].input),
                );
                let fired: Vec<TransitionId> = outcome
                    .marks
                    .iter()
                    .filter_map(|mark| {
                        if let Mark::Fired(id) = mark {
                            Some(*id)
                        } else {
                            None
                        }
                    })
                    .collect_vec();
                let has_run = outcome.marks.contains(&Mark::QueueFull)
                    || (outcome.next.is_some()
                        && (step.cause != Cause::Always || !fired.is_empty()));
                has_run.then(|| Forced {
                    before: Rc::clone(before),
                    step,
                    fired,
                    declined: declined.clone(),
                    next: outcome.next.map(Rc::from),
                })
            })
        })
    }

    fn runs_code(&self, cycle: &[Forced]) -> bool {
        let Interpreter { plan, slots, .. } = self.interpreter;
        let model = &plan.model;
        let has_code = |body: &Body| {
            body.action.is_some()
                || !body.assignments.is_empty()
                || body.raises.iter().any(|(_, it)| it.fields.is_some())
        };
        let runs_hooks = |moment, configuration: &[i64], domain| {
            let mut active = slots
                .leaves(configuration)
                .flat_map(|leaf| model.tree.upward(leaf))
                .filter(|state| model.tree.inside(domain).contains(state));
            active.any(|state| {
                model.tree[state].inner.is_some()
                    || plan
                        .hooks_at(moment, state)
                        .any(|hook| has_code(&model.hooks[hook].body))
            })
        };
        cycle.iter().any(|round| {
            round
                .fired
                .iter()
                .map(|&id| plan.transition(id))
                .any(|transition| {
                    let rule = &model.rules[transition.rule];
                    let has_hooks = |domain| {
                        runs_hooks(Moment::Exit, &round.before, domain)
                            || round
                                .next
                                .as_ref()
                                .is_some_and(|next| runs_hooks(Moment::Enter, next, domain))
                    };
                    has_code(&rule.body)
                        || rule.attempt.is_some()
                        || rule.effect.codes().next().is_some()
                        || transition.domain().is_some_and(has_hooks)
                })
        })
    }

    /// Where the search gives up, a guard that touches the loop is given the benefit of the doubt.
    fn can_end(&mut self, cycle: &[Forced]) -> bool {
        let plan = self.interpreter.plan;
        let tree = &plan.model.tree;
        let looping: StateSet = cycle
            .iter()
            .flat_map(|round| &round.fired)
            .map(|&id| tree.subtree(plan.transition(id).from))
            .collect();
        let touches_it = |input: &Input| match *input {
            Input::Guard(id) => {
                let guarded = plan.transition(id);
                let live = &plan.dispatch.live[id];
                let body = &plan.model.rules[guarded.rule].body;
                !body.raises.is_empty()
                    || !body.assignments.is_empty()
                    || looping.meets(live)
                    || looping.meets(&guarded.may_exit(live, tree))
            }
            _ => true,
        };
        self.can_stop(&cycle[0].before).unwrap_or_else(|| {
            cycle
                .iter()
                .flat_map(|round| &round.declined)
                .any(touches_it)
        })
    }

    /// Whether some answers of the guards bring the machine to rest. `None` if there is too much to search.
    fn can_stop(&mut self, start: &[i64]) -> Option<bool> {
        let mut seen = Configurations::default();
        let mut waiting = VecDeque::from([seen.id(start)]);
        let mut is_whole = true;
        while let Some(id) = waiting
            .pop_front()
            .filter(|_| seen.list.len() <= CONFIGURATIONS_PER_LOOP)
        {
            self.runner.load(&seen.list[id]);
            let phase = self.runner.phase().0;
            let mut is_still = phase == Phase::AtRest;
            for step in self.steps.iter().filter(|step| step.cause.phase() <= phase) {
                let mut outcomes = 0;
                let saw_all = self.runner.each_outcome(&step.body, &mut |outcome| {
                    is_whole &= !outcome.marks.contains(&Mark::QueueFull);
                    if let Some(next) = outcome.next {
                        is_still &= step.cause.phase() != Phase::AtRest;
                        let known = seen.list.len();
                        waiting.extend(Some(seen.id(next)).filter(|&id| id == known));
                    }
                    outcomes += 1;
                    outcomes < CONFIGURATIONS_PER_LOOP
                });
                is_whole &= saw_all;
            }
            if is_still {
                return Some(true);
            }
        }
        (is_whole && seen.list.len() <= CONFIGURATIONS_PER_LOOP).then_some(false)
    }
}

/// A run to where no answers of the guards can bring the machine to rest, in a chart of any size.
pub fn restless_configuration(searcher: &Searcher) -> Result<Option<Vec<Move>>, Limit> {
    let Interpreter {
        plan,
        slots,
        system,
    } = &searcher.interpreter;
    let due = plan.table.timers.with_ids().filter(|&(id, _)| {
        system
            .steps
            .iter()
            .any(|step| step.cause == Cause::Timer(id) && is_due_at_once(plan, &step.cause))
    });
    let is_still = Expr::any(due.map(|(timer, _)| slots.is_running(timer))).negated();
    let system = slice(system, &[&is_still], &|_| false);
    let spontaneous = System {
        steps: system
            .steps
            .iter()
            .filter(|step| is_spontaneous(plan, &step.cause))
            .cloned()
            .collect_vec(),
        ..system.clone()
    };
    let mut symbolic = Symbolic::new(&system, limits::LINT_DIAGRAM_STEPS)?;
    let steps = symbolic.steps(&system);
    let spontaneous = symbolic.steps(&spontaneous);
    let reachable = symbolic.reachable(&steps);
    let restless = symbolic.restless(&spontaneous, reachable, &is_still);
    let run = symbolic.run_to(&steps, reachable, restless);
    symbolic.within_budget(run.map(|(moves, _)| moves))
}

/// Where a run of `searched` ends, as a configuration of `interpreter`, whose queue may be longer.
pub fn replay(interpreter: &Interpreter, searched: &Interpreter, moves: &[Move]) -> Vec<i64> {
    let mut runner = Runner::new(&searched.system);
    let mut end = searched.system.blank();
    for Move { step, answers } in moves {
        runner.load(&end);
        end = runner
            .run(
                &searched.system.steps[*step].body,
                &answering(answers),
                |outcome| outcome.next.map(<[i64]>::to_vec),
            )
            .unwrap_or(end);
    }
    let queue_end = searched.slots.queue_length.0 + 1 + searched.slots.queue.len();
    end.splice(
        queue_end..queue_end,
        std::iter::repeat_n(0, interpreter.system.stored - searched.system.stored),
    );
    end
}
