//! What a machine stores beside its state. It has only what its table uses.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::entry_set::History;
use crate::index::{IdVec, StateId, TimerId};
use crate::limits;
use crate::model::{Model, Rule};
use crate::state_set::each;
use crate::syntax::Kind;
use crate::transition::Timer;
use crate::tree::{ROOT, Tree};

#[derive(Debug)]
pub struct StorageLayout {
    pub timers: TimerSlots,
    pub histories: Vec<History>,
    /// Each slot holds the active child of one group, for one history. Sorted.
    pub history_slots: Vec<(History, StateId)>,
    pub history_data: Vec<HistoryData>,
    /// How many events can wait.
    pub queue: usize,
}

/// Siblings share slots, and regions do not.
#[derive(Debug)]
pub struct TimerSlots {
    /// The timers that start with each state.
    pub of_state: IdVec<StateId, Vec<TimerId>>,
    pub slot: IdVec<TimerId, usize>,
    /// The slots of the timers inside each state.
    pub below: IdVec<StateId, Range<usize>>,
}

/// Holds the data of one leaf until history returns to it.
#[derive(Debug)]
pub struct HistoryData {
    /// The leaves that share it. Only one of them is active at a time.
    pub leaves: Vec<StateId>,
    /// The innermost group whose history can return to them.
    pub owner: StateId,
}

impl StorageLayout {
    pub fn new(model: &Model, timers: &IdVec<TimerId, Timer>, done_triggers: usize) -> Self {
        let tree = &model.tree;
        let targets = model
            .rules
            .iter()
            .flat_map(Rule::targets)
            .chain(model.initials.iter().flatten());
        let histories: BTreeSet<History> = targets.filter_map(History::of).collect();
        let histories: Vec<History> = histories.into_iter().collect();
        let slots_of = |&history: &History| {
            let inner = each(tree.inside(history.owner))
                .filter(move |&state| history.is_deep && tree[state].kind == Kind::Group);
            [history.owner]
                .into_iter()
                .chain(inner)
                .map(move |group| (history, group))
        };
        Self {
            timers: TimerSlots::new(tree, timers),
            history_slots: histories.iter().flat_map(slots_of).collect(),
            history_data: history_data(tree, &histories),
            histories,
            queue: queue_length(model, done_triggers),
        }
    }

    /// The history slots that are filled when this group is left.
    pub fn history_slots_of(&self, owner: StateId) -> Range<usize> {
        let before = |bound| {
            self.history_slots
                .partition_point(|(history, _)| history.owner.0 < bound)
        };
        before(owner.0)..before(owner.0 + 1)
    }

    pub fn history_slot(&self, history: History, group: StateId) -> usize {
        self.history_slots
            .partition_point(|&slot| slot < (history, group))
    }

    pub fn data_slot(&self, leaf: StateId) -> Option<usize> {
        self.history_data
            .iter()
            .position(|data| data.leaves.binary_search(&leaf).is_ok())
    }
}

impl TimerSlots {
    fn new(tree: &Tree, timers: &IdVec<TimerId, Timer>) -> Self {
        let mut slots = Self {
            of_state: tree.nodes.map(|_| Vec::new()),
            slot: timers.map(|_| 0),
            below: tree.nodes.map(|_| 0..0),
        };
        for (id, timer) in timers.with_ids() {
            slots.of_state[timer.state].push(id);
        }
        slots.place(tree, ROOT, 0);
        slots
    }

    pub fn count(&self) -> usize {
        self.below[ROOT].end
    }

    /// Returns the first slot that stays free.
    fn place(&mut self, tree: &Tree, state: StateId, first: usize) -> usize {
        for (slot, &timer) in (first..).zip(&self.of_state[state]) {
            self.slot[timer] = slot;
        }
        let below = first + self.of_state[state].len();
        let mut end = below;
        for &child in &tree[state].children {
            let start = if tree[state].kind == Kind::Parallel {
                end
            } else {
                below
            };
            end = end.max(self.place(tree, child, start));
        }
        self.below[state] = below..end;
        end
    }
}

fn history_data(tree: &Tree, histories: &[History]) -> Vec<HistoryData> {
    let mut slots: Vec<HistoryData> = Vec::new();
    for &leaf in tree.leaves.iter().filter(|&&leaf| tree[leaf].has_data()) {
        let Some(&History { owner, .. }) = histories
            .iter()
            .rfind(|history| history.remembers(tree, leaf))
        else {
            continue;
        };
        let parent = tree[leaf].parent;
        let is_shared = |data: &&mut HistoryData| {
            tree[data.leaves[0]].parent == parent && tree[parent].kind == Kind::Group
        };
        match slots.iter_mut().find(is_shared) {
            Some(data) => data.leaves.push(leaf),
            None => slots.push(HistoryData {
                leaves: vec![leaf],
                owner,
            }),
        }
    }
    slots
}

/// A hook on `_` or on several states may run in every region.
fn queue_length(model: &Model, done_triggers: usize) -> usize {
    let width = model.tree.width(ROOT);
    let in_rules: usize = model.rules.iter().map(|rule| rule.body.raises.len()).sum();
    let in_hooks = model.hooks.iter().map(|hook| {
        let is_single = matches!(hook.states[..], [only] if model.patterns[only].state.is_some());
        hook.body.raises.len() * if is_single { 1 } else { width }
    });
    match in_rules + in_hooks.sum::<usize>() + done_triggers {
        0 => 0,
        uses => uses + limits::SPARE_QUEUE,
    }
}
