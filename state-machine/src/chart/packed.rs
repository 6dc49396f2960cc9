//! How a chart is stored. The rows are tuples because large tables compile faster so.

#[cfg(all(feature = "serde", target_has_atomic = "ptr"))]
use alloc::vec::Vec;

use super::kinds::Effect::{self, Defer, Forward, Go, Ignore, Reenter, Reject, Stay};
use super::kinds::Entry::{self, DeepHistory, Direct, History, Resume};
use super::kinds::Kind;

/// The parent of a top-level state.
pub const NONE: u16 = u16::MAX;

/// Name, kind, parent, the index after its last descendant, region, initial targets.
#[derive(Clone, Copy, Debug)]
pub struct StateRow<'a>(
    pub &'a str,
    pub Kind,
    pub u16,
    pub u16,
    pub u16,
    pub &'a [(u16, Entry)],
);

/// The rules of a chart, as the compiler's `packing` writes them.
#[derive(Clone, Copy, Debug)]
pub struct Rules<'a> {
    /// A row of five numbers for each rule: where its links end, its effect, and where its trigger, guard and action end.
    pub rows: &'a [u8],
    /// Three bytes each: a state, and 0 for a source or else one more than a target's entry.
    pub links: &'a [u8],
    /// Each rule's trigger, guard and action, one after another.
    pub text: &'a str,
}

/// One of them. What it lacks is empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RuleRow<'a> {
    links: &'a [[u8; 3]],
    pub effect: Effect,
    pub trigger: &'a str,
    pub guard: &'a str,
    pub action: &'a str,
}

impl<'a> Rules<'a> {
    pub(crate) fn len(self) -> usize {
        split(self.rows).len()
    }

    pub(crate) fn get(self, index: usize) -> Option<RuleRow<'a>> {
        let rows = split(self.rows);
        let [links, effect, trigger, guard, action] = numbers(rows.get(index)?);
        let [first_link, .., start] = rows[..index].last().map(numbers).unwrap_or_default();
        Some(RuleRow {
            links: &self.links.as_chunks().0[first_link..links],
            effect: [Go, Reenter, Stay, Ignore, Reject, Defer, Forward][effect],
            trigger: &self.text[start..trigger],
            guard: &self.text[trigger..guard],
            action: &self.text[guard..action],
        })
    }
}

impl<'a> RuleRow<'a> {
    /// Each state, and how it is entered if it is a target.
    pub fn links(self) -> impl Iterator<Item = (usize, Option<Entry>)> + Clone + use<'a> {
        self.links.iter().map(|&[low, high, role]| {
            let entry = usize::from(role).checked_sub(1);
            let entry = entry.map(|entry| [Direct, History, DeepHistory, Resume][entry]);
            (u16::from_le_bytes([low, high]).into(), entry)
        })
    }
}

/// Rules that only go from a state, or from any, to another, as those of a table file do.
#[cfg(all(feature = "serde", target_has_atomic = "ptr"))]
#[derive(Default)]
pub(crate) struct PlainRules {
    rows: Vec<Row>,
    links: Vec<[u8; 3]>,
}

#[cfg(all(feature = "serde", target_has_atomic = "ptr"))]
impl PlainRules {
    pub fn push(&mut self, from: Option<u16>, to: u16) {
        let ends = from.map(|from| (from, 0)).into_iter().chain([(to, 1)]);
        self.links.extend(ends.map(|(state, role)| {
            let [low, high] = state.to_le_bytes();
            [low, high, role]
        }));
        // `Go` is zero, and so is the end of a text that is not there.
        let mut row = Row::default();
        row[0].copy_from_slice(&self.links.len().to_le_bytes()[..3]);
        self.rows.push(row);
    }

    pub fn packed(&self) -> Rules<'_> {
        Rules {
            rows: self.rows.as_flattened().as_flattened(),
            links: self.links.as_flattened(),
            text: "",
        }
    }
}

/// Five little-endian numbers of three bytes. A literal for each would be slow to compile.
pub(crate) type Row = [[u8; 3]; 5];

pub(crate) fn split(table: &[u8]) -> &[Row] {
    table.as_chunks().0.as_chunks().0
}

pub(crate) fn numbers(row: &Row) -> [usize; 5] {
    row.map(|[low, middle, high]| u32::from_le_bytes([low, middle, high, 0]) as usize)
}
