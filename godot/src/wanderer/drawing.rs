//! Draws a wanderer's area, target and path.

use godot::prelude::*;
use wander::{Line, LineKind};

/// Draws lines that are in global coordinates.
pub(super) fn draw(canvas: &mut Node2D, lines: &[Line]) {
    let transform = canvas.get_global_transform();
    if lines.is_empty() || transform.determinant() == 0.0 {
        return;
    }
    let to_local = transform.affine_inverse();
    let ends = lines.iter().flat_map(|line| [line.from, line.to]);
    let points = ends
        .map(|end| to_local * Vector2::from_array(end))
        .collect();
    let colors = lines.iter().map(|line| color(line.kind)).collect();
    canvas.draw_multiline_colors(&points, &colors);
}

fn color(kind: LineKind) -> Color {
    match kind {
        LineKind::Area => Color::CYAN,
        LineKind::Target => Color::ORANGE_RED,
        _ => Color::YELLOW,
    }
}
