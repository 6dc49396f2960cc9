//! The order of the rounds within a call.

use state_machine::limits::SPARE_QUEUE;

use super::machine::{Answer, Kept, Run, Runaway, Trigger};
use super::select::Pick;

pub const ROUNDS: usize = 200;
const DEFAULT_ROOM: usize = 4;

impl Run<'_> {
    pub(super) fn settle(&mut self) -> Result<(), Runaway> {
        for _ in 0..ROUNDS {
            if self.machine.queue.len() > SPARE_QUEUE || self.is_runaway {
                break;
            }
            if !self.round() {
                return if self.is_runaway {
                    Err(Runaway)
                } else {
                    Ok(())
                };
            }
        }
        Err(Runaway)
    }

    /// One round of running to completion. False once the machine is at rest.
    pub fn round(&mut self) -> bool {
        if self.step(Trigger::Always) >= Answer::Fired {
            return true;
        }
        if let Some(trigger) = self.machine.queue.pop_front() {
            self.deliver(trigger);
        } else if let Some(holder) = self.finished_holder() {
            self.stay(holder).has_had_done = true;
            let answer = self.step(Trigger::Done(holder));
            self.note("a held machine's done", answer == Answer::Fired);
        } else if let Some(position) = self.machine.kept.iter().position(|kept| kept.is_due) {
            self.resend(position);
        } else {
            return false;
        }
        true
    }

    /// Takes a trigger that is new, and keeps it if it is deferred.
    pub(super) fn deliver(&mut self, event: Trigger) -> Answer {
        let answer = self.step(event);
        if answer == Answer::Deferred {
            let is_full = self.machine.kept.len() == self.chart.room.unwrap_or(DEFAULT_ROOM);
            self.is_cut_off |= is_full;
            self.note("a full room", is_full);
            self.machine.kept.extend((!is_full).then_some(Kept {
                event,
                is_due: false,
            }));
            let is_internal =
                matches!(event, Trigger::Event(event, _) if self.chart.internal.contains(&event));
            self.note("an internal event deferred", is_internal);
        }
        answer
    }

    fn resend(&mut self, position: usize) {
        let Kept { event, .. } = self.machine.kept.remove(position);
        // A kept event gets its own `try`, whatever has failed before it.
        self.doomed.clear();
        let answer = self.step(event);
        if answer == Answer::Deferred {
            self.machine.kept.insert(
                position,
                Kept {
                    event,
                    is_due: false,
                },
            );
        }
        self.note("a kept event taken", answer == Answer::Fired);
    }

    pub fn step(&mut self, trigger: Trigger) -> Answer {
        if let Trigger::After(timer) = trigger {
            self.machine.timers.retain(|(other, _)| *other != timer);
        }
        let (mut picks, otherwise) = self.select(trigger);
        if picks.is_empty() {
            otherwise
        } else if self.attempt(&mut picks) {
            self.rounds_fired += 1;
            self.take(&picks, trigger)
        } else {
            Answer::Failed
        }
    }

    /// Runs the `try`s of a round. Returns whether it may go on.
    fn attempt(&mut self, picks: &mut [Pick]) -> bool {
        for pick in picks {
            if self.doomed.contains(&pick.rule) {
                return false;
            }
            let Some(code) = &self.chart.rules[pick.rule].attempt else {
                continue;
            };
            let reads = self.read(code, pick.scope);
            match self.world.rig().attempt(code.id, &reads) {
                Ok(value) => pick.scope.tried = value,
                Err(error) => {
                    self.failed.insert(pick.rule);
                    self.doomed.insert(pick.rule);
                    self.first_error.get_or_insert(error);
                    return false;
                }
            }
        }
        true
    }
}
