//! Tests through the public API. Those of a file format need its feature.

mod animator;
mod atlas;
mod bounds;
mod calls;
mod library;
mod properties;
mod random;
mod reports;
#[cfg(feature = "serde")]
mod saves;
#[cfg(feature = "all-formats")]
mod sheets;

use anim::{Clip, Event, EventKind, Library, Play, Player};
use std::time::Duration;

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// A clip whose frames last 100 ms.
fn clip(key: &str, frames: impl IntoIterator<Item = u32>) -> Clip {
    Clip::new(key, frames).frame_rate(10)
}

/// A library and a player of it.
struct Sprite {
    library: Library,
    player: Player,
}

impl Sprite {
    fn new(clips: impl IntoIterator<Item = Clip>) -> Self {
        Self {
            library: Library::from_clips(clips).unwrap(),
            player: Player::new(),
        }
    }

    /// Plays the first clip, and has read its `Start`.
    fn playing(clips: impl IntoIterator<Item = Clip>) -> Self {
        let mut sprite = Self::new(clips);
        let first = sprite.library.clips().next().unwrap().id();
        sprite.play(first);
        sprite.run(0);
        sprite
    }

    fn play<'a>(&mut self, play: impl Into<Play<'a>>) {
        self.player.play(&self.library, play).unwrap();
    }

    fn chain<'a>(&mut self, play: impl Into<Play<'a>>) {
        self.player.chain(&self.library, play).unwrap();
    }

    /// One update, as its events: an `Update` is just its picture.
    fn run(&mut self, millis: u64) -> String {
        let events = self.player.update(&self.library, ms(millis));
        events
            .map(|event| self.describe(event))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn describe(&self, event: Event) -> String {
        let picture = event
            .frame(&self.library)
            .map_or("?".into(), |frame| frame.number.to_string());
        match event.kind {
            EventKind::Update => picture,
            EventKind::Marker(_) => format!("<{}>", event.marker(&self.library).unwrap()),
            kind => format!("{kind:?}:{picture}"),
        }
    }

    fn picture(&self) -> u32 {
        self.player.frame().unwrap().number
    }
}
