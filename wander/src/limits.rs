//! The limits on input and on the work of one update.

/// The largest size of any coordinate or setting. Below it no sum or product overflows.
pub const MAGNITUDE: f32 = 1e12;

/// The most corners of a polygon, those of its holes included.
pub const CORNERS: usize = 4096;

/// The most legs, each with its rest, that one update catches up on; a corner of a route counts as
/// half a leg. Past them it drops the remaining time,
/// and [`Outcome::is_cut_off`](crate::Outcome::is_cut_off) says so.
pub const LEGS_PER_UPDATE: usize = 4096;

/// The largest settings file that `Wander::parse` reads: a kilobyte for each corner.
pub const FILE_BYTES: usize = 4 << 20;

/// The most tiles of a map: 4,096 by 4,096.
pub const TILES: usize = 1 << 24;

/// The most tiles along one side of a map.
pub const MAP_SIDE: usize = 16_384;

/// The largest radius of a map's bodies, in tiles.
pub const RADIUS_TILES: usize = 32;

/// The most waypoints that [`follow`](crate::Wanderer::follow) takes.
pub const WAYPOINTS: usize = 16_384;
