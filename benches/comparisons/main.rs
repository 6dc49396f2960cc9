//! `cargo bench --manifest-path benches/Cargo.toml [-- WORD..]` prints the tables of
//! `docs/performance.md`. To add a comparison, copy `control.rs` and name it here.

mod compiling;
mod control;
mod dispatch;
mod ports;
mod routes;
mod separation;
mod sprites;
mod tables;
mod villagers;
mod wanderers;

fn main() {
    let report = &mut benches::Report::from_args();
    control::rows(report);
    dispatch::rows(report);
    compiling::rows(report);
    wanderers::rows(report);
    separation::rows(report);
    routes::rows(report);
    sprites::rows(report);
    villagers::rows(report);
}
