//! A run of a machine, such as the counterexample to a claim.

use std::fmt::{self, Display};

use crate::lists::Collect;

/// The first round is where the run begins.
#[derive(Clone, Debug)]
pub struct Run {
    pub rounds: Vec<Round>,
}

#[derive(Clone, Debug)]
pub struct Round {
    pub cause: Cause,
    /// What the run takes for granted in this round.
    pub assumptions: Vec<Assumption>,
    /// The positions of the rules that fired.
    pub fired: Vec<usize>,
    /// Every active leaf after the round.
    pub leaves: Vec<String>,
    /// The value of every variable after the round. A `bool` is 0 or 1.
    pub vars: Vec<i64>,
    /// The leaves and variables that matter, as in `Swim` and `keys = 1`.
    pub shown: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    Start,
    Send(String),
    /// `change_state`. For a whole value of a parallel state, `leaves` are the leaves in it.
    Change {
        state: String,
        leaves: Vec<String>,
    },
    Timer {
        state: String,
        delay: String,
    },
    /// `update` hooks ran.
    Update,
    Always,
    Queued(String),
    /// That of a group, or of the machine that a state holds.
    Done(String),
    /// A deferred event is sent anew.
    Resent(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Assumption {
    Condition {
        text: String,
        holds: bool,
    },
    Pattern {
        text: String,
        matches: bool,
    },
    Value {
        text: String,
        value: i64,
    },
    /// The code of a `try`.
    Attempt {
        text: String,
        succeeds: bool,
    },
    /// The timer fired, no rule took it, and it does not fire again.
    SpentTimer,
    /// The timer with this delay had fired before its group was left, and `resume` leaves it so.
    StillSpent(String),
}

impl Display for Run {
    /// Breaks the line before a round that would make it too long.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WIDTH: usize = 96;
        let mut column = 0;
        for (position, round) in self.rounds.iter().enumerate() {
            let assumptions = round
                .assumptions
                .iter()
                .map(ToString::to_string)
                .collect_vec();
            let aside = if assumptions.is_empty() {
                String::new()
            } else {
                format!(" [{}]", assumptions.join(", "))
            };
            let shown = round.shown.join(", ");
            let text = if position == 0 {
                format!("{shown}{aside}")
            } else {
                format!(" --{}{aside}--> {shown}", round.cause)
            };
            if position > 0 && column + text.len() > WIDTH {
                f.write_str("\n")?;
                column = 0;
            }
            column += text.len();
            f.write_str(&text)?;
        }
        Ok(())
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start => f.write_str("start"),
            Self::Send(event) => f.write_str(event),
            Self::Change { .. } => f.write_str("change_state"),
            Self::Timer { delay, .. } => write!(f, "after({delay})"),
            Self::Update => f.write_str("update"),
            Self::Always => f.write_str("always"),
            Self::Queued(event) => write!(f, "then {event}"),
            Self::Resent(event) => write!(f, "deferred {event}"),
            Self::Done(group) => write!(f, "{group} done"),
        }
    }
}

impl Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Condition { text, holds } => write!(f, "`{text}` is {holds}"),
            Self::Pattern {
                text,
                matches: true,
            } => write!(f, "`{text}` matches"),
            Self::Pattern {
                text,
                matches: false,
            } => write!(f, "`{text}` does not match"),
            Self::Value { text, value } => write!(f, "`{text}` gives {value}"),
            Self::Attempt {
                text,
                succeeds: true,
            } => write!(f, "`try {text}` succeeds"),
            Self::Attempt {
                text,
                succeeds: false,
            } => write!(f, "`try {text}` fails"),
            Self::StillSpent(delay) => write!(f, "`after({delay})` has fired, and stays spent"),
            Self::SpentTimer => f.write_str("so the timer is spent"),
        }
    }
}
