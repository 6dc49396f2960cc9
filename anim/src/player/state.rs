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
    pub(super) interruption: Interruption,
    /// For the fast path, which fills it in. Every other change to the player clears it.
    pub(super) retiming: Retiming,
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

/// What cuts a play short: one that a call has just made, whose event is unread, or one that is
/// planned. There is never both, since such a call cancels the plan.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Interruption {
    #[default]
    None,
    Stopped(Unaligned<(ClipId, u16)>),
    Restarted(Unaligned<(ClipId, u16)>),
    StopAfterNanos(Unaligned<u64>),
    StopAfterRepeats(Unaligned<u32>),
    StopOnIndex(Unaligned<u16>),
}

/// Keeps a player at 56 bytes, where the padding of an `Interruption` would make it 64.
#[derive(Clone, Copy, PartialEq)]
#[repr(C, packed)]
pub(super) struct Unaligned<T: Copy>(pub(super) T);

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
        match self.interruption {
            Interruption::StopAfterNanos(nanos) => Some(Stop::AfterNanos(nanos.0)),
            Interruption::StopAfterRepeats(count) => Some(Stop::AfterRepeats(count.0)),
            Interruption::StopOnIndex(index) => Some(Stop::OnIndex(index.0)),
            _ => None,
        }
    }

    pub(super) fn set_stop(&mut self, stop: Stop) {
        self.interruption = match stop {
            Stop::AfterNanos(nanos) => Interruption::StopAfterNanos(Unaligned(nanos)),
            Stop::AfterRepeats(count) => Interruption::StopAfterRepeats(Unaligned(count)),
            Stop::OnIndex(index) => Interruption::StopOnIndex(Unaligned(index)),
        };
    }

    /// The time until a stop that is planned by time.
    pub(super) fn timer(&self) -> Option<u64> {
        match self.interruption {
            Interruption::StopAfterNanos(nanos) => Some(nanos.0),
            _ => None,
        }
    }

    pub(super) fn interruption_event(&self) -> Option<Event> {
        let (kind, (clip, index)) = match self.interruption {
            Interruption::Stopped(place) => (EventKind::Stop, place.0),
            Interruption::Restarted(place) => (EventKind::Restart, place.0),
            _ => return None,
        };
        Some(Event {
            kind,
            clip,
            index: index.into(),
        })
    }

    pub(super) fn take_interruption_event(&mut self) -> Option<Event> {
        self.interruption_event()
            .inspect(|_| self.interruption = Interruption::None)
    }

    pub(super) fn place(&self) -> Option<Unaligned<(ClipId, u16)>> {
        Some(Unaligned((self.clip()?, self.index)))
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
