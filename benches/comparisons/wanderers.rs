//! Wanderers with the default settings, at 60 Hz.

use std::hint::black_box;
use std::time::Duration;

use benches::{Measurement, Report, Side, Turns};
use wander::{Crowd, Hooks, Map, Routes, Wander, Wanderer};

use crate::ports::{Columns, Port, Settings};

const FRAME: Duration = Duration::from_nanos(16_666_667);
const PLAIN: &str = "a steering loop";

/// Updates in a turn: enough that it is not mostly spent winning the cache back from the other side.
const UPDATES_PER_TURN: usize = 1_000_000;

/// Frames before the timing starts, so that legs and rests have drifted out of step.
const WARM_UP: u32 = 600;

/// A larger crowd repeats these, which saves warming each one up. No branch predictor learns so many.
const DISTINCT: usize = 50_000;

pub fn rows(report: &mut Report) {
    report.table("Wanderers", &["10,000", "4,000,000"]);
    let sizes = [10_000, 4_000_000];
    let wander = &black_box(Wander::default());

    let in_the_open = |crowd: &mut Crowd| {
        crowd.update(wander, black_box(FRAME));
        black_box(crowd.positions().iter().fold(0, read));
    };
    report.row("a `Crowd`", PLAIN, sizes, |count| {
        compare(
            count,
            (spawn(wander, count).collect(), in_the_open),
            plain(count),
        )
    });
    report.row("a `Crowd`", "the same loop as SIMD", sizes, |count| {
        compare(
            count,
            (spawn(wander, count).collect(), in_the_open),
            simd(count),
        )
    });
    report.row("lone wanderers", PLAIN, sizes, |count| {
        let frame = |npcs: &mut Vec<Wanderer>| {
            let dt = black_box(FRAME);
            black_box(npcs.iter_mut().fold(0, |sum, npc| {
                npc.update(wander, dt);
                read(sum, &npc.position())
            }));
        };
        compare(count, (spawn(wander, count).collect(), frame), plain(count))
    });
    report.row(
        "lone wanderers, positions not read",
        PLAIN,
        sizes,
        |count| {
            let frame = |npcs: &mut Vec<Wanderer>| {
                let dt = black_box(FRAME);
                for npc in npcs {
                    npc.update(wander, dt);
                }
            };
            compare(
                count,
                (spawn(wander, count).collect(), frame),
                unread(count),
            )
        },
    );

    report.table("Wanderers among houses", &["10,000"]);
    let map = &houses();
    let routes = &mut Routes::new();
    let count = sizes[0];
    let against = "a steering loop with no walls";
    report.single("a `Crowd`", against, || {
        let crowd = spawn_on(map, wander, count).collect();
        let frame = |crowd: &mut Crowd| {
            let hooks = Hooks::new().map(map, routes);
            crowd.update_with(wander, black_box(FRAME), hooks, |_, _| {});
            black_box(crowd.positions().iter().fold(0, read));
        };
        compare(count, (crowd, frame), plain(count))
    });
    report.single("lone wanderers", against, || {
        let npcs = spawn_on(map, wander, count).collect();
        let frame = |npcs: &mut Vec<Wanderer>| {
            let dt = black_box(FRAME);
            black_box(npcs.iter_mut().fold(0, |sum, npc| {
                npc.update_with(wander, dt, Hooks::new().map(map, routes));
                read(sum, &npc.position())
            }));
        };
        compare(count, (npcs, frame), plain(count))
    });
}

/// Houses of 4 by 4 tiles with streets as wide, all over the default area.
fn houses() -> Map {
    let map = Map::from_fn([64, 64], 16.0, |x, y| {
        (2..6).contains(&(x % 8)) && (2..6).contains(&(y % 8))
    });
    map.unwrap()
        .with_radius(5.0)
        .unwrap()
        .with_origin([-512.0; 2])
        .unwrap()
}

fn repeated<T: Clone>(count: usize, make: impl FnMut(u64) -> T) -> impl Iterator<Item = T> {
    let distinct: Vec<T> = (0..).map(make).take(count.min(DISTINCT)).collect();
    distinct.into_iter().cycle().take(count)
}

fn spawn(wander: &Wander, count: usize) -> impl Iterator<Item = Wanderer> {
    repeated(count, |seed| {
        let mut npc = wander.spawn([0.0; 2], seed);
        npc.update(wander, FRAME * WARM_UP);
        npc
    })
}

fn spawn_on(map: &Map, wander: &Wander, count: usize) -> impl Iterator<Item = Wanderer> {
    let mut routes = Routes::new();
    repeated(count, move |seed| {
        let mut npc = wander.spawn([0.0; 2], seed);
        npc.update_with(wander, FRAME * WARM_UP, Hooks::new().map(map, &mut routes));
        npc
    })
}

fn spawn_ports(count: usize) -> Vec<Port> {
    let ports = repeated(count, |seed| {
        let mut port = Port::new(seed);
        (0..WARM_UP).for_each(|_| port.update(&Settings::default(), FRAME.as_secs_f32()));
        port
    });
    ports.collect()
}

fn plain(count: usize) -> (Vec<Port>, impl FnMut(&mut Vec<Port>)) {
    let settings = black_box(Settings::default());
    (spawn_ports(count), move |ports: &mut Vec<Port>| {
        black_box(port_frame(ports, settings, black_box(FRAME.as_secs_f32())));
    })
}

#[inline(never)]
fn port_frame(ports: &mut [Port], settings: Settings, dt: f32) -> u64 {
    ports.iter_mut().fold(0, |sum, npc| {
        npc.update(&settings, dt);
        read(sum, &npc.position)
    })
}

/// The plain loop, with nobody to read its positions.
fn unread(count: usize) -> (Vec<Port>, impl FnMut(&mut Vec<Port>)) {
    let settings = black_box(Settings::default());
    (spawn_ports(count), move |ports: &mut Vec<Port>| {
        unread_frame(ports, settings, black_box(FRAME.as_secs_f32()));
    })
}

#[inline(never)]
fn unread_frame(ports: &mut [Port], settings: Settings, dt: f32) {
    for npc in ports {
        npc.update(&settings, dt);
    }
}

fn simd(count: usize) -> (Columns, impl FnMut(&mut Columns)) {
    let settings = black_box(Settings::default());
    (
        Columns::new(spawn_ports(count)),
        move |columns: &mut Columns| {
            black_box(columns.frame(&settings, black_box(FRAME.as_secs_f32())));
        },
    )
}

/// Uses every bit of a position, as cheaply as can be.
#[inline]
#[expect(clippy::trivially_copy_pass_by_ref, reason = "as `fold` passes it")]
fn read(sum: u64, &[x, y]: &[f32; 2]) -> u64 {
    sum ^ (u64::from(x.to_bits()) | u64::from(y.to_bits()) << 32)
}

/// Each side is a crowd, and one frame of it.
fn compare<A: Walkers, B: Walkers>(
    count: usize,
    (ours, mut our_frame): (A, impl FnMut(&mut A)),
    (theirs, mut their_frame): (B, impl FnMut(&mut B)),
) -> Measurement {
    let frames = UPDATES_PER_TURN.div_ceil(count);
    let our_start: Vec<_> = ours.walkers().collect();
    let their_start: Vec<_> = theirs.walkers().collect();
    Turns(15).compare(
        Side::new(frames * count, ours, |crowd| {
            (0..frames).for_each(|_| our_frame(crowd));
        }),
        Side::new(frames * count, theirs, |crowd| {
            (0..frames).for_each(|_| their_frame(crowd));
        }),
        // The sides draw different targets, so they can only agree on the whole.
        |ours, theirs| {
            let pairs = summary(ours, &our_start)
                .into_iter()
                .zip(summary(theirs, &their_start));
            for (ours, theirs) in pairs {
                assert!(
                    (ours / theirs - 1.0).abs() < 0.15,
                    "{ours} against {theirs}"
                );
            }
        },
    )
}

/// How many walk, and how far all are from where the timing found them.
fn summary(crowd: &impl Walkers, start: &[([f32; 2], bool)]) -> [f64; 2] {
    let mut walking = 0.0;
    let mut distance = 0.0;
    for (([x, y], is_walking), ([start_x, start_y], _)) in crowd.walkers().zip(start) {
        walking += f64::from(is_walking);
        distance += f64::from((x - start_x).hypot(y - start_y));
    }
    [walking, distance]
}

trait Walkers {
    /// Each one's position, and whether it walks.
    fn walkers(&self) -> impl Iterator<Item = ([f32; 2], bool)>;
}

impl Walkers for Crowd {
    fn walkers(&self) -> impl Iterator<Item = ([f32; 2], bool)> {
        let is_walking = self.members().map(|npc| npc.is_moving());
        self.positions().iter().copied().zip(is_walking)
    }
}

impl Walkers for Vec<Wanderer> {
    fn walkers(&self) -> impl Iterator<Item = ([f32; 2], bool)> {
        self.iter().map(|npc| (npc.position(), npc.is_moving()))
    }
}

impl Walkers for Vec<Port> {
    fn walkers(&self) -> impl Iterator<Item = ([f32; 2], bool)> {
        self.iter().map(|port| (port.position, port.is_walking()))
    }
}

impl Walkers for Columns {
    fn walkers(&self) -> impl Iterator<Item = ([f32; 2], bool)> {
        self.members()
    }
}
