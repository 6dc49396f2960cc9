//! What the page is sent. `page/types.d.ts` is the other side.

use std::collections::BTreeSet;

use serde::Serialize;
use state_machine::inspect::format::Effect;
use state_machine_cli::chart::Chart;
use state_machine_compiler::simulator::Reason;

use crate::diagram;
use crate::source::CheckedClaim;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Machine {
    pub svg: Option<String>,
    /// Why there is no picture.
    pub excuse: Option<String>,
    pub rules: Vec<String>,
    pub holders: Vec<Holder>,
    pub problems: Vec<Problem>,
    pub claims: Vec<CheckedClaim>,
    pub assumptions: Vec<String>,
    pub can_run: bool,
}

/// A state that holds another machine.
#[derive(Serialize)]
pub struct Holder {
    state: usize,
    name: String,
    inner: String,
    /// The inner machine's position, if its chart is at hand.
    machine: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub is_error: bool,
    pub text: String,
    pub help: String,
    pub location: Option<String>,
    pub states: Vec<usize>,
    pub rules: Vec<usize>,
    /// The run that shows it, if it has one.
    pub run: Vec<Step>,
}

/// One entry of a timeline.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    /// In seconds. A claim's run has no times.
    pub time: Option<f64>,
    pub cause: String,
    /// The leaves after it, in words.
    pub leaves: String,
    pub notes: Vec<Note>,
    /// The machine itself, and then its inner machines.
    pub highlights: Vec<Highlight>,
    /// In a trace, the positions of the nearest steps that changed the state.
    pub previous_change: Option<usize>,
    pub next_change: Option<usize>,
}

/// What a step lights up in one chart.
#[derive(Default, Serialize)]
pub struct Highlight {
    /// The states that hold this machine, outermost first.
    pub holders: Vec<usize>,
    pub active: BTreeSet<usize>,
    /// Where the rules were tried. Of a rule's arrows, only those from here light up.
    pub sources: BTreeSet<usize>,
    pub fired: Vec<usize>,
    pub declined: Vec<usize>,
    /// `keys = 1`
    pub vars: Vec<String>,
}

/// One line of why a step went as it did.
#[derive(Serialize)]
pub struct Note {
    kind: NoteKind,
    text: String,
    /// A piece of the table, after the text.
    code: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum NoteKind {
    /// Begins a round, in a step that has several.
    Round,
    Fired,
    Declined,
    Remark,
}

impl Machine {
    pub fn new(chart: &Chart) -> Self {
        let picture = diagram::svg(chart);
        let states = chart.states.iter().zip(&chart.inner_names).enumerate();
        let holders = states.filter_map(|(position, (state, inner))| {
            Some(Holder {
                inner: inner.clone()?,
                state: position,
                name: state.name.clone(),
                machine: state.holds,
            })
        });
        Self {
            excuse: picture.as_ref().err().map(|error| format!("{error:#}")),
            svg: picture.ok(),
            rules: chart.rule_texts.clone(),
            holders: holders.collect(),
            ..Self::default()
        }
    }
}

impl Note {
    pub fn new(kind: NoteKind, text: impl Into<String>, code: impl Into<String>) -> Self {
        Self {
            kind,
            text: text.into(),
            code: code.into(),
        }
    }

    pub fn remark(text: impl Into<String>) -> Self {
        Self::new(NoteKind::Remark, text, "")
    }

    pub fn no_rule() -> Self {
        Self::remark("no rule matches here")
    }

    pub fn fired(chart: &Chart, rule: usize) -> Self {
        Self::new(NoteKind::Fired, "fired", &chart.rule_texts[rule])
    }

    pub fn unfired(chart: &Chart, rule: usize, reason: Reason) -> Self {
        let text = match (reason, chart.rules[rule].effect) {
            (Reason::Declined, _) if chart.rules[rule].guard.is_empty() => "did not match",
            (Reason::Declined, _) => "guard said no",
            (Reason::Preempted, _) => "lost to an earlier rule",
            (Reason::Failed, _) => "a `try` failed",
            (Reason::OwnTarget, _) => "already in its target",
            (Reason::Dismissed, Effect::Reject) => "rejected by",
            (Reason::Dismissed, Effect::Defer) => "deferred by",
            (Reason::Dismissed, _) => "ignored by",
        };
        Self::new(NoteKind::Declined, text, &chart.rule_texts[rule])
    }
}
