//! A scratch copy of the demo's project, and Godot to run in it.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

/// Godot does not quit when a script fails to load.
const PATIENCE: Duration = Duration::from_mins(3);

/// Locked for each run, since Godot and the scripts write to the project.
static PROJECT: LazyLock<Mutex<PathBuf>> = LazyLock::new(|| Mutex::new(prepare()));

/// Runs Godot at 60 frames to the simulated second, as fast as it can.
pub fn godot(arguments: &[&str]) -> Output {
    let project = PROJECT.lock().unwrap_or_else(PoisonError::into_inner);
    run(&project, &[&["--fixed-fps", "60"], arguments].concat())
}

pub fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn prepare() -> PathBuf {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("godot");
    if scratch.exists() {
        fs::remove_dir_all(&scratch).unwrap();
    }
    let project = scratch.join("demo");
    copy_folder(Path::new(env!("CARGO_MANIFEST_DIR")), &project);

    // The library goes where `demo.gdextension` looks for it.
    let library = format!("{DLL_PREFIX}npc_demo{DLL_SUFFIX}");
    let built = env::current_exe().unwrap().with_file_name(&library);
    let folder = scratch.join("target/debug");
    fs::create_dir_all(&folder).unwrap();
    fs::copy(built, folder.join(library)).unwrap();

    // A headless Godot that finds an extension by itself crashes as it quits.
    fs::create_dir(project.join(".godot")).unwrap();
    fs::write(
        project.join(".godot/extension_list.cfg"),
        "res://demo.gdextension\n",
    )
    .unwrap();
    let output = run(&project, &["--headless", "--import"]);
    assert!(output.status.success(), "{}", text_of(&output.stderr));
    project
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.path().is_file() {
            fs::copy(entry.path(), copy).unwrap();
        } else if entry.file_name() != ".godot" {
            copy_folder(&entry.path(), &copy);
        }
    }
}

fn run(project: &Path, arguments: &[&str]) -> Output {
    let program = env::var("GODOT").unwrap_or_else(|_| "godot".into());
    let [stdout, stderr] = ["stdout", "stderr"].map(|name| project.with_file_name(name));
    let mut command = Command::new(&program);
    // The user's own editor settings are neither read nor changed.
    for folder in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"] {
        command.env(folder, project.with_file_name("home"));
    }
    let mut child = command
        .arg("--path")
        .arg(project)
        .args(arguments)
        .stdout(File::create(&stdout).unwrap())
        .stderr(File::create(&stderr).unwrap())
        .spawn()
        .unwrap_or_else(|error| {
            panic!("cannot start `{program}`: {error}; set GODOT to Godot 4.6")
        });
    let started = Instant::now();
    while child.try_wait().unwrap().is_none() && started.elapsed() < PATIENCE {
        thread::sleep(Duration::from_millis(50));
    }
    child.kill().unwrap();
    Output {
        status: child.wait().unwrap(),
        stdout: fs::read(stdout).unwrap(),
        stderr: fs::read(stderr).unwrap(),
    }
}
