//! The map as the game sees it.

use core::fmt;

use glam::DVec2;

use super::floor::{Floor, Room};
use super::grid::{Cell, Grid, Span};
use super::islands::Islands;
use super::sight::cell_at;
use super::subgoals::Subgoals;
use crate::dice::scramble;
use crate::error::check;
use crate::point::{narrow, widen};
use crate::{Error, Fault, limits};

/// The skin as a share of the largest coordinate: at least four steps of an `f32`.
const SKIN: f64 = 4.0 * f32::EPSILON as f64;
/// In tiles. With a thicker skin a body would no longer keep its distance from the walls.
const THICKEST_SKIN: f64 = 1.0 / 16.0;

/// Square tiles, each free or a wall, and the size of the bodies that walk among them. Needs the
/// `alloc` feature.
///
/// Tile `[x, y]` reaches from `origin + [x, y] * tile_size` to the next. All outside the map is wall.
///
/// ```
/// use core::time::Duration;
/// use wander::{Hooks, Map, Routes, Wander};
///
/// let map = Map::from_fn([40, 30], 16.0, |x, y| x == 20 && y != 3)?.with_radius(5.0)?;
/// let mut routes = Routes::new();
///
/// let wander = Wander::default();
/// let mut npc = wander.spawn([100.0, 200.0], 1);
/// npc.go_to(&wander, [500.0, 200.0])?;
/// npc.update_with(&wander, Duration::from_secs(2), Hooks::new().map(&map, &mut routes));
/// assert!(npc.position()[1] < 80.0); // in the doorway
/// # Ok::<(), wander::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Map {
    tile_size: f32,
    origin: [f32; 2],
    radius: f32,
    /// A hash of which tiles are walls.
    walls_hash: u64,
    pub(crate) floor: Floor,
    pub(crate) subgoals: Subgoals,
    pub(crate) islands: Islands,
}

impl Map {
    /// A map of `size` columns and rows, which asks `is_wall(column, row)` once for each tile. Its
    /// origin is `[0.0, 0.0]`, and its bodies are points.
    ///
    /// # Errors
    ///
    /// The map has no tiles or [too many](limits::TILES), or the tile size is not above zero or
    /// takes the map beyond [the limit](limits::MAGNITUDE).
    pub fn from_fn(
        size: [usize; 2],
        tile_size: f32,
        mut is_wall: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, Error> {
        if size.contains(&0) {
            return Err(Error::new("size", Fault::NotPositive));
        }
        if size[0].max(size[1]) > limits::MAP_SIDE || size[0] * size[1] > limits::TILES {
            return Err(Error::new("size", Fault::TooManyTiles));
        }
        let size = size.map(|side| side as i32);
        check::positive("tile_size", tile_size)?;
        let skin = skin("tile_size", size, tile_size, [0.0; 2])?;

        let mut walls = Grid::full(size);
        let mut walls_hash = 0;
        for cell @ [x, y] in walls.inside().cells() {
            if is_wall(x as usize - 1, y as usize - 1) {
                walls_hash ^= hash(cell);
            } else {
                walls.set(cell, false);
            }
        }
        let mut floor = Floor::new(walls);
        floor.set_body(0.0, skin);
        let mut subgoals = Subgoals::none(size);
        subgoals.repair(&floor.closed, floor.closed.inside());
        let islands = Islands::new(&floor.closed);
        Ok(Self {
            tile_size,
            origin: [0.0; 2],
            radius: 0.0,
            walls_hash,
            floor,
            subgoals,
            islands,
        })
    }

    /// Keeps the centre of every body `radius` from the walls, along both axes. So a body passes
    /// any gap that is twice that wide. Bodies of another size need a map of their own.
    ///
    /// # Errors
    ///
    /// The radius is negative, not finite, or [too many tiles](limits::RADIUS_TILES).
    pub fn with_radius(mut self, radius: f32) -> Result<Self, Error> {
        self.radius = check::not_negative("radius", radius)?;
        if self.radius_in_tiles() > limits::RADIUS_TILES as f64 {
            return Err(Error::new("radius", Fault::BodyTooWide));
        }
        let changed = self
            .floor
            .set_body(self.radius_in_tiles(), self.floor.skin());
        if let Some(cells) = changed {
            self.repair(cells);
        }
        Ok(self)
    }

    /// Puts the lowest corner of tile `[0, 0]` at `origin`.
    ///
    /// # Errors
    ///
    /// The point is not finite, beyond [the limit](limits::MAGNITUDE), or so far out that an `f32`
    /// is too coarse for tiles of this size.
    pub fn with_origin(mut self, origin: impl Into<[f32; 2]>) -> Result<Self, Error> {
        self.origin = check::point("origin", origin.into())?;
        let skin = skin(
            "origin",
            self.floor.walls.inside().high,
            self.tile_size,
            self.origin,
        )?;
        self.floor.set_body(self.radius_in_tiles(), skin);
        Ok(self)
    }

    /// Closes or opens a tile, such as a door. Whoever was to walk through it looks for another way
    /// by their next corner, and a body that it closed on steps out when it next walks.
    ///
    /// # Errors
    ///
    /// The tile is not on the map.
    pub fn set_wall(&mut self, tile: [usize; 2], is_wall: bool) -> Result<(), Error> {
        let size = self.size();
        let cell = self
            .cell(tile)
            .ok_or(Error::new("tile", Fault::OffTheMap { size }))?;
        if self.floor.walls.get(cell) != is_wall {
            self.walls_hash ^= hash(cell);
            let changed = self.floor.set_wall(cell, is_wall);
            self.repair(changed);
        }
        Ok(())
    }

    /// Whether a tile is a wall, or not on the map.
    #[must_use]
    pub fn is_wall(&self, tile: [usize; 2]) -> bool {
        self.cell(tile)
            .is_none_or(|cell| self.floor.walls.get(cell))
    }

    /// The column and row of the tile under `point`, if that is on the map.
    #[must_use]
    pub fn tile_at(&self, point: impl Into<[f32; 2]>) -> Option<[usize; 2]> {
        let tiles = (widen(point.into()) - widen(self.origin)) / f64::from(self.tile_size);
        let tile = tiles.to_array().map(|at| at as usize);
        (tiles.cmpge(DVec2::ZERO).all() && self.cell(tile).is_some()).then_some(tile)
    }

    /// Whether a body can walk straight from one point to the other. Give the same point twice to
    /// ask whether a body fits there.
    #[must_use]
    pub fn is_clear(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> bool {
        let [from, to] = [from.into(), to.into()].map(|point| self.onto_floor(widen(point)));
        self.floor.is_clear(from, to, Room::Walk)
    }

    /// How much of a push by `offset` a body at `position` can take, as it slides along the walls.
    /// Pass the answer to [`nudge`](crate::Wanderer::nudge). For a body that overlaps a wall it
    /// includes the way out, and for a number that is not finite it is zero.
    #[must_use]
    pub fn slide(&self, position: impl Into<[f32; 2]>, offset: impl Into<[f32; 2]>) -> [f32; 2] {
        let position = widen(position.into());
        narrow(
            self.pushed(position, widen(offset.into()))
                .map_or(DVec2::ZERO, |to| to - position),
        )
    }

    /// The columns and rows.
    #[must_use]
    pub fn size(&self) -> [usize; 2] {
        self.floor.walls.inside().high.map(|side| side as usize)
    }

    /// The side of a tile.
    #[must_use]
    pub const fn tile_size(&self) -> f32 {
        self.tile_size
    }

    /// See [`with_origin`](Self::with_origin).
    #[must_use]
    pub const fn origin(&self) -> [f32; 2] {
        self.origin
    }

    /// See [`with_radius`](Self::with_radius).
    #[must_use]
    pub const fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether a way joins two points of the floor at which a body fits.
    pub(crate) fn are_joined(&self, one: DVec2, other: DVec2) -> bool {
        self.islands.are_joined(cell_at(one), cell_at(other))
    }

    /// For each axis, whether a body is in or at the mouth of a passage that runs along it, and is
    /// too narrow for two whose centres are `diameter` apart.
    pub(crate) fn passages_at(&self, position: DVec2, diameter: f64) -> [bool; 2] {
        let point = self.onto_floor(position);
        let width = diameter / f64::from(self.tile_size);
        [0, 1].map(|axis| {
            let probes = [0.0, 0.5, -0.5].map(|share| point + DVec2::AXES[axis] * share * width);
            probes
                .iter()
                .any(|&probe| self.floor.is_in_gap(probe, 1 - axis, width))
        })
    }

    /// Where a push takes a body, unless it is lost deep in a wall.
    pub(crate) fn pushed(&self, position: DVec2, offset: DVec2) -> Option<DVec2> {
        let from = self.onto_floor(position);
        let tiles = offset / f64::from(self.tile_size);
        if !from.is_finite() || !tiles.is_finite() {
            None
        } else if offset == DVec2::ZERO && self.floor.fits(from, Room::Walk) {
            Some(position)
        } else {
            // No push can take it further than across the map.
            let tiles = tiles.clamp_length_max(2.0 * limits::MAP_SIDE as f64);
            Some(self.off_floor(self.floor.slide(from, tiles)?))
        }
    }

    #[inline]
    pub(crate) fn onto_floor(&self, point: DVec2) -> DVec2 {
        (point - widen(self.origin)) / f64::from(self.tile_size) + self.floor.shift()
    }

    #[inline]
    pub(crate) fn off_floor(&self, point: DVec2) -> DVec2 {
        (point - self.floor.shift()) * f64::from(self.tile_size) + widen(self.origin)
    }

    /// A hash of all that a walk depends on.
    pub(crate) fn fingerprint(&self) -> u64 {
        let numbers = [self.tile_size, self.radius, self.origin[0], self.origin[1]];
        let start = scramble(self.walls_hash) ^ hash(self.floor.walls.inside().high);
        numbers.iter().fold(start, |hash, number| {
            scramble(hash ^ u64::from(number.to_bits()))
        })
    }

    fn repair(&mut self, changed: Span) {
        self.subgoals.repair(&self.floor.closed, changed);
        self.islands = Islands::new(&self.floor.closed);
    }

    fn radius_in_tiles(&self) -> f64 {
        f64::from(self.radius) / f64::from(self.tile_size)
    }

    fn cell(&self, [x, y]: [usize; 2]) -> Option<Cell> {
        let [width, height] = self.size();
        (x < width && y < height).then(|| [x as i32 + 1, y as i32 + 1])
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map")
            .field("size", &self.size())
            .field("tile_size", &self.tile_size)
            .field("origin", &self.origin)
            .field("radius", &self.radius)
            .finish_non_exhaustive()
    }
}

/// The tiles by which to stay further from walls than asked, so that no position rounds into one.
fn skin(name: &'static str, size: Cell, tile_size: f32, origin: [f32; 2]) -> Result<f64, Error> {
    let far_corner = widen(origin) + DVec2::from(size.map(f64::from)) * f64::from(tile_size);
    let largest = far_corner.abs().max(widen(origin).abs()).max_element();
    check::number(name, largest as f32)?;
    // An `f32` has no finer steps near zero than at its smallest normal number.
    let skin = largest.max(f32::MIN_POSITIVE.into()) * SKIN / f64::from(tile_size);
    if skin > THICKEST_SKIN {
        return Err(Error::new(name, Fault::TooCoarse));
    }
    Ok(skin)
}

fn hash([x, y]: Cell) -> u64 {
    scramble((x as u64) << 32 | y as u64)
}
