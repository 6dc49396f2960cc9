//! Finding the instant at which a walk comes too near the threat that an update was lent.
//!
//! The search halves the whole leg, and not the part that this update covers. So which nanoseconds
//! count as too near depends on the leg alone, and rounding cannot tell one frame rate from another.

use core::ops::Range;
use core::time::Duration;

use super::pursuit::{Reaction, SHORTEST_WATCHFUL_REST};
use crate::leg::Leg;
use crate::threat::Threat;
use crate::{Activity, Event, Hooks, Wander, Wanderer};

impl Wanderer {
    /// The nanoseconds until it has to flee, if that is on this leg and at most `within` from now.
    pub(super) fn time_to_flight(
        &self,
        wander: &Wander,
        threat: Threat,
        within: u128,
    ) -> Option<u64> {
        let Leg {
            elapsed, duration, ..
        } = self.leg;
        let earliest = match self.reaction(wander, threat) {
            Reaction::CarryOn => return None,
            Reaction::RunAfterRest => elapsed.max(SHORTEST_WATCHFUL_REST),
            Reaction::Run => elapsed,
        };
        let end = u64::try_from(u128::from(elapsed) + within + 1).unwrap_or(u64::MAX);
        let instant = self.first_too_near(wander, threat, 0..duration, &(earliest..end))?;
        Some(instant - elapsed)
    }

    /// Flees now. The game did not ask for that, so it is told of the order that this ends.
    pub(super) fn take_flight(&mut self, wander: &Wander, threat: Threat, hooks: &mut Hooks<'_>) {
        let activity = self.leg.activity;
        if activity.is_ordered_walk() && activity != Activity::Fleeing {
            let (position, target) = (self.position(), self.leg.target);
            hooks.tell(Event::GaveUp { position, target });
        }
        self.run_from(wander, threat, self.has_got_away());
        self.keep_off_walls(wander, hooks);
    }

    /// The first nanosecond of `part` of the leg that is also in `wanted`.
    fn first_too_near(
        &self,
        wander: &Wander,
        threat: Threat,
        part: Range<u64>,
        wanted: &Range<u64>,
    ) -> Option<u64> {
        let overlap = part.start.max(wanted.start)..part.end.min(wanted.end);
        if overlap.is_empty() || self.stays_clear(wander, threat, &part) {
            return None;
        }
        let middle = part.start.midpoint(part.end);
        if middle == part.start {
            return Some(middle);
        }
        self.first_too_near(wander, threat, part.start..middle, wanted)
            .or_else(|| self.first_too_near(wander, threat, middle..part.end, wanted))
    }

    /// True only if all of `part` is far enough off. The shorter the part, the sharper the answer.
    fn stays_clear(&self, wander: &Wander, threat: Threat, part: &Range<u64>) -> bool {
        let [from, to] = [part.start, part.end].map(|elapsed| self.leg.at(elapsed));
        // The velocity changes steadily from one to the other, so the path is this near its chord.
        let seconds = Duration::from_nanos(part.end - part.start).as_secs_f64();
        let bulge = from.velocity().distance(to.velocity()) * seconds / 4.0;
        let nearest = threat.nearest(from.position(), to.position());
        self.room(wander, threat, nearest) >= bulge
    }
}
