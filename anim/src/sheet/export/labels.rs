//! Taking the frames' names apart.

use crate::{
    Region,
    names::{self, SEPARATORS},
    sheet::tags::Tag,
};
use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};

/// How many words of a name are searched for a tag. It keeps the cost linear.
const WORDS: usize = 8;
/// How many of a name's last digits may belong to its tag.
const TAG_DIGITS: usize = 4;

/// What a frame's name says, as in `hero (body) #run 3.aseprite`.
#[derive(Clone)]
pub(super) struct Label<'a> {
    /// All that is not one of the other parts.
    pub(super) title: String,
    pub(super) layer: Option<String>,
    pub(super) tag: Option<&'a str>,
    pub(super) number: Option<i64>,
}

/// One way to take a name apart, with the tag that it finds.
type Reading<'a> = (Label<'a>, &'a Tag);

/// Whether the names end as Aseprite's default ones do.
pub(super) fn are_default(frames: &[Region]) -> bool {
    let extension = frames.first().and_then(|first| first.name.rsplit_once('.'));
    matches!(extension, Some((_, "ase" | "aseprite")))
}

/// A name is searched only for the `tags` that are given.
pub(super) fn read<'a>(
    frames: &[Region],
    tags: &'a [Tag],
    layers: &BTreeSet<&str>,
) -> Vec<Label<'a>> {
    let named = tags.iter().rev().filter(|tag| !tag.name.is_empty());
    // `--tagname-format` often puts the title before a tag's name, which the frames have without.
    let title = frames.first().and_then(|first| first.name.split_once(" #"));
    let title = title.map(|(start, _)| split_layer(start, layers).0);
    let untitled = named.clone().filter_map(|tag| {
        let rest = tag.name.strip_prefix(title.as_deref()?)?;
        Some((rest.strip_prefix(SEPARATORS)?, tag))
    });
    // A separator at the end of a tag's name cannot be told from the one that follows it.
    let trimmed = named
        .clone()
        .map(|tag| (tag.name.trim_end_matches(SEPARATORS), tag));
    let tags: BTreeMap<_, _> = trimmed
        .chain(untitled)
        .chain(named.map(|tag| (tag.name.as_str(), tag)))
        .filter(|(name, _)| !name.is_empty())
        .collect();
    let mut labels: Vec<Label<'_>> = Vec::with_capacity(frames.len());
    let mut starts_at_0 = false;
    // Where names set their numbers apart, a digit that touches a word is part of that word.
    let sets_apart = frames
        .iter()
        .any(|frame| is_set_apart(&frame.name) && names::split(&frame.name).1 == "0");
    for frame in frames {
        let name = names::without_extension(&frame.name);
        // Of equals the last wins, which is the one with the longest tag.
        let rank = |(label, tag): &Reading<'_>| likelihood(label, tag, labels.last(), starts_at_0);
        let best = after_hash(name, &tags, layers)
            .max_by_key(rank)
            .or_else(|| among_words(name, sets_apart, &tags, layers).max_by_key(rank));
        starts_at_0 |= best
            .as_ref()
            .is_some_and(|(label, _)| label.number == Some(0));
        labels.push(best.map_or_else(|| without_tag(name, layers), |(label, _)| label));
    }
    labels
}

/// The readings of a name that ends as Aseprite's own do, in ` #run 3` or ` #run`. Any text can be
/// a tag there.
fn after_hash<'t>(
    name: &str,
    tags: &BTreeMap<&str, &'t Tag>,
    layers: &BTreeSet<&str>,
) -> impl Iterator<Item = Reading<'t>> {
    let numbered = name
        .rsplit_once(' ')
        .filter(|(_, digits)| is_digits(digits))
        .and_then(|(stem, digits)| Some((stem, Some(number(digits)?))));
    numbered
        .into_iter()
        .chain([(name, None)])
        .filter_map(|(stem, number)| {
            let mut hashes = stem.match_indices(" #").take(WORDS);
            let (at, tag) =
                hashes.find_map(|(at, hash)| Some((at, *tags.get(&stem[at + hash.len()..])?)))?;
            Some(reading(&stem[..at], tag, number, layers))
        })
}

/// The readings of any other name. `sets_apart` is whether the file has separators before its numbers.
fn among_words<'t>(
    name: &str,
    sets_apart: bool,
    tags: &BTreeMap<&str, &'t Tag>,
    layers: &BTreeSet<&str>,
) -> impl Iterator<Item = Reading<'t>> {
    let (stem, digits) = names::split(name);
    let plain = with_tag(stem, number(digits), WORDS, tags, layers)
        .filter(|_| digits.is_empty() || is_set_apart(name) || !sets_apart);
    let keeps_number = plain.is_some() && is_set_apart(name);
    let others = cuts_within_digits(name)
        .filter(move |(_, digits)| digits.is_empty() || !keeps_number)
        .filter_map(|(stem, digits)| with_tag(stem, number(digits), 0, tags, layers));
    plain.into_iter().chain(others)
}

/// `rest` is the name without its tag and number.
fn reading<'t>(
    rest: &str,
    tag: &'t Tag,
    number: Option<i64>,
    layers: &BTreeSet<&str>,
) -> Reading<'t> {
    let (title, layer) = split_layer(rest, layers);
    let label = Label {
        title,
        layer,
        tag: Some(&tag.name),
        number,
    };
    (label, tag)
}

fn is_set_apart(name: &str) -> bool {
    let (stem, digits) = names::split(name);
    !digits.is_empty() && stem.len() + digits.len() < names::without_extension(name).len()
}

/// For tags that end in a digit: `attack10` may also be frame 0 of `attack1`, or the only frame of
/// `attack10`.
fn cuts_within_digits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let text = name.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let cuts = (text + 1..=name.len()).take(if text == 0 { 0 } else { TAG_DIGITS });
    cuts.map(|at| name.split_at(at))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn number(digits: &str) -> Option<i64> {
    digits.parse::<u32>().ok().map(i64::from)
}

/// Ranks the readings of one name.
fn likelihood(label: &Label<'_>, tag: &Tag, before: Option<&Label<'_>>, starts_at_0: bool) -> u8 {
    let Some(number) = label.number else {
        return if tag.len() == 1 { 3 } else { 0 };
    };
    let follows = before.is_some_and(|before| {
        (before.tag, &before.layer) == (label.tag, &label.layer)
            && before.number.is_some_and(|earlier| earlier < number)
    });
    let slack = i64::from(!starts_at_0);
    let is_within = number < tag.len() + slack || (tag.from..=tag.to + slack).contains(&number);
    match number {
        _ if follows && is_within => 4,
        0 => 3,
        // Counting from 1.
        1 => 2,
        _ => u8::from(is_within),
    }
}

fn without_tag<'a>(name: &str, layers: &BTreeSet<&str>) -> Label<'a> {
    let (stem, digits) = names::split(name);
    let (title, layer) = split_layer(stem, layers);
    Label {
        title,
        layer,
        tag: None,
        number: number(digits),
    }
}

/// Looks for a tag among the words of the stem: the one that ends last, and of those the longest.
/// At most `words_after` may follow it.
fn with_tag<'t>(
    stem: &str,
    number: Option<i64>,
    words_after: usize,
    tags: &BTreeMap<&str, &'t Tag>,
    layers: &BTreeSet<&str>,
) -> Option<Reading<'t>> {
    if tags.is_empty() {
        return None;
    }
    let gaps: Vec<_> = stem
        .rmatch_indices(SEPARATORS)
        .take(WORDS)
        .map(|(at, _)| at)
        .collect();
    let ends = [stem.len()]
        .into_iter()
        .chain(gaps.iter().copied().take(words_after));
    let spans = ends.flat_map(|end| {
        let starts = [0].into_iter().chain(gaps.iter().rev().map(|gap| gap + 1));
        starts
            .filter(move |&start| start < end)
            .map(move |start| start..end)
    });
    // A stem that was cut within a name's last digits ends in a frame's number, such as the 2 of
    // `hero 2`, also where a tag is called that.
    let mut spans = spans.filter(|span| words_after > 0 || !is_digits(&stem[span.clone()]));
    let (span, tag) = spans.find_map(|span| Some((span.clone(), *tags.get(&stem[span])?)))?;
    let rest = format!(
        "{}{}",
        stem[..span.start].trim_end_matches(SEPARATORS),
        &stem[span.end..]
    );
    Some(reading(&rest, tag, number, layers))
}

/// The title and the layer of `hero (body)`. A file that lists its layers must list this one.
fn split_layer(stem: &str, layers: &BTreeSet<&str>) -> (String, Option<String>) {
    let stem = stem.trim_matches(SEPARATORS);
    let bracketed = stem.strip_suffix(')').and_then(|open| {
        let mut cuts = open
            .rmatch_indices('(')
            .take(WORDS)
            .map(|(at, _)| (&open[..at], &open[at + 1..]));
        cuts.find(|(_, layer)| {
            if layers.is_empty() {
                layer.matches('(').count() == layer.matches(')').count()
            } else {
                layers.contains(layer)
            }
        })
    });
    match bracketed {
        Some((title, layer)) => (
            title.trim_end_matches(SEPARATORS).into(),
            Some(layer.into()),
        ),
        None => (stem.into(), None),
    }
}

/// In names such as `body/run_0`, what looks like a title is a layer. That shows when the file lists
/// such layers, or when one tag is found under several titles.
pub(super) fn take_titles_as_layers(labels: &mut [Label<'_>], layers: &BTreeSet<&str>) {
    let listed = |title: &str| {
        let starts = title
            .match_indices(SEPARATORS)
            .take(WORDS)
            .map(|(at, _)| at + 1);
        [0].into_iter()
            .chain(starts)
            .find_map(|start| layers.get(&title[start..]).copied())
    };
    let mut titles = BTreeMap::new();
    let shares_a_tag = labels.iter().any(|Label { tag, title, .. }| {
        tag.is_some_and(|tag| *titles.entry(tag).or_insert(title) != title)
    });
    let all_listed = labels.iter().all(|label| listed(&label.title).is_some());
    if (shares_a_tag || all_listed) && labels.iter().all(|label| label.layer.is_none()) {
        for label in labels {
            let title = core::mem::take(&mut label.title);
            label.layer = Some(listed(&title).map_or(title, String::from));
        }
    }
}
