//! Cuts a polygon into trapezoids, to draw uniform points from it however thin it is.
//!
//! Which point a draw gives is part of every replay, so the cut cannot be left to a triangulation
//! library, whose next version may cut another way.

use alloc::vec;
use alloc::vec::Vec;

use glam::DVec2;

use super::edge::{Edge, bottom, top};
use crate::dice::Dice;

/// Never empty.
#[derive(Clone, Debug)]
pub(super) struct Trapezoids(Vec<Trapezoid>);

#[derive(Clone, Debug)]
struct Trapezoid {
    /// The left and right ends of its lower and upper side.
    sides: [[DVec2; 2]; 2],
    /// Its surface and that of all before it.
    running_total: f64,
}

impl Trapezoids {
    /// Sweeps upwards from corner to corner. `None` if the edges, which must not cross, enclose
    /// nothing.
    pub(super) fn new(edges: &[Edge]) -> Option<Self> {
        // Adding zero makes -0.0 sort as 0.0.
        let mut heights: Vec<f64> = edges.iter().map(|[start, _]| start.y + 0.0).collect();
        heights.sort_by(f64::total_cmp);
        heights.dedup();
        let mut waiting: Vec<usize> = (0..edges.len()).collect();
        waiting.sort_by(|&a, &b| bottom(edges[b]).total_cmp(&bottom(edges[a])));

        let mut pieces: Vec<Piece> = Vec::new();
        let mut last_piece_right_of: Vec<Option<usize>> = vec![None; edges.len()];
        let mut active: Vec<usize> = Vec::new();
        for band in heights.windows(2) {
            let (low, high) = (band[0], band[1]);
            while let Some(edge) = waiting.pop_if(|edge| bottom(edges[*edge]) <= low) {
                active.push(edge);
            }
            active.retain(|&edge| top(edges[edge]) > low);
            let x = |edge: usize| at_height(edges[edge], low.midpoint(high)).x;
            active.sort_by(|&a, &b| x(a).total_cmp(&x(b)));

            for &[left, right] in active.as_chunks().0 {
                // A piece grows for as long as the same two edges bound it, which keeps the
                // number of pieces in proportion to the number of corners.
                match last_piece_right_of[left].map(|index| &mut pieces[index]) {
                    Some(piece) if piece.edges[1] == right && piece.heights[1] >= low => {
                        piece.heights[1] = high;
                    }
                    _ => {
                        last_piece_right_of[left] = Some(pieces.len());
                        let (edges, heights) = ([left, right], [low, high]);
                        pieces.push(Piece { edges, heights });
                    }
                }
            }
        }

        let mut running_total = 0.0;
        let trapezoids = pieces.iter().map(|piece| {
            let side = |y: f64| piece.edges.map(|edge| at_height(edges[edge], y));
            let (sides, [low, high]) = (piece.heights.map(side), piece.heights);
            running_total += width(sides[0]).midpoint(width(sides[1])) * (high - low);
            Trapezoid {
                sides,
                running_total,
            }
        });
        let trapezoids = Self(trapezoids.collect());
        (running_total > 0.0).then_some(trapezoids)
    }

    pub(super) fn sample(&self, dice: &mut Dice) -> DVec2 {
        let last = self.0.len() - 1;
        let draw = dice.unit() * self.0[last].running_total;
        let index = self.0[..last].partition_point(|piece| piece.running_total <= draw);
        let [lower, upper] = self.0[index].sides;

        // A diagonal leaves two triangles, whose surfaces are as the two parallel sides.
        let is_lower = dice.unit() * (width(lower) + width(upper)) < width(lower);
        let (apex, [left, right]) = if is_lower {
            (upper[0], lower)
        } else {
            (lower[1], upper)
        };
        let on_base = left + (right - left) * dice.unit();
        apex + (on_base - apex) * libm::sqrt(dice.unit())
    }
}

/// A trapezoid that may still grow.
struct Piece {
    /// Left and right.
    edges: [usize; 2],
    /// Lower and upper.
    heights: [f64; 2],
}

fn at_height([start, end]: Edge, y: f64) -> DVec2 {
    let share = (y - start.y) / (end.y - start.y);
    DVec2::new(start.x + (end.x - start.x) * share, y)
}

fn width([left, right]: [DVec2; 2]) -> f64 {
    (right.x - left.x).max(0.0)
}
