//! The part of a system that a question depends on: its cone of influence.
//!
//! The slots that are kept change just as they do in the whole system. So every verdict, and the
//! length of every shortest run, is the same in the slice.

use super::program::{Block, Expr, Instruction, Mark, Step, System};
use crate::index::Slot;
use crate::lists::Collect;

/// Slots, conditions and steps, each with what it depends on. The slots come first.
struct Dependencies<'a> {
    edges: Vec<Vec<usize>>,
    roots: Vec<usize>,
    is_asked: &'a dyn Fn(&Mark) -> bool,
}

/// Keeps what the expressions read, and what decides the marks that are asked about.
pub fn slice(system: &System, expressions: &[&Expr], is_asked: &dyn Fn(&Mark) -> bool) -> System {
    let mut graph = Dependencies {
        edges: vec![Vec::new(); system.slots.len()],
        roots: Vec::new(),
        is_asked,
    };
    let control = graph.node(None, Some(&system.is_queue_empty));
    // The first slot is the top-level state, which tells every configuration from the blank one.
    graph.roots.extend([control, 0]);
    for expression in expressions {
        expression.for_each_slot(&mut |slot| graph.roots.push(slot.0));
    }
    graph.scan(&system.quiet, control, control);
    let mut step_nodes = Vec::new();
    for step in &system.steps {
        let node = graph.node(None, None);
        graph.scan(&step.body, node, node);
        step_nodes.push(node);
    }
    graph.roots.push(step_nodes[0]);

    let mut is_kept = vec![false; graph.edges.len()];
    while let Some(node) = graph.roots.pop() {
        if !std::mem::replace(&mut is_kept[node], true) {
            graph.roots.extend(&graph.edges[node]);
        }
    }
    let cut = |block: &Block| cut(block, &is_kept, is_asked).0;
    let steps = system
        .steps
        .iter()
        .zip(step_nodes)
        .filter(|&(_, node)| is_kept[node]);
    System {
        slots: system.slots.clone(),
        stored: system.stored,
        used: system
            .slots
            .ids()
            .filter(|slot| is_kept[slot.0])
            .collect_vec(),
        steps: steps
            .map(|(step, _)| Step {
                id: step.id,
                cause: step.cause.clone(),
                body: cut(&step.body),
            })
            .collect_vec(),
        quiet: cut(&system.quiet),
        is_queue_empty: system.is_queue_empty.clone(),
    }
}

impl Dependencies<'_> {
    fn node(&mut self, parent: Option<usize>, condition: Option<&Expr>) -> usize {
        let mut edges = parent.into_iter().collect_vec();
        if let Some(condition) = condition {
            condition.for_each_slot(&mut |slot| edges.push(slot.0));
        }
        self.edges.push(edges);
        self.edges.len() - 1
    }

    /// `control` stands for the conditions under which the block runs.
    fn scan(&mut self, block: &[Instruction], control: usize, step: usize) {
        for instruction in block {
            match instruction {
                Instruction::Assign(slot, value) => {
                    self.edges[slot.0].push(control);
                    value.for_each_slot(&mut |read: Slot| self.edges[slot.0].push(read.0));
                }
                Instruction::Branch(arms) | Instruction::Switch(_, arms) => {
                    let mut earlier = control;
                    for (condition, block) in arms {
                        earlier = self.node(Some(earlier), Some(condition));
                        self.scan(block, earlier, step);
                    }
                }
                Instruction::Mark(mark) => {
                    self.roots.extend((self.is_asked)(mark).then_some(control));
                }
                Instruction::Abort => self.edges[step].push(control),
            }
        }
    }
}

/// What is left of a block, and whether it is needed. Marks of timers and the queue come along where their block does.
fn cut(block: &[Instruction], is_kept: &[bool], is_asked: &dyn Fn(&Mark) -> bool) -> (Block, bool) {
    let mut kept = Vec::new();
    let mut is_needed = false;
    for instruction in block {
        let needed = match instruction {
            Instruction::Assign(slot, _) => is_kept[slot.0].then(|| instruction.clone()),
            Instruction::Mark(Mark::TimersReset(_) | Mark::TimersResumed(_) | Mark::QueueFull) => {
                kept.push(instruction.clone());
                None
            }
            Instruction::Mark(mark) => is_asked(mark).then(|| instruction.clone()),
            Instruction::Abort => Some(Instruction::Abort),
            Instruction::Branch(arms) | Instruction::Switch(_, arms) => {
                let cut = arms
                    .iter()
                    .map(|(_, block)| cut(block, is_kept, is_asked))
                    .collect_vec();
                cut.iter()
                    .rposition(|&(_, is_needed)| is_needed)
                    .map(|last| {
                        let arms = arms[..=last]
                            .iter()
                            .zip(cut)
                            .map(|((condition, _), (block, _))| (condition.clone(), block))
                            .collect_vec();
                        match instruction {
                            Instruction::Switch(slot, _) => Instruction::Switch(*slot, arms),
                            _ => Instruction::Branch(arms),
                        }
                    })
            }
        };
        is_needed |= needed.is_some();
        kept.extend(needed);
    }
    (kept.into(), is_needed)
}
