//! Generated machines and designers' tables.

mod children;
mod commands;
mod context;
mod events;
mod generated;
mod journal;
mod markers;
mod plugin;
#[cfg(feature = "inspect")]
mod recorder;
mod scribe;
mod table;
mod table_asset;
mod turns;

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

pub use commands::MachineCommands;
pub use context::MachineContext;
pub use events::{MachineFailed, StateCause, StateChanged, StateEntered, StateExited};
pub use generated::StateMachine;
#[cfg(feature = "saves")]
pub(crate) use plugin::MachineKinds;
pub use plugin::MachinePlugin;
#[cfg(feature = "inspect")]
pub use recorder::MachineRecorder;
pub use table::TableMachine;
pub use table_asset::TableAsset;

use crate::steps::TakeUp;

pub(crate) fn add(app: &mut App, schedule: InternedScheduleLabel) {
    app.init_asset::<TableAsset>()
        .register_asset_loader(table_asset::TableLoader)
        .register_type::<TableMachine>()
        .add_systems(schedule, table::take_up_tables.in_set(TakeUp));
    turns::Turns::next(app, schedule).add_reports::<TableMachine>(app);
}
