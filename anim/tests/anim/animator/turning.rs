use super::{Character, DOWN, LEFT, RIGHT, UP};
use crate::clip;
use anim::{Animator, Library, Pose};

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
