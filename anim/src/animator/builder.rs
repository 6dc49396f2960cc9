//! Finding and checking the poses' clips.

use super::{
    definition::{Animator, CheckedPose, Choice, Gait, PoseId, View},
    facing::{self, Ways},
    pose::Pose,
};
use crate::{Clip, ClipId, Error, Library, limits, nearest::nearest, track::Track};
use alloc::{format, string::String, vec, vec::Vec};

const DIRECTION_NAMES: [&str; 8] = [
    "right",
    "up_right",
    "up",
    "up_left",
    "left",
    "down_left",
    "down",
    "down_right",
];

/// The settings of an [`Animator`]. [`build`](Self::build) checks them.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct AnimatorBuilder {
    poses: Vec<Pose>,
    by_speed: Vec<(String, Vec<(String, f32)>)>,
    clip_names: String,
    direction_names: [String; 8],
    mirror: bool,
    is_y_up: bool,
    turn_hysteresis: f32,
    speed_hysteresis: f32,
}

impl Animator {
    /// Settings with no poses yet.
    pub fn builder() -> AnimatorBuilder {
        AnimatorBuilder {
            poses: Vec::new(),
            by_speed: Vec::new(),
            clip_names: "{pose}_{direction}".into(),
            direction_names: DIRECTION_NAMES.map(String::from),
            mirror: true,
            is_y_up: false,
            turn_hysteresis: 10.0,
            speed_hysteresis: 0.1,
        }
    }
}

impl AnimatorBuilder {
    /// Adds a pose.
    pub fn pose(mut self, pose: Pose) -> Self {
        self.poses.push(pose);
        self
    }

    /// Adds a name that stands for one of several poses, each from its speed up:
    /// `by_speed("move", [("idle", 0.0), ("walk", 1.0), ("run", 60.0)])`. The speeds start at 0 and rise.
    pub fn by_speed<'a>(
        mut self,
        name: impl Into<String>,
        poses: impl IntoIterator<Item = (&'a str, f32)>,
    ) -> Self {
        let poses = poses.into_iter().take(limits::BY_SPEED_POSES + 1);
        let poses = poses.map(|(pose, speed)| (pose.into(), speed));
        self.by_speed.push((name.into(), poses.collect()));
        self
    }

    /// How a clip's key is spelled. The default is `{pose}_{direction}`.
    pub fn clip_names(mut self, pattern: impl Into<String>) -> Self {
        self.clip_names = pattern.into();
        self
    }

    /// What stands for `{direction}`, anticlockwise from the right. The default is `right`,
    /// `up_right`, `up`, `up_left`, `left`, `down_left`, `down` and `down_right`. A word
    /// that is given for both sides names the clip that faces right.
    pub fn direction_names(mut self, names: [&str; 8]) -> Self {
        self.direction_names = names.map(String::from);
        self
    }

    /// Whether a side that was not drawn shows the other one mirrored, which is the default. If
    /// not, it is an error.
    pub fn mirror(mut self, mirror: bool) -> Self {
        self.mirror = mirror;
        self
    }

    /// Whether +y is up in [`face`](crate::AnimatorState::face), as in Bevy. By default it is down.
    pub fn y_up(mut self, is_y_up: bool) -> Self {
        self.is_y_up = is_y_up;
        self
    }

    /// By how many degrees a character must face past the boundary between two directions before it
    /// turns: from 0 to 22, and 10 by default.
    pub fn turn_hysteresis(mut self, degrees: f32) -> Self {
        self.turn_hysteresis = degrees;
        self
    }

    /// By what share the speed must fall below a pose's own before a slower pose takes over: from 0
    /// to 0.9, and 0.1 by default.
    pub fn speed_hysteresis(mut self, share: f32) -> Self {
        self.speed_hysteresis = share;
        self
    }

    /// Finds every pose's clips in the library.
    ///
    /// # Errors
    /// If a clip is missing, a name is unknown or used twice, or a setting is out of range. The
    /// error names it.
    pub fn build(&self, library: Library) -> Result<Animator, Error> {
        self.check_settings()?;
        library.tracks().iter().try_for_each(check_overlap)?;
        let poses = self
            .poses
            .iter()
            .map(|pose| self.find_clips(pose, &library));
        let poses = poses.collect::<Result<Vec<_>, _>>()?;

        let single = |(pose, checked): (usize, &CheckedPose)| Choice {
            id: checked.id,
            name: checked.name.clone(),
            gaits: vec![Gait {
                pose,
                from_speed: 0.0,
            }],
        };
        let mut choices: Vec<_> = poses.iter().enumerate().map(single).collect();
        for (name, gaits) in &self.by_speed {
            choices.push(by_speed(name, gaits, &poses)?);
        }
        choices.sort_by_key(|choice| choice.id);
        if let Some([_, again]) = choices.array_windows().find(|[a, b]| a.id == b.id) {
            return Err(invalid(format!(
                "the name `{}` is used twice; rename one",
                again.name
            )));
        }
        let has_ranges = library
            .clips()
            .any(|clip| clip.marker_ranges().next().is_some());
        Ok(Animator {
            library,
            poses,
            choices,
            turn_hysteresis: facing::from_degrees(self.turn_hysteresis),
            speed_hysteresis: self.speed_hysteresis,
            is_y_up: self.is_y_up,
            has_ranges,
        })
    }

    fn check_settings(&self) -> Result<(), Error> {
        for (setting, value, most) in [
            ("turn_hysteresis", self.turn_hysteresis, 22.0),
            ("speed_hysteresis", self.speed_hysteresis, 0.9),
        ] {
            if !(0.0..=most).contains(&value) {
                return Err(invalid(format!(
                    "`{setting}` is {value}, but must be from 0 to {most}"
                )));
            }
        }
        let pattern = &self.clip_names;
        match ["{pose}", "{direction}"]
            .into_iter()
            .find(|part| !pattern.contains(part))
        {
            Some(part) => Err(invalid(format!(
                "`clip_names` is `{pattern}`, but must have `{part}` in it"
            ))),
            None => Ok(()),
        }
    }

    fn find_clips(&self, pose: &Pose, library: &Library) -> Result<CheckedPose, Error> {
        let name = &pose.name;
        if let Some(speed) = pose
            .natural_speed
            .filter(|speed| !(speed.is_finite() && *speed > 0.0))
        {
            return Err(invalid(format!(
                "the natural speed of `{name}` is {speed}, but must be a finite number above 0"
            )));
        }
        let views = pose
            .ways
            .directions()
            .map(|direction| self.find_view(pose, direction, library));
        Ok(CheckedPose {
            id: PoseId::of(name),
            name: name.clone(),
            ways: pose.ways,
            views: views.collect::<Result<_, _>>()?,
            natural_speed: pose.natural_speed,
        })
    }

    fn find_view(&self, pose: &Pose, direction: u8, library: &Library) -> Result<View, Error> {
        let key_of = |direction: u8| match pose.ways {
            Ways::One => pose.name.clone(),
            _ => self
                .clip_names
                .replace("{direction}", &self.direction_names[usize::from(direction)])
                .replace("{pose}", &pose.name),
        };
        let key = key_of(direction);
        let other_side = key_of(facing::mirrored(direction));
        // One word for both sides, such as `side`, names a picture that faces right.
        let is_drawn_for_right = facing::is_left(direction)
            && key == other_side
            && facing::VERTICAL
                .iter()
                .all(|&vertical| key != key_of(vertical));
        let mut candidates = vec![
            (&key, self.mirror && is_drawn_for_right),
            (&other_side, true),
        ];
        if pose.ways == Ways::Two {
            candidates.push((&pose.name, direction != 0));
        }
        let found = candidates.into_iter().find(|&(key, is_mirrored)| {
            (self.mirror || !is_mirrored) && library.get(key).is_some()
        });
        match found {
            Some((key, is_mirrored)) => Ok(View {
                clip: ClipId::of(key),
                is_mirrored,
            }),
            None => Err(Error::MissingClip {
                pose: pose.name.clone(),
                nearest: nearest(&key, library.clips().map(Clip::key)),
                key,
            }),
        }
    }
}

fn by_speed(name: &str, listed: &[(String, f32)], poses: &[CheckedPose]) -> Result<Choice, Error> {
    let rises = listed
        .array_windows()
        .all(|[(_, slower), (_, faster)]| slower < faster && faster.is_finite());
    if !(rises && listed.first().is_some_and(|(_, speed)| *speed == 0.0)) {
        return Err(invalid(format!(
            "the speeds of `{name}` must start at 0 and rise"
        )));
    }
    if listed.len() > limits::BY_SPEED_POSES {
        return Err(invalid(format!(
            "`{name}` has more than the limit of {} poses",
            limits::BY_SPEED_POSES
        )));
    }
    let gait = |(wanted, from_speed): &(String, f32)| match poses
        .iter()
        .position(|pose| pose.name == *wanted)
    {
        Some(pose) => Ok(Gait {
            pose,
            from_speed: *from_speed,
        }),
        None => Err(Error::UnknownPose {
            name: wanted.clone(),
            nearest: nearest(wanted, poses.iter().map(|pose| pose.name.as_str())),
        }),
    };
    Ok(Choice {
        id: PoseId::of(name),
        name: name.into(),
        gaits: listed.iter().map(gait).collect::<Result<_, _>>()?,
    })
}

fn check_overlap(track: &Track) -> Result<(), Error> {
    match track
        .steps
        .iter()
        .position(|step| step.ranges.len() > limits::OPEN_RANGES)
    {
        Some(index) => Err(invalid(format!(
            "position {index} of clip `{}` is in more than the limit of {} marker ranges",
            track.clip.key(),
            limits::OPEN_RANGES
        ))),
        None => Ok(()),
    }
}

fn invalid(cause: String) -> Error {
    Error::InvalidAnimator { cause }
}
