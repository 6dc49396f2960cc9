//! From an artist's file to images, atlas layouts and clips.

use std::collections::HashMap;
use std::path::PathBuf;

use anim::{Animator, Atlas, Format, Library, Sheet};
use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::sheet::{Contents, Page, SheetAsset};
use crate::files::{self, Fault};

type MakeLibrary = fn(&Sheet) -> Result<Library, anim::Error>;
type MakeAnimator = fn(Library) -> Result<Animator, anim::Error>;

/// How to load a [`SheetAsset`]. Pass it to `with_settings` on the first load of a path.
#[derive(Serialize, Deserialize, Clone, Debug, Default)]
#[non_exhaustive]
pub struct SheetSettings {
    /// Makes the clips, on each load and reload: the place to add markers or to set frame rates.
    ///
    /// Without it the clips are the file's own, or else those of [`Atlas::group_clips`].
    #[serde(skip)]
    pub library: Option<MakeLibrary>,
    /// Builds an animator from those clips, on each load and reload, for
    /// [`AnimPlayer::animator_mut`](crate::AnimPlayer::animator_mut).
    #[serde(skip)]
    pub animator: Option<MakeAnimator>,
}

#[derive(TypePath)]
pub(super) struct SheetLoader;

impl AssetLoader for SheetLoader {
    type Asset = SheetAsset;
    type Settings = SheetSettings;
    type Error = Fault;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &SheetSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<SheetAsset, Fault> {
        let contents = files::read(reader, anim::limits::FILE_BYTES).await?;
        let sheet = parse_pack(&contents, context).await?;
        for warning in sheet.warnings() {
            warn!("{}: {warning}", context.path());
        }
        let atlas = sheet.atlas();
        let library = match settings.library {
            Some(make) => make(&sheet)?,
            None if sheet.format() == Format::Phaser => return Err(NO_PICTURES.into()),
            None if sheet.clips().is_empty() => Library::from_clips(atlas.group_clips())?,
            None => sheet.library()?,
        };
        let animator = settings.animator.map(|build| build(library.clone()));
        let animator = animator.transpose()?;
        if sheet.format() == Format::Phaser {
            return Ok(animator.map_or_else(|| library.into(), SheetAsset::from));
        }
        check_pictures(&library, atlas)?;

        let (layouts, indices) = lay_out(atlas);
        let mut pages = Vec::new();
        for (number, (page, layout)) in atlas.pages().iter().zip(layouts).enumerate() {
            let image = match (&page.pixels, page.size) {
                (Some(pixels), Some(size)) => {
                    context.add_labeled_asset(format!("Image{number}"), image_of(pixels, size))
                }
                _ if sheet.format() == Format::Aseprite => return Err(NO_PIXELS.into()),
                _ => load_image(page.image.as_deref(), context)?,
            };
            let layout = context.add_labeled_asset(format!("Layout{number}"), layout);
            pages.push(Page { image, layout });
        }
        Ok(SheetAsset::new(Contents {
            library,
            animator,
            atlas: atlas.clone(),
            pages,
            indices,
        }))
    }

    fn extensions(&self) -> &[&str] {
        &["sheet.json", "sheet.xml", "aseprite", "ase"]
    }
}

/// Parsing cannot wait for a file, so it is done again until it asks for none that is not at hand.
async fn parse_pack(contents: &[u8], context: &mut LoadContext<'_>) -> Result<Sheet, Fault> {
    let mut fetched: HashMap<String, Result<Vec<u8>, String>> = HashMap::new();
    loop {
        let mut wanted = Vec::new();
        let sheet = Sheet::parse_with(contents, |name| {
            fetched.get(name).cloned().unwrap_or_else(|| {
                wanted.push(name.to_owned());
                Err(String::new())
            })
        })?;
        if wanted.is_empty() {
            return Ok(sheet);
        }
        for name in wanted {
            let path = context
                .path()
                .resolve_embed(&AssetPath::from_path_buf(name.clone().into()));
            let bytes = if path.path() == context.path().path() {
                Ok(contents.to_vec())
            } else {
                context
                    .read_asset_bytes(path)
                    .await
                    .map_err(|error| error.to_string())
            };
            fetched.insert(name, bytes);
        }
    }
}

const NO_PICTURES: &str = "a Phaser animations file has no pictures of its own: \
    bind its clips to your textures in `SheetSettings::library`";

const NO_PIXELS: &str = "its pictures could not be drawn: export it from Aseprite as JSON and PNG";

fn check_pictures(library: &Library, atlas: &Atlas) -> Result<(), String> {
    for clip in library.clips() {
        let key = clip.key().escape_debug();
        for frame in clip.frames() {
            let (sheet, number) = (frame.sheet, frame.number);
            let Some(region) = atlas.get(number).filter(|_| sheet == 0) else {
                return Err(format!(
                    "clip `{key}` shows picture {number} of sheet {sheet}, \
                     but this file is sheet 0 and has {} pictures",
                    atlas.frames().len()
                ));
            };
            if region.rotated {
                return Err(format!(
                    "`{}` is packed rotated, which a `Sprite` cannot draw: \
                     export it again with rotation turned off",
                    region.name.escape_debug()
                ));
            }
        }
    }
    Ok(())
}

/// A layout for each page, and each picture's index in its own.
fn lay_out(atlas: &Atlas) -> (Vec<TextureAtlasLayout>, Vec<usize>) {
    let empty = |page: &anim::Page| {
        TextureAtlasLayout::new_empty(page.size.map_or(UVec2::ZERO, UVec2::from))
    };
    let mut layouts: Vec<_> = atlas.pages().iter().map(empty).collect();
    let add = |region: &anim::Region| {
        let layout = &mut layouts[region.page];
        let min = UVec2::from(region.position);
        let max = min.saturating_add(region.packed_size().into());
        // Not every format gives the page's size.
        layout.size = layout.size.max(max);
        layout.add_texture(URect { min, max })
    };
    let indices = atlas.frames().iter().map(add).collect();
    (layouts, indices)
}

fn image_of(pixels: &[u8], [width, height]: [u32; 2]) -> Image {
    // The default is sRGB with alpha. `Image::new` takes types that only the renderer exports.
    let mut image = Image::default();
    image.texture_descriptor.size.width = width;
    image.texture_descriptor.size.height = height;
    image.data = Some(pixels.to_vec());
    image
}

fn load_image(name: Option<&str>, context: &mut LoadContext<'_>) -> Result<Handle<Image>, Fault> {
    let sheet = context.path();
    // Built, not parsed: a `#` or `://` in the name must not pick a label or another source.
    let path = sheet.resolve_embed(&AssetPath::from_path_buf(beside(sheet, name)));
    if path.is_unapproved() && !sheet.is_unapproved() {
        return Err(format!("its image `{path}` lies outside the assets folder").into());
    }
    // Outside that folder it only follows a sheet that the game loaded from there.
    Ok(context.load_builder().override_unapproved().load(path))
}

/// The image's path, from the sheet's folder.
fn beside(sheet: &AssetPath<'_>, name: Option<&str>) -> PathBuf {
    let Some(name) = name.map(str::trim).filter(|name| !name.is_empty()) else {
        let stem = sheet
            .path()
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        return format!("{}.png", stem.strip_suffix(".sheet").unwrap_or(&stem)).into();
    };
    let name = name.replace('\\', "/");
    // Some exports name the place where the image was on the artist's own machine.
    let is_absolute = name.starts_with('/') || name.contains(":/");
    match name.rsplit_once('/') {
        Some((_, file)) if is_absolute => file.into(),
        _ => name.into(),
    }
}
