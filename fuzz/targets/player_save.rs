//! A player's save or an animator's, and then calls and time, with the library it knew and with others.

#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use anim::{Animator, AnimatorState, Library, Overrides, Play, Player, Pose};
use fuzz::{STEPS, library, loaded};

static LIBRARIES: LazyLock<[Library; 3]> =
    LazyLock::new(|| [library(6), library(1), Library::new()]);

/// A call may be refused.
const CALLS: [fn(&mut Player, &Library); 8] = [
    |_, _| {},
    |player, _| player.resume(),
    |player, _| player.reverse(),
    Player::stop,
    |player, library| drop(player.restart(library, true, false)),
    |player, library| {
        drop(player.set_time_scale(999));
        drop(player.set_progress(library, 0.5));
    },
    |player, library| drop(player.play(library, Play::new("swing").keep_phase())),
    |player, library| drop(player.adjust(library, Overrides::new().frame_rate(7).yoyo(true))),
];

/// An endless clip has as many events as `dt` is long.
const EVENTS_READ: usize = 40;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    loaded(input).for_each(|player| run(&player));
    loaded(input).for_each(steer);
});

static ANIMATOR: LazyLock<Animator> = LazyLock::new(|| {
    let mut clips = library(6);
    clips.add_marker_range("swing", 1..=3, "hit").unwrap();
    let poses = Animator::builder().pose(Pose::two_way("swing").natural_speed(2.0));
    poses
        .by_speed("move", [("swing", 0.0)])
        .build(clips)
        .unwrap()
});

fn steer(mut look: AnimatorState) {
    let animator = &*ANIMATOR;
    for (dt, x) in STEPS.into_iter().zip([-1.0, 1.0].into_iter().cycle()) {
        look.update(animator, dt).take(EVENTS_READ).for_each(drop);
        look.face(animator, [x, 0.5]);
        look.set_speed(animator, 2.0 + x);
        look.refresh(animator);
        look.play_once(animator, "swing").unwrap();
    }
    let save = postcard::to_allocvec(&look).unwrap();
    postcard::from_bytes::<AnimatorState>(&save).expect("its own save is refused");
}

fn run(saved: &Player) {
    for library in &*LIBRARIES {
        for call in CALLS {
            let mut player = saved.clone();
            call(&mut player, library);
            let (mut stepped, mut left) = (player.clone(), Duration::from_secs(1));
            (0..EVENTS_READ)
                .map_while(|_| stepped.step(library, &mut left))
                .for_each(drop);
            for dt in STEPS {
                player.update(library, dt).take(EVENTS_READ).for_each(drop);
                assert!((0.0..=1.0).contains(&player.progress(library)));
            }
            for player in [player, stepped] {
                let save = postcard::to_allocvec(&player).unwrap();
                postcard::from_bytes::<Player>(&save).expect("its own save is refused");
            }
        }
    }
}
