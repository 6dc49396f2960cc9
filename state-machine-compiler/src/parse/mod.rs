//! Tokens to [`syntax`](crate::syntax). A syntax error costs the item it is in, and no more.

mod attrs;
mod claims;
mod code;
mod context;
mod declarations;
mod fragments;
mod patterns;
mod predicates;
mod rules;
mod text;
mod tokens;
mod types;
mod vars;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Generics, Lifetime, LitInt, Result, Token};

use self::declarations::Declarer;
pub use self::predicates::{assume_predicates, learn_predicate};
use self::tokens::{block, eat, eat_punct, expected, ident, list, peek_word, skip_all};
use self::types::Borrowing;
use crate::limits;
use crate::lists::Collect;
use crate::mistake::{Mistakes, ON_LINE, Place};
use crate::syntax::{Attrs, Damage, Header, Table};
use crate::words::nearest;

const SECTIONS: [&str; 13] = [
    "states",
    "events",
    "transitions",
    "hooks",
    "verify",
    "vars",
    "context",
    "initial",
    "module",
    "error",
    "defer",
    "fallback",
    "allow_self_transitions",
];

/// The tokens as if they had been typed, and not put together by `macro_rules!`.
/// `None` if they nest too deep for the parsers, which recurse.
pub fn as_typed(input: TokenStream, mistakes: &mut Mistakes) -> Option<TokenStream> {
    let mut has_fragments = false;
    let mut open = vec![input.clone().into_iter()];
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Group(group)) if open.len() > limits::BRACKET_DEPTH => {
                let wrong = format!(
                    "brackets nest more than {} deep here",
                    limits::BRACKET_DEPTH
                );
                mistakes.add(group.span_open(), wrong, "move this code into a function");
                return None;
            }
            Some(TokenTree::Group(group)) => {
                has_fragments |= group.delimiter() == Delimiter::None;
                open.push(group.stream().into_iter());
            }
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    Some(if has_fragments {
        fragments::spell_out(input)
    } else {
        input
    })
}

/// `None` if not even the machine's name can be read.
pub fn table(input: TokenStream, mistakes: &mut Mistakes) -> Option<Table> {
    let parser = |input: ParseStream| {
        let table = header(input, mistakes).map(|header| sections(input, header, mistakes));
        skip_all(input);
        table
    };
    let table = parser.parse2(input);
    table.map_err(|error| mistakes.push(&error)).ok()
}

fn header(input: ParseStream, mistakes: &mut Mistakes) -> Result<Header> {
    let runtime = input.parse()?;
    if input.is_empty() {
        let message = "this table is empty\nbegin it with `machine Player; states { Idle }`";
        return Err(syn::Error::new(Span::call_site(), message));
    }
    let attrs = attrs::parse(input, mistakes)?;
    let vis = input.parse()?;
    let is_async = eat(input, "async").is_some();
    if eat(input, "machine").is_none() {
        return Err(expected(
            input,
            "`machine` and a name, as in `pub machine Player;`",
        ));
    }
    let name = ident(input, "the machine's name, as in `machine Player;`")?;
    let generics = generics(input).unwrap_or_else(|error| {
        mistakes.push(&error);
        skip_section(input);
        Generics::default()
    });
    Ok(Header {
        runtime,
        attrs,
        vis,
        is_async,
        name,
        generics,
        context: None,
        error: None,
        room: None,
        module: None,
        allows_self_transitions: false,
        states_attrs: Attrs::default(),
        states_keyword: None,
        events_attrs: Attrs::default(),
        events_type: None,
        events_lifetime: None,
    })
}

/// The rest of the machine's first line.
fn generics(input: ParseStream) -> Result<Generics> {
    let mut generics = Generics::default();
    if input.peek(Token![<]) {
        types::refuse_long_type(input, &[';'])?;
        generics = input.parse()?;
        generics.where_clause = input.parse()?;
    }
    semicolon(input).map(|()| generics)
}

fn sections(input: ParseStream, header: Header, mistakes: &mut Mistakes) -> Table {
    let mut table = Table {
        header,
        states: Vec::new(),
        initial: None,
        fallbacks: Vec::new(),
        events: Vec::new(),
        vars: Vec::new(),
        rules: None,
        hooks: Vec::new(),
        claims: Vec::new(),
        damage: Damage::default(),
    };
    let mut seen = Vec::new();
    while !input.is_empty() {
        let before = input.cursor();
        if let Err(error) = section(input, &mut table, &mut seen, mistakes) {
            mistakes.push(&error);
            table.damage = Damage {
                declarations: true,
                rules: true,
            };
            if input.cursor() == before {
                tokens::skip_one(input);
            }
            skip_section(input);
        }
    }
    table
}

fn section(
    input: ParseStream,
    table: &mut Table,
    seen: &mut Vec<(&'static str, Place)>,
    mistakes: &mut Mistakes,
) -> Result<()> {
    let attrs = attrs::parse(input, mistakes)?;
    let (keyword, span) = section_keyword(input, mistakes)?;
    // A second `initial` has an error of its own, and each region can have a `fallback`.
    if let Some((_, first)) = seen.iter().find(|(known, _)| *known == keyword)
        && keyword != "initial"
        && keyword != "fallback"
    {
        let wrong = format!("`{keyword}` appears twice: first{ON_LINE}");
        mistakes
            .add(span, wrong, "merge the two")
            .related_to(*first);
    }
    seen.push((keyword, span.into()));

    let header = &mut table.header;
    let lifetimes = header.generics.lifetimes();
    let mut declarer = Declarer {
        borrowing: Borrowing {
            lifetimes: lifetimes.map(|it| it.lifetime.ident.clone()).collect_vec(),
            help: format!(
                "own the data, lend it through the `context`, or write `machine {}<'a>;` and `&'a ..`",
                header.name
            ),
        },
        fallbacks: &mut table.fallbacks,
        damaged: &mut table.damage.declarations,
        mistakes,
    };
    match keyword {
        "states" => {
            (header.states_attrs, header.states_keyword) = (attrs, Some(span));
            let contents = declarer.states(input, &mut table.initial, 0)?;
            table.states.extend(contents.states);
        }
        "events" => {
            header.events_attrs = attrs;
            header.events_lifetime = events_lifetime(input, &declarer.borrowing)?;
            let Borrowing { lifetimes, help } = &mut declarer.borrowing;
            lifetimes.extend(header.events_lifetime.iter().map(|it| it.ident.clone()));
            *help = "to borrow it for one call, write `events<'a>` and `&'a ..`".into();
            if input.parse::<Option<Token![:]>>()?.is_some() {
                header.events_type = Some(types::enum_path(input)?);
            }
            let events = declarer.events(input, header.events_type.is_some())?;
            table.events.extend(events);
        }
        _ => {
            attrs::refuse_all(&attrs, span, mistakes);
            return plain_section(input, keyword, span, table, mistakes);
        }
    }
    input.parse::<Option<Token![;]>>().map(drop)
}

/// The `<'a>` after `events`.
fn events_lifetime(input: ParseStream, machine: &Borrowing) -> Result<Option<Lifetime>> {
    if !eat_punct(input, '<') {
        return Ok(None);
    }
    if !input.peek(Lifetime) {
        let error = expected(input, "a lifetime, as in `events<'a>`");
        let message = format!("{error}\ntypes and constants are parameters of the `machine` line");
        return Err(syn::Error::new(error.span(), message));
    }
    let lifetime: Lifetime = input.parse()?;
    if !eat_punct(input, '>') {
        let message =
            format!("events have one lifetime, with no bounds\nuse `{lifetime}` for every borrow");
        return Err(syn::Error::new(input.span(), message));
    }
    let name = &lifetime.ident;
    if machine.lifetimes.contains(name) || name == "static" || name == "_" {
        let message = format!(
            "`{lifetime}` cannot be the lifetime of one call\n\
             give it another name; fields can name `'static` and the machine's lifetimes without this"
        );
        return Err(syn::Error::new_spanned(lifetime, message));
    }
    Ok(Some(lifetime))
}

/// The number in `defer 8;`.
fn room(input: ParseStream) -> Result<usize> {
    if !input.peek(LitInt) {
        return Err(expected(
            input,
            "how many events can be kept, as in `defer 8;`",
        ));
    }
    let written: LitInt = input.parse()?;
    let room = written.base10_parse().ok();
    room.filter(|room| (1..=limits::DEFERRED).contains(room))
        .ok_or_else(|| {
            let message = format!(
                "a machine keeps from 1 to {} deferred events\nfor a longer backlog, keep a queue in the context",
                limits::DEFERRED
            );
            syn::Error::new(written.span(), message)
        })
}

/// Reads a block of items, and leaves out those that `cfg` removes.
fn items<T>(
    input: ParseStream,
    noun: &str,
    damaged: &mut bool,
    mistakes: &mut Mistakes,
    read: fn(ParseStream, Attrs, &mut Mistakes) -> Result<T>,
) -> Result<impl Iterator<Item = T> + use<T>> {
    let item =
        |input: ParseStream, mistakes: &mut Mistakes| attrs::item(input, noun, mistakes, read);
    let all = block(input, |all| list(all, damaged, mistakes, item))?;
    Ok(all.into_iter().flatten())
}

/// The sections that take no attributes.
fn plain_section(
    input: ParseStream,
    keyword: &str,
    span: Span,
    table: &mut Table,
    mistakes: &mut Mistakes,
) -> Result<()> {
    let header = &mut table.header;
    let damaged = &mut table.damage.rules;
    match keyword {
        "transitions" => {
            let known = table.rules.get_or_insert_default();
            known.extend(items(input, "a rule", damaged, mistakes, rules::rule)?.flatten());
        }
        "hooks" => {
            let hooks = items(input, "a hook", damaged, mistakes, rules::hook)?;
            table.hooks.extend(hooks);
        }
        "vars" => {
            let damaged = &mut table.damage.declarations;
            let vars = items(input, "a variable", damaged, mistakes, vars::var)?;
            table.vars.extend(vars);
        }
        "verify" => {
            let claims = items(input, "a claim", &mut false, mistakes, claims::claim)?;
            table.claims.extend(claims);
        }
        line => {
            match line {
                "context" => {
                    header.context = Some(context::parse(input, &header.generics, mistakes)?);
                }
                "error" => {
                    types::refuse_long_type(input, &[';'])?;
                    let ty = types::parse_type(
                        input,
                        "the type of the errors, as in `error io::Error;`",
                    )?;
                    header.error = Some(ty.into_token_stream());
                }
                "defer" => header.room = Some((room(input)?, span)),
                "fallback" => declarations::fallback(input, &mut table.fallbacks)?,
                "module" => header.module = Some(ident(input, "a name for the module")?),
                "initial" => declarations::initial(input, span, &mut table.initial, mistakes)?,
                _ => header.allows_self_transitions = true,
            }
            return semicolon(input);
        }
    }
    input.parse::<Option<Token![;]>>().map(drop)
}

/// Reads a misspelt keyword as the one it resembles, so that its section still counts.
fn section_keyword(input: ParseStream, mistakes: &mut Mistakes) -> Result<(&'static str, Span)> {
    let word = input.cursor().ident().map(|(word, _)| word.to_string());
    let word = word.unwrap_or_default();
    let Some(position) = nearest(&word, SECTIONS) else {
        let what = "`states`, `events`, `transitions`, `hooks`, `verify`, `vars`, `context`, \
                    `initial`, `module`, `error`, `defer`, `fallback` or `allow_self_transitions`";
        return Err(expected(input, what));
    };
    let keyword = SECTIONS[position];
    let span = input.call(<Ident as syn::ext::IdentExt>::parse_any)?.span();
    if word != keyword {
        let wrong = format!("a table has no `{word}` section");
        mistakes.add(span, wrong, format_args!("did you mean `{keyword}`?"));
    }
    Ok((keyword, span))
}

fn semicolon(input: ParseStream) -> Result<()> {
    match input.parse::<Option<Token![;]>>()? {
        Some(_) => Ok(()),
        None => Err(tokens::missing(input, ';')),
    }
}

fn skip_section(input: ParseStream) {
    while !input.is_empty() && !SECTIONS.iter().any(|word| peek_word(input, word)) {
        tokens::skip_one(input);
    }
}
