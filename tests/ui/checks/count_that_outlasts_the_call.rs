use state_machine::state_machine;

state_machine! {
    machine Tank;
    vars { level: u16 = 0 in 0..=1030 }
    states { Idle, Filling }
    events { Fill }
    transitions {
        Idle + Fill                      => Filling set level = 0,
        Filling + always if level < 1030 => Filling set level += 1,
        Filling + always                 => Idle,
    }
    verify { never Filling }
}

fn main() {}
