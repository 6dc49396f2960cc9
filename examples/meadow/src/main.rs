//! Plays the meadow without a display: prints each change of state, films it as a GIF, and
//! on request writes a trace of every mind.
//!
//! The game is in `examples/meadow-logic`. This is the smallest "engine" that can show it.

mod canvas;
mod film;
mod font;
mod scene;

use std::io::{self, Write};
use std::{
    env,
    error::Error,
    fmt, fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use meadow_logic::{Assets, Change, Meadow, TICK, script};

use crate::{film::Film, scene::Scene};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Three ticks are five hundredths of a second, the unit of a GIF.
const TICKS_PER_PICTURE: u32 = 3;
const HUNDREDTHS_PER_PICTURE: u16 = 5;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

struct Options {
    out: PathBuf,
    trace: Option<PathBuf>,
}

fn options() -> Outcome<Options> {
    let mut options = Options {
        out: "meadow.gif".into(),
        trace: None,
    };
    for pair in env::args_os().skip(1).collect::<Vec<_>>().chunks(2) {
        match pair {
            [flag, file] if flag == "--out" => options.out = file.into(),
            [flag, file] if flag == "--trace" => options.trace = Some(file.into()),
            _ => return Err("the usage is `meadow [--out FILE] [--trace FILE]`".into()),
        }
    }
    Ok(options)
}

fn run() -> Outcome {
    let Options { out, trace } = options()?;
    match trace {
        Some(trace) => play_traced(&out, &trace),
        None => play(&out, |meadow, assets, stick, report| {
            meadow.tick(assets, stick, report);
        }),
    }
}

#[cfg(feature = "trace")]
fn play_traced(out: &Path, trace: &Path) -> Outcome {
    let recorder = state_machine::inspect::Recorder::create(trace).map_err(about(trace))?;
    let tracers = meadow_logic::Tracers::new(&recorder);
    play(out, |meadow, assets, stick, report| {
        meadow.tick_traced(assets, stick, &tracers, report);
    })?;
    recorder.flush().map_err(about(trace))?;
    say(format_args!("wrote {}", trace.display()));
    Ok(())
}

#[cfg(not(feature = "trace"))]
fn play_traced(_out: &Path, _trace: &Path) -> Outcome {
    Err("this build cannot trace: use `cargo run --example meadow -- --trace FILE`".into())
}

fn play(out: &Path, step: impl Fn(&mut Meadow, &Assets, [f32; 2], &dyn Fn(Change))) -> Outcome {
    let assets = Assets::load()?;
    let mut meadow = Meadow::new(&assets, script::SEED);
    let mut scene = Scene::load()?;
    let mut film = Film::default();

    for tick in 0..script::TICKS {
        let seconds = (TICK * tick).as_secs_f32();
        let report = |change: Change| say(format_args!("{seconds:5.2} s  {change}"));
        step(&mut meadow, &assets, script::stick(tick), &report);
        if tick % TICKS_PER_PICTURE == 0 {
            film.add(&scene.draw(&assets, &meadow)?, HUNDREDTHS_PER_PICTURE);
        }
    }

    let gif = film.encode(scene.palette())?;
    fs::write(out, gif).map_err(about(out))?;
    say(format_args!("hash {:016x}", meadow.hash()));
    say(format_args!("wrote {}", out.display()));
    Ok(())
}

fn about(file: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("{}: {error}", file.display())
}

/// A reader that stops early, such as `head`, should not cost the film.
fn say(line: fmt::Arguments) {
    _ = writeln!(io::stdout(), "{line}");
}
