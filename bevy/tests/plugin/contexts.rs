use std::num::ParseIntError;
use std::time::Duration;

use bevy::ecs::query::QueryData;
use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy::prelude::*;
use bevy_npc::anim::{self, EventKind};
use bevy_npc::state_machine::state_machine;
use bevy_npc::wander::Event::Arrived;
use bevy_npc::{
    AnimPlayer, MachineCommands, MachineFailed, MachinePlugin, NpcPlugin, NpcWanderer,
    StateChanged, StateEntered, StateMachine,
};

use crate::game::{Game, brisk, times_logged};
use crate::machines::{Lamp, LampEvent, LampId};

#[derive(Component, Default)]
struct Blows(u32);

#[derive(QueryData)]
#[query_data(mutable)]
struct Body {
    legs: &'static mut NpcWanderer,
    look: &'static mut AnimPlayer,
    blows: &'static mut Blows,
}

state_machine! {
    machine Boxer;
    context me: BodyItem<'_, '_>;
    error BevyError;
    states { Corner, Approach, Jab, final Hook }
    events { Bell, Near, Anim(anim::Event) }
    transitions {
        Corner + Bell                                  => Approach try me.legs.go_to(Vec2::X * 50.0)?,
        Corner + after(9s)                             => Hook,
        Approach + Near                                => Jab try me.look.play("jab")?,
        Jab + Anim(on) if on.is_marker("hit")          => stay do me.blows.0 += 1,
        Jab + Anim(on) if on.kind == EventKind::Complete => Hook try me.look.play("hook")?,
        _ + _                                          => ignore,
    }
}

#[derive(Component, Default)]
struct Marked;

fn ring() -> Game {
    let mut game = Game::new();
    let boxers = MachinePlugin::<Boxer>::with_context::<Body>()
        .on_anim(BoxerEvent::Anim)
        .on_wander(|event| matches!(event, Arrived { .. }).then_some(BoxerEvent::Near))
        .marker::<Marked>(BoxerId::Jab);
    game.add_plugins(boxers);
    game
}

fn boxer(game: &mut Game) -> Entity {
    let legs = NpcWanderer::new(game.wander(brisk()), 0);
    let look = AnimPlayer::new(game.clips());
    game.spawn((StateMachine::<Boxer>::default(), legs, look, Blows(0)))
}

pub fn send(game: &mut Game, entity: Entity, event: impl Clone + Send + 'static) {
    game.world_mut().commands().entity(entity).send_event(event);
    game.world_mut().flush();
}

#[test]
fn commands_legs_and_sprite_all_reach_the_machine_with_its_context() {
    let mut game = ring();
    let heard = game.listen::<StateChanged<Boxer>>();
    let npc = boxer(&mut game);
    send(&mut game, npc, BoxerEvent::Bell);
    game.run(450);
    assert_eq!(heard.names(), [">Corner", "Corner>Approach"]);
    game.run(350);
    assert_eq!(heard.names(), ["Approach>Jab", "Jab>Hook"]);
    assert_eq!(game.get::<Blows>(npc).0, 1);
    let (player, _) = game.get::<AnimPlayer>(npc).get().unwrap();
    assert_eq!(
        player.index(),
        Some(1),
        "the hook got the rest of the frame"
    );
}

#[test]
fn each_of_a_crowd_is_lent_its_own_components() {
    state_machine! {
        machine Counter;
        context blows: Mut<'_, Blows>;
        states { Counting }
        hooks { update(_) Counting => blows.0 *= 2 }
    }
    let mut game = Game::new();
    game.add_plugins(MachinePlugin::<Counter>::with_context::<&mut Blows>());
    let spawn = |count| game.spawn((StateMachine::<Counter>::default(), Blows(count)));
    let crowd: Vec<_> = (0..2000).map(spawn).collect();
    game.run(16);
    assert!(
        (0..)
            .zip(crowd)
            .all(|(count, npc)| game.get::<Blows>(npc).0 == count * 2)
    );
}

#[test]
fn a_machine_waits_while_its_entitys_sheet_loads_but_not_once_that_has_failed() {
    let mut game = ring();
    let npc = boxer(&mut game);
    let sheet = game.server().load("missing.sheet.json");
    *game.edit(npc) = AnimPlayer::new(sheet.clone());
    // The server's news comes in `PreUpdate`, so here the sheet is still loading.
    game.world_mut()
        .resource_mut::<Time>()
        .advance_by(Duration::from_secs(10));
    game.world_mut().run_schedule(Update);
    assert_eq!(game.get::<StateMachine<Boxer>>(npc).id(), BoxerId::Corner);

    game.wait_for(sheet).unwrap_err();
    game.run(10_000);
    assert_eq!(game.get::<StateMachine<Boxer>>(npc).id(), BoxerId::Hook);
}

#[test]
fn an_entity_that_lacks_part_of_the_context_is_logged() {
    let mut game = ring();
    game.spawn(StateMachine::<Boxer>::default());
    game.run(16);
    game.run(16);
    let words = "`Boxer` cannot run until the entity has every component of `Body`";
    assert_eq!(times_logged(words), 1);
}

#[test]
fn an_event_reaches_each_machine_that_takes_its_type() {
    state_machine! {
        machine Alarm;
        states { Quiet, final Ringing }
        events: LampEvent { Smash }
        transitions { Quiet + Smash => Ringing }
    }
    let mut game = Game::new();
    game.add_plugins((
        MachinePlugin::<Lamp>::automatic(),
        MachinePlugin::<Alarm>::automatic(),
    ));
    let both = game.spawn((
        StateMachine::<Lamp>::default(),
        StateMachine::<Alarm>::default(),
    ));
    send(&mut game, both, LampEvent::Smash);
    assert_eq!(game.get::<StateMachine<Lamp>>(both).id(), LampId::Broken);
    assert!(game.get::<StateMachine<Alarm>>(both).is_finished());
}

#[test]
fn an_event_that_no_machine_takes_is_logged_unless_the_entity_is_gone() {
    #[derive(Clone)]
    struct Stray;
    let mut game = ring();
    let npc = boxer(&mut game);
    send(&mut game, npc, Stray);
    game.world_mut().despawn(npc);
    send(&mut game, npc, Stray);
    assert_eq!(times_logged("a `Stray` was dropped"), 1);
}

#[test]
fn observers_that_answer_each_entry_with_an_event_do_not_hang() {
    state_machine! {
        machine Seesaw;
        states { Up, Down }
        events { Tip }
        transitions { Up + Tip => Down, Down + Tip => Up }
    }
    let mut game = Game::new();
    game.add_plugins(MachinePlugin::<Seesaw>::automatic());
    let heard = game.listen::<StateChanged<Seesaw>>();
    game.add_observer(|on: On<StateEntered<Seesaw>>, mut commands: Commands| {
        commands.entity(on.entity).send_event(SeesawEvent::Tip);
    });
    game.spawn(StateMachine::<Seesaw>::default());
    game.run(0);
    assert_eq!(heard.names(), [">Up", "Up>Down"]);
}

state_machine! {
    machine Lock;
    error ParseIntError;
    states { Shut, Open }
    events { Code(&'static str) }
    transitions {
        Shut + Code(text) => Open try text.parse::<u16>()?,
        Open + Code(_)    => ignore,
        Open + after(1s)  => Shut,
        Shut              => Open,
    }
}

#[test]
fn a_failed_try_reaches_observers_and_the_machine_carries_on() {
    let mut game = Game::new();
    game.add_plugins(MachinePlugin::<Lock>::with_context::<()>());
    let failures = game.listen::<MachineFailed<Lock>>();
    let lock = game.spawn(StateMachine::<Lock>::default());
    send(&mut game, lock, LockEvent::Code("open"));
    send(&mut game, lock, LockEvent::Code("1234"));
    game.run(0);
    let failures = failures.take();
    assert_eq!(failures.len(), 1);
    assert!(failures[0].error.downcast_ref::<ParseIntError>().is_some());
    assert_eq!(times_logged("a `try` of `Lock` failed: invalid digit"), 1);
    assert_eq!(game.get::<StateMachine<Lock>>(lock).id(), LockId::Open);
}

#[test]
fn the_games_own_calls_on_a_fallible_machine_give_the_error_and_are_reported() {
    let mut game = Game::new();
    game.add_plugins(MachinePlugin::<Lock>::manual());
    let heard = game.listen::<StateChanged<Lock>>();
    let entity = game.spawn(StateMachine::<Lock>::default());
    let mut lock = game.edit::<StateMachine<Lock>>(entity);
    assert!(lock.try_send_with(LockEvent::Code("x"), &mut ()).is_err());
    lock.try_change_state_with(LockState::Open, &mut ())
        .unwrap()
        .unwrap();
    lock.try_update_with(Duration::from_secs(1), &mut ())
        .unwrap();
    lock.try_reset_with(&mut ()).unwrap();
    game.run(0);
    assert_eq!(heard.names(), [">Shut", "Shut>Open", "Open>Shut", ">Shut"]);
}

#[test]
fn a_held_machine_gets_the_time_the_context_and_forwarded_events() {
    state_machine! {
        machine Combo;
        context blows: Mut<'_, Blows>;
        states { Ready, Swing, final Over }
        events { Near }
        transitions { Ready + Near => Swing, Swing + after(1s) => Over do blows.0 += 1, _ + _ => ignore }
    }
    state_machine! {
        machine Grunt;
        context blows: Mut<'_, Blows>;
        states { machine Fight(Combo), final Tired }
        events: ComboEvent { Near }
        transitions { Fight + Near => forward, Fight + done => Tired }
    }
    let mut game = Game::new();
    game.add_plugins(MachinePlugin::<Grunt>::with_context::<&mut Blows>());
    let heard = game.listen::<StateChanged<Grunt>>();
    let grunt = game.spawn((StateMachine::<Grunt>::default(), Blows(0)));
    send(&mut game, grunt, ComboEvent::Near);
    game.run(1000);
    assert_eq!(heard.names(), [">Fight", "Fight>Tired"]);
    assert_eq!(game.get::<Blows>(grunt).0, 1);
}

#[test]
fn a_real_time_machine_runs_and_reports_while_the_game_is_paused() {
    for plugin in [NpcPlugin::new(Update), NpcPlugin::new(FixedUpdate)] {
        let mut game = Game::with(plugin, false);
        let menus = MachinePlugin::<Lamp>::automatic().real_time();
        let locks = MachinePlugin::<Lock>::with_context::<()>();
        game.add_plugins((menus.marker::<Marked>(LampId::Off), locks));
        let heard = game.listen::<StateChanged<Lamp>>();
        let menu = game.spawn(StateMachine::<Lamp>::default());
        let lock = game.spawn(StateMachine::from(Lock::from_state(LockState::Open)));
        game.world_mut().resource_mut::<Time<Virtual>>().pause();
        game.run(1500);
        assert_eq!(heard.names(), [">On", "On>Off"]);
        assert!(game.world().entity(menu).contains::<Marked>());
        assert_eq!(game.get::<StateMachine<Lock>>(lock).id(), LockId::Open);
    }
}

#[test]
fn no_two_systems_race_over_a_context_or_a_marker() {
    state_machine! {
        machine Rival;
        context me: BodyItem<'_, '_>;
        states { Waiting }
        hooks { enter Waiting => me.blows.0 = 0 }
    }
    let mut game = ring();
    let rivals = MachinePlugin::<Rival>::with_context::<Body>();
    game.add_plugins((
        MachinePlugin::<Lamp>::manual(),
        rivals.marker::<Marked>(RivalId::Waiting),
    ));
    let result = game.world_mut().schedule_scope(Update, |world, schedule| {
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        });
        schedule.initialize(world).map(drop)
    });
    result.unwrap();
}

#[test]
#[should_panic(expected = "use `with_context` or `automatic`")]
fn a_manual_plugin_refuses_to_route_events() {
    Game::new().add_plugins(MachinePlugin::<Lamp>::manual().on_anim(|_| LampEvent::Smash));
}
