//! Replays what the user has clicked, on the compiler's simulator.
//!
//! The page keeps the clicks, and they go by name. So an undo drops the last one, and after an edit
//! the same clicks run on the new table.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use state_machine_cli::chart::Chart;
use state_machine_cli::limits;
use state_machine_compiler::outline::Outline;
use state_machine_compiler::simulator::{LoggedRound, QuestionKind, Simulator, Stop};

use super::retelling::Reteller;
use super::shown::Step;

/// The timeline has this many of the latest rounds.
const SHOWN_ROUNDS: usize = 500;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Start,
    Send(String),
    Change(String),
    /// In nanoseconds.
    Pass(u64),
    Answer(String, i64),
}

#[derive(Serialize)]
pub struct Simulation {
    /// In seconds.
    now: f64,
    steps: Vec<Step>,
    /// Each name, and whether it would fire a rule now.
    events: Vec<(String, bool)>,
    changes: Vec<(String, bool)>,
    questions: Vec<Question>,
    timers: Vec<Timer>,
    /// What kept the last action from running to its end.
    warning: Option<String>,
}

#[derive(Serialize)]
struct Question {
    text: String,
    /// `condition`, `pattern`, `number` or `delay`.
    kind: &'static str,
    answer: i64,
    range: Option<(i64, i64)>,
}

#[derive(Serialize)]
struct Timer {
    state: String,
    delay: String,
    /// In nanoseconds.
    left: u128,
}

impl Simulation {
    pub fn new(mut simulator: Simulator, outline: &Outline, actions: &[Action]) -> Self {
        let mut warning = None;
        for action in actions {
            if simulator.log().len() > limits::SIMULATED_ROUNDS {
                let most = limits::SIMULATED_ROUNDS;
                warning = Some(format!(
                    "a simulation has at most {most} rounds: restart it"
                ));
                break;
            }
            warning = action.run(&mut simulator).err().map(|it| action.excuse(it));
        }
        let chart = Chart::from_outline(outline);
        let timers = simulator.timers().into_iter().map(|timer| Timer {
            state: chart.states[timer.state].name.clone(),
            delay: timer.delay,
            left: timer.left.as_nanos(),
        });
        Self {
            now: simulator.now().as_secs_f64(),
            steps: steps(simulator.log(), outline, &chart),
            events: simulator.events(),
            changes: simulator.changes(),
            questions: questions(&simulator),
            timers: timers.collect(),
            warning,
        }
    }
}

impl Action {
    fn run(&self, simulator: &mut Simulator) -> Result<(), Stop> {
        match self {
            Self::Start => simulator.start(),
            Self::Send(event) => simulator.send(event),
            Self::Change(state) => simulator.change_state(state),
            Self::Pass(nanos) => simulator.pass(Duration::from_nanos(*nanos)),
            Self::Answer(text, answer) => {
                simulator.answer(text, *answer);
                Ok(())
            }
        }
    }

    fn excuse(&self, stop: Stop) -> String {
        match (self, stop) {
            (Self::Change(state), Stop::Refused) => {
                format!("refused: no rule permits a change to `{state}` here")
            }
            (Self::Send(event), Stop::Refused) => format!("`{event}` cannot be sent here"),
            _ => "the call was cut off: its rules or timers keep firing, or too many events wait"
                .to_owned(),
        }
    }
}

fn steps(log: &[LoggedRound], outline: &Outline, chart: &Chart) -> Vec<Step> {
    let mut reteller = Reteller::new(outline, chart);
    let latest = &log[log.len().saturating_sub(SHOWN_ROUNDS)..];
    let steps = latest.iter().map(|logged| {
        let mut step = reteller.round(&logged.round, &logged.unfired);
        step.time = Some(logged.time.as_secs_f64());
        step
    });
    steps.collect()
}

fn questions(simulator: &Simulator) -> Vec<Question> {
    let questions = simulator.questions().iter().map(|question| {
        let (kind, range) = match question.kind {
            QuestionKind::Condition => ("condition", None),
            QuestionKind::Pattern => ("pattern", None),
            QuestionKind::Number { min, max } => ("number", Some((min, max))),
            QuestionKind::Delay => ("delay", None),
        };
        Question {
            text: question.text.clone(),
            kind,
            answer: question.answer,
            range,
        }
    });
    questions.collect()
}
