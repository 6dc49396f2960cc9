use crate::random;
use anim::{Event, Library, Player};
use fastrand::Rng;
use std::time::Duration;

const SEEDS: u64 = 300;

fn stepped(player: &mut Player, library: &Library, mut dt: Duration) -> Vec<Event> {
    std::iter::from_fn(|| player.step(library, &mut dt)).collect()
}

#[test]
fn frames_and_events_are_the_same_however_time_is_cut() {
    let mut seen = 0;
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let library = random::library(rng);
        let mut whole = Player::new();
        for _ in 0..25 {
            for _ in 0..rng.u8(..4) {
                random::call(rng, &mut whole, &library);
            }
            let longest = rng.choice([100, 500, 6000]).unwrap();
            let dt = random::time(rng, longest);
            let (mut cut, mut by_step) = (whole.clone(), whole.clone());
            let events: Vec<_> = whole.update(&library, dt).collect();
            seen += events.len();

            assert_eq!(stepped(&mut by_step, &library, dt), events, "seed {seed}");
            assert_eq!(by_step, whole, "seed {seed}");

            let mut in_pieces: Vec<_> = cut.update(&library, Duration::ZERO).collect();
            let mut rest = dt;
            while !rest.is_zero() {
                let piece = random::time(rng, longest / 4).min(rest);
                in_pieces.extend(cut.update(&library, piece));
                rest -= piece;
            }
            assert_eq!(in_pieces, events, "seed {seed}");
            assert_eq!(cut, whole, "seed {seed}");
        }
    }
    assert!(seen > 30_000, "only {seen} events were compared");
}

/// A stop that is never reached changes nothing, but rules out the fast path.
#[test]
fn the_fast_path_agrees_with_the_general_rules() {
    for seed in 0..3 * SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let mut library = random::library(rng);
        let mut players = [Player::new(), Player::new()];
        for round in 0..60 {
            if !players[0].is_playing() || round % 20 == 0 {
                let (play, turns) = (random::play(rng), rng.u8(..4) == 0);
                let scale = rng.choice([1.0, 1.0, 1.0, 0.7, 2.0]).unwrap();
                for player in &mut players {
                    _ = player.play(&library, play);
                    player.set_time_scale(scale).unwrap();
                    if turns {
                        player.reverse();
                    }
                }
            }
            if rng.u8(..30) == 0 {
                library.reload(random::library(rng));
            }
            let [quick, general] = &mut players;
            general.stop_after_delay(Duration::MAX);
            let dt = random::time(rng, 150);
            let events = if rng.bool() {
                quick.update(&library, dt).collect()
            } else {
                stepped(quick, &library, dt)
            };
            assert_eq!(events, stepped(general, &library, dt), "seed {seed}");

            let mut alike = [quick.clone(), general.clone()];
            for player in &mut alike {
                player.stop_after_repeat(0);
            }
            assert_eq!(alike[0], alike[1], "seed {seed}");
        }
    }
}

#[test]
fn updates_steps_and_clones_do_not_allocate() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let library = random::library(rng);
        let mut player = Player::new();
        for _ in 0..10 {
            random::call(rng, &mut player, &library);
            random::call(rng, &mut player, &library);
            let mut dt = random::time(rng, 1500);
            let counted = allocation_counter::measure(|| {
                let mut snapshot = player.clone();
                player.update(&library, dt).for_each(drop);
                while snapshot.step(&library, &mut dt).is_some() {}
            });
            assert_eq!(counted.count_total, 0, "seed {seed}");
        }
    }
}

#[test]
fn a_player_that_meets_other_libraries_stays_consistent() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let mut libraries = [
            random::library(rng),
            random::library(rng),
            random::library(rng),
            Library::new(),
        ];
        libraries[2].remove("a").unwrap();
        let mut player = Player::new();
        for _ in 0..40 {
            let library = rng.choice(&libraries).unwrap();
            random::call(rng, &mut player, library);
            let library = rng.choice(&libraries).unwrap();
            let mut dt = random::time(rng, 1500);
            match rng.u8(..5) {
                0 => drop(player.step(library, &mut dt)),
                1 => drop(player.update(library, Duration::MAX)),
                _ => {
                    let mut by_step = player.clone();
                    assert!(
                        player
                            .update(library, dt)
                            .eq(stepped(&mut by_step, library, dt)),
                        "seed {seed}"
                    );
                    assert_eq!(player, by_step, "seed {seed}");
                }
            }
        }
    }
}
