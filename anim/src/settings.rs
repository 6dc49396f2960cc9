//! How a clip is played, and what one play can change about that.

use crate::{ClipFault, time};
use core::time::Duration;

/// How many passes follow the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Repeat {
    /// So many more: `Times(2)` plays three passes. `Times(u32::MAX)` is `Forever`.
    Times(u32),
    /// Until it is stopped.
    Forever,
}

impl Repeat {
    /// One pass only, which is the default.
    pub const NEVER: Self = Self::Times(0);

    pub(crate) const ENDLESS: u32 = u32::MAX;

    pub(crate) fn count(self) -> u32 {
        match self {
            Self::Times(count) => count,
            Self::Forever => Self::ENDLESS,
        }
    }

    pub(crate) fn from_count(count: u32) -> Self {
        if count == Self::ENDLESS {
            Self::Forever
        } else {
            Self::Times(count)
        }
    }
}

/// How fast the frames follow each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Pace {
    /// Frames a second.
    FrameRate(f64),
    /// The time from the start of the first frame to the end of the last.
    Duration(Duration),
}

impl Pace {
    /// Keeps 15 digits, which any JSON reader gives back unchanged.
    #[expect(clippy::cast_precision_loss, reason = "the value is below 2^53")]
    pub(crate) fn frame_rate(rate: f64) -> Self {
        let usual = (1e-3..1e3).contains(&rate);
        Self::FrameRate(if usual {
            time::round(rate * 1e12) as f64 / 1e12
        } else {
            rate
        })
    }

    /// Nanoseconds for so many frames. Rounding the sum, not each frame, keeps a loop from drifting.
    #[inline]
    pub(crate) fn total(self, frames: u16) -> u64 {
        match self {
            Self::FrameRate(rate) => time::round(f64::from(frames) * 1e9 / rate).min(time::LONGEST),
            Self::Duration(duration) => time::nanos(duration),
        }
    }

    pub(crate) fn check(self) -> Result<(), ClipFault> {
        match self {
            Self::FrameRate(rate) if !(rate.is_finite() && rate > 0.0) => {
                Err(ClipFault::FrameRate(rate))
            }
            _ => Ok(()),
        }
    }
}

/// A clip's settings, for reading. The methods of [`Clip`](crate::Clip) set them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(
    clippy::struct_excessive_bools,
    reason = "they are independent switches"
)]
pub struct Settings {
    /// Times the frames that have no time of their own.
    pub pace: Pace,
    /// How many passes follow the first.
    pub repeat: Repeat,
    /// How much longer the end frame is held between passes.
    pub repeat_delay: Duration,
    /// The wait before the first frame.
    pub delay: Duration,
    /// Whether a pass goes there and back.
    pub yoyo: bool,
    /// Whether the last pass of a yoyo ends where it would turn back.
    pub end_at_turn: bool,
    /// Whether the clip starts at its last frame and goes down.
    pub reverse: bool,
    /// Whether the first frame is shown during the delay.
    pub show_before_delay: bool,
    /// Whether the sprite is made visible at the start.
    pub show_on_start: bool,
    /// Whether the sprite is hidden on completion.
    pub hide_on_complete: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            pace: Pace::FrameRate(24.0),
            repeat: Repeat::NEVER,
            repeat_delay: Duration::ZERO,
            delay: Duration::ZERO,
            yoyo: false,
            end_at_turn: false,
            reverse: false,
            show_before_delay: false,
            show_on_start: false,
            hide_on_complete: false,
        }
    }
}

/// Changes to a clip's settings for one play, for [`Player::adjust`](crate::Player::adjust).
///
/// A frame rate here times every frame, also those with a time of their own. A duration stretches
/// all frame times alike, and so keeps their rhythm.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default)
)]
pub struct Overrides {
    pub(crate) pace: Option<Pace>,
    pub(crate) repeat: Option<Repeat>,
    pub(crate) repeat_delay: Option<Duration>,
    pub(crate) delay: Option<Duration>,
    pub(crate) yoyo: Option<bool>,
    pub(crate) show_before_delay: Option<bool>,
    pub(crate) show_on_start: Option<bool>,
    pub(crate) hide_on_complete: Option<bool>,
    pub(crate) time_scale: Option<f64>,
}

/// The builder methods that a clip, a play and overrides share. The argument is the path from
/// `self` to the struct that holds the fields, plain or as options.
macro_rules! setters {
    ($($holder:ident).*) => {
        /// Frames a second; a clip's default is 24. Takes the place of `duration`.
        #[must_use]
        pub fn frame_rate(mut self, rate: impl Into<f64>) -> Self {
            self$(.$holder)*.pace = $crate::Pace::frame_rate(rate.into()).into();
            self
        }

        /// The time from the start of the first frame to the end of the last. Takes the place of
        /// `frame_rate`.
        #[must_use]
        pub fn duration(mut self, duration: core::time::Duration) -> Self {
            self$(.$holder)*.pace = $crate::Pace::Duration(duration).into();
            self
        }

        $crate::settings::setters! { @each [$($holder).*]
            /// How many passes follow the first.
            repeat: $crate::Repeat,
            /// Holds the end frame this much longer between passes, but not after the last.
            repeat_delay: core::time::Duration,
            /// Waits this long before the first frame.
            delay: core::time::Duration,
            /// Makes a pass go there and back, without doubling either end.
            yoyo: bool,
            /// Shows the first frame during the delay, in place of the previous picture.
            show_before_delay: bool,
            /// Makes the sprite visible when the clip starts.
            show_on_start: bool,
            /// Hides the sprite when the clip completes, but not when it is stopped.
            hide_on_complete: bool,
        }
    };
    (@each $holder:tt $($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        $($crate::settings::setters! { @one $holder $(#[$doc])* $name: $type })*
    };
    (@one [$($holder:ident).*] $(#[$doc:meta])* $name:ident: $type:ty) => {
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self, $name: $type) -> Self {
            self$(.$holder)*.$name = $name.into();
            self
        }
    };
}
pub(crate) use setters;

impl Overrides {
    pub(crate) const NONE: Self = Self {
        pace: None,
        repeat: None,
        repeat_delay: None,
        delay: None,
        yoyo: None,
        show_before_delay: None,
        show_on_start: None,
        hide_on_complete: None,
        time_scale: None,
    };

    /// No changes.
    #[must_use]
    pub const fn new() -> Self {
        Self::NONE
    }

    setters!();

    /// Speeds up or slows down this play, on top of the player's own time scale.
    #[must_use]
    pub fn time_scale(mut self, scale: impl Into<f64>) -> Self {
        let scale = scale.into();
        self.time_scale = Some(time::Scale::new(scale).map_or(scale, time::Scale::factor));
        self
    }

    #[inline]
    pub(crate) fn scale(&self) -> time::Scale {
        self.time_scale
            .and_then(time::Scale::new)
            .unwrap_or_default()
    }

    pub(crate) fn check(&self) -> Result<(), ClipFault> {
        if let Some(pace) = self.pace {
            pace.check()?;
            if pace.total(1) == 0 {
                return Err(ClipFault::NoTime);
            }
        }
        match self.time_scale {
            Some(scale) if time::Scale::new(scale).is_none() => Err(ClipFault::TimeScale(scale)),
            _ => Ok(()),
        }
    }

    /// These overrides, and those of `older` where these say nothing.
    pub(crate) fn or(&self, older: &Self) -> Self {
        Self {
            pace: self.pace.or(older.pace),
            repeat: self.repeat.or(older.repeat),
            repeat_delay: self.repeat_delay.or(older.repeat_delay),
            delay: self.delay.or(older.delay),
            yoyo: self.yoyo.or(older.yoyo),
            show_before_delay: self.show_before_delay.or(older.show_before_delay),
            show_on_start: self.show_on_start.or(older.show_on_start),
            hide_on_complete: self.hide_on_complete.or(older.hide_on_complete),
            time_scale: self.time_scale.or(older.time_scale),
        }
    }

    #[inline]
    pub(crate) fn apply(&self, clip: &Settings) -> Settings {
        Settings {
            pace: self.pace.unwrap_or(clip.pace),
            repeat: self.repeat.unwrap_or(clip.repeat),
            repeat_delay: self.repeat_delay.unwrap_or(clip.repeat_delay),
            delay: self.delay.unwrap_or(clip.delay),
            yoyo: self.yoyo.unwrap_or(clip.yoyo),
            // Half a pass is part of the clip's own count of passes.
            end_at_turn: clip.end_at_turn && self.repeat.is_none() && self.yoyo.is_none(),
            reverse: clip.reverse,
            show_before_delay: self.show_before_delay.unwrap_or(clip.show_before_delay),
            show_on_start: self.show_on_start.unwrap_or(clip.show_on_start),
            hide_on_complete: self.hide_on_complete.unwrap_or(clip.hide_on_complete),
        }
    }
}
