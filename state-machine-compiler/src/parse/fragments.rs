//! `macro_rules!` fragments, such as `$guard:expr`.
//!
//! A fragment arrives in invisible brackets. They hide it from the table's grammar, and rustc
//! forgets them in a procedural macro's output, so that `$k * 2` with `1 + 1` would give 3. Here
//! they are taken off, or get real brackets inside them where the grouping matters.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};

use crate::lists::Collect;
use crate::rust::{
    contents, ends_with_macro_name, is_operator_word, is_punct, is_word, regrouped,
    starts_with_signs,
};

pub fn spell_out(tokens: TokenStream) -> TokenStream {
    spelt_out(&tokens.into_iter().collect_vec(), Setting::Code)
        .into_iter()
        .collect_tokens()
}

/// Another macro may match a fragment as one token, so in its input the invisible brackets stay.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Code,
    /// The input of a standard macro that prints it, and puts no operator beside it.
    PrintedInput,
    /// The input of any other macro, which may give a fragment any neighbours.
    MacroInput,
}

impl Setting {
    /// The setting inside the brackets that follow these tokens.
    fn after(self, before: &[TokenTree]) -> Self {
        const PRINTING: [&str; 4] = ["stringify", "assert", "debug_assert", "dbg"];
        if !ends_with_macro_name(before) {
            self
        } else if PRINTING
            .iter()
            .any(|name| is_word(before.get(before.len() - 2), name))
        {
            Self::PrintedInput
        } else {
            Self::MacroInput
        }
    }
}

fn spelt_out(tokens: &[TokenTree], setting: Setting) -> Vec<TokenTree> {
    let mut out: Vec<TokenTree> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            out.push(token.clone());
            continue;
        };
        let is_fragment = group.delimiter() == Delimiter::None;
        let before = &tokens[..at];
        let inner = if is_fragment {
            setting
        } else {
            setting.after(before)
        };
        let inside = spelt_out(&contents(group), inner);
        let may_be_split = || {
            needs_brackets(before, &inside, &tokens[at + 1..])
                || (setting == Setting::MacroInput && is_operation(&inside))
        };
        if is_fragment && may_be_split() {
            let mut brackets =
                Group::new(Delimiter::Parenthesis, inside.into_iter().collect_tokens());
            // As our own code, the brackets never draw `unused_parens`.
            brackets.set_span(Span::call_site().located_at(group.span()));
            out.push(regrouped(group, TokenTree::from(brackets).into()).into());
        } else if is_fragment && setting == Setting::Code {
            out.extend(inside);
        } else {
            out.push(regrouped(group, inside.into_iter().collect_tokens()).into());
        }
    }
    out
}

/// Brackets are not allowed everywhere: not around a statement, a path's first step or the end of
/// a range pattern. So they go only where a neighbour could take a part of the fragment away.
fn needs_brackets(before: &[TokenTree], inside: &[TokenTree], after: &[TokenTree]) -> bool {
    if is_statement(inside) || starts_with_signs(after, "::") {
        return false;
    }
    let has_dot = inside.iter().any(|token| is_punct(Some(token), '.'));
    let has_prefix =
        matches!(inside.first(), Some(TokenTree::Punct(sign)) if "-!*&".contains(sign.as_char()));
    let is_called = matches!(after.first(), Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis);
    let has_suffix = is_called
        || matches!(after.first(), Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Bracket)
        || is_punct(after.first(), '?')
        || (is_punct(after.first(), '.') && !starts_with_signs(after, ".."));
    if has_infix(inside) {
        return has_suffix || ends_with_operator(before) || starts_with_operator(after);
    }
    (has_prefix && has_suffix) || (has_dot && is_called)
}

/// Whether it has a binary operator, and is not an item or a path with generics.
fn is_operation(tokens: &[TokenTree]) -> bool {
    let has_sign = |sign| {
        tokens
            .iter()
            .skip(1)
            .any(|token| is_punct(Some(token), sign))
    };
    let has_word = |word| tokens.iter().any(|token| is_word(Some(token), word));
    let is_equality = |at| {
        ["==", "!="]
            .iter()
            .any(|signs| starts_with_signs(&tokens[at..], signs))
    };
    !(is_statement(tokens) || has_word("fn") || has_word("impl"))
        && ("+-*/%^&|".chars().any(has_sign)
            || has_sign('<') != has_sign('>')
            || (0..tokens.len()).any(is_equality))
}

fn is_statement(tokens: &[TokenTree]) -> bool {
    let words = [
        "let", "fn", "use", "struct", "enum", "impl", "type", "static", "mod", "pub", "trait",
    ];
    let is_constant =
        is_word(tokens.first(), "const") && matches!(tokens.get(1), Some(TokenTree::Ident(_)));
    is_constant
        || is_punct(tokens.first(), '#')
        || words.iter().any(|word| is_word(tokens.first(), word))
}

fn has_infix(tokens: &[TokenTree]) -> bool {
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Ident(word) => is_operator_word(&word.to_string()),
        TokenTree::Punct(sign) => match sign.as_char() {
            '.' => starts_with_signs(&tokens[at..], ".."),
            '-' | '*' | '&' => at > 0,
            '!' | '?' | ':' | '\'' => false,
            _ => true,
        },
        _ => false,
    })
}

fn ends_with_operator(tokens: &[TokenTree]) -> bool {
    match tokens {
        [.., TokenTree::Punct(first), TokenTree::Punct(last)]
            if first.spacing() == Spacing::Joint =>
        {
            (first.as_char(), last.as_char()) != ('=', '>') && !",;:".contains(last.as_char())
        }
        [.., TokenTree::Punct(last)] => !",;:=".contains(last.as_char()),
        // `&mut $e` and `&'static $t`
        [rest @ .., TokenTree::Ident(word)] => word == "mut" || is_punct(rest.last(), '\''),
        _ => false,
    }
}

fn starts_with_operator(tokens: &[TokenTree]) -> bool {
    match tokens.first() {
        Some(TokenTree::Punct(sign)) => {
            !",;:=#".contains(sign.as_char()) || starts_with_signs(tokens, "==")
        }
        other => is_word(other, "as"),
    }
}
