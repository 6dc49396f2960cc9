//! What the game can tell a player.

use super::{
    data::Player,
    state::{Countdown, Flags, Stop},
    timeline::Timeline,
};
use crate::{
    ClipFault, Error, Library, Overrides, Play, Repeat, limits,
    play::Start,
    time::{self, Scale, Speed},
};
use core::time::Duration;

/// Starting clips.
impl Player {
    /// Starts a clip from its beginning, by key, by id or as a [`Play`]. A clip that is running or
    /// paused is stopped, and the chain is emptied.
    ///
    /// # Errors
    /// If the library has no such clip, or the play's overrides are not playable. The player then
    /// carries on as it was.
    pub fn play<'a>(&mut self, library: &Library, play: impl Into<Play<'a>>) -> Result<(), Error> {
        self.start(library, &play.into(), Duration::ZERO)
    }

    /// As [`play`](Self::play), against the clip's own direction.
    ///
    /// # Errors
    /// As [`play`](Self::play).
    pub fn play_reverse<'a>(
        &mut self,
        library: &Library,
        play: impl Into<Play<'a>>,
    ) -> Result<(), Error> {
        self.play(library, play.into().reverse(true))
    }

    /// Plays a clip unless it is already the current one, whether that is running, paused or over.
    /// This is the call to make on every frame.
    ///
    /// # Errors
    /// As [`play`](Self::play).
    #[inline]
    pub fn play_unless_current<'a>(
        &mut self,
        library: &Library,
        play: impl Into<Play<'a>>,
    ) -> Result<(), Error> {
        let play = play.into();
        if self.state.has_clip(play.clip.id) {
            Ok(())
        } else {
            self.play(library, play)
        }
    }

    /// Plays a clip unless it is playing now, in either direction. One that is over starts again.
    ///
    /// # Errors
    /// As [`play`](Self::play).
    pub fn play_unless_playing<'a>(
        &mut self,
        library: &Library,
        play: impl Into<Play<'a>>,
    ) -> Result<(), Error> {
        if self.is_playing() {
            self.play_unless_current(library, play)
        } else {
            self.play(library, play)
        }
    }

    /// Adds a clip to the end of the chain, whose first clip plays as soon as the current one
    /// completes or is stopped. With no clip running or paused, it plays at once.
    ///
    /// # Errors
    /// As [`play`](Self::play), or if the chain is full.
    pub fn chain<'a>(&mut self, library: &Library, play: impl Into<Play<'a>>) -> Result<(), Error> {
        let play = play.into();
        if !self.is_active() {
            return self.play(library, play);
        }
        self.check_room(library, &play)?;
        self.edit().chain.push_back(play.request);
        Ok(())
    }

    /// Empties the chain.
    pub fn clear_chain(&mut self) {
        if self.queue().next().is_some() {
            self.edit().chain.clear();
        }
    }

    /// Puts a clip at the front of the chain and calls [`stop_after_repeat`](Self::stop_after_repeat).
    /// With no clip running or paused, it plays at once.
    ///
    /// # Errors
    /// As [`chain`](Self::chain).
    pub fn play_after_repeat<'a>(
        &mut self,
        library: &Library,
        play: impl Into<Play<'a>>,
        repeats: u32,
    ) -> Result<(), Error> {
        self.play_after(
            library,
            &play.into(),
            Stop::AfterRepeats(repeats),
            Duration::ZERO,
        )
    }

    /// Puts a clip at the front of the chain and calls [`stop_after_delay`](Self::stop_after_delay).
    /// With no clip running or paused, it plays at once with `delay` added to its own.
    ///
    /// # Errors
    /// As [`chain`](Self::chain).
    pub fn play_after_delay<'a>(
        &mut self,
        library: &Library,
        play: impl Into<Play<'a>>,
        delay: Duration,
    ) -> Result<(), Error> {
        self.play_after(library, &play.into(), self.stop_after(delay), delay)
    }

    /// Sends the current clip back to its beginning, in its own direction, even if it is over. It
    /// keeps its overrides, and the repeats that it has left unless `reset_repeats`.
    ///
    /// The events are `Restart` and `Update`; or with `include_delay`, `Restart` and later `Start`.
    ///
    /// # Errors
    /// If there is no current clip, or the library does not have it.
    pub fn restart(
        &mut self,
        library: &Library,
        include_delay: bool,
        reset_repeats: bool,
    ) -> Result<(), Error> {
        let line = self.current(library)?;
        self.file_held(library);
        let place = self.state.place();
        if reset_repeats {
            self.state.repeats = line.settings.repeat.count();
        }
        self.rewind(&line, line.settings.reverse);
        if include_delay {
            self.state.show(line.step(self.state.index).frame);
            self.start_after(&line, line.settings.delay);
        } else {
            self.enter(&line, self.state.index, Flags::OWES_UPDATE);
            self.set_visible(self.is_visible() || line.settings.show_on_start);
        }
        self.state.interrupted_at = place;
        self.state.flags.set(Flags::RESTARTED, place.is_some());
        self.settle();
        Ok(())
    }

    fn start(&mut self, library: &Library, play: &Play<'_>, wait: Duration) -> Result<(), Error> {
        let (track, request) = (play.check(library)?, &play.request);
        self.file_held(library);
        let stopped = self.state.place().filter(|_| self.is_active());
        let phase = if request.start == Start::KeepPhase {
            self.phase(library)
        } else {
            None
        };
        self.clear_chain();
        if *self.overrides() != request.overrides {
            self.edit().overrides = request.overrides;
        }
        self.begin(track, request, phase, wait);
        self.state.interrupted_at = stopped;
        self.settle();
        Ok(())
    }

    fn play_after(
        &mut self,
        library: &Library,
        play: &Play<'_>,
        stop: Stop,
        wait: Duration,
    ) -> Result<(), Error> {
        if !self.is_active() {
            return self.start(library, play, wait);
        }
        self.check_room(library, play)?;
        self.edit().chain.push_front(play.request);
        self.plan(stop);
        Ok(())
    }

    fn check_room(&self, library: &Library, play: &Play<'_>) -> Result<(), Error> {
        play.check(library)?;
        if self.queue().nth(limits::CHAIN - 1).is_some() {
            Err(Error::ChainFull)
        } else {
            Ok(())
        }
    }

    fn current<'a>(&self, library: &'a Library) -> Result<Timeline<'a>, Error> {
        Ok(self.timeline_of(library.find(self.clip().ok_or(Error::NoClip)?.into())?))
    }
}

/// Stopping and pausing. With no clip running or paused, these do nothing. A planned stop takes the
/// place of an earlier one, and starting a clip cancels it.
impl Player {
    /// Stops on the current frame, and plays the first clip of the chain.
    pub fn stop(&mut self, library: &Library) {
        if let Some(place) = self.state.place().filter(|_| self.is_active()) {
            self.file_held(library);
            self.end(library);
            self.state.interrupted_at = Some(place);
            self.settle();
        }
    }

    /// Stops after this much time, which obeys the time scale. If a frame ends at the same instant,
    /// the stop wins.
    pub fn stop_after_delay(&mut self, delay: Duration) {
        self.plan(self.stop_after(delay));
    }

    /// Allows so many more repeats, and stops at the end of that pass. A clip that has no more than
    /// that left completes as usual.
    pub fn stop_after_repeat(&mut self, repeats: u32) {
        self.plan(Stop::AfterRepeats(repeats));
    }

    /// Stops on next entering this position in the clip.
    ///
    /// # Errors
    /// If there is no current clip in the library, or it has no such position.
    pub fn stop_on_index(&mut self, library: &Library, index: usize) -> Result<(), Error> {
        let index = checked_index(&self.current(library)?, index)?;
        self.plan(Stop::OnIndex(index));
        Ok(())
    }

    /// Freezes every timer.
    pub fn pause(&mut self) {
        self.state.flags.set(Flags::PAUSED, self.is_active());
        self.settle();
    }

    /// Carries on after [`pause`](Self::pause).
    pub fn resume(&mut self) {
        self.state.flags.set(Flags::PAUSED, false);
        self.settle();
    }

    fn stop_after(&self, delay: Duration) -> Stop {
        Stop::AfterNanos(self.speed().real(time::nanos(delay)))
    }

    fn plan(&mut self, stop: Stop) {
        if self.is_active() {
            self.state.set_stop(stop);
            self.settle();
        }
    }
}

/// Changing the current play.
impl Player {
    /// Overrides more of the clip's settings for the rest of this play. The running frame keeps the
    /// share of its time that it has left, and a `repeat` counts from this pass.
    ///
    /// # Errors
    /// If there is no current clip in the library, or the overrides are not playable.
    pub fn adjust(&mut self, library: &Library, overrides: Overrides) -> Result<(), Error> {
        let old = self.current(library)?;
        overrides
            .check()
            .map_err(|fault| old.track.clip.error(fault))?;
        let (speed, left) = (self.speed(), self.state.left.get());
        let merged = overrides.or(self.overrides());
        self.edit().overrides = merged;
        self.change_speed(speed);

        let new = self.timeline_of(old.track);
        let state = &mut self.state;
        let rewait = |old: Duration, new_wait: Duration| {
            time::clamp(
                (state.left.get() + new.real(new_wait))
                    .saturating_sub(new.real(old))
                    .into(),
            )
        };
        let in_delay = state.flags.any(Flags::IN_DELAY);
        state.left = Countdown::new(if in_delay {
            rewait(old.settings.delay, new.settings.delay)
        } else if state.flags.any(Flags::IN_GAP) {
            rewait(old.settings.repeat_delay, new.settings.repeat_delay)
        } else {
            time::portion(
                left,
                new.frame_time(state.index),
                old.frame_time(state.index),
            )
        });
        if let Some(repeat) = overrides.repeat {
            state.repeats = repeat.count();
        }
        if !old.settings.yoyo {
            state.flags.set(Flags::RETURNING, false);
        }
        if in_delay && new.settings.show_before_delay {
            state.show(new.step(state.index).frame);
        }
        if !in_delay && overrides.show_on_start == Some(true) {
            self.set_visible(true);
        }
        self.settle();
        Ok(())
    }

    /// Turns around, and keeps the time spent in the current frame. A yoyo retraces its steps.
    pub fn reverse(&mut self) {
        if self.is_active() {
            self.head(!self.is_backward(), !self.state.flags.any(Flags::RETURNING));
            self.settle();
        }
    }

    /// Sets how many passes follow this one.
    pub fn set_repeat(&mut self, repeat: Repeat) {
        self.state.repeats = repeat.count();
    }

    /// Multiplies the time that passes for this and all later clips, to the nearest millionth.
    /// 0 freezes them.
    ///
    /// # Errors
    /// If the scale is NaN, negative or above [`limits::TIME_SCALE`].
    pub fn set_time_scale(&mut self, scale: impl Into<f64>) -> Result<(), Error> {
        let factor = scale.into();
        let scale = Scale::new(factor).ok_or(Error::TimeScale(factor))?;
        if scale != self.scale() {
            let speed = self.speed();
            self.edit().scale = scale;
            self.change_speed(speed);
            self.settle();
        }
        Ok(())
    }

    /// Calls [`set_index`](Self::set_index) with the nearest frame, where 0 is the first and 1 the
    /// last in the direction of travel.
    ///
    /// # Errors
    /// If there is no current clip in the library, or `progress` is not from 0 to 1.
    pub fn set_progress(
        &mut self,
        library: &Library,
        progress: impl Into<f64>,
    ) -> Result<(), Error> {
        let progress = progress.into();
        if !(0.0..=1.0).contains(&progress) {
            return Err(Error::Progress(progress));
        }
        let along = if self.is_backward() {
            1.0 - progress
        } else {
            progress
        };
        let index = time::round(along * f64::from(self.current(library)?.last()));
        self.set_index(library, usize::try_from(index).unwrap_or(usize::MAX))
    }

    /// Goes to the start of this position in the clip, with an `Update`, also when paused or over.
    /// During the delay it only changes where the clip will start.
    ///
    /// # Errors
    /// If there is no current clip in the library, or it has no such position.
    pub fn set_index(&mut self, library: &Library, index: usize) -> Result<(), Error> {
        let line = self.current(library)?;
        let index = checked_index(&line, index)?;
        self.file_held(library);
        if self.state.flags.any(Flags::IN_DELAY) {
            self.state.index = index;
            self.refresh(library);
        } else {
            self.enter(&line, index, Flags::OWES_UPDATE);
        }
        self.settle();
        Ok(())
    }

    /// Shows or hides the sprite. Time passes either way.
    pub fn set_visible(&mut self, visible: bool) {
        self.state.flags.set(Flags::HIDDEN, !visible);
    }

    /// Catches up with a library that has changed, as after a hot reload: reads the picture again,
    /// moves back within a clip that got shorter, and stops if the clip is gone.
    ///
    /// Updates do the same when a frame ends. This does it now, and also when paused or over.
    pub fn refresh(&mut self, library: &Library) {
        let Some(line) = self.timeline(library) else {
            return self.stop(library);
        };
        if self.state.index > line.last() {
            self.file_held(library);
            self.state.index = line.last();
        }
        let state = &mut self.state;
        if !state.flags.any(Flags::IN_DELAY) || line.settings.show_before_delay {
            state.show(line.step(state.index).frame);
        }
        if !state.flags.any(Flags::IN_DELAY | Flags::IN_GAP) {
            state.left = Countdown::new(state.left.get().min(line.frame_time(state.index)));
        }
        self.settle();
    }

    /// Sets or takes away the current play's own time scale.
    pub(crate) fn set_play_scale(&mut self, scale: Option<Scale>) {
        let factor = scale.map(Scale::factor);
        if factor != self.overrides().time_scale {
            let speed = self.speed();
            self.edit().overrides.time_scale = factor;
            self.change_speed(speed);
            self.settle();
        }
    }

    /// Converts the running waits, which were timed at the speed `before`.
    fn change_speed(&mut self, before: Speed) {
        let speed = self.speed();
        self.state.left = Countdown::new(speed.convert(self.state.left.get(), before));
        if let Some(timer) = self.state.timer() {
            self.state
                .set_stop(Stop::AfterNanos(speed.convert(timer, before)));
        }
    }
}

fn checked_index(line: &Timeline<'_>, index: usize) -> Result<u16, Error> {
    let fault = ClipFault::NoSuchIndex {
        index,
        frames: line.track.steps.len(),
    };
    u16::try_from(index)
        .ok()
        .filter(|&index| index <= line.last())
        .ok_or_else(|| line.track.clip.error(fault))
}
