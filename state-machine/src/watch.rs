//! Calls that report every state that they exit and enter.

use core::fmt;
use core::time::Duration;

use crate::support::{Call, Run, To, Watcher};
use crate::{Outcome, Refusal, StateChange};

/// One call on a machine, during which a closure hears of every [`StateChange`]. Get it from
/// [`Drive::watched`](crate::Drive::watched), or from `TryDrive::try_watched` for the calls that
/// begin with `try_`.
#[must_use = "it does nothing until one of its methods is called"]
pub struct Watched<'a, M, C: ?Sized, F> {
    pub(crate) machine: &'a mut M,
    pub(crate) context: &'a mut C,
    pub(crate) watcher: Watcher<F>,
}

impl<'a, M, C: ?Sized, F> Watched<'a, M, C, F> {
    pub(crate) fn new(machine: &'a mut M, context: &'a mut C, watcher: F) -> Self {
        Self {
            machine,
            context,
            watcher: Watcher::new(watcher),
        }
    }
}

#[cfg(feature = "inspect")]
impl<M, C: ?Sized, F> Watched<'_, M, C, F> {
    /// Also records the call. This way suits generic code, and a machine that must stay plain data.
    pub fn traced(mut self, tracer: &crate::inspect::Tracer) -> Self {
        self.watcher.probe = crate::inspect::__support::Probe::new(Some(tracer));
        self
    }
}

impl<M: Run<C>, C: ?Sized, F: FnMut(StateChange<M::Id>)> Watched<'_, M, C, F> {
    /// Runs the initial state's entry hooks, unless they have run. A machine whose start does
    /// nothing counts as started, and reports nothing here.
    pub fn start(self) -> Outcome<M::Id> {
        self.call(Call::Start)
    }

    /// Runs the exit hooks, forgets timers and history, and starts again.
    pub fn reset(self) -> Outcome<M::Id> {
        self.call(Call::Reset)
    }

    /// Handles an event, and all that follows from it.
    pub fn send(self, event: M::Event) -> Outcome<M::Id> {
        self.call(Call::Send(event))
    }

    /// Lets time pass: runs `update` hooks, timers and `always` rules.
    pub fn update(self, dt: Duration) -> Outcome<M::Id> {
        self.call(Call::Update(dt))
    }

    /// Changes to a state, if a rule with no event permits it.
    ///
    /// # Errors
    ///
    /// The [`Refusal`] says why not.
    pub fn change_state(self, to: M::State) -> Result<Outcome<M::Id>, Refusal<M::Id>> {
        M::run_change(self.machine, To::State(to), self.context, self.watcher)
    }

    /// Changes to a group or to a state without fields, if a rule with no event permits it.
    ///
    /// # Errors
    ///
    /// The [`Refusal`] says why not.
    pub fn change_state_by_id(self, to: M::Id) -> Result<Outcome<M::Id>, Refusal<M::Id>> {
        M::run_change(self.machine, To::Id(to), self.context, self.watcher)
    }

    fn call(self, call: Call<M::Event>) -> Outcome<M::Id> {
        M::run_call(self.machine, call, self.context, self.watcher)
    }
}

impl<M, C: ?Sized, F> fmt::Debug for Watched<'_, M, C, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watched").finish_non_exhaustive()
    }
}
