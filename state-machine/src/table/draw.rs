//! A table's diagrams, by way of the chart that the macro would write for it.

use alloc::vec::Vec;
use core::fmt;

use super::Table;
use crate::Diagram;
use crate::chart::packed::{NONE, PlainRules, StateRow};
use crate::chart::{Chart, Entry, Kind};
use crate::diagram::Language;
use crate::support::rows::chart;

impl Table {
    /// The table as a Mermaid state diagram.
    pub fn mermaid(&self) -> Diagram<&Self> {
        Diagram::new(self, Language::Mermaid)
    }

    /// The table in Graphviz's DOT.
    pub fn dot(&self) -> Diagram<&Self> {
        Diagram::new(self, Language::Dot)
    }

    pub(crate) fn with_chart<T>(&self, read: impl FnOnce(Chart<'_>) -> T) -> T {
        let table = &self.0;
        let states: Vec<_> = (table.states.in_order.iter().zip(1..))
            .map(|(state, end)| StateRow(state.name(), Kind::Leaf, NONE, end, 0, &[]))
            .collect();
        let drawn = (table.rules.iter().flatten())
            .filter(|rule| table.allows_self_transitions || rule.from != Some(rule.to));
        let mut rules = PlainRules::default();
        for rule in drawn {
            rules.push(rule.from, rule.to);
        }
        let initial = [(table.initial, Entry::Direct)];
        let rules = (!table.permits_all()).then(|| rules.packed());
        let allows_self = table.allows_self_transitions;
        read(chart("Table", &states, &initial, rules, allows_self))
    }
}

impl fmt::Display for Diagram<&Table> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.subject.with_chart(|chart| self.draw(chart, f))
    }
}
