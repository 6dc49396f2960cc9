//! Draws areas, targets and paths.

use bevy::color::palettes::tailwind::{AMBER_400, ROSE_500, SKY_400};
use bevy::gizmos::GizmoPlugin;
use bevy::prelude::*;
use wander::{LineKind, Space};

use super::component::NpcWanderer;

/// The gizmo group that draws each wanderer whose settings have `debug_shapes`.
///
/// Reach it with `store.config_mut::<WanderGizmos>()` on the `GizmoConfigStore`. It is there if
/// Bevy's `GizmoPlugin` was added before the [`NpcPlugin`](crate::NpcPlugin).
#[derive(GizmoConfigGroup, Reflect, Clone, Debug)]
#[non_exhaustive]
pub struct WanderGizmos {
    /// Draws every wanderer, whatever its settings say.
    pub draw_all: bool,
    /// The colour of the area's outline.
    pub area: Color,
    /// The colour of the circle around the target.
    pub target: Color,
    /// The colour of the way there.
    pub path: Color,
}

impl Default for WanderGizmos {
    fn default() -> Self {
        Self {
            draw_all: false,
            area: SKY_400.into(),
            target: ROSE_500.into(),
            path: AMBER_400.into(),
        }
    }
}

pub(super) fn add(app: &mut App) {
    if app.is_plugin_added::<GizmoPlugin>() {
        app.init_gizmo_group::<WanderGizmos>()
            .add_systems(PostUpdate, draw.after(TransformSystems::Propagate));
    }
}

fn draw(
    wanderers: Query<(&NpcWanderer, &Transform, &GlobalTransform, Option<&ChildOf>)>,
    parents: Query<&GlobalTransform>,
    mut gizmos: Gizmos<WanderGizmos>,
) {
    if !gizmos.config.enabled {
        return;
    }
    let style = gizmos.config_ext;
    for (wanderer, local, global, child_of) in &wanderers {
        let is_drawn = |wander: &wander::Wander| style.draw_all || wander.debug_shapes();
        let Some((wanderer, wander)) = wanderer.get().filter(|(_, wander)| is_drawn(wander)) else {
            continue;
        };
        let parent = child_of.and_then(|child_of| parents.get(child_of.parent()).ok());
        let (space, keep) = match parent {
            Some(parent) if wander.space() == Space::Local => (*parent, local.translation),
            _ => (GlobalTransform::IDENTITY, global.translation()),
        };
        let to_world = |point| space.transform_point(wander.plane().lift(point, keep).into());
        for line in wanderer.debug_lines(wander) {
            let color = match line.kind {
                LineKind::Area => style.area,
                LineKind::Target => style.target,
                _ => style.path,
            };
            gizmos.line(to_world(line.from), to_world(line.to), color);
        }
    }
}
