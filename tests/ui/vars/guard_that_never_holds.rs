use state_machine::state_machine;

state_machine! {
    machine Quest;
    vars { keys: u8 = 0 in 0..=3 }
    states { Road, final Home }
    events { Find, Return }
    transitions {
        Road + Find if keys < 2    => stay set keys += 1,
        Road + Return if keys == 3 => Home,
        _ + _                      => ignore,
    }
}

fn main() {}
