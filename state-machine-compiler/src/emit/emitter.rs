//! What every part of the generated code shares: the paths to states, and the heads of functions.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::calls::Calls;
use super::generics::{Generic, Parameters};
use super::names::{Names, escaped, number, numbered, path_at, unspanned};
use crate::index::{EventId, RegionId, StateId, TransitionId};
use crate::lists::Collect;
use crate::model::Model;
use crate::plan::Plan;
use crate::state_set::StateSet;
use crate::syntax::Moment;
use crate::tree::{State, Tree, within};
use crate::words::snake_case;

#[derive(Debug)]
pub struct Emitter<'a> {
    pub plan: &'a Plan,
    pub model: &'a Model,
    pub tree: &'a Tree,
    pub names: Names,
    pub calls: Calls,
    pub start_flag: StartFlag,
    /// Whether the runtime has the feature `inspect`.
    pub inspects: bool,
    /// The parameters of every function that runs user code.
    pub parameters: TokenStream,
    pub arguments: TokenStream,
}

/// How a machine remembers that it has not started.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StartFlag {
    /// Starting does nothing.
    Needless,
    /// The state is an `Option`, which costs an enum without data no space.
    NoState,
    Field,
}

/// A transition as a `match` arm.
#[derive(Debug)]
pub struct Arm {
    pub id: TransitionId,
    /// Empty for a rule that never fires, whose code is there only to be checked.
    pub leaves: StateSet,
}

impl<'a> Emitter<'a> {
    pub fn new(plan: &'a Plan, inspects: bool) -> Self {
        let tree = &plan.model.tree;
        let has_work = |state| {
            plan.work.at(Moment::Enter, state).is_some()
                || !plan.layout.timers.of_state[state].is_empty()
        };
        let start_flag = if plan.on_always().is_empty() && !plan.start.entered().any(has_work) {
            StartFlag::Needless
        } else if tree.nodes.iter().any(State::has_data) {
            StartFlag::Field
        } else {
            StartFlag::NoState
        };
        let names = Names::new(plan);
        let calls = Calls::new(&plan.model, &names);
        let machine = &names.machine;
        let Calls {
            context,
            context_type,
            lifetime,
            failure,
            ..
        } = &calls;
        let failure = calls.error.as_ref().map(|_| failure);
        Self {
            plan,
            model: &plan.model,
            tree,
            parameters: quote!(machine: &mut #machine, #context: &mut #context_type, queue: &mut __sm::Queue<#lifetime, #machine, #failure>),
            arguments: quote!(machine, #context, queue),
            names,
            calls,
            start_flag,
            inspects,
        }
    }

    /// `GuardId::Patrol`
    pub fn id(&self, state: StateId) -> TokenStream {
        let (id, name) = (&self.names.id, &self.names.states[state]);
        quote!(#id::#name)
    }

    /// `GuardState::Patrol`
    pub fn variant(&self, state: StateId) -> TokenStream {
        let holder = &self.enum_of(state).name;
        let name = &self.names.states[state];
        quote!(#holder::#name)
    }

    /// The same, with the span of a name in the table, so that errors and editors point there.
    pub fn variant_at(&self, state: StateId, written: &Ident) -> TokenStream {
        path_at(
            &self.enum_of(state).name,
            &self.names.states[state],
            written,
        )
    }

    pub fn event(&self, event: EventId) -> TokenStream {
        let holder = &self.event_enum_of(event).name;
        let name = unspanned(&self.model.events[event].variant.name);
        quote!(#holder::#name)
    }

    pub fn event_enum_of(&self, event: EventId) -> &Generic {
        if self.model.events[event].is_internal {
            &self.names.internal
        } else {
            &self.names.event
        }
    }

    /// The events that the game can send, and that the table names.
    pub fn public_events(&self) -> impl Iterator<Item = EventId> + Clone {
        self.model.events.ids().filter(|&event| {
            !self.model.events[event].is_internal && !self.model.events[event].is_rest
        })
    }

    pub fn enum_of(&self, state: StateId) -> &Generic {
        &self.names.enums[self.tree[state].region]
    }

    /// The variant of the target enum that holds a value of this region.
    pub fn target_variant(&self, region: RegionId) -> TokenStream {
        let (target, name) = (&self.names.target.name, format_ident!("Region{}", region.0));
        quote!(#target::#name)
    }

    /// The field of a parallel state's variant that holds this region.
    pub fn region_field(&self, region: StateId) -> Ident {
        escaped(&snake_case(&self.tree[region].name))
    }

    /// A function that runs user code, with `first` before the usual parameters.
    pub fn function(
        &self,
        name: &Ident,
        first: &TokenStream,
        returns: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let Calls {
            asyncness,
            generics,
            where_clause,
            ..
        } = &self.calls;
        let parameters = &self.parameters;
        quote!(#[inline] #asyncness fn #name #generics (#first #parameters) #returns #where_clause { #body })
    }

    /// Whether to write a function of the engine. `Engine` has a default for one with nothing to do,
    /// and the step of an `async` machine has none.
    pub fn needs_method(&self, has_work: bool) -> bool {
        has_work || self.calls.is_async
    }

    /// Calls such a function.
    pub fn call(&self, name: &Ident, first: &TokenStream) -> TokenStream {
        let arguments = &self.arguments;
        let wait = &self.calls.wait;
        quote!(#name(#first #arguments) #wait)
    }

    /// A function that needs no context. `signature` is what stands between its name and its body.
    pub fn helper(&self, name: &Ident, signature: &TokenStream, body: &TokenStream) -> TokenStream {
        generic_function(&self.calls.machine, name, signature, body)
    }

    /// Calls one that has no arguments.
    pub fn call_helper(&self, name: &Ident) -> TokenStream {
        let turbofish = self.calls.machine.turbofish();
        quote!(#name #turbofish ())
    }

    /// `impl Trait for Machine`, or with no trait the machine's own block.
    pub fn implement(&self, name: Option<TokenStream>, items: &TokenStream) -> TokenStream {
        let machine = &self.names.machine;
        let name = name.into_iter();
        let generics = self.calls.machine.declared();
        let clause = self.calls.machine.clause();
        quote!(impl #generics #(#name for)* #machine #clause { #items })
    }

    /// The enum of the state's region, lent from a `machine` in which it must be active.
    pub fn lend_region(&self, state: StateId) -> TokenStream {
        let region = numbered("region", self.tree[state].region);
        quote!(#region(&mut machine.state))
    }

    fn count_leaves(&self, leaves: &StateSet) -> usize {
        leaves
            .ranges()
            .iter()
            .map(|range| within(&self.tree.leaves, range).len())
            .sum()
    }

    /// Whether a pattern names these leaves one by one. More of them are tested by their numbers.
    pub fn lists_leaves(&self, leaves: &StateSet) -> bool {
        let count = self.count_leaves(leaves);
        (1..self.tree.leaves.len()).contains(&count)
            && (count <= 8
                || count <= 4 * leaves.ranges().len()
                || (count <= 32 && 2 * count <= self.tree.leaves.len()))
    }

    /// The pattern of an arm for these leaves, and its `if`.
    pub fn arm_head(
        &self,
        leaves: &StateSet,
        test: Option<TokenStream>,
    ) -> (TokenStream, TokenStream) {
        let is_listed = self.lists_leaves(leaves);
        let pattern = if is_listed {
            self.any_id(&self.tree.leaves_of(leaves).collect_vec())
        } else {
            quote!(_)
        };
        let is_tested = !is_listed && self.count_leaves(leaves) < self.tree.leaves.len();
        let tests = is_tested
            .then(|| Self::leaf_test(leaves))
            .into_iter()
            .chain(test)
            .collect_vec();
        (
            pattern,
            if tests.is_empty() {
                quote!()
            } else {
                quote!(if #(#tests)&&*)
            },
        )
    }

    /// Whether `leaf` is one of these.
    pub fn leaf_test(leaves: &StateSet) -> TokenStream {
        // The id enum has no variant for the root.
        let ranges = leaves.ranges().iter().map(|range| {
            let [first, last] = [range.start.0.saturating_sub(1), range.end.0 - 2].map(number);
            quote!(#first..=#last)
        });
        if leaves.is_empty() {
            quote!(false)
        } else {
            quote!((match leaf as usize { #(#ranges)|* => true, _ => false }))
        }
    }

    pub fn any_id(&self, states: &[StateId]) -> TokenStream {
        let (id, names) = (
            &self.names.id,
            states.iter().map(|&state| &self.names.states[state]),
        );
        quote!(#(#id::#names)|*)
    }
}

pub fn generic_function(
    parameters: &Parameters,
    name: &Ident,
    signature: &TokenStream,
    body: &TokenStream,
) -> TokenStream {
    let generics = parameters.declared();
    let clause = parameters.clause();
    quote!(#[inline] fn #name #generics #signature #clause { #body })
}
