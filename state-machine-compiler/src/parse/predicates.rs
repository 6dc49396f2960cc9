//! Learns whether a `cfg` predicate holds, which only rustc knows.
//!
//! The table expands to itself twice, under `cfg(p)` and `cfg(not(p))`, with the attributes that
//! depend on `p` settled in each. A `cfg` that holds is taken off, and one that fails becomes
//! `cfg(any())`, by which the parser knows to drop its item. A `cfg_attr` is settled only where it
//! cannot be left to rustc.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use crate::limits;
use crate::lists::Collect;
use crate::rust::{contents, is_punct, is_word, regrouped, split_list};

/// The two calls, if there is a predicate to learn. An error if there are too many.
pub fn learn_predicate(input: &TokenStream) -> Option<TokenStream> {
    let tokens = input.clone().into_iter().collect_vec();
    let (runtime, table) = tokens.split_first()?;
    let settles_serde = derives_serde_before(table, "machine") && !passes_serde_through(table);
    let mut predicates: Vec<TokenStream> = Vec::new();
    rewrite(table, Level::Table, settles_serde, &mut |predicate, _| {
        if predicates
            .iter()
            .all(|known| known.to_string() != predicate.to_string())
        {
            predicates.push(predicate.clone());
        }
        None
    });
    if let Some(extra) = predicates.get(limits::PREDICATES) {
        let message = format!(
            "a table has at most {} different `cfg` predicates\nput some on the whole `state_machine!` call",
            limits::PREDICATES
        );
        return Some(syn::Error::new_spanned(extra, message).to_compile_error());
    }
    let learnt = predicates.first()?;
    let [with, without] = [true, false].map(|holds| {
        rewrite(
            table,
            Level::Table,
            settles_serde,
            &mut |predicate, both| {
                (predicate.to_string() == learnt.to_string())
                    .then(|| both[usize::from(holds)].clone())
            },
        )
    });
    Some(quote! {
        #[cfg(#learnt)] #runtime::__private::compile! { #runtime #with }
        #[cfg(not(#learnt))] #runtime::__private::compile! { #runtime #without }
    })
}

/// The table as rustc would leave it, for a tool that has no build to ask.
pub fn assume_predicates(
    input: TokenStream,
    holds: &mut dyn FnMut(&TokenStream) -> bool,
) -> TokenStream {
    let mut table = input;
    // A `cfg_attr` can hold another, so each pass may bring more to light.
    for _ in 0..limits::BRACKET_DEPTH {
        let mut is_settled = true;
        let tokens = table.into_iter().collect_vec();
        table = rewrite(&tokens, Level::Table, false, &mut |predicate, both| {
            is_settled = false;
            Some(both[usize::from(holds(predicate))].clone())
        });
        if is_settled {
            break;
        }
    }
    table
}

/// With a serde derive on `states` too, serde derives the machine field by field. Saves in that
/// format exist, so it stays.
fn passes_serde_through(table: &[TokenTree]) -> bool {
    let is_plain =
        |attr: &Group| is_word(contents(attr).first(), "derive") && names_serde(&contents(attr));
    derives_serde_before(table, "states") && !attrs_before(table, "machine").any(is_plain)
}

fn derives_serde_before(table: &[TokenTree], keyword: &str) -> bool {
    attrs_before(table, keyword).any(|attr| names_serde(&contents(attr)))
}

fn attrs_before<'t>(table: &'t [TokenTree], keyword: &str) -> impl Iterator<Item = &'t Group> {
    let end = table.iter().position(|token| is_word(Some(token), keyword));
    let before = table[..end.unwrap_or(0)].iter().rev();
    let groups = before
        .take_while(|token| !is_punct(Some(token), ';'))
        .filter_map(|token| match token {
            TokenTree::Group(group) => Some(group),
            _ => None,
        });
    groups.take_while(|group| group.delimiter() != Delimiter::Brace)
}

fn names_serde(tokens: &[TokenTree]) -> bool {
    names_any(tokens, &["Serialize", "Deserialize", "serde"])
}

fn names_any(tokens: &[TokenTree], words: &[&str]) -> bool {
    tokens.iter().any(|token| match token {
        TokenTree::Group(group) => names_any(&contents(group), words),
        _ => words.iter().any(|word| is_word(Some(token), word)),
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Table,
    Variants,
    Fields,
    /// Rules, hooks, claims or variables. What is in their brackets is Rust.
    Items,
}

/// Gets a predicate, and what the attribute becomes if it fails and if it holds.
type Settle<'a> = dyn FnMut(&TokenStream, [TokenStream; 2]) -> Option<TokenStream> + 'a;

/// Offers each attribute of the declarations to `settle`. Those inside Rust code are left alone.
fn rewrite(
    tokens: &[TokenTree],
    level: Level,
    settles_serde: bool,
    settle: &mut Settle,
) -> TokenStream {
    let mut out: Vec<TokenTree> = Vec::new();
    // What the next braces of the table hold.
    let mut section = None;
    for (at, token) in tokens.iter().enumerate() {
        let back = |steps: usize| at.checked_sub(steps).map(|at| &tokens[at]);
        let inner = match (token, level) {
            (TokenTree::Group(attr), _) if is_punct(back(1), '#') => {
                let is_of_item = level == Level::Items
                    || (level == Level::Variants && is_group_next(&tokens[at + 1..]));
                let settled = outcomes(attr, level, is_of_item, settles_serde)
                    .and_then(|(predicate, both)| settle(&predicate, both));
                out.truncate(out.len() - usize::from(settled.is_some()));
                out.extend(settled.unwrap_or_else(|| token.clone().into()));
                continue;
            }
            (TokenTree::Group(group), Level::Table) if group.delimiter() == Delimiter::Brace => {
                section.take()
            }
            (TokenTree::Group(_), Level::Variants) if is_group_word(back(2)) => {
                Some(Level::Variants)
            }
            (TokenTree::Group(_), Level::Variants) => Some(Level::Fields),
            (TokenTree::Ident(word), Level::Table) => {
                section = section.or(match word.to_string().as_str() {
                    "states" | "events" => Some(Level::Variants),
                    "transitions" | "hooks" | "verify" | "vars" => Some(Level::Items),
                    _ => None,
                });
                None
            }
            _ => {
                section = section.filter(|_| !is_punct(Some(token), ';'));
                None
            }
        };
        out.push(match (token, inner) {
            (TokenTree::Group(group), Some(inner)) => regrouped(
                group,
                rewrite(&contents(group), inner, settles_serde, settle),
            )
            .into(),
            _ => token.clone(),
        });
    }
    out.into_iter().collect_tokens()
}

fn is_group_word(token: Option<&TokenTree>) -> bool {
    is_word(token, "group") || is_word(token, "parallel")
}

/// Whether the attributes at the start of these tokens are those of a group.
fn is_group_next(tokens: &[TokenTree]) -> bool {
    is_group_word(
        tokens
            .iter()
            .find(|token| matches!(token, TokenTree::Ident(_))),
    )
}

/// `is_of_item` if nothing is generated that could carry the attribute.
fn outcomes(
    attr: &Group,
    level: Level,
    is_of_item: bool,
    settles_serde: bool,
) -> Option<(TokenStream, [TokenStream; 2])> {
    let [TokenTree::Ident(name), TokenTree::Group(arguments)] = &contents(attr)[..] else {
        return None;
    };
    let arguments = contents(arguments);
    let items = split_list(&arguments);
    let (predicate, attrs) = items.split_first()?;
    let predicate = predicate.iter().cloned().collect_tokens();
    if name == "cfg" && level != Level::Table && predicate.to_string().replace(' ', "") != "any()" {
        return Some((
            predicate,
            [quote_spanned!(attr.span()=> #[cfg(any())]), quote!()],
        ));
    }
    let is_ours = |attr: &&[TokenTree]| {
        names_any(attr, &["cfg", "state_machine"]) || (settles_serde && names_serde(attr))
    };
    let is_settled = name == "cfg_attr" && (is_of_item || attrs.iter().any(is_ours));
    let plain = attrs
        .iter()
        .map(|tokens| quote_spanned!(attr.span()=> #[#(#tokens)*]));
    is_settled.then(|| (predicate, [quote!(), plain.collect_tokens()]))
}
