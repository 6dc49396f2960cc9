//! The value that each character has, and what it shows.

use super::{
    definition::{Animator, CheckedPose, PoseId},
    facing::Facing,
    ranges::{Position, Ranges},
};
use crate::{Atlas, Frame, MarkerId, Player, Rect};

/// Where one character is in the poses of an [`Animator`].
///
/// It is plain data: a clone is a snapshot for rollback. Cloning, [`update`](Self::update) and
/// [`step`](Self::step) never allocate.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnimatorState {
    /// During a one-shot, its chain holds the pose to return to.
    pub(super) player: Player,
    pub(super) pose: Option<PoseId>,
    /// Which of the poses that `pose` stands for the speed has chosen.
    pub(super) gait: u8,
    /// Whether the pose had finished before the one-shot began, and so must not play again.
    pub(super) is_pose_over: bool,
    pub(super) one_shot: Option<PoseId>,
    pub(super) facing: Facing,
    pub(super) is_mirrored: bool,
    pub(super) speed: f32,
    pub(super) ranges: Ranges,
}

const _: () = assert!(size_of::<AnimatorState>() <= 120);

impl AnimatorState {
    /// A character at rest that faces right, with no pose yet.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// The picture to draw, or `None` before the first pose.
    #[must_use]
    #[inline]
    pub fn frame(&self) -> Option<Frame> {
        self.player.frame()
    }

    /// Whether to draw the picture with left and right swapped.
    #[must_use]
    #[inline]
    pub fn is_mirrored(&self) -> bool {
        self.is_mirrored
    }

    /// The name of the pose that is showing: a one-shot, or else the one that was set or that the
    /// speed has chosen.
    #[must_use]
    pub fn pose<'a>(&self, animator: &'a Animator) -> Option<&'a str> {
        Some(&self.shown_pose(animator)?.name)
    }

    /// Whether a one-shot is playing over the pose.
    #[must_use]
    pub fn is_playing_once(&self) -> bool {
        self.one_shot.is_some()
    }

    /// Whether the running clip is within a [marker range](crate::Clip::marker_range) of this name.
    #[must_use]
    pub fn is_in_range(&self, animator: &Animator, name: &str) -> bool {
        Position::of(&self.player).is_some_and(|position| {
            position
                .ranges(&animator.library)
                .contains(&MarkerId::of(name))
        })
    }

    /// The names and rectangles of the current frame's slices, for hit boxes. They lie within the
    /// untrimmed picture, and are mirrored with it. `atlas` is that of the frame's sheet.
    pub fn slices<'a>(&self, atlas: &'a Atlas) -> impl Iterator<Item = (&'a str, Rect)> + use<'a> {
        let number = self.frame().map(|frame| frame.number);
        let is_mirrored = self.is_mirrored;
        atlas.slices().iter().filter_map(move |slice| {
            let width = atlas.get(number?)?.source_size[0];
            let mut bounds = slice.at(number?)?.bounds;
            if is_mirrored {
                let room = width.cast_signed().saturating_sub_unsigned(bounds.size[0]);
                bounds.position[0] = room.saturating_sub(bounds.position[0]);
            }
            Some((slice.name.as_str(), bounds))
        })
    }

    /// The first of [`slices`](Self::slices) with this name.
    #[must_use]
    pub fn slice(&self, atlas: &Atlas, name: &str) -> Option<Rect> {
        self.slices(atlas)
            .find(|slice| slice.0 == name)
            .map(|(_, bounds)| bounds)
    }

    /// The player that it steers.
    #[must_use]
    #[inline]
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// The same, to pause it, hide it or set its time scale. The animator uses the chain itself,
    /// and a clip that is played here lasts until the pose or the direction next changes.
    #[inline]
    pub fn player_mut(&mut self) -> &mut Player {
        &mut self.player
    }

    pub(super) fn base_pose<'a>(&self, animator: &'a Animator) -> Option<&'a CheckedPose> {
        animator.pose(self.pose?, self.gait)
    }

    pub(super) fn shown_pose<'a>(&self, animator: &'a Animator) -> Option<&'a CheckedPose> {
        match self.one_shot {
            Some(id) => animator.pose(id, 0),
            None => self.base_pose(animator),
        }
    }
}
