//! Asking for memory before it is needed, so that a crowd larger than the cache does not wait for it.

/// The smallest cache line of today's processors, in bytes.
const LINE: usize = 64;

/// Fetches the line of `items[index]` into the second-level cache. The index may lie past the end.
#[inline]
pub(super) fn prefetch<T>(items: &[T], index: usize) {
    branches::prefetch_read_data::<_, 1>(items.as_ptr().wrapping_add(index));
}

/// Like [`prefetch`], for `count` items. It may leave out their last line.
#[inline]
pub(super) fn prefetch_all<T>(items: &[T], first: usize, count: usize) {
    let start = items.as_ptr().wrapping_add(first).cast::<u8>();
    for line in 0..(count * size_of::<T>()).div_ceil(LINE) {
        branches::prefetch_read_data::<_, 1>(start.wrapping_add(line * LINE));
    }
}
