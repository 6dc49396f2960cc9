use state_machine::state_machine;

state_machine! {
    machine Combat;
    states { Ready, Swing, final Over }
    events { Near }
    transitions { Ready + Near => Swing, Swing + after(300ms) => Over, _ + _ => ignore }
}

state_machine! {
    machine Duel;
    states { machine Fight(Combat), final Won }
    transitions { Fight + done => Won }
    verify { always reachable Won }
}

fn main() {}
