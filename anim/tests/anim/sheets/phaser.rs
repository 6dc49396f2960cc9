use super::{numbers, refusal, texture_packer::HASH, warnings};
use crate::{Sprite, clip, ms};
use anim::{Clip, Frame, Grid, Library, Repeat, Sheet, Texture, WarningKind};

pub const ANIMATIONS: &str = r#"{"anims": [
  {"key": "spin", "type": "frame", "frameRate": 10, "duration": 9999, "repeat": -1, "yoyo": true, "repeatDelay": 30, "frames": [
    {"key": "hero", "frame": "é2.png", "duration": 0, "keyframe": false},
    {"key": "tiles", "frame": 3, "duration": 250},
    {"key": "hero", "frame": "é1.png", "markers": ["hit"]}]},
  {"key": "idle", "defaultTextureKey": "tiles", "frameRate": null, "duration": 500, "delay": 20, "frames": [{"frame": 0}, 2]},
  {"key": "still", "duration": 0, "hideOnComplete": true, "frames": [{"key": "hero"}]}
], "globalTimeScale": 1}"#;

/// The picture in each of the next ten 100 ms, or up to the end.
pub fn pictures(mut sprite: Sprite) -> String {
    let mut shown = Vec::new();
    while shown.len() < 10 && sprite.player.is_playing() {
        shown.push(sprite.picture().to_string());
        sprite.run(100);
    }
    shown.extend((!sprite.player.is_playing()).then(|| "end".into()));
    shown.join(" ")
}

#[test]
fn times_and_settings_are_read_as_phaser_reads_them() {
    let sheet = Sheet::parse(ANIMATIONS).unwrap();
    let [spin, idle, still] = sheet.clips() else {
        panic!()
    };
    assert!(spin.times().eq([100, 250, 100].map(ms)) && idle.times().eq([ms(250); 2]));
    assert_eq!(still.total_time().as_micros(), 41_666);
    let settings = spin.settings();
    assert_eq!(
        (settings.repeat, settings.yoyo, settings.repeat_delay),
        (Repeat::Forever, true, ms(30))
    );
    assert_eq!(
        (idle.settings().delay, still.settings().hide_on_complete),
        (ms(20), true)
    );
    let names: Vec<_> = spin
        .frames()
        .iter()
        .map(|&frame| sheet.frame_name(frame).unwrap())
        .collect();
    assert_eq!(names, ["é2.png", "3", "é1.png"]);
    assert_eq!(sheet.textures(), ["hero", "tiles"]);
}

#[test]
fn clips_are_bound_to_separate_atlases() {
    let (sheet, hero) = (
        Sheet::parse(ANIMATIONS).unwrap(),
        Sheet::parse(HASH).unwrap(),
    );
    let hero = Texture::atlas("hero", hero.atlas());
    let clips = sheet.bind(&[Texture::numbered("tiles"), hero]).unwrap();
    assert_eq!(
        clips[0].frames(),
        [Frame::new(1, 1), Frame::new(0, 3), Frame::new(1, 0)]
    );
    assert_eq!(clips[2].frames(), [Frame::new(1, 0)]);

    let message = |textures: &[Texture]| sheet.bind(textures).unwrap_err().to_string();
    assert_eq!(
        message(&[hero]),
        "clip `spin`: no atlas was given for the texture `tiles`"
    );
    let three_cells = Grid::new([3, 1], [1, 1]).atlas().unwrap();
    assert!(
        message(&[hero, Texture::atlas("tiles", &three_cells)])
            .starts_with("clip `spin`: the atlas has no frame `3`")
    );
}

#[test]
fn a_texture_key_for_frames_means_all_of_them() {
    let file = r#"{"anims": [{"key": "all", "frames": "t", "repeat": 2}, {"key": "one", "frames": [{"key": "t", "frame": 1}]}]}"#;
    let sheet = Sheet::parse(file).unwrap();
    assert_eq!(warnings(&sheet), [WarningKind::ClipNeedsAtlas]);
    let clips = sheet
        .bind(&[Texture::atlas(
            "t",
            &Grid::new([12, 1], [1, 1]).atlas().unwrap(),
        )])
        .unwrap();
    assert_eq!(
        (numbers(&clips[0]), clips[0].settings().repeat),
        ((0..12).collect(), Repeat::Times(2))
    );
    assert_eq!(
        Sheet::parse(sheet.to_phaser_json("").unwrap()).unwrap(),
        sheet
    );
}

#[test]
fn a_single_animation_is_a_file_too() {
    let sheet = Sheet::parse(r#"{"key": "a", "type": "frame", "randomFrame": true, "frames": [{"key": "t", "frame": 4}]}"#).unwrap();
    assert_eq!(
        (numbers(&sheet.clips()[0]), warnings(&sheet)),
        (vec![4], vec![WarningKind::Unsupported])
    );
}

#[test]
fn an_unplayable_animation_is_an_error_that_names_it() {
    for (from, to, message) in [
        (
            r#""frameRate": 10"#,
            r#""frameRate": 0"#,
            "clip `spin`: the frame rate is 0",
        ),
        (
            r#""frameRate": 10"#,
            r#""frameRate": "fast""#,
            "clip `spin`: the frame rate is NaN",
        ),
        (
            r#""repeat": -1"#,
            r#""repeat": -2"#,
            "clip `spin`: `repeat` is -2",
        ),
        (
            r#"[{"key": "hero"}]"#,
            "[]",
            "clip `still`: it has no frames",
        ),
    ] {
        assert!(
            refusal(ANIMATIONS.replace(from, to)).starts_with(message),
            "{message}"
        );
    }
}

#[test]
fn a_file_is_written_as_it_was_read() {
    let sheet = Sheet::parse(ANIMATIONS).unwrap();
    assert_eq!(
        Sheet::parse(sheet.to_phaser_json("unused").unwrap()).unwrap(),
        sheet
    );
}

#[test]
fn what_phaser_has_no_setting_for_plays_alike_once_written() {
    let odd = clip("a", 0..3)
        .yoyo(true)
        .end_at_turn(true)
        .repeat(Repeat::Times(1));
    for original in [
        clip("a", 0..4).reverse(true).frame_time(1, ms(200)),
        odd.clone(),
        odd.reverse(true).repeat_delay(ms(100)),
    ] {
        let written = Library::from_clips([original.clone()])
            .unwrap()
            .to_phaser_json(&[Texture::numbered("t")])
            .unwrap();
        let read = Sheet::parse(written).unwrap().clips().to_vec();
        assert_eq!(
            pictures(Sprite::playing(read)),
            pictures(Sprite::playing([original]))
        );
    }
}

#[test]
fn atlas_frames_are_written_by_name() {
    let sheet = Sheet::parse(HASH).unwrap();
    let read = Sheet::parse(sheet.to_phaser_json("hero").unwrap()).unwrap();
    assert_eq!(
        read.bind(&[Texture::atlas("hero", sheet.atlas())]).unwrap(),
        sheet.clips()
    );
    let library = Library::from_clips([Clip::new("far", [9])]).unwrap();
    let error = library
        .to_phaser_json(&[Texture::atlas("hero", sheet.atlas())])
        .unwrap_err();
    assert_eq!(error.to_string(), "clip `far`: the atlas has no frame `9`");
}

#[test]
fn a_whole_texture_is_sorted_by_the_digits_alone() {
    let atlas = Sheet::parse(super::aseprite_json::export(
        "c1_0,b_3,still,a_03,z_2",
        r#""scale": 1"#,
    ))
    .unwrap();
    let file = Sheet::parse(r#"{"anims": [{"key": "all", "frames": "tex"}]}"#).unwrap();
    let clips = file.bind(&[Texture::atlas("tex", atlas.atlas())]).unwrap();
    assert_eq!(super::numbers(&clips[0]), [4, 1, 2, 3, 0]);
}
