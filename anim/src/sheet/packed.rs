//! From TexturePacker's JSON, or Aseprite's, to a sheet.

use super::{
    draft::{Draft, check_frame_count, narrow},
    error::{LoadError, LoadErrorKind, WarningKind},
    export,
    format::Format,
    json::Name,
    loaded::Sheet,
    multi_pack::{self, ReadFile},
    packed_format::{Document, RawLayer, RawPage, RawTag},
    tag_clips,
    tags::{Placement, Tag},
    text,
    user_data::Markers,
};
use crate::{Page, Rect, Region, Slice, SliceKey, limits};
use alloc::{collections::BTreeSet, format, string::String, vec, vec::Vec};

/// How much of a file is used. Each leaves out more than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Scope {
    Everything,
    /// Not the other files of its multi-pack.
    OneFile,
    /// Nor the markers in its user data.
    NoMarkers,
    /// Nor what the names of its frames say of their place.
    FileOrder,
}

/// A file whose own frames and tags are sound always loads. If the rest is at fault, it is read
/// again with less, and a warning says what was left out.
pub(super) fn read(
    text: &str,
    read_file: ReadFile<'_>,
    mut draft: Draft,
) -> Result<Sheet, LoadError> {
    let mut scope = Scope::Everything;
    loop {
        let first = Document::parse(text)?;
        let is_multi_pack = first.is_multi_pack();
        let error = match build(text, first, scope, read_file, draft.clone()) {
            Ok(sheet) => return Ok(sheet),
            Err(error) => error,
        };
        let is_too_large = error.kind() == LoadErrorKind::TooLarge;
        scope = match scope {
            Scope::Everything if is_multi_pack => {
                let message = format!("the other files of the multi-pack were left out: {error}");
                draft.warn(WarningKind::MissingFile, message);
                Scope::OneFile
            }
            Scope::Everything | Scope::OneFile if is_too_large => {
                let message = format!("any markers in user data were left out: {error}");
                draft.warn(WarningKind::Unsupported, message);
                Scope::NoMarkers
            }
            Scope::NoMarkers if is_too_large => {
                let message = format!("tags and slices count frames in file order: {error}");
                draft.warn(WarningKind::Unsupported, message);
                Scope::FileOrder
            }
            _ => return Err(error),
        };
    }
}

fn build(
    text: &str,
    first: Document,
    scope: Scope,
    read_file: ReadFile<'_>,
    mut draft: Draft,
) -> Result<Sheet, LoadError> {
    let format = first.format()?;
    let version = first.version();
    let is_multi_pack = first.is_multi_pack();
    let documents = if scope == Scope::Everything {
        multi_pack::gather(text, first, read_file, &mut draft)?
    } else {
        vec![first]
    };

    let (mut pages, mut slices, mut tags, mut layers) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut animations = Vec::new();
    // The files of a multi-pack may each list the same animation.
    let mut listed = BTreeSet::new();
    for document in documents {
        let meta = document.meta.unwrap_or_default();
        pages.extend(document.frames.map(|frames| RawPage {
            image: meta.image,
            size: meta.size,
            scale: meta.scale,
            frames,
        }));
        pages.extend(document.textures.into_iter().flatten());
        slices.extend(meta.slices.into_iter().flatten());
        tags.extend(meta.tags.into_iter().flatten());
        layers.extend(meta.layers);

        let own = document
            .animations
            .into_iter()
            .flat_map(|entries| entries.0);
        let own = own.map(|(key, names)| {
            let names: Vec<_> = names.into_iter().map(|Name(name)| name).collect();
            (key.unwrap_or_default(), names)
        });
        let own: Vec<_> = own.filter(|own| !listed.contains(own)).collect();
        listed.extend(own.iter().cloned());
        animations.extend(own);
    }

    let (pages, regions) = lay_out(pages, format, &mut draft)?;
    let slices = slices.into_iter().map(|slice| slice.build(&mut draft));
    let slices = slices.collect::<Result<_, _>>()?;
    draft.set_atlas(pages, regions, slices)?;

    let mut tags = tags
        .into_iter()
        .map(RawTag::build)
        .collect::<Result<Vec<_>, _>>()?;
    if tags.len() > limits::FILE_CLIPS {
        return Err(LoadError::too_large(limits::FILE_CLIPS, "clips"));
    }
    let placement = if scope == Scope::FileOrder {
        let frames = i64::try_from(draft.atlas.frames().len()).unwrap_or(i64::MAX);
        Some(Placement::whole_documents(&[frames], vec![0; tags.len()]))
    } else {
        place(&tags, &layers, &mut draft)?
    };
    if scope >= Scope::NoMarkers {
        layers.clear();
        for tag in &mut tags {
            tag.data = None;
        }
    }
    let keys = tags.iter_mut().map(|tag| &mut tag.name);
    draft.separate_keys(keys.chain(animations.iter_mut().map(|(key, _)| key)))?;
    if let Some(placement) = placement {
        export::restore_tag_frames(&version, &mut tags, &placement);
        let markers = cel_markers(&layers, &placement, &mut draft)?;
        tag_clips::add(&tags, &placement, markers, &mut draft)?;
    }
    for (key, names) in animations {
        add_animation(&key, &names, is_multi_pack, &mut draft)?;
    }
    Ok(draft.finish(format))
}

fn lay_out(
    raw_pages: Vec<RawPage>,
    format: Format,
    draft: &mut Draft,
) -> Result<(Vec<Page>, Vec<Region>), LoadError> {
    let (mut pages, mut regions) = (Vec::new(), Vec::new());
    let mut first_polygon = None;
    for raw in raw_pages {
        check_frame_count(regions.len() + raw.frames.0.len())?;
        for (key, frame) in raw.frames.0 {
            first_polygon = first_polygon.or(frame.is_polygon.then_some(regions.len()));
            regions.push(frame.region(key, regions.len(), pages.len(), format, draft)?);
        }
        let size = raw
            .size
            .map(|size| draft.pixels("the page", [size.w.0, size.h.0]))
            .transpose()?;
        let scale = raw
            .scale
            .and_then(|scale| text::number(&scale.0))
            .filter(|&scale| scale > 0.0);
        pages.push(Page {
            scale: scale.map_or(1.0, narrow),
            ..Page::new(raw.image, size)
        });
    }
    if let Some(number) = first_polygon {
        let message = format_args!(
            "frames are packed as polygons, first `{}`, and their rectangles may show parts of others",
            regions[number].name
        );
        draft.warn(WarningKind::Unsupported, message);
    }
    Ok((pages, regions))
}

/// Finds the frames that Aseprite's numbers stand for, and moves the slices to them. `None` if
/// nothing in the file has such numbers.
fn place(
    tags: &[Tag],
    layers: &[RawLayer],
    draft: &mut Draft,
) -> Result<Option<Placement>, LoadError> {
    let slices = draft.atlas.slices().len();
    if tags.is_empty() && slices == 0 {
        return Ok(None);
    }
    let names = layers.iter().map(|layer| layer.name.0.as_str()).collect();
    let placement = export::place(tags, &names, draft);
    if placement.layers.len() > 1
        && let Some(layer) = layers.iter().find(|layer| is_drawn_specially(layer))
    {
        let message = format_args!(
            "layer `{}` has a blend mode or a z-index, which the game must apply to split layers itself",
            layer.name.0
        );
        draft.warn(WarningKind::Unsupported, message);
    }
    let is_in_place = placement
        .origins
        .iter()
        .zip(0..)
        .all(|(origin, number)| origin.frame == number);
    if slices == 0 || is_in_place {
        return Ok(Some(placement));
    }
    if placement.has_several_documents() {
        let message = "the export does not say which of its files each slice is from, so slices count frames in file order";
        draft.warn(WarningKind::Ambiguous, message);
    } else if slices.saturating_mul(placement.origins.len()) > limits::FILE_VALUES {
        return Err(LoadError::too_large(
            limits::FILE_VALUES,
            "slices on all its frames",
        ));
    } else {
        for slice in draft.atlas.slices_mut() {
            slice.keys = moved_keys(slice, &placement);
        }
    }
    Ok(Some(placement))
}

fn is_drawn_specially(layer: &RawLayer) -> bool {
    let mut cels = layer.cels.iter().flatten();
    layer
        .blend_mode
        .as_ref()
        .is_some_and(|mode| mode.0 != "normal")
        || cels.any(|cel| cel.z_index.is_some_and(|z_index| z_index.0 != 0))
}

fn moved_keys(slice: &Slice, placement: &Placement) -> Vec<SliceKey> {
    const HIDDEN: SliceKey = SliceKey {
        frame: 0,
        bounds: Rect {
            position: [0; 2],
            size: [0; 2],
        },
        center: None,
        pivot: None,
    };
    let (mut keys, mut before) = (Vec::new(), None);
    for (origin, frame) in placement.origins.iter().zip(0..) {
        let key = u32::try_from(origin.frame)
            .ok()
            .and_then(|frame| slice.at(frame));
        if key != before {
            keys.push(SliceKey {
                frame,
                ..*key.unwrap_or(&HIDDEN)
            });
        }
        before = key;
    }
    keys
}

fn cel_markers<'a>(
    layers: &'a [RawLayer],
    placement: &Placement,
    draft: &mut Draft,
) -> Result<Markers<'a>, LoadError> {
    let mut markers = Markers::default();
    for layer in layers {
        for cel in layer.cels.iter().flatten() {
            if let Some(Name(data)) = &cel.data {
                markers.add_cel(&layer.name.0, cel.frame.0, data)?;
            }
        }
    }
    if markers.has_cels() && placement.has_several_documents() {
        let message = "the export does not say which of its files each layer is from, so the markers on cels were left out";
        draft.warn(WarningKind::Ambiguous, message);
        markers.drop_cels();
    }
    Ok(markers)
}

/// One of Pixi's `animations`, which lists frames by name.
fn add_animation(
    key: &str,
    names: &[String],
    is_multi_pack: bool,
    draft: &mut Draft,
) -> Result<(), LoadError> {
    if is_multi_pack
        && let Some(name) = names.iter().find(|name| draft.atlas.number(name).is_none())
    {
        let message = format_args!(
            "clip `{key}` was left out: its frame `{name}` is in another file of the multi-pack, which was not read"
        );
        draft.warn(WarningKind::ClipNeedsAtlas, message);
        return Ok(());
    }
    draft.add_clip(draft.atlas.clip(key, names)?)
}
