//! Pictures of a chart. SVG goes `graph -> layout -> paint`.

mod flow;
mod graph;
mod languages;
mod layout;
mod paint;

use anyhow::{Result, ensure};
use state_machine_cli::chart::Chart;
use state_machine_cli::limits;

use self::graph::Graph;
pub use self::languages::compiled;

/// A whole document, which follows the reader's light or dark scheme.
pub fn svg(chart: &Chart) -> Result<String> {
    let graph = Graph::new(chart);
    let parts = graph.nodes.len() + graph.arrows.len();
    ensure!(
        parts <= limits::DRAWN_PARTS,
        "`{}` has {parts} boxes and arrows, and a picture has at most {}\n`draw --format dot` has no such limit",
        chart.name,
        limits::DRAWN_PARTS
    );
    Ok(paint::document(
        &chart.name,
        &graph,
        &layout::lay_out(&graph)?,
    ))
}
