use super::{refusal, spans, warnings};
use crate::{Sprite, ms};
use anim::{Format, Sheet, WarningKind};

/// An export in the hash form, with a 100 ms frame for each of the names between commas.
pub fn export(names: &str, meta: &str) -> String {
    let frames = names.split(',').zip(0..).map(|(name, x)| {
        format!(r#""{name}": {{"frame": {{"x": {x}, "y": 0, "w": 1, "h": 1}}, "duration": 100}}"#)
    });
    let frames = frames.collect::<Vec<_>>().join(",\n");
    format!(r#"{{"frames": {{{frames}}}, "meta": {{"app": "https://www.aseprite.org/", {meta}}}}}"#)
}

/// The tags are written as `spans` writes clips.
fn tagged(names: &str, tags: &str) -> Sheet {
    let tags = tags.split(", ").map(|tag| {
        let (name, span) = tag.split_once(' ').unwrap();
        let (from, to) = span.split_once('-').unwrap();
        format!(r#"{{"name": "{name}", "from": {from}, "to": {to}, "direction": "forward"}}"#)
    });
    Sheet::parse(export(
        names,
        &format!(r#""frameTags": [{}]"#, tags.collect::<Vec<_>>().join(",")),
    ))
    .unwrap()
}

#[test]
fn hash_frames_keep_file_order_and_repeated_or_empty_names() {
    let sheet = tagged("z,10,2,,z,", "all 0-5");
    let names: Vec<_> = sheet
        .atlas()
        .frames()
        .iter()
        .map(|region| region.name.as_str())
        .collect();
    assert_eq!(names, ["z", "10", "2", "", "z", ""]);
    assert_eq!(
        (sheet.format(), spans(&sheet).as_str()),
        (Format::AsepriteJson, "all 0-5")
    );
    assert_eq!(warnings(&sheet), [WarningKind::RepeatedFrameName]);
}

#[test]
fn directions_and_repeats_play_as_in_aseprite() {
    for (direction, repeat, to, played) in [
        ("forward", r#""2""#, 1, "0 1 0 1 end"),
        ("reverse", "1", 2, "2 1 0 end"),
        ("forward", "null", 2, "0 1 2 0 1 2 0 1 2 0"),
        ("pingpong", r#""0""#, 2, "0 1 2 1 0 1 2 1 0 1"),
        ("pingpong", r#""1""#, 2, "0 1 2 end"),
        ("pingpong", r#""2""#, 2, "0 1 2 1 0 end"),
        ("pingpong", r#""3""#, 2, "0 1 2 1 0 1 2 end"),
        ("pingpong_reverse", r#""3""#, 1, "1 0 1 0 end"),
        ("pingpong_reverse", r#""4""#, 2, "2 1 0 1 2 1 0 1 2 end"),
        ("pingpong", r#""3""#, 0, "0 0 0 end"),
    ] {
        let tag = format!(
            r#""frameTags": [{{"name": "t", "from": 0, "to": {to}, "direction": "{direction}", "repeat": {repeat}}}]"#
        );
        let sheet = Sheet::parse(export("0,1,2", &tag)).unwrap();
        assert_eq!(
            super::phaser::pictures(Sprite::playing(sheet.clips().to_vec())),
            played,
            "{direction} {repeat}"
        );
    }
}

#[test]
fn without_tags_the_durations_stay_with_the_frames() {
    let sheet = Sheet::parse(export("fly 0.ase,fly 1.ase", r#""scale": "1""#)).unwrap();
    assert!(sheet.clips().is_empty());
    let clips = sheet.atlas().group_clips();
    assert_eq!((clips[0].key(), clips[0].total_time()), ("fly", ms(200)));
}

#[test]
fn tags_outside_the_frames_are_shortened_or_left_out() {
    let sheet = tagged("0,1,2", "a 0-2, inner 1-1, long 2-9, late 3-4, none 2--1");
    assert_eq!(spans(&sheet), "a 0-2, inner 1-1, long 2-2");
    assert_eq!(warnings(&sheet), [WarningKind::TagOutOfRange; 3]);
    assert!(sheet.warnings()[1].to_string().contains("`late`"));
}

#[test]
fn repeated_and_empty_tag_names_get_keys_of_their_own() {
    let sheet = tagged("0,1,2,3,4", "a 0-0, a 1-1, a#2 2-2,  3-3, a 4-4");
    assert_eq!(spans(&sheet), "a 0-0, a#3 1-1, a#2 2-2, #1 3-3, a#4 4-4");
    assert_eq!(warnings(&sheet), [WarningKind::ClipRenamed; 3]);
}

#[test]
fn tags_of_a_multi_file_export_find_their_own_frames() {
    for (names, tags, expected) in [
        // The default names, with a file without tags in the middle.
        (
            "a 0.ase,a 1.ase,a 2.ase,b.ase,c 0.ase,c 1.ase",
            "idle 0-0, run 1-2, fly 0-1",
            "idle 0-0, run 1-2, fly 4-5",
        ),
        (
            "a 0.ase,a 1.ase,b 0.ase,b 1.ase",
            "run 0-1, sit 0-0, hop 1-1",
            "run 0-1, sit 2-2, hop 3-3",
        ),
        (
            "a 0.ase,a 1.ase,b 0.ase,b 1.ase",
            "idle 0-1, idle 0-1",
            "idle 0-1, idle#2 2-3",
        ),
        (
            "a 0.ase,a 1.ase,b 0.ase,b 1.ase,b 2.ase",
            "run 0-2",
            "run 2-4",
        ),
        // {frame}
        (
            "0,1,2,0,1",
            "idle 0-0, run 1-2, fly 0-1",
            "idle 0-0, run 1-2, fly 3-4",
        ),
        // {title}_{tag}:{tagframe}
        (
            "a_x:0,a_x:1,b_:0,c_x:0,c_y:0,c_y:1",
            "a_x 0-1, c_x 0-0, c_y 1-2",
            "a_x 0-1, c_x 3-3, c_y 4-5",
        ),
        (
            "a_x:0,a_x:1,c_x:0,c_x:1,c_y:0",
            "x 0-1, all 0-2, x 0-1, y 2-2",
            "x 0-1, all 2-4, x#2 2-3, y 4-4",
        ),
        // No names.
        (
            ",,,,",
            "idle 0-0, run 1-2, fly 0-1",
            "idle 0-0, run 1-2, fly 3-4",
        ),
        // One file with its tags split, which repeats the frames they share.
        (
            "a #x 0.ase,a #x 1.ase,a #y 0.ase,a #y 1.ase",
            "x 0-1, y 1-2",
            "x 0-1, y 2-3",
        ),
    ] {
        let sheet = tagged(names, tags);
        assert_eq!(spans(&sheet), expected, "{names}");
        assert!(
            warnings(&sheet).contains(&WarningKind::TagsShifted),
            "{names}"
        );
    }
}

#[test]
fn tags_of_one_file_stay_where_they_are() {
    for (names, tags) in [
        ("a 0.ase,a 1.ase,a 2.ase,a 3.ase", "late 1-1, early 0-1"),
        ("x0,x1,y0,y1", "all 0-3, x 0-1, y 2-3"),
        ("x0,x1,y0,y1", "outer 0-1, x 0-1, y 2-3"),
        ("x:0,x:1,y:2,x:3", "x 0-1, y 2-2, z 3-3"),
        ("x_0,x_1,_0,_1,_0,_1", "x 0-1, copy 0-1"),
        ("fast_run0,fast_run1,run0,run1", "fast_run 0-1, run 2-3"),
        (
            "a (body) 0.ase,a (body) 1.ase,a (hat) 0.ase,a (hat) 1.ase",
            "all 0-1, first 0-0",
        ),
        (
            "a (body) 0.ase,a (body) 1.ase,a (hat) 0.ase,a (hat) 1.ase",
            "all 0-1, same 0-1",
        ),
        ("_0,x_0,_0,_1,_2", "hero/x 1-1"),
        ("0,1,0,1", "all 0-1, first 0-0"),
    ] {
        let sheet = tagged(names, tags);
        let spans = spans(&sheet);
        assert_eq!(spans.split(", body/").next(), Some(tags), "{names}");
        assert!(
            !warnings(&sheet).contains(&WarningKind::TagsShifted),
            "{names}"
        );
    }
}

#[test]
fn a_restart_that_cannot_be_placed_is_reported() {
    let sheet = tagged(",,,,,,,,", "idle 0-0, run 1-2, fly 0-1");
    assert_eq!(spans(&sheet), "idle 0-0, run 1-2, fly 0-1");
    assert!(
        sheet.warnings()[1]
            .to_string()
            .starts_with("tag `fly` starts again at frame 0")
    );
}

#[test]
fn keys_sorted_by_a_formatter_are_reported() {
    assert_eq!(
        warnings(&tagged("a 0,a 1,a 10,a 2", "run 0-3")),
        [WarningKind::FrameOrder]
    );
}

#[test]
fn inner_padding_does_not_move_the_picture() {
    let sheet = Sheet::parse(
        r#"{"frames": [{"filename": "a", "frame": {"x": 0, "y": 0, "w": 12, "h": 8}, "trimmed": true, "duration": 50,
        "spriteSourceSize": {"x": 5, "y": 0, "w": 10, "h": 6}, "sourceSize": {"w": 16, "h": 16}}], "meta": {"frameTags": []}}"#,
    );
    assert_eq!(sheet.unwrap().atlas().frames()[0].offset, [4, -1]);
}

#[test]
fn a_slice_holds_from_its_key_to_the_next() {
    let slices = r#""slices": [{"name": "hit", "data": "sharp", "keys": [
        {"frame": 1, "bounds": {"x": -2, "y": 3, "w": 4, "h": 5}, "pivot": {"x": 1, "y": 2}, "center": {"x": 1, "y": 1, "w": 2, "h": 3}},
        {"frame": 3, "bounds": {"x": 0, "y": 0, "w": 0, "h": 0}}]}]"#;
    let sheet = Sheet::parse(export("0,1,2,3", slices)).unwrap();
    let slice = &sheet.atlas().slices()[0];
    assert_eq!(
        [0, 1, 2, 3].map(|number| slice.at(number).is_some()),
        [false, true, true, false]
    );
    let key = slice.at(2).unwrap();
    assert_eq!(
        (key.bounds.position, key.center.unwrap().size, key.pivot),
        ([-2, 3], [2, 3], Some([1, 2]))
    );
    assert_eq!(slice.data.as_deref(), Some("sharp"));
}

#[test]
fn a_tag_that_takes_no_time_is_an_error() {
    let file = export(
        "0",
        r#""frameTags": [{"name": "blink", "from": 0, "to": 0}]"#,
    )
    .replace("100", "0");
    assert!(refusal(file).starts_with("clip `blink`: its frames take no time"));
}

#[test]
fn names_place_the_frames_that_an_export_kept() {
    use WarningKind::{Ambiguous, FrameOrder, TagOutOfRange};
    for (names, tags, expected, warned) in [
        (
            "a 1.ase,a 2.ase,a 3.ase,a 4.ase",
            "x 0-1, y 2-3",
            "x 0-1, y 2-3",
            &[Ambiguous][..],
        ),
        ("a_1,a_2,a_3,a_4", "x 0-1, y 2-3", "x 0-1, y 2-3", &[]),
        (
            "a 1.ase,a 2.ase,a 3.ase,a 4.ase",
            "x 0-2, y 3-4",
            "x 0-1, y 2-3",
            &[Ambiguous, TagOutOfRange],
        ),
        (
            "a 2.ase,a 3.ase,a 4.ase",
            "x 0-1, y 2-4, z 5-6",
            "y 0-2",
            &[TagOutOfRange; 2],
        ),
        (
            "a #y 0.ase,a #y 1.ase",
            "a_x 0-1, a_y 2-3",
            "a_y 0-1",
            &[TagOutOfRange],
        ),
        ("img10,img11,img12", "x 0-0, y 1-2", "x 0-0, y 1-2", &[]),
        (
            "cut0,cut1,cut10,cut11,cut2",
            "cut 0-1, cut1 2-3, cut2 4-4",
            "cut 0-1, cut1 2-3, cut2 4-4",
            &[],
        ),
        (
            "cut11,cut12,cut21,cut22",
            "cut1 0-1, cut2 2-3",
            "cut1 0-1, cut2 2-3",
            &[],
        ),
        (
            "run,run",
            "idle 0-2, run 3-4",
            "run 0-1",
            &[WarningKind::RepeatedFrameName, TagOutOfRange],
        ),
        (
            "0,1,10,2,3,4,5,6,7,8,9",
            "x 0-2, y 9-10",
            "x 0-3, y 10-2",
            &[FrameOrder],
        ),
        (
            "idle 0.ase,idle 1.ase,b 0.ase,b 1.ase,b 2.ase",
            "idle 0-1, run 0-2",
            "idle 0-1, run 2-4",
            &[WarningKind::TagsShifted],
        ),
    ] {
        let sheet = tagged(names, tags);
        assert_eq!(
            (spans(&sheet).as_str(), &warnings(&sheet)[..]),
            (expected, warned),
            "{names}"
        );
    }
}
