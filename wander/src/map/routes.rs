//! From the cells that a search finds to the corners that a body walks.

use alloc::vec::Vec;
use core::fmt;

use glam::DVec2;

use super::floor::{Floor, Room};
use super::grid::Cell;
use super::refuge::Flood;
use super::search::Search;
use super::sight::{cell_at, centre};
use super::subgoals::{corners_at, octile};
use super::tiles::Map;
use crate::point::{narrow, widen};

/// The scratch memory for finding routes. Keep one for each thread. Needs the `alloc` feature.
///
/// Its first use on a map makes room for any search of that map, and then it does not allocate.
/// No answer depends on what it was used for before, so it is no part of a save or a snapshot.
#[derive(Default)]
pub struct Routes {
    search: Search,
    flood: Flood,
    /// The path, from the goal backwards.
    cells: Vec<Cell>,
    corners: Vec<[f32; 2]>,
}

impl Routes {
    /// Allocates nothing yet.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// The corners of a route for one of the map's bodies: `from` is left out, and the last is `to`.
    ///
    /// Its lines run at any angle, and it is no longer than the shortest eight-way path over the
    /// tiles. If `to` is too near a wall for the body, the route ends as near as the body gets. If
    /// `from` is, the first corner is a step away from that wall.
    ///
    /// `None` if either point is in a wall, off the map or not finite, or no way joins them.
    ///
    /// ```
    /// # use wander::{Map, Routes};
    /// let map = Map::from_fn([3, 3], 10.0, |x, y| x == 1 && y < 2)?.with_radius(5.0)?;
    /// let mut routes = Routes::new();
    /// let corners = routes.find(&map, [5.0, 5.0], [25.0, 5.0]);
    /// assert_eq!(corners, Some(&[[5.0, 25.0], [25.0, 25.0], [25.0, 5.0]][..]));
    /// # Ok::<(), wander::Error>(())
    /// ```
    pub fn find(
        &mut self,
        map: &Map,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
    ) -> Option<&[[f32; 2]]> {
        let from = map.onto_floor(widen(from.into()));
        self.reserve(map);
        let start = map.floor.beside(from)?;
        self.find_first(map, [from, start], to.into(), usize::MAX)
    }

    /// The first `count` corners of a route for a body that may be in a wall.
    pub(crate) fn plan(
        &mut self,
        map: &Map,
        from: DVec2,
        to: [f32; 2],
        count: usize,
    ) -> Option<&[[f32; 2]]> {
        let from = map.onto_floor(from);
        let start = map.floor.escape(from)?;
        self.find_first(map, [from, start], to, count)
    }

    /// The best place for a body at `from` to be `distance` from `threat`, unless it is lost deep
    /// in a wall.
    pub(crate) fn refuge(
        &mut self,
        map: &Map,
        from: DVec2,
        threat: DVec2,
        distance: f64,
    ) -> Option<DVec2> {
        let from = map.floor.escape(map.onto_floor(from))?;
        let tiles = distance / f64::from(map.tile_size());
        Some(
            map.off_floor(self.flood.refuge(
                &map.floor.closed,
                from,
                map.onto_floor(threat),
                tiles,
            )),
        )
    }

    /// Comes before `plan` and `refuge`.
    pub(crate) fn reserve(&mut self, map: &Map) {
        self.search.reserve(&map.subgoals);
        self.flood.reserve(&map.floor.closed);
        self.cells.clear();
        self.cells.reserve(self.search.capacity() + 2);
        self.corners.clear();
        self.corners.reserve(self.search.capacity() + 4);
    }

    /// `start` is the place nearest to `from` where the body fits.
    fn find_first(
        &mut self,
        map: &Map,
        [from, start]: [DVec2; 2],
        to: [f32; 2],
        count: usize,
    ) -> Option<&[[f32; 2]]> {
        let floor = &map.floor;
        let asked = map.onto_floor(widen(to));
        let goal = floor.beside(asked)?;
        self.cells.clear();
        self.corners.clear();
        if !floor.is_clear(start, goal, Room::Plan) {
            self.find_cells(map, [start, goal].map(cell_at))?;
        }

        let step_out = (start != from).then_some(start);
        let corners = step_out
            .into_iter()
            .chain(taut(floor, start, &self.cells, goal));
        let last = if goal == asked {
            to
        } else {
            narrow(map.off_floor(goal))
        };
        let corners = corners
            .map(|corner| narrow(map.off_floor(corner)))
            .chain([last]);
        self.corners.extend(corners.take(count));
        Some(&self.corners)
    }

    fn find_cells(&mut self, map: &Map, ends @ [start, goal]: [Cell; 2]) -> Option<()> {
        if !map.islands.are_joined(start, goal) {
            return None;
        }
        // Cells that see each other may have no subgoal between them, and then the graph holds only
        // detours. But if it has a path that is none, its corners make a tighter route.
        let is_in_sight = map.floor.is_clear(centre(start), centre(goal), Room::Plan);
        let longest = if is_in_sight {
            octile(start, goal)
        } else {
            u32::MAX
        };
        self.cells.push(goal);
        let is_found = self.search.run(
            &map.subgoals,
            &map.floor.closed,
            ends,
            longest,
            &mut self.cells,
        );
        self.cells.push(start);
        (is_found || is_in_sight).then_some(())
    }
}

impl fmt::Debug for Routes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Routes").finish_non_exhaustive()
    }
}

/// Pulls a path tight: it skips each cell that it can, and moves the others up to the wall that
/// they turn round. `cells` run from the goal backwards, and each is in sight of the next.
fn taut(floor: &Floor, start: DVec2, cells: &[Cell], goal: DVec2) -> impl Iterator<Item = DVec2> {
    let mut last = start;
    (0..cells.len()).rev().filter_map(move |index| {
        let next = index
            .checked_sub(1)
            .map_or(goal, |next| centre(cells[next]));
        if floor.is_clear(last, next, Room::Plan) {
            return None;
        }
        let middle = centre(cells[index]);
        let inwards = (last - middle).normalize_or_zero() + (next - middle).normalize_or_zero();
        let corners = corners_at(&floor.closed, cells[index]).map(centre);
        let inner = corners.max_by(|a, b| a.dot(inwards).total_cmp(&b.dot(inwards)));
        let length = |by: DVec2| last.distance(by) + by.distance(next);
        let is_better = |&by: &DVec2| {
            length(by) < length(middle)
                && floor.is_clear(last, by, Room::Plan)
                && floor.is_clear(by, next, Room::Plan)
        };
        last = inner
            .map(|corner| middle + corner * floor.play())
            .filter(is_better)
            .unwrap_or(middle);
        Some(last)
    })
}
