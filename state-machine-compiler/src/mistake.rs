//! What is wrong with a table, as data. [`Mistake::message`] words it.

extern crate proc_macro;

use std::fmt::Display;

use proc_macro2::{Ident, Span};

use crate::index::{ClaimId, EventId, HookId, RuleId, StateId, VarId};
use crate::run::Run;

/// Stands in a [`Mistake::problem`] where the line of the related place belongs.
pub const ON_LINE: &str = "\u{1}";

/// A stretch of the table, from its first token to its last.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub start: Span,
    pub end: Span,
}

impl Place {
    pub(crate) fn error(self, message: impl Display) -> syn::Error {
        let ends = [self.start, self.end].map(|span| Ident::new("_", span));
        syn::Error::new_spanned(quote::quote!(#(#ends)*), message)
    }

    pub(crate) fn of(tokens: impl quote::ToTokens) -> Self {
        let mut spans = tokens
            .into_token_stream()
            .into_iter()
            .map(|token| token.span());
        let start = spans.next().unwrap_or_else(Span::call_site);
        Self {
            start,
            end: spans.last().unwrap_or(start),
        }
    }
}

impl From<Span> for Place {
    fn from(span: Span) -> Self {
        Self {
            start: span,
            end: span,
        }
    }
}

impl From<&Ident> for Place {
    fn from(name: &Ident) -> Self {
        name.span().into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Allow,
    Warning,
    Error,
}

/// A part of the table. Each id is a position among the parts of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Table,
    State(StateId),
    Event(EventId),
    Var(VarId),
    Rule(RuleId),
    Hook(HookId),
    Claim(ClaimId),
}

#[derive(Clone, Debug)]
pub struct Mistake {
    /// `syntax`, `name`, or the name of the check that found it.
    pub kind: &'static str,
    pub level: Level,
    pub place: Place,
    /// What it is about. An `#[allow]` on any of these covers it.
    pub subjects: Vec<Subject>,
    /// What is wrong, in the user's words.
    pub problem: String,
    /// A second place that the problem speaks of.
    pub related: Option<Place>,
    /// A run that shows the problem.
    pub run: Option<Run>,
    /// What to do about it.
    pub help: String,
}

impl Mistake {
    /// The problem, the run and the help, on lines of their own.
    #[must_use]
    pub fn message(&self) -> String {
        let related = self.related.filter(|_| proc_macro::is_available());
        let line = related.map(|place| format!(" on line {}", place.start.unwrap().line()));
        let mut lines = vec![self.problem.replace(ON_LINE, &line.unwrap_or_default())];
        lines.extend(self.run.as_ref().map(ToString::to_string));
        lines.extend((!self.help.is_empty()).then(|| self.help.clone()));
        lines.join("\n")
    }

    pub(crate) fn about(&mut self, subject: Subject) -> &mut Self {
        self.subjects.push(subject);
        self
    }

    pub(crate) fn related_to(&mut self, place: impl Into<Place>) -> &mut Self {
        self.related = Some(place.into());
        self
    }

    pub(crate) fn shown_by(&mut self, run: Run) -> &mut Self {
        self.run = Some(run);
        self
    }
}

/// Gathers the mistakes of one kind, so that all are reported at once.
#[derive(Debug)]
pub struct Mistakes {
    kind: &'static str,
    pub list: Vec<Mistake>,
}

impl Mistakes {
    pub fn new(kind: &'static str) -> Self {
        Self {
            kind,
            list: Vec::new(),
        }
    }

    pub fn add(
        &mut self,
        place: impl Into<Place>,
        problem: impl Display,
        help: impl Display,
    ) -> &mut Mistake {
        self.list.push_mut(Mistake {
            kind: self.kind,
            level: Level::Error,
            place: place.into(),
            subjects: Vec::new(),
            problem: problem.to_string(),
            related: None,
            run: None,
            help: help.to_string(),
        })
    }

    /// Takes a parser's error, whose help is on its second line.
    pub fn push(&mut self, error: &syn::Error) {
        let message = error.to_string();
        let (problem, help) = message.split_once('\n').unwrap_or((&message, ""));
        self.add(Place::of(error.to_compile_error()), problem, help);
    }
}
