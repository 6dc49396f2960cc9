use state_machine::state_machine;

state_machine! {
    machine Kettle;
    states { group Heating { Warm, Hot, Boiling }, Cooling }
    transitions {
        Warm + after(2s)    => Hot,
        Hot + after(2s)     => Boiling,
        Heating + after(3s) => Cooling,
        Cooling + after(1s) => Heating,
    }
    verify { always reachable Boiling }
}

fn main() {}
