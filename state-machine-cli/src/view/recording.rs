//! A page about a trace.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use state_machine::inspect::format::{self, Call, Effect, Outcome, Round, Trigger};
use state_machine_cli::chart::Chart;
use state_machine_cli::limits;
use state_machine_cli::trace::{Instance, Trace, held_chart};
use state_machine_cli::words::counted;
use state_machine_compiler::simulator::Reason;

use super::shown::{Highlight, Machine, Note, NoteKind, Step};
use super::subject::{Answers, Subject};
use crate::diagnostic::Diagnostic;

/// The page asks for an instance's steps this many at a time.
const STEPS_PER_PAGE: usize = 50;

pub struct Recording {
    name: String,
    trace: Trace,
    /// Only so many of each instance's latest steps are shown.
    kept: usize,
}

impl Recording {
    pub fn open(path: &Path) -> Result<Self> {
        let trace = Trace::open(path)?;
        for notice in trace.notices() {
            Diagnostic::warning(notice).print();
        }
        Ok(Self {
            name: path.file_name().unwrap_or_default().display().to_string(),
            trace,
            kept: usize::MAX,
        })
    }

    fn kept_steps<'a>(&self, instance: &'a Instance) -> &'a [u64] {
        &instance.steps[instance.steps.len().saturating_sub(self.kept)..]
    }

    fn shortening(&self) -> Option<String> {
        let mut instances = self.trace.index().instances.iter();
        instances.any(|it| it.steps.len() > self.kept).then(|| {
            format!(
                "this page has only the last {} of each instance",
                counted(self.kept, "step")
            )
        })
    }
}

impl Subject for Recording {
    fn refresh(&mut self) -> bool {
        self.trace.refresh()
    }

    fn summary(&self) -> Value {
        let index = self.trace.index();
        let instances = index.instances.iter().map(|instance| {
            json!({
                "id": instance.id,
                "label": instance.label,
                "machine": instance.chart,
                "leaves": index.charts[instance.chart].names(&instance.active),
                "steps": self.kept_steps(instance).len(),
            })
        });
        let charts = index.charts.iter().zip(&index.firings);
        let machines =
            charts.map(|(chart, firings)| json!({ "name": chart.name, "firings": firings }));
        let mut notices = self.trace.notices();
        notices.extend(self.shortening());
        json!({
            "kind": "trace",
            "name": self.name,
            "edition": self.trace.edition(),
            "machines": machines.collect::<Vec<_>>(),
            "instances": instances.collect::<Vec<_>>(),
            "stepsPerPage": STEPS_PER_PAGE,
            "notices": notices,
        })
    }

    fn machine(&self, position: usize) -> Result<Machine> {
        let chart = self.trace.index().charts.get(position);
        chart.map(Machine::new).context("there is no such machine")
    }

    /// Busy instances give up their early steps, so that a quiet one keeps all of its own.
    fn saved(&mut self) -> Result<Answers> {
        let index = self.trace.index();
        let total = |kept: usize| {
            index
                .instances
                .iter()
                .map(move |it| it.steps.len().min(kept))
        };
        let lengths: Vec<usize> = (1..=limits::SAVED_STEPS).collect();
        let fitting =
            lengths.partition_point(|&it| total(it).sum::<usize>() <= limits::SAVED_STEPS);
        self.kept = fitting.max(1);
        if let Some(notice) = self.shortening() {
            Diagnostic::warning(notice).print();
        }
        let mut answers = self.saved_machines(index.charts.len())?;
        for (position, instance) in index.instances.iter().enumerate() {
            for page in 0..self.kept_steps(instance).len().div_ceil(STEPS_PER_PAGE) {
                let steps = serde_json::to_value(self.steps(position, page)?)?;
                answers.insert(format!("instances/{position}/{page}"), steps);
            }
        }
        Ok(answers)
    }

    fn steps(&self, instance: usize, page: usize) -> Result<Vec<Step>> {
        let index = self.trace.index();
        let instance = index
            .instances
            .get(instance)
            .context("there is no such instance")?;
        let offsets = self.kept_steps(instance).chunks(STEPS_PER_PAGE).nth(page);
        let steps = self.trace.steps(instance, offsets.unwrap_or_default())?;
        let left_out = instance.steps.len() - self.kept_steps(instance).len();
        let first = left_out.saturating_add(page.saturating_mul(STEPS_PER_PAGE));
        let change = |at: usize| instance.changes.get(at)?.checked_sub(left_out);
        let steps = steps.iter().zip(first..usize::MAX).map(|(step, position)| {
            let before = instance.changes.partition_point(|&it| it < position);
            Ok(Step {
                previous_change: before.checked_sub(1).and_then(change),
                next_change: change(instance.changes.partition_point(|&it| it <= position)),
                ..told(step, instance.chart, &index.charts)?
            })
        });
        steps.collect()
    }
}

fn told(step: &format::Step, outermost: usize, charts: &[Chart]) -> Result<Step> {
    let chart_at = |holders| held_chart(charts, outermost, holders).map(|it| &charts[it]);
    let own = &charts[outermost];
    let mut highlights = vec![highlight(own, &[], &step.active, &step.vars)];
    let mut leaves = own.names(&step.active);
    for inner in &step.inner {
        let chart = chart_at(&inner.holders)?;
        highlights.push(highlight(chart, &inner.holders, &inner.active, &inner.vars));
        leaves = format!("{leaves} › {}", chart.names(&inner.active));
    }

    let mut notes = Vec::new();
    for round in &step.rounds {
        let chart = chart_at(&round.holders)?;
        if !round.holders.is_empty() {
            notes.push(Note::new(
                NoteKind::Round,
                format!("in {}", chart.name),
                cause(round, chart),
            ));
        } else if step.rounds.len() > 1 {
            notes.push(Note::new(NoteKind::Round, "", cause(round, chart)));
        }
        notes.extend(reasons(round, chart));

        let known = highlights.iter().position(|it| it.holders == round.holders);
        let highlight = match known {
            Some(position) => &mut highlights[position],
            // The call has left this inner machine.
            None => highlights.push_mut(highlight(chart, &round.holders, &[], &[])),
        };
        light_up(highlight, round, chart);
    }
    notes.extend(outcome(step));

    Ok(Step {
        time: Some(Duration::from_nanos(step.time).as_secs_f64()),
        cause: match (step.call, step.rounds.first()) {
            (Call::Reset, _) => "reset".to_owned(),
            (_, Some(first)) => {
                // The first call on a machine starts it too, and is known by what it asked for.
                let mut asked = step.rounds.iter().filter(|it| it.on != Trigger::Start);
                let round = asked
                    .find(|it| is_asked_for(it, step.call))
                    .unwrap_or(first);
                cause(round, chart_at(&round.holders)?)
            }
            (Call::Start, None) => "start".to_owned(),
            (Call::Update, None) => "update".to_owned(),
            (_, None) => "call".to_owned(),
        },
        leaves,
        notes,
        highlights,
        ..Step::default()
    })
}

fn is_asked_for(round: &Round, call: Call) -> bool {
    matches!(
        (call, round.on),
        (Call::Send, Trigger::Event) | (Call::Change, Trigger::Change)
    ) || (call == Call::Update && !round.fired.is_empty())
}

fn highlight(chart: &Chart, holders: &[usize], active: &[usize], vars: &[String]) -> Highlight {
    let vars = chart.vars.iter().zip(vars);
    Highlight {
        holders: holders.to_vec(),
        active: chart.with_groups(active.iter().copied()),
        vars: vars
            .map(|(name, value)| format!("{name} = {value}"))
            .collect(),
        ..Highlight::default()
    }
}

fn light_up(highlight: &mut Highlight, round: &Round, chart: &Chart) {
    if round.exited.is_empty() {
        highlight.sources.extend(&highlight.active);
    } else {
        highlight
            .sources
            .extend(chart.with_groups(round.exited.iter().copied()));
    }
    let refused = round.guards.iter().filter(|(_, answer)| !answer);
    highlight
        .declined
        .extend(refused.map(|(rule, _)| rule).chain(&round.failed));
    highlight.fired.extend(&round.fired);
}

fn cause(round: &Round, chart: &Chart) -> String {
    let event = round.event.as_deref().unwrap_or("an event");
    let state = chart.names(round.state.as_slice());
    match round.on {
        Trigger::Start => "start".to_owned(),
        Trigger::Stop => "stop".to_owned(),
        Trigger::Event => event.to_owned(),
        Trigger::Raised => format!("then {event}"),
        Trigger::Resent => format!("deferred {event}"),
        Trigger::Always => "always".to_owned(),
        Trigger::Timer => format!("after({})", round.delay.as_deref().unwrap_or("..")),
        Trigger::Done => format!("{state} done"),
        Trigger::Change => format!("change_state({state})"),
        Trigger::Unknown => "a trigger that this tool does not know".to_owned(),
    }
}

/// Why each rule did or did not fire.
fn reasons(round: &Round, chart: &Chart) -> Vec<Note> {
    let is_dismissal = |rule: &usize| {
        matches!(
            chart.rules[*rule].effect,
            Effect::Ignore | Effect::Reject | Effect::Defer
        )
    };
    let (dismissals, fired): (Vec<usize>, Vec<usize>) =
        round.fired.iter().copied().partition(is_dismissal);
    let mut unfired = Vec::new();
    for &(rule, answer) in &round.guards {
        if !answer {
            unfired.push((rule, Reason::Declined));
        } else if round.failed.is_none() && !round.fired.contains(&rule) {
            unfired.push((rule, Reason::Preempted));
        }
    }
    unfired.extend(round.failed.map(|rule| (rule, Reason::Failed)));
    // That the other regions ignore an event is no news.
    if fired.is_empty() {
        unfired.extend(dismissals.into_iter().map(|rule| (rule, Reason::Dismissed)));
    }
    let unfired = unfired
        .into_iter()
        .map(|(rule, reason)| Note::unfired(chart, rule, reason));
    let mut notes: Vec<Note> = unfired.collect();
    notes.extend(fired.into_iter().map(|rule| Note::fired(chart, rule)));
    let has_moved = !(round.exited.is_empty() && round.entered.is_empty());
    if notes.is_empty() && !has_moved {
        notes.push(Note::no_rule());
    }
    notes
}

/// The rounds tell the ordinary outcomes.
fn outcome(step: &format::Step) -> Option<Note> {
    let text = match step.outcome {
        Outcome::Changed | Outcome::Stayed | Outcome::Unknown => return None,
        Outcome::Ignored if step.call != Call::Send => return None,
        Outcome::Ignored => "the event was ignored",
        Outcome::Rejected => "the event was rejected",
        Outcome::Deferred => "the event was deferred",
        Outcome::CutOff => "the call was cut off: its rules or timers kept firing",
        Outcome::Refused => "the change was refused",
        Outcome::Failed => "the call failed",
        Outcome::Interrupted => "the call panicked, or was dropped",
    };
    Some(Note::new(
        NoteKind::Remark,
        text,
        step.error.clone().unwrap_or_default(),
    ))
}
