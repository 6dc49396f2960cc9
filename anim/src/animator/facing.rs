//! From a vector to a direction that does not flicker.
//!
//! Angles are 65,536ths of a turn, and directions are eighths of one. Both count anticlockwise
//! from the right.

const EIGHTH: u16 = 1 << 13;

/// How many directions a pose is drawn for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ways {
    One,
    Two,
    Four,
    Eight,
}

impl Ways {
    /// The eighths of a turn from one direction to the next.
    fn spacing(self) -> u8 {
        match self {
            Self::One => 8,
            Self::Two => 4,
            Self::Four => 2,
            Self::Eight => 1,
        }
    }

    pub(super) fn directions(self) -> impl Iterator<Item = u8> {
        (0..8).step_by(self.spacing().into())
    }
}

/// Up and down.
pub(super) const VERTICAL: [u8; 2] = [2, 6];

pub(super) fn is_left(direction: u8) -> bool {
    (3..=5).contains(&direction)
}

/// The direction on the other side of a mirror.
pub(super) fn mirrored(direction: u8) -> u8 {
    (12 - direction) % 8
}

/// The direction for each kind of pose. Keeping all three means that a change of pose never turns
/// the character, and that a pose for two sides remembers the last one while it walks straight up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[expect(
    clippy::struct_field_names,
    reason = "they are named after the kinds of pose"
)]
pub(super) struct Facing {
    two_way: u8,
    four_way: u8,
    eight_way: u8,
}

impl Facing {
    /// A direction holds until the angle is more than `margin` past the edge of its sector.
    #[inline]
    pub(super) fn turned(self, angle: u16, margin: u16) -> Self {
        let turn = |direction: u8, ways: Ways| {
            let sector = u16::from(ways.spacing()) * EIGHTH;
            let away = angle
                .wrapping_sub(u16::from(direction) * EIGHTH)
                .cast_signed();
            if away.unsigned_abs() <= sector / 2 + margin {
                return direction;
            }
            // An exact diagonal counts as left or right.
            let is_above_side = angle % (4 * EIGHTH) < 2 * EIGHTH;
            let rounded = angle.wrapping_add(sector / 2 - u16::from(is_above_side));
            (rounded / sector * sector / EIGHTH).to_le_bytes()[0]
        };
        Self {
            two_way: turn(self.two_way, Ways::Two),
            four_way: turn(self.four_way, Ways::Four),
            eight_way: turn(self.eight_way, Ways::Eight),
        }
    }

    /// The position of its direction among those of such a pose.
    pub(super) fn position(self, ways: Ways) -> usize {
        let direction = match ways {
            Ways::One => 0,
            Ways::Two => self.two_way,
            Ways::Four => self.four_way,
            Ways::Eight => self.eight_way,
        };
        (direction / ways.spacing()).into()
    }

    #[cfg(feature = "serde")]
    pub(super) fn is_valid(self) -> bool {
        let has = |ways: Ways, wanted| ways.directions().any(|direction| direction == wanted);
        has(Ways::Two, self.two_way)
            && has(Ways::Four, self.four_way)
            && has(Ways::Eight, self.eight_way)
    }
}

/// `None` for a vector that is zero or not finite. It is exact on the axes and diagonals, within a
/// quarter of a degree between them, and has the same bits on every platform.
#[inline]
pub(super) fn angle_of(right: f32, up: f32) -> Option<u16> {
    let (across, along) = (right.abs(), up.abs());
    if !(across.is_finite() && along.is_finite() && across.max(along) > 0.0) {
        return None;
    }
    let slope = across.min(along) / across.max(along);
    let in_octant = from_degrees(slope * (45.0 + 15.64 * (1.0 - slope)));
    let in_quadrant = if along > across {
        2 * EIGHTH - in_octant
    } else {
        in_octant
    };
    let in_half = if right < 0.0 {
        4 * EIGHTH - in_quadrant
    } else {
        in_quadrant
    };
    Some(if up < 0.0 {
        in_half.wrapping_neg()
    } else {
        in_half
    })
}

#[inline]
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "the cast saturates"
)]
pub(super) fn from_degrees(degrees: f32) -> u16 {
    (degrees * (f32::from(EIGHTH) / 45.0) + 0.5) as u16
}
