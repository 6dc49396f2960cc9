use state_machine::state_machine;

state_machine! {
    machine Alarm;
    states {
        parallel On { group Power { Mains, final Cut }, group Siren { Wail, final Silent } },
        final Off,
    }
    events { Snip, internal Gasp, internal Fade }
    transitions {
        Mains + Snip => Cut then Gasp then Fade,
        Siren + Gasp => Wail,
        Wail + Fade  => Silent,
        On + done    => Off,
        _ + _        => ignore,
    }
    verify { never Wail after Cut }
}

fn main() {}
