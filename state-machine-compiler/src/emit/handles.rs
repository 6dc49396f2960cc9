//! Typed handles, on which a call that the table has no rule for does not compile.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::api::ContextParam;
use super::derives::Shape;
use super::emitter::{Emitter, Names, number, respanned, shown_at};
use crate::index::StateId;
use crate::lower::handles::Call;
use crate::tree::ROOT_REGION;
use crate::words::snake_case;

impl Emitter<'_> {
    pub fn handle_types(&self) -> TokenStream {
        let Names {
            machine,
            handle,
            at,
            module,
            states,
            ..
        } = &self.names;
        let head = self.item_head();
        let markers = self.tree.states().map(|state| {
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
                quote!(#[doc = #doc] #name(#handle<'machine, #module::#name>))
            });
        let module_doc =
            format!("Types that stand for the states of `{machine}` in its typed handles.");
        let handle_doc = format!(
            "A [`{machine}`] that is known to be in the state `S`. Get one from [`{machine}::at`]."
        );
        let at_doc = format!("A typed handle on a [`{machine}`], in whichever state it is.");
        let (handle, at) = (self.declared(handle), self.declared(at));
        quote! {
            #[doc = #module_doc]
            #[allow(missing_debug_implementations, missing_copy_implementations, unreachable_pub)]
            #head mod #module { #(#markers)* }

            #[doc = #handle_doc]
            #head struct #handle<'machine, S> {
                machine: &'machine mut #machine,
                state: ::core::marker::PhantomData<fn() -> S>,
            }

            #[doc = #at_doc]
            #head enum #at<'machine> { #(#variants),* }
        }
    }

    pub fn handles(&self) -> TokenStream {
        let Names {
            runtime,
            machine,
            handle,
            module,
            states,
            ..
        } = &self.names;
        let markers = self.tree.states().map(|state| {
            let (name, index) = (&states[state], number(state.0 - 1));
            quote!(impl #runtime::StateMarker<#machine> for #module::#name { const INDEX: usize = #index; })
        });
        let calls: Vec<Call> = self
            .tree
            .states()
            .map(Call::To)
            .chain(self.public_events().map(Call::On))
            .collect();
        let permits = self.model.is_as_written().then(|| self.permits(&calls));
        let methods = calls.iter().map(|&call| self.handle_method(call));
        let plumbing = self.handle_plumbing();
        quote! {
            #(#markers)* #permits #plumbing
            impl<'machine, __At> #handle<'machine, __At> { #(#methods)* }
        }
    }

    fn handle_plumbing(&self) -> TokenStream {
        let Names {
            runtime,
            machine,
            handle,
            at,
            states,
            enums,
            generics,
            where_clause,
            ..
        } = &self.names;
        let ContextParam {
            parameter,
            argument,
            ..
        } = self.context_param();
        let state = &enums[ROOT_REGION];
        let names: Vec<&Ident> = self.tree.regions[ROOT_REGION]
            .variants
            .iter()
            .map(|&state| &states[state])
            .collect();
        let (handle_name, at_name) = (handle.to_string(), at.to_string());
        quote! {
            impl #machine {
                /// A typed handle, if the state or group `S` is active. A machine that has not
                /// started gives none while its start could still move it on.
                #[inline]
                pub fn at<S: #runtime::StateMarker<Self>>(&mut self) -> ::core::option::Option<#handle<'_, S>> {
                    __sm::is_at::<Self, S>(self).then(|| __sm::Handles::assume(self))
                }

                /// A typed handle on the current state, to `match` over. Starts the machine.
                #[inline]
                pub fn handle #generics (&mut self, #parameter) -> #at<'_> #where_clause {
                    self.start(#argument);
                    __sm::Handles::locate(self)
                }
            }
            impl __sm::Handles for #machine {
                type In<'machine, S> = #handle<'machine, S>;
                type At<'machine> = #at<'machine>;
                #[inline]
                fn assume<S>(machine: &mut Self) -> #handle<'_, S> {
                    #handle { machine, state: ::core::marker::PhantomData }
                }
                #[inline]
                fn locate(machine: &mut Self) -> #at<'_> {
                    match *<Self as __sm::Storage>::current(machine) {
                        #(#state::#names { .. } => #at::#names(#handle { machine, state: ::core::marker::PhantomData })),*
                    }
                }
            }
            impl<'machine, __At> #handle<'machine, __At> {
                /// A handle on another active state, such as one in this group or in another region.
                ///
                /// # Errors
                ///
                /// `S` is not active. This handle comes back.
                #[inline]
                pub fn at<S: #runtime::StateMarker<#machine>>(self) -> ::core::result::Result<#handle<'machine, S>, Self> {
                    if __sm::is_at::<#machine, S>(self.machine) {
                        ::core::result::Result::Ok(__sm::Handles::assume(self.machine))
                    } else {
                        ::core::result::Result::Err(self)
                    }
                }
            }
            impl<__At> ::core::ops::Deref for #handle<'_, __At> {
                type Target = #machine;
                #[inline]
                fn deref(&self) -> &#machine { self.machine }
            }
            impl<__At: #runtime::StateMarker<#machine>> ::core::fmt::Debug for #handle<'_, __At> {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.debug_tuple(#handle_name).field(&__sm::marked::<#machine, __At>()).finish()
                }
            }
            impl ::core::fmt::Debug for #at<'_> {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    let (#(Self::#names(#handle { machine, .. }))|*) = self;
                    f.debug_tuple(#at_name).field(&machine.id()).finish()
                }
            }
        }
    }

    fn handle_method(&self, call: Call) -> TokenStream {
        let machine = &self.names.machine;
        let ContextParam {
            parameter,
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
            (fields.collect(), shape.fields.iter().map(|(_, ty)| ty));
        let parameters = quote_spanned!(span=> self, #(#fields: #types,)* #parameter);
        let generics = self
            .model
            .header
            .context
            .as_ref()
            .map(|context| &context.generics);
        let own = generics.into_iter().flat_map(|generics| &generics.params);
        let bounds = generics
            .and_then(|generics| generics.where_clause.as_ref())
            .map(|clause| &clause.predicates);
        // Where a mistake hides the rules, a call gets the type of that error, and adds none of its own.
        if !self.model.is_as_written() {
            return quote!(#[doc = #doc] pub fn #name<#(#own),*>(#parameters) -> __Unknown where #bounds { __sm::reported() });
        }

        let (holder, permit) = self.permit(
            call,
            &quote_spanned!(span=> __At),
            &quote_spanned!(span=> Out = __Out),
            span,
        );
        let value = shape.with(&fields);
        let verb = match call {
            Call::To(_) => quote!(change),
            Call::On(_) => quote!(send),
        };
        quote_spanned! {span=>
            #[doc = #doc]
            #[inline]
            pub fn #name<#(#own,)* __Out>(#parameters) -> __Out::Handle<'machine>
            where #holder: #permit, __Out: __sm::Landing<#machine, __At>, #bounds {
                __Out::#verb(self.machine, #value, #reference)
            }
        }
    }

    /// A leaf is asked for by value, and anything else by id.
    fn request_shape(&self, state: StateId) -> Shape {
        if self.tree[state].is_leaf() {
            return self.state_shape(state);
        }
        Shape {
            path: self.id(state),
            name: self.tree[state].name.clone(),
            fields: Vec::new(),
        }
    }
}
