//! `cargo state-machine`: checks, draws and simulates tables, and shows their traces.

#![forbid(unsafe_code)]

mod check;
mod diagnostic;
mod diagram;
mod draw;
mod source;
mod source_file;
mod view;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use annotate_snippets::{Group, Level, Renderer};
use anyhow::Result;
use clap::Parser;
use state_machine_cli::limits;

/// Checks, draws and simulates `state_machine!` tables, without building the crate
#[derive(Parser)]
#[command(
    name = "cargo-state-machine",
    bin_name = "cargo state-machine",
    version
)]
enum Command {
    /// Report mistakes as the macro does, and say what each proof rests on
    Check(check::Options),
    /// Write a machine's chart to standard output
    Draw(draw::Options),
    /// Serve a page that simulates a table, or plays a trace
    View(view::Options),
}

/// The status when the command could not do its work at all. Clap gives it for a wrong flag too.
const UNUSABLE: u8 = 2;

fn main() -> ExitCode {
    let command = Command::parse_from(arguments());
    // The compiler recurses as deep as a table nests, and on Windows the main thread's stack is small.
    let worker = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
    let outcome = match worker.spawn(|| run(command)) {
        Ok(worker) => (worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(error.into()),
    };
    outcome.unwrap_or_else(|error| {
        let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
        if kind != Some(io::ErrorKind::BrokenPipe) {
            let report = Group::with_title(Level::ERROR.primary_title(format!("{error:#}")));
            anstream::eprintln!("{}", Renderer::styled().render(&[report]));
        }
        ExitCode::from(UNUSABLE)
    })
}

/// Cargo passes the subcommand's own name first. A direct call does not.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if arguments.get(1).is_some_and(|it| it == "state-machine") {
        arguments.remove(1);
    }
    arguments
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Check(options) => check::run(&options),
        Command::Draw(options) => draw::run(&options),
        Command::View(options) => view::run(&options),
    }
}
