//! Typed handles, on which a call that the table has no rule for does not compile.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::calls::{Calls, ContextParam};
use super::derives::Shape;
use super::emitter::Emitter;
use super::generics::{Generic, Parameters};
use super::names::{Names, markers_alias, number, respanned, shown_at};
use crate::index::StateId;
use crate::lists::Collect;
use crate::lower::handles::Call;
use crate::rust::mentions;
use crate::tree::ROOT_REGION;
use crate::words::snake_case;

/// The parameters of a handle: its borrow, its state if that is named, and then the machine's own.
fn with_borrow(machine: &Parameters, state: Option<&Ident>) -> Parameters {
    let borrow = Parameters::lifetime(&format_ident!("machine"));
    borrow
        .and(&state.map(Parameters::ty).unwrap_or_default())
        .and(machine)
}

impl Emitter<'_> {
    /// `GuardIn<'machine, S>`
    fn handle_type(&self, lifetime: &TokenStream, state: &TokenStream) -> TokenStream {
        let handle = &self.names.handle;
        let arguments = self
            .names
            .machine
            .parameters
            .arguments_after(lifetime, Some(state));
        quote!(#handle #arguments)
    }

    /// `GuardAt<'machine>`
    fn at_type(&self, lifetime: &TokenStream) -> TokenStream {
        let at = &self.names.at;
        let arguments = self
            .names
            .machine
            .parameters
            .arguments_after(lifetime, None);
        quote!(#at #arguments)
    }

    /// What the docs call a handle's state: `S`, unless the machine or one of its parameters has that name.
    fn state_parameter(&self) -> Ident {
        if mentions(&self.names.machine.ty, &format_ident!("S"), false) {
            format_ident!("__S")
        } else {
            format_ident!("S")
        }
    }

    /// `impl Trait for GuardIn<'machine, __At>`, or with no trait the handle's own block.
    fn implement_handle(
        &self,
        name: Option<TokenStream>,
        bound: Option<TokenStream>,
        items: &TokenStream,
    ) -> TokenStream {
        let parameters =
            with_borrow(&self.calls.machine, Some(&format_ident!("__At"))).such_that(bound);
        let generics = parameters.declared();
        let clause = parameters.clause();
        let name = name.into_iter();
        let handle = self.handle_type(&quote!('machine), &quote!(__At));
        quote!(impl #generics #(#name for)* #handle #clause { #items })
    }

    pub fn handle_types(&self) -> TokenStream {
        let Names {
            machine,
            handle,
            at,
            module,
            markers,
            states,
            ..
        } = &self.names;
        let alias = markers_alias();
        let head = self.item_head();
        let items = self.tree.states().map(|state| {
            let (span, doc) = (
                shown_at(&self.tree[state].ident),
                format!("`{}`", self.tree[state].name),
            );
            let name = respanned(&states[state], span);
            quote_spanned!(span=> #[doc = #doc] pub enum #name {})
        });
        let variants = self.tree.regions[ROOT_REGION]
            .variants
            .iter()
            .map(|&state| {
                let (name, doc) = (&states[state], format!("At `{}`.", self.tree[state].name));
                let handle = self.handle_type(&quote!('machine), &quote!(#markers::#name));
                quote!(#[doc = #doc] #name(#handle))
            });
        let name = &machine.name;
        let module_doc =
            format!("Types that stand for the states of `{name}` in its typed handles.");
        let handle_doc = format!(
            "A [`{name}`] that is known to be in the state `S`. Get one from [`{name}::at`]."
        );
        let at_doc = format!("A typed handle on a [`{name}`], in whichever state it is.");
        let state = self.state_parameter();
        let [handle, at] = [(handle, Some(&state)), (at, None)].map(|(name, state)| {
            Generic::new(name.clone(), with_borrow(&machine.parameters, state))
                .head(&self.declared(name))
        });
        quote! {
            #[doc = #module_doc]
            #[allow(missing_debug_implementations, missing_copy_implementations, unreachable_pub, unused_imports)]
            #head mod #module {
                #(#items)*
                #[doc(hidden)]
                pub(super) use self as #alias;
            }

            #[doc = #handle_doc]
            #head struct #handle {
                machine: &'machine mut #machine,
                state: ::core::marker::PhantomData<fn() -> #state>,
            }

            #[doc = #at_doc]
            #head enum #at { #(#variants),* }
        }
    }

    pub fn handles(&self) -> TokenStream {
        let Names {
            runtime,
            machine,
            markers,
            states,
            ..
        } = &self.names;
        let generics = machine.parameters.declared();
        let clause = machine.parameters.clause();
        let items = self.tree.states().map(|state| {
            let (name, index) = (&states[state], number(state.0 - 1));
            quote!(impl #generics #runtime::StateMarker<#machine> for #markers::#name #clause { const INDEX: usize = #index; })
        });
        let calls = self
            .tree
            .states()
            .map(Call::To)
            .chain(self.public_events().map(Call::On))
            .collect_vec();
        let permits = self.model.is_as_written().then(|| self.permits(&calls));
        let [changing, sending] =
            [&self.calls.method, &self.sending()].map(|it| (it.listed(), it.predicates()));
        let methods = calls.iter().map(|&call| match call {
            Call::To(_) => self.handle_method(call, &changing),
            Call::On(_) => self.handle_method(call, &sending),
        });
        let plumbing = self.handle_plumbing();
        let methods = self.implement_handle(None, None, &quote!(#(#methods)*));
        let traits = self.handle_traits();
        quote!(#(#items)* #permits #plumbing #traits #methods)
    }

    fn handle_plumbing(&self) -> TokenStream {
        let Names {
            runtime,
            machine,
            handle,
            at,
            states,
            enums,
            ..
        } = &self.names;
        let Calls {
            method, asyncness, ..
        } = &self.calls;
        let generics = method.declared();
        let clause = method.clause();
        let ContextParam {
            parameter,
            argument,
            ..
        } = self.context_param();
        let s = self.state_parameter();
        let [brief, lasting] = [quote!('_), quote!('machine)];
        let [brief_in, lasting_in] =
            [&brief, &lasting].map(|lifetime| self.handle_type(lifetime, &quote!(#s)));
        let [brief_at, lasting_at] = [&brief, &lasting].map(|lifetime| self.at_type(lifetime));
        let returns = self.calls.returning(&brief_at);
        let unwrapping = self.calls.unwrapping();
        let located = self.calls.succeed(&quote!(__sm::Handles::locate(self)));
        let of_machine = quote! {
            /// A typed handle, if the state or group `S` is active. A machine that has not
            /// started gives none while its start could still move it on.
            #[inline]
            pub fn at<#s: #runtime::StateMarker<Self>>(&mut self) -> ::core::option::Option<#brief_in> {
                __sm::is_at::<Self, #s>(self).then(|| __sm::Handles::assume(self))
            }

            /// A typed handle on the current state, to `match` over. Starts the machine.
            #[inline]
            pub #asyncness fn handle #generics (&mut self, #parameter) -> #returns #clause {
                self.start(#argument) #unwrapping;
                #located
            }
        };
        let state = &enums[ROOT_REGION].name;
        let names = self.tree.regions[ROOT_REGION]
            .variants
            .iter()
            .map(|&state| &states[state]);
        let handles = quote! {
            type In<'machine, #s> = #lasting_in where Self: 'machine;
            type At<'machine> = #lasting_at where Self: 'machine;
            #[inline]
            fn assume<#s>(machine: &mut Self) -> #brief_in {
                #handle { machine, state: ::core::marker::PhantomData }
            }
            #[inline]
            fn locate(machine: &mut Self) -> #brief_at {
                match *<Self as __sm::Storage>::current(machine) {
                    #(#state::#names { .. } => #at::#names(#handle { machine, state: ::core::marker::PhantomData })),*
                }
            }
        };
        let of_handle = quote! {
            /// A handle on another active state, such as one in this group or in another region.
            ///
            /// # Errors
            ///
            /// `S` is not active. This handle comes back.
            #[inline]
            pub fn at<#s: #runtime::StateMarker<#machine>>(self) -> ::core::result::Result<#lasting_in, Self> {
                if __sm::is_at::<#machine, #s>(self.machine) {
                    ::core::result::Result::Ok(__sm::Handles::assume(self.machine))
                } else {
                    ::core::result::Result::Err(self)
                }
            }
        };
        [
            self.implement(None, &of_machine),
            self.implement(Some(quote!(__sm::Handles)), &handles),
            self.implement_handle(None, None, &of_handle),
        ]
        .into_iter()
        .collect_tokens()
    }

    fn handle_traits(&self) -> TokenStream {
        let Names {
            runtime,
            machine,
            handle,
            at,
            states,
            ..
        } = &self.names;
        let [handle_name, at_name] = [handle, at].map(Ident::to_string);
        let signature =
            quote!(fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result);
        let deref = self.implement_handle(
            Some(quote!(::core::ops::Deref)),
            None,
            &quote!(type Target = #machine; #[inline] fn deref(&self) -> &#machine { self.machine }),
        );
        let debug = self.implement_handle(
            Some(quote!(::core::fmt::Debug)),
            Some(quote!(__At: #runtime::StateMarker<#machine>)),
            &quote!(#signature { f.debug_tuple(#handle_name).field(&__sm::marked::<#machine, __At>()).finish() }),
        );
        let names = self.tree.regions[ROOT_REGION]
            .variants
            .iter()
            .map(|&state| &states[state]);
        let at = self.at_type(&quote!('_));
        let generics = self.calls.machine.declared();
        let clause = self.calls.machine.clause();
        quote! {
            #deref #debug
            impl #generics ::core::fmt::Debug for #at #clause {
                #signature {
                    let (#(Self::#names(#handle { machine, .. }))|*) = self;
                    f.debug_tuple(#at_name).field(&machine.id()).finish()
                }
            }
        }
    }

    /// `usual` has the parameters and the bounds of the machine's own method for the call.
    fn handle_method(&self, call: Call, usual: &(TokenStream, TokenStream)) -> TokenStream {
        let machine = &self.names.machine;
        let ContextParam {
            parameter,
            argument,
            reference,
            ..
        } = self.context_param();
        let (prefix, shape, doc, declared) = match call {
            Call::To(state) => (
                "to",
                self.request_shape(state),
                "Changes to",
                &self.tree[state].ident,
            ),
            Call::On(event) => (
                "on",
                self.event_shape(event),
                "Sends",
                &self.model.events[event].variant.name,
            ),
        };
        let span = shown_at(declared);
        let name = format_ident!("{prefix}_{}", snake_case(&shape.name), span = span);
        let doc = format!(
            "{doc} `{}`. Compiles only in states that have a rule for it.",
            shape.name
        );
        // These must not meet the name of the context.
        let fields = shape
            .fields
            .iter()
            .enumerate()
            .map(|(position, (name, _))| {
                respanned(
                    &name
                        .clone()
                        .unwrap_or_else(|| format_ident!("field{position}")),
                    Span::mixed_site(),
                )
            });
        let (fields, types): (Vec<Ident>, _) =
            (fields.collect_vec(), shape.fields.iter().map(|(_, ty)| ty));
        let parameters = quote_spanned!(span=> self, #(#fields: #types,)* #parameter);
        let (own, bounds) = usual;
        let Calls { asyncness, .. } = &self.calls;
        // Where a mistake hides the rules, a call gets the type of that error, and adds none of its own.
        if !self.model.is_as_written() {
            return quote!(#[doc = #doc] pub fn #name<#own>(#parameters) -> __Unknown where #bounds { __sm::reported() });
        }

        let (holder, permit) = self.permit(
            call,
            &quote_spanned!(span=> __At),
            &quote_spanned!(span=> Out = __Out),
            span,
        );
        let value = shape.with(&fields);
        let unwrapping = self.calls.unwrapping();
        let body = match (call, self.calls.are_plain()) {
            (Call::To(_), true) => {
                quote_spanned!(span=> __Out::change(self.machine, #value, #reference))
            }
            (Call::On(_), true) => {
                quote_spanned!(span=> __Out::send(self.machine, #value, #reference))
            }
            (_, false) => {
                let accepted = match call {
                    Call::To(_) => {
                        quote_spanned!(span=> self.machine.change_state(#value, #argument) #unwrapping .is_ok())
                    }
                    Call::On(_) => {
                        quote_spanned!(span=> { self.machine.send(#value, #argument) #unwrapping; true })
                    }
                };
                let landed = self
                    .calls
                    .succeed(&quote_spanned!(span=> __Out::land(self.machine, accepted)));
                quote_spanned!(span=> let accepted = #accepted; #landed)
            }
        };
        let returns = self
            .calls
            .returning(&quote_spanned!(span=> __Out::Handle<'machine>));
        quote_spanned! {span=>
            #[doc = #doc]
            #[inline]
            pub #asyncness fn #name<#own __Out>(#parameters) -> #returns
            where #holder: #permit, __Out: __sm::Landing<#machine, __At>, #bounds { #body }
        }
    }

    /// A leaf is asked for by value. Anything else is asked for by id, and so is a state that holds a machine.
    fn request_shape(&self, state: StateId) -> Shape {
        if self.tree[state].is_leaf() && self.tree[state].inner.is_none() {
            return self.state_shape(state);
        }
        Shape {
            path: self.id(state),
            name: self.tree[state].name.clone(),
            fields: Vec::new(),
        }
    }
}
