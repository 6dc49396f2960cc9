//! Reads a table from any serde format.
//!
//! Each name is checked as soon as the states are known, so that the format's error points at its
//! line and a limit is met before the memory is spent.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Table;
use super::definition::{Definition, Rule, States};
use super::keys::{self, Fields, Record, Shape};
use super::name::Name;
use crate::controller::Settings;
use crate::controller::logging::{self, Level};
use crate::limits;

const NO_STATES: &str = "the table is empty: `states` must name at least one state";
const AS_INITIAL: &str = "as the initial state";

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let definition = Fields(Draft::default()).deserialize(input)?;
        for warning in &definition.warnings {
            logging::write(Level::Warn, format_args!("Table: {warning}"));
        }
        Ok(Self(Arc::new(definition)))
    }
}

#[derive(Default)]
struct Draft {
    states: Option<States>,
    initial: String,
    rules: Vec<Option<Rule>>,
    /// The rules, where the file has them before the states.
    early_rules: Vec<WrittenRule>,
    allows_self_transitions: bool,
    settings: Settings,
}

impl Record for Draft {
    const SHAPE: Shape = keys::TABLE;
    type Checked = Definition;

    fn read<'de, D: Deserializer<'de>>(&mut self, key: &str, value: D) -> Result<(), D::Error> {
        let flag = match key {
            keys::STATES => return value.deserialize_seq(StateList(self)),
            keys::TRANSITIONS => return value.deserialize_seq(RuleList(self)),
            keys::INITIAL => {
                self.initial = known_name(self.states.as_ref(), AS_INITIAL, value)?;
                return Ok(());
            }
            keys::ALLOW_SELF => &mut self.allows_self_transitions,
            keys::AUTO_INITIALIZE => &mut self.settings.auto_initialize,
            keys::DEACTIVATE => &mut self.settings.deactivate_other_states,
            _ => &mut self.settings.log_transitions,
        };
        *flag = bool::deserialize(value)?;
        Ok(())
    }

    fn check(mut self) -> Result<Definition, String> {
        let states = self.states.ok_or(NO_STATES)?;
        let initial = states.resolve(&self.initial, AS_INITIAL)?.unwrap_or(0);
        for rule in &self.early_rules {
            self.rules.push(rule.resolve(&states)?);
        }
        Ok(Definition::new(
            states,
            initial,
            self.rules,
            self.allows_self_transitions,
            self.settings,
        ))
    }
}

struct StateList<'a>(&'a mut Draft);

impl<'de> Visitor<'de> for StateList<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of state names")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let mut states = States::default();
        while let Some(()) = list.next_element_seed(Name(|name: &str| states.add(name)))? {}
        if states.in_order.is_empty() {
            return Err(de::Error::custom(NO_STATES));
        }
        self.0.states = Some(states);
        Ok(())
    }
}

struct RuleList<'a>(&'a mut Draft);

impl<'de> Visitor<'de> for RuleList<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of rules")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let draft = self.0;
        for number in 1..=limits::TABLE_RULES + 1 {
            let states = draft.states.as_ref();
            let rule = WrittenRule {
                number,
                ..WrittenRule::default()
            };
            match list.next_element_seed(Fields(RuleDraft { states, rule }))? {
                Some(ReadRule::Resolved(rule)) => draft.rules.push(rule),
                Some(ReadRule::Early(rule)) => draft.early_rules.push(rule),
                None => return Ok(()),
            }
        }
        let cause = format!("a table has at most {} rules", limits::TABLE_RULES);
        Err(de::Error::custom(cause))
    }
}

#[derive(Default)]
struct WrittenRule {
    number: usize,
    from: String,
    to: String,
    from_any: bool,
}

impl WrittenRule {
    fn resolve(&self, states: &States) -> Result<Option<Rule>, String> {
        let place = format_args!("in rule {}", self.number);
        let Some(to) = states.resolve(&self.to, place)? else {
            return Ok(None);
        };
        let from = if self.from_any { "" } else { &self.from };
        let from = states.resolve(from, place)?;
        Ok(Some(Rule { from, to }))
    }
}

struct RuleDraft<'a> {
    states: Option<&'a States>,
    rule: WrittenRule,
}

enum ReadRule {
    Resolved(Option<Rule>),
    Early(WrittenRule),
}

impl Record for RuleDraft<'_> {
    const SHAPE: Shape = keys::RULE;
    type Checked = ReadRule;

    fn read<'de, D: Deserializer<'de>>(&mut self, key: &str, value: D) -> Result<(), D::Error> {
        let number = self.rule.number;
        let place = format_args!("in rule {number}");
        match key {
            // Only the rest of the rule tells whether this name counts.
            keys::FROM => self.rule.from = known_name(None, place, value)?,
            keys::TO => self.rule.to = known_name(self.states, place, value)?,
            _ => self.rule.from_any = bool::deserialize(value)?,
        }
        Ok(())
    }

    fn check(self) -> Result<ReadRule, String> {
        match self.states {
            Some(states) => self.rule.resolve(states).map(ReadRule::Resolved),
            None => Ok(ReadRule::Early(self.rule)),
        }
    }
}

/// Reads a name that must be empty or one of `states`, if those are known yet.
fn known_name<'de, D: Deserializer<'de>>(
    states: Option<&States>,
    place: impl fmt::Display,
    input: D,
) -> Result<String, D::Error> {
    let check = |name: &str| {
        if let Some(states) = states {
            states.resolve(name, place)?;
        }
        Ok(name.into())
    };
    Name(check).deserialize(input)
}
