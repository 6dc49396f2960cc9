//! Gathering the files of a Pixi multi-pack.

use super::{
    draft::Draft,
    error::{LoadError, WarningKind},
    json,
    packed_format::Document,
    text,
};
use crate::limits;
use alloc::{
    collections::{BTreeSet, VecDeque},
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};

/// Gives the contents of a file by its path from the first file's folder, or says why it cannot.
pub(super) type ReadFile<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// The first file comes first, so that its frames have the same numbers with and without the others.
/// A file that cannot be used is named in a warning, since the rest is of use without it.
pub(super) fn gather(
    first_text: &str,
    mut first: Document,
    read: ReadFile<'_>,
    draft: &mut Draft,
) -> Result<Vec<Document>, LoadError> {
    let mut waiting: VecDeque<_> = first.move_to_folder("").into();
    let mut documents = vec![first];
    let (mut asked, mut bytes) = (BTreeSet::new(), first_text.len());
    let mut values = json::count_values(first_text);
    while let Some(path) = waiting.pop_front() {
        if !asked.insert(path.clone()) {
            continue;
        }
        if asked.len() > limits::PACK_FILES {
            return Err(LoadError::too_large(
                limits::PACK_FILES,
                "files in its multi-pack",
            ));
        }
        let outcome = check_path(&path).and_then(|()| read(&path));
        let contents = outcome.as_deref().unwrap_or_default();
        let text = text::decode(contents, draft);
        // The others name the first file too.
        if text.as_deref() == Ok(first_text) {
            continue;
        }
        bytes += contents.len();
        values += text.as_deref().map_or(0, json::count_values);
        if bytes > limits::FILE_BYTES {
            return Err(LoadError::too_large(
                limits::FILE_BYTES,
                "bytes in its multi-pack",
            ));
        }
        if values > limits::FILE_VALUES {
            return Err(LoadError::too_large(
                limits::FILE_VALUES,
                "values in its multi-pack",
            ));
        }
        let parsed =
            text.and_then(|text| json::check_size(&text).and_then(|()| Document::parse(&text)));
        match outcome
            .as_ref()
            .map_err(String::clone)
            .and(parsed.map_err(|error| error.to_string()))
        {
            Ok(mut document) => {
                let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
                waiting.extend(document.move_to_folder(folder));
                documents.push(document);
            }
            Err(cause) => {
                draft.warn(
                    WarningKind::MissingFile,
                    format!("the multi-pack lacks `{path}`: {cause}"),
                );
            }
        }
    }
    Ok(documents)
}

/// A file from elsewhere must not have the game read whatever it names.
fn check_path(path: &str) -> Result<(), String> {
    if path.contains(':') || path.split('/').any(|part| matches!(part, "" | "..")) {
        Err("it is not within the first file's folder".into())
    } else {
        Ok(())
    }
}
