//! Kinds of machine take turns in the order in which they were added, so that no executor can
//! reorder their updates or their events.

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

use super::children::{self, States};
use crate::report::{Outbox, report};
use crate::steps::{CheckReadiness, NpcSystems, ReportStates, ShowStates};

/// The steps that begin with a report of state changes.
pub(super) const REPORTING_STEPS: [NpcSystems; 2] = [NpcSystems::Wander, NpcSystems::Show];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Job {
    #[cfg(feature = "inspect")]
    Trace,
    SetOff,
    Update,
    Mark(NpcSystems),
    Report(NpcSystems),
    ShowChildren,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Turn(Job, usize);

#[derive(Resource, Default)]
struct KindsAdded(usize);

/// One kind's place in the order.
pub(super) struct Turns {
    schedule: InternedScheduleLabel,
    kind: usize,
}

impl Turns {
    pub fn next(app: &mut App, schedule: InternedScheduleLabel) -> Self {
        let mut kinds = app.world_mut().get_resource_or_init::<KindsAdded>();
        let kind = kinds.0;
        kinds.0 += 1;
        Self { schedule, kind }
    }

    pub fn add<Marker>(
        &self,
        app: &mut App,
        job: Job,
        systems: impl IntoScheduleConfigs<ScheduleSystem, Marker>,
    ) {
        let mut systems = systems.in_set(Turn(job, self.kind));
        // An observer of an earlier kind may change this one's state.
        let follows = match job {
            Job::Mark(step) => Job::Report(step),
            _ => job,
        };
        // Not every kind has a system for every job, so the one just before may be missing.
        for earlier in 0..self.kind {
            systems = systems.after(Turn(follows, earlier));
        }
        let systems = match job {
            #[cfg(feature = "inspect")]
            Job::Trace => systems.in_set(NpcSystems::Prepare).before(CheckReadiness),
            Job::SetOff => systems.in_set(NpcSystems::Prepare).after(CheckReadiness),
            Job::Update => systems.in_set(NpcSystems::Machines),
            Job::Mark(step) => {
                (systems.in_set(ReportStates(step))).before(Turn(follows, self.kind))
            }
            Job::Report(step) => systems.in_set(ReportStates(step)),
            Job::ShowChildren => systems.in_set(ShowStates),
        };
        app.add_systems(self.schedule, systems);
    }

    pub fn add_reports<C: Outbox + States>(&self, app: &mut App) {
        for step in REPORTING_STEPS {
            self.add(app, Job::Report(step), report::<C>);
        }
        self.add(app, Job::ShowChildren, children::show::<C>);
    }
}
