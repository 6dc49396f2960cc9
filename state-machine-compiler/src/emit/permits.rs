//! The impls that let a call on a typed handle compile.
//!
//! A call that few states can make has an impl for each. Under a `_` rule that would be one for
//! each pair of states, so there a single impl looks the state up in a search tree made of types.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::emitter::Emitter;
use super::generics::Parameters;
use super::names::{Names, respanned, shown_at};
use crate::index::{EventId, StateId};
use crate::lists::Collect;
use crate::lower::handles::{Call, End, HandleCall, Handles};
use crate::state_set::each;
use crate::tree::ROOT;

/// With at most this many states for each range of them, a call has an impl for each state.
const LISTED_PER_RANGE: usize = 4;

impl Emitter<'_> {
    fn event_trait(&self, event: EventId) -> Ident {
        format_ident!(
            "HasRuleFor{}",
            self.model.events[event].variant.name,
            span = Span::call_site()
        )
    }

    /// The bound that permits a call on the handle of `at`: a type, and its trait with `extra` among the arguments.
    pub fn permit(
        &self,
        call: Call,
        at: &TokenStream,
        extra: &TokenStream,
        span: Span,
    ) -> (TokenStream, TokenStream) {
        let Names {
            machine,
            markers,
            states,
            ..
        } = &self.names;
        match call {
            // Rustc compares all impls for one type with each other, so the type is the target.
            Call::To(state) => {
                let to = respanned(&states[state], span);
                (
                    quote_spanned!(span=> #markers::#to),
                    quote_spanned!(span=> __sm::CanFollow<#machine, #at, #extra>),
                )
            }
            Call::On(event) => {
                let event_trait = respanned(&self.event_trait(event), span);
                (at.clone(), quote_spanned!(span=> #event_trait<#extra>))
            }
        }
    }

    pub fn permits(&self, calls: &[Call]) -> TokenStream {
        let handles = Handles::new(self.plan);
        let mut permits = self
            .public_events()
            .map(|event| self.event_trait_definition(event))
            .collect_tokens();
        let mut has_search_tree = false;
        let own = &self.names.machine.parameters;
        for &call in calls {
            // The trait of an event does not name the machine, so its impls can have none of the parameters.
            let none = Parameters::default();
            let parameters = if matches!(call, Call::To(_)) {
                own
            } else {
                &none
            };
            let listed = parameters.listed();
            let predicates = parameters.predicates();
            let ranges = handles.calls(call);
            if ranges
                .iter()
                .map(|range| range.at.end.0 - range.at.start.0)
                .sum::<usize>()
                > LISTED_PER_RANGE * (ranges.len() + 1)
            {
                has_search_tree = true;
                let tree = self.search_tree(&pieces(&ranges));
                let (holder, permit) =
                    self.permit(call, &quote!(__At), &quote!(), Span::call_site());
                permits.extend(quote! {
                    #[diagnostic::do_not_recommend]
                    impl<#listed __At, __Out> #permit for #holder where #predicates #tree: __sm::Search<__At, Out = __Out> { type Out = __Out; }
                });
                continue;
            }
            let generics = parameters.declared();
            let clause = parameters.clause();
            for (at, range) in ranges
                .iter()
                .flat_map(|range| each(range.at.clone()).map(move |at| (at, range)))
            {
                let span = shown_at(&self.tree[at].ident);
                let (holder, permit) = self.permit(call, &self.marker(at), &quote!(), span);
                let out = self.landing(range);
                permits.extend(quote_spanned!(span=> #[diagnostic::do_not_recommend] impl #generics #permit for #holder #clause { type Out = #out; }));
            }
        }
        permits.extend(
            self.tree
                .states()
                .filter(|_| has_search_tree)
                .map(|state| self.numbering(state)),
        );
        permits
    }

    fn event_trait_definition(&self, event: EventId) -> TokenStream {
        let name = &self.model.events[event].variant.name;
        let event_trait = self.event_trait(event);
        let message = format!(
            "`{}` has no rule for `{name}` in `{{Self}}`",
            self.tree[ROOT].name
        );
        let note = format!("to handle it, add `{{Self}} + {name} => ..` to the transitions");
        quote! {
            #[diagnostic::on_unimplemented(message = #message, label = "here the event would only be ignored", note = #note)]
            pub trait #event_trait { type Out; }
        }
    }

    fn marker(&self, state: StateId) -> TokenStream {
        let Names {
            markers, states, ..
        } = &self.names;
        let name = &states[state];
        quote!(#markers::#name)
    }

    fn landing(&self, call: &HandleCall) -> TokenStream {
        let end = match call.end {
            End::In(state) => {
                let marker = self.marker(state);
                quote!(__sm::Proven<#marker>)
            }
            End::Same => quote!(__sm::Same),
            End::Anywhere => quote!(__sm::Anywhere),
        };
        if call.may_be_refused {
            quote!(__sm::Guarded<#end>)
        } else {
            end
        }
    }

    fn search_tree(&self, pieces: &[(StateId, Option<&HandleCall>)]) -> TokenStream {
        let pieces =
            &pieces[..pieces.partition_point(|(start, _)| start.0 < self.tree.nodes.len())];
        if let [(_, call)] = pieces {
            return call.map_or_else(|| quote!(__sm::NoRule), |call| self.landing(call));
        }
        let (before, rest) = pieces.split_at(pieces.len() / 2);
        let first_of_rest = self.marker(rest[0].0);
        let [before, rest] = [before, rest].map(|half| self.search_tree(half));
        quote!(__sm::Split<#first_of_rest, #before, #rest>)
    }

    /// A state's number as a type: its digits in base 4, the first outermost.
    fn numbering(&self, state: StateId) -> TokenStream {
        let digits = self.tree.nodes.len().ilog2() / 2 + 1;
        let number = (0..digits).fold(quote!(()), |rest, place| {
            let digit = format_ident!("Digit{}", (state.0 >> (2 * place)) & 3);
            quote!(__sm::#digit<#rest>)
        });
        let marker = self.marker(state);
        quote!(impl __sm::Numbered for #marker { type Number = #number; })
    }
}

/// All the states, in pieces: where each begins, and its call if that compiles there.
fn pieces(ranges: &[HandleCall]) -> Vec<(StateId, Option<&HandleCall>)> {
    let mut pieces = Vec::new();
    let mut next = StateId(1);
    for range in ranges {
        pieces.extend((next < range.at.start).then_some((next, None)));
        pieces.push((range.at.start, Some(range)));
        next = range.at.end;
    }
    pieces.push((next, None));
    pieces
}
