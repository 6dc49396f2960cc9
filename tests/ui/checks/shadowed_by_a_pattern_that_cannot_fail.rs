use state_machine::state_machine;

state_machine! {
    machine Walker;
    states { Idle, final Walk, final Run }
    events { Aim([f32; 2]) }
    transitions {
        Idle + Aim([_, _]) => Walk,
        Idle + Aim(_)      => Run,
    }
}

fn main() {}
