//! Whether a point can move over a grid, each of whose set cells bars a square around it.
//!
//! Cell `[x, y]` lies at the point `(x, y)`. It bars the points that are nearer to it than `reach`
//! on both axes, where `reach` is at least a half and at most 1.

use glam::DVec2;

use super::grid::{Cell, Grid};

/// The cell nearest to a point.
#[inline]
pub(crate) fn cell_at(point: DVec2) -> Cell {
    point.to_array().map(|at| (at + 0.5) as i32)
}

#[inline]
pub(crate) fn centre(cell: Cell) -> DVec2 {
    DVec2::from(cell.map(f64::from))
}

/// The first and last cell that can bar something between `low` and `high`.
#[inline]
fn near(low: f64, high: f64, reach: f64) -> [i32; 2] {
    // Casts round towards zero, and are far cheaper than `floor` without SSE 4.1.
    let top = high + reach;
    [
        (low - reach + 1.0) as i32,
        top as i32 - i32::from(f64::from(top as i32) >= top),
    ]
}

/// False of NaN too.
#[inline]
fn is_within_border(grid: &Grid, point: DVec2, reach: f64) -> bool {
    let high = centre(grid.inside().high) + 1.0 - reach;
    point.cmpge(DVec2::splat(reach)).all() && point.cmple(high).all()
}

/// Whether no point of the line between two points is barred.
#[inline]
pub(crate) fn is_line_clear(grid: &Grid, [from, to]: [DVec2; 2], reach: f64) -> bool {
    if !is_within_border(grid, from, reach) || !is_within_border(grid, to, reach) {
        return false;
    }
    // Scanning along the longer side takes fewer lines. From here on that side is called x.
    let way = (to - from).abs();
    let axis = usize::from(way.y > way.x);
    let [from, to] = [from, to].map(|at| DVec2::new(at[axis], at[1 - axis]));
    let [low, high] = if from.y <= to.y {
        [from, to]
    } else {
        [to, from]
    };
    let slope = (high.x - low.x) / (high.y - low.y);

    let [first, last] = near(low.y, high.y, reach);
    (first..=last).all(|line| {
        let [bottom, top] = [f64::from(line) - reach, f64::from(line) + reach];
        let enters = if bottom <= low.y {
            low.x
        } else {
            low.x + (bottom - low.y) * slope
        };
        let leaves = if top >= high.y {
            high.x
        } else {
            low.x + (top - low.y) * slope
        };
        let [left, right] = if enters < leaves {
            [enters, leaves]
        } else {
            [leaves, enters]
        };
        let [first, last] = near(left, right, reach);
        !grid.along(axis).any(line, first, last)
    })
}

/// Whether no point of a triangle is barred.
pub(crate) fn is_triangle_clear(grid: &Grid, corners: [DVec2; 3], reach: f64) -> bool {
    let [a, b, c] = corners;
    let sides = [[a, b], [b, c], [c, a]];
    if !sides.iter().all(|&side| is_line_clear(grid, side, reach)) {
        return false;
    }
    // What bars it now lies wholly inside, and so between two sides on its own row.
    let [first, last] = near(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), 0.0);
    (first..=last).all(|row| {
        let y = f64::from(row);
        let crossed = sides.iter().filter(|[from, to]| (from.y < y) != (to.y < y));
        let crossings =
            crossed.map(|[from, to]| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
        let (left, right) = crossings.fold((f64::MAX, 0.0_f64), |(left, right), x| {
            (left.min(x), right.max(x))
        });
        left > right || !grid.along(0).any(row, left as i32 + 1, right as i32)
    })
}

/// The first set cell that a point which is not barred meets when it moves along `axis`, by a
/// `step` of 1 or -1.
pub(crate) fn first_in_the_way(
    grid: &Grid,
    point: DVec2,
    axis: usize,
    step: i32,
    reach: f64,
) -> i32 {
    let [first, last] = near(point[1 - axis], point[1 - axis], reach);
    let start = cell_at(point)[axis];
    let [one, other] =
        [first, last].map(|line| grid.along(axis).first_set(line, start, step) * step);
    one.min(other) * step
}
