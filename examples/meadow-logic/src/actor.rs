//! What joins the three crates: the context that every machine acts through.

use anim::{Animator, AnimatorState};
use wander::{Wander, Wanderer};

use crate::Assets;

/// What every character may read during one update.
#[derive(Clone, Copy, Debug)]
pub struct Shared<'a> {
    /// The poses and the wander settings.
    pub assets: &'a Assets,
    /// Where the hero stands.
    pub hero: [f32; 2],
}

/// A character without its mind.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// Where it is and where it is going.
    pub legs: Wanderer,
    /// Which frame it shows.
    pub look: AnimatorState,
}

impl Body {
    pub(crate) fn new(assets: &Assets, legs: Wanderer) -> Self {
        let mut look = AnimatorState::new();
        _ = look.set_pose(&assets.animator, "move");
        Self { legs, look }
    }

    #[inline]
    pub(crate) fn lend<'a>(&'a mut self, wander: &'a Wander, shared: &Shared<'a>) -> Actor<'a> {
        let animator = &shared.assets.animator;
        Actor::new(
            &mut self.legs,
            &mut self.look,
            wander,
            animator,
            shared.hero,
        )
    }
}

/// A machine's context, lent for one update. It only borrows, so an ECS can fill it from a query.
#[derive(Debug)]
pub struct Actor<'a> {
    /// Takes the machine's orders.
    pub legs: &'a mut Wanderer,
    /// Follows the legs, and plays the machine's one-shots.
    pub look: &'a mut AnimatorState,
    /// The settings of `legs`.
    pub wander: &'a Wander,
    /// The poses of `look`.
    pub animator: &'a Animator,
    /// Where the hero stands.
    pub hero: [f32; 2],
    /// Set by the machine when a blow lands.
    pub struck_hero: bool,
    hero_distance_squared: f32,
}

impl<'a> Actor<'a> {
    /// Measures how far away the hero is, once for all the rules that ask: no order makes the legs
    /// jump. So update them first.
    #[inline]
    pub fn new(
        legs: &'a mut Wanderer,
        look: &'a mut AnimatorState,
        wander: &'a Wander,
        animator: &'a Animator,
        hero: [f32; 2],
    ) -> Self {
        let position = legs.position();
        let [x, y] = [0, 1].map(|axis| hero[axis] - position[axis]);
        Self {
            legs,
            look,
            wander,
            animator,
            hero,
            struck_hero: false,
            hero_distance_squared: x * x + y * y,
        }
    }

    /// Has the character stand, walk or run the way that its legs go. Call it after the machine.
    #[inline]
    pub fn follow_legs(&mut self) {
        if self.legs.is_moving() {
            self.look
                .set_speed(self.animator, self.legs.speed(self.wander));
            self.look.face(self.animator, self.legs.velocity());
        } else {
            self.look.set_speed(self.animator, 0.0);
        }
    }
}

// A refused call (a pose that is missing, a point that is NaN) changes nothing, and a game would
// rather carry on than stop. So the results are dropped here.
impl Actor<'_> {
    #[inline]
    pub(crate) fn is_hero_within(&self, distance: f32) -> bool {
        self.hero_distance_squared < distance * distance
    }

    /// Stands still for a one-shot.
    pub(crate) fn perform(&mut self, pose: &str) {
        self.legs.halt();
        _ = self.look.play_once(self.animator, pose);
    }

    pub(crate) fn hurry(&mut self, speed: f32) {
        _ = self.legs.set_speed(self.wander, speed);
    }

    pub(crate) fn slow_down(&mut self) {
        self.legs.reset_speed(self.wander);
    }

    pub(crate) fn chase(&mut self, point: [f32; 2]) {
        _ = self.legs.chase(self.wander, point);
    }

    pub(crate) fn flee_hero(&mut self, distance: f32) {
        _ = self.legs.flee(self.wander, self.hero, distance);
    }

    pub(crate) fn strike_at_hero(&mut self) {
        self.perform("attack");
        _ = self.legs.face(self.hero);
        self.look
            .face(self.animator, self.legs.heading().direction());
    }

    pub(crate) fn go_home(&mut self) {
        _ = self.legs.go_to(self.wander, self.legs.home());
    }
}
