//! The hero runs where the player steers, and reels when struck.

use core::time::Duration;

use anim::EventKind::{self, Complete};
use state_machine::{Drive, state_machine};

use crate::{Actor, Assets, Body, Shared};

const DEAD_ZONE: f32 = 0.25;
/// How far ahead of the hero its legs aim.
const STRIDE: f32 = 8.0;
/// The corners of the open grass.
const TOP_LEFT: [f32; 2] = [24.0, 48.0];
const BOTTOM_RIGHT: [f32; 2] = [296.0, 150.0];

state_machine! {
    /// The hero's mind.
    pub machine HeroMind;
    context me: Actor<'_>;

    states { Stand, Run, Hurt }
    events { Steer([f32; 2]), LetGo, Struck, Anim(EventKind) }

    transitions {
        Stand + Steer(way)    => Run do me.chase(ahead(me.hero, way)),
        Run + Steer(way)      => stay do me.chase(ahead(me.hero, way)),
        Run + LetGo           => Stand,
        _ + Struck            => Hurt,
        Hurt + Anim(Complete) => Stand,
        _ + _                 => ignore,
    }

    hooks {
        enter Stand => me.legs.halt(),
        enter Hurt  => me.perform("hurt"),
    }
}

fn ahead(from: [f32; 2], way: [f32; 2]) -> [f32; 2] {
    [0, 1].map(|axis| (from[axis] + way[axis] * STRIDE).clamp(TOP_LEFT[axis], BOTTOM_RIGHT[axis]))
}

/// The player's character.
#[derive(Clone, Debug, PartialEq)]
pub struct Hero {
    /// What it is doing.
    pub mind: HeroMind,
    /// Where it is, and how it looks.
    pub body: Body,
}

impl Hero {
    /// A hero standing at `position`.
    #[must_use]
    pub fn new(assets: &Assets, position: [f32; 2]) -> Self {
        Self {
            mind: HeroMind::unstarted(),
            body: Body::new(assets, assets.sprint.spawn(position, 0)),
        }
    }

    /// Takes the player's stick (each axis from -1 to 1) and any blow, then lets time pass. Calls
    /// `observer(from, to)` for each change of state.
    pub fn update_observed(
        &mut self,
        shared: &Shared<'_>,
        stick: [f32; 2],
        is_struck: bool,
        dt: Duration,
        mut observer: impl FnMut(HeroMindId, HeroMindId),
    ) {
        let input = match stick {
            _ if is_struck => HeroMindEvent::Struck,
            [x, y] if x.abs() + y.abs() > DEAD_ZONE => HeroMindEvent::Steer(stick),
            _ => HeroMindEvent::LetGo,
        };
        let mut me = self.body.lend(&shared.assets.sprint, shared);
        self.mind.send_observed(input, &mut me, &mut observer);
        me.legs.update(me.wander, dt);
        for event in me.look.update(me.animator, dt) {
            self.mind
                .send_observed(HeroMindEvent::Anim(event.kind), &mut me, &mut observer);
        }
        self.mind.update_observed(dt, &mut me, observer);
        me.follow_legs();
    }
}
