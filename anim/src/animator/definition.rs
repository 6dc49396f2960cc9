//! The checked poses, which characters share.

use super::facing::{Facing, Ways};
use crate::{ClipId, Error, Library, limits, nearest::nearest, time::Scale};
use alloc::{string::String, vec::Vec};

/// A character's poses, with the clips that they show. It is checked once and shared, and each
/// character has an [`AnimatorState`](crate::AnimatorState).
///
/// ```
/// use anim::{Animator, AnimatorState, Clip, Library, Pose, Repeat};
/// use core::time::Duration;
///
/// let library = Library::from_clips([
///     Clip::new("idle", 0..2).repeat(Repeat::Forever),
///     Clip::new("run", 2..8).repeat(Repeat::Forever),
/// ])?;
/// let animator = Animator::builder()
///     .pose(Pose::two_way("idle"))
///     .pose(Pose::two_way("run"))
///     .by_speed("move", [("idle", 0.0), ("run", 5.0)])
///     .build(library)?;
///
/// let mut look = AnimatorState::new();
/// look.set_pose(&animator, "move")?;
/// look.set_speed(&animator, 40.0);
/// look.face(&animator, [-1.0, 0.0]);
/// look.update(&animator, Duration::from_millis(16));
/// assert_eq!((look.frame().unwrap().number, look.is_mirrored()), (2, true));
/// # Ok::<(), anim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Animator {
    pub(super) library: Library,
    pub(super) poses: Vec<CheckedPose>,
    /// Sorted by id.
    pub(super) choices: Vec<Choice>,
    /// As an angle.
    pub(super) turn_hysteresis: u16,
    pub(super) speed_hysteresis: f32,
    pub(super) is_y_up: bool,
    pub(super) has_ranges: bool,
}

/// The hash of a pose's name, which outlives a rebuilt animator as a clip's id does a library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub(super) struct PoseId(ClipId);

impl PoseId {
    #[inline]
    pub(super) fn of(name: &str) -> Self {
        Self(ClipId::of(name))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct CheckedPose {
    pub(super) id: PoseId,
    pub(super) name: String,
    pub(super) ways: Ways,
    /// One for each of its directions.
    pub(super) views: Vec<View>,
    pub(super) natural_speed: Option<f32>,
}

/// A pose from one direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct View {
    pub(super) clip: ClipId,
    pub(super) is_mirrored: bool,
}

/// What a name stands for: the poses that are chosen by speed, or a single one.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Choice {
    pub(super) id: PoseId,
    pub(super) name: String,
    /// By rising speed, from 0.
    pub(super) gaits: Vec<Gait>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gait {
    /// A position in `Animator::poses`.
    pub(super) pose: usize,
    pub(super) from_speed: f32,
}

impl Animator {
    /// The clips that it was built from.
    #[must_use]
    #[inline]
    pub fn library(&self) -> &Library {
        &self.library
    }

    #[inline]
    pub(super) fn choice(&self, id: PoseId) -> Option<&Choice> {
        let at = self.choices.binary_search_by_key(&id, |choice| choice.id);
        at.ok().map(|at| &self.choices[at])
    }

    pub(super) fn find(&self, name: &str) -> Result<&Choice, Error> {
        self.choice(PoseId::of(name))
            .ok_or_else(|| Error::UnknownPose {
                name: name.into(),
                nearest: nearest(name, self.choices.iter().map(|choice| choice.name.as_str())),
            })
    }

    /// The pose of a gait. One that a rebuilt animator no longer has counts as the fastest.
    pub(super) fn pose(&self, id: PoseId, gait: u8) -> Option<&CheckedPose> {
        let gaits = &self.choice(id)?.gaits;
        Some(&self.poses[gaits.get(usize::from(gait)).or(gaits.last())?.pose])
    }

    /// A gait is taken up at its speed, and is given up only some way below that.
    pub(super) fn gait_at(&self, choice: &Choice, speed: f32, current: u8) -> u8 {
        let is_reached = |(gait, number): &(&Gait, u8)| {
            let slack = if *number <= current {
                self.speed_hysteresis
            } else {
                0.0
            };
            speed >= gait.from_speed * (1.0 - slack)
        };
        let reached = choice.gaits.iter().zip(0..=u8::MAX).take_while(is_reached);
        reached.last().map_or(0, |(_, number)| number)
    }
}

impl CheckedPose {
    pub(super) fn view(&self, facing: Facing) -> View {
        self.views[facing.position(self.ways)]
    }

    /// `None` unless its rate follows the speed.
    pub(super) fn rate(&self, speed: f32) -> Option<Scale> {
        let rate = f64::from(speed) / f64::from(self.natural_speed?);
        Scale::new(rate.min(limits::TIME_SCALE))
    }
}
