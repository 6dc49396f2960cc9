//! From a `TileMapLayer` to a `Map`.

use std::cell::{Cell, LazyCell, RefCell};
use std::convert::Infallible;
use std::rc::Rc;

use godot::classes::TileMapLayer;
use godot::classes::tile_set::TileShape;
use godot::prelude::*;
use wander::{Map, Routes};

use super::settings::in_our_words;
use crate::shared::Shared;

/// Which tiles of a layer are walls.
#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, PartialEq, Eq)]
#[godot(via = i64)]
#[non_exhaustive]
pub enum WallTiles {
    /// Every tile: the layer holds only walls.
    All = 0,
    /// Those with a collision polygon: the layer holds the floor too.
    WithCollision = 1,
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
        margin: i64,
    ) -> Result<Self, String> {
        let margin = u16::try_from(margin)
            .map_err(|_| format!("`ground_margin` is {margin}, but must be from 0 to 65535"))?;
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

    /// Tries the plan on a single tile, since the editor asks too often to read a whole layer.
    pub fn check(&self) -> Result<(), String> {
        self.map([1, 1], self.origin, &[]).map(drop)
    }

    /// `None` for a layer with no tiles.
    fn read(&self, layer: &TileMapLayer) -> Result<Option<Map>, String> {
        // A layer may be mostly empty, so only its tiles are asked for, and not each cell.
        let cells: Vec<Vector2i> = layer.get_used_cells().iter_shared().collect();
        let first = cells.iter().copied().reduce(Vector2i::coord_min);
        let last = cells.iter().copied().reduce(Vector2i::coord_max);
        let Some((first, last)) = first.zip(last) else {
            return self.check().map(|()| None);
        };
        let margin = usize::from(self.margin);
        let index = |cell: Vector2i| {
            [cell.x.abs_diff(first.x), cell.y.abs_diff(first.y)]
                .map(|offset| (offset as usize).saturating_add(margin))
        };
        let physics_layers = layer
            .get_tile_set()
            .map_or(0, |set| set.get_physics_layers_count());
        let is_wall = |cell: &Vector2i| match self.tiles {
            WallTiles::All => true,
            WallTiles::WithCollision => layer.get_cell_tile_data(*cell).is_some_and(|tile| {
                (0..physics_layers).any(|index| tile.get_collision_polygons_count(index) > 0)
            }),
        };
        let walls: Vec<_> = cells.into_iter().filter(is_wall).map(index).collect();
        let size = index(last).map(|side| side.saturating_add(margin + 1));
        let corner = first.to_vector2() - Vector2::splat(self.margin.into());
        let origin = self.origin + corner * self.tile_size;
        self.map(size, origin, &walls).map(Some)
    }

    fn map(&self, size: [usize; 2], origin: Vector2, walls: &[[usize; 2]]) -> Result<Map, String> {
        // Lazy, so that nothing is allocated for a size that `from_fn` refuses.
        let grid = LazyCell::new(|| {
            let mut grid = vec![false; size[0] * size[1]];
            for [x, y] in walls {
                grid[y * size[0] + x] = true;
            }
            grid
        });
        Map::from_fn(size, self.tile_size, |x, y| grid[y * size[0] + x])
            .and_then(|map| map.with_origin(origin.to_array()))
            .and_then(|map| map.with_radius(f32::from_bits(self.radius)))
            .map_err(|error| format!("cannot make a map of `walls`: {}", in_our_words(&error)))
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
