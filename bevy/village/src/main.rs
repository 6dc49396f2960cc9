//! Plays the village in a window.

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use bevy_npc::NpcWanderer;
use bevy_village::{Hero, SaveFile};

const SIZE: Vec2 = Vec2::new(384.0, 224.0);

fn main() -> AppExit {
    if !cfg!(feature = "window") {
        eprintln!("run this with `--features window`");
        return AppExit::error();
    }
    App::new()
        .add_plugins((bevy_village::engine(), bevy_village::game))
        .insert_resource(SaveFile("village.scn.ron".into()))
        .insert_resource(ClearColor(Color::srgb_u8(0x6F, 0xA8, 0x5A)))
        .add_systems(Startup, spawn_camera)
        .add_systems(Update, (sort_by_depth, show_score))
        .run()
}

fn spawn_camera(mut commands: Commands) {
    let projection = OrthographicProjection {
        scaling_mode: ScalingMode::AutoMin {
            min_width: SIZE.x,
            min_height: SIZE.y,
        },
        ..OrthographicProjection::default_2d()
    };
    commands.spawn((
        Camera2d,
        Projection::from(projection),
        Transform::from_translation((SIZE / 2.0).extend(0.0)),
        // Multisampling would bleed one frame of the sheet into the next.
        #[cfg(feature = "window")]
        Msaa::Off,
    ));
}

/// Whoever stands lower on the screen is in front.
fn sort_by_depth(mut characters: Query<&mut Transform, With<NpcWanderer>>) {
    for mut transform in &mut characters {
        transform.translation.z = SIZE.y - transform.translation.y;
    }
}

fn show_score(hero: Single<&Hero, Changed<Hero>>, mut window: Single<&mut Window>) {
    let Hero {
        bruises,
        coins_lost,
    } = *hero;
    window.title = format!("{bruises} bruises, {coins_lost} coins lost. F5 saves, F9 loads");
}
