//! Two guards, two thieves and eight villagers among walls. F5 saves, and F9 loads.

mod glue;
mod level;
mod minds;
mod rules;

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;

pub use glue::SaveFile;
pub use minds::{Guard, GuardId, Hiding, Thief, ThiefId};
pub use rules::Hero;

/// Bevy's own plugins. Only the `window` feature gives them a display.
#[must_use]
pub fn engine() -> bevy::app::PluginGroupBuilder {
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/assets").into(),
        ..default()
    };
    DefaultPlugins
        .set(assets)
        .set(ImagePlugin::default_nearest())
}

/// The game. It needs a [`SaveFile`].
pub fn game(app: &mut App) {
    let save = glue::save
        .pipe(log_failure)
        .run_if(input_just_pressed(KeyCode::F5));
    let load = glue::load
        .pipe(log_failure)
        .run_if(input_just_pressed(KeyCode::F9));
    app.add_plugins((glue::plugin, rules::plugin))
        .add_systems(Startup, (level::build_walls, level::spawn_cast))
        .add_systems(Update, (save, load).chain());
}

/// A missing or damaged save is no reason to end the game.
fn log_failure(In(result): In<Result>) {
    if let Err(error) = result {
        error!("{error}");
    }
}
