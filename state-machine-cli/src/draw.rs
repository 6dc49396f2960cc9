//! `cargo state-machine draw`

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use state_machine_cli::chart::Chart;
use state_machine_cli::limits;
use state_machine_cli::words::quoted;
use state_machine_compiler::outline::Outline;

use crate::diagnostic::Diagnostic;
use crate::diagram;
use crate::source::{Catalogue, CfgOptions, Entry};

#[derive(clap::Args)]
pub struct Options {
    /// A Rust file, a package, a workspace or a folder
    path: PathBuf,
    /// Which machine to draw, where there are several
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// The language to write
    #[arg(long, value_enum, default_value_t = Format::Svg)]
    format: Format,
    #[command(flatten)]
    cfg: CfgOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Svg,
    Mermaid,
    Dot,
}

/// A table with a dead end or a broken claim is drawn, since the picture helps to mend it.
pub fn run(options: &Options) -> Result<ExitCode> {
    let catalogue = Catalogue::load(&options.path, &options.cfg)?;
    let chosen = match choose(&catalogue, options) {
        Ok(chosen) => chosen,
        Err(error) => {
            // The table that was meant may be one that cannot be read.
            let diagnostics = catalogue.diagnostics();
            diagnostics.iter().for_each(Diagnostic::print);
            let has_errors = diagnostics.iter().any(|it| it.is_error);
            return if has_errors {
                Ok(ExitCode::FAILURE)
            } else {
                Err(error)
            };
        }
    };
    let Some(outline) = sound_outline(chosen) else {
        return Ok(ExitCode::FAILURE);
    };
    let mut nesting = Nesting {
        catalogue: &catalogue,
        open: Vec::new(),
        finished: BTreeMap::new(),
        states: 0,
    };
    let drawing = match options.format {
        Format::Svg => diagram::svg(&Chart::from_outline(&outline))?,
        Format::Mermaid => nesting.chart(chosen, outline)?.mermaid().to_string(),
        Format::Dot => nesting.chart(chosen, outline)?.dot().to_string(),
    };
    writeln!(std::io::stdout(), "{}", drawing.trim_end())?;
    Ok(ExitCode::SUCCESS)
}

fn choose<'a>(catalogue: &'a Catalogue, options: &Options) -> Result<&'a Entry> {
    let mut entries: Vec<&Entry> = catalogue.own_entries().iter().collect();
    let names = quoted(entries.iter().filter_map(|entry| entry.name.as_ref()));
    let path = options.path.display();
    if entries.is_empty() {
        bail!("there is no `state_machine!` table to draw in {path}");
    }
    entries.retain(|entry| options.machine.is_none() || entry.name == options.machine);
    match (&entries[..], &options.machine) {
        ([only], _) => Ok(only),
        (_, None) => bail!("{path} has several machines: {names}\npick one with `--machine NAME`"),
        ([], Some(wanted)) => bail!("there is no machine `{wanted}` in {path}, only {names}"),
        (_, Some(wanted)) => {
            let places = entries.iter().map(|it| it.table.location().short());
            bail!(
                "several machines are called `{wanted}`, at {}\ngive the path of a file that has only one, or use `view`, which shows each",
                quoted(places)
            )
        }
    }
}

/// Prints what was assumed, or the errors that leave it open what the table means.
fn sound_outline(entry: &Entry) -> Option<Outline> {
    let reading = entry.table.read();
    for assumption in &reading.assumptions {
        eprintln!("note: {assumption}");
    }
    let errors = reading.errors();
    errors.iter().for_each(Diagnostic::print);
    reading.outline.filter(|_| errors.is_empty())
}

type CompiledChart = state_machine::Chart<'static>;

/// Puts the charts of inner machines inside their holders.
struct Nesting<'a> {
    catalogue: &'a Catalogue,
    /// The machines around the one that is being put together.
    open: Vec<usize>,
    /// The chart of each inner machine that has been put together, and how many states it adds.
    finished: BTreeMap<usize, (CompiledChart, usize)>,
    states: usize,
}

impl Nesting<'_> {
    fn chart(&mut self, entry: &Entry, outline: Outline) -> Result<CompiledChart> {
        self.count(outline.states.len())?;
        let mut inner = Vec::new();
        for (holder, state) in outline.states.iter().enumerate() {
            let Some(written) = &state.inner_machine else {
                continue;
            };
            // A name that leads back to a machine around it must mean another machine of that name.
            let found = self.catalogue.find(written, entry);
            let Some(position) = found.filter(|it| !self.open.contains(it)) else {
                eprintln!(
                    "note: the table of `{written}` was not found, so `{}` is drawn empty",
                    state.name
                );
                continue;
            };
            inner.push((holder, self.inner_chart(position)?));
        }
        Ok(diagram::compiled(outline, &inner))
    }

    fn inner_chart(&mut self, position: usize) -> Result<CompiledChart> {
        if let Some(&(chart, states)) = self.finished.get(&position) {
            self.count(states)?;
            return Ok(chart);
        }
        let entry = self.catalogue.entry(position)?;
        let outline = sound_outline(entry).context("an inner machine has errors")?;
        let states_before = self.states;
        self.open.push(position);
        let chart = self.chart(entry, outline)?;
        self.open.pop();
        self.finished
            .insert(position, (chart, self.states - states_before));
        Ok(chart)
    }

    fn count(&mut self, states: usize) -> Result<()> {
        self.states += states;
        ensure!(
            self.states <= limits::NESTED_STATES,
            "with its inner machines, the chart has more than {} states",
            limits::NESTED_STATES
        );
        Ok(())
    }
}
