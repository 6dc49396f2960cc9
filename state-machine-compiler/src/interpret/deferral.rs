//! The events that `defer` keeps.
//!
//! Most charts need none of this. A kept event is sent anew at a moment when the game could have
//! sent it too, so the runs are the same without it, as long as the game can choose what is kept.
//! That fails once the table raises an event that it may defer, and then each one is tracked.
//!
//! A cell holds 0, or an event's position among those that can be deferred, counted from 1. The
//! number of such events is added while the event is due to be sent anew.

use super::program::{Cause, Expr, Instruction, Operator, abort_if, first_of, number, set, when};
use super::translator::Translator;
use crate::index::{EventId, Slot};
use crate::lists::Collect;

impl Translator<'_> {
    fn kinds(&self) -> i64 {
        number(self.plan.layout.deferrable.len())
    }

    pub fn is_due(&self, cell: Slot) -> Expr {
        Expr::Within(cell, self.kinds() + 1, 2 * self.kinds())
    }

    /// After a change of state, every kept event is due.
    pub fn recall(&self) -> Vec<Instruction> {
        let recall = |&cell: &Slot| {
            let due = Expr::Slot(cell).with(Operator::Add, Expr::Number(self.kinds()));
            when(
                Expr::Within(cell, 1, self.kinds()),
                vec![Instruction::Assign(cell, due)],
            )
        };
        self.slots.deferred.iter().flat_map(recall).collect_vec()
    }

    /// The event's number in a cell, and whether the round that has just run defers it.
    fn deferral(&self, event: EventId) -> Option<(i64, Expr)> {
        let picked = self.picked?;
        let position = self
            .plan
            .layout
            .deferrable
            .iter()
            .position(|it| it == event)?;
        let is_kept = Expr::all([Expr::is(picked.defers, 1), Expr::is(picked.fires, 0)]);
        Some((number(position + 1), is_kept))
    }

    /// Follows the round of an event. With no room left, the event is dropped.
    pub fn keep(&self, event: EventId) -> Vec<Instruction> {
        let Some((code, is_kept)) = self.deferral(event) else {
            return Vec::new();
        };
        let cells = self.slots.deferred.iter();
        when(
            is_kept,
            first_of(cells.map(|&cell| (Expr::is(cell, 0), vec![set(cell, code)]))),
        )
    }

    /// The step that sends the event anew, if it is the first that is due.
    pub fn resent(
        &mut self,
        event: EventId,
        round: &[Instruction],
    ) -> Option<(Cause, Vec<Instruction>)> {
        let (code, is_kept) = self.deferral(event)?;
        let place = self.scratch();
        let cells = self.slots.deferred.iter().copied().zip(0..);
        let firsts = cells.clone().map(|(cell, at)| {
            let mut block = abort_if(Expr::is(cell, code + self.kinds()).negated());
            block.push(set(place, at));
            (self.is_due(cell), block)
        });
        let find = first_of(firsts.chain([(Expr::TRUE, vec![Instruction::Abort])]));

        let put_back = cells
            .clone()
            .map(|(cell, at)| (Expr::is(place, at), vec![set(cell, code)]));
        let nexts = self
            .slots
            .deferred
            .iter()
            .skip(1)
            .map(|&next| Expr::Slot(next));
        let remove = cells
            .zip(nexts.chain([Expr::Number(0)]))
            .flat_map(|((cell, at), next)| {
                when(
                    Expr::Within(place, 0, at),
                    vec![Instruction::Assign(cell, next)],
                )
            });
        let end = first_of([
            (is_kept, first_of(put_back)),
            (Expr::TRUE, remove.collect_vec()),
        ]);
        Some((
            Cause::Resent(event),
            [&self.wait_for_queue(), &find, round, &end].concat(),
        ))
    }
}
