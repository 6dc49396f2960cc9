//! The machines that states hold.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::emitter::Emitter;
use super::names::{number, numbered, respanned, shown_at};
use crate::index::StateId;
use crate::lists::Collect;
use crate::mistake::Place;
use crate::model::Code;
use crate::proof::Premise;
use crate::syntax::Moment;

impl Emitter<'_> {
    /// `<Combat as Holdable>`
    pub fn held_type(&self, holder: StateId) -> TokenStream {
        let ty = self.tree[holder].inner.as_ref().map(|inner| &inner.ty);
        quote!(<#ty as __sm::held::Holdable>)
    }

    /// The state with a machine that has yet to start.
    pub fn holding_unstarted(&self, holder: StateId) -> TokenStream {
        let variant = self.variant(holder);
        let held = self.held_type(holder);
        quote!(#variant(#held::held_unstarted()))
    }

    /// The place that a state lends its machine as the context.
    pub fn lent_context(&self, holder: StateId) -> TokenStream {
        if self.model.lent_group_data(holder).is_some() {
            return quote!(__UNKNOWN);
        }
        let span = shown_at(&self.tree[holder].ident);
        let own = respanned(
            &self.calls.context,
            self.calls.context.span().located_at(span),
        );
        self.model.lent(holder).map_or_else(
            || quote_spanned!(span=> *#own),
            |lent| quote_spanned!(span=> (#lent)),
        )
    }

    /// Gives an order to the machine of a state whose region is active.
    fn command(&self, holder: StateId, order: &TokenStream) -> TokenStream {
        self.command_or_forward(holder, order, false)
    }

    fn command_or_forward(
        &self,
        holder: StateId,
        order: &TokenStream,
        is_forward: bool,
    ) -> TokenStream {
        let node = &self.tree[holder];
        let span = shown_at(&node.ident);
        let context = self.lent_context(holder);
        let probe = self.inner_probe(holder);
        let argument = probe.as_ref().map(|_| quote!(probe));
        let probe = probe.map(|probe| quote!(let probe = #probe;));
        let earlier = self.tree.holders().take_while(|&other| other != holder);
        let place = number(self.plan.attempts() + earlier.count());
        let instruction = quote_spanned!(span=> let command = queue.command(#place, #order););
        let parameters = &self.names.machine.parameters;
        let is_generic = node
            .inner
            .as_ref()
            .is_some_and(|inner| parameters.are_in(&inner.ty));
        let hear = if is_generic {
            quote_spanned!(span=> use __sm::Failure as _; queue.hear(#is_forward, (reply.0, reply.1.absorbable()));)
        } else {
            quote_spanned!(span=> queue.hear(#is_forward, reply);)
        };
        let command = if self.calls.is_async {
            quote_spanned! {span=>
                use __sm::held::Awaited as _;
                let reply = inner.__obey(command, &mut #context, #argument).await;
                #hear
            }
        } else if is_generic {
            quote_spanned!(span=> let reply = __sm::held::Held::held_obey(inner, command, &mut #context, #argument); #hear)
        } else {
            quote_spanned!(span=> __sm::held::lend_the_context_or_what_follows_with(inner, &mut #context, command, queue, #argument);)
        };
        let variant = self.variant(holder);
        let region = self.lend_region(holder);
        quote_spanned!(span=> if let #variant(inner) = #region { #probe #instruction #command })
    }

    pub fn drive_inner(&self, moment: Moment, holder: StateId) -> TokenStream {
        let layout = &self.plan.layout;
        let resumable = layout
            .data_slot(holder)
            .and(layout.stage_of(holder))
            .map(number);
        let carries_on = match (moment, resumable) {
            (Moment::Update, _) => {
                return self.command(holder, &quote!(__sm::Order::Pass(dt)));
            }
            (Moment::Enter, Some(stage)) => {
                quote!(machine.stages[#stage].take_resumed() || queue.carries_on)
            }
            (Moment::Exit, Some(_)) => quote!(true),
            (_, None) => quote!(queue.carries_on),
        };
        let orders = if moment == Moment::Enter {
            [quote!(Resume), quote!(Start)]
        } else {
            [quote!(Pause), quote!(Stop)]
        };
        let [carry_on, otherwise] = orders;
        let command = self.command(holder, &quote!(order));
        quote! {
            let order = if #carries_on { __sm::Order::#carry_on } else { __sm::Order::#otherwise };
            #command
        }
    }

    pub fn forward(&self, holder: StateId, event: &Code) -> TokenStream {
        let span = Place::of(&event.tokens).start;
        let order = Ident::new("order", Span::call_site().located_at(span));
        let event = self.setting().contained(&event.tokens);
        let command = self.command_or_forward(holder, &quote!(#order), true);
        let forward = quote!(let #order = __sm::Order::Send(#event); #command);
        if !self.tree.has_regions() {
            return forward;
        }
        // If another region's rule exits the state in this round, its machine has stopped by now.
        let holder = number(holder.0);
        quote!(if !picks.exits(#holder) { #forward })
    }

    /// Tells the machines in a group that has been resumed to carry on.
    pub fn mark_resumed(&self, group: StateId) -> TokenStream {
        let layout = &self.plan.layout;
        let marks = layout.stages_in(self.tree.subtree(group)).map(|stage| {
            let holder = self.id(layout.stages[stage]);
            let stage = number(stage);
            quote!(if __sm::is_in(machine, #holder) { machine.stages[#stage] = __sm::held::Stage::Resumed; })
        });
        marks.collect_tokens()
    }

    /// The method of the engine.
    pub fn wake(&self) -> Option<TokenStream> {
        let commands = self.tree.holders().map(|holder| {
            let id = self.id(holder);
            let command = self.command(holder, &quote!(__sm::Order::Wake));
            quote!(if __sm::is_in(machine, #id) { #command })
        });
        let asyncness = &self.calls.asyncness;
        let parameters = &self.parameters;
        self.needs_method(self.tree.holders().next().is_some())
            .then(|| quote!(#[inline] #asyncness fn wake(#parameters) { #(#commands)* }))
    }

    /// `let` that binds `inner`, for a condition.
    pub fn if_held(&self, holder: StateId) -> TokenStream {
        let view = numbered("view", self.tree[holder].region);
        let variant = self.variant(holder);
        quote!(let ::core::option::Option::Some(#variant(inner)) = #view(machine))
    }

    /// The items of `Storage` that concern inner machines.
    pub fn inner_storage(&self, premises: &[Premise]) -> Option<TokenStream> {
        self.tree.holders().next()?;
        let deadlines = self.tree.holders().map(|holder| {
            let if_held = self.if_held(holder);
            let held = self.held_type(holder);
            quote!(if #if_held { next = __sm::timers::earlier(next, #held::held_deadline(inner)); })
        });
        let finishes = self.plan.awaited().filter_map(|holder| {
            let stage = number(self.plan.layout.stage_of(holder)?);
            let [if_held, held, id] = [
                self.if_held(holder),
                self.held_type(holder),
                self.id(holder),
            ];
            Some(quote! {
                if #if_held && #held::held_is_finished(inner) && machine.stages[#stage].finish() {
                    return ::core::option::Option::Some(#id);
                }
            })
        });
        let id = &self.names.id;
        let assertions = self.finish_assertions(premises, true);
        Some(quote! {
            const HOLDS_MACHINES: bool = true;
            #[inline]
            fn inner_deadline(machine: &Self) -> ::core::option::Option<::core::time::Duration> {
                let mut next = ::core::option::Option::None;
                #(#deadlines)*
                next
            }
            #[inline]
            fn take_finished(machine: &mut Self) -> ::core::option::Option<#id> {
                #assertions #(#finishes)*
                ::core::option::Option::None
            }
        })
    }
}
