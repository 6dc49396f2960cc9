use state_machine::state_machine;

state_machine! {
    machine Gun;
    vars { #[deny(state_machine::var_out_of_range)] ammo: u8 = 1 in 0..=6 }
    states { Idle, Firing }
    events { Fire }
    transitions {
        Idle + Fire        => Firing set ammo -= 1,
        Firing + after(1s) => Idle,
        _ + _              => ignore,
    }
}

fn main() {}
