//! A value for some of a crowd's members, packed so that a pass over them skips the others.

use alloc::vec::Vec;

use super::cache::{prefetch, prefetch_all};

/// The members that are updated together. Their positions fit the first-level cache.
pub(super) const BLOCK: usize = 1024;

/// Each block has as many slots as members, and keeps its values in the first of them. So adding a
/// value never allocates.
#[derive(Clone, Default)]
pub(super) struct Lane<T> {
    values: Vec<T>,
    /// For each slot, the member whose value it holds, counted from the start of the block.
    owners: Vec<u16>,
    /// For each member, its slot in the same way, or `NO_SLOT`.
    slots: Vec<u16>,
    /// For each block, the slots in use.
    lengths: Vec<u16>,
}

const NO_SLOT: u16 = u16::MAX;

impl<T: Copy + Default> Lane<T> {
    /// Members that are cut off must have no value.
    pub(super) fn resize(&mut self, members: usize) {
        self.values.resize(members, T::default());
        self.owners.resize(members, 0);
        self.slots.resize(members, NO_SLOT);
        self.lengths.resize(members.div_ceil(BLOCK), 0);
    }

    /// The member must have no value.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "less than a block")]
    pub(super) fn insert(&mut self, member: usize, value: T) {
        let length = &mut self.lengths[member / BLOCK];
        let slot = member / BLOCK * BLOCK + usize::from(*length);
        self.slots[member] = *length;
        *length += 1;
        self.values[slot] = value;
        self.owners[slot] = (member % BLOCK) as u16;
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "measured on a crowd")]
    pub(super) fn remove(&mut self, member: usize) {
        // An empty block answers without a look at the member's slot, which may be a cache miss.
        if self.lengths[member / BLOCK] == 0 || !self.contains(member) {
            return;
        }
        let freed = self.slots[member];
        let start = member / BLOCK * BLOCK;
        let length = &mut self.lengths[member / BLOCK];
        *length -= 1;
        let slot = start + usize::from(freed);
        let last = start + usize::from(*length);
        self.values[slot] = self.values[last];
        self.owners[slot] = self.owners[last];
        self.slots[start + usize::from(self.owners[last])] = freed;
        self.slots[member] = NO_SLOT;
    }

    #[inline]
    pub(super) fn prefetch_slot(&self, member: usize) {
        prefetch(&self.slots, member);
    }

    #[inline]
    pub(super) fn contains(&self, member: usize) -> bool {
        self.slots[member] != NO_SLOT
    }

    /// Fetches `count` slots from `first` on, which may lie past the end.
    #[inline]
    pub(super) fn prefetch_values(&self, first: usize, count: usize) {
        prefetch_all(&self.values, first, count);
        prefetch_all(&self.owners, first, count);
    }

    /// The values of a block, and their owners counted from its start.
    #[inline]
    pub(super) fn block(&self, block: usize) -> (&[T], &[u16]) {
        let slots = block * BLOCK..block * BLOCK + usize::from(self.lengths[block]);
        (&self.values[slots.clone()], &self.owners[slots])
    }
}
