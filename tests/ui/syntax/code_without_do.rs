use state_machine::state_machine;

state_machine! {
    machine Enemy;
    context hp: i32;
    vars { hits: u8 = 0 in 0..=3 }
    states { Patrol, Chase }
    events { Hit, Heal, See, Lost, Shout }
    transitions {
        Patrol + Hit  => stay *hp -= 1,
        Patrol + Heal => stay hp.clone_from(&9),
        Patrol + See  => Chase hits += 1,
        Chase + Lost  => Patrol sulk(hp),
        Chase + Shout => stay println!("halt"),
        _ + _         => stay wait(hp)
    }
}

fn main() {}
