//! Finding the few members whose leg may have ended, from two bytes for each.

use alloc::vec::Vec;

use super::cache::prefetch_all;
use super::lane::BLOCK;

/// An alarm counts in about half a millisecond, and wraps after 34 s.
const SHIFT: u32 = 19;

/// Nanoseconds. No alarm is set further ahead, and a longer update cannot go by the alarms.
pub(super) const HORIZON: u64 = 15_000_000_000;

/// The alarms of 128 members, as 16 vectors of 8. The members run down the columns, so that
/// shifting the sign bits of one vector after another into a sum gives a mask in their order.
type Group = [[u16; 8]; 16];
const GROUP: usize = 128;

/// When to look at each member next. An alarm may ring early, but never late.
#[derive(Clone, Default)]
pub(super) struct Alarms(Vec<Group>);

impl Alarms {
    pub(super) fn resize(&mut self, members: usize) {
        self.0.resize(members.div_ceil(GROUP), Group::default());
    }

    #[inline]
    pub(super) fn set(&mut self, member: usize, clock: u64) {
        self.0[member / GROUP][member % 16][member % GROUP / 16] = coarse(clock);
    }

    pub(super) fn set_all(&mut self, clock: u64) {
        self.0.fill([[coarse(clock); _]; _]);
    }

    /// Those of a block's `members` that are due, counted from its start.
    #[expect(clippy::cast_possible_truncation, reason = "less than a block")]
    pub(super) fn due<'a>(
        &self,
        block: usize,
        members: usize,
        clock: u64,
        due: &'a mut [u16; BLOCK + 1],
    ) -> &'a mut [u16] {
        let first = block * (BLOCK / GROUP);
        prefetch_all(&self.0, first + BLOCK / GROUP, BLOCK / GROUP);
        let mut masks = [[0; 8]; BLOCK / GROUP];
        for (mask, group) in masks.iter_mut().zip(&self.0[first..]) {
            *mask = due_mask(group, coarse(clock));
        }

        let mut count = 0;
        for (word, &[a, b, c, d]) in masks.as_flattened().as_chunks().0.iter().enumerate() {
            let mut mask =
                u64::from(a) | u64::from(b) << 16 | u64::from(c) << 32 | u64::from(d) << 48;
            // Few words have more than two bits, and a wrong guess at a branch costs more than two steps.
            loop {
                for _ in 0..2 {
                    due[count] = (word * 64) as u16 + mask.trailing_zeros() as u16;
                    count += usize::from(mask != 0);
                    mask &= mask.wrapping_sub(1);
                }
                if mask == 0 {
                    break;
                }
            }
        }
        // The last group has alarms for members that do not exist.
        while count > 0 && usize::from(due[count - 1]) >= members {
            count -= 1;
        }
        &mut due[..count]
    }
}

#[inline]
#[expect(clippy::cast_possible_truncation, reason = "alarms wrap")]
const fn coarse(clock: u64) -> u16 {
    (clock >> SHIFT) as u16
}

#[inline(never)]
fn due_mask(group: &Group, now: u16) -> [u16; 8] {
    let mut mask = [0; 8];
    for alarms in group {
        for (bits, alarm) in mask.iter_mut().zip(alarms) {
            *bits = *bits >> 1 | alarm.wrapping_sub(now).wrapping_sub(1) & 0x8000;
        }
    }
    mask
}
