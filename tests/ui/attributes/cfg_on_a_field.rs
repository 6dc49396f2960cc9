use state_machine::state_machine;

state_machine! {
    machine Probe;
    states { Idle, final Done { #[cfg(any())] trace: String, #[cfg(all())] code: u8 } }
    events { Stop }
    transitions { Idle + Stop => Done { code: 1 } }
}

fn main() {}
