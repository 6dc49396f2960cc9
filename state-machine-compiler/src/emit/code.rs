//! Sets the user's patterns and expressions into generated code.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;

use super::emitter::Emitter;
use super::names::{number, numbered, path_at};
use crate::id_set::IdSet;
use crate::index::{PatternId, VarId};
use crate::lists::Collect;
use crate::model::{Body, Code, FieldPattern, Query, Value};
use crate::rust::{
    add_names, contents, ends_with_macro_name, is_operator_word, is_punct, is_word, may_jump,
    regrouped, split_list,
};
use crate::syntax::{Field, QueryKind};
use crate::words::is_capitalised;

/// Whether the code is set into an `async` function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Blocking,
    Async,
}

impl Setting {
    /// Runs the code so that it cannot leave the generated function.
    pub fn contain(self, code: &TokenStream) -> TokenStream {
        match self {
            Self::Blocking => quote!((|| #code)()),
            Self::Async => quote!(async { #code }.await),
        }
    }

    /// The same for a value of a known type, which may borrow from what the code uses.
    pub fn contain_as(self, ty: &TokenStream, code: &TokenStream) -> TokenStream {
        match self {
            Self::Blocking => quote!(__sm::contain::<#ty>(|| #code)),
            Self::Async => {
                quote!(__sm::contain_async::<#ty, _>(async { let value: #ty = #code; value }).await)
            }
        }
    }

    /// The expression, contained if it could otherwise leave.
    pub fn contained(self, expression: &TokenStream) -> TokenStream {
        if may_jump(&expression.clone().into_iter().collect_vec()) {
            self.contain(expression)
        } else {
            quote!((#expression))
        }
    }
}

/// The names that an action may bind for the code after it: those of a `let`, or those that stand
/// alone among a macro's arguments and are not `in_scope` already.
fn bound_by(action: &[TokenTree], in_scope: &dyn Fn(&Ident) -> bool) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    match action {
        [first, rest @ ..] if is_word(Some(first), "let") => {
            let pattern = rest.iter().take_while(|token| !is_punct(Some(token), '='));
            add_names(pattern.cloned().collect_tokens(), &mut names);
        }
        [path @ .., TokenTree::Group(arguments)] if ends_with_macro_name(path) => {
            let arguments = contents(arguments);
            for argument in
                arguments.split(|token| ",;=:".chars().any(|sign| is_punct(Some(token), sign)))
            {
                if let [.., TokenTree::Ident(name)] = argument
                    && (argument.len() == 1 || is_word(argument.first(), "mut"))
                    && !in_scope(name)
                {
                    names.insert(name.unraw().to_string());
                }
            }
        }
        _ => {}
    }
    names.retain(|name| !is_capitalised(name) && !is_operator_word(name));
    names
}

/// The brackets of a value. A closure around a field needs the field's type, or coercions are lost.
pub fn field_values<'f>(
    value: &Value,
    declared: impl Iterator<Item = &'f Field>,
    setting: Setting,
) -> TokenStream {
    let written = value
        .fields
        .as_ref()
        .map(|code| code.tokens.clone())
        .unwrap_or_default();
    let Some(TokenTree::Group(brackets)) = written.clone().into_iter().next() else {
        return written;
    };
    let tokens = contents(&brackets);
    if !may_jump(&tokens) {
        return written;
    }
    let declared = declared.collect_vec();
    let items = split_list(&tokens)
        .into_iter()
        .enumerate()
        .map(|(position, item)| {
            let is_named = brackets.delimiter() == Delimiter::Brace;
            let colon = item
                .iter()
                .position(|token| is_named && is_punct(Some(token), ':'));
            let (label, expression) = item.split_at(colon.map_or(0, |colon| colon + 1));
            let field = match label {
                [.., TokenTree::Ident(name), _] => declared
                    .iter()
                    .find(|field| field.name.as_ref() == Some(name)),
                _ => declared.get(position).filter(|_| !is_named),
            };
            let ty = field
                .filter(|_| may_jump(expression))
                .map(|field| &field.ty);
            ty.map_or_else(
                || quote!(#(#item)*),
                |ty| {
                    let value = setting.contain_as(ty, &quote!(#(#expression)*));
                    quote!(#(#label)* #value)
                },
            )
        });
    TokenTree::from(regrouped(&brackets, quote!(#(#items),*))).into()
}

impl Emitter<'_> {
    /// That of guards, actions and hooks.
    pub fn setting(&self) -> Setting {
        if self.calls.is_async {
            Setting::Async
        } else {
            Setting::Blocking
        }
    }

    /// The variant that a pattern names, with the span of that name.
    pub fn pattern_path(&self, id: PatternId) -> TokenStream {
        let pattern = &self.model.patterns[id];
        let state = pattern
            .state
            .map(|state| self.variant_at(state, &pattern.name));
        let event = pattern.event.map(|event| {
            path_at(
                &self.event_enum_of(event).name,
                &self.model.events[event].variant.name,
                &pattern.name,
            )
        });
        quote!(#state #event)
    }

    pub fn pattern(&self, id: PatternId) -> TokenStream {
        self.pattern_with(id, &|_| true)
    }

    /// The pattern, with `_` for the fields that `keep` turns down.
    pub fn pattern_with(&self, id: PatternId, keep: &dyn Fn(&FieldPattern) -> bool) -> TokenStream {
        let pattern = &self.model.patterns[id];
        let path = self.pattern_path(id);
        if pattern.parts.is_empty() {
            return quote!(#path { .. });
        }
        let parts = pattern
            .parts
            .iter()
            .filter_map(|part| match (keep(part), pattern.is_braced) {
                (true, _) => Some(part.tokens.clone()),
                (false, false) => Some(quote!(_)),
                (false, true) => None,
            });
        let mut group = if pattern.is_braced {
            Group::new(Delimiter::Brace, quote!(#(#parts,)* ..))
        } else {
            Group::new(Delimiter::Parenthesis, quote!(#(#parts),*))
        };
        group.set_span(pattern.brackets);
        quote!(#path #group)
    }

    /// Binds what the code reads of the machine: variables, `is_in!` and `elapsed!`.
    pub fn locals<'c>(&self, codes: impl IntoIterator<Item = &'c Code>) -> TokenStream {
        let mut locals = TokenStream::new();
        let mut vars: IdSet<VarId> = IdSet::new();
        for code in codes {
            for query in &code.queries {
                locals.extend(self.answer(query));
            }
            vars.extend(code.vars.iter().copied());
        }
        for var in &vars {
            locals.extend(self.var_local(var));
        }
        locals
    }

    pub fn var_local(&self, var: VarId) -> TokenStream {
        let name = &self.model.vars[var].name;
        quote!(let #name = machine.vars.#name;)
    }

    fn answer(
        &self,
        Query {
            kind,
            state,
            written,
            local,
        }: &Query,
    ) -> TokenStream {
        if *kind == QueryKind::IsIn {
            let id = path_at(&self.names.id, &self.names.states[*state], written);
            return quote!(let #local = __sm::is_in(&*machine, #id););
        }
        let clock = number(self.model.clocks.partition_point(|clock| clock < state));
        quote!(let #local = ::core::time::Duration::from_nanos(machine.clocks[#clock]);)
    }

    /// `code`, with the fields bound by `&` by the first of these patterns for one state that matches.
    pub fn reading_fields(
        &self,
        sources: &[PatternId],
        code: TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let patterns = &self.model.patterns;
        let state = patterns[sources[0]].state;
        let Some(state) = state.filter(|_| {
            sources
                .iter()
                .all(|&source| !patterns[source].parts.is_empty())
        }) else {
            return code;
        };
        let view = numbered("view", self.tree[state].region);
        let patterns = sources.iter().map(|&source| self.pattern(source));
        quote!(match #view(machine) { #(::core::option::Option::Some(#patterns) => #code,)* _ => #otherwise })
    }

    /// The action and then `rest`, which holds the code `later` and sees the names that the action binds.
    pub fn action_before<'c>(
        &self,
        body: &Body,
        in_scope: &[&Ident],
        mut later: impl Iterator<Item = &'c Code>,
        rest: &TokenStream,
    ) -> TokenStream {
        let Some(Code {
            tokens: code,
            names,
            ..
        }) = &body.action
        else {
            return rest.clone();
        };
        let tokens = code.clone().into_iter().collect_vec();
        if !may_jump(&tokens) {
            return quote!(#code; #rest);
        }
        let bound = bound_by(&tokens, &|name| {
            in_scope.contains(&name)
                || self.calls.context == *name
                || self.model.vars.iter().any(|var| var.name == *name)
        });
        if names.contains("return") || later.all(|code| code.names.is_disjoint(&bound)) {
            let action = self.setting().contain(&quote!({ #code; }));
            return quote!(#action; #rest);
        }
        // One closure has to hold both. Its type turns a `return` from a macro into an error.
        let both = quote!({ #code; __sm::LaterCodeNeedsThisBinding({ #rest }) });
        let both = self
            .setting()
            .contain_as(&quote!(__sm::LaterCodeNeedsThisBinding<_>), &both);
        quote!(#both.0)
    }

    pub fn bindings(&self, pattern: PatternId) -> impl Iterator<Item = &Ident> {
        let parts = &self.model.patterns[pattern].parts;
        parts.iter().flat_map(|part| &part.bindings)
    }

    pub fn raises(&self, body: &Body) -> TokenStream {
        let raises = body.raises.iter().map(|(id, value)| {
            let event = &self.model.events[*id];
            let variant = path_at(
                &self.event_enum_of(*id).name,
                &event.variant.name,
                &value.name,
            );
            let fields = field_values(value, event.variant.fields.list.iter(), self.setting());
            let raise = if event.is_internal {
                quote!(raise_internal)
            } else {
                quote!(raise)
            };
            quote!(queue.#raise(#variant #fields);)
        });
        raises.collect_tokens()
    }
}
