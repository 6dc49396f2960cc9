//! Reads as much of an expression as the compiler can work out: literals, variables, `+`, `-`,
//! comparisons, `!`, `&&`, `||` and `is_in!`. Whatever it is not sure of stays opaque.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::names::Names;
use crate::index::{IdVec, VarId};
use crate::limits;
use crate::lists::Collect;
use crate::model::{Code, Comparison, Condition, Operand, Summand, Term};
use crate::rust::{contents, is_operator_word, is_punct, is_word, starts_with_signs};
use crate::syntax::{QueryKind, Var};

const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];

#[derive(Debug)]
pub struct Reader<'a> {
    pub names: &'a Names<VarId>,
    pub vars: &'a IdVec<VarId, Var>,
    pub code: &'a Code,
}

/// What `&&` joins in a guard with a `let`. `None` for any other guard.
pub fn let_chain(tokens: &[TokenTree]) -> Option<Vec<&[TokenTree]>> {
    let is_joint =
        |&at: &usize| starts_with_signs(&tokens[at..], "&&") && ends_with_operand(&tokens[..at]);
    let mut links = Vec::new();
    let mut start = 0;
    for end in (0..tokens.len()).filter(is_joint).chain([tokens.len()]) {
        links.push(&tokens[start..end]);
        start = end + 2;
    }
    // The `let`s after an `if` or a `while` are its own.
    let opens_chain = |token| is_word(Some(token), "if") || is_word(Some(token), "while");
    let mut outer = links
        .iter()
        .take_while(|link| is_word(link.first(), "let") || !link.iter().any(opens_chain));
    outer
        .any(|link| is_word(link.first(), "let"))
        .then_some(links)
}

impl Reader<'_> {
    /// A chain that is not plain stays in one piece, for rustc to make sense of.
    pub fn chain(&self, links: &[&[TokenTree]]) -> Condition {
        let is_let = |link: &[TokenTree]| is_word(link.first(), "let");
        let is_plain = |link: &&[TokenTree]| {
            let has_either = (0..link.len()).any(|at| starts_with_signs(&link[at..], "||"));
            let has_own_chain = link
                .iter()
                .any(|token| is_word(Some(token), "if") || is_word(Some(token), "match"));
            !(link.is_empty() || has_either || has_own_chain)
        };
        if self.tokens().is_none() || !links.iter().all(is_plain) {
            return Condition::All(vec![Condition::Let(self.code.tokens.clone())]);
        }
        let link = |link: &&[TokenTree]| {
            if is_let(link) {
                Condition::Let(stream(link))
            } else {
                self.condition(link)
            }
        };
        Condition::All(links.iter().map(link).collect_vec())
    }

    /// `None` if a `return` could give the whole expression its value from anywhere inside it.
    fn tokens(&self) -> Option<Vec<TokenTree>> {
        (!self.code.names.contains("return"))
            .then(|| self.code.tokens.clone().into_iter().collect_vec())
    }

    pub fn whole_condition(&self) -> Condition {
        self.tokens().map_or_else(
            || Condition::Opaque(self.code.tokens.clone()),
            |tokens| self.condition(&tokens),
        )
    }

    pub fn whole_sum(&self, is_negated: bool) -> Vec<Summand> {
        let sum = self
            .tokens()
            .and_then(|tokens| self.sum(&tokens, is_negated));
        // Without a variable in it, its `+` and `-` may be those of other types.
        let is_ours = |sum: &Vec<Summand>| {
            sum.iter().any(|it| matches!(it.operand, Operand::Var(_)))
                || sum
                    .iter()
                    .all(|it| matches!(it.operand, Operand::Number(_)))
        };
        sum.filter(is_ours).unwrap_or_else(|| {
            vec![Summand {
                is_negated,
                operand: Operand::Opaque(self.code.tokens.clone()),
            }]
        })
    }

    fn condition(&self, tokens: &[TokenTree]) -> Condition {
        let read = (!has_control_flow(tokens))
            .then(|| self.joined(tokens, "||"))
            .flatten();
        read.unwrap_or_else(|| Condition::Opaque(stream(tokens)))
    }

    /// Splits at each `||`, and the parts at each `&&`. `None` if nothing in it is worked out.
    fn joined(&self, tokens: &[TokenTree], operator: &str) -> Option<Condition> {
        let mut pieces = Vec::new();
        let mut rest = tokens;
        while let Some(at) = (0..rest.len()).find(|&at| starts_with_signs(&rest[at..], operator)) {
            // With no operand before it, it may be two borrows or a closure.
            if !ends_with_operand(&rest[..at]) {
                return None;
            }
            pieces.push(&rest[..at]);
            rest = &rest[at + 2..];
        }
        pieces.push(rest);
        let part = |piece| {
            if operator == "||" {
                self.joined(piece, "&&")
            } else {
                self.comparison(piece).or_else(|| self.negation(piece))
            }
        };
        let mut parts = pieces.iter().map(|piece| part(piece)).collect_vec();
        if parts.len() == 1 || parts.iter().all(Option::is_none) {
            return parts.swap_remove(0);
        }
        let parts = parts
            .into_iter()
            .zip(pieces)
            .map(|(part, piece)| part.unwrap_or_else(|| Condition::Opaque(stream(piece))));
        Some(if operator == "||" {
            Condition::Any(parts.collect_vec())
        } else {
            Condition::All(parts.collect_vec())
        })
    }

    fn comparison(&self, tokens: &[TokenTree]) -> Option<Condition> {
        let (at, &(signs, comparison)) = (0..tokens.len()).find_map(|at| {
            Some(at).zip(
                COMPARISONS
                    .iter()
                    .find(|(signs, _)| starts_with_signs(&tokens[at..], signs)),
            )
        })?;
        let sides = [&tokens[..at], &tokens[at + signs.len()..]];
        let both = |term: &dyn Fn(&[TokenTree]) -> Option<Term>| {
            let [left, right] =
                sides.map(|side| term(side).filter(Term::is_worked_out).map(Box::new));
            Some(Condition::Compare(left?, comparison, right?))
        };
        both(&|side| self.sum(side, false).map(Term::Sum))
            .or_else(|| both(&|side| self.negation(side).map(Term::Condition)))
    }

    fn negation(&self, tokens: &[TokenTree]) -> Option<Condition> {
        let nots = tokens
            .iter()
            .take_while(|token| is_punct(Some(token), '!'))
            .count();
        let inside = match &tokens[nots..] {
            [TokenTree::Group(group)] if is_grouping(group.delimiter()) => {
                Some(self.condition(&contents(group)))
                    .filter(|inside| !matches!(inside, Condition::Opaque(_)))?
            }
            [TokenTree::Ident(word)] if word == "true" || word == "false" => {
                Condition::Literal(word == "true")
            }
            [TokenTree::Ident(name)] => {
                match self.code.queries.iter().find(|query| query.local == *name) {
                    Some(query) => {
                        (query.kind == QueryKind::IsIn).then(|| Condition::IsIn(query.clone()))?
                    }
                    None => Condition::Var(
                        self.names
                            .find(name)
                            .filter(|&var| self.vars[var].is_bool())?,
                    ),
                }
            }
            _ => return None,
        };
        Some(if nots % 2 == 0 {
            inside
        } else {
            Condition::Not(Box::new(inside))
        })
    }

    /// `None` if it has an operator that binds less tightly than `+`.
    fn sum(&self, tokens: &[TokenTree], is_negated: bool) -> Option<Vec<Summand>> {
        let is_looser = |at: usize| {
            "<>=&|^".chars().any(|sign| is_punct(tokens.get(at), sign))
                || starts_with_signs(&tokens[at..], "..")
        };
        if has_control_flow(tokens) || (0..tokens.len()).any(is_looser) {
            return None;
        }
        let is_joint = |&at: &usize| {
            (is_punct(tokens.get(at), '+') || is_punct(tokens.get(at), '-'))
                && ends_with_operand(&tokens[..at])
        };
        let mut summands = Vec::new();
        let mut start: usize = 0;
        for end in (0..tokens.len()).filter(is_joint).chain([tokens.len()]) {
            let is_subtracted = is_punct(tokens[..start].last(), '-');
            summands.extend(self.summands(&tokens[start..end], is_negated != is_subtracted));
            start = end + 1;
        }
        (summands.len() <= limits::OPERANDS).then_some(summands)
    }

    fn summands(&self, tokens: &[TokenTree], is_negated: bool) -> Vec<Summand> {
        let has_minus = is_punct(tokens.first(), '-');
        let one = |operand| {
            vec![Summand {
                is_negated: is_negated != has_minus,
                operand,
            }]
        };
        let read = match &tokens[usize::from(has_minus)..] {
            [TokenTree::Group(group)] if is_grouping(group.delimiter()) => {
                self.sum(&contents(group), is_negated != has_minus)
            }
            [TokenTree::Ident(name)] => self
                .names
                .find(name)
                .filter(|&var| !self.vars[var].is_bool())
                .map(|var| one(Operand::Var(var))),
            [TokenTree::Literal(literal)] => {
                number(syn::Lit::new(literal.clone())).map(|number| one(Operand::Number(number)))
            }
            _ => None,
        };
        read.unwrap_or_else(|| {
            vec![Summand {
                is_negated,
                operand: Operand::Opaque(stream(tokens)),
            }]
        })
    }
}

fn number(literal: syn::Lit) -> Option<i64> {
    match literal {
        syn::Lit::Int(int) if int.suffix().is_empty() || int.suffix().starts_with(['u', 'i']) => {
            int.base10_parse()
                .ok()
                .filter(|number| (-limits::NUMBER..=limits::NUMBER).contains(number))
        }
        _ => None,
    }
}

fn is_grouping(delimiter: Delimiter) -> bool {
    matches!(delimiter, Delimiter::Parenthesis | Delimiter::None)
}

fn is_keyword(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Ident(word) if is_operator_word(&word.to_string()))
}

/// In `if a && b { .. }` and in `a && b, c`, the `&&` is not the outermost operator.
fn has_control_flow(tokens: &[TokenTree]) -> bool {
    let is_generic = tokens.iter().any(|token| is_punct(Some(token), '<'));
    tokens.iter().any(|token| {
        (is_keyword(token) && token.to_string() != "as")
            || (is_punct(Some(token), ',') && !is_generic)
    })
}

fn ends_with_operand(tokens: &[TokenTree]) -> bool {
    tokens.last().is_some_and(|last| {
        is_punct(Some(last), '?') || !(matches!(last, TokenTree::Punct(_)) || is_keyword(last))
    })
}

fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect_tokens()
}
