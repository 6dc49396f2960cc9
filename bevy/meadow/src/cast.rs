//! Loads the sheet and spawns the characters.

use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_npc::state_machine::Machine;
use bevy_npc::{
    AnimPlayer, NpcWanderer, SheetAsset, SheetSettings, StateMachine, WanderAsset, WanderMap,
};
use meadow_logic::{Body, FEET, Meadow, SIZE, Skin, script};

/// The meadow's y points down. The stage is mirrored, and each character is mirrored back.
const MIRROR: Vec3 = Vec3::new(1.0, -1.0, 1.0);

/// A child that is named after a state, so that the plugin shows it in that state alone.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct StateLabel;

/// The sheet, until the characters are spawned.
#[derive(Resource)]
pub(crate) struct Loading(Handle<SheetAsset>);

pub(crate) fn load_sheet(server: Res<AssetServer>, mut commands: Commands) {
    let poses = |settings: &mut SheetSettings| settings.animator = Some(meadow_logic::animator);
    let sheet = server.load_builder().with_settings(poses).load("folk.json");
    commands.insert_resource(Loading(sheet));
}

/// Starts from the opening scene of `meadow-logic`, as from a saved game.
///
/// Components would wait for the sheet by themselves. Waiting here starts everyone on the same
/// tick, so that the script plays the same on every run.
pub(crate) fn spawn(
    loading: If<Res<Loading>>,
    server: Res<AssetServer>,
    mut wanders: ResMut<Assets<WanderAsset>>,
    mut commands: Commands,
) -> Result {
    let Loading(sheet) = &**loading;
    match server.load_state(sheet) {
        LoadState::Loaded => commands.remove_resource::<Loading>(),
        LoadState::Failed(error) => return Err(error.into()),
        _ => return Ok(()),
    }
    let assets = meadow_logic::Assets::load().map_err(|error| error.to_string())?;
    let scene = Meadow::new(&assets, script::SEED);
    commands.insert_resource(WanderMap(assets.walls.clone()));

    let top_left = Vec2::from(SIZE) * Vec2::new(-0.5, 0.5);
    let stage = Transform::from_translation(top_left.extend(1.0)).with_scale(MIRROR);
    let stage = commands.spawn((stage, Visibility::default())).id();
    let cell = UVec2::from(assets.atlas.frames()[0].source_size).as_vec2();
    let feet = Anchor((Vec2::from(FEET) / cell - 0.5) * MIRROR.xy());

    let sprint = wanders.add(assets.sprint.clone());
    let patrol = wanders.add(assets.patrol.to_builder().debug_shapes(true).build()?);
    let stroll = wanders.add(assets.stroll.to_builder().debug_shapes(true).build()?);
    let character = |name: String, body: &Body, wander: &Handle<WanderAsset>| -> Result<_> {
        let skin = skin_of(&scene, body).ok_or("a character has no sprite")?;
        Ok((
            Name::new(name),
            NpcWanderer::new(wander.clone(), 0).with_wanderer(body.legs),
            AnimPlayer::new(sheet.clone())
                .with_animator_state(body.look.clone())
                .with_skin(server.load(skin.image().name)),
            (Transform::from_scale(MIRROR), ChildOf(stage), feet),
        ))
    };

    let hero = character("Hero".into(), &scene.hero.body, &sprint)?;
    give_mind(commands.spawn(hero), scene.hero.mind.clone());
    let guard = character("Guard".into(), &scene.guard.body, &patrol)?;
    give_mind(commands.spawn(guard), scene.guard.mind.clone());
    for (number, villager) in (1..).zip(&scene.villagers) {
        let body = character(format!("Villager {number}"), &villager.body, &stroll)?;
        give_mind(commands.spawn(body), villager.mind.clone());
    }
    Ok(())
}

fn skin_of(scene: &Meadow, body: &Body) -> Option<Skin> {
    let position = Vec2::from(body.legs.position());
    let mut sprites = scene.sprites().into_iter();
    let sprite = sprites.find(|sprite| Vec2::from(sprite.position) == position)?;
    Some(sprite.skin)
}

fn give_mind<M: Machine + Send + Sync>(mut character: EntityCommands<'_>, mind: M) {
    character.insert(StateMachine::from(mind));
    let states = M::CHART.states();
    for leaf in states.filter(|state| state.children().next().is_none()) {
        character.with_child((Name::new(leaf.name()), StateLabel));
    }
}

/// Whoever stands lower on the screen is in front.
pub(crate) fn sort_by_depth(mut characters: Query<&mut Transform, With<NpcWanderer>>) {
    for mut transform in &mut characters {
        transform.translation.z = transform.translation.y;
    }
}
