#![deny(warnings)]

use state_machine::state_machine;

state_machine! {
    machine Mine;
    context is_armed: bool;
    states { Buried, final Blown }
    transitions { Buried + after(1s) if *is_armed => Blown }
}

fn main() {
    let only_this_is_an_error = ();
}
