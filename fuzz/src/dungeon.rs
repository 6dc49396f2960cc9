//! A machine with every kind of thing that version 2 of a save adds.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use state_machine::state_machine;

state_machine! {
    #[derive(Serialize, Deserialize)]
    pub machine Duel;
    vars { blows: u8 = 0 in 0..=2 }
    states { Swing, Parry { strength: u8 }, final Won }
    transitions {
        Swing + after(30ms) => Parry { strength: 3 } set blows = 1,
        Parry + after(100ms) => Won,
    }
}

state_machine! {
    #[derive(Serialize, Deserialize)]
    pub machine Dungeon;
    defer 2;
    vars { keys: u8 = 1 in 0..=3, karma: i64 = 0 in -300..=300, met_king: bool = false }
    states {
        group Playing { score: u32 = 0, machine Fight(Duel), Rest { turns: u8 } },
        Paused,
    }
    events { Pause, Coin(u32), Key, Back }
    transitions {
        Fight + done if elapsed!(Playing) > Duration::ZERO => Rest { turns: 2 } set met_king = true,
        Rest + after(1s) => Fight set karma = -200,
        Playing + after(10s) => Playing,
        Playing + Coin(worth) => stay do *score = score.wrapping_add(worth),
        Playing + Key if keys < 3 => stay set keys += 1,
        Playing + Pause => Paused,
        Paused + Pause => resume Playing,
        Paused + Back => Playing set keys = 0,
        Paused + Coin => defer,
        _ + _ => ignore,
    }
}

pub const EVENTS: [DungeonEvent; 5] = [
    DungeonEvent::Key,
    DungeonEvent::Pause,
    DungeonEvent::Coin(7),
    DungeonEvent::Coin(u32::MAX),
    DungeonEvent::Back,
];
