//! The clips of Aseprite's tags.

use super::{
    draft::Draft,
    error::{LoadError, WarningKind},
    tags::{Placement, Tag},
    user_data::{self, Markers},
};
use crate::limits;
use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};

/// From frames of the document to frames of the atlas.
type Frames = BTreeMap<i64, u32>;

/// Each tag gives a clip of its document's first layer. With Split Layers, each layer also gets one
/// called `layer/tag`. The tags' names must be distinct.
pub(super) fn add<'a>(
    tags: &'a [Tag],
    placement: &Placement,
    mut markers: Markers<'a>,
    draft: &mut Draft,
) -> Result<(), LoadError> {
    let index = Index::new(placement);
    let found = index.frames_of_tags(tags)?;
    for ((tag, layers), &document) in tags.iter().zip(&found).zip(&placement.tag_documents) {
        if let Some(name) = tag.data.as_deref().and_then(user_data::range_name) {
            for &frame in layers.values().flat_map(Frames::keys) {
                markers.add_range(document, frame, name)?;
            }
        }
    }

    let mut add_clip =
        |key: &str, at: usize, frames: &Frames, layer: Option<&str>, draft: &mut Draft| {
            let (tag, document) = (&tags[at], placement.tag_documents[at]);
            report(
                key,
                tag,
                frames,
                index.documents[document].last_frame,
                draft,
            );
            if frames.is_empty() {
                return Ok(());
            }
            let clip = tag.direct(draft.atlas.clip_of(key, frames.values().copied()));
            let frames: Vec<_> = frames.keys().copied().collect();
            draft.add_clip(markers.mark(clip, document, &frames, layer)?)
        };
    let mut moved = None;
    for (at, (tag, layers)) in tags.iter().zip(&found).enumerate() {
        let document = placement.tag_documents[at];
        let none = Frames::new();
        let frames = layers
            .get(&index.documents[document].first_layer)
            .unwrap_or(&none);
        if document > 0 || index.documents[document].repeats_frames {
            let first = frames
                .values()
                .next()
                .filter(|&&first| i64::from(first) != tag.from);
            moved = moved.or(first.map(|first| (tag, *first)));
        }
        add_clip(&tag.name, at, frames, None, draft)?;
    }

    let mut keys: BTreeSet<String> = tags.iter().map(|tag| tag.name.clone()).collect();
    let prefixes = placement.distinct_layer_names();
    for (at, layers) in found.iter().enumerate() {
        if !index.documents[placement.tag_documents[at]].has_layers {
            continue;
        }
        for (layer, frames) in layers
            .iter()
            .filter_map(|(layer, frames)| Some(((*layer)?, frames)))
        {
            let key = format!("{}/{}", prefixes[layer], tags[at].name);
            draft.count_key(&key, keys.len())?;
            if keys.insert(key.clone()) {
                add_clip(&key, at, frames, Some(&placement.layers[layer]), draft)?;
            } else {
                let message =
                    format_args!("the name `{key}` is taken, so that layer's clip was left out");
                draft.warn(WarningKind::ClipRenamed, message);
            }
        }
    }
    if let Some((Tag { name, from, .. }, first)) = moved {
        let message = format_args!(
            "the export has several files or repeats frames, so tags were moved, first `{name}` from frame {from} to {first}"
        );
        draft.warn(WarningKind::TagsShifted, message);
    }
    markers.finish(draft);
    Ok(())
}

fn report(key: &str, tag: &Tag, frames: &Frames, last_frame: i64, draft: &mut Draft) {
    let Tag { from, to, .. } = tag;
    if frames.is_empty() || i64::try_from(frames.len()) != Ok(tag.len()) {
        let outcome = if frames.is_empty() {
            "left out"
        } else {
            "shortened"
        };
        // Aseprite numbers a range from 0, so it looks like a document that has lost its end.
        let caution = if *to > last_frame {
            ". If a range was exported, other tags may be on the wrong frames: export it with Split Tags"
        } else {
            ""
        };
        let message = format_args!(
            "tag `{key}` is on frames {from} to {to}, but the sheet has {} of them; it was {outcome}{caution}",
            frames.len()
        );
        draft.warn(WarningKind::TagOutOfRange, message);
    }
    if tag.direction.is_none() && !frames.is_empty() {
        let message = format_args!("tag `{key}` has an unknown direction, and plays forward");
        draft.warn(WarningKind::Unsupported, message);
    }
}

struct Index<'a> {
    placement: &'a Placement,
    /// The atlas's frames by document, frame and layer.
    sorted: Vec<(usize, i64, Option<usize>, u32)>,
    documents: Vec<Document>,
}

#[derive(Clone, Default)]
struct Document {
    first_layer: Option<usize>,
    has_layers: bool,
    /// As Split Tags does where tags overlap.
    repeats_frames: bool,
    /// Beyond any tag if the names have tags, which leave no doubt about a range.
    last_frame: i64,
}

impl<'a> Index<'a> {
    fn new(placement: &'a Placement) -> Self {
        let mut documents = Vec::new();
        for origins in placement.origins.chunk_by(|a, b| a.document == b.document) {
            documents.resize(origins[0].document, Document::default());
            let frames = origins
                .iter()
                .map(|origin| origin.tag.map_or(origin.frame, |_| i64::MAX));
            documents.push(Document {
                first_layer: origins[0].layer,
                has_layers: origins
                    .iter()
                    .any(|origin| origin.layer != origins[0].layer),
                repeats_frames: false,
                last_frame: frames.max().unwrap_or(0),
            });
        }
        let named = placement
            .tag_documents
            .iter()
            .max()
            .map_or(0, |last| last + 1);
        documents.resize(documents.len().max(named), Document::default());

        let numbered = placement.origins.iter().zip(0..);
        let mut sorted: Vec<_> = numbered
            .map(|(origin, number)| (origin.document, origin.frame, origin.layer, number))
            .collect();
        sorted.sort_unstable();
        for [a, b] in sorted.array_windows() {
            documents[a.0].repeats_frames |= (a.0, a.1, a.2) == (b.0, b.1, b.2);
        }
        Self {
            placement,
            sorted,
            documents,
        }
    }

    /// For each tag, its frames on each layer.
    fn frames_of_tags(
        &self,
        tags: &[Tag],
    ) -> Result<Vec<BTreeMap<Option<usize>, Frames>>, LoadError> {
        let origins = &self.placement.origins;
        let named: BTreeSet<_> = origins.iter().filter_map(|origin| origin.tag).collect();
        let (mut found, mut visited) = (Vec::new(), 0);
        for (at, (tag, &document)) in tags.iter().zip(&self.placement.tag_documents).enumerate() {
            let before = |frame| {
                self.sorted
                    .partition_point(|entry| (entry.0, entry.1) < (document, frame))
            };
            let within = self
                .sorted
                .get(before(tag.from)..before(tag.to + 1))
                .unwrap_or_default();
            visited += within.len();
            if visited > limits::FILE_CLIP_FRAMES {
                return Err(LoadError::too_large(
                    limits::FILE_CLIP_FRAMES,
                    "frames in all its clips",
                ));
            }
            let has_own_copy = self.documents[document].repeats_frames && named.contains(&at);
            let mut layers: BTreeMap<_, Frames> = BTreeMap::new();
            for &(_, frame, layer, number) in within {
                if !has_own_copy || origins[number as usize].tag == Some(at) {
                    layers
                        .entry(layer)
                        .or_default()
                        .entry(frame)
                        .or_insert(number);
                }
            }
            found.push(layers);
        }
        Ok(found)
    }
}
