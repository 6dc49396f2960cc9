//! Sets the user's patterns and expressions into generated code.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;

use super::emitter::{Emitter, number, numbered, path_at};
use crate::index::{PatternId, VarId};
use crate::model::{Body, Code, FieldPattern, Query, Refutability, Value};
use crate::rust::{
    add_names, contents, ends_with_macro_name, is_operator_word, is_punct, is_word, may_jump,
    regrouped, split_list,
};
use crate::syntax::{Fields, QueryKind};
use crate::words::is_capitalised;

/// The expression, in a closure if it could otherwise leave the generated function.
pub fn contained(expression: &TokenStream) -> TokenStream {
    if may_jump(&expression.clone().into_iter().collect::<Vec<_>>()) {
        quote!((|| #expression)())
    } else {
        quote!((#expression))
    }
}

/// The names that an action may bind for the code after it: those of a `let`, or those that stand
/// alone among a macro's arguments and are not `in_scope` already.
fn bound_by(action: &[TokenTree], in_scope: &dyn Fn(&Ident) -> bool) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    match action {
        [first, rest @ ..] if is_word(Some(first), "let") => {
            let pattern = rest.iter().take_while(|token| !is_punct(Some(token), '='));
            add_names(pattern.cloned().collect(), &mut names);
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
pub fn field_values(value: &Value, declared: &Fields) -> TokenStream {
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
                    .list
                    .iter()
                    .find(|field| field.name.as_ref() == Some(name)),
                _ => declared.list.get(position).filter(|_| !is_named),
            };
            let ty = field
                .filter(|_| may_jump(expression))
                .map(|field| &field.ty);
            ty.map_or_else(
                || quote!(#(#item)*),
                |ty| quote!(#(#label)* __sm::contain::<#ty>(|| #(#expression)*)),
            )
        });
    TokenTree::from(regrouped(&brackets, quote!(#(#items),*))).into()
}

impl Emitter<'_> {
    /// The variant that a pattern names, with the span of that name.
    pub fn pattern_path(&self, id: PatternId) -> TokenStream {
        let pattern = &self.model.patterns[id];
        let state = pattern
            .state
            .map(|state| self.variant_at(state, &pattern.name));
        let event = pattern.event.map(|event| {
            path_at(
                self.event_enum_of(event),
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
    fn pattern_with(&self, id: PatternId, keep: &dyn Fn(&FieldPattern) -> bool) -> TokenStream {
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
        let mut vars: BTreeSet<VarId> = BTreeSet::new();
        for code in codes {
            locals.extend(code.queries.iter().map(|query| self.answer(query)));
            vars.extend(&code.vars);
        }
        locals.extend(vars.into_iter().map(|var| self.var_local(var)));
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
        let runtime = &self.names.runtime;
        if *kind == QueryKind::IsIn {
            let id = path_at(&self.names.id, &self.names.states[*state], written);
            return quote!(let #local = #runtime::Machine::is_in(&*machine, #id););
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

    /// Binds by `&mut` the fields that the code reads. The pattern has matched already.
    pub fn lend_fields(&self, source: PatternId) -> TokenStream {
        let pattern = &self.model.patterns[source];
        let Some(state) = pattern
            .state
            .filter(|_| pattern.parts.iter().any(|part| part.is_read))
        else {
            return quote!();
        };
        let pattern = self.pattern_with(source, &|part| {
            part.is_read || part.refutability == Refutability::Irrefutable
        });
        let region = numbered("region", self.tree[state].region);
        quote!(let #pattern = #region(machine) else { __sm::changed_since_it_matched() };)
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
        let tokens: Vec<TokenTree> = code.clone().into_iter().collect();
        if !may_jump(&tokens) {
            return quote!(#code; #rest);
        }
        let bound = bound_by(&tokens, &|name| {
            in_scope.contains(&name)
                || self.names.context == *name
                || self.model.vars.iter().any(|var| var.name == *name)
        });
        if names.contains("return") || later.all(|code| code.names.is_disjoint(&bound)) {
            return quote!((|| { #code; })(); #rest);
        }
        // One closure has to hold both. Its type turns a `return` from a macro into an error.
        quote!(__sm::contain::<__sm::LaterCodeNeedsThisBinding<_>>(|| { #code; __sm::LaterCodeNeedsThisBinding({ #rest }) }).0)
    }

    /// The action, and the payloads that it raises.
    pub fn codes_of(body: &Body) -> impl Iterator<Item = &Code> {
        body.action.iter().chain(Self::payloads_of(body))
    }

    pub fn payloads_of(body: &Body) -> impl Iterator<Item = &Code> {
        body.raises.iter().flat_map(|(_, value)| &value.fields)
    }

    pub fn bindings(&self, pattern: PatternId) -> impl Iterator<Item = &Ident> {
        let parts = &self.model.patterns[pattern].parts;
        parts.iter().flat_map(|part| &part.bindings)
    }

    pub fn raises(&self, body: &Body) -> TokenStream {
        let raises = body.raises.iter().map(|(id, value)| {
            let event = &self.model.events[*id];
            let variant = path_at(self.event_enum_of(*id), &event.variant.name, &value.name);
            let fields = field_values(value, &event.variant.fields);
            let raise = if event.is_internal {
                quote!(raise_internal)
            } else {
                quote!(raise)
            };
            quote!(queue.#raise(#variant #fields);)
        });
        raises.collect()
    }
}
