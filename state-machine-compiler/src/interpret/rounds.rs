//! One round: the leaves pick, conflicts are settled, and the transitions run.

use std::ops::Range;

use super::program::{Expr, Instruction, Mark, first_of, set, when};
use super::translator::{Knowledge, Translator};
use crate::id_map::IdMap;
use crate::index::{RegionId, RuleId, Slot, StateId, TransitionId, TriggerId};
use crate::lists::Collect;
use crate::state_set::{Segments, StateSet};
use crate::syntax::ClaimKind;
use crate::tree::{ROOT_REGION, within};

/// For each region, ranges of its slot and the candidates that are tried there.
type Choices<'c> = IdMap<RegionId, Vec<(Expr, &'c [TransitionId])>>;

impl Translator<'_> {
    fn candidates(&self, trigger: TriggerId) -> Segments<Vec<TransitionId>> {
        Segments::listing(
            &self
                .plan
                .tried(trigger)
                .map(|id| (id, &self.plan.dispatch.live[id]))
                .collect_vec(),
        )
    }

    fn choices<'c>(&self, candidates: &'c Segments<Vec<TransitionId>>) -> Choices<'c> {
        let mut choices = Choices::new();
        for (leaves, ids) in candidates
            .overlapping(self.tree.subtree(crate::tree::ROOT))
            .filter(|(_, ids)| !ids.is_empty())
        {
            self.cover(ROOT_REGION, &leaves, &mut |region, is_active| {
                choices
                    .get_or_insert_with(region, Vec::new)
                    .push((is_active, ids));
            });
        }
        choices
    }

    /// Finds the tests for a range of leaves being active. A parallel state that is all in the range counts as one leaf.
    fn cover(
        &self,
        region: RegionId,
        leaves: &Range<StateId>,
        visit: &mut dyn FnMut(RegionId, Expr),
    ) {
        let tree = self.tree;
        let variants = &tree.regions[region].variants;
        let mut whole = within(variants, leaves);
        let before =
            variants[..variants.partition_point(|variant| variant.0 < leaves.start.0)].last();
        let mut partial = before
            .into_iter()
            .copied()
            .filter(|&variant| leaves.start < tree[variant].end)
            .collect_vec();
        if let [rest @ .., last] = whole
            && leaves.end < tree[*last].end
        {
            partial.push(*last);
            whole = rest;
        }
        if whole.len() == variants.len() {
            visit(region, self.slots.is_active(tree.regions[region].owner));
        } else if let Some((&first, &last)) = whole.first().zip(whole.last()) {
            visit(
                region,
                Expr::Within(
                    self.slots.regions[region],
                    self.slots.position(first),
                    self.slots.position(last),
                ),
            );
        }
        for &inner in partial
            .iter()
            .flat_map(|&parallel| &tree[parallel].children)
        {
            if inner < leaves.end && leaves.start < tree[inner].end {
                self.cover(tree[inner].region, leaves, visit);
            }
        }
    }

    pub fn is_any_active(&self, leaves: &StateSet) -> Expr {
        let mut tests = Vec::new();
        for range in leaves.ranges() {
            self.cover(ROOT_REGION, range, &mut |_, is_active| {
                tests.push(is_active);
            });
        }
        Expr::any(tests)
    }

    /// Lets each region pick, and runs `picked` for what it picks, unless that ignores.
    fn pick(
        &mut self,
        choices: &Choices,
        picked: &mut dyn FnMut(&mut Self, TransitionId) -> Vec<Instruction>,
    ) -> Vec<Instruction> {
        let mut block = Vec::new();
        let mut known: IdMap<TransitionId, (Expr, Vec<Instruction>)> = IdMap::new();
        for (region, ranges) in choices {
            self.near = self.tree.regions[region].owner;
            let mut arms = Vec::new();
            for (is_active, ids) in ranges {
                let mut attempt = |id| {
                    let transition = self.plan.transition(id);
                    let test = self.test(id);
                    let flag = self.picked.and_then(|flags| {
                        let defers = transition.defers().then_some(flags.defers);
                        defers.or((!transition.ignores()).then_some(flags.fires))
                    });
                    let mut block = Vec::from_iter(flag.map(|flag| set(flag, 1)));
                    if !transition.ignores() {
                        block.extend(picked(self, id));
                    }
                    (test, block)
                };
                let attempts = ids
                    .iter()
                    .map(|&id| known.get_or_insert_with(id, || attempt(id)).clone());
                arms.push((is_active.clone(), first_of(attempts)));
            }
            arms.retain(|(_, block)| !block.is_empty());
            if arms.len() > 1 {
                block.push(Instruction::Switch(
                    self.slots.regions[region],
                    arms.into_iter()
                        .map(|(test, block)| (test, block.into()))
                        .collect_vec(),
                ));
            } else {
                block.extend(first_of(arms));
            }
        }
        block
    }

    /// Aborts if any rule fires.
    pub fn quiet(&mut self, trigger: TriggerId) -> Vec<Instruction> {
        let candidates = self.candidates(trigger);
        self.pick(&self.choices(&candidates), &mut |_, _| {
            vec![Instruction::Abort]
        })
    }

    pub fn round(&mut self, trigger: TriggerId) -> Vec<Instruction> {
        let candidates = self.candidates(trigger);
        let choices = self.choices(&candidates);
        if choices.len() == 1 {
            return self.pick(&choices, &mut |this, id| this.take_alone(id, Vec::new()));
        }
        // A rule that several leaves pick runs once, as the first of them picked it.
        let mut picks: IdMap<RuleId, Slot> = IdMap::new();
        let mut picked: IdMap<TransitionId, Expr> = IdMap::new();
        let mut block = self.pick(&choices, &mut |this, id| {
            let pick = *picks.get_or_insert_with(this.plan.transition(id).rule, || this.scratch());
            let code = super::program::number(id.0 + 1);
            picked.insert(id, Expr::is(pick, code));
            when(Expr::is(pick, 0), vec![set(pick, code)])
        });

        // For each domain, whether a transition runs in it, and one such transition.
        let mut taken: IdMap<StateId, (Slot, TransitionId)> = IdMap::new();
        for (id, is_picked) in &picked {
            let transition = self.plan.transition(id);
            let rivals = taken.values().filter(|&&(_, other)| {
                transition.conflicts_with(self.plan.transition(other), self.tree)
            });
            let loses = Expr::any(rivals.map(|&(flag, _)| Expr::is(flag, 1)));
            let lose = vec![
                Instruction::Mark(Mark::Preempted(id)),
                set(picks[transition.rule], 0),
            ];
            let win = Vec::from_iter(transition.domain().map(|domain| {
                set(
                    taken.get_or_insert_with(domain, || (self.scratch(), id)).0,
                    1,
                )
            }));
            block.extend(when(
                is_picked.clone(),
                first_of([(loses, lose), (Expr::TRUE, win)]),
            ));
        }
        let domains = taken
            .values()
            .map(|&(flag, id)| (id, Expr::is(flag, 1)))
            .collect_vec();
        let picked = picked.iter().map(|(id, it)| (id, it.clone())).collect_vec();
        block.extend(self.try_to_take(&picked, &domains, Vec::new()));
        block
    }

    /// `supplied` overwrites the new state with the caller's value.
    pub fn take_alone(&mut self, id: TransitionId, supplied: Vec<Instruction>) -> Vec<Instruction> {
        let only = [(id, Expr::TRUE)];
        self.try_to_take(&only, &only, supplied)
    }

    /// If one `try` fails, none of the transitions is taken.
    fn try_to_take(
        &mut self,
        transitions: &[(TransitionId, Expr)],
        domains: &[(TransitionId, Expr)],
        supplied: Vec<Instruction>,
    ) -> Vec<Instruction> {
        let mut successes = Vec::new();
        let mut block = Vec::new();
        for (id, runs) in transitions {
            let succeeds = self.succeeds(self.plan.transition(*id).rule);
            successes.push(Expr::any([runs.clone().negated(), succeeds]));
            block.extend(when(
                runs.clone(),
                vec![Instruction::Mark(Mark::Fired(*id))],
            ));
        }
        block.extend(self.take(transitions, domains, supplied));
        if !self.slots.deferred.is_empty() {
            let moves = domains
                .iter()
                .filter(|(id, _)| self.plan.transition(*id).domain().is_some());
            block.extend(when(
                Expr::any(moves.map(|(_, runs)| runs.clone())),
                self.recall(),
            ));
        }
        when(Expr::all(successes), block)
    }

    /// Each transition comes with the condition under which it runs. `domains` has one for each domain, in order.
    fn take(
        &mut self,
        transitions: &[(TransitionId, Expr)],
        domains: &[(TransitionId, Expr)],
        supplied: Vec<Instruction>,
    ) -> Vec<Instruction> {
        let plan = self.plan;
        let mut block = Vec::new();
        for (id, runs) in domains.iter().rev() {
            block.extend(when(
                runs.clone(),
                self.operations(&plan.operations[*id].exits),
            ));
        }
        for (id, runs) in transitions {
            let transition = plan.transition(*id);
            if transition.from != crate::tree::ROOT {
                self.near = transition.from;
            }
            block.extend(when(
                runs.clone(),
                self.body(&plan.model.rules[transition.rule].body),
            ));
        }
        for (id, runs) in transitions {
            block.extend(when(
                runs.clone(),
                self.operations(&plan.operations[*id].changes),
            ));
        }
        let may_enter = |id: TransitionId| match plan.transition(id).domain() {
            Some(domain) if !supplied.is_empty() => self.tree.inside(domain).into(),
            _ => plan.transition(id).may_enter(self.tree),
        };
        let is_watched = !self.slots.passed.is_empty() || !self.slots.history.is_empty();
        let entered = transitions
            .iter()
            .filter(|_| is_watched)
            .map(|(id, runs)| (may_enter(*id), runs))
            .collect_vec();
        block.extend(supplied);
        block.extend(
            entered
                .iter()
                .flat_map(|(states, runs)| when((*runs).clone(), self.breaches(states))),
        );
        block.extend(
            entered
                .iter()
                .flat_map(|(states, runs)| when((*runs).clone(), self.note_entered(states))),
        );
        for (id, runs) in domains {
            block.extend(when(
                runs.clone(),
                self.operations(&plan.operations[*id].entries),
            ));
        }
        block
    }

    /// `states` are those that may just have been entered.
    fn breaches(&self, states: &StateSet) -> Vec<Instruction> {
        let claims = self
            .plan
            .model
            .claims
            .with_ids()
            .filter(|_| self.knowledge == Knowledge::Proof);
        let breaches = claims.flat_map(|(id, claim)| match claim.kind {
            ClaimKind::NeverAfter { later, earlier } if states.contains(later) => {
                let is_breach = Expr::all([
                    self.slots.is_active(later),
                    Expr::is(self.slots.passed[earlier], 1),
                ]);
                when(is_breach, vec![Instruction::Mark(Mark::Breach(id))])
            }
            _ => Vec::new(),
        });
        breaches.collect_vec()
    }

    pub fn note_entered(&self, states: &StateSet) -> Vec<Instruction> {
        let passed = self
            .slots
            .passed
            .iter()
            .filter(|(state, _)| states.contains(*state));
        let mut block = passed
            .flat_map(|(state, &flag)| when(self.slots.is_active(state), vec![set(flag, 1)]))
            .collect_vec();
        // A record is overwritten before it is next read, and until then would only multiply configurations.
        let layout = &self.plan.layout;
        for owner in layout.histories.iter().map(|history| history.owner) {
            if states.contains(owner) && !self.read_from_inside.contains(owner) {
                let slots = &self.slots.history[layout.history_slots_of(owner)];
                block.extend(when(
                    self.slots.is_active(owner),
                    slots.iter().map(|&slot| set(slot, 0)).collect_vec(),
                ));
            }
        }
        block
    }
}
