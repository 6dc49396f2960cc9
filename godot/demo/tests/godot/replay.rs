//! `yard.tscn` and its two scripts, written again on the three crates with no engine.

use std::time::Duration;

use anim::{EventKind, Library, Player, Sheet};
use godot_npc::state_machine::{Controller, Table};
use npc_demo::guard::{Guard, GuardEvent, GuardId};
use serde::Deserialize;
use wander::{Area, Direction4, Hooks, Map, Routes, Wander, Wanderer, YAxis};

const STEP: f64 = 1.0 / 60.0;
const POST: [f32; 2] = [202.0, 40.0];
/// The default of `ground_margin`.
const MARGIN: usize = 32;

/// What `record.gd` prints of one NPC.
#[derive(Deserialize, Debug, PartialEq)]
pub struct Look {
    pub state: String,
    is_labelled: bool,
    pub position: [f32; 2],
    /// Its corner in the sheet's image.
    picture: [u32; 2],
}

struct Npc {
    wander: Wander,
    legs: Wanderer,
    position: [f32; 2],
    facing: Direction4,
    player: Player,
}

impl Npc {
    fn new(wander: wander::WanderBuilder, position: [f32; 2], seed: u64) -> Self {
        let wander = wander.arrive_radius(2.0).build().unwrap();
        Self {
            legs: wander.spawn(position, seed),
            wander,
            position,
            facing: Direction4::Down,
            player: Player::new(),
        }
    }

    fn turn(&mut self) {
        if self.legs.is_moving() {
            self.facing = self.legs.heading().four_way_from(self.facing, YAxis::Down);
        }
    }

    fn pick_clip(&mut self, clips: &Library, gait: &str) {
        let verb = if self.legs.is_moving() { gait } else { "idle" };
        let clip = format!("{verb}_{}", self.facing.name());
        self.player.play_unless_playing(clips, &clip).unwrap();
    }

    fn look(&self, sheet: &Sheet, state: String, is_labelled: bool) -> Look {
        let number = self.player.frame().unwrap().number;
        Look {
            state,
            is_labelled,
            position: self.position,
            picture: sheet.atlas().get(number).unwrap().position,
        }
    }
}

pub struct Yard {
    sheet: Sheet,
    clips: Library,
    map: Map,
    routes: Routes,
    mind: Guard,
    guard: Npc,
    mood: Controller<Table>,
    villager: Npc,
}

impl Yard {
    pub fn new() -> Self {
        let sheet = Sheet::parse(include_bytes!("../../art/folk.json")).unwrap();
        let is_wall = |x: usize, y: usize| {
            let cell = (x.wrapping_sub(MARGIN), y.wrapping_sub(MARGIN));
            matches!(cell, (0..20, 0 | 10) | (0 | 19, 0..=10) | (9, 0..=6 | 9))
        };
        let map = Map::from_fn([20 + 2 * MARGIN, 11 + 2 * MARGIN], 16.0, is_wall).unwrap();
        let moods = r#"{
            "states": ["Calm", "Scared"],
            "transitions": [{ "from": "Calm", "to": "Scared" }, { "to": "Calm" }]
        }"#;
        let patrol = Wander::builder().speed(60.0).area(Area::rect(100.0, 70.0));
        let stroll = Wander::builder()
            .speed(45.0)
            .min_distance(30.0)
            .area(Area::circle(40.0));
        Self {
            clips: sheet.library().unwrap(),
            sheet,
            map: map
                .with_origin([-512.0; 2])
                .unwrap()
                .with_radius(8.0)
                .unwrap(),
            routes: Routes::new(),
            mind: Guard::new(),
            guard: Npc::new(patrol, [80.0, 64.0], 1),
            mood: Controller::new(serde_json::from_str(moods).unwrap()),
            villager: Npc::new(stroll, [240.0, 72.0], 2),
        }
    }

    /// A physics step and then a drawn frame, each in the order of the scene's tree.
    pub fn play_frame(&mut self) -> [Look; 2] {
        let dt = Duration::from_secs_f64(STEP);
        self.move_guard(dt);
        self.move_villager(dt);
        self.animate_guard(dt);
        let mood = self.mood.state_name();
        let is_scared = mood == "Scared";
        self.villager
            .pick_clip(&self.clips, if is_scared { "run" } else { "walk" });
        self.villager.player.update(&self.clips, dt);

        let is_on_errand = self.mind.is_in(GuardId::Errand);
        [
            self.guard
                .look(&self.sheet, self.mind.id().to_string(), is_on_errand),
            self.villager.look(&self.sheet, mood.into(), is_scared),
        ]
    }

    fn move_guard(&mut self, dt: Duration) {
        let guard = &mut self.guard;
        if self.mind.update(dt).is_changed() {
            guard.legs.go_to(&guard.wander, POST).unwrap();
        }
        let hooks = Hooks::new().map(&self.map, &mut self.routes);
        let outcome = guard.legs.update_with(&guard.wander, dt, hooks);
        guard.position = guard.legs.position();
        guard.turn();
        if outcome.arrived() && self.mind.send(GuardEvent::Arrived).is_changed() {
            guard.legs.halt();
            guard.player.play(&self.clips, "attack_right").unwrap();
        }
    }

    fn move_villager(&mut self, dt: Duration) {
        let villager = &mut self.villager;
        let hooks = Hooks::new().map(&self.map, &mut self.routes);
        let steering = villager
            .legs
            .steer_with(&villager.wander, dt, villager.position, hooks);
        let steering = steering.unwrap();
        for axis in 0..2 {
            villager.position[axis] += steering.velocity[axis] * dt.as_secs_f32();
        }
        villager.turn();
        if steering.outcome.arrived() {
            drop(self.mood.change_state_by_name("Calm"));
        }
    }

    fn animate_guard(&mut self, mut dt: Duration) {
        if !self.mind.is_in(GuardId::Strike) {
            self.guard.pick_clip(&self.clips, "walk");
        }
        while let Some(event) = self.guard.player.step(&self.clips, &mut dt) {
            if event.is_marker("hit") && self.mood.change_state_by_name("Scared").is_ok() {
                let Npc { legs, wander, .. } = &mut self.villager;
                legs.flee(wander, self.guard.position, 100.0).unwrap();
            }
            if event.kind == EventKind::Complete && self.mind.send(GuardEvent::Swung).is_changed() {
                self.guard.legs.resume();
            }
        }
    }
}
