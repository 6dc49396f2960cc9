//! Finds the damage in a scene that Bevy would panic at, hang on or misread.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::reflect::ReflectFromWorld;
use bevy::prelude::*;
use bevy::reflect::TypeRegistry;
use bevy::world_serialization::DynamicEntity;

/// Errors name an entity by its number in the scene's text.
pub(super) fn check(scene: &DynamicWorld, types: &TypeRegistry) -> Result<(), String> {
    check_components(scene, types)?;
    check_numbers(scene)?;
    let parents = (scene.entities.iter())
        .filter_map(|saved| Some((saved.entity, component::<ChildOf>(saved)?.parent())))
        .collect();
    check_children(scene, &parents)?;
    check_cycles(scene, &parents)
}

fn component<C: Component + Reflect>(saved: &DynamicEntity) -> Option<&C> {
    (saved.components.iter()).find_map(|value| value.try_downcast_ref())
}

/// Bevy would panic at a component that lacks a field and has no default.
fn check_components(scene: &DynamicWorld, types: &TypeRegistry) -> Result<(), String> {
    let components = scene.entities.iter().flat_map(|saved| &saved.components);
    let partial = components
        .chain(&scene.resources)
        .filter(|value| value.try_as_reflect().is_none());
    for info in partial.filter_map(|value| value.get_represented_type_info()) {
        let id = info.type_id();
        if types.get_type_data::<ReflectDefault>(id).is_none()
            && types.get_type_data::<ReflectFromWorld>(id).is_none()
        {
            return Err(format!("a saved `{}` lacks a field", info.type_path()));
        }
    }
    Ok(())
}

/// Bevy would merge two entities that have one number.
fn check_numbers(scene: &DynamicWorld) -> Result<(), String> {
    let mut seen = EntityHashSet::default();
    for saved in &scene.entities {
        if !seen.insert(saved.entity) {
            let number = saved.entity.to_bits();
            return Err(format!("the scene has entity {number} twice"));
        }
    }
    Ok(())
}

/// Bevy loads `ChildOf` and `Children` as they are, and later relies on their agreeing.
fn check_children(scene: &DynamicWorld, parents: &EntityHashMap<Entity>) -> Result<(), String> {
    let mut listed = EntityHashSet::default();
    for saved in &scene.entities {
        for &child in component::<Children>(saved).into_iter().flatten() {
            let problem = if parents.get(&child) != Some(&saved.entity) {
                ", but the scene has no such entity with that `ChildOf`"
            } else if !listed.insert(child) {
                " twice"
            } else {
                continue;
            };
            let [parent, child] = [saved.entity, child].map(Entity::to_bits);
            return Err(format!(
                "entity {parent} lists {child} in its `Children`{problem}"
            ));
        }
    }
    for saved in &scene.entities {
        if let Some(parent) = parents.get(&saved.entity)
            && !listed.contains(&saved.entity)
        {
            let [parent, child] = [*parent, saved.entity].map(Entity::to_bits);
            return Err(format!(
                "entity {child} is a `ChildOf` {parent}, \
                 but the scene has no such entity that lists it in its `Children`"
            ));
        }
    }
    Ok(())
}

fn check_cycles(scene: &DynamicWorld, parents: &EntityHashMap<Entity>) -> Result<(), String> {
    // Each entity is climbed past once, and remembers where that climb began.
    let mut climbs = EntityHashMap::default();
    for start in scene.entities.iter().map(|saved| saved.entity) {
        for entity in std::iter::successors(Some(start), |child| parents.get(child).copied()) {
            match climbs.insert(entity, start) {
                None => {}
                Some(earlier) if earlier != start => break,
                Some(_) => {
                    let number = entity.to_bits();
                    return Err(format!("entity {number} is its own ancestor"));
                }
            }
        }
    }
    Ok(())
}
