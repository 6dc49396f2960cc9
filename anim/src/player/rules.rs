//! What happens when a clip starts, when a wait is over, and when a clip ends.

use super::{
    data::Player,
    state::{Countdown, Flags, Stop},
    timeline::Timeline,
};
use crate::{
    Event, EventKind, Library, Repeat,
    play::{Request, Start},
    time,
    track::Track,
};
use core::time::Duration;

/// How far a running clip has got through its way.
#[derive(Clone, Copy)]
pub(super) struct Phase {
    elapsed: u64,
    total: u64,
    returning: bool,
}

impl Player {
    /// Lets time pass up to the next thing that is due. Returns whether it got there.
    pub(super) fn wait(&mut self, nanos: &mut u128) -> bool {
        if !self.is_running() {
            *nanos = 0;
            return false;
        }
        let due = self
            .state
            .left
            .get()
            .min(self.state.timer().unwrap_or(u64::MAX));
        let passed = due.min(time::clamp(*nanos));
        self.state.left = Countdown::new(self.state.left.get() - passed);
        self.spend(passed.into(), nanos);
        passed == due
    }

    /// Takes time out of an update and off the stop timer, both of which must have that much.
    pub(super) fn spend(&mut self, passed: u128, nanos: &mut u128) {
        *nanos -= passed;
        if let Some(timer) = self.state.timer() {
            self.state
                .set_stop(Stop::AfterNanos(timer - time::clamp(passed)));
        }
    }

    /// Does what is due. The end of a clip is returned; other events are left as owed.
    pub(super) fn cross(&mut self, library: &Library) -> Option<Event> {
        // A stop wins over a frame that ends at the same instant.
        let line = self
            .timeline(library)
            .filter(|_| self.state.timer() != Some(0));
        let ending = line.map_or(Some(EventKind::Stop), |line| self.move_on(&line))?;
        let event = self.state.event(ending);
        self.end(library);
        event
    }

    /// Goes to the next frame or wait, or says how the clip ends.
    pub(super) fn move_on(&mut self, line: &Timeline<'_>) -> Option<EventKind> {
        let flags = self.state.flags;
        if flags.any(Flags::IN_DELAY) {
            self.show_first(line);
            return None;
        }
        if flags.any(Flags::IN_GAP) {
            return self.end_pass(line);
        }
        let backward = self.is_backward();
        let rank = line.rank(self.state.index, backward);
        let ends_here = line.settings.end_at_turn && self.state.repeats == 0;
        if rank < line.last() {
            self.enter(line, line.rank(rank + 1, backward), Flags::OWES_UPDATE);
        } else if line.settings.yoyo && !flags.any(Flags::RETURNING) && !ends_here {
            self.head(!backward, true);
            self.enter(line, line.rank(1, !backward), Flags::OWES_UPDATE);
        } else {
            return self.end_pass(line);
        }
        None
    }

    fn end_pass(&mut self, line: &Timeline<'_>) -> Option<EventKind> {
        if self.state.repeats == 0 {
            if line.settings.hide_on_complete {
                self.state.flags.set(Flags::HIDDEN, true);
            }
            return Some(EventKind::Complete);
        }
        if self.state.stop() == Some(Stop::AfterRepeats(0)) {
            return Some(EventKind::Stop);
        }
        let gap = line.real(line.settings.repeat_delay);
        if gap > 0 && !self.state.flags.any(Flags::IN_GAP) {
            self.state.flags.set(Flags::IN_GAP, true);
            self.state.left = Countdown::new(gap);
            return None;
        }
        self.count_repeats(1);
        // A yoyo is back on its first frame, and sets out again without showing that twice.
        let (rank, backward) = if line.settings.yoyo {
            (1, self.state.index > 0)
        } else {
            (0, self.is_backward())
        };
        self.head(backward, false);
        self.enter(
            line,
            line.rank(rank, backward),
            Flags::OWES_UPDATE | Flags::OWES_REPEAT,
        );
        None
    }

    /// Takes passes off the repeats left and off a planned stop, both of which must have that many.
    pub(super) fn count_repeats(&mut self, passes: u32) {
        if self.state.repeats != Repeat::ENDLESS {
            self.state.repeats -= passes;
        }
        if let Some(Stop::AfterRepeats(count)) = self.state.stop() {
            self.state.set_stop(Stop::AfterRepeats(count - passes));
        }
    }

    pub(super) fn head(&mut self, backward: bool, returning: bool) {
        self.state.flags.set(Flags::BACKWARD, backward);
        self.state.flags.set(Flags::RETURNING, returning);
    }

    /// Shows a frame from its start, and owes the events in `owes` and the frame's markers.
    pub(super) fn enter(&mut self, line: &Timeline<'_>, index: u16, owes: u16) {
        let (state, step) = (&mut self.state, line.step(index));
        state.index = index.min(line.last());
        state.left = Countdown::new(line.frame_time(index));
        state.show(step.frame);
        state.flags.set(Flags::IN_DELAY | Flags::IN_GAP, false);
        state.flags.set(owes, true);
        state.owe_markers(&step.markers);
        if state.stop() == Some(Stop::OnIndex(state.index)) {
            state.set_stop(Stop::AfterNanos(0));
        }
    }

    fn show_first(&mut self, line: &Timeline<'_>) {
        if line.settings.show_on_start {
            self.state.flags.set(Flags::HIDDEN, false);
        }
        self.enter(line, self.state.index, Flags::OWES_START);
    }

    /// Ends the current clip, and starts the next one of the chain that the library has.
    pub(super) fn end(&mut self, library: &Library) {
        let phase = self.phase(library);
        self.state.flags.set(Flags::RUN, false);
        self.state.left = Countdown::new(0);
        self.state.cancel_stop();
        while let Some(next) = self.pop_chain() {
            if let Some(track) = library.track(next.clip) {
                return self.begin(track, &next, phase, Duration::ZERO);
            }
        }
    }

    /// Starts a play whose overrides are already in place, `wait` later than it otherwise would.
    pub(super) fn begin(
        &mut self,
        track: &Track,
        request: &Request,
        phase: Option<Phase>,
        wait: Duration,
    ) {
        let line = self.timeline_of(track);
        let backward = line.settings.reverse != request.reverse;
        self.state.set_clip(track.id);
        self.state.repeats = line.settings.repeat.count();
        self.rewind(&line, backward);

        let elapsed = match (request.start, phase) {
            (Start::Index(index), _) => {
                self.state.index = u16::try_from(index).unwrap_or(u16::MAX).min(line.last());
                None
            }
            (Start::Offset(offset), _) => Some(self.wrap_offset(&line, line.real(offset))),
            (Start::KeepPhase, Some(phase)) => {
                let returning = phase.returning && line.settings.yoyo;
                self.head(backward != returning, returning);
                Some(time::portion(phase.elapsed, line.total, phase.total))
            }
            (Start::Beginning | Start::KeepPhase, _) => None,
        };
        let Some(elapsed) = elapsed else {
            return self.start_after(&line, line.settings.delay.saturating_add(wait));
        };

        let backward = self.is_backward();
        let rank = line.rank_at(elapsed, backward);
        let into_frame = elapsed - line.time_to(rank, backward);
        self.state.index = line.rank(rank, backward);
        self.start_after(&line, wait);
        // Joining a frame that is under way is not entering it: its footstep has already sounded.
        if !self.state.flags.any(Flags::IN_DELAY)
            && (into_frame > 0 || request.start == Start::KeepPhase)
        {
            self.state.left = Countdown::new(self.state.left.get() - into_frame);
            self.state.markers_owed = 0;
        }
    }

    /// Makes the clip active at its starting end, with no stop planned.
    pub(super) fn rewind(&mut self, line: &Timeline<'_>, backward: bool) {
        self.state.flags.set(Flags::RUN, false);
        self.state.flags.set(Flags::ACTIVE, true);
        self.state.cancel_stop();
        self.state.index = line.rank(0, backward);
        self.head(backward, false);
    }

    pub(super) fn start_after(&mut self, line: &Timeline<'_>, delay: Duration) {
        self.state.left = Countdown::new(line.real(delay));
        if self.state.left.get() == 0 {
            return self.show_first(line);
        }
        self.state.flags.set(Flags::IN_DELAY, true);
        if line.settings.show_before_delay {
            self.state.show(line.step(self.state.index).frame);
        }
    }

    /// The time within its way for an offset into a pass. Turns a yoyo around if that is its way back.
    fn wrap_offset(&mut self, line: &Timeline<'_>, offset: u64) -> u64 {
        let offset = time::clamp(u128::from(offset) % line.pass());
        if offset < line.total {
            return offset;
        }
        let backward = !self.is_backward();
        self.head(backward, true);
        offset - line.total + line.time_to(1, backward)
    }

    /// `None` unless a frame is running.
    pub(super) fn phase(&self, library: &Library) -> Option<Phase> {
        let flags = self.state.flags;
        if !self.is_active() || flags.any(Flags::IN_DELAY | Flags::IN_GAP) {
            return None;
        }
        let line = self.timeline(library)?;
        let elapsed = self.elapsed(&line);
        let returning = flags.any(Flags::RETURNING) && line.settings.yoyo;
        (elapsed < line.total).then_some(Phase {
            elapsed,
            total: line.total,
            returning,
        })
    }

    /// The time since the start of this way, while a frame is running.
    pub(super) fn elapsed(&self, line: &Timeline<'_>) -> u64 {
        let backward = self.is_backward();
        line.time_to(line.rank(self.state.index, backward) + 1, backward)
            .saturating_sub(self.state.left.get())
    }
}
