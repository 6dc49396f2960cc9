//! Finding the few members whose leg may have ended, from two bytes for each.

use super::lane::BLOCK;

/// An alarm counts in about half a millisecond, and wraps after 34 s.
const SHIFT: u32 = 19;

/// Nanoseconds. No alarm is set further ahead, and a longer update cannot go by the alarms.
pub(super) const HORIZON: u64 = 15_000_000_000;

/// Rounds down, so that an alarm may ring early but never late.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "alarms wrap")]
pub(super) const fn alarm(clock: u64) -> u16 {
    (clock >> SHIFT) as u16
}

/// The places in a block's `alarms` of those that are due at `now`.
#[expect(clippy::cast_possible_truncation, reason = "less than a block")]
pub(super) fn ringing<'a>(alarms: &[u16], now: u16, due: &'a mut [u16; BLOCK]) -> &'a [u16] {
    let (groups, rest) = alarms.as_chunks::<64>();
    let mut last = [now.wrapping_add(1); 64];
    last[..rest.len()].copy_from_slice(rest);

    let mut count = 0;
    for (group, alarms) in groups.iter().chain([&last]).enumerate() {
        let mut mask = due_mask(alarms, now);
        while mask != 0 {
            due[count] = (group * 64) as u16 + mask.trailing_zeros() as u16;
            count += 1;
            mask &= mask - 1;
        }
    }
    &due[..count]
}

/// A bit for each alarm. Written so that it compiles to vector instructions, with no branch.
#[inline]
fn due_mask(alarms: &[u16; 64], now: u16) -> u64 {
    /// Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; 64];
    for (flag, &alarm) in flags.iter_mut().zip(alarms) {
        *flag = u8::from(now.wrapping_sub(alarm).cast_signed() >= 0);
    }
    let words = flags.as_chunks().0.iter().rev();
    words.fold(0, |mask, &word| {
        mask << 8 | u64::from_le_bytes(word).wrapping_mul(GATHER) >> 56
    })
}
