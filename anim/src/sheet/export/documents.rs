//! Which tags belong to which document, in an export of several.
//!
//! The tags of all documents are listed one after the other, each counting from its own first
//! frame, and nothing marks where a document's begin.

use crate::sheet::tags::Tag;
use alloc::{vec, vec::Vec};

/// How many documents without tags are passed over. It keeps the cost linear.
const REACH: usize = 16;

/// Aseprite sorts a document's tags by their first frame, and the longer first where that is the same.
pub(super) fn in_order(before: &Tag, tag: &Tag) -> bool {
    before.from < tag.from || before.from == tag.from && before.to > tag.to
}

/// As `in_order`, but a second tag on frame 0 is taken for the start of a document.
fn goes_on(before: &Tag, tag: &Tag) -> bool {
    tag.from > 0 && before.from <= tag.from
}

/// How many frames a document needs for these tags.
pub(super) fn reach(tags: &[Tag]) -> i64 {
    tags.iter().map(|tag| tag.to + 1).max().unwrap_or(0)
}

/// Where frames are named after some of the tags, the others go with their neighbours in the list.
pub(super) fn by_neighbours(tags: &[Tag], known: &[Option<usize>]) -> Vec<usize> {
    let mut latest = known.iter().flatten().next().copied().unwrap_or(0);
    let mut documents = Vec::new();
    for sorted in tags.chunk_by(in_order) {
        let known = &known[documents.len()..][..sorted.len()];
        let mut later = known.iter().flatten().peekable();
        for (tag, own) in sorted.iter().zip(known) {
            if own.is_some() || tag.from == 0 || documents.is_empty() {
                latest = later.peek().map_or(latest, |&&document| document);
            }
            later.next_if(|_| own.is_some());
            documents.push(latest);
        }
    }
    documents
}

/// Gives each stretch of tags the next document that is long enough. `documents` has each one's
/// title and length.
pub(super) fn by_length(tags: &[Tag], documents: &[(&str, i64)]) -> Option<Vec<usize>> {
    let share_out = |together: fn(&Tag, &Tag) -> bool| {
        let stretches: Vec<_> = tags.chunk_by(together).collect();
        let (mut found, mut next) = (Vec::new(), 0);
        for (done, stretch) in stretches.iter().enumerate() {
            let last = documents.len().checked_sub(stretches.len() - done)?;
            let needed = reach(stretch);
            let fitting = (next..=last)
                .take(REACH + 1)
                .filter(|&at| documents[at].1 >= needed);
            let at = fitting.min_by_key(|&at| {
                let (title, length) = documents[at];
                (!stretch[0].name.starts_with(title), length != needed)
            })?;
            found.extend(stretch.iter().map(|_| at));
            next = at + 1;
        }
        Some(found)
    };
    // Two tags on frame 0 may be of one document or of two. Distinct titles make two more likely.
    let are_titled = documents.array_windows().all(|[a, b]| a.0 != b.0);
    are_titled
        .then(|| share_out(goes_on))
        .flatten()
        .or_else(|| share_out(in_order))
        .or_else(|| share_out(|before, tag| before.from <= tag.from))
}

/// For names that say nothing: if the stretches of tags add up to the sheet, each is a document.
/// Returns the length of each document, and the document of each tag.
pub(super) fn by_coverage(tags: &[Tag], frames: i64) -> Option<(Vec<i64>, Vec<usize>)> {
    let (mut lengths, mut documents) = (Vec::new(), Vec::new());
    for stretch in tags.chunk_by(|before, tag| tag.from > 0 || in_order(before, tag)) {
        documents.extend(vec![lengths.len(); stretch.len()]);
        lengths.push(reach(stretch).max(0));
    }
    (lengths.iter().sum::<i64>() == frames).then_some((lengths, documents))
}
