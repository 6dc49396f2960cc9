use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy_npc::state_machine::{Controllable, Table, state_machine};
use bevy_npc::{
    MachinePlugin, StateCause, StateChanged, StateEntered, StateExited, StateMachine, TableMachine,
};
use serde::{Deserialize, Serialize};

use crate::contexts::send;
use crate::game::Game;
use crate::tables::table;

state_machine! {
    #[derive(TypePath, Serialize, Deserialize)]
    pub machine Boss;
    states { group Calm { Sleep }, parallel Angry { Roar, Swing } }
    events { Hit, Tickle }
    transitions {
        Calm + Hit        => Angry,
        Angry + after(1s) => Calm,
        _ + Tickle        => stay,
        _ + _             => ignore,
    }
}

type Story = Arc<Mutex<Vec<String>>>;

/// Entries as `+State cause`, and exits as `-State cause`.
pub fn follow<M: Controllable + 'static>(game: &mut Game) -> impl Fn() -> Vec<String> + use<M> {
    let why = |cause| match cause {
        StateCause::Rule(rule) => rule.trigger().unwrap().to_owned(),
        other => format!("{other:?}"),
    };
    let story = Story::default();
    let (entries, exits) = (story.clone(), story.clone());
    game.add_observer(move |on: On<StateEntered<M>>| {
        (entries.lock().unwrap()).push(format!("+{} {}", on.state, why(on.cause)));
    });
    game.add_observer(move |on: On<StateExited<M>>| {
        (exits.lock().unwrap()).push(format!("-{} {}", on.state, why(on.cause)));
    });
    move || std::mem::take(&mut story.lock().unwrap())
}

#[derive(Component, Default)]
pub struct Dangerous;

#[derive(Component, Default)]
struct Noisy;

pub fn lair() -> Game {
    let mut game = Game::new();
    let bosses = MachinePlugin::<Boss>::automatic()
        .marker::<Dangerous>(BossId::Angry)
        .marker::<Noisy>(BossId::Sleep)
        .marker::<Noisy>(BossId::Roar);
    game.add_plugins(bosses);
    game
}

#[test]
fn observers_hear_of_each_state_and_group_with_the_cause() {
    let mut game = lair();
    let story = follow::<Boss>(&mut game);
    let boss = game.spawn(StateMachine::<Boss>::default());
    game.run(0);
    assert_eq!(story(), ["+Calm Start", "+Sleep Start"]);
    send(&mut game, boss, BossEvent::Hit);
    game.run(0);
    assert_eq!(
        story(),
        [
            "-Sleep Hit",
            "-Calm Hit",
            "+Angry Hit",
            "+Roar Hit",
            "+Swing Hit"
        ]
    );
    game.run(1000);
    assert_eq!(story()[2..4], ["-Angry after(1s)", "+Calm after(1s)"]);
    game.edit::<StateMachine<Boss>>(boss).reset();
    game.run(0);
    assert_eq!(
        story(),
        ["-Sleep Reset", "-Calm Reset", "+Calm Reset", "+Sleep Reset"]
    );
}

#[test]
fn a_start_is_heard_once_whether_or_not_it_runs_hooks() {
    state_machine! {
        machine Hooked;
        states { First, Second }
        hooks { enter First => {} }
    }
    state_machine! {
        machine Hasty;
        states { First, final Second }
        transitions { First + always => Second }
    }
    let mut game = Game::new();
    game.add_plugins((
        MachinePlugin::<Hooked>::automatic(),
        MachinePlugin::<Hasty>::automatic(),
    ));
    let (hooked, hasty) = (follow::<Hooked>(&mut game), follow::<Hasty>(&mut game));
    let mut machine = StateMachine::<Hooked>::default();
    machine.change_state(HookedState::Second).unwrap();
    game.spawn((machine, StateMachine::<Hasty>::default()));
    game.run(0);
    assert_eq!(
        hooked(),
        ["+First Start", "-First Change", "+Second Change"]
    );
    assert_eq!(hasty(), ["+First Start", "-First always", "+Second always"]);
}

#[test]
fn a_loaded_machine_enters_nothing() {
    let mut game = lair();
    let story = follow::<Boss>(&mut game);
    let changes = game.listen::<StateChanged<Boss>>();
    let mut saved = Boss::new();
    saved.send(BossEvent::Hit);
    let boss = game.spawn(StateMachine::from(saved));
    game.run(0);
    assert!(story().is_empty());
    assert!(game.world().entity(boss).contains::<Dangerous>());
    game.spawn(StateMachine::<Boss>::default());
    game.run(0);
    let changes: Vec<_> = changes
        .take()
        .iter()
        .map(|change| (change.to, change.is_load))
        .collect();
    assert_eq!(
        changes,
        [
            (BossId::Roar, true),
            (BossId::Swing, true),
            (BossId::Sleep, false)
        ]
    );
}

#[test]
fn a_designers_table_tells_its_causes_too() {
    let mut game = Game::new();
    let story = follow::<Table>(&mut game);
    let rules = game.assets().add(table(r#"{ "states": ["Idle", "Run"] }"#));
    let npc = game.spawn(TableMachine::new(rules));
    game.run(0);
    let mut machine = game.edit::<TableMachine>(npc);
    machine.initialize();
    machine.change_state_by_name("Run").unwrap();
    let other = game.assets().add(table(r#"{ "states": ["Sit"] }"#));
    game.edit::<TableMachine>(npc).set_handle(other);
    game.run(0);
    let expected = [
        "+Idle Start",
        "-Idle Reset",
        "+Idle Reset",
        "-Idle Change",
        "+Run Change",
        "-Run Reload",
        "+Sit Reload",
    ];
    assert_eq!(story(), expected);
}

#[test]
fn markers_follow_states_groups_edits_and_removal() {
    let mut game = lair();
    let boss = game.spawn(StateMachine::<Boss>::default());
    let marks = |game: &mut Game| {
        game.run(0);
        let boss = game.world().entity(boss);
        (boss.contains::<Dangerous>(), boss.contains::<Noisy>())
    };
    assert_eq!(marks(&mut game), (false, true));
    send(&mut game, boss, BossEvent::Hit);
    assert_eq!(marks(&mut game), (true, true));
    (game.edit::<StateMachine<Boss>>(boss)).edit(|boss| *boss = Boss::new());
    assert_eq!(marks(&mut game), (false, true));
    (game.world_mut().entity_mut(boss)).remove::<StateMachine<Boss>>();
    assert_eq!(marks(&mut game), (false, false));
}

#[test]
fn an_observer_of_an_entry_finds_the_marker_in_place_and_may_despawn() {
    let mut game = lair();
    game.add_observer(
        |_: On<StateEntered<Boss>>,
         boss: Single<Entity, With<Dangerous>>,
         mut commands: Commands| {
            commands.entity(*boss).despawn();
        },
    );
    let boss = game.spawn(StateMachine::<Boss>::default());
    game.run(0);
    send(&mut game, boss, BossEvent::Hit);
    game.run(0);
    assert!(game.world().get_entity(boss).is_err());
}

#[test]
fn changed_fires_only_on_a_change_of_state() {
    #[derive(Resource, Default)]
    struct Count(usize);
    let mut game = lair();
    let count = |changed: Query<(), Changed<StateMachine<Boss>>>, mut count: ResMut<Count>| {
        count.0 = changed.iter().count();
    };
    game.init_resource::<Count>().add_systems(Last, count);
    let boss = game.spawn(StateMachine::<Boss>::default());
    let changes_in = |game: &mut Game, millis| {
        game.run(millis);
        game.world().resource::<Count>().0
    };
    assert_eq!([16, 16].map(|millis| changes_in(&mut game, millis)), [1, 0]);
    send(&mut game, boss, BossEvent::Tickle);
    assert_eq!(changes_in(&mut game, 16), 0);
    send(&mut game, boss, BossEvent::Hit);
    assert_eq!(
        [16, 16, 1000].map(|millis| changes_in(&mut game, millis)),
        [1, 0, 1]
    );
}

#[test]
fn a_registered_machine_is_cloned_with_its_entity() {
    let mut game = lair();
    game.register_type::<StateMachine<Boss>>();
    let boss = game.spawn(StateMachine::<Boss>::default());
    send(&mut game, boss, BossEvent::Hit);
    game.run(600);
    let twin = game.world_mut().entity_mut(boss).clone_and_spawn();
    game.run(399);
    assert!(game.world().entity(twin).contains::<Dangerous>());
    game.run(1);
    assert_eq!(game.get::<StateMachine<Boss>>(twin).id(), BossId::Sleep);
}
