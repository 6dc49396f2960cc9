mod properties;
mod turning;

use crate::{clip, ms};
use anim::{
    Animator, AnimatorBuilder, AnimatorState, Clip, Event, EventKind, Library, MarkerId, Pose,
    Repeat,
};

const RIGHT: [f32; 2] = [1.0, 0.0];
const UP: [f32; 2] = [0.0, -1.0];
const LEFT: [f32; 2] = [-1.0, 0.0];
const DOWN: [f32; 2] = [0.0, 1.0];

/// Clips for the right, up and down, and the diagonals on the right.
fn drawn(pose: &str, finish: impl Fn(Clip) -> Clip) -> [Clip; 5] {
    ["right", "up_right", "up", "down", "down_right"]
        .map(|way| finish(clip(&format!("{pose}_{way}"), 0..4)))
}

fn library() -> Library {
    let looping = |clip: Clip| clip.repeat(Repeat::Forever);
    let attack = drawn("attack", |clip| {
        clip.marker(1, "whoosh").marker_range(1..=2, "hit")
    });
    let poses = [
        drawn("idle", looping),
        drawn("walk", looping),
        drawn("run", looping),
        attack,
    ];
    Library::from_clips(poses.into_iter().flatten().chain([clip("die", 0..2)])).unwrap()
}

fn builder() -> AnimatorBuilder {
    Animator::builder()
        .pose(Pose::four_way("idle"))
        .pose(Pose::eight_way("walk").natural_speed(20.0))
        .pose(Pose::eight_way("run"))
        .pose(Pose::four_way("attack"))
        .pose(Pose::one_way("die"))
        .by_speed("move", [("idle", 0.0), ("walk", 5.0), ("run", 50.0)])
}

struct Character {
    animator: Animator,
    look: AnimatorState,
}

impl Character {
    fn new(pose: &str) -> Self {
        Self::of(builder().build(library()).unwrap(), pose)
    }

    /// It has read the pose's `Start`.
    fn of(animator: Animator, pose: &str) -> Self {
        let mut look = AnimatorState::new();
        look.set_pose(&animator, pose).unwrap();
        look.update(&animator, ms(0));
        Self { animator, look }
    }

    fn face(&mut self, direction: [f32; 2]) -> String {
        self.look.face(&self.animator, direction);
        self.shown()
    }

    fn face_degrees(&mut self, degrees: f32) -> String {
        let (sin, cos) = degrees.to_radians().sin_cos();
        self.face([cos, -sin])
    }

    fn speed(&mut self, speed: f32) -> String {
        self.look.set_speed(&self.animator, speed);
        self.shown()
    }

    fn set_pose(&mut self, pose: &str) -> String {
        self.look.set_pose(&self.animator, pose).unwrap();
        self.shown()
    }

    fn once(&mut self, pose: &str) {
        self.look.play_once(&self.animator, pose).unwrap();
    }

    /// The clip and the position, after a `-` if it is mirrored.
    fn shown(&self) -> String {
        let player = self.look.player();
        let key = self
            .animator
            .library()
            .get(player.clip().unwrap())
            .unwrap()
            .key();
        let sign = if self.look.is_mirrored() { "-" } else { "" };
        format!("{sign}{key} {}", player.index().unwrap())
    }

    /// One update, as its events other than `Update`.
    fn run(&mut self, millis: u64) -> String {
        let name = |id| {
            ["hit", "whoosh"]
                .into_iter()
                .find(|name| MarkerId::of(name) == id)
                .unwrap()
        };
        let describe = |event: Event| match event.kind {
            EventKind::Update => None,
            EventKind::Marker(id) => Some(format!("<{}>", name(id))),
            EventKind::RangeStart(id) => Some(format!("[{}", name(id))),
            EventKind::RangeEnd(id) => Some(format!("{}]", name(id))),
            kind => Some(format!("{kind:?}")),
        };
        let events = self.look.update(&self.animator, ms(millis));
        events.filter_map(describe).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn speed_chooses_the_pose_with_hysteresis() {
    let mut hero = Character::new("move");
    let poses = [4.9, 5.0, 4.6, 4.4, -60.0, 46.0, f32::NAN, 44.0, 49.0, 0.0].map(|speed| {
        hero.speed(speed);
        hero.look.pose(&hero.animator).unwrap().to_owned()
    });
    assert_eq!(
        poses.join(" "),
        "idle walk walk idle run run run walk walk idle"
    );
}

#[test]
fn the_rate_follows_the_speed_and_a_run_keeps_the_stride() {
    let mut hero = Character::new("move");
    hero.run(250);
    assert_eq!(hero.speed(40.0), "walk_right 0");
    hero.run(75);
    assert_eq!(hero.speed(10.0), "walk_right 1");
    hero.run(99);
    assert_eq!(hero.shown(), "walk_right 1");
    hero.run(1);
    assert_eq!(hero.speed(80.0), "run_right 2");
    hero.run(100);
    assert_eq!(hero.shown(), "run_right 3");
}

#[test]
fn a_one_shot_returns_to_the_pose_as_it_is_by_then() {
    let mut hero = Character::new("move");
    hero.once("attack");
    assert_eq!(hero.run(150), "Stop Start [hit <whoosh>");
    hero.speed(40.0);
    assert_eq!(hero.face([-1.0, -1.0]), "-attack_right 1");
    assert!(hero.look.is_playing_once());
    assert_eq!(hero.run(300), "hit] Complete Start");
    assert_eq!(
        (hero.shown(), hero.look.is_playing_once()),
        ("-walk_up_right 1".into(), false)
    );

    hero.once("die");
    assert_eq!(hero.set_pose("run"), "die 0");
    hero.run(200);
    assert_eq!(hero.shown(), "-run_up_right 0");
}

#[test]
fn a_one_shot_of_a_loop_plays_one_pass_and_leaves_a_finished_pose_finished() {
    let mut hero = Character::new("attack");
    hero.run(1000);
    hero.once("run");
    hero.face(LEFT);
    assert_eq!(hero.run(5000), "Start Complete");
    assert_eq!(hero.shown(), "-attack_right 3");
    assert_eq!(hero.run(5000), "");
}

#[test]
fn a_range_ends_however_its_clip_is_interrupted() {
    type Interruption = fn(&mut Character);
    let interruptions: [(Interruption, &str); 6] = [
        (|hero| hero.once("attack"), "Stop hit] Start"),
        (
            |hero| hero.look.cancel_once(&hero.animator),
            "Stop hit] Start",
        ),
        (
            |hero| hero.look.play(&hero.animator, "die").unwrap(),
            "Stop hit] Start",
        ),
        (
            |hero| {
                hero.look
                    .player_mut()
                    .set_index(hero.animator.library(), 0)
                    .unwrap();
            },
            "hit]",
        ),
        (
            |hero| {
                hero.look
                    .player_mut()
                    .restart(hero.animator.library(), false, true)
                    .unwrap();
            },
            "Restart hit]",
        ),
        (
            |hero| {
                let library = Library::from_clips(drawn("idle", |clip| clip)).unwrap();
                hero.animator = Animator::builder()
                    .pose(Pose::four_way("idle"))
                    .build(library)
                    .unwrap();
                hero.look.refresh(&hero.animator);
            },
            "Stop hit] Start",
        ),
    ];
    for (interrupt, events) in interruptions {
        let mut hero = Character::new("idle");
        hero.once("attack");
        hero.run(150);
        assert!(hero.look.is_in_range(&hero.animator, "hit"));
        interrupt(&mut hero);
        assert!(!hero.look.is_in_range(&hero.animator, "hit"));
        assert_eq!(hero.run(0), events);
    }
}

#[test]
fn a_reload_that_moves_a_range_reports_it_even_when_paused() {
    let mut hero = Character::new("attack");
    hero.run(150);
    hero.look.player_mut().pause();
    let mut moved = library();
    moved.replace(clip("attack_right", 0..4)).unwrap();
    moved
        .add_marker_range("attack_right", 2..=3, "hit")
        .unwrap();
    hero.animator = builder().build(moved).unwrap();
    hero.look.refresh(&hero.animator);
    assert_eq!(
        (hero.run(500), hero.shown()),
        ("hit]".into(), "attack_right 1".into())
    );
}

#[test]
fn a_reload_that_takes_a_one_shot_away_leaves_a_finished_pose_finished() {
    let mut hero = Character::new("attack");
    hero.run(1000);
    hero.once("die");
    hero.run(50);
    let builder = Animator::builder().pose(Pose::four_way("attack"));
    hero.animator = builder.build(library()).unwrap();
    hero.look.refresh(&hero.animator);
    assert_eq!(hero.run(1000), "Stop");
    assert_eq!(hero.shown(), "attack_right 3");
}

#[test]
fn mistakes_are_refused_by_name() {
    let refusal = |builder: AnimatorBuilder| builder.build(library()).unwrap_err().to_string();
    assert_eq!(
        refusal(builder().pose(Pose::four_way("atack"))),
        "pose `atack`: there is no clip `atack_right`; the nearest is `attack_right`"
    );
    for (builder, cause) in [
        (builder().mirror(false), "there is no clip `idle_left`"),
        (
            builder().by_speed("go", [("wlak", 0.0)]),
            "there is no pose `wlak`; the nearest is `walk`",
        ),
        (
            builder().by_speed("go", [("walk", 1.0)]),
            "the speeds of `go` must start at 0 and rise",
        ),
        (
            builder().by_speed("go", [("walk", 0.0), ("run", f32::NAN)]),
            "must start at 0 and rise",
        ),
        (
            builder().by_speed("go", (0..300_u16).map(|speed| ("run", speed.into()))),
            "limit of 255 poses",
        ),
        (
            builder().by_speed("run", [("walk", 0.0)]),
            "the name `run` is used twice",
        ),
        (
            builder().pose(Pose::two_way("run").natural_speed(0.0)),
            "the natural speed of `run` is 0",
        ),
        (builder().turn_hysteresis(30.0), "`turn_hysteresis` is 30"),
        (
            builder().speed_hysteresis(f32::NAN),
            "`speed_hysteresis` is NaN",
        ),
        (
            builder().clip_names("{pose}_{dir}"),
            "must have `{direction}` in it",
        ),
    ] {
        let refusal = refusal(builder);
        assert!(refusal.contains(cause), "{refusal}");
    }
    let mut hero = Character::new("idle");
    let before = hero.look.clone();
    let error = hero.look.play_once(&hero.animator, "atack").unwrap_err();
    assert_eq!(
        error.to_string(),
        "there is no pose `atack`; the nearest is `attack`"
    );
    assert_eq!(hero.look, before);
}

#[test]
fn ranges_that_cannot_be_played_are_refused() {
    let overlapping = |count| {
        (0..count).fold(clip("a", 0..4), |clip, name| {
            clip.marker_range(1..=2, format!("{name}"))
        })
    };
    let refusal = |clip| {
        let built =
            Library::from_clips([clip]).and_then(|library| Animator::builder().build(library));
        built
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default()
    };
    let (first, last) = (2, 1);
    assert!(
        refusal(clip("a", 0..4).marker_range(first..=last, "x")).contains("ends before it starts")
    );
    assert!(refusal(clip("a", 0..4).marker_range(2..=4, "x")).contains("no position 4"));
    assert_eq!(refusal(overlapping(4)), "");
    assert!(
        refusal(overlapping(5)).contains("position 1 of clip `a` is in more than the limit of 4")
    );
    assert!(refusal(overlapping(256)).contains("position 1 has more than the limit of 255"));
}

#[test]
#[cfg(feature = "aseprite-json")]
fn slices_are_mirrored_with_the_sprite() {
    let sheet = anim::Sheet::parse(
        r#"{"frames": [{"frame": {"x": 0, "y": 0, "w": 16, "h": 16}, "duration": 100},
                       {"frame": {"x": 16, "y": 0, "w": 16, "h": 16}, "duration": 100}],
        "meta": {"frameTags": [{"name": "cut", "from": 0, "to": 1}],
          "slices": [{"name": "blade", "keys": [{"frame": 1, "bounds": {"x": 10, "y": 2, "w": 5, "h": 3}}]}]}}"#,
    )
    .unwrap();
    let animator = Animator::builder()
        .pose(Pose::two_way("cut"))
        .build(sheet.library().unwrap());
    let mut hero = Character::of(animator.unwrap(), "cut");
    let blade = |hero: &Character| {
        hero.look
            .slice(sheet.atlas(), "blade")
            .map(|rect| (rect.position, rect.size))
    };
    assert_eq!(blade(&hero), None);
    hero.run(100);
    assert_eq!(blade(&hero), Some(([10, 2], [5, 3])));
    hero.face(LEFT);
    assert_eq!(blade(&hero), Some(([1, 2], [5, 3])));
}

#[test]
#[cfg(feature = "serde")]
fn a_save_of_version_1_carries_on_and_a_damaged_one_is_refused() {
    let saved = include_str!("../animator-v1.json");
    let mut hero = Character::new("move");
    hero.speed(40.0);
    hero.face(LEFT);
    hero.once("attack");
    hero.run(150);
    assert_eq!(
        serde_json::to_string_pretty(&hero.look).unwrap(),
        saved.trim().replace('\r', "")
    );
    hero.look = serde_json::from_str(saved).unwrap();
    assert_eq!(
        (hero.run(300), hero.shown()),
        ("hit] Complete Start".into(), "-walk_right 1".into())
    );

    for (right, wrong, cause) in [
        (r#""version": 1"#, r#""version": 2"#, "not version 1"),
        (
            r#""four_way": 4"#,
            r#""four_way": 9"#,
            "direction that does not exist",
        ),
        (r#""speed": 40.0"#, r#""speed": -1.0"#, "speed is negative"),
    ] {
        let error = serde_json::from_str::<AnimatorState>(&saved.replacen(right, wrong, 1));
        assert!(error.unwrap_err().to_string().contains(cause));
    }
}
