//! The enums of the events.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::derives::{ALWAYS, Shape, is_one_of, typed, where_possible};
use super::emitter::{Emitter, generic_function};
use super::names::{Names, number};
use super::types::{declaration, docs_or};
use crate::index::EventId;
use crate::lists::Collect;
use crate::syntax::Attrs;

impl Emitter<'_> {
    pub fn event_shape(&self, event: EventId) -> Shape {
        let declared = &self.model.events[event].variant;
        Shape {
            path: self.event(event),
            name: declared.name.to_string(),
            fields: typed(&declared.fields),
        }
    }

    pub fn event_enum(&self) -> TokenStream {
        let Names { machine, event, .. } = &self.names;
        let header = &self.model.header;
        let events = self
            .public_events()
            .map(|event| &self.model.events[event].variant)
            .collect_vec();
        let own = &header.events_attrs;
        let docs = docs_or(own, || {
            format!("What can be sent to a [`{}`].", machine.name)
        });
        let (head, declared) = (self.item_head(), self.declared(&event.name));
        if let Some(existing) = &header.events_type {
            let parameters = event.parameters.unbounded();
            let listing = self.foreign_listing(existing, declared.span());
            return quote!(#docs #head type #declared #parameters = #existing; #listing);
        }

        let variants = events
            .iter()
            .map(|event| declaration(&event.attrs, &event.name, &event.fields, "event"));
        let derives = own
            .derives
            .iter()
            .filter(|derive| !is_one_of(derive, &ALWAYS));
        let is_inherited = |name: &&str| {
            !self.asked(&[name]).is_empty()
                && !own.derives.iter().any(|derive| is_one_of(derive, &[name]))
        };
        let inherited = ["Copy", "Eq", "Hash"].into_iter().filter(is_inherited);
        let shapes = self
            .public_events()
            .map(|event| self.event_shape(event))
            .collect_vec();
        let impls = where_possible(
            event,
            &shapes,
            &ALWAYS.into_iter().chain(inherited).collect_vec(),
        );
        let declared = event.head(&declared);
        let Attrs {
            lint_levels,
            others,
            ..
        } = own;
        quote! {
            #docs
            #[derive(#(#derives),*)]
            #(#others)* #(#lint_levels)*
            #head enum #declared { #(#variants),* }
            #impls
        }
    }

    /// Compiles only if the table lists every variant, or ends with `..`. Else its coverage would mean nothing.
    fn foreign_listing(&self, existing: &TokenStream, otherwise: Span) -> TokenStream {
        let event = &self.names.event;
        let path = &event.name;
        let names = self
            .public_events()
            .map(|event| &self.model.events[event].variant.name);
        let last = existing.clone().into_iter().last();
        let given = Ident::new("event", last.map_or(otherwise, |token| token.span()));
        let subject = quote_spanned!(given.span()=> *#given);
        let is_open = self.model.events.iter().any(|event| event.is_rest);
        // With a last arm from elsewhere, the compiler suggests no arm to paste into the table.
        let last_arm = quote_spanned!(Span::mixed_site()=> _ if #is_open => {});
        let rest = is_open.then(|| quote!(_ => {}));
        let listed = quote!(match #subject { #(#path::#names { .. } => {})* #last_arm #rest });
        let listing = generic_function(
            &event.parameters,
            &format_ident!("listing"),
            &quote!((#given: &#event)),
            &listed,
        );
        quote!(#[allow(dead_code, unreachable_patterns)] const _: () = { #listing };)
    }

    /// The events that only `then` can raise. The enum lives where the user cannot name it.
    pub fn internal_enum(&self) -> TokenStream {
        let internal = self
            .model
            .events
            .iter()
            .filter(|event| event.is_internal)
            .map(|event| &event.variant);
        let variants = internal
            .map(|event| declaration(&event.attrs, &event.name, &event.fields, "event"))
            .collect_vec();
        if variants.is_empty() {
            return quote!();
        }
        let name = self.names.internal.head(&self.names.internal.name);
        quote!(#[allow(missing_debug_implementations, missing_copy_implementations, clippy::enum_variant_names)] pub enum #name { #(#variants),* })
    }

    pub fn internal_type(&self) -> TokenStream {
        if self.model.events.iter().any(|event| event.is_internal) {
            self.names.internal.ty.clone()
        } else {
            quote!(::core::convert::Infallible)
        }
    }

    /// Tells the runtime of them.
    pub fn event_plumbing(&self) -> TokenStream {
        let Names {
            machine, event, id, ..
        } = &self.names;
        let variants = self.public_events().map(|event| self.event(event));
        let columns = self.public_events().map(|event| number(event.0));
        let rest = self
            .model
            .events
            .with_ids()
            .find(|(_, event)| event.is_rest);
        let otherwise = rest.map_or_else(
            || quote!(__sm::matched_before()),
            |(rest, _)| number(rest.0).into_token_stream(),
        );
        let column = generic_function(
            &event.parameters,
            &format_ident!("__column"),
            &quote!((event: &#event) -> usize),
            &quote!(match *event { #(#variants { .. } => #columns,)* _ => #otherwise }),
        );
        let internal = self.internal_type();
        let queue = number(self.plan.layout.queue);
        let fallible_holders = self.tree.holders().filter(|_| self.calls.error.is_some());
        let attempts = number(self.plan.attempts() + fallible_holders.count());
        let parameters = self.calls.machine.and(&self.calls.event);
        let generics = parameters.declared();
        let clause = parameters.clause();
        let lifetime = &self.calls.lifetime;
        let resent = self.resent();
        let inspect = self.inspect_events();
        quote! {
            #column
            impl #generics __sm::Events<#lifetime> for #machine #clause {
                type Event = #event;
                type Internal = #internal;
                type Queue = [::core::option::Option<__sm::Signal<#event, #internal, #id>>; #queue];
                type Failed = [::core::option::Option<__sm::Failed>; #attempts];
                #[inline]
                fn column(event: &#event) -> usize { __column(event) }
                #resent #inspect
            }
        }
    }
}
