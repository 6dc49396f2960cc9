//! Aseprite's own files.
//!
//! `aseprite-loader` parses the chunks. The frames are drawn here, since no library draws all of
//! flipped tiles, z-indexes, group opacity and the blend modes as Aseprite does.

mod blend;
mod chunks;
mod pages;
mod paint;
mod palette;
mod plan;

use super::{
    draft::Draft,
    error::{LoadError, WarningKind},
    format::Format,
    loaded::Sheet,
    tag_clips,
    tags::{Direction, Placement, Tag},
    user_data::Markers,
};
use crate::{Page, Rect, Region, Slice, SliceKey, limits};
use alloc::{collections::BTreeMap, string::String, vec, vec::Vec};
use aseprite_loader::binary::chunks::{
    cel::CelContent,
    slice::SliceChunk,
    tags::{self as raw_tags, AnimationDirection},
};
use chunks::Sprite;
use paint::Painter;

pub(super) fn read(bytes: &[u8], mut draft: Draft) -> Result<Sheet, LoadError> {
    let sprite = Sprite::parse(bytes)?;
    let (mut pages, regions) = pages::lay_out(&sprite);
    draw(&sprite, &regions, &mut pages, &mut draft)?;
    let slices = sprite
        .slices
        .iter()
        .map(|(chunk, data)| slice(chunk, *data));
    draft.set_atlas(pages, regions, slices.collect())?;

    let mut tags: Vec<_> = sprite
        .tags
        .iter()
        .map(|(raw, data)| tag(raw, *data))
        .collect();
    draft.separate_keys(tags.iter_mut().map(|tag| &mut tag.name))?;
    let placement = Placement::whole_documents(&[sprite.header.frames.into()], vec![0; tags.len()]);
    tag_clips::add(&tags, &placement, cel_markers(&sprite)?, &mut draft)?;
    Ok(draft.finish(Format::Aseprite))
}

fn draw(
    sprite: &Sprite<'_>,
    regions: &[Region],
    pages: &mut [Page],
    draft: &mut Draft,
) -> Result<(), LoadError> {
    let layers = plan::drawn_layers(sprite, draft)?;
    let frames = plan::strokes(sprite, &layers)?;
    if !paint::is_within_limit(sprite, &frames) {
        let message = format_args!(
            "the pictures were left out: they are past the limit of {} pixels",
            limits::PIXELS
        );
        draft.warn(WarningKind::Unsupported, message);
        return Ok(());
    }
    let (width, height) = (sprite.header.pixel_width, sprite.header.pixel_height);
    if width != height && width.min(height) > 0 {
        let message = format_args!(
            "its pixels are {width}:{height}, and are not stretched; scale the sprite by that"
        );
        draft.warn(WarningKind::Unsupported, message);
    }
    let mut painter = Painter::new(sprite);
    for (number, (strokes, region)) in frames.iter().zip(regions).enumerate() {
        pages::paste(
            &painter.frame(number, strokes)?,
            region,
            &mut pages[region.page],
        );
    }
    Ok(())
}

/// Hidden layers count too, since markers are often kept on one.
fn cel_markers<'a>(sprite: &Sprite<'a>) -> Result<Markers<'a>, LoadError> {
    let (mut markers, mut earlier) = (Markers::default(), BTreeMap::new());
    for (frame, number) in sprite.frames.iter().zip(0..=u16::MAX) {
        for (at, cel) in frame.cels.iter().enumerate() {
            // Linked cels share their user data, and only the first has it in the file.
            let shared = match cel.content {
                CelContent::LinkedCel { frame_position } => {
                    earlier.get(&(frame_position, cel.layer_index))
                }
                _ => None,
            };
            if let Some(&data) = frame.cel_data.get(&at).or(shared) {
                earlier.insert((number, cel.layer_index), data);
                markers.add_cel("", number.into(), data)?;
            }
        }
    }
    Ok(markers)
}

fn tag(raw: &raw_tags::Tag<'_>, data: Option<&str>) -> Tag {
    Tag {
        name: raw.name.into(),
        from: (*raw.frames.start()).into(),
        to: (*raw.frames.end()).into(),
        direction: match raw.animation_direction {
            AnimationDirection::Forward => Some(Direction::Forward),
            AnimationDirection::Reverse => Some(Direction::Reverse),
            AnimationDirection::PingPong => Some(Direction::PingPong),
            AnimationDirection::PingPongReverse => Some(Direction::PingPongReverse),
            AnimationDirection::Unknown(_) => None,
        },
        data: data.map(String::from),
        ways: raw.animation_repeat.into(),
    }
}

fn slice(chunk: &SliceChunk<'_>, data: Option<&str>) -> Slice {
    let keys = chunk.slice_keys.iter().map(|key| SliceKey {
        frame: key.frame_number,
        bounds: Rect {
            position: [key.x, key.y],
            size: [key.width, key.height],
        },
        center: key.nine_patch.map(|center| Rect {
            position: [center.x, center.y],
            size: [center.width, center.height],
        }),
        pivot: key.pivot.map(|pivot| [pivot.x, pivot.y]),
    });
    Slice {
        name: chunk.name.into(),
        data: data.map(String::from),
        keys: keys.collect(),
    }
}
