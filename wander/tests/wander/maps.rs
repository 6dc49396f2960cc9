//! Maps, and the routes that are found on them.

use wander::{Fault, Map, Routes, limits};

use crate::support::{Random, assert_near};
use crate::town::{RADII, Town};

#[test]
fn route_is_found_if_there_is_one_and_is_clear_and_short() {
    let (mut found, mut refused) = (0, 0);
    let mut routes = Routes::new();
    for seed in 0..120 {
        let mut random = Random::new(seed);
        let town = Town::random(&mut random, &RADII);
        for _ in 0..8 {
            let tiles = [(); 2].map(|()| town.free_tile(&mut random));
            let [from, to] = tiles.map(|tile| town.middle(tile));
            let shortest = town.shortest(tiles[0], tiles[1]);
            let corners = routes.find(&town.map, from, to);
            assert_eq!(corners.is_some(), shortest.is_some(), "seed {seed}");
            let Some((corners, shortest)) = corners.zip(shortest) else {
                refused += 1;
                continue;
            };
            assert_eq!(corners.last(), Some(&to));
            assert!(
                town.measure(from, corners) <= shortest + 2e-3,
                "seed {seed}"
            );
            found += 1;
        }
    }
    assert!(found > 500 && refused > 50, "{found}, {refused}");
}

#[test]
fn route_runs_at_any_angle_and_close_round_corners() {
    let mut town = Town::with_door();
    let straight = town.routes.find(&town.map, [10.0, 10.0], [300.0, 111.0]);
    assert_eq!(straight, Some(&[[300.0, 111.0]][..]));
    let corners = town
        .routes
        .find(&town.map, [100.0, 20.0], [600.0, 20.0])
        .unwrap();
    assert_eq!(corners.len(), 3);
    assert_near(corners[0], [315.0, 245.0], 0.01);
    assert_near(corners[1], [341.0, 245.0], 0.01);
}

#[test]
fn point_does_not_slip_between_walls_that_touch_at_a_corner() {
    let map = Map::from_fn([2, 2], 1.0, |x, y| x != y).unwrap();
    assert!(!map.is_clear([0.5, 0.5], [1.5, 1.5]));
    assert_eq!(Routes::new().find(&map, [0.5, 0.5], [1.5, 1.5]), None);
}

#[test]
fn ends_too_near_a_wall_are_moved_and_ends_in_one_are_refused() {
    let Town {
        map, mut routes, ..
    } = Town::with_door();
    let corners = routes.find(&map, [1.0, 100.0], [319.0, 100.0]).unwrap();
    assert_eq!(corners.len(), 2);
    assert_near(corners[0], [5.0, 100.0], 0.01);
    assert_near(corners[1], [315.0, 100.0], 0.01);
    for bad in [
        [321.0, 100.0],
        [-1.0, 9.0],
        [9.0, 481.0],
        [f32::NAN, 9.0],
        [9.0, f32::INFINITY],
        [f32::MIN, f32::MAX],
    ] {
        assert_eq!(routes.find(&map, bad, [50.0, 50.0]), None);
        assert_eq!(routes.find(&map, [50.0, 50.0], bad), None);
        assert!(!map.is_clear(bad, bad));
    }
}

#[test]
fn changed_map_is_the_same_as_one_built_that_way() {
    for seed in 0..30 {
        let mut random = Random::new(seed);
        let mut town = Town::random(&mut random, &RADII);
        for _ in 0..12 {
            let tile = town.any_tile(&mut random);
            town.set_wall(tile, !town.map.is_wall(tile));
            assert_eq!(town.map, town.rebuilt(), "seed {seed}");
        }
    }
}

#[test]
fn tiles_count_from_the_origin() {
    let map = Map::from_fn([4, 2], 10.0, |x, y| [x, y] == [3, 1]).unwrap();
    let map = map.with_origin([-20.0, 100.0]).unwrap();
    assert_eq!(map.tile_at([-20.0, 100.0]), Some([0, 0]));
    assert_eq!(map.tile_at([15.0, 119.0]), Some([3, 1]));
    for outside in [[-20.5, 105.0], [20.0, 105.0], [f32::NAN, 105.0]] {
        assert_eq!(map.tile_at(outside), None);
    }
    assert_eq!(
        [[2, 1], [3, 1], [4, 0]].map(|tile| map.is_wall(tile)),
        [false, true, true]
    );
}

#[test]
fn push_slides_along_walls_and_never_through_them() {
    let door = Town::with_door().map;
    assert_near(door.slide([300.0, 50.0], [100.0, 30.0]), [15.0, 30.0], 0.01);
    assert_near(door.slide([319.0, 50.0], [0.0, 0.0]), [-4.0, 0.0], 0.01);
    assert_eq!(door.slide([50.0, 50.0], [f32::NAN, 1.0]), [0.0; 2]);
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let mut town = Town::random(&mut random, &RADII);
        let start = town.free_point(&mut random);
        let mut at = start;
        for _ in 0..100 {
            let size = random.pick(&[1.0, 30.0, 1e9]);
            let offset = town.map.slide(at, random.point(size));
            at = [at[0] + offset[0], at[1] + offset[1]];
            assert!(!town.overlaps_wall(at), "seed {seed}");
        }
        assert!(
            town.routes.find(&town.map, start, at).is_some(),
            "seed {seed}"
        );
    }
}

#[test]
fn bad_maps_are_errors_that_name_the_cause() {
    let open = |size, tile_size| Map::from_fn(size, tile_size, |_, _| false);
    let small = || open([4, 3], 1.0).unwrap();
    for (result, name, fault) in [
        (open([0, 3], 1.0), "size", Fault::NotPositive),
        (open([usize::MAX; 2], 1.0), "size", Fault::TooManyTiles),
        (open([4097, 4096], 1.0), "size", Fault::TooManyTiles),
        (
            open([limits::MAP_SIDE + 1, 1], 1.0),
            "size",
            Fault::TooManyTiles,
        ),
        (open([4, 3], 0.0), "tile_size", Fault::NotPositive),
        (open([4, 3], f32::NAN), "tile_size", Fault::NotFinite),
        (open([4, 3], 1e12), "tile_size", Fault::TooLarge),
        (open([4, 3], 1e-45), "tile_size", Fault::TooCoarse),
        (small().with_radius(-1.0), "radius", Fault::Negative),
        (small().with_radius(33.0), "radius", Fault::BodyTooWide),
        (
            small().with_origin([f32::NAN, 0.0]),
            "origin",
            Fault::NotFinite,
        ),
        (small().with_origin([1e7, 0.0]), "origin", Fault::TooCoarse),
    ] {
        let error = result.unwrap_err();
        assert_eq!((error.name, error.fault), (name, fault));
    }
    assert_eq!(
        small().set_wall([4, 0], true).unwrap_err().to_string(),
        "`tile` is not on the map, which has 4 columns and 3 rows"
    );
    let too_wide = small().with_radius(32.0).unwrap();
    assert_eq!(Routes::new().find(&too_wide, [1.0, 1.0], [2.0, 2.0]), None);
    let longest = open([limits::MAP_SIDE, 1], 1.0).unwrap();
    assert!(longest.is_clear([0.5, 0.5], [16_383.5, 0.5]));
}

#[test]
fn corner_between_two_rooms_belongs_to_the_tile_that_it_is_on() {
    for radius in [0.0, 5.0, 8.0] {
        let map = Map::from_fn([2, 2], 16.0, |x, y| x != y).unwrap();
        let map = map.with_radius(radius).unwrap();
        let (corner, mut routes) = ([16.0, 16.0], wander::Routes::new());
        assert_eq!(map.tile_at(corner), Some([1, 1]));
        assert!(routes.find(&map, [24.0, 24.0], corner).is_some());
        assert!(routes.find(&map, corner, [24.0, 24.0]).is_some());
        assert!(routes.find(&map, [8.0, 8.0], corner).is_none());
    }
}
