//! What decides whether a transition is taken: its patterns, its guard and its `try`.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::emitter::Emitter;
use super::names::number;
use super::scope::Scope;
use crate::index::{PatternId, TransitionId};
use crate::lists::Collect;
use crate::model::{Condition, Guard, Refutability};
use crate::rust::may_jump;
use crate::transition::Transition;

/// Each name once.
pub fn distinct<'n>(names: impl Iterator<Item = &'n Ident>) -> Vec<&'n Ident> {
    let mut by_word = BTreeMap::new();
    for name in names {
        by_word.insert(name.to_string(), name);
    }
    by_word.into_values().collect_vec()
}

/// Whether the event matches and the test passes. The test sees the payload by value, as a match
/// guard does, but the arm is never reached, so nothing moves.
pub fn matching(
    event: &TokenStream,
    pattern: &TokenStream,
    test: Option<TokenStream>,
) -> TokenStream {
    let test = test.unwrap_or_else(|| quote!(true));
    quote!(('test: { match #event { #pattern if break 'test (#test) => {} _ => {} } false }))
}

impl<'a> Emitter<'a> {
    pub fn is_conditional(&self, transition: &Transition) -> bool {
        self.plan
            .trusting(Refutability::Irrefutable)
            .is_conditional(transition)
    }

    /// The pattern for the event, if it says more than the event's name.
    pub fn event_pattern(&self, transition: &Transition) -> Option<TokenStream> {
        let payload = transition.payload.map(|payload| self.pattern(payload));
        match (&transition.whole, payload) {
            (Some(whole), Some(payload)) => Some(quote!(#whole @ #payload)),
            (Some(whole), None) => Some(quote!(#whole)),
            (None, payload) => payload,
        }
    }

    /// Binds what the code after the guard needs of an event that has matched.
    pub fn bind_event(&self, transition: &Transition, event: &TokenStream) -> Option<TokenStream> {
        let rule = &self.model.rules[transition.rule];
        let is_read = |name: &Ident| rule.reads_after_guard(name);
        let whole = transition.whole.as_ref().filter(|whole| is_read(whole));
        let reads_fields = |&payload: &PatternId| self.bindings(payload).any(is_read);
        // The whole and its fields cannot both be moved, so fields that only the guard reads stay unbound.
        let payload = transition
            .payload
            .filter(|payload| whole.is_none() || reads_fields(payload));
        let pattern = match (whole, payload.map(|payload| self.pattern(payload))) {
            (Some(whole), Some(payload)) => quote!(#whole @ #payload),
            (Some(whole), None) => quote!(#whole),
            // What stays unbound stays in the event, where the guard's `let`s may have borrowed it.
            (None, _) if !self.tree.has_regions() && !self.guard_lets(transition).is_empty() => {
                self.pattern_with(payload?, &|part| part.bindings.iter().any(is_read))
            }
            (None, payload) => payload?,
        };
        Some(quote!(let #pattern = (#event) else { __sm::changed_since_it_matched() };))
    }

    /// Whether a round picks the transition, with the payload in scope.
    pub fn test(&self, transition: &'a Transition) -> Option<TokenStream> {
        self.noted_test(transition, self.plain_test(transition))
    }

    fn plain_test(&self, transition: &'a Transition) -> Option<TokenStream> {
        let mut test = if self.has_impl_in_guard(transition) {
            Some(self.noted_guard(transition, self.call_passes(transition)))
        } else {
            self.source_and_guard(transition, true)
        };
        if let Some(memo) = self.memo(transition) {
            test = Some(
                quote!((match #memo { ::core::option::Option::Some(known) => known, _ => *#memo.insert(#test) })),
            );
        }
        let Some(attempt) = self
            .plan
            .attempt_of(transition.rule)
            .filter(|_| transition.may_be_skipped)
        else {
            return test;
        };
        let attempt = number(attempt);
        let test = test.into_iter();
        Some(quote!((queue.may_try(#attempt) #(&& #test)*)))
    }

    /// The same, with the payload still in `event`, where it stays.
    pub fn test_in_place(&self, transition: &'a Transition) -> Option<TokenStream> {
        let test = self.test(transition);
        match self.event_pattern(transition) {
            Some(pattern) => Some(matching(&quote!(event), &pattern, test)),
            None => test,
        }
    }

    /// Whether the state's pattern matches and the guard holds. If it `binds`, what the guard's
    /// `let`s bind is kept for the rest of the rule.
    pub fn source_and_guard(&self, transition: &'a Transition, binds: bool) -> Option<TokenStream> {
        let guard = self.model.rules[transition.rule].guard.as_ref();
        if guard.is_none() && self.model.patterns[transition.source].parts.is_empty() {
            return None;
        }
        let locals = self.locals(guard.map(|guard| &guard.code));
        let data = guard.map(|guard| self.read_data(&self.scope(transition), &guard.code.names));
        let holds = match guard {
            None => quote!(true),
            Some(guard) if guard.bindings.is_some() => self.let_chain(transition, guard, binds),
            Some(guard) => self.condition(&guard.condition),
        };
        let holds = if binds {
            self.noted_guard(transition, holds)
        } else {
            holds
        };
        let test = self.reading_fields(&[transition.source], holds, &quote!(false));
        Some(quote!({ #locals #data #test }))
    }

    fn let_chain(&self, transition: &'a Transition, guard: &Guard, binds: bool) -> TokenStream {
        let links = match &guard.condition {
            Condition::All(links) => links.as_slice(),
            other => std::slice::from_ref(other),
        };
        let links = links.iter().map(|link| self.condition(link));
        let kept = if binds {
            self.guard_lets(transition)
        } else {
            Vec::new()
        };
        let mut found = quote!(match () {
            () if #(#links)&&* => ::core::option::Option::Some((#(#kept,)*)),
            _ => ::core::option::Option::None,
        });
        if may_jump(&guard.code.tokens.clone().into_iter().collect_vec()) {
            found = self
                .setting()
                .contain_as(&quote!(::core::option::Option<_>), &found);
        }
        if kept.is_empty() {
            return quote!((#found).is_some());
        }
        let bound = self.local_of_guard("bound", transition);
        quote!({ #bound = #found; #bound.is_some() })
    }

    /// What the guard binds and later code reads. The rest may borrow the context or the state.
    pub fn guard_lets(&self, transition: &Transition) -> Vec<&'a Ident> {
        let rule = &self.model.rules[transition.rule];
        let bindings = rule
            .guard
            .iter()
            .flat_map(|guard| guard.bindings.iter().flatten());
        distinct(bindings.filter(|name| rule.reads_after_guard(name)))
    }

    fn local_of_guard(&self, family: &str, transition: &Transition) -> Ident {
        let (rule, source) = self.plan.guard_key(transition);
        let source = source.map(|source| format!("_{}", source.0));
        format_ident!("{family}_{}{}", rule.0, source.unwrap_or_default())
    }

    /// With regions, several leaves may ask one guard. This local lets it run once.
    fn memo(&self, transition: &Transition) -> Option<Ident> {
        (self.tree.has_regions() && transition.has_guard)
            .then(|| self.local_of_guard("guard", transition))
    }

    /// Declares the locals that the tests of these transitions use.
    pub fn guard_locals(&self, ids: impl Iterator<Item = TransitionId>) -> TokenStream {
        let mut memos = BTreeSet::new();
        let mut bounds = BTreeSet::new();
        for transition in ids
            .map(|id| self.plan.transition(id))
            .filter(|it| it.has_guard)
        {
            memos.extend(self.memo(transition));
            if !self.guard_lets(transition).is_empty() {
                bounds.insert(self.local_of_guard("bound", transition));
            }
        }
        let (memos, bounds) = (memos.iter(), bounds.iter());
        quote! {
            #(let mut #memos = ::core::option::Option::<bool>::None;)*
            #(let mut #bounds = ::core::option::Option::None;)*
        }
    }

    /// The scope of the code after the guard and the `try`.
    pub fn later_scope(&self, transition: &'a Transition) -> Scope<'a> {
        let attempt = &self.model.rules[transition.rule].attempt;
        let mut lets = self.guard_lets(transition);
        lets.extend(attempt.iter().flat_map(|attempt| &attempt.bindings));
        Scope {
            lets,
            ..self.scope(transition)
        }
    }

    /// Binds the names of the guard's `let`s, and runs the `try`. If that fails, the function returns `nothing`.
    pub fn preamble(&self, transition: &'a Transition, nothing: &TokenStream) -> TokenStream {
        let lets = self.guard_lets(transition);
        let mut preamble = TokenStream::new();
        if !lets.is_empty() {
            let bound = self.local_of_guard("bound", transition);
            preamble = quote!(let ::core::option::Option::Some((#(mut #lets,)*)) = #bound.take() else { __sm::matched_before() };);
        }
        let attempt = self.model.rules[transition.rule].attempt.as_ref();
        let Some((attempt, position)) = attempt.zip(self.plan.attempt_of(transition.rule)) else {
            return preamble;
        };
        let position = number(position);
        let error = &self.calls.error;
        let locals = self.locals([&attempt.code]);
        let fields = self.lend(
            &Scope {
                lets,
                ..self.scope(transition)
            },
            &attempt.code.names,
        );
        let bindings = distinct(attempt.bindings.iter());
        let code = &attempt.code.tokens;
        let code = quote!({ #code; ::core::result::Result::Ok((#(#bindings,)*)) });
        let result = self
            .setting()
            .contain_as(&quote!(::core::result::Result<_, #error>), &code);
        let rule = number(transition.rule.0);
        let fails_again = self.probe(|| quote!(fails(#rule, ::core::option::Option::None)));
        let fails =
            self.probe(|| quote!(fails(#rule, __sm::inspect::Maybe::<#error>(&error).debug())));
        quote! {
            #preamble
            if queue.has_failed(#position) { #fails_again return #nothing; }
            let (#(mut #bindings,)*) = match { #locals #fields #result } {
                ::core::result::Result::Ok(bindings) => bindings,
                ::core::result::Result::Err(error) => { #fails queue.fail(#position, error); return #nothing; }
            };
        }
    }
}
