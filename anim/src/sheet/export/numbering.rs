//! What the numbers in the names count from.

use crate::sheet::tags::Tag;
use alloc::vec::Vec;
use core::cmp::Reverse;

/// From a number in a name to a frame of the document.
#[derive(Clone, Copy)]
pub(super) struct Numbering {
    /// Whether a name with a tag counts from the start of that tag.
    per_tag: bool,
    shift: i64,
}

impl Numbering {
    pub(super) fn frame(self, number: Option<i64>, tag: Option<&Tag>) -> i64 {
        let start = tag.map_or(0, |tag| tag.from);
        match number {
            Some(number) if self.per_tag => start + number + self.shift,
            Some(number) => number + self.shift,
            // Aseprite gives no number to the only frame of a tag or document.
            None => start,
        }
    }

    /// The plainest numbering that puts each number within the tag that its name has.
    pub(super) fn within_tags(numbers: &[(i64, &Tag)]) -> Option<Self> {
        let fitting = |per_tag: bool| {
            let (mut least, mut most) = (i64::MIN, i64::MAX);
            for &(number, tag) in numbers {
                let frame = Self { per_tag, shift: 0 }.frame(Some(number), Some(tag));
                least = least.max(tag.from - frame);
                most = most.min(tag.to - frame);
            }
            (least <= most).then(|| Self {
                per_tag,
                shift: 0.clamp(least, most),
            })
        };
        [true, false]
            .into_iter()
            .filter_map(fitting)
            .min_by_key(|numbering| numbering.shift.abs())
    }

    /// For names without tags. Numbers that start above 0 count from there, or from 1, or else the
    /// first frames were left out. It takes the reading that cuts the fewest tags, and tells whether
    /// that leaves doubt.
    pub(super) fn of_document(
        mut numbers: Vec<i64>,
        tags: &[Tag],
        are_default: bool,
    ) -> (Self, bool) {
        numbers.sort_unstable();
        numbers.dedup();
        let lowest = numbers.first().copied().unwrap_or(0);
        let damage = |base: i64| {
            let below = |frame: i64| numbers.partition_point(|&number| number < frame + base);
            let (mut cut, mut whole) = (0, 0);
            for tag in tags {
                let found = below(tag.to + 1).saturating_sub(below(tag.from));
                if i64::try_from(found) == Ok(tag.len()) {
                    whole += 1;
                } else if found > 0 {
                    cut += 1;
                }
            }
            (cut + whole == 0, cut, Reverse(whole))
        };
        let mut bases = Vec::from([0, lowest.min(1), lowest]);
        bases.dedup();
        let has_choice = bases.len() > 1;
        // Aseprite's own names count from 0, and people's often from 1.
        if are_default {
            bases.retain(|&base| base == 0 || damage(base) == (false, 0, Reverse(tags.len())));
        } else if lowest == 1 && damage(1).1 == 0 {
            bases.reverse();
        }
        bases.sort_by_cached_key(|&base| damage(base));
        let best = damage(bases[0]);
        let is_tied = bases.get(1).is_some_and(|&next| damage(next) == best);
        let is_in_doubt = has_choice && (best.1 > 0 || is_tied || are_default && bases[0] > 0);
        (
            Self {
                per_tag: false,
                shift: -bases[0],
            },
            is_in_doubt,
        )
    }
}
