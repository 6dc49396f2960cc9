//! Proves the claims of a `verify` block.

use proc_macro2::Ident;

use crate::id_set::IdSet;
use crate::index::{ClaimId, PatternId, Slot, StateId};
use crate::interpret::Knowledge;
use crate::interpret::program::{Expr, Input, Mark, System, set};
use crate::interpret::steps::Interpreter;
use crate::limits;
use crate::lists::Collect;
use crate::model::Refutability;
use crate::plan::Plan;
use crate::questions::Question;
use crate::run::Run;
use crate::search::listing::{Configurations, Graph};
use crate::search::narrate::narrate;
use crate::search::question::{Goal, Limit, Method};
use crate::search::searcher::Searcher;
use crate::search::timed::{TimedSearch, deadlines, sure_steps};
use crate::syntax::ClaimKind;
use crate::unprompted::left_alone;

/// Something about a pattern or an inner machine that a proof relies on, and that rustc has to confirm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Premise {
    IsBinding(Ident),
    CannotFail(PatternId),
    CanFail(PatternId, ClaimId),
    /// At least one of the machines in these states can finish, though it is sent no event.
    FinishesAlone(Vec<StateId>, ClaimId),
}

#[derive(Debug)]
pub enum Verdict {
    Holds(Vec<Premise>),
    Broken(Counterexample),
    TooLarge(Limit, Cone),
}

#[derive(Debug)]
pub struct Counterexample {
    pub run: Run,
    /// The table has a way, but one that time never allows.
    pub is_by_timing: bool,
}

/// What the proof of a claim rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence {
    /// Those of the part of the chart that the claim depends on. `None` past the search's limits,
    /// and `u128::MAX` for that many or more.
    pub configurations: Option<u128>,
    /// The guards, patterns and values in that part that were taken to go any way.
    pub trusted: Vec<String>,
    /// The patterns that were taken to be able to fail, or not to be. Only rustc can confirm that.
    pub patterns: Vec<(String, bool)>,
}

/// What a claim depends on, by name.
#[derive(Debug, Default)]
pub struct Cone {
    pub regions: Vec<String>,
    /// With the number of its values, the largest first.
    pub vars: Vec<(String, i64)>,
    pub histories: Vec<String>,
    pub timed_states: Vec<String>,
}

/// What a proof takes a pattern of unknown kind for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reading {
    /// It may fail, but a way that needs it to does not count.
    Either,
    CannotFail,
    CanFail,
}

/// The verdicts end with the first claim that is too large, so that a build spends one budget at most.
pub fn prove(plan: &Plan, method: Method) -> Vec<Verdict> {
    let mut searcher = None;
    let mut verdicts = Vec::new();
    for claim in plan.model.claims.ids() {
        let searcher =
            searcher.get_or_insert_with(|| Searcher::new(plan, Knowledge::Proof, method));
        match searcher.with_enough_queue(|searcher| Proof::new(searcher, claim).verdict()) {
            Ok(verdict) => verdicts.push(verdict),
            Err(limit) => {
                verdicts.push(Verdict::TooLarge(limit, Proof::new(searcher, claim).cone()));
                break;
            }
        }
    }
    verdicts
}

/// Searches once more, so that a build, which needs no count, does not pay for one.
pub fn evidence(plan: &Plan, claim: ClaimId, premises: &[Premise]) -> Evidence {
    let mut searcher = Searcher::new(plan, Knowledge::Proof, Method::Fitting);
    let configurations =
        searcher.with_enough_queue(|searcher| searcher.count(&Proof::new(searcher, claim).system));
    let text = |pattern: PatternId| plan.model.patterns[pattern].text.clone();
    let patterns = premises.iter().filter_map(|premise| match *premise {
        Premise::CannotFail(pattern) => Some((text(pattern), false)),
        Premise::CanFail(pattern, _) => Some((text(pattern), true)),
        Premise::IsBinding(_) | Premise::FinishesAlone(..) => None,
    });
    let patterns = patterns.collect_vec();
    let System { used, slots, .. } = Proof::new(&searcher, claim).system;
    let mut trusted = Vec::new();
    for input in used.iter().filter_map(|&slot| slots[slot].input) {
        if let Some(Question { text, .. }) = Question::of(&searcher.interpreter, input)
            && !trusted.contains(&text)
            && patterns.iter().all(|(pattern, _)| *pattern != text)
        {
            trusted.push(text);
        }
    }
    Evidence {
        configurations: configurations.ok(),
        trusted,
        patterns,
    }
}

/// Every proof takes a name that the code reads for a binding, and not for a constant.
pub fn premises(plan: &Plan, verdicts: &[Verdict]) -> Vec<Premise> {
    let mut premises: Vec<Premise> = Vec::new();
    for verdict in verdicts {
        if let Verdict::Holds(own) = verdict {
            premises.extend(
                own.iter()
                    .filter(|premise| !premises.contains(premise))
                    .cloned()
                    .collect_vec(),
            );
        }
    }
    let binding =
        plan.model.patterns.iter().filter(|pattern| {
            !verdicts.is_empty() && pattern.refutability == Refutability::Binding
        });
    let names = binding
        .flat_map(|pattern| &pattern.parts)
        .flat_map(|part| &part.bare_names)
        .collect_set();
    premises.extend(names.into_iter().cloned().map(Premise::IsBinding));
    premises
}

struct Proof<'a> {
    searcher: &'a Searcher<'a>,
    claim: ClaimId,
    goals: Vec<Goal>,
    system: System,
    /// The patterns of unknown kind that the claim depends on, with their inputs.
    unknown: Vec<(PatternId, Slot)>,
}

impl<'a> Proof<'a> {
    fn new(searcher: &'a Searcher<'a>, claim: ClaimId) -> Self {
        let Interpreter { plan, slots, .. } = &searcher.interpreter;
        let has_passed = |state, value| Expr::is(slots.passed[state], value);
        let goals = match &plan.model.claims[claim].kind {
            ClaimKind::Never(conditions) => vec![Goal::AtRest(Expr::all(
                conditions.iter().map(|it| slots.condition(it, &Expr::TRUE)),
            ))],
            ClaimKind::NeverAfter { later, earlier } => {
                vec![
                    Goal::AtRest(Expr::all([
                        slots.is_active(*later),
                        has_passed(*earlier, 1),
                    ])),
                    Goal::Marked(Mark::Breach(claim)),
                ]
            }
            ClaimKind::OnlyAfter { later, earlier } => vec![Goal::Passing(Expr::all([
                slots.is_active(*later),
                has_passed(*earlier, 0),
            ]))],
            ClaimKind::AlwaysReachable(state) => vec![Goal::Stranded {
                wanted: slots.is_active(*state),
                excused: slots.is_finished(),
            }],
        };
        let system = searcher.slice_for(&goals);
        let unknown = system
            .used
            .iter()
            .filter_map(|&slot| match system.slots[slot].input {
                Some(Input::Pattern(pattern))
                    if plan.refutability[pattern] == Refutability::Unknown =>
                {
                    Some((pattern, slot))
                }
                _ => None,
            });
        Self {
            searcher,
            claim,
            goals,
            unknown: unknown.collect_vec(),
            system,
        }
    }

    fn verdict(&self) -> Result<Verdict, Limit> {
        let mut verdict = self.verdict_on_patterns()?;
        if let Verdict::Holds(premises) = &mut verdict {
            let needed = self.needed_finishes()?.into_iter();
            premises.extend(needed.map(|holders| Premise::FinishesAlone(holders, self.claim)));
        }
        Ok(verdict)
    }

    /// Sets of inner machines that are sent no event. The claim fails if none of a set finishes.
    fn needed_finishes(&self) -> Result<Vec<Vec<StateId>>, Limit> {
        if !matches!(self.goals[..], [Goal::Stranded { .. }]) {
            return Ok(Vec::new());
        }
        let fails_without = |holders: &[StateId]| {
            let mut proof = Self::new(self.searcher, self.claim);
            proof.system = proof.system.without_done_of(holders);
            Ok(matches!(proof.verdict_on_patterns()?, Verdict::Broken(_)))
        };
        let alone = left_alone(self.searcher.interpreter.plan, &|_| true);
        if alone.is_empty() || !fails_without(&alone)? {
            return Ok(Vec::new());
        }
        let mut needed = Vec::new();
        for &holder in alone.iter().filter(|_| alone.len() > 1) {
            needed.extend(fails_without(&[holder])?.then(|| vec![holder]));
        }
        Ok(if needed.is_empty() {
            vec![alone]
        } else {
            needed
        })
    }

    /// Relies on as few patterns as it can, since rustc may refuse to confirm one.
    fn verdict_on_patterns(&self) -> Result<Verdict, Limit> {
        let all = |reading| vec![reading; self.unknown.len()];
        let Some(broken) = self.counterexample(&all(Reading::Either))? else {
            return Ok(Verdict::Holds(Vec::new()));
        };
        if self.unknown.is_empty() {
            return Ok(Verdict::Broken(broken));
        }
        let mut readings = all(Reading::CannotFail);
        if let Some(broken) = self.counterexample(&readings)? {
            readings = all(Reading::CanFail);
            if self.counterexample(&readings)?.is_some() {
                return Ok(Verdict::Broken(broken));
            }
        }
        let mut premises = Vec::new();
        for (position, &(pattern, _)) in self.unknown.iter().enumerate() {
            let reading = std::mem::replace(&mut readings[position], Reading::Either);
            if self.counterexample(&readings)?.is_some() {
                readings[position] = reading;
                premises.push(if reading == Reading::CanFail {
                    Premise::CanFail(pattern, self.claim)
                } else {
                    Premise::CannotFail(pattern)
                });
            }
        }
        Ok(Verdict::Holds(premises))
    }

    fn counterexample(&self, readings: &[Reading]) -> Result<Option<Counterexample>, Limit> {
        let Self {
            searcher, goals, ..
        } = self;
        let matching = |system: &System, wanted: Reading| {
            let inputs = self
                .unknown
                .iter()
                .zip(readings)
                .filter(|(_, reading)| **reading == wanted);
            let matches = inputs.map(|(&(_, input), _)| set(input, 1)).collect_vec();
            (!matches.is_empty()).then(|| system.prefixed(&|_| matches.clone()))
        };
        let narrowed = matching(&self.system, Reading::CannotFail);
        let system = narrowed.as_ref().unwrap_or(&self.system);
        let told = |goal: usize, mut moves: Vec<crate::search::question::Move>, is_by_timing| {
            let sure = self
                .unknown
                .iter()
                .zip(readings)
                .filter(|(_, reading)| **reading == Reading::CannotFail)
                .map(|(&(_, input), _)| (input, 1));
            for step in &mut moves {
                step.answers.splice(..0, sure.clone()).for_each(drop);
            }
            Counterexample {
                run: narrate(&searcher.interpreter, system, &goals[goal], &moves),
                is_by_timing,
            }
        };
        let [Goal::Stranded { wanted, excused }] = &goals[..] else {
            return Ok(searcher
                .shortest(system, None, goals)?
                .map(|trace| told(trace.goal, trace.moves, false)));
        };

        let ways = matching(system, Reading::Either);
        let sure_ways = sure_steps(&searcher.interpreter, ways.as_ref().unwrap_or(system));
        if sure_ways.is_some()
            && searcher
                .shortest(system, sure_ways.as_ref(), goals)?
                .is_none()
        {
            return Ok(None);
        }
        let untimed = searcher.shortest(system, ways.as_ref(), goals)?;
        if untimed.is_some() || sure_ways.is_none() {
            return Ok(untimed.map(|trace| told(0, trace.moves, false)));
        }
        let list = |system, known| {
            Graph::new(system, known, limits::PROOF_LISTING).map_err(|_| Limit::Zones)
        };
        let graph = list(system, Configurations::default())?;
        let ways = ways
            .as_ref()
            .map(|ways| list(ways, graph.configurations.clone()))
            .transpose()?;
        let moves = TimedSearch::new(&searcher.interpreter, &graph).stranded(
            ways.as_ref().unwrap_or(&graph),
            wanted,
            excused,
        )?;
        Ok(moves.map(|moves| told(0, moves, true)))
    }

    fn cone(&self) -> Cone {
        let Interpreter { plan, slots, .. } = &self.searcher.interpreter;
        let tree = &plan.model.tree;
        let is_used = |slot: &Slot| self.system.used.binary_search(slot).is_ok();
        let names = |states: IdSet<_>| {
            tree.names(&states)
                .into_iter()
                .map(str::to_owned)
                .collect_vec()
        };
        let vars = plan
            .model
            .vars
            .iter()
            .zip(slots.vars.iter())
            .filter(|(_, slot)| is_used(slot));
        let mut vars = vars
            .map(|(var, _)| (var.name.to_string(), var.max - var.min + 1))
            .collect_vec();
        vars.sort_by_cached_key(|&(_, values)| -values);
        let histories = plan
            .layout
            .history_slots
            .iter()
            .zip(&slots.history)
            .filter(|(_, slot)| is_used(slot));
        let timers = deadlines(&self.searcher.interpreter, &self.system).into_iter();
        Cone {
            regions: names(
                tree.regions
                    .iter()
                    .zip(slots.regions.iter())
                    .skip(1)
                    .filter(|(_, slot)| is_used(slot))
                    .map(|(region, _)| region.owner)
                    .collect(),
            ),
            vars,
            histories: names(histories.map(|((history, _), _)| history.owner).collect()),
            timed_states: names(
                timers
                    .map(|deadline| plan.table.timers[deadline.timer].state)
                    .collect(),
            ),
        }
    }
}
