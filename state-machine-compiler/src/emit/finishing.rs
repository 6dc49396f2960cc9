//! Has rustc confirm that the inner machines which a table waits for can finish.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::emitter::Emitter;
use crate::index::StateId;
use crate::lists::Collect;
use crate::proof::Premise;
use crate::unprompted::needs_events_to_finish;

impl Emitter<'_> {
    /// The constant of `Storage`, unless it is false.
    pub fn needs_events(&self) -> Option<TokenStream> {
        let all_need = self.all_need_events(&needs_events_to_finish(self.plan)?);
        Some(quote!(const NEEDS_EVENTS: bool = #all_need;))
    }

    fn all_need_events(&self, holders: &[StateId]) -> TokenStream {
        let held = holders.iter().map(|&holder| self.held_type(holder));
        quote!((true #(&& #held::HELD_NEEDS_EVENTS)*))
    }

    /// If a machine's type is generic, rustc can tell only once the parameters are known, so those
    /// assertions stand inside a function.
    pub fn finish_assertions(&self, premises: &[Premise], of_generics: bool) -> TokenStream {
        let has_final = self.plan.awaited().map(|holder| {
            let held = self.held_type(holder);
            let (state, machine) = self.holder_and_machine(holder);
            let message = format!(
                "`{state}` is never `done`: `{machine}` has no top-level `final` state\ngive it one, or remove this rule"
            );
            (vec![holder], quote!(__sm::rows::can_finish(#held::HELD_CHART)), message)
        });
        let finishes_alone = premises.iter().filter_map(|premise| {
            let Premise::FinishesAlone(holders, claim) = premise else {
                return None;
            };
            let all_need = self.all_need_events(holders);
            let (state, machine) = self.holder_and_machine(holders[0]);
            let message = format!(
                "the claim `{}` does not hold: `{state}` is never `done`, since `{machine}` needs an event to finish and is sent none\n\
                 pass its events on, as in `{state} + Event => forward`",
                self.model.claims[*claim].text
            );
            Some((holders.clone(), quote!(!#all_need), message))
        });
        let assertions = has_final
            .chain(finishes_alone)
            .filter_map(|(holders, holds, message)| {
                let mut inner = holders.iter().flat_map(|&it| &self.tree[it].inner);
                let is_generic = inner.any(|it| self.names.machine.parameters.are_in(&it.ty));
                let span = Span::call_site().located_at(self.done_rule_span(holders[0])?);
                let assertion = quote_spanned!(span=> ::core::assert!(#holds, "{}", #message));
                (is_generic == of_generics).then(|| {
                    if is_generic {
                        quote!(const { #assertion };)
                    } else {
                        quote!(const _: () = #assertion;)
                    }
                })
            });
        assertions.collect_tokens()
    }

    fn holder_and_machine(&self, holder: StateId) -> (&str, &str) {
        let node = &self.tree[holder];
        (&node.name, node.inner.as_ref().map_or("", |it| &it.text))
    }

    fn done_rule_span(&self, holder: StateId) -> Option<Span> {
        let mut rules = self.plan.on_inner_done().map(|id| self.plan.transition(id));
        let done = rules.find(|transition| transition.from == holder)?;
        Some(self.model.rules[done.rule].causes[done.cause].place.start)
    }
}
