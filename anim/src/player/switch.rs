//! Putting one clip in the place of another in mid-play, as when a character turns.

use super::{
    data::Player,
    state::{Countdown, Flags},
    timeline::Timeline,
};
use crate::{ClipId, EventKind, Library, time};

/// The nanoseconds left of a frame that is all but over. It stays above zero if the rate rises.
const INSTANT: u64 = 1000;

/// A position in the new clip, and the nanoseconds left there.
struct Spot {
    index: u16,
    left: u64,
}

impl Spot {
    /// At this time in a way.
    fn at(line: &Timeline<'_>, elapsed: u64, backward: bool) -> Self {
        let rank = line.rank_at(elapsed, backward);
        Self {
            index: line.rank(rank, backward),
            left: line.time_to(rank + 1, backward).saturating_sub(elapsed),
        }
    }
}

impl Player {
    /// Carries the play on in another clip, as far through it and past the same markers. A running
    /// clip gives an `Update`, and one that is over stays over.
    pub(crate) fn switch_clip(&mut self, library: &Library, clip: ClipId) {
        let Some((old, track)) = self.timeline(library).zip(library.track(clip)) else {
            return;
        };
        let new = self.timeline_of(track);
        // Until its `Start` is read, the play can pass for one of the new clip from the outset.
        let is_unseen = self.state.flags.any(Flags::OWES_START);
        if !is_unseen {
            self.file_held(library);
        }
        let in_frame = self.has_started() && !self.state.flags.any(Flags::IN_GAP);
        let has_ended_pass = !in_frame && self.is_at_end_of_pass(&old);
        // Only a yoyo has a way back. Any other clip would go on backward for good.
        let was_returning = old.settings.yoyo && self.state.flags.any(Flags::RETURNING);
        let is_returning = if has_ended_pass {
            new.settings.yoyo && (self.is_active() || !new.settings.end_at_turn)
        } else {
            new.settings.yoyo && was_returning
        };
        let changes_way = is_returning != was_returning;
        let going_back = (self.is_backward() != old.settings.reverse) != changes_way;
        let backward = going_back != new.settings.reverse;

        // An earlier turn can have used up the last frame.
        let has_ended_way = in_frame && !is_unseen && self.is_due() && self.is_at_end_of_way(&old);
        let spot = if has_ended_pass || has_ended_way {
            self.same_wait(new.rank(new.last(), backward))
        } else if !in_frame {
            let rank = old.rank(self.state.index, old.settings.reverse);
            self.same_wait(new.rank(rank, new.settings.reverse))
        } else if changes_way {
            self.rest_of_pass(&old, &new, going_back)
        } else if is_unseen {
            self.same_phase(&old, &new, backward)
        } else {
            let rank = old.rank(self.state.index, old.settings.reverse);
            let in_phase = self.same_phase(&old, &new, backward);
            let spot = Self::past_same_cues(&old, rank, &new, in_phase, going_back);
            self.file_overtaken_markers(&old, &new, spot.index, going_back);
            spot
        };

        let index = spot.index;
        if is_unseen {
            self.state.owe_markers(&new.step(index).markers);
        } else if self.has_started() && spot.left > 0 {
            self.state.flags.set(Flags::OWES_UPDATE, true);
        }
        self.state.left = Countdown::new(spot.left);
        self.state.set_clip(track.id);
        self.state.index = index;
        self.head(backward, is_returning);
        if !self.state.flags.any(Flags::IN_DELAY) || new.settings.show_before_delay {
            self.state.show(new.step(index).frame);
        }
        self.settle();
    }

    /// Shows the frame on which a clip ends, without events. The player must be idle.
    pub(crate) fn rest_at_end(&mut self, library: &Library, clip: ClipId) {
        let Some(track) = library.track(clip) else {
            return;
        };
        let settings = &track.clip.settings;
        let comes_back = settings.yoyo && !settings.end_at_turn;
        let backward = settings.reverse != comes_back;
        self.state.set_clip(track.id);
        self.state.index = if backward { 0 } else { track.len() - 1 };
        self.head(backward, comes_back);
        self.state
            .show(track.steps[usize::from(self.state.index)].frame);
    }

    /// Whether it stands on the frame with which a pass ends.
    fn is_at_end_of_pass(&self, line: &Timeline<'_>) -> bool {
        let flags = self.state.flags;
        let is_last_way =
            !line.settings.yoyo || line.settings.end_at_turn || flags.any(Flags::RETURNING);
        is_last_way && !flags.any(Flags::IN_DELAY) && self.is_at_end_of_way(line)
    }

    fn is_at_end_of_way(&self, line: &Timeline<'_>) -> bool {
        line.rank(self.state.index, self.is_backward()) == line.last()
    }

    /// For a wait that is not a frame's, or that is used up.
    fn same_wait(&self, index: u16) -> Spot {
        Spot {
            index,
            left: self.state.left.get(),
        }
    }

    /// From a yoyo's way back to a clip that has none: as far through the pass, and past the markers
    /// of the way out.
    fn rest_of_pass(&self, old: &Timeline<'_>, new: &Timeline<'_>, going_back: bool) -> Spot {
        let turn = old.rank(0, self.is_backward());
        let before_turn = old.total - old.frame_time(turn);
        let elapsed = time::portion(
            before_turn + self.elapsed(old),
            new.total,
            before_turn + old.total,
        );
        let in_phase = Spot::at(new, elapsed, going_back != new.settings.reverse);
        // A range over the turn that has since been left must not open again.
        let has_left_range = old.step(turn).ranges != old.step(self.state.index).ranges;
        let rank = old.rank(turn, old.settings.reverse) + u16::from(has_left_range && !going_back);
        Self::past_same_cues(old, rank, new, in_phase, going_back)
    }

    /// Clips of one length are matched frame by frame, and others by the share of their time that
    /// has passed.
    fn same_phase(&self, old: &Timeline<'_>, new: &Timeline<'_>, backward: bool) -> Spot {
        if old.last() == new.last() {
            let index = new.rank(old.rank(self.state.index, self.is_backward()), backward);
            return self.same_share(old, new, index);
        }
        let elapsed = time::portion(self.elapsed(old), new.total, old.total);
        Spot::at(new, elapsed, backward)
    }

    /// `in_phase`, moved as far as it takes to have passed the same markers as `rank` of the old clip.
    fn past_same_cues(
        old: &Timeline<'_>,
        rank: u16,
        new: &Timeline<'_>,
        in_phase: Spot,
        going_back: bool,
    ) -> Spot {
        let wanted = new.rank(in_phase.index, new.settings.reverse);
        let matched = old
            .track
            .cues
            .match_rank(rank, &new.track.cues, wanted, going_back);
        let index = new.rank(u16::try_from(matched).unwrap_or(0), new.settings.reverse);
        let is_past_end = if going_back {
            matched < 0
        } else {
            matched > new.last().into()
        };
        if is_past_end {
            Spot { index, left: 0 }
        } else if index == in_phase.index {
            in_phase
        } else if (matched > wanted.into()) != going_back {
            let left = new.frame_time(index);
            Spot { index, left }
        } else {
            // Going back any further would let turns to and fro hold the clip up for ever.
            let left = new.frame_time(index).min(INSTANT);
            Spot { index, left }
        }
    }

    /// Reports the markers that were still to come, and that the new clip has behind it at `index`.
    fn file_overtaken_markers(
        &mut self,
        old: &Timeline<'_>,
        new: &Timeline<'_>,
        index: u16,
        going_back: bool,
    ) {
        let from = old.rank(self.state.index, old.settings.reverse);
        let to = new.rank(index, new.settings.reverse);
        let cues = &old.track.cues;
        for marker in cues.overtaken_markers(from, &new.track.cues, to, going_back) {
            if let Some(event) = self.state.event(EventKind::Marker(marker)) {
                self.file(event);
            }
        }
    }

    /// With as large a share of its time left as the running frame has.
    fn same_share(&self, old: &Timeline<'_>, new: &Timeline<'_>, index: u16) -> Spot {
        let whole = old.frame_time(self.state.index);
        let old_left = self.state.left.get().min(whole);
        let time = new.frame_time(index);
        // Rounding must not end the frame.
        let left = time::portion(time, old_left, whole).max(old_left.min(time).min(1));
        Spot { index, left }
    }
}
