//! The steps of one run.

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

/// The steps of one run, in their order. They are in the schedule of the
/// [`NpcPlugin`](crate::NpcPlugin).
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NpcSystems {
    /// Components take up loaded and reloaded assets, and make the calls that waited for them.
    Prepare,
    /// Machines are updated. Systems that lend a machine its context belong here.
    Machines,
    /// State changes are reported. Then wanderers move their `Transform`, and report their events.
    Wander,
    /// Players advance, and report their events.
    Animate,
    /// Later state changes are reported. Then sprites and the visibility of children are set.
    Show,
}

/// The schedule that the [`NpcPlugin`](crate::NpcPlugin) was given, for later plugins.
#[derive(Resource)]
pub(crate) struct ChosenSchedule(pub InternedScheduleLabel);

/// The systems that take up assets, at the start of `Prepare`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TakeUp;

/// The systems that find who has to wait for an asset, once assets are taken up.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CheckReadiness;

/// The systems that report state changes, at the start of a step.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ReportStates(pub NpcSystems);

/// The systems that show and hide children.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ShowStates;

pub(crate) fn configure(app: &mut App, schedule: InternedScheduleLabel) {
    use NpcSystems::{Animate, Machines, Prepare, Show, Wander};

    let sets = (
        (Prepare, Machines, Wander, Animate, Show).chain(),
        (TakeUp, CheckReadiness).chain().in_set(Prepare),
        ReportStates(Wander).in_set(Wander),
        (ReportStates(Show), ShowStates).chain().in_set(Show),
    );
    app.configure_sets(schedule, sets);
}
