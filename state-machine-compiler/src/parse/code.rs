//! Guards, actions and other Rust expressions.
//!
//! Only their extent is worked out here. The compiler parses them, so its messages are the usual
//! ones, and an editor can complete an expression that is half typed.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::Result;
use syn::parse::ParseStream;

use super::text::text;
use super::tokens::{expected, skip_one};
use crate::lists::Collect;
use crate::mistake::Mistakes;
use crate::rust::{Scan, ends_with_path_separator, is_punct, regrouped};
use crate::syntax::{Code, Query, QueryKind};

/// Takes tokens up to a comma, a `=>`, or a word that cannot continue an expression.
pub fn extent(input: ParseStream) -> Vec<TokenTree> {
    scan(input).0
}

fn scan(input: ParseStream) -> (Vec<TokenTree>, Scan) {
    let mut tokens: Vec<TokenTree> = Vec::new();
    let mut scan = Scan::default();
    while let Some((token, _)) = input.cursor().token_tree() {
        let is_arrow = is_punct(Some(&token), '=') && input.peek(syn::Token![=>]);
        if is_arrow || !scan.accepts(&token, &tokens) {
            break;
        }
        skip_one(input);
        tokens.push(token);
    }
    (tokens, scan)
}

pub fn expression(input: ParseStream, what: &str, mistakes: &mut Mistakes) -> Result<Code> {
    let (tokens, scan) = scan(input);
    let Some(last) = tokens.last() else {
        return Err(expected(input, what));
    };
    let mut code = code(&tokens, mistakes);
    if !scan.has_operand && !is_complete_without_operand(&tokens) {
        let problem = format!("expected more after `{last}`: this expression is unfinished");
        mistakes.add(last.span(), problem, "");
        let (start, filler) = (code.tokens, filler());
        code.tokens = if is_punct(Some(last), '.') {
            quote!(#start unfinished(#filler))
        } else if ends_with_path_separator(&tokens) || matches!(last, TokenTree::Ident(_)) {
            filler
        } else {
            quote!(#start #filler)
        };
    }
    Ok(code)
}

/// Stands in for what is missing. It has the type of an error, which keeps rustc quiet about it.
fn filler() -> TokenStream {
    quote!((__sm::reported::<__Unknown>()))
}

pub fn code(tokens: &[TokenTree], mistakes: &mut Mistakes) -> Code {
    let mut queries = Queries {
        found: Vec::new(),
        mistakes,
    };
    Code {
        tokens: queries.rewrite(tokens.iter().cloned()),
        text: text(tokens),
        queries: queries.found,
    }
}

fn is_complete_without_operand(tokens: &[TokenTree]) -> bool {
    match tokens {
        [.., TokenTree::Ident(word)] => word == "return" || word == "break",
        [.., first, second] => is_punct(Some(first), '.') && is_punct(Some(second), '.'),
        _ => false,
    }
}

struct Queries<'a> {
    found: Vec<Query>,
    mistakes: &'a mut Mistakes,
}

impl Queries<'_> {
    /// Replaces each `is_in!(X)` and `elapsed!(X)` with a local. It is computed beforehand, since
    /// the expression may hold a mutable borrow of the state.
    fn rewrite(&mut self, tokens: impl IntoIterator<Item = TokenTree>) -> TokenStream {
        let mut out: Vec<TokenTree> = Vec::new();
        for token in tokens {
            match token {
                TokenTree::Group(group) => match take_query_call(&mut out) {
                    Some((kind, name)) => out.extend(self.query(kind, &name, &group)),
                    None => out.push(self.rewrite_group(group).into()),
                },
                other => out.push(other),
            }
        }
        out.into_iter().collect_tokens()
    }

    fn rewrite_group(&mut self, group: Group) -> Group {
        let before = (self.found.len(), self.mistakes.list.len());
        let inside = self.rewrite(group.stream());
        if before == (self.found.len(), self.mistakes.list.len()) {
            // The original keeps the spans of both its brackets.
            return group;
        }
        regrouped(&group, inside)
    }

    fn query(&mut self, kind: QueryKind, name: &Ident, argument: &Group) -> TokenStream {
        let Ok(state) = syn::parse2::<Ident>(argument.stream()) else {
            let problem = format!("expected one state's name, as in `{name}!(Idle)`");
            self.mistakes.add(argument.span(), problem, "");
            return filler();
        };
        let span = Span::mixed_site().located_at(name.span());
        let local = format_ident!("__{name}_{}", state, span = span);
        let tokens = quote!(#local);
        self.found.push(Query { kind, state, local });
        tokens
    }
}

/// Removes `is_in!` or `elapsed!` from the end. A path to a macro of the user's own stays.
fn take_query_call(out: &mut Vec<TokenTree>) -> Option<(QueryKind, Ident)> {
    let [before @ .., TokenTree::Ident(name), bang] = out.as_slice() else {
        return None;
    };
    if !is_punct(Some(bang), '!') || ends_with_path_separator(before) {
        return None;
    }
    let kind = match name.to_string().as_str() {
        "is_in" => QueryKind::IsIn,
        "elapsed" => QueryKind::Elapsed,
        _ => return None,
    };
    let name = name.clone();
    out.truncate(out.len() - 2);
    Some((kind, name))
}
