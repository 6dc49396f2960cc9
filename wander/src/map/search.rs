//! A* over the subgoal graph.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::grid::{Cell, Grid};
use super::subgoals::{Edge, Subgoals, octile};

const START: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Visit {
    cost: u32,
    parent: u32,
}

impl Visit {
    const NONE: Self = Self {
        cost: u32::MAX,
        parent: START,
    };
}

/// Between searches every visit is [`Visit::NONE`] and no subgoal sees the goal.
#[derive(Default)]
pub(crate) struct Search {
    visits: Vec<Visit>,
    sees_goal: Vec<bool>,
    /// The subgoals to reset.
    touched: Vec<u32>,
    /// The estimate of the whole path above the subgoal, so that ties fall the same way every time.
    open: BinaryHeap<Reverse<u64>>,
}

impl Search {
    /// Makes room for the largest search of this graph.
    pub(crate) fn reserve(&mut self, graph: &Subgoals) {
        if self.visits.len() <= graph.count() {
            self.visits
                .resize(with_headroom(graph.count()), Visit::NONE);
            self.sees_goal.resize(self.visits.len(), false);
            self.touched.reserve(2 * self.visits.len());
        }
        let entries = graph.edge_count() + graph.count();
        if self.open.capacity() <= entries {
            self.open.reserve(with_headroom(entries));
        }
    }

    /// The most subgoals that it has room for.
    pub(crate) fn capacity(&self) -> usize {
        self.visits.len()
    }

    /// Appends the subgoals of a shortest eight-way path to `path`, from the goal backwards,
    /// if there is one that costs at most `longest`.
    pub(crate) fn run(
        &mut self,
        graph: &Subgoals,
        closed: &Grid,
        [start, goal]: [Cell; 2],
        longest: u32,
        path: &mut Vec<Cell>,
    ) -> bool {
        graph.scan(closed, goal, |edge| {
            self.sees_goal[edge.to as usize] = true;
            self.touched.push(edge.to);
        });
        let mut best = u64::MAX;
        graph.scan(closed, start, |edge| {
            self.relax(
                graph,
                goal,
                Visit {
                    cost: 0,
                    parent: START,
                },
                edge,
                &mut best,
            );
        });
        let last = self.expand(graph, goal, longest, best);

        let parent =
            |&subgoal: &u32| Some(self.visits[subgoal as usize].parent).filter(|&it| it != START);
        path.extend(core::iter::successors(last, parent).map(|subgoal| graph.cell(subgoal)));
        self.open.clear();
        for subgoal in self.touched.drain(..) {
            self.visits[subgoal as usize] = Visit::NONE;
            self.sees_goal[subgoal as usize] = false;
        }
        last.is_some()
    }

    /// Returns the last subgoal of the path. `best` is an entry that is held back from the heap:
    /// in a corridor it is nearly always the next, and then the heap is not touched.
    fn expand(&mut self, graph: &Subgoals, goal: Cell, longest: u32, mut best: u64) -> Option<u32> {
        loop {
            let entry = if best == u64::MAX {
                self.open.pop()?.0
            } else {
                match self.open.peek_mut() {
                    Some(mut top) if top.0 < best => core::mem::replace(&mut top.0, best),
                    _ => best,
                }
            };
            best = u64::MAX;
            let estimate = (entry >> 32) as u32;
            if estimate > longest {
                return None;
            }
            let subgoal = entry as u32;
            let cost = self.visits[subgoal as usize].cost;
            if estimate > cost + octile(graph.cell(subgoal), goal) {
                continue; // A cheaper way to it has been followed already.
            }
            // From here the estimate is exact, and no other is lower.
            if self.sees_goal[subgoal as usize] {
                return Some(subgoal);
            }
            for &edge in graph.edges(subgoal) {
                self.relax(
                    graph,
                    goal,
                    Visit {
                        cost,
                        parent: subgoal,
                    },
                    edge,
                    &mut best,
                );
            }
        }
    }

    #[inline]
    fn relax(&mut self, graph: &Subgoals, goal: Cell, from: Visit, edge: Edge, best: &mut u64) {
        let cost = from.cost + edge.cost;
        let visit = &mut self.visits[edge.to as usize];
        if cost >= visit.cost {
            return;
        }
        if visit.cost == Visit::NONE.cost {
            self.touched.push(edge.to);
        }
        *visit = Visit { cost, ..from };
        let entry = u64::from(cost + octile(graph.cell(edge.to), goal)) << 32 | u64::from(edge.to);
        let worse = entry.max(*best);
        *best = entry.min(*best);
        if worse != u64::MAX {
            self.open.push(Reverse(worse));
        }
    }
}

/// Doors that open and close change the graph a little, which should cost no allocation.
const fn with_headroom(count: usize) -> usize {
    count + count / 8 + 256
}
