//! The class that scripts and the inspector see.

#![allow(
    missing_docs,
    clippy::must_use_candidate,
    reason = "`#[export]` makes a bare getter and setter for each field"
)]

use std::rc::Rc;

use godot::classes::TileMapLayer;
use godot::classes::notify::CanvasItemNotification;
use godot::global::randi;
use godot::init::is_editor_hint;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use wander::{Direction4, Event, Wander, Wanderer};

use super::body::Body;
use super::drawing;
use super::settings::{self, AreaShape, Settings};
use super::walk::{Step, Walk};
use super::walls::{Plan, WallTiles, Walls};
use crate::activity::{Activity, put_off_freeing};
use crate::clock::{self, Clock, ProcessCallback, Tick};
use crate::report::{self, Checkup, StandingFault};

/// Moves its parent: it picks a point in an area, walks there, rests, and repeats.
///
/// A `CharacterBody2D` is moved with `move_and_slide`, and any other `Node2D` is placed. Points and
/// lengths are in global coordinates. A setting that changes applies from the next step.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
#[allow(clippy::struct_excessive_bools, reason = "independent settings")]
pub struct NpcWanderer {
    /// Pixels a second.
    #[export(range = (0.0, 1000.0, or_greater, suffix = "px/s"))]
    #[init(val = 150.0)]
    pub speed: f32,
    /// The share of the gap to full velocity that is closed in 1/60 s. 1 is instant.
    #[export(range = (0.01, 1.0, 0.01))]
    #[init(val = 0.2)]
    pub acceleration: f32,
    /// The shortest rest between two walks.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.3)]
    pub min_wait: f32,
    /// The longest rest between two walks.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 1.5)]
    pub max_wait: f32,
    /// It prefers targets that are at least this far away.
    #[export(range = (0.0, 1000.0, or_greater, suffix = "px"))]
    #[init(val = 50.0)]
    pub min_distance: f32,
    /// A walk ends this near its target.
    #[export(range = (0.0, 100.0, or_greater, suffix = "px"))]
    #[init(val = 10.0)]
    pub arrive_radius: f32,
    /// Whether it begins with a rest.
    #[export]
    pub rest_first: bool,
    /// How long a `CharacterBody2D` may be stuck before it drops its target.
    #[export(range = (0.01, 10.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 1.0)]
    pub give_up_after: f32,
    /// The same seed gives the same walk. With 0 it draws one from `randi`. It is read once.
    #[export]
    pub random_seed: i64,
    /// Whether the game draws the area, the target and the path. The editor always draws the area.
    #[export]
    pub debug_shapes: bool,
    /// When its time passes.
    #[export]
    #[var(pub, set)]
    #[init(val = ProcessCallback::Physics)]
    process_callback: ProcessCallback,

    /// The shape in which its targets lie. The middle is its home: at first, where it starts.
    #[export_group(name = "Area", prefix = "area_")]
    #[export]
    #[var(pub, set)]
    #[init(val = AreaShape::Rectangle)]
    area_shape: AreaShape,
    /// The width and height of a rectangle.
    #[export]
    #[init(val = Vector2::new(500.0, 300.0))]
    pub area_size: Vector2,
    /// The radius of a circle, or the outer one of a ring.
    #[export(range = (1.0, 1000.0, or_greater, suffix = "px"))]
    #[init(val = 150.0)]
    pub area_radius: f32,
    /// The inner radius of a ring.
    #[export(range = (0.0, 1000.0, or_greater, suffix = "px"))]
    #[init(val = 50.0)]
    pub area_inner_radius: f32,
    /// The corners of a polygon, relative to the home.
    #[export]
    pub area_polygon: PackedVector2Array,
    /// Whether the home moves to the start of each walk.
    #[export]
    pub area_roams: bool,

    /// The layer whose tiles it walks around.
    #[export_group(name = "Walls")]
    #[export]
    #[var(get, set)]
    walls: PhantomVar<Option<Gd<TileMapLayer>>>,
    /// Which of the layer's tiles are walls.
    #[export]
    #[var(pub, set)]
    #[init(val = WallTiles::All)]
    wall_tiles: WallTiles,
    /// How far its centre keeps from walls.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "px"))]
    pub body_radius: f32,
    /// How many tiles of open ground lie around the layer's outermost tiles. Beyond them is wall.
    #[export(range = (0.0, 1024.0, 1.0))]
    #[init(val = 32)]
    pub ground_margin: i64,

    /// An id, since the layer may be freed first.
    layer: Option<InstanceId>,
    map: Option<Rc<Walls>>,
    walk: Option<Walk>,
    activity: Activity,
    has_drawn: bool,
    fault: StandingFault,
    checkup: Checkup,
    base: Base<Node2D>,
}

#[godot_api]
impl NpcWanderer {
    /// A value of `process_callback`.
    #[constant]
    const CALLBACK_PHYSICS: i64 = ProcessCallback::Physics as i64;
    /// A value of `process_callback`.
    #[constant]
    const CALLBACK_IDLE: i64 = ProcessCallback::Idle as i64;
    /// A value of `process_callback`.
    #[constant]
    const CALLBACK_MANUAL: i64 = ProcessCallback::Manual as i64;
    /// A value of `area_shape`.
    #[constant]
    const AREA_RECTANGLE: i64 = AreaShape::Rectangle as i64;
    /// A value of `area_shape`.
    #[constant]
    const AREA_CIRCLE: i64 = AreaShape::Circle as i64;
    /// A value of `area_shape`.
    #[constant]
    const AREA_RING: i64 = AreaShape::Ring as i64;
    /// A value of `area_shape`.
    #[constant]
    const AREA_POLYGON: i64 = AreaShape::Polygon as i64;
    /// A value of `wall_tiles`.
    #[constant]
    const WALL_TILES_ALL: i64 = WallTiles::All as i64;
    /// A value of `wall_tiles`.
    #[constant]
    const WALL_TILES_WITH_COLLISION: i64 = WallTiles::WithCollision as i64;

    /// It set off to a target of its own choice.
    #[signal]
    pub fn departed(target: Vector2);

    /// It reached its target. `ordered` tells whether that came from an order.
    #[signal]
    pub fn arrived(ordered: bool);

    /// It found nowhere to go, and rests before it tries again.
    #[signal]
    pub fn blocked();

    /// It dropped its target, as when its body is stuck.
    #[signal]
    pub fn gave_up(target: Vector2);

    /// The walls leave no way to its target.
    #[signal]
    pub fn unreachable(target: Vector2);

    /// Walks to a point, and then wanders again.
    #[func]
    pub fn go_to(&mut self, target: Vector2) {
        self.order(|wanderer, wander| wanderer.go_to(wander, target.to_array()));
    }

    /// Runs after something. Call it on every step.
    #[func]
    pub fn chase(&mut self, quarry: Vector2) {
        self.order(|wanderer, wander| wanderer.chase(wander, quarry.to_array()));
    }

    /// Runs until it is `distance` away from a threat.
    #[func]
    pub fn flee(&mut self, threat: Vector2, distance: f32) {
        self.order(|wanderer, wander| wanderer.flee(wander, threat.to_array(), distance));
    }

    /// Stands until `resume`, or an order to walk.
    #[func]
    pub fn halt(&mut self) {
        self.order(|wanderer, _| {
            wanderer.halt();
            Ok(())
        });
    }

    /// Ends a halt or an order.
    #[func]
    pub fn resume(&mut self) {
        self.order(|wanderer, _| {
            wanderer.resume();
            Ok(())
        });
    }

    /// Moves the middle of its area.
    #[func]
    pub fn set_home(&mut self, home: Vector2) {
        let set = self.catch_up().and_then(|(walk, _)| walk.set_home(home));
        report::if_failed(&self.base(), set);
    }

    /// Reads the tiles of `walls` again, for every wanderer that uses that layer. Godot sends no
    /// signal when a cell is set.
    #[func]
    pub fn refresh_walls(&self) {
        self.layer.into_iter().for_each(Walls::forget);
    }

    /// Whether it is walking.
    #[func]
    pub fn is_moving(&self) -> bool {
        self.walk.as_ref().is_some_and(Walk::is_moving)
    }

    /// Its velocity in the last step, before any collision.
    #[func]
    pub fn get_velocity(&self) -> Vector2 {
        self.walk
            .as_ref()
            .map_or(Vector2::ZERO, |walk| walk.velocity)
    }

    /// `left`, `right`, `up` or `down`: the way that it last walked, and at first `down`.
    #[func]
    pub fn get_facing(&self) -> StringName {
        let facing = self
            .walk
            .as_ref()
            .map_or(Direction4::Down, |walk| walk.facing);
        facing.name().into()
    }

    /// Lets `delta` seconds pass, moves the parent, and then sends the signals.
    #[func]
    pub fn advance(&mut self, delta: f64) {
        let _busy = match self.activity.begin_advance() {
            Ok(busy) => busy,
            Err(cause) => return report::error(&self.base(), cause),
        };
        let stepped = self.step(delta);
        if let Some(walk) = self.walk.as_mut().filter(|_| stepped.is_err()) {
            walk.stall();
        }
        let step = self.fault.check(&self.base(), stepped).unwrap_or_default();
        if step.is_cut_off {
            let cause = "one `advance` made too many walks, and the rest of its time is dropped";
            report::error(&self.base(), cause);
        }
        for event in step.events {
            self.announce(event);
        }
        if self.debug_shapes || self.has_drawn {
            self.base_mut().queue_redraw();
        }
    }

    /// Sets when its time passes.
    #[func]
    pub fn set_process_callback(&mut self, callback: ProcessCallback) {
        self.process_callback = callback;
        Clock::set(&mut self.base_mut(), callback);
    }

    /// Sets the shape of its area.
    #[func]
    pub fn set_area_shape(&mut self, shape: AreaShape) {
        self.area_shape = shape;
        self.base_mut().notify_property_list_changed();
    }

    /// Sets which of the layer's tiles are walls.
    #[func]
    pub fn set_wall_tiles(&mut self, tiles: WallTiles) {
        self.wall_tiles = tiles;
    }

    /// The layer whose tiles it walks around, unless that has been freed.
    #[func]
    pub fn get_walls(&self) -> Option<Gd<TileMapLayer>> {
        Gd::try_from_instance_id(self.layer?).ok()
    }

    /// Sets the layer whose tiles it walks around.
    #[func]
    pub fn set_walls(&mut self, layer: Option<Gd<TileMapLayer>>) {
        self.layer = layer.map(|layer| layer.instance_id());
    }
}

impl NpcWanderer {
    fn settings(&self) -> Settings {
        Settings {
            speed: self.speed,
            acceleration: self.acceleration,
            wait: [self.min_wait, self.max_wait],
            min_distance: self.min_distance,
            arrive_radius: self.arrive_radius,
            rest_first: self.rest_first,
            give_up_after: self.give_up_after,
            shape: self.area_shape,
            size: self.area_size,
            radius: self.area_radius,
            inner_radius: self.area_inner_radius,
            polygon: self.area_polygon.clone(),
            roam: self.area_roams,
        }
    }

    fn plan(&self, layer: &Gd<TileMapLayer>) -> Result<Plan, String> {
        Plan::new(layer, self.wall_tiles, self.body_radius, self.ground_margin)
    }

    /// Begins the walk, or takes up what the game has changed.
    fn catch_up(&mut self) -> Result<(&mut Walk, Body), String> {
        if !self.base().is_inside_tree() {
            return Err("it is not in the scene tree".into());
        }
        let body = Body::of(&self.base())?;
        let settings = self.settings();
        let walk = match &mut self.walk {
            Some(walk) => {
                walk.catch_up(settings, &body)?;
                walk
            }
            unborn => {
                let seed = Some(self.random_seed).filter(|&seed| seed != 0);
                let seed = seed.unwrap_or_else(randi).cast_unsigned();
                unborn.insert(Walk::new(settings, body.position(), seed)?)
            }
        };
        Ok((walk, body))
    }

    fn order(&mut self, order: impl FnOnce(&mut Wanderer, &Wander) -> Result<(), wander::Error>) {
        let given = self.catch_up().and_then(|(walk, _)| {
            order(&mut walk.wanderer, &walk.wander).map_err(|error| error.to_string())
        });
        report::if_failed(&self.base(), given);
    }

    fn step(&mut self, delta: f64) -> Result<Step, String> {
        let dt = clock::duration(delta)?;
        let layer = self.get_walls();
        let layer = layer.filter(|layer| layer.is_inside_tree() && layer.is_enabled());
        let plan = layer.as_ref().map(|layer| self.plan(layer)).transpose()?;
        self.map = plan.map(|plan| Walls::of(plan, self.map.take()));
        let walls = self.map.clone().zip(layer);

        let (walk, mut body) = self.catch_up()?;
        let step = match walls {
            Some((walls, layer)) => walls.lend(&layer, |map| walk.step(dt, &body, map)),
            None => walk.step(dt, &body, None),
        }?;
        let position = Vector2::from_array(walk.wanderer.position());
        let velocity = walk.velocity;
        {
            // The parent's script may hear of the move, and call back.
            let _unbound = self.base_mut();
            body.carry(position, velocity, delta);
        }
        if let Some(walk) = self.walk.as_mut().filter(|_| body.exists()) {
            walk.seen_at = body.position();
        }
        Ok(step)
    }

    fn announce(&mut self, event: Event) {
        let point = Vector2::from_array;
        match event {
            Event::Departed { target, .. } => self.signals().departed().emit(point(target)),
            Event::Arrived { ordered, .. } => self.signals().arrived().emit(ordered),
            Event::Blocked { .. } => self.signals().blocked().emit(),
            Event::GaveUp { target, .. } => self.signals().gave_up().emit(point(target)),
            Event::Unreachable { target, .. } => self.signals().unreachable().emit(point(target)),
            _ => {}
        }
    }

    /// What keeps it from walking.
    fn faults(&self) -> Vec<String> {
        let walls = self
            .get_walls()
            .and_then(|layer| self.plan(&layer).and_then(|plan| plan.check()).err());
        let faults = [
            Body::of(&self.base()).err(),
            self.settings().build().err(),
            walls,
        ];
        faults.into_iter().flatten().collect()
    }

    /// What is legal, but probably not meant.
    fn doubts(&self) -> Vec<String> {
        let body = Body::of(&self.base());
        let brushes_walls = self.get_walls().is_some() && self.body_radius == 0.0;
        let mut doubts = body.map_or(Vec::new(), |body| {
            body.warnings(self.process_callback, brushes_walls)
        });
        if let Ok(wander) = self.settings().build() {
            doubts.extend(wander.warnings().iter().map(settings::in_our_words));
        }
        doubts
    }

    fn draw_shapes(&mut self) {
        let mut lines = Vec::new();
        if is_editor_hint() {
            if let (Ok(body), Ok(wander)) = (Body::of(&self.base()), self.settings().build()) {
                lines.extend(
                    wander
                        .spawn(body.position().to_array(), 0)
                        .debug_lines(&wander),
                );
            }
        } else if let Some(walk) = self.walk.as_ref().filter(|_| self.debug_shapes) {
            lines.extend(walk.wanderer.debug_lines(&walk.wander));
        }
        self.has_drawn = !lines.is_empty();
        drawing::draw(&mut self.base_mut(), &lines);
    }
}

#[godot_api]
impl INode2D for NpcWanderer {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        if what == CanvasItemNotification::DRAW {
            return self.draw_shapes();
        }
        match Clock::tick(|| self.base().clone(), self.process_callback, what) {
            Some(Tick::Ready) => {
                for doubt in self.doubts() {
                    report::warning(&self.base(), doubt);
                }
            }
            Some(Tick::Advance(delta)) => self.advance(delta),
            Some(Tick::Free) if self.activity.is_busy() => put_off_freeing(&mut self.base_mut()),
            Some(Tick::Edit(delta)) if self.checkup.is_due(delta) => {
                if self.checkup.are_new(self.get_configuration_warnings()) {
                    self.base_mut().update_configuration_warnings();
                }
                self.base_mut().queue_redraw();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::to_packed([self.faults(), self.doubts()].concat())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if self.area_shape.ignores(&property.property_name.to_string()) {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }
}
