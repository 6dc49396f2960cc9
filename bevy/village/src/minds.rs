//! What the two kinds of enemy do.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy_npc::anim::{self, EventKind};
use bevy_npc::state_machine::state_machine;
use bevy_npc::wander::{self, Event::Arrived};
use bevy_npc::{AnimPlayer, NpcWanderer};
use serde::{Deserialize, Serialize};

/// How near an enemy must be to strike or to steal.
const REACH: f32 = 16.0;
/// Where thieves take their loot.
const DEN: Vec2 = Vec2::new(360.0, 200.0);

/// What an enemy's machine may use of its entity.
#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Body {
    legs: &'static mut NpcWanderer,
    look: &'static mut AnimPlayer,
}

/// The events of both machines.
#[derive(Clone, Copy, Debug)]
pub enum Cue {
    /// The hero is in sight, at this place and distance.
    See(Vec2, f32),
    /// News from the sprite.
    Anim(anim::Event),
    /// News from the legs.
    Wander(wander::Event),
}

/// On a thief that is in its den.
#[derive(Component, Default)]
pub struct Hiding;

state_machine! {
    /// Runs at the hero, and swings.
    #[derive(TypePath, Serialize, Deserialize)]
    pub machine Guard;
    context me: BodyItem<'_, '_>;
    error BevyError;
    states { group Watch { Patrol, Chase }, WindUp, Blow, Rest }
    events: Cue { See(Vec2, f32), Anim(anim::Event), .. }
    transitions {
        Watch + See(at, distance) if distance < REACH           => WindUp try me.swing(at)?,
        Patrol + See(at, _)                                     => Chase try me.chase(at)?,
        Chase + See(at, _)                                      => stay try me.chase(at)?,
        Chase + after(6s)                                       => Rest,
        WindUp + Anim(event) if event.is_marker("hit")          => Blow,
        Blow + Anim(event) if event.kind == EventKind::Complete => Rest,
        Rest + after(2s)                                        => Patrol do me.legs.resume(),
        _ + _                                                   => ignore,
    }
}

state_machine! {
    /// Takes a coin from the hero, and runs off with it.
    #[derive(TypePath, Serialize, Deserialize)]
    pub machine Thief;
    context me: BodyItem<'_, '_>;
    error BevyError;
    states { Prowl, Flee, Hide }
    events: Cue { See(Vec2, f32), Wander(wander::Event), .. }
    transitions {
        Prowl + See(_, distance) if distance < REACH => Flee try me.legs.go_to(DEN)?,
        Prowl + See(at, _)                           => stay try me.chase(at)?,
        Flee + Wander(Arrived { .. })                => Hide do me.legs.halt(),
        Hide + after(3s)                             => Prowl do me.legs.resume(),
        _ + _                                        => ignore,
    }
}

impl BodyItem<'_, '_> {
    fn chase(&mut self, hero: Vec2) -> Result<(), wander::Error> {
        self.legs.order(move |npc, wander| npc.chase(wander, hero))
    }

    fn swing(&mut self, hero: Vec2) -> Result {
        self.legs.halt();
        self.legs.order(move |npc, _| npc.face(hero))?;
        self.look.play_once("attack")
    }
}
