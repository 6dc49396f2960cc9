//! One function for each event, timer, `done` and `always`, which is a `match` over the leaves.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::emitter::{Arm, Emitter};
use super::names::{Names, number, numbered};
use crate::index::{EventId, StateId, TransitionId, TriggerId};
use crate::transition::Trigger;

/// Up to here a call costs as much as the dispatch, and a copy for each kind of observer is small.
const MOST_INLINED_TRANSITIONS: usize = 64;

impl Emitter<'_> {
    /// The methods of the engine, and the functions that they call.
    pub fn dispatch(&self) -> (TokenStream, TokenStream) {
        let Names {
            id,
            event: event_type,
            ..
        } = &self.names;
        let report = self.report_type();
        let has_rest = self.model.events.iter().any(|event| event.is_rest);
        let lookup = self.lookup();
        let [
            mut functions,
            mut events,
            mut internals,
            mut always,
            mut dones,
            mut timers,
        ] = [(); 6].map(|()| quote!());
        for (index, trigger) in self.plan.table.triggers.with_ids() {
            let (list, key, event) = match *trigger {
                Trigger::Event(event) if self.model.events[event].is_internal => {
                    (&mut internals, self.event(event), Some(event))
                }
                Trigger::Event(event) if lookup.is_none() => {
                    (&mut events, self.event(event), Some(event))
                }
                Trigger::Always => (&mut always, quote!(()), None),
                Trigger::Done(group) => (&mut dones, self.id(group), None),
                Trigger::Timer(timer) => (&mut timers, number(timer.0).into_token_stream(), None),
                Trigger::Event(_) | Trigger::Change(_) => continue,
            };
            let arms = self.arms(self.plan.tried(index));
            let key = match event {
                Some(event) if self.model.events[event].is_rest => quote!(_),
                Some(_) => quote!(#key { .. }),
                None => key,
            };
            if arms.is_empty() {
                // Else it would count among the rest.
                list.extend(
                    (has_rest && event.is_some()).then(|| quote!(#key => __sm::Report::nothing(),)),
                );
                continue;
            }
            let name = numbered("on", index);
            let body = if self.tree.has_regions() {
                self.round_of_regions(event, &arms)
            } else {
                self.round(index, event, &arms)
            };
            let parameter = event
                .map(|event| self.event_enum_of(event))
                .map(|ty| quote!(mut event: #ty,));
            functions.extend(self.function(
                &name,
                &parameter.unwrap_or_default(),
                &quote!(-> #report),
                &body,
            ));
            let call = self.call(&name, &event.map(|_| quote!(event,)).unwrap_or_default());
            list.extend(quote!(#key => #call,));
        }

        let nothing = quote!(_ => __sm::Report::nothing());
        let on_event = lookup.unwrap_or_else(|| {
            let filter = self.ignored_event_filter();
            quote!(#filter match event { #events #nothing })
        });
        let inline = if self.plan.table.transitions.len() <= MOST_INLINED_TRANSITIONS {
            quote!(#[inline(always)] #[allow(clippy::inline_always)])
        } else {
            quote!(#[inline])
        };
        let parameters = &self.parameters;
        let internal = self.internal_type();
        let asyncness = &self.calls.asyncness;
        let optional = |list: TokenStream, head: TokenStream, subject: TokenStream| {
            self.needs_method(!list.is_empty()).then(
                || quote!(#[inline] #asyncness fn #head -> #report { match #subject { #list #nothing } }),
            )
        };
        let methods = [
            optional(
                internals,
                quote!(on_internal(event: #internal, #parameters)),
                quote!(event),
            ),
            optional(always, quote!(on_always(#parameters)), quote!(())),
            optional(
                dones,
                quote!(on_done(group: #id, #parameters)),
                quote!(group),
            ),
            optional(
                timers,
                quote!(on_timer(timer: usize, #parameters)),
                quote!(timer),
            ),
        ];
        (
            quote!(#inline #asyncness fn on_event(event: #event_type, #parameters) -> #report { #on_event } #(#methods)*),
            functions,
        )
    }

    /// A bare transition is the last candidate of its leaves, so those that do the very same can be
    /// one arm at the end.
    fn arms(&self, ids: impl Iterator<Item = TransitionId>) -> Vec<Arm> {
        let mut arms = Vec::new();
        let mut bare: BTreeMap<Option<(StateId, StateId)>, Vec<TransitionId>> = BTreeMap::new();
        let live = |&id: &TransitionId| self.plan.dispatch.live[id].clone();
        for id in ids {
            if !self.is_bare(id) {
                arms.push(Arm {
                    id,
                    leaves: live(&id),
                });
            } else if !self.plan.dispatch.live[id].is_empty() {
                let entered = self
                    .plan
                    .transition(id)
                    .entry_set()
                    .map(|entered| (entered.state, entered.variant(self.tree).state));
                bare.entry(entered).or_default().push(id);
            }
        }
        arms.extend(bare.into_values().map(|ids| Arm {
            id: ids[0],
            leaves: ids.iter().map(live).collect(),
        }));
        arms
    }

    fn round(&self, trigger: TriggerId, event: Option<EventId>, arms: &[Arm]) -> TokenStream {
        let runtime = &self.names.runtime;
        let mut transitions = arms.iter().map(|arm| self.plan.transition(arm.id));
        // An arm that wants or borrows the event must find it where it was, so the `match` cannot take it.
        let keeps_event = transitions.clone().any(|it| {
            it.defers()
                || it.whole.is_some()
                || self.has_impl_in_guard(it)
                || !self.guard_lets(it).is_empty()
        });
        let binds_payload = !keeps_event && transitions.any(|it| it.payload.is_some());
        let locals = self.guard_locals(arms.iter().map(|arm| arm.id));
        let ignored = quote!(#runtime::Outcome::Ignored);
        // Rustc looks at every variant for each `match` on an enum, even one that names none.
        let subject = if arms.iter().any(|arm| self.lists_leaves(&arm.leaves)) {
            quote!(leaf)
        } else {
            quote!(())
        };
        let subject = if binds_payload {
            quote!((#subject, event))
        } else {
            subject
        };
        let firing = arms
            .iter()
            .any(|arm| self.is_bare(arm.id))
            .then(|| number(self.bare_firing(trigger)))
            .into_iter();
        let arms = arms.iter().map(|arm| {
            let transition = self.plan.transition(arm.id);
            let test = if keeps_event { self.test_in_place(transition) } else { self.test(transition) };
            let (leaves, guard) = self.arm_head(&arm.leaves, test);
            let pattern = match transition.payload.map(|payload| self.pattern(payload)) {
                _ if keeps_event => leaves,
                Some(event) => quote!((#leaves, #event)),
                None if binds_payload => quote!((#leaves, _)),
                None => leaves,
            };
            let lint_levels = &self.model.rules[transition.rule].attrs.lint_levels;
            if transition.ignores() {
                let reject = transition.rejects().then(|| quote!(queue.reject();));
                let defer = event.filter(|_| transition.defers()).map(|event| self.defer(event));
                return quote!(#(#lint_levels)* #pattern #guard => { #reject #defer return #ignored; });
            }
            let bindings = keeps_event.then(|| self.bind_event(transition, &quote!(event)));
            let preamble = self.preamble(transition, &ignored);
            let body = self.take(arm.id, None);
            let end = transition.domain().is_none().then(|| quote!(return #runtime::Outcome::Stayed;));
            quote!(#(#lint_levels)* #pattern #guard => { #bindings #preamble #body #end })
        });
        quote! {
            let leaf = __sm::id(&*machine);
            #locals
            #(queue.firing = #firing;)*
            match #subject {
                #(#arms)*
                _ => return #ignored,
            }
            #runtime::Outcome::Changed { from: leaf, to: __sm::id(&*machine) }
        }
    }
}
