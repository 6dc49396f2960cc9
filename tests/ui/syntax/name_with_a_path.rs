use state_machine::state_machine;

state_machine! {
    machine Enemy;
    states { Patrol, Chase }
    events { See, Lost }
    transitions {
        EnemyState::Patrol + See => Chase,
        Chase + EnemyEvent::Lost => Patrol,
        Chase + See              => EnemyState::Patrol,
        _ + _                    => ignore,
    }
}

fn main() {}
