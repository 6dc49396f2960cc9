//! Maps for the tests, with a plain model of each to judge the crate's answers by.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use wander::{Event, Hooks, Map, Outcome, Routes, Wander, Wanderer};

use crate::support::{FRAME, Point, Random, distance};

pub type Tile = [usize; 2];

pub struct Town {
    pub map: Map,
    walls: Vec<Vec<bool>>,
    pub routes: Routes,
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "the maps are small"
)]
impl Town {
    pub fn new(walls: Vec<Vec<bool>>, tile_size: f32, radius: f32, origin: Point) -> Self {
        let map = Map::from_fn([walls[0].len(), walls.len()], tile_size, |x, y| walls[y][x]);
        let map = map
            .unwrap()
            .with_radius(radius)
            .unwrap()
            .with_origin(origin)
            .unwrap();
        Self {
            map,
            walls,
            routes: Routes::new(),
        }
    }

    /// Tiles of 16 and bodies of 5.
    pub fn from_fn([width, height]: Tile, is_wall: impl Fn(usize, usize) -> bool) -> Self {
        let rows = (0..height).map(|y| (0..width).map(|x| is_wall(x, y)).collect());
        Self::new(rows.collect(), 16.0, 5.0, [0.0; 2])
    }

    /// Two halves of 20 by 30 tiles, and a door at `[20, 15]`.
    pub fn with_door() -> Self {
        Self::from_fn([41, 30], |x, y| x == 20 && y != 15)
    }

    /// Rubble and long walls, for bodies whose radius is one of `radii` tiles.
    pub fn random(random: &mut Random, radii: &[f32]) -> Self {
        let [width, height] = [random.pick(&[9, 24, 70]), random.pick(&[12, 24, 66])];
        let radius = random.pick(radii);
        let rubble = if radius > 0.5 {
            random.pick(&[0, 2])
        } else {
            random.pick(&[0, 3, 15, 30])
        };
        let mut row = || (0..width).map(|_| random.below(100) < rubble).collect();
        let mut walls: Vec<Vec<bool>> = (0..height).map(|_| row()).collect();
        for _ in 0..width * height / 100 {
            let [x, y] = [random.below(width), random.below(height)];
            let [across, down] = random.pick(&[[1, 0], [0, 1], [1, 1]]);
            for step in 0..random.below(12) {
                walls[(y + down * step) % height][(x + across * step) % width] = true;
            }
        }
        walls[..5].iter_mut().for_each(|row| row[..5].fill(false));
        let tile_size = random.pick(&[16.0, 16.0, 25.0, 7.3]);
        let origin = random.pick(&[[0.0; 2], [-333.3, 90.0]]);
        Self::new(walls, tile_size, radius * tile_size, origin)
    }

    pub fn set_wall(&mut self, [x, y]: Tile, is_wall: bool) {
        self.walls[y][x] = is_wall;
        self.map.set_wall([x, y], is_wall).unwrap();
    }

    pub fn rebuilt(&self) -> Map {
        Self::new(
            self.walls.clone(),
            self.map.tile_size(),
            self.map.radius(),
            self.map.origin(),
        )
        .map
    }

    pub fn any_tile(&self, random: &mut Random) -> Tile {
        self.map.size().map(|side| random.below(side))
    }

    /// The tiles across that a body needs.
    fn side(&self) -> usize {
        ((2.0 * self.map.radius() / self.map.tile_size() - 1e-4).ceil() as usize).max(1)
    }

    fn is_wall(&self, [x, y]: Tile) -> bool {
        self.walls
            .get(y)
            .and_then(|row| row.get(x))
            .is_none_or(|&wall| wall)
    }

    /// Whether a body fits the block of tiles that starts at this one.
    fn has_room(&self, [x, y]: Tile) -> bool {
        (0..self.side())
            .all(|down| (0..self.side()).all(|across| !self.is_wall([x + across, y + down])))
    }

    pub fn free_tile(&self, random: &mut Random) -> Tile {
        std::iter::repeat_with(|| self.any_tile(random))
            .find(|&tile| self.has_room(tile))
            .unwrap()
    }

    /// The middle of the block that starts at this tile.
    pub fn middle(&self, tile: Tile) -> Point {
        let at =
            |axis: usize| (tile[axis] as f32 + self.side() as f32 / 2.0) * self.map.tile_size();
        [0, 1].map(|axis| self.map.origin()[axis] + at(axis))
    }

    pub fn free_point(&self, random: &mut Random) -> Point {
        let middle = self.middle(self.free_tile(random));
        let play = self.side() as f32 / 2.0 * self.map.tile_size() - self.map.radius();
        middle.map(|at| at + random.between(-1.0, 1.0) * play * 0.99)
    }

    /// Dijkstra's search: the shortest eight-way path that cuts no corner.
    #[expect(clippy::needless_range_loop, reason = "they are coordinates")]
    pub fn shortest(&self, from: Tile, to: Tile) -> Option<f32> {
        let mut is_done = vec![vec![false; self.walls[0].len()]; self.walls.len()];
        let mut open = BinaryHeap::from([(Reverse(0_u64), from)]);
        while let Some((Reverse(cost), [x, y])) = open.pop() {
            if [x, y] == to {
                return Some(cost as f32 / 1e6 * self.map.tile_size());
            }
            if std::mem::replace(&mut is_done[y][x], true) {
                continue;
            }
            for next_x in x.saturating_sub(1)..=x + 1 {
                for next_y in y.saturating_sub(1)..=y + 1 {
                    let touched = [[next_x, next_y], [x, next_y], [next_x, y]];
                    if self.has_room(touched[0])
                        && !is_done[next_y][next_x]
                        && touched.iter().all(|&tile| self.has_room(tile))
                    {
                        let step = if next_x != x && next_y != y {
                            1_414_214
                        } else {
                            1_000_000
                        };
                        open.push((Reverse(cost + step), touched[0]));
                    }
                }
            }
        }
        None
    }

    /// A body that is just as wide as a gap may overlap its sides by rounding. No other may.
    pub fn overlaps_wall(&self, point: Point) -> bool {
        let tile_size = f64::from(self.map.tile_size());
        let radius = f64::from(self.map.radius()) / tile_size;
        let is_tight = self.side() as f64 - 2.0 * radius < 1e-3;
        let radius = if is_tight { radius - 2e-4 } else { radius };
        let [x, y] = [0, 1]
            .map(|axis| (f64::from(point[axis]) - f64::from(self.map.origin()[axis])) / tile_size);
        let tiles = |at: f64| (at - radius) as usize..=(at + radius) as usize;
        x.min(y) < radius || tiles(y).any(|y| tiles(x).any(|x| self.is_wall([x, y])))
    }

    /// The length of a route, which must be clear of walls.
    #[track_caller]
    pub fn measure(&self, mut from: Point, corners: &[Point]) -> f32 {
        let mut length = 0.0;
        for &to in corners {
            let steps = (distance(from, to) / self.map.tile_size() * 16.0)
                .ceil()
                .max(1.0);
            for step in 0..=steps as u16 {
                let point = [0, 1]
                    .map(|axis| from[axis] + (to[axis] - from[axis]) * f32::from(step) / steps);
                assert!(
                    !self.overlaps_wall(point),
                    "{point:?} between {from:?} and {to:?}"
                );
            }
            length += distance(from, to);
            from = to;
        }
        length
    }

    pub fn hooks(&mut self) -> Hooks<'_> {
        Hooks::new().map(&self.map, &mut self.routes)
    }

    pub fn events(&mut self, npc: &mut Wanderer, wander: &Wander, dt: Duration) -> Vec<Event> {
        let mut events = Vec::new();
        npc.update_with(
            wander,
            dt,
            self.hooks().on_event(&mut |event| events.push(event)),
        );
        events
    }

    /// An update that must end clear of the walls.
    #[track_caller]
    pub fn step(&mut self, npc: &mut Wanderer, wander: &Wander, dt: Duration) -> Outcome {
        let outcome = npc.update_with(wander, dt, self.hooks());
        assert!(
            !self.overlaps_wall(npc.position()) && !outcome.is_cut_off(),
            "{:?} {npc:?}",
            self.map
        );
        outcome
    }

    /// Updates by frames until an order ends, and returns whether it was carried out.
    #[track_caller]
    pub fn finish(&mut self, npc: &mut Wanderer, wander: &Wander) -> bool {
        for _ in 0..60_000 {
            let outcome = self.step(npc, wander, FRAME);
            if outcome.completed_order() || outcome.found_no_route() {
                return outcome.completed_order();
            }
        }
        panic!("the order never ended: {npc:?}");
    }
}

/// Radii in tiles: points, bodies that just fill a gap, and bodies of several tiles.
pub const RADII: [f32; 8] = [0.0, 0.3, 0.3, 0.49, 0.5, 0.6, 1.0, 1.3];
