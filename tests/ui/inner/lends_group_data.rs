use state_machine::state_machine;

state_machine! {
    machine Burn;
    context hp: u8;
    states { Hot, final Out }
    transitions { Hot + after(1s) => Out do *hp -= 1 }
}

state_machine! {
    machine Grunt;
    states { group Alive { hp: u8 = 9, machine OnFire(Burn) with *hp }, final Dead }
    transitions { OnFire + done => Dead }
}

fn main() {}
