//! The guard's mind. `guard.gd` acts on its states, and sends it events.

use godot_npc::machine_node;
use godot_npc::state_machine::state_machine;

state_machine! {
    /// Patrols, and now and then goes to strike the bell.
    pub machine Guard;
    states { Patrol, group Errand { March, Strike } }
    #[derive(serde::Deserialize)]
    events { Arrived, Swung }
    transitions {
        Patrol + after(4s) => March,
        March + Arrived    => Strike,
        Strike + Swung     => Patrol,
        _ + _              => ignore,
    }
}

machine_node!(GuardMachine: Guard);
