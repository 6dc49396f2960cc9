//! What `Ask` reads: a table of the candidates, and a function that tests one of them.
//!
//! So most guards stand in the generated code twice, and the rules' other code only once.

use std::collections::BTreeMap;

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::quote;

use super::calls::Calls;
use super::emitter::Emitter;
use super::guards::matching;
use super::names::{Names, number};
use super::scope::is_among;
use crate::id_set::IdSet;
use crate::index::TransitionId;
use crate::lists::Collect;
use crate::model::Refutability;
use crate::packing;
use crate::plan::Request;
use crate::rust::{is_word, regrouped};
use crate::transition::{Transition, Trigger};

/// The event is only lent, and a guard could not write through a `ref mut` anyway.
fn without_ref_mut(pattern: TokenStream) -> TokenStream {
    let mut out: Vec<TokenTree> = Vec::new();
    for token in pattern {
        match &token {
            TokenTree::Group(group) => {
                out.push(regrouped(group, without_ref_mut(group.stream())).into());
            }
            _ if is_word(Some(&token), "mut") && is_word(out.last(), "ref") => {}
            _ => out.push(token),
        }
    }
    out.into_iter().collect_tokens()
}

impl<'a> Emitter<'a> {
    /// The constants of `Storage`, and the function of the engine.
    pub fn answers(&self) -> (TokenStream, Option<TokenStream>) {
        let plan = self.plan;
        let first_change = plan.table.triggers.len();
        let triggers = plan.table.triggers.with_ids();
        let triggers = triggers.filter(|(_, trigger)| !matches!(trigger, Trigger::Change(_)));
        // A trace also names the rule that ignored an event, which dispatch leaves out.
        let by_trigger = triggers.flat_map(|(trigger, _)| {
            let ids = if self.inspects {
                plan.table.on[trigger].clone()
            } else {
                plan.tried(trigger).collect_vec()
            };
            ids.into_iter().map(move |id| (trigger.0, id))
        });
        let by_request = plan.routes.iter().flat_map(|(asked, routes)| {
            let by_id = routes.iter().filter(|route| {
                route.lacking.is_none() && matches!(route.request, Request::Id | Request::Leaf)
            });
            by_id.map(move |route| (first_change + asked.0 - 1, route.transition))
        });

        let mut rows = Vec::new();
        let mut asked = IdSet::new();
        for (question, id) in by_trigger.chain(by_request) {
            let transition = plan.transition(id);
            let rule = 2 * transition.rule.0 + usize::from(!transition.ignores());
            let live = plan.dispatch.live[id].ranges();
            rows.extend(
                live.iter()
                    .map(|leaves| [question, leaves.start.0, leaves.end.0, id.0, rule]),
            );
            asked.extend((!live.is_empty() && self.is_conditional(transition)).then_some(id));
        }
        let mut conditional: BTreeMap<_, Vec<TransitionId>> = BTreeMap::new();
        for (id, transition) in plan.table.transitions.with_ids() {
            let is_live = !plan.dispatch.live[id].is_empty();
            if asked.contains(id) || (is_live && self.has_impl_in_guard(transition)) {
                let same_test = (transition.rule, transition.source, transition.cause);
                conditional.entry(same_test).or_default().push(id);
            }
        }
        let rows = Literal::byte_string(&packing::rows(&rows));
        let first_change = number(first_change);
        let passes = self
            .needs_method(!conditional.is_empty())
            .then(|| self.passes(conditional.into_values()));
        let constants = quote! {
            const CANDIDATES: &'static [u8] = #rows;
            const FIRST_CHANGE: usize = #first_change;
        };
        (constants, passes)
    }

    /// An `impl` cannot stand twice, so dispatch calls the copy of such a guard that `Ask` uses. That
    /// copy takes no `internal` event and gives back no `let`s, and so those guards are left out.
    pub fn has_impl_in_guard(&self, transition: &Transition) -> bool {
        let guard = self.model.rules[transition.rule].guard.as_ref();
        let is_internal = match self.plan.table.triggers[transition.trigger] {
            Trigger::Event(event) => self.model.events[event].is_internal,
            _ => false,
        };
        guard.is_some_and(|guard| {
            guard.code.names.contains("impl") && guard.bindings.is_none() && !is_internal
        })
    }

    pub fn call_passes(&self, transition: &Transition) -> TokenStream {
        let Calls {
            context,
            engine,
            wait,
            ..
        } = &self.calls;
        let id = self.number_of(transition);
        let event = if let Trigger::Event(_) = self.plan.table.triggers[transition.trigger] {
            quote!(::core::option::Option::Some(&event))
        } else {
            quote!(::core::option::Option::None)
        };
        quote!((<#engine>::passes(#id, #event, machine, #context) #wait == ::core::option::Option::Some(true)))
    }

    /// The transitions of each list have the same test.
    fn passes(&self, conditional: impl Iterator<Item = Vec<TransitionId>>) -> TokenStream {
        let arms = conditional.map(|ids| {
            let transition = self.plan.transition(ids[0]);
            let lint_levels = &self.model.rules[transition.rule].attrs.lint_levels;
            let ids = ids.iter().map(|id| number(id.0));
            let answer = self.answer_of(transition);
            quote!(#(#lint_levels)* #(#ids)|* => #answer,)
        });
        let Calls {
            asyncness,
            context,
            context_type,
            ..
        } = &self.calls;
        let Names { event, machine, .. } = &self.names;
        quote! {
            #asyncness fn passes(
                transition: usize,
                event: ::core::option::Option<&#event>,
                machine: &#machine,
                #context: &mut #context_type,
            ) -> ::core::option::Option<bool> {
                ::core::option::Option::Some(match transition { #(#arms)* _ => true })
            }
        }
    }

    fn answer_of(&self, transition: &'a Transition) -> TokenStream {
        let guard = self.model.rules[transition.rule].guard.as_ref();
        let is_read = |name| guard.is_some_and(|guard| is_among(name, &guard.code.names));
        let reads_event = self.scope(transition).outer.into_iter().any(is_read);
        let needs_event = reads_event
            || self
                .plan
                .trusting(Refutability::Irrefutable)
                .tests_payload(transition);
        let test = self.source_and_guard(transition, false);
        let Some(pattern) = self.event_pattern(transition).filter(|_| needs_event) else {
            return test.unwrap_or_else(|| quote!(true));
        };
        let event = transition
            .payload
            .and_then(|payload| self.model.patterns[payload].event);
        let is_internal = event.is_some_and(|event| self.model.events[event].is_internal);
        if self.inspects && !reads_event {
            // `explain` has no event, and still wants the guard's value.
            let matches =
                (!is_internal).then(|| matching(&quote!(*event), &without_ref_mut(pattern), None));
            let matches = matches.map(|it| quote!((match event { ::core::option::Option::Some(event) => #it, _ => true })));
            let tests = matches.into_iter().chain(test);
            return quote!(true #(&& #tests)*);
        }
        if is_internal {
            return quote!(return ::core::option::Option::None);
        }
        matching(&quote!(*event?), &without_ref_mut(pattern), test)
    }
}
