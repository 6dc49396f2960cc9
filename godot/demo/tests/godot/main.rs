//! Runs the demo's project in the Godot that `GODOT` names, or else in `godot` from the path.

mod project;
mod replay;

use project::{godot, text_of};

/// Runs the tests in one of `tests/scripts`.
fn run_suite(name: &str, display: &[&str]) {
    let arguments = ["--script", "tests/scripts/run.gd", "--", name];
    let output = godot(&[display, &arguments].concat());
    let printed = text_of(&output.stdout);
    let passed = output.status.success() && printed.contains(" passed, 0 failed");
    assert!(passed, "{printed}\n{}", text_of(&output.stderr));
}

#[test]
fn scripts_drive_machines() {
    run_suite("machines", &["--headless"]);
}

#[test]
fn scripts_drive_wanderers() {
    run_suite("wanderers", &["--headless"]);
}

#[test]
fn scripts_drive_players() {
    run_suite("players", &["--headless"]);
}

#[test]
fn scenes_are_loaded_copied_and_freed() {
    run_suite("scenes", &["--headless"]);
}

#[test]
fn frames_are_drawn_in_place() {
    run_suite("drawing", &["--audio-driver", "Dummy"]);
}

#[test]
fn the_editor_warns_of_mistakes_until_they_are_put_right_and_runs_nothing() {
    let output = godot(&[
        "--headless",
        "--editor",
        "res://tests/scripts/editor.tscn",
        "--",
        "test",
    ]);
    let printed = text_of(&output.stdout);
    for (node, warning) in [
        ("Machine", "unknown state `Run` in rule 1"),
        ("Guard", "(did you mean `Patrol`?)"),
        ("Legs", "`speed`"),
        ("Legs", "`body_radius`"),
        ("Legs", "`motion_mode`"),
        ("Player", "`walk_up`"),
    ] {
        let start = format!("before {node}: ");
        let is_shown = |line: &str| line.starts_with(&start) && line.contains(warning);
        assert!(printed.lines().any(is_shown), "no {warning} in:\n{printed}");
    }
    assert!(!printed.contains("\nafter "), "{printed}");
    assert!(printed.contains("\nuntouched true"), "{printed}");
    let errors = text_of(&output.stderr);
    assert!(!errors.contains("panic"), "{errors}");
}

#[test]
fn the_scene_has_the_states_positions_and_frames_of_plain_rust() {
    const FRAMES: usize = 3600;
    let count = FRAMES.to_string();
    let output = godot(&[
        "--headless",
        "--script",
        "tests/scripts/record.gd",
        "--",
        &count,
    ]);
    assert_eq!(text_of(&output.stderr), "");
    let printed = text_of(&output.stdout);
    let lines = printed
        .lines()
        .filter_map(|line| line.strip_prefix("moment "));
    let moments: Vec<[replay::Look; 2]> = lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(moments.len(), FRAMES);

    let mut yard = replay::Yard::new();
    for (frame, [guard, villager]) in moments.iter().enumerate() {
        let [plain_guard, mut plain_villager] = yard.play_frame();
        assert_eq!(*guard, plain_guard, "the guard, on frame {frame}");
        // Godot's physics does the villager's sums, and may round them in its own way.
        let gaps =
            [0, 1].map(|axis| (villager.position[axis] - plain_villager.position[axis]).abs());
        if gaps.iter().all(|&gap| gap < 0.001) {
            plain_villager.position = villager.position;
        }
        assert_eq!(*villager, plain_villager, "the villager, on frame {frame}");
    }
    // Two scenes in which nothing happens would agree too.
    for (npc, state) in [
        (0, "Patrol"),
        (0, "March"),
        (0, "Strike"),
        (1, "Calm"),
        (1, "Scared"),
    ] {
        let enters = |pair: &&[[replay::Look; 2]]| {
            pair[0][npc].state != state && pair[1][npc].state == state
        };
        assert!(
            moments.windows(2).filter(enters).count() >= 3,
            "{state} is rare"
        );
    }
}
