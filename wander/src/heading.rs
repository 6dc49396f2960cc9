//! Which way a wanderer faces, in the forms that sprites need.

use core::hint::select_unpredictable;

use glam::DVec2;

use crate::point::{narrow, widen};

/// Which way +Y points on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum YAxis {
    /// As in Bevy, Cocos and Unity.
    Up,
    /// As in macroquad, Phaser and Godot.
    Down,
}

/// One of four directions on the screen. As a number, it counts anticlockwise from the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction4 {
    Right,
    Up,
    Left,
    Down,
}

/// One of eight directions on the screen. As a number, it counts anticlockwise from the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction8 {
    Right,
    UpRight,
    Up,
    UpLeft,
    Left,
    DownLeft,
    Down,
    DownRight,
}

impl Direction4 {
    /// Every [`name`](Self::name), so that `NAMES[direction as usize]` is that direction's.
    pub const NAMES: [&'static str; 4] = ["right", "up", "left", "down"];

    /// `"right"`, `"up"`, `"left"` or `"down"`, for the name of a clip.
    #[must_use]
    pub const fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    const fn to_eight_way(self) -> Direction8 {
        match self {
            Self::Right => Direction8::Right,
            Self::Up => Direction8::Up,
            Self::Left => Direction8::Left,
            Self::Down => Direction8::Down,
        }
    }
}

impl Direction8 {
    /// Every [`name`](Self::name), so that `NAMES[direction as usize]` is that direction's.
    pub const NAMES: [&'static str; 8] = [
        "right",
        "up_right",
        "up",
        "up_left",
        "left",
        "down_left",
        "down",
        "down_right",
    ];

    /// `"right"`, `"up_right"`, `"up"` and so on, for the name of a clip.
    #[must_use]
    pub const fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// The direction of travel. It holds while the wanderer rests, and is +X before its first leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heading(pub(crate) [f32; 2]);

impl Heading {
    /// A vector of length 1.
    #[must_use]
    pub fn direction(self) -> [f32; 2] {
        narrow(self.unit())
    }

    /// Radians from +X towards +Y, from -π to π.
    #[must_use]
    pub fn angle(self) -> f32 {
        let [x, y] = self.direction();
        libm::atan2f(y, x)
    }

    /// The nearest of four directions. A diagonal, give or take half a degree, counts as left or
    /// right, so that rounding cannot make a walk along one flicker.
    #[must_use]
    #[inline]
    pub fn four_way(self, y_axis: YAxis) -> Direction4 {
        const TAN_44_55_DEGREES: f32 = 63.0 / 64.0;
        let [right, up] = self.on_screen(y_axis);
        // In a crowd no branch on the direction can be predicted.
        let sideways = select_unpredictable(right >= 0.0, Direction4::Right, Direction4::Left);
        let upright = select_unpredictable(up >= 0.0, Direction4::Up, Direction4::Down);
        select_unpredictable(
            right.abs() >= up.abs() * TAN_44_55_DEGREES,
            sideways,
            upright,
        )
    }

    /// Like [`four_way`](Self::four_way), but keeps to `shown`, the direction of the frame before,
    /// until the heading is 55° from it. For a heading that wobbles, as that of a jostled body does.
    #[must_use]
    pub fn four_way_from(self, shown: Direction4, y_axis: YAxis) -> Direction4 {
        const TAN_35_DEGREES: f32 = 0.7;
        let [right, up] = self.on_screen(y_axis);
        let (ahead, aside) = [(right, up), (up, right), (-right, up), (-up, right)][shown as usize];
        if ahead > aside.abs() * TAN_35_DEGREES {
            shown
        } else {
            self.four_way(y_axis)
        }
    }

    /// The nearest of eight directions.
    #[must_use]
    #[inline]
    pub fn eight_way(self, y_axis: YAxis) -> Direction8 {
        const TAN_22_5_DEGREES: f32 = core::f32::consts::SQRT_2 - 1.0;
        let [right, up] = self.on_screen(y_axis);
        if right.abs().min(up.abs()) <= right.abs().max(up.abs()) * TAN_22_5_DEGREES {
            return self.four_way(y_axis).to_eight_way();
        }
        match (up > 0.0, right > 0.0) {
            (true, true) => Direction8::UpRight,
            (true, false) => Direction8::UpLeft,
            (false, false) => Direction8::DownLeft,
            (false, true) => Direction8::DownRight,
        }
    }

    pub(crate) fn unit(self) -> DVec2 {
        widen(self.0).normalize_or(DVec2::X)
    }

    #[inline]
    fn on_screen(self, y_axis: YAxis) -> [f32; 2] {
        let [x, y] = self.0;
        match y_axis {
            YAxis::Up => [x, y],
            YAxis::Down => [x, -y],
        }
    }
}
