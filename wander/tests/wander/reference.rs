//! Other people's maps, from the folder that `WANDER_MAPS` names. `.ci/checks/30-wander.sh` runs these.

use std::path::PathBuf;

use wander::Wander;

use crate::support::{Random, secs};
use crate::town::Town;

fn files(extension: &str) -> Vec<PathBuf> {
    let folder = std::env::var_os("WANDER_MAPS").expect("WANDER_MAPS names a folder of maps");
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|it| it == extension))
        .collect();
    assert!(!files.is_empty(), "there is no .{extension} file");
    files
}

#[test]
#[ignore = "needs Moving AI maps"]
fn every_listed_route_is_found_clear_and_no_longer() {
    let wander = Wander::builder()
        .arrive_radius(0.0)
        .acceleration(1.0)
        .wait(9e3, 9e3)
        .build()
        .unwrap();
    for file in files("map") {
        let text = std::fs::read_to_string(&file).unwrap();
        let rows = text
            .lines()
            .skip(4)
            .map(|row| row.chars().map(|tile| !".GS".contains(tile)).collect());
        let walls: Vec<Vec<bool>> = rows.collect();
        let scenarios = std::fs::read_to_string(file.with_extension("map.scen")).unwrap();
        for radius in [0.0, 5.0, 8.0] {
            let mut town = Town::new(walls.clone(), 16.0, radius, [0.0; 2]);
            let (mut count, mut shares) = (0_u16, 0.0);
            for line in scenarios.lines().skip(1) {
                let fields: Vec<&str> = line.split('\t').collect();
                let [from, to] = [4, 6]
                    .map(|at| town.middle([at, at + 1].map(|at| fields[at].parse().unwrap())));
                // The files round to six digits.
                let listed = fields[8].parse::<f32>().unwrap() * 16.0 * 1.000_01;
                let corners = town.routes.find(&town.map, from, to).expect(line).to_vec();
                let length = town.measure(from, &corners);
                assert!(length <= listed, "{line}: {length}");
                count += 1;
                shares += length / listed.max(f32::EPSILON);

                // A walker searches again at each corner, which takes long in a maze.
                if count % 40 == 0 {
                    let mut npc = wander.spawn(from, 0);
                    npc.go_to(&wander, to).unwrap();
                    let time = secs((listed / wander.speed()).into());
                    assert!(
                        town.step(&mut npc, &wander, time).completed_order(),
                        "{line}"
                    );
                }
            }
            let (name, share) = (
                file.file_name().unwrap().display(),
                shares / f32::from(count),
            );
            println!(
                "{name}, radius {radius}: {count} routes, on average {share:.3} of the listed length"
            );
        }
    }
}

#[test]
#[ignore = "needs a Tiled map with a layer named walls"]
fn tiled_map_is_walked_without_touching_a_wall() {
    for file in files("tmx") {
        let tmx = tiled::Loader::new().load_tmx_map(file).unwrap();
        let layer = tmx
            .layers()
            .find(|layer| layer.name == "walls")
            .unwrap()
            .as_tile_layer()
            .unwrap();
        let row = |y: u32| {
            (0..tmx.width)
                .map(|x| layer.get_tile(x.cast_signed(), y.cast_signed()).is_some())
                .collect()
        };
        let tile_size = u16::try_from(tmx.tile_width).unwrap().into();
        let mut town = Town::new(
            (0..tmx.height).map(row).collect(),
            tile_size,
            10.0,
            [0.0; 2],
        );
        let (wander, mut random) = (Wander::default(), Random::new(1));
        for seed in 0..200 {
            let [from, to] = [(); 2].map(|()| town.free_tile(&mut random));
            let mut npc = wander.spawn(town.middle(from), seed);
            npc.go_to(&wander, town.middle(to)).unwrap();
            assert_eq!(
                town.finish(&mut npc, &wander),
                town.shortest(from, to).is_some()
            );
        }
    }
}
