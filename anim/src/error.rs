//! What a library, an atlas or a player refuses.

use crate::{ClipId, limits};
use alloc::string::String;
use core::fmt;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The library has no clip with this key.
    #[non_exhaustive]
    UnknownKey {
        /// The key that was asked for.
        key: String,
        /// The most similar key, unless the library is empty.
        nearest: Option<String>,
    },
    /// The library has no clip with this id.
    #[non_exhaustive]
    UnknownId {
        /// The id that was asked for.
        id: ClipId,
    },
    /// The library already has a clip with this key.
    #[non_exhaustive]
    DuplicateKey {
        /// The key.
        key: String,
    },
    /// Two keys hash to one [`ClipId`]. For a given pair, the odds are 1 in 10<sup>14</sup>.
    #[non_exhaustive]
    SameId {
        /// The key that was refused.
        key: String,
        /// The key in the library.
        other: String,
    },
    /// A clip, or one play of it, is not playable.
    #[non_exhaustive]
    InvalidClip {
        /// The clip's key.
        key: String,
        /// What is wrong.
        fault: ClipFault,
    },
    /// A clip names a frame that the atlas does not have.
    #[non_exhaustive]
    MissingFrame {
        /// The clip's key.
        key: String,
        /// The frame's name, or its number.
        frame: String,
        /// The most similar name in the atlas.
        nearest: Option<String>,
    },
    /// A clip uses a texture for which no atlas was given.
    #[non_exhaustive]
    MissingTexture {
        /// The clip's key.
        key: String,
        /// The texture's key, or the sheet's number.
        texture: String,
    },
    /// A file's clips would have more than [`limits::FILE_CLIP_FRAMES`] frames once bound.
    TooManyFrames,
    /// A grid has no cells, or more than an atlas can hold.
    #[non_exhaustive]
    InvalidGrid {
        /// How many cells fit in the image.
        cells: u64,
    },
    /// A time scale is NaN, negative or above [`limits::TIME_SCALE`].
    TimeScale(f64),
    /// A progress is not between 0 and 1.
    Progress(f64),
    /// The call is about the current clip, and the player has never played one.
    NoClip,
    /// The chain already holds [`limits::CHAIN`] clips.
    ChainFull,
    /// The library has no clip for one of a pose's directions, nor for its mirror image.
    #[non_exhaustive]
    MissingClip {
        /// The pose's name.
        pose: String,
        /// The key that was looked for.
        key: String,
        /// The most similar key, unless the library is empty.
        nearest: Option<String>,
    },
    /// The animator has no pose with this name.
    #[non_exhaustive]
    UnknownPose {
        /// The name that was asked for.
        name: String,
        /// The most similar name, unless there are no poses.
        nearest: Option<String>,
    },
    /// An animator's settings are out of range, or contradict each other.
    #[non_exhaustive]
    InvalidAnimator {
        /// What is wrong, in words.
        cause: String,
    },
}

/// Why a clip is not playable.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClipFault {
    /// It has no frames.
    Empty,
    /// It has more than [`limits::CLIP_FRAMES`] frames.
    TooManyFrames,
    /// A picture number is negative or does not fit in a `u32`.
    #[non_exhaustive]
    FrameNumber {
        /// Its position in the clip.
        index: usize,
    },
    /// The frame rate is zero, negative, infinite or NaN.
    FrameRate(f64),
    /// The time scale of a play is NaN, negative or above [`limits::TIME_SCALE`].
    TimeScale(f64),
    /// All its frames together take no time.
    NoTime,
    /// Its frames together take more than 146 years.
    TooLong,
    /// The list of frame times is longer or shorter than the list of frames.
    #[non_exhaustive]
    TimeCount {
        /// The number of frames.
        frames: usize,
    },
    /// A position is past the last frame.
    #[non_exhaustive]
    NoSuchIndex {
        /// The position, from 0.
        index: usize,
        /// The number of frames.
        frames: usize,
    },
    /// A frame has more than [`limits::FRAME_MARKERS`] markers.
    #[non_exhaustive]
    TooManyMarkers {
        /// Its position in the clip.
        index: usize,
    },
    /// A marker range ends before it starts.
    EmptyRange,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownKey {
                key,
                nearest: Some(nearest),
            } => {
                write!(f, "there is no clip `{key}`; the nearest is `{nearest}`")
            }
            Self::UnknownKey { key, nearest: None } => {
                write!(f, "there is no clip `{key}`: the library is empty")
            }
            Self::UnknownId { id } => {
                write!(f, "the library has no clip with the id {}", id.to_bits())
            }
            Self::DuplicateKey { key } => {
                write!(
                    f,
                    "there is already a clip `{key}`; use another key, or `replace`"
                )
            }
            Self::SameId { key, other } => write!(
                f,
                "clips `{key}` and `{other}` have the same id; rename one"
            ),
            Self::InvalidClip { key, fault } => write!(f, "clip `{key}`: {fault}"),
            Self::MissingFrame {
                key,
                frame,
                nearest,
            } => {
                write!(f, "clip `{key}`: the atlas has no frame `{frame}`")?;
                suggest(f, nearest.as_deref())
            }
            Self::MissingTexture { key, texture } => {
                write!(
                    f,
                    "clip `{key}`: no atlas was given for the texture `{texture}`"
                )
            }
            Self::TooManyFrames => write!(
                f,
                "the clips have more than the limit of {} frames together",
                limits::FILE_CLIP_FRAMES
            ),
            Self::InvalidGrid { cells: 0 } => f.write_str(
                "no cell of the grid fits in the image; check the cell size and the margin",
            ),
            Self::InvalidGrid { cells } => {
                write!(f, "the grid has {cells} cells, more than an atlas can hold")
            }
            Self::TimeScale(scale) => ClipFault::TimeScale(*scale).fmt(f),
            Self::Progress(progress) => {
                write!(f, "the progress is {progress}, but must be from 0 to 1")
            }
            Self::NoClip => f.write_str("the player has no clip yet; call `play` first"),
            Self::ChainFull => write!(f, "the chain is full: it holds {} clips", limits::CHAIN),
            Self::MissingClip { pose, key, nearest } => {
                write!(f, "pose `{pose}`: there is no clip `{key}`")?;
                suggest(f, nearest.as_deref())
            }
            Self::UnknownPose { name, nearest } => {
                write!(f, "there is no pose `{name}`")?;
                suggest(f, nearest.as_deref())
            }
            Self::InvalidAnimator { cause } => write!(f, "the animator cannot be built: {cause}"),
        }
    }
}

fn suggest(f: &mut fmt::Formatter<'_>, nearest: Option<&str>) -> fmt::Result {
    nearest.map_or(Ok(()), |nearest| write!(f, "; the nearest is `{nearest}`"))
}

impl fmt::Display for ClipFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("it has no frames"),
            Self::TooManyFrames => write!(
                f,
                "it has more than the limit of {} frames",
                limits::CLIP_FRAMES
            ),
            Self::FrameNumber { index } => write!(
                f,
                "the picture number at position {index} is negative or too large"
            ),
            Self::FrameRate(rate) => write!(
                f,
                "the frame rate is {rate}, but must be a finite number above 0"
            ),
            Self::TimeScale(scale) => {
                write!(
                    f,
                    "the time scale is {scale}, but must be from 0 to {}",
                    limits::TIME_SCALE
                )
            }
            Self::EmptyRange => f.write_str("a marker range ends before it starts"),
            Self::NoTime => f.write_str("its frames take no time; give at least one a duration"),
            Self::TooLong => f.write_str("its frames take more than the limit of 146 years"),
            Self::TimeCount { frames } => {
                write!(f, "it needs one time for each of its {frames} frames")
            }
            Self::NoSuchIndex { index, frames } => {
                write!(
                    f,
                    "there is no position {index} in its {frames} frames, which count from 0"
                )
            }
            Self::TooManyMarkers { index } => {
                write!(
                    f,
                    "position {index} has more than the limit of {} markers",
                    limits::FRAME_MARKERS
                )
            }
        }
    }
}

impl core::error::Error for Error {}
impl core::error::Error for ClipFault {}
