//! The machine's own methods. Each hands over to an ordinary function of the `state-machine` crate.

use proc_macro2::TokenStream;
use quote::quote;

use super::emitter::{Emitter, Names};
use crate::tree::{ROOT_REGION, State};

/// How a public method takes the context, which a table need not have.
#[derive(Debug)]
pub struct ContextParam {
    pub parameter: TokenStream,
    /// Hands it to another public method.
    pub argument: TokenStream,
    /// Hands it to the runtime, which always takes one.
    pub reference: TokenStream,
}

impl Emitter<'_> {
    pub fn context_param(&self) -> ContextParam {
        let Names {
            context,
            context_type,
            ..
        } = &self.names;
        let context = super::emitter::unspanned(context);
        // The name shows in the docs, so it is the table's unless a parameter has it already.
        let is_taken = ["event", "dt", "to", "name", "machine"]
            .iter()
            .any(|taken| context == taken);
        let context = if is_taken {
            quote!(context)
        } else {
            quote!(#context)
        };
        match self.model.header.context {
            Some(_) => ContextParam {
                parameter: quote!(#context: &mut #context_type),
                argument: context.clone(),
                reference: context,
            },
            None => ContextParam {
                parameter: quote!(),
                argument: quote!(),
                reference: quote!(&mut ()),
            },
        }
    }

    pub fn api(&self) -> TokenStream {
        let Names {
            runtime,
            machine,
            id,
            enums,
            ..
        } = &self.names;
        let (making, reading, running) = (self.constructors(), self.readers(), self.runners());
        let default = if self.model.header.context.is_some() {
            quote!(Self::unstarted())
        } else {
            quote!(Self::new())
        };
        let target = &self.names.target;
        let regions = enums
            .with_ids()
            .map(|(region, ty)| (ty, self.target_variant(region)));
        let destinations = regions
            .chain([(id, quote!(#target::Id))])
            .map(|(ty, variant)| {
                quote! {
                    impl #runtime::Destination<#machine> for #ty {
                        #[inline]
                        fn into_target(self) -> #target { #variant(self) }
                    }
                }
            });
        quote! {
            impl #machine { #making #reading #running }
            impl ::core::default::Default for #machine {
                fn default() -> Self { #default }
            }
            #(#destinations)*
        }
    }

    fn constructors(&self) -> TokenStream {
        let Names {
            runtime,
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
        quote! {
            /// A machine in its initial state, whose entry hooks have run.
            #[must_use]
            pub fn new #generics (#parameter) -> Self #where_clause {
                let mut machine = Self::unstarted();
                machine.start(#argument);
                machine
            }

            /// A machine in its initial state, whose entry hooks will run on its first call.
            #[must_use]
            pub fn unstarted() -> Self { <Self as #runtime::Machine>::unstarted() }

            /// A started machine in the given state. No hook runs, and the state's timers start afresh.
            #[must_use]
            pub fn from_state(state: #state) -> Self { <Self as #runtime::Machine>::from_state(state) }
        }
    }

    fn readers(&self) -> TokenStream {
        let Names {
            runtime, id, enums, ..
        } = &self.names;
        let (state, machine) = (&enums[ROOT_REGION], quote!(<Self as #runtime::Machine>));
        let state_mut = self.tree.nodes.iter().any(State::has_data).then(|| {
            quote! {
                /// The current state, to edit its fields. Putting another variant there goes behind
                /// the table's back: no rule is asked, no hook runs and no timer starts.
                #[inline]
                pub fn state_mut(&mut self) -> &mut #state { &mut self.state }
            }
        });
        let vars = (!self.model.vars.is_empty())
            .then_some(&self.names.vars)
            .into_iter();
        quote! {
            #(
                /// The variables. Only a `set` in the table changes them.
                #[inline] #[must_use]
                pub fn vars(&self) -> #vars { self.vars }
            )*

            /// The current state.
            #[inline] #[must_use]
            pub fn state(&self) -> &#state { #machine::state(self) }

            #state_mut

            /// The id of the current state: a leaf, or the outermost active parallel state.
            #[inline] #[must_use]
            pub fn id(&self) -> #id { #machine::id(self) }

            /// Whether this state or group is active.
            #[inline] #[must_use]
            pub fn is_in(&self, id: #id) -> bool { #machine::is_in(self, id) }

            /// The active leaves, in the order of the table: one, unless regions are running.
            #[inline]
            pub fn active(&self) -> impl ::core::iter::Iterator<Item = #id> + '_ { #machine::active(self) }

            /// False while entry hooks or `always` rules are waiting for the first call.
            #[inline] #[must_use]
            pub fn is_started(&self) -> bool { #machine::is_started(self) }

            /// Whether it has reached a top-level `final` state.
            #[inline] #[must_use]
            pub fn is_finished(&self) -> bool { #machine::is_finished(self) }
        }
    }

    fn runners(&self) -> TokenStream {
        let Names {
            runtime,
            id,
            event,
            generics,
            where_clause,
            ..
        } = &self.names;
        let ContextParam {
            parameter,
            argument,
            reference,
        } = self.context_param();
        let step = quote!(__sm::Step::new(self, #reference, __sm::Unobserved));
        let outcome = quote!(#runtime::Outcome<#id>);
        let answer = quote!(::core::result::Result<#outcome, #runtime::Refusal<#id>>);
        quote! {
            /// Runs the initial state's entry hooks, unless they have run. Other calls do this first.
            #[inline]
            pub fn start #generics (&mut self, #parameter) -> #outcome #where_clause { #step.start() }

            /// Runs the exit hooks, forgets timers and history, and starts again.
            #[inline]
            pub fn reset #generics (&mut self, #parameter) -> #outcome #where_clause { #step.reset() }

            /// Handles an event, and all that follows from it.
            #[inline]
            pub fn send #generics (&mut self, event: #event, #parameter) -> #outcome #where_clause {
                #step.send(event)
            }

            /// Lets time pass: runs `update` hooks, timers and `always` rules.
            #[inline]
            pub fn update #generics (&mut self, dt: ::core::time::Duration, #parameter) -> #outcome #where_clause {
                #step.update(dt)
            }

            /// Changes to a state, a region's state or an id, if a rule with no event permits it.
            ///
            /// # Errors
            ///
            /// The refusal says why not, and nothing has changed.
            #[inline]
            pub fn change_state #generics (&mut self, to: impl #runtime::Destination<Self>, #parameter) -> #answer #where_clause {
                #step.change(#runtime::Destination::into_target(to))
            }

            /// Changes to the state or group with this name, if a rule with no event permits it.
            ///
            /// # Errors
            ///
            /// The refusal says why not, and nothing has changed.
            #[inline]
            pub fn change_state_by_name #generics (&mut self, name: &str, #parameter) -> #answer #where_clause {
                self.change_state(<#id as #runtime::StateId>::from_name(name)?, #argument)
            }
        }
    }
}
