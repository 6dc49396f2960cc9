//! Sprites on an 8-frame loop at 10 frames a second, updated at 60 Hz.

use std::cell::Cell;
use std::f32::consts::TAU;
use std::hint::black_box;
use std::time::Duration;

use anim::{Animator, AnimatorState, Clip, Library, Play, Player, Pose, Repeat};
use benches::{Measurement, Report, Side, Turns};
use benimator::{Animation, FrameRate, State};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const TICK: Duration = Duration::from_nanos(16_666_667);
const FRAME_NANOS: u32 = 100_000_000;
const TICKS_PER_FRAME: usize = 6;
/// Frames that the whole crowd enters in a turn, at least.
const FRAMES_PER_TURN: usize = 90_000;
const PEER: &str = "benimator 4.1";

/// How to make a sprite, and how to update it and read its frame.
type Kind<S, T> = (S, T);

pub fn rows(report: &mut Report) {
    report.table("Sprites", &["10,000", "4,000,000"]);
    let sizes = [10_000, 4_000_000];
    let walk = Clip::new("walk", 0..8)
        .frame_rate(10)
        .repeat(Repeat::Forever);
    let library = &black_box(Library::from_clips([walk]).unwrap());
    let walk = Play::new("walk");

    report.row("out of step", PEER, sizes, |count| {
        compare(&scattered(count), players(library, walk), peers(0..8))
    });
    report.row("out of step", "a hand-written countdown", sizes, |count| {
        compare(&scattered(count), players(library, walk), countdowns())
    });
    report.row("all in step", PEER, sizes, |count| {
        let together = vec![Duration::ZERO; count];
        compare(&together, players(library, walk), peers(0..8))
    });
    report.row("every event read too", PEER, sizes, |count| {
        reading_events(count, library, walk)
    });
    report.row("going backward", PEER, sizes, |count| {
        let backward = players(library, walk.reverse(true));
        compare(&scattered(count), backward, peers((0..8).rev()))
    });

    // Each of these also comes to 10 frames a second.
    let slow = Clip::new("walk", 0..8)
        .frame_rate(8)
        .repeat(Repeat::Forever);
    let slow = &black_box(Library::from_clips([slow]).unwrap());
    for (work, play) in [
        ("with a time scale", walk.time_scale(1.25)),
        ("with a frame rate of its own", walk.frame_rate(10)),
        ("with both", walk.frame_rate(5).time_scale(2)),
    ] {
        report.row(work, PEER, sizes, |count| {
            compare(&scattered(count), players(slow, play), peers(0..8))
        });
    }

    report.row("through an animator", PEER, sizes, through_an_animator);
}

/// How far into the loop each sprite starts, at random.
fn scattered(count: usize) -> Vec<Duration> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let offset = |_| Duration::new(0, rng.random_range(0..8 * FRAME_NANOS));
    (0..count).map(offset).collect()
}

fn compare<A, B>(
    offsets: &[Duration],
    ours: Kind<impl Fn() -> A, impl Fn(&mut A, Duration) -> usize>,
    theirs: Kind<impl Fn() -> B, impl Fn(&mut B, Duration) -> usize>,
) -> Measurement {
    compare_and_check(offsets, ours, theirs, |_| {})
}

/// `check` is for the work of our side that the frame numbers do not show.
fn compare_and_check<A, B>(
    offsets: &[Duration],
    ours: Kind<impl Fn() -> A, impl Fn(&mut A, Duration) -> usize>,
    theirs: Kind<impl Fn() -> B, impl Fn(&mut B, Duration) -> usize>,
    check: impl Fn(&Crowd<A>),
) -> Measurement {
    let turns = if offsets.len() > FRAMES_PER_TURN {
        5
    } else {
        101
    };
    Turns(turns).compare(
        side(offsets, ours),
        side(offsets, theirs),
        |ours, theirs| {
            assert_eq!(ours.shown, theirs.shown);
            check(ours);
        },
    )
}

struct Crowd<T> {
    sprites: Vec<T>,
    /// A hash of the sum of the frame numbers in each update so far.
    shown: usize,
    ticks: usize,
}

/// A turn is a whole number of frames long, so that every sprite moves on equally often.
fn side<T>(
    offsets: &[Duration],
    (new, tick): Kind<impl Fn() -> T, impl Fn(&mut T, Duration) -> usize>,
) -> Side<Crowd<T>, impl FnMut(&mut Crowd<T>)> {
    let sprites = offsets.iter().map(|&offset| {
        let mut sprite = new();
        tick(&mut sprite, offset);
        sprite
    });
    let crowd = Crowd {
        sprites: sprites.collect(),
        shown: 0,
        ticks: 0,
    };
    let ticks = TICKS_PER_FRAME * FRAMES_PER_TURN.div_ceil(offsets.len());
    Side::new(ticks * offsets.len(), crowd, move |crowd| {
        for _ in 0..ticks {
            let sum = update_all(&mut crowd.sprites, &tick);
            crowd.shown = crowd.shown.wrapping_mul(31).wrapping_add(sum);
        }
        crowd.ticks += ticks;
    })
}

#[inline(never)]
fn update_all<T>(sprites: &mut [T], tick: impl Fn(&mut T, Duration) -> usize) -> usize {
    let dt = black_box(TICK);
    sprites.iter_mut().map(|sprite| tick(sprite, dt)).sum()
}

fn players(
    library: &Library,
    play: Play<'_>,
) -> Kind<impl Fn() -> Player, impl Fn(&mut Player, Duration) -> usize> {
    let new = move || {
        let mut player = Player::new();
        player.play(library, play).unwrap();
        player
    };
    (new, |player: &mut Player, dt| {
        player.update(library, dt);
        player.frame().map_or(0, |frame| frame.number as usize)
    })
}

fn reading_events(count: usize, library: &Library, play: Play<'_>) -> Measurement {
    let (new, _) = players(library, play);
    let events = Cell::new(0);
    let tick = |player: &mut Player, dt| {
        player.update(library, dt).for_each(|event| {
            black_box(event);
            events.set(events.get() + 1);
        });
        player.frame().map_or(0, |frame| frame.number as usize)
    };
    compare_and_check(&scattered(count), (new, tick), peers(0..8), |crowd| {
        let frames_entered = count * crowd.ticks / TICKS_PER_FRAME;
        assert!(events.get() >= frames_entered);
    })
}

fn peers(
    frames: impl Iterator<Item = usize>,
) -> Kind<impl Fn() -> State, impl Fn(&mut State, Duration) -> usize> {
    let animation = black_box(Animation::from_indices(frames, FrameRate::from_fps(10.0)));
    (State::new, move |state: &mut State, dt| {
        state.update(&animation, dt);
        state.frame_index()
    })
}

/// The least that can show these frames: eight bytes, one clip, and no update longer than a second.
struct Countdown {
    nanos_left: u32,
    index: u32,
}

fn countdowns() -> Kind<impl Fn() -> Countdown, impl Fn(&mut Countdown, Duration) -> usize> {
    let frames: Vec<usize> = black_box((0..8).collect());
    let frame_nanos = black_box(FRAME_NANOS);
    let new = || Countdown {
        nanos_left: FRAME_NANOS,
        index: 0,
    };
    (new, move |sprite: &mut Countdown, dt: Duration| {
        while dt.subsec_nanos() >= sprite.nanos_left {
            sprite.nanos_left += frame_nanos;
            sprite.index += 1;
            if sprite.index as usize == frames.len() {
                sprite.index = 0;
            }
        }
        sprite.nanos_left -= dt.subsec_nanos();
        frames[sprite.index as usize]
    })
}

/// Each is told its speed and heading on every update, and turns a full circle in eight seconds.
fn through_an_animator(count: usize) -> Measurement {
    let clips = ["right", "up", "down"].map(|way| Clip::new(format!("walk_{way}"), 0..8));
    let clips = clips.map(|clip| clip.frame_rate(10).repeat(Repeat::Forever));
    let animator = Animator::builder().pose(Pose::four_way("walk"));
    let animator = &black_box(animator.build(Library::from_clips(clips).unwrap()).unwrap());
    let angle = Cell::new(0.0_f32);
    let new = || {
        let mut look = AnimatorState::new();
        look.set_pose(animator, "walk").unwrap();
        let (y, x) = angle.replace((angle.get() + 2.4) % TAU).sin_cos();
        (look, [x, y])
    };
    let (sin, cos) = (TAU / 480.0).sin_cos();
    let tick = |(look, heading): &mut (AnimatorState, [f32; 2]), dt| {
        let [x, y] = *heading;
        *heading = [x * cos - y * sin, x * sin + y * cos];
        look.set_speed(animator, 1.0);
        look.face(animator, *heading);
        look.update(animator, dt);
        look.frame().map_or(0, |frame| frame.number as usize)
    };
    compare_and_check(&scattered(count), (new, tick), peers(0..8), |crowd| {
        // There is no clip for left, so those who head that way show the one for right, mirrored.
        let mut sideways = crowd.sprites.iter().filter(|(_, [x, _])| x.abs() > 0.9);
        assert!(sideways.all(|(look, [x, _])| look.is_mirrored() == (*x < 0.0)));
    })
}
