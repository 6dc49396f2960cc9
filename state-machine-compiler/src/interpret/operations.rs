//! What each operation of a plan does to a configuration.

use super::program::{
    Expr, Input, Instruction, Mark, Operator, Signal, first_of, number, set, when,
};
use super::translator::{Knowledge, Translator};
use crate::entry_set::EntrySet;
use crate::index::{AssignmentId, StateId};
use crate::lists::Collect;
use crate::model::{Body, Comparison};
use crate::plan::{Operation, Remembered};
use crate::syntax::{Kind, Moment};

impl Translator<'_> {
    pub fn operations(&mut self, operations: &[Operation]) -> Vec<Instruction> {
        operations
            .iter()
            .flat_map(|operation| self.operation(operation))
            .collect_vec()
    }

    fn operation(&mut self, operation: &Operation) -> Vec<Instruction> {
        let plan = self.plan;
        match operation {
            Operation::Work(moment, state) => self.state_work(*moment, false, *state),
            Operation::WorkInside(moment, state) => self.state_work(*moment, true, *state),
            Operation::ForActive(children) => {
                let blocks = children
                    .iter()
                    .map(|(child, operations)| (*child, self.operations(operations)))
                    .collect_vec();
                first_of(
                    blocks
                        .into_iter()
                        .filter(|(_, block)| !block.is_empty())
                        .map(|(child, block)| (self.slots.is_active(child), block)),
                )
            }
            Operation::RunHook(hook, patterns) => {
                let matches = Expr::any(patterns.iter().map(|&pattern| self.matches(pattern)));
                when(matches, self.body(&plan.model.hooks[*hook].body))
            }
            Operation::RecordHistory(slots) => slots
                .clone()
                .flat_map(|slot| self.record(slot))
                .collect_vec(),
            Operation::SetState(entry_set) => {
                [self.vacate(entry_set.state), self.place(entry_set)].concat()
            }
            Operation::RestoreHistory(entry_set) => self.restore(entry_set),
            Operation::StopTimers(slots) => {
                let flags = self.slots.spent[slots.clone()]
                    .iter()
                    .flatten()
                    .map(|&flag| set(flag, 0));
                flags
                    .chain([Instruction::Mark(Mark::TimersReset(slots.clone()))])
                    .collect_vec()
            }
            Operation::QueueDone { group, replaces } => {
                let regions = plan.finals[*group].iter().map(|finals| {
                    Expr::any(finals.iter().map(|&state| self.slots.is_active(state)))
                });
                let is_done = Expr::all(regions);
                let removal = if *replaces {
                    self.remove(Signal::Done(*group))
                } else {
                    Vec::new()
                };
                when(is_done, [removal, self.push(Signal::Done(*group))].concat())
            }
            Operation::ResetStages(stages) => {
                let flags = self.slots.inner_done[stages.clone()].iter().flatten();
                flags.map(|&flag| set(flag, 0)).collect_vec()
            }
            Operation::PauseTime(pause) => {
                let flags = self.slots.paused[*pause].iter();
                flags
                    .map(|&(flag, copy)| Instruction::Assign(copy, Expr::Slot(flag)))
                    .collect_vec()
            }
            Operation::ResumeTime(pause) => {
                let flags = self.slots.paused[*pause].iter();
                let flags = flags.map(|&(flag, copy)| Instruction::Assign(flag, Expr::Slot(copy)));
                when(Expr::is(self.resumed[*pause], 1), flags.collect_vec())
            }
            Operation::ForgetPause(pause) => {
                let flags = self.slots.paused[*pause].iter();
                flags.map(|&(_, copy)| set(copy, 0)).collect_vec()
            }
            // A configuration holds no data, no inner machine and no time. A timer runs while its state is active and it is not spent.
            Operation::DropHistoryData(_)
            | Operation::ResetClocks(_)
            | Operation::StartTimer(_)
            | Operation::StartTimersInside(_)
            | Operation::EvaluateDelay(_)
            | Operation::DriveInner(..)
            | Operation::LeaveGroupData(_)
            | Operation::EnterGroupData(_)
            | Operation::DropKeptGroupData(_) => Vec::new(),
        }
    }

    fn state_work(&mut self, moment: Moment, is_inside: bool, state: StateId) -> Vec<Instruction> {
        let key = (moment as usize, is_inside, state);
        if let Some(known) = self.work.get(&key) {
            return known.clone();
        }
        let lists = if is_inside {
            &self.plan.work.inside
        } else {
            &self.plan.work.own
        };
        let outer = std::mem::replace(&mut self.near, state);
        let block = self.operations(&lists[moment as usize][state]);
        self.near = outer;
        self.work.insert(key, block.clone());
        block
    }

    pub fn body(&mut self, body: &Body) -> Vec<Instruction> {
        let mut block = body
            .assignments
            .iter()
            .flat_map(|&id| self.assignment(id))
            .collect_vec();
        block.extend(
            body.raises
                .iter()
                .flat_map(|&(event, _)| self.push(Signal::Event(event))),
        );
        block
    }

    fn assignment(&mut self, id: AssignmentId) -> Vec<Instruction> {
        let assignment = &self.plan.model.assignments[id];
        let var = &self.plan.model.vars[assignment.var];
        if self.knowledge == Knowledge::WorkedOut
            && !var.is_bool()
            && !assignment.value.is_worked_out()
        {
            return vec![Instruction::Abort];
        }
        let slot = self.slots.vars[assignment.var];
        let given = Expr::Slot(self.input(Input::Value(id), var.min, var.max));
        let value = self.slots.term(&assignment.value, &given);
        self.place_vars(&Expr::Slot(slot));
        self.place_vars(&value);
        let clamped = value
            .clone()
            .with(Operator::Max, Expr::Number(var.min))
            .with(Operator::Min, Expr::Number(var.max));
        let is_clamped = value.with(Operator::Compare(Comparison::NotEqual), clamped.clone());
        let mut block = when(is_clamped, vec![Instruction::Mark(Mark::Clamped(id))]);
        block.push(Instruction::Assign(slot, clamped));
        block
    }

    fn record(&self, slot: usize) -> Vec<Instruction> {
        let (_, group) = self.plan.layout.history_slots[slot];
        let slot = self.slots.history[slot];
        let children = self.tree[group]
            .children
            .iter()
            .zip(1..)
            .map(|(&child, position)| (self.slots.is_active(child), vec![set(slot, position)]));
        first_of(children.chain([(Expr::TRUE, vec![set(slot, 0)])]))
    }

    fn vacate(&self, state: StateId) -> Vec<Instruction> {
        self.tree
            .regions_below(state)
            .map(|region| set(self.slots.regions[region], 0))
            .collect_vec()
    }

    fn activate(&self, variant: StateId) -> Instruction {
        set(
            self.slots.regions[self.tree[variant].region],
            self.slots.position(variant),
        )
    }

    pub fn place(&self, entry_set: &EntrySet) -> Vec<Instruction> {
        let states = entry_set.parts().into_iter().map(|part| part.state);
        // A parallel domain is active already, and writing it would tie its region to this step.
        let variants = states.filter(|&state| {
            self.tree[state].kind != Kind::Group
                && (state != entry_set.state || self.tree[state].is_leaf())
        });
        variants.map(|variant| self.activate(variant)).collect_vec()
    }

    fn restore(&self, entry_set: &EntrySet) -> Vec<Instruction> {
        let histories = entry_set.restores.iter().map(|history| {
            let restoration = &self.plan.restorations[history];
            let has_record = Expr::is(self.slots.history[restoration.slot], 0).negated();
            let pause = self
                .plan
                .layout
                .pause_of(history.owner)
                .filter(|_| entry_set.resumes);
            let notes = pause.map(|pause| {
                vec![
                    set(self.resumed[pause], 1),
                    Instruction::Mark(Mark::TimersResumed(pause)),
                ]
            });
            (
                has_record,
                [
                    notes.unwrap_or_default(),
                    self.vacate(history.owner),
                    self.remembered(&restoration.value),
                ]
                .concat(),
            )
        });
        first_of(
            histories.chain([(
                Expr::TRUE,
                entry_set
                    .inside
                    .iter()
                    .flat_map(|inner| self.restore(inner))
                    .collect_vec(),
            )]),
        )
    }

    fn remembered(&self, remembered: &Remembered) -> Vec<Instruction> {
        match remembered {
            Remembered::Afresh(entry_set) => {
                let own = (self.tree[entry_set.state].kind == Kind::Parallel)
                    .then(|| self.activate(entry_set.state));
                own.into_iter()
                    .chain(self.place(entry_set))
                    .chain(self.restore(entry_set))
                    .collect_vec()
            }
            Remembered::Child { slot, children } => {
                first_of(children.iter().zip(1..).map(|((_, child), position)| {
                    (
                        Expr::is(self.slots.history[*slot], position),
                        self.remembered(child),
                    )
                }))
            }
            Remembered::Parallel(state, regions) => [self.activate(*state)]
                .into_iter()
                .chain(regions.iter().flat_map(|region| self.remembered(region)))
                .collect_vec(),
            Remembered::Leaf { state, .. } | Remembered::Holder { state, .. } => {
                vec![self.activate(*state)]
            }
        }
    }

    /// What a cell of the queue holds for a signal.
    pub fn code(&self, signal: Signal) -> i64 {
        number(self.signals.partition_point(|&known| known <= signal))
    }

    fn push(&mut self, signal: Signal) -> Vec<Instruction> {
        if let Some(known) = self.pushes.get(&signal) {
            return known.clone();
        }
        let length = self.slots.queue_length;
        let cells = self.slots.queue.iter().zip(0..).map(|(&cell, at)| {
            (
                Expr::is(length, at),
                vec![set(cell, self.code(signal)), set(length, at + 1)],
            )
        });
        let full = (
            Expr::TRUE,
            vec![Instruction::Mark(Mark::QueueFull), Instruction::Abort],
        );
        // In a block of its own, which all its uses share.
        let block = vec![Instruction::Branch(vec![(
            Expr::TRUE,
            first_of(cells.chain([full])).into(),
        )])];
        self.pushes.insert(signal, block.clone());
        block
    }

    /// Takes the first such signal out of the queue, if it is there.
    pub fn remove(&mut self, signal: Signal) -> Vec<Instruction> {
        let is_found = self.scratch();
        let length = self.slots.queue_length;
        let mut block = vec![set(is_found, 0)];
        for (at, &cell) in self.slots.queue.iter().enumerate() {
            let next = self
                .slots
                .queue
                .get(at + 1)
                .map_or(Expr::Number(0), |&next| Expr::Slot(next));
            let moves_up = Expr::any([Expr::is(is_found, 1), Expr::is(cell, self.code(signal))]);
            block.extend(when(
                moves_up,
                vec![set(is_found, 1), Instruction::Assign(cell, next)],
            ));
        }
        block.push(Instruction::Assign(
            length,
            Expr::Slot(length).with(Operator::Subtract, Expr::Slot(is_found)),
        ));
        block
    }
}
