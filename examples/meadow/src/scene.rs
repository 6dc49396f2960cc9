//! Draws the meadow: the ground, the wander areas, the sprites and their states.

use meadow_logic::{Assets, FEET, GROUND, Image, Meadow, Skin, Sprite};
use wander::LineKind;

use crate::Outcome;
use crate::canvas::{Canvas, Ink, Palette, Point};
use crate::font;

/// Pixels of the GIF to one pixel of the art.
const ZOOM: u8 = 2;
/// From a character's feet down to the top of its label, in pixels of the GIF.
const ABOVE: i32 = -56;
const BELOW: i32 = 6;

pub struct Scene {
    palette: Palette,
    ground: Canvas,
    skins: Vec<Picture>,
}

impl Scene {
    pub fn load() -> Outcome<Self> {
        let (mut palette, mut ground) = (Palette::new(), Canvas::new());
        let picture = Picture::decode(GROUND)?;
        picture.copy([0, 0], picture.size, [0, 0], &mut ground, &mut palette)?;
        let skins = Skin::ALL.iter().map(|skin| Picture::decode(skin.image()));
        Ok(Self {
            palette,
            ground,
            skins: skins.collect::<Outcome<_>>()?,
        })
    }

    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    pub fn draw(&mut self, assets: &Assets, meadow: &Meadow) -> Outcome<Canvas> {
        let mut canvas = self.ground.clone();
        for line in meadow.debug_lines(assets) {
            let ink = self.palette.ink(match line.kind {
                LineKind::Area => [0xC8, 0xEC, 0xA0],
                _ => [0xFF, 0xF6, 0xE8],
            })?;
            canvas.line(on_canvas(line.from), on_canvas(line.to), ink);
        }
        let sprites = meadow.sprites();
        for sprite in &sprites {
            let region = assets
                .atlas
                .get(sprite.frame)
                .ok_or("a frame is not in the atlas")?;
            let corner =
                [0, 1].map(|axis| on_canvas(sprite.position)[axis] - on_canvas(FEET)[axis]);
            let skin = &self.skins[sprite.skin as usize];
            skin.copy(
                region.position,
                region.size,
                corner,
                &mut canvas,
                &mut self.palette,
            )?;
        }
        for sprite in &sprites {
            self.label(sprite, &mut canvas)?;
        }
        Ok(canvas)
    }

    fn label(&mut self, sprite: &Sprite, canvas: &mut Canvas) -> Outcome {
        let ink = self.palette.ink(match sprite.state {
            "Flee" | "Chase" => [0xFF, 0xD8, 0x60],
            "Attack" | "Hurt" => [0xFF, 0x80, 0x78],
            _ => [0xFF, 0xFF, 0xFF],
        })?;
        // The hero's goes below, clear of the guard's.
        let side = if sprite.skin == Skin::Hero {
            BELOW
        } else {
            ABOVE
        };
        let rows = font::spell(sprite.state);
        let zoom = i32::from(ZOOM);
        // The plate has a margin of one pixel of the art.
        let width = (i32::try_from(rows[0].len())? + 2) * zoom;
        let height = (i32::try_from(rows.len())? + 2) * zoom;
        let [x, y] = on_canvas(sprite.position);
        let [left, top] = [x - width / 2, y + side];
        canvas.fill(
            [left, top],
            [width, height],
            self.palette.ink([0x2B, 0x21, 0x35])?,
        );
        for (y, row) in (1..).zip(&rows) {
            for (x, _) in (1..).zip(row.chars()).filter(|&(_, pixel)| pixel == '#') {
                canvas.fill([left + x * zoom, top + y * zoom], [zoom, zoom], ink);
            }
        }
        Ok(())
    }
}

#[expect(clippy::cast_possible_truncation, reason = "rounded, and small")]
fn on_canvas(point: [f32; 2]) -> Point {
    point.map(|length| (length * f32::from(ZOOM)).round() as i32)
}

struct Picture {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
}

impl Picture {
    fn decode(image: Image) -> Outcome<Self> {
        let header = minipng::decode_png_header(image.png)?;
        let mut buffer = vec![0; header.required_bytes_rgba8bpc()];
        let mut decoded = minipng::decode_png(image.png, &mut buffer)?;
        decoded.convert_to_rgba8bpc()?;
        Ok(Self {
            size: [decoded.width(), decoded.height()],
            pixels: decoded.pixels().as_chunks().0.to_vec(),
        })
    }

    /// Paints a part of it, zoomed, with its top left at `corner`.
    fn copy(
        &self,
        from: [u32; 2],
        size: [u32; 2],
        corner: Point,
        canvas: &mut Canvas,
        palette: &mut Palette,
    ) -> Outcome {
        let zoom = u32::from(ZOOM);
        for y in 0..size[1] {
            for x in 0..size[0] {
                let colour = self.pixels[((from[1] + y) * self.size[0] + from[0] + x) as usize];
                if colour[3] == 0 {
                    continue;
                }
                for part in 0..zoom * zoom {
                    let across = i32::try_from(x * zoom + part % zoom)?;
                    let down = i32::try_from(y * zoom + part / zoom)?;
                    if let Some(pixel) = canvas.pixel([corner[0] + across, corner[1] + down]) {
                        *pixel = palette.blend(Ink(*pixel), colour)?.0;
                    }
                }
            }
        }
        Ok(())
    }
}
