//! What only the game knows, and a simulation has to be told.

use std::collections::HashMap;
use std::time::Duration;

use crate::index::{IdVec, Slot, TimerId};
use crate::interpret::program::Input;
use crate::interpret::steps::Interpreter;
use crate::model::Refutability;

const FIRST_DELAY_MILLIS: i64 = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The code as the table has it. Code that reads the same shares one answer.
    pub text: String,
    pub kind: QuestionKind,
    pub answer: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuestionKind {
    /// 1 if the condition holds.
    Condition,
    /// 1 if the pattern matches.
    Pattern,
    Number {
        min: i64,
        max: i64,
    },
    /// In milliseconds.
    Delay,
}

impl QuestionKind {
    fn clamp(self, answer: i64) -> i64 {
        match self {
            Self::Condition | Self::Pattern => answer.clamp(0, 1),
            Self::Number { min, max } => answer.clamp(min, max),
            Self::Delay => answer.max(0),
        }
    }
}

#[derive(Debug)]
pub struct Questions {
    pub list: Vec<Question>,
    /// Positions in `list`.
    of_slot: IdVec<Slot, Option<usize>>,
    of_timer: IdVec<TimerId, Option<usize>>,
}

impl Questions {
    pub fn new(interpreter: &Interpreter) -> Self {
        let mut list = Vec::new();
        let mut positions = HashMap::new();
        let mut add = |question: Question| {
            *positions.entry(question.text.clone()).or_insert_with(|| {
                list.push(question);
                list.len() - 1
            })
        };
        let slots = &interpreter.system.slots;
        let of_slot = slots.map(|slot| Question::of(interpreter, slot.input?).map(&mut add));
        let of_timer = interpreter.plan.table.timers.map(|timer| {
            timer.nanos().is_none().then(|| {
                add(Question {
                    text: format!("after({})", timer.delay.text),
                    kind: QuestionKind::Delay,
                    answer: FIRST_DELAY_MILLIS,
                })
            })
        });
        Self {
            list,
            of_slot,
            of_timer,
        }
    }

    pub fn answer(&mut self, text: &str, answer: i64) {
        if let Some(question) = self.list.iter_mut().find(|it| it.text == text) {
            question.answer = question.kind.clamp(answer);
        }
    }

    pub fn for_slot(&self, slot: Slot) -> Option<i64> {
        Some(self.list[self.of_slot[slot]?].answer)
    }

    /// 0 for what the compiler works out.
    pub fn for_input(&self, interpreter: &Interpreter, input: Input) -> i64 {
        let asked = Question::of(interpreter, input);
        let known = asked.and_then(|asked| self.list.iter().find(|it| it.text == asked.text));
        known.map_or(0, |question| question.answer)
    }

    pub fn delay(&self, timer: TimerId) -> Option<Duration> {
        let millis = self.list[self.of_timer[timer]?].answer;
        Some(Duration::from_millis(millis.unsigned_abs()))
    }
}

impl Question {
    /// `None` for what the compiler works out.
    pub(crate) fn of(interpreter: &Interpreter, input: Input) -> Option<Self> {
        let plan = interpreter.plan;
        let model = &plan.model;
        match input {
            Input::Guard(id) => {
                let guard = model.rules[plan.transition(id).rule].guard.as_ref()?;
                (!guard.condition.is_worked_out()).then(|| Self {
                    text: guard.code.text.clone(),
                    kind: QuestionKind::Condition,
                    answer: 0,
                })
            }
            Input::Pattern(pattern) => Some(Self {
                text: model.patterns[pattern].text.clone(),
                kind: QuestionKind::Pattern,
                // One that does not seem to compare most likely cannot fail.
                answer: (plan.refutability[pattern] != Refutability::Refutable).into(),
            }),
            Input::Value(id) => {
                let assignment = &model.assignments[id];
                let var = &model.vars[assignment.var];
                let (min, max) = (var.min, var.max);
                (!assignment.value.is_worked_out()).then(|| Self {
                    text: assignment.text.clone(),
                    kind: if var.is_bool() {
                        QuestionKind::Condition
                    } else {
                        QuestionKind::Number { min, max }
                    },
                    answer: var.first,
                })
            }
            Input::Attempt(rule) => Some(Self {
                text: format!("try {}", model.rules[rule].attempt.as_ref()?.code.text),
                kind: QuestionKind::Condition,
                answer: 1,
            }),
            Input::Variant => None,
        }
    }
}
