use state_machine::state_machine;

state_machine! {
    machine Quest;
    vars { keys: u8 = 0 in 0..=3, met_king: bool = false }
    states {
        parallel Run {
            group Key { OnFloor, Taken },
            group Cellar { CellarShut, CellarOpen },
            group Gate { GateShut, GateOpen },
        },
        final Won,
    }
    events { Take, UseCellar, UseGate, Leave }
    transitions {
        OnFloor + Take                     => Taken set keys += 1,
        CellarShut + UseCellar if keys > 0 => CellarOpen set keys -= 1,
        GateShut + UseGate if keys > 0     => GateOpen set keys -= 1,
        GateOpen + Leave                   => Won,
        _ + _                              => ignore,
    }
    verify { GateOpen only after Taken, never keys > 1, always reachable Won }
}

fn main() {}
