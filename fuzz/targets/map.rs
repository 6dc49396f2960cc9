//! A tile map, and then doors, routes, pushes and a walk on it.

#![no_main]

use std::time::Duration;

use arbitrary::Arbitrary;
use wander::{Error, Hooks, Map, Routes, Wander};

#[derive(Arbitrary, Debug)]
struct Level {
    size: [u8; 2],
    tile_size: Amount,
    radius: Amount,
    origin: [Amount; 2],
    doors: [[u8; 2]; 3],
    trips: [[[Amount; 2]; 2]; 3],
    /// One bit for each tile, repeated until the map is full.
    walls: Vec<u8>,
}

/// Mostly a number that fits a map, since few of all `f32` do.
#[derive(Arbitrary, Clone, Copy, Debug)]
enum Amount {
    Halves(u8),
    Fine(u16),
    Any(f32),
}

impl Amount {
    fn get(self) -> f32 {
        match self {
            Self::Halves(count) => f32::from(count) / 2.0,
            Self::Fine(count) => f32::from(count) / 512.0,
            Self::Any(value) => value,
        }
    }
}

/// Past 64, where a row of tiles needs a second word.
const LONGEST_SIDE: u8 = 70;

impl Level {
    fn size(&self) -> [usize; 2] {
        self.size.map(|side| usize::from(side % (LONGEST_SIDE + 1)))
    }

    fn is_wall(&self, x: usize, y: usize) -> bool {
        let tile = y * self.size()[0] + x;
        !self.walls.is_empty() && self.walls[tile / 8 % self.walls.len()] >> (tile % 8) & 1 == 1
    }

    fn map(&self, is_wall: impl FnMut(usize, usize) -> bool) -> Result<Map, Error> {
        Map::from_fn(self.size(), self.tile_size.get(), is_wall)?
            .with_radius(self.radius.get())?
            .with_origin(self.origin.map(Amount::get))
    }
}

libfuzzer_sys::fuzz_target!(|level: Level| {
    if let Ok(map) = level.map(|x, y| level.is_wall(x, y)) {
        run(&level, map);
    }
});

fn run(level: &Level, mut map: Map) {
    for door in level.doors.map(|door| door.map(usize::from)) {
        let is_on_map = door[0] < map.size()[0] && door[1] < map.size()[1];
        assert_eq!(map.set_wall(door, !map.is_wall(door)).is_ok(), is_on_map);
    }
    // A game that loads a save builds the map anew, and must get the same routes.
    let rebuilt = level.map(|x, y| map.is_wall([x, y])).unwrap();

    let mut routes = Routes::new();
    for trip in level.trips {
        let [from, to] =
            trip.map(|point| [0, 1].map(|axis| map.origin()[axis] + point[axis].get()));
        let route = routes.find(&map, from, to).map(<[_]>::to_vec);
        assert_eq!(route.as_deref(), routes.find(&rebuilt, from, to));
        for line in route.iter().flat_map(|corners| corners.windows(2)) {
            assert!(map.is_clear(line[0], line[1]), "a route crosses a wall");
        }
        assert!(map.slide(from, to).iter().all(|at| at.is_finite()));
        if map.is_clear(from, from) {
            walk(&map, &mut routes, from, to);
        }
    }
}

fn walk(map: &Map, routes: &mut Routes, from: [f32; 2], to: [f32; 2]) {
    let wander = Wander::default();
    let mut npcs = [wander.spawn(from, 1); 3];
    // A point may be refused.
    _ = npcs[0].go_to(&wander, to);
    _ = npcs[1].flee(&wander, to, 60.0);
    for mut npc in npcs {
        for millis in [16, 100, 300, 700] {
            let hooks = Hooks::new().map(map, routes);
            npc.update_with(&wander, Duration::from_millis(millis), hooks);
            let tile = map.tile_at(npc.position());
            assert!(tile.is_some_and(|tile| !map.is_wall(tile)), "in a wall");
        }
    }
}
