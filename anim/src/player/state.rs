//! The part of a player that updates change.

use super::retiming::Retiming;
use crate::{ClipId, Event, EventKind, Frame, MarkerId};
use core::time::Duration;

/// The order of the fields lets neighbours be read and written as one.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub(super) struct State {
    /// Real nanoseconds until the delay, frame or repeat delay is over. Time scales are applied
    /// when a wait begins, so that an update only subtracts.
    pub(super) left: Countdown,
    /// The id's bits, or zeros.
    pub(super) clip_bytes: [u8; 6],
    pub(super) index: u16,
    pub(super) repeats: u32,
    /// The picture, as two fields because a `Frame` has padding.
    pub(super) number: u32,
    pub(super) sheet: u16,
    /// How many entries of the extras' backlog, and then of their chain, are used up.
    pub(super) cursor: u16,
    pub(super) flags: Flags,
    /// How many of this frame's markers are still to be reported.
    pub(super) markers_owed: u8,
    /// The stop that is planned, as two fields because a `Stop` has padding.
    pub(super) stop_kind: Option<StopKind>,
    /// Its nanoseconds, repeats or index, or else 0.
    pub(super) stop_value: u64,
    /// For the fast path, which fills it in. Every other change to the player clears it.
    pub(super) retiming: Retiming,
    /// Where a call has cut a play short, until its `Stop` or `Restart` event is read.
    pub(super) interrupted_at: Option<Place>,
}

/// Nanoseconds, and in the sign bit whether an update has more to do than count them down. One
/// comparison thus tests both.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Countdown(i64);

impl Countdown {
    /// Closed, until `Player::settle` finds that it can be open.
    pub(super) fn new(nanos: u64) -> Self {
        Self(nanos.cast_signed() | i64::MIN)
    }

    #[inline]
    pub(super) fn open(nanos: u64) -> Self {
        Self(nanos.cast_signed())
    }

    #[inline]
    pub(super) fn get(self) -> u64 {
        (self.0 & i64::MAX).cast_unsigned()
    }

    pub(super) fn set_open(&mut self, open: bool) {
        *self = if open {
            Self::open(self.get())
        } else {
            Self::new(self.get())
        };
    }

    /// Counts down if it is open and will not run out.
    #[inline]
    pub(super) fn take(&mut self, nanos: i64) -> bool {
        let within = nanos < self.0;
        if within {
            self.0 -= nanos;
        }
        within
    }

    /// By how much `nanos` is longer. If it is closed, that is more than any wait.
    #[inline]
    pub(super) fn overrun(self, nanos: i64) -> u64 {
        nanos.wrapping_sub(self.0).cast_unsigned()
    }
}

impl Default for Countdown {
    fn default() -> Self {
        Self::new(0)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Flags(u16);

impl Flags {
    /// A clip has been started and has not ended.
    pub(super) const ACTIVE: u16 = 1;
    /// The wait is the delay before the first frame.
    pub(super) const IN_DELAY: u16 = 1 << 1;
    /// The wait is the repeat delay.
    pub(super) const IN_GAP: u16 = 1 << 2;
    pub(super) const PAUSED: u16 = 1 << 3;
    pub(super) const BACKWARD: u16 = 1 << 4;
    /// A yoyo has turned, and its pass is over at the next end.
    pub(super) const RETURNING: u16 = 1 << 5;
    pub(super) const HIDDEN: u16 = 1 << 6;
    /// There is a picture.
    pub(super) const SHOWN: u16 = 1 << 7;

    pub(super) const OWES_START: u16 = 1 << 8;
    pub(super) const OWES_UPDATE: u16 = 1 << 9;
    pub(super) const OWES_REPEAT: u16 = 1 << 10;
    pub(super) const OWES: u16 = Self::OWES_START | Self::OWES_UPDATE | Self::OWES_REPEAT;

    /// An update has nothing to do. `Player::settle` derives it from the rest.
    pub(super) const RESTING: u16 = 1 << 11;

    /// It is running, with no events unread, no delay and no stop planned. `Player::settle` derives
    /// this too.
    pub(super) const ONLY_FRAMES_DUE: u16 = 1 << 12;

    /// The extras may hold something that is not used up. Without it they are not even read: in a
    /// crowd that is a cache miss.
    pub(super) const HAS_EXTRAS: u16 = 1 << 13;

    /// The event for `State::interrupted_at` is a `Restart`, and not a `Stop`.
    pub(super) const RESTARTED: u16 = 1 << 14;

    /// What no longer applies once a clip ends or starts over.
    pub(super) const RUN: u16 = Self::ACTIVE | Self::IN_DELAY | Self::IN_GAP | Self::PAUSED;

    #[inline]
    pub(super) fn any(self, mask: u16) -> bool {
        self.0 & mask != 0
    }

    #[inline]
    pub(super) fn set(&mut self, mask: u16, on: bool) {
        self.0 = if on { self.0 | mask } else { self.0 & !mask };
    }
}

/// A stop planned for later.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub(super) enum Stop {
    /// Real time, like `State::left`.
    AfterNanos(u64),
    AfterRepeats(u32),
    OnIndex(u16),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StopKind {
    AfterNanos,
    AfterRepeats,
    OnIndex,
}

/// A position in a clip.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place {
    clip: ClipId,
    index: u16,
}

impl State {
    #[inline]
    pub(super) fn clip(&self) -> Option<ClipId> {
        ClipId::from_bits(self.clip_bits())
    }

    #[inline]
    pub(super) fn has_clip(&self, clip: ClipId) -> bool {
        self.clip_bits() == clip.to_bits()
    }

    pub(super) fn set_clip(&mut self, clip: ClipId) {
        self.clip_bytes
            .copy_from_slice(&clip.to_bits().to_le_bytes()[..6]);
    }

    /// The clip's id, or 0. Taking the index along makes it one read.
    #[inline]
    pub(super) fn clip_bits(&self) -> u64 {
        let mut bytes = [0; 8];
        bytes[..6].copy_from_slice(&self.clip_bytes);
        bytes[6..].copy_from_slice(&self.index.to_le_bytes());
        u64::from_le_bytes(bytes) & ((1 << 48) - 1)
    }

    pub(super) fn stop(&self) -> Option<Stop> {
        Some(match self.stop_kind? {
            StopKind::AfterNanos => Stop::AfterNanos(self.stop_value),
            StopKind::AfterRepeats => Stop::AfterRepeats(self.stop_value.try_into().ok()?),
            StopKind::OnIndex => Stop::OnIndex(self.stop_value.try_into().ok()?),
        })
    }

    pub(super) fn set_stop(&mut self, stop: Stop) {
        let (kind, value) = match stop {
            Stop::AfterNanos(nanos) => (StopKind::AfterNanos, nanos),
            Stop::AfterRepeats(count) => (StopKind::AfterRepeats, count.into()),
            Stop::OnIndex(index) => (StopKind::OnIndex, index.into()),
        };
        self.stop_kind = Some(kind);
        self.stop_value = value;
    }

    pub(super) fn cancel_stop(&mut self) {
        self.stop_kind = None;
        self.stop_value = 0;
    }

    /// The time until a stop that is planned by time.
    pub(super) fn timer(&self) -> Option<u64> {
        (self.stop_kind == Some(StopKind::AfterNanos)).then_some(self.stop_value)
    }

    pub(super) fn interruption_event(&self) -> Option<Event> {
        let Place { clip, index } = self.interrupted_at?;
        let kind = if self.flags.any(Flags::RESTARTED) {
            EventKind::Restart
        } else {
            EventKind::Stop
        };
        Some(Event {
            kind,
            clip,
            index: index.into(),
        })
    }

    pub(super) fn take_interruption_event(&mut self) -> Option<Event> {
        let event = self.interruption_event()?;
        self.interrupted_at = None;
        self.flags.set(Flags::RESTARTED, false);
        Some(event)
    }

    pub(super) fn place(&self) -> Option<Place> {
        Some(Place {
            clip: self.clip()?,
            index: self.index,
        })
    }

    /// An event at the current position.
    pub(super) fn event(&self, kind: EventKind) -> Option<Event> {
        Some(Event {
            kind,
            clip: self.clip()?,
            index: self.index.into(),
        })
    }

    pub(super) fn owe_markers(&mut self, markers: &[MarkerId]) {
        self.markers_owed = u8::try_from(markers.len()).unwrap_or(u8::MAX);
    }

    pub(super) fn show(&mut self, frame: Frame) {
        self.number = frame.number;
        self.sheet = frame.sheet;
        self.flags.set(Flags::SHOWN, true);
    }

    /// Without what depends on how events are held, for comparing.
    pub(super) fn essence(mut self) -> Self {
        self.take_interruption_event();
        self.cursor = 0;
        self.retiming = Retiming::Unknown;
        self.flags.set(
            Flags::OWES | Flags::RESTING | Flags::ONLY_FRAMES_DUE | Flags::HAS_EXTRAS,
            false,
        );
        self.left.set_open(false);
        self
    }
}

/// A `dt` too long for this is also longer than any two waits, so the fast path does not take it.
#[inline]
pub(super) fn saturated(dt: Duration) -> i64 {
    i64::try_from(dt.as_nanos()).unwrap_or(i64::MAX)
}
