//! Frame names that end in a number.

use alloc::{format, string::String};
use core::cmp::Ordering;

/// What artists put between the words of a name.
pub(crate) const SEPARATORS: [char; 9] = [' ', '_', '-', '.', ':', '/', '\\', '#', '|'];

/// Names for [`Atlas::clip`](crate::Atlas::clip): each number, padded with zeros to `digits`,
/// between a prefix and a suffix.
///
/// ```
/// let names: Vec<_> = anim::numbered_names("run_", 9..=10, 3, ".png").collect();
/// assert_eq!(names, ["run_009.png", "run_010.png"]);
/// ```
pub fn numbered_names(
    prefix: &str,
    numbers: impl IntoIterator<Item = u32>,
    digits: u8,
    suffix: &str,
) -> impl Iterator<Item = String> {
    let digits = usize::from(digits);
    numbers
        .into_iter()
        .map(move |number| format!("{prefix}{number:0digits$}{suffix}"))
}

pub(crate) fn without_extension(name: &str) -> &str {
    const EXTENSIONS: [&str; 14] = [
        "png", "jpg", "jpeg", "gif", "bmp", "tga", "tif", "tiff", "webp", "svg", "psd", "swf",
        "ase", "aseprite",
    ];
    let is_extension = |text: &str| {
        EXTENSIONS
            .iter()
            .any(|known| text.eq_ignore_ascii_case(known))
    };
    name.rsplit_once('.')
        .filter(|(_, end)| is_extension(end))
        .map_or(name, |(start, _)| start)
}

/// The stem and the digits of `run_07.png` or `run (07).png`. Either may be empty.
pub(crate) fn split(name: &str) -> (&str, &str) {
    let name = without_extension(name);
    let bracketed = name
        .strip_suffix(')')
        .and_then(|open| open.rsplit_once('('));
    let (stem, digits) = match bracketed {
        Some((stem, digits)) if digits.bytes().all(|byte| byte.is_ascii_digit()) => (stem, digits),
        _ => name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len()),
    };
    (stem.trim_end_matches(SEPARATORS), digits)
}

/// Orders runs of digits by their value, so that 2 comes before 10.
pub(crate) fn natural(a: &str, b: &str) -> Ordering {
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// Each run of digits as its length and its digits without leading zeros, and each run of text.
fn pieces(name: &str) -> impl Iterator<Item = (bool, usize, &[u8])> {
    name.as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        .map(|run| {
            if run[0].is_ascii_digit() {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (false, digits.len(), digits)
            } else {
                (true, 0, run)
            }
        })
}
