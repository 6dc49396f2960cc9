//! One bit for each cell of a rectangle, which can be scanned a word at a time along either axis.

use alloc::vec;
use alloc::vec::Vec;

/// A column and a row.
pub(crate) type Cell = [i32; 2];

/// The cells from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub(crate) low: Cell,
    pub(crate) high: Cell,
}

impl Span {
    pub(crate) const fn of(cell: Cell) -> Self {
        Self {
            low: cell,
            high: cell,
        }
    }

    pub(crate) fn include(&mut self, cell: Cell) {
        self.low = [0, 1].map(|axis| self.low[axis].min(cell[axis]));
        self.high = [0, 1].map(|axis| self.high[axis].max(cell[axis]));
    }

    pub(crate) fn grown(self, by: i32) -> Self {
        Self {
            low: self.low.map(|at| at - by),
            high: self.high.map(|at| at + by),
        }
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].max(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].min(other.high[axis])),
        }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.low[0] > self.high[0] || self.low[1] > self.high[1]
    }

    pub(crate) fn contains(self, cell: Cell) -> bool {
        !self.intersection(Self::of(cell)).is_empty()
    }

    /// Row by row.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        let Self { low, high } = self;
        (low[1]..=high[1]).flat_map(move |y| (low[0]..=high[0]).map(move |x| [x, y]))
    }
}

/// The cells from 1 to `size` on each axis, inside a border of set bits that ends every scan.
#[derive(Clone, PartialEq)]
pub(crate) struct Grid {
    size: Cell,
    /// The rows, and the same bits again as columns.
    lines: [Lines; 2],
}

impl Grid {
    /// With every bit set.
    pub(crate) fn full(size: Cell) -> Self {
        let [width, height] = size.map(|side| side as usize + 2);
        Self {
            size,
            lines: [Lines::full(width, height), Lines::full(height, width)],
        }
    }

    /// All cells but the border.
    pub(crate) const fn inside(&self) -> Span {
        Span {
            low: [1, 1],
            high: self.size,
        }
    }

    /// The rows for axis 0, the columns for axis 1.
    #[inline]
    pub(crate) fn along(&self, axis: usize) -> &Lines {
        &self.lines[axis]
    }

    /// The cell is inside or on the border.
    #[inline]
    pub(crate) fn get(&self, [x, y]: Cell) -> bool {
        self.lines[0].words[self.lines[0].index(y, x)] >> (x & 63) & 1 == 1
    }

    pub(crate) fn set(&mut self, [x, y]: Cell, bit: bool) {
        self.lines[0].set(y, x, bit);
        self.lines[1].set(x, y, bit);
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Lines {
    words_per_line: usize,
    words: Vec<u64>,
}

impl Lines {
    fn full(length: usize, count: usize) -> Self {
        let words_per_line = length.div_ceil(64);
        Self {
            words_per_line,
            words: vec![u64::MAX; words_per_line * count],
        }
    }

    #[inline]
    fn index(&self, line: i32, at: i32) -> usize {
        line as usize * self.words_per_line + (at as usize >> 6)
    }

    fn set(&mut self, line: i32, at: i32, bit: bool) {
        let index = self.index(line, at);
        let word = &mut self.words[index];
        *word = *word & !(1 << (at & 63)) | u64::from(bit) << (at & 63);
    }

    /// Whether a bit is set from `first` to `last`.
    #[inline]
    pub(crate) fn any(&self, line: i32, first: i32, last: i32) -> bool {
        let mut index = self.index(line, first);
        let mut word = self.words[index] & u64::MAX << (first & 63);
        while word == 0 && index < self.index(line, last) {
            index += 1;
            word = self.words[index];
        }
        let start = (index - self.index(line, 0)) as i32 * 64;
        word != 0 && start + word.trailing_zeros() as i32 <= last
    }

    /// The first set bit from `start` on, going by a `step` of 1 or -1.
    #[inline]
    pub(crate) fn first_set(&self, line: i32, start: i32, step: i32) -> i32 {
        let (mut index, mut at) = (self.index(line, start), start);
        if step > 0 {
            let mut word = self.words[index] >> (at & 63);
            while word == 0 {
                (index, at) = (index + 1, (at | 63) + 1);
                word = self.words[index];
            }
            at + word.trailing_zeros() as i32
        } else {
            let mut word = self.words[index] << (63 - (at & 63));
            while word == 0 {
                (index, at) = (index - 1, (at & !63) - 1);
                word = self.words[index];
            }
            at - word.leading_zeros() as i32
        }
    }

    /// The first and last cell of each run of clear bits in a line.
    pub(crate) fn clear_runs(&self, line: i32) -> impl Iterator<Item = [i32; 2]> {
        let words = &self.words[self.index(line, 0)..][..self.words_per_line];
        let mut next = 0;
        core::iter::from_fn(move || {
            loop {
                let clear = !*words.get(next as usize >> 6)? >> (next & 63);
                if clear != 0 {
                    let first = next + clear.trailing_zeros() as i32;
                    next = self.first_set(line, first, 1);
                    return Some([first, next - 1]);
                }
                next = (next | 63) + 1;
            }
        })
    }
}
