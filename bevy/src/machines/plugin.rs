//! The plugin for one type of machine.

use std::any::{TypeId, type_name};
use std::fmt;
use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use state_machine::{Drive, Machine};

use super::commands::{self, Deliver};
use super::context::{self, Caller, FromQuery, MachineContext, Machines, NoContext};
use super::generated::{Known, StateMachine};
use super::markers::{self, Markers};
use super::turns::{Job, REPORTING_STEPS, Turns};
use crate::players::AnimEvent;
use crate::steps::{self, ChosenSchedule};
use crate::wanderers::WanderEvent;

/// Adds what one of the builder's calls asked for.
type Setup = Box<dyn Fn(&mut App, &Turns) + Send + Sync>;

/// Runs every [`StateMachine<M>`]. Add one for each type of machine, after the
/// [`NpcPlugin`](crate::NpcPlugin), whose schedule it shares.
pub struct MachinePlugin<M> {
    run: Option<fn(&mut App, &Turns, Clock)>,
    clock: Clock,
    setups: Vec<Setup>,
    machine: PhantomData<fn() -> M>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Clock {
    Schedule,
    Real,
}

/// The component of each type of machine that has a plugin, and the machine's name.
#[derive(Resource, Default)]
pub(crate) struct MachineKinds(pub Vec<(TypeId, &'static str)>);

/// How events reach the machines. A manual plugin has none.
#[derive(Resource)]
struct Inbox<M: Machine>(Deliver<M::Event>);

impl<M: Machine + Send + Sync> MachinePlugin<M> {
    /// Updates the machines on each run. It is for a machine without a `context`.
    #[must_use]
    pub fn automatic() -> Self
    where
        M: Drive,
    {
        Self {
            run: Some(run::<M, NoContext>),
            ..Self::manual()
        }
    }

    /// Updates the machines on each run, in parallel, and lends each the item of `Q` for its own
    /// entity. It also serves a machine that can fail: see [`MachineFailed`](crate::MachineFailed).
    ///
    /// A machine gets no update while its entity's wanderer or player waits for its first asset.
    #[must_use]
    pub fn with_context<Q: MachineContext<M>>() -> Self {
        Self {
            run: Some(run::<M, FromQuery<Q>>),
            ..Self::manual()
        }
    }

    /// Leaves all calls to your own systems, which can lend any context. Updates belong in
    /// [`NpcSystems::Machines`](crate::NpcSystems::Machines).
    #[must_use]
    pub fn manual() -> Self {
        Self {
            run: None,
            clock: Clock::Schedule,
            setups: Vec::new(),
            machine: PhantomData,
        }
    }

    /// Runs on `Time<Real>`, and in `Update` whatever the `NpcPlugin`'s schedule is. So these
    /// machines go on while the game is paused.
    #[must_use]
    pub fn real_time(mut self) -> Self {
        self.clock = Clock::Real;
        self
    }

    /// Turns each event of the entity's [`AnimPlayer`](crate::AnimPlayer) into an event of the
    /// machine, or into `None`. The machine has it before the clip goes on.
    ///
    /// Adding the plugin panics if it is [`manual`](Self::manual).
    #[must_use]
    pub fn on_anim<R: Into<Option<M::Event>>>(
        self,
        convert: impl Fn(anim::Event) -> R + Send + Sync + 'static,
    ) -> Self {
        self.route(move |heard: AnimEvent| convert(heard.event).into())
    }

    /// Turns each event of the entity's [`NpcWanderer`](crate::NpcWanderer) into an event of the
    /// machine, or into `None`.
    ///
    /// Adding the plugin panics if it is [`manual`](Self::manual).
    #[must_use]
    pub fn on_wander<R: Into<Option<M::Event>>>(
        self,
        convert: impl Fn(wander::Event) -> R + Send + Sync + 'static,
    ) -> Self {
        self.route(move |heard: WanderEvent| convert(heard.event).into())
    }

    /// Keeps a `C` on each entity whose machine is in this state or group, for `With<C>`. Several
    /// states may share a marker.
    ///
    /// Markers are set just before changes are reported.
    #[must_use]
    pub fn marker<C: Component + Default>(mut self, state: M::Id) -> Self {
        self.setups.push(Box::new(move |app, turns| {
            if !app.world().contains_resource::<Markers<M>>() {
                app.insert_resource(Markers::<M>::new())
                    .add_observer(markers::unmark::<M>);
                for step in REPORTING_STEPS {
                    turns.add(app, Job::Mark(step), markers::mark::<M>);
                }
            }
            app.world_mut().resource_mut::<Markers<M>>().add::<C>(state);
        }));
        self
    }

    fn route<E: EntityEvent + Copy>(
        mut self,
        convert: impl Fn(E) -> Option<M::Event> + Send + Sync + 'static,
    ) -> Self {
        let convert = Arc::new(convert);
        self.setups.push(Box::new(move |app, _| {
            let inbox = app.world().get_resource::<Inbox<M>>();
            let deliver = inbox.expect(NO_INBOX).0;
            let convert = convert.clone();
            let pass_on = move |on: On<E>, machines: Machines<M>, mut commands: Commands| {
                let heard = *on.event();
                if machines.contains(heard.event_target()) {
                    // Converted in the command, since a machine's events need not be `Send`.
                    let convert = convert.clone();
                    commands.queue(move |world: &mut World| {
                        if let Some(event) = convert(heard) {
                            deliver(world, heard.event_target(), event);
                        }
                    });
                }
            };
            app.add_observer(pass_on);
        }));
        self
    }
}

const NO_INBOX: &str = "a manual `MachinePlugin` has no context to send events with: \
    for `on_anim` and `on_wander`, use `with_context` or `automatic`";

impl<M: Machine + Send + Sync> Plugin for MachinePlugin<M> {
    fn build(&self, app: &mut App) {
        let chosen = app.world().get_resource::<ChosenSchedule>();
        let mut schedule = chosen.expect("add `MachinePlugin` after `NpcPlugin`").0;
        // `FixedUpdate` does not run while the game is paused.
        if self.clock == Clock::Real && schedule != Update.intern() {
            schedule = Update.intern();
            steps::configure(app, schedule);
        }
        app.insert_resource(Known::<M>(PhantomData));
        let kind = (TypeId::of::<StateMachine<M>>(), M::CHART.name());
        app.world_mut()
            .get_resource_or_init::<MachineKinds>()
            .0
            .push(kind);
        let turns = Turns::next(app, schedule);
        turns.add_reports::<StateMachine<M>>(app);
        #[cfg(feature = "inspect")]
        turns.add(app, Job::Trace, super::recorder::attach::<M>);
        if let Some(run) = self.run {
            run(app, &turns, self.clock);
        }
        for setup in &self.setups {
            setup(app, &turns);
        }
    }
}

fn run<M: Machine + Send + Sync, C: Caller<M>>(app: &mut App, turns: &Turns, clock: Clock) {
    let update = match clock {
        Clock::Schedule => {
            turns.add(app, Job::SetOff, context::set_off::<M>);
            context::update::<M, C>.into_configs()
        }
        Clock::Real => context::update_in_real_time::<M, C>.into_configs(),
    };
    turns.add(
        app,
        Job::Update,
        (context::check_contexts::<M, C>, update).chain(),
    );
    commands::add_receiver(app.world_mut(), commands::deliver::<M, C>);
    app.insert_resource(Inbox::<M>(commands::deliver::<M, C>));
}

// Its closures are only ever called, so a panic cannot leave it half changed.
impl<M> UnwindSafe for MachinePlugin<M> {}
impl<M> RefUnwindSafe for MachinePlugin<M> {}

impl<M> fmt::Debug for MachinePlugin<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MachinePlugin")
            .field("machine", &type_name::<M>())
            .field("is_manual", &self.run.is_none())
            .field("clock", &self.clock)
            .finish_non_exhaustive()
    }
}
