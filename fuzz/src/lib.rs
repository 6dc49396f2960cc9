//! What the targets and the seeder share.

pub mod dungeon;

use std::fmt::Debug;
use std::sync::LazyLock;
use std::time::Duration;

use anim::{Clip, Library, Repeat};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wander::{Hooks, Map, Routes};

/// The time steps that follow a load.
pub const STEPS: [Duration; 5] = [
    Duration::ZERO,
    Duration::from_nanos(1),
    Duration::from_millis(16),
    Duration::from_secs(3),
    Duration::MAX,
];

/// Broken walls all around the origin.
pub static TOWN: LazyLock<Map> = LazyLock::new(|| {
    let map = Map::from_fn([24, 24], 16.0, |x, y| x % 5 == 1 && y % 7 > 1).unwrap();
    map.with_radius(5.0)
        .unwrap()
        .with_origin([-200.0, -200.0])
        .unwrap()
});

pub const WAYPOINTS: [[f32; 2]; 3] = [[10.0, 0.0], [10.0, 50.0], [-70.0, 50.0]];

/// Hooks with the map, if there is one.
pub fn hooks<'a>(map: Option<&'a Map>, routes: &'a mut Routes) -> Hooks<'a> {
    map.map_or_else(Hooks::new, |map| Hooks::new().map(map, routes))
}

/// Reads the input as JSON and as postcard, which take different paths through a reader.
pub fn loaded<T: DeserializeOwned>(input: &[u8]) -> impl Iterator<Item = T> {
    let (text, binary) = (serde_json::from_slice(input), postcard::from_bytes(input));
    text.ok().into_iter().chain(binary.ok())
}

/// # Panics
///
/// Unless both formats give the value back.
pub fn assert_round_trips<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let text = serde_json::to_vec(value).unwrap();
    assert_eq!(&serde_json::from_slice::<T>(&text).unwrap(), value);
    let binary = postcard::to_allocvec(value).unwrap();
    assert_eq!(&postcard::from_bytes::<T>(&binary).unwrap(), value);
}

/// The clips `walk`, `swing` and `blink`.
///
/// # Panics
///
/// If `frames` is zero.
#[must_use]
pub fn library(frames: u32) -> Library {
    let pause = Duration::from_millis(30);
    let walk = Clip::new("walk", 0..frames).repeat(Repeat::Forever);
    let swing = Clip::new("swing", 0..frames).yoyo(true).marker(0, "hit");
    let swing = swing.repeat(Repeat::Times(2)).repeat_delay(pause);
    let blink = Clip::new("blink", [7]).delay(pause).hide_on_complete(true);
    Library::from_clips([walk.marker(0, "left").marker(0, "dust"), swing, blink]).unwrap()
}
