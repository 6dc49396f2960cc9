//! Runs one machine call by call, on the programs that the proofs search.
//!
//! A configuration holds no time, so the timers are counted here. `pass` and `settle` are the twins
//! of `Step::advance` and `Step::comes_to_rest` in `state-machine`.

use std::time::Duration;

use crate::index::{IdVec, TimerId, TransitionId};
use crate::interpret::Knowledge;
use crate::interpret::program::{Cause, Expr, Input, Mark, Signal};
use crate::interpret::runner::Runner;
use crate::interpret::steps::Interpreter;
use crate::limits;
use crate::lists::Collect;
use crate::model::Refutability;
use crate::outline;
use crate::plan::{Plan, Request};
use crate::questions::Questions;
pub use crate::questions::{Question, QuestionKind};
use crate::run::Round;
use crate::search::narrate::{assumption, fired_rules, round};
use crate::transition::{Effect, Trigger};

/// `pass` meets at most this many deadlines. It is less than `update` does, since each one is logged.
pub const TIMERS_PER_CALL: usize = 1000;

#[derive(Debug)]
pub struct Simulator<'a> {
    interpreter: Interpreter<'a>,
    configuration: Vec<i64>,
    questions: Questions,
    time_left: IdVec<TimerId, Option<Duration>>,
    /// What each timer had left when its state was last exited, for `resume`.
    time_paused: IdVec<TimerId, Option<Duration>>,
    now: Duration,
    log: Vec<LoggedRound>,
}

#[derive(Clone, Debug)]
pub struct LoggedRound {
    pub time: Duration,
    pub round: Round,
    /// The rules that applied and did not fire, in the order of the table.
    pub unfired: Vec<(usize, Reason)>,
}

/// Why a rule did not fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// Its guard or pattern said no.
    Declined,
    /// It was picked, and lost to an earlier rule of another region.
    Preempted,
    /// Its `try` failed, or that of another rule in the round.
    Failed,
    /// It won, and says `ignore`, `reject` or `defer`.
    Dismissed,
    /// It is a `_` rule, and the machine is in its target already.
    OwnTarget,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunningTimer {
    /// Its number in the outline.
    pub state: usize,
    pub delay: String,
    pub left: Duration,
}

/// Why a call did not run to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// There is no such event or active inner machine, or no rule permits the change from here.
    Refused,
    /// It met a limit on rounds, timers or waiting events.
    CutOff,
}

/// What one step did.
struct Taken {
    next: Vec<i64>,
    marks: Vec<Mark>,
    round: Round,
}

#[allow(clippy::missing_errors_doc, reason = "`Stop` says it once")]
impl<'a> Simulator<'a> {
    pub(crate) fn new(plan: &'a Plan) -> Self {
        let interpreter = Interpreter::new(plan, Knowledge::Simulation, plan.layout.queue);
        Self {
            configuration: interpreter.system.blank(),
            questions: Questions::new(&interpreter),
            time_left: plan.table.timers.map(|_| None),
            time_paused: plan.table.timers.map(|_| None),
            now: Duration::ZERO,
            log: Vec::new(),
            interpreter,
        }
    }

    /// Every round so far in which something happened, or in which the game asked for something.
    #[must_use]
    pub fn log(&self) -> &[LoggedRound] {
        &self.log
    }

    #[must_use]
    pub fn now(&self) -> Duration {
        self.now
    }

    #[must_use]
    pub fn questions(&self) -> &[Question] {
        &self.questions.list
    }

    /// Answers the question with this text from now on. Like a change to a context, it runs no rule.
    pub fn answer(&mut self, text: &str, answer: i64) {
        self.questions.answer(text, answer);
    }

    /// What can be sent, and whether each would fire a rule now. The end of an inner machine is among it.
    #[must_use]
    pub fn events(&self) -> Vec<(String, bool)> {
        let sendable = self.sendable();
        sendable
            .map(|(name, cause)| (name, self.fires(&cause)))
            .collect_vec()
    }

    fn sendable(&self) -> impl Iterator<Item = (String, Cause)> {
        let model = &self.interpreter.plan.model;
        let public = model
            .events
            .with_ids()
            .filter(|(_, event)| !event.is_internal);
        let events = public.map(|(id, event)| (event.variant.name.to_string(), Cause::Send(id)));
        let ends = self
            .interpreter
            .system
            .steps
            .iter()
            .filter_map(|step| match step.cause {
                Cause::InnerDone(holder) => Some((
                    format!("{} done", model.tree[holder].name),
                    step.cause.clone(),
                )),
                _ => None,
            });
        events.chain(ends)
    }

    /// The states that `change_state` may ever be asked for by id, and whether it is permitted now.
    #[must_use]
    pub fn changes(&self) -> Vec<(String, bool)> {
        let requests = self.requests();
        requests
            .map(|(name, cause)| (name.to_owned(), self.fires(cause)))
            .collect_vec()
    }

    #[must_use]
    pub fn timers(&self) -> Vec<RunningTimer> {
        let timers = self.interpreter.plan.table.timers.iter();
        let running = timers
            .zip(self.time_left.iter())
            .filter_map(|(timer, left)| {
                Some(RunningTimer {
                    left: (*left)?,
                    state: outline::index(timer.state),
                    delay: timer.delay.text.clone(),
                })
            });
        running.collect_vec()
    }

    /// Starts the machine, or starts it afresh. The answers stay.
    pub fn start(&mut self) -> Result<(), Stop> {
        self.configuration = self.interpreter.system.blank();
        self.time_left = self.time_left.map(|_| None);
        self.take(&Cause::Start)?;
        self.settle()
    }

    pub fn send(&mut self, event: &str) -> Result<(), Stop> {
        let found = self.sendable().find(|(name, _)| name == event);
        let (_, cause) = found.ok_or(Stop::Refused)?;
        if matches!(self.try_step(&cause), Err(Stop::Refused)) {
            return Err(Stop::Refused);
        }
        self.take(&cause)?;
        self.settle()
    }

    pub fn change_state(&mut self, state: &str) -> Result<(), Stop> {
        let request = self.requests().find(|&(name, _)| name == state);
        let cause = request.ok_or(Stop::Refused)?.1.clone();
        if !self.fires(&cause) {
            return Err(Stop::Refused);
        }
        self.take(&cause)?;
        self.settle()
    }

    /// As `update(dt)`.
    pub fn pass(&mut self, dt: Duration) -> Result<(), Stop> {
        self.settle()?;
        let mut left = dt;
        for deadlines_met in 0..=TIMERS_PER_CALL {
            let deadlines = self.time_left.iter().flatten();
            let share = deadlines.fold(left, |share, &next| share.min(next));
            if !share.is_zero() || (dt.is_zero() && deadlines_met == 0) {
                left = left.saturating_sub(share);
                self.now = self.now.saturating_add(share);
                self.time_left = self
                    .time_left
                    .map(|it| it.map(|it| it.saturating_sub(share)));
                self.take(&Cause::Update)?;
                self.settle()?;
            }
            let mut timers = self.time_left.ids();
            match timers.find(|&timer| self.time_left[timer] == Some(Duration::ZERO)) {
                Some(due) => {
                    self.time_left[due] = None;
                    self.take(&Cause::Timer(due))?;
                    self.settle()?;
                }
                None if left.is_zero() => return Ok(()),
                None => {}
            }
        }
        Err(Stop::CutOff)
    }

    fn settle(&mut self) -> Result<(), Stop> {
        let steps = self.interpreter.system.steps.iter();
        let queued = steps
            .map(|step| step.cause.clone())
            .filter(|cause| matches!(cause, Cause::Queued(_) | Cause::Resent(_)))
            .collect_vec();
        let mut renewals = self.interpreter.slots.deferred.len();
        let mut rounds = 0;
        while rounds <= limits::ROUNDS_PER_STEP {
            rounds += 1;
            if self.take(&Cause::Always)? {
                continue;
            }
            // The step of each signal aborts, unless that signal is the next in the queue.
            let mut next = queued.iter();
            let cause = next.find(|cause| !matches!(self.try_step(cause), Err(Stop::Refused)));
            match cause {
                Some(cause) => self.take(cause)?,
                None => return Ok(()),
            };
            if matches!(cause, Some(Cause::Resent(_))) && renewals > 0 {
                renewals -= 1;
                rounds = 0;
            }
        }
        Err(self.cut_off())
    }

    /// A call that is cut off loses its queue.
    fn cut_off(&mut self) -> Stop {
        let slots = &self.interpreter.slots;
        for slot in slots.queue.iter().chain([&slots.queue_length]) {
            self.configuration[slot.0] = 0;
        }
        Stop::CutOff
    }

    fn requests(&self) -> impl Iterator<Item = (&str, &Cause)> {
        let tree = &self.interpreter.plan.model.tree;
        let steps = self.interpreter.system.steps.iter();
        steps.filter_map(|step| match step.cause {
            Cause::Change(state, Request::Id | Request::Leaf) => {
                Some((tree[state].name.as_str(), &step.cause))
            }
            _ => None,
        })
    }

    fn fires(&self, cause: &Cause) -> bool {
        self.try_step(cause)
            .is_ok_and(|taken| !taken.round.fired.is_empty())
    }

    /// What a step would do. A cause to which no rule ever listens has no step, and does nothing.
    fn try_step(&self, cause: &Cause) -> Result<Taken, Stop> {
        let interpreter = &self.interpreter;
        let mut steps = interpreter.system.steps.iter();
        let step = steps.find(|step| step.cause == *cause);
        let program = step.map_or(&[][..], |step| &step.body);
        let choose = |slot| self.questions.for_slot(slot);
        self.runner().run(program, &choose, |outcome| {
            let is_queue_full = outcome.marks.contains(&Mark::QueueFull);
            let next = outcome.next.ok_or(if is_queue_full {
                Stop::CutOff
            } else {
                Stop::Refused
            })?;
            // The answers of guards are told by `unfired`.
            let values = outcome.answers.iter().filter(|&&(slot, _)| {
                matches!(interpreter.system.slots[slot].input, Some(Input::Value(_)))
            });
            Ok(Taken {
                next: next.to_vec(),
                marks: outcome.marks.to_vec(),
                round: Round {
                    assumptions: values
                        .filter_map(|&answer| assumption(interpreter, answer))
                        .collect_vec(),
                    fired: fired_rules(interpreter, outcome.marks),
                    ..round(interpreter, cause, next, &|_| true)
                },
            })
        })
    }

    /// Tells whether a rule fired.
    fn take(&mut self, cause: &Cause) -> Result<bool, Stop> {
        let Taken { next, marks, round } = match self.try_step(cause) {
            Ok(taken) => taken,
            Err(Stop::CutOff) => return Err(self.cut_off()),
            Err(Stop::Refused) => return Ok(false),
        };
        let has_fired = !round.fired.is_empty();
        let is_idle = matches!(cause, Cause::Always | Cause::Update)
            && !has_fired
            && next == self.configuration;
        if is_idle {
            return Ok(false);
        }
        self.log.push(LoggedRound {
            time: self.now,
            unfired: self.unfired(cause, &round.fired, &marks),
            round,
        });
        let was_running = self.running_timers();
        self.configuration = next;
        self.start_timers(&was_running, &marks);
        Ok(has_fired)
    }

    /// What else the active leaves try, in the round that fires these rules and makes these marks.
    fn unfired(&self, cause: &Cause, fired: &[usize], marks: &[Mark]) -> Vec<(usize, Reason)> {
        let Interpreter { plan, slots, .. } = &self.interpreter;
        let trigger = match *cause {
            Cause::Send(event) | Cause::Queued(Signal::Event(event)) | Cause::Resent(event) => {
                Trigger::Event(event)
            }
            Cause::Queued(Signal::Done(group)) | Cause::InnerDone(group) => Trigger::Done(group),
            Cause::Timer(timer) => Trigger::Timer(timer),
            Cause::Always => Trigger::Always,
            _ => return Vec::new(),
        };
        let triggers = plan.table.triggers.iter().zip(plan.table.on.iter());
        let candidates = triggers.filter(|(known, _)| **known == trigger);
        let candidates = candidates.flat_map(|(_, ids)| ids).copied().collect_vec();
        let mut unfired = Vec::new();
        for leaf in slots.leaves(&self.configuration) {
            for &id in candidates
                .iter()
                .filter(|&&id| plan.dispatch.live[id].contains(leaf))
            {
                let transition = plan.transition(id);
                let reason = match transition.effect {
                    _ if !self.would_pick(id) => Reason::Declined,
                    _ if marks.contains(&Mark::Preempted(id)) => Reason::Preempted,
                    Effect::OwnTarget { .. } => Reason::OwnTarget,
                    _ if transition.ignores() => Reason::Dismissed,
                    _ => Reason::Failed,
                };
                unfired.push((transition.rule.0, reason));
                // An `always` rule whose `try` has failed is passed over.
                let is_skipped = transition.may_be_skipped && !fired.contains(&transition.rule.0);
                if reason != Reason::Declined && !is_skipped {
                    break;
                }
            }
        }
        // That the other regions ignore an event is no news.
        unfired.retain(|(rule, reason)| {
            !fired.contains(rule) && (fired.is_empty() || *reason != Reason::Dismissed)
        });
        unfired.sort_unstable();
        unfired.dedup();
        unfired
    }

    fn would_pick(&self, id: TransitionId) -> bool {
        let Interpreter { plan, slots, .. } = &self.interpreter;
        let transition = plan.transition(id);
        let answer = |input| self.questions.for_input(&self.interpreter, input);
        let trust = plan.trusting(Refutability::Binding);
        let mut patterns = transition.payload.into_iter().chain([transition.source]);
        let guard = plan.model.rules[transition.rule].guard.as_ref();
        patterns.all(|it| !trust.can_fail(it) || answer(Input::Pattern(it)) == 1)
            && guard.is_none_or(|guard| {
                let wanted = Expr::Number(answer(Input::Guard(id)));
                self.runner()
                    .holds(&slots.condition(&guard.condition, &wanted))
            })
    }

    fn runner(&self) -> Runner<'_> {
        let mut runner = Runner::new(&self.interpreter.system);
        runner.load(&self.configuration);
        runner
    }

    fn running_timers(&self) -> IdVec<TimerId, bool> {
        let mut runner = self.runner();
        let timers = self.time_left.ids();
        timers
            .map(|timer| runner.holds(&self.interpreter.slots.is_running(timer)))
            .collect()
    }

    fn start_timers(&mut self, was_running: &IdVec<TimerId, bool>, marks: &[Mark]) {
        let plan = self.interpreter.plan;
        for (id, &is_running) in self.running_timers().with_ids() {
            let slot = plan.layout.timers.slot[id];
            let is_reset =
                |mark: &Mark| matches!(mark, Mark::TimersReset(slots) if slots.contains(&slot));
            let is_resumed = |mark: &Mark| matches!(*mark, Mark::TimersResumed(pause) if plan.layout.paused[pause].timers.contains(&slot));
            self.time_paused[id] = self.time_left[id].or(self.time_paused[id]);
            if !is_running {
                self.time_left[id] = None;
            } else if marks.iter().any(is_resumed) {
                self.time_left[id] = self.time_paused[id];
            } else if !was_running[id] || marks.iter().any(is_reset) {
                let constant = plan.table.timers[id].nanos().map(Duration::from_nanos);
                self.time_left[id] = constant.or(self.questions.delay(id));
            }
        }
    }
}
