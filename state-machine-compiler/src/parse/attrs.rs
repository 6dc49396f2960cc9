//! Attributes, sorted by where they will go.

use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Path, Result, Token};

use super::tokens::peek_punct;
use crate::mistake::{Level, Mistakes};
use crate::syntax::Attrs;

pub fn parse(input: ParseStream, mistakes: &mut Mistakes) -> Result<Attrs> {
    let mut attrs = Attrs::default();
    if !peek_punct(input, '#') {
        return Ok(attrs);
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
            "cfg" => mistakes.push(&cfg_error(&attr)),
            _ => attrs.others.push(attr),
        }
    }
    Ok(attrs)
}

pub fn cfg_error(attr: impl ToTokens) -> syn::Error {
    let message = "`cfg` cannot remove a part of a table: the checks would not see it gone\n\
                   put it on the whole `state_machine!` call, or test `cfg!(..)` in a guard";
    syn::Error::new_spanned(attr, message)
}

/// Takes our own lints out, since the compiler does not know them.
fn lint_level(attr: &Attribute, attrs: &mut Attrs, mistakes: &mut Mistakes) -> Result<()> {
    let level = attr.path();
    let mut foreign = Vec::new();
    for item in attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)? {
        let steps: Vec<_> = item
            .path()
            .segments
            .iter()
            .map(|step| &step.ident)
            .collect();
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
