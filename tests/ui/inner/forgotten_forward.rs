use state_machine::state_machine;

state_machine! {
    machine Timed;
    states { Ready, Swing, final Over }
    events { Near }
    transitions { Ready + Near => Swing, Swing + after(300ms) => Over, _ + _ => ignore }
}

state_machine! {
    machine Counted;
    vars { hp: u8 = 3 in 0..=3 }
    states { Alive, final Dead }
    events { Hit }
    transitions { Alive + always if hp == 0 => Dead, Alive + Hit if hp > 0 => stay set hp -= 1, _ + _ => ignore }
}

state_machine! {
    machine Nested;
    states { machine Round(Timed), final Over }
    events { Near }
    transitions { Round + Near => forward TimedEvent::Near, Round + done => Over }
}

state_machine! {
    machine Duel;
    states { machine First(Timed), machine Second(Counted), machine Third(Nested), final Won }
    transitions {
        First + done  => Second,
        Second + done => Third,
        Third + done  => Won,
    }
    verify { always reachable Won }
}

fn main() {}
