//! Running any machine.

use core::time::Duration;

use crate::support::candidates::Answer;
use crate::support::held::Held;
use crate::support::{CannotFail, Engine, Listener, Run, Step};
use crate::{Machine, Outcome, Refusal, StateChange, Watched};

/// Runs a [`Machine`] whose context is a `C`. One without a `context` line takes `&mut ()`.
///
/// The context is a parameter of the trait, not an associated type, so that it can borrow with any
/// number of lifetimes, or be generic.
///
/// Every `_observed` method calls `observer(from, to)` for each transition, in order, once its hooks have run.
/// So it also sees the states that a call only passes through, and each region that moves.
///
/// ```
/// use core::time::Duration;
/// use state_machine::{Drive, state_machine};
///
/// fn tick<M: Drive>(machine: &mut M, dt: Duration) -> Vec<String> {
///     let mut seen = Vec::new();
///     machine.update_observed(dt, &mut (), |from, to| seen.push(format!("{from} to {to}")));
///     seen
/// }
///
/// state_machine! {
///     machine Lamp;
///     states { On, Off }
///     transitions { On + after(1s) => Off, Off + after(1s) => On }
/// }
///
/// assert_eq!(tick(&mut Lamp::new(), Duration::from_secs(2)), ["On to Off", "Off to On"]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` can fail, is `async`, or is not a machine whose context is `{C}`",
    note = "`Drive` needs a machine with no `error` line and no lifetime: for others use `TryDrive`, or a controller's `try_` calls",
    note = "an `async machine` implements `AsyncDrive`, and cannot run under a `Controller`"
)]
pub trait Drive<C: ?Sized = ()>:
    Machine
    + Run<C>
    + Held<'static, C, HeldEvent = <Self as Machine>::Event, HeldFailure = CannotFail>
    + Answer<'static, C, AskedEvent = <Self as Machine>::Event, AskedId = <Self as Machine>::Id>
{
    /// Makes one call, during which `watcher` hears of every state that is exited and entered.
    ///
    /// ```
    /// use state_machine::{Drive, state_machine};
    ///
    /// state_machine! {
    ///     machine Boss;
    ///     states { One, parallel Two { Roar, Charge } }
    ///     events { Enrage }
    ///     transitions { One + Enrage => Two, Two + Enrage => One }
    /// }
    ///
    /// let mut seen = Vec::new();
    /// Boss::new().watched(&mut (), |change| seen.push(change.to_string())).send(BossEvent::Enrage);
    /// assert_eq!(seen, ["exit One", "enter Two", "enter Roar", "enter Charge"]);
    /// ```
    fn watched<'a, F: FnMut(StateChange<Self::Id>)>(
        &'a mut self,
        context: &'a mut C,
        watcher: F,
    ) -> Watched<'a, Self, C, F> {
        Watched::new(self, context, watcher)
    }

    /// Runs the initial state's entry hooks, unless they have run. The other methods do this first.
    fn start_observed(
        &mut self,
        context: &mut C,
        observer: impl FnMut(Self::Id, Self::Id),
    ) -> Outcome<Self::Id>;

    /// Runs the exit hooks, forgets timers and history, and starts again. The observer hears only
    /// of transitions that follow the start.
    fn reset_observed(
        &mut self,
        context: &mut C,
        observer: impl FnMut(Self::Id, Self::Id),
    ) -> Outcome<Self::Id>;

    /// Handles an event, and all that follows from it.
    fn send_observed(
        &mut self,
        event: Self::Event,
        context: &mut C,
        observer: impl FnMut(Self::Id, Self::Id),
    ) -> Outcome<Self::Id>;

    /// Lets time pass: runs `update` hooks, timers and `always` rules.
    fn update_observed(
        &mut self,
        dt: Duration,
        context: &mut C,
        observer: impl FnMut(Self::Id, Self::Id),
    ) -> Outcome<Self::Id>;

    /// Changes to a state, if a rule with no event permits it.
    ///
    /// # Errors
    ///
    /// The [`Refusal`] says why not.
    fn change_state_observed(
        &mut self,
        to: Self::State,
        context: &mut C,
        observer: impl FnMut(Self::Id, Self::Id),
    ) -> Result<Outcome<Self::Id>, Refusal<Self::Id>>;

    /// Changes to a group or to a state without fields, if a rule with no event permits it.
    ///
    /// # Errors
    ///
    /// The [`Refusal`] says why not.
    fn change_state_by_id_observed(
        &mut self,
        to: Self::Id,
        context: &mut C,
        observer: impl FnMut(Self::Id, Self::Id),
    ) -> Result<Outcome<Self::Id>, Refusal<Self::Id>>;
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, M: Engine<'static, C, Failure = CannotFail> + 'static> Drive<C> for M {
    #[inline]
    fn start_observed(
        &mut self,
        context: &mut C,
        observer: impl FnMut(M::Id, M::Id),
    ) -> Outcome<M::Id> {
        Step::new(self, context, Listener(observer)).start()
    }

    fn reset_observed(
        &mut self,
        context: &mut C,
        observer: impl FnMut(M::Id, M::Id),
    ) -> Outcome<M::Id> {
        Step::new(self, context, Listener(observer)).reset()
    }

    #[inline]
    fn send_observed(
        &mut self,
        event: M::Event,
        context: &mut C,
        observer: impl FnMut(M::Id, M::Id),
    ) -> Outcome<M::Id> {
        Step::new(self, context, Listener(observer)).send(event)
    }

    #[inline]
    fn update_observed(
        &mut self,
        dt: Duration,
        context: &mut C,
        observer: impl FnMut(M::Id, M::Id),
    ) -> Outcome<M::Id> {
        Step::new(self, context, Listener(observer)).update(dt)
    }

    #[inline]
    fn change_state_observed(
        &mut self,
        to: M::State,
        context: &mut C,
        observer: impl FnMut(M::Id, M::Id),
    ) -> Result<Outcome<M::Id>, Refusal<M::Id>> {
        Step::new(self, context, Listener(observer)).change(M::state_target(to))
    }

    #[inline]
    fn change_state_by_id_observed(
        &mut self,
        to: M::Id,
        context: &mut C,
        observer: impl FnMut(M::Id, M::Id),
    ) -> Result<Outcome<M::Id>, Refusal<M::Id>> {
        Step::new(self, context, Listener(observer)).change(M::id_target(to))
    }
}
