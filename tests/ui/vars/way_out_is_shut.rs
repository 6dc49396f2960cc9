use state_machine::state_machine;

state_machine! {
    machine Quest;
    vars { keys: u8 = 1 in 0..=1 }
    states { Road, Cell }
    events { Unlock }
    transitions {
        Road + Unlock if keys > 0 => Cell set keys -= 1,
        Cell + Unlock if keys > 0 => Road,
        _ + _                     => ignore,
    }
}

fn main() {}
