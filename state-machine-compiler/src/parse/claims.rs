//! The `verify` block.

use syn::Result;
use syn::parse::ParseStream;

use super::code::{code, extent};
use super::text::text;
use super::tokens::{eat, expected, ident, place_since, since};
use crate::lists::Collect;
use crate::mistake::{Mistakes, Place};
use crate::rust::{is_punct, starts_with_signs};
use crate::syntax::{Attrs, Claim, ClaimKind, Code};

const FORMS: &str =
    "a claim: `never A & B`, `never B after A`, `B only after A` or `always reachable A`";

pub fn claim(input: ParseStream, _: Attrs, mistakes: &mut Mistakes) -> Result<Claim> {
    let start = input.cursor();
    let state = || ident(input, "a state");
    let word = |word: &str, what: &str| eat(input, word).ok_or_else(|| expected(input, what));
    let kind = if eat(input, "never").is_some() {
        let ahead = input.fork();
        if ident(&ahead, "a state").is_ok() && eat(&ahead, "after").is_some() {
            let later = state()?;
            word("after", "`after`")?;
            ClaimKind::NeverAfter {
                later,
                earlier: state()?,
            }
        } else {
            ClaimKind::Never(conditions(input, mistakes)?)
        }
    } else if eat(input, "always").is_some() {
        word("reachable", "`reachable`")?;
        ClaimKind::AlwaysReachable(state()?)
    } else {
        let later = ident(input, FORMS)?;
        word("only", FORMS)?;
        word("after", "`after`")?;
        ClaimKind::OnlyAfter {
            later,
            earlier: state()?,
        }
    };
    Ok(Claim {
        kind,
        place: place_since(start, input),
        text: text(&since(start, input)),
    })
}

/// What `&` joins. A `&&` stays inside its condition.
fn conditions(input: ParseStream, mistakes: &mut Mistakes) -> Result<Vec<Code>> {
    let tokens = extent(input);
    let is_doubled = |at: usize| starts_with_signs(&tokens[at..], "&&");
    let is_joint = |&at: &usize| {
        is_punct(tokens.get(at), '&')
            && !is_doubled(at)
            && !at.checked_sub(1).is_some_and(is_doubled)
    };
    let either = (0..tokens.len()).find(|&at| starts_with_signs(&tokens[at..], "||"));
    if let Some(at) = either.filter(|_| (0..tokens.len()).any(|at| is_joint(&at))) {
        let message = "this claim could mean `a & (b || c)` or `(a & b) || c`\n\
                       add brackets around the `||`, or write a claim for each side of it";
        return Err(Place::of(tokens[at..at + 2].iter().cloned().collect_tokens()).error(message));
    }
    let mut conditions = Vec::new();
    let mut start = 0;
    for end in (0..tokens.len()).filter(is_joint).chain([tokens.len()]) {
        if start == end {
            return Err(expected(input, "a state or a condition"));
        }
        conditions.push(code(&tokens[start..end], mistakes));
        start = end + 1;
    }
    Ok(conditions)
}
