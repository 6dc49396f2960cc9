//! The edges of a polygon, and where points lie against them.

use glam::DVec2;

/// Start and end.
pub(super) type Edge = [DVec2; 2];

pub(super) fn bottom([start, end]: Edge) -> f64 {
    start.y.min(end.y)
}

pub(super) fn top([start, end]: Edge) -> f64 {
    start.y.max(end.y)
}

/// Positive if `point` is left of the line through the edge, negative if right.
pub(super) fn side([start, end]: Edge, point: DVec2) -> f64 {
    (end - start).perp_dot(point - start)
}

pub(super) fn is_on(edge @ [start, end]: Edge, point: DVec2) -> bool {
    side(edge, point) == 0.0 && (start - point).dot(end - point) <= 0.0
}

pub(super) fn meet(a: Edge, b: Edge) -> bool {
    let straddles = |line: Edge, [start, end]: Edge| side(line, start) * side(line, end) < 0.0;
    let touches = |line: Edge, [start, end]: Edge| is_on(line, start) || is_on(line, end);
    (straddles(a, b) && straddles(b, a)) || touches(a, b) || touches(b, a)
}

/// Whether a ray from `point` along +X crosses an odd number of edges.
pub(super) fn encloses(edges: &[Edge], point: DVec2) -> bool {
    let crossed = edges.iter().filter(|&&edge @ [start, end]| {
        let rises = end.y > point.y;
        (start.y > point.y) != rises && (side(edge, point) > 0.0) == rises
    });
    crossed.count() % 2 == 1
}
