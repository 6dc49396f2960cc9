//! `Hooks::flee`: a threat that an update knows of from its first instant to its last.

use std::time::Duration;

use wander::{Activity, Crowd, Event, Fault, Hooks, Wander, Wanderer};

use crate::support::{FRAME, Point, Random, assert_finite, assert_near, secs};
use crate::town::{RADII, Town};

const SPAN: Duration = Duration::from_millis(1500);

/// A wanderer in the middle of something, and a threat that stands still.
struct Scene {
    wander: Wander,
    town: Option<Town>,
    npc: Wanderer,
    threat: Point,
    distance: f32,
}

impl Scene {
    fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut town = Town::random(&mut random, &RADII);
        let wander = random
            .settings()
            .roam(seed.is_multiple_of(5))
            .build()
            .unwrap();
        let has_map = seed.is_multiple_of(2);
        let mut npc = wander.spawn(town.free_point(&mut random), seed);
        let hooks = if has_map { town.hooks() } else { Hooks::new() };
        npc.update_with(&wander, secs(random.pick(&[0.0, 0.2, 2.0])), hooks);
        let goal = town.free_point(&mut random);
        if random.below(2) == 0 {
            npc.go_to(&wander, goal).unwrap();
        }
        let threat = npc.target().unwrap_or(goal);
        let distance = npc.distance_to(threat) * random.between(0.1, 1.4);
        Self {
            wander,
            town: has_map.then_some(town),
            npc,
            threat,
            distance,
        }
    }

    fn hooks(&mut self) -> Hooks<'_> {
        let hooks = self.town.as_mut().map_or_else(Hooks::new, Town::hooks);
        hooks.flee(self.threat, self.distance).unwrap()
    }

    /// The wanderer after each of four spans, and all its events. `frame` runs before each update.
    fn walk(
        &mut self,
        mut frame: impl FnMut(&mut Wanderer) -> Duration,
    ) -> ([Wanderer; 4], Vec<Event>) {
        let (mut npc, wander, mut events) = (self.npc, self.wander.clone(), Vec::new());
        let samples = [SPAN; 4].map(|mut left| {
            while !left.is_zero() {
                let dt = frame(&mut npc).min(left);
                let mut listener = |event| events.push(event);
                let outcome = npc.update_with(&wander, dt, self.hooks().on_event(&mut listener));
                assert!(!outcome.is_cut_off());
                left -= dt;
            }
            npc
        });
        (samples, events)
    }
}

#[test]
fn walk_is_the_same_at_any_frame_rate_from_the_first_update() {
    let (mut began_inside, mut walked_in) = (0, 0);
    for seed in 0..200 {
        let (mut scene, mut random) = (Scene::new(seed), Random::new(seed));
        let whole = scene.walk(|_| SPAN);
        assert_eq!(scene.walk(|_| random.dt()), whole, "seed {seed}");
        let mut has_fled = false;
        let framed = scene.walk(|npc| {
            has_fled |= npc.activity() == Activity::Fleeing;
            FRAME
        });
        assert_eq!(framed, whole, "seed {seed}");
        if scene.npc.distance_to(scene.threat) < scene.distance {
            began_inside += 1;
        } else {
            walked_in += u32::from(has_fled);
        }
    }
    assert!(
        began_inside > 20 && walked_in > 20,
        "{began_inside}, {walked_in}"
    );
}

#[test]
fn members_of_a_crowd_walk_as_they_would_alone_at_another_frame_rate() {
    for seed in 0..40 {
        let mut scene = Scene::new(seed);
        let (alone, wander) = (scene.walk(|_| SPAN).0, scene.wander.clone());
        let mut crowd = Crowd::from_iter([scene.npc; 2]);
        for expected in alone {
            for _ in 0..50 {
                crowd.update_with(&wander, SPAN / 50, scene.hooks(), |_, _| {});
            }
            assert!(crowd.members().eq([expected; 2]), "seed {seed}");
            assert_eq!(crowd.positions(), [expected.position(); 2]);
        }
    }
}

#[cfg(feature = "serde")]
#[test]
fn save_on_every_frame_changes_nothing() {
    for seed in 0..40 {
        let mut scene = Scene::new(seed);
        let reloaded = scene.walk(|npc| {
            *npc = postcard::from_bytes(&postcard::to_allocvec(npc).unwrap()).unwrap();
            FRAME * 3
        });
        assert_eq!(reloaded, scene.walk(|_| SPAN), "seed {seed}");
    }
}

fn threat_at(point: Point, distance: f32) -> Hooks<'static> {
    Hooks::new().flee(point, distance).unwrap()
}

#[test]
fn it_turns_back_at_the_distance_even_if_one_update_would_take_it_right_through() {
    let wander = Wander::builder().acceleration(1.0).wait(60.0, 60.0);
    let wander = wander.build().unwrap();
    for (aside, end) in [
        (0.0, [420.0, 0.0]),
        (48.0, [436.0, 0.0]),
        (80.1, [1500.0, 0.0]),
    ] {
        let mut npc = wander.spawn([0.0, 0.0], 1);
        npc.go_to(&wander, [1e9, 0.0]).unwrap();
        npc.update_with(&wander, secs(10.0), threat_at([500.0, aside], 80.0));
        assert_near(npc.position(), end, 0.05);
    }
}

#[test]
fn curve_is_seen_where_its_chord_is_clear() {
    let wander = Wander::builder().acceleration(0.02).build().unwrap();
    let mut npc = wander.spawn([0.0, 0.0], 1);
    npc.go_to(&wander, [1e4, 0.0]).unwrap();
    npc.update(&wander, secs(5.0));
    npc.go_to(&wander, [npc.position()[0], 600.0]).unwrap();
    let mut unaware = npc;
    unaware.update(&wander, secs(1.5));
    assert!(unaware.position()[0] > npc.position()[0] + 50.0);
    npc.update_with(&wander, secs(1.5), threat_at(unaware.position(), 10.0));
    assert_eq!(npc.activity(), Activity::Fleeing);
}

#[test]
fn it_strolls_clear_of_the_threat_and_keeps_nothing_of_it() {
    let (wander, threat) = (Wander::default(), [100.0, 0.0]);
    let mut npc = wander.spawn([-100.0, 0.0], 1);
    let mut strolls = 0;
    for _ in 0..3600 {
        let outcome = npc.update_with(&wander, FRAME, threat_at(threat, 120.0));
        strolls += outcome.departures();
        assert!(npc.distance_to(threat) > 119.9);
    }
    assert!(strolls > 20, "{strolls}");
    let comes_near = (0..3600).any(|_| {
        npc.update(&wander, FRAME);
        npc.distance_to(threat) < 100.0
    });
    assert!(comes_near);
}

#[test]
fn it_keeps_pace_with_a_threat_that_follows() {
    let wander = Wander::default();
    let mut npc = wander.spawn([0.0, 0.0], 1);
    for frame in 0..600_u16 {
        let threat = [f32::from(frame) / 3.0 - 50.0, 0.0];
        npc.update_with(&wander, FRAME, threat_at(threat, 60.0));
        assert!(frame < 60 || (npc.is_moving() && npc.distance_to(threat) > 50.0));
    }
}

#[test]
fn one_that_is_lost_in_a_wall_tries_to_flee_as_often_at_any_frame_rate() {
    let (mut town, wander) = (Town::from_fn([60, 60], |_, _| true), Wander::default());
    let tries = [(false, 10), (false, 100), (true, 10), (true, 5000)].map(|(is_lent, millis)| {
        let mut npc = wander.spawn([480.0, 480.0], 1);
        let mut tries = 0;
        for _ in 0..5000 / millis {
            let mut hooks = town.hooks();
            if is_lent {
                hooks = hooks.flee([470.0, 480.0], 50.0).unwrap();
            } else {
                npc.flee(&wander, [470.0, 480.0], 50.0).unwrap();
            }
            let dt = Duration::from_millis(millis);
            npc.update_with(&wander, dt, hooks.on_event(&mut |_| tries += 1));
        }
        tries
    });
    assert!(tries[0] > 2 && tries == [tries[0]; 4], "{tries:?}");
}

#[test]
fn longest_update_ends_with_any_threat() {
    for speed in [0.0, 1e-6, 150.0, 1e12] {
        for (threat, distance) in [([0.0, 0.0], 1e12), ([5e11, 1e6], 1e6), ([1.0, 0.0], 1e-9)] {
            let wander = Wander::builder().speed(speed).build().unwrap();
            let mut npc = wander.spawn([0.0, 0.0], 1);
            npc.go_to(&wander, [1e12, 0.0]).unwrap();
            npc.update_with(&wander, Duration::MAX, threat_at(threat, distance));
            assert_finite(&npc);
        }
    }
}

#[test]
fn bad_threat_is_refused_by_name() {
    for (threat, distance, expected) in [
        ([f32::NAN, 0.0], 1.0, ("threat", Fault::NotFinite)),
        ([0.0, 0.0], -1.0, ("distance", Fault::Negative)),
    ] {
        let error = Hooks::new().flee(threat, distance).unwrap_err();
        assert_eq!((error.name, error.fault), expected);
    }
}

#[test]
fn one_that_is_cornered_with_no_speed_tries_as_often_at_any_frame_rate() {
    let mut scene = Scene::new(0);
    scene.wander = Wander::builder().speed(0.0).build().unwrap();
    scene.town = Some(Town::from_fn([4, 4], |x, y| x + y > 0));
    scene.npc = scene.wander.spawn([8.0, 8.0], 1);
    (scene.threat, scene.distance) = ([20.0, 20.0], 100.0);
    assert_eq!(scene.walk(|_| SPAN), scene.walk(|_| FRAME));
}

#[test]
fn it_keeps_away_from_a_threat_that_it_has_fled_while_another_is_lent() {
    let (wander, fled) = (Wander::default(), [20.0, 0.0]);
    let mut npc = wander.spawn([0.0, 0.0], 1);
    let mut unaware = npc;
    for _ in 0..3600 {
        npc.flee(&wander, fled, 100.0).unwrap();
        npc.update_with(&wander, FRAME, threat_at([1e4, 0.0], 10.0));
        unaware.flee(&wander, fled, 100.0).unwrap();
        unaware.update(&wander, FRAME);
        assert_eq!(npc, unaware);
    }
}

#[test]
fn order_that_a_flight_cuts_short_is_given_up() {
    let (wander, goal) = (Wander::default(), [400.0, 0.0]);
    let list = [goal];
    let mut npcs = [wander.spawn([0.0, 0.0], 1); 4];
    npcs[0].go_to(&wander, goal).unwrap();
    npcs[1].chase(&wander, goal).unwrap();
    npcs[2].follow(&wander, &list).unwrap();
    // One flight that takes the place of another is no news: a threat that moves does it all the time.
    npcs[3].flee(&wander, [-10.0, 0.0], 400.0).unwrap();
    let given_up = npcs.map(|mut npc| {
        let mut targets = Vec::new();
        let mut listener = |event| {
            if let Event::GaveUp {
                position, target, ..
            } = event
            {
                assert_near(position, [120.0, 0.0], 0.05);
                targets.push(target);
            }
        };
        let hooks = Hooks::new().waypoints(&list).on_event(&mut listener);
        npc.update_with(&wander, secs(5.0), hooks.flee([200.0, 0.0], 80.0).unwrap());
        targets
    });
    assert_eq!(given_up, [&list[..], &list, &list, &[]]);
}

#[test]
fn naming_the_lent_threat_in_an_order_too_leaves_the_path_the_same_at_any_frame_rate() {
    for seed in 0..100 {
        let mut scene = Scene::new(seed);
        let (wander, threat, distance) = (scene.wander.clone(), scene.threat, scene.distance);
        let [fast, slow] = [FRAME, FRAME * 6].map(|dt| {
            let (samples, events) = scene.walk(|npc| {
                npc.flee(&wander, threat, distance).unwrap();
                dt
            });
            (samples.map(|npc| npc.position()), events)
        });
        assert_eq!(fast, slow, "seed {seed}");
    }
}
