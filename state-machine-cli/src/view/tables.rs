//! A page about source code.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use state_machine_cli::chart::Chart;
use state_machine_compiler::analysis::Part;

use super::retelling::Reteller;
use super::shown::{Machine, Problem};
use super::simulation::{Action, Simulation};
use super::subject::{Answers, Subject};
use crate::diagnostic::Diagnostic;
use crate::source::{Catalogue, CfgOptions};
use crate::source_file::Location;

pub struct Tables {
    path: PathBuf,
    cfg: CfgOptions,
    catalogue: Catalogue,
    /// Why the files could not be loaded again. The last tables that could still show.
    failure: Option<String>,
}

impl Tables {
    pub fn load(path: &Path, cfg: &CfgOptions) -> Result<Self> {
        let catalogue = Catalogue::load(path, cfg)?;
        catalogue.diagnostics().iter().for_each(Diagnostic::print);
        ensure!(
            !catalogue.entries.is_empty(),
            "there is no `state_machine!` table to show in {}",
            path.display()
        );
        Ok(Self {
            path: path.to_owned(),
            cfg: cfg.clone(),
            catalogue,
            failure: None,
        })
    }
}

impl Subject for Tables {
    fn refresh(&mut self) -> bool {
        if !self.catalogue.is_stale() && self.failure.is_none() {
            return false;
        }
        match Catalogue::load(&self.path, &self.cfg) {
            Ok(catalogue) => {
                self.catalogue = catalogue;
                self.failure = None;
                true
            }
            Err(error) => {
                let failure = Some(format!("{error:#}"));
                std::mem::replace(&mut self.failure, failure) != self.failure
            }
        }
    }

    fn summary(&self) -> Value {
        let machines =
            self.catalogue.entries.iter().map(
                |entry| json!({ "name": entry.name, "location": entry.table.location().short() }),
            );
        let notices = self.catalogue.diagnostics().iter().map(|diagnostic| {
            let location = diagnostic.location.as_ref().map(|it| it.short() + ": ");
            location.unwrap_or_default() + &diagnostic.problem
        });
        json!({
            "kind": "tables",
            "machines": machines.collect::<Vec<_>>(),
            "notices": self.failure.clone().into_iter().chain(notices).collect::<Vec<_>>(),
        })
    }

    fn machine(&self, position: usize) -> Result<Machine> {
        let entry = self.catalogue.entry(position)?;
        let reading = entry.table.read();
        let report = reading.check();
        let mut chart = reading.outline.as_ref().map(Chart::from_outline);
        if let Some(chart) = &mut chart {
            for (state, inner) in chart.states.iter_mut().zip(&chart.inner_names) {
                state.holds = inner.as_ref().and_then(|it| self.catalogue.find(it, entry));
            }
        }
        let problems = report.diagnostics.iter().map(|diagnostic| {
            let mut problem = problem(diagnostic, chart.as_ref());
            if let (Some(outline), Some(chart), Some(run)) =
                (&reading.outline, &chart, &diagnostic.run)
            {
                problem.run = Reteller::new(outline, chart).run(run);
            }
            problem
        });
        Ok(Machine {
            problems: problems.collect(),
            claims: report.claims,
            can_run: reading.errors().is_empty(),
            assumptions: reading.assumptions,
            ..chart.as_ref().map(Machine::new).unwrap_or_default()
        })
    }

    fn saved(&mut self) -> Result<Answers> {
        self.saved_machines(self.catalogue.entries.len())
    }

    fn simulate(&self, machine: usize, actions: &[Action]) -> Result<Simulation> {
        let reading = self.catalogue.entry(machine)?.table.read();
        let both = reading.analysis.simulator().zip(reading.outline.as_ref());
        let (simulator, outline) = both.context("the table has errors, and cannot run")?;
        Ok(Simulation::new(simulator, outline, actions))
    }
}

/// A problem with a rule also marks the states that it applies in, since not every rule has an arrow.
fn problem(diagnostic: &Diagnostic, chart: Option<&Chart>) -> Problem {
    let mut states = BTreeSet::new();
    let mut rules = Vec::new();
    for &part in &diagnostic.parts {
        match part {
            Part::State(state) => _ = states.insert(state),
            Part::Rule(rule) => {
                let known = chart.and_then(|chart| chart.rules.get(rule));
                states.extend(known.iter().flat_map(|rule| &rule.sources));
                rules.push(rule);
            }
        }
    }
    Problem {
        is_error: diagnostic.is_error,
        text: diagnostic.title(),
        help: diagnostic.help.clone(),
        location: diagnostic.location.as_ref().map(Location::short),
        states: states.into_iter().collect(),
        rules,
        run: Vec::new(),
    }
}
