//! Lists without an allocator: arrays of options, whose lengths the table decides.

pub trait Slots<T>: AsRef<[Option<T>]> + AsMut<[Option<T>]> {
    fn empty() -> Self;
}

impl<T, const N: usize> Slots<T> for [Option<T>; N] {
    #[inline]
    fn empty() -> Self {
        [const { None }; N]
    }
}

/// How many are filled, in a list with no gaps.
#[inline]
pub(super) fn count<T>(slots: &[Option<T>]) -> usize {
    slots.partition_point(Option::is_some)
}

/// Takes one out, and closes the gap.
pub(super) fn remove<T>(slots: &mut [Option<T>], position: usize) -> Option<T> {
    let removed = slots[position].take();
    slots[position..].rotate_left(1);
    removed
}
