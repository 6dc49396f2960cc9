//! What every part of the generated code shares: the names of its items, and the paths to states.

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use crate::index::{EventId, Id, IdVec, RegionId, StateId, TransitionId};
use crate::model::Model;
use crate::plan::Plan;
use crate::state_set::StateSet;
use crate::syntax::Moment;
use crate::tree::{ROOT, State, Tree, within};
use crate::words::snake_case;

#[derive(Debug)]
pub struct Emitter<'a> {
    pub plan: &'a Plan,
    pub model: &'a Model,
    pub tree: &'a Tree,
    pub names: Names,
    pub start_flag: StartFlag,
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

#[derive(Debug)]
pub struct Names {
    pub runtime: TokenTree,
    pub machine: Ident,
    /// The enum of each region. The first is the machine's state.
    pub enums: IdVec<RegionId, Ident>,
    pub id: Ident,
    pub event: Ident,
    pub internal: Ident,
    pub vars: Ident,
    pub target: Ident,
    pub handle: Ident,
    pub at: Ident,
    pub module: Ident,
    /// Each state's name, spanned so that no tool takes it for the declaration.
    pub states: IdVec<StateId, Ident>,
    pub context: Ident,
    pub context_type: TokenStream,
    pub generics: TokenStream,
    pub where_clause: TokenStream,
}

impl Names {
    pub fn new(model: &Model) -> Self {
        let Model { header, tree, .. } = model;
        let machine = &tree[ROOT].name;
        let suffixed = |suffix: &str| format_ident!("{machine}{suffix}");
        let region_enum = |owner| match owner {
            ROOT => suffixed("State"),
            _ => suffixed(&format!("{}State", tree[owner].name)),
        };
        let mut module = snake_case(machine);
        if module == *machine {
            module.push_str("_states");
        }
        let context = header.context.as_ref();
        Self {
            runtime: header.runtime.clone(),
            machine: unspanned(&header.name),
            enums: tree
                .regions
                .iter()
                .map(|region| region_enum(region.owner))
                .collect(),
            id: suffixed("Id"),
            event: suffixed("Event"),
            internal: format_ident!("__Internal"),
            vars: suffixed("Vars"),
            target: format_ident!("__{machine}Target"),
            handle: suffixed("In"),
            at: suffixed("At"),
            module: header.module.clone().unwrap_or_else(|| escaped(&module)),
            states: tree
                .nodes
                .iter()
                .map(|node| unspanned(&node.ident))
                .collect(),
            context: context
                .map_or_else(|| format_ident!("context"), |context| context.name.clone()),
            context_type: context.map_or_else(|| quote!(()), |context| context.ty.clone()),
            generics: context.map(|context| &context.generics).to_token_stream(),
            where_clause: context
                .map(|context| &context.generics.where_clause)
                .to_token_stream(),
        }
    }
}

pub fn unspanned(name: &Ident) -> Ident {
    respanned(name, Span::call_site())
}

/// For generated code that the compiler's notes should show as this name, not as the whole table.
pub fn shown_at(name: &Ident) -> Span {
    Span::call_site().located_at(name.span())
}

pub fn respanned(name: &Ident, span: Span) -> Ident {
    let mut name = name.clone();
    name.set_span(span);
    name
}

/// A lower-case name that may be a keyword.
fn escaped(name: &str) -> Ident {
    let plain = format_ident!("{name}");
    match name {
        "self" | "super" | "crate" => format_ident!("{name}_"),
        _ if name != "gen" && syn::parse2::<Ident>(plain.to_token_stream()).is_ok() => plain,
        _ => Ident::new_raw(name, Span::call_site()),
    }
}

pub fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// A function that is one of a family, as in `__enter_3`.
pub fn numbered(family: &str, id: impl Id) -> Ident {
    Ident::new(&format!("__{family}_{}", id.index()), Span::call_site())
}

impl<'a> Emitter<'a> {
    pub fn new(plan: &'a Plan) -> Self {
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
        Self {
            plan,
            model: &plan.model,
            tree,
            names: Names::new(&plan.model),
            start_flag,
        }
    }

    /// `GuardId::Patrol`
    pub fn id(&self, state: StateId) -> TokenStream {
        let (id, name) = (&self.names.id, &self.names.states[state]);
        quote!(#id::#name)
    }

    /// `GuardState::Patrol`
    pub fn variant(&self, state: StateId) -> TokenStream {
        let (holder, name) = (self.enum_of(state), &self.names.states[state]);
        quote!(#holder::#name)
    }

    /// The same, with the span of a name in the table, so that errors and editors point there.
    pub fn variant_at(&self, state: StateId, written: &Ident) -> TokenStream {
        path_at(self.enum_of(state), &self.names.states[state], written)
    }

    pub fn event(&self, event: EventId) -> TokenStream {
        let holder = self.event_enum_of(event);
        let name = unspanned(&self.model.events[event].variant.name);
        quote!(#holder::#name)
    }

    pub fn event_enum_of(&self, event: EventId) -> &Ident {
        if self.model.events[event].is_internal {
            &self.names.internal
        } else {
            &self.names.event
        }
    }

    /// The events that the game can send.
    pub fn public_events(&self) -> impl Iterator<Item = EventId> + Clone {
        self.model
            .events
            .ids()
            .filter(|&event| !self.model.events[event].is_internal)
    }

    pub fn enum_of(&self, state: StateId) -> &Ident {
        &self.names.enums[self.tree[state].region]
    }

    /// The variant of the target enum that holds a value of this region.
    pub fn target_variant(&self, region: RegionId) -> TokenStream {
        let (target, name) = (&self.names.target, format_ident!("Region{}", region.0));
        quote!(#target::#name)
    }

    /// The field of a parallel state's variant that holds this region.
    pub fn region_field(&self, region: StateId) -> Ident {
        escaped(&snake_case(&self.tree[region].name))
    }

    /// The parameters of every function that runs user code.
    pub fn parameters(&self) -> TokenStream {
        let Names {
            machine,
            context,
            context_type,
            ..
        } = &self.names;
        quote!(machine: &mut #machine, #context: &mut #context_type, queue: &mut __sm::Queue<#machine>)
    }

    pub fn arguments(&self) -> TokenStream {
        let context = &self.names.context;
        quote!(machine, #context, queue)
    }

    /// A function with those parameters, after `first`.
    pub fn function(
        &self,
        name: &Ident,
        first: &TokenStream,
        returns: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let Names {
            generics,
            where_clause,
            ..
        } = &self.names;
        let parameters = self.parameters();
        quote!(#[inline] fn #name #generics (#first #parameters) #returns #where_clause { #body })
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
            self.any_id(&self.tree.leaves_of(leaves).collect::<Vec<_>>())
        } else {
            quote!(_)
        };
        let is_tested = !is_listed && self.count_leaves(leaves) < self.tree.leaves.len();
        let tests: Vec<TokenStream> = is_tested
            .then(|| Self::leaf_test(leaves))
            .into_iter()
            .chain(test)
            .collect();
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

pub fn path_at(holder: &Ident, name: &Ident, written: &Ident) -> TokenStream {
    let holder = respanned(holder, written.span());
    let name = respanned(name, written.span());
    quote::quote_spanned!(written.span()=> #holder::#name)
}
