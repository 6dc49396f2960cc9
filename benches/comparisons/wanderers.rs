//! A crowd with the default settings, against a plain port of the per-frame `WanderRandom`.

use std::hint::black_box;
use std::time::Duration;

use benches::Comparison;
use divan::Bencher;
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};
use wander::{Crowd, Hooks, Map, Routes, Separation, Wander, Wanderer};

const FRAME: Duration = Duration::from_nanos(16_666_667);

/// Updates of one wanderer in a turn: enough that it is not mostly spent winning the cache back
/// from the other side.
const UPDATES_PER_TURN: u32 = 6_000_000;

/// Frames before the timing starts, so that legs and rests have drifted out of step.
const WARM_UP: u32 = 600;

#[divan::bench(sample_size = 1, sample_count = 40)]
fn crowd_of_ten_thousand(bencher: Bencher) {
    in_a_crowd(
        bencher,
        "a Crowd of 10,000, update and read positions",
        10_000,
    );
}

#[divan::bench(sample_size = 1, sample_count = 40)]
fn crowd_of_a_million(bencher: Bencher) {
    in_a_crowd(
        bencher,
        "a Crowd of 1,000,000, update and read positions",
        1_000_000,
    );
}

#[divan::bench(sample_size = 1, sample_count = 40)]
fn update_and_read_position(bencher: Bencher) {
    let work = "100,000 lone wanderers, update and read position";
    alone(bencher, work, |npc| _ = black_box(&npc.position()));
}

/// What a wanderer that is off screen costs.
#[divan::bench(sample_size = 1, sample_count = 40)]
fn update_alone(bencher: Bencher) {
    alone(bencher, "100,000 lone wanderers, update alone", |_| {});
}

#[divan::bench(sample_size = 1, sample_count = 20)]
fn crowd_among_walls(bencher: Bencher) {
    const COUNT: u32 = 10_000;
    let (wander, map, mut routes) = (Wander::default(), houses(), Routes::new());
    let mut crowd: Crowd = spawn(&wander, COUNT).collect();
    let work = "a Crowd of 10,000 among houses, update and read positions";
    compare(bencher, work, None, COUNT, |dt| {
        crowd.update_with(&wander, dt, Hooks::new().map(&map, &mut routes), |_, _| {});
        black_box(crowd.positions().iter().fold(0, read));
    });
}

#[divan::bench(sample_size = 1, sample_count = 10)]
fn alone_among_walls(bencher: Bencher) {
    const COUNT: u32 = 10_000;
    let (wander, map, mut routes) = (Wander::default(), houses(), Routes::new());
    let mut wanderers: Vec<Wanderer> = spawn(&wander, COUNT).collect();
    let work = "10,000 lone wanderers among houses, update and read position";
    compare(bencher, work, None, COUNT, |dt| {
        for npc in &mut wanderers {
            npc.update_with(&wander, dt, Hooks::new().map(&map, &mut routes));
            black_box(&npc.position());
        }
    });
}

/// The ratio is 1 if the time is linear. Bodies either cover a fifth of the ground, or lie in a heap.
#[divan::bench(sample_size = 1, sample_count = 10, args = [20.0, 0.0])]
fn separation(bencher: Bencher, spacing: f32) {
    let run = |count: u16, calls: usize| {
        let mut rng = Xoshiro128PlusPlus::seed_from_u64(1);
        let side = f32::from(count).sqrt() * spacing;
        let positions: Vec<[f32; 2]> = (0..count)
            .map(|_| [(); 2].map(|()| rng.random::<f32>() * side))
            .collect();
        let mut separation = Separation::new(5.0).unwrap();
        move || (0..calls).for_each(|_| separation.apply(black_box(&mut positions.clone()), None))
    };
    Comparison {
        work: if spacing > 0.0 {
            "separate 50,000 scattered bodies"
        } else {
            "separate 50,000 bodies on one point"
        },
        baseline: "5,000 of them, ten times",
        items: 50_000,
        target: None,
    }
    .run(bencher, run(50_000, 1), run(5_000, 10));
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

fn in_a_crowd(bencher: Bencher, work: &'static str, count: u32) {
    let wander = black_box(Wander::default());
    let mut crowd: Crowd = spawn(&wander, count).collect();
    compare(bencher, work, Some(0.6), count, |dt| {
        crowd.update(&wander, dt);
        black_box(crowd.positions().iter().fold(0, read));
    });
}

fn alone(bencher: Bencher, work: &'static str, look: impl Fn(&Wanderer)) {
    const COUNT: u32 = 100_000;
    let wander = black_box(Wander::default());
    let mut wanderers: Vec<Wanderer> = spawn(&wander, COUNT).collect();
    compare(bencher, work, None, COUNT, |dt| {
        for npc in &mut wanderers {
            npc.update(&wander, dt);
            look(npc);
        }
    });
}

fn spawn(wander: &Wander, count: u32) -> impl Iterator<Item = Wanderer> {
    (0..count).map(|seed| wander.spawn([0.0; 2], seed.into()))
}

/// Uses every bit of a position, as cheaply as can be.
#[inline]
#[expect(clippy::trivially_copy_pass_by_ref, reason = "as `fold` passes it")]
fn read(sum: u64, &[x, y]: &[f32; 2]) -> u64 {
    sum ^ (u64::from(x.to_bits()) | u64::from(y.to_bits()) << 32)
}

fn compare(
    bencher: Bencher,
    work: &'static str,
    target: Option<f64>,
    count: u32,
    mut frame: impl FnMut(Duration),
) {
    let settings = black_box(PortSettings::default());
    let mut ports: Vec<Port> = (0..count).map(|seed| Port::new(seed.into())).collect();
    let mut run_ours = |frames: u32| (0..frames).for_each(|_| frame(black_box(FRAME)));
    let mut run_ports = |frames: u32| {
        for _ in 0..frames {
            black_box(port_frame(
                &mut ports,
                settings,
                black_box(FRAME.as_secs_f32()),
            ));
        }
    };
    run_ours(WARM_UP);
    run_ports(WARM_UP);
    let frames = UPDATES_PER_TURN / count;
    Comparison {
        work,
        baseline: "plain port of the per-frame original",
        items: UPDATES_PER_TURN,
        target,
    }
    .run(bencher, || run_ours(frames), || run_ports(frames));
}

#[inline(never)]
fn port_frame(ports: &mut [Port], settings: PortSettings, dt: f32) -> u64 {
    ports.iter_mut().fold(0, |sum, npc| {
        npc.update(&settings, dt);
        read(sum, &npc.position)
    })
}

#[derive(Clone, Copy)]
struct PortSettings {
    speed: f32,
    acceleration: f32,
    size: [f32; 2],
    wait: [f32; 2],
    min_distance: f32,
    arrive_radius: f32,
}

impl Default for PortSettings {
    fn default() -> Self {
        Self {
            speed: 150.0,
            acceleration: 0.2,
            size: [500.0, 300.0],
            wait: [0.3, 1.5],
            min_distance: 50.0,
            arrive_radius: 10.0,
        }
    }
}

/// Steers at the target and integrates on every frame, all in `f32`.
struct Port {
    position: [f32; 2],
    velocity: [f32; 2],
    target: [f32; 2],
    home: [f32; 2],
    /// Seconds of rest left, or `None` while it walks.
    rest: Option<f32>,
    rng: Xoshiro128PlusPlus,
}

impl Port {
    fn new(seed: u64) -> Self {
        Self {
            position: [0.0; 2],
            velocity: [0.0; 2],
            target: [0.0; 2],
            home: [0.0; 2],
            rest: Some(0.0),
            rng: Xoshiro128PlusPlus::seed_from_u64(seed),
        }
    }

    #[inline]
    fn update(&mut self, settings: &PortSettings, dt: f32) {
        if let Some(rest) = &mut self.rest {
            *rest -= dt;
            if *rest <= 0.0 {
                self.pick_target(settings);
            }
            return;
        }
        let (way, distance) = self.way_to_target();
        if distance <= settings.arrive_radius {
            let [min, max] = settings.wait;
            self.velocity = [0.0; 2];
            self.rest = Some(min + (max - min) * self.rng.random::<f32>());
            return;
        }
        let scale = settings.speed / distance;
        for axis in [0, 1] {
            self.velocity[axis] +=
                (way[axis] * scale - self.velocity[axis]) * settings.acceleration;
            self.position[axis] += self.velocity[axis] * dt;
        }
    }

    /// Without `cold` the compiler may lay the loop out so that the port is a quarter slower.
    #[cold]
    fn pick_target(&mut self, settings: &PortSettings) {
        self.rest = None;
        for _ in 0..10 {
            for axis in [0, 1] {
                self.target[axis] =
                    self.home[axis] + (self.rng.random::<f32>() - 0.5) * settings.size[axis];
            }
            if self.way_to_target().1 >= settings.min_distance {
                break;
            }
        }
    }

    fn way_to_target(&self) -> ([f32; 2], f32) {
        let [x, y] = [0, 1].map(|axis| self.target[axis] - self.position[axis]);
        ([x, y], (x * x + y * y).sqrt())
    }
}
