//! From an artist's files to clips and their textures.

use std::collections::hash_map::{Entry, HashMap};
use std::rc::Rc;

use anim::{Format, Library, Sheet, Texture};
use godot::classes::{FileAccess, ResourceUid, Texture2D};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::files;
use super::pictures::PageTexture;
use crate::shared::Shared;

/// The properties that say what to load.
#[derive(Clone, PartialEq)]
pub(super) struct Source {
    pub sheet: GString,
    pub phaser_animations: GString,
    pub texture: Option<Gd<Texture2D>>,
}

/// A [`Source`] as it is on disk now. It holds nothing of Godot's, since it outlives the engine.
#[derive(PartialEq)]
struct Key {
    /// Each path, and when its file was last written.
    files: [(String, u64); 2],
    texture: Option<InstanceId>,
}

pub(super) type Loading = Result<Rc<LoadedSheet>, String>;

thread_local! {
    static SHEETS: Shared<Key, LoadedSheet> = const { Shared::new() };
}

pub(super) struct LoadedSheet {
    pub library: Library,
    pub warnings: Vec<String>,
    /// By frame number, for each frame that a clip shows.
    textures: HashMap<u32, Option<Gd<Texture2D>>>,
}

impl Source {
    /// Loads it, unless another node has.
    pub fn load(&self) -> Loading {
        let sheet = resolve(&self.sheet);
        let animations = resolve(&self.phaser_animations);
        let key = Key {
            files: [&sheet, &animations].map(|path| (path.to_string(), time_written(path))),
            texture: self.texture.as_ref().map(Gd::instance_id),
        };
        let read = || LoadedSheet::read(&sheet, &animations, self.texture.as_ref());
        SHEETS.with(|all| all.get_or_make(key, read))
    }
}

/// The inspector stores a file by its id, so that it can be moved.
fn resolve(path: &GString) -> GString {
    if !path.begins_with("uid://") {
        return path.clone();
    }
    let ids = ResourceUid::singleton();
    let id = ids.text_to_id(path);
    if ids.has_id(id) {
        ids.get_id_path(id)
    } else {
        path.clone()
    }
}

/// Only the editor follows changes to a file.
fn time_written(path: &GString) -> u64 {
    if is_editor_hint() && FileAccess::file_exists(path) {
        FileAccess::get_modified_time(path)
    } else {
        0
    }
}

impl LoadedSheet {
    pub fn texture(&self, number: u32) -> Option<&Gd<Texture2D>> {
        self.textures.get(&number)?.as_ref()
    }

    fn read(
        path: &GString,
        animations: &GString,
        skin: Option<&Gd<Texture2D>>,
    ) -> Result<Self, String> {
        if path.is_empty() {
            return Err("it has nothing to play: set `sheet` to a sprite-sheet file".into());
        }
        let sheet = files::read_sheet(path)?;
        let about_sheet = |cause: String| format!("{path}: {cause}");
        if sheet.format() == Format::Phaser {
            let cure =
                "it has no pictures: put it in `phaser_animations`, and its atlas in `sheet`";
            return Err(about_sheet(cure.into()));
        }
        let mut warnings = warnings_of(&sheet, path);
        let library = if animations.is_empty() {
            own_clips(&sheet).map_err(|error| about_sheet(error.to_string()))?
        } else {
            let clips = files::read_sheet(animations)?;
            warnings.extend(warnings_of(&clips, animations));
            bind(&clips, &sheet).map_err(|cause| format!("{animations}: {cause}"))?
        };
        let pages = pages(&sheet, path, skin).map_err(about_sheet)?;
        let textures = cut(&sheet, &library, &pages).map_err(about_sheet)?;
        let misfits = pages.iter().zip(sheet.atlas().pages());
        let misfits = misfits.filter_map(|(texture, page)| texture.warning(page));
        warnings.extend(misfits.map(about_sheet));
        Ok(Self {
            library,
            warnings,
            textures,
        })
    }
}

fn warnings_of(sheet: &Sheet, path: &GString) -> Vec<String> {
    let warnings = sheet.warnings().iter();
    warnings
        .map(|warning| format!("{path}: {warning}"))
        .collect()
}

fn own_clips(sheet: &Sheet) -> Result<Library, anim::Error> {
    if sheet.clips().is_empty() {
        Library::from_clips(sheet.atlas().group_clips())
    } else {
        sheet.library()
    }
}

fn bind(animations: &Sheet, sheet: &Sheet) -> Result<Library, String> {
    match animations.textures() {
        [key] => animations
            .bind(&[Texture::atlas(key, sheet.atlas())])
            .and_then(Library::from_clips)
            .map_err(|error| error.to_string()),
        [] => Err("it has no Phaser animations".into()),
        keys => Err(format!(
            "it uses {} textures, and a player has one",
            keys.len()
        )),
    }
}

fn pages(
    sheet: &Sheet,
    path: &GString,
    skin: Option<&Gd<Texture2D>>,
) -> Result<Vec<PageTexture>, String> {
    let pages = sheet.atlas().pages();
    match skin {
        Some(skin) if pages.len() == 1 => return Ok(vec![PageTexture::new(skin.clone())]),
        Some(_) => {
            return Err(format!(
                "`texture` cannot stand for its {} images",
                pages.len()
            ));
        }
        None => {}
    }
    let texture = |page: &anim::Page| {
        if sheet.format() == Format::Aseprite {
            let cure = "its pictures cannot be drawn: export it from Aseprite as JSON and PNG";
            PageTexture::embedded(page).ok_or_else(|| cure.to_owned())
        } else {
            files::read_image(path, page.image.as_deref())
        }
    };
    pages
        .iter()
        .map(|page| texture(page).map(PageTexture::new))
        .collect()
}

fn cut(
    sheet: &Sheet,
    library: &Library,
    pages: &[PageTexture],
) -> Result<HashMap<u32, Option<Gd<Texture2D>>>, String> {
    let mut textures = HashMap::new();
    for clip in library.clips() {
        for number in clip.frames().iter().map(|frame| frame.number) {
            if let Entry::Vacant(slot) = textures.entry(number) {
                let region = sheet.atlas().get(number).ok_or_else(|| {
                    let key = clip.key().escape_debug();
                    format!("it has no picture {number}, which `{key}` shows")
                })?;
                slot.insert(pages[region.page].cut(region)?);
            }
        }
    }
    Ok(textures)
}
