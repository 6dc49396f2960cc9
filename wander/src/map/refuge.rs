//! Where to flee when a wall is in the way.

use alloc::vec::Vec;

use glam::DVec2;

use super::grid::{Cell, Grid};
use super::sight::{cell_at, centre};

/// A way that comes nearer to the threat than this share of the present distance is a last resort.
const BERTH: f64 = 0.5;

/// A breadth-first search. Between searches no bit of `seen` is set.
#[derive(Default)]
pub(crate) struct Flood {
    seen: Vec<u64>,
    queue: Vec<[u16; 2]>,
}

impl Flood {
    /// Makes room for a search of the whole grid.
    pub(crate) fn reserve(&mut self, closed: &Grid) {
        let [width, height] = closed.inside().high.map(|side| side as usize + 2);
        self.queue.reserve(width * height);
        self.seen
            .resize(self.seen.len().max((width * height).div_ceil(64)), 0);
    }

    /// The nearest cell that is `distance` from the threat, by a way that gives the threat a berth
    /// if there is one. Failing all, the cell furthest from the threat on this side of it.
    pub(crate) fn refuge(
        &mut self,
        closed: &Grid,
        from: DVec2,
        threat: DVec2,
        distance: f64,
    ) -> DVec2 {
        let start = cell_at(from);
        let wary = self.furthest(
            closed,
            start,
            threat,
            [from.distance(threat) * BERTH, distance],
        );
        if wary.distance(threat) >= distance {
            return wary;
        }
        let bold = self.furthest(closed, start, threat, [0.0, distance]);
        if bold.distance(threat) >= distance {
            bold
        } else {
            wary
        }
    }

    /// Spreads over the cells that are at least `nearest` from the threat, until one is `enough`.
    fn furthest(
        &mut self,
        closed: &Grid,
        start: Cell,
        threat: DVec2,
        [nearest, enough]: [f64; 2],
    ) -> DVec2 {
        let row_length = closed.inside().high[0] as usize + 2;
        let bit = |[x, y]: Cell| y as usize * row_length + x as usize;
        let distance_squared = |cell: Cell| centre(cell).distance_squared(threat);

        let mut best = start;
        let mut next = 0;
        self.queue.push(start.map(|at| at as u16));
        self.seen[bit(start) / 64] |= 1 << (bit(start) % 64);
        while next < self.queue.len() && distance_squared(best) < enough * enough {
            let [x, y] = self.queue[next].map(i32::from);
            next += 1;
            for cell in [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]] {
                let (word, mask) = (&mut self.seen[bit(cell) / 64], 1 << (bit(cell) % 64));
                if *word & mask != 0
                    || closed.get(cell)
                    || distance_squared(cell) < nearest * nearest
                {
                    continue;
                }
                *word |= mask;
                self.queue.push(cell.map(|at| at as u16));
                if distance_squared(cell) > distance_squared(best) {
                    best = cell;
                }
            }
        }
        for cell in self.queue.drain(..) {
            self.seen[bit(cell.map(i32::from)) / 64] = 0;
        }
        centre(best)
    }
}
