//! The meadow's villagers: a state machine, a wanderer and an animator's state each.

use std::hint::black_box;
use std::ops::Range;

use benches::{Measurement, Report, Side, Turns};
use meadow_logic::{Assets, SIZE, Shared, TICK, Villager, VillagerMindId};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

const TURNS: Turns = Turns(21);
const UPDATES_PER_TURN: usize = 200_000;

/// Frames before the timing starts: as long as the longest rest, so that each villager has started
/// a clip at a moment of its own.
const WARM_UP: u32 = 120;

pub fn rows(report: &mut Report) {
    report.table("Villagers", &["10,000", "1,000,000"]);
    let sizes = [10_000, 1_000_000];
    let memory = "one pass over as many bytes";
    report.row("a frame", memory, sizes, |count| {
        against_memory(Village::new(count, as_in_the_game(count)), 0.0..0.01)
    });
    // Those who flee from a hero who moves aim again on every frame.
    report.row(
        "a frame, all packed round the hero",
        memory,
        sizes,
        |count| against_memory(Village::new(count, 1.0), 0.02..1.0),
    );
    report.row("a frame on two cores", "one core", sizes, |count| {
        against_one_core(Village::new(count, as_in_the_game(count)))
    });
}

/// The width of a square field with four villagers to a meadow, in meadows.
#[expect(clippy::cast_precision_loss, reason = "below 2^24")]
fn as_in_the_game(count: usize) -> f32 {
    (count as f32 / 4.0).sqrt()
}

/// `fleeing` is the share of the villagers that must be fleeing when they are checked.
fn against_memory(village: Village, fleeing: Range<f64>) -> Measurement {
    let count = village.villagers.len();
    let frames = UPDATES_PER_TURN.div_ceil(count);
    let words = vec![u64::from(village.frames); size_of_val(&*village.villagers) / 8];
    let start = village.sample();
    TURNS.compare(
        Side::new(frames * count, village, |village| {
            (0..frames).for_each(|_| village.frame());
        }),
        Side::new(frames * count, words, |words| {
            for _ in 0..frames {
                for word in black_box(&mut *words) {
                    *word += 1;
                }
            }
        }),
        |village, words| {
            assert!(words.iter().all(|&word| word == u64::from(village.frames)));
            let mut replay = start.clone();
            while replay.frames < village.frames {
                replay.frame_in_parallel();
            }
            assert!(replay.villagers == village.sample().villagers);
            let mut pairs = replay.villagers.iter().zip(&start.villagers);
            assert!(pairs.all(|(now, before)| now.body.legs != before.body.legs));
            let share = village.share_fleeing();
            assert!(fleeing.contains(&share), "{share} flee");
        },
    )
}

fn against_one_core(village: Village) -> Measurement {
    let count = village.villagers.len();
    let frames = UPDATES_PER_TURN.div_ceil(count);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2);
    let pool = pool.build().unwrap();
    TURNS.compare(
        Side::new(frames * count, village.clone(), |village| {
            pool.install(|| (0..frames).for_each(|_| village.frame_in_parallel()));
        }),
        Side::new(frames * count, village, |village| {
            (0..frames).for_each(|_| village.frame());
        }),
        |parallel, serial| assert!(parallel.villagers == serial.villagers),
    )
}

#[derive(Clone)]
struct Village {
    assets: Assets,
    villagers: Vec<Villager>,
    frames: u32,
}

impl Village {
    fn new(count: usize, meadows_across: f32) -> Self {
        let assets = Assets::load().unwrap();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let villagers = (0..count as u64).map(|seed| {
            let home = SIZE.map(|side| (rng.random::<f32>() - 0.5) * side * meadows_across);
            let mut villager = Villager::new(&assets, home, seed);
            let head_start = TICK * rng.random_range(0..600);
            villager.body.legs.update(&assets.stroll, head_start);
            villager
        });
        let mut village = Self {
            villagers: villagers.collect(),
            assets,
            frames: 0,
        };
        for _ in 0..WARM_UP {
            village.frame_in_parallel();
        }
        village
    }

    #[expect(clippy::cast_precision_loss, reason = "far below 2^52")]
    fn share_fleeing(&self) -> f64 {
        let flees = |villager: &&Villager| villager.mind.is_in(VillagerMindId::Flee);
        self.villagers.iter().filter(flees).count() as f64 / self.villagers.len() as f64
    }

    /// One villager in a hundred.
    fn sample(&self) -> Self {
        Self {
            assets: self.assets.clone(),
            villagers: self.villagers.iter().step_by(100).cloned().collect(),
            frames: self.frames,
        }
    }

    #[inline(never)]
    fn frame(&mut self) {
        let (shared, villagers) = self.start_frame();
        let dt = black_box(TICK);
        for villager in villagers {
            villager.update(&shared, dt);
        }
    }

    #[inline(never)]
    fn frame_in_parallel(&mut self) {
        let (shared, villagers) = self.start_frame();
        let dt = black_box(TICK);
        villagers
            .par_iter_mut()
            .for_each(|villager| villager.update(&shared, dt));
    }

    /// The hero runs in a circle, at the 60 pixels a second of the game.
    fn start_frame(&mut self) -> (Shared<'_>, &mut [Villager]) {
        self.frames += 1;
        let seconds = (TICK * self.frames).as_secs_f32();
        let hero = [seconds.cos(), seconds.sin()].map(|share| share * 60.0);
        let assets = &self.assets;
        (Shared { assets, hero }, &mut self.villagers)
    }
}
