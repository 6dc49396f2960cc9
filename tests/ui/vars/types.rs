use state_machine::state_machine;

state_machine! {
    machine Quest;
    vars { keys: u8 = 0 in 0..=3, met_king: bool = false }
    states { Road, final Home }
    events { Find(f32), Meet, Return }
    transitions {
        Road + Find(luck)     => stay set keys += luck,
        Road + Meet           => stay set met_king = keys,
        Road + Return if keys => Home,
        _ + _                 => ignore,
    }
}

fn main() {}
