//! Machines that a state holds.

use reference::chart::{Moment, ROOT};
use reference::subject::{Call, Reply};

use super::machine::{Answer, Machine, Run, Runaway};

impl Run<'_> {
    /// Makes a call of its own on the machine in this state, if there is one.
    pub(super) fn with_held<T>(
        &mut self,
        state: usize,
        call: impl FnOnce(&mut Run) -> Result<T, Runaway>,
    ) -> Option<T> {
        let chart = self.chart.states[state].held.as_deref()?;
        let machine = &mut self.machine.active.get_mut(&state)?.held;
        let mut run = Run::new(chart, machine, self.world);
        run.has_failed_earlier = self.has_failed_earlier || self.failed_holders.contains(&state);
        let result = call(&mut run).ok();
        self.failed_holders.extend(run.first_error.map(|_| state));
        self.is_runaway |= result.is_none() || run.is_runaway;
        self.is_cut_off |= run.is_cut_off;
        self.rounds_fired += run.rounds_fired;
        self.first_error = self.first_error.or(run.first_error);
        self.facts.has_stayed |= run.facts.has_stayed || !run.facts.exited.is_empty();
        result
    }

    /// A machine for this state, which the game starts and whose errors it drops.
    pub(super) fn started_machine(&mut self, state: usize) -> Machine {
        let mut machine = Machine::default();
        if let Some(chart) = &self.chart.states[state].held {
            self.is_runaway |= Run::new(chart, &mut machine, self.world).start().is_err();
        }
        machine
    }

    pub(super) fn start_held(&mut self, state: usize) {
        self.with_held(state, |held| held.call(&Call::Start));
    }

    pub(super) fn stop_held(&mut self, state: usize) {
        self.with_held(state, |held| {
            held.for_actions_only(|held| held.run_exit_hooks(&held.active_inside([ROOT])));
            Ok(())
        });
    }

    pub(super) fn resume_held(&mut self, state: usize) {
        let resumed = self.with_held(state, |held| {
            held.for_actions_only(|held| {
                for state in held.active_inside([ROOT]) {
                    held.run_hooks(Moment::Enter, state, 0);
                    held.resume_held(state);
                }
            });
            Ok(())
        });
        self.note("a held machine resumed", resumed.is_some());
    }

    /// Undoes each `set` and drops each `then`, which the machine's own proofs know nothing of.
    fn for_actions_only(&mut self, hooks: impl FnOnce(&mut Self)) {
        let vars = self.machine.vars.clone();
        hooks(self);
        self.machine.vars = vars;
        self.machine.queue.clear();
    }

    pub(super) fn forward(&mut self, state: usize, event: usize, payload: u32) -> Answer {
        let send =
            |held: &mut Run| held.call(&Call::Send(event % held.chart.events.len(), payload));
        let answer = match self.with_held(state, send) {
            Some(Reply::Rejected) => Answer::Rejected,
            Some(Reply::Deferred) => Answer::DeferredWithin,
            Some(Reply::Changed { .. } | Reply::Stayed) => Answer::Fired,
            _ => Answer::Ignored,
        };
        self.note("an event forwarded and taken", answer == Answer::Fired);
        answer
    }

    /// The first state whose machine has finished, and that has not had its `done`.
    pub(super) fn finished_holder(&self) -> Option<usize> {
        self.machine.active.iter().find_map(|(&state, stay)| {
            let chart = self.chart.states[state].held.as_deref()?;
            (stay.held.is_finished(chart) && !stay.has_had_done).then_some(state)
        })
    }
}
