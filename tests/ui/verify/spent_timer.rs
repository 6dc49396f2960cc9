use state_machine::state_machine;

state_machine! {
    machine Archer;
    context sees_foe: bool;
    states { Aim, Shoot }
    transitions {
        Aim + after(1s) if *sees_foe => Shoot,
        Shoot + after(1s)            => Aim,
    }
    verify { always reachable Shoot }
}

fn main() {}
