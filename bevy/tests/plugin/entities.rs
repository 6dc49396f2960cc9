//! Machines whose entities are disabled, incomplete or new.

use std::panic::{RefUnwindSafe, UnwindSafe};

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_npc::state_machine::state_machine;
use bevy_npc::{AnimPlayer, MachinePlugin, NpcSystems, StateMachine};

use crate::contexts::send;
use crate::game::{Game, times_logged};
use crate::states::{Boss, BossEvent, Dangerous, lair};

state_machine! {
    machine Mime;
    context look: Mut<'_, AnimPlayer>;
    states { Start, Sighted, Blind }
    transitions {
        Start + after(1ms) if look.get().is_some() => Sighted,
        Start + after(1ms)                         => Blind,
        Sighted + after(100s)                      => Start,
        Blind + after(100s)                        => Start,
    }
}

fn stage() -> Game {
    let mut game = Game::new();
    game.add_plugins(MachinePlugin::<Mime>::with_context::<&mut AnimPlayer>());
    game
}

#[test]
fn a_machine_that_is_spawned_in_the_middle_of_a_run_finds_its_sheet() {
    let mut game = stage();
    let sheet = game.clips();
    let mime = game.spawn(());
    let spawn = move |mut commands: Commands| {
        let parts = (
            StateMachine::<Mime>::default(),
            AnimPlayer::new(sheet.clone()),
        );
        commands.entity(mime).insert(parts);
    };
    let spawn = spawn
        .after(NpcSystems::Prepare)
        .before(NpcSystems::Machines);
    game.add_systems(Update, spawn.run_if(run_once));
    game.run(10);
    game.run(10);
    assert_eq!(game.get::<StateMachine<Mime>>(mime).id(), MimeId::Sighted);
}

#[test]
fn a_context_that_is_taken_away_is_logged_once() {
    let mut game = stage();
    let sheet = game.clips();
    let mime = game.spawn((StateMachine::<Mime>::default(), AnimPlayer::new(sheet)));
    game.run(10);
    game.world_mut().entity_mut(mime).remove::<AnimPlayer>();
    game.run(10);
    game.run(10);
    assert_eq!(times_logged("`Mime` cannot run until"), 1);
}

#[test]
fn a_disabled_machine_drops_events_aloud_and_keeps_its_markers_right() {
    let mut game = lair();
    let boss = game.spawn((StateMachine::<Boss>::default(), Disabled));
    send(&mut game, boss, BossEvent::Hit);
    assert_eq!(
        times_logged("`Boss` was dropped: the entity is disabled"),
        1
    );
    game.edit::<StateMachine<Boss>>(boss).send(BossEvent::Hit);
    game.run(10);
    game.world_mut().entity_mut(boss).remove::<Disabled>();
    game.run(10);
    assert!(game.world().entity(boss).contains::<Dangerous>());
}

#[test]
fn machines_and_their_plugins_may_cross_a_caught_panic() {
    fn check<T: UnwindSafe + RefUnwindSafe + Unpin + Send + Sync>() {}
    check::<StateMachine<Boss>>();
    check::<MachinePlugin<Boss>>();
}
