//! Clips and their pictures as an asset.

use std::sync::Arc;

use anim::{Animator, Atlas, Library, Region};
use bevy::asset::{UntypedAssetId, VisitAssetDependencies};
use bevy::prelude::*;

use crate::definition::Shared;

/// A [`Library`] of clips with their pictures, from any file that [`anim::Sheet`] reads, of up to
/// [`anim::limits::FILE_BYTES`].
///
/// One made from a `Library` or an `Animator` has no pictures. Its players set the index of the
/// `TextureAtlas` that you gave their `Sprite` to the frame's number.
#[derive(TypePath, Clone, Debug)]
pub struct SheetAsset(Arc<Contents>);

#[derive(Debug, Default)]
pub(super) struct Contents {
    pub library: Library,
    pub animator: Option<Animator>,
    pub atlas: Atlas,
    /// One for each of the atlas's pages, and then an upright copy of each that has rotated pictures.
    pub pages: Vec<Page>,
    /// Each picture's position in `pages`, and its index in that page's layout.
    pub places: Vec<(usize, usize)>,
    pub first_page_turned_from: Option<UVec2>,
    /// Whether `SheetSettings` made the clips or the animator.
    pub has_settings: bool,
}

#[derive(Debug)]
pub(super) struct Page {
    pub image: Handle<Image>,
    pub layout: Handle<TextureAtlasLayout>,
    /// The size of the image that this is an upright copy of.
    pub turned_from: Option<UVec2>,
}

impl SheetAsset {
    /// The clips.
    #[must_use]
    pub fn library(&self) -> &Library {
        &self.0.library
    }

    /// The animator, if the sheet was loaded with one or made from one.
    #[must_use]
    pub fn animator(&self) -> Option<&Animator> {
        self.0.animator.as_ref()
    }

    /// Where the pictures are, and Aseprite's slices.
    #[must_use]
    pub fn atlas(&self) -> &Atlas {
        &self.0.atlas
    }

    /// The image and the place in it of the picture with this number, for an `ImageNode` or a
    /// material. One that was packed rotated is in an upright copy of its image.
    #[must_use]
    pub fn picture(&self, number: u32) -> Option<(Handle<Image>, TextureAtlas)> {
        let (_, page, index) = self.find(number)?;
        let layout = page.layout.clone();
        Some((page.image.clone(), TextureAtlas { layout, index }))
    }

    pub(super) fn new(contents: Contents) -> Self {
        Self(Arc::new(contents))
    }

    pub(super) fn find(&self, number: u32) -> Option<(&Region, &Page, usize)> {
        let region = self.0.atlas.get(number)?;
        let &(page, index) = self.0.places.get(number as usize)?;
        Some((region, self.0.pages.get(page)?, index))
    }

    /// The image that has this picture as it was packed.
    #[cfg(feature = "ui")]
    pub(super) fn packed_image(&self, region: &Region) -> Option<&Handle<Image>> {
        Some(&self.0.pages.get(region.page)?.image)
    }

    pub(crate) fn has_pictures(&self) -> bool {
        !self.0.pages.is_empty()
    }

    pub(super) fn has_settings(&self) -> bool {
        self.0.has_settings
    }

    /// The size of the first page, if that has an upright copy.
    pub(super) fn first_page_turned_from(&self) -> Option<UVec2> {
        self.0.first_page_turned_from
    }
}

impl From<Library> for SheetAsset {
    fn from(library: Library) -> Self {
        Self::new(Contents {
            library,
            ..default()
        })
    }
}

impl From<Animator> for SheetAsset {
    fn from(animator: Animator) -> Self {
        Self::new(Contents {
            library: animator.library().clone(),
            animator: Some(animator),
            ..default()
        })
    }
}

impl Asset for SheetAsset {}

impl VisitAssetDependencies for SheetAsset {
    fn visit_dependencies(&self, visit: &mut impl FnMut(UntypedAssetId)) {
        for page in &self.0.pages {
            page.image.visit_dependencies(visit);
            page.layout.visit_dependencies(visit);
        }
    }
}

impl Shared for SheetAsset {
    fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
