//! Fills `corpus/` with a start for each target, from the project's own examples and tests.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anim::{Animator, AnimatorState, Play, Player, Pose};
use fuzz::dungeon::{self, Dungeon};
use fuzz::{TOWN, WAYPOINTS};
use knight::{EVENTS, Knight, World};
use proc_macro2::{TokenStream, TokenTree};
use serde::Serialize;
use state_machine::Table;
use state_machine::inspect::Recorder;
use walkdir::WalkDir;
use wander::{Area, Crowd, Routes, Wander};

type Done = Result<(), Box<dyn Error>>;

const FRAME: Duration = Duration::from_millis(70);

fn main() -> Done {
    env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    for path in files("seeds/sheet") {
        write("sheet", &fs::read(path)?)?;
    }
    for path in ["../examples", "../tests", "../state-machine"]
        .into_iter()
        .flat_map(files)
    {
        if path.extension().is_some_and(|extension| extension == "rs") {
            tables(fs::read_to_string(path)?.parse().unwrap_or_default())?;
        }
    }
    let table = fs::read("../examples/tables/player.json")?;
    write("table", &table)?;
    save("table", &serde_json::from_slice::<Table>(&table)?)?;
    machines()?;
    dungeons()?;
    wanderers()?;
    crowds()?;
    // Any bytes are a map, so an open one of 20 by 20 tiles is start enough.
    write("map", &[20, 20, 0, 0, 0, 0, 16])?;
    players()
}

fn files(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries
        .map(walkdir::DirEntry::into_path)
        .filter(|path| path.is_file())
}

/// Writes the inside of each `state_machine!` among the tokens.
fn tables(tokens: TokenStream) -> Done {
    let mut after_name = false;
    for token in tokens {
        match &token {
            TokenTree::Punct(mark) if mark.as_char() == '!' => continue,
            TokenTree::Group(table) if after_name => {
                write("macro_input", table.stream().to_string().as_bytes())?;
            }
            TokenTree::Group(group) => tables(group.stream())?,
            _ => {}
        }
        after_name = matches!(token, TokenTree::Ident(name) if name == "state_machine");
    }
    Ok(())
}

fn machines() -> Done {
    let world = &mut World::default();
    save("machine_save", &Knight::unstarted())?;
    for stride in 1..EVENTS.len() {
        let mut knight = Knight::new(world);
        for event in EVENTS.into_iter().cycle().step_by(stride).take(10) {
            knight.send(event, world);
            knight.update(FRAME, world);
            save("machine_save", &knight)?;
        }
    }
    Ok(())
}

fn dungeons() -> Done {
    save("machine_save_v2", &Dungeon::unstarted())?;
    for stride in 1..dungeon::EVENTS.len() {
        let recorder = Recorder::keep_last(8);
        let mut traced = recorder.trace("level", Dungeon::new());
        let events = dungeon::EVENTS.into_iter().cycle().step_by(stride);
        for event in events.take(12) {
            traced.send(event);
            traced.update(FRAME);
            save("machine_save_v2", &*traced)?;
            write("trace", recorder.kept().unwrap_or_default().as_bytes())?;
        }
    }
    Ok(())
}

/// Members on routes, on waypoints and wary of a threat, which are saved in the later versions.
fn crowds() -> Done {
    let (wander, mut routes) = (Wander::default(), Routes::new());
    for map in [None, Some(&*TOWN)] {
        let mut crowd: Crowd = (0..3).map(|seed| wander.spawn([9.0, 9.0], seed)).collect();
        crowd.order(0, |npc| npc.go_to(&wander, [-150.0, 90.0]))?;
        crowd.follow(1, &wander, &WAYPOINTS)?;
        for _ in 0..40 {
            crowd.order(2, |npc| npc.flee(&wander, [0.0, 0.0], 60.0))?;
            save("crowd_save", &crowd)?;
            for member in crowd.members() {
                save("wanderer_save", &member)?;
            }
            crowd.update_with(&wander, FRAME, fuzz::hooks(map, &mut routes), |_, _| {});
        }
    }
    Ok(())
}

fn wanderers() -> Done {
    for name in ["cocos", "settings"] {
        let path = format!("../wander/tests/wander/data/{name}.json");
        write("wander_settings", &fs::read(path)?)?;
    }
    let outline = [[-90.0, -90.0], [90.0, -90.0], [40.0, 0.0], [0.0, 90.0]];
    let yard = Area::polygon_with_holes(outline, [[[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]]]);
    for area in [
        Area::default(),
        Area::circle(9.0),
        Area::ring(5.0, 80.0),
        yard,
    ] {
        let wander = Wander::builder().area(area).build()?;
        save("wander_settings", &wander)?;
        let mut npc = wander.spawn([20.0, -30.0], 1);
        npc.update(&wander, FRAME);
        save("wanderer_save", &npc)?;
        npc.flee(&wander, [0.0, 0.0], 300.0)?;
        save("wanderer_save", &npc)?;
        npc.halt();
        save("wanderer_save", &npc)?;
    }
    Ok(())
}

fn players() -> Done {
    let animator = Animator::builder().pose(Pose::two_way("swing"));
    let animator = animator.build(fuzz::library(6))?;
    let mut look = AnimatorState::new();
    look.set_pose(&animator, "swing")?;
    look.play_once(&animator, "swing")?;
    save("player_save", &look)?;

    let library = fuzz::library(6);
    for key in ["walk", "swing", "blink"] {
        let mut player = Player::new();
        player.play(&library, key)?;
        save("player_save", &player)?;
        player.update(&library, FRAME);
        player.stop_after_repeat(1);
        save("player_save", &player)?;
        player.chain(&library, Play::new("walk").offset(FRAME).frame_rate(9))?;
        player.play_after_delay(&library, Play::new(key).duration(FRAME), FRAME)?;
        player.set_time_scale(1.5)?;
        save("player_save", &player)?;
    }
    Ok(())
}

fn save(target: &str, value: &impl Serialize) -> Done {
    write(target, &serde_json::to_vec(value)?)?;
    write(
        target,
        &postcard::to_allocvec(value).map_err(|cause| cause.to_string())?,
    )
}

fn write(target: &str, input: &[u8]) -> Done {
    let (folder, mut name) = (Path::new("corpus").join(target), DefaultHasher::new());
    input.hash(&mut name);
    fs::create_dir_all(&folder)?;
    Ok(fs::write(
        folder.join(format!("{:x}", name.finish())),
        input,
    )?)
}
