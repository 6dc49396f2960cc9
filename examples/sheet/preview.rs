//! One pass of a clip as a GIF. `draw` is all that a renderer has to do with an atlas.

use crate::{Options, Outcome, load};
use anim::{Atlas, Clip, Format, Library, Play, Player, Region, Repeat, Sheet, Texture};
use std::{
    collections::{BTreeMap, btree_map::Entry},
    fs::File,
    io::{BufReader, BufWriter},
    path::{Path, PathBuf},
    time::Duration,
};

const LONGEST_SIDE: u32 = 8192;
const BACKDROP: [u8; 4] = [0x60, 0x68, 0x70, 0xFF];
/// Stands in for a picture whose image is missing.
const STAND_IN: [u8; 4] = [0xF0, 0xC0, 0x40, 0xFF];

struct Image {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
}

pub fn write_gif(sheet: &Sheet, file: &Path, key: &str, options: &Options) -> Outcome {
    let separate = match (&options.atlas, sheet.format()) {
        (Some(path), Format::Phaser) => Some((load(path)?, path.as_path())),
        (None, Format::Phaser) => {
            return Err(
                "a Phaser animations file has no pictures; give its atlas with --atlas".into(),
            );
        }
        _ => None,
    };
    let (atlas, atlas_file) = separate
        .as_ref()
        .map_or((sheet.atlas(), file), |(sheet, path)| (sheet.atlas(), path));
    let shots = one_pass(&Library::from_clips(clips(sheet, atlas)?)?, key)?;
    let region = |number: u32| &atlas.frames()[number as usize];

    let longest = |axis: usize| {
        shots
            .iter()
            .map(|&(number, _)| region(number).source_size[axis])
            .fold(1, u32::max)
    };
    let size @ [width, height] = [longest(0), longest(1)];
    if width.max(height) > LONGEST_SIDE {
        return Err(format!(
            "the frames are {width}x{height}, and a preview is at most {LONGEST_SIDE} across"
        )
        .into());
    }
    let mut pages = BTreeMap::new();
    for &(number, _) in &shots {
        if let Entry::Vacant(entry) = pages.entry(region(number).page) {
            entry.insert(page_image(atlas, region(number).page, atlas_file, options)?);
        }
    }

    let default_out =
        || PathBuf::from(key.replace(|c: char| !c.is_alphanumeric() && c != '-', "_") + ".gif");
    let out = options.out.clone().unwrap_or_else(default_out);
    let created = File::create(&out).map_err(|error| format!("{}: {error}", out.display()))?;
    let (width, height) = (u16::try_from(width)?, u16::try_from(height)?);
    let mut gif = gif::Encoder::new(BufWriter::new(created), width, height, &[])?;
    gif.set_repeat(gif::Repeat::Infinite)?;
    let mut elapsed = Duration::ZERO;
    for (number, time) in shots {
        let mut canvas = draw(region(number), pages[&region(number).page].as_ref(), size);
        let mut frame =
            gif::Frame::from_rgba_speed(width, height, canvas.pixels.as_flattened_mut(), 10);
        // A GIF counts hundredths of a second, and browsers slow down anything under two.
        let hundredths = (elapsed + time).as_millis() / 10 - elapsed.as_millis() / 10;
        frame.delay = u16::try_from(hundredths).unwrap_or(u16::MAX).max(2);
        elapsed += time;
        gif.write_frame(&frame)?;
    }
    gif.into_inner()?.into_inner()?;
    println!("wrote {}", out.display());
    Ok(())
}

fn clips(sheet: &Sheet, atlas: &Atlas) -> Result<Vec<Clip>, anim::Error> {
    let textures: Vec<_> = sheet
        .textures()
        .iter()
        .map(|key| Texture::atlas(key, atlas))
        .collect();
    let clips = sheet.bind(&textures)?;
    Ok(if clips.is_empty() {
        atlas.group_clips()
    } else {
        clips
    })
}

/// The picture numbers that a player shows, and for how long.
fn one_pass(library: &Library, key: &str) -> Result<Vec<(u32, Duration)>, anim::Error> {
    let mut player = Player::new();
    player.play(
        library,
        Play::new(key).repeat(Repeat::NEVER).delay(Duration::ZERO),
    )?;
    let mut shots = Vec::new();
    while let (Some(frame), true) = (player.frame(), player.is_playing()) {
        let mut dt = Duration::MAX;
        player.step(library, &mut dt);
        shots.push((frame.number, Duration::MAX.saturating_sub(dt)));
    }
    shots.retain(|(_, time)| !time.is_zero());
    // The GIF loops, and a yoyo would show its first frame twice in a row.
    if library.get(key).is_some_and(|clip| clip.settings().yoyo) && shots.len() > 2 {
        shots.pop();
    }
    Ok(shots)
}

/// `None` if the file's image is not there.
fn page_image(
    atlas: &Atlas,
    number: usize,
    atlas_file: &Path,
    options: &Options,
) -> Outcome<Option<Image>> {
    let page = &atlas.pages()[number];
    if let (Some(pixels), Some(size)) = (&page.pixels, page.size) {
        return Ok(Some(Image {
            size,
            pixels: pixels.as_chunks().0.to_vec(),
        }));
    }
    let named = page
        .image
        .as_ref()
        .map(|name| atlas_file.with_file_name(name.replace('\\', "/")));
    let found = named
        .into_iter()
        .chain([atlas_file.with_extension("png")])
        .find(|path| path.is_file());
    let Some(path) = options.image.clone().filter(|_| number == 0).or(found) else {
        eprintln!(
            "warning: the image of page {number} was not found, so its frames are drawn as boxes; give it with --image"
        );
        return Ok(None);
    };
    Ok(Some(
        read_png(&path).map_err(|error| format!("{}: {error}", path.display()))?,
    ))
}

fn read_png(path: &Path) -> Outcome<Image> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let length = reader
        .output_buffer_size()
        .filter(|&length| length <= 1 << 30)
        .ok_or("the image is too large")?;
    let mut bytes = vec![0; length];
    let info = reader.next_frame(&mut bytes)?;
    let pixels = bytes
        .chunks(info.color_type.samples())
        .map(|pixel| match *pixel {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [red, green, blue] => [red, green, blue, u8::MAX],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [pixel[0], pixel[0], pixel[0], u8::MAX],
        });
    Ok(Image {
        size: [info.width, info.height],
        pixels: pixels.collect(),
    })
}

/// Puts a picture upright, at its offset within the untrimmed picture.
fn draw(region: &Region, page: Option<&Image>, size: [u32; 2]) -> Image {
    let within = |axis: usize, at: u32| {
        u32::try_from(i64::from(at) - i64::from(region.offset[axis]))
            .ok()
            .filter(|&at| at < region.size[axis])
    };
    let colour = |x: u32, y: u32| {
        let (x, y) = (within(0, x)?, within(1, y)?);
        let Some(page) = page else {
            return Some(STAND_IN);
        };
        let flip = |axis: usize, at: u32| {
            if region.flipped[axis] {
                region.size[axis] - 1 - at
            } else {
                at
            }
        };
        let (x, y) = (flip(0, x), flip(1, y));
        let [across, down] = if region.rotated {
            [region.size[1] - 1 - y, x]
        } else {
            [x, y]
        };
        let [x, y] = [region.position[0] + across, region.position[1] + down];
        (x < page.size[0] && y < page.size[1]).then(|| page.pixels[(y * page.size[0] + x) as usize])
    };
    let pixels = (0..size[1])
        .flat_map(|y| (0..size[0]).map(move |x| colour(x, y).map_or(BACKDROP, on_backdrop)));
    Image {
        size,
        pixels: pixels.collect(),
    }
}

fn on_backdrop(pixel: [u8; 4]) -> [u8; 4] {
    let alpha = u16::from(pixel[3]);
    let mix = |channel: usize| {
        (u16::from(pixel[channel]) * alpha + u16::from(BACKDROP[channel]) * (255 - alpha)) / 255
    };
    [mix(0), mix(1), mix(2), 255].map(|value| u8::try_from(value).unwrap_or(u8::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotated_and_trimmed_frames_are_drawn_upright_in_their_place() {
        // The picture is 123 over 456. Turned clockwise, its rows become columns from the right.
        let packed = [0, 4, 1, 0, 5, 2, 0, 6, 3];
        let page = Image {
            size: [3, 3],
            pixels: packed.map(|red| [red, 0, 0, 255]).to_vec(),
        };
        let json = r#"{"frames": {"a": {"frame": {"x": 1, "y": 0, "w": 3, "h": 2}, "rotated": true,
            "trimmed": true, "spriteSourceSize": {"x": 2, "y": 1, "w": 3, "h": 2}, "sourceSize": {"w": 5, "h": 4}}}}"#;
        let xml = r#"<TextureAtlas><SubTexture name="a" x="1" y="0" width="2" height="3" rotated="true"
            frameX="-2" frameY="-1" frameWidth="5" frameHeight="4"/></TextureAtlas>"#;
        for file in [json, xml] {
            let sheet = Sheet::parse(file).unwrap();
            let region = &sheet.atlas().frames()[0];
            let drawn = draw(region, Some(&page), region.source_size);
            let reds: Vec<_> = drawn
                .pixels
                .iter()
                .map(|&pixel| if pixel == BACKDROP { 0 } else { pixel[0] })
                .collect();
            assert_eq!(
                reds,
                [[0; 5], [0, 0, 1, 2, 3], [0, 0, 4, 5, 6], [0; 5]].as_flattened()
            );
        }
    }

    #[test]
    fn a_yoyo_loops_without_a_doubled_end() {
        let library = Library::from_clips([Clip::new("a", 0..3)
            .frame_rate(10)
            .yoyo(true)
            .marker(1, "m")])
        .unwrap();
        let tenth = Duration::from_millis(100);
        assert_eq!(
            one_pass(&library, "a").unwrap(),
            [0, 1, 2, 1].map(|number| (number, tenth))
        );
    }
}
