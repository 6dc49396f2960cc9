//! Saves entities as the text of a Bevy scene, and loads them again.
//!
//! The components also work in a `DynamicWorld` of your own. These two calls add the checks that
//! Bevy lacks, and keep the entities' order, in which observers hear of them.

mod damage;

use bevy::ecs::component::ComponentCloneBehavior;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::{Allow, QueryFilter};
use bevy::ecs::resource::IsResource;
use bevy::ecs::system::SystemIdMarker;
use bevy::prelude::*;
use bevy::reflect::TypeRegistry;
use bevy::world_serialization::serde::WorldDeserializer;

use crate::machines::{MachineKinds, TableMachine};
use crate::players::{AnimPlayer, SheetAsset};
use crate::readiness::Readiness;
use crate::wanderers::NpcWanderer;

/// Bevy keeps resources, observers and systems as entities, and a broad filter matches those too.
type OfTheGame = (
    Allow<Disabled>,
    Without<IsResource>,
    Without<Observer>,
    Without<SystemIdMarker>,
);

/// Saves the entities that match the filter `F`, and their descendants, with every component whose
/// type is registered. `Disabled` entities are saved too. Resources and observers are not.
///
/// # Errors
///
/// The entities would not load as they are: a machine's type is not registered, an asset has
/// neither a path nor a UUID, a parent is left out, or a component cannot be serialized.
pub fn save<F: QueryFilter>(world: &mut World) -> Result<String> {
    let entities = with_descendants::<F>(world);
    let types = world.resource::<AppTypeRegistry>().read();
    for &entity in &entities {
        let problem = problem_of(world.entity(entity), &entities, world, &types);
        if let Some(problem) = problem {
            return Err(format!("{entity} cannot be saved: {problem}").into());
        }
    }
    let mut scene = DynamicWorldBuilder::from_world(world, &types)
        .with_component_filter(loadable_components(world))
        .extract_entities(entities.into_iter())
        .build();
    for saved in &mut scene.entities {
        let sheet = world
            .get::<AnimPlayer>(saved.entity)
            .and_then(AnimPlayer::sheet);
        if sheet.is_some_and(SheetAsset::has_pictures) {
            saved
                .components
                .iter_mut()
                .for_each(|component| forget_picture(&mut **component));
        }
    }
    Ok(scene.serialize(&types)?)
}

/// Despawns the entities that match the filter `F`, and spawns those of the scene.
///
/// # Errors
///
/// The text is not a scene of this game. Then the world is as it was.
pub fn load<F: QueryFilter>(world: &mut World, text: &str) -> Result {
    let types = world.resource::<AppTypeRegistry>().clone();
    let reader = WorldDeserializer {
        type_registry: &types.read(),
        load_from_path: &mut world.resource::<AssetServer>().clone(),
    };
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut scene = ron::Options::default().from_str_seed(text, reader)?;
    damage::check(&scene, &types.read())?;

    let old = with_descendants::<F>(world);
    // Freed indices come back in any order.
    let mut new: Vec<_> = scene
        .entities
        .iter()
        .map(|_| world.spawn_empty().id())
        .collect();
    new.sort_by_key(|entity| entity.index_u32());
    scene.entities.sort_by_key(|saved| saved.entity.index_u32());
    let saved = scene.entities.iter().map(|saved| saved.entity);
    let mut places: EntityHashMap<Entity> = saved.zip(new.iter().copied()).collect();
    let written = scene.write_to_world(world, &mut places);
    let losers = if written.is_ok() {
        Vec::from_iter(old)
    } else {
        new
    };
    for entity in losers {
        // A descendant has gone with its parent.
        _ = world.try_despawn(entity);
    }
    written?;
    if let Some(mut readiness) = world.get_resource_mut::<Readiness>() {
        readiness.note_load();
    }
    Ok(())
}

fn with_descendants<F: QueryFilter>(world: &mut World) -> EntityHashSet {
    let mut to_visit: Vec<_> = world
        .query_filtered::<Entity, (F, OfTheGame)>()
        .iter(world)
        .collect();
    let mut found = EntityHashSet::default();
    while let Some(entity) = to_visit.pop() {
        if found.insert(entity) {
            to_visit.extend(world.get::<Children>(entity).into_iter().flatten());
        }
    }
    found
}

fn problem_of(
    entity: EntityRef,
    saved: &EntityHashSet,
    world: &World,
    types: &TypeRegistry,
) -> Option<String> {
    if let Some(child_of) = entity.get::<ChildOf>()
        && !saved.contains(&child_of.parent())
    {
        return Some(format!(
            "the filter leaves out its parent, {}",
            child_of.parent()
        ));
    }
    let mut kinds = world
        .get_resource::<MachineKinds>()
        .into_iter()
        .flat_map(|kinds| &kinds.0);
    if let Some((_, name)) =
        kinds.find(|(id, _)| entity.contains_type_id(*id) && !types.contains(*id))
    {
        return Some(format!(
            "call `app.register_type::<StateMachine<{name}>>()`"
        ));
    }
    let player = entity.get::<AnimPlayer>();
    let nameless = [
        entity.get().map(TableMachine::handle).and_then(nameless),
        entity.get().map(NpcWanderer::handle).and_then(nameless),
        player.map(AnimPlayer::handle).and_then(nameless),
        player.and_then(AnimPlayer::skin).and_then(nameless),
    ];
    let kind = nameless.into_iter().flatten().next()?;
    Some(format!(
        "its `{kind}` has no path: load it from a file, or insert it under a `uuid_handle!`"
    ))
}

/// The asset's type, if a scene could not name the asset.
fn nameless<A: Asset>(handle: &Handle<A>) -> Option<&'static str> {
    (handle.path().is_none() && !handle.is_uuid()).then(A::short_type_path)
}

/// Bevy would skip the others on loading, and some of them cannot be serialized.
fn loadable_components(world: &World) -> WorldFilter {
    let components = world.components().iter_registered();
    components
        .filter(|info| matches!(info.clone_behavior(), ComponentCloneBehavior::Ignore))
        .filter_map(bevy::ecs::component::ComponentInfo::type_id)
        .fold(WorldFilter::allow_all(), WorldFilter::deny_by_id)
}

/// The player sets these again. To load a part of a sheet that is still on its way, Bevy would
/// load the whole sheet a second time, without its settings.
fn forget_picture(component: &mut dyn PartialReflect) {
    if let Some(sprite) = component.try_downcast_mut::<Sprite>() {
        sprite.image = Handle::default();
        // That it has one tells the player that the flips are its own.
        sprite.texture_atlas = sprite.texture_atlas.take().map(|_| default());
    }
    #[cfg(feature = "ui")]
    if let Some(node) = component.try_downcast_mut::<ImageNode>() {
        node.image = Handle::default();
        node.texture_atlas = None;
    }
}
