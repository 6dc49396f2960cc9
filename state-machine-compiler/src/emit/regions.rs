//! A round in a chart with regions, where several rules may run together.
//!
//! The code has an arm for each transition, and none for their combinations.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::emitter::{Arm, Emitter};
use super::guards::distinct;
use super::names::{number, numbered, respanned, shown_at};
use super::scope::is_among;
use crate::id_map::IdMap;
use crate::id_set::IdSet;
use crate::index::{EventId, StateId, TransitionId};
use crate::lists::Collect;
use crate::plan::{Operation, Operations};

impl Emitter<'_> {
    pub fn round_of_regions(&self, event: Option<EventId>, arms: &[Arm]) -> TokenStream {
        let report = self.report_type();
        let memos = self.guard_locals(arms.iter().map(|arm| arm.id));
        let picks = arms.iter().map(|arm| self.pick(arm));
        let acting = arms
            .iter()
            .map(|arm| arm.id)
            .filter(|&id| !self.plan.transition(id).ignores())
            .collect_vec();
        let domains: IdMap<StateId, &Operations> = acting
            .iter()
            .filter_map(|&id| {
                Some((
                    self.plan.transition(id).domain()?,
                    &self.plan.operations[id],
                ))
            })
            .collect();
        let regions: IdSet<_> = domains
            .keys()
            .map(|domain| self.tree[domain].region)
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
            let arms = arms.collect_vec();
            (!arms.is_empty()).then(
                || quote!(for scope in picks.scopes() #order { match scope { #(#arms)* _ => {} } }),
            )
        };
        let exits = by_domain(&|operations| &operations.exits, quote!(.rev()));
        let entries = by_domain(&|operations| &operations.entries, quote!());
        let binds_payload = acting.iter().any(|&id| self.binds_event(id));
        let payload =
            binds_payload.then(|| quote!(let mut event = ::core::option::Option::Some(event);));
        let (verdicts, give_verdict) = self.verdicts(event, arms);
        let attempts = self.attempt_phase(&acting);
        let given = self.given_locals(acting.iter().copied());
        let bodies = acting.iter().map(|&id| self.body_arm(id));
        let bodies = quote!(for transition in picks.transitions() { match transition { #(#bodies)* _ => {} } });
        let bodies = self.with_fallbacks(&acting, bodies);
        let changes = acting.iter().filter_map(|&id| self.change_arm(id));
        quote! {
            let mut picks: #report = __sm::Report::nothing();
            #memos #verdicts
            for leaf in __sm::active(&*machine) {
                match leaf { #(#picks)* _ => {} }
            }
            if picks.is_empty() {
                #give_verdict
                return picks;
            }
            picks.drop_conflicts();
            #payload #attempts #exits #given #(#nexts)* #bodies;
            for transition in picks.transitions() {
                match transition { #(#changes)* _ => {} }
            }
            #entries
            picks
        }
    }

    fn pick(&self, arm: &Arm) -> TokenStream {
        let transition = self.plan.transition(arm.id);
        let (leaves, guard) = self.arm_head(&arm.leaves, self.test_in_place(transition));
        let lint_levels = &self.model.rules[transition.rule].attrs.lint_levels;
        if transition.ignores() {
            let rejects = transition.rejects().then(|| quote!(is_rejected = true;));
            let defers = transition.defers().then(|| quote!(is_deferred = true;));
            return quote!(#(#lint_levels)* #leaves #guard => { #rejects #defers });
        }
        let scope = transition.scope(self.tree);
        let [rule, id, start, end] =
            [transition.rule.0, arm.id.0, scope.start.0, scope.end.0].map(number);
        quote!(#(#lint_levels)* #leaves #guard => picks.add(leaf, #rule, #id, #start..#end),)
    }

    /// The locals in which leaves note `reject` and `defer`, and what follows if no rule fires.
    fn verdicts(&self, event: Option<EventId>, arms: &[Arm]) -> (TokenStream, TokenStream) {
        let mut transitions = arms.iter().map(|arm| self.plan.transition(arm.id));
        let Some(event) = event.filter(|_| transitions.any(|it| it.rejects() || it.defers()))
        else {
            return (TokenStream::new(), TokenStream::new());
        };
        let defer = self.defer(event);
        (
            quote!(let mut is_rejected = false; let mut is_deferred = false;),
            quote!(if is_deferred { #defer } else if is_rejected { queue.reject(); }),
        )
    }

    /// The names that a rule with a `try` has to carry over the exit hooks, to its body.
    fn carried(&self, id: TransitionId) -> Option<(Ident, Vec<&Ident>)> {
        let transition = self.plan.transition(id);
        let rule = &self.model.rules[transition.rule];
        let attempt = rule.attempt.as_ref()?;
        let scope = self.later_scope(transition);
        let is_needed =
            |name: &&Ident| is_among(name, &rule.later_names) || attempt.bindings.contains(name);
        let names = scope.outer.into_iter().chain(scope.lets).filter(is_needed);
        Some((numbered("carried", id), distinct(names)))
    }

    /// Runs each `try`, before anything else of the round.
    fn attempt_phase(&self, acting: &[TransitionId]) -> Option<TokenStream> {
        let arm = |&id: &TransitionId| {
            let transition = self.plan.transition(id);
            let (local, names) = self.carried(id)?;
            let payload = self.bind_payload(id);
            let preamble = self.preamble(transition, &quote!(__sm::Report::nothing()));
            let lint_levels = &self.model.rules[transition.rule].attrs.lint_levels;
            let id = number(id.0);
            let arm = quote!(#(#lint_levels)* #id => { #payload #preamble #local = ::core::option::Option::Some((#(#names,)*)); });
            Some((local, arm))
        };
        let (locals, arms): (Vec<Ident>, Vec<TokenStream>) = acting.iter().filter_map(arm).unzip();
        (!arms.is_empty()).then(|| {
            quote! {
                #(let mut #locals = ::core::option::Option::None;)*
                for transition in picks.transitions() {
                    match transition { #(#arms)* _ => {} }
                }
            }
        })
    }

    fn binds_event(&self, id: TransitionId) -> bool {
        let transition = self.plan.transition(id);
        let rule = &self.model.rules[transition.rule];
        let mut names = self.scope(transition).outer.into_iter();
        // If nothing is taken from the event, what the guard's `let`s borrow from it stays valid.
        let lends = !self.guard_lets(transition).is_empty();
        names.any(|name| !lends || rule.reads_after_guard(name))
    }

    fn bind_payload(&self, id: TransitionId) -> Option<TokenStream> {
        let transition = Some(self.plan.transition(id)).filter(|_| self.binds_event(id))?;
        let present =
            |option: TokenStream| quote!(#option.unwrap_or_else(|| __sm::matched_before()));
        if !self.plan.payload_sharers.contains(id) {
            return self.bind_event(transition, &present(quote!(event.take())));
        }
        if let Some(whole) = &transition.whole {
            let event = present(quote!(event.as_ref()));
            let share = quote_spanned!(shown_at(whole)=> __sm::share(#event));
            return self.bind_event(transition, &share);
        }
        let payload = transition.payload?;
        let pattern = self.pattern(payload);
        let written = &self.model.patterns[payload];
        let shape = self.event_shape(written.event?);
        let (whole, fields) = shape.bind("field");
        let span = shown_at(&written.name);
        let clone_of = |field: &Ident| {
            let field = respanned(field, span);
            quote_spanned!(span=> __sm::share(#field))
        };
        let copy = shape.with(&fields.iter().map(clone_of).collect_vec());
        Some(quote! {
            let ::core::option::Option::Some(#whole) = &event else { __sm::matched_before() };
            let #pattern = (#copy) else { __sm::changed_since_it_matched() };
        })
    }

    fn body_arm(&self, id: TransitionId) -> TokenStream {
        let transition = self.plan.transition(id);
        let payload = match self.carried(id) {
            Some((local, names)) => {
                quote!(let ::core::option::Option::Some((#(mut #names,)*)) = #local.take() else { __sm::matched_before() };)
            }
            None => [
                self.bind_payload(id).unwrap_or_default(),
                self.preamble(transition, &quote!()),
            ]
            .into_iter()
            .collect_tokens(),
        };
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
