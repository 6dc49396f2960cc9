//! `cargo state-machine check`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use state_machine_cli::words::counted;

use crate::diagnostic::Diagnostic;
use crate::source::{CfgOptions, Project, manifest_around};

#[derive(clap::Args)]
pub struct Options {
    /// A Rust file, a package, a workspace or a folder [default: the current package]
    path: Option<PathBuf>,
    #[command(flatten)]
    cfg: CfgOptions,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let path = options
        .path
        .clone()
        .or_else(|| manifest_around(Path::new(".")));
    let path = path.context("there is no Cargo.toml in this folder or above it: give a path")?;
    let project = Project::load(&path, &options.cfg)?;
    ensure!(
        !project.tables.is_empty() || !project.diagnostics.is_empty(),
        "there is no `state_machine!` table in {}",
        path.display()
    );

    let mut out = std::io::stdout().lock();
    let mut tally = Tally::default();
    tally.print(&project.diagnostics);
    for table in &project.tables {
        let reading = table.read();
        let report = reading.check();
        tally.print(&report.diagnostics);
        let name = reading.name().unwrap_or("a table");
        writeln!(out, "{name} at {}", table.location().short())?;
        for assumption in &reading.assumptions {
            writeln!(out, "  {assumption}")?;
        }
        for claim in &report.claims {
            writeln!(out, "  {} `{}`", claim.status, claim.text)?;
            for ground in &claim.grounds {
                writeln!(out, "    {ground}")?;
            }
        }
    }
    writeln!(
        out,
        "checked {}: {}, {}",
        counted(project.tables.len(), "table"),
        counted(tally.errors, "error"),
        counted(tally.warnings, "warning")
    )?;
    Ok(ExitCode::from(u8::from(tally.errors > 0)))
}

#[derive(Default)]
struct Tally {
    errors: usize,
    warnings: usize,
}

impl Tally {
    fn print(&mut self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            diagnostic.print();
            if diagnostic.is_error {
                self.errors += 1;
            } else {
                self.warnings += 1;
            }
        }
    }
}
