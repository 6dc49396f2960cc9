use state_machine::state_machine;

state_machine! {
    machine Enemy;
    states { Patrol, Chase }
    events { See, Lost, Hit }
    transitions {
        EnemyState::Patrol + See => Chase,
        Chase + EnemyEvent::Lost => Patrol,
        Chase + See              => EnemyState::Patrol,
        Patrol + Lost            => crate::EnemyState::Chase,
        Patrol + Hit             => std::process::exit(1),
        Chase + Hit              => Patrol then log::info!("hit"),
        _ + _                    => ignore,
    }
}

fn main() {}
