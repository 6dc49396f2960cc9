//! What resolving any part of a table needs: its names, and a count of the faults so far.

use std::collections::BTreeSet;
use std::fmt::Display;

use proc_macro2::Ident;

use super::declarations::Declarations;
use super::names::{Found, Names};
use crate::id_map::IdMap;
use crate::id_set::IdSet;
use crate::index::{AssignmentId, EventId, IdVec, PatternId, RegionId, StateId, VarId};
use crate::lists::Collect;
use crate::mistake::{Mistakes, Place};
use crate::model::{Assignment, Code, Pattern, Query};
use crate::rust::add_names;
use crate::syntax::{self, Header, QueryKind};
use crate::tree::Tree;

/// Searching for the nearest name costs a pass over all names, so it is not done without end.
const GUESSES: usize = 200;

#[derive(Debug)]
pub struct Resolver<'a> {
    pub declared: &'a Declarations,
    pub tree: &'a Tree,
    pub context: Option<&'a Ident>,
    pub states: Names<StateId>,
    pub events: Names<EventId>,
    pub vars: Names<VarId>,
    /// How many mistakes have been met, reported or not.
    pub faults: usize,
    pub patterns: IdVec<PatternId, Pattern>,
    pub assignments: IdVec<AssignmentId, Assignment>,
    pub clocks: IdSet<StateId>,
    pub fallbacks: IdMap<RegionId, StateId>,
    pub has_refused_fallback: bool,
    pub is_async: bool,
    /// Whether the events are a foreign enum of which the table lists only some.
    pub has_unlisted_events: bool,
    mistakes: &'a mut Mistakes,
}

impl<'a> Resolver<'a> {
    pub fn new(declared: &'a Declarations, header: &'a Header, mistakes: &'a mut Mistakes) -> Self {
        let Declarations {
            tree, events, vars, ..
        } = declared;
        Self {
            declared,
            tree,
            context: header.context.as_ref().map(|context| &context.name),
            states: Names::new(
                "states",
                &["stay", "ignore", "reject", "defer", "forward"],
                tree.states().map(|id| (id, &tree[id].ident)),
            ),
            events: Names::new(
                "events",
                &["always", "after", "done"],
                events
                    .with_ids()
                    .filter(|(_, event)| !event.is_rest)
                    .map(|(id, event)| (id, &event.variant.name)),
            ),
            vars: Names::new(
                "vars",
                &[],
                vars.with_ids().map(|(id, var)| (id, &var.name)),
            ),
            faults: 0,
            patterns: IdVec::default(),
            assignments: IdVec::default(),
            clocks: IdSet::new(),
            fallbacks: IdMap::new(),
            has_refused_fallback: false,
            is_async: header.is_async,
            has_unlisted_events: events.iter().any(|event| event.is_rest),
            mistakes,
        }
    }

    pub fn report(&mut self, place: impl Into<Place>, problem: impl Display, help: impl Display) {
        self.faults += 1;
        self.mistakes.add(place, problem, help);
    }

    pub fn state(&mut self, name: &Ident) -> Found<StateId> {
        if let Some(state) = self.states.find(name) {
            return Found::Exact(state);
        }
        let guess = match self.events.find(name) {
            Some(_) => (
                None,
                format!("`{name}` is an event: a rule reads `State + Event => State`"),
            ),
            None if self.vars.find(name).is_some() => (
                None,
                format!(
                    "`{name}` is a variable: test it in a guard, or in a claim such as `never State & ..`"
                ),
            ),
            None => self.states.guess(name, self.faults < GUESSES),
        };
        self.unknown("state", name, guess)
    }

    pub fn event(&mut self, name: &Ident) -> Found<EventId> {
        if let Some(event) = self.events.find(name) {
            return Found::Exact(event);
        }
        let guess = match self.states.find(name) {
            Some(_) => (
                None,
                format!("`{name}` is a state: if it is an event too, add it to `events`"),
            ),
            None => self.events.guess(name, self.faults < GUESSES),
        };
        self.unknown("event", name, guess)
    }

    pub fn var(&mut self, name: &Ident) -> Found<VarId> {
        match self.vars.find(name) {
            Some(var) => Found::Exact(var),
            None => self.unknown(
                "variable",
                name,
                self.vars.guess(name, self.faults < GUESSES),
            ),
        }
    }

    fn unknown<T>(
        &mut self,
        noun: &str,
        name: &Ident,
        (guess, help): (Option<T>, String),
    ) -> Found<T> {
        if self.declared.is_damaged || self.declared.refused.contains(name) {
            self.faults += 1;
            return Found::Nothing;
        }
        self.report(name, format_args!("unknown {noun} `{name}`"), help);
        guess.map_or(Found::Nothing, Found::Guess)
    }

    pub fn needless_fields(&mut self, name: &Ident, is_exact: bool) {
        self.faults += 1;
        if is_exact && !self.declared.is_damaged {
            self.report(
                name,
                format_args!("`{name}` has no fields"),
                "remove the brackets, or declare the fields",
            );
        }
    }

    pub fn code(&mut self, written: &syntax::Code) -> Code {
        let mut names = BTreeSet::new();
        add_names(written.tokens.clone(), &mut names);
        let query = |query: &syntax::Query| {
            // Any state will do for an unknown one: the code only has to compile.
            let state = self.state(&query.state).best().unwrap_or(StateId(1));
            if query.kind == QueryKind::Elapsed {
                self.clocks.insert(state);
            }
            Query {
                kind: query.kind,
                state,
                written: query.state.clone(),
                local: query.local.clone(),
            }
        };
        Code {
            tokens: written.tokens.clone(),
            text: written.text.clone(),
            queries: written.queries.iter().map(query).collect_vec(),
            vars: names
                .iter()
                .filter_map(|name| self.vars.get(name))
                .collect_vec(),
            names,
        }
    }
}
