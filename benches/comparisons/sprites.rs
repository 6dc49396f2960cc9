//! A crowd of sprites on an 8-frame loop at 10 frames a second, updated at 60 Hz.

use std::hint::black_box;
use std::time::Duration;

use anim::{Animator, AnimatorState, Clip, Library, Play, Player, Pose, Repeat};
use benches::Comparison;
use benimator::{Animation, FrameRate, State};
use divan::Bencher;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const SPRITES: u32 = 100_000;
const TICK: Duration = Duration::from_nanos(16_666_667);
/// Updates in one timed call: the length of a frame, so that every sprite moves on once.
const TICKS: u32 = 6;
const FRAME_NANOS: u64 = 100_000_000;

/// How far into the loop each sprite starts, at random.
fn scattered() -> Vec<Duration> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..SPRITES)
        .map(|_| Duration::from_nanos(rng.random_range(0..8 * FRAME_NANOS)))
        .collect()
}

/// Times `tick` over `crowd`, and benimator over sprites with the same offsets.
fn compare<T>(
    bencher: Bencher,
    work: &'static str,
    target: Option<f64>,
    offsets: &[Duration],
    spawn: impl Fn(Duration) -> T,
    tick: impl Fn(&mut T, Duration) -> usize,
) {
    let animation = Animation::from_indices(0..8, FrameRate::from_fps(10.0));
    let animation = black_box(&animation);
    let peer_tick = |state: &mut State, dt| {
        state.update(animation, dt);
        state.frame_index()
    };
    let mut states = vec![State::new(); offsets.len()];
    for (state, &offset) in states.iter_mut().zip(offsets) {
        peer_tick(state, offset);
    }
    let mut crowd: Vec<T> = offsets.iter().copied().map(spawn).collect();
    Comparison {
        work,
        baseline: "benimator",
        items: SPRITES * TICKS,
        target,
    }
    .run(
        bencher,
        || ticks(&mut crowd, &tick),
        || ticks(&mut states, peer_tick),
    );
}

#[inline(never)]
fn ticks<T>(crowd: &mut [T], tick: impl Fn(&mut T, Duration) -> usize) -> usize {
    let mut sum = 0;
    for _ in 0..TICKS {
        let dt = black_box(TICK);
        for sprite in &mut *crowd {
            sum += tick(sprite, dt);
        }
    }
    sum
}

fn compare_players<const READ_EVENTS: bool>(
    bencher: Bencher,
    work: &'static str,
    target: Option<f64>,
    offsets: &[Duration],
    play: Play<'_>,
) {
    let walk = Clip::new("walk", 0..8)
        .frame_rate(10)
        .repeat(Repeat::Forever);
    let library = Library::from_clips([walk]).unwrap();
    let library = black_box(&library);
    let spawn = |offset| {
        let mut player = Player::new();
        player.play(library, play.offset(offset)).unwrap();
        player
    };
    compare(bencher, work, target, offsets, spawn, |player, dt| {
        let events = player.update(library, dt);
        let read = if READ_EVENTS { events.count() } else { 0 };
        read + player.frame().map_or(0, |frame| frame.number as usize)
    });
}

#[divan::bench(sample_size = 1, sample_count = 200)]
fn out_of_step(bencher: Bencher) {
    let work = "100,000 sprites out of step: update, read the frame";
    compare_players::<false>(bencher, work, Some(0.5), &scattered(), Play::new("walk"));
}

#[divan::bench(sample_size = 1, sample_count = 200)]
fn in_step(bencher: Bencher) {
    let work = "100,000 sprites in step: update, read the frame";
    let together = vec![Duration::ZERO; SPRITES as usize];
    compare_players::<false>(bencher, work, Some(0.5), &together, Play::new("walk"));
}

/// benimator has no events, so its side is as above.
#[divan::bench(sample_size = 1, sample_count = 200)]
fn with_events_read(bencher: Bencher) {
    let work = "sprites out of step, every event read too";
    compare_players::<true>(bencher, work, None, &scattered(), Play::new("walk"));
}

#[divan::bench(sample_size = 1, sample_count = 100)]
fn backward(bencher: Bencher) {
    let work = "sprites out of step, going backward";
    let play = Play::new("walk").reverse(true);
    compare_players::<false>(bencher, work, Some(0.8), &scattered(), play);
}

#[divan::bench(sample_size = 1, sample_count = 100)]
fn with_frame_rate(bencher: Bencher) {
    let work = "sprites out of step, each overriding the frame rate";
    let play = Play::new("walk").frame_rate(10);
    compare_players::<false>(bencher, work, Some(0.8), &scattered(), play);
}

/// Any scale but 1 takes the same path, and this one changes frames about as often as the baseline.
#[divan::bench(sample_size = 1, sample_count = 100)]
fn with_time_scale(bencher: Bencher) {
    let work = "sprites out of step, each with a time scale";
    let play = Play::new("walk").time_scale(1.01);
    compare_players::<false>(bencher, work, Some(0.8), &scattered(), play);
}

#[divan::bench(sample_size = 1, sample_count = 100)]
fn with_frame_rate_and_time_scale(bencher: Bencher) {
    let work = "sprites out of step, each with a frame rate and a time scale";
    let play = Play::new("walk").frame_rate(5).time_scale(2);
    compare_players::<false>(bencher, work, Some(0.8), &scattered(), play);
}

/// Each is told its speed and heading on every update, and turns a full circle in eight seconds.
#[divan::bench(sample_size = 1, sample_count = 100)]
fn with_an_animator(bencher: Bencher) {
    let clips = ["right", "up", "down"].map(|way| Clip::new(format!("walk_{way}"), 0..8));
    let clips = clips.map(|clip| clip.frame_rate(10).repeat(Repeat::Forever));
    let animator = Animator::builder().pose(Pose::four_way("walk"));
    let animator = animator.build(Library::from_clips(clips).unwrap()).unwrap();
    let animator = black_box(&animator);
    let spawn = |offset: Duration| {
        let mut look = AnimatorState::new();
        look.set_pose(animator, "walk").unwrap();
        look.update(animator, offset);
        let (y, x) = (offset.as_secs_f32() * 100.0).sin_cos();
        (look, [x, y])
    };
    let (sin, cos) = (std::f32::consts::TAU / 480.0).sin_cos();
    let work = "sprites out of step, each steered through an animator";
    compare(
        bencher,
        work,
        None,
        &scattered(),
        spawn,
        |(look, heading), dt| {
            let [x, y] = *heading;
            *heading = [x * cos - y * sin, x * sin + y * cos];
            look.set_speed(animator, 1.0);
            look.face(animator, *heading);
            look.update(animator, dt);
            look.frame().map_or(0, |frame| frame.number as usize)
        },
    );
}

/// What memory and the unforeseeable branch cost with no library and no features at all.
#[divan::bench(sample_size = 1, sample_count = 200)]
fn bare_countdown(bencher: Bencher) {
    #[repr(C)]
    struct Bare {
        left: u64,
        frame: usize,
        rest: [u8; size_of::<Player>() - 16],
    }
    let nanos = |time: Duration| u64::from(time.subsec_nanos());
    let spawn = |offset| Bare {
        left: FRAME_NANOS - nanos(offset) % FRAME_NANOS,
        frame: 0,
        rest: [0; _],
    };
    let work = "sprites out of step, as bare countdowns of a player's size";
    compare(bencher, work, None, &scattered(), spawn, |bare, dt| {
        if nanos(dt) >= bare.left {
            // Keeps it a branch, as reading a clip would.
            bare.left += black_box(FRAME_NANOS);
            bare.frame = (bare.frame + 1) % 8;
        }
        bare.left -= nanos(dt);
        bare.frame
    });
}
