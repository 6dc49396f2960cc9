//! The village with no display.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::image::{CompressedImageFormats, ImageLoader};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_npc::{AnimPlayer, NpcWanderer, StateMachine, WanderMap};
use bevy_village::{Guard, GuardId, Hero, Hiding, SaveFile, Thief};
use tempfile::TempDir;

const TICKS_IN_A_SECOND: usize = 64;

/// One tick in each update.
fn village(save_file: &Path) -> App {
    let mut app = App::new();
    let engine = bevy_village::engine().disable::<bevy::log::LogPlugin>();
    app.add_plugins((engine, bevy_village::game))
        // In a game with a window, the renderer adds this.
        .register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE))
        .insert_resource(SaveFile(save_file.into()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    app.finish();
    app.update();
    app
}

fn tick(app: &mut App) {
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.update();
}

/// With no tick, so that the village starts the same however long its files take.
fn wait_for_files(app: &mut App) {
    let start = Instant::now();
    let mut cast = app.world_mut().query::<(&NpcWanderer, &AnimPlayer)>();
    let server = app.world().resource::<AssetServer>().clone();
    let is_loaded = |(legs, look): (&NpcWanderer, &AnimPlayer)| {
        server.is_loaded(legs.handle()) && server.is_loaded(look.handle())
    };
    while !cast.iter(app.world()).all(is_loaded) {
        assert!(start.elapsed().as_secs() < 60, "the files never loaded");
        app.update();
    }
}

fn press(app: &mut App, key: KeyCode) {
    app.world_mut()
        .resource_mut::<ButtonInput<KeyCode>>()
        .press(key);
    app.world_mut().run_schedule(Update);
    app.world_mut()
        .resource_mut::<ButtonInput<KeyCode>>()
        .reset_all();
}

fn hero(app: &mut App) -> Hero {
    *app.world_mut()
        .query::<&Hero>()
        .single(app.world())
        .unwrap()
}

/// All that can be seen of each character.
fn snapshot(app: &mut App) -> Vec<String> {
    let mut cast = app
        .world_mut()
        .query_filtered::<EntityRef, With<NpcWanderer>>();
    let describe = |character: EntityRef| {
        let sprite = character.get::<Sprite>().unwrap();
        let frame = sprite.texture_atlas.as_ref().map(|atlas| atlas.index);
        let position = character.get::<Transform>().unwrap().translation;
        let guard = character
            .get::<StateMachine<Guard>>()
            .map(|guard| guard.id());
        let thief = character
            .get::<StateMachine<Thief>>()
            .map(|thief| thief.id());
        let (hero, image) = (character.get::<Hero>(), sprite.image.path());
        let is_hiding = character.contains::<Hiding>();
        format!("{position} {image:?} {frame:?} {guard:?} {thief:?} {is_hiding} {hero:?}")
    };
    let mut lines: Vec<_> = cast.iter(app.world()).map(describe).collect();
    lines.sort();
    lines
}

fn future(app: &mut App) -> Vec<Vec<String>> {
    let next = |_| {
        tick(app);
        snapshot(app)
    };
    (0..3 * TICKS_IN_A_SECOND).map(next).collect()
}

#[test]
fn guards_strike_and_thieves_steal_and_nobody_enters_a_wall() {
    let mut app = village(Path::new("unused"));
    wait_for_files(&mut app);
    let mut cast = app
        .world_mut()
        .query_filtered::<(&Transform, Has<Hiding>), With<NpcWanderer>>();
    let mut has_hidden = false;
    for _ in 0..12 * TICKS_IN_A_SECOND {
        tick(&mut app);
        let map = app.world().resource::<WanderMap>();
        for (transform, is_hiding) in cast.iter(app.world()) {
            let at = transform.translation.xy();
            assert!(map.is_clear(at, at), "{at} is in a wall");
            has_hidden |= is_hiding;
        }
    }
    let hero = hero(&mut app);
    assert!(
        hero.bruises > 1 && hero.coins_lost > 1 && has_hidden,
        "{hero:?}"
    );
}

#[test]
fn a_save_in_mid_swing_has_the_same_future_in_this_game_and_in_a_new_one() {
    for state in [GuardId::WindUp, GuardId::Blow] {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("village.scn.ron");
        let mut app = village(&file);
        wait_for_files(&mut app);
        let mut guards = app.world_mut().query::<&StateMachine<Guard>>();
        let swings = (0..20 * TICKS_IN_A_SECOND).any(|_| {
            tick(&mut app);
            guards.iter(app.world()).any(|guard| guard.is_in(state))
        });
        assert!(swings);
        tick(&mut app);
        press(&mut app, KeyCode::F5);
        let expected = future(&mut app);

        press(&mut app, KeyCode::F9);
        assert!(future(&mut app) == expected, "in the same game");

        let mut fresh = village(&file);
        press(&mut fresh, KeyCode::F9);
        wait_for_files(&mut fresh);
        assert!(future(&mut fresh) == expected, "in a new game");
    }
}

#[test]
fn a_missing_save_leaves_the_game_running() {
    let folder = TempDir::new().unwrap();
    let mut app = village(&folder.path().join("none.scn.ron"));
    press(&mut app, KeyCode::F9);
    assert_eq!(snapshot(&mut app).len(), 13);
}
