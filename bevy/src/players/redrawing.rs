//! Copies of images, for what Bevy cannot draw as it was packed.

use anim::Region;
use bevy::image::TextureFormatPixelInfo;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

/// A 16,384 by 16,384 image is the largest that graphics cards take.
const LONGEST_SIDE: u32 = 16_384;

/// What a picture covers on its page.
pub(super) fn rect_of(region: &Region) -> URect {
    let min = UVec2::from(region.position);
    let max = min.saturating_add(region.packed_size().into());
    URect { min, max }
}

/// Draws a part of an image on an empty one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Redrawing {
    part: URect,
    /// Whether the part is turned a quarter anticlockwise.
    turns: bool,
    /// Where its top left corner goes.
    offset: IVec2,
    canvas: UVec2,
}

impl Redrawing {
    /// Turns a whole image of this size.
    pub fn turn(size: UVec2) -> Self {
        Self {
            part: URect::from_corners(UVec2::ZERO, size),
            turns: true,
            offset: IVec2::ZERO,
            canvas: size.yx(),
        }
    }

    /// Gives a picture of a page as it was before it was packed, but for its flip.
    #[cfg(feature = "ui")]
    pub fn unpack(region: &Region) -> Self {
        let canvas = UVec2::from(region.source_size);
        let offset = IVec2::from(region.offset);
        // The offset holds for the flipped picture, and the node will flip the whole canvas.
        let room = canvas
            .as_ivec2()
            .saturating_sub(UVec2::from(region.size).as_ivec2());
        Self {
            part: rect_of(region),
            turns: region.rotated,
            offset: IVec2::select(region.flipped.into(), room.saturating_sub(offset), offset),
            canvas,
        }
    }

    pub fn apply(self, source: &Image) -> Result<Image, &'static str> {
        let format = source.texture_descriptor.format;
        let pixel_size = format
            .pixel_size()
            .map_err(|_| "it is in a compressed format")?;
        if self.canvas.min_element() == 0 || self.canvas.max_element() > LONGEST_SIDE {
            return Err("a side must be from 1 to 16,384 pixels");
        }
        if self.part.max.cmpgt(source.size()).any() {
            return Err("it is smaller than its sheet says");
        }
        let mut copy = Image {
            data: Some(vec![0; self.canvas.element_product() as usize * pixel_size]),
            sampler: source.sampler.clone(),
            ..default()
        };
        copy.texture_descriptor.format = format;
        copy.texture_descriptor.size.width = self.canvas.x;
        copy.texture_descriptor.size.height = self.canvas.y;
        for y in 0..self.part.height() {
            for x in 0..self.part.width() {
                let from = self.part.min + UVec2::new(x, y);
                let pixel = source.pixel_bytes(from.extend(0));
                let pixel = pixel.map_err(|_| "its pixels are kept only on the graphics card")?;
                let upright = if self.turns {
                    UVec2::new(y, self.part.width() - 1 - x)
                } else {
                    UVec2::new(x, y)
                };
                // What falls off the canvas is left out.
                if let Some(to) = upright.checked_add_signed(self.offset)
                    && let Ok(place) = copy.pixel_bytes_mut(to.extend(0))
                {
                    place.copy_from_slice(pixel);
                }
            }
        }
        Ok(copy)
    }
}

/// The copies of each image. `None` stands for one that failed, which has been logged.
#[derive(Resource, Default)]
pub(super) struct Redrawn(HashMap<AssetId<Image>, HashMap<Redrawing, Option<Handle<Image>>>>);

impl Redrawn {
    pub fn get(&self, source: &Handle<Image>, how: Redrawing) -> Option<&Handle<Image>> {
        self.0.get(&source.id())?.get(&how)?.as_ref()
    }

    /// Makes the copy if its source has loaded, unless that has been tried.
    pub fn make(
        &mut self,
        source: &Handle<Image>,
        how: Redrawing,
        images: &mut ResMut<Assets<Image>>,
    ) {
        let is_tried = (self.0.get(&source.id())).is_some_and(|copies| copies.contains_key(&how));
        let Some(image) = images.get(source).filter(|_| !is_tried) else {
            return;
        };
        let copy = how.apply(image).inspect_err(|cause| {
            let name = source
                .path()
                .map_or("an image".into(), |path| format!("`{path}`"));
            error!("a rotated or trimmed frame of {name} cannot be drawn: {cause}");
        });
        let copy = copy.ok().map(|copy| images.add(copy));
        self.0.entry(source.id()).or_default().insert(how, copy);
    }
}

pub(super) fn forget_stale(
    mut events: MessageReader<AssetEvent<Image>>,
    mut redrawn: ResMut<Redrawn>,
) {
    for event in events.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Unused { id } = event {
            redrawn.0.remove(id);
        }
    }
}
