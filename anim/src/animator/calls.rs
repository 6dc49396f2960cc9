//! What the game can tell a character.

use super::{
    definition::{Animator, CheckedPose, Choice, PoseId},
    facing,
    state::AnimatorState,
};
use crate::{ClipId, Error, Play, Repeat};

impl AnimatorState {
    /// Takes up a pose, or the poses of a [`by_speed`](crate::AnimatorBuilder::by_speed), unless it
    /// is set already. This is the call to make on every frame. A one-shot plays on, and returns to
    /// the new pose.
    ///
    /// # Errors
    /// If the animator has no such pose. The error names the nearest.
    #[inline]
    pub fn set_pose(&mut self, animator: &Animator, name: &str) -> Result<(), Error> {
        if self.pose != Some(PoseId::of(name)) {
            self.change_pose(animator, animator.find(name)?);
        }
        Ok(())
    }

    /// Starts a pose from its beginning, even if it is set already, and cuts a one-shot short.
    ///
    /// # Errors
    /// As [`set_pose`](Self::set_pose).
    pub fn play(&mut self, animator: &Animator, name: &str) -> Result<(), Error> {
        self.choose(animator, animator.find(name)?);
        self.one_shot = None;
        self.start_shown(animator);
        Ok(())
    }

    /// Plays a one-shot over the pose, which starts again when that completes. It takes the place
    /// of an earlier one-shot. A clip that would repeat for ever plays one pass.
    ///
    /// # Errors
    /// As [`set_pose`](Self::set_pose).
    pub fn play_once(&mut self, animator: &Animator, name: &str) -> Result<(), Error> {
        let choice = animator.find(name)?;
        let gait = choice.gaits[usize::from(animator.gait_at(choice, self.speed, 0))];
        self.end_one_shot_if_over(animator);
        if self.one_shot.is_none() {
            self.is_pose_over = !self.player.is_active();
        }
        self.one_shot = Some(animator.poses[gait.pose].id);
        self.start_shown(animator);
        Ok(())
    }

    /// Cuts a one-shot short, if one is playing, and returns to the pose.
    pub fn cancel_once(&mut self, animator: &Animator) {
        self.end_one_shot_if_over(animator);
        if self.one_shot.is_some() {
            self.player.stop(&animator.library);
            self.end_one_shot_if_over(animator);
        }
    }

    /// Turns towards a vector of any length, in mid-stride. One that is zero or not finite changes
    /// nothing, so a velocity will do.
    #[inline]
    pub fn face(&mut self, animator: &Animator, direction: impl Into<[f32; 2]>) {
        let [x, y] = direction.into();
        let Some(angle) = facing::angle_of(x, if animator.is_y_up { y } else { -y }) else {
            return;
        };
        let facing = self.facing.turned(angle, animator.turn_hysteresis);
        if facing != self.facing {
            self.steer(animator, |state| state.facing = facing);
        }
    }

    /// Tells it how fast the character moves, which chooses among the poses of a
    /// [`by_speed`](crate::AnimatorBuilder::by_speed) and sets the rate of one with a
    /// [`natural_speed`](crate::Pose::natural_speed). The sign is dropped, and a speed that is not
    /// finite changes nothing.
    #[inline]
    pub fn set_speed(&mut self, animator: &Animator, speed: f32) {
        if speed.is_finite() && speed.abs().to_bits() != self.speed.to_bits() {
            self.steer(animator, |state| state.speed = speed.abs());
        }
    }

    /// Catches up with an animator that was built anew, as after a hot reload. A clip that it still
    /// shows carries on, as after [`Player::refresh`](crate::Player::refresh). A one-shot that is
    /// gone is cut short, and a pose that is gone stops.
    pub fn refresh(&mut self, animator: &Animator) {
        self.end_one_shot_if_over(animator);
        if self.pose.or(self.one_shot).is_none() {
            self.player.refresh(&animator.library);
        } else {
            self.refresh_poses(animator);
        }
    }

    fn refresh_poses(&mut self, animator: &Animator) {
        let is_one_shot_gone = self
            .one_shot
            .is_some_and(|id| animator.choice(id).is_none());
        if is_one_shot_gone && self.is_pose_over {
            self.cancel_once(animator);
        }
        self.pose = self.pose.filter(|&id| animator.choice(id).is_some());
        self.one_shot = self.one_shot.filter(|&id| animator.choice(id).is_some());
        self.choose_gait(animator);
        match self.shown_pose(animator) {
            Some(pose) if self.player.clip() == Some(pose.view(self.facing).clip) => {
                self.player.refresh(&animator.library);
                self.carry_on(animator, pose);
            }
            Some(pose) if self.player.is_active() || self.player.clip().is_none() => {
                self.start(animator, pose);
            }
            Some(_) => self.rest(animator),
            None => {
                self.player.clear_chain();
                self.player.stop(&animator.library);
            }
        }
    }

    /// Goes back to the pose once the player is done with the one-shot. It does not allocate.
    #[inline]
    pub(super) fn end_one_shot_if_over(&mut self, animator: &Animator) {
        if self.one_shot.is_some() && self.is_one_shot_over() {
            self.one_shot = None;
            if self.is_pose_over && !self.player.is_active() {
                self.rest(animator);
            } else if let Some(pose) = self.base_pose(animator) {
                self.is_mirrored = pose.view(self.facing).is_mirrored;
            }
        }
    }

    fn is_one_shot_over(&self) -> bool {
        if self.pose.is_some() && !self.is_pose_over {
            self.player.chained().next().is_none()
        } else {
            !self.player.is_active()
        }
    }

    /// Shows the end of a pose that has finished.
    fn rest(&mut self, animator: &Animator) {
        if let Some(view) = self.base_pose(animator).map(|pose| pose.view(self.facing)) {
            self.player.rest_at_end(&animator.library, view.clip);
            self.is_mirrored = view.is_mirrored;
        }
    }

    fn change_pose(&mut self, animator: &Animator, choice: &Choice) {
        self.end_one_shot_if_over(animator);
        self.choose(animator, choice);
        if self.one_shot.is_some() {
            self.chain_return(animator);
        } else {
            self.start_shown(animator);
        }
    }

    fn choose(&mut self, animator: &Animator, choice: &Choice) {
        self.pose = Some(choice.id);
        self.gait = animator.gait_at(choice, self.speed, 0);
        self.is_pose_over = false;
    }

    fn choose_gait(&mut self, animator: &Animator) {
        if let Some(choice) = self.pose.and_then(|id| animator.choice(id)) {
            let gait = animator.gait_at(choice, self.speed, self.gait);
            self.is_pose_over &= gait == self.gait;
            self.gait = gait;
        }
    }

    /// Changes the facing or the speed, and has the player follow.
    fn steer(&mut self, animator: &Animator, change: impl FnOnce(&mut Self)) {
        self.end_one_shot_if_over(animator);
        let clip_before = self
            .shown_pose(animator)
            .map(|pose| pose.view(self.facing).clip);
        let gait_before = self.gait;
        change(self);
        self.choose_gait(animator);
        if let Some(clip_before) = clip_before {
            self.follow(animator, clip_before, gait_before);
        }
    }

    fn follow(&mut self, animator: &Animator, clip_before: ClipId, gait_before: u8) {
        let Some(pose) = self.shown_pose(animator) else {
            return;
        };
        let clip = pose.view(self.facing).clip;
        let is_steered = self.player.clip() == Some(clip_before);
        if clip == clip_before {
            if is_steered {
                self.carry_on(animator, pose);
            }
            return;
        }
        // A walk breaks into a run in mid-stride, but sets out from standing with its first step.
        let is_same_pose = self.one_shot.is_some() || self.gait == gait_before;
        let loops = |clip| {
            animator
                .library
                .get(clip)
                .is_some_and(|clip| clip.settings.repeat == Repeat::Forever)
        };
        let keeps_stride = || self.gait.min(gait_before) > 0 && loops(clip) && loops(clip_before);
        if is_steered && (is_same_pose || self.player.is_active() && keeps_stride()) {
            self.player.switch_clip(&animator.library, clip);
            self.carry_on(animator, pose);
        } else {
            let was_paused = self.player.is_paused();
            self.start(animator, pose);
            if was_paused {
                self.player.pause();
            }
        }
    }

    /// Brings all but the clip itself up to date.
    fn carry_on(&mut self, animator: &Animator, pose: &CheckedPose) {
        self.is_mirrored = pose.view(self.facing).is_mirrored;
        self.player.set_play_scale(pose.rate(self.speed));
        if self.one_shot.is_some() {
            self.chain_return(animator);
        }
    }

    fn start_shown(&mut self, animator: &Animator) {
        if let Some(pose) = self.shown_pose(animator) {
            self.start(animator, pose);
        }
    }

    fn start(&mut self, animator: &Animator, pose: &CheckedPose) {
        // The builder has checked every clip, so nothing here is refused.
        _ = self.player.play(&animator.library, self.play_of(pose));
        self.is_mirrored = pose.view(self.facing).is_mirrored;
        if self.one_shot.is_some() {
            if self.player.repeats_left() == Repeat::Forever {
                self.player.set_repeat(Repeat::NEVER);
            }
            self.chain_return(animator);
        }
    }

    /// With the pose in the chain, it starts at the very instant that the one-shot ends.
    fn chain_return(&mut self, animator: &Animator) {
        self.player.clear_chain();
        if let Some(pose) = self.base_pose(animator).filter(|_| !self.is_pose_over) {
            _ = self.player.chain(&animator.library, self.play_of(pose));
        }
    }

    fn play_of(&self, pose: &CheckedPose) -> Play<'static> {
        let play = Play::new(pose.view(self.facing).clip);
        pose.rate(self.speed)
            .map_or(play, |rate| play.time_scale(rate.factor()))
    }
}
