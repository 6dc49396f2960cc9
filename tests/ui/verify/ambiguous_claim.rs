use state_machine::state_machine;

state_machine! {
    machine Gun;
    vars { ammo: u8 = 1 in 0..=6, jammed: bool = false }
    states { Idle, Firing }
    verify { never Firing & ammo == 0 || jammed, never Firing & (ammo == 0 || jammed) }
}

fn main() {}
