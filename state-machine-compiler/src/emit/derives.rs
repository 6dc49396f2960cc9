//! `Clone`, `PartialEq` and `Debug` for types whose fields have them, and the derives asked for.
//!
//! `#[derive]` would fail on a field that lacks the trait. A `where for<'a> T: Clone` bound is not
//! checked until the impl is used, so the impl is simply absent.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericArgument, Path, PathArguments, PathSegment, Type};

use super::generics::Generic;
use super::names::{number, unspanned};
use crate::lists::Collect;
use crate::rust::mentions;
use crate::syntax::Fields;

pub const ALWAYS: [&str; 3] = ["Clone", "PartialEq", "Debug"];
/// The derives that a machine can only have if its state has them.
pub const OF_VALUES: [&str; 5] = ["Copy", "Eq", "Hash", "PartialOrd", "Ord"];
pub const OF_SERDE: [&str; 2] = ["Serialize", "Deserialize"];

pub fn is_one_of(derive: &Path, names: &[&str]) -> bool {
    derive
        .segments
        .last()
        .is_some_and(|last| names.iter().any(|name| last.ident == name))
}

/// A struct, or one variant of an enum.
#[derive(Debug)]
pub struct Shape {
    pub path: TokenStream,
    /// What `Debug` calls it. With no name, it shows as its one field.
    pub name: String,
    /// Each field's name, if it has one, and type.
    pub fields: Vec<(Option<Ident>, TokenStream)>,
}

pub fn typed(fields: &Fields) -> Vec<(Option<Ident>, TokenStream)> {
    let fields = fields.list.iter();
    fields
        .map(|field| (field.name.as_ref().map(unspanned), field.ty.clone()))
        .collect_vec()
}

impl Shape {
    fn members(&self) -> Vec<TokenStream> {
        let member = |(position, (name, _)): (usize, &(Option<Ident>, _))| match name {
            Some(name) => name.to_token_stream(),
            None => number(position).to_token_stream(),
        };
        self.fields.iter().enumerate().map(member).collect_vec()
    }

    /// A pattern that binds every field, and the bindings.
    pub fn bind(&self, prefix: &str) -> (TokenStream, Vec<Ident>) {
        let bindings: Vec<Ident> = (0..self.fields.len())
            .map(|at| format_ident!("{prefix}{at}"))
            .collect_vec();
        (self.with(&bindings), bindings)
    }

    /// A value or pattern with these fields.
    pub fn with(&self, fields: &[impl ToTokens]) -> TokenStream {
        let (path, members) = (&self.path, self.members());
        quote!(#path { #(#members: #fields),* })
    }

    /// As a variant of an enum, which has the name that ends its path.
    pub fn variant_declaration(&self) -> TokenStream {
        let name = self.path.clone().into_iter().last();
        let types = self.fields.iter().map(|(_, ty)| ty);
        let names = self.fields.iter().map(|(name, _)| name);
        match self.fields.first() {
            None => quote!(#name),
            Some((None, _)) => quote!(#name(#(#types),*)),
            Some((Some(_), _)) => quote!(#name { #(#names: #types),* }),
        }
    }

    pub fn cloned(&self, bindings: &[Ident]) -> TokenStream {
        let clones = bindings
            .iter()
            .map(|field| quote!(::core::clone::Clone::clone(#field)))
            .collect_vec();
        self.with(&clones)
    }
}

/// Whether a field is no more than the type itself in containers, such as `Vec<Event>`. It then has
/// whatever the type has, and a bound on it would send rustc round in a circle.
fn only_nests(field: &TokenStream, own: &Ident) -> bool {
    mentions(field, own, false) && syn::parse2(field.clone()).is_ok_and(|ty| holds_only(&ty, own))
}

fn holds_only(ty: &Type, own: &Ident) -> bool {
    const CONTAINERS: [&str; 6] = ["Box", "Vec", "VecDeque", "Option", "Rc", "Arc"];
    match ty {
        Type::Array(it) => holds_only(&it.elem, own),
        Type::Group(it) => holds_only(&it.elem, own),
        Type::Paren(it) => holds_only(&it.elem, own),
        Type::Reference(it) => holds_only(&it.elem, own),
        Type::Slice(it) => holds_only(&it.elem, own),
        Type::Tuple(it) => it.elems.iter().all(|item| holds_only(item, own)),
        Type::Path(it) => match it.path.segments.last() {
            Some(last) if last.ident == *own => true,
            Some(PathSegment {
                ident,
                arguments: PathArguments::AngleBracketed(list),
            }) => {
                CONTAINERS.iter().any(|name| ident == name)
                    && matches!(list.args.first(), Some(GenericArgument::Type(item)) if holds_only(item, own))
            }
            _ => false,
        },
        _ => false,
    }
}

/// Implements each of the named traits, for as far as the fields allow.
pub fn where_possible(ty: &Generic, shapes: &[Shape], traits: &[&str]) -> TokenStream {
    let fields = shapes.iter().flat_map(|shape| &shape.fields);
    let fields: Vec<(TokenStream, bool)> = fields
        .map(|(_, field)| {
            (
                ty.parameters.for_any_lifetimes(field),
                only_nests(field, &ty.name),
            )
        })
        .collect_vec();
    let generics = ty.parameters.declared();
    let predicates = ty.parameters.predicates();
    let one = |trait_name: &&str| {
        let (path, body) = match *trait_name {
            "Clone" => (quote!(::core::clone::Clone), clone(shapes)),
            "PartialEq" => (quote!(::core::cmp::PartialEq), eq(shapes)),
            "Debug" => (quote!(::core::fmt::Debug), debug(shapes)),
            "Hash" => (quote!(::core::hash::Hash), hash(shapes)),
            "Copy" => (quote!(::core::marker::Copy), quote!()),
            _ => (quote!(::core::cmp::Eq), quote!()),
        };
        let bounded = fields
            .iter()
            .filter(|(_, nests)| *trait_name == "Copy" || !nests);
        let types = bounded.map(|(field, _)| field);
        quote! {
            #[automatically_derived]
            impl #generics #path for #ty where #predicates #(#types: #path),* { #body }
        }
    };
    traits.iter().map(one).collect_tokens()
}

/// `match` on a reference needs an arm even if the enum has no variants.
fn match_self(arms: &[TokenStream]) -> TokenStream {
    if arms.is_empty() {
        quote!(match *self {})
    } else {
        quote!(match self { #(#arms),* })
    }
}

fn clone(shapes: &[Shape]) -> TokenStream {
    let arm = |shape: &Shape| {
        let (pattern, bindings) = shape.bind("field");
        let value = shape.cloned(&bindings);
        quote!(#pattern => #value)
    };
    let body = match_self(&shapes.iter().map(arm).collect_vec());
    quote!(#[inline] fn clone(&self) -> Self { #body })
}

fn eq(shapes: &[Shape]) -> TokenStream {
    let arms = shapes
        .iter()
        .filter(|shape| !shape.fields.is_empty())
        .map(|shape| {
            let ((ours, left), (theirs, right)) = (shape.bind("left"), shape.bind("right"));
            quote!((#ours, #theirs) => #(::core::cmp::PartialEq::eq(#left, #right))&&*,)
        });
    let otherwise = match shapes {
        [_, _, ..] => {
            quote!(_ => ::core::mem::discriminant(self) == ::core::mem::discriminant(other))
        }
        [only] if !only.fields.is_empty() => quote!(),
        _ => quote!(_ => true),
    };
    // The user did not ask for this impl, and could not quiet a warning from it.
    quote! {
        #[inline]
        #[allow(unpredictable_function_pointer_comparisons, ambiguous_wide_pointer_comparisons)]
        fn eq(&self, other: &Self) -> bool { match (self, other) { #(#arms)* #otherwise } }
    }
}

fn debug(shapes: &[Shape]) -> TokenStream {
    let arm = |shape: &Shape| {
        let ((pattern, bindings), name) = (shape.bind("field"), &shape.name);
        let labels = shape.fields.iter().filter_map(|(name, _)| name.as_ref());
        let labels = labels
            .map(|label| syn::ext::IdentExt::unraw(label).to_string())
            .collect_vec();
        match (bindings.is_empty(), labels.is_empty()) {
            (true, _) => quote!(#pattern => f.write_str(#name)),
            _ if name.is_empty() => quote!(#pattern => ::core::fmt::Debug::fmt(#(#bindings)*, f)),
            (false, true) => {
                quote!(#pattern => f.debug_tuple(#name) #(.field(#bindings))* .finish())
            }
            (false, false) => {
                quote!(#pattern => f.debug_struct(#name) #(.field(#labels, #bindings))* .finish())
            }
        }
    };
    let body = match_self(&shapes.iter().map(arm).collect_vec());
    quote!(fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #body })
}

fn hash(shapes: &[Shape]) -> TokenStream {
    let arm = |shape: &Shape| {
        let (pattern, bindings) = shape.bind("field");
        quote!(#pattern => { #(::core::hash::Hash::hash(#bindings, hasher);)* })
    };
    let fields = match_self(&shapes.iter().map(arm).collect_vec());
    quote! {
        fn hash<__Hasher: ::core::hash::Hasher>(&self, hasher: &mut __Hasher) {
            ::core::hash::Hash::hash(&::core::mem::discriminant(self), hasher);
            #fields
        }
    }
}
