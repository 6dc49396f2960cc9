//! `change_state`: a `match` on the state that is asked for, and then the rules that lead there.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::emitter::{Emitter, generic_function};
use super::names::{Names, number, numbered};
use crate::index::{RegionId, StateId};
use crate::lists::Collect;
use crate::plan::{ChangeRoute, Request};
use crate::syntax::Kind;

impl Emitter<'_> {
    /// The method of the engine, and the functions that it calls.
    pub fn change(&self) -> (TokenStream, TokenStream) {
        let Names {
            runtime,
            id,
            target,
            machine,
            enums,
            ..
        } = &self.names;
        let answer = quote!(::core::result::Result<#runtime::Outcome<#id>, #runtime::Refusal<#id>>);
        let holders = enums
            .ids()
            .map(|region| self.target_variant(region))
            .collect_vec();
        let family = |family| enums.ids().map(move |region| numbered(family, region));
        let ids = family("id");
        let by_id = &target.name;
        let mut functions = generic_function(
            &target.parameters,
            &format_ident!("__asked"),
            &quote!((target: &#target) -> #id),
            &quote!(match target { #by_id::Id(id) => *id, #(#holders(state) => #ids(state)),* }),
        );
        let (narrow, is_there) = if self.tree.has_regions() {
            let (views, sames) = (family("view"), family("same"));
            functions.extend(self.narrowing());
            functions.extend(self.helper(
                &format_ident!("__is_there"),
                &quote!((machine: &#machine, target: &#target) -> bool),
                &quote!(match target {
                    #by_id::Id(id) => __sm::is_in(machine, *id),
                    #(#holders(state) => #views(machine).is_some_and(|now| #sames(now, state))),*
                }),
            ));
            (
                quote!(let target = __narrow(machine, target);),
                quote!(__is_there(machine, &target)),
            )
        } else {
            (quote!(), quote!(__sm::is_in(&*machine, asked)))
        };
        // An open machine's `P => P` is for values that differ.
        let is_strict = self.model.is_open
            && self.tree.has_regions()
            && !self.model.header.allows_self_transitions;
        let is_new = is_strict.then(|| quote!(if !#is_there));
        let arms = self.plan.routes.iter().map(|(asked, routes)| {
            let usable = routes.iter().filter(|route| route.lacking.is_none());
            let memos = self.guard_locals(usable.map(|route| route.transition));
            let attempts = self.attempts(asked, routes);
            let asked = self.id(asked);
            quote!(#asked #is_new => { #memos #attempts })
        });
        let parameters = &self.parameters;
        let asyncness = &self.calls.asyncness;
        let note = self.probe(|| quote!(requests(asked as usize)));
        let method = quote! {
            #[inline]
            #asyncness fn on_change(target: #target, #parameters) -> #answer {
                #narrow
                let (asked, leaf) = (__asked(&target), __sm::id(&*machine));
                #note
                let mut refusal = ::core::option::Option::None;
                let (from, to) = 'changed: {
                    match asked { #(#arms)* _ => {} }
                    let refusal = refusal.unwrap_or_else(|| __sm::refusal(machine, asked, #is_there));
                    return ::core::result::Result::Err(refusal);
                };
                ::core::result::Result::Ok(#runtime::Outcome::Changed { from, to })
            }
        };
        (method, functions)
    }

    /// Neighbours that are bare and do the very same share one attempt.
    fn attempts(&self, asked: StateId, routes: &[ChangeRoute]) -> TokenStream {
        let is_same = |one: &ChangeRoute, other: &ChangeRoute| {
            let [ours, theirs] = [one, other].map(|route| self.plan.transition(route.transition));
            (ours.trigger, ours.domain()) == (theirs.trigger, theirs.domain())
                && self.is_bare(one.transition)
                && self.is_bare(other.transition)
        };
        let attempts = routes.chunk_by(is_same).map(|same| {
            let leaves: crate::state_set::StateSet = same.iter().map(|route| self.plan.dispatch.live[route.transition].clone()).collect();
            let lint_levels = &self.model.rules[self.plan.transition(same[0].transition).rule].attrs.lint_levels;
            let attempt = self.attempt(asked, &same[0]);
            let test = Self::leaf_test(&leaves);
            if self.tree.has_regions() {
                quote!(#(#lint_levels)* if let ::core::option::Option::Some(leaf) = __sm::find_leaf(machine, |leaf| #test) { #attempt })
            } else {
                quote!(#(#lint_levels)* if #test { #attempt })
            }
        });
        attempts.collect_tokens()
    }

    fn attempt(&self, asked: StateId, route: &ChangeRoute) -> TokenStream {
        let Names {
            runtime, target, ..
        } = &self.names;
        let transition = self.plan.transition(route.transition);
        let node = &self.tree[asked];
        let holder = self.target_variant(node.region);
        let needs_data = |state| {
            let state = self.id(state);
            quote!(refusal.get_or_insert(#runtime::Refusal::NeedsData { state: #state });)
        };

        let is_supplied =
            route.request != Request::Id && (node.has_data() || node.kind == Kind::Parallel);
        let supplied = is_supplied.then(|| {
            let by_id = if node.inner.is_some() {
                self.holding_unstarted(asked)
            } else {
                quote!(__sm::matched_before())
            };
            quote!(let supplied = match target { #holder(supplied) => supplied, _ => #by_id };)
        });
        let preamble = self.preamble(
            transition,
            &quote!(::core::result::Result::Ok(#runtime::Outcome::Ignored)),
        );
        let firing = self
            .is_bare(route.transition)
            .then(|| number(self.bare_firing(transition.trigger)))
            .into_iter();
        let take = self.take(route.transition, is_supplied.then_some(asked));
        let reached = if node.is_leaf() {
            quote!(asked)
        } else {
            quote!(__sm::leaf_in(machine, asked))
        };
        let mut attempt = quote!(#preamble #supplied #(queue.firing = #firing;)* #take break 'changed (leaf, #reached););
        if let Some(state) = route.lacking {
            attempt = needs_data(state);
        } else if let Some(test) = self.test(transition) {
            attempt = quote! {
                if #test { #attempt }
                refusal = ::core::option::Option::Some(#runtime::Refusal::GuardSaidNo { from: leaf, to: asked });
            };
        }
        match &route.request {
            Request::Id if node.kind == Kind::Parallel => {
                let target = &target.name;
                quote!(if let #target::Id(_) = target { #attempt })
            }
            Request::AnyShape => quote!(if let #holder(_) = target { #attempt }),
            Request::Shape(variants) => {
                let shape = self.shape_pattern(asked, &mut variants.iter().copied());
                quote!(if let #holder(#shape) = target { #attempt })
            }
            Request::Leaf if node.needs_values() => {
                let otherwise = needs_data(asked);
                quote!(if let #holder(_) = target { #attempt } else { #otherwise })
            }
            Request::Id | Request::Leaf => attempt,
        }
    }

    /// Matches a value of `state` whose regions hold the next of `variants`.
    fn shape_pattern(
        &self,
        state: StateId,
        variants: &mut dyn Iterator<Item = StateId>,
    ) -> TokenStream {
        let regions = &self.tree[state].children;
        let fields = regions.iter().map(|&region| self.region_field(region));
        let shapes = regions
            .iter()
            .filter_map(|_| Some(self.shape_pattern(variants.next()?, variants)));
        let variant = self.variant(state);
        quote!(#variant { #(#fields: #shapes,)* .. })
    }

    /// `__narrow` reads a value of an active parallel state that differs in one region as a request
    /// for that region. `__same_N` compares states and not their data.
    fn narrowing(&self) -> TokenStream {
        let Names {
            machine,
            target,
            enums,
            ..
        } = &self.names;
        let tree = self.tree;
        let parallels = |region: RegionId| {
            tree.regions[region]
                .variants
                .iter()
                .copied()
                .filter(|&state| tree[state].kind == Kind::Parallel)
        };
        let inner = |state: StateId, family| {
            tree[state]
                .children
                .iter()
                .map(move |&child| numbered(family, tree[child].region))
        };
        let sames = enums.with_ids().map(|(region, ty)| {
            let arms = parallels(region).map(|state| {
                let shape = self.state_shape(state);
                let ((ours, left), (theirs, right), sames) = (
                    shape.bind("left"),
                    shape.bind("right"),
                    inner(state, "same"),
                );
                quote!((#ours, #theirs) => #(#sames(#left, #right))&&*,)
            });
            let (name, id) = (numbered("same", region), numbered("id", region));
            let body = quote!(match (left, right) { #(#arms)* _ => #id(left) == #id(right) });
            generic_function(
                &ty.parameters,
                &name,
                &quote!((left: &#ty, right: &#ty) -> bool),
                &body,
            )
        });
        let arms = enums.ids().flat_map(parallels).map(|state| {
            let (holder, (whole, fields)) = (self.target_variant(tree[state].region), self.state_shape(state).bind("region"));
            let (views, sames, positions) = (inner(state, "view"), inner(state, "same"), (0..fields.len()).map(number));
            let holders = tree[state].children.iter().map(|&child| self.target_variant(tree[child].region));
            quote!(#holder(#whole) => match __sm::lone(&[#(#views(machine).is_some_and(|now| !#sames(now, &#fields))),*]) {
                #(::core::option::Option::Some(#positions) => __narrow(machine, #holders(#fields)),)*
                _ => #holder(#whole),
            },)
        });
        let narrow = self.helper(
            &format_ident!("__narrow"),
            &quote!((machine: &#machine, target: #target) -> #target),
            &quote!(match target { #(#arms)* other => other }),
        );
        quote!(#(#sames)* #narrow)
    }
}
