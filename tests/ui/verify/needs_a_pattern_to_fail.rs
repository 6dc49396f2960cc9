use state_machine::state_machine;

state_machine! {
    machine Walker;
    states { Idle, Walk, Run }
    events { Aim([f32; 2]) }
    transitions {
        Idle + Aim([_, _])      => Walk,
        #[allow(state_machine::shadowed_rule)]
        Idle + Aim(_)           => Run,
        Walk | Run + after(1s)  => Idle,
        _ + _                   => ignore,
    }
    verify { always reachable Run }
}

fn main() {}
