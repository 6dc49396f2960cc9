//! What a search is asked, and what it answers.

use crate::index::Slot;
use crate::interpret::program::{Expr, Mark};
use crate::interpret::runner::Answers;

/// Something that a run might reach.
#[derive(Clone, Debug)]
pub enum Goal {
    /// A call can end where this holds.
    AtRest(Expr),
    /// It holds, if only in the middle of a call.
    Passing(Expr),
    /// A step makes this mark.
    Marked(Mark),
    /// A call can end where `excused` does not hold and no run leads to `wanted`.
    Stranded { wanted: Expr, excused: Expr },
}

impl Goal {
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::AtRest(condition) | Self::Passing(condition) => vec![condition],
            Self::Marked(_) => Vec::new(),
            Self::Stranded { wanted, excused } => vec![wanted, excused],
        }
    }
}

/// A step, by its id, and the inputs that it was taken with.
#[derive(Clone, Debug)]
pub struct Move {
    pub step: usize,
    pub answers: Answers,
}

/// A run from the start to one of the goals.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The position of that goal.
    pub goal: usize,
    pub moves: Vec<Move>,
}

/// Why a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Listing,
    DiagramSteps,
    DiagramBits,
    /// This slot has too many values.
    Values(Slot),
    Queue,
    Zones,
}

/// How to search. Any but the first is for tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Whichever suits the chart.
    Fitting,
    /// Lists the configurations of the whole chart one by one.
    Plain,
    /// Decision diagrams, however small the chart.
    Diagrams,
}
