//! A crowd, beside the same wanderers on their own.

use std::time::Duration;

use wander::{Crowd, Hooks, Wander, Wanderer};

use crate::support::{FRAME, Point, Random, secs};
use crate::town::{RADII, Town};

#[track_caller]
fn assert_same(crowd: &Crowd, lone: impl ExactSizeIterator<Item = Wanderer>) {
    assert_eq!(
        (crowd.len(), crowd.positions().len()),
        (lone.len(), lone.len())
    );
    for (index, npc) in lone.enumerate() {
        assert_eq!(crowd.get(index), Some(npc));
        assert_eq!(
            crowd.positions()[index].map(f32::to_bits),
            npc.position().map(f32::to_bits)
        );
    }
}

#[test]
fn members_have_the_bits_and_events_of_lone_wanderers_whatever_happens() {
    for seed in 0..24 {
        let mut random = Random::new(seed);
        let mut town = Town::random(&mut random, &RADII);
        let mut wander = random.settings().build().unwrap();
        let mut crowd = Crowd::new();
        let mut lone: Vec<(Wanderer, Vec<Point>)> = Vec::new();
        for frame in 0..400 {
            let index = random.below(lone.len().max(1));
            match random.below(12) {
                action if action < 2 || lone.is_empty() => {
                    let npc = wander.spawn(town.free_point(&mut random), frame);
                    crowd.push(npc);
                    lone.push((npc, Vec::new()));
                }
                2 => assert_eq!(crowd.swap_remove(index), lone.swap_remove(index).0),
                3 | 4 => {
                    crowd.order(index, |npc| Random::new(frame).order(npc, &wander));
                    Random::new(frame).order(&mut lone[index].0, &wander);
                }
                5 => {
                    let (npc, list) = &mut lone[index];
                    *list = (0..3).map(|_| town.free_point(&mut random)).collect();
                    npc.follow(&wander, list).unwrap();
                    crowd.follow(index, &wander, list).unwrap();
                }
                6 if frame % 4 == 0 => wander = random.settings().build().unwrap(),
                7 if frame % 4 == 0 => {
                    let tile = town.any_tile(&mut random);
                    town.set_wall(tile, tile[0] >= 5);
                }
                _ => {}
            }
            assert_same(&crowd, lone.iter().map(|(npc, _)| *npc));

            let has_map = seed % 2 == 0 && frame % 100 < 90;
            let dt = random.dt();
            let (mut told, mut expected, mut arrivals) = (Vec::new(), Vec::new(), 0);
            for (index, (npc, list)) in lone.iter_mut().enumerate() {
                let mut record = |event| expected.push((index, event));
                let hooks = if has_map { town.hooks() } else { Hooks::new() };
                arrivals += npc
                    .update_with(&wander, dt, hooks.waypoints(list).on_event(&mut record))
                    .arrivals();
            }
            let hooks = if has_map { town.hooks() } else { Hooks::new() };
            let outcome =
                crowd.update_with(&wander, dt, hooks, |index, event| told.push((index, event)));
            assert_eq!(
                (told, outcome.arrivals()),
                (expected, arrivals),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn thousands_keep_their_bits_as_they_leave() {
    let (wander, mut random) = (Wander::restless(), Random::new(1));
    let mut lone: Vec<_> = (0..4500)
        .map(|seed| wander.spawn([0.0, 0.0], seed))
        .collect();
    let mut crowd: Crowd = lone.iter().copied().collect();
    while !crowd.is_empty() {
        for _ in 0..150 {
            let index = random.below(lone.len());
            assert_eq!(crowd.swap_remove(index), lone.swap_remove(index));
        }
        let departures: u32 = lone
            .iter_mut()
            .map(|npc| npc.update(&wander, FRAME * 5).departures())
            .sum();
        assert_eq!(crowd.update(&wander, FRAME * 5).departures(), departures);
        assert_same(&crowd, lone.iter().copied());
    }
    assert_eq!(crowd.get(0), None);
}

#[test]
fn hours_and_ages_pass_as_they_do_for_one_alone() {
    let wander = Wander::builder()
        .speed(0.01)
        .wait(1e4, 4e5)
        .build()
        .unwrap();
    let mut lone = [0, 1, 2].map(|seed| wander.spawn([0.0, 0.0], seed));
    lone[2].halt();
    let mut crowd = Crowd::from_iter(lone);
    let hours = [secs(9e3); 100].into_iter();
    for dt in hours.chain([secs(2e5), secs(1e8), Duration::MAX, FRAME, secs(3e4)]) {
        let is_cut_off = lone
            .each_mut()
            .map(|npc| npc.update(&wander, dt).is_cut_off());
        assert_eq!(
            crowd.update(&wander, dt).is_cut_off(),
            is_cut_off.contains(&true)
        );
        assert_same(&crowd, lone.into_iter());
    }
}

#[test]
#[should_panic(expected = "there is no member 3 in a crowd of 0")]
fn order_to_nobody_names_the_index() {
    Crowd::new().order(3, Wanderer::halt);
}

#[test]
fn list_that_the_crowd_kept_does_not_hide_one_that_is_lent_later() {
    let wander = Wander::builder().wait(60.0, 60.0).build().unwrap();
    let kept = [[100.0, 0.0], [100.0, 100.0]];
    for (seconds, lent) in [
        (0.2, [[0.0, 50.0], [-200.0, 50.0]]),
        (5.0, [kept[0], [-200.0, 50.0]]),
    ] {
        let mut crowd = Crowd::from_iter([wander.spawn([0.0, 0.0], 1)]);
        crowd.follow(0, &wander, &kept).unwrap();
        crowd.update(&wander, secs(seconds));
        crowd.order(0, |npc| npc.follow(&wander, &lent)).unwrap();

        let mut lone = crowd.get(0).unwrap();
        let hooks = || Hooks::new().waypoints(&lent);
        lone.update_with(&wander, secs(9.0), hooks());
        crowd.update_with(&wander, secs(9.0), hooks(), |_, _| {});
        assert_same(&crowd, [lone].into_iter());
    }
}
