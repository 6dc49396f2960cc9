//! A crowd's save, and then time, with each member held against a lone wanderer.

#![no_main]

use std::sync::LazyLock;

use fuzz::{STEPS, TOWN, assert_round_trips, loaded};
use wander::{Activity, Crowd, Hooks, Routes, Separation, Wander};

static WANDER: LazyLock<Wander> = LazyLock::new(Wander::default);

libfuzzer_sys::fuzz_target!(|input: &[u8]| loaded(input).for_each(|crowd| run(&crowd)));

fn run(saved: &Crowd) {
    assert_round_trips(saved);
    let (wander, mut routes) = (&*WANDER, Routes::new());
    let mut separation = Separation::new(5.0).unwrap();
    for map in [None, Some(&*TOWN)] {
        let mut crowd = saved.clone();
        // The longest step costs thousands of legs for each member.
        for &dt in &STEPS[..4] {
            let before: Vec<_> = crowd.members().collect();
            crowd.update_with(wander, dt, fuzz::hooks(map, &mut routes), |_, _| {});
            for (index, mut alone) in before.into_iter().enumerate() {
                // Only the crowd has the list of one that follows.
                if alone.activity() != Activity::Following {
                    alone.update_with(wander, dt, fuzz::hooks(map, &mut routes));
                    assert_eq!(crowd.get(index), Some(alone));
                }
                let position = crowd.get(index).map(|member| member.position());
                assert_eq!(position, Some(crowd.positions()[index]));
            }
            crowd.separate(wander, dt, &mut separation, map);
            let numbers = crowd.positions().as_flattened();
            assert!(numbers.iter().all(|at| at.is_finite()));
        }
        if !crowd.is_empty() {
            crowd.swap_remove(0);
            crowd.update_with(wander, STEPS[2], Hooks::new(), |_, _| {});
        }
    }
}
