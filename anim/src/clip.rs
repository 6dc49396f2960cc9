//! The definition of one animation.

use crate::{
    ClipFault, ClipId, Error, Frame, IntoFrame, Settings, limits, settings::setters, time,
};
use alloc::{string::String, vec::Vec};
use core::{ops::RangeInclusive, time::Duration};

/// A named run of frames, and how to play it. [`Library::add`](crate::Library::add) checks it.
///
/// ```
/// use anim::{Clip, Frame, Repeat};
/// use core::time::Duration;
///
/// let walk = Clip::new("walk", 0..=7).frame_rate(10.0).repeat(Repeat::Forever);
/// let blink = Clip::new("blink", [8, 9, 8]).frame_time(0, Duration::from_secs(2));
/// let morph = Clip::new("morph", [Frame::new(0, 8), Frame::new(1, 0)]).marker(1, "flash");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub(crate) key: String,
    pub(crate) frames: Vec<Frame>,
    /// One for each frame.
    pub(crate) own_times: Vec<Option<Duration>>,
    pub(crate) markers: Vec<(usize, String)>,
    ranges: Vec<(RangeInclusive<usize>, String)>,
    pub(crate) settings: Settings,
    /// The first mistake made while building, kept so that the builder needs no `Result`.
    fault: Option<ClipFault>,
}

impl Clip {
    /// A clip that plays these frames once, at 24 frames a second.
    #[must_use]
    pub fn new(key: impl Into<String>, frames: impl IntoIterator<Item = impl IntoFrame>) -> Self {
        let mut clip = Self {
            key: key.into(),
            frames: Vec::new(),
            own_times: Vec::new(),
            markers: Vec::new(),
            ranges: Vec::new(),
            settings: Settings::default(),
            fault: None,
        };
        for (index, item) in frames.into_iter().enumerate() {
            if index == limits::CLIP_FRAMES {
                return clip.fail(ClipFault::TooManyFrames);
            }
            let Some(frame) = item.frame() else {
                return clip.fail(ClipFault::FrameNumber { index });
            };
            clip.frames.push(frame);
            clip.own_times.push(item.time());
        }
        clip
    }

    setters!(settings);

    /// Starts at the last frame and goes down.
    #[must_use]
    pub fn reverse(mut self, reverse: bool) -> Self {
        self.settings.reverse = reverse;
        self
    }

    /// Ends the last pass of a yoyo where it would turn back, as Aseprite's ping-pong does with an
    /// odd count. A play that overrides `repeat` or `yoyo` plays whole passes.
    #[must_use]
    pub fn end_at_turn(mut self, end_at_turn: bool) -> Self {
        self.settings.end_at_turn = end_at_turn;
        self
    }

    /// Gives the frame at `index` a time of its own, whatever the clip's frame rate or duration.
    #[must_use]
    pub fn frame_time(mut self, index: usize, time: Duration) -> Self {
        let frames = self.frames.len();
        match self.own_times.get_mut(index) {
            Some(own) => *own = Some(time),
            None => return self.fail(ClipFault::NoSuchIndex { index, frames }),
        }
        self
    }

    /// Gives every frame a time of its own, first to last.
    #[must_use]
    pub fn frame_times(mut self, times: impl IntoIterator<Item = Duration>) -> Self {
        let frames = self.frames.len();
        let times: Vec<_> = times.into_iter().take(frames + 1).map(Some).collect();
        if times.len() != frames {
            return self.fail(ClipFault::TimeCount { frames });
        }
        self.own_times = times;
        self
    }

    /// Names the frame at `index`. Entering it gives an [`EventKind::Marker`](crate::EventKind::Marker).
    #[must_use]
    pub fn marker(mut self, index: usize, name: impl Into<String>) -> Self {
        let frames = self.frames.len();
        if index >= frames {
            return self.fail(ClipFault::NoSuchIndex { index, frames });
        }
        self.markers.push((index, name.into()));
        self
    }

    /// Names a run of frames, such as a hit or cancel window. An [`Animator`](crate::Animator)
    /// reports entering it as [`RangeStart`](crate::EventKind::RangeStart), and leaving it in any
    /// way as [`RangeEnd`](crate::EventKind::RangeEnd). Ranges of one name that touch count as one.
    #[must_use]
    pub fn marker_range(mut self, indices: RangeInclusive<usize>, name: impl Into<String>) -> Self {
        let (frames, index) = (self.frames.len(), *indices.end());
        if indices.is_empty() {
            return self.fail(ClipFault::EmptyRange);
        }
        if index >= frames {
            return self.fail(ClipFault::NoSuchIndex { index, frames });
        }
        self.ranges.push((indices, name.into()));
        self
    }

    /// Moves every frame to this sheet, so that clips from several files can share a library.
    #[must_use]
    pub fn sheet(mut self, sheet: u16) -> Self {
        for frame in &mut self.frames {
            frame.sheet = sheet;
        }
        self
    }

    /// Gives the clip another key.
    #[must_use]
    pub fn rename(mut self, key: impl Into<String>) -> Self {
        self.key = key.into();
        self
    }

    /// The name that it is played by.
    #[must_use]
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The id of its key.
    #[must_use]
    pub fn id(&self) -> ClipId {
        ClipId::of(&self.key)
    }

    /// Its frames, first to last whatever its direction.
    #[must_use]
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Its settings.
    #[must_use]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Each marker's position and name, in the order they were added.
    pub fn markers(&self) -> impl Iterator<Item = (usize, &str)> {
        self.markers
            .iter()
            .map(|(index, name)| (*index, name.as_str()))
    }

    /// Each marker range's positions and name, in the order they were added.
    pub fn marker_ranges(&self) -> impl Iterator<Item = (RangeInclusive<usize>, &str)> {
        self.ranges
            .iter()
            .map(|(indices, name)| (indices.clone(), name.as_str()))
    }

    /// How long each frame is shown, first to last.
    pub fn times(&self) -> impl Iterator<Item = Duration> {
        let count = u16::try_from(self.frames.len()).unwrap_or(u16::MAX);
        let total = self.settings.pace.total(count);
        let start = move |index: u64| time::portion(total, index, count.into());
        let paced = move |index: u64| Duration::from_nanos(start(index + 1) - start(index));
        self.own_times
            .iter()
            .zip(0..)
            .map(move |(own, index)| own.unwrap_or_else(|| paced(index)))
    }

    /// The sum of [`times`](Self::times): one way through the frames, without delays or repeats.
    #[must_use]
    pub fn total_time(&self) -> Duration {
        self.times().fold(Duration::ZERO, Duration::saturating_add)
    }

    fn fail(mut self, fault: ClipFault) -> Self {
        self.fault.get_or_insert(fault);
        self
    }

    pub(crate) fn error(&self, fault: ClipFault) -> Error {
        Error::InvalidClip {
            key: self.key.clone(),
            fault,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.find_fault().map_err(|fault| self.error(fault))
    }

    fn find_fault(&self) -> Result<(), ClipFault> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        if self.frames.is_empty() {
            return Err(ClipFault::Empty);
        }
        self.settings.pace.check()?;
        match time::nanos(self.total_time()) {
            0 => return Err(ClipFault::NoTime),
            time::LONGEST => return Err(ClipFault::TooLong),
            _ => {}
        }
        let markers = self.markers().map(|(index, _)| index..=index);
        let ranges = self.marker_ranges().map(|(indices, _)| indices);
        match first_crowded(markers).or_else(|| first_crowded(ranges)) {
            Some(index) => Err(ClipFault::TooManyMarkers { index }),
            None => Ok(()),
        }
    }
}

/// The first position that is in more of the spans than a frame may have markers.
fn first_crowded(spans: impl Iterator<Item = RangeInclusive<usize>>) -> Option<usize> {
    let (mut starts, mut ends): (Vec<_>, Vec<_>) = spans.map(RangeInclusive::into_inner).unzip();
    starts.sort_unstable();
    ends.sort_unstable();
    let excess = starts.into_iter().skip(limits::FRAME_MARKERS);
    excess
        .zip(ends)
        .find(|(start, end)| start <= end)
        .map(|(start, _)| start)
}
