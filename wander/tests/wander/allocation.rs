//! Nothing that runs on every frame allocates.

use std::hint::black_box;

use wander::{Crowd, Hooks, Separation, Wander};

use crate::support::{FRAME, Random, secs, shapes};
use crate::town::Town;

#[test]
fn updates_orders_steering_and_debug_lines_do_not_allocate() {
    let counted = |work: &mut dyn FnMut()| allocation_counter::measure(work).count_total;
    assert_eq!(counted(&mut || drop(black_box(Box::new(1)))), 1);

    for (area, _) in shapes() {
        let wander = Wander::builder().area(area).build().unwrap();
        let (mut random, mut arrivals) = (Random::new(1), 0);
        let allocations = counted(&mut || {
            let mut npc = wander.spawn([0.0, 0.0], 1);
            for _ in 0..200 {
                arrivals += npc.update(&wander, secs(5.0)).arrivals();
                npc.update_with(
                    &wander,
                    secs(1.0),
                    Hooks::new().walkable(&mut |_, to| to[0] > 0.0),
                );
                random.order(&mut npc, &wander);
                npc.steer(&wander, FRAME, random.point(50.0)).unwrap();
                black_box((
                    npc.position(),
                    npc.heading(),
                    npc.debug_lines(&wander).count(),
                ));
            }
        });
        assert_eq!(allocations, 0);
        assert!(arrivals > 20);
    }
}

#[test]
fn routes_crowds_and_separation_do_not_allocate_once_warm() {
    let (wander, mut random) = (Wander::default(), Random::new(1));
    let mut town = Town::from_fn([60, 40], |x, y| x % 6 == 3 && y % 7 > 1);
    let mut crowd: Crowd = (0..30)
        .map(|seed| wander.spawn(town.free_point(&mut random), seed))
        .collect();
    let mut separation = Separation::new(5.0).unwrap();
    town.routes.find(&town.map, [8.0, 8.0], [8.0, 9.0]).unwrap();
    crowd.separate(&wander, FRAME, &mut separation, None);
    town.set_wall([9, 4], false);

    let mut arrivals = 0;
    let allocations = allocation_counter::measure(|| {
        for round in 0..300 {
            let point = town.free_point(&mut random);
            assert!(town.routes.find(&town.map, [8.0, 8.0], point).is_some());
            crowd
                .order(round % 30, |npc| npc.flee(&wander, point, 900.0))
                .unwrap();
            crowd.order(round % 7, |npc| random.order(npc, &wander));
            arrivals += crowd
                .update_with(&wander, secs(0.3), town.hooks(), |_, _| {})
                .arrivals();
            crowd.separate(&wander, secs(0.3), &mut separation, Some(&town.map));
        }
    });
    assert_eq!(allocations.count_total, 0);
    assert!(arrivals > 100);
}

#[test]
fn lent_threat_does_not_allocate() {
    let wander = Wander::default();
    let mut npc = wander.spawn([0.0, 0.0], 1);
    npc.go_to(&wander, [200.0, 0.0]).unwrap();
    let allocations = allocation_counter::measure(|| {
        let hooks = Hooks::new().flee([200.0, 0.0], 80.0).unwrap();
        assert!(npc.update_with(&wander, secs(60.0), hooks).arrivals() > 5);
    });
    assert_eq!(allocations.count_total, 0);
}
