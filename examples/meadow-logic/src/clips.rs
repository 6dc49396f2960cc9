//! The frames and clips that every character's picture has.
//!
//! They are written out, so that a first build and the microcontroller need no JSON reader. The
//! engine plugins read the same from [`SHEET`], and a test keeps the two alike.

use alloc::format;
use core::time::Duration;

use anim::{Animator, AnimatorBuilder, Clip, Grid, Library, MarkerId, Pose, Repeat};

/// The frames and clips of every [`Skin`](crate::Skin), as Aseprite JSON.
pub const SHEET: &str = include_str!("../assets/folk.json");

/// One row of the picture each.
const DIRECTIONS: [&str; 4] = ["right", "up", "left", "down"];

/// The poses along a row, with the milliseconds of each frame.
const POSES: [(&str, Repeat, &[u64]); 5] = [
    ("idle", Repeat::Forever, &[500, 400]),
    ("walk", Repeat::Forever, &[150, 150, 150, 150]),
    ("run", Repeat::Forever, &[100, 80, 100, 80]),
    ("attack", Repeat::NEVER, &[120, 160, 110, 160]),
    ("hurt", Repeat::NEVER, &[120, 260]),
];

/// Marks the frame of an attack on which the blade comes down.
pub(crate) const HIT: MarkerId = MarkerId::of("hit");

pub(crate) fn grid() -> Grid {
    Grid::new([512, 128], [32, 32])
}

pub(crate) fn library() -> Result<Library, anim::Error> {
    let mut library = Library::default();
    for (row, direction) in (0..).zip(DIRECTIONS) {
        let mut cells = grid().row(row);
        for (pose, repeat, times) in POSES {
            let clip = Clip::new(
                format!("{pose}_{direction}"),
                cells.by_ref().take(times.len()),
            )
            .frame_times(times.iter().copied().map(Duration::from_millis))
            .repeat(repeat);
            library.add(if pose == "attack" {
                clip.marker(2, "hit")
            } else {
                clip
            })?;
        }
    }
    Ok(library)
}

/// Finds every pose among the clips.
///
/// # Errors
///
/// If a clip is missing.
pub fn animator(clips: Library) -> Result<Animator, anim::Error> {
    POSES
        .into_iter()
        .map(|(pose, ..)| Pose::four_way(pose))
        .fold(Animator::builder(), AnimatorBuilder::pose)
        .by_speed("move", [("idle", 0.0), ("walk", 1.0), ("run", 32.0)])
        .build(clips)
}
