//! Running any machine that is not `async`.

use core::time::Duration;

use crate::outcome::Attempt;
use crate::support::candidates::Answer;
use crate::support::held::Held;
use crate::support::{Call, Engine, Failure, Observer, Step, To, Unobserved, id_named};
use crate::{AnyMachine, Outcome, StateChange, Watched};

/// Runs any machine that is not `async`: also one that can fail, has a lifetime parameter, or takes
/// events that borrow for `'e`. Its context is a `C`.
///
/// The methods are the machine's own, except that each takes a context and gives a `Result`. Write
/// `'static` for `'e` if no event borrows.
///
/// ```
/// use std::num::ParseIntError;
/// use state_machine::{TryDrive, state_machine};
///
/// fn feed<'e, M: TryDrive<'e, C>, C>(
///     events: impl IntoIterator<Item = M::Event>,
///     context: &mut C,
/// ) -> Result<M::Id, M::Error> {
///     let mut machine = M::unstarted();
///     for event in events {
///         machine.send(event, context)?;
///     }
///     Ok(machine.id())
/// }
///
/// state_machine! {
///     machine Adder;
///     context sum: u32;
///     error ParseIntError;
///     states { Adding, final Over }
///     events<'a> { Word(&'a str), End }
///     transitions {
///         Adding + Word(word) => stay try *sum += word.parse::<u32>()?,
///         Adding + End => Over,
///     }
/// }
///
/// let line = String::from("1 2 x");
/// let mut sum = 0;
/// assert!(feed::<Adder, _>(line.split(' ').map(AdderEvent::Word), &mut sum).is_err());
/// assert_eq!(sum, 3);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a blocking machine whose context is `{C}`",
    note = "an `async machine` implements `AsyncDrive`, and cannot run under a `Controller`"
)]
pub trait TryDrive<'e, C: ?Sized = ()>:AnyMachine
    + Held<
        'e,
        C,
        HeldEvent = <Self as TryDrive<'e, C>>::Event,
        HeldFailure: Failure<Error = <Self as TryDrive<'e, C>>::Error>,
    > + Answer<'e, C, AskedEvent = <Self as TryDrive<'e, C>>::Event, AskedId = <Self as AnyMachine>::Id>
{
    /// The events, such as `LinkEvent<'e>`.
    type Event;
    /// The type in the table's `error` line, or else [`Infallible`](core::convert::Infallible).
    type Error;

    /// Runs the initial state's entry hooks, unless they have run. The other methods do this first.
    ///
    /// # Errors
    ///
    /// The first error of a `try`.
    #[inline]
    fn start(&mut self, context: &mut C) -> Result<Outcome<Self::Id>, Self::Error> {
        call(self, Call::Start, context, Unobserved)
    }

    /// Runs the exit hooks, forgets timers and history, and starts again.
    ///
    /// # Errors
    ///
    /// The first error of a `try`.
    #[inline]
    fn reset(&mut self, context: &mut C) -> Result<Outcome<Self::Id>, Self::Error> {
        call(self, Call::Reset, context, Unobserved)
    }

    /// Handles an event, and all that follows from it.
    ///
    /// # Errors
    ///
    /// The first error of a `try`.
    #[inline]
    fn send(
        &mut self,
        event: Self::Event,
        context: &mut C,
    ) -> Result<Outcome<Self::Id>, Self::Error> {
        call(self, Call::Send(event), context, Unobserved)
    }

    /// Lets time pass: runs `update` hooks, timers and `always` rules.
    ///
    /// # Errors
    ///
    /// The first error of a `try`.
    #[inline]
    fn update(&mut self, dt: Duration, context: &mut C) -> Result<Outcome<Self::Id>, Self::Error> {
        call(self, Call::Update(dt), context, Unobserved)
    }

    /// Changes to a state, if a rule with no event permits it.
    ///
    /// # Errors
    ///
    /// The first error of a `try`. Inside the `Ok`, a [`Refusal`](crate::Refusal) says why not.
    #[inline]
    fn change_state(
        &mut self,
        to: Self::State,
        context: &mut C,
    ) -> Result<Attempt<Self::Id>, Self::Error> {
        change(self, To::State(to), context, Unobserved)
    }

    /// Changes to the state or group with this name, if a rule with no event permits it.
    ///
    /// # Errors
    ///
    /// The first error of a `try`. Inside the `Ok`, a [`Refusal`](crate::Refusal) says why not.
    #[inline]
    fn change_state_by_name(
        &mut self,
        name: &str,
        context: &mut C,
    ) -> Result<Attempt<Self::Id>, Self::Error> {
        change_by_name(self, name, context, Unobserved)
    }

    /// Makes one call, during which `watcher` hears of every state that is exited and entered.
    ///
    /// ```
    /// use state_machine::{TryDrive, state_machine};
    ///
    /// state_machine! {
    ///     machine Link;
    ///     error u8;
    ///     states { Down, Dialling, final Up }
    ///     events { Dial }
    ///     transitions { _ + Dial => Dialling, Dialling + always => Up try Err::<(), u8>(7)? }
    /// }
    ///
    /// let mut link = Link::unstarted();
    /// let mut seen = Vec::new();
    /// let sent = link.try_watched(&mut (), |change| seen.push(change)).try_send(LinkEvent::Dial);
    /// assert_eq!(sent, Err(7));
    /// assert_eq!(seen.last().unwrap().to_string(), "enter Dialling");
    /// ```
    fn try_watched<'a, F: FnMut(StateChange<Self::Id>)>(
        &'a mut self,
        context: &'a mut C,
        watcher: F,
    ) -> Watched<'a, Self, C, F> {
        Watched::new(self, context, watcher)
    }

    /// A call that fails has an outcome too, which a controller needs.
    #[doc(hidden)]
    fn run_fallible_call(
        machine: &mut Self,
        call: Call<Self::Event>,
        context: &mut C,
        observer: impl Observer<Self::Id>,
    ) -> (Outcome<Self::Id>, Result<(), Self::Error>);

    #[doc(hidden)]
    fn run_fallible_change(
        machine: &mut Self,
        to: To<Self::State, Self::Id>,
        context: &mut C,
        observer: impl Observer<Self::Id>,
    ) -> (Attempt<Self::Id>, Result<(), Self::Error>);
}

#[diagnostic::do_not_recommend]
impl<'e, C: ?Sized, M: Engine<'e, C>> TryDrive<'e, C> for M {
    type Event = M::Event;
    type Error = <M::Failure as Failure>::Error;

    #[inline]
    fn run_fallible_call(
        machine: &mut M,
        call: Call<M::Event>,
        context: &mut C,
        observer: impl Observer<M::Id>,
    ) -> (Outcome<M::Id>, Result<(), Self::Error>) {
        let mut step = Step::new(machine, context, observer);
        (call.make(&mut step), step.end().into_result())
    }

    #[inline]
    fn run_fallible_change(
        machine: &mut M,
        to: To<M::State, M::Id>,
        context: &mut C,
        observer: impl Observer<M::Id>,
    ) -> (Attempt<M::Id>, Result<(), Self::Error>) {
        let mut step = Step::new(machine, context, observer);
        (step.change(to.target::<M>()), step.end().into_result())
    }
}

/// The calls for [`TryDrive::try_watched`]. Each does as the method of [`TryDrive`] without the `try_`.
#[allow(clippy::missing_errors_doc, reason = "`TryDrive` tells of them")]
impl<'e, M: TryDrive<'e, C>, C: ?Sized, F: FnMut(StateChange<M::Id>)> Watched<'_, M, C, F> {
    /// [`TryDrive::start`], watched.
    pub fn try_start(self) -> Result<Outcome<M::Id>, M::Error> {
        self.try_call(Call::Start)
    }

    /// [`TryDrive::reset`], watched.
    pub fn try_reset(self) -> Result<Outcome<M::Id>, M::Error> {
        self.try_call(Call::Reset)
    }

    /// [`TryDrive::send`], watched.
    pub fn try_send(self, event: M::Event) -> Result<Outcome<M::Id>, M::Error> {
        self.try_call(Call::Send(event))
    }

    /// [`TryDrive::update`], watched.
    pub fn try_update(self, dt: Duration) -> Result<Outcome<M::Id>, M::Error> {
        self.try_call(Call::Update(dt))
    }

    /// [`TryDrive::change_state`], watched.
    pub fn try_change_state(self, to: M::State) -> Result<Attempt<M::Id>, M::Error> {
        change(self.machine, To::State(to), self.context, self.watcher)
    }

    /// [`TryDrive::change_state_by_name`], watched.
    pub fn try_change_state_by_name(self, name: &str) -> Result<Attempt<M::Id>, M::Error> {
        change_by_name(self.machine, name, self.context, self.watcher)
    }

    fn try_call(self, asked: Call<M::Event>) -> Result<Outcome<M::Id>, M::Error> {
        call(self.machine, asked, self.context, self.watcher)
    }
}

#[inline]
fn call<'e, M: TryDrive<'e, C>, C: ?Sized>(
    machine: &mut M,
    call: Call<M::Event>,
    context: &mut C,
    observer: impl Observer<M::Id>,
) -> Result<Outcome<M::Id>, M::Error> {
    let (outcome, result) = M::run_fallible_call(machine, call, context, observer);
    result.map(|()| outcome)
}

#[inline]
fn change<'e, M: TryDrive<'e, C>, C: ?Sized>(
    machine: &mut M,
    to: To<M::State, M::Id>,
    context: &mut C,
    observer: impl Observer<M::Id>,
) -> Result<Attempt<M::Id>, M::Error> {
    let (attempt, result) = M::run_fallible_change(machine, to, context, observer);
    result.map(|()| attempt)
}

#[inline]
fn change_by_name<'e, M: TryDrive<'e, C>, C: ?Sized>(
    machine: &mut M,
    name: &str,
    context: &mut C,
    mut observer: impl Observer<M::Id>,
) -> Result<Attempt<M::Id>, M::Error> {
    match id_named(machine, name, &mut observer) {
        Ok(id) => change(machine, To::Id(id), context, observer),
        Err(refusal) => Ok(Err(refusal)),
    }
}
