//! Runs the programs of a system on one configuration.
//!
//! A macro runs unoptimised, where every call costs. So the loops here index plain slices, and a
//! run undoes its writes in place of working on a copy.

use super::program::{Expr, Instruction, Mark, Phase, System};
use crate::index::Slot;

/// What an input holds until it is read.
const UNASKED: i64 = i64::MIN;

pub type Answers = Vec<(Slot, i64)>;

/// How one run of a program ended.
#[derive(Debug)]
pub struct Outcome<'r> {
    /// `None` if it aborted.
    pub next: Option<&'r [i64]>,
    pub has_changed: bool,
    pub marks: &'r [Mark],
    /// The inputs that it read, in order.
    pub answers: &'r [(Slot, i64)],
}

#[derive(Debug)]
pub struct Runner<'s> {
    pub system: &'s System,
    values: Box<[i64]>,
    undo: Vec<(usize, i64)>,
    answers: Answers,
    /// How many of `answers` this run has read.
    asked: usize,
    marks: Vec<Mark>,
    /// How many runs there have been, as a measure of work.
    pub runs: usize,
}

type Choose<'c> = &'c dyn Fn(Slot) -> Option<i64>;

impl<'s> Runner<'s> {
    pub fn new(system: &'s System) -> Self {
        let values = system.slots.iter().map(|slot| {
            if slot.input.is_some() {
                UNASKED
            } else {
                slot.first
            }
        });
        Self {
            system,
            values: values.collect(),
            undo: Vec::new(),
            answers: Vec::new(),
            asked: 0,
            marks: Vec::new(),
            runs: 0,
        }
    }

    pub fn load(&mut self, configuration: &[i64]) {
        self.values[..configuration.len()].copy_from_slice(configuration);
    }

    /// For an expression without inputs.
    pub fn holds(&mut self, condition: &Expr) -> bool {
        self.evaluate(condition, &|_| None) != 0
    }

    /// The latest phase whose steps can be taken here, and the answers that keep `always` rules quiet.
    pub fn phase(&mut self) -> (Phase, Answers) {
        let system = self.system;
        let mut quiet = None;
        self.each_outcome(&system.quiet, &mut |outcome| {
            quiet = outcome.next.map(|_| outcome.answers.to_vec());
            quiet.is_none()
        });
        match quiet {
            None => (Phase::Always, Answers::new()),
            Some(answers) if self.holds(&system.is_queue_empty) => (Phase::AtRest, answers),
            Some(answers) => (Phase::Quiet, answers),
        }
    }

    /// Runs the program for each way in which its inputs can fall, while `visit` returns true.
    /// Returns whether it tried them all.
    pub fn each_outcome(
        &mut self,
        program: &[Instruction],
        visit: &mut dyn FnMut(&Outcome) -> bool,
    ) -> bool {
        self.answers.clear();
        loop {
            let goes_on = self.run_once(program, &|_| None, visit);
            while let Some(&(slot, value)) = self.answers.as_slice().last()
                && value == self.system.slots[slot].max
            {
                self.answers.pop();
            }
            match self.answers.as_mut_slice() {
                [] => return true,
                [.., (_, value)] if goes_on => *value += 1,
                _ => return false,
            }
        }
    }

    /// Runs the program once. An input for which `choose` has no value takes its least.
    pub fn run<T>(
        &mut self,
        program: &[Instruction],
        choose: Choose,
        mut read: impl FnMut(&Outcome) -> T,
    ) -> T {
        self.answers.clear();
        self.run_once(program, choose, &mut read)
    }

    fn run_once<T>(
        &mut self,
        program: &[Instruction],
        choose: Choose,
        read: &mut dyn FnMut(&Outcome) -> T,
    ) -> T {
        self.runs += 1;
        self.asked = 0;
        let is_whole = self.execute(program, choose);
        let (stored, undo) = (self.system.stored, self.undo.as_slice());
        let mut has_changed = false;
        let mut at = 0;
        while at < undo.len() {
            has_changed |= undo[at].0 < stored && undo[at].1 != self.values[undo[at].0];
            at += 1;
        }
        let next = if is_whole {
            Some(&self.values[..stored])
        } else {
            None
        };
        let result = read(&Outcome {
            next,
            has_changed,
            marks: &self.marks,
            answers: &self.answers,
        });
        while at > 0 {
            at -= 1;
            self.values[undo[at].0] = undo[at].1;
        }
        self.undo.clear();
        self.marks.clear();
        result
    }

    fn write(&mut self, slot: Slot, value: i64) {
        self.undo.push((slot.0, self.values[slot.0]));
        self.values[slot.0] = value;
    }

    /// False if it aborts.
    fn execute(&mut self, mut program: &[Instruction], choose: Choose) -> bool {
        while let [instruction, rest @ ..] = program {
            program = rest;
            let mut arms = match instruction {
                Instruction::Assign(slot, value) => {
                    let value = self.evaluate(value, choose);
                    self.write(*slot, value);
                    continue;
                }
                Instruction::Mark(mark) => {
                    self.marks.push(mark.clone());
                    continue;
                }
                Instruction::Abort => return false,
                Instruction::Branch(arms) => arms.as_slice(),
                Instruction::Switch(slot, arms) => narrowed(arms, self.values[slot.0]),
            };
            while let [(condition, block), later @ ..] = arms {
                arms = later;
                if self.evaluate(condition, choose) != 0 {
                    if !self.execute(block, choose) {
                        return false;
                    }
                    break;
                }
            }
        }
        true
    }

    fn evaluate(&mut self, expression: &Expr, choose: Choose) -> i64 {
        match expression {
            Expr::Number(number) => *number,
            Expr::Slot(slot) => self.read(*slot, choose),
            Expr::Within(slot, min, max) => {
                let value = self.read(*slot, choose);
                i64::from(*min <= value && value <= *max)
            }
            Expr::Binary(operator, sides) => operator.apply(
                self.evaluate(&sides.0, choose),
                self.evaluate(&sides.1, choose),
            ),
            Expr::All(parts) => parts
                .iter()
                .all(|part| self.evaluate(part, choose) != 0)
                .into(),
            Expr::Any(parts) => parts
                .iter()
                .any(|part| self.evaluate(part, choose) != 0)
                .into(),
        }
    }

    fn read(&mut self, slot: Slot, choose: Choose) -> i64 {
        if self.values[slot.0] == UNASKED {
            if self.asked == self.answers.len() {
                self.answers
                    .push((slot, choose(slot).unwrap_or(self.system.slots[slot].min)));
            }
            self.write(slot, self.answers[self.asked].1);
            self.asked += 1;
        }
        self.values[slot.0]
    }
}

/// The one arm of a switch that can hold for this value.
fn narrowed<T>(mut arms: &[(Expr, T)], value: i64) -> &[(Expr, T)] {
    while arms.len() > 1 {
        let middle = arms.len() / 2;
        let is_later = matches!(arms[middle].0, Expr::Within(_, min, _) if min <= value);
        arms = if is_later {
            &arms[middle..]
        } else {
            &arms[..middle]
        };
    }
    arms
}

/// Chooses the inputs that are listed.
pub fn answering(answers: &[(Slot, i64)]) -> impl Fn(Slot) -> Option<i64> {
    |slot| {
        answers
            .iter()
            .find(|(known, _)| *known == slot)
            .map(|&(_, value)| value)
    }
}
