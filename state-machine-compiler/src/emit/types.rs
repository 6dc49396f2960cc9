//! The machine's struct and its enums.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Path};

use super::derives::{ALWAYS, OF_SERDE, OF_VALUES, Shape, is_one_of, typed, where_possible};
use super::emitter::Emitter;
use super::names::{Names, respanned};
use crate::index::{RegionId, StateId};
use crate::lists::Collect;
use crate::syntax::{Attrs, Fields, Kind};
use crate::tree::ROOT;

/// The user's doc comment, or a line that keeps `missing_docs` quiet.
pub fn docs_or(attrs: &Attrs, line: impl FnOnce() -> String) -> TokenStream {
    let docs = &attrs.docs;
    if docs.is_empty() {
        let line = line();
        return quote!(#[doc = #line]);
    }
    quote!(#(#docs)*)
}

/// The same for the attributes of a field.
pub fn docs_or_line(attrs: &[Attribute], line: &str) -> TokenStream {
    let is_documented = attrs.iter().any(|attr| attr.path().is_ident("doc"));
    let doc = (!is_documented).then_some(line).into_iter();
    quote!(#(#[doc = #doc])* #(#attrs)*)
}

pub fn declaration(attrs: &Attrs, name: &Ident, fields: &Fields, noun: &str) -> TokenStream {
    let docs = docs_or(attrs, || format!("The `{name}` {noun}."));
    let Attrs {
        lint_levels,
        others,
        ..
    } = attrs;
    let list = fields.list.iter().map(|field| {
        let (attrs, ty) = (&field.attrs, &field.ty);
        let Some(name) = &field.name else {
            return quote!(#(#attrs)* #ty);
        };
        let attrs = docs_or_line(attrs, &format!("The {noun}'s `{name}`."));
        quote!(#attrs #name: #ty)
    });
    let fields = match (fields.list.is_empty(), fields.are_named()) {
        (true, _) => quote!(),
        (false, true) => quote!({ #(#list),* }),
        (false, false) => quote!((#(#list),*)),
    };
    quote!(#docs #(#lint_levels)* #(#others)* #name #fields)
}

impl Emitter<'_> {
    pub fn types(&self) -> TokenStream {
        let enums = self
            .tree
            .regions
            .ids()
            .map(|region| self.state_enum(region));
        let (machine, ids, events) = (self.machine_struct(), self.id_enum(), self.event_enum());
        let (target, handles) = (self.target_enum(), self.handle_types());
        let vars = self.vars_struct();
        let data = self.data_structs();
        let deferred = self.deferred_enum();
        quote!(#machine #(#enums)* #ids #events #vars #data #deferred #target #handles)
    }

    /// The attributes and visibility that every generated type has. A table need not use them all.
    pub fn item_head(&self) -> TokenStream {
        let (lint_levels, vis) = (&self.model.header.attrs.lint_levels, &self.model.header.vis);
        // A name in lower case has an error of ours already.
        let case = (!self.model.is_as_written()).then(|| quote!(non_camel_case_types));
        quote! {
            #[allow(clippy::derive_partial_eq_without_eq, clippy::enum_variant_names, dead_code, #case)]
            #(#lint_levels)* #vis
        }
    }

    /// A type's name where it is declared: an editor then goes to the machine's name.
    pub fn declared(&self, name: &Ident) -> Ident {
        respanned(name, self.model.header.name.span())
    }

    /// The derives above `machine` that are among `names`.
    pub fn asked(&self, names: &[&str]) -> Vec<&Path> {
        let derives = self.model.header.attrs.derives.iter();
        derives
            .filter(|derive| is_one_of(derive, names))
            .collect_vec()
    }

    fn machine_struct(&self) -> TokenStream {
        let machine = &self.names.machine;
        let header = &self.model.header;
        let fields = self.machine_fields().into_iter();
        let shape = Shape {
            path: quote!(Self),
            name: self.tree[ROOT].name.clone(),
            fields: fields
                .map(|field| (Some(field.name), field.ty))
                .collect_vec(),
        };

        let docs = docs_or(&header.attrs, || {
            format!("The `{}` state machine.", machine.name)
        });
        let table = self.table_docs();
        let made_here = [&ALWAYS[..], &OF_SERDE, &["Default"]].concat();
        let derives = header
            .attrs
            .derives
            .iter()
            .filter(|derive| !is_one_of(derive, &made_here));
        let others = header
            .attrs
            .others
            .iter()
            .filter(|attr| !attr.path().is_ident("serde"));
        let (head, name) = (self.item_head(), &header.name);
        let declarations = shape.fields.iter().map(|(name, ty)| quote!(#name: #ty));
        let impls = where_possible(
            machine,
            std::slice::from_ref(&shape),
            &["Clone", "PartialEq"],
        );
        let generics = &header.generics;
        let clause = machine.parameters.clause();
        quote! {
            #docs
            #[doc = #table]
            #[derive(#(#derives),*)]
            #(#others)*
            #head struct #name #generics #clause { #(#declarations),* }
            #impls
        }
    }

    pub fn state_shape(&self, state: StateId) -> Shape {
        let node = &self.tree[state];
        let region = |&region: &StateId| {
            (
                Some(self.region_field(region)),
                self.enum_of(region).to_token_stream(),
            )
        };
        Shape {
            path: self.variant(state),
            name: node.name.clone(),
            fields: if node.is_leaf() {
                typed(&node.fields)
            } else {
                node.children.iter().map(region).collect_vec()
            },
        }
    }

    fn state_enum(&self, region: RegionId) -> TokenStream {
        let (tree, header) = (self.tree, &self.model.header);
        let (name, machine) = (&self.names.enums[region], &self.names.machine.name);
        let (owner, states) = (tree.regions[region].owner, &tree.regions[region].variants);
        let variants = states.iter().map(|&state| {
            let node = &tree[state];
            if node.is_leaf() {
                return declaration(&node.attrs, &node.ident, &node.fields, "state");
            }
            let docs = docs_or(&node.attrs, || {
                format!("The `{}` state, with the state of each region.", node.name)
            });
            let fields = node.children.iter().map(|&region| {
                let docs = docs_or(&tree[region].attrs, || {
                    format!("The `{}` region.", tree[region].name)
                });
                let (field, ty, serde) = (
                    self.region_field(region),
                    self.enum_of(region),
                    self.region_serde(region),
                );
                quote!(#docs #serde #field: #ty)
            });
            let name = &node.ident;
            quote!(#docs #name { #(#fields),* })
        });

        let own = &header.states_attrs;
        let docs = match owner {
            ROOT => docs_or(own, || {
                format!("The state of a [`{machine}`], with its data.")
            }),
            _ => docs_or(&tree[owner].attrs, || {
                format!(
                    "The state of the `{}` region of a [`{machine}`].",
                    tree[owner].name
                )
            }),
        };
        let mut derives = self.asked(&[&OF_VALUES[..], &OF_SERDE].concat());
        let is_new = |derive: &&Path| {
            let name = derive
                .segments
                .last()
                .map(|last| last.ident.to_string())
                .unwrap_or_default();
            !is_one_of(derive, &ALWAYS) && !derives.iter().any(|known| is_one_of(known, &[&name]))
        };
        let extra = own.derives.iter().filter(is_new).collect_vec();
        derives.extend(extra);
        let serde = header
            .attrs
            .others
            .iter()
            .filter(|attr| attr.path().is_ident("serde"));
        // Else a save that names a removed region would load without it.
        let has_parallel = states
            .iter()
            .any(|&state| tree[state].kind == Kind::Parallel);
        let strict =
            (has_parallel && self.is_saved()).then(|| quote!(#[serde(deny_unknown_fields)]));
        let Attrs {
            lint_levels,
            others,
            ..
        } = own;
        let head = self.item_head();
        let declared = name.head(&self.declared(&name.name));
        let shapes = states
            .iter()
            .map(|&state| self.state_shape(state))
            .collect_vec();
        let impls = where_possible(name, &shapes, &ALWAYS);
        quote! {
            #docs
            #[derive(#(#derives),*)]
            #(#serde)* #strict #(#others)* #(#lint_levels)*
            #head enum #declared { #(#variants),* }
            #impls
        }
    }

    fn id_enum(&self) -> TokenStream {
        let Names {
            runtime,
            machine,
            id,
            states,
            ..
        } = &self.names;
        let nodes = &(*self.tree.nodes)[1..];
        let all = &(**states)[1..];
        let variants = nodes.iter().zip(all).map(|(node, unspanned)| {
            let docs = docs_or(&node.attrs, || format!("`{}`", node.name));
            // A group is declared nowhere else.
            let name = if node.kind == Kind::Group {
                &node.ident
            } else {
                unspanned
            };
            quote!(#docs #name)
        });
        let doc = format!(
            "A state or group of a [`{}`], without its data.",
            machine.name
        );
        let (head, declared, serde) = (self.item_head(), self.declared(id), self.asked(&OF_SERDE));
        let names = nodes.iter().map(|node| &node.name);
        let spelt = names.clone();
        let format = quote!(
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.name())
            }
        );
        quote! {
            #[doc = #doc]
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::hash::Hash, #(#serde),*)]
            #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::cmp::PartialOrd, ::core::cmp::Ord)]
            #head enum #declared { #(#variants),* }

            #[allow(dead_code)]
            impl #id {
                /// Every state and group, in the order of the table.
                pub const ALL: &'static [Self] = &[#(Self::#all),*];

                /// The name as the table spells it.
                #[must_use]
                pub const fn name(self) -> &'static str {
                    const NAMES: &[&str] = &[#(#names),*];
                    NAMES[self as usize]
                }
            }
            impl #runtime::StateId for #id {
                const ALL: &'static [Self] = #id::ALL;
                #[inline]
                fn index(self) -> usize { self as usize }
                fn name(self) -> &'static str { #id::name(self) }
            }
            #runtime::__private::defmt_ids! { #id { #(#all #spelt)* } }
            impl ::core::fmt::Debug for #id { #format }
            impl ::core::fmt::Display for #id { #format }
            impl ::core::str::FromStr for #id {
                type Err = #runtime::UnknownState<#id>;
                fn from_str(name: &str) -> ::core::result::Result<Self, #runtime::UnknownState<#id>> {
                    #runtime::StateId::from_name(name)
                }
            }
        }
    }

    fn vars_struct(&self) -> Option<TokenStream> {
        let vars = Some(&self.model.vars).filter(|vars| !vars.is_empty())?;
        let fields = vars.iter().map(|var| {
            let crate::syntax::Var {
                attrs,
                name,
                ty,
                min,
                max,
                ..
            } = var;
            let docs = docs_or(attrs, || {
                if var.is_bool() {
                    format!("`{name}`")
                } else {
                    format!("`{name}`, from {min} to {max}.")
                }
            });
            let lint_levels = &attrs.lint_levels;
            quote!(#docs #(#lint_levels)* pub #name: #ty)
        });
        let doc = format!("The variables of a [`{}`].", self.names.machine.name);
        let head = self.item_head();
        let declared = self.declared(&self.names.vars);
        Some(quote! {
            #[doc = #doc]
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::hash::Hash)]
            #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::cmp::PartialOrd, ::core::cmp::Ord)]
            #[allow(clippy::struct_excessive_bools, clippy::struct_field_names)]
            #head struct #declared { #(#fields),* }
        })
    }

    /// What `change_state` is asked for, and what history keeps.
    fn target_enum(&self) -> TokenStream {
        let Names {
            target, id, enums, ..
        } = &self.names;
        let regions = enums
            .with_ids()
            .map(|(region, ty)| (format_ident!("Region{}", region.0), ty.ty.clone()));
        let variants = [(format_ident!("Id"), quote!(#id))]
            .into_iter()
            .chain(regions)
            .collect_vec();
        let declarations = variants.iter().map(|(name, ty)| quote!(#name(#ty)));
        let shape = |(name, ty): &(Ident, TokenStream)| Shape {
            path: quote!(Self::#name),
            name: name.to_string(),
            fields: vec![(None, quote!(#ty))],
        };
        let (derives, impls) = if self.plan.layout.history_data.is_empty() {
            (Vec::new(), quote!())
        } else {
            let shapes = variants.iter().map(shape).collect_vec();
            (
                self.asked(&OF_VALUES),
                where_possible(target, &shapes, &ALWAYS),
            )
        };
        let head = self.item_head();
        let target = target.head(&target.name);
        quote! {
            #[doc(hidden)]
            #[derive(#(#derives),*)]
            #head enum #target { #(#declarations),* }
            #impls
        }
    }
}
