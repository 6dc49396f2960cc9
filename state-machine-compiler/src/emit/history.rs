//! Returning to where a group was left.
//!
//! Data is moved, never cloned: out of the state when its group is left, and back on return.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::emitter::{Emitter, Names, number, numbered};
use crate::entry_set::{EntrySet, History};
use crate::index::RegionId;
use crate::plan::{Remembered, Restoration};
use crate::syntax::Kind;

fn restore_function(history: History) -> Ident {
    numbered(
        if history.is_deep {
            "restore_deep"
        } else {
            "restore"
        },
        history.owner,
    )
}

impl Emitter<'_> {
    pub fn history(&self) -> TokenStream {
        let restores = self
            .plan
            .restorations
            .iter()
            .map(|(&history, restoration)| self.restoration(history, restoration));
        let regions = self
            .tree
            .regions
            .ids()
            .filter(|_| !self.plan.layout.history_data.is_empty());
        restores
            .chain(regions.map(|region| self.keep_function(region)))
            .collect()
    }

    pub fn restores(entry_set: &EntrySet) -> TokenStream {
        let inner: TokenStream = entry_set.inside.iter().map(Self::restores).collect();
        entry_set
            .restores
            .iter()
            .rfold(inner, |otherwise, &history| {
                let restore = restore_function(history);
                quote!(if #restore(machine).is_none() { #otherwise })
            })
    }

    /// The function gives `None`, and changes no state, if there is nothing to return to.
    fn restoration(&self, history: History, restoration: &Restoration) -> TokenStream {
        let Names {
            runtime, machine, ..
        } = &self.names;
        let name = restore_function(history);
        let slot = number(restoration.slot);
        let value = self.remembered(&restoration.value);
        let region = numbered("region", self.tree[history.owner].region);
        let nested = restoration
            .afresh
            .iter()
            .filter(|child| child.uses_history())
            .map(|child| {
                let id = self.id(child.state);
                let restores = Self::restores(child);
                quote!(if #runtime::Machine::is_in(&*machine, #id) { #restores })
            });
        quote! {
            fn #name(machine: &mut #machine) -> ::core::option::Option<()> {
                machine.history[#slot]?;
                *#region(machine) = #value;
                #(#nested)*
                ::core::option::Option::Some(())
            }
        }
    }

    fn remembered(&self, remembered: &Remembered) -> TokenStream {
        match remembered {
            Remembered::Afresh(entry_set) => self.value(entry_set, None),
            Remembered::Child { slot, children } => {
                let slot = number(*slot);
                let ids = children.iter().map(|&(child, _)| self.id(child));
                let values = children.iter().map(|(_, child)| self.remembered(child));
                quote!(match machine.history[#slot]? { #(#ids => #values,)* _ => return ::core::option::Option::None })
            }
            Remembered::Parallel(state, regions) => self.state_shape(*state).with(
                &regions
                    .iter()
                    .map(|region| self.remembered(region))
                    .collect::<Vec<_>>(),
            ),
            Remembered::Leaf {
                state,
                data_slot: None,
            } => self.variant(*state),
            Remembered::Leaf {
                state,
                data_slot: Some(slot),
            } => {
                let slot = number(*slot);
                let holder = self.target_variant(self.tree[*state].region);
                let variant = self.variant(*state);
                quote!(match machine.kept[#slot].take()? {
                    #holder(value @ #variant { .. }) => value,
                    _ => return ::core::option::Option::None,
                })
            }
        }
    }

    /// Takes apart a value that was replaced below `domain`, and keeps what history may want.
    fn keep_function(&self, region: RegionId) -> TokenStream {
        let tree = self.tree;
        let layout = &self.plan.layout;
        let arms = tree.regions[region].variants.iter().filter_map(|&state| {
            if tree[state].kind == Kind::Parallel {
                let (pattern, fields) = self.state_shape(state).bind("region");
                let keeps = tree[state].children.iter().map(|&inner| numbered("keep", tree[inner].region));
                return Some(quote!(#pattern => { #(#keeps(machine, #fields, domain);)* }));
            }
            let slot = layout.data_slot(state)?;
            let [owner, slot] = [layout.history_data[slot].owner.0, slot].map(number);
            let variant = self.variant(state);
            let holder = self.target_variant(region);
            Some(quote!(#variant { .. } if domain < #owner => machine.kept[#slot] = ::core::option::Option::Some(#holder(left)),))
        });
        let name = numbered("keep", region);
        let Names { machine, enums, .. } = &self.names;
        let ty = &enums[region];
        quote! {
            #[inline]
            fn #name(machine: &mut #machine, left: #ty, domain: usize) {
                match left { #(#arms)* _ => {} }
            }
        }
    }
}
