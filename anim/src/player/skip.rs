//! Passing many frames at once, when nobody reads their events.
//!
//! A skip never goes past anything but ordinary frames and repeats, so `rules` still decides every
//! turn, stop and end.

use super::{
    data::Player,
    state::{Flags, Stop},
    timeline::Timeline,
};
use crate::{Library, Repeat, time};

impl Player {
    /// Call it straight after `cross`, when the wait is freshly timed by this library.
    pub(super) fn skip(&mut self, library: &Library, nanos: &mut u128) {
        let in_frame = !self.state.flags.any(Flags::IN_DELAY | Flags::IN_GAP);
        if *nanos < self.state.left.get().into() || !in_frame || !self.is_running() {
            return;
        }
        if let Some(line) = self.timeline(library) {
            if self.state.flags.any(Flags::OWES_REPEAT) {
                self.skip_passes(&line, nanos);
            }
            self.skip_frames(&line, nanos);
        }
    }

    /// From the start of a pass to the start of a later one.
    fn skip_passes(&mut self, line: &Timeline<'_>, nanos: &mut u128) {
        let cycle = line.pass() + u128::from(line.real(line.settings.repeat_delay));
        let mut passes = self.skippable(*nanos) / cycle;
        if self.state.repeats != Repeat::ENDLESS {
            passes = passes.min(self.state.repeats.into());
        }
        match self.state.stop() {
            Some(Stop::AfterRepeats(count)) => passes = passes.min(count.into()),
            Some(Stop::OnIndex(index)) if index <= line.last() => return,
            _ => {}
        }
        // More passes than that are only possible when nothing counts them.
        self.count_repeats(u32::try_from(passes).unwrap_or(0));
        self.spend(passes * cycle, nanos);
    }

    /// To the start of a later frame of this way.
    fn skip_frames(&mut self, line: &Timeline<'_>, nanos: &mut u128) {
        let backward = self.is_backward();
        let rank = line.rank(self.state.index, backward);
        let elapsed = self.elapsed(line);
        let mut target = line.rank_at(elapsed + time::clamp(self.skippable(*nanos)), backward);
        if let Some(Stop::OnIndex(index)) = self.state.stop()
            && line.rank(index, backward) > rank
        {
            target = target.min(line.rank(index, backward) - 1);
        }
        if target > rank && self.state.timer() != Some(0) {
            self.spend((line.time_to(target, backward) - elapsed).into(), nanos);
            self.enter(line, line.rank(target, backward), 0);
        }
    }

    /// The part of `nanos` that lies before a stop planned by time.
    fn skippable(&self, nanos: u128) -> u128 {
        self.state
            .timer()
            .map_or(nanos, |timer| nanos.min(timer.saturating_sub(1).into()))
    }
}
