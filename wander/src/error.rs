//! What is refused, and what is accepted with a warning.

use core::fmt;

use crate::limits;

/// A setting, position or order that was refused. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Error {
    /// The setting or argument at fault, such as `"speed"` or `"area.radius"`.
    pub name: &'static str,
    /// What is wrong with it.
    pub fault: Fault,
}

/// Why a value was refused.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fault {
    /// It is NaN or infinite.
    NotFinite,
    /// It is further from zero than [`limits::MAGNITUDE`].
    TooLarge,
    /// It is below zero.
    Negative,
    /// It is zero or below.
    NotPositive,
    /// A ring's inner radius is not below its outer radius.
    NoWidth,
    /// An outline or hole has fewer than three corners, or all of them lie on one line.
    NoSurface,
    /// A polygon has more than [`limits::CORNERS`] corners.
    TooManyCorners,
    /// Two edges of a polygon cross or touch.
    #[non_exhaustive]
    EdgesCross {
        /// The ends of each of the two edges.
        edges: [[[f32; 2]; 2]; 2],
    },
    /// A hole lies outside the outline or inside another hole.
    #[non_exhaustive]
    StrayHole {
        /// The hole's place in the list, from 0.
        index: usize,
    },
    /// A map has more than [`limits::TILES`] tiles, or more than [`limits::MAP_SIDE`] on a side.
    TooManyTiles,
    /// A body's radius is more than [`limits::RADIUS_TILES`] tiles.
    BodyTooWide,
    /// The steps of an `f32` are too coarse for a map's tiles, where the map lies.
    TooCoarse,
    /// A tile is not on the map.
    #[non_exhaustive]
    OffTheMap {
        /// The map's columns and rows.
        size: [usize; 2],
    },
    /// A list of waypoints is empty, or longer than [`limits::WAYPOINTS`].
    WaypointCount,
}

impl Error {
    pub(crate) const fn new(name: &'static str, fault: Fault) -> Self {
        Self { name, fault }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` {}", self.name, self.fault)
    }
}

impl core::error::Error for Error {}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite => f.write_str("must be finite, but is NaN or infinite"),
            Self::TooLarge => write!(f, "is too large: keep it within ±{:e}", limits::MAGNITUDE),
            Self::Negative => f.write_str("must not be negative"),
            Self::NotPositive => f.write_str("must be above zero"),
            Self::NoWidth => {
                f.write_str("is a ring with no width: make the inner radius less than the outer")
            }
            Self::NoSurface => {
                f.write_str("encloses nothing: give three or more corners that are not in line")
            }
            Self::TooManyCorners => {
                write!(
                    f,
                    "has more than {} corners: simplify the polygon",
                    limits::CORNERS
                )
            }
            Self::EdgesCross {
                edges: [[from, to], [other_from, other_to]],
            } => write!(
                f,
                "crosses itself: the edge from {from:?} to {to:?} meets the edge from \
                 {other_from:?} to {other_to:?}; list the corners in order, and keep holes clear \
                 of every other edge"
            ),
            Self::StrayHole { index } => write!(
                f,
                "must lie inside the outline and outside each other, but the one at index {index} \
                 does not"
            ),
            Self::TooManyTiles => write!(
                f,
                "has more than {} tiles, or more than {} on a side: use larger tiles, or split the map",
                limits::TILES, limits::MAP_SIDE
            ),
            Self::BodyTooWide => write!(f, "is more than {} tiles: use larger tiles", limits::RADIUS_TILES),
            Self::TooCoarse => f.write_str(
                "leaves an f32 too coarse for the tiles: use larger tiles, or move the map nearer to zero",
            ),
            Self::OffTheMap { size: [columns, rows] } => {
                write!(f, "is not on the map, which has {columns} columns and {rows} rows")
            }
            Self::WaypointCount => write!(f, "must hold from 1 to {} points", limits::WAYPOINTS),
        }
    }
}

/// A setting that was corrected or ignored. See [`Wander::warnings`](crate::Wander::warnings).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Warning {
    /// The acceleration was above 1 and counts as 1.
    AccelerationAboveOne,
    /// A bound of the wait was negative and counts as 0.
    NegativeWait,
    /// The bounds of the wait were reversed and have been swapped.
    ReversedWait,
    /// A settings file has a centre, but does not turn `useCurrentPositionAsCenter` off.
    UnusedCenter,
    /// The whole area lies within the arrive radius of its middle, so no stroll from there would
    /// take a step. Strolls land on their targets instead.
    AreaWithinArriveRadius,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AccelerationAboveOne => "`acceleration` is above 1 and counts as 1 (instant)",
            Self::NegativeWait => "`wait` has a negative bound, which counts as 0",
            Self::ReversedWait => "`wait` has its minimum above its maximum; they were swapped",
            Self::UnusedCenter => {
                "`centerX` and `centerY` are ignored unless `useCurrentPositionAsCenter` is false"
            }
            Self::AreaWithinArriveRadius => {
                "`area` is no larger than `arrive_radius`, so strolls ignore that radius: make it smaller"
            }
        })
    }
}

/// The checks that every number from the caller goes through.
pub(crate) mod check {
    use super::{Error, Fault, limits};

    pub(crate) fn number(name: &'static str, value: f32) -> Result<f32, Error> {
        if !value.is_finite() {
            Err(Error::new(name, Fault::NotFinite))
        } else if value.abs() > limits::MAGNITUDE {
            Err(Error::new(name, Fault::TooLarge))
        } else {
            Ok(value)
        }
    }

    pub(crate) fn not_negative(name: &'static str, value: f32) -> Result<f32, Error> {
        if number(name, value)? < 0.0 {
            return Err(Error::new(name, Fault::Negative));
        }
        Ok(value.abs()) // -0.0 becomes 0.0
    }

    pub(crate) fn positive(name: &'static str, value: f32) -> Result<f32, Error> {
        if number(name, value)? <= 0.0 {
            return Err(Error::new(name, Fault::NotPositive));
        }
        Ok(value)
    }

    pub(crate) fn waypoints(list: &[[f32; 2]]) -> Result<(), Error> {
        if !(1..=limits::WAYPOINTS).contains(&list.len()) {
            return Err(Error::new("waypoints", Fault::WaypointCount));
        }
        list.iter()
            .try_for_each(|&at| point("waypoints", at).map(drop))
    }

    pub(crate) fn point(name: &'static str, [x, y]: [f32; 2]) -> Result<[f32; 2], Error> {
        Ok([number(name, x)?, number(name, y)?])
    }
}
