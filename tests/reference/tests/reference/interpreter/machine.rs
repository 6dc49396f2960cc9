//! What a machine remembers, and what one call keeps track of.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use reference::chart::{Chart, Delay};

use super::world::World;

pub type States = BTreeSet<usize>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Machine {
    /// The active states and groups. Empty until the start.
    pub active: BTreeMap<usize, Stay>,
    pub history: BTreeMap<usize, Memory>,
    /// Milliseconds left on each running timer.
    pub timers: Vec<(Timer, u32)>,
    pub queue: VecDeque<Trigger>,
    /// Deferred events, the oldest first.
    pub kept: Vec<Kept>,
    pub vars: Vec<i32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stay {
    /// A leaf's field, or a group's data.
    pub field: u32,
    pub elapsed: u32,
    pub held: Machine,
    pub has_had_done: bool,
}

/// A group and all that was active in it, as it was left.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    pub states: BTreeMap<usize, Stay>,
    pub timers: Vec<(Timer, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kept {
    pub event: Trigger,
    pub is_due: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timer {
    pub state: usize,
    pub delay: Delay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    Event(usize, u32),
    Change(usize, u32),
    Always,
    Done(usize),
    After(Timer),
}

/// What a round made of its trigger. Of the answers of several regions, the last here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    Ignored,
    Rejected,
    /// A held machine keeps the event.
    DeferredWithin,
    Deferred,
    Fired,
    Failed,
}

/// The call came near the limits at which a compiled machine may cut it off, or has to panic.
pub struct Runaway;

/// What has happened since a [`Run`] began.
#[derive(Clone, Debug, Default)]
#[allow(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Facts {
    pub entered: States,
    pub exited: States,
    /// Rules that ran.
    pub fired: BTreeSet<usize>,
    /// Rules that lost to another that exits the same states.
    pub preempted: BTreeSet<usize>,
    pub has_stayed: bool,
    pub has_asked_a_guard: bool,
    pub was_refused_by_guard: bool,
    /// The rare things that a test wants some call to reach.
    pub cases: BTreeSet<&'static str>,
}

pub struct Run<'a> {
    pub chart: &'a Chart,
    pub machine: &'a mut Machine,
    pub world: &'a mut dyn World,
    pub facts: Facts,
    /// The rules whose `try` has failed.
    pub failed: BTreeSet<usize>,
    /// Those of them that have failed since the last kept event was sent anew.
    pub doomed: BTreeSet<usize>,
    /// The states whose machine has failed in this call.
    pub failed_holders: BTreeSet<usize>,
    /// This is a held machine, and has failed earlier in the outer call.
    pub has_failed_earlier: bool,
    pub first_error: Option<u32>,
    /// Whether an event was dropped for want of room.
    pub is_cut_off: bool,
    pub is_runaway: bool,
    /// Those of held machines count too.
    pub rounds_fired: usize,
}

impl Machine {
    pub fn is_in(&self, state: usize) -> bool {
        self.active.contains_key(&state)
    }

    pub fn leaves(&self, chart: &Chart) -> Vec<usize> {
        chart.leaves().filter(|&leaf| self.is_in(leaf)).collect()
    }

    pub fn is_finished(&self, chart: &Chart) -> bool {
        self.active.keys().any(|&state| chart.is_end(state))
    }

    /// Milliseconds until the next timer, of this machine or of one that it holds.
    pub fn deadline(&self) -> Option<u32> {
        let own = self.timers.iter().map(|&(_, due)| due);
        own.chain(self.held_deadline()).min()
    }

    pub fn held_deadline(&self) -> Option<u32> {
        self.active
            .values()
            .filter_map(|stay| stay.held.deadline())
            .min()
    }
}

impl<'a> Run<'a> {
    pub fn new(chart: &'a Chart, machine: &'a mut Machine, world: &'a mut dyn World) -> Self {
        Self {
            chart,
            machine,
            world,
            facts: Facts::default(),
            failed: BTreeSet::new(),
            doomed: BTreeSet::new(),
            failed_holders: BTreeSet::new(),
            has_failed_earlier: false,
            first_error: None,
            is_cut_off: false,
            is_runaway: false,
            rounds_fired: 0,
        }
    }

    pub fn stay(&mut self, state: usize) -> &mut Stay {
        self.machine.active.get_mut(&state).unwrap()
    }

    pub fn note(&mut self, case: &'static str, is_reached: bool) {
        self.facts.cases.extend(is_reached.then_some(case));
    }
}

impl Trigger {
    pub fn number(self) -> u32 {
        match self {
            Self::Event(_, number) | Self::Change(_, number) => number,
            _ => 0,
        }
    }
}
