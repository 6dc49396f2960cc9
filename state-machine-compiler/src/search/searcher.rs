//! Answers a question on the slice of the chart that it depends on, by whichever method suits that slice.

use super::listing::{Configurations, Graph};
use super::question::{Goal, Limit, Method, Trace};
use super::symbolic::Symbolic;
use crate::interpret::Knowledge;
use crate::interpret::program::{Expr, Mark, System};
use crate::interpret::slice::slice;
use crate::interpret::steps::Interpreter;
use crate::limits;
use crate::lists::Collect;
use crate::plan::Plan;

/// Most charts never have more waiting. Searching with little room first keeps the diagrams small.
const FIRST_QUEUE: usize = 2;

/// A method of search, with its budget.
#[derive(Clone, Copy)]
enum Attempt {
    Diagrams(usize),
    Listing(limits::Listing),
}

#[derive(Debug)]
pub struct Searcher<'a> {
    pub interpreter: Interpreter<'a>,
    knowledge: Knowledge,
    method: Method,
}

impl<'a> Searcher<'a> {
    pub fn new(plan: &'a Plan, knowledge: Knowledge, method: Method) -> Self {
        Self {
            interpreter: Interpreter::new(plan, knowledge, FIRST_QUEUE),
            knowledge,
            method,
        }
    }

    /// Asks again with more room in the queue, for as long as that is what stops the search.
    pub fn with_enough_queue<T>(
        &mut self,
        mut ask: impl FnMut(&Self) -> Result<T, Limit>,
    ) -> Result<T, Limit> {
        loop {
            let room = self.interpreter.slots.queue.len();
            match ask(self) {
                Err(Limit::Queue) if room < limits::SEARCHED_QUEUE => {
                    self.interpreter =
                        Interpreter::new(self.interpreter.plan, self.knowledge, 3 * room);
                }
                answer => return answer,
            }
        }
    }

    /// A step that overfills the machine's own queue is cut off, and is outside every search.
    pub fn has_short_queue(&self) -> bool {
        self.interpreter.slots.queue.len() < self.interpreter.plan.layout.queue
    }

    pub fn slice_for(&self, goals: &[Goal]) -> System {
        let system = &self.interpreter.system;
        let everything = (0..system.stored)
            .filter(|_| self.method == Method::Plain)
            .map(|slot| Expr::Slot(crate::index::Slot(slot)));
        let everything = everything.collect_vec();
        let expressions = goals
            .iter()
            .flat_map(Goal::expressions)
            .chain(&everything)
            .collect_vec();
        slice(system, &expressions, &|mark| {
            goals
                .iter()
                .any(|goal| matches!(goal, Goal::Marked(asked) if asked == mark))
        })
    }

    /// `ways` are the steps that count as a way out of being stranded, if not all do.
    pub fn shortest(
        &self,
        system: &System,
        ways: Option<&System>,
        goals: &[Goal],
    ) -> Result<Option<Trace>, Limit> {
        self.by_any_method(system, |attempt| match attempt {
            Attempt::Diagrams(fuel) => self.by_diagrams(system, ways, goals, fuel),
            Attempt::Listing(limit) => self.by_listing(system, ways, goals, limit),
        })
    }

    /// How many configurations a run can reach, those in the middle of a call included.
    pub fn count(&self, system: &System) -> Result<u128, Limit> {
        let (count, fills_queue) = self.by_any_method(system, |attempt| match attempt {
            Attempt::Diagrams(fuel) => {
                let mut symbolic = Symbolic::new(system, fuel)?;
                let steps = symbolic.steps(system);
                let reachable = symbolic.reachable(&steps);
                let fills_queue = symbolic.is_marked(&steps, reachable, &Mark::QueueFull);
                symbolic.within_budget((symbolic.count(reachable), fills_queue))
            }
            Attempt::Listing(limit) => {
                let graph = Graph::new(system, Configurations::default(), limit)?;
                let without_blank = graph.configurations.list.len() - 1;
                Ok((without_blank as u128, graph.fills_queue.is_some()))
            }
        })?;
        if fills_queue && self.has_short_queue() {
            return Err(Limit::Queue);
        }
        Ok(count)
    }

    fn by_any_method<T>(
        &self,
        system: &System,
        search: impl Fn(Attempt) -> Result<T, Limit>,
    ) -> Result<T, Limit> {
        let stored = system
            .used
            .iter()
            .filter(|slot| slot.0 < system.stored)
            .map(|&slot| &system.slots[slot]);
        let bound = stored.fold(1_i64, |product, slot| {
            product.saturating_mul(slot.max - slot.min + 1)
        });
        let mut met = Limit::Listing;
        for attempt in self.attempts(bound) {
            let answer = search(*attempt);
            match answer {
                Ok(_) | Err(Limit::Queue) => return answer,
                // The diagrams' limit says more about what to change.
                Err(Limit::Listing) => {}
                Err(limit) => met = limit,
            }
        }
        Err(met)
    }

    /// `bound` is the most configurations that the slice could have.
    fn attempts(&self, bound: i64) -> &'static [Attempt] {
        const QUICK_DIAGRAMS: Attempt = Attempt::Diagrams(limits::QUICK_DIAGRAM_STEPS);
        const QUICK_LISTING: Attempt = Attempt::Listing(limits::QUICK_LISTING);
        const LINT_DIAGRAMS: Attempt = Attempt::Diagrams(limits::LINT_DIAGRAM_STEPS);
        const PROOF_DIAGRAMS: Attempt = Attempt::Diagrams(limits::PROOF_DIAGRAM_STEPS);
        const PROOF_LISTING: Attempt = Attempt::Listing(limits::PROOF_LISTING);

        // Diagrams can be large where few configurations are reachable, and the other way round.
        // So each method has a short try first. A small slice starts with listing.
        let first = usize::from(bound <= limits::SMALL_SLICE);
        match (self.method, self.knowledge == Knowledge::Proof) {
            (Method::Fitting, true) => {
                &[QUICK_DIAGRAMS, QUICK_LISTING, PROOF_DIAGRAMS, PROOF_LISTING][first..]
            }
            (Method::Fitting, false) => &[QUICK_DIAGRAMS, QUICK_LISTING, LINT_DIAGRAMS][first..],
            (Method::Diagrams, true) => &[PROOF_DIAGRAMS],
            (Method::Diagrams, false) => &[LINT_DIAGRAMS],
            (Method::Plain, true) => &[PROOF_LISTING],
            (Method::Plain, false) => &[QUICK_LISTING],
        }
    }

    fn by_listing(
        &self,
        system: &System,
        ways: Option<&System>,
        goals: &[Goal],
        limit: limits::Listing,
    ) -> Result<Option<Trace>, Limit> {
        let graph = Graph::new(system, Configurations::default(), limit)?;
        if let Some(full) = graph.fills_queue.filter(|_| self.has_short_queue()) {
            return before_overflow(goals, || {
                (graph.shortest(&graph, goals), graph.distance(full))
            });
        }
        let ways = ways
            .map(|ways| Graph::new(ways, graph.configurations.clone(), limit))
            .transpose()?;
        Ok(graph.shortest(ways.as_ref().unwrap_or(&graph), goals))
    }

    fn by_diagrams(
        &self,
        system: &System,
        ways: Option<&System>,
        goals: &[Goal],
        fuel: usize,
    ) -> Result<Option<Trace>, Limit> {
        let mut symbolic = Symbolic::new(system, fuel)?;
        let steps = symbolic.steps(system);
        if goals
            .iter()
            .all(|goal| matches!(goal, Goal::Marked(mark) if !Symbolic::may_mark(&steps, mark)))
        {
            return symbolic.within_budget(None);
        }
        let reachable = symbolic.reachable(&steps);
        if self.has_short_queue() && symbolic.is_marked(&steps, reachable, &Mark::QueueFull) {
            let found = before_overflow(goals, || {
                (
                    symbolic.shortest(&steps, &steps, reachable, goals),
                    symbolic.distance(&steps, reachable, &Mark::QueueFull),
                )
            });
            return symbolic.within_budget(found)?;
        }
        let ways = ways.map(|ways| symbolic.steps(ways));
        let trace = symbolic.shortest(&steps, ways.as_ref().unwrap_or(&steps), reachable, goals);
        symbolic.within_budget(trace)
    }

    /// The shortest run to any of the goals, in the words of the table, and the position of its goal.
    pub fn find(
        &mut self,
        goals: impl Fn(&Interpreter) -> Vec<Goal>,
    ) -> Result<Option<(usize, crate::run::Run)>, Limit> {
        self.with_enough_queue(|searcher| {
            let goals = goals(&searcher.interpreter);
            let system = searcher.slice_for(&goals);
            let trace = searcher.shortest(&system, None, &goals)?;
            Ok(trace.map(|trace| {
                (
                    trace.goal,
                    super::narrate::narrate(
                        &searcher.interpreter,
                        &system,
                        &goals[trace.goal],
                        &trace.moves,
                    ),
                )
            }))
        })
    }
}

/// With too short a queue nothing is proved. But a run to a goal is still the shortest, if no step
/// overfills the queue sooner. `search` gives that run, and the steps before the first overflow.
fn before_overflow(
    goals: &[Goal],
    search: impl FnOnce() -> (Option<Trace>, usize),
) -> Result<Option<Trace>, Limit> {
    let needs_every_run = goals
        .iter()
        .any(|goal| matches!(goal, Goal::Stranded { .. }));
    match (!needs_every_run).then(search) {
        Some((Some(trace), steps)) if trace.moves.len() <= steps + 1 => Ok(Some(trace)),
        _ => Err(Limit::Queue),
    }
}
