use super::{numbers, refusal, warnings};
use anim::{Format, Sheet, WarningKind};

pub const HASH: &str = r#"{"frames": {
  "é1.png": {"frame": {"x": "8", "y": 0, "w": 16, "h": 8}, "rotated": true, "trimmed": true, "anchor": {"x": 0.5, "y": 1},
    "spriteSourceSize": {"x": 2, "y": 3, "w": 16, "h": 8}, "sourceSize": {"w": 20, "h": 12}, "vertices": [[0, 0]]},
  "é2.png": {"frame": {"x": 0, "y": 0, "w": 8.0, "h": 8}, "rotated": "false", "trimmed": false,
    "spriteSourceSize": {"x": 9, "y": 9, "w": 0, "h": 0}, "sourceSize": {"w": 0, "h": 0}}},
"animations": {"spin": ["é2.png", "é1.png"], "rest": ["é1.png"]},
"meta": {"image": "atlas.png", "size": {"w": "16", "h": "32"}, "scale": "0.5"}}"#;

#[test]
fn a_rotated_frame_has_an_upright_size_and_turned_uvs() {
    let sheet = Sheet::parse(HASH).unwrap();
    let region = &sheet.atlas().frames()[0];
    assert_eq!(
        (region.position, region.size, region.packed_size()),
        ([8, 0], [16, 8], [8, 16])
    );
    assert_eq!(
        (region.offset, region.source_size, region.pivot),
        ([2, 3], [20, 12], Some([0.5, 1.0]))
    );
    assert_eq!(
        sheet.atlas().uvs(0),
        Some([[1.0, 0.0], [1.0, 0.5], [0.5, 0.5], [0.5, 0.0]])
    );
    let page = &sheet.atlas().pages()[0];
    assert_eq!(
        (page.image.as_deref(), page.size, page.scale),
        (Some("atlas.png"), Some([16, 32]), 0.5)
    );
    assert_eq!(
        (sheet.format(), warnings(&sheet)),
        (Format::TexturePacker, vec![])
    );
}

#[test]
fn the_trim_of_an_untrimmed_frame_is_ignored() {
    let sheet = Sheet::parse(HASH).unwrap();
    let region = &sheet.atlas().frames()[1];
    assert_eq!(
        (region.rotated, region.offset, region.source_size),
        (false, [0, 0], [8, 8])
    );
}

#[test]
fn pixi_animations_become_clips_in_file_order() {
    let sheet = Sheet::parse(HASH).unwrap();
    let clips: Vec<_> = sheet
        .clips()
        .iter()
        .map(|clip| (clip.key(), numbers(clip)))
        .collect();
    assert_eq!(clips, [("spin", vec![1, 0]), ("rest", vec![0])]);
}

#[test]
fn a_missing_frame_is_an_error_unless_another_file_may_have_it() {
    let missing = HASH.replace(r#"["é2.png""#, r#"["é22.png""#);
    assert_eq!(
        refusal(&missing),
        "clip `spin`: the atlas has no frame `é22.png`; the nearest is `é2.png`"
    );
    let sheet = Sheet::parse(missing.replace(
        r#""image""#,
        r#""related_multi_packs": ["more.json"], "image""#,
    ))
    .unwrap();
    assert_eq!(
        (sheet.clips().len(), warnings(&sheet)),
        (
            1,
            vec![WarningKind::MissingFile, WarningKind::ClipNeedsAtlas]
        )
    );
}

#[test]
fn frames_are_numbered_across_pages() {
    let page = |name| {
        let frame =
            format!(r#"{{"filename": "{name}", "frame": {{"x": 0, "y": 0, "w": 4, "h": 4}}}}"#);
        format!(
            r#"{{"image": "{name}.png", "size": {{"w": 4, "h": 4}}, "scale": 1, "frames": [{frame}]}}"#
        )
    };
    let sheet = Sheet::parse(format!(r#"{{"textures": [{}, {}]}}"#, page("a"), page("b"))).unwrap();
    let atlas = sheet.atlas();
    assert_eq!(atlas.number("b"), Some(1));
    assert_eq!(
        atlas.pages()[atlas.frames()[1].page].image.as_deref(),
        Some("b.png")
    );
}

#[test]
fn odd_geometry_is_reported() {
    let sheet = Sheet::parse(HASH.replace("8.0", "7.6")).unwrap();
    assert_eq!(
        (sheet.atlas().frames()[1].size, warnings(&sheet)),
        ([8, 8], vec![WarningKind::Geometry])
    );
    assert_eq!(
        warnings(&Sheet::parse(HASH.replace("8.0", "17")).unwrap()),
        [WarningKind::Geometry]
    );
    assert!(
        refusal(HASH.replace("8.0", "-8"))
            .starts_with("frame `é2.png` has a position or size of -8")
    );
}

/// A file of a multi-pack, with one frame of its own name.
fn pack(name: &str, related: &str) -> String {
    format!(
        r#"{{"frames": {{"{name}": {{"frame": {{"x": 0, "y": 0, "w": 1, "h": 1}}}}}},
        "animations": {{"all": ["a", "c", "b"]}}, "meta": {{"image": "{name}.png", "related_multi_packs": [{related}]}}}}"#
    )
}

#[test]
fn a_multi_pack_loads_whole_with_clips_that_span_its_files() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("multi-pack");
    std::fs::create_dir_all(folder.join("more")).unwrap();
    for (path, contents) in [
        ("a.json", pack("a", r#""b.json""#)),
        (
            "b.json",
            format!(
                "\u{FEFF}{}",
                pack("b", r#""./a.json", "b.json", "more\\c.json""#)
            ),
        ),
        ("more/c.json", pack("c", "")),
    ] {
        std::fs::write(folder.join(path), contents).unwrap();
    }
    let sheet = Sheet::load(folder.join("a.json")).unwrap();
    let images = sheet
        .atlas()
        .pages()
        .iter()
        .map(|page| page.image.as_deref().unwrap());
    assert!(images.eq(["a.png", "b.png", "more/c.png"]));
    assert_eq!(
        (sheet.clips().len(), super::numbers(&sheet.clips()[0])),
        (1, vec![0, 2, 1])
    );
    assert_eq!(
        (sheet.atlas().frames()[2].page, warnings(&sheet)),
        (2, vec![])
    );
}

#[test]
fn the_files_that_a_multi_pack_lacks_are_named_with_the_cause() {
    let first = pack(
        "a",
        r#""gone.json", "cut.json", "../up.json", "/root.json", "C:/drive.json""#,
    );
    let mut asked = Vec::new();
    let sheet = Sheet::parse_with(&first, |path| {
        asked.push(path.to_owned());
        if path == "cut.json" {
            Ok(b"{".to_vec())
        } else {
            Err("not there")
        }
    });
    let messages: Vec<_> = sheet
        .unwrap()
        .warnings()
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(asked, ["gone.json", "cut.json"]);
    assert_eq!(messages[0], "the multi-pack lacks `gone.json`: not there");
    assert!(messages[1].starts_with("the multi-pack lacks `cut.json`: line 1"));
    assert!(messages[2].ends_with("`../up.json`: it is not within the first file's folder"));
    assert!(
        Sheet::parse(&first).unwrap().warnings()[0]
            .to_string()
            .contains("`gone.json`")
    );

    let endless = Sheet::parse_with(pack("a", r#""x""#), |path| {
        Ok::<_, String>(pack("b", &format!(r#""{path}x""#)).into())
    });
    let warning = endless.unwrap().warnings()[0].to_string();
    assert!(warning.contains("limit of 1024 files"), "{warning}");
}

#[test]
fn a_flip_is_honoured_and_a_polygon_is_reported() {
    let sheet = Sheet::parse(
        r#"{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "flipY": true, "triangles": [[0, 1, 2]]}}}"#,
    )
    .unwrap();
    assert_eq!(
        (sheet.atlas().frames()[0].flipped, warnings(&sheet)),
        ([false, true], vec![WarningKind::Unsupported])
    );
}
