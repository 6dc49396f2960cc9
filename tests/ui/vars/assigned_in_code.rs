use state_machine::state_machine;

state_machine! {
    machine Quest;
    vars { keys: u8 = 0 in 0..=3 }
    states { Road, final Home }
    events { Find, Count, Return }
    transitions {
        Road + Find   => stay do keys += 1,
        Road + Count  => stay do { let mut keys = keys; keys += 1; println!("{keys}") },
        Road + Return => Home do if keys > 1 { println!(); keys /= 2 },
    }
}

fn main() {}
