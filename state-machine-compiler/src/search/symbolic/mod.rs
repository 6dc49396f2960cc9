//! Runs the programs of a system on all configurations at once, as decision diagrams.

mod queries;

use std::ops::Range;

use super::diagram::{Diagrams, FALSE, Node, Relation, TRUE};
use super::question::Limit;
use crate::id_map::IdMap;
use crate::index::{IdVec, Slot};
use crate::interpret::program::{Expr, Instruction, Mark, Operator, Phase, System};
use crate::limits;
use crate::lists::Collect;
use crate::model::Comparison;

#[derive(Debug)]
pub struct Symbolic<'s> {
    system: &'s System,
    diagrams: Diagrams,
    /// The bits of each slot, the most significant first. They count from the slot's least value.
    bits: IdVec<Slot, Range<u32>>,
    is_input: Box<[bool]>,
    input_tag: u32,
    /// Each slot's value before a step, once it has been needed.
    before: IdVec<Slot, Option<Node>>,
    /// What the running program has written.
    written: IdVec<Slot, Option<Node>>,
    undo: Vec<(Slot, Option<Node>)>,
    aborted: Node,
    marks: Vec<(Mark, Node)>,
}

/// The steps of a system. The first is the start.
#[derive(Debug)]
pub struct Steps {
    list: Vec<SymbolicStep>,
    at_rest: Node,
}

#[derive(Debug)]
struct SymbolicStep {
    relation: Relation,
    /// The same, but telling which inputs it takes.
    with_inputs: Relation,
    /// The configurations and inputs with which it makes each mark.
    marks: Vec<(Mark, Node)>,
}

impl Steps {
    fn after_start(&self) -> Vec<&Relation> {
        let relations = self.list[1..].iter().map(|step| &step.relation);
        relations
            .filter(|relation| relation.writes.contains(&true))
            .collect_vec()
    }
}

impl<'s> Symbolic<'s> {
    pub fn new(system: &'s System, fuel: usize) -> Result<Self, Limit> {
        let mut encoded = system.used.clone();
        encoded.retain(|slot| slot.0 < system.stored || system.slots[*slot].input.is_some());
        encoded.sort_by_cached_key(|&slot| system.slots[slot].order);
        let mut bits = system.slots.map(|_| 0..0);
        let mut is_input = Vec::new();
        for slot in encoded {
            let info = &system.slots[slot];
            if info.max - info.min >= limits::DIAGRAM_VALUES {
                return Err(Limit::Values(slot));
            }
            let first = u32::try_from(is_input.len())
                .ok()
                .filter(|_| is_input.len() <= limits::DIAGRAM_BITS)
                .ok_or(Limit::DiagramBits)?;
            bits[slot] = first..first + (i64::BITS - (info.max - info.min).leading_zeros());
            is_input.extend(bits[slot].clone().map(|_| info.input.is_some()));
        }
        let mut diagrams = Diagrams::new(fuel);
        let input_tag = diagrams.new_tags();
        let none = system.slots.map(|_| None);
        Ok(Self {
            system,
            diagrams,
            bits,
            is_input: is_input.into(),
            input_tag,
            before: none.clone(),
            written: none,
            undo: Vec::new(),
            aborted: FALSE,
            marks: Vec::new(),
        })
    }

    pub fn within_budget<T>(&self, result: T) -> Result<T, Limit> {
        if self.diagrams.is_exhausted() {
            Err(Limit::DiagramSteps)
        } else {
            Ok(result)
        }
    }

    /// Follows the bits of a slot from `bits.start` on, and asks `leaf` for each range of values
    /// whether it needs to be told apart further.
    fn decode(
        &mut self,
        slot: Slot,
        bits: Range<u32>,
        least: i64,
        leaf: &dyn Fn(i64, i64) -> Option<i64>,
    ) -> Node {
        let max = self.system.slots[slot].max;
        let count = 1 << bits.len();
        if let Some(value) = leaf(least.min(max), (least + count - 1).min(max)) {
            return self.diagrams.number(value);
        }
        let low = self.decode(slot, bits.start + 1..bits.end, least, leaf);
        let high = self.decode(slot, bits.start + 1..bits.end, least + count / 2, leaf);
        self.diagrams.branch(2 * bits.start, low, high)
    }

    fn value(&mut self, slot: Slot) -> Node {
        if let Some(known) = self.written[slot].or(self.before[slot]) {
            return known;
        }
        let value = self.decode(
            slot,
            self.bits[slot].clone(),
            self.system.slots[slot].min,
            &|least, most| (least == most).then_some(least),
        );
        *self.before[slot].insert(value)
    }

    pub fn evaluate(&mut self, expression: &Expr) -> Node {
        match *expression {
            Expr::Number(number) => self.diagrams.number(number),
            Expr::Slot(slot) => self.value(slot),
            Expr::Within(slot, min, max) if self.written[slot].is_none() => {
                let is_within = |least, most| {
                    if most < min || max < least {
                        Some(0)
                    } else {
                        (min <= least && most <= max).then_some(1)
                    }
                };
                self.decode(
                    slot,
                    self.bits[slot].clone(),
                    self.system.slots[slot].min,
                    &is_within,
                )
            }
            Expr::Within(slot, min, max) => {
                let bound = |comparison, number| {
                    Expr::Slot(slot).with(Operator::Compare(comparison), Expr::Number(number))
                };
                self.evaluate(&if min == max {
                    bound(Comparison::Equal, min)
                } else {
                    Expr::all([
                        bound(Comparison::AtLeast, min),
                        bound(Comparison::AtMost, max),
                    ])
                })
            }
            Expr::Binary(operator, ref sides) => {
                let left = self.evaluate(&sides.0);
                let right = self.evaluate(&sides.1);
                self.diagrams.apply(operator, left, right)
            }
            Expr::All(ref parts) => parts.iter().rfold(TRUE, |all, part| {
                let part = self.evaluate(part);
                self.diagrams.and(part, all)
            }),
            Expr::Any(ref parts) => parts.iter().rfold(FALSE, |any, part| {
                let part = self.evaluate(part);
                self.diagrams.or(part, any)
            }),
        }
    }

    fn write(&mut self, slot: Slot, value: Node) {
        self.undo.push((slot, self.written[slot].replace(value)));
    }

    /// Undoes the writes since the log had this length, and returns the last for each slot.
    fn rewind(&mut self, length: usize) -> IdMap<Slot, Node> {
        let mut writes = IdMap::new();
        for (slot, earlier) in self.undo.drain(length..).rev() {
            if let Some(value) = std::mem::replace(&mut self.written[slot], earlier) {
                writes.get_or_insert_with(slot, || value);
            }
        }
        writes
    }

    /// `path` is where the block runs.
    fn execute(&mut self, block: &[Instruction], path: Node) {
        for instruction in block {
            match instruction {
                Instruction::Assign(slot, value) => {
                    let value = self.evaluate(value);
                    self.write(*slot, value);
                }
                Instruction::Mark(mark) => {
                    let reached = self.diagrams.without(path, self.aborted);
                    self.marks.push((mark.clone(), reached));
                }
                Instruction::Abort => self.aborted = self.diagrams.or(self.aborted, path),
                Instruction::Branch(arms) | Instruction::Switch(_, arms) => {
                    let mut merged: IdMap<Slot, Node> = IdMap::new();
                    let mut untaken = TRUE;
                    for (condition, block) in arms {
                        let holds = self.evaluate(condition);
                        let taken = self.diagrams.and(untaken, holds);
                        let path = self.diagrams.and(path, taken);
                        if path != FALSE {
                            let length = self.undo.len();
                            self.execute(block, path);
                            for (slot, &value) in &self.rewind(length) {
                                let otherwise = merged
                                    .get(slot)
                                    .copied()
                                    .unwrap_or_else(|| self.value(slot));
                                merged.insert(slot, self.diagrams.choose(taken, value, otherwise));
                            }
                        }
                        if matches!(instruction, Instruction::Branch(_)) {
                            untaken = self.diagrams.without(untaken, holds);
                        }
                    }
                    for (slot, &value) in &merged {
                        self.write(slot, value);
                    }
                }
            }
        }
    }

    /// Where the program does not abort, and what it leaves in the stored slots.
    fn run(&mut self, program: &[Instruction]) -> (Node, Vec<(Slot, Node)>) {
        self.aborted = FALSE;
        self.marks.clear();
        self.execute(program, TRUE);
        let mut writes = self
            .rewind(0)
            .iter()
            .map(|(slot, &value)| (slot, value))
            .collect_vec();
        writes.retain(|&(slot, value)| {
            slot.0 < self.system.stored && Some(value) != self.before[slot]
        });
        (self.diagrams.without(TRUE, self.aborted), writes)
    }

    fn without_inputs(&mut self, set: Node) -> Node {
        self.diagrams.exists(set, &self.is_input, self.input_tag)
    }

    /// `system` must have the slots of the one that this was made for.
    pub fn steps(&mut self, system: &System) -> Steps {
        let (quiet, _) = self.run(&system.quiet);
        let quiet = self.without_inputs(quiet);
        let is_queue_empty = self.evaluate(&system.is_queue_empty);
        let at_rest = self.diagrams.and(quiet, is_queue_empty);
        let list = system.steps.iter().map(|step| {
            let enabled = match step.cause.phase() {
                Phase::Start => self.only(&system.blank()),
                Phase::Always => TRUE,
                Phase::Quiet => quiet,
                Phase::AtRest => at_rest,
            };
            self.step(&step.body, enabled)
        });
        Steps {
            list: list.collect_vec(),
            at_rest,
        }
    }

    fn step(&mut self, program: &[Instruction], enabled: Node) -> SymbolicStep {
        let (completes, mut writes) = self.run(program);
        let taken = self.diagrams.and(enabled, completes);
        let mut marks = std::mem::take(&mut self.marks);
        for (mark, made) in &mut marks {
            *made = self.diagrams.and(
                *made,
                if *mark == Mark::QueueFull {
                    enabled
                } else {
                    taken
                },
            );
        }

        writes.sort_by_cached_key(|&(slot, _)| usize::MAX - self.bits[slot].start as usize);
        let mut is_written = vec![false; self.is_input.len()];
        let mut node = completes;
        for (slot, value) in writes {
            let least = self.diagrams.number(self.system.slots[slot].min);
            let code = self.diagrams.apply(Operator::Subtract, value, least);
            let mut equation = TRUE;
            for (bit, place) in self.bits[slot].clone().rev().zip(0..) {
                is_written[bit as usize] = true;
                let place = self.diagrams.number(place);
                let is_set = self.diagrams.apply(Operator::Bit, code, place);
                let [set, clear] = [(FALSE, TRUE), (TRUE, FALSE)]
                    .map(|(low, high)| self.diagrams.branch(2 * bit + 1, low, high));
                let agrees = self.diagrams.choose(is_set, set, clear);
                equation = self.diagrams.and(agrees, equation);
            }
            node = self.diagrams.and(equation, node);
        }
        let with_inputs = self.diagrams.and(enabled, node);
        let node = self.without_inputs(with_inputs);
        let written = || {
            is_written
                .iter()
                .zip(0..)
                .filter(|(is_written, _)| **is_written)
                .map(|(_, bit)| bit)
        };
        let [relation, with_inputs] = [node, with_inputs].map(|node| Relation {
            node,
            writes: is_written.clone().into(),
            first_bit: self
                .diagrams
                .first_bit(node)
                .min(written().next().unwrap_or(u32::MAX)),
            last_written: written().last().unwrap_or(0),
            tag: self.diagrams.new_tags(),
        });
        SymbolicStep {
            relation,
            with_inputs,
            marks,
        }
    }

    /// The set of one configuration.
    fn only(&mut self, configuration: &[i64]) -> Node {
        let mut stored = self
            .system
            .used
            .iter()
            .copied()
            .filter(|slot| slot.0 < configuration.len())
            .collect_vec();
        stored.sort_by_cached_key(|&slot| self.bits[slot].start as usize);
        self.evaluate(&Expr::all(
            stored
                .into_iter()
                .map(|slot| Expr::is(slot, configuration[slot.0])),
        ))
    }
}
