//! A `Wanderer`, kept in agreement with the node's settings and with its body.

use std::time::Duration;

use godot::prelude::*;
use wander::{Direction4, Event, Hooks, Map, Routes, Wander, Wanderer, YAxis};

use super::body::Body;
use super::settings::Settings;

pub(super) struct Walk {
    settings: Settings,
    pub wander: Wander,
    pub wanderer: Wanderer,
    /// Where the body was last seen. Read back from it, since a transform rounds a position.
    pub seen_at: Vector2,
    pub velocity: Vector2,
    pub facing: Direction4,
    /// Until the first step or `set_home`, the home goes wherever the game puts the body.
    has_home: bool,
    is_stalled: bool,
}

/// What happened in a step.
#[derive(Default)]
pub(super) struct Step {
    pub events: Vec<Event>,
    pub is_cut_off: bool,
}

impl Walk {
    pub fn new(settings: Settings, position: Vector2, seed: u64) -> Result<Self, String> {
        let wander = settings.build()?;
        let wanderer = wander.try_spawn(position.to_array(), seed);
        Ok(Self {
            wanderer: wanderer.map_err(|_| out_of_range(position))?,
            settings,
            wander,
            seen_at: position,
            velocity: Vector2::ZERO,
            facing: Direction4::Down,
            has_home: false,
            is_stalled: false,
        })
    }

    pub fn is_moving(&self) -> bool {
        self.wanderer.is_moving() && !self.is_stalled
    }

    /// Notes that a fault keeps it standing until its next step.
    pub fn stall(&mut self) {
        self.is_stalled = true;
        self.velocity = Vector2::ZERO;
    }

    pub fn set_home(&mut self, home: Vector2) -> Result<(), String> {
        let set = self.wanderer.set_home(&self.wander, home.to_array());
        self.has_home |= set.is_ok();
        set.map_err(|error| error.to_string())
    }

    /// Takes up what the game has changed since the last call.
    pub fn catch_up(&mut self, settings: Settings, body: &Body) -> Result<(), String> {
        if settings != self.settings {
            self.wander = settings.build()?;
            self.settings = settings;
            self.wanderer.replan(&self.wander);
        }
        let position = body.position();
        if position != self.seen_at {
            // Unlike a teleport, a nudge keeps the order that it was given.
            let offset = position - Vector2::from_array(self.wanderer.position());
            let mut moved = self.wanderer.nudge(&self.wander, offset.to_array());
            if !self.has_home {
                moved = moved.and(self.wanderer.set_home(&self.wander, position.to_array()));
            }
            moved.map_err(|_| out_of_range(position))?;
            self.seen_at = position;
        }
        Ok(())
    }

    /// Lets time pass. The body has yet to be moved.
    pub fn step(
        &mut self,
        dt: Duration,
        body: &Body,
        walls: Option<(&Map, &mut Routes)>,
    ) -> Result<Step, String> {
        let mut events = Vec::new();
        let mut listener = |event| events.push(event);
        let mut hooks = Hooks::new().on_event(&mut listener);
        if let Some((map, routes)) = walls {
            if map.tile_at(self.seen_at.to_array()).is_none() {
                return Err(
                    "it is too far from the tiles of `walls`: raise `ground_margin`".into(),
                );
            }
            hooks = hooks.map(map, routes);
        }
        let (velocity, outcome) = match body {
            Body::Placed(_) => {
                let outcome = self.wanderer.update_with(&self.wander, dt, hooks);
                (self.wanderer.velocity(), outcome)
            }
            Body::Steered(_) => {
                let position = self.seen_at.to_array();
                let steering = self.wanderer.steer_with(&self.wander, dt, position, hooks);
                let steering = steering.map_err(|_| out_of_range(self.seen_at))?;
                (steering.velocity, steering.outcome)
            }
        };
        self.has_home = true;
        self.is_stalled = false;
        self.velocity = Vector2::from_array(velocity);
        if self.wanderer.is_moving() {
            self.facing = self
                .wanderer
                .heading()
                .four_way_from(self.facing, YAxis::Down);
        }
        let is_cut_off = outcome.is_cut_off();
        Ok(Step { events, is_cut_off })
    }
}

fn out_of_range(position: Vector2) -> String {
    format!("its parent's position {position} is out of range")
}
