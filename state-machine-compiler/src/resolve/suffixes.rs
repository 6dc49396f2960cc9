//! A `?` or an `.await` that cannot work where it stands. Rustc's own errors would speak of
//! closures and functions that the user did not write.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;

use super::resolver::Resolver;
use crate::lists::Collect;
use crate::model::Code;
use crate::rust::{contents, ends_with_macro_name, is_punct, is_word, regrouped};

/// Words after which the code may have a function of its own, or leave with a value that suits a `?`.
const OWN_SCOPES: [&str; 5] = ["async", "fn", "impl", "return", "struct"];

/// Replaces each suffix with a call that has the type of an error, and notes the first. It stops
/// where a closure may begin, and leaves the input of macros alone.
fn silenced(
    tokens: &[TokenTree],
    is_suffix: &dyn Fn(&[TokenTree], &TokenTree) -> bool,
    first: &mut Option<Span>,
) -> TokenStream {
    let closure = tokens.iter().position(|token| is_punct(Some(token), '|'));
    let (looked_at, rest) = tokens.split_at(closure.unwrap_or(tokens.len()));
    let mut out = TokenStream::new();
    for (at, token) in looked_at.iter().enumerate() {
        let before = &tokens[..at];
        match token {
            TokenTree::Group(group) if !ends_with_macro_name(before) => {
                out.extend([TokenTree::from(regrouped(
                    group,
                    silenced(&contents(group), is_suffix, first),
                ))]);
            }
            _ if is_suffix(before, token) => {
                first.get_or_insert(token.span());
                let dot = (!is_punct(before.last(), '.')).then(|| quote!(.));
                out.extend(quote!(#dot unfinished(__UNKNOWN)));
            }
            _ => out.extend([token.clone()]),
        }
    }
    out.extend(rest.iter().cloned());
    out
}

impl Resolver<'_> {
    fn refuse(
        &mut self,
        code: &mut Code,
        is_suffix: &dyn Fn(&[TokenTree], &TokenTree) -> bool,
        problem: &str,
        help: &str,
    ) {
        if OWN_SCOPES.iter().any(|word| code.names.contains(*word)) {
            return;
        }
        let tokens = code.tokens.clone().into_iter().collect_vec();
        let mut first = None;
        let silenced = silenced(&tokens, is_suffix, &mut first);
        if let Some(span) = first {
            code.tokens = silenced;
            self.report(span, problem, help);
        }
    }

    pub fn refuse_question_marks(&mut self, code: &mut Code, help: &str) {
        if code.text.contains('?') {
            let is_suffix = |_: &[TokenTree], token: &TokenTree| is_punct(Some(token), '?');
            self.refuse(code, &is_suffix, "`?` works only in a rule's `try`", help);
        }
    }

    pub fn refuse_awaits(&mut self, code: &mut Code) {
        if !self.is_async && code.text.contains("await") {
            let is_suffix = |before: &[TokenTree], token: &TokenTree| {
                is_punct(before.last(), '.') && is_word(Some(token), "await")
            };
            let help =
                "write `async machine` in the table's first line: its calls are then `async` too";
            self.refuse(
                code,
                &is_suffix,
                "`.await` works only in an `async` machine",
                help,
            );
        }
    }
}
