//! What one call on a machine costs, against hand-written code and other crates.

mod body;
mod busy;
mod events;
mod flat;
mod hooked;
mod nested;
mod timers;

pub fn rows(report: &mut benches::Report) {
    report.table("Dispatch", &["random", "predictable"]);
    flat::rows(report);
    hooked::rows(report);
    busy::rows(report);
    nested::rows(report);
    timers::rows(report);
}
