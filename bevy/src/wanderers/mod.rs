//! Wanderers.

mod asset;
mod component;
#[cfg(feature = "gizmos")]
mod gizmos;
mod moving;
mod placed;
mod placing;
mod threat;

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

pub use asset::WanderAsset;
pub use component::{NpcWanderer, WanderEvent};
#[cfg(feature = "gizmos")]
pub use gizmos::WanderGizmos;
pub use moving::{WanderMap, WanderSeparation};

use crate::report::report;
use crate::steps::{NpcSystems, ReportStates, TakeUp};

pub(crate) fn add(app: &mut App, schedule: InternedScheduleLabel) {
    let prepare = (component::take_up_settings, placing::place).chain();
    let walk = (
        moving::advance,
        moving::separate,
        placing::place,
        report::<NpcWanderer>,
    )
        .chain();
    let step = NpcSystems::Wander;
    app.init_asset::<WanderAsset>()
        .register_asset_loader(asset::WanderLoader)
        .register_type::<NpcWanderer>()
        .register_type::<placed::Placed>()
        .add_systems(schedule, prepare.in_set(TakeUp))
        .add_systems(schedule, walk.in_set(step).after(ReportStates(step)));
    #[cfg(feature = "gizmos")]
    gizmos::add(app);
}
