use state_machine::state_machine;

state_machine! {
    machine Combat;
    states { Ready, Swing }
    events { Near }
    transitions { Ready + Near => Swing, Swing + Near => Ready }
}

state_machine! {
    #[allow(state_machine::dead_end)]
    machine Boss;
    states { parallel Arms { group West { machine Left(Combat) }, group East { machine Right(Combat) } } }
    events { Near }
    transitions { Left | Right + Near => forward CombatEvent::Near }
}

fn main() {}
