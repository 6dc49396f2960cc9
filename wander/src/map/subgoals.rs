//! A simple subgoal graph, after Uras, Koenig and Hernández (2013).
//!
//! A subgoal is an open cell diagonally next to the corner of a wall. Some shortest eight-way path
//! between any two cells bends at subgoals only, so a search can skip all other cells.

use alloc::vec;
use alloc::vec::Vec;

use super::grid::{Cell, Grid, Span};

/// The costs of a step. Their ratio is √2 within 1e-5, and the longest path fits a `u32`.
const STRAIGHT: u32 = 169;
const DIAGONAL: u32 = 239;

const DIAGONALS: [Cell; 4] = [[1, 1], [-1, 1], [1, -1], [-1, -1]];

/// The cost of the shortest eight-way path where there are no walls.
#[inline]
pub(crate) fn octile(from: Cell, to: Cell) -> u32 {
    let [across, down] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]));
    STRAIGHT * across.max(down) + (DIAGONAL - STRAIGHT) * across.min(down)
}

/// The directions from an open cell to the wall corners that it touches.
#[inline]
pub(crate) fn corners_at(closed: &Grid, [x, y]: Cell) -> impl Iterator<Item = Cell> {
    DIAGONALS.into_iter().filter(move |[across, down]| {
        closed.get([x + across, y + down])
            && !closed.get([x + across, y])
            && !closed.get([x, y + down])
    })
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Edge {
    pub(crate) to: u32,
    pub(crate) cost: u32,
}

/// Subgoals are numbered row by row. So the graph, and with it every route, depends on the walls
/// alone and not on the changes that led to them.
#[derive(Clone, PartialEq)]
pub(crate) struct Subgoals {
    /// The closed cells and the subgoals.
    stops: Grid,
    cells: Vec<Cell>,
    /// For each row, its first subgoal.
    row_starts: Vec<usize>,
    /// For each subgoal, its first edge.
    edge_starts: Vec<u32>,
    edges: Vec<Edge>,
    /// For each subgoal, the cells that its edges depend on.
    scanned: Vec<Span>,
}

impl Subgoals {
    /// The graph of a grid with no open cell.
    pub(crate) fn none(size: Cell) -> Self {
        Self {
            stops: Grid::full(size),
            cells: Vec::new(),
            row_starts: Vec::new(),
            edge_starts: Vec::new(),
            edges: Vec::new(),
            scanned: Vec::new(),
        }
    }

    /// Catches up with `closed`, which differs only within `changed`.
    pub(crate) fn repair(&mut self, closed: &Grid, changed: Span) {
        let changed = changed.grown(1).intersection(closed.inside());
        let old_cells = core::mem::take(&mut self.cells);
        self.cells
            .extend(old_cells.iter().filter(|&&cell| !changed.contains(cell)));
        for cell in changed.cells() {
            let is_subgoal = !closed.get(cell) && corners_at(closed, cell).next().is_some();
            self.stops.set(cell, is_subgoal || closed.get(cell));
            if is_subgoal {
                self.cells.push(cell);
            }
        }
        // Two sorted runs, which this sort merges in linear time.
        self.cells.sort_by_key(|&[x, y]| [y, x]);
        let rows = 0..=closed.inside().high[1] + 1;
        self.row_starts = rows
            .map(|row| self.cells.partition_point(|cell| cell[1] < row))
            .collect();
        self.link(closed, changed, &old_cells);
    }

    /// Scans from the subgoals that could see the change, and copies the edges of the others.
    fn link(&mut self, closed: &Grid, changed: Span, old_cells: &[Cell]) {
        let unchanged = |cells: &[Cell]| -> Vec<usize> {
            (0..cells.len())
                .filter(|&index| !changed.contains(cells[index]))
                .collect()
        };
        let mut new_numbers = vec![0; old_cells.len()];
        let mut old_numbers = vec![None; self.cells.len()];
        for (old, new) in unchanged(old_cells).into_iter().zip(unchanged(&self.cells)) {
            new_numbers[old] = new as u32;
            old_numbers[new] = Some(old as u32);
        }

        let mut edges = Vec::with_capacity(self.edges.len());
        let mut edge_starts = vec![0];
        let mut scanned = Vec::with_capacity(self.cells.len());
        for (&cell, old) in self.cells.iter().zip(old_numbers) {
            let old =
                old.filter(|&old| self.scanned[old as usize].intersection(changed).is_empty());
            scanned.push(if let Some(old) = old {
                let renumber = |edge: &Edge| Edge {
                    to: new_numbers[edge.to as usize],
                    ..*edge
                };
                edges.extend(self.edges(old).iter().map(renumber));
                self.scanned[old as usize]
            } else {
                self.scan(closed, cell, |edge| edges.push(edge))
            });
            edge_starts.push(edges.len() as u32);
        }
        self.edges = edges;
        self.edge_starts = edge_starts;
        self.scanned = scanned;
    }

    pub(crate) fn count(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.edges.len()
    }

    #[inline]
    pub(crate) fn cell(&self, subgoal: u32) -> Cell {
        self.cells[subgoal as usize]
    }

    #[inline]
    pub(crate) fn edges(&self, subgoal: u32) -> &[Edge] {
        let subgoal = subgoal as usize;
        &self.edges[self.edge_starts[subgoal] as usize..self.edge_starts[subgoal + 1] as usize]
    }

    /// Reports each subgoal to which every shortest path from the open cell `from` is free of
    /// walls and of other subgoals. The straight line to it is then free too. Returns the cells
    /// that it looked at.
    pub(crate) fn scan(&self, closed: &Grid, from: Cell, mut report: impl FnMut(Edge)) -> Span {
        let mut scanned = Span::of(from).grown(1);
        // Looks along an axis for a subgoal up to `reach` away, and returns the free cells before
        // the first stop, at most `reach`.
        let mut look = |start: Cell, axis: usize, step: i32, reach: i32| {
            let mut stop = start;
            stop[axis] =
                self.stops
                    .along(axis)
                    .first_set(start[1 - axis], start[axis] + step, step);
            let distance = (stop[axis] - start[axis]).abs();
            if distance <= reach && !closed.get(stop) {
                report(self.edge(from, stop));
            }
            let free = reach.min(distance - 1);
            stop[axis] = start[axis] + step * free;
            (free, stop)
        };

        let straight = [0, 1].map(|axis| [-1, 1].map(|step| look(from, axis, step, i32::MAX)));
        straight
            .as_flattened()
            .iter()
            .for_each(|&(_, end)| scanned.include(end));
        let mut diagonal_ends = [None; 4];
        for (step, end) in DIAGONALS.into_iter().zip(&mut diagonal_ends) {
            let mut reach = [0, 1].map(|axis| straight[axis][usize::from(step[axis] > 0)].0);
            let mut at = from;
            loop {
                let next = [at[0] + step[0], at[1] + step[1]];
                if [next, [next[0], at[1]], [at[0], next[1]]]
                    .iter()
                    .any(|&cell| closed.get(cell))
                {
                    break;
                }
                at = next;
                scanned.include(at);
                if self.stops.get(at) {
                    *end = Some(at);
                    break;
                }
                for axis in [0, 1] {
                    let (free, last) = look(at, axis, step[axis], reach[axis]);
                    reach[axis] = free;
                    scanned.include(last);
                }
            }
        }
        for end in diagonal_ends.into_iter().flatten() {
            report(self.edge(from, end));
        }
        scanned.grown(1)
    }

    fn edge(&self, from: Cell, subgoal @ [x, y]: Cell) -> Edge {
        let start = self.row_starts[y as usize];
        let row = &self.cells[start..self.row_starts[y as usize + 1]];
        Edge {
            to: (start + row.partition_point(|cell| cell[0] < x)) as u32,
            cost: octile(from, subgoal),
        }
    }
}
