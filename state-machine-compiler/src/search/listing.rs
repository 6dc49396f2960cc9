//! Lists configurations one by one.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::rc::Rc;

use super::question::{Goal, Limit, Move, Trace};
use crate::interpret::program::{Expr, Mark, Phase, System};
use crate::interpret::runner::{Answers, Runner};
use crate::limits::Listing;
use crate::lists::Collect;

/// Most runs of a step find that it does nothing. This many are allowed for each that counts.
pub const RUNS_PER_STEP: usize = 20;

/// Numbers configurations as they are met.
#[derive(Clone, Debug, Default)]
pub struct Configurations {
    pub list: Vec<Rc<[i64]>>,
    ids: HashMap<Rc<[i64]>, usize, BuildHasherDefault<QuickHasher>>,
}

impl Configurations {
    pub fn id(&mut self, configuration: &[i64]) -> usize {
        if let Some(&known) = self.ids.get(configuration) {
            return known;
        }
        self.list.push(configuration.into());
        self.ids.insert(
            Rc::clone(&self.list[self.list.len() - 1]),
            self.list.len() - 1,
        );
        self.list.len() - 1
    }
}

/// Every configuration in the order of its distance from the blank one, which is the first.
#[derive(Debug)]
pub struct Graph<'s> {
    pub system: &'s System,
    pub configurations: Configurations,
    pub can_rest: Vec<bool>,
    pub edges: Vec<Vec<Edge>>,
    /// The first configuration from which a step overfills the queue.
    pub fills_queue: Option<usize>,
}

#[derive(Debug)]
pub struct Edge {
    /// A position among the system's steps.
    pub step: usize,
    pub to: usize,
    pub answers: Answers,
    pub marks: Vec<Mark>,
}

impl<'s> Graph<'s> {
    /// Configurations that are `known` keep their numbers.
    pub fn new(
        system: &'s System,
        mut known: Configurations,
        limit: Listing,
    ) -> Result<Self, Limit> {
        known.id(&system.blank());
        let mut graph = Self {
            system,
            configurations: known,
            can_rest: Vec::new(),
            edges: Vec::new(),
            fills_queue: None,
        };
        let mut runner = Runner::new(system);
        let mut steps = 0;
        while let Some(configuration) = graph.configurations.list.get(graph.edges.len()) {
            runner.load(configuration);
            let phases = if graph.edges.is_empty() {
                Phase::Start..=Phase::Start
            } else {
                Phase::Always..=runner.phase().0
            };
            let mut edges = Vec::new();
            for (position, step) in system
                .steps
                .iter()
                .enumerate()
                .filter(|(_, step)| phases.contains(&step.cause.phase()))
            {
                // Time passes in an update, so a search of timers needs it even where it changes nothing.
                let is_update = step.cause == crate::interpret::program::Cause::Update;
                let mut outcomes = 0;
                let is_whole = runner.each_outcome(&step.body, &mut |outcome| {
                    match outcome.next {
                        Some(next)
                            if outcome.has_changed
                                || !outcome.marks.is_empty()
                                || is_update
                                || position == 0 =>
                        {
                            let to = graph.configurations.id(next);
                            edges.push(Edge {
                                step: position,
                                to,
                                answers: outcome.answers.to_vec(),
                                marks: outcome.marks.to_vec(),
                            });
                        }
                        None if outcome.marks.contains(&Mark::QueueFull) => {
                            _ = graph.fills_queue.get_or_insert(graph.edges.len());
                        }
                        _ => {}
                    }
                    outcomes += 1;
                    outcomes < limit.configurations
                });
                if !is_whole {
                    return Err(Limit::Listing);
                }
            }
            steps += edges.len();
            graph.can_rest.push(*phases.end() == Phase::AtRest);
            graph.edges.push(edges);
            if graph.configurations.list.len() > limit.configurations + 1
                || steps > limit.steps
                || runner.runs > RUNS_PER_STEP * limit.steps
            {
                return Err(Limit::Listing);
            }
        }
        Ok(graph)
    }

    /// For each configuration but the blank one, whether the condition holds there.
    pub fn holds(&self, condition: &Expr) -> Vec<bool> {
        let mut runner = Runner::new(self.system);
        let holds = self
            .configurations
            .list
            .iter()
            .enumerate()
            .map(|(id, configuration)| {
                runner.load(configuration);
                id > 0 && runner.holds(condition)
            });
        holds.collect_vec()
    }

    fn leading_to(&self, mut leads: Vec<bool>) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.edges.len()];
        for (from, edges) in self.edges.iter().enumerate() {
            for edge in edges {
                sources[edge.to].push(from);
            }
        }
        let mut waiting = (0..leads.len()).filter(|&at| leads[at]).collect_vec();
        while let Some(at) = waiting.pop() {
            waiting.extend(
                sources[at]
                    .iter()
                    .filter(|&&from| !std::mem::replace(&mut leads[from], true)),
            );
        }
        leads
    }

    /// How many steps lead to a configuration.
    pub fn distance(&self, mut to: usize) -> usize {
        let mut steps = 0;
        while let Some(from) =
            (0..to).find(|&from| self.edges[from].iter().any(|edge| edge.to == to))
        {
            to = from;
            steps += 1;
        }
        steps
    }

    pub fn as_move(&self, edge: &Edge) -> Move {
        Move {
            step: self.system.steps[edge.step].id,
            answers: edge.answers.clone(),
        }
    }

    /// `ways` has the same configurations, and the steps that count as a way out of being stranded.
    pub fn shortest(&self, ways: &Graph, goals: &[Goal]) -> Option<Trace> {
        let mut first_edges: Vec<Option<(usize, &Edge)>> = vec![None; self.edges.len()];
        let all_edges = || {
            self.edges
                .iter()
                .enumerate()
                .flat_map(|(from, edges)| edges.iter().map(move |edge| (from, edge)))
        };
        for (from, edge) in all_edges().filter(|(_, edge)| edge.to > 0) {
            first_edges[edge.to].get_or_insert((from, edge));
        }
        let last_edge = |goal: &Goal| {
            let first = |test: &dyn Fn(usize) -> bool| {
                first_edges[(1..self.edges.len()).find(|&at| test(at))?]
            };
            match goal {
                Goal::Marked(mark) => all_edges().find(|(_, edge)| edge.marks.contains(mark)),
                Goal::Passing(condition) | Goal::AtRest(condition) => {
                    let holds = self.holds(condition);
                    first(&|at| {
                        holds[at] && (self.can_rest[at] || matches!(goal, Goal::Passing(_)))
                    })
                }
                Goal::Stranded { wanted, excused } => {
                    let has_way = ways.leading_to(self.holds(wanted));
                    let is_excused = self.holds(excused);
                    first(&|at| self.can_rest[at] && !has_way[at] && !is_excused[at])
                }
            }
        };
        let traces = goals.iter().enumerate().filter_map(|(position, goal)| {
            let backward =
                std::iter::successors(Some(last_edge(goal)?), |&(from, _)| first_edges[from]);
            let mut moves = backward.map(|(_, edge)| self.as_move(edge)).collect_vec();
            moves.reverse();
            Some(Trace {
                goal: position,
                moves,
            })
        });
        traces.min_by_key(|trace| trace.moves.len())
    }
}

/// The standard hasher takes several times as long as a whole round when it is not optimised.
#[derive(Debug, Default)]
struct QuickHasher(u64);

#[allow(
    clippy::cast_lossless,
    clippy::cast_possible_truncation,
    reason = "`from` is a call here"
)]
impl Hasher for QuickHasher {
    fn write(&mut self, mut bytes: &[u8]) {
        while let [a, b, c, d, e, f, g, h, rest @ ..] = bytes {
            let low = (*a ^ *h) as u64
                | ((*b ^ *g) as u64) << 8
                | ((*c ^ *f) as u64) << 16
                | ((*d ^ *e) as u64) << 24;
            let mixed = ((self.0 ^ low) as u128) * 0x9e37_79b9_7f4a_7c15;
            self.0 = (mixed as u64) ^ (mixed >> 64) as u64;
            bytes = rest;
        }
    }

    fn write_usize(&mut self, length: usize) {
        self.0 = length as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
