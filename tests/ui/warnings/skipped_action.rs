use state_machine::state_machine;

state_machine! {
    #[deny(state_machine::skipped_action)]
    machine Grunt;
    context hp: u32;
    states { Idle, Hurt }
    events { Hit(u32), Burn(u32), internal Lose(u32) }
    transitions {
        _ + Hit(damage)  => Hurt do *hp -= damage,
        _ + Burn(damage) => Hurt then Lose(damage),
        _ + Lose(damage) => stay do *hp -= damage,
        Hurt + after(1s) => Idle,
    }
}

fn main() {}
