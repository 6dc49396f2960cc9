use state_machine::state_machine;

state_machine! {
    machine Torch;
    states { Lit, final Out }
    events { internal Douse }
    transitions { Lit + Douse => Out }
}

fn main() {}
