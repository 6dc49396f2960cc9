//! Inner machines, group data, pauses and deferred events, which version 2 holds too.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use state_machine::{Ask, state_machine};

use crate::{by_each_format, by_json, by_postcard, ms};

state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Combat;
    states { Swing, final Won }
    transitions { Swing + after(300ms) => Won }
}

state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Level;
    context is_ready: bool;
    defer 2;
    states {
        group Playing { score: u32 = 0, lives: u8 = 3, machine Fight(Combat) with (), Rest },
        Paused,
    }
    events<'a> { Pause, Coin(u32), Say(&'a str) }
    transitions {
        Fight + done if *is_ready && elapsed!(Playing) > ms(0) => Rest,
        Playing + after(10s) => Playing,
        Playing + Coin(worth) => stay do *score = *score * 10 + worth,
        Playing + Say(words) => stay do assert!(!words.is_empty()),
        Playing + Pause => Paused,
        Paused + Pause => resume Playing,
        Paused + Coin => defer,
        _ + _ => ignore,
    }
}

fn played(time: u64, events: &[LevelEvent]) -> Level {
    let mut level = Level::new(&mut false);
    level.update(ms(time), &mut false);
    for event in events {
        level.send(event.clone(), &mut false);
    }
    level
}

fn paused() -> Level {
    use LevelEvent::{Coin, Pause};
    played(100, &[Coin(1), Pause, Coin(2), Coin(3)])
}

fn edited(edit: impl FnOnce(&mut Value)) -> Result<Level, String> {
    let mut save = serde_json::to_value(paused()).unwrap();
    edit(&mut save);
    serde_json::from_value(save).map_err(|error| error.to_string())
}

#[test]
fn paused_level_goes_on_where_it_stopped_in_each_format() {
    for mut level in by_each_format::<Level>(&paused()) {
        assert_eq!(level, paused());
        level.send(LevelEvent::Pause, &mut false);
        assert_eq!(level.playing_data().unwrap().score, 123);
        assert_eq!(level.next_deadline(), Some(ms(200)));
    }
}

#[test]
fn done_that_was_spent_stays_spent() {
    for mut level in by_each_format::<Level>(&played(400, &[])) {
        level.update(ms(1), &mut true);
        assert_eq!(level.id(), LevelId::Fight);
    }
}

#[test]
fn kept_samples_load_and_are_what_is_written() {
    let text = include_str!("level-v2.json");
    assert_eq!(serde_json::from_str::<Level>(text).unwrap(), paused());
    assert_eq!(
        serde_json::to_value(paused()).unwrap(),
        serde_json::from_str::<Value>(text).unwrap()
    );

    let bytes = include_bytes!("level-v2.postcard");
    assert_eq!(postcard::from_bytes::<Level>(bytes).unwrap(), paused());
    assert_eq!(postcard::to_allocvec(&paused()).unwrap(), bytes);
}

#[test]
fn field_that_the_save_lacks_has_its_default() {
    let mut level = edited(|save| save["vars"]["Playing data"] = json!({ "score": 7 })).unwrap();
    level.send(LevelEvent::Pause, &mut false);
    assert_eq!(
        level.playing_data(),
        Some(&LevelPlayingData {
            score: 723,
            lives: 3
        })
    );
}

#[test]
fn entries_that_do_not_fit_the_table_are_refused_by_name() {
    let coins = json!([{ "Coin": 1 }, { "Coin": 2 }, { "Coin": 3 }]);
    let late = json!({ "timers": [{ "state": "Playing", "after": "10s", "left_ns": u64::MAX }], "clocks": [] });
    for (key, value, cause) in [
        (
            "deferred events",
            coins,
            "3 deferred events, and this table has room for 2",
        ),
        ("Rest data", json!({}), "data of `Rest`, which has none now"),
        ("Lobby paused", json!({}), "the state `Lobby`"),
        ("Playing paused", late, "more time left than its delay"),
        ("Playing colour", json!(1), "unknown entry `Playing colour`"),
    ] {
        let error = edited(|save| save["vars"][key] = value).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn version_1_loads_into_a_table_that_now_resumes() {
    state_machine! {
        #[derive(Serialize, Deserialize)]
        machine Old;
        states { group Playing { Walk, Run }, Paused }
        events { Pause }
        transitions {
            Walk + after(1s) => Run,
            Run + after(2s) => Walk,
            Playing + Pause => Paused,
            Paused + Pause => deep history Playing,
        }
    }
    state_machine! {
        #[derive(Serialize, Deserialize)]
        machine Newer;
        states { group Playing { score: u32 = 5, Walk, Run }, Paused }
        events { Pause }
        transitions {
            Walk + after(1s) => Run,
            Run + after(2s) => Walk,
            Playing + Pause => Paused,
            Paused + Pause => resume Playing,
        }
    }
    let mut old = Old::new();
    old.update(ms(1500));
    old.send(OldEvent::Pause);
    for mut new in [by_json::<Newer>(&old).unwrap(), by_postcard(&old).unwrap()] {
        new.send(NewerEvent::Pause);
        assert_eq!(
            (new.id(), new.next_deadline()),
            (NewerId::Run, Some(ms(2000)))
        );
        assert_eq!(new.playing_data().unwrap().score, 5);
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Key {
    Tab,
    Char(char),
}

state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Pack<S: Default, B>;
    states {
        parallel Open {
            spare: S = S::default(),
            group Hand { Empty, Holding(S) },
            group Mind { machine Busy(B) },
        },
    }
    events: Key { Tab, .. }
    transitions {
        Empty + Tab => Holding(std::mem::take(spare)),
        Holding + Tab => Empty,
        Busy + after(1s) => Busy,
        _ + _ => defer,
    }
}

#[test]
fn generic_machine_is_saved_with_its_regions_and_foreign_events() {
    let mut pack = Pack::<String, Combat>::new();
    pack.open_data_mut().unwrap().spare = "rope".into();
    pack.send(Key::Tab);
    pack.send(Key::Char('x'));
    pack.update(ms(50));
    for loaded in by_each_format::<Pack<String, Combat>>(&pack) {
        assert_eq!(loaded, pack);
    }
}

#[test]
fn machine_whose_resume_was_dropped_equals_its_save() {
    use futures_lite::future::{block_on, poll_once, yield_now};

    state_machine! {
        #[derive(Serialize, Deserialize)]
        async machine Game;
        states { group Playing { machine Fight(Combat) }, Paused }
        events { Pause }
        transitions { Playing + Pause => Paused, Paused + Pause => resume Playing }
        hooks { enter Playing => yield_now().await }
    }
    let mut game = block_on(Game::new());
    block_on(game.send(GameEvent::Pause));
    assert!(block_on(poll_once(game.send(GameEvent::Pause))).is_none());
    assert!(game.is_interrupted());
    assert_eq!(by_json::<Game>(&game).unwrap(), game);
}
