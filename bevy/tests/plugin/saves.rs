use bevy::asset::uuid_handle;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::world_serialization::serde::WorldDeserializer;
use bevy_npc::anim::{Library, Sheet};
use bevy_npc::state_machine::Table;
use bevy_npc::wander::Wander;
use bevy_npc::{
    AnimPlayer, NpcWanderer, SheetAsset, StateChanged, StateMachine, TableAsset, TableMachine,
    WanderAsset, saves,
};

use crate::animator::{animator, walker};
use crate::contexts::send;
use crate::drawing;
use crate::game::{Game, brisk, clips, times_logged};
use crate::sheets::load_with;
use crate::states::{Boss, BossEvent, BossId, Dangerous, follow, lair};
use crate::tables::table;

const CLIPS: Handle<SheetAsset> = uuid_handle!("0b0c5a57-6a55-4c0e-9f6e-000000000001");
const POSES: Handle<SheetAsset> = uuid_handle!("0b0c5a57-6a55-4c0e-9f6e-000000000002");
pub const STROLL: Handle<WanderAsset> = uuid_handle!("0b0c5a57-6a55-4c0e-9f6e-000000000003");
const RULES: Handle<TableAsset> = uuid_handle!("0b0c5a57-6a55-4c0e-9f6e-000000000004");

type Saved = With<Transform>;

pub fn game() -> Game {
    let mut game = lair();
    game.register_type::<StateMachine<Boss>>();
    game.assets().insert(&CLIPS, clips().into()).unwrap();
    game.assets().insert(&POSES, animator().into()).unwrap();
    game.assets()
        .insert(&STROLL, Wander::default().into())
        .unwrap();
    let rules = table(r#"{ "states": ["Idle", "Run"] }"#);
    game.assets().insert(&RULES, rules).unwrap();
    game
}

pub fn save(game: &mut Game) -> Result<String, String> {
    saves::save::<Saved>(game.world_mut()).map_err(|error| error.to_string())
}

pub fn load(game: &mut Game, text: &str) -> Result<(), String> {
    saves::load::<Saved>(game.world_mut(), text).map_err(|error| error.to_string())
}

pub fn only<C: Component>(game: &mut Game) -> Entity {
    let mut query = game.world_mut().query_filtered::<Entity, With<C>>();
    query.single(game.world()).unwrap()
}

pub fn spawn_boss(game: &mut Game) -> Entity {
    let body = (
        NpcWanderer::new(STROLL, 7),
        AnimPlayer::playing(CLIPS, "walk"),
    );
    game.spawn((
        StateMachine::<Boss>::default(),
        TableMachine::new(RULES),
        body,
    ))
}

/// Half way through the boss's anger.
pub fn mid_swing() -> Game {
    let mut game = game();
    let boss = spawn_boss(&mut game);
    send(&mut game, boss, BossEvent::Hit);
    game.edit::<TableMachine>(boss)
        .change_state_by_name("Run")
        .unwrap();
    game.run(530);
    game
}

pub fn future(game: &mut Game) -> Vec<String> {
    let boss = only::<NpcWanderer>(game);
    let tick = |_| {
        game.run(47);
        let machine: &Boss = game.get::<StateMachine<Boss>>(boss);
        let state = game.get::<TableMachine>(boss).state();
        let (player, _) = game.get::<AnimPlayer>(boss).get().unwrap();
        let is_marked = game.world().entity(boss).contains::<Dangerous>();
        let position = game.get::<Transform>(boss).translation;
        format!("{machine:?} {state:?} {player:?} {is_marked} {position}")
    };
    (0..100).map(tick).collect()
}

#[test]
fn a_save_in_mid_swing_loads_to_the_same_future_and_enters_nothing() {
    let mut original = mid_swing();
    let text = save(&mut original).unwrap();
    let mut loaded = game();
    let stories = (follow::<Boss>(&mut loaded), follow::<Table>(&mut loaded));
    let changes = loaded.listen::<StateChanged<Table>>();
    load(&mut loaded, &text).unwrap();
    loaded.run(0);
    assert!(stories.0().is_empty() && stories.1().is_empty());
    assert!(changes.take()[0].is_load);
    assert_eq!(future(&mut loaded), future(&mut original));
}

#[test]
fn the_first_format_still_loads() {
    let mut loaded = game();
    load(&mut loaded, include_str!("boss-v1.scn.ron")).unwrap();
    assert_eq!(future(&mut loaded), future(&mut mid_swing()));
}

#[test]
fn a_save_before_the_first_run_keeps_the_start_and_the_waiting_calls() {
    let mut original = game();
    let boss = spawn_boss(&mut original);
    original
        .edit::<NpcWanderer>(boss)
        .go_to(Vec2::splat(500.0))
        .unwrap();
    let mut loaded = game();
    let story = follow::<Boss>(&mut loaded);
    load(&mut loaded, &save(&mut original).unwrap()).unwrap();
    assert_eq!(future(&mut loaded), future(&mut original));
    assert_eq!(story(), ["+Calm Start", "+Sleep Start"]);
}

#[test]
fn a_change_that_was_not_yet_reported_is_reported_after_the_load() {
    let mut game = game();
    let boss = spawn_boss(&mut game);
    game.run(0);
    send(&mut game, boss, BossEvent::Hit);
    let text = save(&mut game).unwrap();
    let story = follow::<Boss>(&mut game);
    load(&mut game, &text).unwrap();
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
}

#[test]
fn a_scene_of_the_games_own_needs_only_the_plugins_components() {
    let mut original = mid_swing();
    let boss = only::<NpcWanderer>(&mut original);
    let types = original.world().resource::<AppTypeRegistry>().clone();
    let scene = DynamicWorldBuilder::from_world(original.world(), &types.read())
        .allow_component::<StateMachine<Boss>>()
        .allow_component::<TableMachine>()
        .allow_component::<NpcWanderer>()
        .allow_component::<AnimPlayer>()
        .extract_entity(boss)
        .build();
    let text = scene.serialize(&types.read()).unwrap();
    let expected = future(&mut original);

    // Over the entity itself, which has moved on since.
    let reader = WorldDeserializer {
        type_registry: &types.read(),
        load_from_path: &mut original.server().clone(),
    };
    let scene = ron::Options::default()
        .from_str_seed(&text, reader)
        .unwrap();
    let mut places = EntityHashMap::from_iter([(boss, boss)]);
    scene
        .write_to_world(original.world_mut(), &mut places)
        .unwrap();
    assert_eq!(future(&mut original), expected);
}

#[test]
fn all_of_a_scene_waits_for_the_last_of_its_files() {
    let mut original = game();
    let slow = original.load("slow.wander.toml", "speed = 50");
    original.spawn((
        TableMachine::new(RULES),
        NpcWanderer::new(slow, 1),
        Name::new("Slow"),
    ));
    let boss = original.spawn((
        StateMachine::<Boss>::default(),
        walker(POSES),
        NpcWanderer::new(STROLL, 2),
    ));
    send(&mut original, boss, BossEvent::Hit);
    original.run(100);

    let mut loaded = game();
    loaded.write("slow.wander.toml", "speed = 50");
    load(&mut loaded, &save(&mut original).unwrap()).unwrap();
    // The server's news comes in `PreUpdate`, so here the file is still loading.
    loaded
        .world_mut()
        .resource_mut::<Time>()
        .advance_by(std::time::Duration::from_secs(5));
    loaded.world_mut().run_schedule(Update);
    let twin = only::<StateMachine<Boss>>(&mut loaded);
    assert!(loaded.get::<StateMachine<Boss>>(twin).is_in(BossId::Angry));

    let slow = only::<Name>(&mut loaded);
    loaded.run_until(|game| game.get::<NpcWanderer>(slow).get().is_some());
    original.run(2000);
    loaded.run(2000);
    assert_eq!(
        loaded.get::<Transform>(twin),
        original.get::<Transform>(boss)
    );
}

#[test]
fn a_trimmed_and_scaled_sprite_is_drawn_as_before() {
    let (mut game, sheet) = drawing::load(true);
    let sprite = (Sprite::sized(Vec2::new(60.0, 40.0)), Anchor::BOTTOM_CENTER);
    let npc = game.spawn((AnimPlayer::playing(sheet.clone(), "dot"), sprite));
    game.run(0);
    let before = drawing::drawn(&game, npc);
    let text = save(&mut game).unwrap();
    load(&mut game, &text).unwrap();
    game.run(0);
    let npc = only::<AnimPlayer>(&mut game);
    assert_eq!(drawing::drawn(&game, npc), before);
}

#[test]
fn a_mirrored_sprite_stays_mirrored() {
    let mut game = game();
    let mut wanderer = NpcWanderer::new(STROLL, 0);
    wanderer.go_to(Vec2::new(-500.0, 0.0)).unwrap();
    game.spawn((walker(POSES), wanderer));
    game.run(100);
    let text = save(&mut game).unwrap();
    load(&mut game, &text).unwrap();
    game.run(100);
    let npc = only::<AnimPlayer>(&mut game);
    assert!(game.get::<Sprite>(npc).flip_x);
}

#[test]
fn children_come_along_and_entities_keep_their_order() {
    let mut game = game();
    for name in ["a", "b", "c", "d"] {
        let npc = game.spawn((Transform::default(), Name::new(name)));
        game.spawn((ChildOf(npc), Name::new(name.to_uppercase())));
    }
    let names = |game: &mut Game| {
        let mut query = game.world_mut().query::<(Entity, &Name)>();
        let mut named: Vec<_> = query.iter(game.world()).collect();
        named.sort_by_key(|(entity, _)| entity.index_u32());
        named
            .iter()
            .map(|(_, name)| name.as_str())
            .collect::<String>()
    };
    let before = names(&mut game);
    for _ in 0..3 {
        let text = save(&mut game).unwrap();
        load(&mut game, &text).unwrap();
        assert_eq!(names(&mut game), before);
    }
}

#[test]
fn what_would_not_load_is_not_saved() {
    let refusal = |mut game: Game| save(&mut game).unwrap_err();

    let mut unregistered = lair();
    unregistered.spawn((StateMachine::<Boss>::default(), Transform::default()));
    assert!(refusal(unregistered).contains("call `app.register_type::<StateMachine<Boss>>()`"));

    let mut nameless = game();
    let settings = nameless.wander(brisk());
    nameless.spawn(NpcWanderer::new(settings, 0));
    assert!(refusal(nameless).contains("its `WanderAsset` has no path"));

    let mut orphan = game();
    let parent = orphan.spawn(());
    orphan.spawn((Transform::default(), ChildOf(parent)));
    assert!(refusal(orphan).contains("the filter leaves out its parent"));

    let mut waiting = game();
    let mut player = AnimPlayer::new(CLIPS);
    player
        .order(|player, clips| player.chain(clips, "jab"))
        .unwrap();
    waiting.spawn(player);
    assert!(refusal(waiting).contains("a call made with `order` is waiting"));
}

#[test]
fn a_damaged_save_is_refused_and_changes_nothing() {
    let mut game = mid_swing();
    let text = save(&mut game).unwrap();
    let boss = only::<NpcWanderer>(&mut game);
    let no_skin = text.replace("skin: None,", "");
    for (damaged, cause) in [
        (&text[..text.len() / 2], ""),
        (&text.replace("Angry", "Furious"), "Furious"),
        (
            &text.replace("bevy_npc::AnimPlayer", "game::Gone"),
            "game::Gone",
        ),
        (&no_skin, "a saved `bevy_npc::AnimPlayer` lacks a field"),
    ] {
        let error = load(&mut game, damaged).unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert_eq!(only::<NpcWanderer>(&mut game), boss);
    }
}

#[test]
fn a_sheet_that_comes_back_without_its_settings_is_logged() {
    const FILE: &str =
        r#"{ "frames": { "dot1": { "frame": { "x": 0, "y": 0, "w": 1, "h": 1 } } } }"#;
    let mut original = Game::new();
    let clips = |sheet: &Sheet| Library::from_clips(sheet.atlas().group_clips());
    let sheet = load_with(&mut original, FILE, clips).unwrap();
    let path = sheet.path().unwrap().to_string();
    original.spawn(AnimPlayer::playing(sheet, "dot"));
    original.run(0);

    let mut loaded = Game::new();
    loaded.write(&path, FILE);
    load(&mut loaded, &save(&mut original).unwrap()).unwrap();
    let npc = only::<AnimPlayer>(&mut loaded);
    loaded.run_until(|game| game.get::<AnimPlayer>(npc).get().is_some());
    assert_eq!(times_logged("was loaded without its `SheetSettings`"), 1);
}
