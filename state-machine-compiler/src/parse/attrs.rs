//! Attributes, sorted by where they will go.

use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Path, Result, Token};

use super::tokens::peek_punct;
use crate::lists::Collect;
use crate::mistake::{Level, Mistakes};
use crate::syntax::Attrs;

/// For what `cfg` cannot remove.
pub fn parse(input: ParseStream, mistakes: &mut Mistakes) -> Result<Attrs> {
    let (attrs, cfg) = sorted(input, mistakes)?;
    if let Some(cfg) = cfg {
        let message = "`cfg` goes on a state, field, event, variable, rule, hook or claim\n\
                       move it to those, or put it on the whole `state_machine!` call";
        mistakes.push(&syn::Error::new_spanned(cfg, message));
    }
    Ok(attrs)
}

/// Also tells whether `cfg` removes the item. A `cfg` that holds is gone by now: see `predicates`.
pub fn parse_removable(input: ParseStream, mistakes: &mut Mistakes) -> Result<(Attrs, bool)> {
    sorted(input, mistakes).map(|(attrs, cfg)| (attrs, cfg.is_some()))
}

/// Reads an item and its attributes. `None` if `cfg` removes it.
pub fn item<T>(
    input: ParseStream,
    noun: &str,
    mistakes: &mut Mistakes,
    read: impl FnOnce(ParseStream, Attrs, &mut Mistakes) -> Result<T>,
) -> Result<Option<T>> {
    let (attrs, is_removed) = parse_removable(input, mistakes)?;
    refuse_item_attrs(&attrs, noun, mistakes);
    read(input, attrs, mistakes).map(|item| (!is_removed).then_some(item))
}

fn sorted(input: ParseStream, mistakes: &mut Mistakes) -> Result<(Attrs, Option<Attribute>)> {
    let mut attrs = Attrs::default();
    let mut cfg = None;
    if !peek_punct(input, '#') {
        return Ok((attrs, cfg));
    }
    for attr in input.call(Attribute::parse_outer)? {
        let name = attr.path().get_ident().map(ToString::to_string);
        match name.as_deref().unwrap_or_default() {
            "doc" => attrs.docs.push(attr),
            "derive" => {
                let paths = Punctuated::<Path, Token![,]>::parse_terminated;
                attrs.derives.extend(attr.parse_args_with(paths)?);
            }
            "allow" | "expect" | "warn" | "deny" | "forbid" => {
                lint_level(&attr, &mut attrs, mistakes)?;
            }
            "cfg" => cfg = Some(attr),
            _ => attrs.others.push(attr),
        }
    }
    Ok((attrs, cfg))
}

/// Takes our own lints out, since the compiler does not know them.
fn lint_level(attr: &Attribute, attrs: &mut Attrs, mistakes: &mut Mistakes) -> Result<()> {
    let level = attr.path();
    let mut foreign = Vec::new();
    for item in attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)? {
        let steps = item
            .path()
            .segments
            .iter()
            .map(|step| &step.ident)
            .collect_vec();
        let name = match steps[..] {
            [tool, name] if tool == "state_machine" => name,
            _ => {
                foreign.push(item);
                continue;
            }
        };
        let ours = match level.get_ident().map(ToString::to_string).as_deref() {
            Some("warn") => Level::Warning,
            Some("deny" | "forbid") => Level::Error,
            Some("expect") => {
                let help = format!("write `#[allow(state_machine::{name})]`");
                mistakes.add(name, "the table's lints cannot be expected", help);
                Level::Allow
            }
            _ => Level::Allow,
        };
        attrs.lints.push((name.clone(), ours));
    }
    if foreign.iter().any(|item| matches!(item, Meta::Path(_))) {
        attrs.lint_levels.push(quote!(#[#level(#(#foreign),*)]));
    }
    Ok(())
}

/// For rules, hooks and groups, which become no item that could carry an attribute.
pub fn refuse_item_attrs(attrs: &Attrs, what: &str, mistakes: &mut Mistakes) {
    let derives = attrs.derives.iter().map(ToTokens::to_token_stream);
    for attr in derives.chain(attrs.others.iter().map(ToTokens::to_token_stream)) {
        let message = format!(
            "this attribute means nothing on {what}\nonly doc comments and lint levels go here"
        );
        mistakes.push(&syn::Error::new_spanned(attr, message));
    }
}

/// For sections, where only comments make sense.
pub fn refuse_all(attrs: &Attrs, keyword: Span, mistakes: &mut Mistakes) {
    let is_bare = attrs.lints.is_empty()
        && attrs.derives.is_empty()
        && attrs.lint_levels.is_empty()
        && attrs.others.is_empty();
    if !is_bare {
        mistakes.add(
            keyword,
            "this section takes no attributes",
            "move them above `machine`",
        );
    }
}
