//! One transition: its rule's body between its operations.
//!
//! The state changes in one assignment, after all that can fail or panic before the entry hooks.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::code::field_values;
use super::emitter::Emitter;
use super::names::{number, range};
use super::scope::Scope;
use crate::entry_set::{EntrySet, Values};
use crate::index::{StateId, TransitionId};
use crate::lists::Collect;
use crate::model::{Effect, FieldPattern, Rule};
use crate::packing;
use crate::sketch::bound_by_let;
use crate::transition::Transition;

/// The function that makes the values which a group's `initial` line gives to a state.
pub fn initial_function(group: StateId, state: StateId) -> Ident {
    format_ident!("__initial_{}_{}", group.0, state.0)
}

impl<'a> Emitter<'a> {
    /// The whole of a transition, where no other runs with it.
    pub fn take(&self, id: TransitionId, supplied: Option<StateId>) -> TokenStream {
        let transition = self.plan.transition(id);
        let value = self.with_fallbacks(&[id], self.body(transition, supplied));
        if transition.domain().is_none() {
            return quote!(#value;);
        }
        let operations = &self.plan.operations[id];
        let [exits, changes, entries] =
            [&operations.exits, &operations.changes, &operations.entries]
                .map(|list| self.operations(list, &value));
        let firing = (!self.is_bare(id)).then(|| number(id.0)).into_iter();
        let given = self.given_locals([id].into_iter());
        quote!(#(queue.firing = #firing;)* #given #exits #changes #entries)
    }

    /// Whether a transition does nothing but put a value without data in place. Such transitions
    /// share their code, so a watcher finds their rule by the leaf that was left.
    pub fn is_bare(&self, id: TransitionId) -> bool {
        let transition = self.plan.transition(id);
        let is_plain = |entry_set: &EntrySet| {
            let has_values =
                |part: &EntrySet| part.values.is_some() || self.tree[part.state].has_data();
            !entry_set.uses_history() && !entry_set.parts().into_iter().skip(1).any(has_values)
        };
        !self.tree.has_regions()
            && !self.is_conditional(transition)
            && !self.model.rules[transition.rule].runs_code()
            && !transition.rejects()
            && !transition.defers()
            && self.model.patterns[transition.source].parts.is_empty()
            && self.plan.operations[id].exits.is_empty()
            && transition.entry_set().is_none_or(is_plain)
    }

    /// What `queue.firing` is while a bare transition of this trigger runs.
    pub fn bare_firing(&self, trigger: crate::index::TriggerId) -> usize {
        self.plan.table.transitions.len() + trigger.0
    }

    /// The rows of `Storage::FIRINGS`.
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
        rows.sort_by_cached_key(|row| row[0] << 16 | row[1]);
        Literal::byte_string(&packing::rows(&rows))
    }

    /// Runs the `set`s and the action, makes the new value of the domain's region and queues the rule's events.
    pub fn body(&self, transition: &'a Transition, supplied: Option<StateId>) -> TokenStream {
        let rule = &self.model.rules[transition.rule];
        let value = transition
            .entry_set()
            .map(|entry_set| self.value(entry_set, supplied));
        if !rule.runs_code() {
            return value.unwrap_or_default();
        }
        let scope = self.later_scope(transition);
        let assignments = self.assignments(&rule.body, &scope);
        let locals = self.locals(rule.body.codes().chain(rule.effect.codes()));
        let fields = self.lend(&scope, &rule.later_names);

        let action = rule.body.action.iter().flat_map(|code| code.tokens.clone());
        let action_lets = bound_by_let(&action.collect_vec());
        let mut last_scope = scope.clone();
        last_scope.lets.extend(&action_lets);
        let given = transition.entry_set().map(|it| self.give_data(it));
        let raises = self.raises(&rule.body);
        let rest = match (value, &rule.effect) {
            (Some(value), _) if !rule.moves.is_empty() => self.moving(
                rule,
                &last_scope,
                &quote!(#given let next = #value; #raises),
            ),
            (Some(value), _) if !rule.body.raises.is_empty() => {
                quote!(#given let next = #value; #raises next)
            }
            (None, Effect::Forward(event)) => {
                let forward = self.forward(transition.from, event);
                let fields = self.lend(&last_scope, &rule.later_names);
                quote!(#forward #fields #raises)
            }
            (value, _) => quote!(#given #raises #value),
        };
        let in_scope = scope.outer.iter().chain(&scope.lets).copied();
        let in_scope = in_scope
            .chain(self.bindings(transition.source))
            .collect_vec();
        let later = rule.body.payloads().chain(rule.effect.codes());
        let work = self.action_before(&rule.body, &in_scope, later, &rest);
        quote!({ #assignments #locals #fields #work })
    }

    /// Runs the bodies of these transitions. If one moves a field and they never end, the fallback begins.
    pub fn with_fallbacks(&self, ids: &[TransitionId], bodies: TokenStream) -> TokenStream {
        let rule = |&id: &TransitionId| &self.model.rules[self.plan.transition(id).rule];
        if ids.iter().map(rule).all(|rule| rule.moves.is_empty()) {
            return bodies;
        }
        let count = number(self.model.fallbacks.len());
        let match_data = self.match_data();
        quote!({
            let mut moving = __sm::Moving { machine: &mut *machine, moves: [const { ::core::option::Option::None }; #count], match_data: #match_data };
            let next = { let machine = &mut *moving.machine; #bodies };
            ::core::mem::forget(moving);
            next
        })
    }

    /// Runs `code`, which makes `next`, with the state taken out of the machine and the fallback in its place.
    fn moving(&self, rule: &Rule, scope: &Scope, code: &TokenStream) -> TokenStream {
        let source = &self.model.patterns[scope.source];
        let Some(state) = source.state else {
            return quote!(__sm::reported());
        };
        let region = self.tree[state].region;
        let fallback = self.model.fallbacks[region];
        let timers = range(&self.plan.layout.timers.below[self.tree.regions[region].owner]);
        let is_needed = |part: &FieldPattern| part.is_read && !scope.hides(part);
        let pattern = self.pattern_with(scope.source, &is_needed);
        let needed = source.parts.iter().filter(|part| is_needed(part));
        // The code goes on seeing `&mut` to each field, and `move` names the field itself.
        let rebind = needed.flat_map(|part| &part.bindings).map(|name| {
            let moved = rule.moves.iter().find(|moved| moved.field == *name);
            let owner = moved.map_or(name, |moved| &moved.local);
            quote!(let mut #owner = #name; let #name = &mut #owner;)
        });
        let [id, variant] = [self.id(fallback), self.variant(fallback)];
        let left = self.id(state);
        let slot = number(
            self.model
                .fallbacks
                .keys()
                .take_while(|&it| it < region)
                .count(),
        );
        let place = self.lend_region(state);
        let data = self.lend_data(scope, &rule.later_names);
        quote!({
            moving.moves[#slot] = ::core::option::Option::Some(__sm::Move { left: #left, fallback: #id, timers: #timers });
            let #pattern = ::core::mem::replace(#place, #variant) else { __sm::changed_since_it_matched() };
            #(#rebind)* #data #code
            next
        })
    }

    /// A value of the enum of the entry set's region. The local `supplied` stands for one state.
    pub fn value(&self, entry_set: &EntrySet, supplied: Option<StateId>) -> TokenStream {
        let EntrySet {
            state,
            values,
            inside,
            ..
        } = entry_set.variant(self.tree);
        // The values of a parallel state are its data, which is kept beside the state.
        match values.as_ref().filter(|_| self.tree[*state].is_leaf()) {
            _ if supplied == Some(*state) => quote!(supplied),
            Some(Values::Given(value)) => {
                let variant = self.variant_at(*state, &value.name);
                let fields =
                    field_values(value, self.tree[*state].fields.list.iter(), self.setting());
                quote!(#variant #fields)
            }
            Some(Values::Initial(group)) => self.call_helper(&initial_function(*group, *state)),
            None if self.tree[*state].inner.is_some() => self.holding_unstarted(*state),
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
