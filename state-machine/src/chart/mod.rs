//! A description of a machine's states and rules, for tools and diagrams.

mod kinds;
pub(crate) mod packed;

use core::fmt;

pub use kinds::{Effect, Entry, Kind};
use packed::{NONE, RuleRow, Rules, StateRow};

/// The states and rules of a machine, as its table gives them.
///
/// ```
/// use state_machine::{Machine, state_machine};
///
/// state_machine! {
///     machine Door;
///     states { Shut, Open }
///     transitions { Shut => Open, Open + after(3s) => Shut }
/// }
///
/// let names: Vec<_> = Door::CHART.states().map(|state| state.name()).collect();
/// assert_eq!(names, ["Shut", "Open"]);
/// assert_eq!(Door::CHART.rules().last().unwrap().trigger(), Some("after(3s)"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Chart<'a> {
    pub(crate) name: &'a str,
    pub(crate) states: &'a [StateRow<'a>],
    pub(crate) initial: &'a [(u16, Entry)],
    /// `None` when there is no table, and so every change is permitted.
    pub(crate) rules: Option<Rules<'a>>,
    pub(crate) allows_self_transitions: bool,
    #[cfg(feature = "inspect")]
    pub(crate) vars: &'a [&'a str],
    /// The chart of each inner machine, with the index of the state that holds it.
    pub(crate) inner: &'a [(u16, &'a Chart<'a>)],
}

impl<'a> Chart<'a> {
    /// The machine's name.
    #[must_use]
    pub fn name(self) -> &'a str {
        self.name
    }

    /// Every state and group in the order of the table, so a group comes just before its contents.
    #[must_use]
    pub fn states(self) -> impl ExactSizeIterator<Item = State<'a>> + Clone {
        (0..self.states.len()).map(move |index| self.state(index))
    }

    /// Where the machine starts.
    pub fn initial(self) -> impl Iterator<Item = (State<'a>, Entry)> + Clone {
        self.targets(self.initial)
    }

    /// The rules, first to last.
    pub fn rules(self) -> impl Iterator<Item = Rule<'a>> + Clone {
        (0..self.rules.map_or(0, Rules::len)).filter_map(move |index| self.rule(index))
    }

    pub(crate) fn rule(self, index: usize) -> Option<Rule<'a>> {
        Some(Rule {
            chart: self,
            row: self.rules?.get(index)?,
            index,
        })
    }

    /// The chart of the machine that a state holds, as `machine Fight(Combat)` does.
    #[must_use]
    pub fn inner(self, state: State<'_>) -> Option<Self> {
        let mut inner = self.inner.iter();
        let found = inner.find(|&&(holder, _)| usize::from(holder) == state.index);
        found.map(|&(_, chart)| *chart)
    }

    /// Whether the machine has no rules because it permits every change.
    #[must_use]
    pub fn permits_all(self) -> bool {
        self.rules.is_none()
    }

    /// Whether a rule from any state also applies in its own target.
    #[must_use]
    pub fn allows_self_transitions(self) -> bool {
        self.allows_self_transitions
    }

    #[inline]
    pub(crate) fn state(self, index: usize) -> State<'a> {
        let rows = self.states;
        State { rows, index }
    }

    fn targets(self, rows: &'a [(u16, Entry)]) -> impl Iterator<Item = (State<'a>, Entry)> + Clone {
        rows.iter()
            .map(move |&(index, entry)| (self.state(index.into()), entry))
    }
}

/// A state or group of a [`Chart`].
#[derive(Clone, Copy)]
pub struct State<'a> {
    rows: &'a [StateRow<'a>],
    index: usize,
}

impl<'a> State<'a> {
    /// The position in [`Chart::states`].
    #[must_use]
    #[inline]
    pub fn index(self) -> usize {
        self.index
    }

    /// The name as the table spells it.
    #[must_use]
    #[inline]
    pub fn name(self) -> &'a str {
        self.rows[self.index].0
    }

    /// Whether it is a leaf, a group or a parallel state.
    #[must_use]
    #[inline]
    pub fn kind(self) -> Kind {
        self.rows[self.index].1
    }

    /// The group or parallel state directly around it.
    #[must_use]
    pub fn parent(self) -> Option<Self> {
        let parent = self.rows[self.index].2;
        (parent != NONE).then(|| self.at(parent.into()))
    }

    /// The states directly inside it. Those of a parallel state are its regions.
    pub fn children(self) -> impl Iterator<Item = State<'a>> + Clone {
        let inside = move |index| (index < self.end()).then(|| self.at(index));
        core::iter::successors(inside(self.index + 1), move |child| inside(child.end()))
    }

    /// Where a group starts. Empty for other kinds of state.
    pub fn initial(self) -> impl Iterator<Item = (State<'a>, Entry)> + Clone {
        let rows = self.rows[self.index].5.iter();
        rows.map(move |&(index, entry)| (self.at(index.into()), entry))
    }

    /// Whether `other` is this state or lies inside it, at any depth.
    #[must_use]
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        (self.index..self.end()).contains(&other.index)
    }

    /// The number of the generated enum that holds it: 0 outside parallel states.
    #[inline]
    pub(crate) fn region(self) -> usize {
        self.rows[self.index].4.into()
    }

    #[inline]
    fn end(self) -> usize {
        self.rows[self.index].3.into()
    }

    fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }
}

impl fmt::Debug for State<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A rule of a [`Chart`].
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    chart: Chart<'a>,
    row: RuleRow<'a>,
    index: usize,
}

impl<'a> Rule<'a> {
    /// The position in [`Chart::rules`].
    #[must_use]
    pub fn index(self) -> usize {
        self.index
    }

    /// The states that it applies in. Empty for `_`, any state.
    pub fn sources(self) -> impl Iterator<Item = State<'a>> + Clone {
        let sources = self.row.links().filter(|(_, entry)| entry.is_none());
        sources.map(move |(index, _)| self.chart.state(index))
    }

    /// What follows the `+`, such as `See(id)`, `after(3s)` or `always`. `None` for a rule that
    /// permits `change_state`.
    #[must_use]
    pub fn trigger(self) -> Option<&'a str> {
        written(self.row.trigger)
    }

    /// The source text of the guard.
    #[must_use]
    pub fn guard(self) -> Option<&'a str> {
        written(self.row.guard)
    }

    /// What it does to the state.
    #[must_use]
    pub fn effect(self) -> Effect {
        self.row.effect
    }

    /// Where it goes. More than one target means one in each of several regions.
    pub fn targets(self) -> impl Iterator<Item = (State<'a>, Entry)> + Clone {
        let links = self.row.links();
        links.filter_map(move |(index, entry)| Some((self.chart.state(index), entry?)))
    }

    /// The source text of the action, followed by any `then`.
    #[must_use]
    pub fn action(self) -> Option<&'a str> {
        written(self.row.action)
    }
}

impl fmt::Debug for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sources = fmt::from_fn(|f| f.debug_list().entries(self.sources()).finish());
        let targets = fmt::from_fn(|f| f.debug_list().entries(self.targets()).finish());
        f.debug_struct("Rule")
            .field("sources", &sources)
            .field("trigger", &self.trigger())
            .field("guard", &self.guard())
            .field("effect", &self.effect())
            .field("targets", &targets)
            .field("action", &self.action())
            .finish()
    }
}

fn written(text: &str) -> Option<&str> {
    (!text.is_empty()).then_some(text)
}
