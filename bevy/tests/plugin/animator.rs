use bevy::prelude::*;
use bevy_npc::anim::{Animator, Clip, Library, Pose, Repeat};
use bevy_npc::{AnimPlayer, AnimateWalk, NpcWanderer, SheetAsset};

use crate::game::{Game, brisk};

/// Frame 0 stands, 1 walks to the right and 2 waves.
pub fn animator() -> Animator {
    let clips = [
        Clip::new("idle", [0]).repeat(Repeat::Forever),
        Clip::new("walk", [1]).repeat(Repeat::Forever),
        Clip::new("wave", [2]).frame_rate(10),
    ];
    let poses = Animator::builder()
        .pose(Pose::two_way("idle"))
        .pose(Pose::two_way("walk"))
        .pose(Pose::one_way("wave"))
        .by_speed("move", [("idle", 0.0), ("walk", 1.0)]);
    poses.build(Library::from_clips(clips).unwrap()).unwrap()
}

pub fn walker(sheet: Handle<SheetAsset>) -> impl Bundle {
    let mut player = AnimPlayer::new(sheet);
    player.set_pose("move").unwrap();
    (
        player,
        AnimateWalk,
        Sprite::from_atlas_image(default(), default()),
    )
}

fn shown(game: &Game, npc: Entity) -> (usize, bool) {
    let sprite = game.get::<Sprite>(npc);
    (sprite.texture_atlas.as_ref().unwrap().index, sprite.flip_x)
}

#[test]
fn the_sprite_follows_the_walk_and_the_way_that_it_faces() {
    let mut game = Game::new();
    let sheet = game.assets().add(animator());
    let mut wanderer = NpcWanderer::new(game.wander(brisk()), 0);
    wanderer.go_to(Vec2::new(-50.0, 0.0)).unwrap();
    let npc = game.spawn((walker(sheet), wanderer));
    game.run(100);
    assert_eq!(shown(&game, npc), (1, true));
    game.run(450);
    assert_eq!(shown(&game, npc), (0, true));

    let mut wanderer = game.edit::<NpcWanderer>(npc);
    wanderer.order(|npc, _| npc.face([0.0, 0.0])).unwrap();
    game.run(0);
    assert_eq!(shown(&game, npc), (0, false));
}

#[test]
fn a_one_shot_waits_for_the_sheet_and_returns_to_the_pose() {
    let mut game = Game::new();
    let sheet = game.assets().add(animator());
    let npc = game.spawn(walker(sheet));
    game.edit::<AnimPlayer>(npc).play_once("wave").unwrap();
    game.run(50);
    assert_eq!(shown(&game, npc).0, 2);
    game.run(60);
    assert_eq!(shown(&game, npc).0, 0);
}

#[test]
fn a_pose_for_a_sheet_without_an_animator_names_the_setting() {
    let mut game = Game::new();
    let sheet = game.clips();
    let npc = game.spawn(AnimPlayer::new(sheet));
    game.run(0);
    let error = game.edit::<AnimPlayer>(npc).set_pose("walk").unwrap_err();
    assert!(error.to_string().contains("set `SheetSettings::animator`"));
}
