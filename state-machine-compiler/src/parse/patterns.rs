//! `Chase { target }` and `See(id)`, to the left of an arrow.

use proc_macro2::{Delimiter, Group, Ident, TokenTree};
use syn::Result;
use syn::parse::ParseStream;

use super::text::text;
use super::tokens::{eat, eat_punct, fields_group, ident, place_since, since};
use crate::mistake::Place;
use crate::rust::{contents, ends_with_path_separator, is_punct, is_word};
use crate::syntax::{ARRAY, FieldPattern, FieldPatterns, Pattern};
use crate::words::is_capitalised;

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
        None => (ident(input, what)?, fields_group(input)?),
    };
    Ok(Pattern {
        text: match fields {
            Some(_) => text(&since(start, input)),
            None => name.to_string(),
        },
        name,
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
        let mut pattern = FieldPattern {
            tokens: part.iter().cloned().collect(),
            place: Place {
                start: first.span(),
                end: last.span(),
            },
            bindings: Vec::new(),
            bare_names: Vec::new(),
            compares: false,
            constructors: Vec::new(),
        };
        study(part, &mut pattern);
        parts.push(pattern);
    }
    Ok(FieldPatterns {
        braced,
        span: group.span(),
        parts,
    })
}

/// Finds what a pattern seems to bind and to compare. Like the compiler's style lints, it takes a
/// name that starts with a capital for a constant or a variant.
fn study(tokens: &[TokenTree], pattern: &mut FieldPattern) {
    for (at, token) in tokens.iter().enumerate() {
        let (before, next) = (&tokens[..at], tokens.get(at + 1));
        match token {
            TokenTree::Punct(_) => {}
            // The name of a field, or a step of a path.
            _ if is_punct(next, ':') => {}
            TokenTree::Literal(_) => pattern.compares = true,
            TokenTree::Group(group) => {
                if group.delimiter() == Delimiter::Bracket {
                    pattern.constructors.push(ARRAY.to_owned());
                }
                study(&contents(group), pattern);
            }
            TokenTree::Ident(name) => {
                let word = name.to_string();
                let in_path = ends_with_path_separator(before);
                let in_enum = in_path
                    && before
                        .iter()
                        .rev()
                        .nth(2)
                        .is_some_and(|step| is_capitalised(&step.to_string()));
                match word.as_str() {
                    "_" | "ref" | "mut" => {}
                    "true" | "false" => pattern.compares = true,
                    _ if matches!(next, Some(TokenTree::Group(_))) && !in_enum => {
                        pattern.constructors.push(word);
                    }
                    _ if in_path || is_capitalised(&word) || is_punct(next, '!') => {
                        pattern.compares = true;
                    }
                    _ => {
                        let is_marked = is_word(before.last(), "ref")
                            || is_word(before.last(), "mut")
                            || is_punct(next, '@');
                        pattern.bindings.push(name.clone());
                        pattern
                            .bare_names
                            .extend((!is_marked).then(|| name.clone()));
                    }
                }
            }
        }
    }
}
