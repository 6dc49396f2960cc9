use state_machine::state_machine;

state_machine! {
    #[deny(state_machine::outrun_timer)]
    machine Enemy;
    states { Patrol, Rest, group Fight { Aim, Shoot } }
    transitions {
        Patrol + after(500ms) => Rest,
        Patrol + after(50ms)  => Fight,
        Rest + after(1s)      => Patrol,
        Aim + after(3s)       => Shoot,
        Fight + after(2s)     => Patrol,
    }
}

fn main() {}
