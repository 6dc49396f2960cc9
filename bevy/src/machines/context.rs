//! Makes the plugin's calls on a machine, with a context from its entity.

use std::marker::PhantomData;
use std::sync::Arc;

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::query::{IterQueryData, QueryItem};
use bevy::prelude::*;
use state_machine::__private::Call;
use state_machine::{AnyMachine, Drive, Machine, TryDrive};

use super::generated::{Stage, StateMachine};
use super::journal::Entry;
use crate::readiness::Readiness;

/// Query data whose item is the `context` of the machine `M`. There is nothing to implement.
///
/// | query data | in the table |
/// |---|---|
/// | a struct `Body` that derives `QueryData` | `context me: BodyItem<'_, '_>;` |
/// | `&mut Health` | `context health: Mut<'_, Health>;` |
/// | `()` | no `context` line |
///
/// The type in an `error` line must convert to `BevyError`, as every standard error does.
#[diagnostic::on_unimplemented(
    message = "the item of `{Self}` is not the context of `{M}`",
    note = "for `#[derive(QueryData)] #[query_data(mutable)] struct Body`, write `context me: BodyItem<'_, '_>;`",
    note = "the machine must not be `async`, and its `error` must convert to `BevyError`"
)]
pub trait MachineContext<M: Machine + Send + Sync>: IterQueryData + 'static {
    /// Tells whether the call was cut off.
    #[doc(hidden)]
    fn call(
        machine: &mut StateMachine<M>,
        call: Call<M::Event>,
        item: &mut Self::Item<'_, '_>,
    ) -> bool;
}

impl<M, Q> MachineContext<M> for Q
where
    Q: IterQueryData + 'static,
    M: Machine + AnyMachine<Id = <M as Machine>::Id> + Send + Sync,
    M: for<'w, 's> TryDrive<
            'static,
            Q::Item<'w, 's>,
            Event = <M as Machine>::Event,
            Error: Into<BevyError>,
        >,
{
    fn call(
        machine: &mut StateMachine<M>,
        call: Call<<M as Machine>::Event>,
        item: &mut Q::Item<'_, '_>,
    ) -> bool {
        match machine.try_call(call, item) {
            Ok(outcome) => outcome.is_cut_off(),
            Err(error) => {
                machine.journal.push(Entry::Failed(Arc::new(error.into())));
                false
            }
        }
    }
}

/// A way to call machines. `Drive` does not imply `TryDrive` in generic code, so there are two.
pub(super) trait Caller<M: Machine + Send + Sync>: 'static {
    type Context: IterQueryData + 'static;

    /// Whether the machine could reach a component that is still waiting for its asset.
    const SEES_COMPONENTS: bool;

    /// Tells whether the call was cut off.
    fn call(
        machine: &mut StateMachine<M>,
        call: Call<M::Event>,
        item: &mut QueryItem<Self::Context>,
    ) -> bool;
}

pub(super) struct NoContext;

impl<M: Drive + Send + Sync> Caller<M> for NoContext {
    type Context = ();

    const SEES_COMPONENTS: bool = false;

    fn call(machine: &mut StateMachine<M>, call: Call<M::Event>, (): &mut ()) -> bool {
        machine.call(call, &mut ()).is_cut_off()
    }
}

pub(super) struct FromQuery<Q>(PhantomData<Q>);

impl<M: Machine + Send + Sync, Q: MachineContext<M>> Caller<M> for FromQuery<Q> {
    type Context = Q;

    const SEES_COMPONENTS: bool = true;

    fn call(machine: &mut StateMachine<M>, call: Call<M::Event>, item: &mut QueryItem<Q>) -> bool {
        Q::call(machine, call, item)
    }
}

pub(super) type Machines<'w, 's, M> = Query<'w, 's, Entity, With<StateMachine<M>>>;

type Callable<M, C> = (
    Entity,
    &'static mut StateMachine<M>,
    <C as Caller<M>>::Context,
);

/// Marks the component as changed only if a state was entered or exited.
fn call<M: Machine + Send + Sync, C: Caller<M>>(
    (entity, mut component, mut context): QueryItem<Callable<M, C>>,
    call: Call<M::Event>,
) {
    let machine = component.bypass_change_detection();
    let known = machine.journal.len();
    if C::call(machine, call, &mut context) {
        let name = M::CHART.name();
        warn!("{entity}: an update of `{name}` met a limit and was cut off");
    }
    let is_change = |entry: &Entry<M::Id>| !matches!(entry, Entry::Failed(_));
    if machine.journal[known..].iter().any(is_change) {
        component.set_changed();
    }
}

pub(super) fn set_off<M: Machine + Send + Sync>(
    mut machines: Query<&mut StateMachine<M>>,
    readiness: Res<Readiness>,
) {
    for mut machine in &mut machines {
        if machine.stage == Stage::New || readiness.is_scene_ready() {
            machine.bypass_change_detection().stage = Stage::Prepared;
        }
    }
}

pub(super) fn update<M: Machine + Send + Sync, C: Caller<M>>(
    mut machines: Query<Callable<M, C>>,
    time: Res<Time>,
    readiness: Res<Readiness>,
) {
    machines.par_iter_mut().for_each(|item| {
        let (entity, machine, _) = &item;
        let must_wait = match machine.stage {
            Stage::New => C::SEES_COMPONENTS,
            Stage::Restored => true,
            Stage::Prepared => C::SEES_COMPONENTS && readiness.is_loading(*entity),
        };
        if !must_wait {
            call::<M, C>(item, Call::Update(time.delta()));
        }
    });
}

/// It waits for no asset: in a paused game the step that takes them up may never run.
pub(super) fn update_in_real_time<M: Machine + Send + Sync, C: Caller<M>>(
    mut machines: Query<Callable<M, C>>,
    time: Res<Time<Real>>,
) {
    let update = |item: QueryItem<Callable<M, C>>| call::<M, C>(item, Call::Update(time.delta()));
    machines.par_iter_mut().for_each(update);
}

/// A machine that the query passes over would stand still with no word of why.
pub(super) fn check_contexts<M: Machine + Send + Sync, C: Caller<M>>(
    all: Machines<M>,
    callable: Query<Callable<M, C>>,
    mut logged: Local<EntityHashSet>,
) {
    // Counting takes a step for each archetype, and not for each entity.
    if all.count() == callable.count() {
        logged.clear();
        return;
    }
    let stalled: EntityHashSet = all
        .iter()
        .filter(|&entity| !callable.contains(entity))
        .collect();
    for &entity in stalled.iter().filter(|&entity| !logged.contains(entity)) {
        warn_of_context::<M, C>(entity);
    }
    *logged = stalled;
}

pub(super) fn send<M: Machine + Send + Sync, C: Caller<M>>(
    In((entity, event)): In<(Entity, M::Event)>,
    all: Machines<M>,
    mut machines: Query<Callable<M, C>>,
) {
    match machines.get_mut(entity) {
        Ok(item) => call::<M, C>(item, Call::Send(event)),
        Err(_) if all.contains(entity) => warn_of_context::<M, C>(entity),
        Err(_) => {
            let name = M::CHART.name();
            warn!("{entity}: an event for `{name}` was dropped: the entity is disabled");
        }
    }
}

fn warn_of_context<M: Machine + Send + Sync, C: Caller<M>>(entity: Entity) {
    let name = M::CHART.name();
    let context = ShortName::of::<C::Context>();
    warn!("{entity}: `{name}` cannot run until the entity has every component of `{context}`");
}
