//! `update`: time is cut at each deadline.

use reference::chart::{Moment, ROOT};

use super::machine::{Run, Runaway, Trigger};
use super::rounds::ROUNDS;

impl Run<'_> {
    pub(super) fn update(&mut self, dt: u32) -> Result<(), Runaway> {
        self.settle()?;
        if dt == 0 {
            self.wake_held_machines()?;
            self.pass(0);
            self.settle()?;
        }
        self.advance(dt)
    }

    fn advance(&mut self, mut left: u32) -> Result<(), Runaway> {
        for _ in 0..ROUNDS {
            self.wake_held_machines()?;
            let share = self.machine.deadline().map_or(left, |due| due.min(left));
            left -= share;
            if share > 0 {
                self.pass(share);
                self.settle()?;
                // A held machine's timers go first.
                self.wake_held_machines()?;
            }
            if self.machine.held_deadline() == Some(0) {
                continue;
            }
            match self.machine.timers.iter().find(|(_, due)| *due == 0) {
                Some(&(timer, _)) => {
                    self.step(Trigger::After(timer));
                    self.settle()?;
                }
                None if left == 0 => return Ok(()),
                None => {}
            }
        }
        Err(Runaway)
    }

    /// Goes round until nothing more happens at this instant.
    fn wake_held_machines(&mut self) -> Result<(), Runaway> {
        for _ in 0..ROUNDS {
            let before = self.rounds_fired;
            let was_due = self.machine.held_deadline() == Some(0);
            for state in self.active_inside([ROOT]) {
                self.with_held(state, |held| {
                    held.settle()?;
                    held.advance(0)
                });
            }
            self.settle()?;
            if self.rounds_fired == before && !was_due || self.is_cut_off {
                return Ok(());
            }
        }
        Err(Runaway)
    }

    fn pass(&mut self, time: u32) {
        for (_, due) in &mut self.machine.timers {
            *due -= time;
        }
        for stay in self.machine.active.values_mut() {
            stay.elapsed += time;
        }
        for state in self.active_inside([ROOT]) {
            self.run_hooks(Moment::Update, state, time);
            self.with_held(state, |held| {
                held.pass(time);
                let mut hooks = held.chart.hooks.iter();
                let sets = hooks.any(|it| it.moment == Moment::Update && !it.body.sets.is_empty());
                if held.machine.queue.is_empty() && !sets {
                    return Ok(());
                }
                held.settle()
            });
        }
    }
}
