//! Sprite animation.

mod advancing;
mod component;
mod loader;
mod redrawing;
mod sheet;
mod showing;
#[cfg(feature = "ui")]
mod ui;
mod written;

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

pub use component::{AnimEvent, AnimPlayer};
pub use loader::SheetSettings;
pub use sheet::SheetAsset;

use crate::steps::{NpcSystems, ShowStates, TakeUp};

/// The system that lets the players' time pass.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AdvancePlayers;

pub(crate) fn add(app: &mut App, schedule: InternedScheduleLabel) {
    // A server loads the same sheets, for their markers, and has no plugins for pictures.
    init_if_missing::<Image>(app);
    init_if_missing::<TextureAtlasLayout>(app);
    let advance = advancing::advance.in_set(AdvancePlayers);
    let show = (
        showing::turn_skins,
        showing::show,
        #[cfg(feature = "ui")]
        ui::show,
    );
    app.init_asset::<SheetAsset>()
        .register_asset_loader(loader::SheetLoader)
        .register_type::<AnimPlayer>()
        .init_resource::<redrawing::Redrawn>()
        .add_systems(schedule, component::take_up_sheets.in_set(TakeUp))
        .add_systems(schedule, advance.in_set(NpcSystems::Animate))
        .add_systems(
            schedule,
            show.chain().in_set(NpcSystems::Show).after(ShowStates),
        )
        // Not in the plugin's schedule, which may skip frames and so miss messages.
        .add_systems(First, redrawing::forget_stale);
    #[cfg(feature = "ui")]
    app.add_observer(ui::drop_sprite);
}

fn init_if_missing<A: Asset>(app: &mut App) {
    if !app.world().contains_resource::<Assets<A>>() {
        app.init_asset::<A>();
    }
}
