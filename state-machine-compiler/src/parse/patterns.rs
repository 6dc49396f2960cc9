//! `Chase { target }` and `See(id)`, to the left of an arrow.

use proc_macro2::{Delimiter, Group, Ident, TokenTree};
use syn::Result;
use syn::parse::ParseStream;

use super::text::text;
use super::tokens::{bare_name, eat, eat_punct, fields_group, place_since, since};
use crate::lists::Collect;
use crate::mistake::Place;
use crate::rust::{contents, is_punct};
use crate::sketch::Sketch;
use crate::syntax::{FieldPattern, FieldPatterns, Pattern};

/// One or more of `item`, with `|` between.
pub fn alternatives<T>(
    input: ParseStream,
    item: &mut dyn FnMut(ParseStream) -> Result<T>,
) -> Result<Vec<T>> {
    let mut all = Vec::new();
    loop {
        // A `$source:pat` may hold alternatives of its own.
        if input.cursor().group(Delimiter::None).is_some() {
            let inside;
            syn::parenthesized!(inside in input);
            all.extend(alternatives(&inside, item)?);
        } else {
            all.push(item(input)?);
        }
        if !eat_punct(input, '|') {
            return Ok(all);
        }
    }
}

pub fn pattern(input: ParseStream, what: &str) -> Result<Pattern> {
    let start = input.cursor();
    let (name, fields) = match eat(input, "_") {
        Some(span) => (Ident::new("_", span), None),
        None => (bare_name(input, what)?, fields_group(input)?),
    };
    Ok(Pattern {
        text: match fields {
            Some(_) => text(&since(start, input)),
            None => name.to_string(),
        },
        name,
        whole: None,
        fields: fields.as_ref().map(field_patterns).transpose()?,
        place: place_since(start, input),
    })
}

fn field_patterns(group: &Group) -> Result<FieldPatterns> {
    let braced = group.delimiter() == Delimiter::Brace;
    let tokens = contents(group);
    let mut parts = Vec::new();
    for part in tokens.split(|token| is_punct(Some(token), ',')) {
        let (Some(first), Some(last)) = (part.first(), part.last()) else {
            continue;
        };
        let is_rest = part.len() == 2 && part.iter().all(|dot| is_punct(Some(dot), '.'));
        // Named fields always get a `..` of their own.
        if braced && is_rest {
            continue;
        }
        if matches!(last, TokenTree::Punct(sign) if sign.as_char() != '.') {
            let message = format!("expected more after `{last}`: this pattern is unfinished");
            return Err(syn::Error::new(last.span(), message));
        }
        let Sketch {
            bindings,
            bare_names,
            compares,
            constructors,
        } = Sketch::of(part);
        parts.push(FieldPattern {
            tokens: part.iter().cloned().collect_tokens(),
            place: Place {
                start: first.span(),
                end: last.span(),
            },
            bindings,
            bare_names,
            compares,
            constructors,
        });
    }
    Ok(FieldPatterns {
        braced,
        span: group.span(),
        parts,
    })
}
