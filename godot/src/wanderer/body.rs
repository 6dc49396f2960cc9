//! The parent that a wanderer moves.

use godot::classes::character_body_2d::MotionMode;
use godot::classes::{CharacterBody2D, Engine, RigidBody2D};
use godot::prelude::*;

use crate::ProcessCallback;

pub(super) enum Body {
    /// It is put where the wanderer is.
    Placed(Gd<Node2D>),
    /// It is given a velocity, and physics has the last word.
    Steered(Gd<CharacterBody2D>),
}

impl Body {
    pub fn of(wanderer: &Node) -> Result<Self, String> {
        let parent = wanderer
            .get_parent()
            .and_then(|parent| parent.try_cast::<Node2D>().ok());
        let parent = parent.ok_or("it moves its parent, which must be a Node2D")?;
        if parent.clone().try_cast::<RigidBody2D>().is_ok() {
            return Err("only physics may move a RigidBody2D: use a CharacterBody2D".into());
        }
        Ok(parent.try_cast().map_or_else(Self::Placed, Self::Steered))
    }

    /// A script that hears of a move may free it.
    pub fn exists(&self) -> bool {
        match self {
            Self::Placed(node) => node.is_instance_valid(),
            Self::Steered(body) => body.is_instance_valid(),
        }
    }

    pub fn position(&self) -> Vector2 {
        match self {
            Self::Placed(node) => node.get_global_position(),
            Self::Steered(body) => body.get_global_position(),
        }
    }

    /// `brushes_walls` tells whether its routes keep no distance from walls.
    pub fn warnings(&self, callback: ProcessCallback, brushes_walls: bool) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Self::Steered(body) = self {
            if body.get_motion_mode() == MotionMode::GROUNDED {
                warnings.push(
                    "its parent takes some walls for floors: set the parent's `motion_mode` to Floating"
                        .into(),
                );
            }
            if brushes_walls {
                warnings
                    .push("its parent will catch on corners: set `body_radius` to its size".into());
            }
            if callback == ProcessCallback::Idle {
                warnings.push(
                    "a CharacterBody2D moves in physics steps: set `process_callback` to Physics"
                        .into(),
                );
            }
        }
        warnings
    }

    /// Moves it to `position`, or by `velocity` for `delta` seconds.
    pub fn carry(&mut self, position: Vector2, velocity: Vector2, delta: f64) {
        match self {
            Self::Placed(node) => node.set_global_position(position),
            Self::Steered(body) => {
                // `move_and_slide` always takes the engine's step, which `advance` need not.
                let step = if Engine::singleton().is_in_physics_frame() {
                    body.get_physics_process_delta_time()
                } else {
                    body.get_process_delta_time()
                };
                #[expect(clippy::cast_possible_truncation, reason = "velocities are f32")]
                let steps = if step > 0.0 {
                    (delta / step) as f32
                } else {
                    0.0
                };
                body.set_velocity(velocity * steps);
                body.move_and_slide();
                // Scripts read what is left of the velocity after a collision.
                if steps > 0.0 && body.is_instance_valid() {
                    let slid = body.get_velocity() / steps;
                    body.set_velocity(slid);
                }
            }
        }
    }
}
