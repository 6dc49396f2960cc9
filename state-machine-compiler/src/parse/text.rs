//! Tokens as a person would have typed them, for messages, docs and diagrams.
//!
//! The compiler's own printing changes between releases, and saves know a timer by this text.

use proc_macro2::{Delimiter, Group, Spacing, TokenTree};

use crate::rust::{contents, is_operator_word};

/// What the last token was, as far as spacing goes.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    /// The start, a prefix operator, `.` or `::`.
    Glue,
    Operand,
    Operator,
}

pub fn text(tokens: &[TokenTree]) -> String {
    written(tokens, true)
}

/// The text by which a save knows a delay. It has never shown the brackets around a fragment.
pub fn saved_text(tokens: &[TokenTree]) -> String {
    written(tokens, false)
}

fn written(tokens: &[TokenTree], brackets_fragments: bool) -> String {
    let mut out = String::new();
    let mut last = Last::Glue;
    let mut open_generics = 0;
    let mut rest = tokens;
    while let [token, after @ ..] = rest {
        rest = after;
        let (word, glued, next) = match token {
            TokenTree::Ident(word) => {
                let word = word.to_string();
                let next = if is_operator_word(&word) {
                    Last::Operator
                } else {
                    Last::Operand
                };
                (word, false, next)
            }
            TokenTree::Literal(literal) => (literal.to_string(), false, Last::Operand),
            TokenTree::Group(group) => {
                let inside = written(&contents(group), brackets_fragments);
                let (word, is_suffix) = match group.delimiter() {
                    Delimiter::Parenthesis => (format!("({inside})"), true),
                    Delimiter::Bracket => (format!("[{inside}]"), true),
                    Delimiter::Brace if inside.is_empty() => ("{}".to_owned(), false),
                    Delimiter::Brace => (format!("{{ {inside} }}"), false),
                    Delimiter::None if brackets_fragments || !is_bracketed(group) => {
                        (inside, false)
                    }
                    Delimiter::None => (inside[1..inside.len() - 1].to_owned(), false),
                };
                (word, is_suffix && last == Last::Operand, Last::Operand)
            }
            TokenTree::Punct(first) => {
                let mut sign = first.to_string();
                let mut spacing = first.spacing();
                while let (Spacing::Joint, [TokenTree::Punct(more), after @ ..]) = (spacing, rest)
                    && is_one_sign(&sign, more.as_char(), open_generics > 0)
                {
                    sign.push(more.as_char());
                    (spacing, rest) = (more.spacing(), after);
                }
                let (glued, next) = match sign.as_str() {
                    "<" if open_generics > 0 || out.ends_with("::") => {
                        open_generics += 1;
                        (true, Last::Glue)
                    }
                    ">" if open_generics > 0 => {
                        open_generics -= 1;
                        (true, Last::Operand)
                    }
                    "." | "::" | ".." | "..=" => (last == Last::Operand, Last::Glue),
                    "," | ";" | ":" => (true, Last::Operator),
                    "?" | "!" if last == Last::Operand => (true, Last::Operand),
                    "-" | "*" | "&" | "!" | "'" if last != Last::Operand => (false, Last::Glue),
                    _ => (false, Last::Operator),
                };
                (sign, glued, next)
            }
        };
        if last != Last::Glue && !glued {
            out.push(' ');
        }
        out.push_str(&word);
        last = next;
    }
    out
}

fn is_bracketed(fragment: &Group) -> bool {
    matches!(&contents(fragment)[..], [TokenTree::Group(only)] if only.delimiter() == Delimiter::Parenthesis)
}

fn is_one_sign(so_far: &str, next: char, in_generics: bool) -> bool {
    const SIGNS: &str = ":: -> => == != <= >= && || .. ..= += -= *= /= %= ^= &= |= << >> <<= >>=";
    let sign = format!("{so_far}{next}");
    SIGNS.split(' ').any(|known| known == sign) && !(in_generics && so_far == ">")
}
