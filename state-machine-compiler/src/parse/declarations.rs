//! The `states` and `events` blocks.

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::{Attribute, Error, Result, Token};

use super::code::expression;
use super::tokens::{
    block, comma, eat, eat_punct, expected, ident, list, missing, peek_word, separator, skip_item,
};
use super::types::{Borrowing, parse_type, refuse_long_type, type_names};
use super::{attrs, rules};
use crate::limits;
use crate::lists::Collect;
use crate::mistake::{Mistakes, ON_LINE};
use crate::syntax::{
    Attrs, Event, Field, Fields, GroupField, InnerMachine, Kind, State, Target, Variant,
};

/// What reading any declaration needs.
pub struct Declarer<'a> {
    pub borrowing: Borrowing,
    pub fallbacks: &'a mut Vec<Ident>,
    pub damaged: &'a mut bool,
    pub mistakes: &'a mut Mistakes,
}

/// What stands between the braces of `states` or of a group.
#[derive(Default)]
pub struct Contents {
    pub states: Vec<State>,
    pub data: Vec<GroupField>,
    /// Whether `cfg` has removed a state.
    lost_a_state: bool,
}

/// Reads what follows `initial`.
pub fn initial(
    input: ParseStream,
    keyword: Span,
    first: &mut Option<Vec<Target>>,
    mistakes: &mut Mistakes,
) -> Result<()> {
    let targets = rules::targets(input, "the state to start in", mistakes)?;
    match first {
        Some(earlier) => {
            let wrong = format!("the initial state is already given{ON_LINE}");
            mistakes
                .add(keyword, wrong, "remove one of the two")
                .related_to(&earlier[0].value.name);
        }
        None => *first = Some(targets),
    }
    Ok(())
}

/// Reads what follows `fallback`.
pub fn fallback(input: ParseStream, fallbacks: &mut Vec<Ident>) -> Result<()> {
    loop {
        fallbacks.push(ident(input, "a state without fields")?);
        if !eat_punct(input, '&') {
            return Ok(());
        }
    }
}

fn line_end(input: ParseStream) -> Result<()> {
    if eat_punct(input, ';') {
        return Ok(());
    }
    comma(input).map_err(|_| missing(input, ';'))
}

fn is_at_field(input: ParseStream) -> bool {
    input.peek(syn::Ident) && input.peek2(Token![:]) && !input.peek2(Token![::])
}

impl Declarer<'_> {
    /// Reads `{ .. }`: the states, and any data and `initial` or `fallback` line among them.
    pub fn states(
        &mut self,
        input: ParseStream,
        first: &mut Option<Vec<Target>>,
        depth: usize,
    ) -> Result<Contents> {
        block(input, |input| {
            let mut contents = Contents::default();
            while !input.is_empty() {
                if let Err(error) = self.entry(input, first, depth, &mut contents) {
                    self.mistakes.push(&error);
                    *self.damaged = true;
                    // After a forgotten comma the next state is still worth having.
                    if !input.peek(syn::Ident) || contents.states.is_empty() {
                        skip_item(input);
                    }
                }
            }
            contents
        })
    }

    fn entry(
        &mut self,
        input: ParseStream,
        first: &mut Option<Vec<Target>>,
        depth: usize,
        contents: &mut Contents,
    ) -> Result<()> {
        let start = input.cursor();
        if !is_at_field(input) {
            if let Some(keyword) = eat(input, "initial") {
                return initial(input, keyword, first, self.mistakes)
                    .and_then(|()| line_end(input));
            } else if eat(input, "fallback").is_some() {
                return fallback(input, self.fallbacks).and_then(|()| line_end(input));
            }
        }
        let ahead = input.fork();
        ahead.call(Attribute::parse_outer)?;
        if is_at_field(&ahead) {
            contents.data.extend(self.group_field(input, depth)?);
        } else {
            let known_fallbacks = self.fallbacks.len();
            let state = self.state(input, depth)?;
            if state.is_none() {
                contents.lost_a_state = true;
                self.fallbacks.truncate(known_fallbacks);
            }
            contents.states.extend(state);
        }
        separator(start, input)
    }

    fn group_field(&mut self, input: ParseStream, depth: usize) -> Result<Option<GroupField>> {
        let (field, is_removed) = field(input, true, &self.borrowing, self.mistakes)?;
        let name = field
            .name
            .clone()
            .ok_or_else(|| expected(input, "a name"))?;
        let default = eat_punct(input, '=')
            .then(|| expression(input, "a default value", self.mistakes))
            .transpose()?;
        if depth == 0 {
            let message = format!(
                "`{name}` stands outside every group, and only a group can have data\n\
                 put a `group` around these states, or declare it in `vars` or in the context"
            );
            return Err(Error::new(name.span(), message));
        }
        let Some(default) = default else {
            let message = format!(
                "`{name}` needs a default, for `from_state` and for rules that give no value\n\
                 write `= ..` after its type"
            );
            return Err(Error::new(name.span(), message));
        };
        Ok((!is_removed).then_some(GroupField {
            name,
            field,
            default,
        }))
    }

    /// `None` if `cfg` removes it.
    fn state(&mut self, input: ParseStream, depth: usize) -> Result<Option<State>> {
        let (attrs, mut is_removed) = attrs::parse_removable(input, self.mistakes)?;
        let keywords = [
            ("final", Kind::Final),
            ("group", Kind::Group),
            ("parallel", Kind::Parallel),
        ];
        let keyword = keywords
            .into_iter()
            .find(|(word, _)| eat(input, word).is_some());
        let kind = keyword.map_or(Kind::Leaf, |(_, kind)| kind);
        if peek_word(input, "machine") && input.peek2(syn::Ident) {
            let state = self.holder(input, attrs, kind)?;
            return Ok((!is_removed).then_some(state));
        } else if matches!(kind, Kind::Leaf | Kind::Final) {
            let variant = self.variant(input, attrs, "the name of a state")?;
            return Ok((!is_removed).then(|| State::new(variant, kind)));
        }
        attrs::refuse_item_attrs(&attrs, "a group", self.mistakes);
        let name = ident(input, "the name of the group")?;
        if depth == limits::GROUP_DEPTH {
            let message = format!("groups nest more than {depth} deep here\nflatten the chart");
            return Err(Error::new(name.span(), message));
        }
        let mut group = State::new(Variant::bare(attrs, name), kind);
        let contents = self.states(input, &mut group.initial, depth + 1)?;
        // A group goes with the last of its states.
        is_removed |= contents.states.is_empty() && contents.lost_a_state;
        if contents.states.is_empty() && *self.damaged {
            // It is empty for a reason that is already reported.
            group.kind = Kind::Leaf;
        }
        group.children = contents.states;
        group.data = contents.data;
        Ok((!is_removed).then_some(group))
    }

    /// `machine Fight(Combat) with me.arm`
    fn holder(&mut self, input: ParseStream, attrs: Attrs, kind: Kind) -> Result<State> {
        let keyword = input.span();
        eat(input, "machine");
        let variant = self.variant(input, attrs, "the name of a state")?;
        let context = eat(input, "with")
            .map(|_| expression(input, "what to lend the inner machine", self.mistakes))
            .transpose()?;
        let name = &variant.name;
        if kind != Kind::Leaf {
            let message = "a state that holds a machine is neither `final` nor a group\n\
                           remove the word before `machine`";
            return Err(Error::new(keyword, message));
        }
        let [Field { name: None, ty, .. }] = &variant.fields.list[..] else {
            let message = format!(
                "`{name}` must hold one machine, and nothing else\n\
                 write `machine {name}(Combat)`; a group around it can have other data"
            );
            return Err(Error::new(name.span(), message));
        };
        if let Some(query) = context.iter().flat_map(|code| &code.queries).next() {
            let message = "`with` sees only the context\nkeep what it needs there";
            return Err(Error::new(query.state.span(), message));
        }
        let inner = InnerMachine {
            ty: ty.clone(),
            text: super::text::text(&ty.clone().into_iter().collect_vec()),
            context: context.map(|code| code.tokens),
        };
        Ok(State {
            inner: Some(inner),
            ..State::new(variant, kind)
        })
    }

    /// `is_foreign` if the enum is the game's own.
    pub fn events(&mut self, input: ParseStream, is_foreign: bool) -> Result<Vec<Event>> {
        let mut events = block(input, |input| {
            let mut events = Vec::new();
            while !input.is_empty() {
                let start = input.cursor();
                let outcome = self.event(input, is_foreign).and_then(|event| {
                    events.extend(event);
                    separator(start, input)
                });
                if let Err(error) = outcome {
                    self.mistakes.push(&error);
                    *self.damaged = true;
                    skip_item(input);
                }
            }
            events
        })?;
        events.sort_by_cached_key(|event: &Event| usize::from(event.is_rest));
        events.dedup_by(|one, other| one.is_rest && other.is_rest);
        Ok(events)
    }

    /// `None` if `cfg` removes it.
    fn event(&mut self, input: ParseStream, is_foreign: bool) -> Result<Option<Event>> {
        let (attrs, is_removed) = attrs::parse_removable(input, self.mistakes)?;
        let is_internal = input.peek2(syn::Ident) && eat(input, "internal").is_some();
        let rest = input.parse::<Option<Token![..]>>()?;
        let variant = match rest {
            Some(dots) if !is_foreign => {
                let message = "`..` stands for the other variants of an enum that is declared elsewhere\n\
                               remove it, or name that enum: `events: Key { Up, .. }`";
                return Err(Error::new_spanned(dots, message));
            }
            Some(dots) => Variant::bare(attrs, Ident::new("_", dots.spans[0])),
            None => self.variant(input, attrs, "the name of an event")?,
        };
        Ok((!is_removed).then_some(Event {
            variant,
            is_internal,
            is_rest: rest.is_some(),
        }))
    }

    fn variant(&mut self, input: ParseStream, mut attrs: Attrs, what: &str) -> Result<Variant> {
        let name = ident(input, what)?;
        for derive in attrs.derives.drain(..) {
            let message = "a derive belongs to a whole type\nmove it above `machine`";
            self.mistakes.push(&Error::new_spanned(derive, message));
        }
        let inside;
        let is_named = input.peek(syn::token::Brace);
        if is_named {
            syn::braced!(inside in input);
        } else if input.peek(syn::token::Paren) {
            syn::parenthesized!(inside in input);
        } else {
            return Ok(Variant::bare(attrs, name));
        }
        let written = list(&inside, self.damaged, self.mistakes, |input, mistakes| {
            field(input, is_named, &self.borrowing, mistakes)
        });
        let fields = Fields {
            are_all_removed: !written.is_empty() && written.iter().all(|&(_, removed)| removed),
            list: written
                .into_iter()
                .filter_map(|(field, is_removed)| (!is_removed).then_some(field))
                .collect_vec(),
        };
        Ok(Variant {
            attrs,
            name,
            fields,
        })
    }
}

/// Also tells whether `cfg` removes it.
fn field(
    input: ParseStream,
    is_named: bool,
    borrowing: &Borrowing,
    mistakes: &mut Mistakes,
) -> Result<(Field, bool)> {
    let attrs = input.call(Attribute::parse_outer)?;
    let name = is_named
        .then(|| ident(input, "the name of a field"))
        .transpose()?;
    if let Some(name) = &name
        && input.parse::<Option<Token![:]>>()?.is_none()
    {
        let mut message = format!("expected `:` and the type of the field `{name}`");
        if name.to_string().starts_with(char::is_uppercase) {
            message.push_str("\nto put states inside a state, write `group` before its name");
            super::tokens::skip_all(input);
        }
        return Err(Error::new(name.span(), message));
    }
    refuse_long_type(input, &[',', '='])?;
    let ty = parse_type(input, "the field's type")?.into_token_stream();
    let ty = borrowing.check(ty, mistakes);
    let mut names = Vec::new();
    type_names(ty.clone(), &mut names);
    // A `cfg` that holds is gone by now: see `predicates`.
    let is_removed = attrs.iter().any(|attr| attr.path().is_ident("cfg"));
    let field = Field {
        attrs,
        name,
        ty,
        type_names: names,
    };
    Ok((field, is_removed))
}
