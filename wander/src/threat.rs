//! The circle that `flee` keeps a wanderer out of.

use glam::DVec2;

use crate::Error;
use crate::dice::scramble;
use crate::error::check;
use crate::point::{narrow, widen};

/// The bits of a [fingerprint](Threat::fingerprint).
pub(crate) const FINGERPRINT_BITS: u32 = 29;

#[derive(Clone, Copy)]
pub(crate) struct Threat {
    pub(crate) centre: DVec2,
    pub(crate) distance: f64,
}

impl Threat {
    pub(crate) fn new(centre: [f32; 2], distance: f32) -> Self {
        Self {
            centre: widen(centre),
            distance: distance.into(),
        }
    }

    pub(crate) fn checked(centre: [f32; 2], distance: f32) -> Result<Self, Error> {
        Ok(Self::new(
            check::point("threat", centre)?,
            check::not_negative("distance", distance)?,
        ))
    }

    /// Enough to know the same threat again, as a wanderer that walks has no room for all of it.
    /// Saves hold it, so it must not change.
    #[expect(clippy::cast_possible_truncation, reason = "it was an f32")]
    pub(crate) fn fingerprint(self) -> u32 {
        let [x, y] = narrow(self.centre).map(|at| u64::from(at.to_bits()));
        let distance = u64::from((self.distance as f32).abs().to_bits());
        (scramble(scramble(x << 32 | y) ^ distance) >> (64 - FINGERPRINT_BITS)) as u32
    }

    /// A flight's target is rounded to an `f32`, which far from the origin is the largest error in
    /// a `length` from the centre.
    pub(crate) fn rounding(self, length: f64) -> f64 {
        (self.centre.length() + length) * f64::from(f32::EPSILON)
    }

    /// Whether a straight walk keeps out of the circle, or only leads away from its centre.
    pub(crate) fn allows(self, from: DVec2, to: DVec2) -> bool {
        (self.centre - from).dot(to - from) <= 0.0
            || self.nearest(from, to).distance(self.centre) >= self.distance
    }

    /// The point of a straight walk that is nearest to the centre.
    pub(crate) fn nearest(self, from: DVec2, to: DVec2) -> DVec2 {
        let way = to - from;
        let ahead = (self.centre - from).dot(way);
        if ahead <= 0.0 {
            return from;
        }
        from + way * (ahead / way.length_squared()).min(1.0)
    }
}
