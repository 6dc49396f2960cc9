//! What happened to a player.

use crate::{ClipId, Frame, Library, MarkerId};

/// Something that happened to a player. It borrows nothing, so it can be kept or sent anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The clip that it happened to.
    pub clip: ClipId,
    /// The position in that clip at that moment, from 0.
    pub index: usize,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum EventKind {
    /// The delay is over and the first frame is shown.
    Start,
    /// A later frame was entered, even if its picture is the same.
    Update,
    /// A new pass began. It follows the `Update` of that pass's first frame.
    Repeat,
    /// A frame with this marker was entered. It follows the frame's `Start`, `Update` or `Repeat`.
    Marker(MarkerId),
    /// The clip was sent back to its beginning from this position.
    Restart,
    /// The clip was stopped, or gave way to another, before it completed.
    Stop,
    /// The final frame has had its full time.
    Complete,
    /// Events were cut off here, at [`EVENTS_PER_UPDATE`](crate::limits::EVENTS_PER_UPDATE) or
    /// [`WAITING_EVENTS`](crate::limits::WAITING_EVENTS). The player itself missed nothing.
    CutOff,
    /// A [marker range](crate::Clip::marker_range) was entered. It follows the `Start` or `Update`
    /// of that frame. Only an [`Animator`](crate::Animator) reports ranges.
    RangeStart(MarkerId),
    /// A marker range was left. It follows the `Update`, `Complete`, `Stop` or `Restart` that left it.
    RangeEnd(MarkerId),
}

impl Event {
    /// Whether it is the marker with this name.
    #[must_use]
    pub fn is_marker(&self, name: &str) -> bool {
        matches!(self.kind, EventKind::Marker(id) if id == MarkerId::of(name))
    }

    /// The marker's name, if it is a marker and the library still has it.
    #[must_use]
    pub fn marker<'a>(&self, library: &'a Library) -> Option<&'a str> {
        let mut markers = library.get(self.clip)?.markers();
        markers
            .find(|&(index, name)| index == self.index && self.is_marker(name))
            .map(|(_, name)| name)
    }

    /// The picture at its position, if the library still has it.
    #[must_use]
    pub fn frame(&self, library: &Library) -> Option<Frame> {
        library.get(self.clip)?.frames().get(self.index).copied()
    }
}
