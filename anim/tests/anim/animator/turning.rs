use super::{Character, DOWN, LEFT, RIGHT, UP};
use crate::{clip, ms};
use anim::{Animator, Clip, Library, Pose, Repeat};

#[test]
fn each_direction_finds_its_clip_or_the_mirrored_one() {
    let mut hero = Character::new("run");
    let shown =
        [0_u8, 1, 2, 3, 4, 5, 6, 7].map(|eighth| hero.face_degrees(f32::from(eighth) * 45.0));
    assert_eq!(
        shown.join(", "),
        "run_right 0, run_up_right 0, run_up 0, -run_up_right 0, -run_right 0, -run_down_right 0, run_down 0, run_down_right 0"
    );
    hero.face(LEFT);
    assert_eq!(hero.set_pose("die"), "die 0");
}

#[test]
fn keys_can_be_spelled_another_way_and_y_can_point_up() {
    let animator = Animator::builder()
        .clip_names("{direction} {pose}")
        .direction_names(["E", "NE", "N", "NW", "W", "SW", "S", "SE"])
        .y_up(true)
        .pose(Pose::four_way("go"))
        .build(Library::from_clips(["W go", "N go", "S go"].map(|key| clip(key, 0..1))).unwrap());
    let mut hero = Character::of(animator.unwrap(), "go");
    assert_eq!(
        [RIGHT, [0.0, 1.0], LEFT].map(|way| hero.face(way)),
        ["-W go 0", "N go 0", "W go 0"]
    );
}

#[test]
fn two_sides_remember_the_last_while_facing_straight_up() {
    let library = Library::from_clips([clip("run", 0..2)]).unwrap();
    let mut hero = Character::of(
        Animator::builder()
            .pose(Pose::two_way("run"))
            .build(library)
            .unwrap(),
        "run",
    );
    assert_eq!(
        [UP, LEFT, UP, DOWN, [0.0; 2], [f32::NAN, 1.0], RIGHT].map(|way| hero.face(way)),
        [
            "run 0", "-run 0", "-run 0", "-run 0", "-run 0", "-run 0", "run 0"
        ]
    );
}

#[test]
fn a_boundary_does_not_flicker_even_across_poses() {
    let mut hero = Character::new("idle");
    assert_eq!(
        [44.0, 46.0, 54.0, 56.0, 44.0, 36.0].map(|degrees| hero.face_degrees(degrees)),
        [
            "idle_right 0",
            "idle_right 0",
            "idle_right 0",
            "idle_up 0",
            "idle_up 0",
            "idle_up 0"
        ]
    );
    assert_eq!(hero.set_pose("attack"), "attack_up 0");
    assert_eq!(hero.face_degrees(34.0), "attack_right 0");
}

#[test]
fn an_exact_diagonal_is_sideways_unless_it_touches_the_current_direction() {
    for (from, diagonal, shown) in [
        (DOWN, [1.0, -1.0], "idle_right 0"),
        (DOWN, [-1.0, -1.0], "-idle_right 0"),
        (UP, [-1.0, 1.0], "-idle_right 0"),
        (UP, [1.0, 1.0], "idle_right 0"),
        (UP, [1.0, -1.0], "idle_up 0"),
    ] {
        let mut hero = Character::new("idle");
        hero.face(from);
        assert_eq!(hero.face(diagonal), shown);
    }
}

#[test]
fn turning_keeps_the_phase() {
    let mut hero = Character::new("run");
    hero.run(250);
    assert_eq!(hero.face(UP), "run_up 2");
    assert_eq!(
        (hero.run(49), hero.shown()),
        (String::new(), "run_up 2".into())
    );
    hero.run(1);
    assert_eq!(hero.shown(), "run_up 3");
}

#[test]
fn turning_does_not_replay_a_finished_attack() {
    let mut hero = Character::new("attack");
    assert_eq!(hero.run(1000), "[hit <whoosh> hit] Complete");
    assert_eq!(
        [UP, LEFT].map(|way| hero.face(way)),
        ["attack_up 3", "-attack_right 3"]
    );
    assert_eq!(hero.set_pose("attack"), "-attack_right 3");
    assert_eq!(hero.run(1000), "");
}

#[test]
fn a_turn_at_any_moment_gives_each_marker_once_however_the_sides_are_drawn() {
    let swing = |key, frames, at: usize| {
        clip(key, 0..frames)
            .marker(at, "whoosh")
            .marker_range(at..=at + 1, "hit")
    };
    for other in [
        swing("cut_left", 4, 2),
        swing("cut_left", 9, 6),
        swing("cut_left", 9, 1),
        clip("cut_left", 0..6)
            .reverse(true)
            .marker(2, "whoosh")
            .marker_range(1..=2, "hit"),
    ] {
        let library = Library::from_clips([swing("cut_right", 4, 1), other]).unwrap();
        let animator = Animator::builder()
            .pose(Pose::two_way("cut"))
            .build(library)
            .unwrap();
        for (first, second) in
            (0..40).flat_map(|first| (0..20).map(move |second| (first * 10, second * 35)))
        {
            let mut hero = Character::of(animator.clone(), "cut");
            let mut events = vec![hero.run(first)];
            hero.face(LEFT);
            events.push(hero.run(second));
            hero.face(RIGHT);
            events.push(hero.run(2000));
            events.retain(|events| !events.is_empty());
            assert_eq!(
                events.join(" ").replace("Complete hit]", "hit] Complete"),
                "[hit <whoosh> hit] Complete",
                "{first} {second}"
            );
        }
    }
}

fn two_sided(right: Clip, left: Clip) -> Character {
    let library = Library::from_clips([right.rename("cut_right"), left.rename("cut_left")]);
    let builder = Animator::builder().pose(Pose::two_way("cut"));
    Character::of(builder.build(library.unwrap()).unwrap(), "cut")
}

#[test]
fn a_turn_from_a_yoyo_never_leaves_a_plain_loop_going_backward() {
    for gap in [0, 50] {
        let looping = |frames| {
            clip("", 0..frames)
                .repeat(Repeat::Forever)
                .repeat_delay(ms(gap))
        };
        for moment in (0..1200).step_by(25) {
            let mut hero = two_sided(looping(3).yoyo(true), looping(4));
            hero.run(moment);
            hero.face(LEFT);
            hero.run(1000);
            assert!(!hero.look.player().is_backward(), "{gap} {moment}");
        }
    }
}

#[test]
fn a_turn_on_a_yoyos_way_back_plays_the_rest_of_the_other_clip() {
    let yoyo = clip("", 0..3).yoyo(true).marker_range(2..=2, "hit");
    let plain = clip("", 0..10)
        .marker(1, "whoosh")
        .marker_range(6..=7, "hit");
    let mut hero = two_sided(yoyo, plain);
    assert_eq!(hero.run(300), "[hit hit]");
    assert_eq!(hero.face(LEFT), "cut_left 8");
    assert_eq!(hero.run(1000), "Complete");
    assert_eq!(
        [RIGHT, LEFT].map(|way| hero.face(way)),
        ["cut_right 0", "cut_left 9"]
    );
}

#[test]
fn ranges_that_touch_are_one_to_a_turn() {
    let pieces = clip("", 0..4)
        .marker_range(1..=1, "hit")
        .marker_range(2..=2, "hit");
    let mut hero = two_sided(pieces, clip("", 0..4).marker_range(1..=2, "hit"));
    hero.run(250);
    assert_eq!(hero.face(LEFT), "cut_left 2");
}

#[test]
fn any_turns_give_each_marker_once_and_open_no_range_twice() {
    for seed in 0..3000 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut side = || {
            let frames = rng.u8(1..7);
            let mut index = || rng.usize(..usize::from(frames));
            let [a, b] = [index(), index()];
            clip("", 0..frames.into())
                .marker(index(), "whoosh")
                .marker(index(), "hit")
                .marker_range(a.min(b)..=a.max(b), "hit")
                .reverse(rng.bool())
        };
        let mut hero = two_sided(side(), side());
        hero.look.play(&hero.animator, "cut").unwrap();
        let mut events = String::new();
        for _ in 0..30 {
            for _ in 0..rng.u8(..3) {
                hero.face(if rng.bool() { LEFT } else { RIGHT });
            }
            events += &hero.run(rng.u64(..4) * 25);
        }
        events += &hero.run(1000);
        let count = |event| events.matches(event).count();
        assert_eq!(
            ["<whoosh>", "<hit>", "Complete"].map(count),
            [1; 3],
            "seed {seed}: {events}"
        );
        assert!(count("[hit") <= 1, "seed {seed}: {events}");
    }
}

#[test]
fn one_word_for_both_sides_is_mirrored_for_the_left() {
    let keys = ["go_side", "go_up", "go_down"];
    let library = Library::from_clips(keys.map(|key| clip(key, 0..2))).unwrap();
    let animator = Animator::builder()
        .direction_names(["side", "up", "up", "up", "side", "side", "down", "side"])
        .pose(Pose::eight_way("go"))
        .build(library);
    let mut hero = Character::of(animator.unwrap(), "go");
    assert_eq!(
        [0.0, 135.0, 180.0, 225.0].map(|degrees| hero.face_degrees(degrees)),
        ["go_side 0", "go_up 0", "-go_side 0", "-go_side 0"]
    );
}

#[test]
fn turning_to_and_fro_does_not_hold_an_attack_up() {
    for first in 0..2 {
        let swing = |at| clip("", 0..6).marker(at, "whoosh");
        let mut hero = two_sided(swing(1), swing(2));
        let mut events = String::new();
        for way in [LEFT, RIGHT].into_iter().cycle().skip(first).take(80) {
            hero.face(way);
            events += &hero.run(10);
        }
        assert_eq!(events, "<whoosh>Complete");
    }
}
