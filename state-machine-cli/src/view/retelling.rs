//! The rounds that the compiler gives, as steps of a timeline.

use state_machine_cli::chart::Chart;
use state_machine_compiler::outline::Outline;
use state_machine_compiler::run::{Cause, Round, Run};
use state_machine_compiler::simulator::Reason;

use super::shown::{Highlight, Note, Step};

/// Tells rounds one after another, since a step lights up the arrows from where the last one ended.
pub struct Reteller<'a> {
    outline: &'a Outline,
    chart: &'a Chart,
    leaves: Vec<usize>,
}

impl<'a> Reteller<'a> {
    pub fn new(outline: &'a Outline, chart: &'a Chart) -> Self {
        Self {
            outline,
            chart,
            leaves: Vec::new(),
        }
    }

    pub fn run(mut self, run: &Run) -> Vec<Step> {
        let rounds = run.rounds.iter();
        rounds.map(|round| self.round(round, &[])).collect()
    }

    pub fn round(&mut self, round: &Round, unfired: &[(usize, Reason)]) -> Step {
        let chart = self.chart;
        let named = |name: &String| chart.states.iter().position(|it| it.name == *name);
        let leaves = round.leaves.iter().filter_map(named).collect();
        let before = std::mem::replace(&mut self.leaves, leaves);

        // A machine that permits everything runs on rules that nobody wrote.
        let fired = if chart.permits_all {
            &[]
        } else {
            &round.fired[..]
        };
        let reasons = unfired.iter();
        let mut notes: Vec<Note> = reasons
            .map(|&(rule, reason)| Note::unfired(chart, rule, reason))
            .collect();
        notes.extend(fired.iter().map(|&rule| Note::fired(chart, rule)));
        if notes.is_empty()
            && matches!(
                round.cause,
                Cause::Send(_) | Cause::Queued(_) | Cause::Resent(_)
            )
        {
            notes.push(Note::no_rule());
        }
        notes.extend(
            round
                .assumptions
                .iter()
                .map(|it| Note::remark(it.to_string())),
        );

        Step {
            cause: match &round.cause {
                Cause::Change { state, .. } => format!("change_state({state})"),
                cause => cause.to_string(),
            },
            leaves: round.leaves.join(", "),
            notes,
            highlights: vec![Highlight {
                holders: Vec::new(),
                active: chart.with_groups(self.leaves.iter().copied()),
                sources: chart.with_groups(before),
                fired: fired.to_vec(),
                declined: unfired.iter().map(|&(rule, _)| rule).collect(),
                vars: self.vars(&round.vars),
            }],
            ..Step::default()
        }
    }

    fn vars(&self, values: &[i64]) -> Vec<String> {
        let vars = self.outline.vars.iter().zip(values);
        vars.map(|(var, &value)| {
            if var.is_bool {
                format!("{} = {}", var.name, value == 1)
            } else {
                format!("{} = {value}", var.name)
            }
        })
        .collect()
    }
}
