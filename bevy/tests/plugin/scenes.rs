//! Scenes that were edited, and saves and loads at awkward moments.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use bevy_npc::wander::{Map, Separation};
use bevy_npc::{
    NpcSystems, NpcWanderer, StateMachine, WanderMap, WanderSeparation, is_npc_scene_ready, saves,
};

use crate::contexts::send;
use crate::game::Game;
use crate::saves::{STROLL, future, game, load, mid_swing, only, save, spawn_boss};
use crate::states::{Boss, BossEvent, BossId, follow};

/// Each entity is its number, its parent and its children.
fn family(entities: &[(u32, Option<u32>, &[u32])]) -> String {
    let entity = |(number, parent, children): &(u32, Option<u32>, &[u32])| {
        let parent = parent.map(|parent| format!(r#""bevy_ecs::hierarchy::ChildOf": ({parent}),"#));
        let children = format!(r#""bevy_ecs::hierarchy::Children": ({children:?})"#);
        format!(
            "{number}: (components: {{ {} {children} }})",
            parent.unwrap_or_default()
        )
    };
    let entities: Vec<_> = entities.iter().map(entity).collect();
    format!("(resources: {{}}, entities: {{ {} }})", entities.join(","))
}

#[test]
fn a_broken_hierarchy_is_refused() {
    let mut game = mid_swing();
    let boss = only::<NpcWanderer>(&mut game);
    for (scene, cause) in [
        (
            family(&[(1, Some(1), &[1])]),
            "entity 1 is its own ancestor",
        ),
        (
            family(&[(3, Some(2), &[]), (1, Some(2), &[2]), (2, Some(1), &[1, 3])]),
            "entity 2 is its own ancestor",
        ),
        (
            family(&[(1, Some(9), &[])]),
            "entity 1 is a `ChildOf` 9, but",
        ),
        (
            family(&[(1, Some(2), &[]), (2, None, &[])]),
            "entity 1 is a `ChildOf` 2, but",
        ),
        (
            family(&[(1, None, &[9])]),
            "entity 1 lists 9 in its `Children`, but",
        ),
        (
            family(&[(1, None, &[2, 2]), (2, Some(1), &[])]),
            "`Children` twice",
        ),
        (
            family(&[(1, None, &[]), (1, None, &[])]),
            "has entity 1 twice",
        ),
    ] {
        let error = load(&mut game, &scene).unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert_eq!(only::<NpcWanderer>(&mut game), boss);
    }
    let sound = family(&[
        (3, Some(2), &[]),
        (2, Some(1), &[3, 4]),
        (4, Some(2), &[]),
        (1, None, &[2]),
    ]);
    load(&mut game, &sound).unwrap();
}

#[test]
fn a_scene_loads_with_a_bom_and_crlf() {
    let mut original = mid_swing();
    let text = save(&mut original).unwrap().replace('\n', "\r\n");
    let mut loaded = game();
    load(&mut loaded, &format!("\u{feff}{text}")).unwrap();
    assert_eq!(future(&mut loaded), future(&mut original));
}

#[test]
fn a_misspelt_field_or_a_bad_threat_is_refused() {
    let mut game = mid_swing();
    let text = save(&mut game).unwrap();
    for (right, wrong, cause) in [
        ("wanderer: Some", "wanderr: Some", "wanderr"),
        ("state: Some", "stat: Some", "stat"),
        (
            "threat: None",
            "threat: Some((centre: (0.0, 0.0), distance: NaN))",
            "distance",
        ),
    ] {
        let error = load(&mut game, &text.replace(right, wrong)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_broad_filter_spares_resources_observers_and_systems() {
    let mut game = mid_swing();
    let story = follow::<Boss>(&mut game);
    let system = game.register_system(|| {});
    let text = saves::save::<()>(game.world_mut()).unwrap();
    saves::load::<()>(game.world_mut(), &text).unwrap();
    game.run(500);
    assert!(story().contains(&"+Calm after(1s)".to_owned()));
    game.world_mut().run_system(system).unwrap();
}

#[test]
fn a_disabled_entity_is_saved_and_replaced() {
    let mut game = mid_swing();
    let boss = only::<NpcWanderer>(&mut game);
    game.world_mut().entity_mut(boss).insert(Disabled);
    let text = save(&mut game).unwrap();
    load(&mut game, &text).unwrap();
    game.run(100);
    let mut all =
        (game.world_mut()).query_filtered::<Entity, (With<NpcWanderer>, Allow<Disabled>)>();
    let twin = all.single(game.world()).unwrap();
    assert_ne!(twin, boss);
    game.world_mut().entity_mut(twin).remove::<Disabled>();
    assert_eq!(future(&mut game), future(&mut mid_swing()));
}

#[test]
fn a_load_in_the_middle_of_a_run_sets_off_with_the_next() {
    let mut original = mid_swing();
    let text = save(&mut original).unwrap();
    let mut loaded = game();
    let load = move |world: &mut World| saves::load::<With<Transform>>(world, &text);
    let hit = |mut bosses: Query<&mut StateMachine<Boss>>| {
        bosses.iter_mut().for_each(|mut boss| _ = boss.reset());
    };
    let systems = (load, hit.run_if(is_npc_scene_ready))
        .chain()
        .run_if(run_once);
    let systems = systems
        .after(NpcSystems::Prepare)
        .before(NpcSystems::Machines);
    loaded.add_systems(Update, systems);
    loaded.run(300);
    assert_eq!(future(&mut loaded), future(&mut original));
}

fn walled_game() -> Game {
    let mut game = game();
    let map = Map::from_fn([12, 12], 16.0, |x, y| x == 6 && y != 9).unwrap();
    game.insert_resource(WanderMap(map.with_radius(4.0).unwrap()))
        .insert_resource(WanderSeparation(Separation::new(6.0).unwrap()));
    game
}

/// The pushes and events come after the run, so that a save finds them not yet passed on.
fn play(game: &mut Game, frame: u32) -> String {
    game.run(70);
    let mut npcs = game.world_mut().query::<(&NpcWanderer, &mut Transform)>();
    let mut seen = Vec::new();
    for (npc, mut transform) in npcs.iter_mut(game.world_mut()) {
        seen.push(format!(
            "{:?} {}",
            npc.get().unwrap().0,
            transform.translation
        ));
        if frame.is_multiple_of(3) {
            transform.translation.x += 3.0;
        }
    }
    seen.sort();
    let boss = only::<StateMachine<Boss>>(game);
    if frame.is_multiple_of(20) {
        send(game, boss, BossEvent::Hit);
    }
    let is_angry = game.get::<StateMachine<Boss>>(boss).is_in(BossId::Angry);
    format!("{seen:?} {is_angry}")
}

#[test]
fn a_save_at_any_frame_of_a_jostled_crowd_loads_to_the_same_future() {
    let mut original = walled_game();
    let start = Transform::from_xyz(70.0, 70.0, 0.0);
    let boss = spawn_boss(&mut original);
    *original.edit(boss) = start;
    for seed in 0..4 {
        let mut npc = NpcWanderer::new(STROLL, seed);
        match seed {
            0 => npc.set_threat(Vec2::new(60.0, 60.0), 30.0).unwrap(),
            _ => npc.go_to(Vec2::new(150.0, 40.0)).unwrap(),
        }
        original.spawn((npc, start));
    }
    let step = |frame| (save(&mut original).unwrap(), play(&mut original, frame));
    let history: Vec<_> = (0..50).map(step).collect();
    for (first, (text, _)) in history.iter().enumerate() {
        let mut loaded = walled_game();
        load(&mut loaded, text).unwrap();
        for (frame, (_, expected)) in (0..).zip(&history).skip(first).take(15) {
            assert_eq!(&play(&mut loaded, frame), expected, "saved at {first}");
        }
    }
}
