//! Putting one clip in the place of another in mid-play, as when a character turns.

use super::{
    data::Player,
    state::{Countdown, Flags},
    timeline::Timeline,
};
use crate::{ClipId, Library, time};

/// A position in the new clip, and the nanoseconds left there.
struct Spot {
    index: u16,
    left: u64,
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
        let going_back = self.is_backward() != old.settings.reverse;
        let backward = going_back != new.settings.reverse;
        let in_frame = self.has_started() && !self.state.flags.any(Flags::IN_GAP);
        let spot = if !in_frame {
            self.same_end(&old, &new, going_back)
        } else if is_unseen {
            self.same_phase(&old, &new, backward)
        } else {
            self.past_same_cues(&old, &new, going_back)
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
        self.state.flags.set(Flags::BACKWARD, backward);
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
        self.state.flags.set(Flags::BACKWARD, backward);
        self.state
            .show(track.steps[usize::from(self.state.index)].frame);
    }

    /// While no frame is running.
    fn same_end(&self, old: &Timeline<'_>, new: &Timeline<'_>, going_back: bool) -> Spot {
        let rank = old.rank(self.state.index, old.settings.reverse);
        let is_at_end = rank == old.last() && !going_back && !self.state.flags.any(Flags::IN_DELAY);
        let rank = if is_at_end { u16::MAX } else { rank };
        Spot {
            index: new.rank(rank, new.settings.reverse),
            left: self.state.left.get(),
        }
    }

    /// Clips of one length are matched frame by frame, and others by the share of their time that
    /// has passed.
    fn same_phase(&self, old: &Timeline<'_>, new: &Timeline<'_>, backward: bool) -> Spot {
        if old.last() == new.last() {
            let index = new.rank(old.rank(self.state.index, self.is_backward()), backward);
            return self.same_share(old, new, index);
        }
        let elapsed = time::portion(self.elapsed(old), new.total, old.total);
        let rank = new.rank_at(elapsed, backward);
        Spot {
            index: new.rank(rank, backward),
            left: new.time_to(rank + 1, backward).saturating_sub(elapsed),
        }
    }

    /// The same phase, moved as far as it takes to repeat or skip no marker.
    fn past_same_cues(&self, old: &Timeline<'_>, new: &Timeline<'_>, going_back: bool) -> Spot {
        let in_phase = self.same_phase(old, new, going_back != new.settings.reverse);
        let rank = old.rank(self.state.index, old.settings.reverse);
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
        } else if matched == i32::from(wanted) {
            in_phase
        } else {
            self.same_share(old, new, index)
        }
    }

    /// With as large a share of its time left as the running frame has.
    fn same_share(&self, old: &Timeline<'_>, new: &Timeline<'_>, index: u16) -> Spot {
        let whole = old.frame_time(self.state.index);
        let left = time::portion(
            new.frame_time(index),
            self.state.left.get().min(whole),
            whole,
        );
        Spot { index, left }
    }
}
