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

use meadow_logic::{Assets, Change, Meadow, TICK, Tracers, script};
use state_machine::inspect::Recorder;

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
    let recorder = match &trace {
        Some(path) => Some(Recorder::create(path).map_err(about(path))?),
        None => None,
    };
    let tracers = recorder.as_ref().map(Tracers::new);

    let assets = Assets::load()?;
    let mut meadow = Meadow::new(&assets, script::SEED);
    let mut scene = Scene::load()?;
    let mut film = Film::default();

    for tick in 0..script::TICKS {
        let seconds = (TICK * tick).as_secs_f32();
        let report = |change: Change| say(format_args!("{seconds:5.2} s  {change}"));
        match &tracers {
            Some(tracers) => meadow.tick_traced(&assets, script::stick(tick), tracers, report),
            None => meadow.tick(&assets, script::stick(tick), report),
        }
        if tick % TICKS_PER_PICTURE == 0 {
            film.add(&scene.draw(&assets, &meadow)?, HUNDREDTHS_PER_PICTURE);
        }
    }

    let gif = film.encode(scene.palette())?;
    fs::write(&out, gif).map_err(about(&out))?;
    say(format_args!("hash {:016x}", meadow.hash()));
    say(format_args!("wrote {}", out.display()));
    if let Some((path, recorder)) = trace.zip(recorder) {
        recorder.flush().map_err(about(&path))?;
        say(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

fn about(file: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("{}: {error}", file.display())
}

/// A reader that stops early, such as `head`, should not cost the film.
fn say(line: fmt::Arguments) {
    _ = writeln!(io::stdout(), "{line}");
}
