//! The little that a position depends on, for the members that are moving.
//!
//! Time is kept as the crowd's clock at the start of the leg, so a frame writes nothing here.

use glam::DVec2;

use super::lane::Lane;
use crate::easing::Progress;
use crate::leg::Leg;
use crate::point::{narrow, widen};

const BATCH: usize = 64;

/// A leg from a standstill at the crowd's common rate, as nearly all are: half a cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Straight {
    origin: DVec2,
    cruise: [f32; 2],
    /// In subticks, which wrap.
    began: u64,
}

/// Any other leg.
#[derive(Clone, Copy, Default)]
struct Curved {
    origin: DVec2,
    cruise: [f32; 2],
    start: [f32; 2],
    /// In nanoseconds, which wrap.
    began: u64,
    rate: u32,
}

#[derive(Clone, Default)]
pub(super) struct Motions {
    /// The rate of the straight legs. Whoever changes it must set every member again.
    pub(super) rate: u32,
    straight: Lane<Straight>,
    curved: Lane<Curved>,
}

impl Motions {
    /// Members that are cut off must have been cleared.
    pub(super) fn resize(&mut self, members: usize) {
        self.straight.resize(members);
        self.curved.resize(members);
    }

    #[inline]
    pub(super) fn clear(&mut self, member: usize) {
        self.straight.remove(member);
        self.curved.remove(member);
    }

    /// For a prefetch of what `set` reads first.
    #[inline]
    pub(super) fn slot(&self, member: usize) -> u16 {
        self.straight.slot(member)
    }

    /// Takes a member's leg as it is at the time `clock`.
    #[inline]
    pub(super) fn set(&mut self, member: usize, leg: &Leg, clock: u64) {
        self.clear(member);
        let Leg {
            origin,
            cruise,
            start,
            rate,
            ..
        } = *leg;
        let began = clock.wrapping_sub(leg.elapsed);
        if !leg.is_moving() {
            return;
        }
        if rate == self.rate && leg.starts_from_standstill() {
            let began = began.wrapping_mul(rate.into());
            self.straight.insert(
                member,
                Straight {
                    origin,
                    cruise,
                    began,
                },
            );
        } else {
            self.curved.insert(
                member,
                Curved {
                    origin,
                    cruise,
                    start,
                    began,
                    rate,
                },
            );
        }
    }

    /// Writes the positions of a block's moving members, by the very sums of [`Leg::position`].
    #[inline(never)]
    pub(super) fn place(&self, block: usize, clock: u64, positions: &mut [[f32; 2]]) {
        let subticks = clock.wrapping_mul(self.rate.into());
        let (legs, owners) = self.straight.block(block);
        // The writes come in no order, so the processor would not fetch their cache lines ahead.
        core::hint::black_box(
            positions
                .iter()
                .step_by(8)
                .fold(0, |all, [x, _]| all ^ x.to_bits()),
        );
        // Two short loops keep more members in flight than one long one.
        let mut driven = [0.0; BATCH];
        for (legs, owners) in legs.chunks(BATCH).zip(owners.chunks(BATCH)) {
            for (driven, leg) in driven.iter_mut().zip(legs) {
                *driven = Progress::at_subticks(subticks.wrapping_sub(leg.began)).driven;
            }
            for ((&driven, leg), &owner) in driven.iter().zip(legs).zip(owners) {
                positions[usize::from(owner)] = narrow(leg.origin + widen(leg.cruise) * driven);
            }
        }

        let (legs, owners) = self.curved.block(block);
        for (leg, &owner) in legs.iter().zip(owners) {
            let progress =
                Progress::at_subticks(clock.wrapping_sub(leg.began).wrapping_mul(leg.rate.into()));
            let straight = leg.origin + widen(leg.cruise) * progress.driven;
            positions[usize::from(owner)] =
                narrow(straight + widen(leg.start) * progress.carried());
        }
    }
}
