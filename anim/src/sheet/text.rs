//! From a file's bytes to its text, whatever encoding it claims to have.

use super::{draft::Draft, error::LoadError};
use alloc::borrow::Cow;

/// The first bytes of images, which are easily passed in place of the file that describes them.
const IMAGES: [&[u8]; 4] = [b"\x89PNG", b"GIF8", b"\xFF\xD8\xFF", b"RIFF"];

pub(super) fn decode<'a>(bytes: &'a [u8], draft: &mut Draft) -> Result<Cow<'a, str>, LoadError> {
    if IMAGES.iter().any(|magic| bytes.starts_with(magic)) {
        return Err(LoadError::unknown_format(
            "it is an image; load the JSON or XML file beside it, or use a `Grid`",
        ));
    }
    Ok(match to_utf8(bytes, draft)? {
        Cow::Borrowed(text) => trim(text).into(),
        Cow::Owned(text) => Cow::Owned(trim(&text).into()),
    })
}

#[cfg(any(
    feature = "aseprite-json",
    feature = "phaser",
    feature = "starling",
    feature = "texture-packer"
))]
fn to_utf8<'a>(bytes: &'a [u8], draft: &mut Draft) -> Result<Cow<'a, str>, LoadError> {
    use super::error::WarningKind;
    use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

    // UTF-16 is taken without its mark too, and with a stray byte at the end.
    let (encoding, bytes) = match bytes {
        [1..=0x7F, 0, ..] | [0xFF, 0xFE, ..] => (UTF_16LE, &bytes[..bytes.len() & !1]),
        [0, 1..=0x7F, ..] | [0xFE, 0xFF, ..] => (UTF_16BE, &bytes[..bytes.len() & !1]),
        _ => (UTF_8, bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)),
    };
    match encoding.decode_without_bom_handling(bytes) {
        (text, false) => Ok(text),
        (_, true) if encoding == UTF_8 => {
            draft.warn(
                WarningKind::Encoding,
                "the text is not UTF-8, and was read as Windows-1252",
            );
            Ok(WINDOWS_1252.decode_without_bom_handling(bytes).0)
        }
        (text, true) => {
            let read = text
                .chars()
                .take_while(|&c| c != char::REPLACEMENT_CHARACTER);
            let place = super::error::Place::Byte(2 * read.map(char::len_utf16).sum::<usize>());
            Err(LoadError::malformed("it starts as UTF-16 text, but is not").at(place))
        }
    }
}

/// With no text format enabled, the text only serves to name the feature that the file needs.
#[cfg(not(any(
    feature = "aseprite-json",
    feature = "phaser",
    feature = "starling",
    feature = "texture-packer"
)))]
#[expect(
    clippy::unnecessary_wraps,
    reason = "it stands in for one that can fail"
)]
fn to_utf8<'a>(bytes: &'a [u8], _: &mut Draft) -> Result<Cow<'a, str>, LoadError> {
    let ascii = bytes.iter().filter(|byte| (1..=0x7F).contains(*byte));
    Ok(ascii.map(|&byte| char::from(byte)).collect())
}

/// Takes off byte order marks, and the NULs and end-of-file marks that some tools leave.
fn trim(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}')
        .trim_end_matches(['\0', '\u{1A}', ' ', '\t', '\r', '\n'])
}

/// A finite number, as files write it in a string or an attribute.
pub(super) fn number(text: &str) -> Option<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

/// A yes or no, as files write it in a string or an attribute.
pub(super) fn flag(text: &str) -> Option<bool> {
    let is_one_of = |words: [&str; 4]| {
        words
            .iter()
            .any(|word| text.trim().eq_ignore_ascii_case(word))
    };
    let yes = is_one_of(["true", "1", "yes", "y"]);
    (yes || is_one_of(["false", "0", "no", "n"])).then_some(yes)
}
