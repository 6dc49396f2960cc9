//! A [`Chart`], as a trace has it.

use alloc::vec::Vec;

use super::format;
use super::output::Output;
use crate::chart::packed::Rules;
use crate::chart::{Chart, Effect, Entry, Kind, Rule, State};

/// Writes the chart after those of its inner machines, unless it is in the trace, and gives its id.
pub(super) fn write(chart: Chart<'_>, output: &Output) -> usize {
    let states = chart.states().map(|state| format::State {
        name: state.name().into(),
        kind: kind(state.kind()),
        parent: state.parent().map(State::index),
        initial: targets(state.initial()),
        holds: chart.inner(state).map(|inner| write(inner, output)),
    });
    output.chart_id(format::Chart {
        id: 0,
        name: chart.name().into(),
        states: states.collect(),
        initial: targets(chart.initial()),
        rules: (!chart.permits_all()).then(|| chart.rules().map(rule).collect()),
        vars: chart.vars.iter().map(|&name| name.into()).collect(),
        allows_self_transitions: chart.allows_self_transitions(),
    })
}

/// True only of equal charts, and quick. One chart may lie at several addresses, and then it is false.
pub(super) fn is_same(one: Chart<'static>, other: Chart<'static>) -> bool {
    use core::ptr::{eq, from_ref};
    let addresses = |rules: Rules| {
        (
            from_ref(rules.rows),
            from_ref(rules.links),
            from_ref(rules.text),
        )
    };
    eq(one.name, other.name)
        && eq(one.states, other.states)
        && eq(one.initial, other.initial)
        && eq(one.inner, other.inner)
        && eq(one.vars, other.vars)
        && one.rules.map(addresses) == other.rules.map(addresses)
        && one.allows_self_transitions == other.allows_self_transitions
}

fn kind(kind: Kind) -> format::Kind {
    match kind {
        Kind::Leaf => format::Kind::Leaf,
        Kind::Final => format::Kind::Final,
        Kind::Group => format::Kind::Group,
        Kind::Parallel => format::Kind::Parallel,
    }
}

fn targets<'a>(targets: impl Iterator<Item = (State<'a>, Entry)>) -> Vec<format::Target> {
    let targets = targets.map(|(state, entry)| format::Target {
        state: state.index(),
        entry: match entry {
            Entry::Direct => format::Entry::Direct,
            Entry::History => format::Entry::History,
            Entry::DeepHistory => format::Entry::DeepHistory,
            Entry::Resume => format::Entry::Resume,
        },
    });
    targets.collect()
}

fn rule(rule: Rule<'_>) -> format::Rule {
    format::Rule {
        sources: rule.sources().map(State::index).collect(),
        trigger: rule.trigger().unwrap_or_default().into(),
        guard: rule.guard().unwrap_or_default().into(),
        effect: match rule.effect() {
            Effect::Go => format::Effect::Go,
            Effect::Reenter => format::Effect::Reenter,
            Effect::Stay => format::Effect::Stay,
            Effect::Forward => format::Effect::Forward,
            Effect::Ignore => format::Effect::Ignore,
            Effect::Reject => format::Effect::Reject,
            Effect::Defer => format::Effect::Defer,
        },
        targets: targets(rule.targets()),
        action: rule.action().unwrap_or_default().into(),
    }
}
