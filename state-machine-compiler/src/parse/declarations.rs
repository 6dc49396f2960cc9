//! The `states` and `events` blocks.

use proc_macro2::Span;
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{Attribute, Result, Token};

use super::tokens::{block, comma, eat, eat_punct, ident, list, missing, separator, skip_item};
use super::types::{owned, parse_type, refuse_long_type, type_names};
use super::{attrs, rules};
use crate::limits;
use crate::mistake::{Mistakes, ON_LINE};
use crate::syntax::{Attrs, Event, Field, Fields, Kind, State, Target, Variant};

/// Reads `{ .. }`: the states, and any `initial` line among them.
pub fn states(
    input: ParseStream,
    first: &mut Option<Vec<Target>>,
    depth: usize,
    damaged: &mut bool,
    mistakes: &mut Mistakes,
) -> Result<Vec<State>> {
    block(input, |input| {
        let mut states = Vec::new();
        while !input.is_empty() {
            let outcome = if let Some(keyword) = eat(input, "initial") {
                initial(input, keyword, first, mistakes).and_then(|()| initial_end(input))
            } else {
                let start = input.cursor();
                state(input, depth, damaged, mistakes).and_then(|state| {
                    states.push(state);
                    separator(start, input)
                })
            };
            if let Err(error) = outcome {
                mistakes.push(&error);
                *damaged = true;
                // After a forgotten comma the next state is still worth having.
                if !input.peek(syn::Ident) || states.is_empty() {
                    skip_item(input);
                }
            }
        }
        states
    })
}

/// Reads what follows `initial`.
pub fn initial(
    input: ParseStream,
    keyword: Span,
    first: &mut Option<Vec<Target>>,
    mistakes: &mut Mistakes,
) -> Result<()> {
    let targets = rules::targets(input, "the state to start in", mistakes)?;
    match first {
        Some(earlier) => {
            let wrong = format!("the initial state is already given{ON_LINE}");
            mistakes
                .add(keyword, wrong, "remove one of the two")
                .related_to(&earlier[0].value.name);
        }
        None => *first = Some(targets),
    }
    Ok(())
}

fn initial_end(input: ParseStream) -> Result<()> {
    if eat_punct(input, ';') {
        return Ok(());
    }
    comma(input).map_err(|_| missing(input, ';'))
}

fn state(
    input: ParseStream,
    depth: usize,
    damaged: &mut bool,
    mistakes: &mut Mistakes,
) -> Result<State> {
    let attrs = attrs::parse(input, mistakes)?;
    let keywords = [
        ("final", Kind::Final),
        ("group", Kind::Group),
        ("parallel", Kind::Parallel),
    ];
    let keyword = keywords
        .into_iter()
        .find(|(word, _)| eat(input, word).is_some());
    let mut kind = keyword.map_or(Kind::Leaf, |(_, kind)| kind);
    let (mut children, mut initial) = (Vec::new(), None);
    let variant = if matches!(kind, Kind::Leaf | Kind::Final) {
        variant(input, attrs, "the name of a state", damaged, mistakes)?
    } else {
        attrs::refuse_item_attrs(&attrs, "a group", mistakes);
        let name = ident(input, "the name of the group")?;
        if depth == limits::GROUP_DEPTH {
            let message = format!("groups nest more than {depth} deep here\nflatten the chart");
            return Err(syn::Error::new(name.span(), message));
        }
        children = states(input, &mut initial, depth + 1, damaged, mistakes)?;
        if children.is_empty() && *damaged {
            // It is empty for a reason that is already reported.
            kind = Kind::Leaf;
        }
        let fields = Fields::default();
        Variant {
            attrs,
            name,
            fields,
        }
    };
    Ok(State {
        variant,
        kind,
        children,
        initial,
    })
}

pub fn events(
    input: ParseStream,
    damaged: &mut bool,
    mistakes: &mut Mistakes,
) -> Result<Vec<Event>> {
    let mut fields_damaged = false;
    let events = block(input, |input| {
        list(input, damaged, mistakes, |input, mistakes| {
            let attrs = attrs::parse(input, mistakes)?;
            let is_internal = input.peek2(syn::Ident) && eat(input, "internal").is_some();
            let variant = variant(
                input,
                attrs,
                "the name of an event",
                &mut fields_damaged,
                mistakes,
            )?;
            Ok(Event {
                variant,
                is_internal,
            })
        })
    });
    *damaged |= fields_damaged;
    events
}

fn variant(
    input: ParseStream,
    mut attrs: Attrs,
    what: &str,
    damaged: &mut bool,
    mistakes: &mut Mistakes,
) -> Result<Variant> {
    let name = ident(input, what)?;
    for derive in attrs.derives.drain(..) {
        let message = "a derive belongs to a whole type\nmove it above `machine`";
        mistakes.push(&syn::Error::new_spanned(derive, message));
    }
    let inside;
    let list = if input.peek(syn::token::Brace) {
        syn::braced!(inside in input);
        list(&inside, damaged, mistakes, |input, mistakes| {
            field(input, true, mistakes)
        })
    } else if input.peek(syn::token::Paren) {
        syn::parenthesized!(inside in input);
        list(&inside, damaged, mistakes, |input, mistakes| {
            field(input, false, mistakes)
        })
    } else {
        Vec::new()
    };
    let fields = Fields { list };
    Ok(Variant {
        attrs,
        name,
        fields,
    })
}

fn field(input: ParseStream, is_named: bool, mistakes: &mut Mistakes) -> Result<Field> {
    let attrs = input.call(Attribute::parse_outer)?;
    let name = is_named
        .then(|| ident(input, "the name of a field"))
        .transpose()?;
    if let Some(name) = &name
        && input.parse::<Option<Token![:]>>()?.is_none()
    {
        let mut message = format!("expected `:` and the type of the field `{name}`");
        if name.to_string().starts_with(char::is_uppercase) {
            message.push_str("\nto put states inside a state, write `group` before its name");
            super::tokens::skip_all(input);
        }
        return Err(syn::Error::new(name.span(), message));
    }
    refuse_long_type(input, &[','])?;
    let ty = parse_type(input, "the field's type")?.into_token_stream();
    // A `cfg` that holds is gone by now: see `predicates`. The table's code expects no such field.
    if let Some(attr) = attrs.iter().find(|attr| attr.path().is_ident("cfg")) {
        return Err(attrs::cfg_error(attr));
    }
    let ty = owned(ty, mistakes);
    let mut names = Vec::new();
    type_names(ty.clone(), &mut names);
    Ok(Field {
        attrs,
        name,
        ty,
        type_names: names,
    })
}
