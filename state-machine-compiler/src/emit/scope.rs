//! What a rule's or hook's code sees by name: the fields of its state, and the data of its groups.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

use super::emitter::Emitter;
use super::names::numbered;
use crate::index::{PatternId, StateId};
use crate::lists::Collect;
use crate::model::{FieldPattern, Refutability};
use crate::transition::Transition;

#[derive(Clone, Debug)]
pub struct Scope<'a> {
    pub source: PatternId,
    /// The event's bindings, or the name of `dt`. They hide a group's data.
    pub outer: Vec<&'a Ident>,
    /// What the `let`s of the guard and the `try` have bound. They hide the state's fields too.
    pub lets: Vec<&'a Ident>,
}

impl Scope<'_> {
    pub fn hides(&self, part: &FieldPattern) -> bool {
        !part.bindings.is_empty() && part.bindings.iter().all(|name| self.lets.contains(&name))
    }
}

pub fn is_among(name: &Ident, names: &BTreeSet<String>) -> bool {
    names.contains(&name.unraw().to_string())
}

impl<'a> Emitter<'a> {
    /// That of the guard. Later code adds its `lets`.
    pub fn scope(&self, transition: &'a Transition) -> Scope<'a> {
        let parts = transition
            .payload
            .iter()
            .flat_map(|&id| &self.model.patterns[id].parts);
        Scope {
            source: transition.source,
            outer: parts
                .flat_map(|part| &part.bindings)
                .chain(&transition.whole)
                .collect_vec(),
            lets: Vec::new(),
        }
    }

    /// Binds by `&mut` all that code with these names reads. The pattern has matched already.
    pub fn lend(&self, scope: &Scope, names: &BTreeSet<String>) -> TokenStream {
        let data = self.lend_data(scope, names);
        let pattern = &self.model.patterns[scope.source];
        let is_read = |part: &FieldPattern| part.is_read && !scope.hides(part);
        let Some(state) = pattern.state.filter(|_| pattern.parts.iter().any(is_read)) else {
            return data;
        };
        let pattern = self.pattern_with(scope.source, &|part| {
            is_read(part) || (part.refutability == Refutability::Irrefutable && !scope.hides(part))
        });
        let region = self.lend_region(state);
        quote!(#data let #pattern = #region else { __sm::changed_since_it_matched() };)
    }

    /// The same for the data of the groups alone.
    pub fn lend_data(&self, scope: &Scope, names: &BTreeSet<String>) -> TokenStream {
        let lend = |(group, pattern): (StateId, TokenStream)| {
            let field = Self::data_field(group);
            let default = self.default_data(group);
            quote!(let #pattern = machine.#field.get_or_insert_with(|| #default);)
        };
        self.data_patterns(scope, names).map(lend).collect_tokens()
    }

    /// Binds it by `&`. A group has none if `state_mut` has put one of its states in place.
    pub fn read_data(&self, scope: &Scope, names: &BTreeSet<String>) -> TokenStream {
        let read = |(group, pattern): (StateId, TokenStream)| {
            let field = Self::data_field(group);
            let stand_in = numbered("stand_in", group);
            let default = self.default_data(group);
            quote! {
                let #stand_in;
                let #pattern = match &machine.#field {
                    ::core::option::Option::Some(data) => data,
                    _ => { #stand_in = #default; &#stand_in }
                };
            }
        };
        self.data_patterns(scope, names).map(read).collect_tokens()
    }

    /// Outermost first, so that the field of an inner group hides one of the same name.
    fn data_patterns(
        &self,
        scope: &Scope,
        names: &BTreeSet<String>,
    ) -> impl Iterator<Item = (StateId, TokenStream)> {
        let source = self.model.patterns[scope.source].state;
        let around = source.filter(|_| !self.names.data.is_empty()).into_iter();
        let around = around
            .flat_map(|state| self.tree.upward(state))
            .collect_vec();
        let is_seen = move |name: &&Ident| {
            is_among(name, names)
                && !scope.outer.contains(name)
                && !scope.lets.contains(name)
                && self.bindings(scope.source).all(|bound| bound != *name)
        };
        around.into_iter().rev().filter_map(move |group| {
            let name = &self.names.data.get(group)?.name;
            let fields = self.tree[group].data.iter().map(|field| &field.name);
            let fields = fields.filter(is_seen).collect_vec();
            (!fields.is_empty()).then(|| (group, quote!(#name { #(#fields,)* .. })))
        })
    }
}
