//! `Serialize` and `Deserialize` for a machine that asks for them. The format is the runtime's.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

use super::derives::OF_SERDE;
use super::emitter::{Emitter, generic_function};
use super::generics::Parameters;
use super::names::{Names, number};
use crate::entry_set::EntrySet;
use crate::index::StateId;
use crate::lists::Collect;
use crate::rust::is_constant_path;
use crate::syntax::{Length, Var};

impl Emitter<'_> {
    pub fn is_saved(&self) -> bool {
        !self.asked(&OF_SERDE).is_empty()
    }

    /// Where a region starts, if a save from before it was added can start it there. Serde could
    /// not tell the parameters of a generic machine's values.
    fn region_default(&self, region: StateId) -> Option<EntrySet> {
        let is_generic = !self.names.machine.parameters.is_empty();
        let has_values = |entry_set: &EntrySet| {
            entry_set
                .parts()
                .iter()
                .any(|part| self.tree[part.state].has_data())
        };
        Some(EntrySet::new(self.model, region, &[])).filter(|entry_set| {
            entry_set.lacking(self.tree, None).is_none() && !(is_generic && has_values(entry_set))
        })
    }

    /// The paths in serde's attributes are strings, so they go through the id enum, which is never generic.
    fn serde_path(&self, function: &str) -> String {
        format!("{}::__{function}", self.names.id)
    }

    /// The attribute of a region's field.
    pub fn region_serde(&self, region: StateId) -> TokenStream {
        if !self.is_saved() {
            return quote!();
        }
        let [save, load] = ["save_region", "load_region"].map(|function| self.serde_path(function));
        let default = self
            .region_default(region)
            .map(|_| self.serde_path(&format!("start_{}", region.0)));
        let default = default.into_iter();
        // Serde infers no bounds for a field that has functions of its own.
        let ty = self.enum_of(region);
        let bounds =
            [("Serialize", quote!()), ("Deserialize", quote!(<'de>))].map(|(name, arguments)| {
                let derives = self.asked(&[name]);
                quote!(#(#ty: #derives #arguments),*).to_string()
            });
        let [saving, loading] = bounds;
        let bound = (!ty.parameters.is_empty())
            .then(|| quote!(, bound(serialize = #saving, deserialize = #loading)));
        quote!(#[serde(serialize_with = #save, deserialize_with = #load #(, default = #default)* #bound)])
    }

    /// The attribute of a group's data, by which a field that a save lacks gets its default.
    pub fn data_serde(&self, group: StateId) -> Option<TokenStream> {
        let mut default = Literal::string(&self.serde_path(&format!("data_{}", group.0)));
        // Serde declares a local with this string's hygiene, and reads it with that of the derive.
        let derive = self
            .asked(&["Deserialize"])
            .first()?
            .segments
            .last()?
            .ident
            .span();
        default.set_span(derive);
        self.names
            .machine
            .parameters
            .is_empty()
            .then(|| quote!(#[serde(default = #default)]))
    }

    pub fn saves(&self) -> TokenStream {
        let Some(&derive) = self.asked(&OF_SERDE).first() else {
            return quote!();
        };
        let Names {
            machine,
            id,
            target,
            ..
        } = &self.names;
        let save = (!self.asked(&["Serialize"]).is_empty()).then(|| self.save());
        let load = (!self.asked(&["Deserialize"]).is_empty()).then(|| self.load());
        let regions = self.tree.regions.iter().skip(1).filter_map(|region| {
            let name = format_ident!("__start_{}", region.owner.0);
            let ty = self.enum_of(region.owner);
            let value = self.value(&self.region_default(region.owner)?, None);
            Some(generic_function(
                &ty.parameters,
                &name,
                &quote!(() -> #ty),
                &value,
            ))
        });
        let data = self
            .names
            .data
            .iter()
            .filter(|_| machine.parameters.is_empty());
        let data = data.map(|(group, ty)| {
            let name = format_ident!("__data_{}", group.0);
            let value = self.default_data(group);
            quote!(fn #name() -> #ty { #value })
        });
        let extras = self.extras();
        let keep = self.implement(
            Some(quote!(__sm::save::Keep)),
            &quote!(fn kept_id(value: &#target) -> #id { __asked(value) } #extras),
        );
        let message = "saving a machine needs the `serde` feature of `state-machine`\n\
                       add `features = [\"serde\"]` to that dependency";
        let missing = syn::Error::new_spanned(derive, message).to_compile_error();
        quote! {
            __sm::with_serde!({
                impl #id {
                    fn __save_region<T: __sm::save::Serialize, S: __sm::save::Serializer>(region: &T, out: S)
                        -> ::core::result::Result<S::Ok, S::Error>
                    { __sm::save::save_by_name(region, out) }
                    fn __load_region<'de, T: __sm::save::Deserialize<'de>, D: __sm::save::Deserializer<'de>>(input: D)
                        -> ::core::result::Result<T, D::Error>
                    { __sm::save::load_by_name(input) }
                    #(#regions)* #(#data)*
                }
                #keep #save #load
            } else { #missing });
        }
    }

    /// The items of `Keep` for what only version 2 holds.
    fn extras(&self) -> Option<TokenStream> {
        let layout = &self.plan.layout;
        let defers = layout.deferred > 0;
        let has_extras = defers
            || self.calls.is_async
            || self.tree.holders().next().is_some()
            || !(self.model.vars.is_empty()
                && layout.group_data.is_empty()
                && layout.paused.is_empty());
        let vars = self.saved_vars();
        let id = &self.names.id;
        let holders = layout.stages.iter().map(|&holder| self.id(holder));
        let stages = (!layout.stages.is_empty()).then(|| {
            quote! {
                const HOLDERS: &'static [#id] = &[#(#holders),*];
                fn stages(machine: &Self) -> &[__sm::held::Stage] { &machine.stages }
                fn stages_mut(machine: &mut Self) -> &mut [__sm::held::Stage] { &mut machine.stages }
            }
        });
        let in_call = self.calls.is_async.then(|| {
            quote!(
                fn is_in_call(machine: &Self) -> bool {
                    machine.is_in_call
                }
            )
        });
        has_extras.then(|| quote!(const HAS_EXTRAS: bool = true; const DEFERS: bool = #defers; #vars #stages #in_call))
    }

    fn saved_vars(&self) -> Option<TokenStream> {
        let vars = Some(&self.model.vars).filter(|vars| !vars.is_empty())?;
        let rows = vars.iter().map(|var| {
            let Var { name, min, max, .. } = var;
            let label = syn::ext::IdentExt::unraw(name).to_string();
            let is_bool = var.is_bool();
            quote!(__sm::save::VarRow { name: #label, is_bool: #is_bool, range: #min..=#max })
        });
        let names = vars.iter().map(|var| &var.name);
        let sets = vars.with_ids().map(|(id, var)| {
            let Var { name, ty, .. } = var;
            let position = number(id.0);
            let conversion = if var.is_bool() {
                quote!(!= 0)
            } else {
                quote!(as #ty)
            };
            quote!(#position => machine.vars.#name = value #conversion)
        });
        Some(quote! {
            const VARS: &'static [__sm::save::VarRow] = &[#(#rows),*];
            fn var(machine: &Self, position: usize) -> i64 { [#(machine.vars.#names as i64),*][position] }
            fn set_var(machine: &mut Self, position: usize, value: i64) { match position { #(#sets,)* _ => {} } }
        })
    }

    /// The machine's parameters, such that each generic type in it has the trait.
    fn requiring(&self, name: &TokenStream) -> Parameters {
        let Names {
            enums,
            data,
            deferred,
            ..
        } = &self.names;
        let types = enums.iter().chain(data.values()).chain([deferred]);
        let generic = types.filter(|ty| !ty.parameters.is_empty());
        self.calls
            .machine
            .clone()
            .such_that(generic.map(|ty| quote!(#ty: #name)))
    }

    /// The delays that are named constants. A save may be from before one was shortened.
    fn constant_delays(&self) -> TokenStream {
        let context = self.model.header.context.as_ref();
        let parameters: Vec<String> = context
            .iter()
            .flat_map(|context| &context.generics.params)
            .filter_map(|parameter| match parameter {
                syn::GenericParam::Type(parameter) => Some(parameter.ident.to_string()),
                syn::GenericParam::Const(parameter) => Some(parameter.ident.to_string()),
                syn::GenericParam::Lifetime(_) => None,
            })
            .collect_vec();
        let arms = self.plan.table.timers.with_ids().filter_map(|(id, timer)| {
            let Length::Expression(code) = &timer.delay.length else {
                return None;
            };
            let is_local = |name: &String| parameters.contains(name) || self.calls.context == name;
            let id = number(id.0);
            let tokens = &code.tokens;
            (is_constant_path(tokens) && !code.names.iter().any(is_local))
                .then(|| quote!(#id => ::core::option::Option::Some(#tokens),))
        });
        arms.collect_tokens()
    }

    fn save(&self) -> TokenStream {
        let Names {
            machine,
            target,
            enums,
            ..
        } = &self.names;
        let holders = enums.ids().map(|region| self.target_variant(region));
        let by_id = &target.name;
        let data = self.plan.layout.group_data.iter().map(|(group, keeper)| {
            let name = &self.tree[group].name;
            let field = Self::data_field(group);
            let kept = keeper.map(|_| Self::kept_data_field(group)).into_iter();
            quote!(if let ::core::option::Option::Some(data) = machine.#field.as_ref() #(.or(machine.#kept.as_ref()))* { out.entry(#name, data)?; })
        });
        let parameters = self.requiring(&quote!(__sm::save::Serialize));
        let generics = parameters.declared();
        let clause = parameters.clause();
        quote! {
            impl #generics __sm::save::Save for #machine #clause {
                fn save_kept<__W: __sm::save::WritePair>(value: &#target, pair: __sm::save::Writer<'_, __W>)
                    -> ::core::result::Result<(), __W::Error>
                { match value { #(#holders(state) => pair.write(state),)* #by_id::Id(_) => __sm::matched_before() } }
                fn save_data<__W: __sm::save::Entries>(machine: &Self, out: &mut __W) -> ::core::result::Result<(), __W::Error> {
                    #(#data)*
                    ::core::result::Result::Ok(())
                }
            }
            impl #generics __sm::save::Serialize for #machine #clause {
                fn serialize<__S: __sm::save::Serializer>(&self, out: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                    __sm::save::save(self, out)
                }
            }
        }
    }

    /// The data of a group that is neither active nor kept by a history is dropped.
    fn load_data(&self) -> Option<TokenStream> {
        let arms = self.plan.layout.group_data.iter().map(|(group, keeper)| {
            let [id, ty] = [self.id(group), self.names.data[group].ty.clone()];
            let field = Self::data_field(group);
            let kept = keeper.map(|_| Self::kept_data_field(group)).into_iter();
            quote!(#id => {
                let data = ::core::option::Option::Some(map.next_value::<#ty>()?);
                __sm::save::patch(move |machine: &mut Self| {
                    if __sm::is_in(machine, #id) { machine.#field = data; } #(else { machine.#kept = data; })*
                })
            })
        });
        let id = &self.names.id;
        (!self.names.data.is_empty()).then(|| {
            quote! {
                fn load_data<'de, '__m, __A: __sm::save::MapAccess<'de>>(group: #id, map: &mut __A)
                    -> ::core::result::Result<::core::option::Option<__sm::save::Patch<'__m, Self>>, __A::Error>
                where Self: '__m
                { ::core::result::Result::Ok(match group { #(#arms)* _ => ::core::option::Option::None }) }
            }
        })
    }

    fn load(&self) -> TokenStream {
        let Names {
            machine,
            id,
            target,
            enums,
            ..
        } = &self.names;
        let (regions, holders) = (
            (0..enums.len()).map(number),
            enums.ids().map(|region| self.target_variant(region)),
        );
        let keeps = self
            .plan
            .layout
            .history_data
            .iter()
            .enumerate()
            .map(|(slot, keep)| {
                let (leaves, slot) = (self.any_id(&keep.leaves), number(slot));
                quote!(#leaves => machine.kept[#slot] = ::core::option::Option::Some(value),)
            });
        let constants = self.constant_delays();
        let aliases = self.tree.leaves.iter().flat_map(|&leaf| {
            let (names, id) = (
                self.tree[leaf].attrs.others.iter().flat_map(aliases),
                self.id(leaf),
            );
            names.map(move |name| quote!((#name, #id)))
        });
        let data = self.load_data();
        let parameters = self.requiring(&quote!(__sm::save::DeserializeOwned));
        let generics = parameters.declared();
        let listed = parameters.listed();
        let clause = parameters.clause();
        quote! {
            impl #generics __sm::save::Load for #machine #clause {
                #data
                const ALIASES: &'static [(&'static str, #id)] = &[#(#aliases),*];
                fn load_kept<'de, __A: __sm::save::ReadPair<'de>>(region: usize, pair: __sm::save::Reader<'_, __A>)
                    -> ::core::result::Result<#target, __A::Error>
                { match region { #(#regions => pair.read().map(#holders),)* _ => __sm::matched_before() } }
                fn constant_delay(timer: usize) -> ::core::option::Option<::core::time::Duration> {
                    match timer { #constants _ => ::core::option::Option::None }
                }
                fn keep(machine: &mut Self, value: #target) {
                    match __asked(&value) { #(#keeps)* _ => {} }
                }
            }
            impl<'de, #listed> __sm::save::Deserialize<'de> for #machine #clause {
                fn deserialize<__D: __sm::save::Deserializer<'de>>(input: __D) -> ::core::result::Result<Self, __D::Error> {
                    __sm::save::load(input)
                }
            }
        }
    }
}

/// The names in a `#[serde(alias = "..", rename = "..")]`. Serde reports what is malformed.
fn aliases(attr: &Attribute) -> impl Iterator<Item = syn::Expr> + use<> {
    let items = attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
    let items = items.ok().filter(|_| attr.path().is_ident("serde"));
    items.into_iter().flatten().filter_map(|item| match item {
        Meta::NameValue(pair) if pair.path.is_ident("alias") || pair.path.is_ident("rename") => {
            Some(pair.value)
        }
        _ => None,
    })
}
