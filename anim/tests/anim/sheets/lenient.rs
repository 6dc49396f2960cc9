//! What a JSON atlas can do without never keeps it from loading.

use super::{numbers, spans, warnings};
use anim::{Sheet, WarningKind, limits};

const RECTANGLE: &str = r#""frame": {"x": 0, "y": 0, "w": 1, "h": 1}"#;

/// One frame and one tag, with more fields in the frame, the tag and `meta`.
fn atlas(frame: &str, tag: &str, meta: &str) -> String {
    format!(
        r#"{{"frames": {{"a": {{{frame} {RECTANGLE}}}}},
            "meta": {{{meta} "frameTags": [{{{tag} "name": "run", "from": 0, "to": 0}}]}}}}"#
    )
}

#[test]
fn any_value_once_or_twice_in_an_optional_field_loads() {
    let keys = [
        "unknown",
        "version",
        "layers",
        "data",
        "flipX",
        "flipY",
        "flip\\u0058",
        "triangles",
        "flips",
    ];
    let values = [
        "null",
        "true",
        "1e999",
        r#""\ud800""#,
        r#"[-1e999, "\udc00"]"#,
        r#"{"\ud800": 1e999}"#,
        r#"[{"name": "a", "name": "b"}]"#,
        r#"[{"name": "a", "cels": [{"frame": 1e999, "data": "\ud800"}]}]"#,
    ];
    for value in values {
        let mut files = vec![atlas(
            "",
            "",
            &format!(r#""related_multi_packs": [{value}],"#),
        )];
        for key in keys {
            let once = format!(r#""{key}": {value},"#);
            for field in [once.repeat(2), once] {
                files.push(atlas(&field, "", ""));
                files.push(atlas("", &field, ""));
                files.push(atlas("", "", &field));
            }
        }
        for file in files {
            let sheet = Sheet::parse(&file).unwrap_or_else(|error| panic!("{error}: {file}"));
            assert_eq!(spans(&sheet), "run 0-0", "{file}");
        }
    }
}

#[test]
fn the_last_of_a_repeated_flip_counts() {
    let flips = r#""flipX": false, "flipX": true, "flipY": true, "flipY": null,"#;
    let sheet = Sheet::parse(atlas(flips, "", "")).unwrap();
    assert_eq!(sheet.atlas().frames()[0].flipped, [true, false]);
    assert_eq!(warnings(&sheet), []);
}

#[test]
fn an_odd_field_of_a_layer_does_not_cost_its_markers() {
    let clips = |field: &str| {
        let layers = format!(
            r#""layers": [{{{field} "name": "a", "cels": [{{"frame": 0, "data": "step"}}]}}],"#
        );
        Sheet::parse(atlas("", "", &layers))
            .unwrap()
            .clips()
            .to_vec()
    };
    assert_eq!(clips(r#""opacity": 1e999,"#), clips(""));
    assert_ne!(clips(""), Sheet::parse(atlas("", "", "")).unwrap().clips());
}

#[test]
fn frames_tags_and_meta_load_as_lists_of_their_fields() {
    let sheet = Sheet::parse(
        r#"{"frames": [["a", null, [0, 0, 1, 1], null, null, null, null, null, null, 100]],
            "meta": [null, null, null, null, [["run", 0, 0, "forward", 0]], null, null]}"#,
    );
    assert_eq!(spans(&sheet.unwrap()), "run 0-0");
}

#[test]
fn a_bad_frame_in_another_file_leaves_the_first_usable() {
    let first = atlas("", "", r#""related_multi_packs": ["b.json"],"#);
    let other = r#"{"frames": {"b": {"frame": {"x": -5, "y": 0, "w": 1, "h": 1}}}}"#;
    let sheet = Sheet::parse_with(first, |_| Ok::<_, String>(other.into())).unwrap();
    assert_eq!(spans(&sheet), "run 0-0");
    assert_eq!(warnings(&sheet), [WarningKind::MissingFile]);
}

#[test]
fn too_many_markers_are_left_out() {
    let data = "a\\n".repeat(limits::FILE_CLIP_FRAMES + 1);
    let layers =
        format!(r#""layers": [{{"name": "a", "cels": [{{"frame": 0, "data": "{data}"}}]}}],"#);
    let sheet = Sheet::parse(atlas("", "", &layers)).unwrap();
    assert_eq!(
        sheet.clips(),
        Sheet::parse(atlas("", "", "")).unwrap().clips()
    );
    assert_eq!(warnings(&sheet), [WarningKind::Unsupported]);
}

#[test]
fn too_many_slices_to_move_stay_in_file_order() {
    let frames: Vec<_> = (0..2500)
        .map(|number| format!(r#""hero {}.aseprite": {{{RECTANGLE}}}"#, 2 * number))
        .collect();
    let slices = vec![r#"{"name": "box"}"#; limits::FILE_VALUES / frames.len() + 1];
    let sheet = Sheet::parse(format!(
        r#"{{"frames": {{{}}}, "meta": {{"slices": [{}], "frameTags": [{{"name": "run", "from": 0, "to": 2}}]}}}}"#,
        frames.join(","),
        slices.join(",")
    ))
    .unwrap();
    assert_eq!(numbers(&sheet.clips()[0]), [0, 1, 2]);
    assert!(warnings(&sheet).contains(&WarningKind::Unsupported));
}
