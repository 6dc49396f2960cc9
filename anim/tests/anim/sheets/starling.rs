use super::{refusal, warnings};
use anim::{Format, Sheet, WarningKind};

pub const ATLAS: &str = r#"<?xml version="1.0" encoding="UTF-16"?>
<TextureAtlas imagePath="atlas.png">
  <SubTexture name="é&amp;0" x="1" y="2" width="8" height="16" rotated="true"
    frameX="-3" frameY="-0" frameWidth="20" frameHeight="10" pivotX="10" pivotY="10"/>
  <SubTexture name="é&amp;1" x="9.0" y="2" width="40" height="20" extra='>'></SubTexture>
  <SubTexture name="other" x="0" y="0" w="1" h="1" frameX="-5"/>
</TextureAtlas>"#;

#[test]
fn sizes_are_as_packed_and_offsets_are_negated() {
    let sheet = Sheet::parse(ATLAS).unwrap();
    let [turned, plain, other] = sheet.atlas().frames() else {
        panic!()
    };
    assert_eq!(
        (sheet.format(), turned.name.as_str()),
        (Format::Starling, "é&0")
    );
    assert_eq!(
        (
            turned.size,
            turned.packed_size(),
            turned.offset,
            turned.source_size
        ),
        ([16, 8], [8, 16], [3, 0], [20, 10])
    );
    assert_eq!(
        (plain.position, plain.source_size, other.offset),
        ([9, 2], [40, 20], [0, 0])
    );
    assert_eq!(
        sheet.atlas().uvs(0),
        None,
        "the file does not give the image's size"
    );
}

#[test]
fn a_pivot_holds_for_the_later_frames_of_its_symbol() {
    let pivots: Vec<_> = Sheet::parse(ATLAS)
        .unwrap()
        .atlas()
        .frames()
        .iter()
        .map(|region| region.pivot)
        .collect();
    assert_eq!(pivots, [Some([0.5, 1.0]), Some([0.25, 0.5]), None]);
}

#[test]
fn comments_and_doctypes_may_be_anywhere() {
    let messy = format!(
        "\n<!-- by me ---- é -->\n{}",
        ATLAS.replace("<TextureAtlas", "<!DOCTYPE TextureAtlas><TextureAtlas")
    );
    assert_eq!(Sheet::parse(messy), Sheet::parse(ATLAS));
}

#[test]
fn a_fault_has_its_line() {
    assert_eq!(
        refusal(ATLAS.replace("9.0", "NaN")),
        "line 5, column 3: `x` is `NaN`, which is not a number"
    );
    assert_eq!(
        refusal(ATLAS.replace(r#" height="20""#, "")),
        "line 5, column 3: a <SubTexture> has no `height`"
    );
    assert!(
        refusal(ATLAS.replace("</SubTexture>", "</Sub>"))
            .starts_with("line 5, column 77: not valid XML")
    );
    assert!(refusal(ATLAS.replace("</TextureAtlas>", "")).starts_with("line 6, "));
}

#[test]
fn a_flip_applies_to_the_upright_untrimmed_picture() {
    let region = |more: &str| {
        let file = format!(
            r#"<TextureAtlas><SubTexture name="a" x="0" y="0" width="2" height="2" rotated="true"
            frameX="-1" frameY="-2" frameWidth="8" frameHeight="8" {more}/></TextureAtlas>"#
        );
        let region = Sheet::parse(file).unwrap().atlas().frames()[0].clone();
        (region.uvs([2, 2]), region.offset)
    };
    let ([a, b, c, d], _) = region("");
    assert_eq!(
        region(r#"flipX="true" flipY="false""#),
        ([b, a, d, c], [5, 2])
    );
    assert_eq!(region(r#"flipY="true""#), ([d, c, b, a], [1, 4]));
    assert_eq!(
        region(r#"flipX="true" flipY="true""#),
        ([c, d, a, b], [5, 4])
    );
}

#[test]
fn a_flip_that_is_not_true_or_false_is_reported_in_xml_and_json() {
    for file in [
        r#"<TextureAtlas><SubTexture name="a" x="0" y="0" width="1" height="1" flipX="west" flipY="1"/></TextureAtlas>"#,
        r#"{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "flipX": "west", "flipY": 1}}}"#,
    ] {
        let sheet = Sheet::parse(file).unwrap();
        assert_eq!(sheet.atlas().frames()[0].flipped, [false, true]);
        assert_eq!(warnings(&sheet), [WarningKind::Unsupported]);
    }
}
