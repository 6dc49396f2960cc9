//! The fields of the machine's struct. It has only those that its table uses.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::emitter::{Emitter, StartFlag};
use super::names::{Names, number};
use crate::layout::PausedGroup;
use crate::tree::ROOT_REGION;
use crate::words::snake_case;

#[derive(Debug)]
pub struct MachineField {
    pub name: Ident,
    pub ty: TokenStream,
    /// Its value before the start. Empty for the state and the flag of the start.
    pub first: TokenStream,
}

/// A field that the runtime reads as a slice.
#[derive(Debug)]
pub struct Array {
    pub name: &'static str,
    pub element: TokenStream,
    empty: TokenStream,
    length: usize,
}

impl Emitter<'_> {
    pub fn state_field_type(&self) -> TokenStream {
        let state = &self.names.enums[ROOT_REGION];
        match self.start_flag {
            StartFlag::NoState => quote!(::core::option::Option<#state>),
            StartFlag::Needless | StartFlag::Field => quote!(#state),
        }
    }

    pub fn arrays(&self) -> impl Iterator<Item = Array> {
        let Names {
            id,
            target,
            deferred,
            ..
        } = &self.names;
        let layout = &self.plan.layout;
        let numbers = |name, empty, length| Array {
            name,
            element: quote!(u64),
            empty,
            length,
        };
        let options = |name, element: TokenStream, length| Array {
            name,
            element: quote!(::core::option::Option<#element>),
            empty: quote!(const { ::core::option::Option::None }),
            length,
        };
        let arrays = [
            numbers("timers", quote!(__sm::timers::IDLE), layout.timers.count()),
            numbers("clocks", quote!(0), self.model.clocks.len()),
            options("history", quote!(#id), layout.history_slots.len()),
            options("kept", quote!(#target), layout.history_data.len()),
            numbers(
                "paused",
                quote!(0),
                layout.paused.last().map_or(0, PausedGroup::end),
            ),
            options("deferred", quote!(#deferred), layout.deferred),
        ];
        arrays.into_iter().filter(|array| array.length > 0)
    }

    pub fn machine_fields(&self) -> Vec<MachineField> {
        let Names {
            runtime, machine, ..
        } = &self.names;
        let mut fields = Vec::new();
        let mut add = |name: &str, ty, first| {
            let name = format_ident!("{name}");
            fields.push(MachineField { name, ty, first });
        };
        add("state", self.state_field_type(), quote!());
        if self.start_flag == StartFlag::Field {
            add("started", quote!(bool), quote!());
        }
        for Array {
            name,
            element,
            empty,
            length,
        } in self.arrays()
        {
            let length = number(length);
            add(name, quote!([#element; #length]), quote!([#empty; #length]));
        }
        if !self.model.vars.is_empty() {
            let vars = &self.names.vars;
            add("vars", quote!(#vars), self.first_vars());
        }
        if !self.plan.layout.stages.is_empty() {
            let stage = quote!(#runtime::__private::held::Stage);
            let length = number(self.plan.layout.stages.len());
            add(
                "stages",
                quote!([#stage; #length]),
                quote!([#stage::Running; #length]),
            );
        }
        for (name, ty) in self.data_fields() {
            add(&name.to_string(), ty, quote!(::core::option::Option::None));
        }
        if self.calls.is_async {
            add("is_in_call", quote!(bool), quote!(false));
        }
        if !machine.parameters.is_empty() {
            add(
                "parameters",
                machine.parameters.phantom(),
                quote!(::core::marker::PhantomData),
            );
        }
        fields
    }

    fn first_vars(&self) -> TokenStream {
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
        quote!(#vars { #(#firsts),* })
    }

    /// A machine with no timer running and no history. `start` has the fields that have no first value.
    pub fn machine_value(&self, start: &TokenStream) -> TokenStream {
        let fields = self
            .machine_fields()
            .into_iter()
            .filter(|field| !field.first.is_empty());
        let fields = fields.map(|MachineField { name, first, .. }| quote!(#name: #first));
        quote!(Self { #start, #(#fields),* })
    }

    /// `Debug`, if the types in the machine have it.
    pub fn debug(&self) -> TokenStream {
        let Names {
            enums,
            data,
            deferred,
            machine,
            ..
        } = &self.names;
        let has_deferred = self.plan.layout.deferred > 0;
        let types = [&enums[ROOT_REGION]]
            .into_iter()
            .chain(data.values())
            .chain(has_deferred.then_some(deferred));
        let vars = self.model.vars.iter().map(|var| {
            let name = &var.name;
            let label = syn::ext::IdentExt::unraw(name).to_string();
            quote!(out.field(#label, &self.vars.#name);)
        });
        let data = data.keys().map(|group| {
            let field = Self::data_field(group);
            let label = format!("{}_data", snake_case(&self.tree[group].name));
            quote!(if let ::core::option::Option::Some(data) = &self.#field { out.field(#label, data); })
        });
        let deferred = has_deferred.then(
            || quote!(__sm::debug::list(&mut out, "deferred", self.deferred.iter().flatten());),
        );
        let interrupted = self.calls.is_async.then(|| {
            quote!(if self.is_in_call {
                out.field("interrupted", &true);
            })
        });
        let generics = self.calls.machine.declared();
        let predicates = self.calls.machine.predicates();
        quote! {
            #[automatically_derived]
            impl #generics ::core::fmt::Debug for #machine where #predicates #(for<'__any> #types: ::core::fmt::Debug),* {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    let mut out = __sm::debug::begin(self, f);
                    #(#vars)* #(#data)* #deferred #interrupted
                    out.finish()
                }
            }
        }
    }
}
