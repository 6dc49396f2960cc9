//! One transition: its test, and its rule's body between its operations.
//!
//! The state changes in one assignment, after all that can fail or panic before the entry hooks.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::code::field_values;
use super::emitter::{Emitter, number};
use crate::entry_set::{EntrySet, Values};
use crate::index::{StateId, TransitionId};
use crate::model::Refutability;
use crate::transition::Transition;

impl Emitter<'_> {
    pub fn is_conditional(&self, transition: &Transition) -> bool {
        self.plan
            .trusting(Refutability::Irrefutable)
            .is_conditional(transition)
    }

    /// Whether the state's pattern matches and the guard holds, with the payload in scope.
    pub fn test(&self, transition: &Transition) -> Option<TokenStream> {
        let guard = self.model.rules[transition.rule].guard.as_ref();
        if guard.is_none() && self.model.patterns[transition.source].parts.is_empty() {
            return None;
        }
        let locals = self.locals(guard.map(|guard| &guard.code));
        let guard = guard.map_or_else(|| quote!(true), |guard| self.condition(&guard.condition));
        let test = self.reading_fields(&[transition.source], guard, &quote!(false));
        let Some(memo) = self.memo(transition) else {
            return Some(quote!({ #locals #test }));
        };
        Some(
            quote!((match #memo { ::core::option::Option::Some(known) => known, _ => *#memo.insert({ #locals #test }) })),
        )
    }

    /// With regions, several leaves may ask one guard. This local lets it run once.
    fn memo(&self, transition: &Transition) -> Option<Ident> {
        let (rule, source) = self.plan.guard_key(transition);
        let source = source
            .map(|source| format!("_{}", source.0))
            .unwrap_or_default();
        (self.tree.has_regions() && transition.has_guard)
            .then(|| format_ident!("guard_{}{source}", rule.0))
    }

    pub fn memos(&self, ids: impl Iterator<Item = TransitionId>) -> TokenStream {
        let memos: BTreeSet<Ident> = ids
            .filter_map(|id| self.memo(self.plan.transition(id)))
            .collect();
        let memos = memos.into_iter();
        quote!(#(let mut #memos = ::core::option::Option::<bool>::None;)*)
    }

    /// The whole of a transition, where no other runs with it.
    pub fn take(&self, id: TransitionId, supplied: Option<StateId>) -> TokenStream {
        let transition = self.plan.transition(id);
        let value = self.body(transition, supplied);
        if transition.domain().is_none() {
            return quote!(#value;);
        }
        let operations = &self.plan.operations[id];
        let [exits, changes, entries] =
            [&operations.exits, &operations.changes, &operations.entries]
                .map(|list| self.operations(list, &value));
        let firing = (!self.is_bare(id)).then(|| number(id.0)).into_iter();
        quote!(#(queue.firing = #firing;)* #exits #changes #entries)
    }

    /// Whether a transition does nothing but put a value without data in place. Such transitions
    /// share their code, so a watcher finds their rule by the leaf that was left.
    pub fn is_bare(&self, id: TransitionId) -> bool {
        let transition = self.plan.transition(id);
        let is_plain = |entry_set: &EntrySet| {
            !entry_set.uses_history()
                && !entry_set.entered().any(|state| self.tree[state].has_data())
        };
        !self.tree.has_regions()
            && !self.is_conditional(transition)
            && self.model.rules[transition.rule].body.text.is_empty()
            && self.model.patterns[transition.source].parts.is_empty()
            && self.plan.operations[id].exits.is_empty()
            && transition.entry_set().is_none_or(is_plain)
    }

    /// What `queue.firing` is while a bare transition of this trigger runs.
    pub fn bare_firing(&self, trigger: crate::index::TriggerId) -> usize {
        self.plan.table.transitions.len() + trigger.0
    }

    /// The rows of `Storage::FIRINGS`, as bytes, since a literal for each would be slow to compile.
    pub fn firings(&self) -> Literal {
        let mut rows = Vec::new();
        for (id, transition) in self.plan.table.transitions.with_ids() {
            let Some(domain) = transition.domain() else {
                continue;
            };
            let firing = if self.is_bare(id) {
                self.bare_firing(transition.trigger)
            } else {
                id.0
            };
            let ranges = self.plan.dispatch.live[id].ranges().iter();
            rows.extend(ranges.map(|leaves| {
                [
                    firing,
                    leaves.start.0,
                    leaves.end.0,
                    transition.rule.0,
                    domain.0,
                ]
            }));
        }
        rows.sort_unstable_by_key(|row| row[0] << 16 | row[1]);
        let mut bytes = Vec::new();
        for number in rows.as_flattened() {
            bytes.extend_from_slice(&number.to_le_bytes()[..3]);
        }
        Literal::byte_string(&bytes)
    }

    /// Runs the `set`s and the action, makes the new value of the domain's region and queues the rule's events.
    pub fn body(&self, transition: &Transition, supplied: Option<StateId>) -> TokenStream {
        let rule = &self.model.rules[transition.rule];
        let value = transition
            .entry_set()
            .map(|entry_set| self.value(entry_set, supplied));
        let values = rule
            .targets()
            .iter()
            .flat_map(|target| &target.value.fields);
        if rule.body.text.is_empty() && values.clone().next().is_none() {
            return value.unwrap_or_default();
        }
        let assignments = self.assignments(&rule.body, transition.source);
        let locals = self.locals(Self::codes_of(&rule.body).chain(values.clone()));
        let fields = self.lend_fields(transition.source);
        let raises = self.raises(&rule.body);
        let rest = match value {
            Some(value) if !rule.body.raises.is_empty() => quote!(let next = #value; #raises next),
            value => quote!(#raises #value),
        };
        let patterns = transition.payload.into_iter().chain([transition.source]);
        let in_scope: Vec<&Ident> = patterns.flat_map(|id| self.bindings(id)).collect();
        let later = Self::payloads_of(&rule.body).chain(values);
        let work = self.action_before(&rule.body, &in_scope, later, &rest);
        quote!({ #assignments #locals #fields #work })
    }

    /// A value of the enum of the entry set's region. The local `supplied` stands for one state.
    pub fn value(&self, entry_set: &EntrySet, supplied: Option<StateId>) -> TokenStream {
        let EntrySet {
            state,
            values,
            inside,
            ..
        } = entry_set.variant(self.tree);
        match values {
            _ if supplied == Some(*state) => quote!(supplied),
            Some(Values::Given(value)) => {
                let variant = self.variant_at(*state, &value.name);
                let fields = field_values(value, &self.tree[*state].fields);
                quote!(#variant #fields)
            }
            Some(Values::Initial(group)) => {
                let function = format_ident!("__initial_{}_{}", group.0, state.0);
                quote!(#function())
            }
            // The missing values are already reported.
            None if self.tree[*state].has_data() => quote!(__sm::reported()),
            None if inside.is_empty() => self.variant(*state),
            None => {
                let variant = self.variant(*state);
                let fields = inside.iter().map(|region| self.region_field(region.state));
                let values = inside.iter().map(|region| self.value(region, supplied));
                quote!(#variant { #(#fields: #values),* })
            }
        }
    }
}
