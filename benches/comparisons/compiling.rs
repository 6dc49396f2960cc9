//! How long Cargo takes over a user's crate, in an ordinary debug build.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use benches::{Measurement, Report, Side, Turns};

use crate::tables::{
    coupled, flat, guarded, menus, open, quest, rings, rules, sentries, wildcards,
};

pub fn rows(report: &mut Report) {
    // Unlike the other rows, these are no quicker for being run once.
    if !report.is_trial() {
        builds(report);
        proofs(report);
    }
}

fn builds(report: &mut Report) {
    report.table("Compile time", &["ratio"]);
    let work = "`cargo check`, 200 states and 1,000 rules";
    report.single(work, "smlang 0.8", || {
        checks(
            Turns(11),
            Project::ours("big", &flat(200)),
            Project::smlang(200, "="),
        )
    });

    let work = "`cargo check`, as many rules, each with a guard and an action";
    report.single(work, "smlang 0.8", || {
        let mut ours = Project::ours("big", &guarded(200));
        // smlang writes such a trait itself.
        ours.source += "pub trait Npc { fn may(&self) -> bool; fn act(&mut self); }";
        checks(Turns(11), ours, Project::smlang(200, "[may] / act ="))
    });

    report.single("a clean build, 20 states", "smlang 0.8", || {
        Turns(3).compare(
            Side::new(1, Project::ours("big", &flat(20)), Project::clean_build),
            Side::new(1, Project::smlang(20, "="), Project::clean_build),
            |ours, theirs| {
                for project in [ours, theirs] {
                    assert!(project.compiled_crates() > 1 && project.cached_crates() == 0);
                }
            },
        )
    });

    let mut growth = |work: &str, table: fn(usize) -> String, size: usize| {
        let work = format!("`cargo check`, {work}");
        report.single(&work, "a tenth of the table", || {
            let big = Project::ours("big", &table(size));
            checks(Turns(3), big, Project::ours("small", &table(size / 10)))
        });
    };
    growth("2,000 states and 10,000 rules", flat, 2000);
    growth("300 states and no `transitions`", open, 300);
    growth("300 states with a `_` rule each", wildcards, 300);
    growth("40 regions of 10 states", rings, 40);
}

fn proofs(report: &mut Report) {
    report.table("Proofs", &["ratio"]);
    let mut proof = |work: &str, table: String, claims: &str, false_claim: &str| {
        report.single(work, "no `verify`", || {
            let wrong = Project::ours("big", &format!("{table} verify {{ {false_claim} }}"));
            let refusal = String::from_utf8(wrong.cargo("check").stderr).unwrap();
            assert!(refusal.contains("does not hold"), "{refusal}");

            let proved = Project::ours("big", &format!("{table} verify {{ {claims} }}"));
            checks(Turns(3), proved, Project::ours("small", &table))
        });
    };
    // One sentry can return to its tower by history while the next stands on its own.
    let both_on_towers = "never Tower1 & Tower2";
    proof(
        "10 regions with history, timers, the queue and guards",
        sentries(10),
        "always reachable Alert0, Alert9 only after Alert0, Tower3 only after Wall3",
        both_on_towers,
    );
    proof(
        "3 such regions, and a goal that depends on which timer fires first",
        sentries(3),
        "always reachable Tower2, Alert2 only after Alert0, Tower1 only after Wall1",
        both_on_towers,
    );
    proof(
        "a row of 50 regions, each guarded on its neighbours",
        coupled(50),
        "always reachable S0x0, never S9x3 & S10x3, S5x2 only after S5x1",
        "never S9x3 & S11x3",
    );
    proof(
        "12 history groups of 5 states",
        menus(12),
        "always reachable S0x0, S0x2 only after S0x1, R5 only after R4",
        "R4 only after R5",
    );
    proof(
        "a quest with 8 counters of `0..=9` and 16 flags",
        quest(),
        "always reachable Won, never prize7 & !door0, never Won & !prize3",
        "never door1",
    );
}

fn checks(turns: Turns, mut ours: Project, mut theirs: Project) -> Measurement {
    // The dependencies are built before the timing starts.
    ours.check();
    theirs.check();
    turns.compare(
        Side::new(1, ours, Project::check),
        Side::new(1, theirs, Project::check),
        |ours, theirs| assert_eq!([ours.compiled_crates(), theirs.compiled_crates()], [1, 1]),
    )
}

/// A library of one file, with one dependency.
struct Project {
    folder: PathBuf,
    source: String,
    /// What Cargo said of its last run, as JSON.
    messages: String,
}

impl Project {
    fn new(name: &str, dependency: &str, source: String) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{dependency}\n"
        );
        fs::create_dir_all(folder.join("src")).unwrap();
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        Self {
            folder,
            source,
            messages: String::new(),
        }
    }

    fn ours(name: &str, table: &str) -> Self {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../state-machine");
        let dependency = format!("state-machine = {{ path = '{}' }}", path.display());
        let source = format!("state_machine::state_machine! {{ pub machine Big; {table} }}");
        Self::new(name, &dependency, source)
    }

    fn smlang(states: usize, arrow: &str) -> Self {
        let rules = rules(states, arrow, "");
        let source = format!("smlang::statemachine! {{ transitions: {{ *{rules} }} }}");
        Self::new("peer", "smlang = '0.8'", source)
    }

    fn check(&mut self) {
        self.succeed("check");
    }

    fn clean_build(&mut self) {
        // There is no such folder before the first build.
        _ = fs::remove_dir_all(self.folder.join("target"));
        self.succeed("build");
    }

    fn succeed(&mut self, command: &str) {
        let output = self.cargo(command);
        self.messages = String::from_utf8(output.stdout).unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{errors}");
    }

    /// Saves the file, as an editor would, and runs a Cargo command.
    fn cargo(&self, command: &str) -> Output {
        fs::write(self.folder.join("src/lib.rs"), &self.source).unwrap();
        Command::new(env!("CARGO"))
            .args([
                command,
                "--quiet",
                "--message-format=json-render-diagnostics",
                "--target-dir=target",
            ])
            // Else an unchanged table would come from the cache.
            .env("CARGO_INCREMENTAL", "0")
            .env_remove("CARGO_PROFILE_DEV_DEBUG")
            .current_dir(&self.folder)
            .output()
            .unwrap()
    }

    fn compiled_crates(&self) -> usize {
        self.messages.matches(r#""fresh":false"#).count()
    }

    fn cached_crates(&self) -> usize {
        self.messages.matches(r#""fresh":true"#).count()
    }
}
