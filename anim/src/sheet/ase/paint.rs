//! Flattening the strokes of a frame.

use super::{
    blend::{self, Pixel},
    chunks::{Sprite, damaged},
    palette::Palette,
    plan::{Layer, Source, Stroke},
};
use crate::{limits, sheet::error::LoadError};
use alloc::{
    borrow::Cow,
    collections::{BTreeMap, btree_map::Entry},
    vec,
    vec::Vec,
};
use aseprite_loader::binary::{
    chunks::{
        cel::{CelChunk, CelContent},
        tileset::TilesetChunk,
    },
    color_depth::ColorDepth,
    header::Header,
};
use std::io::Read;

/// Whether the memory and the time that painting takes are within [`limits::PIXELS`].
pub(super) fn is_within_limit(sprite: &Sprite<'_>, frames: &[Vec<Stroke<'_, '_>>]) -> bool {
    let canvas = area(sprite.header.width, sprite.header.height);
    let tiles = sprite
        .tilesets
        .values()
        .map(tileset_area)
        .fold(0, u64::saturating_add);
    let mut cost = Cost {
        canvas,
        largest: tiles.max(canvas * frames.len() as u64),
        total: 0,
    };
    frames.iter().flatten().for_each(|stroke| cost.add(stroke));
    cost.largest.max(cost.total / 4) <= limits::PIXELS as u64
}

/// In pixels.
struct Cost {
    canvas: u64,
    largest: u64,
    total: u64,
}

impl Cost {
    fn add(&mut self, stroke: &Stroke<'_, '_>) {
        // A compressed picture may be padded far beyond its pixels, and each link inflates it again.
        let stored = |width, height, data: &[u8]| area(width, height).max(data.len() as u64 / 4);
        let pixels = match &stroke.source {
            Source::Cel(_, CelContent::Image(image)) => {
                stored(image.width, image.height, image.data)
            }
            Source::Cel(
                _,
                CelContent::CompressedTilemap {
                    width,
                    height,
                    data,
                    ..
                },
            ) => {
                let tile = stroke
                    .layer
                    .tileset
                    .map_or(0, |tileset| area(tileset.width, tileset.height));
                stored(*width, *height, data)
                    .max(self.canvas.min(area(*width, *height).saturating_mul(tile)))
            }
            Source::Cel(..) => 0,
            Source::Group(strokes) => {
                for stroke in strokes {
                    self.add(stroke);
                }
                self.largest = self
                    .largest
                    .max(self.canvas * (stroke.layer.depth as u64 + 1));
                self.canvas
            }
        };
        self.largest = self.largest.max(pixels);
        self.total += pixels;
    }
}

fn area(width: u16, height: u16) -> u64 {
    u64::from(width) * u64::from(height)
}

fn tileset_area(tileset: &TilesetChunk<'_>) -> u64 {
    area(tileset.width, tileset.height) * u64::from(tileset.number_of_tiles)
}

pub(super) struct Painter<'s, 'a> {
    sprite: &'s Sprite<'a>,
    palette: Palette,
    /// Inflated, by id.
    tilesets: BTreeMap<u32, Vec<u8>>,
}

impl<'s, 'a> Painter<'s, 'a> {
    pub(super) fn new(sprite: &'s Sprite<'a>) -> Self {
        Self {
            sprite,
            palette: Palette::new(),
            tilesets: BTreeMap::new(),
        }
    }

    /// The rows of a frame. Frames must come in order, since each may change the palette.
    pub(super) fn frame(
        &mut self,
        number: usize,
        strokes: &[Stroke<'_, '_>],
    ) -> Result<Vec<Pixel>, LoadError> {
        for &chunk in &self.sprite.frames[number].palettes {
            self.palette
                .apply(chunk)
                .ok_or_else(|| damaged("its palette cannot be read"))?;
        }
        self.flatten(strokes).map_err(|layer| {
            damaged(format_args!(
                "the pixels of layer `{layer}` in frame {number} cannot be read"
            ))
        })
    }

    /// The error is the name of a damaged layer.
    fn flatten<'n>(&mut self, strokes: &[Stroke<'_, 'n>]) -> Result<Vec<Pixel>, &'n str> {
        let header = &self.sprite.header;
        let mut canvas = vec![[0; 4]; usize::from(header.width) * usize::from(header.height)];
        for Stroke { layer, source } in strokes {
            match source {
                Source::Cel(cel, content) => self
                    .paint(layer, cel, content, &mut canvas)
                    .ok_or(layer.name)?,
                Source::Group(strokes) => {
                    for (back, source) in canvas.iter_mut().zip(self.flatten(strokes)?) {
                        *back = blend::blend(layer.mode, *back, source, layer.opacity);
                    }
                }
            }
        }
        Ok(canvas)
    }

    fn paint(
        &mut self,
        layer: &Layer<'_, '_>,
        cel: &CelChunk<'_>,
        content: &CelContent<'_>,
        canvas: &mut [Pixel],
    ) -> Option<()> {
        let brush = Brush {
            header: &self.sprite.header,
            palette: &self.palette,
            layer,
            cel,
        };
        let depth = brush.pixel_bytes();
        if let CelContent::Image(image) = content {
            let size @ [width, height] = [image.width, image.height].map(usize::from);
            let length = width * height * depth;
            let bytes = if image.compressed {
                Cow::Owned(inflate(image.data, length)?)
            } else {
                image.data.get(..length)?.into()
            };
            brush.paint(size, canvas, |x, y| bytes.get((y * width + x) * depth..));
            return Some(());
        }
        let tileset = layer.tileset?;
        let tiles = match self.tilesets.entry(tileset.id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let length = usize::try_from(tileset_area(tileset)).ok()? * depth;
                entry.insert(inflate(tileset.tiles.as_ref()?.data, length)?)
            }
        };
        let map = Tilemap::read(content, tileset)?;
        brush.paint(map.size(), canvas, |x, y| {
            tiles.get(map.pixel(x, y)?.checked_mul(depth)?..)
        });
        Some(())
    }
}

/// `None` unless it has that many bytes.
fn inflate(compressed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    flate2::bufread::ZlibDecoder::new(compressed)
        .read_exact(&mut bytes)
        .ok()?;
    Some(bytes)
}

/// How one cel's stored pixels get onto a canvas.
struct Brush<'b> {
    header: &'b Header,
    palette: &'b Palette,
    layer: &'b Layer<'b, 'b>,
    cel: &'b CelChunk<'b>,
}

impl Brush<'_> {
    fn pixel_bytes(&self) -> usize {
        match self.header.color_depth {
            ColorDepth::Indexed => 1,
            ColorDepth::Grayscale => 2,
            _ => 4,
        }
    }

    /// `stored` gives the bytes from a pixel of the cel on, or `None` where it has none.
    fn paint<'p>(
        &self,
        size: [usize; 2],
        canvas: &mut [Pixel],
        stored: impl Fn(usize, usize) -> Option<&'p [u8]>,
    ) {
        // Each position on the canvas that the cel covers, with the position in the cel.
        let overlap = |start: i16, length: usize, side: u16| {
            let distance = usize::from(start.unsigned_abs());
            let (on_canvas, in_cel) = if start < 0 {
                (0, distance)
            } else {
                (distance, 0)
            };
            (on_canvas..side.into()).zip(in_cel..length)
        };
        let opacity = blend::scale(self.cel.opacity, self.layer.opacity);
        for (row, y) in overlap(self.cel.y, size[1], self.header.height) {
            let mut columns = overlap(self.cel.x, size[0], self.header.width).peekable();
            if columns.peek().is_none() {
                break;
            }
            for (column, x) in columns {
                if let Some(source) = stored(x, y).and_then(|bytes| self.colour(bytes)) {
                    let back = &mut canvas[row * usize::from(self.header.width) + column];
                    *back = blend::blend(self.layer.mode, *back, source, opacity);
                }
            }
        }
    }

    fn colour(&self, bytes: &[u8]) -> Option<Pixel> {
        match (self.header.color_depth, bytes) {
            (ColorDepth::Indexed, &[index, ..]) => {
                let [red, green, blue, alpha] = self.palette.colours[usize::from(index)];
                if index == self.header.transparent_index {
                    self.layer
                        .is_background
                        .then_some([red, green, blue, u8::MAX])
                } else {
                    Some([red, green, blue, alpha])
                }
            }
            (ColorDepth::Grayscale, &[grey, alpha, ..]) => Some([grey, grey, grey, alpha]),
            _ => bytes.first_chunk().copied(),
        }
    }
}

struct Tilemap {
    cells: Vec<u8>,
    cell_bytes: usize,
    /// In tiles.
    grid: [usize; 2],
    tile_size: [usize; 2],
    id_mask: u32,
    /// For left and right, top and bottom, and the diagonal.
    flip_masks: [u32; 3],
}

impl Tilemap {
    fn read(content: &CelContent<'_>, tileset: &TilesetChunk<'_>) -> Option<Self> {
        let &CelContent::CompressedTilemap {
            width,
            height,
            bits_per_tile: bits @ (8 | 16 | 32),
            bitmask_tile_id,
            bitmask_x_flip,
            bitmask_y_flip,
            bitmask_diagonal_flip,
            data,
        } = content
        else {
            return None;
        };
        let grid = [width, height].map(usize::from);
        let cell_bytes = usize::from(bits / 8);
        Some(Self {
            cells: inflate(data, grid[0] * grid[1] * cell_bytes)?,
            cell_bytes,
            grid,
            tile_size: [tileset.width, tileset.height].map(usize::from),
            id_mask: bitmask_tile_id,
            // The loader has x and y the wrong way round. Aseprite gives x the higher bit.
            flip_masks: [
                bitmask_x_flip.max(bitmask_y_flip),
                bitmask_x_flip.min(bitmask_y_flip),
                bitmask_diagonal_flip,
            ],
        })
    }

    fn size(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.grid[axis] * self.tile_size[axis])
    }

    /// Which of the tileset's pixels shows at this point of the map.
    fn pixel(&self, x: usize, y: usize) -> Option<usize> {
        let [width, height] = self.tile_size;
        let cell = (y / height * self.grid[0] + x / width) * self.cell_bytes;
        let bytes = self.cells[cell..][..self.cell_bytes].iter().rev();
        let tile = bytes.fold(0, |tile, &byte| tile << 8 | u32::from(byte));
        let [flip_x, flip_y, flip_diagonal] = self.flip_masks.map(|mask| tile & mask != 0);

        let x = if flip_x {
            width - 1 - x % width
        } else {
            x % width
        };
        let y = if flip_y {
            height - 1 - y % height
        } else {
            y % height
        };
        let (x, y) = if flip_diagonal { (y, x) } else { (x, y) };
        let first = ((tile & self.id_mask) as usize).checked_mul(width * height)?;
        first
            .checked_add(y * width + x)
            .filter(|_| x < width && y < height)
    }
}
