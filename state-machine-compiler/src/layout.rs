//! What a machine stores beside its state. It has only what its table uses.

use std::ops::Range;

use crate::entry_set::History;
use crate::id_map::IdMap;
use crate::id_set::IdSet;
use crate::index::{EventId, IdVec, StateId, TimerId};
use crate::limits;
use crate::lists::Collect;
use crate::model::{Model, Rule};
use crate::state_set::each;
use crate::syntax::{Entry, Kind};
use crate::transition::Timer;
use crate::tree::{ROOT, Tree};

#[derive(Debug)]
pub struct StorageLayout {
    pub timers: TimerSlots,
    pub histories: Vec<History>,
    /// Each slot holds the active child of one group, for one history. Sorted.
    pub history_slots: Vec<(History, StateId)>,
    pub history_data: Vec<HistoryData>,
    /// The groups that have data, each with the innermost group whose history keeps it.
    pub group_data: IdMap<StateId, Option<StateId>>,
    /// The groups that a rule resumes, in order.
    pub paused: Vec<PausedGroup>,
    /// The states whose inner machine has a `done` rule or can be resumed, in order.
    pub stages: Vec<StateId>,
    /// The events that a rule can defer.
    pub deferrable: IdSet<EventId>,
    /// How many of them can be kept.
    pub deferred: usize,
    /// How many events can wait.
    pub queue: usize,
}

/// Where the time of a group waits until the group is resumed.
#[derive(Debug)]
pub struct PausedGroup {
    pub group: StateId,
    /// The slots of the group and of all inside it.
    pub timers: Range<usize>,
    pub clocks: Range<usize>,
    /// Where the timers, and then the clocks, begin among all that is paused.
    pub first: usize,
}

impl PausedGroup {
    pub fn end(&self) -> usize {
        self.first + self.timers.len() + self.clocks.len()
    }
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
    /// `awaited` are the states that have a `done` rule.
    pub fn new(
        model: &Model,
        timers: &IdVec<TimerId, Timer>,
        awaited: &IdSet<StateId>,
        deferrable: IdSet<EventId>,
    ) -> Self {
        let tree = &model.tree;
        let targets = model
            .rules
            .iter()
            .flat_map(Rule::targets)
            .chain(model.initials.iter().flatten());
        let resumed = targets
            .clone()
            .filter(|target| target.entry == Entry::Resume);
        let resumed: IdSet<StateId> = resumed.map(|target| target.state).collect();
        let is_resumed = |state| resumed.iter().any(|group| tree.contains(group, state));
        let histories = targets.filter_map(History::of).collect_set();
        let histories = histories.into_iter().collect_vec();
        let slots_of = |&history: &History| {
            let inner = each(tree.inside(history.owner))
                .filter(move |&state| history.is_deep && tree[state].kind == Kind::Group);
            [history.owner]
                .into_iter()
                .chain(inner)
                .map(move |group| (history, group))
        };
        let keeper = |group| {
            histories
                .iter()
                .rfind(|it| it.keeps_data_of(tree, group))
                .map(|it| it.owner)
        };
        let with_data = tree.states().filter(|&state| !tree[state].data.is_empty());
        let timers = TimerSlots::new(tree, timers);
        let room = model
            .header
            .room
            .map_or(limits::DEFAULT_DEFERRED, |(room, _)| room);
        Self {
            paused: paused_groups(model, &timers, &resumed),
            timers,
            history_slots: histories.iter().flat_map(slots_of).collect_vec(),
            history_data: history_data(tree, &histories, &resumed),
            group_data: with_data.map(|group| (group, keeper(group))).collect(),
            stages: tree
                .holders()
                .filter(|&it| awaited.contains(it) || is_resumed(it))
                .collect_vec(),
            deferred: if deferrable.is_empty() { 0 } else { room },
            deferrable,
            queue: queue_length(
                model,
                awaited.iter().filter(|&it| !tree[it].is_leaf()).count(),
            ),
            histories,
        }
    }

    /// The position of a group in [`paused`](Self::paused).
    pub fn pause_of(&self, group: StateId) -> Option<usize> {
        self.paused.iter().position(|paused| paused.group == group)
    }

    pub fn stage_of(&self, holder: StateId) -> Option<usize> {
        self.stages.binary_search(&holder).ok()
    }

    /// The positions in [`stages`](Self::stages) of these states.
    pub fn stages_in(&self, states: Range<StateId>) -> Range<usize> {
        positions_in(&self.stages, states)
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

/// Where the states of a range lie in a sorted list.
pub fn positions_in(sorted: &[StateId], states: Range<StateId>) -> Range<usize> {
    let before = |bound| sorted.partition_point(|&state| state < bound);
    before(states.start)..before(states.end)
}

fn paused_groups(model: &Model, timers: &TimerSlots, resumed: &IdSet<StateId>) -> Vec<PausedGroup> {
    let mut paused: Vec<PausedGroup> = Vec::new();
    for group in resumed {
        let below = &timers.below[group];
        paused.push(PausedGroup {
            group,
            timers: below.start - timers.of_state[group].len()..below.end,
            clocks: positions_in(&model.clocks, model.tree.subtree(group)),
            first: paused.last().map_or(0, PausedGroup::end),
        });
    }
    paused
}

fn history_data(tree: &Tree, histories: &[History], resumed: &IdSet<StateId>) -> Vec<HistoryData> {
    let mut slots: Vec<HistoryData> = Vec::new();
    for &leaf in tree.leaves.iter().filter(|&&leaf| tree[leaf].has_data()) {
        let Some(&History { owner, .. }) = histories
            .iter()
            // Only `resume` returns to an inner machine as it was.
            .filter(|history| tree[leaf].inner.is_none() || resumed.contains(history.owner))
            .rfind(|history| history.remembers(tree, leaf))
        else {
            continue;
        };
        let parent = tree[leaf].parent;
        let is_shared = |data: &&mut HistoryData| {
            data.owner == owner
                && tree[data.leaves[0]].parent == parent
                && tree[parent].kind == Kind::Group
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
