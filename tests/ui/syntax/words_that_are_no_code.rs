// `do` would mend none of these, so no error suggests it.
use state_machine::state_machine;

state_machine! {
    machine Enemy;
    context hp: i32;
    states { Patrol, Chase }
    events { See, Lost, Hit, Heal, Shout(u8) }
    transitions {
        Patrol + See => Chase after(1s),
        Chase + Lost => Patrol when !angry,
        Chase + Hit  => Patrol unless(*hp > 0),
        Chase + See  => Patrol Shout(3),
        Chase + Heal => stay then See *hp += 1,
        _ + _        => ignore,
    }
}

fn main() {}
