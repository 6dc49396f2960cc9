//! A trace, as `cargo state-machine view` reads it: first a part, and then the rest.

#![no_main]

use std::io::Write;

use state_machine_cli::trace::{Instance, Trace, held_chart};
use tempfile::NamedTempFile;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut file = NamedTempFile::new().unwrap();
    let (early, late) = input.split_at(input.len() / 2);
    file.write_all(early).unwrap();
    let followed = Trace::open(file.path());
    file.write_all(late).unwrap();
    if let Ok(mut trace) = followed {
        trace.refresh();
        run(&trace);
    }
});

fn run(trace: &Trace) {
    assert!(trace.notices().iter().all(|notice| !notice.is_empty()));
    for instance in &trace.index().instances {
        replay(trace, instance);
    }
}

/// The page looks up all that a step names, and relies on the reader to have checked it.
fn replay(trace: &Trace, instance: &Instance) {
    let charts = &trace.index().charts;
    let steps = trace.steps(instance, &instance.steps);
    for step in steps.expect("a step that was read is refused later") {
        let active = charts[instance.chart].with_groups(step.active.iter().copied());
        assert!(step.active.iter().all(|leaf| active.contains(leaf)));
        for round in &step.rounds {
            let chart = &charts[held_chart(charts, instance.chart, &round.holders).unwrap()];
            let states = round.exited.iter().chain(&round.entered);
            assert!(states.max() < Some(&chart.states.len()));
            assert!(round.fired.iter().max() < Some(&chart.rule_texts.len()));
        }
    }
}
