//! A pose as the game describes it.

use super::facing::Ways;
use alloc::string::String;

/// Something that a character does, drawn for 1, 2, 4 or 8 directions.
///
/// Its clips are found by name, as `walk_right` or `walk_up_left`. Where the library has only one
/// of a left and a right clip, the other side shows it mirrored.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    pub(super) name: String,
    pub(super) ways: Ways,
    pub(super) natural_speed: Option<f32>,
}

impl Pose {
    /// The one clip with this key, whichever way the character faces.
    #[must_use]
    pub fn one_way(name: impl Into<String>) -> Self {
        Self::new(name.into(), Ways::One)
    }

    /// Clips for right and left. If there is neither, the clip with the pose's own name faces right.
    #[must_use]
    pub fn two_way(name: impl Into<String>) -> Self {
        Self::new(name.into(), Ways::Two)
    }

    /// Clips for right, up, left and down.
    #[must_use]
    pub fn four_way(name: impl Into<String>) -> Self {
        Self::new(name.into(), Ways::Four)
    }

    /// Clips for those four and the diagonals.
    #[must_use]
    pub fn eight_way(name: impl Into<String>) -> Self {
        Self::new(name.into(), Ways::Eight)
    }

    /// The speed at which the feet do not slide. The pose then plays at a rate that follows the
    /// character's speed: twice as fast at twice this, and not at all at 0.
    #[must_use]
    pub fn natural_speed(mut self, speed: f32) -> Self {
        self.natural_speed = Some(speed);
        self
    }

    fn new(name: String, ways: Ways) -> Self {
        Self {
            name,
            ways,
            natural_speed: None,
        }
    }
}
