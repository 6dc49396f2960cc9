//! `follow` and `nudge`.

use wander::{Activity, Fault, Hooks, Wander, limits};

use crate::support::{FRAME, Point, assert_near, distance, length, mid_leg, run_until, secs};
use crate::town::Town;

/// As a nav mesh may give it: with the start, and with a point twice.
const PATH: [Point; 6] = [
    [0.0, 0.0],
    [200.0, 0.0],
    [200.0, 100.0],
    [200.0, 100.0],
    [50.0, 100.0],
    [50.0, 300.0],
];

fn patient() -> Wander {
    Wander::builder().wait(60.0, 60.0).build().unwrap()
}

#[test]
fn follower_keeps_to_the_lines_at_full_speed_and_arrives_once() {
    let wander = patient();
    let mut npc = wander.spawn(PATH[0], 1);
    npc.follow(&wander, &PATH).unwrap();
    let mut whole = npc;
    let mut frames = 1;
    while !npc
        .update_with(&wander, FRAME, Hooks::new().waypoints(&PATH))
        .completed_order()
    {
        let at = npc.position();
        let detour = |line: &[Point]| {
            distance(line[0], at) + distance(at, line[1]) - distance(line[0], line[1])
        };
        assert!(PATH.windows(2).any(|line| detour(line) < 1e-4));
        assert!(frames < 60 || length(npc.velocity()) > 149.9);
        frames += 1;
    }
    assert_near(npc.position(), [50.0, 290.0], 1e-3);
    let outcome = whole.update_with(&wander, FRAME * frames, Hooks::new().waypoints(&PATH));
    assert_eq!((whole, outcome.arrivals()), (npc, 1));
}

#[test]
fn follower_gives_up_if_its_list_is_not_lent() {
    let wander = patient();
    let damaged = PATH.map(|at| if at == PATH[2] { [f32::NAN; 2] } else { at });
    for list in [&[][..], &PATH[..5], &damaged] {
        let mut npc = wander.spawn(PATH[0], 1);
        npc.follow(&wander, &PATH).unwrap();
        let outcome = npc.update_with(&wander, secs(9.0), Hooks::new().waypoints(list));
        assert!(outcome.gave_up() && !outcome.arrived());
        assert_near(npc.position(), PATH[1], 1e-3);
    }
}

#[test]
fn follower_on_a_map_takes_a_route_to_each_waypoint() {
    let (mut town, wander) = (Town::with_door(), patient());
    let round = [[600.0, 50.0], [338.0, 400.0], [100.0, 400.0]];
    let mut npc = wander.spawn([100.0, 50.0], 1);
    npc.follow(&wander, &round).unwrap();
    let mut nearest = [f32::MAX; 3];
    for _ in 0..900 {
        npc.update_with(&wander, FRAME, town.hooks().waypoints(&round));
        assert!(!town.overlaps_wall(npc.position()));
        nearest = [0, 1, 2].map(|index| nearest[index].min(npc.distance_to(round[index])));
    }
    assert!(
        nearest[0] < 2.0 && nearest[1] < 5.0 && nearest[2] < 10.01,
        "{nearest:?}"
    );
}

#[test]
fn longest_list_is_walked_and_bad_ones_are_refused() {
    let wander = patient();
    let before = mid_leg(&wander, 1);
    let mut npc = before;
    let long: Vec<Point> = (0..)
        .map(|x: u16| [f32::from(x) * 20.0, 0.0])
        .take(limits::WAYPOINTS + 1)
        .collect();
    for (list, fault) in [
        (&[][..], Fault::WaypointCount),
        (&long, Fault::WaypointCount),
        (&[[0.0; 2], [f32::NAN; 2]], Fault::NotFinite),
    ] {
        assert_eq!(npc.follow(&wander, list).unwrap_err().fault, fault);
    }
    assert_eq!(npc, before);
    npc.follow(&wander, &long[1..]).unwrap();
    let mut step = || npc.update_with(&wander, secs(10.0), Hooks::new().waypoints(&long[1..]));
    assert!((0..300).any(|_| step().completed_order()));
    assert!(npc.distance_to(long[limits::WAYPOINTS]) < 10.1);
}

#[test]
fn nudge_moves_it_and_keeps_its_order_and_velocity() {
    let wander = patient();
    let mut npc = wander.spawn([0.0, 0.0], 1);
    npc.go_to(&wander, [400.0, 0.0]).unwrap();
    npc.update(&wander, secs(1.0));
    let before = npc;
    for bad in [f32::NAN, 2e12] {
        assert_eq!(npc.nudge(&wander, [bad, 0.0]).unwrap_err().name, "offset");
    }
    npc.nudge(&wander, [0.0, 0.0]).unwrap();
    assert_eq!(npc, before);

    npc.nudge(&wander, [-30.0, 80.0]).unwrap();
    assert_near(npc.position(), [before.position()[0] - 30.0, 80.0], 1e-4);
    assert_near(npc.velocity(), before.velocity(), 1e-3);
    assert_eq!(npc.activity(), Activity::GoingTo);
    run_until(&mut npc, &wander, |npc| !npc.is_moving());
    assert!(npc.distance_to([400.0, 0.0]) < 10.01);

    npc.halt();
    let [x, y] = npc.position();
    npc.nudge(&wander, [1.0, 2.0]).unwrap();
    npc.update(&wander, secs(99.0));
    assert_near(npc.position(), [x + 1.0, y + 2.0], 1e-4);
}

#[test]
fn new_list_is_walked_from_its_start_even_if_it_shares_the_present_target() {
    let wander = patient();
    let old = [[100.0, 0.0], [300.0, 0.0]];
    for (seconds, new) in [
        (1.0, vec![[150.0, 80.0], old[1]]),
        (0.3, vec![[50.0, 80.0], old[0], [100.0, -90.0]]),
    ] {
        let mut npc = wander.spawn([0.0, 0.0], 1);
        npc.follow(&wander, &old).unwrap();
        npc.update_with(&wander, secs(seconds), Hooks::new().waypoints(&old));
        assert_eq!(npc.target(), Some(new[1]));
        npc.follow(&wander, &new).unwrap();
        assert_eq!(npc.target(), Some(new[0]));
    }
}
