//! Integer arithmetic on times, so that every platform gets the same frames.

use crate::limits;
use core::time::Duration;

/// The longest wait in nanoseconds, 146 years. The sum of two fits in an `i64`.
pub(crate) const LONGEST: u64 = (1 << 62) - 1;

pub(crate) fn clamp(nanos: u128) -> u64 {
    u64::try_from(nanos).map_or(LONGEST, |nanos| nanos.min(LONGEST))
}

pub(crate) fn nanos(time: Duration) -> u64 {
    clamp(time.as_nanos())
}

/// `time * numerator / denominator`, rounded down so that a frame is never late.
#[inline]
pub(crate) fn portion(time: u64, numerator: u64, denominator: u64) -> u64 {
    if numerator == denominator {
        return time;
    }
    divide(time, numerator, denominator)
}

#[inline]
fn divide(time: u64, numerator: u64, denominator: u64) -> u64 {
    let denominator = denominator.max(1);
    // Dividing a `u128` is a call into the runtime.
    match time.checked_mul(numerator) {
        Some(product) => (product / denominator).min(LONGEST),
        None => clamp(u128::from(time) * u128::from(numerator) / u128::from(denominator)),
    }
}

/// The part of `time` from `start` on for `length`, both out of `whole`. Such parts add up to `time`.
#[inline]
pub(crate) fn share(time: u64, start: u64, length: u64, whole: u64) -> u64 {
    divide(time, start + length, whole) - divide(time, start, whole)
}

/// The nearest whole number; 0 for NaN and for negative values.
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "the cast saturates"
)]
pub(crate) fn round(value: f64) -> u64 {
    (value + 0.5) as u64
}

/// A time scale in millionths, in which decimals such as 0.7 are exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scale(u32);

impl Scale {
    pub(crate) const ONE: Self = Self(1_000_000);

    pub(crate) fn new(factor: f64) -> Option<Self> {
        let millionths = u32::try_from(round(factor * 1e6)).ok()?;
        (0.0..=limits::TIME_SCALE)
            .contains(&factor)
            .then_some(Self(millionths))
    }

    pub(crate) fn factor(self) -> f64 {
        f64::from(self.0) / 1e6
    }

    /// The real time that `clip_time` takes, at a scale above zero.
    #[inline]
    pub(crate) fn real(self, clip_time: u64) -> u64 {
        portion(clip_time, Self::ONE.0.into(), self.0.into())
    }

    pub(crate) fn is_zero(self) -> bool {
        self.0 == 0
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self::ONE
    }
}

/// How fast a clip's time passes: the player's scale times the play's, in millionths of millionths.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Speed(u64);

impl Speed {
    const NORMAL: Self = Self(1_000_000_000_000);

    /// A scale of zero counts as one: a frozen player keeps its waits as they would be once thawed.
    #[inline]
    pub(crate) fn new(player: Scale, play: Scale) -> Self {
        let thawed = |scale: Scale| u64::from(if scale.is_zero() { Scale::ONE } else { scale }.0);
        Self(thawed(player) * thawed(play))
    }

    /// The real time that `clip_time` takes.
    pub(crate) fn real(self, clip_time: u64) -> u64 {
        self.convert(clip_time, Self::NORMAL)
    }

    /// `None` unless it is a whole number of millionths.
    pub(crate) fn as_scale(self) -> Option<Scale> {
        let one = u64::from(Scale::ONE.0);
        let millionths = u32::try_from(self.0 / one).ok()?;
        self.0.is_multiple_of(one).then_some(Scale(millionths))
    }

    /// The real time that takes the place of `time` at the speed `before`.
    pub(crate) fn convert(self, time: u64, before: Self) -> u64 {
        portion(time, before.0, self.0)
    }
}
