//! Prints a [`Plan`] as Rust.
//!
//! One unnamed `const` holds the functions that run the table, so that their names stay out of the
//! user's module. Then come the types.
//!
//! The user's code must come before any string that quotes it. To complete a name, rust-analyzer
//! expands the table with and without a marker at the cursor, and expects the same offset in both.
//!
//! The locals written here are hygienic, since the call comes from a `macro_rules!`. Items are not,
//! so those that share a scope with the user's code begin with `__`.

mod api;
mod ask;
mod async_drive;
mod bounds;
mod calls;
mod change;
mod code;
mod deferral;
mod derives;
mod description;
mod diagnostics;
mod dispatch;
mod emitter;
mod engine;
mod events;
mod fields;
mod finishing;
mod generics;
mod group_data;
mod guards;
mod handles;
mod history;
mod inner;
mod inspect;
mod lookup;
mod names;
mod operations;
mod permits;
mod regions;
mod saves;
mod scope;
mod storage;
mod terms;
mod transition;
mod types;

use proc_macro2::TokenStream;
use quote::quote;

pub use self::diagnostics::report;
use self::emitter::Emitter;
use crate::mistake::{Level, Mistake};
use crate::plan::Plan;
use crate::proof::Premise;

pub fn machine(
    plan: &Plan,
    mistakes: &[Mistake],
    premises: &[Premise],
    inspects: bool,
) -> TokenStream {
    let emitter = Emitter::new(plan, inspects);
    let runtime = &emitter.names.runtime;
    let lint_levels = &plan.model.header.attrs.lint_levels;
    let (hook_methods, hook_functions) = emitter.state_work();
    let (rule_methods, rule_functions) = emitter.dispatch();
    let (change_method, change_functions) = emitter.change();
    let (candidates, passes) = emitter.answers();
    let wake = emitter.wake();
    let explain_inner = emitter.explain_inner();
    let engine = emitter
        .engine(&quote!(#hook_methods #rule_methods #change_method #passes #wake #explain_inner));
    let parts = [
        emitter.group_data(),
        emitter.event_plumbing(),
        emitter.finish_assertions(premises, false),
        emitter.debug(),
        emitter.history(),
        emitter.confirmations(premises),
        emitter.storage(&candidates, premises),
        emitter.api(),
        emitter.async_drive().unwrap_or_default(),
        emitter.saves(),
        emitter.handles(),
        emitter.internal_enum(),
        emitter.internal_debug().unwrap_or_default(),
        emitter.inspect_async().unwrap_or_default(),
    ];
    let types = emitter.types();

    // The first error is also a type. Whatever a mistake hides gets that type, and rustc then keeps quiet about it.
    let first_error = mistakes
        .iter()
        .position(|mistake| mistake.level == Level::Error);
    let unknown = first_error
        .map(|first| report(&mistakes[first]))
        .map(|error| quote!(type __Unknown = [(); #error]; const __UNKNOWN: __Unknown = loop {};));
    let others = mistakes
        .iter()
        .enumerate()
        .filter(|&(at, _)| Some(at) != first_error)
        .map(|(_, mistake)| report(mistake));
    // A binding may be used by the guard alone, or by the action alone, and it is bound for each.
    // Clippy would judge signatures that the user did not write.
    quote! {
        #[allow(dead_code, irrefutable_let_patterns, private_interfaces, unreachable_code)]
        #[allow(unreachable_patterns, unused_assignments, unused_imports, unused_mut, unused_variables)]
        #[allow(clippy::fn_params_excessive_bools, clippy::implicit_hasher, clippy::ptr_arg, clippy::too_many_arguments)]
        #[allow(clippy::diverging_sub_expression, clippy::multiple_bound_locations, clippy::unused_async)]
        #(#lint_levels)*
        const _: () = {
            use #runtime::__private::{self as __sm, Unfinished as _};
            #engine
            #hook_functions #rule_functions #change_functions #(#parts)* #unknown
        };
        #types
        #(#others)*
    }
}
