//! Lets the players' time pass, from event to event.

use std::time::Duration;

use bevy::prelude::*;
use bevy::utils::Parallel;

use super::component::{AnimEvent, AnimPlayer};
use crate::readiness::Defined;
use crate::report::{by_entity, trigger};

/// Of one player in one run. It also ends the loop of an observer that answers `Start` by
/// starting a clip.
const MOST_EVENTS: usize = 16_384;

/// Takes every player to its first event in parallel. Those that met one go on in turn, since
/// their observers may change what comes next.
pub(super) fn advance(
    mut players: Query<(Entity, &mut AnimPlayer)>,
    time: Res<Time>,
    mut stopped: Local<Parallel<Vec<(AnimEvent, Duration)>>>,
    mut commands: Commands,
) {
    players.par_iter_mut().for_each(|(entity, mut player)| {
        if player.definition().is_restored() {
            return;
        }
        let mut dt = time.delta();
        if let Some(event) = player.step(&mut dt) {
            let first = AnimEvent { entity, event };
            stopped.borrow_local_mut().push((first, dt));
        }
    });
    let stopped = by_entity(&mut stopped, |(first, _)| first.entity);
    if !stopped.is_empty() {
        commands.queue(|world: &mut World| {
            for (first, dt) in stopped {
                go_on(world, first, dt);
            }
        });
    }
}

fn go_on(world: &mut World, first: AnimEvent, mut dt: Duration) {
    let entity = first.entity;
    let mut event = first.event;
    for _ in 0..MOST_EVENTS {
        trigger(world, AnimEvent { entity, event });
        let player = world.get_mut::<AnimPlayer>(entity);
        match player.and_then(|mut player| player.step(&mut dt)) {
            Some(next) => event = next,
            None => return,
        }
    }
    warn!("{entity}: over {MOST_EVENTS} animation events in one run: the rest are not reported");
    if let Some(mut player) = world.get_mut::<AnimPlayer>(entity) {
        player.skip(dt);
    }
}
