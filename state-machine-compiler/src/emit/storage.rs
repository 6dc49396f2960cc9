//! How the runtime and the rules reach a machine's fields.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::code::field_values;
use super::emitter::{Emitter, Names, StartFlag, number, numbered};
use crate::index::RegionId;
use crate::limits;
use crate::syntax::Moment;
use crate::tree::{ROOT, ROOT_REGION};

#[derive(Debug)]
pub struct Array {
    pub name: &'static str,
    pub element: TokenStream,
    pub empty: TokenStream,
    pub length: Literal,
}

impl Emitter<'_> {
    pub fn storage(&self) -> TokenStream {
        let Names {
            runtime,
            machine,
            enums,
            id,
            event,
            target,
            ..
        } = &self.names;
        let (state, first) = (&enums[ROOT_REGION], self.target_variant(ROOT_REGION));
        let report = self.report_type();
        let rounds = number(limits::ROUNDS_PER_STEP);
        let (queue, spare) = (number(self.plan.layout.queue), number(limits::SPARE_QUEUE));
        let (constants, fields, initial) = (
            self.constants(),
            self.fields(),
            self.value(&self.plan.start, None),
        );
        let variant = self.tree.has_regions().then(|| {
            let arms = enums.ids().map(|region| {
                let (view, id_of, region) = (
                    numbered("view", region),
                    numbered("id", region),
                    number(region.0),
                );
                quote!(#region => #view(machine).map(#id_of))
            });
            quote! {
                #[inline]
                fn variant(machine: &Self, region: usize) -> ::core::option::Option<#id> {
                    match region { #(#arms,)* _ => ::core::option::Option::None }
                }
            }
        });
        let regions = enums.ids().map(|region| self.region_functions(region));
        let region_count = number(enums.len());
        let internal = if self.model.events.iter().any(|event| event.is_internal) {
            quote!(__Internal)
        } else {
            quote!(::core::convert::Infallible)
        };
        let initial_values = self.initial_values();
        quote! {
            #initial_values
            impl __sm::Storage for #machine {
                type State = #state;
                type Id = #id;
                type Event = #event;
                type Target = #target;
                type Report = #report;
                type Queue = [::core::option::Option<__sm::Signal<#event, #internal, #id>>; #queue];
                type Internal = #internal;
                type Variants = [::core::option::Option<#id>; #region_count];
                #constants

                #[inline]
                fn initial_state() -> #state { #initial }
                #[inline]
                fn id_of(state: &#state) -> #id { __id_0(state) }
                #[inline]
                fn state_target(state: #state) -> #target { #first(state) }
                #[inline]
                fn id_target(id: #id) -> #target { #target::Id(id) }
                #variant #fields
            }
            const _: [(); #rounds] = [(); #runtime::limits::ROUNDS_PER_STEP as usize];
            const _: [(); #spare] = [(); #runtime::limits::SPARE_QUEUE];
            #(#regions)*
        }
    }

    pub fn report_type(&self) -> TokenStream {
        let Names { runtime, id, .. } = &self.names;
        if self.tree.has_regions() {
            let width = number(self.tree.width(ROOT));
            quote!(__sm::Picks<#id, #width>)
        } else {
            quote!(#runtime::Outcome<#id>)
        }
    }

    fn constants(&self) -> TokenStream {
        let Names { runtime, id, .. } = &self.names;
        let Self { plan, model, .. } = *self;
        let (description, regions) = (self.description(), number(self.tree.regions.len()));
        let settles = plan.settles();
        let has_update_hooks = model.hooks.iter().any(|hook| hook.moment == Moment::Update);
        let timers = plan.table.timers.with_ids().map(|(id, timer)| {
            let state = self.id(timer.state);
            let slot = number(plan.layout.timers.slot[id]);
            let key = &timer.key;
            let start = self.timer_start(id);
            quote!(__sm::timers::TimerRow { state: #state, slot: #slot, key: #key, start: #start })
        });
        let clocks = model.clocks.iter().map(|&state| self.id(state));
        let history = plan.layout.history_slots.iter().map(|&(history, group)| {
            let [owner, group] = [history.owner, group].map(|state| self.id(state));
            let deep = history.is_deep;
            quote!(__sm::history::HistoryRow { owner: #owner, deep: #deep, group: #group })
        });
        let firings = self.firings();
        let has_delay_expressions = plan
            .table
            .timers
            .iter()
            .any(|timer| timer.nanos().is_none());
        quote! {
            const DESCRIPTION: #runtime::Chart<'static> = #description;
            const REGIONS: usize = #regions;
            const SETTLES: bool = #settles;
            const HAS_UPDATE_HOOKS: bool = #has_update_hooks;
            const HAS_DELAY_EXPRESSIONS: bool = #has_delay_expressions;
            const FIRINGS: &'static [u8] = #firings;
            const TIMERS: &'static [__sm::timers::TimerRow<#id>] = &[#(#timers),*];
            const CLOCKS: &'static [#id] = &[#(#clocks),*];
            const HISTORY: &'static [__sm::history::HistoryRow<#id>] = &[#(#history),*];
        }
    }

    /// The arrays that the machine has beside its state.
    pub fn arrays(&self) -> impl Iterator<Item = Array> {
        let Names { id, target, .. } = &self.names;
        let layout = &self.plan.layout;
        let none = quote!(const { ::core::option::Option::None });
        let arrays = [
            (
                "timers",
                quote!(u64),
                quote!(__sm::timers::IDLE),
                layout.timers.count(),
            ),
            ("clocks", quote!(u64), quote!(0), self.model.clocks.len()),
            (
                "history",
                quote!(::core::option::Option<#id>),
                none.clone(),
                layout.history_slots.len(),
            ),
            (
                "kept",
                quote!(::core::option::Option<#target>),
                none,
                layout.history_data.len(),
            ),
        ];
        let used = arrays.into_iter().filter(|&(.., length)| length > 0);
        used.map(|(name, element, empty, length)| Array {
            name,
            element,
            empty,
            length: number(length),
        })
    }

    fn fields(&self) -> TokenStream {
        let state = &self.names.enums[ROOT_REGION];
        let (mut values, current, started) = match self.start_flag {
            StartFlag::Needless => (quote!(state,), quote!(&machine.state), quote!(true)),
            StartFlag::Field => (
                quote!(state, started,),
                quote!(&machine.state),
                quote!(machine.started),
            ),
            StartFlag::NoState => {
                let initial = self.value(&self.plan.start, None);
                let current = quote!(machine.state.as_ref().unwrap_or(&#initial));
                (
                    quote!(state: started.then_some(state),),
                    current,
                    quote!(machine.state.is_some()),
                )
            }
        };
        let mut accessors = quote!();
        if !self.model.vars.is_empty() {
            let vars = &self.names.vars;
            let firsts = self.model.vars.iter().map(|var| {
                let name = &var.name;
                let first = Literal::i64_unsuffixed(var.first);
                let is_set = var.first == 1;
                if var.is_bool() {
                    quote!(#name: #is_set)
                } else {
                    quote!(#name: #first)
                }
            });
            values.extend(quote!(vars: #vars { #(#firsts),* },));
        }
        for Array {
            name,
            element,
            empty,
            length,
        } in self.arrays()
        {
            let field = format_ident!("{name}");
            let field_mut = format_ident!("{name}_mut");
            values.extend(quote!(#field: [#empty; #length],));
            accessors.extend(quote! {
                #[inline]
                fn #field(machine: &Self) -> &[#element] { &machine.#field }
                #[inline]
                fn #field_mut(machine: &mut Self) -> &mut [#element] { &mut machine.#field }
            });
        }
        quote! {
            #[inline]
            fn holding(state: #state, started: bool) -> Self { Self { #values } }
            #[inline]
            fn current(machine: &Self) -> &#state { #current }
            #[inline]
            fn started(machine: &Self) -> bool { #started }
            #accessors
        }
    }

    /// `__view_N` finds a region's enum if it is active, `__region_N` lends it when it must be, and
    /// `__id_N` names its variant.
    fn region_functions(&self, region: RegionId) -> TokenStream {
        let Names {
            machine, id, enums, ..
        } = &self.names;
        let (tree, ty) = (self.tree, &enums[region]);
        let (view, lend) = if region == ROOT_REGION {
            let lend = match self.start_flag {
                StartFlag::NoState => {
                    quote!(machine.state.get_or_insert_with(<#machine as __sm::Storage>::initial_state))
                }
                StartFlag::Needless | StartFlag::Field => quote!(&mut machine.state),
            };
            (
                quote!(::core::option::Option::Some(<#machine as __sm::Storage>::current(machine))),
                lend,
            )
        } else {
            let owner = tree.regions[region].owner;
            let parallel = tree[owner].parent;
            let (variant, field) = (self.variant(parallel), self.region_field(owner));
            let (view, lend) = (
                numbered("view", tree[parallel].region),
                numbered("region", tree[parallel].region),
            );
            let pattern = quote!(#variant { #field: region, .. });
            (
                quote!(match #view(machine)? { #pattern => ::core::option::Option::Some(region), _ => ::core::option::Option::None }),
                quote!(match #lend(machine) { #pattern => region, _ => __sm::matched_before() }),
            )
        };
        let names = tree.regions[region]
            .variants
            .iter()
            .map(|&state| &self.names.states[state]);
        let [view_name, lend_name, id_name] =
            ["view", "region", "id"].map(|family| numbered(family, region));
        quote! {
            #[inline]
            fn #view_name(machine: &#machine) -> ::core::option::Option<&#ty> { #view }
            #[inline]
            fn #lend_name(machine: &mut #machine) -> &mut #ty { #lend }
            #[inline]
            fn #id_name(state: &#ty) -> #id {
                match *state { #(#ty::#names { .. } => #id::#names),* }
            }
        }
    }

    /// The values of `initial` lines, each in a function so that it sees no rule's bindings.
    fn initial_values(&self) -> TokenStream {
        let targets = self
            .model
            .initials
            .iter()
            .flatten()
            .filter(|target| target.value.fields.is_some());
        let functions = targets.filter_map(|target| {
            let name = format_ident!("__initial_{}_{}", target.initial_of?.0, target.state.0);
            let ty = self.enum_of(target.state);
            let variant = self.variant_at(target.state, &target.value.name);
            let fields = field_values(&target.value, &self.tree[target.state].fields);
            Some(quote!(#[inline] fn #name() -> #ty { #variant #fields }))
        });
        functions.collect()
    }
}
