//! A wanderer's save, and then orders and time.

#![no_main]

use std::sync::LazyLock;

use fuzz::{STEPS, TOWN, WAYPOINTS, loaded};
use wander::{Area, Hooks, Routes, Wander, Wanderer};

static SETTINGS: LazyLock<[Wander; 3]> = LazyLock::new(|| {
    let corner = Area::polygon([[0.0, 0.0], [90.0, 0.0], [20.0, 20.0], [0.0, 90.0]]);
    let roaming = Wander::builder().area(Area::ring(5.0, 80.0)).roam(true);
    let instant = Wander::builder().area(corner).acceleration(1.0);
    [Wander::builder(), roaming, instant].map(|settings| settings.build().unwrap())
});

const ORDERS: [fn(&mut Wanderer, &Wander); 10] = [
    |npc, wander| npc.follow(wander, &WAYPOINTS).unwrap(),
    |npc, wander| _ = npc.nudge(wander, [7.0, -7.0]),
    |_, _| {},
    |npc, _| npc.resume(),
    Wanderer::replan,
    |npc, wander| npc.go_to(wander, [-40.0, 9.0]).unwrap(),
    |npc, wander| npc.chase(wander, [3.0, 3.0]).unwrap(),
    |npc, wander| npc.flee(wander, [0.0, 0.0], 200.0).unwrap(),
    |npc, wander| npc.set_speed(wander, 1.0).unwrap(),
    |npc, wander| assert!(npc.steer(wander, STEPS[2], [5.0, 5.0]).is_ok()),
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| loaded(input).for_each(run));

fn run(saved: Wanderer) {
    let mut routes = Routes::new();
    for wander in &*SETTINGS {
        for order in ORDERS {
            let mut npc = saved;
            order(&mut npc, wander);
            advance(npc, wander, STEPS.len() - 1);
            for &dt in &STEPS[..4] {
                npc.update_with(
                    wander,
                    dt,
                    Hooks::new().map(&TOWN, &mut routes).waypoints(&WAYPOINTS),
                );
                assert!(npc.position().iter().all(|at| at.is_finite()));
            }
        }
    }
    for map in [None, Some(&*TOWN)] {
        let mut npc = saved;
        for &dt in &STEPS[..4] {
            let hooks = fuzz::hooks(map, &mut routes).flee([30.0, 0.0], 60.0);
            npc.update_with(&SETTINGS[0], dt, hooks.unwrap());
            assert!(npc.position().iter().all(|at| at.is_finite()));
        }
    }
    // The longest step costs thousands of legs, so it is taken once.
    advance(saved, &SETTINGS[0], STEPS.len());
}

fn advance(mut npc: Wanderer, wander: &Wander, steps: usize) {
    for &dt in &STEPS[..steps] {
        npc.update(wander, dt);
        let numbers = [npc.position(), npc.velocity(), npc.heading().direction()];
        assert!(numbers.as_flattened().iter().all(|at| at.is_finite()));
    }
}
