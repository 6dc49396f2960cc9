//! Routes on a `Map`, against the `pathfinding` crate's A* over the same tiles.
//!
//! `WANDER_MAPS` may name a folder of Moving AI `.map` and `.map.scen` files, for a row each.

use std::cell::Cell;
use std::hint::black_box;
use std::path::Path;

use benches::Comparison;
use divan::Bencher;
use pathfinding::prelude::astar;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use wander::{Map, Routes};

type Tile = [u16; 2];

const SIDE: u16 = 512;
const QUERIES_PER_TURN: u32 = 20;
const BASELINE: &str = "pathfinding 4 A*";

#[divan::bench(sample_size = 1, sample_count = 30, args = ["town", "rooms", "rubble"])]
fn find(bencher: Bencher, kind: &str) {
    let grid = Grid::generate(kind);
    compare_queries(
        bencher,
        format!("a route, 512 x 512 {kind}"),
        &grid,
        &grid.random_queries(),
    );
}

#[divan::bench(sample_size = 1, sample_count = 100, args = map_files())]
fn find_on_file(bencher: Bencher, file: &str) {
    let file = Path::new(file);
    let read = |path: &Path| std::fs::read_to_string(path).unwrap();
    let text = read(file);
    let rows: Vec<&[u8]> = text.lines().skip(4).map(str::as_bytes).collect();
    let size = [rows[0].len(), rows.len()].map(|side| side.try_into().unwrap());
    let grid = Grid::from_fn(size, |[x, y]| {
        !b".GS".contains(&rows[usize::from(y)][usize::from(x)])
    });

    let scenarios = read(&file.with_extension("map.scen"));
    let queries = scenarios.lines().skip(1).map(|line| {
        let field = |index| line.split('\t').nth(index).unwrap().parse().unwrap();
        [[field(4), field(5)], [field(6), field(7)]]
    });
    // The file is sorted by length, and each turn should get some of every length.
    let mut queries: Vec<_> = queries.collect();
    rand::seq::SliceRandom::shuffle(&mut queries[..], &mut Xoshiro256PlusPlus::seed_from_u64(1));
    let work = format!("a route, {}", file.file_stem().unwrap().display());
    compare_queries(bencher, work, &grid, &queries);
}

/// The baseline has nothing to build, so this is given in its queries.
#[divan::bench(sample_size = 1, sample_count = 20, args = ["town", "rooms", "rubble"])]
fn build(bencher: Bencher, kind: &str) {
    let grid = Grid::generate(kind);
    against_one_query(
        bencher,
        format!("build the map, 512 x 512 {kind}"),
        &grid,
        || drop(grid.map()),
    );
}

#[divan::bench(sample_size = 1, sample_count = 60, args = ["town", "rooms", "rubble"])]
fn change_a_tile(bencher: Bencher, kind: &str) {
    let grid = Grid::generate(kind);
    let mut map = grid.map();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    against_one_query(
        bencher,
        format!("change a tile, 512 x 512 {kind}"),
        &grid,
        || {
            let tile = [(); 2].map(|()| rng.random_range(0..SIDE).into());
            map.set_wall(tile, !map.is_wall(tile)).unwrap();
        },
    );
}

fn map_files() -> Vec<String> {
    let folder = std::env::var_os("WANDER_MAPS");
    let entries = folder
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path());
    let maps = paths.filter(|path| path.extension().is_some_and(|it| it == "map"));
    maps.map(|path| path.display().to_string()).collect()
}

fn compare_queries(bencher: Bencher, work: String, grid: &Grid, queries: &[[Tile; 2]]) {
    let map = grid.map();
    let mut routes = Routes::new();
    let turn = Cell::new(0);
    let batch = || {
        queries
            .iter()
            .cycle()
            .skip(turn.get())
            .take(QUERIES_PER_TURN as usize)
    };
    let ours = || {
        for &[from, to] in batch() {
            black_box(routes.find(&map, middle(from), middle(to)).unwrap());
        }
        turn.set(turn.get() + QUERIES_PER_TURN as usize);
    };
    let baseline = || batch().map(|&query| grid.astar(query)).sum::<u32>();
    Comparison {
        work: work.leak(),
        baseline: BASELINE,
        items: QUERIES_PER_TURN,
        target: Some(0.2),
    }
    .run(bencher, ours, baseline);
}

fn against_one_query(bencher: Bencher, work: String, grid: &Grid, ours: impl FnMut()) {
    let queries = grid.random_queries();
    let mut queries = queries.iter().cycle();
    Comparison {
        work: work.leak(),
        baseline: "one query of A*",
        items: 1,
        target: None,
    }
    .run(bencher, ours, || {
        queries.next().map(|&query| grid.astar(query))
    });
}

fn middle(tile: Tile) -> [f32; 2] {
    tile.map(|at| f32::from(at) * 16.0 + 8.0)
}

struct Grid {
    size: Tile,
    walls: Vec<bool>,
}

impl Grid {
    fn from_fn(size: Tile, is_wall: impl FnMut(Tile) -> bool) -> Self {
        let tiles = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y]));
        Self {
            size,
            walls: tiles.map(is_wall).collect(),
        }
    }

    /// A town has a house of random size on each plot of 16 by 16. Rooms are as large, with a door
    /// in most walls. In rubble a fifth of all tiles are walls, which leaves the most corners.
    fn generate(kind: &str) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let plots: Vec<[u16; 4]> = (0..SIDE / 16 * (SIDE / 16))
            .map(|_| [(); 4].map(|()| rng.random_range(1..20)))
            .collect();
        Self::from_fn([SIDE; 2], |[x, y]| {
            let [left, top, right, bottom] = plots[usize::from(y / 16 * (SIDE / 16) + x / 16)];
            let [x, y] = [x % 16, y % 16];
            match kind {
                "town" => {
                    (left / 3..8 + right / 3).contains(&x) && (top / 3..8 + bottom / 3).contains(&y)
                }
                "rooms" => (x == 0 && y != left) || (y == 0 && x != top),
                _ => rng.random_ratio(1, 5),
            }
        })
    }

    fn map(&self) -> Map {
        let size = self.size.map(usize::from);
        let map = Map::from_fn(size, 16.0, |x, y| self.walls[y * size[0] + x]);
        map.unwrap().with_radius(5.0).unwrap()
    }

    /// Only goals that can be reached: the others cost us no search, and A* its longest.
    fn random_queries(&self) -> Vec<[Tile; 2]> {
        let map = self.map();
        let mut routes = Routes::new();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        let queries = std::iter::repeat_with(|| {
            [(); 2].map(|()| self.size.map(|side| rng.random_range(0..side)))
        });
        queries
            .filter(|&[from, to]| routes.find(&map, middle(from), middle(to)).is_some())
            .take(600)
            .collect()
    }

    fn is_free(&self, [x, y]: Tile) -> bool {
        let [width, height] = self.size;
        x < width && y < height && !self.walls[usize::from(y) * usize::from(width) + usize::from(x)]
    }

    /// Eight ways without cutting corners, with whole costs, the exact heuristic and no allocation
    /// for the neighbours.
    fn astar(&self, [from, to]: [Tile; 2]) -> u32 {
        const STEPS: [[i16; 2]; 8] = [
            [1, 0],
            [-1, 0],
            [0, 1],
            [0, -1],
            [1, 1],
            [-1, 1],
            [1, -1],
            [-1, -1],
        ];
        let neighbours = |&[x, y]: &Tile| {
            STEPS.iter().filter_map(move |&[across, down]| {
                let next = [x.wrapping_add_signed(across), y.wrapping_add_signed(down)];
                if across == 0 || down == 0 {
                    return self.is_free(next).then_some((next, 70));
                }
                (self.is_free(next) && self.is_free([next[0], y]) && self.is_free([x, next[1]]))
                    .then_some((next, 99))
            })
        };
        let estimate = |at: &Tile| {
            let [across, down] = [0, 1].map(|axis| u32::from(at[axis].abs_diff(to[axis])));
            70 * across.max(down) + 29 * across.min(down)
        };
        astar(&from, neighbours, estimate, |&at| at == to)
            .unwrap()
            .1
    }
}
