//! The walls and the cast.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_npc::anim::{self, Animator, AnimatorBuilder, Library, Pose};
use bevy_npc::wander::{Map, Separation};
use bevy_npc::{
    AnimPlayer, AnimateWalk, NpcWanderer, SheetAsset, SheetSettings, StateMachine, WanderMap,
    WanderSeparation,
};

use crate::minds::{Guard, Thief};
use crate::rules::{Enemy, Hero};

const WALLS: &str = include_str!("../assets/walls.txt");
const TILE: f32 = 16.0;
const BODY_RADIUS: f32 = 5.0;
const FEET: Anchor = Anchor(Vec2::new(0.0, -0.25));

/// Keeps the sheet loaded with its animator, for the characters of a saved game.
#[derive(Resource)]
struct Art(#[expect(dead_code, reason = "it only has to exist")] Handle<SheetAsset>);

fn animator(clips: Library) -> Result<Animator, anim::Error> {
    ["idle", "walk", "run", "attack", "hurt"]
        .map(Pose::four_way)
        .into_iter()
        .fold(Animator::builder().y_up(true), AnimatorBuilder::pose)
        .by_speed("move", [("idle", 0.0), ("walk", 1.0), ("run", 32.0)])
        .build(clips)
}

pub(crate) fn build_walls(mut commands: Commands) -> Result {
    let rows: Vec<&[u8]> = WALLS.lines().rev().map(str::as_bytes).collect();
    let map = Map::from_fn([rows[0].len(), rows.len()], TILE, |x, y| rows[y][x] == b'#')?;
    commands.insert_resource(WanderMap(map.with_radius(BODY_RADIUS)?));
    commands.insert_resource(WanderSeparation(Separation::new(BODY_RADIUS)?));

    let stone = Sprite::from_color(Color::srgb_u8(0x5A, 0x4E, 0x63), Vec2::splat(TILE));
    for (y, row) in (0u8..).zip(rows) {
        for (x, _) in (0u8..).zip(row).filter(|&(_, &tile)| tile == b'#') {
            let middle = (Vec2::new(x.into(), y.into()) + 0.5) * TILE;
            commands.spawn((
                stone.clone(),
                Transform::from_translation(middle.extend(0.0)),
            ));
        }
    }
    Ok(())
}

pub(crate) fn spawn_cast(server: Res<AssetServer>, mut commands: Commands) -> Result {
    let poses = |settings: &mut SheetSettings| settings.animator = Some(animator);
    let sheet = server.load_builder().with_settings(poses).load("folk.json");
    commands.insert_resource(Art(sheet.clone()));
    let mut look = AnimPlayer::new(sheet);
    look.set_pose("move")?;

    let mut seed = 0;
    let mut character = |gait: &str, skin: &str, x, y| {
        seed += 1;
        let legs = NpcWanderer::new(server.load(format!("{gait}.wander.toml")), seed);
        let look = look.clone().with_skin(server.load(format!("{skin}.png")));
        (
            legs,
            look,
            AnimateWalk,
            FEET,
            Transform::from_xyz(x, y, 1.0),
        )
    };
    commands.spawn((character("villager", "hero", 200.0, 110.0), Hero::default()));
    for x in [120.0, 280.0] {
        let guard = StateMachine::<Guard>::default();
        commands.spawn((character("enemy", "guard", x, 140.0), guard, Enemy));
        let thief = StateMachine::<Thief>::default();
        commands.spawn((character("enemy", "elder", x, 70.0), thief, Enemy));
    }
    for x in [40.0, 130.0, 230.0, 340.0] {
        commands.spawn(character("villager", "farmer", x, 30.0));
        commands.spawn(character("villager", "baker", x, 150.0));
    }
    Ok(())
}
