//! The connected parts of a grid, so that a goal that cannot be reached costs no search.

use alloc::vec;
use alloc::vec::Vec;

use super::grid::{Cell, Grid};

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Islands {
    /// The runs of clear cells, row by row.
    runs: Vec<Run>,
    /// For each row, its first run.
    row_starts: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
struct Run {
    first: i32,
    last: i32,
    /// The first run of its island. While they are being joined, any earlier run of it.
    root: u32,
}

impl Islands {
    pub(crate) fn new(closed: &Grid) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        let mut row_starts = vec![0, 0];
        let mut above = 0;
        for row in 1..=closed.inside().high[1] {
            let row_start = runs.len();
            for [first, last] in closed.along(0).clear_runs(row) {
                let run = runs.len();
                runs.push(Run {
                    first,
                    last,
                    root: run as u32,
                });
                while above < row_start && runs[above].first <= last {
                    if runs[above].last >= first {
                        join(&mut runs, above, run);
                    }
                    if runs[above].last > last {
                        break;
                    }
                    above += 1;
                }
            }
            above = row_start;
            row_starts.push(runs.len());
        }
        for run in 0..runs.len() {
            runs[run].root = runs[runs[run].root as usize].root;
        }
        Self { runs, row_starts }
    }

    /// Both cells are clear.
    pub(crate) fn are_joined(&self, one: Cell, other: Cell) -> bool {
        self.root(one) == self.root(other)
    }

    fn root(&self, [x, y]: Cell) -> u32 {
        let row = &self.runs[self.row_starts[y as usize]..self.row_starts[y as usize + 1]];
        row[row.partition_point(|run| run.last < x)].root
    }
}

fn join(runs: &mut [Run], one: usize, other: usize) {
    let [one, other] = [one, other].map(|mut run| {
        while runs[run].root as usize != run {
            runs[run].root = runs[runs[run].root as usize].root;
            run = runs[run].root as usize;
        }
        run
    });
    runs[one.max(other)].root = one.min(other) as u32;
}
