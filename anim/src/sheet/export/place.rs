//! The rule that gives each frame of an export its place in a document.

use super::{
    documents,
    labels::{self, Label},
    numbering::Numbering,
};
use crate::limits;
use crate::sheet::{
    draft::Draft,
    error::WarningKind,
    tags::{Origin, Placement, Tag},
};
use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec,
    vec::Vec,
};

const ADVICE: &str =
    "to make it certain, put `{title}`, `{tag}` and `{tagframe}` in the frame names";

/// What there is to warn of, if this reading is the one taken.
type Doubts = Vec<(WarningKind, String)>;

/// `layers` are the names that the file lists.
pub(in crate::sheet) fn place(
    tags: &[Tag],
    layers: &BTreeSet<&str>,
    draft: &mut Draft,
) -> Placement {
    let frames = draft.atlas.frames();
    let are_default = labels::are_default(frames);
    let names: BTreeSet<_> = tags.iter().map(|tag| &tag.name).collect();
    let is_one_list = names.len() == tags.len() && tags.is_sorted_by_key(|tag| tag.from);
    let read = |tags| {
        let mut labels = labels::read(frames, tags, layers);
        if is_one_list && !are_default {
            labels::take_titles_as_layers(&mut labels, layers);
        }
        labels
    };
    let mut tagged = read(tags);
    number_by_position(&mut tagged);
    // A document `idle` with a tag `idle` agrees by chance. Aseprite itself would write `#idle`.
    let is_chance = are_default
        && !frames.iter().any(|frame| frame.name.contains('#'))
        && tagged.iter().any(|label| label.title != tagged[0].title);

    let mut doubts = Doubts::new();
    let by_tags = by_tags(&tagged, tags).filter(|_| !is_chance);
    let placement = by_tags.unwrap_or_else(|| {
        let mut labels = read(&[]);
        // Numbers that never start again are of one document, whatever else the names hold.
        if labels.iter().all(|label| label.number.is_some())
            && labels.is_sorted_by(|a, b| a.number < b.number)
        {
            for label in &mut labels {
                label.title.clear();
            }
        }
        by_tag_lengths(&labels, tags)
            .or_else(|| by_numbers(&labels, tags, are_default, &mut doubts))
            .unwrap_or_else(|| by_position(&labels, tags, &mut doubts))
    });
    if tags.is_empty() && frames.iter().any(|frame| frame.name.contains(" #")) {
        let message = "it was exported by tag, but does not list its tags, so slices may be on the wrong frames";
        draft.warn(WarningKind::Ambiguous, message);
    }
    for (kind, message) in doubts {
        draft.warn(kind, message);
    }
    placement
}

/// Names such as `run`, `run`, `run` count by themselves.
fn number_by_position(labels: &mut [Label<'_>]) {
    if labels.iter().all(|label| label.number.is_none()) {
        for run in
            labels.chunk_by_mut(|a, b| (&a.title, &a.layer, a.tag) == (&b.title, &b.layer, b.tag))
        {
            for (label, number) in run
                .iter_mut()
                .zip(0..)
                .filter(|(label, _)| label.tag.is_some())
            {
                label.number = Some(number);
            }
        }
    }
}

/// Sorts the frames into documents, layers and tags, as the exporter goes through them.
#[derive(Default)]
struct Sorter<'a> {
    placement: Placement,
    titles: Vec<&'a str>,
    /// The layer that each name stands for in the current document.
    layers: BTreeMap<&'a str, usize>,
    /// By layer and tag, in the current document.
    numbers_seen: BTreeSet<(Option<usize>, Option<usize>, Option<i64>)>,
    /// Whether a name without a tag came again.
    has_restarted: bool,
}

impl<'a> Sorter<'a> {
    fn start_document(&mut self, title: &'a str) {
        self.titles.push(title);
        self.layers.clear();
        self.numbers_seen.clear();
    }

    fn layer(&mut self, label: &'a Label<'_>) -> Option<usize> {
        let name = label.layer.as_deref()?;
        Some(*self.layers.entry(name).or_insert_with(|| {
            self.placement.layers.push(name.into());
            self.placement.layers.len() - 1
        }))
    }

    fn has_seen(&mut self, label: &'a Label<'_>, tag: Option<usize>) -> bool {
        let layer = self.layer(label);
        self.numbers_seen.contains(&(layer, tag, label.number))
    }

    /// Its frame of the document is filled in once the numbering is known.
    fn push(&mut self, label: &'a Label<'_>, tag: Option<usize>) {
        if self.titles.last() != Some(&label.title.as_str()) {
            self.start_document(&label.title);
        }
        // A number that comes again starts another layer of this name, or else another document.
        if tag.is_none() && self.has_seen(label, None) {
            self.has_restarted = true;
            match &label.layer {
                Some(name) => _ = self.layers.remove(name.as_str()),
                None => self.start_document(&label.title),
            }
        }
        let layer = self.layer(label);
        self.numbers_seen.insert((layer, tag, label.number));
        let document = self.titles.len() - 1;
        self.placement.origins.push(Origin {
            document,
            layer,
            tag,
            frame: 0,
        });
    }

    fn number(&mut self, labels: &[Label<'_>], tags: &[Tag], numbering: Numbering) {
        for (origin, label) in self.placement.origins.iter_mut().zip(labels) {
            origin.frame = numbering.frame(label.number, origin.tag.map(|tag| &tags[tag]));
        }
    }

    /// `None` unless the numbers fit the tags that the frames were given.
    fn finish_by_tags(mut self, labels: &[Label<'_>], tags: &[Tag]) -> Option<Placement> {
        let (mut numbers, mut known) = (Vec::new(), vec![None; tags.len()]);
        for (origin, label) in self.placement.origins.iter().zip(labels) {
            if let Some(tag) = origin.tag {
                known[tag].get_or_insert(origin.document);
                numbers.extend(label.number.map(|number| (number, &tags[tag])));
            }
        }
        known.iter().flatten().next()?;
        self.number(labels, tags, Numbering::within_tags(&numbers)?);
        self.placement.tag_documents = documents::by_neighbours(tags, &known);
        Some(self.placement)
    }
}

/// For names with tags in them.
fn by_tags(labels: &[Label<'_>], tags: &[Tag]) -> Option<Placement> {
    let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (at, tag) in tags.iter().enumerate() {
        by_name.entry(&tag.name).or_default().push(at);
    }
    let stretches = tags.chunk_by(documents::in_order).zip(0..);
    let stretch_of: Vec<usize> = stretches
        .flat_map(|(tags, nth)| tags.iter().map(move |_| nth))
        .collect();

    let mut sorter = Sorter::default();
    // The tag that each name stands for by now, on each layer.
    let mut current = BTreeMap::new();
    let (mut first_free, mut highest) = (0, None::<usize>);
    for label in labels {
        if sorter.titles.last() != Some(&label.title.as_str()) {
            sorter.start_document(&label.title);
            current.clear();
            first_free = highest.map_or(0, |highest| highest + 1);
        }
        let tag = label.tag.map(|name| {
            let alike = &by_name[name];
            let first_from = |least| {
                alike
                    .get(alike.partition_point(|&tag| tag < least))
                    .copied()
            };
            let tag = match current.get(&(&label.layer, name)).copied() {
                None => first_from(first_free).unwrap_or(alike[alike.len() - 1]),
                // Split Tags writes an outer tag again after an inner one.
                Some(tag) if sorter.has_seen(label, Some(tag)) || is_past(label, &tags[tag]) => {
                    first_from(tag + 1).unwrap_or(tag)
                }
                Some(tag) => tag,
            };
            current.insert((&label.layer, name), tag);
            tag
        });
        if let Some((tag, before)) = tag.zip(highest)
            && before >= first_free
            && stretch_of[tag] > stretch_of[before]
            && tags[tag].from < tags[before].from
        {
            sorter.start_document(&label.title);
        }
        highest = highest.max(tag);
        sorter.push(label, tag);
    }
    sorter.finish_by_tags(labels, tags)
}

/// Whether the number is beyond the tag, whatever it counts from.
fn is_past(label: &Label<'_>, tag: &Tag) -> bool {
    label.number.is_some_and(|number| number > tag.to + 1)
}

/// For Split Tags with no tag in the names: on each layer the numbers start again once for each
/// tag, and run for as long as it does.
fn by_tag_lengths(labels: &[Label<'_>], tags: &[Tag]) -> Option<Placement> {
    let runs =
        labels.chunk_by(|a, b| (&a.title, &a.layer) == (&b.title, &b.layer) && a.number < b.number);
    let mut counts = BTreeMap::new();
    let mut sorter = Sorter::default();
    for run in runs {
        let count: &mut usize = counts.entry(&run[0].layer).or_default();
        let fits = |tag: &usize| tags.get(*tag).map(Tag::len) == run.len().try_into().ok();
        // An outer tag is written again after an inner one.
        let is_outer = |tag: &usize| tags[*tag].to > tags[*count - 1].to;
        let outer = || {
            (0..*count)
                .rev()
                .take(limits::FILE_NESTING)
                .filter(is_outer)
                .find(fits)
        };
        let tag = Some(*count).filter(fits).or_else(outer)?;
        for label in run {
            sorter.push(label, Some(tag));
        }
        *count = (tag + 1).max(*count);
    }
    let is_split = tags.len() > 1 && counts.values().all(|&count| count == tags.len());
    sorter.finish_by_tags(labels, tags).filter(|_| is_split)
}

/// For names that number each document's frames.
fn by_numbers(
    labels: &[Label<'_>],
    tags: &[Tag],
    are_default: bool,
    doubts: &mut Doubts,
) -> Option<Placement> {
    let mut sorter = Sorter::default();
    for label in labels {
        sorter.push(label, None);
    }
    let is_one = sorter.titles.len() == 1;
    let tags_restart = tags
        .array_windows()
        .any(|[before, tag]| tag.from == 0 || tag.from < before.from);
    let is_numbered = labels.iter().all(|label| label.number.is_some());
    if !(are_default || is_numbered && (is_one || tags_restart)) {
        return None;
    }

    let numbers: Vec<_> = labels.iter().filter_map(|label| label.number).collect();
    let drop = labels
        .array_windows()
        .find(|[a, b]| a.layer == b.layer && b.number < a.number);
    let mut found = Doubts::new();
    if let Some(
        [
            _,
            Label {
                number: Some(number),
                ..
            },
        ],
    ) = drop.filter(|_| is_one)
    {
        let span = numbers.iter().max()? - numbers.iter().min()?;
        let has_gaps = i64::try_from(numbers.len()).is_ok_and(|count| count <= span);
        let outcome = if has_gaps {
            "count frames in file order"
        } else {
            "go by the numbers"
        };
        let message = format!(
            "frame {number} comes after a higher number, as if the file's keys were sorted; tags {outcome}"
        );
        doubts.push((WarningKind::FrameOrder, message));
        if has_gaps {
            return None;
        }
    }
    let (numbering, is_in_doubt) = Numbering::of_document(numbers, tags, are_default);
    if is_in_doubt {
        let message = format!(
            "the frames' numbers do not start at 0, and were read as counting from {}; {ADVICE}",
            -numbering.frame(Some(0), None)
        );
        found.push((WarningKind::Ambiguous, message));
    }
    if sorter.has_restarted {
        let message =
            format!("frame numbers start again, which was read as another file or layer; {ADVICE}");
        found.push((WarningKind::Ambiguous, message));
    }
    sorter.number(labels, tags, numbering);

    let mut lengths: Vec<_> = sorter.titles.iter().map(|&title| (title, 0)).collect();
    for origin in &sorter.placement.origins {
        let (_, length) = &mut lengths[origin.document];
        *length = (origin.frame + 1).max(*length);
    }
    sorter.placement.tag_documents = if is_one {
        vec![0; tags.len()]
    } else {
        documents::by_length(tags, &lengths)?
    };
    doubts.append(&mut found);
    Some(sorter.placement)
}

/// For names that say nothing.
fn by_position(labels: &[Label<'_>], tags: &[Tag], doubts: &mut Doubts) -> Placement {
    let count = i64::try_from(labels.len()).unwrap_or(i64::MAX);
    if let Some((lengths, tag_documents)) = documents::by_coverage(tags, count) {
        return Placement::whole_documents(&lengths, tag_documents);
    }
    if let Some([_, Tag { name, .. }]) = tags
        .array_windows()
        .find(|[before, tag]| tag.from == 0 && before.from > 0)
    {
        let message = format!(
            "tag `{name}` starts again at frame 0, as if several files were exported together; {ADVICE}"
        );
        doubts.push((WarningKind::TagsShifted, message));
    } else if doubts.is_empty() && labels.iter().all(|label| label.number.is_some()) {
        let message = format!(
            "the frames' numbers do not fit its tags or slices, which were read as counting frames in file order; {ADVICE}"
        );
        doubts.push((WarningKind::Ambiguous, message));
    }
    Placement::whole_documents(&[count], vec![0; tags.len()])
}
