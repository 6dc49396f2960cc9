//! Tries every call on a compiled machine, breadth first, and watches for what was ruled out.

use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};

use reference::chart::{Cause, Chart, Claim, Delay, FIELD_VALUES, Kind};

use crate::compiled::{Call, MISPLACED_HANDLE, Subject};
use crate::findings::Findings;
use crate::rig::{Rig, for_each_script};
use crate::said::Said;

/// The calls that one machine gets.
const BUDGET: usize = 4_000;
/// Every delay is a multiple of twice this, so that a call can come between any two deadlines.
pub const TICK: u64 = 5;

struct Node {
    machine: Box<dyn Subject>,
    /// The states that have been active.
    passed: BTreeSet<usize>,
    /// The node and the call that first led here.
    origin: Option<(usize, Call)>,
}

pub struct Exploration<'a> {
    chart: &'a Chart,
    said: &'a Said,
    nodes: Vec<Node>,
    ids: HashMap<(String, BTreeSet<usize>), usize>,
    /// From a node to a node, with the states that the call entered.
    steps: Vec<(usize, usize, BTreeSet<usize>)>,
    spent: usize,
    /// Whether every call was tried in every way, and none was cut off.
    is_whole: bool,
}

/// Every way in which the states inside this one can be active.
fn shapes(chart: &Chart, state: usize) -> Vec<Vec<usize>> {
    let children = chart.states[state]
        .children
        .iter()
        .map(|&child| shapes(chart, child));
    let inside: Vec<Vec<usize>> = match chart.states[state].kind {
        Kind::Group => children.flatten().collect(),
        _ => children.fold(vec![Vec::new()], |all, region| {
            all.iter()
                .flat_map(|some| region.iter().map(|more| [&some[..], more].concat()))
                .collect()
        }),
    };
    inside
        .into_iter()
        .map(|states| [&[state], &states[..]].concat())
        .collect()
}

pub fn changes_by_value(chart: &Chart, region: usize) -> Vec<Call> {
    let calls = shapes(chart, region).into_iter().flat_map(|states| {
        let has_data = states.iter().any(|&state| chart.states[state].has_data);
        FIELD_VALUES
            .into_iter()
            .take(1 + usize::from(has_data))
            .map(move |n| Call::ChangeByValue(region, states.clone(), n))
    });
    calls.collect()
}

pub fn sends(chart: &Chart, event: usize) -> Vec<Call> {
    // No pattern is for the number 2.
    let payloads = if chart.events[event] {
        3 - u32::from(chart.slices.contains(&event))
    } else {
        1
    };
    (0..payloads).map(|n| Call::Send(event, n)).collect()
}

/// Whether a pattern or a computed delay may bar a way that the table has, as any guard may.
pub fn has_hidden_bars(chart: &Chart) -> bool {
    let bodies = chart
        .rules
        .iter()
        .map(|rule| &rule.body)
        .chain(chart.hooks.iter().map(|hook| &hook.body));
    let raised: Vec<usize> = bodies
        .flat_map(|body| &body.raises)
        .map(|&(event, _)| event)
        .collect();
    let is_bar = |cause: &Cause| match cause {
        Cause::EventOf(event, _) => raised.contains(event) || chart.slices.contains(event),
        cause => matches!(cause, Cause::After(Delay::Computed(_))),
    };
    let tests_payloads = chart.rules.iter().filter(|rule| {
        rule.causes
            .iter()
            .any(|cause| matches!(cause, Cause::EventOf(..)))
    });
    tests_payloads.count() > 1
        || chart
            .rules
            .iter()
            .any(|rule| rule.field_test.is_some() || rule.causes.iter().any(is_bar))
        || chart.hooks.iter().any(|hook| !hook.field_tests.is_empty())
}

impl<'a> Exploration<'a> {
    pub fn judge(
        chart: &'a Chart,
        said: &'a Said,
        unstarted: Box<dyn Subject>,
        findings: &mut Findings,
    ) -> Result<(), String> {
        let start = Node {
            machine: unstarted,
            passed: BTreeSet::new(),
            origin: None,
        };
        let mut this = Self {
            chart,
            said,
            nodes: vec![start],
            ids: HashMap::new(),
            steps: Vec::new(),
            spent: 0,
            is_whole: true,
        };
        let mut calls: Vec<Call> = chart
            .public_events()
            .flat_map(|event| sends(chart, event))
            .collect();
        calls.extend([Call::Update(0), Call::Update(TICK)]);
        if chart.rules.iter().any(|rule| rule.causes.is_empty()) {
            calls.extend(
                chart.ids().map(Call::ChangeById).chain(
                    chart
                        .regions()
                        .flat_map(|region| changes_by_value(chart, region)),
                ),
            );
        }

        this.expand(0, &Call::Start)?;
        let mut next = 1;
        while next < this.nodes.len() && this.spent < BUDGET {
            calls.iter().try_for_each(|call| this.expand(next, call))?;
            if next < 15 {
                this.try_handles(next, findings)?;
            }
            next += 1;
        }
        let is_exact = this.is_whole && next == this.nodes.len() && !has_hidden_bars(chart);
        for &claim in &said.proved {
            let Claim::AlwaysReachable(state) = claim else {
                findings.reach("a proved claim", true);
                continue;
            };
            findings.reach("a proved way, tried from everywhere", is_exact);
            if let Some(stranded) = this.stranded(state).filter(|_| is_exact) {
                return Err(format!(
                    "{claim:?} was proved, but there is no way after {:?}",
                    this.calls_to(stranded)
                ));
            }
        }
        match said
            .too_late
            .iter()
            .find(|&&state| is_exact && this.stranded(state).is_none())
        {
            Some(state) => Err(format!(
                "the delays were said to bar the way to S{state}, and do not"
            )),
            None => Ok(()),
        }
    }

    fn calls_to(&self, node: usize) -> Vec<&Call> {
        let origins = std::iter::successors(self.nodes[node].origin.as_ref(), |(earlier, _)| {
            self.nodes[*earlier].origin.as_ref()
        });
        let mut calls: Vec<&Call> = origins.map(|(_, call)| call).collect();
        calls.reverse();
        calls
    }

    fn expand(&mut self, from: usize, call: &Call) -> Result<(), String> {
        let mut result = Ok(());
        let is_whole = for_each_script(|rig| {
            self.spent += 1;
            let mut machine = self.nodes[from].machine.copy();
            let mut passed = self.nodes[from].passed.clone();
            let watched = match catch_unwind(AssertUnwindSafe(|| machine.call(call, rig))) {
                // A call that is cut off has run for as long as a hundred others.
                Ok(true) => {
                    self.spent += 100;
                    return self.is_whole = false;
                }
                Ok(false) => self.watch(&*machine, rig, &mut passed),
                Err(_) => Err("it panicked".to_owned()),
            };
            if let Err(problem) = watched {
                return result = Err(format!(
                    "{problem} in {call:?} after {:?}",
                    self.calls_to(from)
                ));
            }
            let to = *self
                .ids
                .entry((machine.text(), passed.clone()))
                .or_insert(self.nodes.len());
            if to == self.nodes.len() {
                self.nodes.push(Node {
                    machine,
                    passed,
                    origin: Some((from, call.clone())),
                });
            }
            self.steps.push((
                from,
                to,
                rig.rounds
                    .iter()
                    .flat_map(|round| &round.entered)
                    .copied()
                    .collect(),
            ));
        });
        self.is_whole &= is_whole;
        result
    }

    /// Holds one call against all that was said, and brings `passed` up to date.
    fn watch(
        &self,
        machine: &dyn Subject,
        rig: &Rig,
        passed: &mut BTreeSet<usize>,
    ) -> Result<(), String> {
        let Said {
            proved,
            unreachable,
            shadowed,
            ..
        } = self.said;
        let broken = |is_broken: &dyn Fn(Claim) -> bool| {
            proved
                .iter()
                .find(|&&claim| is_broken(claim))
                .map_or(Ok(()), |claim| {
                    Err(format!("{claim:?} was proved, and broke"))
                })
        };
        for entered in rig.rounds.iter().map(|round| &round.entered) {
            if let Some(state) = unreachable.iter().find(|state| entered.contains(state)) {
                return Err(format!("S{state} was called unreachable, and was entered"));
            }
            broken(&|claim| match claim {
                Claim::NeverAfter { later, earlier } => {
                    entered.contains(&later) && passed.contains(&earlier)
                }
                Claim::OnlyAfter { later, earlier } => {
                    entered.contains(&later)
                        && !passed.contains(&earlier)
                        && !entered.contains(&earlier)
                }
                _ => false,
            })?;
            let matters = |state: &&usize| {
                proved.iter().any(|claim| matches!(claim, Claim::NeverAfter { earlier, .. } | Claim::OnlyAfter { earlier, .. } if earlier == *state))
            };
            passed.extend(entered.iter().filter(matters));
        }
        if let Some(rule) = shadowed.iter().find(|rule| rig.fired.contains(rule)) {
            return Err(format!("rule {rule} was called shadowed, and fired"));
        }
        broken(&|claim| match claim {
            Claim::NeverBoth(one, other) => machine.has(one) && machine.has(other),
            Claim::NeverWith(test, var_test) => {
                machine.has(test.state) != test.is_negated && var_test.holds(&machine.values())
            }
            Claim::NeverAfter { later, earlier } => machine.has(later) && passed.contains(&earlier),
            Claim::OnlyAfter { .. } | Claim::AlwaysReachable(_) => false,
        })
    }

    fn try_handles(&self, node: usize, findings: &mut Findings) -> Result<(), String> {
        let mut result = Ok(());
        for (which, n) in
            (0..self.nodes[node].machine.handle_calls()).flat_map(|which| [(which, 0), (which, 1)])
        {
            for_each_script(|rig| {
                let mut machine = self.nodes[node].machine.copy();
                let is_right = match catch_unwind(AssertUnwindSafe(|| {
                    machine.call_on_handle(which, n, rig)
                })) {
                    Ok(None) => return,
                    Ok(Some(handle)) => machine.has(
                        handle
                            .trim_matches(|letter: char| !letter.is_ascii_digit())
                            .parse()
                            .unwrap(),
                    ),
                    Err(panic) => {
                        !self.chart.slices.is_empty()
                            && panic
                                .downcast_ref::<String>()
                                .is_some_and(|it| it.starts_with(MISPLACED_HANDLE))
                    }
                };
                findings.reach("a call on a handle", true);
                if !is_right {
                    result = Err(format!(
                        "handle call {which} with {n} names another state than {} after {:?}",
                        machine.text(),
                        self.calls_to(node)
                    ));
                }
            });
        }
        result
    }

    /// A node from which no calls lead to the state.
    fn stranded(&self, state: usize) -> Option<usize> {
        let mut leads: Vec<bool> = self
            .nodes
            .iter()
            .map(|node| node.machine.has(state))
            .collect();
        loop {
            let before = leads.clone();
            for (from, to, entered) in self.steps.iter().rev() {
                leads[*from] |= leads[*to] || entered.contains(&state);
            }
            if leads == before {
                let is_finished = |node: usize| {
                    self.chart
                        .ids()
                        .any(|it| self.chart.is_end(it) && self.nodes[node].machine.has(it))
                };
                return (1..leads.len()).find(|&node| !leads[node] && !is_finished(node));
            }
        }
    }
}
