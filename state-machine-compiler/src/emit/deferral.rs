//! The events that `defer` keeps. They have an enum of their own, since the others may borrow.

use proc_macro2::TokenStream;
use quote::quote;

use super::derives::{ALWAYS, OF_SERDE, OF_VALUES, Shape, where_possible};
use super::emitter::Emitter;
use super::names::unspanned;
use crate::index::EventId;
use crate::lists::Collect;

impl Emitter<'_> {
    fn is_kept_whole(&self, event: EventId) -> bool {
        self.model.kept_whole(event).is_some()
    }

    /// To defer an event that borrows is a mistake, which is reported already.
    fn is_kept(&self, event: EventId) -> bool {
        self.plan.layout.deferrable.contains(event) && !self.model.borrows(event)
    }

    /// One event for each variant of the enum. Those that are kept whole share one.
    fn kept_events(&self) -> Vec<EventId> {
        let (foreign, own): (Vec<_>, Vec<_>) = (self.model.events.ids())
            .filter(|&event| self.is_kept(event))
            .partition(|&event| self.is_kept_whole(event));
        foreign.into_iter().take(1).chain(own).collect_vec()
    }

    fn kept_shape(&self, event: EventId) -> Shape {
        let deferred = &self.names.deferred.name;
        if self.is_kept_whole(event) {
            return Shape {
                path: quote!(#deferred::__Event),
                name: String::new(),
                fields: vec![(None, self.names.event.ty.clone())],
            };
        }
        let name = unspanned(&self.model.events[event].variant.name);
        Shape {
            path: quote!(#deferred::#name),
            ..self.event_shape(event)
        }
    }

    pub fn deferred_enum(&self) -> Option<TokenStream> {
        self.plan.layout.deferrable.first()?;
        let deferred = &self.names.deferred;
        let shapes = self
            .kept_events()
            .into_iter()
            .map(|event| self.kept_shape(event))
            .collect_vec();
        let variants = shapes.iter().map(|shape| {
            let rename = (shape.name.is_empty() && self.is_saved())
                .then(|| quote!(#[serde(rename = "Event")]));
            let variant = shape.variant_declaration();
            quote!(#rename #variant)
        });
        let derives = self.asked(&[&OF_VALUES[..], &OF_SERDE].concat());
        let head = self.item_head();
        let name = deferred.head(&deferred.name);
        let impls = where_possible(deferred, &shapes, &ALWAYS);
        Some(quote! {
            #[doc(hidden)]
            #[derive(#(#derives),*)]
            #head enum #name { #(#variants),* }
            #impls
        })
    }

    /// Keeps the local `event`, which is known to be this one.
    pub fn defer(&self, event: EventId) -> TokenStream {
        if !self.is_kept(event) {
            return TokenStream::new();
        }
        let kept = self.kept_shape(event);
        if self.is_kept_whole(event) {
            let kept = kept.with(&[quote!(event)]);
            return quote!(queue.defer(machine, #kept););
        }
        let (sent, fields) = self.event_shape(event).bind("field");
        let kept = kept.with(&fields);
        quote!(if let #sent = event { queue.defer(machine, #kept); })
    }

    /// The method of `Events` that undoes that.
    pub fn resent(&self) -> Option<TokenStream> {
        self.plan.layout.deferrable.first()?;
        let arms = self.kept_events().into_iter().map(|event| {
            let (kept, fields) = self.kept_shape(event).bind("field");
            let sent = if self.is_kept_whole(event) {
                quote!(#(#fields)*)
            } else {
                self.event_shape(event).with(&fields)
            };
            if self.model.events[event].is_internal {
                quote!(#kept => __sm::Signal::Internal(#sent))
            } else {
                quote!(#kept => __sm::Signal::Event(#sent))
            }
        });
        let deferred = &self.names.deferred;
        let lifetime = &self.calls.lifetime;
        Some(quote! {
            fn resent(event: #deferred) -> ::core::option::Option<__sm::SignalOf<#lifetime, Self>> {
                ::core::option::Option::Some(match event { #(#arms),* })
            }
        })
    }
}
