use crate::random;
use anim::{Animator, AnimatorState, Event, EventKind, Library, MarkerId, Pose};
use fastrand::Rng;
use std::{collections::BTreeSet, time::Duration};

const POSES: [&str; 4] = ["x", "y", "z", "move"];
const RANGES: [&str; 3] = ["hit", "cancel", "armour"];

/// Every direction of a pose is a clip of its own length, settings and ranges.
fn animator(rng: &mut Rng) -> Animator {
    let mut library = Library::new();
    for pose in &POSES[..3] {
        for (clip, way) in random::library(rng).clips().zip(["right", "up", "down"]) {
            let mut clip = clip.clone().rename(format!("{pose}_{way}"));
            for _ in 0..rng.u8(..4) {
                let last = rng.usize(..clip.frames().len());
                clip = clip.marker_range(rng.usize(..=last)..=last, rng.choice(RANGES).unwrap());
            }
            library.add(clip).unwrap();
        }
    }
    Animator::builder()
        .pose(Pose::four_way("x"))
        .pose(Pose::four_way("y").natural_speed(3.0))
        .pose(Pose::two_way("z"))
        .by_speed("move", [("x", 0.0), ("y", 2.0), ("z", 6.0)])
        .build(library)
        .unwrap()
}

fn call(rng: &mut Rng, look: &mut AnimatorState, animator: &Animator) {
    let pose = rng.choice(POSES).unwrap();
    match rng.u8(..12) {
        0 | 1 => look.set_pose(animator, pose).unwrap(),
        2 => look.play(animator, pose).unwrap(),
        3 | 4 => look.play_once(animator, pose).unwrap(),
        5 => look.cancel_once(animator),
        6 | 7 => look.set_speed(animator, f32::from(rng.u8(..10))),
        8 => random::call(rng, look.player_mut(), animator.library()),
        _ => look.face(animator, [rng.f32() - 0.5, rng.f32() - 0.5]),
    }
}

fn stepped(look: &mut AnimatorState, animator: &Animator, mut dt: Duration) -> Vec<Event> {
    std::iter::from_fn(|| look.step(animator, &mut dt)).collect()
}

#[test]
fn a_character_is_the_same_however_time_is_cut_and_never_allocates() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let animator = animator(rng);
        let mut whole = AnimatorState::new();
        for _ in 0..40 {
            for _ in 0..rng.u8(..4) {
                call(rng, &mut whole, &animator);
            }
            let dt = random::time(rng, 700);
            let counted = allocation_counter::measure(|| {
                whole.clone().update(&animator, dt).for_each(drop);
                let (mut snapshot, mut dt) = (whole.clone(), dt);
                while snapshot.step(&animator, &mut dt).is_some() {}
            });
            assert_eq!(counted.count_total, 0, "seed {seed}");

            let (mut cut, mut by_step) = (whole.clone(), whole.clone());
            let events: Vec<_> = whole.update(&animator, dt).collect();
            assert_eq!(stepped(&mut by_step, &animator, dt), events, "seed {seed}");
            assert_eq!(by_step, whole, "seed {seed}");

            let first = random::time(rng, 700).min(dt);
            let mut in_pieces: Vec<_> = cut.update(&animator, first).collect();
            in_pieces.extend(cut.update(&animator, dt.saturating_sub(first)));
            assert_eq!(in_pieces, events, "seed {seed}");
            assert_eq!(cut, whole, "seed {seed}");
        }
    }
}

#[test]
fn every_range_that_starts_ends_once_through_calls_and_reloads() {
    let mut ends = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let mut animator = animator(rng);
        let mut look = AnimatorState::new();
        let mut open = BTreeSet::new();
        for _ in 0..60 {
            call(rng, &mut look, &animator);
            if rng.u8(..20) == 0 {
                animator = self::animator(rng);
                look.refresh(&animator);
            }
            let mut dt = random::time(rng, 300);
            let mut events = Vec::new();
            if rng.bool() {
                events.extend(look.step(&animator, &mut dt));
                call(rng, &mut look, &animator);
            }
            events.extend(look.update(&animator, dt));
            for event in events {
                match event.kind {
                    EventKind::RangeStart(id) => assert!(open.insert(id), "seed {seed}"),
                    EventKind::RangeEnd(id) => {
                        assert!(open.remove(&id), "seed {seed}");
                        ends += 1;
                    }
                    _ => {}
                }
            }
            for name in RANGES {
                assert_eq!(
                    look.is_in_range(&animator, name),
                    open.contains(&MarkerId::of(name)),
                    "seed {seed}"
                );
            }
        }
    }
    assert!(ends > 3000, "only {ends} ranges ended");
}

#[test]
#[cfg(feature = "serde")]
fn a_character_saved_at_any_moment_carries_on_alike() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let animator = animator(rng);
        let mut look = AnimatorState::new();
        for _ in 0..40 {
            call(rng, &mut look, &animator);
            let bytes = postcard::to_allocvec(&look).unwrap();
            let mut loaded: AnimatorState = postcard::from_bytes(&bytes).unwrap();
            call(&mut rng.clone(), &mut loaded, &animator);
            call(rng, &mut look, &animator);
            let dt = random::time(rng, 300);
            assert!(
                loaded.update(&animator, dt).eq(look.update(&animator, dt)),
                "seed {seed}"
            );
            assert_eq!(loaded, look, "seed {seed}");
            look.step(&animator, &mut random::time(rng, 300));
        }
    }
}
