//! A checked table, and the checks. An error here is a sentence that the file's format locates.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt::Display;

use super::state::TableState;
use super::warning::Warning;
use crate::UnknownState;
use crate::controller::Settings;
use crate::limits;
use crate::nearest::nearest;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Definition {
    pub states: States,
    pub initial: u16,
    /// As the file lists them. `None` is a rule that was skipped.
    pub rules: Vec<Option<Rule>>,
    pub allows_self_transitions: bool,
    pub settings: Settings,
    pub warnings: Vec<Warning>,
    /// The rules, sorted for look-up: those from any state come first.
    sorted: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rule {
    /// `None` is any state.
    pub from: Option<u16>,
    pub to: u16,
}

impl Definition {
    pub fn new(
        states: States,
        initial: u16,
        rules: Vec<Option<Rule>>,
        allows_self_transitions: bool,
        settings: Settings,
    ) -> Self {
        let mut sorted: Vec<Rule> = rules.iter().flatten().copied().collect();
        sorted.sort_unstable();
        sorted.dedup();
        let mut definition = Self {
            states,
            initial,
            rules,
            allows_self_transitions,
            settings,
            warnings: vec![],
            sorted,
        };
        definition.warnings = find_warnings(&definition);
        definition
    }

    /// Rules that were written but skipped do not open the table up.
    pub fn permits_all(&self) -> bool {
        self.rules.is_empty()
    }

    /// `from` is `None` for a state that the table does not have.
    pub fn permits(&self, from: Option<u16>, to: u16) -> bool {
        let has = |from| self.sorted.binary_search(&Rule { from, to }).is_ok();
        self.permits_all() || has(None) || has(from)
    }

    /// Where the rules from one state lead, or with `None` the rules from any.
    pub fn targets(&self, from: Option<u16>) -> impl Iterator<Item = u16> {
        let first = self.sorted.partition_point(|rule| rule.from < from);
        let rules = self.sorted[first..].iter();
        rules.map_while(move |rule| (rule.from == from).then_some(rule.to))
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct States {
    pub in_order: Vec<TableState>,
    by_name: BTreeMap<TableState, u16>,
}

impl States {
    pub fn add(&mut self, name: &str) -> Result<(), String> {
        let number = self.in_order.len() + 1;
        let index = u16::try_from(number - 1).ok();
        let Some(index) = index.filter(|_| number <= limits::TABLE_STATES) else {
            return Err(format!(
                "a table has at most {} states",
                limits::TABLE_STATES
            ));
        };
        let state = TableState::named(name).map_err(|cause| format!("state {number}: {cause}"))?;
        if let Some(first) = self.by_name.insert(state.clone(), index) {
            let first = first + 1;
            return Err(format!(
                "duplicate state `{name}`: states {first} and {number} have the same name"
            ));
        }
        self.in_order.push(state);
        Ok(())
    }

    pub fn find(&self, name: &str) -> Option<u16> {
        self.by_name.get(name).copied()
    }

    pub fn index_of(&self, name: &str) -> Result<u16, UnknownState<TableState>> {
        self.find(name).ok_or_else(|| {
            let position = nearest(name, self.in_order.iter().map(TableState::name));
            let nearest = position.map(|position| self.in_order[position].clone());
            UnknownState { nearest }
        })
    }

    /// Looks up a name that the file uses at `place`. An empty one is `None`.
    pub fn resolve(&self, name: &str, place: impl Display) -> Result<Option<u16>, String> {
        if name.is_empty() {
            return Ok(None);
        }
        self.index_of(name).map(Some).map_err(|unknown| {
            let name = name.escape_debug();
            match unknown.nearest {
                Some(near) => format!("unknown state `{name}` {place} (did you mean `{near}`?)"),
                None => format!("unknown state `{name}` {place}"),
            }
        })
    }
}

fn find_warnings(table: &Definition) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if table.permits_all() {
        return warnings;
    }
    for (rule, written) in (1..).zip(&table.rules) {
        match *written {
            None => warnings.push(Warning::SkippedRule { rule }),
            Some(Rule { from, to }) if from == Some(to) && !table.allows_self_transitions => {
                warnings.push(Warning::SelfTransition { rule });
            }
            Some(_) => {}
        }
    }
    let reached = reached(table);
    for (state, index) in table.states.in_order.iter().zip(0..) {
        if !reached[usize::from(index)] {
            let state = state.clone();
            warnings.push(Warning::UnreachableState { state });
        }
        let mut targets = table.targets(Some(index)).chain(table.targets(None));
        if targets.all(|to| to == index) {
            let state = state.clone();
            warnings.push(Warning::DeadEnd { state });
        }
    }
    warnings
}

fn reached(table: &Definition) -> Vec<bool> {
    let mut reached = vec![false; table.states.in_order.len()];
    let mut waiting: Vec<u16> = table.targets(None).chain([table.initial]).collect();
    while let Some(state) = waiting.pop() {
        if !core::mem::replace(&mut reached[usize::from(state)], true) {
            waiting.extend(table.targets(Some(state)));
        }
    }
    reached
}
