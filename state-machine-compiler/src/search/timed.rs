//! `always reachable`, where timers race.
//!
//! A way through a timer is no way if another timer always comes first. So here the listed
//! configurations get clocks, as a timed automaton has them, and the search follows zones of their readings.

use std::collections::VecDeque;

use super::listing::{Edge, Graph};
use super::question::{Limit, Move};
use super::zone::Zone;
use crate::index::TimerId;
use crate::interpret::program::{Cause, Expr, Mark, Phase, System, abort_if};
use crate::interpret::steps::Interpreter;
use crate::layout::StorageLayout;
use crate::limits;
use crate::lists::Collect;

/// A timer with a constant delay.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    pub timer: TimerId,
    nanos: u64,
    slot: usize,
    /// A rule can resume it, with no time left too.
    can_be_resumed: bool,
}

/// The constant timers that have a step in the system, in the order in which they fire when due together.
pub fn deadlines(interpreter: &Interpreter, system: &System) -> Vec<Deadline> {
    let plan = interpreter.plan;
    let deadlines = system.steps.iter().filter_map(|step| match step.cause {
        Cause::Timer(timer) => Some(Deadline {
            timer,
            nanos: plan.table.timers[timer].nanos()?,
            slot: plan.layout.timers.slot[timer],
            can_be_resumed: (plan.layout.paused.iter()).any(|paused| {
                plan.model
                    .tree
                    .contains(paused.group, plan.table.timers[timer].state)
            }),
        }),
        _ => None,
    });
    deadlines.collect_vec()
}

/// The steps that can be taken whatever the clocks read. `None` if that is all of them.
pub fn sure_steps(interpreter: &Interpreter, system: &System) -> Option<System> {
    let Interpreter { plan, slots, .. } = interpreter;
    let tree = &plan.model.tree;
    let deadlines = deadlines(interpreter, system);
    let has_update = system.steps.iter().any(|step| step.cause == Cause::Update);
    let state = |timer: TimerId| plan.table.timers[timer].state;
    let is_at_risk = |cause: Option<&Cause>| match cause {
        // `update` hooks run before any timer can fire.
        Some(&Cause::Timer(timer)) if has_update && plan.table.timers[timer].nanos().is_some() => {
            Expr::TRUE
        }
        Some(&Cause::Timer(timer)) if plan.table.timers[timer].nanos().is_some() => {
            let own = state(timer);
            let overlaps = |other| {
                other != own
                    && (tree.contains(other, own)
                        || tree.contains(own, other)
                        || tree.are_orthogonal(own, other))
            };
            Expr::any(
                deadlines
                    .iter()
                    .filter(|it| overlaps(state(it.timer)))
                    .map(|it| slots.is_running(it.timer)),
            )
        }
        Some(cause) if cause.phase() == Phase::AtRest => Expr::any(
            deadlines
                .iter()
                .filter(|it| it.nanos == 0)
                .map(|it| slots.is_running(it.timer)),
        ),
        _ => Expr::FALSE,
    };
    let has_race = system
        .steps
        .iter()
        .any(|step| !matches!(is_at_risk(Some(&step.cause)), Expr::Number(0)));
    has_race.then(|| system.prefixed(&|cause| abort_if(is_at_risk(cause))))
}

/// A configuration, and whether an `update` led there. If one did, it goes on until no timer is due.
type Location = (usize, bool);

/// A step, or with `None` the passing of time where no hook acts on it.
type Passage<'g> = (Location, Option<&'g Edge>, Location);

#[derive(Debug)]
pub struct TimedSearch<'g> {
    graph: &'g Graph<'g>,
    layout: &'g StorageLayout,
    /// The timer slot that each clock stands for.
    clocks: Vec<usize>,
    /// For each configuration, the timers that run in it, with their clocks.
    running: Vec<Vec<(Deadline, usize)>>,
    /// Only with `after(0s)` or `resume` can a call end while a timer is due.
    has_zero_delay: bool,
    has_update: bool,
    fuel: usize,
}

impl<'g> TimedSearch<'g> {
    pub fn new(interpreter: &Interpreter<'g>, graph: &'g Graph<'g>) -> Self {
        let deadlines = deadlines(interpreter, graph.system);
        let mut clocks = deadlines.iter().map(|deadline| deadline.slot).collect_vec();
        clocks.sort_by_cached_key(|&slot| slot);
        clocks.dedup();
        let mut running = vec![Vec::new(); graph.edges.len()];
        for &deadline in &deadlines {
            let clock = clocks.partition_point(|&slot| slot <= deadline.slot);
            let runs = graph.holds(&interpreter.slots.is_running(deadline.timer));
            running
                .iter_mut()
                .zip(runs)
                .filter(|(_, runs)| *runs)
                .for_each(|(list, _)| list.push((deadline, clock)));
        }
        let has_update = graph
            .system
            .steps
            .iter()
            .any(|step| step.cause == Cause::Update);
        Self {
            graph,
            layout: &interpreter.plan.layout,
            clocks,
            running,
            has_zero_delay: deadlines
                .iter()
                .any(|it| it.nanos == 0 || it.can_be_resumed),
            has_update,
            fuel: limits::ZONE_STEPS,
        }
    }

    fn spend(&mut self, zone: &Zone, operations: usize) -> Result<(), Limit> {
        self.fuel = self
            .fuel
            .checked_sub(zone.cells() * operations)
            .ok_or(Limit::Zones)?;
        Ok(())
    }

    fn cause(&self, edge: Option<&Edge>) -> &'g Cause {
        edge.map_or(&Cause::Update, |edge| {
            &self.graph.system.steps[edge.step].cause
        })
    }

    fn passages(&self, graph: &'g Graph<'g>, from: Location) -> Vec<Passage<'g>> {
        let waits = (graph.can_rest[from.0] && !self.has_update).then_some((None, from.0));
        let steps = graph.edges[from.0]
            .iter()
            .map(|edge| (Some(edge), edge.to))
            .chain(waits);
        let passages = steps.map(|(edge, to)| {
            let is_updating = match self.cause(edge) {
                Cause::Always | Cause::Queued(_) | Cause::InnerDone(_) | Cause::Resent(_) => from.1,
                cause => matches!(cause, Cause::Timer(_) | Cause::Update),
            };
            (from, edge, (to, is_updating || !self.has_zero_delay))
        });
        passages.collect_vec()
    }

    /// The readings that are possible in a configuration. A clock that is not running reads anything.
    fn valid(&self, mut zone: Zone, at: usize) -> Option<Zone> {
        let running = &self.running[at];
        (1..=self.clocks.len())
            .filter(|clock| running.iter().all(|(_, own)| own != clock))
            .for_each(|clock| zone.free(clock));
        running.iter().try_fold(zone, |zone, &(deadline, clock)| {
            zone.at_most(clock, deadline.nanos)
        })
    }

    fn between_calls(&self, zone: Zone, (at, is_updating): Location) -> Option<Zone> {
        let mut running = self.running[at].iter().filter(|(deadline, _)| {
            is_updating || (deadline.nanos > 0 && !deadline.can_be_resumed)
        });
        running.try_fold(zone, |zone, &(deadline, clock)| {
            zone.below(clock, deadline.nanos)
        })
    }

    fn enabling(&self, zone: Zone, (from, edge, _): Passage) -> Option<Zone> {
        match *self.cause(edge) {
            Cause::Timer(timer) => {
                let running = &self.running[from.0];
                // A delay that is an expression may run out at any moment.
                let Some(position) = running
                    .iter()
                    .position(|(deadline, _)| deadline.timer == timer)
                else {
                    return Some(zone);
                };
                let due = zone.at_least(running[position].1, running[position].0.nanos)?;
                running[..position]
                    .iter()
                    .try_fold(due, |zone, &(deadline, clock)| {
                        zone.below(clock, deadline.nanos)
                    })
            }
            ref cause if cause.phase() == Phase::AtRest => self.between_calls(zone, from),
            _ => Some(zone),
        }
    }

    /// The clocks of the timers that the step starts.
    fn started(&self, (from, edge, to): Passage) -> Vec<usize> {
        let is_reset = |slot: usize| {
            from.0 == 0
                || edge
                    .iter()
                    .flat_map(|edge| &edge.marks)
                    .any(|mark| matches!(mark, Mark::TimersReset(slots) if slots.contains(&slot)))
        };
        self.running[to.0]
            .iter()
            .filter(|(deadline, _)| is_reset(deadline.slot))
            .map(|&(_, clock)| clock)
            .collect_vec()
    }

    /// The clocks of the timers that the step resumes. A zone cannot stop a clock, so they may read anything.
    fn resumed(&self, (_, edge, to): Passage) -> Vec<usize> {
        let is_resumed = |slot: usize| {
            let mut marks = edge.iter().flat_map(|edge| &edge.marks);
            marks.any(|mark| matches!(*mark, Mark::TimersResumed(pause) if self.layout.paused[pause].timers.contains(&slot)))
        };
        let running = self.running[to.0].iter();
        running
            .filter(|(deadline, _)| is_resumed(deadline.slot))
            .map(|&(_, clock)| clock)
            .collect_vec()
    }

    fn after(&self, zone: Zone, passage: Passage) -> Option<Zone> {
        let mut zone = match self.cause(passage.1) {
            // It may stand for a deferred event, which can come between two timers of one `update`.
            Cause::Send(event) if self.layout.deferrable.contains(*event) => zone,
            _ => self.enabling(zone, passage)?,
        };
        if *self.cause(passage.1) == Cause::Update {
            zone.let_time_pass();
        }
        for clock in self.started(passage) {
            zone.free(clock);
            zone = zone.at_most(clock, 0)?;
        }
        self.resumed(passage)
            .into_iter()
            .for_each(|clock| zone.free(clock));
        self.valid(zone, passage.2.0)
    }

    /// The readings from which the step can lead into the zone.
    fn before(&self, mut zone: Zone, passage: Passage) -> Option<Zone> {
        let resumed = self.resumed(passage);
        for clock in self.started(passage) {
            if !resumed.contains(&clock) {
                zone = zone.at_most(clock, 0)?;
            }
            zone.free(clock);
        }
        if *self.cause(passage.1) == Cause::Update {
            zone.go_back_in_time();
        }
        self.enabling(self.valid(zone, passage.0.0)?, passage)
    }

    /// What is left of a zone outside all the others.
    fn outside(&mut self, zone: Option<Zone>, others: &[Zone]) -> Result<Vec<Zone>, Limit> {
        let mut pieces = Vec::from_iter(zone);
        for other in others {
            self.spend(other, 4 * pieces.len())?;
            pieces = pieces
                .into_iter()
                .flat_map(|piece| piece.without(other))
                .collect_vec();
        }
        Ok(pieces)
    }

    /// The readings from which a step that resumes timers leads into these zones, whatever time they have left.
    fn surely_before(&mut self, zones: &[Zone], passage: Passage) -> Result<Vec<Zone>, Limit> {
        let all = Zone::all(self.clocks.len());
        let misses = self.outside(self.valid(all.clone(), passage.2.0), zones)?;
        let risky = misses
            .into_iter()
            .filter_map(|miss| self.before(miss, passage))
            .collect_vec();
        let possible = self
            .valid(all, passage.0.0)
            .and_then(|zone| self.enabling(zone, passage));
        self.outside(possible, &risky)
    }

    /// Adds a zone to a location's, unless one of them includes it.
    fn add(&mut self, zones: &mut Vec<Zone>, zone: &Zone) -> Result<bool, Limit> {
        self.spend(zone, 2 * self.clocks.len() + zones.len() / 4)?;
        if zones.iter().any(|known| known.includes(zone)) {
            return Ok(false);
        }
        zones.retain(|known| !zone.includes(known));
        zones.push(zone.clone());
        Ok(true)
    }

    fn locations(&self) -> impl Iterator<Item = Location> + use<> {
        let has_zero_delay = self.has_zero_delay;
        (1..self.running.len())
            .flat_map(|at| [(at, true), (at, false)])
            .filter(move |&(_, is_updating)| is_updating || has_zero_delay)
    }

    /// For each location, the readings from which some run by `ways` leads to a wanted configuration.
    fn leading_to(
        &mut self,
        ways: &'g Graph<'g>,
        is_wanted: &[bool],
    ) -> Result<Vec<[Vec<Zone>; 2]>, Limit> {
        let mut into: Vec<[Vec<Passage>; 2]> = vec![Default::default(); is_wanted.len()];
        let mut resuming = Vec::new();
        let mut waiting = VecDeque::new();
        for location in self.locations() {
            if is_wanted[location.0] {
                waiting.extend(
                    self.valid(Zone::all(self.clocks.len()), location.0)
                        .map(|zone| (location, zone)),
                );
                continue;
            }
            for passage @ (_, _, to) in self.passages(ways, location) {
                if self.resumed(passage).is_empty() {
                    into[to.0][usize::from(to.1)].push(passage);
                } else {
                    resuming.push(passage);
                }
            }
        }
        let mut leading: Vec<[Vec<Zone>; 2]> = vec![Default::default(); is_wanted.len()];
        loop {
            let mut has_grown = false;
            while let Some(((at, is_updating), zone)) = waiting.pop_front() {
                if self.add(&mut leading[at][usize::from(is_updating)], &zone)? {
                    has_grown = true;
                    let passages = into[at][usize::from(is_updating)].iter();
                    waiting.extend(passages.filter_map(|&passage| {
                        Some((passage.0, self.before(zone.clone(), passage)?))
                    }));
                }
            }
            if !has_grown {
                return Ok(leading);
            }
            for &passage @ (from, _, to) in &resuming {
                let zones = self.surely_before(&leading[to.0][usize::from(to.1)], passage)?;
                waiting.extend(zones.into_iter().map(|zone| (from, zone)));
            }
        }
    }

    /// A run to where a call can end and no run by `ways` leads to `wanted` in time.
    pub fn stranded(
        &mut self,
        ways: &'g Graph<'g>,
        wanted: &Expr,
        excused: &Expr,
    ) -> Result<Option<Vec<Move>>, Limit> {
        let graph = self.graph;
        let leading = self.leading_to(ways, &graph.holds(wanted))?;
        let is_excused = graph.holds(excused);
        let mut seen: Vec<[Vec<Zone>; 2]> = vec![Default::default(); leading.len()];
        // Each visit, with the visit and the step that led to it.
        let mut trail: Vec<(usize, Option<&Edge>)> = Vec::new();
        let mut waiting = VecDeque::from([((0, false), Zone::all(self.clocks.len()), (0, None))]);
        while let Some((location @ (at, is_updating), zone, origin)) = waiting.pop_front() {
            if !self.add(&mut seen[at][usize::from(is_updating)], &zone)? {
                continue;
            }
            let visit = trail.len();
            trail.push(origin);
            let resting = self.between_calls(zone.clone(), location);
            let resting = resting.filter(|_| graph.can_rest[at] && !is_excused[at]);
            let stuck = self.outside(resting, &leading[at][usize::from(is_updating)])?;
            if !stuck.is_empty() {
                let backward = std::iter::successors(Some(origin), |&(earlier, _)| {
                    (earlier > 0).then(|| trail[earlier])
                });
                let mut moves = backward
                    .filter_map(|(_, edge)| edge)
                    .map(|edge| graph.as_move(edge))
                    .collect_vec();
                moves.reverse();
                return Ok(Some(moves));
            }
            for passage @ (_, edge, to) in self.passages(graph, location) {
                let next = self
                    .after(zone.clone(), passage)
                    .map(|zone| (to, zone, (visit, edge)));
                // Waiting is no round, so it goes first.
                if let Some(next) = next {
                    if edge.is_none() {
                        waiting.push_front(next);
                    } else {
                        waiting.push_back(next);
                    }
                }
            }
        }
        Ok(None)
    }
}
