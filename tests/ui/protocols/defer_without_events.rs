use state_machine::state_machine;

state_machine! {
    machine Printer;
    states { Warming, final Ready }
    transitions { Warming + Print => defer, Warming + after(2s) => Ready }
}

fn main() {}
