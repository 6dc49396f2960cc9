//! Checks on the reference files beside the checkout. `.ci/checks/40-anim.sh` runs them.

#![cfg(feature = "all-formats")]

use anim::{Clip, Sheet, Texture, WarningKind};
use std::{
    fs::{self, File},
    io::BufReader,
    path::{Path, PathBuf},
};

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../shared")
        .join(path)
}

fn case(name: &str) -> Sheet {
    Sheet::load(shared("cases/sheets").join(name)).unwrap()
}

fn picture(sheet: &Sheet, number: usize) -> Vec<[u8; 4]> {
    let region = &sheet.atlas().frames()[number];
    let page = &sheet.atlas().pages()[region.page];
    let [[x, y], [width, height], [page_width, _]] =
        [region.position, region.size, page.size.unwrap()]
            .map(|pair| pair.map(|length| length as usize));
    let rows = page
        .pixels
        .as_ref()
        .unwrap()
        .as_chunks()
        .0
        .chunks(page_width);
    rows.skip(y)
        .take(height)
        .flat_map(|row| row[x..x + width].to_vec())
        .collect()
}

fn read_png(path: &Path) -> Vec<[u8; 4]> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    assert_eq!(
        reader.next_frame(&mut bytes).unwrap().color_type,
        png::ColorType::Rgba
    );
    bytes.as_chunks().0.to_vec()
}

fn names(sheet: &Sheet, clip: &Clip) -> String {
    let names = clip
        .frames()
        .iter()
        .map(|&frame| sheet.frame_name(frame).unwrap());
    names
        .collect::<Vec<_>>()
        .join(", ")
        .replace(".aseprite", "")
}

#[test]
#[ignore = "reads ../shared"]
fn every_aseprite_file_matches_the_picture_that_aseprite_drew() {
    let paths = fs::read_dir(shared("data/aseprite"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let (mut files, mut wrong) = (0, Vec::new());
    for path in paths.filter(|path| path.extension().is_some_and(|end| end == "aseprite")) {
        let sheet = Sheet::load(&path).unwrap();
        assert_eq!(sheet.warnings(), [], "{}", path.display());
        let (stem, frames) = (
            path.file_stem().unwrap().display(),
            sheet.atlas().frames().len(),
        );
        let single = path.with_extension("png");
        let pngs = if single.exists() {
            vec![single]
        } else {
            (1..=frames)
                .map(|number| path.with_file_name(format!("{stem}{number}.png")))
                .collect()
        };
        for (number, png) in pngs.into_iter().enumerate() {
            if picture(&sheet, number) != read_png(&png) {
                wrong.push(png);
            }
        }
        files += 1;
    }
    assert!(
        files >= 26 && wrong.is_empty(),
        "of {files} files, these differ: {wrong:#?}"
    );
}

#[test]
#[ignore = "reads ../shared"]
fn the_exports_among_the_cases_have_the_right_clips() {
    for (file, key, frames) in [
        ("one-tag", "run", Some("hero #run 0, hero #run 1")),
        ("one-tag", "idle", None),
        ("ignore-empty", "run", Some("hero 3, hero 4")),
        (
            "split-layers-tags",
            "run",
            Some("hero (body) #run 0, hero (body) #run 1"),
        ),
        (
            "split-layers-tags",
            "sword/run",
            Some("hero (sword) #run 0, hero (sword) #run 1"),
        ),
        ("split-layers", "run", Some("hero (body) 2, hero (body) 3")),
        (
            "split-layers",
            "body/idle",
            Some("hero (body) 0, hero (body) 1"),
        ),
        (
            "split-layers",
            "sword/run",
            Some("hero (sword) 2, hero (sword) 3"),
        ),
        ("multiline-user-data", "run", Some("hero 2, hero 3")),
    ] {
        let sheet = case(&format!("{file}.json"));
        let clip = sheet.clips().iter().find(|clip| clip.key() == key);
        assert_eq!(
            clip.map(|clip| names(&sheet, clip)).as_deref(),
            frames,
            "{file}"
        );
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_other_cases_have_the_right_values() {
    let atlas = case("whole-atlas.json");
    let clips = case("whole-anims.json").bind(&[Texture::atlas("tex", atlas.atlas())]);
    assert_eq!(
        names(&atlas, &clips.unwrap()[0]),
        "windup_1, strike_2, recover_3"
    );

    let elk = case("mirrored.xml");
    let [a, b, c, d] = elk.atlas().uvs(0).unwrap();
    assert_eq!(elk.atlas().uvs(1), Some([b, a, d, c]));

    assert_eq!(
        picture(&case("palette-257.aseprite"), 0),
        [[255, 0, 0, 255]]
    );
    assert_eq!(picture(&case("background-opacity.aseprite"), 0)[0][3], 255);
    assert!(
        case("old-slices.aseprite").atlas().slices()[0]
            .at(0)
            .is_some()
    );
}

#[test]
#[ignore = "reads ../shared"]
fn a_multi_pack_loads_whole_from_either_file() {
    for (file, other) in [
        ("multi-pack-0.json", "multi-pack-1.json"),
        ("multi-pack-1.json", "multi-pack-0.json"),
    ] {
        let path = shared("data/more-sheets/multi-pack").join(file);
        let whole = Sheet::load(&path).unwrap();
        assert_eq!(
            (
                whole.atlas().frames().len(),
                whole.clips().len(),
                whole.warnings()
            ),
            (5, 1, &[][..])
        );
        let part = Sheet::parse(fs::read(path).unwrap()).unwrap();
        assert_eq!(part.warnings()[0].kind(), WarningKind::MissingFile);
        assert!(part.warnings()[0].to_string().contains(other));
    }
}
