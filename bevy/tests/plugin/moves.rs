use std::time::Duration;

use bevy::prelude::*;
use bevy_npc::wander::{Activity, Event, Map, Separation, Space};
use bevy_npc::{NpcSystems, NpcWanderer, WanderEvent, WanderMap, WanderSeparation};

use crate::game::{Game, brisk};

fn position(game: &Game, entity: Entity) -> Vec2 {
    game.get::<Transform>(entity).translation.xy()
}

/// All to the left of zero is wall.
fn is_walkable(from: Vec2, to: Vec2) -> bool {
    from.x >= 0.0 && to.x >= 0.0
}

fn walk(mut npcs: Query<&mut NpcWanderer>, time: Res<Time>) {
    for mut npc in &mut npcs {
        npc.update_with(time.delta(), is_walkable);
    }
}

fn twenty_by_the_wall(game: &mut Game) -> Vec<Entity> {
    let settings = game.wander(brisk());
    let start = Transform::from_xyz(0.5, 0.0, 0.0);
    (0..20)
        .map(|seed| game.spawn((NpcWanderer::new(settings.clone(), seed), start)))
        .collect()
}

/// How many are ever in the wall after the first frame.
fn trespassers(game: &mut Game, npcs: &[Entity]) -> usize {
    let mut is_guilty = vec![false; npcs.len()];
    game.run(16);
    for _ in 0..100 {
        game.run(50);
        for (is_guilty, &npc) in is_guilty.iter_mut().zip(npcs) {
            *is_guilty |= position(game, npc).x < 0.0;
        }
    }
    is_guilty.iter().filter(|&&is_guilty| is_guilty).count()
}

#[test]
fn a_walkable_test_holds_from_a_system_that_runs_after_the_plugins() {
    let mut game = Game::new();
    game.add_systems(Update, walk.after(NpcSystems::Wander));
    let npcs = twenty_by_the_wall(&mut game);
    assert_eq!(trespassers(&mut game, &npcs), 0);
    assert!(npcs.iter().all(|&npc| position(&game, npc).length() > 1.0));
}

#[test]
fn a_body_that_is_steered_after_the_plugins_turn_heads_for_no_wall() {
    fn steer(mut npcs: Query<(&mut NpcWanderer, &mut Transform)>, time: Res<Time>) -> Result {
        for (mut npc, mut body) in &mut npcs {
            // As a physics engine pushes a body out.
            body.translation.x = body.translation.x.max(0.0);
            let velocity = npc.steer_with(time.delta(), body.translation.xy(), is_walkable)?;
            body.translation += velocity.extend(0.0) * time.delta_secs();
        }
        Ok(())
    }
    let mut game = Game::new();
    game.add_systems(Update, steer.after(NpcSystems::Wander));
    let npcs = twenty_by_the_wall(&mut game);
    assert_eq!(trespassers(&mut game, &npcs), 0);
}

#[test]
fn a_map_that_comes_late_holds_for_strolls_under_way() {
    let mut game = Game::new();
    let npcs = twenty_by_the_wall(&mut game);
    game.run(0);
    let map = Map::from_fn([100, 100], 10.0, |_, _| false).unwrap();
    game.insert_resource(WanderMap(map.with_origin([0.0, -500.0]).unwrap()));
    assert_eq!(trespassers(&mut game, &npcs), 0);
}

fn on_an_errand(game: &mut Game) -> Entity {
    let mut wanderer = NpcWanderer::new(game.wander(brisk()), 0);
    wanderer.go_to(Vec2::new(300.0, 0.0)).unwrap();
    let npc = game.spawn(wanderer);
    game.run(500);
    npc
}

#[test]
fn a_push_of_the_transform_keeps_the_order() {
    for push in [0.5, 30.0] {
        let mut game = Game::new();
        let heard = game.listen::<WanderEvent>();
        let npc = on_an_errand(&mut game);
        game.edit::<Transform>(npc).translation.y += push;
        game.run(0);
        assert!(position(&game, npc).abs_diff_eq(Vec2::new(50.0, push), 1e-3));
        game.run(2600);
        let first = heard.take()[0].event;
        assert!(
            matches!(first, Event::Arrived { ordered: true, .. }),
            "{first:?}"
        );
    }
}

#[test]
fn snapping_to_pixels_on_every_frame_keeps_a_stroll() {
    let mut game = Game::new();
    let heard = game.listen::<WanderEvent>();
    let settings = game.wander(brisk());
    let npc = game.spawn(NpcWanderer::new(settings, 1));
    for _ in 0..100 {
        game.run(33);
        let mut transform = game.edit::<Transform>(npc);
        transform.translation = transform.translation.round();
    }
    let second = heard.take()[1].event;
    assert!(matches!(second, Event::Arrived { .. }), "{second:?}");
}

#[test]
fn a_teleport_that_ends_an_order_says_so() {
    let mut game = Game::new();
    let heard = game.listen::<WanderEvent>();
    let npc = on_an_errand(&mut game);
    game.edit::<Transform>(npc).translation.y = 900.0;
    game.run(0);
    let first = heard.take()[0].event;
    assert!(
        matches!(
            first,
            Event::GaveUp {
                target: [300.0, 0.0],
                ..
            }
        ),
        "{first:?}"
    );
    let (wanderer, _) = game.get::<NpcWanderer>(npc).get().unwrap();
    assert_ne!(wanderer.activity(), Activity::GoingTo);
}

#[test]
fn a_clone_of_the_entity_can_be_put_elsewhere() {
    let mut game = Game::new();
    let npc = on_an_errand(&mut game);
    let twin = game.world_mut().entity_mut(npc).clone_and_spawn();
    game.edit::<Transform>(twin).translation.y = 900.0;
    game.run(0);
    assert_eq!(position(&game, twin), Vec2::new(50.0, 900.0));
}

#[test]
fn a_stroll_that_is_pushed_behind_a_wall_does_not_cross_it() {
    let mut game = Game::new();
    let settings = game.wander(brisk());
    let npc = game.spawn(NpcWanderer::new(settings, 1));
    game.run(0);
    // A fence along y = 0 that cannot be crossed either way.
    let same_side = |from: Vec2, to: Vec2| (from.y < 0.0) == (to.y < 0.0);
    let step = |game: &mut Game| {
        (game.edit::<NpcWanderer>(npc)).update_with(Duration::from_millis(50), same_side);
        game.run(50);
        position(game, npc).y
    };
    assert!(step(&mut game) > 0.0);
    game.edit::<Transform>(npc).translation.y = -5.0;
    game.run(0);
    assert!((0..100).all(|_| step(&mut game) < 0.0));
}

fn heap(game: &mut Game, seeds: impl Iterator<Item = u64>) -> Vec<Entity> {
    let map = Map::from_fn([100, 100], 10.0, |_, _| false).unwrap();
    game.insert_resource(WanderMap(map.with_origin([0.0, -500.0]).unwrap()))
        .insert_resource(WanderSeparation(Separation::new(4.0).unwrap()));
    let settings = game.wander(brisk().speed(0.0));
    let start = Transform::from_xyz(0.5, 0.0, 0.0);
    let spawn = |seed| game.spawn((NpcWanderer::new(settings.clone(), seed), start));
    seeds.map(spawn).collect()
}

#[test]
fn separation_spreads_a_heap_and_pushes_nobody_into_a_wall() {
    let mut game = Game::new();
    let npcs = heap(&mut game, 0..12);
    game.run(0);
    assert_eq!(position(&game, npcs[0]), position(&game, npcs[1]), "paused");
    assert_eq!(trespassers(&mut game, &npcs), 0);
    for (at, &one) in npcs.iter().enumerate() {
        for &other in &npcs[..at] {
            assert!(position(&game, one).distance(position(&game, other)) > 7.9);
        }
    }
}

#[test]
fn separation_does_not_depend_on_the_order_of_spawning() {
    let (mut game, mut other_game) = (Game::new(), Game::new());
    let npcs = heap(&mut game, 0..12);
    let others = heap(&mut other_game, (0..12).rev());
    for _ in 0..10 {
        game.run(16);
        other_game.run(16);
    }
    for (&npc, &other) in npcs.iter().zip(others.iter().rev()) {
        assert_eq!(position(&game, npc), position(&other_game, other));
    }
}

#[test]
fn halt_and_resume_hold_whether_or_not_the_settings_have_loaded() {
    let mut game = Game::new();
    let mut halted = NpcWanderer::new(game.wander(brisk()), 1);
    halted.halt();
    let mut resumed = halted.clone();
    resumed.resume();
    let npcs = [halted, resumed].map(|wanderer| game.spawn(wanderer));
    let are_moving = |game: &mut Game| {
        game.run(16);
        npcs.map(|npc| game.get::<NpcWanderer>(npc).get().unwrap().0.is_moving())
    };
    assert_eq!(are_moving(&mut game), [false, true]);
    game.edit::<NpcWanderer>(npcs[0]).resume();
    game.edit::<NpcWanderer>(npcs[1]).halt();
    assert_eq!(are_moving(&mut game), [true, false]);
}

#[test]
fn a_new_parent_that_leaves_it_in_place_is_no_push() {
    for distance in [31.7, 907.3] {
        let mut game = Game::new();
        let heard = game.listen::<WanderEvent>();
        let mut wanderer = NpcWanderer::new(game.wander(brisk().space(Space::World)), 0);
        wanderer.go_to(Vec2::new(300.0, 0.0)).unwrap();
        let npc = game.spawn(wanderer);
        let turned =
            Transform::from_xyz(distance, 3.3, 0.0).with_rotation(Quat::from_rotation_z(0.7));
        let cart = game.spawn(turned.with_scale(Vec3::splat(1.3)));
        game.run(500);
        game.world_mut().entity_mut(npc).set_parent_in_place(cart);
        game.run(0);
        game.world_mut().entity_mut(npc).remove_parent_in_place();
        game.run(0);
        assert!(position(&game, npc).abs_diff_eq(Vec2::new(50.0, 0.0), 0.01));
        assert!(heard.take().is_empty());
    }
}

#[test]
fn one_that_is_pushed_into_a_wall_steps_out_and_ends_its_errand() {
    let mut game = Game::new();
    let map = Map::from_fn([30, 4], 16.0, |_, y| y == 2).unwrap();
    game.insert_resource(WanderMap(map));
    let mut wanderer = NpcWanderer::new(game.wander(brisk()), 0);
    wanderer.go_to(Vec2::new(300.0, 24.0)).unwrap();
    let npc = game.spawn((wanderer, Transform::from_xyz(8.0, 24.0, 0.0)));
    game.run(500);
    let heard = game.listen::<WanderEvent>();
    game.edit::<Transform>(npc).translation.y += 12.0;
    game.run(3000);
    let first = heard.take()[0].event;
    assert!(
        matches!(first, Event::Arrived { ordered: true, .. }),
        "{first:?}"
    );
}

#[test]
fn a_threat_is_kept_away_from_until_it_is_cleared() {
    let fire = Vec2::new(200.0, 0.0);
    let mut game = Game::new();
    let npc = on_an_errand(&mut game);
    let mut wanderer = game.edit::<NpcWanderer>(npc);
    wanderer.set_threat(fire, 80.0).unwrap();
    assert!(wanderer.set_threat(Vec2::NAN, 80.0).is_err());
    for _ in 0..200 {
        game.run(50);
        assert!(position(&game, npc).distance(fire) > 79.0);
    }
    let mut wanderer = game.edit::<NpcWanderer>(npc);
    wanderer.clear_threat();
    wanderer.go_to(fire).unwrap();
    let is_there = |_| {
        game.run(50);
        position(&game, npc).distance(fire) < 6.0
    };
    assert!((0..200).any(is_there));
}
