//! Prints operations, and the functions that hold each state's work.
//!
//! `__enter_N` does the work of one state. `__enter_inside_N` does it for whatever is active inside
//! a group, so that no rule has to list a group's contents.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::calls::Calls;
use super::code::Setting;
use super::emitter::{Emitter, StartFlag};
use super::names::{number, numbered, range};
use super::scope::Scope;
use crate::index::{HookId, PatternId, StateId, TimerId};
use crate::lists::Collect;
use crate::model::Hook;
use crate::plan::Operation;
use crate::syntax::{Length, Moment};
use crate::tree::{ROOT, ROOT_REGION};

fn work_function(moment: Moment, suffix: &str, state: StateId) -> Ident {
    format_ident!(
        "__{}{suffix}_{}",
        ["enter", "exit", "update"][moment as usize],
        state.0
    )
}

fn hook_function(hook: HookId, pattern: PatternId) -> Ident {
    format_ident!("__hook_{}_{}", hook.0, pattern.0)
}

impl Emitter<'_> {
    /// `value` is what [`Operation::SetState`] puts in place.
    pub fn operations(&self, operations: &[Operation], value: &TokenStream) -> TokenStream {
        operations
            .iter()
            .map(|operation| self.operation(operation, value))
            .collect_tokens()
    }

    fn operation(&self, operation: &Operation, value: &TokenStream) -> TokenStream {
        let statement = |call: TokenStream| quote!(#call;);
        match operation {
            Operation::Work(moment, state) => {
                statement(self.call_at(*moment, &work_function(*moment, "", *state)))
            }
            Operation::WorkInside(moment, state) => {
                statement(self.call_at(*moment, &work_function(*moment, "_inside", *state)))
            }
            Operation::ForActive(children) => {
                let arms = children.iter().map(|(child, operations)| {
                    let variants = self.any_id(self.tree.variants_in(*child));
                    let operations = self.operations(operations, value);
                    quote!(::core::option::Option::Some(#variants) => { #operations })
                });
                let [view, id] =
                    ["view", "id"].map(|family| numbered(family, self.tree[children[0].0].region));
                quote!(match #view(machine).map(#id) { #(#arms)* _ => {} })
            }
            Operation::RunHook(hook, patterns) => {
                let calls = patterns.iter().map(|&pattern| {
                    self.call_at(
                        self.model.hooks[*hook].moment,
                        &hook_function(*hook, pattern),
                    )
                });
                quote!(let _ = #(#calls)||*;)
            }
            Operation::RecordHistory(slots) => {
                let slots = range(slots);
                quote!(if !queue.carries_on { __sm::history::record(machine, #slots); })
            }
            Operation::DropHistoryData(slot) => {
                let slot = number(*slot);
                quote!(machine.kept[#slot] = ::core::option::Option::None;)
            }
            Operation::SetState(entry_set) => self.set_state(entry_set.state, value),
            Operation::RestoreHistory(entry_set) => Self::restore_history(entry_set),
            Operation::StopTimers(slots) => {
                let slots = range(slots);
                quote!(machine.timers[#slots].fill(__sm::timers::IDLE);)
            }
            Operation::ResetClocks(slots) => {
                let slots = range(slots);
                quote!(machine.clocks[#slots].fill(0);)
            }
            Operation::StartTimer(timer) => {
                let slot = number(self.plan.layout.timers.slot[*timer]);
                let start = self.timer_start(*timer);
                quote!(machine.timers[#slot] = #start;)
            }
            Operation::StartTimersInside(state) => {
                let states = range(&(state.0..self.tree[*state].end.0 - 1));
                quote!(__sm::timers::start(machine, #states);)
            }
            Operation::EvaluateDelay(timer) => {
                let Calls {
                    context, engine, ..
                } = &self.calls;
                let timer = number(timer.0);
                quote!(__sm::timers::evaluate(machine, #timer, |timer, machine| <#engine>::delay(timer, machine, #context));)
            }
            Operation::QueueDone { group, replaces } => {
                let is_done = numbered("is_done", *group);
                let group = self.id(*group);
                quote!(if #is_done(machine) { queue.finish(#group, #replaces); })
            }
            Operation::DriveInner(moment, holder) => self.drive_inner(*moment, *holder),
            Operation::ResetStages(stages) => {
                let stages = range(stages);
                quote!(machine.stages[#stages].fill(__sm::held::Stage::Running);)
            }
            Operation::PauseTime(pause) => {
                quote!(if !queue.carries_on { __sm::history::pause(machine, #pause); })
            }
            Operation::ResumeTime(pause) => self.resume_time(*pause),
            Operation::ForgetPause(pause) => quote!(__sm::history::forget_pause(machine, #pause);),
            Operation::LeaveGroupData(domain) => {
                let exited = range(&(domain.0 + 1..self.tree[*domain].end.0));
                quote!(__leave_data(machine, #exited);)
            }
            Operation::EnterGroupData(entry_set) => {
                let given = self.place_data(entry_set);
                quote!(#given __fill_data(machine);)
            }
            Operation::DropKeptGroupData(group) => {
                let kept = Self::kept_data_field(*group);
                quote!(machine.#kept = ::core::option::Option::None;)
            }
        }
    }

    pub fn timer_start(&self, timer: TimerId) -> TokenStream {
        let nanos = self.plan.table.timers[timer]
            .nanos()
            .map(Literal::u64_unsuffixed);
        nanos.map_or_else(|| quote!(__sm::timers::PENDING), |nanos| quote!(#nanos))
    }

    fn set_state(&self, domain: StateId, value: &TokenStream) -> TokenStream {
        let region = self.tree[domain].region;
        let lend = self.lend_region(domain);
        if self
            .plan
            .layout
            .history_data
            .iter()
            .any(|data| self.tree.inside(domain).contains(&data.owner))
        {
            let keep = numbered("keep", region);
            let domain = number(domain.0);
            quote! {
                let next = #value;
                let left = ::core::mem::replace(#lend, next);
                #keep(machine, left, #domain);
            }
        } else if region != ROOT_REGION {
            quote!(*#lend = #value;)
        } else if self.start_flag == StartFlag::NoState {
            quote!(machine.state = ::core::option::Option::Some(#value);)
        } else {
            quote!(machine.state = #value;)
        }
    }

    fn call_at(&self, moment: Moment, function: &Ident) -> TokenStream {
        let dt = (moment == Moment::Update).then(|| quote!(dt,));
        self.call(function, &dt.unwrap_or_default())
    }

    /// The methods of the engine, and the functions that they and the rules call.
    pub fn state_work(&self) -> (TokenStream, TokenStream) {
        let work = &self.plan.work;
        let mut functions = self
            .model
            .hooks
            .with_ids()
            .map(|(id, hook)| self.hook_functions(id, hook))
            .collect_tokens();
        for moment in Moment::ALL {
            let dt = if moment == Moment::Update {
                quote!(dt: ::core::time::Duration,)
            } else {
                TokenStream::new()
            };
            for (suffix, lists) in [("", &work.own), ("_inside", &work.inside)] {
                for (state, operations) in lists[moment as usize]
                    .with_ids()
                    .filter(|(_, list)| !list.is_empty())
                {
                    let body = self.operations(operations, &quote!());
                    functions.extend(self.function(
                        &work_function(moment, suffix, state),
                        &dt,
                        &quote!(),
                        &body,
                    ));
                }
            }
        }
        functions.extend(
            self.plan
                .finals
                .iter()
                .map(|(group, finals)| self.is_done_function(group, finals)),
        );

        let asyncness = &self.calls.asyncness;
        let machine = &self.names.machine;
        let mark = match self.start_flag {
            StartFlag::Needless => quote!(),
            StartFlag::NoState => quote!(__region_0(&mut machine.state);),
            StartFlag::Field => quote!(machine.started = true;),
        };
        let timers = (!self.plan.table.timers.is_empty())
            .then(|| self.operation(&Operation::StartTimersInside(ROOT), &quote!()));
        let [enter, exit, update] = Moment::ALL
            .map(|moment| self.operations(work.below(moment, ROOT).as_slice(), &quote!()));
        let parameters = &self.parameters;
        let delays = self.delays();
        let methods = quote! {
            #[inline]
            fn begin(machine: &mut #machine) { #mark #timers }
            #asyncness fn enter_all(#parameters) { #enter }
            #asyncness fn exit_all(#parameters) { #exit }
            #[inline]
            #asyncness fn on_update(dt: ::core::time::Duration, #parameters) { #update }
            #delays
        };
        (methods, functions)
    }

    /// One function for each alternative, however many states it covers. It tells whether it matched.
    fn hook_functions(&self, id: HookId, hook: &Hook) -> TokenStream {
        let dt = hook.dt.as_ref().map_or_else(|| quote!(_), |dt| quote!(#dt));
        let dt = if hook.moment == Moment::Update {
            quote!(#dt: ::core::time::Duration,)
        } else {
            TokenStream::new()
        };
        let locals = self.locals(hook.body.codes());
        let raises = self.raises(&hook.body);
        let names = hook
            .body
            .codes()
            .flat_map(|code| code.names.iter().cloned())
            .collect_set();
        let functions = hook.states.iter().map(|&source| {
            let written = &self.model.patterns[source];
            let scope = Scope {
                source,
                outer: hook.dt.iter().collect_vec(),
                lets: Vec::new(),
            };
            let data = self.lend_data(&scope, &names);
            let assignments = self.assignments(&hook.body, &scope);
            let in_scope = self.bindings(source).chain(&hook.dt).collect_vec();
            let later = hook.body.payloads();
            let work = self.action_before(&hook.body, &in_scope, later, &quote!(#raises true));
            let body = match written.state.filter(|_| !written.parts.is_empty()) {
                None => quote!(#assignments #locals #data #work),
                Some(state) => {
                    let pattern = self.pattern(source);
                    let region = self.lend_region(state);
                    let lend = quote!(let #pattern = #region else { return false };);
                    if assignments.is_empty() {
                        quote!(#locals #data #lend #work)
                    } else {
                        // Once a `set` has run, so must the rest, whatever it did to the fields.
                        let fields = self.lend(&scope, &names);
                        quote!({ #lend } #assignments #locals #fields #work)
                    }
                }
            };
            let lint_levels = &hook.attrs.lint_levels;
            let function = self.function(&hook_function(id, source), &dt, &quote!(-> bool), &body);
            quote!(#(#lint_levels)* #function)
        });
        functions.collect_tokens()
    }

    fn is_done_function(&self, group: StateId, finals: &[Vec<StateId>]) -> TokenStream {
        let machine = &self.names.machine;
        let name = numbered("is_done", group);
        let regions = finals.iter().map(|finals| {
            let ids = finals.iter().map(|&state| self.id(state));
            quote!((#(__sm::is_in(machine, #ids))||*))
        });
        self.helper(
            &name,
            &quote!((machine: &#machine) -> bool),
            &quote!(#(#regions)&&*),
        )
    }

    fn delays(&self) -> Option<TokenStream> {
        let arms = self.plan.table.timers.with_ids().filter_map(|(id, timer)| {
            let Length::Expression(code) = &timer.delay.length else {
                return None;
            };
            let id = number(id.0);
            let locals = self.locals([code]);
            let delay = self.reading_fields(
                &timer.sources,
                Setting::Blocking.contained(&code.tokens),
                &quote!(::core::time::Duration::MAX),
            );
            let scope = Scope {
                source: timer.sources[0],
                outer: Vec::new(),
                lets: Vec::new(),
            };
            let data = self.read_data(&scope, &code.names);
            Some(quote!(#id => { #locals #data #delay }))
        });
        let arms = arms.collect_vec();
        let Calls {
            context,
            context_type,
            ..
        } = &self.calls;
        let machine = &self.names.machine;
        self.needs_method(!arms.is_empty()).then(|| {
            quote! {
                fn delay(timer: usize, machine: &#machine, #context: &mut #context_type) -> ::core::time::Duration {
                    match timer { #(#arms)* _ => __sm::matched_before() }
                }
            }
        })
    }
}
