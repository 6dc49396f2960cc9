//! The data of groups, which lies beside the state so that the state's enum stays flat.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::code::{Setting, field_values};
use super::derives::{ALWAYS, OF_SERDE, OF_VALUES, Shape, where_possible};
use super::emitter::Emitter;
use super::names::{number, numbered, respanned, unspanned};
use super::transition::initial_function;
use super::types::docs_or_line;
use crate::entry_set::{EntrySet, History, Values};
use crate::id_set::IdSet;
use crate::index::{StateId, TransitionId};
use crate::lists::Collect;
use crate::model::Value;
use crate::rust::{contents, regrouped, split_list, starts_with_signs};
use crate::words::snake_case;

impl Emitter<'_> {
    /// The machine's field for a group that is active.
    pub fn data_field(group: StateId) -> Ident {
        format_ident!("data_{}", group.0)
    }

    /// The one in which history keeps it.
    pub fn kept_data_field(group: StateId) -> Ident {
        format_ident!("kept_data_{}", group.0)
    }

    /// Those fields, with their types.
    pub fn data_fields(&self) -> impl Iterator<Item = (Ident, TokenStream)> {
        let groups = self.plan.layout.group_data.iter();
        groups.flat_map(|(group, keeper)| {
            let data = &self.names.data[group];
            let kept = keeper.map(|_| Self::kept_data_field(group));
            let fields = [Self::data_field(group)].into_iter().chain(kept);
            fields.map(move |field| (field, quote!(::core::option::Option<#data>)))
        })
    }

    pub fn data_shape(&self, group: StateId) -> Shape {
        let name = &self.names.data[group].name;
        let fields = self.tree[group].data.iter();
        Shape {
            path: quote!(#name),
            name: self.tree[group].name.clone(),
            fields: fields
                .map(|it| (Some(unspanned(&it.name)), it.field.ty.clone()))
                .collect_vec(),
        }
    }

    pub fn data_structs(&self) -> TokenStream {
        let structs = self.names.data.iter().map(|(group, data)| {
            let node = &self.tree[group];
            let fields = node.data.iter().map(|it| {
                let attrs = docs_or_line(&it.field.attrs, &format!("The group's `{}`.", it.name));
                let (name, ty) = (&it.name, &it.field.ty);
                quote!(#attrs pub #name: #ty)
            });
            let doc = format!(
                "The data of the group `{}` of a [`{}`].",
                node.name, self.names.machine.name
            );
            let derives = self.asked(&[&OF_VALUES[..], &OF_SERDE].concat());
            let serde = self.data_serde(group);
            let head = self.item_head();
            let name = data.head(&self.declared(&data.name));
            let impls = where_possible(data, &[self.data_shape(group)], &ALWAYS);
            quote! {
                #[doc = #doc]
                #[derive(#(#derives),*)]
                #serde
                #[allow(clippy::struct_excessive_bools, clippy::struct_field_names)]
                #head struct #name { #(#fields),* }
                #impls
            }
        });
        structs.collect_tokens()
    }

    /// The machine's own methods that lend it.
    pub fn data_readers(&self) -> TokenStream {
        let readers = self.names.data.iter().map(|(group, data)| {
            let name = &self.tree[group].name;
            let [read, edit] = ["", "_mut"].map(|end| format_ident!("{}_data{end}", snake_case(name)));
            let field = Self::data_field(group);
            let doc = format!("The data of `{name}`, while it is active.");
            quote! {
                #[doc = #doc]
                #[inline] #[must_use]
                pub fn #read(&self) -> ::core::option::Option<&#data> { self.#field.as_ref() }

                #[doc = #doc]
                #[inline] #[must_use]
                pub fn #edit(&mut self) -> ::core::option::Option<&mut #data> { self.#field.as_mut() }
            }
        });
        readers.collect_tokens()
    }

    /// The default of one field. It is a function, so that it sees no rule's bindings.
    pub fn default_of(&self, group: StateId, field: usize) -> TokenStream {
        self.call_helper(&format_ident!("__default_{}_{field}", group.0))
    }

    pub fn default_data(&self, group: StateId) -> TokenStream {
        self.call_helper(&numbered("default", group))
    }

    /// The functions that the operations on data call.
    pub fn group_data(&self) -> TokenStream {
        if self.names.data.is_empty() {
            return TokenStream::new();
        }
        let machine = &self.names.machine;
        let mut functions = TokenStream::new();
        let mut leave = TokenStream::new();
        let mut fill = TokenStream::new();
        for (group, keeper) in &self.plan.layout.group_data {
            let mut defaults = Vec::new();
            for (position, it) in self.tree[group].data.iter().enumerate() {
                let name = format_ident!("__default_{}_{position}", group.0);
                let ty = &it.field.ty;
                functions.extend(self.helper(&name, &quote!(() -> #ty), &it.default.tokens));
                defaults.push(self.default_of(group, position));
            }
            let data = &self.names.data[group];
            let value = self.data_shape(group).with(&defaults);
            functions.extend(self.helper(
                &numbered("default", group),
                &quote!(() -> #data),
                &value,
            ));

            let field = Self::data_field(group);
            let keep = keeper.map(|owner| {
                let kept = Self::kept_data_field(group);
                let owner = number(owner.0);
                quote!(if exited.contains(&#owner) && left.is_some() { machine.#kept = left; })
            });
            let position = number(group.0);
            leave.extend(
                quote!(if exited.contains(&#position) { let left = machine.#field.take(); #keep }),
            );
            let [id, default] = [self.id(group), self.default_data(group)];
            fill.extend(quote!(if __sm::is_in(machine, #id) { machine.#field.get_or_insert_with(|| #default); }));
        }
        let signature = quote!((machine: &mut #machine, exited: ::core::ops::Range<usize>));
        functions.extend(self.helper(&format_ident!("__leave_data"), &signature, &leave));
        functions.extend(self.helper(
            &format_ident!("__fill_data"),
            &quote!((machine: &mut #machine)),
            &fill,
        ));
        functions
    }

    /// A closure that leaves data with exactly the groups that are active.
    pub fn match_data(&self) -> TokenStream {
        let drops = self.names.data.keys().map(|group| {
            let (id, field) = (self.id(group), Self::data_field(group));
            quote!(if !__sm::is_in(machine, #id) { machine.#field = ::core::option::Option::None; })
        });
        let fill = (!self.names.data.is_empty()).then(|| quote!(__fill_data(machine);));
        quote!(|machine| { #(#drops)* #fill })
    }

    /// A group's data as a target writes it, with defaults for what that leaves out.
    pub fn data_value(&self, group: StateId, value: &Value, setting: Setting) -> TokenStream {
        let data = &self.tree[group].data;
        let name = respanned(&self.names.data[group].name, value.name.span());
        let written = field_values(value, data.iter().map(|it| &it.field), setting);
        let Some(TokenTree::Group(brackets)) = written.into_iter().next() else {
            return self.default_data(group);
        };
        let tokens = contents(&brackets);
        let items = split_list(&tokens);
        if items
            .last()
            .is_some_and(|last| starts_with_signs(last, ".."))
        {
            return quote!(#name #brackets);
        }
        let is_given = |field: &Ident| {
            let label = |item: &&[TokenTree]| {
                item.iter()
                    .find(|it| matches!(it, TokenTree::Ident(_)))
                    .cloned()
            };
            items
                .iter()
                .filter_map(label)
                .any(|label| *field == label.to_string())
        };
        let missing = data
            .iter()
            .enumerate()
            .filter(|(_, it)| !is_given(&it.name));
        let missing = missing.map(|(position, it)| {
            let (field, default) = (unspanned(&it.name), self.default_of(group, position));
            quote!(#field: #default)
        });
        let items = items.iter().map(|item| quote!(#(#item)*)).chain(missing);
        let brackets = regrouped(&brackets, quote!(#(#items),*));
        quote!(#name #brackets)
    }

    fn given_values<'e>(
        &'e self,
        entry_set: &'e EntrySet,
    ) -> impl Iterator<Item = (StateId, &'e Value)> {
        let entry_set = Some(entry_set).filter(|_| !self.names.data.is_empty());
        let groups = entry_set
            .into_iter()
            .flat_map(|it| it.given_groups(self.tree));
        groups.filter_map(|part| match &part.values {
            Some(Values::Given(value)) => Some((part.state, value)),
            _ => None,
        })
    }

    /// Declares the locals that hold what these transitions give, until the state has changed.
    pub fn given_locals(&self, ids: impl Iterator<Item = TransitionId>) -> TokenStream {
        let entry_sets = ids.filter_map(|id| self.plan.transition(id).entry_set());
        let groups: IdSet<StateId> = entry_sets
            .flat_map(|it| self.given_values(it))
            .map(|(group, _)| group)
            .collect();
        let locals = groups.into_iter().map(|group| numbered("given", group));
        quote!(#(let mut #locals = ::core::option::Option::None;)*)
    }

    /// Fills those locals.
    pub fn give_data(&self, entry_set: &EntrySet) -> TokenStream {
        let gives = self.given_values(entry_set).map(|(group, value)| {
            let local = numbered("given", group);
            let value = self.data_value(group, value, self.setting());
            quote!(#local = ::core::option::Option::Some(#value);)
        });
        gives.collect_tokens()
    }

    /// Puts the entry set's values in place. What history brought back stays, unless the rule
    /// gives values to the very group whose history it names.
    pub fn place_data(&self, entry_set: &EntrySet) -> TokenStream {
        let places = entry_set.given_groups(self.tree).filter_map(|part| {
            let field = Self::data_field(part.state);
            let id = self.id(part.state);
            let (value, overrides) = match part.values.as_ref()? {
                Values::Given(_) => {
                    let local = numbered("given", part.state);
                    (quote!(#local.take()), !part.restores.is_empty())
                }
                Values::Initial(group) => {
                    let value = self.call_helper(&initial_function(*group, part.state));
                    (quote!(::core::option::Option::Some(#value)), false)
                }
            };
            Some(quote!(if __sm::is_in(machine, #id) && (#overrides || machine.#field.is_none()) { machine.#field = #value; }))
        });
        places.collect_tokens()
    }

    /// Brings back the data of the groups that a history has just restored.
    pub fn restore_data(&self, history: History) -> TokenStream {
        let groups = self.plan.layout.group_data.keys();
        let restores = groups.filter(|&group| history.keeps_data_of(self.tree, group)).map(|group| {
            let [field, kept] = [Self::data_field(group), Self::kept_data_field(group)];
            let id = self.id(group);
            quote!(if __sm::is_in(machine, #id) && machine.#kept.is_some() { machine.#field = machine.#kept.take(); })
        });
        restores.collect_tokens()
    }
}
