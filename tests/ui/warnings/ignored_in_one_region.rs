use state_machine::state_machine;

state_machine! {
    machine Boss;
    states { parallel Fight { group Voice { Quiet, Roar }, group Feet { Stand, Stomp } }, final Dead }
    events { Hit, Enrage }
    transitions {
        Fight + Enrage => Roar & Stomp,
        #[deny(state_machine::ignored_in_one_region)]
        Roar + Hit     => ignore,
        Fight + Hit    => Dead,
    }
}

fn main() {}
