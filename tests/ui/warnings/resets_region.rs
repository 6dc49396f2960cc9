use state_machine::state_machine;

state_machine! {
    #[deny(state_machine::resets_region)]
    machine Hero;
    states { parallel Body { group Legs { Stand, Crouch }, group Hands { Empty, Torch }, Head } }
    events { Duck, Rise, Grab, Nod }
    transitions {
        Body + Duck   => Crouch,
        Crouch + Rise => Legs,
        Empty + Grab  => Torch,
        Head + Nod    => Head,
        _ + _         => ignore,
    }
}

fn main() {}
