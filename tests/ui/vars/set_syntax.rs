use state_machine::state_machine;

state_machine! {
    machine Quest;
    vars { keys: u8 = 0 in 0..=3, met_king: bool = false }
    states { Road, final Home }
    events { A, B, C, D, E, F, G, H }
    transitions {
        Road + A => set keys = 1,
        Road + B => stay do println!() set keys = 1,
        Road + C => stay set keys *= 2,
        Road + D => stay set keys == 2,
        Road + E => stay set keys = 1, met_king = true,
        Road + F => stay set met_king += 1,
        Road + G => ignore set keys = 1,
        Road + H => Home set keys =,
    }
}

fn main() {}
