use state_machine::state_machine;

state_machine! {
    machine Gun;
    context heat: u8;
    vars { ammo: u8 = 0 in 0..=6, jammed: bool = false }
    states { Idle, Firing }
    verify {
        never Idle && Firing,
        never ammo,
        never ammo * 2 > 3,
        never *heat > 3,
        never Firing & 0 == amo,
        never Firing after jammed,
    }
}

fn main() {}
