//! A machine for each other form of `machine_node!`. The tests drive them.

use godot::prelude::*;
use godot_npc::machine_node;
use godot_npc::state_machine::state_machine;

state_machine! {
    /// Has no events, and regions.
    machine Lamp;
    states {
        parallel On {
            group Flame { Tall, Low },
            group Lid { Shut, Open },
        },
        Off,
    }
    transitions {
        Tall + after(1s) => Low,
        Shut             => Open,
        On               => Off,
        Off              => On,
    }
}

machine_node!(LampMachine: Lamp);

state_machine! {
    /// Acts on its parent, whose signals can lead back to it.
    machine Ghost;
    context body: Gd<Node2D>;
    states { Seen, Unseen }
    #[derive(serde::Deserialize)]
    events { Vanish, Appear([f32; 2]) }
    transitions {
        Seen + Vanish       => Unseen,
        Unseen + Appear(at) => Seen do body.set_position(Vector2::from_array(at)),
        _ + _               => ignore,
    }
    hooks {
        enter Seen   => body.show(),
        enter Unseen => body.hide(),
    }
}

machine_node!(GhostMachine: Ghost, parent Node2D);

#[derive(Default)]
struct Purse {
    coins: u32,
}

state_machine! {
    /// Keeps data of its own.
    machine Toll;
    context purse: Purse;
    states { Shut, final Open }
    #[derive(serde::Deserialize)]
    events { Pay { coins: u32 } }
    transitions {
        Shut + Pay { coins }              => stay do purse.coins = purse.coins.saturating_add(coins),
        Shut + always if purse.coins >= 5 => Open,
    }
}

machine_node!(TollMachine: Toll, context Purse);

/// Calls a machine's node from Rust.
#[derive(GodotClass)]
#[class(init)]
struct Traveller;

#[godot_api]
impl Traveller {
    /// Pays, and tells how much the toll has taken in all.
    #[func]
    fn pay(mut toll: Gd<TollMachine>, coins: u32) -> u32 {
        let mut toll = toll.bind_mut();
        toll.send_event(TollEvent::Pay { coins });
        toll.with_machine(|_, purse| purse.coins)
            .unwrap_or_default()
    }
}
