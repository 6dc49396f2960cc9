use std::collections::BTreeMap;

use bevy::image::{CompressedImageFormats, ImageLoader};
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_npc::{AnimPlayer, SheetAsset};

use crate::game::{Game, times_logged};

/// Two frames of 6 by 4. The first is trimmed to 3 by 2, from 2 across and 1 down.
const SHEET: &str = r#"{ "frames": {
  "dot1": { "frame": { "x": 1, "y": 0, "w": 3, "h": 2 }, "rotated": false, "trimmed": true,
    "spriteSourceSize": { "x": 2, "y": 1, "w": 3, "h": 2 }, "sourceSize": { "w": 6, "h": 4 } },
  "dot2": { "frame": { "x": 0, "y": 3, "w": 6, "h": 4 } }
}, "meta": { "image": "dot.png" } }"#;

const UPRIGHT: [&str; 3] = [".abc..", ".def..", "......"];
/// The same, a quarter clockwise.
const TURNED: [&str; 3] = [".da...", ".eb...", ".fc..."];

/// Each letter is the red of a pixel. The second frame's rows follow.
fn png(rows: [&str; 3]) -> Vec<u8> {
    let letters = rows.concat() + &"z".repeat(24);
    let pixel = |letter| {
        if letter == b'.' {
            [0; 4]
        } else {
            [letter, 0, 0, 255]
        }
    };
    let pixels: Vec<u8> = letters.bytes().flat_map(pixel).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 6, 7);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&pixels).unwrap();
    writer.finish().unwrap();
    file
}

pub fn load(is_rotated: bool) -> (Game, Handle<SheetAsset>) {
    let mut game = Game::new();
    game.register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));
    game.write("dot.png", png(if is_rotated { TURNED } else { UPRIGHT }));
    let sheet = game.load("dot.json", SHEET.replace("false", &is_rotated.to_string()));
    game.run_until(|game| game.server().is_loaded_with_dependencies(&sheet));
    (game, sheet)
}

fn letters(game: &Game, image: &Handle<Image>, atlas: Option<&TextureAtlas>) -> Vec<String> {
    let image = game.world().resource::<Assets<Image>>().get(image).unwrap();
    let rect = atlas.map_or(URect::from_corners(UVec2::ZERO, image.size()), |atlas| {
        atlas.texture_rect(game.world().resource()).unwrap()
    });
    let letter = |x, y| match image.pixel_bytes(UVec3::new(x, y, 0)).unwrap() {
        [_, _, _, 0] => '.',
        pixel => pixel[0] as char,
    };
    let row = |y| (rect.min.x..rect.max.x).map(|x| letter(x, y)).collect();
    (rect.min.y..rect.max.y).map(row).collect()
}

/// Where Bevy puts the middle of each letter.
pub fn drawn(game: &Game, npc: Entity) -> BTreeMap<char, Vec2> {
    let sprite = game.get::<Sprite>(npc);
    let rows = letters(game, &sprite.image, sprite.texture_atlas.as_ref());
    let pixels = bevy::math::USizeVec2::new(rows[0].len(), rows.len()).as_vec2();
    let size = sprite.custom_size.unwrap_or(pixels);
    let anchor = game.get::<Anchor>(npc).0;
    let mut places = BTreeMap::new();
    for (y, row) in (0..).zip(&rows) {
        for (x, letter) in (0..).zip(row.chars()) {
            let in_quad = (UVec2::new(x, y).as_vec2() + 0.5) / pixels - 0.5;
            places.insert(letter, (in_quad * Vec2::new(1.0, -1.0) - anchor) * size);
        }
    }
    places
}

#[track_caller]
fn assert_drawn_in_place(game: &Game, npc: Entity, scale: f32) {
    let places = drawn(game, npc);
    for (letter, place) in [('a', [-0.5, 0.5]), ('c', [1.5, 0.5]), ('f', [1.5, -0.5])] {
        let is_in_place = places[&letter].abs_diff_eq(Vec2::from(place) * scale, 1e-4);
        assert!(is_in_place, "{places:?}");
    }
}

#[test]
fn a_clone_of_the_entity_is_drawn_in_place() {
    let (mut game, sheet) = load(false);
    let npc = game.spawn(AnimPlayer::playing(sheet, "dot"));
    game.run(0);
    let twin = game.world_mut().entity_mut(npc).clone_and_spawn();
    game.run(0);
    assert_drawn_in_place(&game, twin, 1.0);
}

#[test]
fn custom_size_is_the_size_of_the_untrimmed_frame() {
    let (mut game, sheet) = load(false);
    let whole = Vec2::new(60.0, 40.0);
    let npc = game.spawn((AnimPlayer::playing(sheet, "dot"), Sprite::sized(whole)));
    game.run(0);
    game.run(0);
    assert_drawn_in_place(&game, npc, 10.0);
    game.edit::<Sprite>(npc).custom_size = Some(whole * 2.0);
    game.run(0);
    assert_drawn_in_place(&game, npc, 20.0);
    game.run(50);
    assert_eq!(game.get::<Sprite>(npc).custom_size, Some(whole * 2.0));
}

#[test]
fn a_rotated_frame_is_drawn_upright() {
    let (mut game, sheet) = load(true);
    let npc = game.spawn(AnimPlayer::playing(sheet, "dot"));
    game.run(0);
    assert_drawn_in_place(&game, npc, 1.0);
    game.run(50);
    assert_eq!(drawn(&game, npc).into_keys().collect::<String>(), "z");
}

#[test]
#[cfg(feature = "ui")]
fn an_image_node_shows_whole_frames_and_gets_no_sprite() {
    for is_rotated in [false, true] {
        let (mut game, sheet) = load(is_rotated);
        let icon = game.spawn((AnimPlayer::playing(sheet, "dot"), ImageNode::default()));
        let shown = |game: &Game| {
            let node = game.get::<ImageNode>(icon);
            letters(game, &node.image, node.texture_atlas.as_ref())
        };
        game.run(0);
        assert!(game.world().get::<Sprite>(icon).is_none());
        assert_eq!(shown(&game), ["......", "..abc.", "..def.", "......"]);
        game.run(50);
        assert_eq!(shown(&game), ["zzzzzz"; 4]);
    }
}

#[test]
fn the_skin_of_a_rotated_frame_is_drawn_upright_and_follows_a_reload() {
    let (mut game, sheet) = load(true);
    let skin: Handle<Image> = game.load("skin.png", png([".DA...", ".EB...", ".FC..."]));
    let npc = game.spawn(AnimPlayer::playing(sheet, "dot").with_skin(skin.clone()));
    game.run(0);
    assert!(drawn(&game, npc)[&'F'].abs_diff_eq(Vec2::new(1.5, -0.5), 1e-4));

    game.write("skin.png", png(TURNED));
    game.server().reload("skin.png");
    game.run_until(|game| drawn(game, npc).contains_key(&'a'));
    assert_drawn_in_place(&game, npc, 1.0);
}

#[test]
fn a_skin_that_is_too_small_to_turn_is_logged_once() {
    let (mut game, sheet) = load(true);
    let skin = game.assets().add(Image::default());
    game.spawn(AnimPlayer::playing(sheet, "dot").with_skin(skin));
    game.run(0);
    game.run(0);
    assert_eq!(
        times_logged("cannot be drawn: it is smaller than its sheet says"),
        1
    );
}

#[test]
fn a_rotated_frame_outside_its_image_is_refused() {
    let (mut game, _) = load(true);
    let sheet = SHEET
        .replace("false", "true")
        .replace(r#""x": 1"#, r#""x": 5"#);
    let error = game.try_load::<SheetAsset>("bad.json", sheet).unwrap_err();
    assert!(
        error.contains("`dot1` lies outside its image, of 6 by 7"),
        "{error}"
    );
}

#[test]
fn a_server_with_no_image_loader_plays_a_rotated_sheet() {
    let mut game = Game::new();
    game.write("dot.png", png(TURNED));
    let sheet = game.load("dot.json", SHEET.replace("false", "true"));
    let npc = game.spawn(AnimPlayer::playing(sheet, "dot"));
    game.run(50);
    assert_eq!(
        game.get::<AnimPlayer>(npc).get().unwrap().0.index(),
        Some(1)
    );
}

#[test]
#[cfg(feature = "ui")]
fn an_image_node_with_an_atlas_of_its_own_gets_the_frames_number() {
    let mut game = Game::new();
    let sheet = game.clips();
    let icon = game.spawn(ImageNode::from_atlas_image(default(), default()));
    (game.world_mut().entity_mut(icon)).insert(AnimPlayer::playing(sheet, "hook"));
    game.run(100);
    assert_eq!(
        game.get::<ImageNode>(icon)
            .texture_atlas
            .as_ref()
            .unwrap()
            .index,
        7
    );
    assert!(game.world().get::<Sprite>(icon).is_none());
}
