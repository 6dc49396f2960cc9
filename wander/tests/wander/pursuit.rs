//! Orders that are aimed anew on every frame.

use std::time::Duration;

use wander::{Direction4, Wander, Wanderer, YAxis};

use crate::support::{FRAME, Point, Random, distance, mid_leg, secs};

fn changes<T: PartialEq>(values: &[T]) -> usize {
    values.windows(2).filter(|pair| pair[0] != pair[1]).count()
}

/// Gives an order on each frame of ten seconds, and returns the wanderer after each.
fn run(wander: &Wander, dt: f32, order: impl Fn(&mut Wanderer, f32)) -> Vec<Wanderer> {
    let mut npc = wander.spawn([0.0, 0.0], 1);
    let times = (0..)
        .map(|frame: u16| f32::from(frame) * dt)
        .take_while(|&time| time < 10.0);
    let frames = times.map(|time| {
        order(&mut npc, time);
        npc.update(wander, Duration::from_secs_f32(dt));
        npc
    });
    frames.collect()
}

#[test]
fn it_keeps_pace_with_a_slower_quarry_or_threat() {
    for (acceleration, radius) in [(0.2, 10.0), (1.0, 10.0), (0.05, 0.0), (0.5, 1.0)] {
        let wander = Wander::builder()
            .acceleration(acceleration)
            .arrive_radius(radius)
            .build()
            .unwrap();
        for (speed, dt) in [
            (20.0, 1.0 / 60.0),
            (2.0, 1.0 / 144.0),
            (90.0, 1.0 / 30.0),
            (20.0, 0.1),
        ] {
            let along = |ahead: f32| [ahead, 0.0];
            let chase = run(&wander, dt, |npc, time| {
                npc.chase(&wander, along(30.0 + speed * time)).unwrap();
            });
            let flight = run(&wander, dt, |npc, time| {
                npc.flee(&wander, along(speed * time - 30.0), 60.0).unwrap();
            });
            for frames in [chase, flight] {
                let inputs = format!("{acceleration}, {radius}, {speed}, {dt}");
                let moving: Vec<bool> = frames.iter().map(Wanderer::is_moving).collect();
                assert!(changes(&moving) <= 4, "{inputs}: {}", changes(&moving));
                for pair in frames[frames.len() / 2..].windows(2) {
                    let pace = distance(pair[0].position(), pair[1].position()) / dt;
                    assert!(
                        pair[1].is_moving() && (pace / speed - 1.0).abs() < 0.05,
                        "{inputs}: {pace}"
                    );
                }
            }
        }
    }
}

#[test]
fn chaser_that_keeps_pace_stops_when_the_quarry_does_also_when_steered() {
    let wander = Wander::default();
    for is_steered in [false, true] {
        let mut body = [0.0, 0.0];
        let mut npc = wander.spawn(body, 1);
        let mut arrivals = 0;
        for frame in 0..400_u16 {
            npc.chase(&wander, [30.0 + f32::from(frame.min(300)) / 3.0, 0.0])
                .unwrap();
            let outcome = if is_steered {
                npc.steer(&wander, FRAME, body).unwrap().outcome
            } else {
                npc.update(&wander, FRAME)
            };
            arrivals += outcome.arrivals();
            body = npc.position();
        }
        assert_eq!((arrivals, npc.is_moving()), (2, false));
        assert!((body[0] - 120.0).abs() < 0.02);
    }
}

#[test]
fn four_way_holds_on_every_diagonal() {
    let wander = Wander::builder().wait(60.0, 60.0).build().unwrap();
    for [x, y] in [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]] {
        let start = [1234.567, -76.543_21];
        let along = |way: f32| -> Point { [start[0] + x * way, start[1] + y * way] };
        let [mut chasing, mut fleeing, mut steered] = [wander.spawn(start, 1); 3];
        steered.go_to(&wander, along(900.0)).unwrap();
        let frames = (0..400_u16).map(|frame| {
            chasing
                .chase(&wander, along(50.0 + f32::from(frame) * 1.1))
                .unwrap();
            fleeing
                .flee(&wander, along(f32::from(frame) * 0.7 - 20.0), 200.0)
                .unwrap();
            chasing.update(&wander, FRAME);
            fleeing.update(&wander, FRAME);
            steered.steer(&wander, FRAME, steered.position()).unwrap();
            [chasing, fleeing, steered].map(|npc| npc.heading().four_way(YAxis::Up))
        });
        assert_eq!(changes(&frames.collect::<Vec<_>>()), 0);
    }
}

#[test]
fn four_way_from_rides_out_a_wobble_and_follows_a_turn() {
    let mut npc = Wander::default().spawn([0.0, 0.0], 1);
    let (mut random, mut shown) = (Random::new(1), Direction4::Right);
    let frames = (0..3600_u16).map(|step| {
        let angle = (f32::from(step) / 10.0 + random.between(-9.0, 9.0)).to_radians();
        npc.face([angle.cos(), angle.sin()]).unwrap();
        shown = npc.heading().four_way_from(shown, YAxis::Up);
        shown.name()
    });
    let mut frames: Vec<_> = frames.collect();
    frames.dedup();
    assert_eq!(frames, ["right", "up", "left", "down", "right"]);
}

#[test]
fn flight_from_a_still_threat_is_the_same_at_any_frame_rate() {
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let wander = random
            .settings()
            .rest_first(false)
            .speed(150.0)
            .wait(60.0, 60.0)
            .build()
            .unwrap();
        let mut start = wander.spawn([0.0, 0.0], seed);
        start.go_to(&wander, [500.0, 100.0]).unwrap();
        start.update(&wander, secs(0.5));
        let threat = random.point(100.0);
        let mut once = start;
        once.flee(&wander, threat, 300.0).unwrap();
        once.update(&wander, secs(5.0));
        for millis in [4, 20, 250] {
            let mut npc = start;
            for _ in 0..5000 / millis {
                npc.flee(&wander, threat, 300.0).unwrap();
                npc.update(&wander, Duration::from_millis(millis));
            }
            assert_eq!(npc, once, "seed {seed}");
        }
    }
}

#[test]
fn flight_turns_when_the_threat_moves() {
    let wander = Wander::default();
    let mut npc = mid_leg(&wander, 1);
    let [x, y] = npc.position();
    npc.flee(&wander, [x - 10.0, y], 100.0).unwrap();
    npc.flee(&wander, [x, y - 10.0], 100.0).unwrap();
    assert!(distance(npc.target().unwrap(), [x, y + 100.0]) < 1e-3);
}

#[test]
fn chaser_that_has_caught_up_goes_for_another_quarry_at_full_speed() {
    let wander = Wander::default();
    let mut npc = wander.spawn([0.0, 0.0], 1);
    npc.chase(&wander, [5.0, 0.0]).unwrap();
    npc.update(&wander, secs(0.14));
    npc.chase(&wander, [0.0, 50.0]).unwrap();
    npc.update(&wander, secs(0.3));
    assert!(npc.velocity()[1] > 145.0);
}

#[test]
fn it_keeps_pace_with_something_nearly_as_fast_on_uneven_frames() {
    for (acceleration, speed) in [(0.05, 100.0), (0.2, 140.0), (1.0, 140.0)] {
        let wander = Wander::builder().acceleration(acceleration);
        let wander = wander.build().unwrap();
        for flees in [false, true] {
            let mut random = Random::new(1);
            let mut npc = wander.spawn([0.0, 0.0], 1);
            let mut moving = Vec::new();
            let mut time = 0.0;
            while time < 20.0 {
                if flees {
                    npc.flee(&wander, [speed * time - 50.0, 0.0], 60.0).unwrap();
                } else {
                    npc.chase(&wander, [speed * time + 20.0, 0.0]).unwrap();
                }
                let dt = random.between(0.004, 0.03);
                npc.update(&wander, Duration::from_secs_f32(dt));
                moving.push(npc.is_moving());
                time += dt;
            }
            let changes = changes(&moving);
            assert!(changes <= 2, "{acceleration}, {flees}: {changes}");
        }
    }
}
