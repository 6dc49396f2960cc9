//! Makes a texture of each picture of an atlas.
//!
//! Trimming, pivots, rotation and flips are all settled inside the texture. So the sprite's own
//! `offset`, `flip_h` and `flip_v` stay the game's.

use std::cell::OnceCell;

use anim::{Page, Region};
use godot::classes::image::Format;
use godot::classes::{AtlasTexture, Image, ImageTexture, Texture2D};
use godot::global::ClockDirection;
use godot::prelude::*;

/// The longest side of an image in Godot.
const LONGEST_SIDE: u32 = 1 << 24;

/// One image of an atlas.
pub(super) struct PageTexture {
    texture: Gd<Texture2D>,
    /// Fetched from the graphics card only if a picture has to be turned or flipped.
    pixels: OnceCell<Option<Gd<Image>>>,
}

impl PageTexture {
    pub fn new(texture: Gd<Texture2D>) -> Self {
        let pixels = OnceCell::new();
        Self { texture, pixels }
    }

    /// `None` unless the sheet's file holds the pixels itself.
    pub fn embedded(page: &Page) -> Option<Gd<Texture2D>> {
        let Vector2i { x, y } = whole(page.size?);
        let pixels = PackedByteArray::from(page.pixels.as_deref()?);
        let image = Image::create_from_data(x, y, false, Format::RGBA8, &pixels)?;
        ImageTexture::create_from_image(&image).map(Gd::upcast)
    }

    /// An image that was exported again at another scale would be cut in the wrong places.
    pub fn warning(&self, page: &Page) -> Option<String> {
        let stated = whole(page.size?);
        let actual = self.texture.get_size().to_vector2i();
        (actual != stated).then(|| {
            format!(
                "it describes an image of {} by {}, but the image is {} by {}",
                stated.x, stated.y, actual.x, actual.y
            )
        })
    }

    /// The texture whose middle is the picture's pivot. `None` for a picture with no pixels.
    pub fn cut(&self, region: &Region) -> Result<Option<Gd<Texture2D>>, String> {
        // To an `AtlasTexture`, a region with no size means the whole image.
        if region.size.contains(&0) {
            return Ok(None);
        }
        let name = region.name.escape_debug();
        let packed = Rect2i::new(whole(region.position), whole(region.packed_size()));
        let page = self.texture.get_size().to_vector2i();
        if !Rect2i::new(Vector2i::ZERO, page).encloses(packed) {
            let Vector2i { x, y } = page;
            return Err(format!(
                "`{name}` lies outside its image, which is {x} by {y}"
            ));
        }
        let mut picture = AtlasTexture::new_gd();
        if region.rotated || region.flipped.contains(&true) {
            let upright = self.upright(region, packed);
            let upright =
                upright.ok_or_else(|| format!("the pixels of `{name}` cannot be read"))?;
            picture.set_atlas(&upright);
            picture.set_region(Rect2::new(Vector2::ZERO, upright.get_size()));
        } else {
            picture.set_atlas(&self.texture);
            picture.set_region(packed.to_rect2());
        }
        picture.set_margin(margin(region));
        picture.set_filter_clip(true);
        Ok(Some(picture.upcast()))
    }

    fn upright(&self, region: &Region, packed: Rect2i) -> Option<Gd<ImageTexture>> {
        let pixels = self.pixels.get_or_init(|| {
            let mut pixels = self.texture.get_image()?;
            if pixels.is_compressed() {
                pixels.decompress();
            }
            Some(pixels)
        });
        let mut image = pixels.as_ref()?.get_region(packed)?;
        if region.rotated {
            image.rotate_90(ClockDirection::COUNTERCLOCKWISE);
        }
        if region.flipped[0] {
            image.flip_x();
        }
        if region.flipped[1] {
            image.flip_y();
        }
        ImageTexture::create_from_image(&image)
    }
}

/// The empty space that gives back what was trimmed, and then puts the pivot in the middle.
fn margin(region: &Region) -> Rect2 {
    let size = whole(region.size).to_vector2();
    let source = whole(region.source_size).to_vector2();
    let offset = Vector2i::from_array(region.offset).to_vector2();
    let pivot = source * Vector2::from_array(region.pivot.unwrap_or([0.5; 2]));
    // A texture is a whole number of pixels wide, so its middle falls on a half at the finest.
    let pivot = (pivot * 2.0).round() / 2.0;
    let first = offset.coord_min(Vector2::ZERO);
    let last = (offset + size).coord_max(source);
    let half = (pivot - first).coord_max(last - pivot);
    Rect2::new(half - pivot + offset, half * 2.0 - size)
}

/// Capped, so that no sum of two overflows.
fn whole(lengths: [u32; 2]) -> Vector2i {
    Vector2i::from_array(lengths.map(|length| length.min(LONGEST_SIDE).cast_signed()))
}
