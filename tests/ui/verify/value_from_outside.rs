use state_machine::state_machine;

state_machine! {
    machine Gun;
    vars { ammo: u8 = 1 in 0..=6 }
    states { Idle, Firing }
    events { Load(u8), Fire }
    transitions {
        Idle + Fire if ammo > 0 => Firing,
        Firing + Load(rounds)   => stay set ammo = rounds,
        Firing + after(1s)      => Idle,
        _ + _                   => ignore,
    }
    verify { never Firing & ammo == 0 }
}

fn main() {}
