use state_machine::state_machine;

state_machine! {
    #[deny(state_machine::spent_timer)]
    machine Archer;
    context sees_foe: bool;
    vars { arrows: u8 = 2 in 0..=2 }
    states { Aim, Draw { is_full: bool }, Shoot }
    transitions {
        Aim + after(1s) if *sees_foe         => Draw { is_full: *sees_foe },
        Draw { is_full: true } + after(1s)   => Shoot,
        Shoot + after(250ms) if arrows > 0   => Aim set arrows -= 1,
    }
}

fn main() {}
