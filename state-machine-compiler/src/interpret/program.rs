//! The small language that the interpreter runs.

use std::ops::Range;
use std::rc::Rc;

use crate::index::{
    AssignmentId, ClaimId, EventId, IdVec, PatternId, RuleId, Slot, StateId, TimerId, TransitionId,
};
use crate::lists::Collect;
use crate::model::Comparison;
use crate::plan::Request;

#[derive(Clone, Debug)]
pub struct System {
    /// The first `stored` of them make up a configuration.
    pub slots: Rc<IdVec<Slot, SlotInfo>>,
    pub stored: usize,
    /// The slots that the steps use, in order.
    pub used: Vec<Slot>,
    /// The first is the start.
    pub steps: Vec<Step>,
    /// Aborts if an `always` rule fires.
    pub quiet: Block,
    pub is_queue_empty: Expr,
}

#[derive(Clone, Debug)]
pub struct SlotInfo {
    pub min: i64,
    pub max: i64,
    /// Its value before the start. That of a scratch slot is 0 before every step.
    pub first: i64,
    /// Set for a slot whose value the game chooses anew in each step.
    pub input: Option<Input>,
    /// Slots that depend on each other are close in this order, which keeps decision diagrams small.
    pub order: Order,
}

/// A region's variables come before its own slots. Every rule reads the region, and a diagram
/// runs a rule most cheaply when the first slot that it touches lies low.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Order {
    pub region: usize,
    pub follows_vars: bool,
    pub position: usize,
}

impl Order {
    pub const UNPLACED: Self = Self {
        region: usize::MAX,
        follows_vars: false,
        position: 0,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// The answer of the transition's guard, where the parts that are worked out leave it open.
    Guard(TransitionId),
    Pattern(PatternId),
    Value(AssignmentId),
    /// Whether the rule's `try` succeeds.
    Attempt(RuleId),
    /// What the value given to `change_state` holds in a region.
    Variant,
}

/// One round, and what sets it off.
#[derive(Clone, Debug)]
pub struct Step {
    /// Its position in the whole system, of which this may be a slice.
    pub id: usize,
    pub cause: Cause,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    Start,
    Always,
    Queued(Signal),
    /// The machine that this state holds has finished, which it may do at any moment.
    InnerDone(StateId),
    /// A deferred event is sent anew.
    Resent(EventId),
    Send(EventId),
    Change(StateId, Request),
    Timer(TimerId),
    Update,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Signal {
    Event(EventId),
    Done(StateId),
}

/// When a step can be taken. This is the twin of `Step::comes_to_rest` in `state-machine`: `always`
/// rules go first, then the queue, inner machines and deferred events, and only then can the game call again or time pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Start,
    /// At any time after the start.
    Always,
    /// When no `always` rule fires.
    Quiet,
    /// When the queue is empty too, and no deferred event is due.
    AtRest,
}

impl Cause {
    pub fn phase(&self) -> Phase {
        match self {
            Self::Start => Phase::Start,
            Self::Always => Phase::Always,
            Self::Queued(_) | Self::InnerDone(_) | Self::Resent(_) => Phase::Quiet,
            Self::Send(_) | Self::Change(..) | Self::Timer(_) | Self::Update => Phase::AtRest,
        }
    }
}

pub type Block = Rc<[Instruction]>;

#[derive(Clone, Debug)]
pub enum Instruction {
    Assign(Slot, Expr),
    /// Runs the first arm whose condition holds.
    Branch(Vec<(Expr, Block)>),
    /// The same, where the conditions are ascending ranges of one slot.
    Switch(Slot, Vec<(Expr, Block)>),
    Mark(Mark),
    /// The step cannot be taken.
    Abort,
}

/// Something that a search may want to know of a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mark {
    Fired(TransitionId),
    /// It was picked, and lost to an earlier rule.
    Preempted(TransitionId),
    /// The later state of a `never .. after` claim is entered after the earlier.
    Breach(ClaimId),
    Clamped(AssignmentId),
    TimersReset(Range<usize>),
    /// The timers of one of the layout's paused groups go on where they stopped.
    TimersResumed(usize),
    /// The step then aborts.
    QueueFull,
}

/// A truth value is 0 or 1.
#[derive(Clone, Debug)]
pub enum Expr {
    Number(i64),
    Slot(Slot),
    /// Whether the slot lies between two values, both included.
    Within(Slot, i64, i64),
    Binary(Operator, Rc<(Self, Self)>),
    All(Rc<[Self]>),
    Any(Rc<[Self]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Min,
    Max,
    Compare(Comparison),
    /// The bit of the left number that the right one counts to.
    Bit,
}

impl Operator {
    pub fn apply(self, left: i64, right: i64) -> i64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Bit => (left >> right) & 1,
            Self::Compare(comparison) => i64::from(match comparison {
                Comparison::Equal => left == right,
                Comparison::NotEqual => left != right,
                Comparison::Less => left < right,
                Comparison::AtMost => left <= right,
                Comparison::Greater => left > right,
                Comparison::AtLeast => left >= right,
            }),
        }
    }
}

impl Expr {
    pub const TRUE: Self = Self::Number(1);
    pub const FALSE: Self = Self::Number(0);

    pub fn is(slot: Slot, value: i64) -> Self {
        Self::Within(slot, value, value)
    }

    pub fn with(self, operator: Operator, right: Self) -> Self {
        match (&self, &right) {
            (Self::Number(left), Self::Number(right)) => {
                Self::Number(operator.apply(*left, *right))
            }
            _ => Self::Binary(operator, Rc::new((self, right))),
        }
    }

    pub fn negated(self) -> Self {
        self.with(Operator::Compare(Comparison::Equal), Self::FALSE)
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts.into_iter().collect_vec(), 1, Self::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts.into_iter().collect_vec(), 0, Self::Any)
    }

    /// Folds constants, so that what cannot matter is not read.
    fn joined(mut parts: Vec<Self>, neutral: i64, join: fn(Rc<[Self]>) -> Self) -> Self {
        parts.retain(|part| !matches!(part, Self::Number(number) if *number == neutral));
        match &parts[..] {
            [] => Self::Number(neutral),
            [only] => only.clone(),
            _ if parts.iter().any(|part| matches!(part, Self::Number(_))) => {
                Self::Number(1 - neutral)
            }
            _ => join(parts.into()),
        }
    }

    pub fn for_each_slot(&self, visit: &mut dyn FnMut(Slot)) {
        match self {
            Self::Number(_) => {}
            Self::Slot(slot) | Self::Within(slot, ..) => visit(*slot),
            Self::Binary(_, sides) => {
                sides.0.for_each_slot(visit);
                sides.1.for_each_slot(visit);
            }
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.for_each_slot(visit));
            }
        }
    }
}

/// Runs the first arm whose condition holds. What can never run, or does nothing, is left out.
pub fn first_of(arms: impl IntoIterator<Item = (Expr, Vec<Instruction>)>) -> Vec<Instruction> {
    let mut arms = arms.into_iter().collect_vec();
    arms.retain(|(condition, _)| !matches!(condition, Expr::Number(0)));
    if let Some(sure) = arms
        .iter()
        .position(|(condition, _)| matches!(condition, Expr::Number(_)))
    {
        arms.truncate(sure + 1);
    }
    while arms.last().is_some_and(|(_, block)| block.is_empty()) {
        arms.pop();
    }
    match arms.first() {
        None => Vec::new(),
        Some((Expr::Number(_), _)) => arms.swap_remove(0).1,
        Some(_) => vec![Instruction::Branch(
            arms.into_iter()
                .map(|(condition, block)| (condition, block.into()))
                .collect_vec(),
        )],
    }
}

pub fn when(condition: Expr, block: Vec<Instruction>) -> Vec<Instruction> {
    first_of([(condition, block)])
}

pub fn abort_if(condition: Expr) -> Vec<Instruction> {
    when(condition, vec![Instruction::Abort])
}

pub fn set(slot: Slot, value: i64) -> Instruction {
    Instruction::Assign(slot, Expr::Number(value))
}

pub fn number(value: usize) -> i64 {
    i64::try_from(value).unwrap_or(i64::MAX)
}

impl System {
    /// The same, if the machines in these states never finish.
    pub fn without_done_of(mut self, holders: &[StateId]) -> Self {
        (self.steps)
            .retain(|step| !matches!(step.cause, Cause::InnerDone(it) if holders.contains(&it)));
        self
    }

    /// The configuration before the start.
    pub fn blank(&self) -> Vec<i64> {
        self.slots
            .iter()
            .take(self.stored)
            .map(|slot| slot.first)
            .collect_vec()
    }

    /// The same system, with more instructions at the beginning of each step. `None` stands for `quiet`.
    pub fn prefixed(&self, prefix: &dyn Fn(Option<&Cause>) -> Vec<Instruction>) -> Self {
        let extend = |cause, block: &Block| {
            prefix(cause)
                .into_iter()
                .chain(block.iter().cloned())
                .collect()
        };
        let steps = self.steps.iter().map(|step| Step {
            body: extend(Some(&step.cause), &step.body),
            ..step.clone()
        });
        Self {
            steps: steps.collect_vec(),
            quiet: extend(None, &self.quiet),
            ..self.clone()
        }
    }
}
