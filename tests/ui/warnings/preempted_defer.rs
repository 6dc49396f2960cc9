use state_machine::state_machine;

state_machine! {
    machine Combat;
    states { Ready, Swing }
    events { Near, Talk }
    transitions { Ready + Near => Swing, Swing + Near => Ready, _ + Talk => ignore }
}

state_machine! {
    #[allow(state_machine::dead_end)]
    machine Guard;
    states { parallel On { group Arm { machine Fight(Combat) }, group Mouth { Shut, Open } } }
    events: CombatEvent { Near, Talk }
    transitions {
        Fight + _        => forward,
        #[deny(state_machine::preempted_defer)]
        Shut + Talk      => defer,
        Shut + after(1s) => Open,
        Open + Talk      => Shut,
        _ + _            => ignore,
    }
}

fn main() {}
