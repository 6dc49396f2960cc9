//! The names of the generated items.

use std::ops::Range;

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use super::bounds;
use super::generics::{Generic, Parameters};
use crate::id_map::IdMap;
use crate::index::{EventId, Id, IdVec, RegionId, StateId};
use crate::lists::Collect;
use crate::model::Model;
use crate::plan::Plan;
use crate::tree::{ROOT, ROOT_REGION};
use crate::words::snake_case;

#[derive(Debug)]
pub struct Names {
    pub runtime: TokenTree,
    pub machine: Generic,
    /// The enum of each region. The first is the machine's state.
    pub enums: IdVec<RegionId, Generic>,
    pub id: Ident,
    pub event: Generic,
    pub internal: Generic,
    /// The enum of the events that can be deferred.
    pub deferred: Generic,
    pub vars: Ident,
    /// The struct of each group that has data.
    pub data: IdMap<StateId, Generic>,
    pub target: Generic,
    pub handle: Ident,
    pub at: Ident,
    pub module: Ident,
    /// The path by which generated code reaches the types in that module.
    pub markers: TokenStream,
    /// Each state's name, spanned so that no tool takes it for the declaration.
    pub states: IdVec<StateId, Ident>,
}

impl Names {
    pub fn new(plan: &Plan) -> Self {
        let Model {
            header,
            tree,
            events,
            ..
        } = &plan.model;
        let machine = &tree[ROOT].name;
        let suffixed = |suffix: &str| format_ident!("{machine}{suffix}");
        let own = Parameters::of(&header.generics).such_that(bounds::holding(&plan.model));
        let enums = tree.regions.map(|region| {
            let name = match region.owner {
                ROOT => suffixed("State"),
                owner => suffixed(&format!("{}State", tree[owner].name)),
            };
            let fields = tree
                .leaves_in(region.owner)
                .iter()
                .flat_map(|&leaf| &tree[leaf].fields.list);
            Generic::new(name, own.used_by(fields.map(|field| &field.ty)))
        });
        let data = plan.layout.group_data.keys().map(|group| {
            let types = tree[group].data.iter().map(|it| &it.field.ty);
            let name = suffixed(&format!("{}Data", tree[group].name));
            (group, Generic::new(name, own.used_by(types)))
        });
        let lifetime = header
            .events_lifetime
            .as_ref()
            .map(|it| Parameters::lifetime(&it.ident));
        let with_lifetime = lifetime.unwrap_or_default().and(&own);
        let of_events = |name: Ident, belongs: &dyn Fn(EventId) -> bool| {
            let members = events.ids().filter(|&event| belongs(event));
            let types = members
                .flat_map(|event| plan.model.types_of(event))
                .collect_vec();
            Generic::new(name, with_lifetime.used_by(types.iter().copied()))
        };
        let mut module = snake_case(machine);
        if module == *machine {
            module.push_str("_states");
        }
        let module = header.module.clone().unwrap_or_else(|| escaped(&module));
        let steps = [&module, &markers_alias()]
            .map(|step| respanned(step, step.span().located_at(header.name.span())));
        Self {
            markers: quote!(#(#steps)::*),
            runtime: header.runtime.clone(),
            id: suffixed("Id"),
            event: match &header.events_type {
                Some(foreign) => Generic::new(
                    suffixed("Event"),
                    with_lifetime.used_by([foreign].into_iter()),
                ),
                None => of_events(suffixed("Event"), &|event| !events[event].is_internal),
            },
            internal: of_events(format_ident!("__Internal"), &|event| {
                events[event].is_internal
            }),
            deferred: of_events(format_ident!("__{machine}Deferred"), &|event| {
                plan.layout.deferrable.contains(event) && !plan.model.borrows(event)
            }),
            vars: suffixed("Vars"),
            data: data.collect(),
            target: Generic::new(
                format_ident!("__{machine}Target"),
                enums[ROOT_REGION].parameters.clone(),
            ),
            handle: suffixed("In"),
            at: suffixed("At"),
            module,
            states: tree.nodes.map(|node| unspanned(&node.ident)),
            enums,
            machine: Generic::new(unspanned(&header.name), own),
        }
    }
}

/// Another name for the module of the markers, inside it. If the user has a module of the same name
/// as ours, every path to a marker fails at this one step, and rustc says so once, with this name.
pub fn markers_alias() -> Ident {
    format_ident!("if_this_name_is_taken_write_module_other_name_in_the_table")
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
pub fn escaped(name: &str) -> Ident {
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

pub fn range(slots: &Range<usize>) -> TokenStream {
    let [start, end] = [slots.start, slots.end].map(number);
    quote!(#start..#end)
}

pub fn path_at(holder: &Ident, name: &Ident, written: &Ident) -> TokenStream {
    let holder = respanned(holder, written.span());
    let name = respanned(name, written.span());
    quote::quote_spanned!(written.span()=> #holder::#name)
}
