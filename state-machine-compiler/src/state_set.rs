//! Sets of states, kept as ranges. A `_` rule then costs the same in a table of any size.

use std::ops::Range;

use crate::index::StateId;
use crate::lists::Collect;

/// The ranges are sorted, and neither touch nor overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StateSet(Vec<Range<StateId>>);

pub fn each(range: Range<StateId>) -> impl DoubleEndedIterator<Item = StateId> + Clone {
    (range.start.0..range.end.0).map(StateId)
}

impl StateSet {
    pub fn ranges(&self) -> &[Range<StateId>] {
        &self.0
    }

    pub fn iter(&self) -> impl Iterator<Item = StateId> + Clone {
        self.0.iter().cloned().flat_map(each)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The ranges that end after `state`.
    fn ranges_from(&self, state: StateId) -> &[Range<StateId>] {
        &self.0[self.0.partition_point(|range| range.end.0 <= state.0)..]
    }

    pub fn contains(&self, state: StateId) -> bool {
        self.ranges_from(state)
            .first()
            .is_some_and(|range| range.start.0 <= state.0)
    }

    pub fn meets(&self, other: &Self) -> bool {
        !self.common(other).is_empty()
    }

    pub fn common(&self, other: &Self) -> Self {
        let mut common = Vec::new();
        for range in &self.0 {
            let overlapping = other
                .ranges_from(range.start)
                .iter()
                .take_while(|part| part.start < range.end);
            common.extend(
                overlapping.map(|part| part.start.max(range.start)..part.end.min(range.end)),
            );
        }
        Self(common)
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut rest = Vec::new();
        for range in &self.0 {
            let mut start = range.start;
            for hole in other
                .ranges_from(start)
                .iter()
                .take_while(|hole| hole.start < range.end)
            {
                if start < hole.start {
                    rest.push(start..hole.start);
                }
                start = hole.end;
            }
            if start < range.end {
                rest.push(start..range.end);
            }
        }
        Self(rest)
    }

    /// The ranges must come in order.
    pub fn push(&mut self, range: Range<StateId>) {
        match self.0.last_mut() {
            _ if range.start.0 >= range.end.0 => {}
            Some(last) if last.end.0 >= range.start.0 => last.end.0 = last.end.0.max(range.end.0),
            _ => self.0.push(range),
        }
    }
}

impl From<Range<StateId>> for StateSet {
    fn from(range: Range<StateId>) -> Self {
        let mut set = Self::default();
        set.push(range);
        set
    }
}

impl From<Vec<Range<StateId>>> for StateSet {
    fn from(mut ranges: Vec<Range<StateId>>) -> Self {
        ranges.sort_by_cached_key(|range| range.start.0);
        let mut set = Self::default();
        for range in ranges {
            set.push(range);
        }
        set
    }
}

impl FromIterator<Range<StateId>> for StateSet {
    fn from_iter<I: IntoIterator<Item = Range<StateId>>>(ranges: I) -> Self {
        ranges.into_iter().collect_vec().into()
    }
}

impl FromIterator<StateId> for StateSet {
    fn from_iter<I: IntoIterator<Item = StateId>>(states: I) -> Self {
        let mut ranges = Vec::new();
        for state in states {
            ranges.push(state..StateId(state.0 + 1));
        }
        ranges.into()
    }
}

/// The union.
impl FromIterator<StateSet> for StateSet {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        let mut ranges = Vec::new();
        for mut set in sets {
            ranges.append(&mut set.0);
        }
        ranges.into()
    }
}

/// The states, cut wherever one of some sets begins or ends, with a value for each piece.
#[derive(Debug)]
pub struct Segments<T> {
    cuts: Vec<StateId>,
    values: Vec<T>,
}

impl<T: Default> Segments<T> {
    pub fn cut_by(sets: &[&StateSet]) -> Self {
        let mut cuts = Vec::new();
        for range in sets.iter().flat_map(|set| set.ranges()) {
            cuts.extend([range.start, range.end]);
        }
        cuts.sort_by_cached_key(|cut| cut.0);
        cuts.dedup();
        let values = (1..cuts.len()).map(|_| T::default()).collect_vec();
        Self { cuts, values }
    }

    /// Visits the pieces of one of the sets, in order.
    pub fn update(&mut self, set: &StateSet, mut visit: impl FnMut(Range<StateId>, &mut T)) {
        let (cuts, values) = (self.cuts.as_slice(), self.values.as_mut_slice());
        for range in set.ranges() {
            let mut at = cuts.partition_point(|cut| cut.0 < range.start.0);
            while cuts[at].0 < range.end.0 {
                visit(cuts[at]..cuts[at + 1], &mut values[at]);
                at += 1;
            }
        }
    }

    pub fn cuts(&self) -> &[StateId] {
        &self.cuts
    }

    pub fn overlapping(&self, range: Range<StateId>) -> impl Iterator<Item = (Range<StateId>, &T)> {
        let first = self
            .cuts
            .partition_point(|cut| cut.0 <= range.start.0)
            .saturating_sub(1);
        let pieces =
            (first..self.values.len()).take_while(move |&at| self.cuts[at].0 < range.end.0);
        pieces.map(|at| (self.cuts[at]..self.cuts[at + 1], &self.values[at]))
    }
}

impl<T: Copy> Segments<Vec<T>> {
    /// For each piece, the items whose sets hold it, in their order.
    pub fn listing(items: &[(T, &StateSet)]) -> Self {
        let mut segments = Self::cut_by(&items.iter().map(|&(_, set)| set).collect_vec());
        for &(item, set) in items {
            segments.update(set, |_, list| list.push(item));
        }
        segments
    }
}
