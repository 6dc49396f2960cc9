use state_machine::state_machine;

state_machine! {
    machine Counter;
    states { Idle, Busy(u8), final Done }
    events { Count(u8), internal Finish }
    transitions { Idle + Count(number) => Busy(number), Busy + Finish => Done, _ + _ => ignore }
    hooks { enter Busy(zero) => println!("{zero}") then Finish }
    verify { never Busy }
}

#[allow(non_upper_case_globals)]
const zero: u8 = 0;

fn main() {}
