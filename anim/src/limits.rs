//! The largest sizes that the crate accepts.

/// Frames in one clip.
pub const CLIP_FRAMES: usize = 65_535;

/// Markers on one frame of a clip, and also marker ranges over one frame.
pub const FRAME_MARKERS: usize = 255;

/// Marker ranges of different names over one frame, in the library of an
/// [`Animator`](crate::Animator).
pub const OPEN_RANGES: usize = 4;

/// Poses in one [`by_speed`](crate::AnimatorBuilder::by_speed).
pub const BY_SPEED_POSES: usize = 255;

/// Clips waiting in one player's chain.
pub const CHAIN: usize = 16_384;

/// Events that calls such as `play` can leave waiting for the next update. Later ones are dropped,
/// and [`EventKind::CutOff`](crate::EventKind::CutOff) stands in their place.
pub const WAITING_EVENTS: usize = 16_384;

/// Events that can be read from one update, after which comes
/// [`EventKind::CutOff`](crate::EventKind::CutOff). At 24 frames a second they take over four days.
/// The player itself always advances by the whole `dt`, and `step` has no limit.
pub const EVENTS_PER_UPDATE: usize = 10_000_000;

/// The largest time scale.
pub const TIME_SCALE: f64 = 1000.0;

/// Files that a multi-pack names.
pub const PACK_FILES: usize = 1024;

/// Bytes in a file, or in all the files of a multi-pack: 64 MiB.
pub const FILE_BYTES: usize = 64 << 20;

/// Levels of nesting in a JSON or XML file.
pub const FILE_NESTING: usize = 64;

/// Values in a JSON file, or tags and attributes in an XML file.
pub const FILE_VALUES: usize = 5_000_000;

/// Attributes of one XML element.
pub const XML_ATTRIBUTES: usize = 64;

/// Clips in a file.
pub const FILE_CLIPS: usize = 100_000;

/// Frames in all of a file's clips together.
pub const FILE_CLIP_FRAMES: usize = 1_000_000;

/// Frames in an atlas. Also the entries of any one JSON list or object, and the elements inside an
/// XML file's root.
pub const ATLAS_FRAMES: usize = 250_000;

/// Pixels drawn from an `.aseprite` file: 8,192 squared. A larger file loads without its pixels,
/// and with a warning.
pub const PIXELS: usize = 1 << 26;
