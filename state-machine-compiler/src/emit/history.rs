//! Returning to where a group was left.
//!
//! Data is moved, never cloned: out of the state when its group is left, and back on return.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::emitter::Emitter;
use super::names::{Names, number, numbered};
use crate::entry_set::{EntrySet, History};
use crate::index::{RegionId, StateId};
use crate::lists::Collect;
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
            .collect_tokens()
    }

    /// Also notes, for [`resume_time`](Self::resume_time), which of the groups to resume had a record.
    pub fn restore_history(entry_set: &EntrySet) -> TokenStream {
        let resumed = entry_set.parts().into_iter().filter(|part| part.resumes);
        let flags = resumed.map(|part| numbered("resumed", part.state));
        let restores = Self::restores(entry_set);
        quote!(#(let mut #flags = false;)* #restores)
    }

    fn restores(entry_set: &EntrySet) -> TokenStream {
        let inner = entry_set.inside.iter().map(Self::restores).collect_tokens();
        let resumes = entry_set.resumes;
        let flag = resumes.then(|| numbered("resumed", entry_set.state));
        let histories = entry_set.restores.iter();
        histories.rfold(inner, |otherwise, &history| {
            let restore = restore_function(history);
            let flag = flag.iter().filter(|_| history.is_deep);
            quote!(if #restore(machine, #resumes).is_some() { #(#flag = true;)* } else { #otherwise })
        })
    }

    pub fn resume_time(&self, pause: usize) -> TokenStream {
        let group = self.plan.layout.paused[pause].group;
        let flag = numbered("resumed", group);
        let marks = self.mark_resumed(group);
        quote!(if #flag { __sm::history::resume(machine, #pause); #marks })
    }

    /// The function gives `None`, and changes no state, if there is nothing to return to.
    fn restoration(&self, history: History, restoration: &Restoration) -> TokenStream {
        let machine = &self.names.machine;
        let slot = number(restoration.slot);
        let value = self.remembered(&restoration.value);
        let region = self.lend_region(history.owner);
        let data = self.restore_data(history);
        let nested = restoration.afresh.iter().filter_map(|child| {
            let id = self.id(child.state);
            let restores = Self::restores(child);
            let values = self.place_data(child);
            (!restores.is_empty() || !values.is_empty())
                .then(|| quote!(if __sm::is_in(machine, #id) { #restores #values }))
        });
        self.helper(
            &restore_function(history),
            &quote!((machine: &mut #machine, resumes: bool) -> ::core::option::Option<()>),
            &quote! {
                machine.history[#slot]?;
                *#region = #value;
                #data #(#nested)*
                ::core::option::Option::Some(())
            },
        )
    }

    /// The value of a leaf, out of its slot.
    fn kept_value(&self, state: StateId, slot: usize) -> TokenStream {
        let slot = number(slot);
        let holder = self.target_variant(self.tree[state].region);
        let variant = self.variant(state);
        quote!(match machine.kept[#slot].take()? {
            #holder(value @ #variant { .. }) => value,
            _ => return ::core::option::Option::None,
        })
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
                    .collect_vec(),
            ),
            Remembered::Leaf {
                state,
                data_slot: None,
            } => self.variant(*state),
            Remembered::Leaf {
                state,
                data_slot: Some(slot),
            } => self.kept_value(*state, *slot),
            Remembered::Holder { state, data_slot } => {
                let unstarted = self.holding_unstarted(*state);
                let Some(slot) = *data_slot else {
                    return unstarted;
                };
                let kept = self.kept_value(*state, slot);
                let slot = number(slot);
                quote!(if resumes && machine.kept[#slot].is_some() { #kept } else { #unstarted })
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
        let signature = quote!((machine: &mut #machine, left: #ty, domain: usize));
        self.helper(&name, &signature, &quote!(match left { #(#arms)* _ => {} }))
    }
}
