//! Legs, rests and the time between them.

use std::time::Duration;

use wander::{Activity, Area, Event, Wander, Wanderer, limits};

use crate::support::{
    FRAME, assert_finite, assert_near, distance, events, legs, length, mid_leg, run_until, secs,
};

#[test]
fn speed_matches_the_original_on_every_frame_at_60_fps() {
    for acceleration in [0.001, 0.02, 0.15, 0.2, 0.5, 0.99, 1.0] {
        let settings = Wander::builder().acceleration(acceleration);
        let wander = settings.area(Area::circle(1e6)).build().unwrap();
        let mut npc = wander.spawn([0.0, 0.0], 1);
        let mut original = 0.0;
        for frame in 0..600 {
            original += (150.0 - original) * f64::from(acceleration);
            npc.update(&wander, FRAME);
            let speed = f64::from(length(npc.velocity()));
            assert!(
                (speed - original).abs() < 1e-3,
                "{acceleration}, frame {frame}: {speed}"
            );
        }
    }
}

#[test]
fn position_follows_the_closed_form() {
    for acceleration in [0.01, 0.2, 0.9] {
        let wander = Wander::builder()
            .acceleration(acceleration)
            .build()
            .unwrap();
        let mut npc = wander.spawn([0.0, 0.0], 1);
        npc.go_to(&wander, [1e6, 0.0]).unwrap();
        let k = -60.0 * (1.0 - f64::from(acceleration)).ln();
        for millisecond in 1..3000 {
            npc.update(&wander, Duration::from_millis(1));
            let t = f64::from(millisecond) / 1000.0;
            let expected = 150.0 * (t - (1.0 - (-k * t).exp()) / k);
            let error = f64::from(npc.position()[0]) - expected;
            assert!(
                error.abs() < 1e-5 + expected * 1e-6,
                "{acceleration} at {t}: {error}"
            );
        }
    }
}

#[test]
fn mean_legs_match_the_known_figures() {
    let figures = [
        (Area::rect(1.0, 1.0), 0.521_41),
        (Area::circle(1.0), 0.905_41),
        (Area::rect(500.0, 300.0), 211.95),
    ];
    for (area, expected) in figures {
        let settings = Wander::builder().min_distance(0.0).arrive_radius(0.0);
        let wander = settings.area(area).build().unwrap();
        let legs = legs(&mut wander.spawn([0.0, 0.0], 7), &wander, 40_000);
        let total: f64 = legs.iter().map(|&(a, b)| f64::from(distance(a, b))).sum();
        assert!(
            (total / 40_000.0 / expected - 1.0).abs() < 0.01,
            "{expected}"
        );
    }
}

#[test]
fn minimum_distance_takes_ten_draws_and_then_the_last() {
    // From the centre, one draw falls short with a chance of 0.9² and ten with 0.9²⁰ = 12.2%.
    let settings = Wander::builder().area(Area::circle(100.0));
    let wander = settings.min_distance(90.0).build().unwrap();
    let short = (0..10_000).filter(|&seed| {
        let mut npc = wander.spawn([0.0, 0.0], seed);
        npc.update(&wander, Duration::ZERO);
        npc.target().is_none_or(|target| length(target) < 90.0)
    });
    assert!((1130..1300).contains(&short.count()));
}

#[test]
fn rests_span_the_wait_bounds() {
    let wander = Wander::builder().wait(0.5, 1.5).build().unwrap();
    let mut npc = mid_leg(&wander, 3);
    let mut rests = [(); 200].map(|()| {
        run_until(&mut npc, &wander, |npc| !npc.is_moving());
        assert_eq!((npc.target(), npc.velocity()), (None, [0.0, 0.0]));
        run_until(&mut npc, &wander, Wanderer::is_moving)
    });
    rests.sort_by(f32::total_cmp);
    assert!((0.48..0.55).contains(&rests[0]) && (1.45..1.52).contains(&rests[199]));
}

#[test]
fn with_no_wait_it_sets_off_at_once_from_standstill() {
    let wander = Wander::builder().wait(0.0, 0.0).build().unwrap();
    let mut npc = mid_leg(&wander, 3);
    let outcome = std::iter::repeat_with(|| npc.update(&wander, secs(1e-4))).find(|o| o.arrived());
    assert!(outcome.unwrap().departed());
    assert!(npc.is_moving() && length(npc.velocity()) < 0.3);
}

#[test]
fn rest_first_delays_the_first_leg() {
    let settings = Wander::builder().wait(1.0, 1.0).rest_first(true);
    let wander = settings.build().unwrap();
    let mut npc = wander.spawn([5.0, 6.0], 0);
    assert!(!npc.update(&wander, secs(0.999)).departed());
    assert_eq!(npc.position(), [5.0, 6.0]);
    assert!(npc.update(&wander, secs(0.001)).departed());
}

#[test]
fn long_frame_tells_of_every_departure_and_arrival_in_turn() {
    let wander = Wander::default();
    let mut npc = wander.spawn([0.0, 0.0], 4);
    let outcome = npc.clone().update(&wander, secs(60.0));
    let events = events(&mut npc, &wander, secs(60.0));
    assert_eq!(
        events.len(),
        (outcome.departures() + outcome.arrivals()) as usize
    );
    assert!(outcome.arrivals() > 15 && !outcome.completed_order() && !outcome.is_cut_off());
    for pair in events.chunks_exact(2) {
        let [
            Event::Departed { target, .. },
            Event::Arrived { position, .. },
        ] = *pair
        else {
            panic!("{pair:?}");
        };
        assert!((distance(position, target) - 10.0).abs() < 1e-3);
    }
}

#[test]
fn quarter_second_frames_neither_overshoot_nor_wobble() {
    let settings = Wander::builder().arrive_radius(1.0).wait(9.0, 9.0);
    let wander = settings.build().unwrap();
    let mut npc = wander.spawn([0.0, 0.0], 0);
    npc.go_to(&wander, [100.0, 0.0]).unwrap();
    let path = [(); 12].map(|()| {
        npc.update(&wander, secs(0.25));
        npc.position()
    });
    assert!(path.is_sorted_by_key(|[x, _]| *x));
    assert!(path[2..].iter().all(|&point| point == path[2]));
    assert_near(path[2], [99.0, 0.0], 1e-4);
}

#[test]
fn area_within_the_arrive_radius_is_walked_with_a_warning() {
    let triangle = Area::polygon([[0.0, 0.0], [14.0, 0.0], [0.0, 14.0]]);
    for area in [
        Area::circle(1.0),
        Area::circle(10.0),
        Area::rect(14.0, 14.0),
        Area::ring(2.0, 6.0),
        triangle,
    ] {
        let wander = Wander::builder().area(area).build().unwrap();
        assert_eq!(wander.warnings(), [wander::Warning::AreaWithinArriveRadius]);
        let legs = legs(&mut wander.spawn([3.0, 4.0], 0), &wander, 20);
        assert!(
            legs.windows(2)
                .all(|pair| pair[1].0 == pair[0].1 && pair[1].0 != pair[0].0)
        );
    }
    let roomy = Wander::builder()
        .area(Area::rect(30.0, 1.0))
        .build()
        .unwrap();
    assert_eq!(roomy.warnings(), []);
}

#[test]
fn legs_that_take_no_time_come_sixty_a_second() {
    let settings = Wander::builder().area(Area::circle(1e-6)).wait(0.0, 0.0);
    let wander = settings.build().unwrap();
    assert_eq!(
        wander
            .spawn([0.0, 0.0], 0)
            .update(&wander, secs(1.0))
            .departures(),
        60
    );
}

#[test]
fn endless_frame_is_cut_off_and_says_so() {
    let wander = Wander::default();
    let mut npc = wander.spawn([0.0, 0.0], 0);
    let outcome = npc.update(&wander, Duration::MAX);
    assert!(outcome.is_cut_off());
    assert_eq!(outcome.departures() as usize, limits::LEGS_PER_UPDATE);
    assert!(!npc.update(&wander, FRAME).is_cut_off());
    assert_finite(&npc);
}

#[test]
fn speed_zero_stands_still_until_the_settings_change() {
    let frozen = Wander::builder().speed(0.0).build().unwrap();
    let mut npc = frozen.spawn([1.0, 2.0], 0);
    assert_eq!(
        npc.update(&frozen, Duration::MAX),
        wander::Outcome::default()
    );
    assert_eq!(
        (npc.position(), npc.activity()),
        ([1.0, 2.0], Activity::Resting)
    );
    assert!(npc.update(&Wander::default(), secs(0.1)).departed());
}

#[test]
fn walk_of_many_hours_arrives_on_time() {
    let settings = Wander::builder().speed(1.0).acceleration(0.9);
    let wander = settings.arrive_radius(0.0).wait(5.0, 5.0).build().unwrap();
    let mut npc = wander.spawn([0.0, 0.0], 0);
    npc.go_to(&wander, [30_000.0, 40_000.0]).unwrap();
    assert!(!npc.update(&wander, secs(49_999.9)).arrived());
    assert!(npc.update(&wander, secs(0.2)).arrived());
    assert_eq!(npc.position(), [30_000.0, 40_000.0]);
}

#[test]
fn it_does_not_stall_far_from_the_origin() {
    // An f32 has steps of 1 here, and a frame's walk is a sixtieth of that.
    let wander = Wander::builder().speed(1.0).build().unwrap();
    let mut npc = wander.spawn([1e7, 0.0], 0);
    for frame in 0..600_u16 {
        npc.chase(&wander, [2e7, f32::from(frame)]).unwrap();
        npc.update(&wander, FRAME);
    }
    assert_eq!(npc.position()[0], 1e7 + 10.0);
}

#[test]
fn area_stays_put_unless_it_roams() {
    let median_drift = |roam: bool| {
        let wander = Wander::builder().roam(roam).build().unwrap();
        let mut drifts: [f32; 101] = std::array::from_fn(|seed| {
            let mut npc = wander.spawn([0.0, 0.0], seed as u64);
            npc.update(&wander, secs(600.0));
            length(npc.position())
        });
        drifts.sort_by(f32::total_cmp);
        drifts[50]
    };
    assert!(median_drift(false) < 250.0);
    assert!((1800.0..3000.0).contains(&median_drift(true)));
}

#[test]
fn crowd_with_consecutive_seeds_is_not_in_step() {
    let wander = Wander::default();
    let mut crowd: Vec<_> = (0..500)
        .map(|seed| wander.spawn([0.0, 0.0], seed))
        .collect();
    let mut octants = [0; 8];
    for npc in &mut crowd {
        npc.update(&wander, FRAME);
        octants[npc.heading().eight_way(wander::YAxis::Up) as usize] += 1;
    }
    assert!(octants.iter().all(|&count| count > 20), "{octants:?}");
    for frame in 0..600 {
        let outcomes = crowd.iter_mut().map(|npc| npc.update(&wander, FRAME));
        let changes = outcomes.filter(|outcome| outcome.arrived() || outcome.departed());
        assert!(changes.count() < 25);
        let moving = crowd.iter().filter(|npc| npc.is_moving()).count();
        assert!(
            frame < 180 || (225..375).contains(&moving),
            "{moving} in frame {frame}"
        );
    }
}
