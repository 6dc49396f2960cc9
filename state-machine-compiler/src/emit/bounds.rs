//! The bounds that the macro adds for a generic parameter which a state holds as its machine.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Lifetime;

use crate::index::StateId;
use crate::lists::Collect;
use crate::model::Model;
use crate::rust::{is_punct, is_word, mentions, regrouped};

/// Each such state, the type of its machine, and the bounds that the user has written on it.
fn held_parameters(model: &Model) -> impl Iterator<Item = (StateId, &TokenStream, TokenStream)> {
    let Model { header, tree, .. } = model;
    tree.holders().filter_map(|holder| {
        let inner = tree[holder].inner.as_ref()?;
        let first = inner.ty.clone().into_iter().next()?.to_string();
        let parameter = header.generics.type_params().find(|it| it.ident == first)?;
        let predicates = header
            .generics
            .where_clause
            .iter()
            .flat_map(|it| &it.predicates);
        let predicates = predicates.map(ToTokens::to_token_stream);
        let own = predicates.filter(|predicate| mentions(predicate, &parameter.ident, false));
        Some((holder, &inner.ty, quote!(#parameter #(#own)*)))
    })
}

fn names(bounds: &TokenStream, name: &str) -> bool {
    bounds
        .clone()
        .into_iter()
        .any(|token| is_word(Some(&token), name))
}

/// What lets the table hold them.
pub fn holding(model: &Model) -> Vec<TokenStream> {
    let runtime = &model.header.runtime;
    let bounds = held_parameters(model).map(|(_, ty, written)| {
        // Beside `TryDrive`, `Machine` would ask for `'static` and make `B::Event` ambiguous.
        if names(&written, "TryDrive") {
            quote!(#ty: #runtime::AnyMachine)
        } else {
            quote!(#ty: #runtime::Machine)
        }
    });
    bounds.collect_vec()
}

/// What lets it run them, unless the user has said that, or only rustc knows what `with` lends.
pub fn driving(model: &Model, context_type: &TokenStream) -> Vec<TokenStream> {
    let runtime = &model.header.runtime;
    let unbounded = held_parameters(model)
        .filter(|(_, _, written)| !names(written, "Drive") && !names(written, "TryDrive"));
    let bounds = unbounded.filter_map(|(holder, ty, _)| {
        let context = match model.lent(holder) {
            None => context_type,
            Some(lent) => Some(lent).filter(|lent| lent.to_string() == "()")?,
        };
        let mut binders = Vec::new();
        let context = with_named_lifetimes(context, &mut binders);
        Some(quote!(for<#(#binders),*> #ty: #runtime::Drive<#context>))
    });
    bounds.collect_vec()
}

/// Gives a name to each `'_` and each bare `&`, which a `where` clause does not allow.
fn with_named_lifetimes(ty: &TokenStream, binders: &mut Vec<Lifetime>) -> TokenStream {
    let fresh = |binders: &mut Vec<Lifetime>| {
        let binder = Lifetime::new(&format!("'__lent{}", binders.len()), Span::call_site());
        binders.push(binder.clone());
        binder
    };
    let tokens = ty.clone().into_iter().collect_vec();
    let mut out = TokenStream::new();
    for (at, token) in tokens.iter().enumerate() {
        let previous = tokens[..at].last();
        match token {
            // The arguments of `Fn(&T)` have lifetimes of their own.
            TokenTree::Group(group) if !matches!(previous, Some(TokenTree::Ident(name)) if name != "mut") =>
            {
                regrouped(group, with_named_lifetimes(&group.stream(), binders))
                    .to_tokens(&mut out);
            }
            _ if is_punct(previous, '\'') && is_word(Some(token), "_") => {
                Ident::to_tokens(&fresh(binders).ident, &mut out);
            }
            _ if is_punct(Some(token), '&') && !is_punct(tokens.get(at + 1), '\'') => {
                let binder = fresh(binders);
                out.extend(quote!(& #binder));
            }
            _ => token.to_tokens(&mut out),
        }
    }
    out
}
