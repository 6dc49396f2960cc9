//! Reads files through Godot, so that they are also found in an exported game.

use anim::Sheet;
use anim::limits::FILE_BYTES;
use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, Image, ImageTexture, ResourceLoader, Texture2D};
use godot::prelude::*;

pub(super) fn read_sheet(path: &GString) -> Result<Sheet, String> {
    let contents = read(path).map_err(|cause| format!("{path}: {cause}"))?;
    Sheet::parse_with(contents.as_slice(), |name| {
        read(&path.get_base_dir().path_join(name)).map(|contents| contents.to_vec())
    })
    .map_err(|cause| format!("{path}: {cause}"))
}

fn read(path: &GString) -> Result<PackedByteArray, String> {
    if !FileAccess::file_exists(path) {
        return Err("there is no such file".into());
    }
    let mut file = FileAccess::open(path, ModeFlags::READ)
        .ok_or_else(|| format!("it cannot be opened: {:?}", FileAccess::get_open_error()))?;
    // One byte past the limit is enough for the parser to refuse the file.
    let length = file.get_length().min(FILE_BYTES as u64 + 1);
    Ok(file.get_buffer(length.cast_signed()))
}

/// The image that a sheet names, or else the PNG with the sheet's own name.
pub(super) fn read_image(sheet: &GString, name: Option<&str>) -> Result<Gd<Texture2D>, String> {
    let path = match name.map(str::trim).filter(|name| !name.is_empty()) {
        None => GString::from(&format!("{}.png", sheet.get_basename())),
        Some(name) => {
            let name = GString::from(&name.replace('\\', "/"));
            // Some exports give the place where the image lay on the artist's machine.
            let name = if name.is_absolute_path() {
                name.get_file()
            } else {
                name
            };
            sheet.get_base_dir().path_join(&name).simplify_path()
        }
    };
    let mut loader = ResourceLoader::singleton();
    let texture = if loader.exists(&path) {
        loader
            .load(&path)
            .and_then(|resource| resource.try_cast().ok())
    } else if FileAccess::file_exists(&path) {
        // It has not been imported, as with a mod in `user://`.
        let image = Image::load_from_file(&path);
        image
            .and_then(|image| ImageTexture::create_from_image(&image))
            .map(Gd::upcast)
    } else {
        return Err(format!(
            "its image {path} is missing: put it there, or set `texture`"
        ));
    };
    texture.ok_or_else(|| format!("{path} cannot be loaded as a texture"))
}
