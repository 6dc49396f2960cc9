//! The `context` line.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::{Generics, Lifetime, Result, Type, TypeParamBound, parse_quote};

use super::tokens::{eat_punct, expected, ident};
use super::types::{parse_type, refuse_long_type};
use crate::lists::Collect;
use crate::mistake::Mistakes;
use crate::rust::is_punct;
use crate::syntax::Context;

/// `machine` has the machine's own parameters.
pub fn parse(input: ParseStream, machine: &Generics, mistakes: &mut Mistakes) -> Result<Context> {
    refuse_long_type(input, &[';'])?;
    let mut generics: Generics = input.parse()?;
    let name = ident(input, "a name and a type, as in `context npc: Npc;`")?;
    if !eat_punct(input, ':') {
        return Err(expected(input, "`:` and a type, as in `context npc: Npc;`"));
    }
    let mut written = parse_type(input, "the context's type")?;
    generics.where_clause = input.parse()?;

    if let Type::Reference(reference) = &written
        && reference.mutability.is_some()
    {
        let (and, mutable) = (reference.and_token, reference.mutability);
        let message = "the context is lent as `&mut` already\nremove `&mut`";
        mistakes.push(&syn::Error::new_spanned(quote!(#and #mutable), message));
        written = (*reference.elem).clone();
    }
    declare_lifetimes(written.to_token_stream(), machine, &mut generics);
    let is_lifetime = |bound: &TypeParamBound| matches!(bound, TypeParamBound::Lifetime(_));
    let ty = match written {
        Type::ImplTrait(opaque) => {
            let bounds = opaque.bounds;
            generics
                .params
                .push(parse_quote!(__Context: ?::core::marker::Sized + #bounds));
            quote!(__Context)
        }
        Type::TraitObject(object) if object.bounds.iter().any(is_lifetime) => quote!((#object)),
        // In an `impl` header a bare `dyn Trait` would have to be `'static`.
        Type::TraitObject(object) => quote!((#object + '_)),
        other => other.into_token_stream(),
    };
    Ok(Context { name, generics, ty })
}

/// Lets `Npc<'a>` stand without `context<'a>`.
fn declare_lifetimes(ty: TokenStream, machine: &Generics, generics: &mut Generics) {
    let tokens = ty.into_iter().collect_vec();
    for (at, token) in tokens.iter().enumerate() {
        match token {
            // What follows has lifetimes of its own.
            TokenTree::Ident(word) if word == "for" => return,
            TokenTree::Ident(name) if is_punct(tokens[..at].last(), '\'') => {
                let is_declared = generics
                    .lifetimes()
                    .chain(machine.lifetimes())
                    .any(|known| known.lifetime.ident == *name);
                if !is_declared && name != "_" && name != "static" {
                    let lifetime = Lifetime {
                        apostrophe: name.span(),
                        ident: name.clone(),
                    };
                    generics.params.insert(0, parse_quote!(#lifetime));
                }
            }
            TokenTree::Group(group) => declare_lifetimes(group.stream(), machine, generics),
            _ => {}
        }
    }
}
