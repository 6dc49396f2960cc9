//! Where the centre of a body may be.
//!
//! A body needs a square block of free tiles, `side` across. Cell `[x, y]` stands for the block
//! whose lowest tile is `[x - 1, y - 1]`, and is closed if that holds a wall. Points here are in
//! tiles, shifted so that a body in the middle of its block is at its cell. That turns a body of
//! any size among tiles into a point among cells.

use glam::DVec2;

use super::grid::{Cell, Grid, Span};
use super::sight::{self, cell_at, centre};

/// How far from a wall to look for room, in tiles beyond the body's own width.
const FURTHEST_ESCAPE: i32 = 16;

/// In tiles: more than the rounding of an `f64` on the largest map, and less than any skin.
const TIE_BREAK: f64 = 1e-9;

/// How many skins nearer to a wall than a corner something may be. Each stage of making a walk
/// allows one more than the last, so that rounding never makes it refuse what that one made.
#[derive(Clone, Copy)]
pub(crate) enum Room {
    /// To accept a line for a route.
    Plan = 1,
    /// To go on walking a leg.
    Walk = 2,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Floor {
    pub(crate) walls: Grid,
    pub(crate) closed: Grid,
    side: i32,
    /// In tiles, like the skin.
    radius: f64,
    skin: f64,
    /// How far around it a closed cell bars corners: the radius and three skins, unless the body
    /// fills its block.
    reach: f64,
}

impl Floor {
    /// A floor for a body with no size. Its skin has yet to be set.
    pub(crate) fn new(walls: Grid) -> Self {
        Self {
            closed: walls.clone(),
            walls,
            side: 1,
            radius: 0.0,
            skin: 0.0,
            reach: 0.5,
        }
    }

    /// Returns the cells that changed, if any did.
    pub(crate) fn set_body(&mut self, radius: f64, skin: f64) -> Option<Span> {
        // A body as wide as a door fits it, whichever way the two sizes were rounded.
        let side = (libm::ceil(2.0 * radius * (1.0 - f64::from(f32::EPSILON))) as i32).max(1);
        self.radius = radius;
        self.skin = skin;
        self.reach = (1.0 - f64::from(side) / 2.0 + radius + 3.0 * skin).min(1.0);
        (core::mem::replace(&mut self.side, side) != side).then(|| self.close(self.walls.inside()))
    }

    /// Returns the cells that may have changed.
    pub(crate) fn set_wall(&mut self, tile: Cell, is_wall: bool) -> Span {
        self.walls.set(tile, is_wall);
        self.close(Span {
            low: tile.map(|at| (at + 1 - self.side).max(1)),
            high: tile,
        })
    }

    fn close(&mut self, cells: Span) -> Span {
        for cell @ [x, y] in cells.cells() {
            // The border ends this before it leaves the grid.
            let mut rows = y..y + self.side;
            self.closed.set(
                cell,
                rows.any(|row| self.walls.along(0).any(row, x, x + self.side - 1)),
            );
        }
        cells
    }

    /// Where the map's lowest corner lies, on either axis.
    pub(crate) fn shift(&self) -> f64 {
        1.0 - f64::from(self.side) / 2.0
    }

    pub(crate) const fn skin(&self) -> f64 {
        self.skin
    }

    #[inline]
    fn reach(&self, room: Room) -> f64 {
        self.reach - self.skin * f64::from(room as u8)
    }

    /// How far from its cell a body can be on either axis, without leaving its block.
    #[inline]
    pub(crate) fn play(&self) -> f64 {
        1.0 - self.reach
    }

    #[inline]
    pub(crate) fn is_clear(&self, from: DVec2, to: DVec2, room: Room) -> bool {
        sight::is_line_clear(&self.closed, [from, to], self.reach(room))
    }

    pub(crate) fn is_triangle_clear(&self, corners: [DVec2; 3], room: Room) -> bool {
        sight::is_triangle_clear(&self.closed, corners, self.reach(room))
    }

    pub(crate) fn fits(&self, point: DVec2, room: Room) -> bool {
        self.is_clear(point, point, room)
    }

    /// The point itself if the body fits there. If it is on a free tile but too near a wall, the
    /// nearest place from which the body covers it.
    pub(crate) fn beside(&self, point: DVec2) -> Option<DVec2> {
        if self.fits(point, Room::Plan) {
            return Some(point);
        }
        let covers =
            |place: &DVec2| (*place - point).abs().max_element() <= self.radius + 4.0 * self.skin;
        self.is_on_free_tile(point)
            .then(|| self.nearest(point, self.side))?
            .filter(covers)
    }

    /// The point itself if the body fits there, or else the nearest place where it does. The way
    /// there crosses a wall only if it starts in one.
    pub(crate) fn escape(&self, point: DVec2) -> Option<DVec2> {
        if self.fits(point, Room::Plan) {
            return Some(point);
        }
        self.nearest(point, self.side + FURTHEST_ESCAPE)
    }

    /// Where a body gets to when it is pushed by `offset`, sliding along any wall.
    pub(crate) fn slide(&self, from: DVec2, offset: DVec2) -> Option<DVec2> {
        let mut at = self.escape(from)?;
        if self.is_clear(at, at + offset, Room::Plan) {
            return Some(at + offset);
        }
        // A tile at a time, or a long push would go round corners that it never meets.
        let steps = offset.abs().max_element() as u32 + 1;
        let stride = offset.abs() / f64::from(steps);
        for _ in 0..steps {
            let before = at;
            for axis in [0, 1] {
                let sign = 1.0_f64.copysign(offset[axis]);
                at[axis] += sign * self.room(at, axis, sign as i32).min(stride[axis]);
            }
            if at.distance_squared(before) < self.skin * self.skin {
                break;
            }
        }
        Some(at)
    }

    /// Whether a body that fits at `point` can move less than `width` along `axis`, wall to wall.
    pub(crate) fn is_in_gap(&self, point: DVec2, axis: usize, width: f64) -> bool {
        self.fits(point, Room::Plan)
            && self.room(point, axis, 1) + self.room(point, axis, -1) < width
    }

    /// How far a body that fits at `point` can move along `axis`, by a `step` of 1 or -1.
    fn room(&self, point: DVec2, axis: usize, step: i32) -> f64 {
        let wall = sight::first_in_the_way(&self.closed, point, axis, step, self.reach(Room::Plan));
        ((f64::from(wall) - point[axis]) * f64::from(step) - self.reach).max(0.0)
    }

    fn is_on_free_tile(&self, point: DVec2) -> bool {
        let tile = cell_at(self.among_tiles(point));
        self.walls.inside().contains(tile) && !self.walls.get(tile)
    }

    fn among_tiles(&self, point: DVec2) -> DVec2 {
        point + (0.5 - self.shift())
    }

    fn nearest(&self, point: DVec2, furthest: i32) -> Option<DVec2> {
        let is_in_wall = !self.is_on_free_tile(point);
        let start = self.among_tiles(point);
        // A point on the edge between two tiles belongs to the higher one, which must win a tie.
        let distance = |place: &DVec2| place.distance_squared(point + TIE_BREAK);
        let stays_off_walls = |place: DVec2| {
            is_in_wall
                || sight::is_line_clear(
                    &self.walls,
                    [start, self.among_tiles(place)],
                    0.5 - self.skin,
                )
        };
        let within = |cells: i32| {
            // Clamped so that growing it cannot overflow.
            let around = Span::of(cell_at(point.clamp(DVec2::splat(-1e6), DVec2::splat(1e6))));
            let open = around
                .grown(cells)
                .intersection(self.closed.inside())
                .cells();
            let places = open
                .filter(|&cell| !self.closed.get(cell))
                .flat_map(|cell| {
                    let held = point.clamp(centre(cell) - self.play(), centre(cell) + self.play());
                    [held.with_x(point.x), held.with_y(point.y), held]
                });
            places
                .filter(|&place| self.fits(place, Room::Plan) && stays_off_walls(place))
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        // Nearly always a body has only brushed a wall.
        let close_by = within(1).filter(|place| place.distance_squared(point) <= 1.0);
        close_by.or_else(|| within(furthest))
    }
}
