//! Small steps that every parser here takes.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenTree};
use syn::buffer::Cursor;
use syn::parse::ParseStream;
use syn::{Error, Result, Token};

use crate::mistake::{Mistakes, Place};
use crate::words::is_capitalised;

pub fn peek_word(input: ParseStream, word: &str) -> bool {
    input.cursor().ident().is_some_and(|(next, _)| next == word)
}

/// Takes `word` if it comes next.
pub fn eat(input: ParseStream, word: &str) -> Option<Span> {
    let span = peek_word(input, word).then(|| input.span())?;
    skip_one(input);
    Some(span)
}

pub fn peek_punct(input: ParseStream, sign: char) -> bool {
    input
        .cursor()
        .punct()
        .is_some_and(|(next, _)| next.as_char() == sign)
}

/// Takes `sign` if it comes next.
pub fn eat_punct(input: ParseStream, sign: char) -> bool {
    let found = peek_punct(input, sign);
    if found {
        skip_one(input);
    }
    found
}

pub fn ident(input: ParseStream, what: &str) -> Result<Ident> {
    if input.peek(syn::Ident) {
        input.parse()
    } else {
        Err(expected(input, what))
    }
}

/// The name of a state or an event.
pub fn bare_name(input: ParseStream, what: &str) -> Result<Ident> {
    let Some((prefix, last)) = path_ahead(input) else {
        return ident(input, what);
    };
    // `game::reset` is code, and would be no better without its path.
    let message = if is_capitalised(&last.to_string()) {
        format!("a table names states and events without a path\nremove `{prefix}`")
    } else {
        format!("expected {what}, found `{prefix}{last}`")
    };
    Err(Error::new(input.span(), message))
}

/// Splits `a::b::C` into `a::b::` and `C`, if such a path comes next.
fn path_ahead(input: ParseStream) -> Option<(String, Ident)> {
    let ahead = input.fork();
    let mut prefix = String::new();
    loop {
        let step = ahead.cursor().ident()?.0;
        skip_one(&ahead);
        if ahead.parse::<Token![::]>().is_err() {
            return (!prefix.is_empty()).then_some((prefix, step));
        }
        prefix += &step.to_string();
        prefix += "::";
    }
}

/// Takes `(..)` or `{..}` if one comes next.
pub fn fields_group(input: ParseStream) -> Result<Option<Group>> {
    let next = input
        .cursor()
        .any_group()
        .map(|(_, delimiter, ..)| delimiter);
    match next {
        Some(Delimiter::Parenthesis | Delimiter::Brace) => input.parse().map(Some),
        _ => Ok(None),
    }
}

/// At the end of a list the error sits on the last token, not on the bracket some lines below.
pub fn expected(input: ParseStream, what: &str) -> Error {
    match next_as_text(input) {
        Some(found) => Error::new(
            input.cursor().span(),
            format!("expected {what}, found `{found}`"),
        ),
        None => Error::new(
            input.cursor().prev_span(),
            format!("expected {what} after this"),
        ),
    }
}

fn next_as_text(input: ParseStream) -> Option<String> {
    Some(match input.cursor().token_tree()?.0 {
        TokenTree::Group(group) => match group.delimiter() {
            Delimiter::Parenthesis => "(".to_owned(),
            Delimiter::Brace => "{".to_owned(),
            Delimiter::Bracket => "[".to_owned(),
            Delimiter::None => group.to_string(),
        },
        _ if input.peek(Token![=>]) => "=>".to_owned(),
        _ if input.peek(Token![->]) => "->".to_owned(),
        token => token.to_string(),
    })
}

/// A forgotten separator belongs after the last token, which is often on the line before.
pub fn missing(input: ParseStream, separator: char) -> Error {
    let message = match next_as_text(input) {
        Some(found) => format!("expected `{separator}` after this, found `{found}`"),
        None => format!("expected `{separator}` after this"),
    };
    Error::new(input.cursor().prev_span(), message)
}

/// Runs `contents` inside `{..}`.
pub fn block<T>(input: ParseStream, contents: impl FnOnce(ParseStream) -> T) -> Result<T> {
    if !input.peek(syn::token::Brace) {
        return Err(expected(input, "`{`"));
    }
    let inside;
    syn::braced!(inside in input);
    Ok(contents(&inside))
}

/// Reads comma-separated items to the end. One that fails is skipped, and sets `damaged`.
pub fn list<T>(
    input: ParseStream,
    damaged: &mut bool,
    mistakes: &mut Mistakes,
    mut item: impl FnMut(ParseStream, &mut Mistakes) -> Result<T>,
) -> Vec<T> {
    let mut items = Vec::new();
    while !input.is_empty() {
        let start = input.cursor();
        let outcome = item(input, mistakes).and_then(|parsed| {
            items.push(parsed);
            separator(start, input)
        });
        if let Err(error) = outcome {
            mistakes.push(&error);
            *damaged = true;
            skip_item(input);
        }
    }
    items
}

/// As in a `match`, the item that began at `start` needs no comma if it ends with a block.
pub fn separator(start: Cursor, input: ParseStream) -> Result<()> {
    comma(input).or_else(|error| match since(start, input).last() {
        Some(TokenTree::Group(last))
            if last.delimiter() == Delimiter::Brace && !peek_punct(input, ';') =>
        {
            Ok(())
        }
        _ => Err(error),
    })
}

pub fn comma(input: ParseStream) -> Result<()> {
    if input.is_empty() || eat_punct(input, ',') {
        Ok(())
    } else {
        Err(missing(input, ','))
    }
}

/// Skips through the next comma or semicolon.
pub fn skip_item(input: ParseStream) {
    while !input.is_empty() && !eat_punct(input, ',') && !eat_punct(input, ';') {
        skip_one(input);
    }
}

pub fn skip_one(input: ParseStream) {
    // Fails only at the end, where there is nothing to skip.
    let _ = input.parse::<TokenTree>();
}

pub fn skip_all(input: ParseStream) {
    while !input.is_empty() {
        skip_one(input);
    }
}

/// The tokens from `start` to where `input` is now.
pub fn since(mut start: Cursor, input: ParseStream) -> Vec<TokenTree> {
    let mut tokens = Vec::new();
    while start < input.cursor()
        && let Some((token, rest)) = start.token_tree()
    {
        tokens.push(token);
        start = rest;
    }
    tokens
}

pub fn place_since(start: Cursor, input: ParseStream) -> Place {
    Place {
        start: start.span(),
        end: input.cursor().prev_span(),
    }
}
