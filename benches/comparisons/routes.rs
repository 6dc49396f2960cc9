//! Routes on a `Map`, against A* over the same tiles: the `pathfinding` crate's, and one on arrays.
//!
//! `WANDER_MAPS` may name a folder of Moving AI `.map` and `.map.scen` files, for a row each.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::{Path, PathBuf};

use benches::{Measurement, Report, Side, Turns};
use pathfinding::prelude::astar;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use wander::{Map, Routes};

type Tile = [u16; 2];
type Query = [Tile; 2];

const SIDE: u16 = 512;
const QUERIES_PER_TURN: usize = 20;
const TILES_PER_TURN: usize = 10;
const BASELINE: &str = "a route from pathfinding 4";
const BY_HAND: &str = "a hand-written A* on arrays";

/// The costs of a step. Their ratio is close to the square root of 2.
const STRAIGHT: u32 = 70;
const DIAGONAL: u32 = 99;

pub fn rows(report: &mut Report) {
    report.table("Routes", &["town", "rooms", "rubble"]);
    let kinds = ["town", "rooms", "rubble"];
    report.row("a route", BASELINE, kinds, |kind| {
        let grid = Grid::generate(kind);
        find(&grid, &grid.random_queries(), |query| grid.astar(query))
    });
    report.row("a route", BY_HAND, kinds, |kind| {
        let grid = Grid::generate(kind);
        let mut search = Search::new(&grid);
        find(&grid, &grid.random_queries(), |query| search.length(query))
    });
    report.row("building the map", BASELINE, kinds, |kind| {
        let grid = Grid::generate(kind);
        prepare(&grid, Side::new(1, None, |map| *map = Some(grid.map())))
    });
    report.row("changing a tile", BASELINE, kinds, |kind| {
        let grid = Grid::generate(kind);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
        // Each tile is changed back, so that the routes stay those of the grid.
        let change = |map: &mut Option<Map>| {
            let map = map.as_mut().unwrap();
            for _ in 0..TILES_PER_TURN {
                let tile = [(); 2].map(|()| rng.random_range(0..SIDE).into());
                let was_wall = map.is_wall(tile);
                map.set_wall(tile, !was_wall).unwrap();
                assert_ne!(map.is_wall(tile), was_wall);
                map.set_wall(tile, was_wall).unwrap();
            }
        };
        prepare(
            &grid,
            Side::new(2 * TILES_PER_TURN, Some(grid.map()), change),
        )
    });

    report.table("Routes on Moving AI maps", &["ratio"]);
    for file in map_files() {
        let work = format!("a route on `{}`", file.file_stem().unwrap().display());
        report.single(&work, BASELINE, || find_on_file(&file));
    }
}

fn find(grid: &Grid, queries: &[Query], baseline: impl FnMut(Query) -> f32) -> Measurement {
    let map = grid.map();
    let mut routes = Routes::new();
    Turns(30).compare(
        answering(queries, |query| route_length(&mut routes, &map, query)),
        answering(queries, baseline),
        |ours, theirs| assert_as_short(ours, theirs),
    )
}

/// A* has nothing to prepare, so work on the map is measured in its routes.
fn prepare(grid: &Grid, ours: Side<Option<Map>, impl FnMut(&mut Option<Map>)>) -> Measurement {
    let queries = grid.random_queries();
    let baseline = answering(&queries, |query| grid.astar(query));
    Turns(9).compare(ours, baseline, |map, theirs| {
        let map = map.as_ref().unwrap();
        let mut routes = Routes::new();
        let asked = queries.iter().cycle().take(theirs.len());
        let ours: Vec<f32> = asked
            .map(|&query| route_length(&mut routes, map, query))
            .collect();
        assert_as_short(&ours, theirs);
    })
}

/// Answers the next few queries in each turn, and keeps the lengths of the routes.
fn answering(
    queries: &[Query],
    mut length: impl FnMut(Query) -> f32,
) -> Side<Vec<f32>, impl FnMut(&mut Vec<f32>)> {
    let mut queries = queries.iter().cycle();
    Side::new(QUERIES_PER_TURN, Vec::new(), move |lengths| {
        let batch = queries.by_ref().take(QUERIES_PER_TURN);
        lengths.extend(batch.map(|&query| length(query)));
    })
}

/// Our routes are pulled tight, so they may be somewhat shorter than those from tile to tile.
fn assert_as_short(ours: &[f32], theirs: &[f32]) {
    assert_eq!(ours.len(), theirs.len());
    for (&ours, &theirs) in ours.iter().zip(theirs) {
        assert!(
            (0.7 * theirs..=1.01 * theirs).contains(&ours),
            "{ours} against {theirs}"
        );
    }
}

/// In tiles.
fn route_length(routes: &mut Routes, map: &Map, [from, to]: Query) -> f32 {
    let mut here = middle(from);
    let corners = routes.find(map, here, middle(to)).unwrap();
    let legs = corners.iter().map(|&[x, y]| {
        let [from_x, from_y] = std::mem::replace(&mut here, [x, y]);
        (x - from_x).hypot(y - from_y)
    });
    legs.sum::<f32>() / map.tile_size()
}

fn find_on_file(file: &Path) -> Measurement {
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
    find(&grid, &queries, |query| grid.astar(query))
}

fn map_files() -> Vec<PathBuf> {
    let folder = std::env::var_os("WANDER_MAPS");
    let entries = folder
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path());
    let maps = paths.filter(|path| path.extension().is_some_and(|it| it == "map"));
    let mut maps: Vec<PathBuf> = maps.collect();
    maps.sort();
    maps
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
    fn random_queries(&self) -> Vec<Query> {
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
        x < width && y < height && !self.walls[self.index([x, y])]
    }

    fn index(&self, [x, y]: Tile) -> usize {
        usize::from(y) * usize::from(self.size[0]) + usize::from(x)
    }

    /// The tiles that one step leads to, each with its cost: eight ways, without cutting corners.
    fn neighbours(&self, [x, y]: Tile) -> impl Iterator<Item = (Tile, u32)> {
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
        STEPS.iter().filter_map(move |&[across, down]| {
            let next = [x.wrapping_add_signed(across), y.wrapping_add_signed(down)];
            if across == 0 || down == 0 {
                return self.is_free(next).then_some((next, STRAIGHT));
            }
            (self.is_free(next) && self.is_free([next[0], y]) && self.is_free([x, next[1]]))
                .then_some((next, DIAGONAL))
        })
    }

    /// Gives the length in tiles.
    fn astar(&self, [from, to]: Query) -> f32 {
        let neighbours = |&at: &Tile| self.neighbours(at);
        let (_, cost) = astar(&from, neighbours, |&at| estimate(at, to), |&at| at == to).unwrap();
        in_tiles(cost)
    }
}

/// The cost of the way if no wall were in it.
fn estimate(from: Tile, to: Tile) -> u32 {
    let [across, down] = [0, 1].map(|axis| u32::from(from[axis].abs_diff(to[axis])));
    STRAIGHT * across.max(down) + (DIAGONAL - STRAIGHT) * across.min(down)
}

#[expect(clippy::cast_precision_loss, reason = "far below 2^24")]
fn in_tiles(cost: u32) -> f32 {
    cost as f32 / STRAIGHT as f32
}

/// A* as a game would write it for a grid: it hashes nothing, and keeps its memory between routes.
struct Search<'a> {
    grid: &'a Grid,
    visits: Vec<Visit>,
    /// A key's high half is the estimate of the whole cost. Its low half is the part that is still
    /// to go, so that a tie goes to the tile nearer the goal.
    open: BinaryHeap<Reverse<(u64, Tile)>>,
    route: Vec<Tile>,
    /// How many searches there have been.
    count: u32,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The search that wrote this, so that none has to clear the array.
    search: u32,
    cost: u32,
    came_from: Tile,
}

impl<'a> Search<'a> {
    fn new(grid: &'a Grid) -> Self {
        Self {
            grid,
            visits: vec![Visit::default(); grid.walls.len()],
            open: BinaryHeap::new(),
            route: Vec::new(),
            count: 0,
        }
    }

    /// Finds the route, and gives its length in tiles.
    fn length(&mut self, [from, to]: Query) -> f32 {
        let grid = self.grid;
        self.count += 1;
        self.open.clear();
        self.reach(from, from, 0, to);
        loop {
            let Reverse((key, at)) = self.open.pop().unwrap();
            let cost = self.visits[grid.index(at)].cost;
            if at == to {
                self.trace_back(from, to);
                return in_tiles(cost);
            }
            // Else a cheaper way to this tile was found since, and has had its turn.
            if key >> 32 == u64::from(cost + estimate(at, to)) {
                for (next, step) in grid.neighbours(at) {
                    self.reach(next, at, cost + step, to);
                }
            }
        }
    }

    #[inline]
    fn reach(&mut self, tile: Tile, came_from: Tile, cost: u32, goal: Tile) {
        let search = self.count;
        let visit = &mut self.visits[self.grid.index(tile)];
        if visit.search != search || cost < visit.cost {
            *visit = Visit {
                search,
                cost,
                came_from,
            };
            let to_go = estimate(tile, goal);
            let key = u64::from(cost + to_go) << 32 | u64::from(to_go);
            self.open.push(Reverse((key, tile)));
        }
    }

    fn trace_back(&mut self, from: Tile, mut at: Tile) {
        self.route.clear();
        while at != from {
            self.route.push(at);
            at = self.visits[self.grid.index(at)].came_from;
        }
        std::hint::black_box(&self.route);
    }
}
