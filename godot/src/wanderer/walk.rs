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
}

impl Walk {
    pub fn new(settings: Settings, position: Vector2, seed: u64) -> Result<Self, String> {
        let wander = settings.build()?;
        let wanderer = wander.try_spawn(position.to_array(), seed);
        Ok(Self {
            wanderer: wanderer.map_err(|error| error.to_string())?,
            settings,
            wander,
            seen_at: position,
            velocity: Vector2::ZERO,
            facing: Direction4::Down,
        })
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
            let nudged = self.wanderer.nudge(&self.wander, offset.to_array());
            nudged.map_err(|_| format!("its parent's position {position} is out of range"))?;
            self.seen_at = position;
        }
        Ok(())
    }

    /// Lets time pass, and gives the events in order. The body has yet to be moved.
    pub fn step(
        &mut self,
        dt: Duration,
        body: &Body,
        walls: Option<(&Map, &mut Routes)>,
    ) -> Result<Vec<Event>, String> {
        let mut events = Vec::new();
        let mut listener = |event| events.push(event);
        let mut hooks = Hooks::new().on_event(&mut listener);
        if let Some((map, routes)) = walls {
            if map.tile_at(self.seen_at.to_array()).is_none() {
                return Err("it is too far from the tiles of `walls`: raise `walls_margin`".into());
            }
            hooks = hooks.map(map, routes);
        }
        let velocity = match body {
            Body::Placed(_) => {
                self.wanderer.update_with(&self.wander, dt, hooks);
                self.wanderer.velocity()
            }
            Body::Steered(_) => {
                let position = self.seen_at.to_array();
                let steering = self.wanderer.steer_with(&self.wander, dt, position, hooks);
                steering.map_err(|error| error.to_string())?.velocity
            }
        };
        self.velocity = Vector2::from_array(velocity);
        if self.wanderer.is_moving() {
            self.facing = self
                .wanderer
                .heading()
                .four_way_from(self.facing, YAxis::Down);
        }
        Ok(events)
    }
}
