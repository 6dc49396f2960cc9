//! A player's time and memory stay bounded, however long an update is or however many calls wait.

use crate::calls::{looping, two_clips};
use crate::{Sprite, clip, ms};
use anim::{Clip, Error, EventKind, Play, Player, Repeat, limits};
use std::time::Duration;

#[test]
fn an_hour_loses_no_event() {
    let mut sprite = looping();
    let mut events = sprite
        .player
        .update(&sprite.library, Duration::from_hours(1));
    assert_eq!(events.by_ref().count(), 36_000 + 9_000);
    assert!(!events.is_cut_off());
}

/// Frame by frame, this would take longer than the universe has lasted.
#[test]
fn any_dt_lands_on_the_right_frame_at_once() {
    let tiny = Clip::new("a", 0..60_000)
        .duration(Duration::from_micros(60))
        .repeat(Repeat::Forever);
    let mut sprite = Sprite::playing([tiny]);
    sprite.player.update(&sprite.library, Duration::MAX);
    assert_eq!(
        u128::from(sprite.picture()),
        Duration::MAX.as_nanos() % 60_000
    );
}

#[test]
fn reading_an_endless_update_is_cut_off() {
    let markers = (0..limits::FRAME_MARKERS).map(|number| number.to_string());
    let mut sprite = Sprite::playing([markers
        .fold(clip("a", 0..1).repeat(Repeat::Forever), |clip, name| {
            clip.marker(0, name)
        })]);
    let mut events = sprite.player.update(&sprite.library, Duration::MAX);
    assert_eq!(
        events.nth(limits::EVENTS_PER_UPDATE).unwrap().kind,
        EventKind::CutOff
    );
    assert!(events.is_cut_off() && events.next().is_none());
}

#[test]
fn a_player_that_is_never_updated_does_not_grow_for_ever() {
    let mut sprite = looping();
    for _ in 0..limits::WAITING_EVENTS {
        sprite.play("a");
    }
    for _ in 0..limits::CHAIN {
        sprite.chain(Play::new("a").repeat(Repeat::NEVER));
    }
    assert_eq!(
        sprite.player.chain(&sprite.library, "a"),
        Err(Error::ChainFull)
    );
    let kinds: Vec<_> = sprite
        .player
        .update(&sprite.library, ms(0))
        .map(|event| event.kind)
        .collect();
    assert_eq!(
        kinds[limits::WAITING_EVENTS..],
        [EventKind::CutOff, EventKind::Stop, EventKind::Start]
    );
    sprite.player.stop(&sprite.library);
    sprite.player.update(&sprite.library, Duration::MAX);
    assert!(!sprite.player.is_playing() && sprite.player.chained().next().is_none());
}

#[test]
fn plain_plays_between_updates_do_not_allocate() {
    let Sprite {
        library,
        mut player,
    } = two_clips();
    let counted = allocation_counter::measure(|| {
        for key in ["b", "a", "b"] {
            player.play(&library, Play::new(key).keep_phase()).unwrap();
            player.update(&library, ms(70));
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_player_is_small_plain_data() {
    fn plain<T: Clone + PartialEq + std::fmt::Debug + Send + Sync + 'static>() {}
    plain::<Player>();
    plain::<anim::Library>();
    assert!(size_of::<Player>() <= 64);
}
