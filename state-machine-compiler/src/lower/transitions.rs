//! Spells each rule out into transitions, one for each source, trigger and effect.

use std::collections::HashMap;
use std::rc::Rc;

use crate::entry_set::{EntrySet, domain, groups_around};
use crate::index::{IdVec, PatternId, RuleId, StateId, TimerId, TransitionId, TriggerId};
use crate::limits;
use crate::lists::Collect;
use crate::mistake::Mistakes;
use crate::model::{self, CauseKind, Code, Model, Refutability, Rule, Target};
use crate::plan::TransitionTable;
use crate::state_set::StateSet;
use crate::syntax::{Delay, Length};
use crate::transition::{Effect, Timer, Transition, Trigger};
use crate::tree::{ROOT, within};

/// What a delay means: its length or its tokens, and the field that each of its bindings stands for.
type Meaning = (String, Vec<(Option<usize>, String)>);

struct Speller<'a> {
    model: &'a Model,
    /// The leaves that `_` stands for.
    any_leaf: StateSet,
    triggers: IdVec<TriggerId, Trigger>,
    trigger_ids: HashMap<Trigger, TriggerId>,
    timers: IdVec<TimerId, Timer>,
    timer_ids: HashMap<(StateId, Meaning), TimerId>,
    /// How many timers of a state have each text.
    spellings: HashMap<(StateId, String), usize>,
    transitions: IdVec<TransitionId, Transition>,
}

/// `None` if there are too many.
pub fn spell_out(model: &Model, mistakes: &mut Mistakes) -> Option<TransitionTable> {
    let tree = &model.tree;
    let unfinished = tree[ROOT]
        .children
        .iter()
        .filter(|&&state| !tree.is_top_final(state));
    let mut speller = Speller {
        model,
        any_leaf: unfinished.map(|&state| tree.leaf_set(state)).collect(),
        triggers: model
            .events
            .ids()
            .map(Trigger::Event)
            .chain([Trigger::Always])
            .collect(),
        trigger_ids: HashMap::new(),
        timers: IdVec::default(),
        timer_ids: HashMap::new(),
        spellings: HashMap::new(),
        transitions: IdVec::default(),
    };
    let mut cases = 0;
    for (id, rule) in model.rules.with_ids() {
        for &source in &rule.sources {
            let effects = speller.effects(rule, model.patterns[source].state);
            let ranges = effects.iter().flat_map(|(leaves, _)| leaves.ranges());
            // An unguarded change costs the same from any number of leaves.
            let is_plain_change = rule.causes.is_empty() && rule.guard.is_none();
            let leaves: usize = ranges
                .map(|range| {
                    if is_plain_change {
                        1
                    } else {
                        within(&tree.leaves, range).len()
                    }
                })
                .sum();
            for cause in 0..rule.causes.len().max(1) {
                cases += leaves * speller.add(id, source, cause, &effects);
                if cases > limits::CASES {
                    let problem = format!(
                        "the rules cover more than {} pairs of a state and an event or target",
                        limits::CASES
                    );
                    mistakes.add(rule.head, problem, "split the machine into several");
                    return None;
                }
            }
        }
    }
    let Speller {
        triggers,
        timers,
        mut transitions,
        ..
    } = speller;
    let mut on = triggers.map(|_| Vec::new());
    for (id, transition) in transitions.with_ids() {
        on[transition.trigger].push(id);
    }
    for ids in on.iter() {
        reject_in_own_targets(model, ids, &mut transitions);
    }
    Some(TransitionTable {
        triggers,
        timers,
        transitions,
        on,
    })
}

/// A `_` rule answers an event in its own target as the next catch-all for that event would.
fn reject_in_own_targets(
    model: &Model,
    ids: &[TransitionId],
    transitions: &mut IdVec<TransitionId, Transition>,
) {
    let mut catch_all_rejects = false;
    for &id in ids.iter().rev() {
        let transition = &mut transitions[id];
        let compares =
            |payload: PatternId| model.patterns[payload].refutability == Refutability::Refutable;
        let catches_all = transition.from == ROOT
            && !transition.has_guard
            && !transition.payload.is_some_and(compares);
        match &mut transition.effect {
            Effect::OwnTarget { rejects } => *rejects = catch_all_rejects,
            Effect::Ignore if catches_all => catch_all_rejects = false,
            Effect::Reject if catches_all => catch_all_rejects = true,
            _ => {}
        }
    }
}

impl Speller<'_> {
    fn trigger(&mut self, trigger: Trigger) -> TriggerId {
        *self
            .trigger_ids
            .entry(trigger)
            .or_insert_with_key(|trigger| self.triggers.push(trigger.clone()))
    }

    fn timer(&mut self, state: StateId, delay: &Delay<Code>, source: PatternId) -> TriggerId {
        let meaning = match &delay.length {
            Length::Nanos(nanos) => (format!("{nanos} ns"), Vec::new()),
            Length::Expression(code) => {
                let read = self.model.patterns[source]
                    .parts
                    .iter()
                    .filter(|part| part.binds_one_of(&code.names));
                let mut fields = read
                    .map(|part| (part.position, part.tokens.to_string()))
                    .collect_vec();
                fields.sort();
                (
                    code.tokens.to_string().replace(' ', "") + &delay.text,
                    fields,
                )
            }
        };
        let id = *self.timer_ids.entry((state, meaning)).or_insert_with(|| {
            let count = self
                .spellings
                .entry((state, delay.text.clone()))
                .or_default();
            *count += 1;
            let key = if *count == 1 {
                delay.text.clone()
            } else {
                format!("{} #{count}", delay.text)
            };
            self.timers.push(Timer {
                state,
                delay: delay.clone(),
                key,
                sources: Vec::new(),
            })
        });
        self.timers[id].sources.push(source);
        self.trigger(Trigger::Timer(id))
    }

    /// Returns on how many triggers it added the effects.
    fn add(
        &mut self,
        id: RuleId,
        source: PatternId,
        cause: usize,
        effects: &[(StateSet, Effect)],
    ) -> usize {
        let model = self.model;
        let rule = &model.rules[id];
        let from = model.patterns[source].state.unwrap_or(ROOT);
        let kind = rule.causes.get(cause).map(|cause| &cause.kind);
        let payload = match kind {
            Some(&CauseKind::Event(pattern)) if !model.patterns[pattern].parts.is_empty() => {
                Some(pattern)
            }
            _ => None,
        };
        let whole = match kind {
            Some(&CauseKind::Event(pattern)) => model.patterns[pattern].whole.as_ref(),
            _ => None,
        };
        let transition = |trigger, from, leaves, effect: &Effect| Transition {
            rule: id,
            source,
            cause,
            payload,
            whole: whole.cloned(),
            has_guard: rule.guard.is_some(),
            may_be_skipped: rule.attempt.is_some() && matches!(kind, Some(CauseKind::Always)),
            trigger,
            from,
            leaves,
            effect: effect.clone(),
        };
        // In its own target a change is refused and no timer starts. Only other triggers are ignored there.
        let is_moot = |effect: &Effect| {
            matches!(effect, Effect::OwnTarget { .. })
                && matches!(kind, None | Some(CauseKind::After(_)))
        };
        let effects = effects.iter().filter(|(_, effect)| !is_moot(effect));

        let triggers: Vec<TriggerId> = match kind {
            None => vec![
                self.trigger(Trigger::Change(
                    rule.named_targets()
                        .map(|to| (to.state, to.entry))
                        .collect_vec(),
                )),
            ],
            Some(CauseKind::Always) => vec![TriggerId(model.events.len())],
            Some(CauseKind::Done) => vec![self.trigger(Trigger::Done(from))],
            Some(&CauseKind::Event(pattern)) => match model.patterns[pattern].event {
                Some(event) => vec![TriggerId(event.0)],
                // An internal event is no value of the public enum.
                None => (model.events.with_ids())
                    .filter(|(_, event)| whole.is_none() || !event.is_internal)
                    .map(|(event, _)| TriggerId(event.0))
                    .collect_vec(),
            },
            Some(CauseKind::After(delay)) if from != ROOT => vec![self.timer(from, delay, source)],
            // Under `_`, each leaf counts its own time.
            Some(CauseKind::After(delay)) => {
                for (leaves, effect) in effects {
                    for leaf in model.tree.leaves_of(leaves) {
                        let timer = self.timer(leaf, delay, source);
                        self.transitions.push(transition(
                            timer,
                            leaf,
                            model.tree.leaf_set(leaf),
                            effect,
                        ));
                    }
                }
                return 1;
            }
        };
        for &trigger in &triggers {
            for (leaves, effect) in effects.clone() {
                self.transitions
                    .push(transition(trigger, from, leaves.clone(), effect));
            }
        }
        triggers.len()
    }

    /// Sorts the leaves of a source by what the rule does in them.
    fn effects(&self, rule: &Rule, source: Option<StateId>) -> Vec<(StateSet, Effect)> {
        let tree = &self.model.tree;
        let leaves = source.map_or_else(|| self.any_leaf.clone(), |source| tree.leaf_set(source));
        let (targets, reenter) = match &rule.effect {
            model::Effect::Reject => {
                return vec![(tree.leaf_set(source.unwrap_or(ROOT)), Effect::Reject)];
            }
            model::Effect::Defer => return vec![(leaves, Effect::Defer)],
            model::Effect::Stay | model::Effect::Forward(_) => return vec![(leaves, Effect::Stay)],
            model::Effect::Ignore => return vec![(leaves, Effect::Ignore)],
            model::Effect::Go { targets, reenter } => (targets, *reenter),
        };
        let passive = self.passive_leaves(rule, source, reenter).common(&leaves);
        let taking = leaves.without(&passive);
        let mut by_domain = Vec::new();
        if let Some(source) = source {
            by_domain.push((domain(tree, source, targets, reenter), taking));
        } else {
            let mut inner = StateSet::default();
            for group in groups_around(tree, targets[0].state, targets) {
                let inside = tree.leaf_set(group);
                by_domain.insert(0, (group, inside.without(&inner).common(&taking)));
                inner = inside;
            }
        }
        let targets = targets.iter().collect_vec();
        let go = |(domain, leaves)| {
            (
                leaves,
                Effect::Go(Rc::new(EntrySet::new(self.model, domain, &targets))),
            )
        };
        by_domain.retain(|(_, leaves)| !leaves.is_empty());
        let passive =
            (!passive.is_empty()).then_some((passive, Effect::OwnTarget { rejects: false }));
        passive
            .into_iter()
            .chain(by_domain.into_iter().map(go))
            .collect_vec()
    }

    /// The leaves in which a rule with targets does nothing.
    fn passive_leaves(&self, rule: &Rule, source: Option<StateId>, reenter: bool) -> StateSet {
        let Model { tree, header, .. } = self.model;
        let inside = |target: &Target| {
            if header.allows_self_transitions {
                StateSet::default()
            } else {
                tree.leaf_set(target.state)
            }
        };
        let in_all = |leaves: &dyn Fn(&Target) -> StateSet| {
            rule.named_targets()
                .map(leaves)
                .reduce(|all, next| all.common(&next))
                .unwrap_or_default()
        };
        match source {
            // A `_` rule into one region is that region's to take: taken by another, it would exit them all.
            None => rule
                .named_targets()
                .map(inside)
                .chain([in_all(&|target| tree.leaves_beside(target.state))])
                .collect(),
            // `Alive => Flee` does not make `Flee` name itself.
            Some(source) if rule.causes.is_empty() && !reenter => in_all(&|target| {
                if tree.contains(target.state, source) {
                    StateSet::default()
                } else {
                    inside(target)
                }
            }),
            Some(_) => StateSet::default(),
        }
    }
}
