//! What the Phaser traces leave open, and what Phaser does not have.

use crate::{Sprite, clip, ms};
use anim::{Clip, ClipId, EventKind, Frame, MarkerId, Overrides, Play, Player, Repeat};
use std::time::Duration;

pub fn two_clips() -> Sprite {
    Sprite::playing([clip("a", 0..3), clip("b", 10..12)])
}

pub fn looping() -> Sprite {
    Sprite::playing([clip("a", 0..4).repeat(Repeat::Forever)])
}

#[test]
fn the_default_is_24_frames_a_second_without_drift() {
    let mut sprite = Sprite::playing([Clip::new("a", 0..24).repeat(Repeat::Forever)]);
    sprite.player.update(
        &sprite.library,
        Duration::from_hours(1000).saturating_sub(Duration::from_nanos(1)),
    );
    assert_eq!(sprite.picture(), 23);
    sprite
        .player
        .update(&sprite.library, Duration::from_nanos(1));
    assert_eq!(sprite.picture(), 0);
}

#[test]
fn leftover_time_flows_through_delays_and_the_chain() {
    let mut sprite = two_clips();
    sprite.chain(Play::new("b").delay(ms(50)));
    sprite.chain("a");
    assert_eq!(
        sprite.run(650),
        "1 2 Complete:2 Start:10 11 Complete:11 Start:0 1"
    );
}

#[test]
fn a_combo_lasts_the_same_at_any_frame_rate() {
    for fps in [7, 30, 60] {
        let Sprite {
            library,
            mut player,
        } = two_clips();
        let (mut rest, mut now) = (vec!["a", "b"], Duration::ZERO);
        let ended = 'game: loop {
            let mut dt = Duration::from_secs(1) / fps;
            now += dt;
            while let Some(event) = player.step(&library, &mut dt) {
                if event.kind == EventKind::Complete {
                    let Some(next) = rest.pop() else {
                        break 'game now.saturating_sub(dt);
                    };
                    player.play(&library, next).unwrap();
                }
            }
            assert_eq!(dt, Duration::ZERO);
        };
        assert_eq!(ended, ms(800));
    }
}

#[test]
fn the_player_can_be_told_things_while_its_events_are_read() {
    let mut sprite = two_clips();
    for event in sprite.player.update(&sprite.library, ms(900)) {
        if event.kind == EventKind::Complete {
            sprite.player.play(&sprite.library, "b").unwrap();
        }
    }
    assert_eq!(sprite.run(0), "Start:10");
}

#[test]
fn events_of_calls_wait_for_the_next_update_in_order() {
    let mut sprite = Sprite::new([
        clip("a", 0..3).marker(0, "x").marker(0, "y"),
        clip("b", 10..12),
    ]);
    sprite.play("a");
    sprite.play("b");
    sprite
        .player
        .restart(&sprite.library, false, false)
        .unwrap();
    sprite.player.stop_after_delay(ms(150));
    assert_eq!(
        sprite.run(200),
        "Start:0 <x> <y> Stop:0 Start:10 Restart:10 10 11 Stop:11"
    );
}

#[test]
fn markers_follow_their_frame_in_both_directions() {
    let marked = clip("a", 0..3)
        .yoyo(true)
        .repeat(Repeat::Times(1))
        .marker(1, "step")
        .marker(2, "hit");
    let mut sprite = Sprite::playing([marked]);
    assert_eq!(
        sprite.run(500),
        "1 <step> 2 <hit> 1 <step> 0 1 Repeat:1 <step>"
    );
    sprite.player.stop_on_index(&sprite.library, 2).unwrap();
    assert_eq!(sprite.run(500), "2 <hit> Stop:2");
}

#[test]
fn ids_work_as_patterns() {
    const ATTACK: ClipId = ClipId::of("attack");
    const HIT: MarkerId = MarkerId::of("hit");
    let mut sprite = Sprite::playing([clip("attack", 0..3).marker(1, "hit").marker(1, "miss")]);
    let events = sprite.player.update(&sprite.library, ms(300));
    assert_eq!(
        events
            .filter(|event| matches!((event.clip, event.kind), (ATTACK, EventKind::Marker(HIT))))
            .count(),
        1
    );
    assert_eq!(ClipId::from_bits(ATTACK.to_bits()), Some(ATTACK));
    assert_eq!([0, 1, u64::MAX].map(ClipId::from_bits), [None; 3]);
}

#[test]
fn one_clip_can_span_sheets() {
    let mut sprite = Sprite::playing([Clip::new("a", [Frame::new(0, 5), Frame::new(3, 70_000)])]);
    sprite.run(50);
    assert_eq!(sprite.player.frame(), Some(Frame::new(3, 70_000)));
}

#[test]
fn play_unless_current_is_safe_on_every_frame() {
    let mut sprite = two_clips();
    let mut events = String::new();
    for _ in 0..9 {
        sprite
            .player
            .play_unless_current(&sprite.library, "b")
            .unwrap();
        events += &sprite.run(50);
        events += ",";
    }
    assert_eq!(events, "Stop:0 Start:10,11,,Complete:11,,,,,,");
    sprite
        .player
        .play_unless_playing(&sprite.library, "b")
        .unwrap();
    assert_eq!(sprite.run(0), "Start:10");
}

#[test]
fn keep_phase_switches_in_mid_stride() {
    let walk = |key, frames| {
        clip(key, frames)
            .repeat(Repeat::Forever)
            .marker(2, "step")
            .delay(ms(0))
    };
    let mut sprite = Sprite::playing([
        walk("left", 0..4),
        walk("right", 10..14),
        walk("slow", 20..28).delay(ms(500)),
    ]);
    assert_eq!(sprite.run(230), "1 2 <step>");
    sprite.play(Play::new("right").keep_phase());
    assert_eq!(sprite.run(69), "Stop:2 Start:12");
    assert_eq!(sprite.run(1), "13");
    sprite.play(Play::new("slow").keep_phase());
    assert_eq!(sprite.run(0), "Stop:13 Start:26");
}

#[test]
fn keep_phase_keeps_the_way_back_of_a_yoyo() {
    let mut sprite = Sprite::playing([clip("a", 0..3).yoyo(true), clip("b", 10..13).yoyo(true)]);
    sprite.run(350);
    sprite.play(Play::new("b").keep_phase());
    assert_eq!(sprite.run(150), "Stop:1 Start:11 10 Complete:10");
}

#[test]
fn an_offset_starts_within_the_first_pass() {
    let mut sprite = Sprite::new([clip("a", 0..3), clip("yoyo", 0..3).yoyo(true)]);
    sprite.play(Play::new("a").offset(ms(3150)));
    assert_eq!(sprite.run(149), "Start:1 2");
    assert_eq!(sprite.run(1), "Complete:2");
    sprite.play(Play::new("yoyo").offset(ms(350)));
    assert_eq!(sprite.run(150), "Start:1 0 Complete:0");
}

#[test]
fn a_duration_override_keeps_the_rhythm() {
    let mut sprite = Sprite::new([Clip::new("a", [(0, ms(300)), (1, ms(100))])]);
    sprite.play(Play::new("a").duration(ms(800)));
    assert_eq!(
        [599, 1, 199, 1].map(|dt| sprite.run(dt)),
        ["Start:0", "1", "", "Complete:1"]
    );
}

#[test]
fn overrides_end_with_their_play_and_leave_the_clip_alone() {
    let mut sprite = two_clips();
    let before = sprite.library.clone();
    sprite.player.set_time_scale(2).unwrap();
    sprite.play(Play::new("b").time_scale(2).yoyo(true));
    sprite.chain("b");
    assert_eq!(sprite.run(75), "Stop:0 Start:10 11 10 Complete:10 Start:10");
    assert_eq!([99, 1].map(|dt| sprite.run(dt)), ["11", "Complete:11"]);
    assert_eq!(sprite.library, before);
}

#[test]
fn settings_can_be_overridden_after_the_start() {
    let mut sprite = two_clips();
    sprite.run(50);
    let faster = Overrides::new()
        .frame_rate(50)
        .repeat(Repeat::Times(1))
        .repeat_delay(ms(100));
    sprite.player.adjust(&sprite.library, faster).unwrap();
    assert_eq!([9, 1, 80].map(|dt| sprite.run(dt)), ["", "1", "2"]);
    sprite
        .player
        .adjust(
            &sprite.library,
            Overrides::new()
                .repeat_delay(ms(50))
                .yoyo(false)
                .hide_on_complete(true),
        )
        .unwrap();
    assert_eq!(
        [9, 1, 60].map(|dt| sprite.run(dt)),
        ["", "0 Repeat:0", "1 2 Complete:2"]
    );
    assert!(!sprite.player.is_visible());
}

#[test]
fn a_delay_can_be_changed_while_it_runs() {
    let mut sprite = Sprite::playing([clip("a", 5..7).delay(ms(500))]);
    sprite.run(100);
    assert_eq!(sprite.player.frame(), None);
    sprite
        .player
        .adjust(
            &sprite.library,
            Overrides::new().delay(ms(200)).show_before_delay(true),
        )
        .unwrap();
    assert_eq!(sprite.picture(), 5);
    assert_eq!([99, 1].map(|dt| sprite.run(dt)), ["", "Start:5"]);
}

#[test]
fn decimal_time_scales_are_exact() {
    let mut sprite = Sprite::playing([Clip::new("a", [(0, ms(70)), (1, ms(70))])]);
    sprite.player.set_time_scale(0.7_f32).unwrap();
    assert_eq!([100, 100].map(|dt| sprite.run(dt)), ["1", "Complete:1"]);
}

#[test]
fn play_empties_the_chain_and_ends_a_pause() {
    let mut sprite = two_clips();
    sprite.chain("b");
    sprite.player.pause();
    sprite.play("a");
    assert_eq!(sprite.run(900), "Stop:0 Start:0 1 2 Complete:2");
}

#[test]
fn chain_plays_at_once_when_idle() {
    let mut sprite = Sprite::new([clip("a", 0..1), clip("b", 10..11)]);
    sprite.chain("a");
    sprite.chain("b");
    assert_eq!(
        sprite.player.chained().collect::<Vec<_>>(),
        [ClipId::of("b")]
    );
    assert_eq!(sprite.run(200), "Start:0 Complete:0 Start:10 Complete:10");
}

#[test]
fn a_stopped_clip_stays_stopped_and_stops_once() {
    let mut sprite = two_clips();
    sprite.player.pause();
    sprite.player.stop(&sprite.library);
    sprite.player.resume();
    sprite.player.stop(&sprite.library);
    assert_eq!(sprite.run(900), "Stop:0");
}

#[test]
fn planned_stops_respect_repeat_delays_time_scales_and_the_chain() {
    let mut sprite = Sprite::playing([
        clip("a", 0..2).repeat(Repeat::Forever).repeat_delay(ms(50)),
        clip("b", 10..12),
    ]);
    sprite.player.stop_after_repeat(1);
    assert_eq!(
        [449, 1].map(|dt| sprite.run(dt)),
        ["1 0 Repeat:0 1", "Stop:1"]
    );

    sprite.play("a");
    sprite.chain("b");
    sprite.player.stop_on_index(&sprite.library, 0).unwrap();
    assert_eq!(sprite.run(350), "Start:0 1 0 Repeat:0 Stop:0 Start:10 11");

    sprite.player.stop_after_delay(ms(50));
    sprite.player.set_time_scale(0).unwrap();
    assert_eq!(sprite.run(900), "");
    sprite.player.set_time_scale(0.5).unwrap();
    assert_eq!([99, 1].map(|dt| sprite.run(dt)), ["", "Stop:11"]);
}

#[test]
fn reverse_makes_a_yoyo_retrace_its_steps() {
    let mut sprite = Sprite::playing([clip("a", 0..3).yoyo(true)]);
    sprite.run(100);
    sprite.player.reverse();
    assert_eq!(sprite.run(900), "0 Complete:0");
}

#[test]
fn a_reversed_clip_restarts_from_its_own_beginning() {
    let mut sprite = Sprite::new([clip("down", 0..3).reverse(true)]);
    sprite.player.play_reverse(&sprite.library, "down").unwrap();
    assert_eq!(sprite.run(100), "Start:0 1");
    sprite
        .player
        .restart(&sprite.library, false, false)
        .unwrap();
    assert_eq!(sprite.run(300), "Restart:1 2 1 0 Complete:0");
}

#[test]
fn a_jump_times_the_frame_that_it_lands_on() {
    let mut sprite = Sprite::playing([Clip::new("a", 0..3).frame_times([500, 100, 300].map(ms))]);
    sprite.run(40);
    sprite.player.set_progress(&sprite.library, 0.4).unwrap();
    assert!((sprite.player.progress(&sprite.library) - 0.5).abs() < 1e-12);
    assert_eq!([99, 1].map(|dt| sprite.run(dt)), ["1", "2"]);
    sprite
        .player
        .restart(&sprite.library, false, false)
        .unwrap();
    assert_eq!([499, 1].map(|dt| sprite.run(dt)), ["Restart:2 0", "1"]);
}

#[test]
fn a_refused_call_changes_nothing() {
    let Sprite {
        library,
        mut player,
    } = two_clips();
    let before = player.clone();
    let refusals = [
        (
            player.play(&library, "bb"),
            "there is no clip `bb`; the nearest is `b`",
        ),
        (
            player.chain(&library, ClipId::of("c")),
            "no clip with the id",
        ),
        (
            player.play(&library, Play::new("b").start_index(2)),
            "clip `b`: there is no position 2",
        ),
        (
            player.play(&library, Play::new("b").frame_rate(f64::NAN)),
            "clip `b`: the frame rate is NaN",
        ),
        (
            player.chain(&library, Play::new("b").duration(ms(0))),
            "clip `b`: its frames take no time",
        ),
        (
            player.adjust(&library, Overrides::new().time_scale(-1)),
            "clip `a`: the time scale is -1",
        ),
        (
            player.set_time_scale(f64::INFINITY),
            "the time scale is inf",
        ),
        (player.set_progress(&library, 1.5), "the progress is 1.5"),
        (
            player.stop_on_index(&library, 3),
            "clip `a`: there is no position 3",
        ),
        (Player::new().restart(&library, true, true), "no clip yet"),
    ];
    for (result, cause) in refusals {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(player, before);
}

#[test]
fn a_stop_can_be_planned_while_an_interruption_is_unread() {
    let Sprite {
        library,
        mut player,
    } = two_clips();
    player.play(&library, "a").unwrap();
    player.update(&library, ms(0));
    player.play(&library, "b").unwrap();
    player.stop_after_delay(ms(1));
    let events = player.update(&library, ms(1));
    let stops = events.filter(|event| event.kind == anim::EventKind::Stop);
    let stopped: Vec<_> = stops.map(|event| event.clip).collect();
    assert_eq!(stopped, ["a", "b"].map(anim::ClipId::of));
}
