//! Generic parameters: those of the machine, of its context and of its events.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericParam, Generics, WherePredicate};

use crate::lists::Collect;
use crate::rust::{is_punct, is_word, mentions, regrouped, starts_with_signs};

#[derive(Clone, Debug, Default)]
pub struct Parameters {
    /// The lifetimes come first.
    list: Vec<Parameter>,
    predicates: Vec<TokenStream>,
}

#[derive(Clone, Debug)]
struct Parameter {
    name: Ident,
    kind: Kind,
    /// For a constant, its type.
    bounds: Vec<TokenStream>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Lifetime,
    Type,
    Constant,
}

impl Parameter {
    fn argument(&self) -> TokenStream {
        let name = self.name.clone();
        if self.kind != Kind::Lifetime {
            return name.into_token_stream();
        }
        let lifetime = syn::Lifetime {
            apostrophe: name.span(),
            ident: name,
        };
        lifetime.into_token_stream()
    }

    fn declaration(&self) -> TokenStream {
        let argument = self.argument();
        let bounds = &self.bounds;
        match self.kind {
            Kind::Constant => quote!(const #argument: #(#bounds)*),
            _ if bounds.is_empty() => argument,
            _ => quote!(#argument: #(#bounds)+*),
        }
    }

    /// Whether the type has a path such as `B::Goal`.
    fn is_projected_in(&self, ty: &TokenStream) -> bool {
        let tokens = ty.clone().into_iter().collect_vec();
        tokens.iter().enumerate().any(|(at, token)| match token {
            TokenTree::Group(group) => self.is_projected_in(&group.stream()),
            TokenTree::Ident(name) => {
                *name == self.name && starts_with_signs(&tokens[at + 1..], "::")
            }
            _ => false,
        })
    }

    fn is_in(&self, tokens: &TokenStream) -> bool {
        mentions(tokens, &self.name, self.kind == Kind::Lifetime)
    }
}

/// The bound without those of its `Item = T` that are unwanted.
fn without_bindings(
    bound: &TokenStream,
    is_unwanted: &dyn Fn(&TokenStream) -> bool,
) -> TokenStream {
    let tokens = bound.clone().into_iter().collect_vec();
    let mut out = TokenStream::new();
    let mut rest = &tokens[..];
    while let [token, later @ ..] = rest {
        if !(matches!(token, TokenTree::Ident(_)) && is_punct(later.first(), '=')) {
            token.to_tokens(&mut out);
            rest = later;
            continue;
        }
        let mut depth = 0;
        let end = (0..rest.len()).position(|at| {
            depth += i32::from(is_punct(rest.get(at), '<'));
            depth -= i32::from(is_punct(rest.get(at), '>') && !is_punct(rest[..at].last(), '-'));
            depth < 0 || (depth == 0 && is_punct(rest.get(at), ','))
        });
        let end = end.unwrap_or(rest.len());
        let (binding, after) = rest.split_at(end + usize::from(is_punct(rest.get(end), ',')));
        let binding = binding.iter().cloned().collect_tokens();
        out.extend((!is_unwanted(&binding)).then_some(binding));
        rest = after;
    }
    out
}

fn each(items: impl IntoIterator<Item: ToTokens>) -> Vec<TokenStream> {
    items
        .into_iter()
        .map(ToTokens::into_token_stream)
        .collect_vec()
}

fn in_angles(items: impl Iterator<Item = TokenStream>) -> TokenStream {
    let items = items.collect_vec();
    if items.is_empty() {
        TokenStream::new()
    } else {
        quote!(<#(#items),*>)
    }
}

impl Parameters {
    pub fn of(generics: &Generics) -> Self {
        let list = generics.params.iter().map(|parameter| {
            let (name, kind, bounds) = match parameter {
                GenericParam::Lifetime(it) => {
                    (&it.lifetime.ident, Kind::Lifetime, each(&it.bounds))
                }
                GenericParam::Type(it) => (&it.ident, Kind::Type, each(&it.bounds)),
                GenericParam::Const(it) => (&it.ident, Kind::Constant, each([&it.ty])),
            };
            Parameter {
                name: name.clone(),
                kind,
                bounds,
            }
        });
        // One bound in each, so that a type can leave out those that it has no use for.
        let predicates = generics.where_clause.iter().flat_map(|it| &it.predicates);
        let predicates = predicates.flat_map(|predicate| match predicate {
            WherePredicate::Type(it) => {
                let (binder, ty) = (&it.lifetimes, &it.bounded_ty);
                it.bounds
                    .iter()
                    .map(|bound| quote!(#binder #ty: #bound))
                    .collect_vec()
            }
            other => each([other]),
        });
        Self::default().and(&Self {
            list: list.collect_vec(),
            predicates: predicates.collect_vec(),
        })
    }

    pub fn lifetime(name: &Ident) -> Self {
        Self::one(name, Kind::Lifetime)
    }

    pub fn ty(name: &Ident) -> Self {
        Self::one(name, Kind::Type)
    }

    fn one(name: &Ident, kind: Kind) -> Self {
        let parameter = Parameter {
            name: name.clone(),
            kind,
            bounds: Vec::new(),
        };
        Self {
            list: vec![parameter],
            predicates: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Whether the tokens name any of them.
    pub fn are_in(&self, tokens: &TokenStream) -> bool {
        self.list.iter().any(|parameter| parameter.is_in(tokens))
    }

    /// Both lists. A lifetime that is in both counts once.
    pub fn and(&self, other: &Self) -> Self {
        let mut both = self.clone();
        for parameter in &other.list {
            if parameter.kind != Kind::Lifetime || !self.are_in(&parameter.argument()) {
                both.list.push(parameter.clone());
            }
        }
        both.list
            .sort_by_cached_key(|it| usize::from(it.kind != Kind::Lifetime));
        both.such_that(other.predicates.iter().cloned())
    }

    pub fn such_that(mut self, predicates: impl IntoIterator<Item = TokenStream>) -> Self {
        self.predicates.extend(predicates);
        self
    }

    /// Those that a type with these fields has. Rust allows it no others, and so no bounds on others.
    pub fn used_by<'t>(&self, fields: impl Iterator<Item = &'t TokenStream>) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        let fields = fields.collect_vec();
        // `B::Goal` stands for `<B as Brain<W>>::Goal`, and so uses `W` too.
        let projected = self
            .list
            .iter()
            .filter(|it| fields.iter().any(|ty| it.is_projected_in(ty)));
        let projections: Vec<TokenStream> = projected
            .flat_map(|parameter| {
                let predicates = self.predicates.iter().filter(|it| {
                    is_word(
                        it.to_token_stream().into_iter().next().as_ref(),
                        &parameter.name.to_string(),
                    )
                });
                parameter.bounds.iter().chain(predicates)
            })
            .map(|bound| without_bindings(bound, &|_| true))
            .collect_vec();
        let is_used = |parameter: &Parameter| {
            fields
                .iter()
                .copied()
                .chain(&projections)
                .any(|ty| parameter.is_in(ty))
        };
        let (mut list, unused): (Vec<_>, Vec<_>) = self.list.iter().cloned().partition(is_used);
        let names_unused = |tokens: &TokenStream| unused.iter().any(|it| it.is_in(tokens));
        let usable = |bounds: &[TokenStream]| -> Vec<TokenStream> {
            let bounds = bounds
                .iter()
                .map(|bound| without_bindings(bound, &names_unused));
            bounds.filter(|bound| !names_unused(bound)).collect_vec()
        };
        for parameter in &mut list {
            parameter.bounds = usable(&parameter.bounds);
        }
        Self {
            list,
            predicates: usable(&self.predicates),
        }
    }

    /// `B: 'a` for each type and each other lifetime.
    pub fn outliving(&self, lifetime: &TokenStream) -> Vec<TokenStream> {
        let others = self
            .list
            .iter()
            .filter(|it| it.kind != Kind::Constant && !it.is_in(lifetime));
        others
            .map(Parameter::argument)
            .map(|it| quote!(#it: #lifetime))
            .collect_vec()
    }

    /// `<'a, B: Brain>`
    pub fn declared(&self) -> TokenStream {
        in_angles(self.list.iter().map(Parameter::declaration))
    }

    /// The same without the brackets, and with a comma after each.
    pub fn listed(&self) -> TokenStream {
        let list = self.list.iter().map(Parameter::declaration);
        quote!(#(#list,)*)
    }

    /// The same as a type alias has them.
    pub fn unbounded(&self) -> TokenStream {
        let declare = |it: &Parameter| {
            if it.kind == Kind::Constant {
                it.declaration()
            } else {
                it.argument()
            }
        };
        in_angles(self.list.iter().map(declare))
    }

    /// `<'a, B>`
    pub fn arguments(&self) -> TokenStream {
        in_angles(self.list.iter().map(Parameter::argument))
    }

    /// The same, behind these lifetime and type arguments.
    pub fn arguments_after(&self, lifetime: &TokenStream, ty: Option<&TokenStream>) -> TokenStream {
        let (lifetimes, others) = self
            .list
            .split_at(self.list.partition_point(|it| it.kind == Kind::Lifetime));
        let lifetimes = [lifetime.clone()]
            .into_iter()
            .chain(lifetimes.iter().map(Parameter::argument));
        in_angles(
            lifetimes
                .chain(ty.cloned())
                .chain(others.iter().map(Parameter::argument)),
        )
    }

    /// `::<B>`, for a function whose arguments do not tell.
    pub fn turbofish(&self) -> TokenStream {
        let named = self.list.iter().filter(|it| it.kind != Kind::Lifetime);
        let arguments = in_angles(named.map(Parameter::argument));
        if arguments.is_empty() {
            arguments
        } else {
            quote!(::#arguments)
        }
    }

    /// `where B: Copy,`, to which more can be added. Empty if there is nothing to say.
    pub fn clause(&self) -> TokenStream {
        let predicates = &self.predicates;
        if predicates.is_empty() {
            TokenStream::new()
        } else {
            quote!(where #(#predicates,)*)
        }
    }

    /// The same without the `where`.
    pub fn predicates(&self) -> TokenStream {
        let predicates = &self.predicates;
        quote!(#(#predicates,)*)
    }

    /// `for<..> Type`, to begin a bound. Rustc cannot choose between bounds that differ only by a
    /// lifetime, so where there are lifetime parameters, the bound is for any in each place.
    pub fn for_any_lifetimes(&self, ty: &TokenStream) -> TokenStream {
        let mut binders = vec![format_ident!("__any")];
        let borrows = self
            .list
            .first()
            .is_some_and(|it| it.kind == Kind::Lifetime);
        let ty = if borrows {
            self.with_binders(ty.clone(), &mut binders)
        } else {
            ty.clone()
        };
        let binders = binders
            .iter()
            .map(|name| Self::lifetime(name).list[0].argument());
        quote!(for<#(#binders),*> #ty)
    }

    fn with_binders(&self, ty: TokenStream, binders: &mut Vec<Ident>) -> TokenStream {
        let mut out: Vec<TokenTree> = Vec::new();
        for token in ty {
            out.push(match token {
                TokenTree::Group(group) => {
                    regrouped(&group, self.with_binders(group.stream(), binders)).into()
                }
                TokenTree::Ident(name)
                    if is_punct(out.last(), '\'')
                        && (name == "static" || self.list.iter().any(|it| it.name == name)) =>
                {
                    let binder = format_ident!("__any{}", binders.len());
                    binders.push(binder.clone());
                    binder.into()
                }
                other => other,
            });
        }
        out.into_iter().collect_tokens()
    }

    /// A type that names them all, and holds nothing.
    pub fn phantom(&self) -> TokenStream {
        let uses = self.list.iter().filter_map(|parameter| {
            let argument = parameter.argument();
            match parameter.kind {
                Kind::Lifetime => Some(quote!(&#argument ())),
                Kind::Type => Some(quote!(::core::marker::PhantomData<#argument>)),
                Kind::Constant => None,
            }
        });
        quote!(::core::marker::PhantomData<fn() -> (#(#uses,)*)>)
    }
}

/// A generated type, with just the parameters that its fields use.
#[derive(Debug)]
pub struct Generic {
    pub name: Ident,
    pub parameters: Parameters,
    /// The name and its arguments.
    pub ty: TokenStream,
}

impl Generic {
    pub fn new(name: Ident, parameters: Parameters) -> Self {
        let arguments = parameters.arguments();
        Self {
            ty: quote!(#name #arguments),
            name,
            parameters,
        }
    }

    /// What follows `struct` or `enum`, with the name as it is to be shown.
    pub fn head(&self, name: &Ident) -> TokenStream {
        let declared = self.parameters.declared();
        let clause = self.parameters.clause();
        quote!(#name #declared #clause)
    }
}

impl ToTokens for Generic {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.ty.to_tokens(tokens);
    }
}
