//! Where each picture of a sheet is, and how to draw it.

use crate::{Clip, Error, names, nearest::nearest};
use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::time::Duration;

/// The pictures of one sheet. A [`Frame`](crate::Frame)'s number is a position in
/// [`frames`](Self::frames).
///
/// All lengths are pixels, with x to the right and y down.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Atlas {
    pages: Vec<Page>,
    frames: Vec<Region>,
    slices: Vec<Slice>,
    /// The first frame with each name.
    numbers: BTreeMap<String, u32>,
}

/// One image of an atlas.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Page {
    /// The image's path as the file gives it, usually relative to the file. It is not checked.
    pub image: Option<String>,
    /// Width and height, if the file gives them.
    pub size: Option<[u32; 2]>,
    /// The factor by which the packer scaled the art. All lengths are already scaled.
    pub scale: f32,
    /// Rows of RGBA bytes, not premultiplied, if the file holds the pictures itself.
    pub pixels: Option<Vec<u8>>,
}

/// One picture of an atlas.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Region {
    /// Its name, which may be empty or repeated.
    pub name: String,
    /// Its page's position in [`Atlas::pages`].
    pub page: usize,
    /// The top left corner of what it covers on the page.
    pub position: [u32; 2],
    /// Width and height when upright.
    pub size: [u32; 2],
    /// Whether it was packed turned a quarter clockwise.
    pub rotated: bool,
    /// Whether it is shown with left and right swapped, and whether upside down.
    pub flipped: [bool; 2],
    /// Where its top left corner belongs within the untrimmed picture.
    pub offset: [i32; 2],
    /// Width and height of the untrimmed picture.
    pub source_size: [u32; 2],
    /// The point it stands on, as fractions of `source_size` from the top left.
    pub pivot: Option<[f32; 2]>,
    /// How long the artist meant it to be shown.
    pub duration: Option<Duration>,
}

/// A named rectangle drawn over the frames in Aseprite, such as a hit box.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slice {
    /// Its name.
    pub name: String,
    /// The artist's note on it.
    pub data: Option<String>,
    /// Its shapes, by rising frame number.
    pub keys: Vec<SliceKey>,
}

/// The shape of a [`Slice`] from one frame on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SliceKey {
    /// The number of the first frame that it holds for.
    pub frame: u32,
    /// Within the untrimmed picture.
    pub bounds: Rect,
    /// The middle of a nine-patch, within `bounds`.
    pub center: Option<Rect>,
    /// Within `bounds`.
    pub pivot: Option<[i32; 2]>,
}

/// A rectangle in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The top left corner.
    pub position: [i32; 2],
    /// Width and height.
    pub size: [u32; 2],
}

impl Atlas {
    pub(crate) fn new(pages: Vec<Page>, frames: Vec<Region>, mut slices: Vec<Slice>) -> Self {
        let mut numbers = BTreeMap::new();
        for (region, number) in frames.iter().zip(0..) {
            numbers.entry(region.name.clone()).or_insert(number);
        }
        for slice in &mut slices {
            slice.keys.sort_by_key(|key| key.frame);
        }
        Self {
            pages,
            frames,
            slices,
            numbers,
        }
    }

    /// The images.
    #[must_use]
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// The pictures, in file order.
    #[must_use]
    pub fn frames(&self) -> &[Region] {
        &self.frames
    }

    /// Aseprite's slices.
    #[must_use]
    pub fn slices(&self) -> &[Slice] {
        &self.slices
    }

    /// The picture with this number.
    #[must_use]
    pub fn get(&self, number: u32) -> Option<&Region> {
        self.frames.get(usize::try_from(number).ok()?)
    }

    /// The number of the first picture with this name.
    #[must_use]
    pub fn number(&self, name: &str) -> Option<u32> {
        self.numbers.get(name).copied()
    }

    /// [`Region::uvs`] of the picture with this number. `None` also if its page's size is unknown.
    #[must_use]
    pub fn uvs(&self, number: u32) -> Option<[[f32; 2]; 4]> {
        let region = self.get(number)?;
        Some(region.uvs(self.pages.get(region.page)?.size?))
    }

    /// A clip of the pictures with these names, such as [`numbered_names`](crate::numbered_names)
    /// makes. Pictures with a duration keep it.
    ///
    /// # Errors
    /// If a name is not in the atlas.
    pub fn clip(
        &self,
        key: &str,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Clip, Error> {
        let names = names.into_iter().take(crate::limits::CLIP_FRAMES + 1);
        let numbers: Result<Vec<_>, _> = names.map(|name| self.find(key, name.as_ref())).collect();
        Ok(self.clip_of(key, numbers?))
    }

    /// One clip for each name that is left when numbers and extensions are taken off: `run1.png`,
    /// `run2.png` and `run10.png` become `run`, in that order. Names that are only a number become
    /// `default`. The clips are in natural order too.
    #[must_use]
    pub fn group_clips(&self) -> Vec<Clip> {
        let mut named: Vec<_> = self
            .frames
            .iter()
            .zip(0..)
            .map(|(region, number)| {
                let (stem, digits) = names::split(&region.name);
                (
                    if stem.is_empty() { "default" } else { stem },
                    digits,
                    number,
                )
            })
            .collect();
        named.sort_by(|a, b| names::natural(a.0, b.0).then_with(|| names::natural(a.1, b.1)));
        let groups = named.chunk_by(|a, b| a.0 == b.0);
        groups
            .map(|group| self.clip_of(group[0].0, group.iter().map(|&(.., number)| number)))
            .collect()
    }

    #[cfg(any(feature = "aseprite-json", feature = "texture-packer"))]
    pub(crate) fn slices_mut(&mut self) -> &mut [Slice] {
        &mut self.slices
    }

    pub(crate) fn find(&self, key: &str, name: &str) -> Result<u32, Error> {
        self.number(name).ok_or_else(|| Error::MissingFrame {
            key: key.into(),
            frame: name.into(),
            nearest: nearest(name, self.numbers.keys().map(String::as_str)),
        })
    }

    pub(crate) fn clip_of(&self, key: &str, numbers: impl IntoIterator<Item = u32>) -> Clip {
        let mut clip = Clip::new(key, numbers);
        for (frame, time) in clip.frames.iter().zip(&mut clip.own_times) {
            *time = self.get(frame.number).and_then(|region| region.duration);
        }
        clip
    }
}

impl Page {
    pub(crate) fn new(image: Option<String>, size: Option<[u32; 2]>) -> Self {
        Self {
            image,
            size: size.filter(|size| !size.contains(&0)),
            scale: 1.0,
            pixels: None,
        }
    }
}

impl Region {
    /// Upright and untrimmed.
    pub(crate) fn new(name: String, page: usize, position: [u32; 2], size: [u32; 2]) -> Self {
        Self {
            name,
            page,
            position,
            size,
            rotated: false,
            flipped: [false; 2],
            offset: [0, 0],
            source_size: size,
            pivot: None,
            duration: None,
        }
    }

    /// Flips the whole untrimmed picture, so a trimmed one also moves.
    #[cfg(any(
        feature = "aseprite-json",
        feature = "starling",
        feature = "texture-packer"
    ))]
    pub(crate) fn flip(&mut self, flipped: [bool; 2]) {
        self.flipped = flipped;
        for axis in (0..2).filter(|&axis| flipped[axis]) {
            let room = self.source_size[axis]
                .cast_signed()
                .saturating_sub_unsigned(self.size[axis]);
            self.offset[axis] = room.saturating_sub(self.offset[axis]);
        }
    }

    /// The width and height that it covers on the page: `size`, swapped if it is rotated.
    #[must_use]
    pub fn packed_size(&self) -> [u32; 2] {
        let [width, height] = self.size;
        if self.rotated {
            [height, width]
        } else {
            [width, height]
        }
    }

    /// The texture coordinates, from 0 to 1 with v down, of the upright picture's corners: top left,
    /// top right, bottom right, bottom left. They undo rotation, and apply `flipped`.
    #[must_use]
    #[expect(
        clippy::cast_precision_loss,
        reason = "images are far smaller than 2^24 pixels across"
    )]
    pub fn uvs(&self, page_size: [u32; 2]) -> [[f32; 2]; 4] {
        let size = self.packed_size();
        let edges = |axis: usize| {
            let (start, page) = (self.position[axis] as f32, page_size[axis].max(1) as f32);
            [start / page, (start + size[axis] as f32) / page]
        };
        let ([left, right], [top, bottom]) = (edges(0), edges(1));
        let mut corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        corners.rotate_left(self.rotated.into());
        if self.flipped[0] {
            corners = [1, 0, 3, 2].map(|corner| corners[corner]);
        }
        if self.flipped[1] {
            corners.reverse();
        }
        corners
    }
}

impl Slice {
    /// Its shape on the frame with this number. `None` before its first key, and where it is hidden.
    #[must_use]
    pub fn at(&self, number: u32) -> Option<&SliceKey> {
        let begun = self.keys.partition_point(|key| key.frame <= number);
        self.keys[..begun]
            .last()
            .filter(|key| !key.bounds.size.contains(&0))
    }
}
