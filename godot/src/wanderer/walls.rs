//! From a `TileMapLayer` to a `Map`.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;
use std::rc::Rc;

use godot::classes::TileMapLayer;
use godot::classes::tile_set::TileShape;
use godot::prelude::*;
use wander::{Map, Routes};

use crate::shared::Shared;

/// Which tiles of a layer are walls.
#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, PartialEq, Eq)]
#[godot(via = i64)]
#[non_exhaustive]
pub enum WallTiles {
    /// Every tile: the layer holds only walls.
    All,
    /// Those with a collision polygon: the layer holds the floor too.
    WithCollision,
}

/// All that a map is made from, but for the tiles.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Plan {
    layer: InstanceId,
    /// Where the corner of cell (0, 0) lies, and the side of a cell, in global coordinates.
    origin: Vector2,
    tile_size: f32,
    tiles: WallTiles,
    /// Bits, so that a radius that is not a number still equals itself.
    radius: u32,
    margin: u16,
}

impl Plan {
    pub fn new(
        layer: &Gd<TileMapLayer>,
        tiles: WallTiles,
        radius: f32,
        margin: u16,
    ) -> Result<Self, String> {
        let tile_set = layer.get_tile_set().ok_or("`walls` has no TileSet")?;
        if tiles == WallTiles::WithCollision && tile_set.get_physics_layers_count() == 0 {
            return Err(
                "the TileSet of `walls` has no physics layer, so no tile has collision".into(),
            );
        }
        let transform = layer.get_global_transform();
        let tile = tile_set.get_tile_size().to_vector2();
        let across = transform.a * tile.x;
        let down = transform.b * tile.y;
        let is_upright_square = across.x > 0.0
            && Vector2::new(across.y, down.x).is_zero_approx()
            && (across.x - down.y).abs() <= across.x * f32::EPSILON;
        if tile_set.get_tile_shape() != TileShape::SQUARE || !is_upright_square {
            return Err(
                "`walls` must have square tiles, and not be rotated, skewed or flipped".into(),
            );
        }
        Ok(Self {
            layer: layer.instance_id(),
            origin: transform.origin,
            tile_size: across.x,
            tiles,
            radius: radius.to_bits(),
            margin,
        })
    }

    /// `None` for a layer with no tiles.
    pub fn read(&self, layer: &TileMapLayer) -> Result<Option<Map>, String> {
        let used = layer.get_used_rect();
        if !used.has_area() {
            return Ok(None);
        }
        let cells = used.grow(self.margin.into());
        let physics_layers = layer
            .get_tile_set()
            .map_or(0, |set| set.get_physics_layers_count());
        let is_wall = |cell| match self.tiles {
            WallTiles::All => layer.get_cell_source_id(cell) != -1,
            WallTiles::WithCollision => layer.get_cell_tile_data(cell).is_some_and(|tile| {
                (0..physics_layers).any(|index| tile.get_collision_polygons_count(index) > 0)
            }),
        };
        let size = cells
            .size
            .to_array()
            .map(|side| side.unsigned_abs() as usize);
        #[expect(
            clippy::cast_possible_truncation,
            clippy::cast_possible_wrap,
            reason = "a map's sides are short"
        )]
        let map = Map::from_fn(size, self.tile_size, |x, y| {
            let cell = cells.position + Vector2i::new(x as i32, y as i32);
            used.contains_point(cell) && is_wall(cell)
        });
        let origin = self.origin + cells.position.to_vector2() * self.tile_size;
        map.and_then(|map| map.with_origin(origin.to_array()))
            .and_then(|map| map.with_radius(f32::from_bits(self.radius)))
            .map(Some)
            .map_err(|error| format!("cannot make a map of `walls`: {error}"))
    }
}

/// One map, for all the wanderers that have the same plan.
pub(super) struct Walls {
    plan: Plan,
    is_stale: Cell<bool>,
    map: RefCell<Result<Option<Map>, String>>,
    routes: RefCell<Routes>,
}

thread_local! {
    static WALLS: Shared<Plan, Walls> = const { Shared::new() };
}

impl Walls {
    /// The walls for a plan: `held` again, if that still fits.
    pub fn of(plan: Plan, held: Option<Rc<Self>>) -> Rc<Self> {
        if let Some(held) = held.filter(|walls| walls.plan == plan) {
            return held;
        }
        let unread = || {
            Ok::<_, Infallible>(Self {
                plan,
                is_stale: Cell::new(true),
                map: RefCell::new(Ok(None)),
                routes: RefCell::new(Routes::new()),
            })
        };
        let Ok(walls) = WALLS.with(|all| all.get_or_make(plan, unread));
        walls
    }

    /// Has every map of a layer read again before its next use.
    pub fn forget(layer: InstanceId) {
        for walls in WALLS.with(|all| all.matching(|plan| plan.layer == layer)) {
            walls.is_stale.set(true);
        }
    }

    pub fn lend<T>(
        &self,
        layer: &TileMapLayer,
        borrower: impl FnOnce(Option<(&Map, &mut Routes)>) -> Result<T, String>,
    ) -> Result<T, String> {
        if self.is_stale.take() {
            *self.map.borrow_mut() = self.plan.read(layer);
        }
        let map = self.map.borrow();
        let map = map.as_ref().map_err(Clone::clone)?;
        borrower(map.as_ref().zip(Some(&mut self.routes.borrow_mut())))
    }
}
