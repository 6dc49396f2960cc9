//! A round in a chart with regions, where several rules may run together.
//!
//! The code has an arm for each transition, and none for their combinations.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::emitter::{Arm, Emitter, number, respanned, shown_at};
use crate::index::{PatternId, StateId, TransitionId};
use crate::plan::{Operation, Operations};

impl Emitter<'_> {
    pub fn round_of_regions(&self, arms: &[Arm]) -> TokenStream {
        let runtime = &self.names.runtime;
        let report = self.report_type();
        let memos = self.memos(arms.iter().map(|arm| arm.id));
        let picks = arms.iter().map(|arm| self.pick(arm));
        let acting: Vec<TransitionId> = arms
            .iter()
            .map(|arm| arm.id)
            .filter(|&id| !self.plan.transition(id).ignores())
            .collect();
        let domains: BTreeMap<StateId, &Operations> = acting
            .iter()
            .filter_map(|&id| {
                Some((
                    self.plan.transition(id).domain()?,
                    &self.plan.operations[id],
                ))
            })
            .collect();
        let regions: BTreeSet<_> = domains
            .keys()
            .map(|&domain| self.tree[domain].region)
            .collect();
        let nexts = regions.into_iter().map(|region| {
            let next = format_ident!("next_{}", region.0);
            let ty = &self.names.enums[region];
            quote!(let mut #next = ::core::option::Option::<#ty>::None;)
        });
        let by_domain = |list: &dyn Fn(&Operations) -> &[Operation], order: TokenStream| {
            let arms = domains
                .iter()
                .filter(|(_, operations)| !list(operations).is_empty())
                .map(|(domain, operations)| {
                    let scope = number(domain.0);
                    let operations = self.operations(list(operations), &quote!());
                    quote!(#scope => { #operations })
                });
            let arms: Vec<TokenStream> = arms.collect();
            (!arms.is_empty()).then(
                || quote!(for scope in picks.scopes() #order { match scope { #(#arms)* _ => {} } }),
            )
        };
        let exits = by_domain(&|operations| &operations.exits, quote!(.rev()));
        let entries = by_domain(&|operations| &operations.entries, quote!());
        let binds_payload = acting.iter().any(|&id| self.bound_payload(id).is_some());
        let payload =
            binds_payload.then(|| quote!(let mut event = ::core::option::Option::Some(event);));
        let bodies = acting.iter().map(|&id| self.body_arm(id));
        let changes = acting.iter().filter_map(|&id| self.change_arm(id));
        quote! {
            let mut picks: #report = __sm::Report::nothing();
            #memos
            for leaf in #runtime::Machine::active(&*machine) {
                match leaf { #(#picks)* _ => {} }
            }
            if picks.is_empty() {
                return picks;
            }
            picks.drop_conflicts();
            #exits #payload #(#nexts)*
            for transition in picks.transitions() {
                match transition { #(#bodies)* _ => {} }
            }
            for transition in picks.transitions() {
                match transition { #(#changes)* _ => {} }
            }
            #entries
            picks
        }
    }

    fn pick(&self, arm: &Arm) -> TokenStream {
        let transition = self.plan.transition(arm.id);
        let mut test = self.test(transition);
        // Only the guard's answer is kept: each alternative tests the payload for itself.
        if let Some(payload) = transition.payload {
            let pattern = self.pattern(payload);
            let guard = test.unwrap_or_else(|| quote!(true));
            // A match guard sees the payload by value, and as the arm never runs, nothing moves.
            test = Some(quote!({
                let mut passes = false;
                match event {
                    #pattern if { passes = #guard; false } => __sm::matched_before(),
                    _ => {}
                }
                passes
            }));
        }
        let (leaves, guard) = self.arm_head(&arm.leaves, test);
        let lint_levels = &self.model.rules[transition.rule].attrs.lint_levels;
        if transition.ignores() {
            return quote!(#(#lint_levels)* #leaves #guard => {});
        }
        let scope = transition.scope(self.tree);
        let [rule, id, start, end] =
            [transition.rule.0, arm.id.0, scope.start.0, scope.end.0].map(number);
        quote!(#(#lint_levels)* #leaves #guard => picks.add(leaf, #rule, #id, #start..#end),)
    }

    fn bound_payload(&self, id: TransitionId) -> Option<PatternId> {
        let binds = |&payload: &PatternId| {
            self.model.patterns[payload]
                .parts
                .iter()
                .any(|part| !part.bindings.is_empty())
        };
        self.plan.transition(id).payload.filter(binds)
    }

    fn bind_payload(&self, id: TransitionId) -> Option<TokenStream> {
        let payload = self.bound_payload(id)?;
        let pattern = self.pattern(payload);
        if !self.plan.payload_sharers.contains(&id) {
            return Some(
                quote!(let ::core::option::Option::Some(#pattern) = event.take() else { __sm::changed_since_it_matched() };),
            );
        }
        let written = &self.model.patterns[payload];
        let shape = self.event_shape(written.event?);
        let (whole, fields) = shape.bind("field");
        let span = shown_at(&written.name);
        let clone_of = |field: &Ident| {
            let field = respanned(field, span);
            quote_spanned!(span=> __sm::share(#field))
        };
        let copy = shape.with(&fields.iter().map(clone_of).collect::<Vec<_>>());
        Some(quote! {
            let ::core::option::Option::Some(#whole) = &event else { __sm::matched_before() };
            let #pattern = (#copy) else { __sm::changed_since_it_matched() };
        })
    }

    fn body_arm(&self, id: TransitionId) -> TokenStream {
        let transition = self.plan.transition(id);
        let payload = self.bind_payload(id);
        let value = self.body(transition, None);
        let lint_levels = &self.model.rules[transition.rule].attrs.lint_levels;
        let id = number(id.0);
        let Some(domain) = transition.domain() else {
            return quote!(#(#lint_levels)* #id => { #payload #value; });
        };
        let next = format_ident!("next_{}", self.tree[domain].region.0);
        quote!(#(#lint_levels)* #id => { #payload #next = ::core::option::Option::Some(#value); })
    }

    fn change_arm(&self, id: TransitionId) -> Option<TokenStream> {
        let transition = self.plan.transition(id);
        let next = format_ident!("next_{}", self.tree[transition.domain()?].region.0);
        let changes = self.operations(&self.plan.operations[id].changes, &quote!(value));
        let target = self.model.rules[transition.rule].targets()[0].state;
        let mut reached = self.id(target);
        if !self.tree[target].is_leaf() {
            reached = quote!(__sm::leaf_in(machine, #reached));
        }
        let id = number(id.0);
        Some(
            quote!(#id => if let ::core::option::Option::Some(value) = #next.take() {
                #changes
                picks.arrive(transition, #reached);
            }),
        )
    }
}
