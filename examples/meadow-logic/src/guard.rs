//! The guard patrols, chases the hero, strikes on an animation marker, and walks home.

use core::time::Duration;

use anim::EventKind::{self, Complete, Marker};
use state_machine::state_machine;
use wander::{Hooks, Routes};

use crate::audience::Audience;
use crate::clips::HIT;
use crate::{Actor, Assets, Body, Shared};

const SIGHT: f32 = 52.0;
/// How far it will go from its post.
const LEASH: f32 = 84.0;
const STRIKING_DISTANCE: f32 = 15.0;
const BLADE_REACH: f32 = 22.0;

state_machine! {
    /// The guard's mind.
    pub machine GuardMind;
    context me: Actor<'_>;

    states {
        group OnDuty { Patrol, Return },
        Chase,
        Attack,
        Recover,
    }
    events { Arrived, Anim(EventKind) }

    transitions {
        Patrol + always if me.is_hero_within(SIGHT)                   => Chase,
        Chase + always if me.is_hero_within(STRIKING_DISTANCE)        => Attack,
        Chase + always if me.legs.distance_to(me.legs.home()) > LEASH => Return,
        Attack + Anim(Marker(HIT)) if me.is_hero_within(BLADE_REACH)  => stay do me.struck_hero = true,
        Attack + Anim(Complete)                                       => Recover,
        Recover + after(500ms)                                        => Chase,
        Return + Arrived                                              => Patrol,
        _ + _                                                         => ignore,
    }

    hooks {
        enter Return    => me.go_home(),
        enter Chase     => me.hurry(40.0),
        update(_) Chase => me.chase(me.hero),
        exit Chase      => me.slow_down(),
        enter Attack    => me.strike_at_hero(),
    }

    verify {
        Attack only after Chase,
        always reachable Patrol,
    }
}

/// The guard.
#[derive(Clone, Debug, PartialEq)]
pub struct Guard {
    /// What it is doing.
    pub mind: GuardMind,
    /// Where it is, and how it looks.
    pub body: Body,
}

impl Guard {
    /// A guard who patrols around `post`.
    #[must_use]
    pub fn new(assets: &Assets, post: [f32; 2], seed: u64) -> Self {
        Self {
            mind: GuardMind::unstarted(),
            body: Body::new(assets, assets.patrol.spawn(post, seed)),
        }
    }

    /// Lets time pass, and calls `observer(from, to)` for each change of state. Returns whether it
    /// struck the hero.
    pub fn update_observed(
        &mut self,
        shared: &Shared<'_>,
        routes: &mut Routes,
        dt: Duration,
        observer: impl FnMut(GuardMindId, GuardMindId),
    ) -> bool {
        self.play(shared, routes, dt, Audience::untraced(observer))
    }

    pub(crate) fn play(
        &mut self,
        shared: &Shared<'_>,
        routes: &mut Routes,
        dt: Duration,
        mut audience: Audience<'_, impl FnMut(GuardMindId, GuardMindId)>,
    ) -> bool {
        let patrol = &shared.assets.patrol;
        let hooks = Hooks::new().map(&shared.assets.walls, routes);
        let walk = self.body.legs.update_with(patrol, dt, hooks);
        let mut me = self.body.lend(patrol, shared);
        if walk.arrived() {
            audience.send(&mut self.mind, GuardMindEvent::Arrived, &mut me);
        }
        for event in me.look.update(me.animator, dt) {
            audience.send(&mut self.mind, GuardMindEvent::Anim(event.kind), &mut me);
        }
        audience.update(&mut self.mind, dt, &mut me);
        me.follow_legs();
        me.struck_hero
    }
}
