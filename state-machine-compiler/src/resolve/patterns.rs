//! The patterns of rules and hooks, and how sure each is to match.

use std::collections::BTreeSet;

use proc_macro2::Ident;

use super::names::{Found, unraw};
use super::resolver::Resolver;
use crate::index::{EventId, PatternId, StateId};
use crate::lists::Collect;
use crate::model::{FieldPattern, Pattern, Refutability};
use crate::syntax::{self, Fields};

/// A pattern whose name has been looked up.
#[derive(Clone, Copy, Debug)]
pub struct Named<'p> {
    pub written: &'p syntax::Pattern,
    pub state: Option<StateId>,
    pub event: Option<EventId>,
    pub is_exact: bool,
    /// False if a mistake keeps it from binding its names.
    pub fits: bool,
}

impl Resolver<'_> {
    pub fn name_state<'p>(&mut self, written: &'p syntax::Pattern) -> Named<'p> {
        let found = if written.is_any() {
            Found::Nothing
        } else {
            self.state(&written.name)
        };
        self.fitted(Named {
            written,
            state: found.best(),
            event: None,
            is_exact: found.exact().is_some(),
            fits: true,
        })
    }

    pub fn name_event<'p>(&mut self, written: &'p syntax::Pattern) -> Named<'p> {
        let found = if written.is_any() {
            Found::Nothing
        } else {
            self.event(&written.name)
        };
        self.fitted(Named {
            written,
            state: None,
            event: found.best(),
            is_exact: found.exact().is_some(),
            fits: true,
        })
    }

    fn fitted<'p>(&mut self, named: Named<'p>) -> Named<'p> {
        let Named { written, .. } = named;
        let mut fits = written
            .bindings()
            .filter(|name| self.hides_something(name))
            .count()
            == 0;
        let has_group_data = named
            .state
            .is_some_and(|state| !self.tree[state].data.is_empty());
        if !written.parts().is_empty() && has_group_data {
            let problem = format!(
                "the data of `{}` needs no pattern: it is in scope by name",
                written.name
            );
            self.report(
                written.place,
                problem,
                "remove the brackets, and test it in a guard",
            );
            fits = false;
        } else if !written.parts().is_empty()
            && self
                .fields_of(named)
                .is_none_or(|fields| fields.list.is_empty())
        {
            self.needless_fields(&written.name, named.is_exact);
            fits = false;
        }
        let is_internal = named
            .event
            .is_some_and(|event| self.declared.events[event].is_internal);
        if is_internal && written.whole.is_some() {
            let problem = format!(
                "`{}` is `internal`, so it is no value that can be bound or forwarded",
                written.name
            );
            self.report(
                written.place,
                problem,
                "bind its fields, and name the event to `forward`",
            );
            fits = false;
        }
        Named { fits, ..named }
    }

    /// Reports a binding that has the name of the context or of a variable.
    pub fn hides_something(&mut self, name: &Ident) -> bool {
        let hidden = if self.context == Some(name) {
            "context"
        } else if self.vars.find(name).is_some() {
            "variable"
        } else {
            return false;
        };
        self.report(
            name,
            format_args!("`{name}` would hide the {hidden} of that name"),
            "give the binding another name",
        );
        true
    }

    fn fields_of(&self, named: Named) -> Option<&Fields> {
        let of_event = named
            .event
            .map(|event| &self.declared.events[event].variant.fields);
        named
            .state
            .map(|state| &self.tree[state].fields)
            .or(of_event)
    }

    /// Whether a part of the pattern compares, or names a variant that is no type of the fields.
    pub fn compares(&self, named: Named, part: &syntax::FieldPattern) -> bool {
        let fields = self.fields_of(named).map_or(&[][..], |fields| &fields.list);
        let is_a_type = |name| fields.iter().any(|field| field.type_names.contains(name));
        part.compares || !part.constructors.iter().all(is_a_type)
    }

    /// `read` are the names that the code of its rule or hook may read.
    pub fn pattern(&mut self, named: Named, read: &BTreeSet<String>) -> PatternId {
        let Named {
            written,
            state,
            event,
            ..
        } = named;
        let is_braced = written.fields.as_ref().is_some_and(|fields| fields.braced);
        let written_parts = if named.fits { written.parts() } else { &[] };
        let rest = written_parts
            .iter()
            .position(|part| part.tokens.to_string() == "..");
        let field_count = self.fields_of(named).map_or(0, |fields| fields.list.len());
        let part = |(at, part): (usize, &syntax::FieldPattern)| {
            let is_read = |name: &Ident| read.contains(&unraw(name));
            let is_meant_to_bind = |name: &Ident| is_read(name) || unraw(name).starts_with('_');
            let refutability = if self.compares(named, part) {
                Refutability::Refutable
            } else if !part.constructors.is_empty() || !part.bare_names.iter().all(is_meant_to_bind)
            {
                // Rustc can confirm that a pattern cannot fail only if it is shown every other variant.
                if event.is_some() && self.has_unlisted_events {
                    Refutability::Refutable
                } else {
                    Refutability::Unknown
                }
            } else if part.bare_names.is_empty() {
                Refutability::Irrefutable
            } else {
                Refutability::Binding
            };
            let is_counted_from_end = rest.is_some_and(|rest| rest < at);
            let position = if is_counted_from_end {
                (field_count + at).saturating_sub(written_parts.len())
            } else {
                at
            };
            FieldPattern {
                tokens: part.tokens.clone(),
                position: (!is_braced).then_some(position),
                bindings: part.bindings.clone(),
                bare_names: part.bare_names.clone(),
                is_read: part.bindings.iter().any(is_read),
                refutability,
            }
        };
        let parts = written_parts.iter().enumerate().map(part).collect_vec();
        self.patterns.push(Pattern {
            state,
            event,
            name: written.name.clone(),
            whole: written.whole.clone().filter(|_| named.fits),
            place: written.place,
            text: written.text.clone(),
            is_braced,
            brackets: written
                .fields
                .as_ref()
                .map_or(written.place.end, |fields| fields.span),
            refutability: parts
                .iter()
                .map(|part| part.refutability)
                .max()
                .unwrap_or(Refutability::Irrefutable),
            parts,
        })
    }
}
