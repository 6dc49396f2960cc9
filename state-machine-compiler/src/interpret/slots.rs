//! Where a configuration keeps each thing.

use super::program::Order;

use super::program::{Expr, Operator, SlotInfo, number};
use crate::id_map::IdMap;
use crate::index::{IdVec, RegionId, Slot, StateId, TimerId, TransitionId, VarId};
use crate::lists::Collect;
use crate::model::{Condition, Operand, Refutability, Term};
use crate::plan::Plan;
use crate::syntax::{ClaimKind, Kind};
use crate::transition::Trigger;
use crate::tree::{ROOT, Tree};

#[derive(Debug)]
pub struct Slots<'a> {
    plan: &'a Plan,
    tree: &'a Tree,
    /// The position of the region's active variant, counted from 1. 0 if the region is not active.
    pub regions: IdVec<RegionId, Slot>,
    /// For each history slot, the position of the remembered child, counted from 1.
    pub history: Vec<Slot>,
    /// For each timer slot of the machine, whether its timer has fired.
    pub spent: Vec<Option<Slot>>,
    /// Whether the timer's state can stay active once it has fired.
    can_be_spent: IdVec<TimerId, bool>,
    /// For each paused group, the flags of `spent` in it, each with its copy from the pause.
    pub paused: Vec<Vec<(Slot, Slot)>>,
    /// For each stage of the layout, whether its `done` has come, if its state can outlast that.
    pub inner_done: Vec<Option<Slot>>,
    /// The deferred events, if they are tracked.
    pub deferred: Vec<Slot>,
    pub vars: IdVec<VarId, Slot>,
    /// Whether a state that a claim speaks of has ever been active.
    pub passed: IdMap<StateId, Slot>,
    pub queue_length: Slot,
    /// The waiting signals, counted from 1.
    pub queue: Vec<Slot>,
}

/// Whether a state can be active again, without a fresh start, after one of these had its turn.
fn outlasts(plan: &Plan, state: StateId, ids: &[TransitionId]) -> bool {
    ids.iter().map(|&id| plan.transition(id)).any(|it| {
        plan.trusting(Refutability::Binding).is_conditional(it)
            || plan.model.rules[it.rule].attempt.is_some()
            || it.domain().is_none_or(|domain| domain == state)
            || plan.paused_by(it, state).is_some()
    })
}

impl<'a> Slots<'a> {
    /// `signals` is how many different things can wait in the queue, and `queue` how many at once.
    pub fn new(
        plan: &'a Plan,
        watches_claims: bool,
        signals: usize,
        queue: usize,
        tracks_deferred: bool,
    ) -> (Self, IdVec<Slot, SlotInfo>) {
        let Plan {
            model,
            table,
            layout,
            ..
        } = plan;
        let tree = &model.tree;
        let mut all: IdVec<Slot, SlotInfo> = IdVec::default();
        let mut add = |max: usize, near: Option<StateId>| {
            let order = Order {
                region: near.map_or(usize::MAX, |state| tree[state].region.0),
                follows_vars: true,
                position: all.len(),
            };
            all.push(SlotInfo {
                min: 0,
                max: number(max),
                first: 0,
                input: None,
                order,
            })
        };
        let regions = tree
            .regions
            .map(|region| add(region.variants.len(), Some(region.owner)));
        let history = layout
            .history_slots
            .iter()
            .map(|&(_, group)| add(tree[group].children.len(), Some(group)))
            .collect_vec();

        let mut can_be_spent = table.timers.map(|_| false);
        let mut spent = vec![None; layout.timers.count()];
        let mut inner_done = vec![None; layout.stages.len()];
        for (trigger, ids) in table.triggers.iter().zip(table.on.iter()) {
            match *trigger {
                Trigger::Timer(timer) if outlasts(plan, table.timers[timer].state, ids) => {
                    can_be_spent[timer] = true;
                    let state = table.timers[timer].state;
                    spent[layout.timers.slot[timer]].get_or_insert_with(|| add(1, Some(state)));
                }
                Trigger::Done(state) if outlasts(plan, state, ids) => {
                    if let Some(stage) = layout.stage_of(state) {
                        inner_done[stage] = Some(add(1, Some(state)));
                    }
                }
                _ => {}
            }
        }
        let copies = layout.paused.iter().map(|paused| {
            let flags = spent[paused.timers.clone()].iter().flatten();
            flags
                .map(|&flag| (flag, add(1, Some(paused.group))))
                .collect_vec()
        });
        let copies = copies.collect_vec();
        let cells = (0..layout.deferred).filter(|_| tracks_deferred);
        let deferred = cells
            .map(|_| add(2 * layout.deferrable.len(), None))
            .collect_vec();
        let mut passed = IdMap::new();
        for claim in model.claims.iter().filter(|_| watches_claims) {
            if let ClaimKind::NeverAfter { earlier, .. } | ClaimKind::OnlyAfter { earlier, .. } =
                claim.kind
            {
                passed.get_or_insert_with(earlier, || add(1, Some(earlier)));
            }
        }
        let queue_length = add(queue, None);
        let queue = (0..queue).map(|_| add(signals, None)).collect_vec();
        let vars = model.vars.map(|var| {
            all.push(SlotInfo {
                min: var.min,
                max: var.max,
                first: var.first,
                input: None,
                order: Order::UNPLACED,
            })
        });
        (
            Self {
                plan,
                tree,
                regions,
                history,
                spent,
                can_be_spent,
                paused: copies,
                inner_done,
                deferred,
                vars,
                passed,
                queue_length,
                queue,
            },
            all,
        )
    }

    /// What a region's slot holds while this leaf or parallel state is active.
    pub fn position(&self, variant: StateId) -> i64 {
        let variants = &self.tree.regions[self.tree[variant].region].variants;
        number(variants.partition_point(|known| known.0 <= variant.0))
    }

    pub fn is_active(&self, state: StateId) -> Expr {
        let node = &self.tree[state];
        // A region is active with its parent. Asking that keeps it out of the slices that do not need it.
        if state == ROOT {
            return Expr::TRUE;
        } else if self.tree[node.parent].kind == Kind::Parallel {
            return self.is_active(node.parent);
        }
        let variants = self.tree.variants_in(state);
        let first = self.position(variants[0]);
        Expr::Within(
            self.regions[node.region],
            first,
            first + number(variants.len() - 1),
        )
    }

    pub fn is_finished(&self) -> Expr {
        let finals = self.tree[ROOT]
            .children
            .iter()
            .filter(|&&state| self.tree.is_top_final(state));
        Expr::any(finals.map(|&state| self.is_active(state)))
    }

    pub fn is_queue_empty(&self) -> Expr {
        if self.queue.is_empty() {
            Expr::TRUE
        } else {
            Expr::is(self.queue_length, 0)
        }
    }

    pub fn spent_flag(&self, timer: TimerId) -> Option<Slot> {
        self.spent[self.plan.layout.timers.slot[timer]].filter(|_| self.can_be_spent[timer])
    }

    pub fn is_running(&self, timer: TimerId) -> Expr {
        let is_unspent = self.spent_flag(timer).map(|flag| Expr::is(flag, 0));
        Expr::all(
            [self.is_active(self.plan.table.timers[timer].state)]
                .into_iter()
                .chain(is_unspent),
        )
    }

    /// The leaf or parallel state that a region holds.
    pub fn variant(&self, configuration: &[i64], region: RegionId) -> Option<StateId> {
        let position = usize::try_from(configuration[self.regions[region].0] - 1).ok()?;
        Some(self.tree.regions[region].variants[position])
    }

    pub fn leaves(&self, configuration: &[i64]) -> impl Iterator<Item = StateId> {
        let variants = self
            .tree
            .regions
            .ids()
            .filter_map(|region| self.variant(configuration, region));
        variants.filter(|&variant| self.tree[variant].is_leaf())
    }

    pub fn holds(&self, configuration: &[i64], state: StateId) -> bool {
        self.variant(configuration, self.tree[state].region)
            .is_some_and(|variant| self.tree.contains(state, variant))
    }

    /// Each opaque part takes whichever value moves the whole towards `wanted`. So the whole is
    /// `wanted`, unless the other parts decide it.
    pub fn condition(&self, condition: &Condition, wanted: &Expr) -> Expr {
        match condition {
            Condition::Opaque(_) | Condition::Let(_) => wanted.clone(),
            Condition::Literal(value) => Expr::Number((*value).into()),
            Condition::Var(var) => Expr::is(self.vars[*var], 1),
            Condition::IsIn(query) => self.is_active(query.state),
            Condition::Not(inside) => self.condition(inside, &wanted.clone().negated()).negated(),
            Condition::All(parts) => {
                Expr::all(parts.iter().map(|part| self.condition(part, wanted)))
            }
            Condition::Any(parts) => {
                Expr::any(parts.iter().map(|part| self.condition(part, wanted)))
            }
            Condition::Compare(left, comparison, right) => self
                .term(left, wanted)
                .with(Operator::Compare(*comparison), self.term(right, wanted)),
        }
    }

    /// A sum with an opaque operand is just `wanted`.
    pub fn term(&self, term: &Term, wanted: &Expr) -> Expr {
        let summands = match term {
            Term::Condition(condition) => return self.condition(condition, wanted),
            Term::Sum(summands) => summands,
        };
        let sum = summands.iter().try_fold(Expr::Number(0), |sum, summand| {
            let operand = match summand.operand {
                Operand::Number(number) => Expr::Number(number),
                Operand::Var(var) => Expr::Slot(self.vars[var]),
                Operand::Opaque(_) => return None,
            };
            Some(sum.with(
                if summand.is_negated {
                    Operator::Subtract
                } else {
                    Operator::Add
                },
                operand,
            ))
        });
        sum.unwrap_or_else(|| wanted.clone())
    }
}
