use state_machine::state_machine;

state_machine! {
    machine Kettle;
    context poured: u16;
    vars { water: u16 = 0 in 0..=60_000 }
    states { group Heating { Warm, Boiling }, Cooling }
    transitions {
        Warm + after(5s) if water < 60_000 => Boiling,
        Warm + after(5s)                   => Warm,
        Heating + after(3s)                => Cooling,
        Cooling + after(1s)                => Heating set water = *poured,
    }
    verify { always reachable Boiling }
}

fn main() {}
