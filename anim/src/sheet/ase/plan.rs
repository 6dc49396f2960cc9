//! What to draw in each frame, and in which order.

use super::{
    blend,
    chunks::{Sprite, damaged},
};
use crate::{
    limits,
    sheet::{
        draft::Draft,
        error::{LoadError, WarningKind},
    },
};
use alloc::{collections::BTreeMap, vec::Vec};
use aseprite_loader::binary::{
    blend_mode::BlendMode,
    chunks::{
        cel::{CelChunk, CelContent},
        layer::{LayerChunk, LayerFlags, LayerType},
        tileset::TilesetChunk,
    },
    color_depth::ColorDepth,
};

/// The loader's own constant for it is mistyped.
const REFERENCE_LAYER: u16 = 64;
const LAYERS_HAVE_OPACITY: u32 = 1;
/// Without it, a group is only a folder, and its opacity and blend mode mean nothing.
const GROUPS_ARE_COMPOSITED: u32 = 2;

/// A layer that is drawn.
#[derive(Clone, Copy)]
pub(super) struct Layer<'s, 'a> {
    pub(super) name: &'a str,
    pub(super) mode: BlendMode,
    pub(super) opacity: u8,
    pub(super) is_background: bool,
    pub(super) tileset: Option<&'s TilesetChunk<'a>>,
    /// The group that it is flattened with first.
    parent: Option<usize>,
    /// How many such groups are around it.
    pub(super) depth: usize,
    /// What a cel's z-index is added to.
    order: i64,
}

/// One thing to blend onto a canvas.
pub(super) struct Stroke<'s, 'a> {
    pub(super) layer: &'s Layer<'s, 'a>,
    pub(super) source: Source<'s, 'a>,
}

pub(super) enum Source<'s, 'a> {
    /// With the content that it links to, if it is a link.
    Cel(&'s CelChunk<'a>, &'s CelContent<'a>),
    /// From back to front.
    Group(Vec<Stroke<'s, 'a>>),
}

/// For each frame, its strokes from back to front.
pub(super) fn strokes<'s, 'a>(
    sprite: &'s Sprite<'a>,
    layers: &'s [Option<Layer<'s, 'a>>],
) -> Result<Vec<Vec<Stroke<'s, 'a>>>, LoadError> {
    let (mut contents, mut frames, mut count) = (BTreeMap::new(), Vec::new(), 0);
    for (number, frame) in sprite.frames.iter().enumerate() {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for cel in &frame.cels {
            let index = usize::from(cel.layer_index);
            let missing = || {
                damaged(format_args!(
                    "frame {number} draws on a layer that does not exist"
                ))
            };
            let Some(layer) = layers.get(index).ok_or_else(missing)? else {
                continue;
            };
            let content = match &cel.content {
                CelContent::LinkedCel { frame_position } => contents
                    .get(&(usize::from(*frame_position), index))
                    .copied(),
                CelContent::Unknown { .. } => None,
                content => Some(content),
            };
            let content = content.ok_or_else(|| {
                damaged(format_args!(
                    "layer `{}` has no picture for its cel in frame {number}",
                    layer.name
                ))
            })?;
            contents.insert((number, index), content);
            groups.entry(layer.parent).or_default().push(Stroke {
                layer,
                source: Source::Cel(cel, content),
            });
        }
        // A group comes after its parent in the file, so the last has no groups left inside it.
        let mut top = Vec::new();
        while let Some((group, mut strokes)) = groups.pop_last() {
            count += strokes.len();
            if count > limits::FILE_VALUES {
                return Err(LoadError::too_large(
                    limits::FILE_VALUES,
                    "cels and groups in all its frames",
                ));
            }
            strokes.sort_by_key(Stroke::order);
            match group.and_then(|group| layers[group].as_ref()) {
                Some(layer) => groups.entry(layer.parent).or_default().push(Stroke {
                    layer,
                    source: Source::Group(strokes),
                }),
                None => top = strokes,
            }
        }
        frames.push(top);
    }
    Ok(frames)
}

impl Stroke<'_, '_> {
    fn order(&self) -> (bool, i64, i16) {
        let z_index = match self.source {
            Source::Cel(cel, _) => cel.z_index,
            Source::Group(_) => 0,
        };
        (
            !self.layer.is_background,
            self.layer.order + i64::from(z_index),
            z_index,
        )
    }
}

/// A group that is open while the list of layers is read.
struct Folder {
    index: usize,
    level: u16,
    is_shown: bool,
    children: i64,
}

/// `None` for a layer that is hidden, lies in a hidden group, or cannot be drawn.
pub(super) fn drawn_layers<'s, 'a>(
    sprite: &'s Sprite<'a>,
    draft: &mut Draft,
) -> Result<Vec<Option<Layer<'s, 'a>>>, LoadError> {
    let are_composited = sprite.header.flags & GROUPS_ARE_COMPOSITED != 0;
    let (mut layers, mut folders, mut top_children) = (Vec::new(), Vec::<Folder>::new(), 0);
    for ((index, chunk), position) in sprite.layers.iter().enumerate().zip(0..) {
        while folders
            .pop_if(|folder| folder.level >= chunk.child_level)
            .is_some()
        {}
        if are_composited && folders.len() > limits::FILE_NESTING {
            return Err(LoadError::too_large(
                limits::FILE_NESTING,
                "levels of groups",
            ));
        }
        let siblings = folders
            .last_mut()
            .map_or(&mut top_children, |folder| &mut folder.children);
        *siblings += 1;
        let order = if are_composited { *siblings } else { position };

        let is_visible = chunk.flags.contains(LayerFlags::VISIBLE)
            && chunk.flags.bits() & REFERENCE_LAYER == 0
            && folders.last().is_none_or(|folder| folder.is_shown);
        let layer = is_visible.then(|| style(sprite, chunk, draft)).flatten();
        layers.push(layer.map(|layer| {
            Layer {
                parent: folders
                    .last()
                    .map(|folder| folder.index)
                    .filter(|_| are_composited),
                depth: if are_composited { folders.len() } else { 0 },
                order,
                ..layer
            }
        }));
        if chunk.layer_type == LayerType::Group {
            folders.push(Folder {
                index,
                level: chunk.child_level,
                is_shown: layer.is_some(),
                children: 0,
            });
        }
    }
    Ok(layers)
}

/// How a visible layer is drawn, wherever it lies. `None`, with a warning, if it cannot be.
fn style<'s, 'a>(
    sprite: &'s Sprite<'a>,
    chunk: &LayerChunk<'a>,
    draft: &mut Draft,
) -> Option<Layer<'s, 'a>> {
    let header = &sprite.header;
    let is_background = chunk.flags.contains(LayerFlags::BACKGROUND);
    let is_plain = is_background
        || chunk.layer_type == LayerType::Group && header.flags & GROUPS_ARE_COMPOSITED == 0;
    let lacks_colour =
        header.color_depth == ColorDepth::Grayscale && blend::needs_colour(chunk.blend_mode);
    let mode = if is_plain || lacks_colour {
        BlendMode::Normal
    } else {
        chunk.blend_mode
    };
    let tileset = chunk
        .tileset_index
        .and_then(|id| sprite.tilesets.get(&id))
        .filter(|tileset| tileset.tiles.is_some());

    let fault = match (chunk.layer_type, mode) {
        (LayerType::Unknown(_), _) | (_, BlendMode::Unknown(_)) => {
            "is of an unknown kind or blend mode"
        }
        (LayerType::Tilemap, _) if tileset.is_none() => "has its tiles in another file",
        _ => {
            let has_opacity = !is_plain && header.flags & LAYERS_HAVE_OPACITY != 0;
            let opacity = if has_opacity { chunk.opacity } else { u8::MAX };
            return Some(Layer {
                name: chunk.name,
                mode,
                opacity,
                is_background,
                tileset,
                parent: None,
                depth: 0,
                order: 0,
            });
        }
    };
    draft.warn(
        WarningKind::Unsupported,
        format_args!("layer `{}` {fault}, and is not drawn", chunk.name),
    );
    None
}
