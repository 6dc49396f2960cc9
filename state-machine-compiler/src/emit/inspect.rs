//! What the feature `inspect` adds, for `explain` and for traces. Without it, all here is empty.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

use super::calls::Calls;
use super::derives::where_possible;
use super::emitter::Emitter;
use super::names::{Names, number, shown_at};
use crate::index::StateId;
use crate::lists::Collect;
use crate::transition::{Effect, Transition, Trigger};

/// The flags of `Questions::transitions` in the runtime.
const IS_TESTED: u8 = 1;
const IS_OWN_TARGET: u8 = 2;

impl Emitter<'_> {
    /// A call on the probe, which notes something for a trace.
    pub fn probe(&self, call: impl FnOnce() -> TokenStream) -> Option<TokenStream> {
        let call = self.inspects.then(call)?;
        Some(quote!(queue.probe.#call;))
    }

    fn is_tested(&self, transition: &Transition) -> bool {
        self.is_conditional(transition) || transition.may_be_skipped
    }

    pub fn number_of(&self, transition: &Transition) -> Literal {
        let position = self.plan.table.transitions.element_offset(transition);
        number(position.expect("every transition is in the plan"))
    }

    /// The guard, after a note that it runs.
    pub fn noted_guard(&self, transition: &Transition, guard: TokenStream) -> TokenStream {
        if !self.inspects || !transition.has_guard {
            return guard;
        }
        let id = self.number_of(transition);
        let rule = number(transition.rule.0);
        quote!({ queue.probe.asks(#id, #rule); #guard })
    }

    /// A transition's whole test, and then a note that it has passed.
    pub fn noted_test(
        &self,
        transition: &Transition,
        test: Option<TokenStream>,
    ) -> Option<TokenStream> {
        if !self.inspects || !self.is_tested(transition) {
            return test;
        }
        let id = self.number_of(transition);
        let test = test.into_iter();
        Some(quote!((#(#test &&)* queue.probe.picks(#id))))
    }

    pub fn chart_with_vars(&self, chart: TokenStream) -> TokenStream {
        if !self.inspects || self.model.vars.is_empty() {
            return chart;
        }
        let names = self
            .model
            .vars
            .iter()
            .map(|var| syn::ext::IdentExt::unraw(&var.name).to_string());
        quote!(__sm::inspect::with_vars(#chart, &[#(#names),*]))
    }

    /// The items of `Storage`.
    pub fn inspect_storage(&self) -> Option<TokenStream> {
        let questions = self.inspects.then(|| self.questions())?;
        let takes_context = self.model.header.context.is_some();
        let is_async = self.calls.is_async;
        let vars = self.model.vars.iter().map(|var| {
            let name = &var.name;
            if var.is_bool() {
                quote!(visit(__sm::inspect::Value::Bool(machine.vars.#name));)
            } else {
                quote!(visit(__sm::inspect::int(machine.vars.#name));)
            }
        });
        let inner = self.tree.holders().map(|holder| {
            let if_held = self.if_held(holder);
            let held = self.held_type(holder);
            let index = number(holder.0 - 1);
            quote!(if #if_held { visit(#index, #held::held_subject(inner)); })
        });
        Some(quote! {
            type Style = __sm::inspect::CallStyle<#takes_context, #is_async>;
            const QUESTIONS: __sm::inspect::Questions = #questions;
            fn visit_vars(machine: &Self, visit: &mut dyn ::core::ops::FnMut(__sm::inspect::Value)) { #(#vars)* }
            fn visit_inner(machine: &Self, visit: &mut dyn ::core::ops::FnMut(usize, &dyn __sm::inspect::Subject)) { #(#inner)* }
        })
    }

    fn questions(&self) -> TokenStream {
        let table = &self.plan.table;
        let names = self.model.events.iter().map(|event| {
            if event.is_rest {
                "_".to_owned()
            } else {
                event.variant.name.to_string()
            }
        });
        let mut timers = vec![number(0); table.timers.len()];
        let mut dones = Vec::new();
        for (question, trigger) in table.triggers.with_ids() {
            let question = number(question.0);
            match trigger {
                Trigger::Timer(timer) => timers[timer.0] = question,
                Trigger::Done(state) => {
                    let state = number(state.0 - 1);
                    dones.push(quote!((#state, #question)));
                }
                _ => {}
            }
        }
        let flags = table.transitions.iter().map(|transition| {
            let is_own_target = matches!(transition.effect, Effect::OwnTarget { .. });
            u8::from(self.is_tested(transition)) * IS_TESTED
                + u8::from(is_own_target) * IS_OWN_TARGET
        });
        let flags = Literal::byte_string(&flags.collect_vec());
        quote!(__sm::inspect::Questions {
            event_names: &[#(#names),*],
            timers: &[#(#timers),*],
            dones: &[#(#dones),*],
            transitions: #flags,
        })
    }

    /// The items of `Events`.
    pub fn inspect_events(&self) -> Option<TokenStream> {
        let debug = self
            .inspects
            .then(|| quote!(::core::option::Option<&dyn ::core::fmt::Debug>))?;
        let internal = self
            .model
            .events
            .with_ids()
            .filter(|(_, event)| event.is_internal);
        let columns = internal.map(|(event, _)| {
            let variant = self.event(event);
            let column = number(event.0);
            quote!(#variant { .. } => #column,)
        });
        Some(quote! {
            fn debug_event(event: &Self::Event) -> #debug { __sm::inspect::Maybe(event).debug() }
            fn describe_internal(event: &Self::Internal) -> (usize, #debug) {
                (match *event { #(#columns)* }, __sm::inspect::Maybe(event).debug())
            }
        })
    }

    /// `Debug` for the events that only `then` can raise, which nothing else prints.
    pub fn internal_debug(&self) -> Option<TokenStream> {
        let Names { internal, .. } = &self.names;
        let events = self
            .model
            .events
            .with_ids()
            .filter(|(_, event)| event.is_internal);
        let shapes = events
            .map(|(event, _)| self.event_shape(event))
            .collect_vec();
        (self.inspects && !shapes.is_empty()).then(|| where_possible(internal, &shapes, &["Debug"]))
    }

    /// The last argument of an order to the machine of this state.
    pub fn inner_probe(&self, holder: StateId) -> Option<TokenStream> {
        let index = number(holder.0 - 1);
        self.inspects.then(|| quote!(queue.probe.inner(#index)))
    }

    /// Adds each inner machine to the local `survey`.
    fn survey_inner(&self) -> TokenStream {
        let calls = self.tree.holders().map(|holder| {
            let span = shown_at(&self.tree[holder].ident);
            let lent = self.lent_context(holder);
            let explanation = if self.calls.is_async {
                quote_spanned!(span=> { use __sm::held::Awaited as _; inner.__explain(&mut #lent).await })
            } else {
                quote_spanned!(span=> __sm::held::Held::held_explain(inner, &mut #lent))
            };
            let if_held = self.if_held(holder);
            let index = number(holder.0 - 1);
            quote!(if #if_held { survey.add_inner(#index, #explanation); })
        });
        calls.collect_tokens()
    }

    /// The function of the engine.
    pub fn explain_inner(&self) -> Option<TokenStream> {
        let holds_machines = self.tree.holders().next().is_some();
        let calls =
            (self.inspects && self.needs_method(holds_machines)).then(|| self.survey_inner())?;
        let Calls {
            asyncness,
            context,
            context_type,
            ..
        } = &self.calls;
        let machine = &self.names.machine;
        Some(quote! {
            #asyncness fn explain_inner(machine: &#machine, #context: &mut #context_type, survey: &mut __sm::inspect::Survey) {
                #calls
            }
        })
    }

    /// What a blocking machine gets from the runtime's blanket impls.
    pub fn inspect_async(&self) -> Option<TokenStream> {
        let Calls {
            generics,
            where_clause,
            method,
            lifetime,
            context_type,
            failure,
            is_async,
            ..
        } = &self.calls;
        if !self.inspects || !is_async {
            return None;
        }
        let Names {
            runtime, machine, ..
        } = &self.names;
        let head = method.declared();
        let clause = method.clause();
        let engine = quote!(__Step::<Self, #context_type, #failure, __sm::Unobserved>);
        let methods = self.implement(None, &quote! {
            /// Why it is where it is: its states, variables and timers, and its guards' values now.
            pub async fn explain #head (&self, context: &mut #context_type) -> #runtime::inspect::Explanation #clause {
                self.__explain(context).await
            }

            #[doc(hidden)]
            pub async fn __explain #head (&self, context: &mut #context_type) -> #runtime::inspect::Explanation #clause {
                let mut survey = __sm::inspect::Survey::new(self);
                while let ::core::option::Option::Some(transition) = survey.next_transition() {
                    survey.hear(#engine::passes(transition, ::core::option::Option::None, self, context).await);
                }
                #engine::explain_inner(self, context, &mut survey).await;
                survey.end()
            }
        });
        Some(quote! {
            #methods
            impl #generics __sm::inspect::AsyncCalls<#lifetime, #context_type, #failure> for #machine #where_clause {
                __sm::inspect::traced_calls!(__Step, #context_type, #failure, [async] [.await]);
            }
        })
    }
}
