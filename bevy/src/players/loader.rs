//! From an artist's file to images, atlas layouts and clips.

use std::collections::HashMap;
use std::path::PathBuf;

use anim::{Animator, Atlas, Format, Library, Sheet};
use bevy::asset::io::Reader;
use bevy::asset::{AssetLoadError, AssetLoader, AssetPath, LoadContext, LoadDirectError};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::redrawing::{Redrawing, rect_of};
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
        let mut contents = Contents {
            library,
            animator,
            has_settings: settings.library.is_some() || settings.animator.is_some(),
            ..default()
        };
        if sheet.format() != Format::Phaser {
            check_pictures(&contents.library, atlas)?;
            add_pages(&sheet, &mut contents, context)?;
            add_upright_pages(&mut contents, context).await?;
        }
        Ok(SheetAsset::new(contents))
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
            if sheet != 0 || atlas.get(number).is_none() {
                return Err(format!(
                    "clip `{key}` shows picture {number} of sheet {sheet}, \
                     but this file is sheet 0 and has {} pictures",
                    atlas.frames().len()
                ));
            }
        }
    }
    Ok(())
}

fn add_pages(
    sheet: &Sheet,
    contents: &mut Contents,
    context: &mut LoadContext<'_>,
) -> Result<(), Fault> {
    let atlas = sheet.atlas();
    let empty = |page: &anim::Page| {
        TextureAtlasLayout::new_empty(page.size.map_or(UVec2::ZERO, UVec2::from))
    };
    let mut layouts: Vec<_> = atlas.pages().iter().map(empty).collect();
    for region in atlas.frames() {
        let layout = &mut layouts[region.page];
        let rect = rect_of(region);
        // Not every format gives the page's size.
        layout.size = layout.size.max(rect.max);
        contents
            .places
            .push((region.page, layout.add_texture(rect)));
    }
    for (number, (page, layout)) in atlas.pages().iter().zip(layouts).enumerate() {
        let image = match (&page.pixels, page.size) {
            (Some(pixels), Some(size)) => {
                context.add_labeled_asset(format!("Image{number}"), image_of(pixels, size))
            }
            _ if sheet.format() == Format::Aseprite => return Err(NO_PIXELS.into()),
            _ => {
                let path = image_path(page, context.path())?;
                context.load_builder().override_unapproved().load(path)
            }
        };
        contents.pages.push(Page {
            image,
            layout: context.add_labeled_asset(format!("Layout{number}"), layout),
            turned_from: None,
        });
    }
    contents.atlas = atlas.clone();
    Ok(())
}

/// A `Sprite` cannot turn its picture. So rotated ones are cut from a copy of the page that is
/// turned back as a whole, which keeps the padding that the packer put around them.
async fn add_upright_pages(
    contents: &mut Contents,
    context: &mut LoadContext<'_>,
) -> Result<(), Fault> {
    for (number, page) in contents.atlas.pages().iter().enumerate() {
        let regions = contents.atlas.frames().iter().zip(&mut contents.places);
        let rotated: Vec<_> = regions
            .filter(|(region, _)| region.rotated && region.page == number)
            .collect();
        let Some((first, _)) = rotated.first() else {
            continue;
        };
        let name = first.name.escape_debug().to_string();
        let explain = |cause| {
            format!(
                "`{name}` is packed rotated, and its image could not be turned upright: {cause}"
            )
        };
        let Some(image) = read_image(page, context).await.map_err(explain)? else {
            continue;
        };
        let size = image.size();
        let upright = Redrawing::turn(size)
            .apply(&image)
            .map_err(|cause| explain(cause.into()))?;
        let mut layout = TextureAtlasLayout::new_empty(upright.size());
        for (region, place) in rotated {
            let rect = rect_of(region);
            if rect.max.cmpgt(size).any() {
                let name = region.name.escape_debug();
                return Err(format!(
                    "`{name}` lies outside its image, of {} by {}",
                    size.x, size.y
                )
                .into());
            }
            let turned = URect::new(
                rect.min.y,
                size.x - rect.max.x,
                rect.max.y,
                size.x - rect.min.x,
            );
            *place = (contents.pages.len(), layout.add_texture(turned));
        }
        if number == 0 {
            contents.first_page_turned_from = Some(size);
        }
        contents.pages.push(Page {
            image: context.add_labeled_asset(format!("UprightImage{number}"), upright),
            layout: context.add_labeled_asset(format!("UprightLayout{number}"), layout),
            turned_from: Some(size),
        });
    }
    Ok(())
}

/// `None` in an app that has no loader for it, such as a server, which draws nothing.
async fn read_image(
    page: &anim::Page,
    context: &mut LoadContext<'_>,
) -> Result<Option<Image>, Fault> {
    let path = image_path(page, context.path())?;
    let load = context
        .load_builder()
        .override_unapproved()
        .load_value::<Image>(path.clone());
    match load.await {
        Ok(image) => Ok(Some(image.take())),
        Err(LoadDirectError::LoadError {
            error: AssetLoadError::MissingAssetLoader { .. },
            ..
        }) => {
            // A wrong name is an error there too, so that a server and its clients agree.
            context.read_asset_bytes(path).await?;
            Ok(None)
        }
        Err(error) => Err(error.into()),
    }
}

fn image_of(pixels: &[u8], [width, height]: [u32; 2]) -> Image {
    // The default is sRGB with alpha. `Image::new` takes types that only the renderer exports.
    let mut image = Image::default();
    image.texture_descriptor.size.width = width;
    image.texture_descriptor.size.height = height;
    image.data = Some(pixels.to_vec());
    image
}

/// Outside the assets folder it only follows a sheet that the game loaded from there.
fn image_path(page: &anim::Page, sheet: &AssetPath<'_>) -> Result<AssetPath<'static>, Fault> {
    // Built, not parsed: a `#` or `://` in the name must not pick a label or another source.
    let beside = AssetPath::from_path_buf(beside(sheet, page.image.as_deref()));
    let path = sheet.resolve_embed(&beside);
    if path.is_unapproved() && !sheet.is_unapproved() {
        return Err(format!("its image `{path}` lies outside the assets folder").into());
    }
    Ok(path)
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
