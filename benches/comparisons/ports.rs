//! Two hand-written ports of the per-frame `WanderRandom`. Neither knows walls or orders, and their
//! paths depend on the frame rate.

use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};
use wide::{f32x8, u32x8};

#[derive(Clone, Copy)]
pub struct Settings {
    speed: f32,
    acceleration: f32,
    size: [f32; 2],
    wait: [f32; 2],
    min_distance: f32,
    arrive_radius: f32,
}

impl Default for Settings {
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
#[derive(Clone)]
pub struct Port {
    pub position: [f32; 2],
    velocity: [f32; 2],
    target: [f32; 2],
    home: [f32; 2],
    /// Seconds of rest left, or `None` while it walks.
    rest: Option<f32>,
    rng: Xoshiro128PlusPlus,
}

impl Port {
    pub fn new(seed: u64) -> Self {
        Self {
            position: [0.0; 2],
            velocity: [0.0; 2],
            target: [0.0; 2],
            home: [0.0; 2],
            rest: Some(0.0),
            rng: Xoshiro128PlusPlus::seed_from_u64(seed),
        }
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a call would slow the baseline")]
    pub fn update(&mut self, settings: &Settings, dt: f32) {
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
    fn pick_target(&mut self, settings: &Settings) {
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

    pub fn is_walking(&self) -> bool {
        self.rest.is_none()
    }

    fn way_to_target(&self) -> ([f32; 2], f32) {
        let [x, y] = [0, 1].map(|axis| self.target[axis] - self.position[axis]);
        ([x, y], (x * x + y * y).sqrt())
    }
}

const LANES: usize = 8;

/// The same walk in SIMD, for eight at a time.
pub struct Columns {
    blocks: Vec<Block>,
    /// What only the end of a leg or a rest needs.
    rare: Vec<Port>,
}

struct Block {
    position: [f32x8; 2],
    velocity: [f32x8; 2],
    target: [f32x8; 2],
    /// Seconds of rest left, or infinity while it walks.
    rest: f32x8,
}

impl Columns {
    pub fn new(ports: Vec<Port>) -> Self {
        let blocks = ports.as_chunks::<LANES>().0.iter().map(|ports| {
            let columns = |field: fn(&Port) -> [f32; 2]| {
                [0, 1].map(|axis| f32x8::from_array(ports.each_ref().map(|port| field(port)[axis])))
            };
            Block {
                position: columns(|port| port.position),
                velocity: columns(|port| port.velocity),
                target: columns(|port| port.target),
                rest: f32x8::from_array(
                    ports
                        .each_ref()
                        .map(|port| port.rest.unwrap_or(f32::INFINITY)),
                ),
            }
        });
        Self {
            blocks: blocks.collect(),
            rare: ports,
        }
    }

    /// Updates everyone, and gives a value that depends on every position.
    #[inline(never)]
    pub fn frame(&mut self, settings: &Settings, dt: f32) -> u32x8 {
        let mut sum = u32x8::ZERO;
        for (block, rare) in self.blocks.iter_mut().zip(self.rare.chunks_mut(LANES)) {
            let mut due = block.steer(settings, dt);
            sum ^= block.position[0].to_bits() ^ block.position[1].to_bits();
            while due != 0 {
                let lane = due.trailing_zeros() as usize;
                block.change_over(lane, &mut rare[lane], settings);
                due &= due - 1;
            }
        }
        sum
    }

    /// Each one's position, and whether it walks.
    pub fn members(&self) -> impl Iterator<Item = ([f32; 2], bool)> {
        self.blocks.iter().flat_map(|block| {
            (0..LANES).map(|lane| {
                (
                    block.position_of(lane),
                    block.rest.as_array()[lane].is_infinite(),
                )
            })
        })
    }
}

impl Block {
    /// Gives a bit for each lane whose leg or rest has ended.
    #[inline]
    fn steer(&mut self, settings: &Settings, dt: f32) -> u32 {
        let x = self.target[0] - self.position[0];
        let y = self.target[1] - self.position[1];
        let distance = (x * x + y * y).sqrt();
        let walks = self.rest.simd_eq(f32x8::splat(f32::INFINITY));
        let has_arrived = walks & distance.simd_le(f32x8::splat(settings.arrive_radius));
        let moves = walks ^ has_arrived;
        let scale = f32x8::splat(settings.speed) / distance;
        for (axis, way) in [(0, x), (1, y)] {
            let gain = (way * scale - self.velocity[axis]) * settings.acceleration;
            self.velocity[axis] = (self.velocity[axis] + gain) & moves;
            self.position[axis] += self.velocity[axis] * dt;
        }
        self.rest -= f32x8::splat(dt);
        (has_arrived | self.rest.simd_le(f32x8::ZERO)).to_bitmask()
    }

    #[cold]
    fn change_over(&mut self, lane: usize, port: &mut Port, settings: &Settings) {
        let rest = if self.rest.as_array()[lane].is_infinite() {
            let [min, max] = settings.wait;
            min + (max - min) * port.rng.random::<f32>()
        } else {
            port.position = self.position_of(lane);
            port.pick_target(settings);
            for axis in [0, 1] {
                self.target[axis].as_mut_array()[lane] = port.target[axis];
            }
            f32::INFINITY
        };
        self.rest.as_mut_array()[lane] = rest;
    }

    fn position_of(&self, lane: usize) -> [f32; 2] {
        self.position.map(|column| column.as_array()[lane])
    }
}
