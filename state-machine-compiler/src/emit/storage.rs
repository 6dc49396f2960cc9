//! How the runtime and the rules reach a machine's fields.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::code::{Setting, field_values};
use super::emitter::{Emitter, StartFlag, generic_function};
use super::fields::Array;
use super::generics::Parameters;
use super::names::{Names, number, numbered, range};
use super::transition::initial_function;
use crate::index::RegionId;
use crate::limits;
use crate::lists::Collect;
use crate::model::{Effect, Hook};
use crate::proof::Premise;
use crate::syntax::Moment;
use crate::tree::{ROOT, ROOT_REGION};

impl Emitter<'_> {
    pub fn storage(&self, candidates: &TokenStream, premises: &[Premise]) -> TokenStream {
        let Names {
            runtime,
            enums,
            id,
            target,
            ..
        } = &self.names;
        let (state, first) = (&enums[ROOT_REGION], self.target_variant(ROOT_REGION));
        let report = self.report_type();
        let rounds = number(limits::ROUNDS_PER_STEP);
        let spare = number(limits::SPARE_QUEUE);
        let constants = self.constants();
        let fields = self.fields();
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
        let vars = if self.model.vars.is_empty() {
            quote!(())
        } else {
            self.names.vars.to_token_stream()
        };
        let deferred = if self.plan.layout.deferred == 0 {
            quote!(())
        } else {
            self.names.deferred.to_token_stream()
        };
        let inner = self.inner_storage(premises);
        let needs_events = self.needs_events();
        let sets_in_update =
            |hook: &Hook| hook.moment == Moment::Update && !hook.body.assignments.is_empty();
        let update_hooks_set = (self.model.hooks.iter().any(sets_in_update)).then(|| {
            quote!(
                const UPDATE_HOOKS_SET: bool = true;
            )
        });
        let inspect = self.inspect_storage();
        let target_name = &target.name;
        let items = quote! {
            type State = #state;
            type Id = #id;
            type Target = #target;
            type Report = #report;
            type Variants = [::core::option::Option<#id>; #region_count];
            type Vars = #vars;
            type Deferred = #deferred;
            #constants #candidates #needs_events #update_hooks_set

            #[inline]
            fn fresh() -> Self { Self::unstarted() }
            #[inline]
            fn id_of(state: &#state) -> #id { __id_0(state) }
            #[inline]
            fn state_target(state: #state) -> #target { #first(state) }
            #[inline]
            fn id_target(id: #id) -> #target { #target_name::Id(id) }
            #variant #fields #inner #inspect
        };
        let storage = self.implement(Some(quote!(__sm::Storage)), &items);
        let initial_values = self.initial_values();
        quote! {
            #initial_values #storage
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
        let (description, regions) = (
            self.chart_with_vars(self.description()),
            number(self.tree.regions.len()),
        );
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
        let paused = plan.layout.paused.iter().map(|paused| {
            let group = self.id(paused.group);
            let [timers, clocks] = [&paused.timers, &paused.clocks].map(range);
            let first = number(paused.first);
            quote!(__sm::history::PausedRow { group: #group, timers: #timers, clocks: #clocks, first: #first })
        });
        let paused = (!plan.layout.paused.is_empty()).then(
            || quote!(const PAUSED: &'static [__sm::history::PausedRow<#id>] = &[#(#paused),*];),
        );
        let mut effects = model.rules.iter().map(|rule| &rule.effect);
        let has_verdicts = effects
            .any(|effect| matches!(effect, Effect::Reject | Effect::Defer | Effect::Forward(_)))
            .then(|| {
                quote!(
                    const HAS_VERDICTS: bool = true;
                )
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
            #paused #has_verdicts
        }
    }

    fn fields(&self) -> TokenStream {
        let state = &self.names.enums[ROOT_REGION];
        let (start, current, started) = match self.start_flag {
            StartFlag::Needless => (quote!(state), quote!(&machine.state), quote!(true)),
            StartFlag::Field => (
                quote!(state, started),
                quote!(&machine.state),
                quote!(machine.started),
            ),
            StartFlag::NoState => {
                let initial = self.value(&self.plan.start, None);
                (
                    quote!(state: started.then_some(state)),
                    quote!(machine.state.as_ref().unwrap_or(&#initial)),
                    quote!(machine.state.is_some()),
                )
            }
        };
        let mut value = self.machine_value(&start);
        if !self.names.data.is_empty() {
            value = quote!(let mut machine = #value; __fill_data(&mut machine); machine);
        }
        let accessors = self.arrays().map(|Array { name, element, .. }| {
            let field = format_ident!("{name}");
            let field_mut = format_ident!("{name}_mut");
            quote! {
                #[inline]
                fn #field(machine: &Self) -> &[#element] { &machine.#field }
                #[inline]
                fn #field_mut(machine: &mut Self) -> &mut [#element] { &mut machine.#field }
            }
        });
        let vars = (!self.model.vars.is_empty()).then(|| {
            quote! {
                #[inline]
                fn vars_mut(machine: &mut Self) -> ::core::option::Option<&mut Self::Vars> {
                    ::core::option::Option::Some(&mut machine.vars)
                }
            }
        });
        let in_call = self.calls.is_async.then(|| {
            quote! {
                #[inline]
                fn set_in_call(machine: &mut Self, is_in_call: bool) { machine.is_in_call = is_in_call; }
            }
        });
        quote! {
            #[inline]
            fn holding(state: #state, started: bool) -> Self { #value }
            #[inline]
            fn current(machine: &Self) -> &#state { #current }
            #[inline]
            fn started(machine: &Self) -> bool { #started }
            #(#accessors)* #vars #in_call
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
                    let initial = self.value(&self.plan.start, None);
                    quote!(state.get_or_insert(#initial))
                }
                StartFlag::Needless | StartFlag::Field => quote!(state),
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
                quote!(match #lend(state) { #pattern => region, _ => __sm::matched_before() }),
            )
        };
        let names = tree.regions[region]
            .variants
            .iter()
            .map(|&state| &self.names.states[state]);
        let [view_name, lend_name, id_name] =
            ["view", "region", "id"].map(|family| numbered(family, region));
        let borrow = Parameters::lifetime(&format_ident!("__m"));
        let field = self.state_field_type();
        let path = &ty.name;
        [
            generic_function(
                &self.calls.machine.and(&borrow),
                &view_name,
                &quote!((machine: &'__m #machine) -> ::core::option::Option<&'__m #ty>),
                &view,
            ),
            generic_function(
                &enums[ROOT_REGION].parameters.and(&borrow),
                &lend_name,
                &quote!((state: &'__m mut #field) -> &'__m mut #ty),
                &lend,
            ),
            generic_function(
                &ty.parameters,
                &id_name,
                &quote!((state: &#ty) -> #id),
                &quote!(match *state { #(#path::#names { .. } => #id::#names),* }),
            ),
        ]
        .into_iter()
        .collect_tokens()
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
            let name = initial_function(target.initial_of?, target.state);
            if let Some(data) = self.names.data.get(target.state) {
                let value = self.data_value(target.state, &target.value, Setting::Blocking);
                return Some(self.helper(&name, &quote!(() -> #data), &value));
            }
            let ty = self.enum_of(target.state);
            let variant = self.variant_at(target.state, &target.value.name);
            let declared = self.tree[target.state].fields.list.iter();
            let fields = field_values(&target.value, declared, Setting::Blocking);
            Some(self.helper(&name, &quote!(() -> #ty), &quote!(#variant #fields)))
        });
        functions.collect_tokens()
    }
}
