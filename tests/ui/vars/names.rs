use state_machine::state_machine;

state_machine! {
    machine Quest;
    context world: u8;
    vars { keys: u8 = 0 in 0..=3, keys: bool = false, MetKing: bool = false, world: bool = false }
    states { Road, final Home }
    events { Find(u8), Return }
    transitions {
        Road + Find(keys) => stay,
        Road + Return     => Home set kyes = 0,
    }
    hooks { update(keys) Road => () }
}

fn main() {}
