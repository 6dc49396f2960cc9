//! A table as plain data. State 3 is called `S3`, event 1 is `E1`, and state 0 is the machine.

mod random;
mod random_states;
mod random_twists;
mod source;

use std::ops::Range;

pub use random::Style;
pub use random_twists::{ENTERED, EXITED, FIELD_VALUES, FIRED};
pub use source::Line;

pub const ROOT: usize = 0;

/// The seeds to try: `count` of them, times `REFERENCE_SCALE`. `REFERENCE_BATCH` moves on to others.
pub fn seeds(count: u64) -> Range<u64> {
    batch(count * setting("REFERENCE_SCALE").unwrap_or(1))
}

/// The seeds of the twisted charts that are held against their own proofs. `PROMISE_TABLES` sets how many.
///
/// A chart with more rules takes as long to prove as all the others together.
pub fn promise_seeds() -> Vec<u64> {
    const MOST_RULES: usize = 32;
    let count = setting("PROMISE_TABLES").unwrap_or(60);
    let is_small = |&seed: &u64| Chart::random(seed, Style::Twisted).rules.len() <= MOST_RULES;
    batch(2 * count)
        .filter(is_small)
        .zip(0..count)
        .map(|(seed, _)| seed)
        .collect()
}

fn batch(count: u64) -> Range<u64> {
    let first = count * setting("REFERENCE_BATCH").unwrap_or(0);
    first..first + count
}

fn setting(name: &str) -> Option<u64> {
    let number = std::env::var(name).ok()?.parse::<u64>();
    Some(number.unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// In the order of the table, so a parent comes before its children.
    pub states: Vec<State>,
    /// Whether each event carries a number.
    pub events: Vec<bool>,
    pub rules: Vec<Rule>,
    pub hooks: Vec<Hook>,
    pub claims: Vec<Claim>,
    pub allows_self_transitions: bool,
    pub allowed_lints: Vec<&'static str>,
    /// The largest value of each variable. Variable 0 is called `v0`, and starts at 0.
    pub vars: Vec<i32>,
    /// The events that only `then` can raise.
    pub internal: Vec<usize>,
    /// The events whose number travels as the length of a slice.
    pub slices: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Leaf,
    Final,
    Group,
    Parallel,
}

#[derive(Clone, Debug)]
pub struct State {
    pub kind: Kind,
    pub parent: usize,
    pub children: Vec<usize>,
    /// One past the last state inside it.
    pub end: usize,
    pub initial: Vec<Target>,
    /// Whether it has the field `v`.
    pub has_data: bool,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub state: usize,
    pub history: Option<History>,
    /// Gives the field its value. Without it, the value is the state's number.
    pub value: Option<Code>,
}

#[derive(Clone, Copy, Debug)]
pub struct History {
    pub is_deep: bool,
    pub or: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    /// Empty for `_`.
    pub sources: Vec<usize>,
    /// Empty for a rule that permits `change_state`.
    pub causes: Vec<Cause>,
    /// The value that the field of its one source must have: a pattern that can fail.
    pub field_test: Option<u32>,
    pub guard: Option<Code>,
    pub effect: Effect,
    pub body: Body,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Event(usize),
    /// The event, if it carries this number: a pattern that can fail.
    EventOf(usize, u32),
    AnyEvent,
    Always,
    Done,
    After(Delay),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Delay {
    Millis(u32),
    /// An expression, told from the others by this number.
    Computed(u32),
}

#[derive(Clone, Debug)]
pub enum Effect {
    Go { targets: Vec<Target>, reenter: bool },
    Stay,
    Ignore,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub sets: Vec<Set>,
    pub action: Option<Code>,
    /// Events and their numbers.
    pub raises: Vec<(usize, u32)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Set {
    To(usize, i32),
    Add(usize, i32),
    /// `set a = b - a + 1`
    Difference(usize, usize),
    /// To a number that the game chooses.
    Opaque(usize),
}

/// A variable, a sign such as `<=`, and a number.
#[derive(Clone, Copy, Debug)]
pub struct VarTest(pub usize, pub &'static str, pub i32);

/// A call that reports its id and what it read.
#[derive(Clone, Debug)]
pub struct Code {
    pub id: u32,
    pub reads: Vec<Read>,
    /// Stands before the call, in a guard.
    pub test: Option<StateTest>,
    /// Stands before that, and `&&`.
    pub var_test: Option<VarTest>,
}

/// `is_in!(S) && call` and its kin, which a proof has to read.
#[derive(Clone, Copy, Debug)]
pub struct StateTest {
    pub state: usize,
    pub is_negated: bool,
    /// `&&` or `||`. With neither, the test is the whole guard.
    pub joint: Option<&'static str>,
}

impl StateTest {
    /// The guard's answer, if the call has no say.
    pub fn decides(self, is_in: bool) -> Option<bool> {
        let holds = is_in != self.is_negated;
        let needs_the_call = if holds { "&&" } else { "||" };
        (self.joint != Some(needs_the_call)).then_some(holds)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Read {
    IsIn(usize),
    Elapsed(usize),
    Field,
    /// Adds one to the field first.
    BumpedField,
    Payload,
    Dt,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    Enter,
    Exit,
    Update,
}

#[derive(Clone, Debug)]
pub struct Hook {
    pub moment: Moment,
    pub states: Vec<usize>,
    /// If there are any, the hook is for these values of the field of its one state.
    pub field_tests: Vec<u32>,
    pub body: Body,
}

#[derive(Clone, Copy, Debug)]
pub enum Claim {
    NeverBoth(usize, usize),
    /// `never !S & v0 > 1`, or without the `!`.
    NeverWith(StateTest, VarTest),
    NeverAfter {
        later: usize,
        earlier: usize,
    },
    OnlyAfter {
        later: usize,
        earlier: usize,
    },
    AlwaysReachable(usize),
}

impl VarTest {
    pub fn holds(self, vars: &[i32]) -> bool {
        let Self(var, sign, number) = self;
        match sign {
            "<" => vars[var] < number,
            ">=" => vars[var] >= number,
            "==" => vars[var] == number,
            _ => vars[var] != number,
        }
    }
}

impl Target {
    pub fn plain(state: usize) -> Self {
        Self {
            state,
            history: None,
            value: None,
        }
    }
}

impl Cause {
    pub fn event(self) -> Option<usize> {
        match self {
            Self::Event(event) | Self::EventOf(event, _) => Some(event),
            _ => None,
        }
    }

    pub fn covers(self, event: usize) -> bool {
        self == Self::AnyEvent || self.event() == Some(event)
    }
}

impl Rule {
    pub fn targets(&self) -> &[Target] {
        match &self.effect {
            Effect::Go { targets, .. } => targets,
            Effect::Stay | Effect::Ignore => &[],
        }
    }
}

impl Chart {
    /// Every state but the root.
    pub fn ids(&self) -> Range<usize> {
        1..self.states.len()
    }

    pub fn is_leaf(&self, state: usize) -> bool {
        self.states[state].children.is_empty()
    }

    pub fn leaves(&self) -> impl Iterator<Item = usize> {
        self.ids().filter(|&state| self.is_leaf(state))
    }

    pub fn public_events(&self) -> impl Iterator<Item = usize> {
        (0..self.events.len()).filter(|event| !self.internal.contains(event))
    }

    /// The root and each child of a parallel state.
    pub fn regions(&self) -> impl Iterator<Item = usize> {
        (0..self.states.len()).filter(|&state| self.region_of(state) == state)
    }

    pub fn region_of(&self, state: usize) -> usize {
        let is_region = |&at: &usize| self.states[self.states[at].parent].kind == Kind::Parallel;
        self.lineage(state).find(is_region).unwrap_or(ROOT)
    }

    /// The leaves and parallel states that the region's enum can hold.
    pub fn variants(&self, region: usize) -> impl Iterator<Item = usize> {
        self.ids().filter(move |&state| {
            self.region_of(state) == region && self.states[state].kind != Kind::Group
        })
    }

    /// Whether it is a top-level `final` state.
    pub fn is_end(&self, state: usize) -> bool {
        self.states[state].kind == Kind::Final && self.states[state].parent == ROOT
    }

    /// The state, its parent, and so on up to the root.
    pub fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&at| {
            (at != ROOT).then(|| self.states[at].parent)
        })
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn holds(&self, outer: usize, inner: usize) -> bool {
        outer <= inner && inner < self.states[outer].end
    }

    pub fn inside(&self, outer: usize) -> Range<usize> {
        outer + 1..self.states[outer].end
    }

    pub fn common_ancestor(&self, one: usize, other: usize) -> usize {
        let mut lineage = self.lineage(one);
        lineage.find(|&at| self.holds(at, other)).unwrap_or(ROOT)
    }

    pub fn in_different_regions(&self, one: usize, other: usize) -> bool {
        let common = self.common_ancestor(one, other);
        common != one && common != other && self.states[common].kind == Kind::Parallel
    }

    /// The states that a rule starts from, with `_` spelt out.
    pub fn sources(&self, rule: &Rule) -> Vec<usize> {
        if rule.sources.is_empty() {
            self.leaves().filter(|&leaf| !self.is_end(leaf)).collect()
        } else {
            rule.sources.clone()
        }
    }

    /// Whether the rule does nothing in this leaf. A `_` ignores in its own target and in other
    /// regions, and a group permits no change to the state inside it that is already active.
    pub fn ignores(&self, rule: &Rule, source: usize, leaf: usize) -> bool {
        let Effect::Go { targets, reenter } = &rule.effect else {
            return matches!(rule.effect, Effect::Ignore);
        };
        let is_there = |to: &Target| self.holds(to.state, leaf) && !self.allows_self_transitions;
        let is_beside = |to: &Target| self.in_different_regions(to.state, leaf);
        if rule.sources.is_empty() {
            return targets.iter().any(is_there) || targets.iter().all(is_beside);
        }
        let to = &targets[0];
        rule.causes.is_empty() && !reenter && is_there(to) && !self.holds(to.state, source)
    }
}
