use state_machine::state_machine;

macro_rules! or_return {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return,
        }
    };
}

state_machine! {
    machine Reader;
    context stack: Vec<u8>;
    states { Idle, final Done(u8) }
    events { Pop, internal Top(u8) }
    transitions { Idle + Pop => Idle, Idle + Top(top) => Done(top) }
    hooks { enter Idle => let top = or_return!(stack.pop()) then Top(top) }
}

fn main() {}
