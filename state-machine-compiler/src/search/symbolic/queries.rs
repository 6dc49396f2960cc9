//! What can be reached by the steps of a system, and by which run.

use super::{Steps, Symbolic, SymbolicStep};
use crate::interpret::program::{Expr, Mark};
use crate::interpret::runner::{Answers, Runner, answering};
use crate::lists::Collect;
use crate::search::diagram::{Direction, FALSE, Node, Relation, TRUE};
use crate::search::question::{Goal, Move, Trace};

impl Symbolic<'_> {
    pub fn reachable(&mut self, steps: &Steps) -> Node {
        let started = self
            .diagrams
            .step(TRUE, &steps.list[0].relation, Direction::Forward);
        self.diagrams
            .closure(started, TRUE, &steps.after_start(), Direction::Forward)
    }

    /// How many configurations the set holds.
    pub fn count(&self, set: Node) -> u128 {
        let stored = (0..)
            .zip(&self.is_input)
            .filter(|(_, is_input)| !**is_input);
        let bits = stored.map(|(bit, _)| bit).collect_vec();
        self.diagrams.count(set, &bits)
    }

    pub fn is_anywhere(&mut self, set: Node, condition: &Expr) -> bool {
        let holds = self.evaluate(condition);
        self.diagrams.and(set, holds) != FALSE
    }

    /// Whether some step from the set makes the condition false where it was true.
    pub fn can_end(&mut self, steps: &Steps, set: Node, condition: &Expr) -> bool {
        let holds = self.evaluate(condition);
        let inside = self.diagrams.and(set, holds);
        steps.after_start().into_iter().any(|relation| {
            let next = self.diagrams.step(inside, relation, Direction::Forward);
            self.diagrams.without(next, holds) != FALSE
        })
    }

    /// The configurations from which a step after the start makes the mark.
    fn marking(&mut self, steps: &Steps, mark: &Mark) -> Node {
        let made = steps.list[1..]
            .iter()
            .flat_map(|step| &step.marks)
            .filter(|(known, _)| known == mark);
        made.fold(FALSE, |all, &(_, made)| {
            let made = self.without_inputs(made);
            self.diagrams.or(all, made)
        })
    }

    pub fn is_marked(&mut self, steps: &Steps, set: Node, mark: &Mark) -> bool {
        let marking = self.marking(steps, mark);
        Self::marked_by(&steps.list[0], mark).next().is_some()
            || self.diagrams.and(set, marking) != FALSE
    }

    /// How many steps lead to where a step makes the mark.
    pub fn distance(&mut self, steps: &Steps, reachable: Node, mark: &Mark) -> usize {
        let marking = self.marking(steps, mark);
        let is_at_start = Self::marked_by(&steps.list[0], mark).next().is_some();
        self.run_to(steps, reachable, marking)
            .filter(|_| !is_at_start)
            .map_or(0, |(moves, _)| moves.len())
    }

    fn marked_by(step: &SymbolicStep, mark: &Mark) -> impl Iterator<Item = Node> {
        step.marks
            .iter()
            .filter(move |(known, made)| known == mark && *made != FALSE)
            .map(|&(_, made)| made)
    }

    /// Whether any step could make the mark, from any configuration at all.
    pub fn may_mark(steps: &Steps, mark: &Mark) -> bool {
        steps
            .list
            .iter()
            .any(|step| Self::marked_by(step, mark).next().is_some())
    }

    /// The configurations of the set from which no run by these steps leads into `wanted`.
    pub fn stranded(&mut self, ways: &Steps, set: Node, wanted: Node) -> Node {
        let wanted = self.diagrams.and(set, wanted);
        let has_way = self
            .diagrams
            .closure(wanted, set, &ways.after_start(), Direction::Backward);
        self.diagrams.without(set, has_way)
    }

    /// The configurations of the set from which these steps cannot bring the machine to rest where `is_still` holds.
    pub fn restless(&mut self, ways: &Steps, set: Node, is_still: &Expr) -> Node {
        let is_still = self.evaluate(is_still);
        let still = self.diagrams.and(ways.at_rest, is_still);
        self.stranded(ways, set, still)
    }

    pub fn shortest(
        &mut self,
        steps: &Steps,
        ways: &Steps,
        reachable: Node,
        goals: &[Goal],
    ) -> Option<Trace> {
        let traces = goals.iter().enumerate().filter_map(|(position, goal)| {
            let ends = match goal {
                Goal::Passing(condition) => self.evaluate(condition),
                Goal::AtRest(condition) => {
                    let holds = self.evaluate(condition);
                    self.diagrams.and(holds, steps.at_rest)
                }
                Goal::Marked(mark) => match Self::marked_by(&steps.list[0], mark).next() {
                    Some(made) => {
                        return Some(Trace {
                            goal: position,
                            moves: vec![self.as_move(0, made)],
                        });
                    }
                    None => self.marking(steps, mark),
                },
                Goal::Stranded { wanted, excused } => {
                    let [wanted, excused] =
                        [wanted, excused].map(|condition| self.evaluate(condition));
                    let stranded = self.stranded(ways, reachable, wanted);
                    let stranded = self.diagrams.without(stranded, excused);
                    self.diagrams.and(stranded, steps.at_rest)
                }
            };
            let (mut moves, end) = self.run_to(steps, reachable, ends)?;
            if let Goal::Marked(mark) = goal {
                let here = self.only(&end);
                let marked = steps
                    .list
                    .iter()
                    .enumerate()
                    .skip(1)
                    .flat_map(|(at, step)| Self::marked_by(step, mark).map(move |made| (at, made)));
                let (step, made) = marked
                    .map(|(at, made)| (at, self.diagrams.and(here, made)))
                    .find(|&(_, made)| made != FALSE)?;
                moves.push(self.as_move(step, made));
            }
            Some(Trace {
                goal: position,
                moves,
            })
        });
        traces.min_by_key(|trace| trace.moves.len())
    }

    fn step_all(&mut self, set: Node, relations: &[&Relation], direction: Direction) -> Node {
        relations.iter().fold(FALSE, |all, relation| {
            let next = self.diagrams.step(set, relation, direction);
            self.diagrams.or(all, next)
        })
    }

    /// A shortest run into a set, and where it ends. It searches breadth first from both ends, each
    /// time from the one that has cost less so far.
    pub fn run_to(
        &mut self,
        steps: &Steps,
        reachable: Node,
        ends: Node,
    ) -> Option<(Vec<Move>, Vec<i64>)> {
        if self.diagrams.and(ends, reachable) == FALSE {
            return None;
        }
        let relations = steps.after_start();
        // Each set holds all that is within so many steps of its end.
        let mut sides = [
            (
                vec![
                    self.diagrams
                        .step(TRUE, &steps.list[0].relation, Direction::Forward),
                ],
                0,
            ),
            (vec![ends], 0),
        ];
        let mut meeting = loop {
            let [forward, backward] = [0, 1].map(|side| sides[side].0[sides[side].0.len() - 1]);
            let meeting = self.diagrams.and(forward, backward);
            if meeting != FALSE || self.diagrams.is_exhausted() {
                break meeting;
            }
            let (side, last, direction) = if sides[0].1 <= sides[1].1 {
                (0, forward, Direction::Forward)
            } else {
                (1, backward, Direction::Backward)
            };
            let fuel = self.diagrams.fuel();
            let next = self.step_all(last, &relations, direction);
            sides[side].0.push(self.diagrams.or(last, next));
            sides[side].1 += 1 + fuel - self.diagrams.fuel();
        };
        let [(forward, _), (backward, _)] = sides;
        let mut layers = vec![meeting];
        for &near in forward.iter().rev().skip(1) {
            let earlier = self.step_all(meeting, &relations, Direction::Backward);
            meeting = self.diagrams.and(earlier, near);
            layers.insert(0, meeting);
        }
        layers.extend(backward.iter().rev().skip(1));

        let mut runner = Runner::new(self.system);
        let mut configuration = self.system.blank();
        let mut moves: Vec<Move> = Vec::new();
        for layer in layers {
            let here = self.only(&configuration);
            let candidates = if moves.is_empty() {
                0..1
            } else {
                1..steps.list.len()
            };
            let leading = candidates.map(|at| {
                let step = &steps.list[at].with_inputs;
                let from_here = Relation {
                    node: self.diagrams.and(here, step.node),
                    writes: step.writes.clone(),
                    ..*step
                };
                (
                    at,
                    self.diagrams.step(layer, &from_here, Direction::Backward),
                )
            });
            let (step, inputs) = leading.into_iter().find(|&(_, inputs)| inputs != FALSE)?;
            let next = self.as_move(step, inputs);
            runner.load(&configuration);
            configuration = runner.run(
                &self.system.steps[step].body,
                &answering(&next.answers),
                |outcome| outcome.next.map(<[i64]>::to_vec),
            )?;
            moves.push(next);
        }
        Some((moves, configuration))
    }

    fn as_move(&self, step: usize, inputs: Node) -> Move {
        let set_bits = self.diagrams.member(inputs);
        let inputs = self
            .system
            .used
            .iter()
            .filter(|&&slot| self.system.slots[slot].input.is_some());
        let answers: Answers = inputs
            .map(|&slot| {
                let code = self.bits[slot].clone().fold(0, |code, bit| {
                    2 * code + i64::from(set_bits.binary_search(&bit).is_ok())
                });
                (
                    slot,
                    (self.system.slots[slot].min + code).min(self.system.slots[slot].max),
                )
            })
            .collect_vec();
        Move {
            step: self.system.steps[step].id,
            answers,
        }
    }
}
