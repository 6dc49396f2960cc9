//! The meadow, played through its public API.

use meadow_logic::{Assets, Meadow, SIZE, script};

fn start() -> (Assets, Meadow) {
    let assets = Assets::load().unwrap();
    let meadow = Meadow::new(&assets, script::SEED);
    (assets, meadow)
}

fn play(assets: &Assets, meadow: &mut Meadow, ticks: std::ops::Range<u32>) {
    for tick in ticks {
        meadow.tick(assets, script::stick(tick), |_| {});
    }
}

#[test]
fn the_clips_are_those_of_the_sheet_that_the_plugins_read() {
    let sheet = anim::Sheet::parse(meadow_logic::SHEET).unwrap();
    let assets = Assets::load().unwrap();
    let cells = |atlas: &anim::Atlas| -> Vec<_> {
        let frames = atlas.frames().iter();
        frames.map(|it| (it.position, it.size)).collect()
    };
    assert_eq!(cells(&assets.atlas), cells(sheet.atlas()));
    let read = sheet.library().unwrap();
    assert_eq!(
        assets.animator.library().clips().collect::<Vec<_>>(),
        read.clips().collect::<Vec<_>>()
    );
}

#[test]
fn the_script_shows_every_state() {
    let (assets, mut meadow) = start();
    let mut entered = Vec::new();
    for tick in 0..script::TICKS {
        meadow.tick(&assets, script::stick(tick), |change| {
            entered.push(change.to);
        });
    }
    for state in "Idle Wander Flee Chase Attack Recover Return Patrol Run Hurt Stand".split(' ') {
        assert!(entered.contains(&state), "nobody entered {state}");
    }
}

#[test]
fn the_pose_fits_the_state_and_faces_the_way_of_the_legs() {
    let (assets, mut meadow) = start();
    for tick in 0..script::TICKS {
        play(&assets, &mut meadow, tick..tick + 1);
        let (hero, guard) = (&meadow.hero, &meadow.guard);
        let villagers = meadow
            .villagers
            .iter()
            .map(|one| (one.mind.id().name(), &one.body));
        let others = [
            (hero.mind.id().name(), &hero.body),
            (guard.mind.id().name(), &guard.body),
        ];
        for (state, body) in villagers.chain(others) {
            let pose = match state {
                "Flee" | "Chase" | "Run" if body.legs.is_moving() => "run",
                "Attack" => "attack",
                "Hurt" => "hurt",
                _ if body.legs.is_moving() => "walk",
                _ => "idle",
            };
            let clip = body.look.player().clip().unwrap();
            let key = assets.animator.library().get(clip).unwrap().key();
            let (shown, direction) = key.split_once('_').unwrap();
            assert_eq!(shown, pose, "{state} at tick {tick}");

            let [x, y] = body.legs.velocity();
            let along = match direction {
                "right" => x,
                "left" => -x,
                "down" => y,
                _ => -y,
            };
            // Half a quarter turn, and the hysteresis.
            let least = x.hypot(y) * 56_f32.to_radians().cos();
            assert!(along >= least, "{key} at tick {tick}");
        }
    }
}

#[test]
fn the_blow_lands_on_the_marked_frame() {
    let (assets, mut meadow) = start();
    let mut blows = 0;
    for tick in 0..script::TICKS {
        let mut is_struck = false;
        meadow.tick(&assets, script::stick(tick), |change| {
            is_struck |= change.to == "Hurt";
        });
        if is_struck {
            assert_eq!(meadow.guard.mind.id().name(), "Attack");
            assert_eq!(meadow.guard.body.look.player().index(), Some(2));
            blows += 1;
        }
    }
    assert!(blows > 0);
}

#[test]
fn a_run_that_keeps_rolling_back_ends_as_a_straight_one() {
    let (assets, mut straight) = start();
    let mut rolled_back = straight.clone();
    play(&assets, &mut straight, 0..script::TICKS);

    for first in (0..script::TICKS).step_by(10) {
        let snapshot = rolled_back.clone();
        for _ in 0..10 {
            rolled_back.tick(&assets, [0.3, -1.0], |_| {}); // a wrong guess at the input
        }
        let guessed = std::mem::replace(&mut rolled_back, snapshot);
        play(&assets, &mut rolled_back, first..first + 10);
        assert!(first > 0 || guessed.hash() != rolled_back.hash());
    }
    assert_eq!(rolled_back, straight);
    assert_eq!(rolled_back.hash(), straight.hash());
}

#[test]
fn no_stick_takes_the_hero_out_of_the_meadow() {
    for stick in [
        [-1.0, -1.0],
        [1.0, 1.0],
        [f32::NAN, 1.0],
        [f32::INFINITY, f32::MIN],
        [1e-9, 0.0],
    ] {
        let (assets, mut meadow) = start();
        meadow.tick(&assets, [1.0, 0.0], |_| {});
        for _ in 0..1200 {
            meadow.tick(&assets, stick, |_| {});
            let [x, y] = meadow.hero.body.legs.position();
            assert!(
                (0.0..SIZE[0]).contains(&x) && (0.0..SIZE[1]).contains(&y),
                "{stick:?}"
            );
        }
    }
}

#[test]
fn nobody_sets_foot_on_a_house_a_fence_or_the_pond() {
    // From the picture: left, top, right and bottom.
    const SOLID: [[f32; 4]; 6] = [
        [52.0, 6.0, 88.0, 34.0],
        [130.0, 6.0, 166.0, 34.0],
        [240.0, 4.0, 272.0, 42.0],
        [92.0, 24.0, 124.0, 31.0],
        [171.0, 24.0, 196.0, 31.0],
        [246.0, 158.0, 280.0, 180.0],
    ];
    let mut nearest = [f32::MAX; SOLID.len()];
    for (index, [left, top, right, bottom]) in SOLID.into_iter().enumerate() {
        let (assets, mut meadow) = start();
        for tick in 0..1500 {
            // The hero herds a villager about, and then runs at the thing.
            let goal = match tick {
                0..700 => meadow.villagers[index % 4].body.legs.position(),
                _ => [left.midpoint(right), top.midpoint(bottom)],
            };
            let [x, y] = meadow.hero.body.legs.position();
            let way = [goal[0] - x, goal[1] - y];
            meadow.tick(&assets, way.map(|part| part / way[0].hypot(way[1])), |_| {});
            for sprite in meadow.sprites() {
                let [x, y] = sprite.position;
                for (nearest, [left, top, right, bottom]) in nearest.iter_mut().zip(SOLID) {
                    *nearest = nearest.min((left - x).max(x - right).max(top - y).max(y - bottom));
                }
            }
        }
    }
    assert!(
        nearest.iter().all(|gap| (2.0..14.0).contains(gap)),
        "{nearest:?}"
    );
}
