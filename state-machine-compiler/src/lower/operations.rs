//! The operations that exit and enter states, in the order of SCXML.

use std::rc::Rc;

use crate::entry_set::{EntrySet, History};
use crate::id_map::IdMap;
use crate::index::{IdVec, StateId};
use crate::layout::{StorageLayout, positions_in};
use crate::lists::Collect;
use crate::model::{Model, Refutability};
use crate::plan::{Operation, Operations, Remembered, Restoration, StateWork, TransitionTable};
use crate::state_set::StateSet;
use crate::syntax::{Kind, Moment};
use crate::transition::{Effect, Transition, Trigger};
use crate::tree::{ROOT, Tree};

/// A longer list of operations on entered states is left to the domain, to keep each rule small.
const LISTED_ENTRIES: usize = 8;

pub fn finals(model: &Model, table: &TransitionTable) -> IdMap<StateId, Vec<Vec<StateId>>> {
    fn needed(tree: &Tree, state: StateId) -> Vec<Vec<StateId>> {
        let children = tree[state].children.iter().copied();
        match tree[state].kind {
            Kind::Group => vec![
                children
                    .filter(|&child| tree[child].kind == Kind::Final)
                    .collect_vec(),
            ],
            Kind::Parallel => children
                .flat_map(|region| needed(tree, region))
                .collect_vec(),
            Kind::Leaf | Kind::Final => vec![vec![state]],
        }
    }
    let groups = table.triggers.iter().filter_map(|trigger| match *trigger {
        Trigger::Done(group) if !model.tree[group].is_leaf() => {
            Some((group, needed(&model.tree, group)))
        }
        _ => None,
    });
    groups.collect()
}

pub fn state_work(
    model: &Model,
    table: &TransitionTable,
    layout: &StorageLayout,
    finals: &IdMap<StateId, Vec<Vec<StateId>>>,
) -> StateWork {
    let tree = &model.tree;
    let [mut enter, mut exit, mut update] = Moment::ALL.map(|moment| hooks(model, moment));
    for state in tree.states() {
        let slots = layout.history_slots_of(state);
        if !slots.is_empty() {
            exit[state].insert(0, Operation::RecordHistory(slots));
        }
        if let Some(pause) = layout.pause_of(state) {
            exit[state].insert(0, Operation::PauseTime(pause));
            enter[state].insert(0, Operation::ForgetPause(pause));
        }
        // After the hooks, so that one of them can choose the delay.
        let timers = layout.timers.of_state[state]
            .iter()
            .filter(|&&timer| table.timers[timer].nanos().is_none());
        enter[state].extend(timers.map(|&timer| Operation::EvaluateDelay(timer)));
        if tree[state].inner.is_some() {
            enter[state].push(Operation::DriveInner(Moment::Enter, state));
            exit[state].insert(0, Operation::DriveInner(Moment::Exit, state));
            update[state].push(Operation::DriveInner(Moment::Update, state));
        }
        if tree[state].kind == Kind::Final {
            let parent = tree[state].parent;
            let parallels = tree
                .upward(parent)
                .skip(1)
                .take_while(|&around| tree[around].kind == Kind::Parallel);
            let groups = [parent]
                .into_iter()
                .chain(parallels)
                .filter(|group| finals.contains_key(*group));
            // Regions that finish together each come here, and only the last should count.
            enter[state].extend(groups.map(|group| Operation::QueueDone {
                group,
                replaces: tree[group].kind == Kind::Parallel,
            }));
        }
    }
    // History has taken the data that it wanted by the time its group is entered.
    for (slot, data) in layout.history_data.iter().enumerate() {
        enter[data.owner].insert(0, Operation::DropHistoryData(slot));
    }
    for (group, &keeper) in &layout.group_data {
        if let Some(owner) = keeper {
            enter[owner].insert(0, Operation::DropKeptGroupData(group));
        }
    }
    let own = [enter, exit, update];
    StateWork {
        inside: Moment::ALL.map(|moment| descent(tree, moment, &own[moment as usize])),
        own,
    }
}

fn hooks(model: &Model, moment: Moment) -> IdVec<StateId, Vec<Operation>> {
    let mut operations = model.tree.nodes.map(|_| Vec::new());
    for (id, hook) in model
        .hooks
        .with_ids()
        .filter(|(_, hook)| hook.moment == moment)
    {
        for &pattern in &hook.states {
            let named = model.patterns[pattern].state;
            for &state in if named.is_some() {
                named.as_slice()
            } else {
                &model.tree.leaves
            } {
                match operations[state].last_mut() {
                    Some(Operation::RunHook(last, patterns)) if *last == id => {
                        let may_all_fail = patterns.iter().all(|&known| {
                            model.patterns[known].refutability != Refutability::Irrefutable
                        });
                        patterns.extend(may_all_fail.then_some(pattern));
                    }
                    _ => operations[state].push(Operation::RunHook(id, vec![pattern])),
                }
            }
        }
    }
    operations
}

/// Outside in and first to last, but the other way round on exit.
fn descent(
    tree: &Tree,
    moment: Moment,
    own: &IdVec<StateId, Vec<Operation>>,
) -> IdVec<StateId, Vec<Operation>> {
    let mut inside: IdVec<StateId, Vec<Operation>> = tree.nodes.map(|_| Vec::new());
    for state in tree
        .nodes
        .ids()
        .rev()
        .filter(|&state| !tree[state].is_leaf())
    {
        let mut visits = Vec::new();
        for &child in &tree[state].children {
            let mut visit = Vec::new();
            visit.extend((!own[child].is_empty()).then_some(Operation::Work(moment, child)));
            visit.extend(
                (!inside[child].is_empty()).then_some(Operation::WorkInside(moment, child)),
            );
            visits.extend((!visit.is_empty()).then_some((child, visit)));
        }
        if moment == Moment::Exit {
            visits.reverse();
            for (_, visit) in &mut visits {
                visit.reverse();
            }
        }
        inside[state] = if tree[state].kind == Kind::Parallel || visits.is_empty() {
            visits
                .into_iter()
                .flat_map(|(_, visit)| visit)
                .collect_vec()
        } else {
            vec![Operation::ForActive(visits)]
        };
    }
    inside
}

#[derive(Debug)]
pub struct Lowering<'a> {
    pub model: &'a Model,
    pub layout: &'a StorageLayout,
    pub work: &'a StateWork,
}

impl Lowering<'_> {
    pub fn transition(&self, transition: &Transition, live: &StateSet) -> Operations {
        let Effect::Go(entry_set) = &transition.effect else {
            return Operations::default();
        };
        let Self {
            model,
            layout,
            work,
        } = *self;
        let domain = entry_set.state;
        // History, or the caller's value in an open machine, may hold any states.
        let is_known = !entry_set.uses_history() && !model.is_open;
        let listed = |for_state: &dyn Fn(StateId) -> Vec<Operation>,
                      otherwise: Option<Operation>| {
            let listed = (otherwise.is_some() && is_known)
                .then(|| entry_set.entered().flat_map(for_state).collect_vec());
            listed
                .filter(|listed| listed.len() <= LISTED_ENTRIES)
                .unwrap_or_else(|| otherwise.into_iter().collect_vec())
        };

        let timers = layout.timers.below[domain].clone();
        let inside = model.tree.inside(domain);
        let clocks = positions_in(&model.clocks, inside.clone());
        let stages = layout.stages_in(inside.clone());
        let has_group_data = layout.group_data.has_key_in(&inside);
        // The rule's body runs as part of the first, and still sees the data.
        let mut changes = vec![Operation::SetState(Rc::clone(entry_set))];
        changes.extend(has_group_data.then_some(Operation::LeaveGroupData(domain)));
        changes.extend(
            entry_set
                .uses_history()
                .then(|| Operation::RestoreHistory(Rc::clone(entry_set))),
        );
        changes.extend((!clocks.is_empty()).then_some(Operation::ResetClocks(clocks)));
        // Timers start with their states, so that a panic in a hook cannot lose one.
        if !timers.is_empty() {
            changes.push(Operation::StopTimers(timers));
            let starts = |state| {
                layout.timers.of_state[state]
                    .iter()
                    .map(|&timer| Operation::StartTimer(timer))
                    .collect_vec()
            };
            changes.extend(listed(&starts, Some(Operation::StartTimersInside(domain))));
        }

        changes.extend((!stages.is_empty()).then_some(Operation::ResetStages(stages)));
        if !layout.paused.is_empty() {
            let resumed = entry_set.parts().into_iter().filter(|part| part.resumes);
            changes.extend(
                resumed
                    .filter_map(|part| layout.pause_of(part.state))
                    .map(Operation::ResumeTime),
            );
        }
        changes.extend(has_group_data.then(|| Operation::EnterGroupData(Rc::clone(entry_set))));

        // With regions, the transitions of one domain share their exits and entries.
        let entries = work.below(Moment::Enter, domain);
        if model.tree.has_regions() {
            return Operations {
                exits: work.below(Moment::Exit, domain).into_iter().collect_vec(),
                changes,
                entries: entries.into_iter().collect_vec(),
            };
        }
        let entries = listed(
            &|state| work.at(Moment::Enter, state).into_iter().collect_vec(),
            entries,
        );
        Operations {
            exits: self.exits(transition, live, domain),
            changes,
            entries,
        }
    }

    fn exits(&self, transition: &Transition, live: &StateSet, domain: StateId) -> Vec<Operation> {
        let tree = &self.model.tree;
        if self.work.below(Moment::Exit, domain).is_none() {
            return Vec::new();
        }
        let mut leaves = tree.leaves_of(live);
        let known = match (leaves.next(), leaves.next()) {
            (Some(only), None) => only,
            _ if transition.from == ROOT => domain,
            _ => transition.from,
        };
        let outward = tree.upward(known).take_while(|&state| state != domain);
        self.work
            .below(Moment::Exit, known)
            .into_iter()
            .chain(outward.filter_map(|state| self.work.at(Moment::Exit, state)))
            .collect_vec()
    }

    pub fn restoration(&self, history: History) -> Restoration {
        let value = self.remembered(history, history.owner);
        let children: Vec<&Remembered> = match &value {
            Remembered::Child { children, .. } => {
                children.iter().map(|(_, child)| child).collect_vec()
            }
            Remembered::Parallel(_, regions) => regions.iter().collect_vec(),
            Remembered::Afresh(_) | Remembered::Leaf { .. } | Remembered::Holder { .. } => {
                Vec::new()
            }
        };
        let afresh = children.into_iter().filter_map(|child| match child {
            Remembered::Afresh(entry_set) => Some(Rc::clone(entry_set)),
            _ => None,
        });
        Restoration {
            slot: self.layout.history_slot(history, history.owner),
            afresh: afresh.collect_vec(),
            value,
        }
    }

    fn remembered(&self, history: History, state: StateId) -> Remembered {
        let tree = &self.model.tree;
        let is_remembered = if tree[state].is_leaf() {
            history.remembers(tree, state)
        } else {
            history.is_deep || state == history.owner
        };
        let children = tree[state]
            .children
            .iter()
            .map(|&child| (child, self.remembered(history, child)));
        match tree[state].kind {
            _ if !is_remembered => {
                Remembered::Afresh(Rc::new(EntrySet::new(self.model, state, &[])))
            }
            Kind::Group => Remembered::Child {
                slot: self.layout.history_slot(history, state),
                children: children.collect_vec(),
            },
            Kind::Parallel => {
                Remembered::Parallel(state, children.map(|(_, region)| region).collect_vec())
            }
            Kind::Leaf if tree[state].inner.is_some() => Remembered::Holder {
                state,
                data_slot: self.layout.data_slot(state),
            },
            Kind::Leaf | Kind::Final => Remembered::Leaf {
                state,
                data_slot: self.layout.data_slot(state),
            },
        }
    }
}
