//! The versions of Aseprite whose tags do not count the frames that Ignore Empty left out.

use crate::sheet::tags::{Placement, Tag};
use alloc::{collections::BTreeMap, vec::Vec};

/// From 1.1.8 to 1.2.34, and the betas of 1.3 up to 14.
fn renumbers_tags(version: &str) -> bool {
    let (release, suffix) = version.split_once('-').unwrap_or((version, ""));
    let numbers: Vec<u32> = release
        .split('.')
        .map_while(|part| part.parse().ok())
        .take(3)
        .collect();
    let beta = suffix
        .strip_prefix("beta")
        .and_then(|rest| rest.split(['-', '.']).next()?.parse::<u32>().ok());
    matches!(
        (&numbers[..], beta),
        ([1, 1, 8..=13] | [1, 2] | [1, 2, ..=34], _) | ([1, 3], Some(..=14))
    )
}

/// Makes such tags count the document's frames, as the same file's slices do.
pub(in crate::sheet) fn restore_tag_frames(version: &str, tags: &mut [Tag], placement: &Placement) {
    let names_tags = placement.origins.iter().any(|origin| origin.tag.is_some());
    if !renumbers_tags(version) || placement.layers.len() > 1 || names_tags {
        return;
    }
    let mut kept: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for origin in &placement.origins {
        kept.entry(origin.document).or_default().push(origin.frame);
    }
    for frames in kept.values_mut() {
        frames.sort_unstable();
    }
    for (tag, document) in tags.iter_mut().zip(&placement.tag_documents) {
        let frame = |count: i64| {
            kept.get(document)?
                .get(usize::try_from(count).ok()?)
                .copied()
        };
        if let Some(span) = frame(tag.from).zip(frame(tag.to)) {
            (tag.from, tag.to) = span;
        }
    }
}
