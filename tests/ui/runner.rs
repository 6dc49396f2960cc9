//! Each `.rs` file in the folders here must fail to compile with the `.stderr` file beside it.
//!
//! `TRYBUILD=overwrite cargo test -p ui` rewrites those files.

mod manual;

use std::fs;
use std::path::Path;

#[test]
fn errors_read_as_recorded() {
    write_tables_past_the_limits();
    trybuild::TestCases::new().compile_fail("*/*.rs");
}

/// These are too large to keep, so only their errors are.
fn write_tables_past_the_limits() {
    let write = |name: &str, table: String| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("limits/{name}.rs"));
        let source = format!(
            "state_machine::state_machine! {{\nmachine Big;\n{table}\n}}\n\nfn main() {{}}\n"
        );
        fs::write(path, source).unwrap();
    };
    let states = |count| format!("states {{\n{}}}", lines(count, "S#,"));
    let events = |count| format!("events {{\n{}}}", lines(count, "E#,"));

    write("states", states(10_001));
    write("events", states(1) + &events(2_001));
    write(
        "cases",
        states(2_000) + &events(1_001) + "\ntransitions { _ + _ => stay }",
    );
    write(
        "groups",
        format!(
            "states {{\n{}Leaf{}",
            lines(33, "group G# {"),
            lines(34, "}")
        ),
    );
    write(
        "brackets",
        format!("initial A\n{}{};", lines(200, "("), lines(200, ")")),
    );
    write("type", format!("context deep:\n{}u8;", lines(300, "&")));

    let fields = lines(65, "@[cfg(target_os = \"os#\")] field#: u8,").replace('@', "#");
    write("predicates", format!("states {{ Wide {{\n{fields}}} }}"));

    let counter = "vars { gold: u32 = 0 in 0..=1_000_000 }\nstates { #[allow(state_machine::dead_end)] Shop }\nevents { Sell }";
    let rules =
        "transitions { Shop + Sell if gold < 900_000 => stay set gold += 1, _ + _ => ignore }";
    write(
        "proof",
        format!("{counter}\n{rules}\nverify {{ never gold > 900_000 }}"),
    );

    let vars = lines(251, "v#: u16 = 0 in 0..=65_535,");
    let guard = lines(251, "v# == 0 &&");
    let sets = lines(251, "set v# = u16::MAX");
    write(
        "proof_bits",
        format!(
            "vars {{ {vars} }} states {{ A, final B }} events {{ Roll, Go }}\ntransitions {{ A + Go if {guard} true => B, A + Roll => stay {sets}, _ + _ => ignore }}\nverify {{ always reachable B }}"
        ),
    );

    let raises = lines(500, "then Echo");
    write(
        "proof_queue",
        format!(
            "states {{ A, B }} events {{ Go, Echo }}\ntransitions {{ A + Go => stay {raises}, A + Echo => B, B + Echo => A, _ + _ => ignore }}\nverify {{ always reachable B }}"
        ),
    );
}

/// Copies of `line`, with each one's number in place of `#`.
fn lines(count: usize, line: &str) -> String {
    (0..count)
        .map(|number| line.replace('#', &number.to_string()) + "\n")
        .collect()
}
