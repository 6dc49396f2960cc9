//! `move field` in a target's values, and the `fallback` states that make it possible.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};

use super::patterns::Named;
use super::resolver::Resolver;
use crate::index::StateId;
use crate::lists::Collect;
use crate::model::{Code, Move, Target};
use crate::rust::{contents, ends_with_macro_name, is_operator_word, is_word, regrouped};
use crate::syntax::Kind;

/// Replaces each `move name` with what `replace` gives. That is never Rust, but a macro may take
/// it, so a macro's input is looked at only if `in_macros`.
fn rewritten(
    tokens: &[TokenTree],
    in_macros: bool,
    replace: &mut dyn FnMut(&Ident) -> Ident,
) -> TokenStream {
    let mut out: Vec<TokenTree> = Vec::new();
    for token in tokens {
        match token {
            TokenTree::Ident(name)
                if is_word(out.last(), "move") && !is_operator_word(&name.to_string()) =>
            {
                out.pop();
                out.push(replace(name).into());
            }
            TokenTree::Group(group) if in_macros || !ends_with_macro_name(&out) => {
                let mut has_changed = false;
                let inside = rewritten(&contents(group), in_macros, &mut |name| {
                    has_changed = true;
                    replace(name)
                });
                // The original keeps the spans of both its brackets.
                out.push(if has_changed {
                    regrouped(group, inside).into()
                } else {
                    token.clone()
                });
            }
            _ => out.push(token.clone()),
        }
    }
    out.into_iter().collect_tokens()
}

impl Resolver<'_> {
    pub fn declare_fallbacks(&mut self, written: &[Ident]) {
        let tree = self.tree;
        for name in written {
            let Some(state) = self.state(name).best() else {
                continue;
            };
            let region = tree[state].region;
            if !matches!(tree[state].kind, Kind::Leaf | Kind::Final) || tree[state].has_data() {
                let problem =
                    format!("`{name}` cannot be a `fallback`: it has fields or states inside it");
                self.report(
                    name,
                    problem,
                    "name a plain state, which can be entered with no values",
                );
                self.has_refused_fallback = true;
                continue;
            } else if let Some(&other) = self.fallbacks.get(region) {
                let problem = format!("`{}` is the `fallback` here already", tree[other].name);
                self.report(name, problem, "a machine has one, or one in each region");
            }
            self.fallbacks.get_or_insert_with(region, || state);
        }
    }

    /// Takes the `move`s out of the targets' values.
    pub fn moves(&mut self, targets: &mut [Target], sources: &[Named]) -> Vec<Move> {
        let mut moves: Vec<Move> = Vec::new();
        let in_macros = !self.fallbacks.is_empty();
        let values = targets
            .iter_mut()
            .flat_map(|target| &mut target.value.fields);
        for code in values.filter(|code| code.names.contains("move")) {
            let tokens = code.tokens.clone().into_iter().collect_vec();
            code.tokens = rewritten(&tokens, in_macros, &mut |name| {
                // Only its hygiene sets it apart, so that `{ move name }` is a field's shorthand.
                let local = |span| {
                    let mut local = name.clone();
                    local.set_span(span);
                    local
                };
                if moves.iter().all(|known| known.field != *name) {
                    if !self.can_move(name, sources) {
                        return self.stand_in(name);
                    }
                    moves.push(Move {
                        field: name.clone(),
                        local: local(Span::mixed_site()),
                    });
                }
                local(Span::mixed_site().located_at(name.span()))
            });
        }
        moves
    }

    /// A constant of the type of an error, about which rustc keeps quiet.
    fn stand_in(&mut self, name: &Ident) -> Ident {
        self.faults += 1;
        Ident::new("__UNKNOWN", Span::call_site().located_at(name.span()))
    }

    fn can_move(&mut self, name: &Ident, sources: &[Named]) -> bool {
        let tree = self.tree;
        let binds = |source: &Named| source.written.bindings().any(|bound| bound == name);
        if !sources.iter().all(binds) {
            let problem =
                format!("`move` takes a field of the state that is left, and `{name}` is none");
            let help = format!(
                "bind it in the rule's source, as in `State {{ {name} }}`; a payload needs no `move`, and a group's data cannot move"
            );
            self.report(name, problem, help);
            return false;
        }
        let states = sources
            .iter()
            .filter_map(|source| source.state)
            .collect_vec();
        if let Some(&holder) = states.iter().find(|&&state| tree[state].inner.is_some()) {
            let problem = format!(
                "the machine in `{}` cannot move: its exit hooks have run by then",
                tree[holder].name
            );
            self.report(
                name,
                problem,
                "to pause it, put a group around its state, and `resume` that",
            );
            return false;
        }
        let lacks = |&&state: &&StateId| !self.fallbacks.contains_key(tree[state].region);
        let Some(&state) = states.iter().find(lacks) else {
            return true;
        };
        if self.has_refused_fallback {
            return false;
        }
        let owner = tree.regions[tree[state].region].owner;
        let place = if tree.has_regions() && owner != crate::tree::ROOT {
            format!(" of the region `{}`", tree[owner].name)
        } else {
            String::new()
        };
        let problem = format!(
            "`move {name}` takes `{}` apart, so a panic would leave the machine in no state",
            tree[state].name
        );
        let help =
            format!("name a state{place} without fields for that case, as in `fallback Closed;`");
        self.report(name, problem, help);
        false
    }

    /// Reports a `move` in code that is no target's value.
    pub fn refuse_moves(&mut self, code: &mut Code) {
        if !code.names.contains("move") {
            return;
        }
        let tokens = code.tokens.clone().into_iter().collect_vec();
        code.tokens = rewritten(&tokens, false, &mut |name| {
            let help = format!(
                "write it there, as in `=> Next(move {name})`: until then the state needs its fields"
            );
            self.report(
                name,
                "`move` works only in the values of a rule's target",
                help,
            );
            self.stand_in(name)
        });
    }
}
