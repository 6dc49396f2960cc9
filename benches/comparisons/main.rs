//! Every comparison, one module each, and the `crowd` that the machines share. To add one, copy `control.rs` and name it here.
//!
//! `cargo bench --manifest-path benches/Cargo.toml [-- FILTER]` prints the table.

mod compiling;
mod control;
mod crowd;
mod flat;
mod hooked;
mod nested;
mod routes;
mod sprites;
mod tables;
mod villagers;
mod wanderers;

fn main() {
    divan::main();
    benches::print_table();
}
