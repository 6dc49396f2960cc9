//! How long Cargo takes over a user's crate, in an ordinary debug build.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use benches::Comparison;
use divan::Bencher;

use crate::tables::{coupled, flat, menus, open, quest, rings, rules, wildcards};

/// A library of one file, with one dependency.
struct Project {
    folder: PathBuf,
    source: String,
}

impl Project {
    fn new(name: &str, dependency: &str, source: String) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{dependency}\n"
        );
        fs::create_dir_all(folder.join("src")).unwrap();
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        let project = Self { folder, source };
        project.run("check");
        project
    }

    fn ours(name: &str, table: &str) -> Self {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../state-machine");
        let dependency = format!("state-machine = {{ path = '{}' }}", path.display());
        Self::new(
            name,
            &dependency,
            format!("state_machine::state_machine! {{ pub machine Big; {table} }}"),
        )
    }

    fn smlang(name: &str, states: usize) -> Self {
        let rules = rules(states, "=");
        Self::new(
            name,
            "smlang = '0.8'",
            format!("smlang::statemachine! {{ transitions: {{ *{rules} }} }}"),
        )
    }

    /// Saves the file, as an editor would, and runs a Cargo command.
    fn run(&self, command: &str) {
        fs::write(self.folder.join("src/lib.rs"), &self.source).unwrap();
        let status = Command::new(env!("CARGO"))
            .args([command, "--quiet", "--target-dir", "target"])
            // Else an unchanged table would come from the cache.
            .env("CARGO_INCREMENTAL", "0")
            .current_dir(&self.folder)
            .status();
        assert!(status.unwrap().success());
    }

    fn clean_build(&self) {
        fs::remove_dir_all(self.folder.join("target")).unwrap();
        self.run("build");
    }
}

fn compare_checks(
    bencher: Bencher,
    (work, ours): (&'static str, Project),
    (baseline, theirs): (&'static str, Project),
    target: Option<f64>,
) {
    Comparison {
        work,
        baseline,
        items: 1,
        target,
    }
    .run(bencher, || ours.run("check"), || theirs.run("check"));
}

#[divan::bench(sample_size = 1, sample_count = 21)]
fn check_against_smlang(bencher: Bencher) {
    let work = "`cargo check`, 200 states and 1,000 rules";
    let (ours, theirs) = (
        Project::ours("flat", &flat(200)),
        Project::smlang("peer", 200),
    );
    compare_checks(bencher, (work, ours), ("smlang", theirs), Some(0.75));
}

#[divan::bench(sample_size = 1, sample_count = 5)]
fn check_ten_times_the_table(bencher: Bencher) {
    let work = "`cargo check`, 2,000 states and 10,000 rules";
    let (large, small) = (
        Project::ours("large", &flat(2000)),
        Project::ours("flat", &flat(200)),
    );
    compare_checks(
        bencher,
        (work, large),
        ("a tenth of the table", small),
        Some(12.0),
    );
}

#[divan::bench(sample_size = 1, sample_count = 5)]
fn check_ten_times_the_regions(bencher: Bencher) {
    let work = "`cargo check`, 40 regions of 10 states";
    let (large, small) = (
        Project::ours("large", &rings(40)),
        Project::ours("flat", &rings(4)),
    );
    compare_checks(bencher, (work, large), ("4 regions", small), None);
}

#[divan::bench(sample_size = 1, sample_count = 5)]
fn check_ten_times_the_open_states(bencher: Bencher) {
    compare_growth(
        bencher,
        "`cargo check`, 300 states and no `transitions`",
        open,
    );
}

#[divan::bench(sample_size = 1, sample_count = 5)]
fn check_ten_times_the_wildcards(bencher: Bencher) {
    compare_growth(
        bencher,
        "`cargo check`, 300 states with a `_` rule each",
        wildcards,
    );
}

fn compare_growth(bencher: Bencher, work: &'static str, table: fn(usize) -> String) {
    let (large, small) = (
        Project::ours("large", &table(300)),
        Project::ours("flat", &table(30)),
    );
    compare_checks(bencher, (work, large), ("30 states", small), Some(12.0));
}

fn compare_proof(
    bencher: Bencher,
    work: &'static str,
    table: &str,
    claims: &str,
    target: Option<f64>,
) {
    let proved = Project::ours("large", &format!("{table} verify {{ {claims} }}"));
    compare_checks(
        bencher,
        (work, proved),
        ("no `verify`", Project::ours("flat", table)),
        target,
    );
}

const COUPLED_CLAIMS: &str = "always reachable S0x0, never S9x3 & S10x3, S5x2 only after S5x1";

#[divan::bench(sample_size = 1, sample_count = 5)]
fn prove_20_regions(bencher: Bencher) {
    let work = "`cargo check`, 3 claims on 20 coupled regions";
    compare_proof(bencher, work, &coupled(20), COUPLED_CLAIMS, Some(6.0));
}

#[divan::bench(sample_size = 1, sample_count = 5)]
fn prove_50_regions(bencher: Bencher) {
    let work = "`cargo check`, 3 claims on 50 coupled regions";
    compare_proof(bencher, work, &coupled(50), COUPLED_CLAIMS, None);
}

#[divan::bench(sample_size = 1, sample_count = 5)]
fn prove_menus(bencher: Bencher) {
    let work = "`cargo check`, 3 claims on 12 history groups";
    let claims = "always reachable S0x0, S0x2 only after S0x1, R5 only after R4";
    compare_proof(bencher, work, &menus(12), claims, Some(6.0));
}

#[divan::bench(sample_size = 1, sample_count = 5)]
fn prove_a_quest(bencher: Bencher) {
    let work = "`cargo check`, 3 claims on 8 counters and 16 flags";
    let claims = "always reachable Won, never prize7 & !door0, never Won & !prize3";
    compare_proof(bencher, work, &quest(), claims, Some(6.0));
}

#[divan::bench(sample_size = 1, sample_count = 5)]
fn clean_build(bencher: Bencher) {
    let (ours, theirs) = (
        Project::ours("flat", &flat(20)),
        Project::smlang("peer", 20),
    );
    Comparison {
        work: "clean build of the macro, its dependencies and 20 states",
        baseline: "smlang",
        items: 1,
        target: Some(1.0),
    }
    .run(bencher, || ours.clean_build(), || theirs.clean_build());
}
