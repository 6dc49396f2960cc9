use super::{refusal, spans, warnings};
use crate::ms;
use anim::{Format, Repeat, Sheet, WarningKind};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const FAINT: [u8; 4] = [0, 0, 255, 128];
const CLEAR: [u8; 4] = [0; 4];

fn words(values: &[u16]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

fn string(text: &str) -> Vec<u8> {
    [words(&[text.len().try_into().unwrap()]), text.into()].concat()
}

/// With its own length in front.
fn sized(parts: &[Vec<u8>]) -> Vec<u8> {
    let body = parts.concat();
    [
        u32::try_from(body.len() + 4)
            .unwrap()
            .to_le_bytes()
            .to_vec(),
        body,
    ]
    .concat()
}

fn file(size: [u16; 2], depth: u16, frames: &[(u16, Vec<Vec<u8>>)]) -> Vec<u8> {
    let mut header = words(&[
        0xA5E0,
        frames.len().try_into().unwrap(),
        size[0],
        size[1],
        depth,
        1,
        0,
        100,
    ]);
    header.resize(124, 0);
    let frames = frames.iter().map(|(millis, chunks)| {
        sized(&[
            words(&[0xF1FA, chunks.len().try_into().unwrap(), *millis, 0, 0, 0]),
            chunks.concat(),
        ])
    });
    sized(&[header, frames.flatten().collect()])
}

fn layer(flags: u16, kind: u16, level: u16) -> Vec<u8> {
    sized(&[
        words(&[0x2004, flags, kind, level, 0, 0, 0, 255, 0]),
        string("layer"),
        vec![0; 4],
    ])
}

fn cel(layer: u16, x: u16, opacity: u8, kind: u16, content: Vec<u8>) -> Vec<u8> {
    sized(&[
        words(&[0x2005, layer, x, 0]),
        vec![opacity],
        words(&[kind, 0]),
        vec![0; 5],
        content,
    ])
}

fn dot(layer: u16, x: u16, pixel: &[u8]) -> Vec<u8> {
    cel(layer, x, 255, 0, [words(&[1, 1]), pixel.to_vec()].concat())
}

fn pixels(sheet: &Sheet) -> &[[u8; 4]] {
    sheet.atlas().pages()[0]
        .pixels
        .as_ref()
        .unwrap()
        .as_chunks()
        .0
}

pub fn sample() -> Vec<u8> {
    let tag = |from, to, direction, repeat, name| {
        [
            words(&[from, to]),
            vec![direction],
            words(&[repeat, 0, 0, 0, 0, 0]),
            string(name),
        ]
        .concat()
    };
    let tags = sized(&[
        words(&[0x2018, 2, 0, 0, 0, 0]),
        tag(0, 1, 3, 3, "swing"),
        tag(2, 5, 0, 0, "long"),
    ]);
    let slice = sized(&[
        words(&[0x2022, 1, 0, 0, 0, 0, 0]),
        string("hit"),
        words(&[1, 0, 3, 0, 4, 0, 5, 0, 6, 0]),
    ]);
    let note = sized(&[words(&[0x2020, 1, 0]), string("sharp")]);
    let hidden_group = [layer(0, 1, 0), layer(1, 0, 1)];
    let layers = [[layer(1, 0, 0), layer(1 | 64, 0, 0)], hidden_group].concat();
    let first = [
        layers,
        vec![
            tags,
            slice,
            note,
            dot(0, 0, &RED),
            dot(1, 1, &BLUE),
            dot(3, 1, &BLUE),
        ],
    ]
    .concat();
    let faint = cel(0, 1, 128, 0, [words(&[1, 1]), BLUE.to_vec()].concat());
    file(
        [2, 1],
        32,
        &[
            (50, first),
            (0, vec![faint]),
            (70, vec![cel(0, 0, 255, 1, words(&[0]))]),
        ],
    )
}

#[test]
fn tags_times_and_slices_are_read() {
    let sheet = Sheet::parse(sample()).unwrap();
    assert_eq!(
        (sheet.format(), spans(&sheet).as_str()),
        (Format::Aseprite, "swing 0-1, long 2-2")
    );
    assert_eq!(warnings(&sheet), [WarningKind::TagOutOfRange]);
    let swing = &sheet.clips()[0];
    assert!(swing.times().eq([50, 100].map(ms)));
    let settings = swing.settings();
    assert!(
        settings.yoyo
            && settings.reverse
            && settings.end_at_turn
            && settings.repeat == Repeat::Times(1)
    );
    let slice = &sheet.atlas().slices()[0];
    assert_eq!(
        (slice.data.as_deref(), slice.at(1).unwrap().bounds.size),
        (Some("sharp"), [5, 6])
    );
}

#[test]
fn only_visible_layers_are_drawn_with_opacity_and_links() {
    let sheet = Sheet::parse(sample()).unwrap();
    assert_eq!(
        pixels(&sheet),
        [
            RED, CLEAR, CLEAR, CLEAR, CLEAR, FAINT, FAINT, RED, RED, CLEAR
        ]
    );
    assert_eq!(sheet.atlas().frames()[2].position, [8, 0]);
}

#[test]
fn the_transparent_index_is_a_colour_on_the_background() {
    let palette = sized(&[words(&[0x0004, 1]), vec![0, 2, 255, 0, 0, 0, 0, 255]]);
    let chunks = vec![
        palette,
        layer(1 | 8, 0, 0),
        layer(1, 0, 0),
        dot(0, 0, &[0]),
        dot(1, 1, &[0]),
    ];
    let sheet = Sheet::parse(file([2, 1], 8, &[(100, chunks)])).unwrap();
    assert_eq!((pixels(&sheet)[0], pixels(&sheet)[1][3]), (RED, 0));
}

#[test]
fn a_tilemap_without_its_tiles_is_left_out_with_a_warning() {
    let chunks = vec![
        layer(1, 2, 0),
        layer(1, 0, 0),
        cel(0, 0, 255, 3, vec![0; 40]),
        dot(1, 0, &RED),
    ];
    let sheet = Sheet::parse(file([1, 1], 32, &[(100, chunks)])).unwrap();
    assert_eq!(
        (pixels(&sheet), warnings(&sheet)),
        (&[RED][..], vec![WarningKind::Unsupported])
    );
}

#[test]
fn every_blend_mode_is_drawn_or_reported() {
    let rng = &mut fastrand::Rng::with_seed(0);
    for mode in 0..20 {
        let mut noise = |layer| {
            cel(
                layer,
                0,
                255,
                0,
                [words(&[16, 16]), (0..1024).map(|_| rng.u8(..)).collect()].concat(),
            )
        };
        let mut blended = layer(1, 0, 0);
        blended[16] = mode;
        let sheet = Sheet::parse(file(
            [16, 16],
            32,
            &[(100, vec![layer(1, 0, 0), blended, noise(0), noise(1)])],
        ))
        .unwrap();
        assert_eq!(
            sheet.warnings().len(),
            usize::from(mode == 19),
            "mode {mode}"
        );
    }
}

#[test]
fn a_huge_canvas_loads_without_pixels() {
    let sheet = Sheet::parse(file([u16::MAX; 2], 32, &[(100, vec![]), (100, vec![])])).unwrap();
    assert_eq!(
        (sheet.atlas().frames()[1].page, warnings(&sheet)),
        (1, vec![WarningKind::Unsupported])
    );
    assert!(
        sheet
            .atlas()
            .pages()
            .iter()
            .all(|page| page.pixels.is_none())
    );
}

#[test]
fn a_padded_picture_counts_by_its_bytes_for_each_link() {
    // One black pixel in zlib, after a megabyte of empty blocks.
    let padding = [0, 0, 0, 0xFF, 0xFF].repeat(200_000);
    let pixel = vec![1, 4, 0, 0xFB, 0xFF, 0, 0, 0, 255, 1, 3, 1, 0];
    let picture = [words(&[1, 1]), vec![0x78, 1], padding, pixel].concat();
    let mut frames = vec![(100, vec![layer(1, 0, 0), cel(0, 0, 255, 2, picture)])];
    let once = Sheet::parse(file([1, 1], 32, &frames)).unwrap();
    assert_eq!(pixels(&once), [[0, 0, 0, 255]]);

    frames.resize(5000, (100, vec![cel(0, 0, 255, 1, words(&[0]))]));
    let often = Sheet::parse(file([1, 1], 32, &frames)).unwrap();
    assert_eq!(warnings(&often), [WarningKind::Unsupported]);
}

#[test]
fn damage_is_refused_with_its_place() {
    assert_eq!(
        refusal(&sample()[..200]),
        "byte 128: a damaged Aseprite file: it ends in the middle of a frame"
    );
    let with = |cel| refusal(file([1, 1], 32, &[(100, vec![layer(1, 0, 0), cel])]));
    assert!(with(dot(1, 0, &RED)).ends_with("frame 0 draws on a layer that does not exist"));
    assert!(
        with(dot(0, 0, &[1, 2])).ends_with("the pixels of layer `layer` in frame 0 cannot be read")
    );
    assert!(with(cel(0, 0, 255, 2, words(&[1, 1, 7, 7]))).ends_with("cannot be read"));
}

/// Sets the blend mode and the opacity of a layer.
fn styled(mut layer: Vec<u8>, mode: u8, opacity: u8) -> Vec<u8> {
    (layer[16], layer[18]) = (mode, opacity);
    layer
}

fn still(size: [u16; 2], depth: u16, chunks: Vec<Vec<u8>>) -> Vec<[u8; 4]> {
    let sheet = Sheet::parse(file(size, depth, &[(100, chunks)])).unwrap();
    assert_eq!(warnings(&sheet), []);
    pixels(&sheet).to_vec()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

/// The values follow from the formulas of the W3C's compositing specification.
#[test]
fn soft_light_and_the_hsl_modes_blend_every_channel() {
    let (back, front) = ([200, 100, 50, 255], [20, 90, 220, 255]);
    for (mode, blended) in [
        (9, [164, 82, 96]),
        (12, [77, 129, 227]),
        (13, [224, 91, 24]),
        (14, [64, 131, 255]),
        (15, [158, 58, 8]),
    ] {
        let chunks = vec![
            layer(1, 0, 0),
            styled(layer(1, 0, 0), mode, 255),
            dot(0, 0, &back),
            dot(1, 0, &front),
        ];
        let pixel = still([1, 1], 32, chunks)[0];
        assert!(
            (0..3).all(|at| pixel[at].abs_diff(blended[at]) <= 1),
            "mode {mode}: {pixel:?}"
        );
    }
}

#[test]
fn a_group_is_flattened_first_if_the_file_says_so() {
    let chunks = vec![
        styled(layer(1, 1, 0), 0, 128),
        layer(1, 0, 1),
        layer(1, 0, 1),
        dot(1, 0, &RED),
        dot(2, 0, &BLUE),
    ];
    let mut bytes = file([1, 1], 32, &[(100, chunks)]);
    assert_eq!(pixels(&Sheet::parse(&bytes).unwrap()), [BLUE]);
    bytes[14] |= 2;
    assert_eq!(pixels(&Sheet::parse(&bytes).unwrap()), [FAINT]);

    let mut deep = file(
        [1, 1],
        32,
        &[(100, (0..70).map(|level| layer(1, 1, level)).collect())],
    );
    deep[14] |= 2;
    assert!(refusal(deep).ends_with("limit of 64 levels of groups"));
}

#[test]
fn a_background_has_no_opacity() {
    assert_eq!(
        still(
            [1, 1],
            32,
            vec![styled(layer(1 | 8, 0, 0), 0, 128), dot(0, 0, &RED)]
        ),
        [RED]
    );
}

#[test]
fn tiles_are_drawn_with_their_flips() {
    let tiles = zlib(&[[0; 8], [1, 255, 2, 255, 3, 255, 4, 255]].concat());
    let length = words(&[tiles.len().try_into().unwrap(), 0]);
    let tileset = sized(&[
        words(&[0x2023, 0, 0, 6, 0, 2, 0, 2, 2, 1]),
        vec![0; 14],
        string(""),
        length,
        tiles,
    ]);
    let [x, y, diagonal] = [0x8000, 0x4000, 0x2000];
    for (id, flips, greys) in [
        (1, 0, [1, 2, 3, 4]),
        (1, x, [2, 1, 4, 3]),
        (1, y, [3, 4, 1, 2]),
        (1, diagonal, [1, 3, 2, 4]),
        (1, x | diagonal, [3, 1, 4, 2]),
        (0, 0, [0; 4]),
        (9, 0, [0; 4]),
    ] {
        let map = [
            words(&[1, 1, 32, 0xFFFF, 0x1FFF, 0, x, 0, y, 0, diagonal]),
            vec![0; 10],
            zlib(&words(&[id, flips])),
        ];
        let drawn = still(
            [2, 2],
            16,
            vec![
                tileset.clone(),
                layer(1, 2, 0),
                cel(0, 0, 255, 3, map.concat()),
            ],
        );
        assert!(drawn.iter().map(|pixel| pixel[0]).eq(greys), "{flips:#x}");
    }
}

#[test]
fn a_palette_may_be_long_and_may_change_between_frames() {
    let palette = |count: u16, colour: [u8; 4]| {
        let entries = [words(&[0]), colour.to_vec()].concat().repeat(count.into());
        sized(&[
            words(&[0x2019, count, 0, 0, 0, count - 1, 0, 0, 0, 0, 0]),
            entries,
        ])
    };
    let frames = [
        (
            100,
            vec![palette(300, RED), layer(1, 0, 0), dot(0, 0, &[1])],
        ),
        (100, vec![palette(2, BLUE), dot(0, 0, &[1])]),
    ];
    assert_eq!(
        pixels(&Sheet::parse(file([1, 1], 8, &frames)).unwrap()),
        [RED, RED, BLUE, BLUE]
    );
}

#[test]
fn each_frame_is_ringed_by_its_own_edge() {
    let row = |colour: [u8; 4]| {
        vec![cel(
            0,
            0,
            255,
            0,
            [words(&[2000, 1]), colour.repeat(2000)].concat(),
        )]
    };
    let frames = [
        (100, [vec![layer(1, 0, 0)], row(RED)].concat()),
        (100, row(BLUE)),
        (100, row(FAINT)),
    ];
    let sheet = Sheet::parse(file([2000, 1], 32, &frames)).unwrap();
    assert_eq!(sheet.atlas().pages()[0].size, Some([4002, 4]));
    let around = |y: usize| [2000, 2001].map(|x| pixels(&sheet)[y * 4002 + x]);
    assert_eq!(
        [0, 1, 2, 3].map(around),
        [[RED, BLUE], [RED, BLUE], [FAINT, CLEAR], [FAINT, CLEAR]]
    );
}

#[test]
fn user_data_and_the_older_slices_are_read() {
    let note = |text| sized(&[words(&[0x2020, 1, 0]), string(text)]);
    let tag = |from, to, name| [words(&[from, to]), vec![0; 13], string(name)].concat();
    let tags = sized(&[
        words(&[0x2018, 2, 0, 0, 0, 0]),
        tag(0, 2, "cut"),
        tag(1, 1, "active"),
    ]);
    let slices = sized(&[
        words(&[0x2021, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0]),
        string("box"),
        words(&[0, 0, 3, 0, 4, 0, 5, 0, 6, 0]),
    ]);
    let frames = [
        (
            100,
            vec![
                layer(0, 0, 0),
                note("a layer"),
                tags,
                note(""),
                note("hit"),
                slices,
                dot(0, 0, &RED),
                note("step"),
            ],
        ),
        (100, vec![]),
        (100, vec![cel(0, 0, 255, 1, words(&[0]))]),
    ];
    let sheet = Sheet::parse(file([1, 1], 32, &frames)).unwrap();
    assert!(sheet.clips()[0].markers().eq([(0, "step"), (2, "step")]));
    assert!(sheet.clips()[0].marker_ranges().eq([(1..=1, "hit")]));
    assert_eq!(sheet.atlas().slices()[0].at(0).unwrap().bounds.size, [5, 6]);
}

#[test]
fn wide_pixels_are_reported() {
    let mut bytes = file([1, 1], 32, &[(100, vec![])]);
    (bytes[34], bytes[35]) = (2, 1);
    assert_eq!(
        warnings(&Sheet::parse(bytes).unwrap()),
        [WarningKind::Unsupported]
    );
}
