//! The stored form of a character. It is frozen: docs/anim-saves.md describes it.

use super::{definition::PoseId, facing::Facing, ranges::Ranges, state::AnimatorState};
use crate::Player;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "AnimatorState")]
struct Saved {
    version: u32,
    player: Player,
    pose: Option<PoseId>,
    gait: u8,
    pose_over: bool,
    one_shot: Option<PoseId>,
    facing: Facing,
    mirrored: bool,
    speed: f32,
    ranges: Ranges,
}

impl Serialize for AnimatorState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved {
            version: VERSION,
            player: self.player.clone(),
            pose: self.pose,
            gait: self.gait,
            pose_over: self.is_pose_over,
            one_shot: self.one_shot,
            facing: self.facing,
            mirrored: self.is_mirrored,
            speed: self.speed,
            ranges: self.ranges,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for AnimatorState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(deserializer)?;
        let checks = [
            (
                saved.version == VERSION,
                "its format is not version 1, which this build reads",
            ),
            (
                saved.facing.is_valid(),
                "it faces a direction that does not exist",
            ),
            (
                saved.speed.is_finite() && saved.speed >= 0.0,
                "its speed is negative or not finite",
            ),
            (
                saved.ranges.is_valid(),
                "its open ranges are repeated or out of order",
            ),
        ];
        if let Some((_, cause)) = checks.into_iter().find(|&(holds, _)| !holds) {
            return Err(de::Error::custom(format_args!(
                "the saved animator state cannot be used: {cause}"
            )));
        }
        Ok(Self {
            player: saved.player,
            pose: saved.pose,
            gait: saved.gait,
            is_pose_over: saved.pose_over,
            one_shot: saved.one_shot,
            facing: saved.facing,
            is_mirrored: saved.mirrored,
            speed: saved.speed,
            ranges: saved.ranges,
        })
    }
}
