use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_npc::anim::{Animator, Clip, Error, Library, Pose, Sheet, Texture};
use bevy_npc::{AnimPlayer, SheetAsset, SheetSettings};

use crate::game::Game;
use crate::players::index;

pub const HERO: &str = r#"{
  "frames": [
    { "filename": "0", "frame": { "x": 0, "y": 0, "w": 16, "h": 16 }, "duration": 100 },
    { "filename": "1", "frame": { "x": 16, "y": 0, "w": 16, "h": 16 }, "duration": 100 }
  ],
  "meta": { "image": "hero.png", "size": { "w": 32, "h": 16 },
    "frameTags": [{ "name": "walk", "from": 0, "to": 1 }] }
}"#;

/// An 8 by 4 picture, from 20 across and 4 down in one of 32 by 16.
const TRIMMED: &str = r#"{ "frames": { "dot1": {
    "frame": { "x": 0, "y": 0, "w": 8, "h": 4 }, "rotated": false, "trimmed": true,
    "spriteSourceSize": { "x": 20, "y": 4, "w": 8, "h": 4 }, "sourceSize": { "w": 32, "h": 16 },
    "pivot": { "x": 0.25, "y": 1 }
} }, "meta": { "image": "dot.png", "size": { "w": 8, "h": 8 } } }"#;

const PHASER: &str =
    r#"{ "anims": [{ "key": "puff", "frames": [{ "key": "smoke", "frame": 3 }] }] }"#;

fn show(path: &str, file: impl AsRef<[u8]>, key: &str) -> (Game, Entity) {
    let mut game = Game::new();
    let sheet = game.load(path, file);
    let npc = game.spawn(AnimPlayer::playing(sheet, key));
    game.run(0);
    (game, npc)
}

fn image_path(game: &Game, npc: Entity) -> String {
    game.get::<Sprite>(npc).image.path().unwrap().to_string()
}

pub fn cut_out(game: &Game, npc: Entity) -> URect {
    let atlas = game.get::<Sprite>(npc).texture_atlas.as_ref().unwrap();
    atlas.texture_rect(game.world().resource()).unwrap()
}

pub fn load_with(
    game: &mut Game,
    file: &str,
    library: fn(&Sheet) -> Result<Library, Error>,
) -> Result<Handle<SheetAsset>, String> {
    game.write("custom.json", file);
    let edit = move |settings: &mut SheetSettings| settings.library = Some(library);
    let handle = game
        .server()
        .load_builder()
        .with_settings(edit)
        .load("custom.json");
    game.wait_for(handle)
}

#[test]
fn a_sheet_gives_the_sprite_its_image_and_rectangle() {
    let (mut game, npc) = show("art/hero.json", HERO, "walk");
    game.run(100);
    assert_eq!(image_path(&game, npc), "art/hero.png");
    assert_eq!(cut_out(&game, npc), URect::new(16, 0, 32, 16));

    let handle = game.get::<AnimPlayer>(npc).handle().clone();
    let (image, atlas) = game.assets().get(&handle).unwrap().picture(1).unwrap();
    let sprite = game.get::<Sprite>(npc);
    assert!(image == sprite.image && Some(atlas) == sprite.texture_atlas);
}

#[test]
fn a_skin_takes_the_place_of_the_image() {
    let (mut game, npc) = show("hero.json", HERO, "walk");
    let skin = game.server().load("guard.png");
    game.edit::<AnimPlayer>(npc).set_skin(Some(skin));
    game.run(0);
    assert_eq!(image_path(&game, npc), "guard.png");
    game.edit::<AnimPlayer>(npc).set_skin(None);
    game.run(0);
    assert_eq!(image_path(&game, npc), "hero.png");
}

#[test]
fn the_image_is_found_however_the_file_names_it() {
    for (name, path) in [
        (r"..\\img\\a.png", "img/a.png"),
        (r"C:\\Users\\Ann\\a.png", "art/a.png"),
        ("/home/ann/a.png", "art/a.png"),
        ("other://a.png", "art/a.png"),
        ("", "art/hero.png"),
    ] {
        let (game, npc) = show(
            "art/hero.sheet.json",
            HERO.replace("hero.png", name),
            "walk",
        );
        assert_eq!(image_path(&game, npc), path);
    }
    let (game, npc) = show("hero.json", HERO.replace("hero.png", "take#2.png"), "walk");
    assert_eq!(game.get::<Sprite>(npc).image.path().unwrap().label(), None);
}

#[test]
fn a_clip_may_span_pages() {
    let page = |number| {
        format!(
            r#"{{ "image": "{number}.png", "size": {{ "w": 16, "h": 8 }}, "frames": [
                {{ "filename": "run{number}", "frame": {{ "x": {number}, "y": 0, "w": 8, "h": 8 }} }}] }}"#
        )
    };
    let file = format!(r#"{{ "textures": [{}, {}] }}"#, page(1), page(2));
    let (mut game, npc) = show("pages.json", file, "run");
    assert_eq!(image_path(&game, npc), "1.png");
    game.run(50);
    assert_eq!(image_path(&game, npc), "2.png");
    assert_eq!(
        (index(&game, npc), cut_out(&game, npc)),
        (0, URect::new(2, 0, 10, 8))
    );
}

#[test]
fn starling_frames_are_grouped_into_clips() {
    let file = r#"<TextureAtlas imagePath="bat.png">
        <SubTexture name="flap10" x="8" y="0" width="8" height="8"/>
        <SubTexture name="flap9" x="0" y="0" width="8" height="8"/>
    </TextureAtlas>"#;
    let (game, npc) = show("bat.xml", file, "flap");
    assert_eq!(cut_out(&game, npc), URect::new(0, 0, 8, 8));
}

#[test]
fn an_aseprite_file_brings_its_own_pixels() {
    // One pixel, red and then blue, for 100 ms each.
    let (mut game, npc) = show("dots.aseprite", include_bytes!("dots.aseprite"), "blink");
    for expected in [Color::srgb(1.0, 0.0, 0.0), Color::srgb(0.0, 0.0, 1.0)] {
        let (corner, image) = (cut_out(&game, npc).min, game.get::<Sprite>(npc).image.id());
        let pixel = game
            .assets()
            .get(image)
            .unwrap()
            .get_color_at(corner.x, corner.y);
        assert_eq!(pixel.unwrap(), expected);
        game.run(100);
    }
}

#[test]
fn a_trimmed_picture_is_drawn_where_it_lay() {
    // Where its middle is drawn, from the entity's position.
    fn middle(game: &mut Game, npc: Entity) -> Vec2 {
        game.run(0);
        -game.get::<Anchor>(npc).0 * cut_out(game, npc).size().as_vec2()
    }
    let (mut game, npc) = show("dot.json", TRIMMED, "dot");
    assert_eq!(
        middle(&mut game, npc),
        Vec2::new(16.0, 10.0),
        "from the file's pivot"
    );
    game.edit::<Sprite>(npc).flip_x = true;
    assert_eq!(middle(&mut game, npc), Vec2::new(-16.0, 10.0));

    *game.edit(npc) = Anchor::TOP_LEFT;
    assert_eq!(
        middle(&mut game, npc),
        Vec2::new(8.0, -6.0),
        "from the game's anchor"
    );
    game.edit::<Sprite>(npc).flip_x = false;
    assert_eq!(middle(&mut game, npc), Vec2::new(24.0, -6.0));
}

#[test]
fn an_untrimmed_picture_keeps_the_games_anchor() {
    let (mut game, npc) = show("hero.json", HERO, "walk");
    *game.edit(npc) = Anchor::BOTTOM_CENTER;
    game.run(100);
    assert_eq!(game.get::<Anchor>(npc), &Anchor::BOTTOM_CENTER);
}

#[test]
fn what_a_sprite_cannot_show_is_refused() {
    for (file, cause) in [
        (TRIMMED.replace("false", "true"), "`dot1` is packed rotated"),
        (
            HERO.replace("hero.png", "../hero.png"),
            "outside the assets folder",
        ),
        (PHASER.into(), "no pictures of its own"),
    ] {
        let error = Game::new()
            .try_load::<SheetAsset>("a.json", file)
            .unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    let too_long = |_: &Sheet| Library::from_clips([Clip::new("long", 0..3)]);
    let error = load_with(&mut Game::new(), HERO, too_long).unwrap_err();
    assert!(error.contains("clip `long` shows picture 2"), "{error}");
}

#[test]
fn phaser_clips_load_once_they_are_bound() {
    let mut game = Game::new();
    let bind = |sheet: &Sheet| Library::from_clips(sheet.bind(&[Texture::numbered("smoke")])?);
    let sheet = load_with(&mut game, PHASER, bind).unwrap();
    let sprite = Sprite::from_atlas_image(default(), default());
    let npc = game.spawn((AnimPlayer::playing(sheet, "puff"), sprite));
    game.run(0);
    assert_eq!(index(&game, npc), 3);
}

#[test]
fn a_frame_that_the_file_flips_is_flipped_on_top_of_the_games_own_flip() {
    let file = r#"<TextureAtlas imagePath="elk.png">
        <SubTexture name="east0" x="0" y="0" width="8" height="8"/>
        <SubTexture name="west0" x="0" y="0" width="8" height="8" flipX="true"/></TextureAtlas>"#;
    let (mut game, npc) = show("elk.xml", file, "west");
    assert!(game.get::<Sprite>(npc).flip_x);
    game.edit::<Sprite>(npc).flip_y = true;
    game.edit::<AnimPlayer>(npc).play("east").unwrap();
    game.run(0);
    let sprite = game.get::<Sprite>(npc);
    assert_eq!((sprite.flip_x, sprite.flip_y), (false, true));
}

#[test]
fn an_animator_mirrors_the_sprite() {
    let mut game = Game::new();
    game.write("hero.json", HERO);
    let poses = |settings: &mut SheetSettings| {
        settings.animator =
            Some(|clips| Animator::builder().pose(Pose::two_way("walk")).build(clips));
    };
    let sheet = game
        .server()
        .load_builder()
        .with_settings(poses)
        .load("hero.json");
    let sheet = game.wait_for(sheet).unwrap();
    let npc = game.spawn(AnimPlayer::new(sheet));
    game.run(0);
    for (direction, is_flipped) in [(Vec2::NEG_X, true), (Vec2::X, false)] {
        let mut player = game.edit::<AnimPlayer>(npc);
        let (look, animator) = player.animator_mut().unwrap();
        look.set_pose(animator, "walk").unwrap();
        look.face(animator, direction);
        game.run(60);
        assert_eq!(game.get::<Sprite>(npc).flip_x, is_flipped);
    }
    assert_eq!(cut_out(&game, npc), URect::new(16, 0, 32, 16));
}

#[test]
fn a_clip_spans_the_files_of_a_multi_pack() {
    let file = |name: &str, other: &str| {
        format!(
            r#"{{ "frames": {{ "{name}": {{ "frame": {{ "x": 0, "y": 0, "w": 4, "h": 4 }} }} }},
            "animations": {{ "spin": ["a", "b"] }},
            "meta": {{ "image": "{name}.png", "related_multi_packs": ["{other}.json"] }} }}"#
        )
    };
    let mut game = Game::new();
    game.write("pack/b.json", file("b", "a"));
    let sheet = game.load("pack/a.json", file("a", "b"));
    let npc = game.spawn(AnimPlayer::playing(sheet, "spin"));
    game.run(0);
    assert_eq!(image_path(&game, npc), "pack/a.png");
    game.run(50);
    assert_eq!(image_path(&game, npc), "pack/b.png");
}
