//! Starling's and Sparrow's XML.

use super::{
    draft::{Draft, narrow},
    error::{LoadError, Place},
    format::Format,
    loaded::Sheet,
    text,
};
use crate::{Page, Region, limits, names};
use alloc::{
    collections::BTreeMap,
    string::{String, ToString},
    vec,
    vec::Vec,
};
use roxmltree::{Document, Node};

pub(super) fn read(text: &str, mut draft: Draft) -> Result<Sheet, LoadError> {
    let clean = tidy(text)?;
    let document = Document::parse(&clean).map_err(|error| syntax_error(&error, text))?;
    let root = document.root_element();
    let root_name = root.tag_name().name();
    if !root_name.eq_ignore_ascii_case("TextureAtlas") {
        return Err(LoadError::unknown_format(format_args!(
            "it is XML, but its root is <{root_name}> and not <TextureAtlas>"
        )));
    }
    let place = |node: Node<'_, '_>| {
        let offset = node.range().start;
        move |error: LoadError| error.at_offset(text, offset)
    };

    let mut regions = Vec::new();
    // Adobe Animate writes a symbol's pivot on its first frame only.
    let mut pivots = BTreeMap::new();
    for node in root
        .children()
        .filter(|node| node.tag_name().name().eq_ignore_ascii_case("SubTexture"))
    {
        regions.push(region(node, &mut pivots, &mut draft).map_err(place(node))?);
    }
    if let (true, Some(other)) = (regions.is_empty(), root.first_element_child()) {
        let cause = format_args!(
            "its <TextureAtlas> holds <{}> and no <SubTexture>",
            other.tag_name().name()
        );
        return Err(place(other)(LoadError::unknown_format(cause)));
    }
    let page = page(root, &mut draft).map_err(place(root))?;
    draft.set_atlas(vec![page], regions, Vec::new())?;
    Ok(draft.finish(Format::Starling))
}

fn page(root: Node<'_, '_>, draft: &mut Draft) -> Result<Page, LoadError> {
    let size = number(root, "width")?.zip(number(root, "height")?);
    let size = size
        .map(|size| draft.pixels("the page", size.into()))
        .transpose()?;
    let scale = number(root, "scale")?
        .filter(|&scale| scale > 0.0)
        .map_or(1.0, narrow);
    Ok(Page {
        scale,
        ..Page::new(root.attribute("imagePath").map(String::from), size)
    })
}

fn region<'a>(
    node: Node<'a, '_>,
    pivots: &mut BTreeMap<&'a str, [f64; 2]>,
    draft: &mut Draft,
) -> Result<Region, LoadError> {
    let missing =
        |attribute: &str| LoadError::malformed(format_args!("a <SubTexture> has no `{attribute}`"));
    let required = |attribute: &str| number(node, attribute)?.ok_or_else(|| missing(attribute));
    let either = |long: &str, short: &str| {
        number(node, long)?
            .or(number(node, short)?)
            .ok_or_else(|| missing(long))
    };
    let optional = |x: &str, y: &str| {
        Ok::<_, LoadError>([
            number(node, x)?.unwrap_or(0.0),
            number(node, y)?.unwrap_or(0.0),
        ])
    };

    let name = node.attribute("name").ok_or_else(|| missing("name"))?;
    let rotated = flag(node, "rotated")?;
    let position = draft.pixels(name, [required("x")?, required("y")?])?;
    let mut size = draft.pixels(name, [either("width", "w")?, either("height", "h")?])?;
    if rotated {
        size.reverse();
    }
    let mut region = Region {
        rotated,
        ..Region::new(name.into(), 0, position, size)
    };

    // As in Starling, the offset counts only together with a size.
    let source_size = optional("frameWidth", "frameHeight")?;
    if source_size.iter().all(|&length| length > 0.0) {
        region.source_size = draft.pixels(name, source_size)?;
        region.offset =
            draft.signed_pixels(name, optional("frameX", "frameY")?.map(|edge| -edge))?;
    }
    let flags = ["flipX", "flipY"].map(|attribute| flag(node, attribute).ok());
    region.flip(draft.flips(name, flags));
    let (symbol, _) = names::split(name);
    if node.has_attribute("pivotX") || node.has_attribute("pivotY") {
        pivots.insert(symbol, optional("pivotX", "pivotY")?);
    }
    let fraction = |pivot: &[f64; 2], axis: usize| {
        narrow(pivot[axis] / f64::from(region.source_size[axis].max(1)))
    };
    region.pivot = pivots
        .get(symbol)
        .map(|pivot| [fraction(pivot, 0), fraction(pivot, 1)]);
    Ok(region)
}

fn flag(node: Node<'_, '_>, name: &str) -> Result<bool, LoadError> {
    Ok(attribute(node, name, text::flag, "true or false")?.unwrap_or(false))
}

fn number(node: Node<'_, '_>, name: &str) -> Result<Option<f64>, LoadError> {
    attribute(node, name, text::number, "a number")
}

/// `None` if it is absent or blank.
fn attribute<T>(
    node: Node<'_, '_>,
    name: &str,
    parse: fn(&str) -> Option<T>,
    expected: &str,
) -> Result<Option<T>, LoadError> {
    let written = node
        .attribute(name)
        .filter(|written| !written.trim().is_empty());
    let refuse = |written| {
        LoadError::malformed(format_args!(
            "`{name}` is `{written}`, which is not {expected}"
        ))
    };
    written
        .map(|written| parse(written).ok_or_else(|| refuse(written)))
        .transpose()
}

fn syntax_error(error: &roxmltree::Error, text: &str) -> LoadError {
    use roxmltree::Error::{NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};

    let position = error.pos();
    let cause = error
        .to_string()
        .replace(&alloc::format!(" at {position}"), "");
    let refusal = LoadError::malformed(format_args!("not valid XML: {cause}"));
    if matches!(error, NoRootNode | UnclosedRootNode | UnexpectedEndOfStream) {
        return refusal.at_offset(text, text.len());
    }
    refusal.at(Place::Text {
        line: position.row as usize,
        column: position.col as usize,
    })
}

/// Checks the limits, which the parser needs because it recurses, and blanks out comments and
/// declarations. People put credits before the declaration and `--` in comments, which XML forbids
/// and game engines accept. Every byte keeps its offset.
fn tidy(text: &str) -> Result<String, LoadError> {
    let mut clean = String::with_capacity(text.len());
    let (mut depth, mut elements) = (0_usize, 0);
    while let Some(found) = text[clean.len()..].find('<') {
        let start = clean.len() + found;
        clean.push_str(&text[clean.len()..start]);
        let rest = &text[start..];
        let refuse = |error: LoadError| Err(error.at_offset(text, start));

        let skipped = [
            ("<!--", "-->"),
            ("<?", "?>"),
            ("<![CDATA[", "]]>"),
            ("<!DOCTYPE", ">"),
        ];
        if let Some((open, close)) = skipped.into_iter().find(|(open, _)| rest.starts_with(open)) {
            let Some(inner) = rest[open.len()..].find(close) else {
                return refuse(LoadError::malformed(format_args!(
                    "not valid XML: `{open}` is never closed"
                )));
            };
            let whole = &rest[..open.len() + inner + close.len()];
            if open == "<!DOCTYPE" && whole.contains('[') {
                return refuse(LoadError::malformed(
                    "a DOCTYPE with declarations of its own is not supported",
                ));
            }
            clean.extend(
                whole
                    .bytes()
                    .map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
            );
            continue;
        }

        let (tag, attributes) = scan_tag(rest);
        if tag.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else {
            elements += usize::from(depth > 0);
            depth += usize::from(!tag.ends_with("/>"));
        }
        for (count, limit, things) in [
            (depth, limits::FILE_NESTING, "levels of nesting"),
            (
                attributes,
                limits::XML_ATTRIBUTES,
                "attributes on one element",
            ),
            (elements, limits::ATLAS_FRAMES, "frames or other elements"),
        ] {
            if count > limit {
                return refuse(LoadError::too_large(limit, things));
            }
        }
        clean.push_str(tag);
    }
    clean.push_str(&text[clean.len()..]);
    // The parser reserves a node or an attribute for each of these, even those in text.
    let mut marks = clean.bytes().filter(|byte| matches!(byte, b'<' | b'='));
    if marks.nth(limits::FILE_VALUES).is_some() {
        return Err(LoadError::too_large(
            limits::FILE_VALUES,
            "tags and attributes",
        ));
    }
    Ok(clean)
}

/// The tag that `text` starts with, and how many attributes it has.
fn scan_tag(text: &str) -> (&str, usize) {
    let (mut quote, mut attributes) = (None, 0);
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>') => return (&text[..=at], attributes),
            (None, b'=') => attributes += 1,
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if byte == open => quote = None,
            _ => {}
        }
    }
    (text, attributes)
}
