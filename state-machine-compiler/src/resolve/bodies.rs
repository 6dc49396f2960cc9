//! Resolves what a rule or hook runs: `set`, `do` and `then`.

use proc_macro2::{Delimiter, Ident, TokenTree};

use super::resolver::Resolver;
use crate::index::{AssignmentId, EventId};
use crate::lists::Collect;
use crate::mistake::Subject;
use crate::model::{Assignment, Body, Code, Operand, Summand, Term, Value};
use crate::rust::{
    contents, ends_with_macro_name, is_punct, is_word, starts_with_assignment, starts_with_signs,
};
use crate::syntax::{self};

/// The first name that `is_wanted` and that a statement starts by assigning to.
fn assigned(tokens: &[TokenTree], is_wanted: &dyn Fn(&Ident) -> bool) -> Option<Ident> {
    tokens
        .iter()
        .enumerate()
        .find_map(|(at, token)| match token {
            TokenTree::Ident(name) if at == 0 || is_punct(tokens.get(at - 1), ';') => {
                (is_wanted(name) && starts_with_assignment(&tokens[at + 1..])).then(|| name.clone())
            }
            TokenTree::Group(block)
                if block.delimiter() == Delimiter::Brace
                    && !ends_with_macro_name(&tokens[..at]) =>
            {
                assigned(&contents(block), is_wanted)
            }
            _ => None,
        })
}

/// Whether the code declares a name of its own that can be assigned to.
fn declares(tokens: &[TokenTree], name: &Ident) -> bool {
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Ident(word) => {
            (word == "let" || word == "mut") && is_word(tokens.get(at + 1), &name.to_string())
        }
        TokenTree::Group(group) => declares(&contents(group), name),
        _ => false,
    })
}

impl Resolver<'_> {
    pub fn body(&mut self, written: &syntax::Body, owner: Subject) -> Body {
        Body {
            assignments: written
                .assignments
                .iter()
                .filter_map(|set| self.assignment(set, owner))
                .collect_vec(),
            action: written
                .action
                .as_ref()
                .and_then(|action| self.action(action, owner)),
            raises: written
                .raises
                .iter()
                .filter_map(|value| self.raise(value))
                .collect_vec(),
            text: written.text.clone(),
        }
    }

    fn action(&mut self, written: &syntax::Code, owner: Subject) -> Option<Code> {
        let help = match owner {
            Subject::Hook(_) => {
                "a hook cannot fail: handle the error here, or move this to a rule's `try`"
            }
            _ => "write `try` in place of `do`, and name the error's type: `error MyError;`",
        };
        let mut code = self.plain_code(written);
        self.refuse_question_marks(&mut code, help);
        let tokens = code.tokens.clone().into_iter().collect_vec();
        let is_var = |name: &Ident| self.vars.find(name).is_some() && !declares(&tokens, name);
        if let Some(name) = assigned(&tokens, &is_var) {
            let problem = format!(
                "`{name}` is a variable: code sees a copy of it, and only `set` changes it"
            );
            let is_plain = is_word(tokens.first(), &name.to_string())
                && ["=", "+=", "-="]
                    .iter()
                    .any(|sign| starts_with_signs(&tokens[1..], sign));
            let help = if is_plain {
                format!("write `set {}`", code.text)
            } else {
                format!("write `set {name} = ..` in front of `do`")
            };
            self.report(&name, problem, help);
            return None;
        }
        Some(code)
    }

    fn assignment(&mut self, written: &syntax::Assignment, owner: Subject) -> Option<AssignmentId> {
        let code = self.code(&written.value);
        let var = self.var(&written.var).exact()?;
        let value = match (self.declared.vars[var].is_bool(), written.sign) {
            (true, None) => Term::Condition(self.reader(&code).whole_condition()),
            (true, Some(sign)) => {
                let name = &written.var;
                self.report(
                    name,
                    format_args!("`{name}` is a `bool`, which has no `{sign}=`"),
                    format_args!("write `set {name} = ..`"),
                );
                return None;
            }
            (false, sign) => {
                let mut summands = self.reader(&code).whole_sum(sign == Some('-'));
                summands.splice(
                    ..0,
                    sign.map(|_| Summand {
                        is_negated: false,
                        operand: Operand::Var(var),
                    }),
                );
                Term::Sum(summands)
            }
        };
        Some(self.assignments.push(Assignment {
            var,
            value,
            code,
            place: written.place,
            text: written.text.clone(),
            owner,
        }))
    }

    fn raise(&mut self, written: &syntax::Value) -> Option<(EventId, Value)> {
        let name = &written.name;
        let fields = written.fields.as_ref().map(|code| self.plain_code(code));
        let event = self.event(name).exact()?;
        let declared = &self.declared.events[event].variant.fields;
        let fields = fields.filter(|_| !declared.are_all_removed);
        match (declared.list.is_empty(), &fields) {
            (true, Some(_)) => self.needless_fields(name, true),
            (false, None) => {
                let help = format!("write `then {}`", declared.sample(name));
                self.report(
                    name,
                    format_args!("`{name}` has fields, and needs values for them"),
                    help,
                );
            }
            _ => {
                return Some((
                    event,
                    Value {
                        name: name.clone(),
                        fields,
                    },
                ));
            }
        }
        None
    }
}
