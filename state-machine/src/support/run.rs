//! Runs a machine for any observer, in code that knows it only by a public trait.

use core::time::Duration;

use super::engine::Engine;
use super::failure::CannotFail;
use super::held::Holdable;
use super::observer::Observer;
use super::step::Step;
use super::storage::Storage;
use crate::{Machine, Outcome, Refusal, StateId};

/// A call that cannot be refused.
pub enum Call<Event> {
    Start,
    Reset,
    Send(Event),
    Update(Duration),
}

impl<Event> Call<Event> {
    #[inline]
    pub(crate) fn make<'e, M: Engine<'e, C, Event = Event>, C: ?Sized>(
        self,
        step: &mut Step<'_, 'e, M, C, M::Failure, impl Observer<M::Id>>,
    ) -> Outcome<M::Id> {
        match self {
            Self::Start => step.start(),
            Self::Reset => step.reset(),
            Self::Send(event) => step.send(event),
            Self::Update(dt) => step.update(dt),
        }
    }
}

/// A state with its data, or an id.
pub enum To<State, Id> {
    State(State),
    Id(Id),
}

impl<State, Id> To<State, Id> {
    #[inline]
    pub(crate) fn target<M: Storage<State = State, Id = Id>>(self) -> M::Target {
        match self {
            Self::State(state) => M::state_target(state),
            Self::Id(id) => M::id_target(id),
        }
    }
}

/// The state with this name. A trace hears of a name that no state has.
#[cfg_attr(not(feature = "inspect"), allow(unused_variables))]
pub fn id_named<M: Holdable, Id: StateId>(
    machine: &M,
    name: &str,
    observer: &mut impl Observer<Id>,
) -> Result<Id, Refusal<Id>> {
    let id = Id::from_name(name);
    #[cfg(feature = "inspect")]
    if let Err(unknown) = id {
        observer
            .probe()
            .refuse_name(M::held_subject(machine), unknown);
    }
    Ok(id?)
}

pub trait Run<C: ?Sized>: Machine {
    fn run_call(
        machine: &mut Self,
        call: Call<Self::Event>,
        context: &mut C,
        observer: impl Observer<Self::Id>,
    ) -> Outcome<Self::Id>;

    fn run_change(
        machine: &mut Self,
        to: To<Self::State, Self::Id>,
        context: &mut C,
        observer: impl Observer<Self::Id>,
    ) -> Result<Outcome<Self::Id>, Refusal<Self::Id>>;
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, M: Engine<'static, C, Failure = CannotFail> + 'static> Run<C> for M {
    #[inline]
    fn run_call(
        machine: &mut M,
        call: Call<M::Event>,
        context: &mut C,
        observer: impl Observer<M::Id>,
    ) -> Outcome<M::Id> {
        call.make(&mut Step::new(machine, context, observer))
    }

    #[inline]
    fn run_change(
        machine: &mut M,
        to: To<M::State, M::Id>,
        context: &mut C,
        observer: impl Observer<M::Id>,
    ) -> Result<Outcome<M::Id>, Refusal<M::Id>> {
        Step::new(machine, context, observer).change(to.target::<M>())
    }
}
