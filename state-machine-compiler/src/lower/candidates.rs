//! The first matching rule wins. This finds the leaves in which each transition still gets its turn.

use crate::id_map::IdMap;
use crate::id_set::IdSet;
use crate::index::{IdVec, PatternId, StateId, TransitionId};
use crate::lists::Collect;
use crate::mistake::Subject;
use crate::model::{Model, Refutability};
use crate::plan::{Candidates, ChangeRoute, Fallthrough, TransitionTable};
use crate::state_set::{Segments, StateSet};
use crate::transition::{Effect, Transition, Trigger, Trust};
use crate::tree::ROOT;

/// Enough to tell one winner from several.
const WINNERS_KEPT: usize = 3;

/// What the candidates so far have settled for some leaves.
#[derive(Default)]
struct Settled {
    /// The transition that is sure to be picked there.
    winner: Option<TransitionId>,
    /// The last one whose source is sure to match there.
    matched: Option<TransitionId>,
}

pub fn choose(
    model: &Model,
    table: &TransitionTable,
    routes: &IdMap<StateId, Vec<ChangeRoute>>,
    trust: Trust,
) -> Candidates {
    let transitions = &table.transitions;
    let mut candidates = Candidates {
        live: transitions.map(|_| StateSet::default()),
        beaten_by: transitions.map(|_| Vec::new()),
    };
    for ids in table.on.iter() {
        let sets = ids.iter().map(|&id| &transitions[id].leaves).collect_vec();
        let mut segments = Segments::<Settled>::cut_by(&sets);
        for &id in ids {
            let transition = &transitions[id];
            let is_sure = !trust.is_conditional(transition);
            // An alternative that overlaps an earlier one would only ask the guard again.
            let repeats = |earlier: &TransitionId| {
                let earlier = &transitions[*earlier];
                earlier.rule == transition.rule
                    && (earlier.source != transition.source || !trust.tests_payload(earlier))
            };
            segments.update(&transition.leaves, |leaves, settled| {
                if let Some(winner) = settled.matched.filter(repeats).or(settled.winner) {
                    return note_winner(table, &mut candidates.beaten_by[id], winner);
                }
                candidates.live[id].push(leaves);
                if !trust.can_fail(transition.source) {
                    settled.matched = Some(id);
                }
                settled.winner = is_sure.then_some(id);
            });
        }
    }
    if !model.is_open {
        strike_out_answered(table, routes, trust, &mut candidates);
    }
    candidates
}

fn note_winner(table: &TransitionTable, winners: &mut Vec<TransitionId>, winner: TransitionId) {
    let rule = table.transitions[winner].rule;
    if winners.len() < WINNERS_KEPT
        && winners
            .iter()
            .all(|&known| table.transitions[known].rule != rule)
    {
        winners.push(winner);
    }
}

/// `A => G` also answers a request for the leaf in which `G` starts, so it beats a later rule to
/// that leaf although their triggers differ.
fn strike_out_answered(
    table: &TransitionTable,
    routes: &IdMap<StateId, Vec<ChangeRoute>>,
    trust: Trust,
    candidates: &mut Candidates,
) {
    let mut answered: IdMap<TransitionId, Vec<(StateId, &ChangeRoute)>> = IdMap::new();
    for (asked, routes) in routes {
        for route in routes {
            answered
                .get_or_insert_with(route.transition, Vec::new)
                .push((asked, route));
        }
    }
    for (leaf, routes) in routes {
        let is_to_leaf = |transition: &Transition| matches!(&table.triggers[transition.trigger], Trigger::Change(to) if to.len() == 1 && to[0].0 == leaf);
        let mut through_groups: Vec<TransitionId> = Vec::new();
        for id in routes
            .iter()
            .filter(|route| route.request == crate::plan::Request::Leaf)
            .map(|route| route.transition)
        {
            let transition = &table.transitions[id];
            if !is_to_leaf(transition) {
                through_groups.extend((!trust.is_conditional(transition)).then_some(id));
                continue;
            }
            for &earlier in &through_groups {
                let answers = |&(asked, route): &(StateId, &ChangeRoute)| {
                    answered[earlier].iter().any(|(other, theirs)| {
                        *other == asked
                            && theirs.request == route.request
                            && theirs.lacking.is_none()
                    })
                };
                if answered[id].iter().all(answers)
                    && candidates.live[id].meets(&candidates.live[earlier])
                {
                    candidates.live[id] = candidates.live[id].without(&candidates.live[earlier]);
                    note_winner(table, &mut candidates.beaten_by[id], earlier);
                }
            }
        }
    }
}

/// A rule, or one of its alternatives, that is live in no leaf.
#[derive(Debug)]
pub struct Shadowed {
    pub rule: crate::index::RuleId,
    /// `None` for the whole rule.
    pub alternative: Option<(String, crate::mistake::Place)>,
    pub winners: IdSet<TransitionId>,
}

pub fn shadowed(model: &Model, table: &TransitionTable, candidates: &Candidates) -> Vec<Shadowed> {
    let mut found = Vec::new();
    let acting: Vec<(TransitionId, &Transition)> = table
        .transitions
        .with_ids()
        .filter(|(_, it)| !matches!(it.effect, Effect::OwnTarget { .. }))
        .collect_vec();
    for spelt in acting.chunk_by(|(_, one), (_, other)| one.rule == other.rule) {
        let id = spelt[0].1.rule;
        if spelt.iter().all(|&(id, _)| !candidates.live[id].is_empty())
            || model.is_open
            || model.allows("shadowed_rule", Subject::Rule(id))
        {
            continue;
        }
        let mut add = |alternative, belongs: &dyn Fn(&Transition) -> bool| {
            let mut ids = spelt
                .iter()
                .filter(|(_, transition)| belongs(transition))
                .map(|&(id, _)| id);
            let winners: IdSet<TransitionId> = ids
                .clone()
                .flat_map(|id| &candidates.beaten_by[id])
                .copied()
                .collect();
            // A catch-all `reject` speaks through the `_` rules that stand in their own targets.
            let speaks_for_it = |&winner: &TransitionId| {
                matches!(
                    table.transitions[winner].effect,
                    Effect::OwnTarget { rejects: true }
                ) && spelt[0].1.rejects()
                    && spelt[0].1.from == ROOT
            };
            let is_shadowed = !winners.is_empty()
                && !ids.clone().any(|id| {
                    table.on[table.transitions[id].trigger]
                        .iter()
                        .any(speaks_for_it)
                })
                && ids.all(|id| candidates.live[id].is_empty());
            found.extend(is_shadowed.then_some(Shadowed {
                rule: id,
                alternative,
                winners,
            }));
            is_shadowed
        };
        if add(None, &|_| true) {
            continue;
        }
        for &source in &model.rules[id].sources {
            let pattern = &model.patterns[source];
            add(Some((pattern.text.clone(), pattern.place)), &|transition| {
                transition.source == source
            });
        }
        for (position, cause) in model.rules[id].causes.iter().enumerate() {
            add(Some((cause.text.clone(), cause.place)), &|transition| {
                transition.cause == position
            });
        }
    }
    found
}

/// The patterns of unknown kind behind which a rule is shadowed, if there are any.
pub fn shadowing_patterns(
    model: &Model,
    table: &TransitionTable,
    presumed: &Candidates,
    refutability: &IdVec<PatternId, Refutability>,
    fallthroughs: &mut Vec<Fallthrough>,
) -> Option<IdSet<PatternId>> {
    let mut all = IdSet::new();
    if !refutability.contains(&Refutability::Unknown) {
        return None;
    }
    for Shadowed { rule, winners, .. } in shadowed(model, table, presumed) {
        let winners = winners.iter().map(|id| &table.transitions[id]);
        let patterns = winners.flat_map(|winner| {
            [Some(winner.source), winner.payload]
                .into_iter()
                .flatten()
                .map(|id| (id, winner.rule))
        });
        let unknown: IdMap<_, _> = patterns
            .filter(|&(id, _)| refutability[id] == Refutability::Unknown)
            .collect();
        // Of several, any one could be the pattern that fails, and rustc cannot be asked that.
        if let Some((earlier, &winner)) = unknown.iter().next().filter(|_| unknown.len() == 1) {
            fallthroughs.push(Fallthrough {
                earlier,
                winner,
                rule,
            });
        }
        all.extend(unknown.keys());
    }
    (!all.is_empty()).then_some(all)
}

/// The transitions that bind a payload which another rule can bind in the same round.
pub fn payload_sharers(
    model: &Model,
    table: &TransitionTable,
    candidates: &Candidates,
) -> IdSet<TransitionId> {
    let tree = &model.tree;
    let binds = |&id: &TransitionId| {
        let transition = &table.transitions[id];
        let parts = transition
            .payload
            .map_or(&[][..], |payload| &model.patterns[payload].parts);
        !transition.ignores()
            && (transition.whole.is_some() || parts.iter().any(|part| !part.bindings.is_empty()))
    };
    let mut sharers = IdSet::new();
    for ids in table.on.iter().filter(|_| tree.has_regions()) {
        let binding = ids.iter().copied().filter(binds).collect_vec();
        for &id in &binding {
            let transition = &table.transitions[id];
            let beside: StateSet = tree
                .leaves_of(&candidates.live[id])
                .map(|leaf| tree.leaves_beside(leaf))
                .collect();
            let runs_beside = |&other: &TransitionId| {
                let theirs = &table.transitions[other];
                theirs.rule != transition.rule
                    && !theirs.conflicts_with(transition, tree)
                    && beside.meets(&candidates.live[other])
            };
            sharers.extend(binding.iter().any(runs_beside).then_some(id));
        }
    }
    sharers
}
