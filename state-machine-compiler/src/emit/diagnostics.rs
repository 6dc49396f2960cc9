//! Errors, warnings, and the questions about patterns that only rustc can answer.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::emitter::{Emitter, generic_function};
use super::names::respanned;
use crate::index::PatternId;
use crate::lists::Collect;
use crate::mistake::{Level, Mistake};
use crate::proof::Premise;

pub fn report(mistake: &Mistake) -> TokenStream {
    if mistake.level == Level::Error {
        return mistake.place.error(mistake.message()).to_compile_error();
    }
    // A deprecation is the one warning that a macro can give. At this level `-D warnings` leaves it a warning.
    let note = format!(
        "\n{}\nto silence this, write `#[allow(state_machine::{})]` in the table",
        mistake.message(),
        mistake.kind
    );
    let declared = Ident::new(mistake.kind, Span::call_site());
    let used = respanned(&declared, mistake.place.start);
    let level = quote_spanned!(Span::call_site().located_at(mistake.place.start)=> #[warn(warnings, deprecated)]);
    quote! {
        #level
        const _: () = {
            #[deprecated(note = #note)]
            #[allow(non_upper_case_globals)]
            const #declared: () = ();
            #used
        };
    }
}

impl Emitter<'_> {
    /// Code that compiles only if the patterns are what the checks took them for.
    pub fn confirmations(&self, premises: &[Premise]) -> TokenStream {
        let model = self.model;
        let fallthroughs = self.plan.fallthroughs.iter().map(|later| {
            let reason = format!(
                "this rule never fires: `{}` always wins, since `{}` cannot fail\nremove it, move it up, or give the earlier rule a guard",
                model.outline(later.winner),
                model.patterns[later.earlier].text
            );
            self.can_fail(later.earlier, model.rules[later.rule].head.start, &reason)
        });
        let premises = premises.iter().map(|premise| match premise {
            Premise::IsBinding(name) => {
                quote!(const _: () = { let #name = __sm::AClaimAssumesThisIsABinding; };)
            }
            // It has to stand where a generic machine's parameters are in scope.
            Premise::FinishesAlone(..) => TokenStream::new(),
            Premise::CannotFail(pattern) => self.cannot_fail(*pattern),
            Premise::CanFail(pattern, claim) => {
                let claim = &model.claims[*claim];
                let reason = format!(
                    "the claim `{}` does not hold: it needs `{}` to fail, which it cannot",
                    claim.text, model.patterns[*pattern].text
                );
                self.can_fail(*pattern, claim.place.start, &reason)
            }
        });
        fallthroughs.chain(premises).collect_tokens()
    }

    /// The type that a pattern is matched against.
    fn matched_type(&self, pattern: PatternId) -> TokenStream {
        let pattern = &self.model.patterns[pattern];
        let state = pattern
            .state
            .map(|state| self.enum_of(state))
            .map(|name| quote!(&#name));
        let event = pattern.event.map(|event| self.event_enum_of(event));
        quote!(#state #event)
    }

    /// A function of a value that the pattern is matched against. Only rustc ever looks at it.
    fn on_matched(
        &self,
        pattern: PatternId,
        value: &Ident,
        ty: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let pattern = &self.model.patterns[pattern];
        let state = pattern.state.map(|state| self.enum_of(state));
        let matched = state.or(pattern.event.map(|event| self.event_enum_of(event)));
        let parameters = matched.map(|it| it.parameters.clone()).unwrap_or_default();
        generic_function(
            &parameters,
            &format_ident!("confirm"),
            &quote!((#value: #ty)),
            body,
        )
    }

    fn can_fail(&self, id: PatternId, span: Span, reason: &str) -> TokenStream {
        let ty = self.matched_type(id);
        let pattern = self.pattern(id);
        let variant = self.pattern_path(id).into_iter().map(|mut token| {
            token.set_span(span);
            token
        });
        let rest = quote_spanned!(span=> #(#variant)* { .. });
        let body = quote!(match value { #pattern => {} #[deny(unreachable_patterns, reason = #reason)] #rest => {} _ => {} });
        let function = self.on_matched(id, &format_ident!("value"), &ty, &body);
        quote!(const _: () = { #function };)
    }

    fn cannot_fail(&self, id: PatternId) -> TokenStream {
        let written = &self.model.patterns[id];
        let states = written
            .state
            .iter()
            .flat_map(|&state| &self.tree.regions[self.tree[state].region].variants);
        let states = states
            .filter(|&&state| Some(state) != written.state)
            .map(|&state| self.variant(state));
        let is_sibling = |&other: &_| {
            written.event.is_some_and(|event| {
                other != event && self.event_enum_of(other).name == self.event_enum_of(event).name
            })
        };
        let others = states.chain(
            self.model
                .events
                .ids()
                .filter(is_sibling)
                .map(|event| self.event(event)),
        );
        let ty = self.matched_type(id);
        let pattern = self.pattern(id);
        let value = Ident::new("value", written.name.span());
        let others = others.collect_vec();
        let others = (!others.is_empty())
            .then(|| quote!(AClaimAssumesThisCannotFail(#(#others { .. })|*) => {}));
        // Rustc's error shows the wrapper's name. With a last arm from elsewhere, it suggests no
        // arm to paste into the table.
        let span = written.name.span();
        let wrapper = quote_spanned!(span=> struct AClaimAssumesThisCannotFail<T>(T););
        let last = quote_spanned!(span=> _ if false => {});
        let body =
            quote!(match #value { AClaimAssumesThisCannotFail(#pattern) => {} #others #last });
        let function =
            self.on_matched(id, &value, &quote!(AClaimAssumesThisCannotFail<#ty>), &body);
        quote!(const _: () = { #wrapper #function };)
    }
}
