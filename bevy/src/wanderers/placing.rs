//! Keeps each wanderer and its `Transform` in agreement, whichever of them has moved.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::utils::Parallel;
use wander::{Affine, Plane, Space};

use super::component::NpcWanderer;
use super::placed::Placed;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Body {
    entity: Entity,
    wanderer: &'static mut NpcWanderer,
    transform: &'static mut Transform,
    placed: &'static mut Placed,
    child_of: Option<&'static ChildOf>,
}

pub(super) fn place(
    mut scene: ParamSet<(Query<Body>, TransformHelper)>,
    parents: Query<&ChildOf>,
    mut set_aside: Local<Parallel<Vec<(usize, Entity, Entity)>>>,
) {
    scene.p0().par_iter_mut().for_each(|body| {
        let space = body.wanderer.settings().map(|wander| wander.space());
        if let (Some(Space::World), Some(child_of)) = (space, body.child_of) {
            let depth = parents.iter_ancestors(body.entity).count();
            let child = (depth, body.entity, child_of.parent());
            set_aside.borrow_local_mut().push(child);
        } else {
            body.place(None);
        }
    });

    // A `GlobalTransform` is a frame old, which would make these shake on a moving parent. And
    // that parent may be one of them, so the outermost go first.
    let mut children: Vec<_> = set_aside.drain().collect();
    children.sort_unstable();
    for (_, child, parent) in children {
        let parent = scene.p1().compute_global_transform(parent).ok();
        if let Ok(body) = scene.p0().get_mut(child) {
            body.place(parent);
        }
    }
}

impl BodyItem<'_, '_> {
    /// `parent` is given if the wanderer's coordinates are not the `Transform`'s.
    fn place(mut self, parent: Option<GlobalTransform>) {
        let Some(plane) = self.wanderer.settings().map(|wander| wander.plane()) else {
            return;
        };
        let translation = self.transform.translation;
        let outwards = parent.map(|parent| flatten(&parent, plane, translation));
        let local = plane.flatten(translation);
        let outside = |point| outwards.map_or(point, |map| map.transform_point(point));
        let here = outside(local);

        let is_same = |one: [f32; 2], other: [f32; 2]| Vec2::from(one) == Vec2::from(other);
        let placed = self.placed.translation.map(|placed| plane.flatten(placed));
        let child_of = self.child_of.map(ChildOf::parent);
        match (self.wanderer.get(), placed) {
            (None, _) => self.wanderer.spawn_at(here),
            (Some((wanderer, _)), Some(old))
                if !is_same(old, local) && !self.wanderer.is_steered() =>
            {
                // After a rollback of both they agree already.
                let expected = inwards(outwards, wanderer.position());
                if expected.is_none_or(|expected| !is_same(expected, local)) {
                    // The old translation means nothing under another parent.
                    let from = if child_of == self.placed.parent {
                        outside(old)
                    } else {
                        wanderer.position()
                    };
                    let offset = Vec2::from(here) - Vec2::from(from);
                    if let Err(error) = self.wanderer.follow_move(offset, here) {
                        warn!("{}: its `Transform` is put back: {error}", self.entity);
                    }
                }
            }
            _ => {}
        }
        if self.wanderer.has_orders_due() {
            self.wanderer.give_orders_due(self.entity);
        }

        if !self.wanderer.is_steered()
            && let Some((wanderer, _)) = self.wanderer.get()
            && let Some(position) = inwards(outwards, wanderer.position())
            && !is_same(position, local)
        {
            self.transform.translation = plane.lift(position, translation).into();
        }
        self.placed.translation = Some(self.transform.translation);
        self.placed.parent = child_of;
    }
}

/// `None` if the parent is squashed flat, so that no translation leads there.
fn inwards(outwards: Option<Affine>, position: [f32; 2]) -> Option<[f32; 2]> {
    match outwards {
        Some(map) => Some(map.inverse()?.transform_point(position)),
        None => Some(position),
    }
}

/// The parent's map within the plane, for a child that keeps the third coordinate of `keep`.
///
/// Unlike the whole map, it has an inverse when a 2D game scales Z by zero.
fn flatten(parent: &GlobalTransform, plane: Plane, keep: Vec3) -> Affine {
    let map = parent.affine();
    let axis = |unit: Vec2| map.transform_vector3(plane.lift(unit, Vec3::ZERO).into());
    let origin = map.transform_point3(plane.lift(Vec2::ZERO, keep).into());
    Affine::from_cols([axis(Vec2::X), axis(Vec2::Y), origin].map(|column| plane.flatten(column)))
}
