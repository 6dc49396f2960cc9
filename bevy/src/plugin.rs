//! The plugin.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

use crate::machines::{self, TableMachine};
use crate::players::{self, AnimPlayer};
use crate::readiness::{self, Readiness};
use crate::steps::{self, CheckReadiness, ChosenSchedule};
use crate::walk_animation;
use crate::wanderers::{self, NpcWanderer};

/// Runs every [`NpcWanderer`], [`AnimPlayer`] and [`TableMachine`], and loads their assets.
///
/// Add it after `DefaultPlugins`, or after `MinimalPlugins` and `AssetPlugin`.
#[derive(Clone, Debug)]
pub struct NpcPlugin {
    schedule: InternedScheduleLabel,
}

impl NpcPlugin {
    /// Runs in this schedule, such as `FixedUpdate`. The default is `Update`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        let schedule = schedule.intern();
        Self { schedule }
    }
}

impl Default for NpcPlugin {
    fn default() -> Self {
        Self::new(Update)
    }
}

impl Plugin for NpcPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.world().contains_resource::<AssetServer>(),
            "add `NpcPlugin` after `DefaultPlugins`, or after `AssetPlugin`"
        );
        steps::configure(app, self.schedule);
        let check_readiness = (
            readiness::clear,
            readiness::check::<TableMachine>,
            readiness::check::<NpcWanderer>,
            readiness::check::<AnimPlayer>,
            readiness::set_off::<TableMachine>,
            readiness::set_off::<NpcWanderer>,
            readiness::set_off::<AnimPlayer>,
        );
        app.insert_resource(ChosenSchedule(self.schedule))
            .init_resource::<Readiness>()
            .add_systems(
                self.schedule,
                check_readiness.chain().in_set(CheckReadiness),
            );
        machines::add(app, self.schedule);
        wanderers::add(app, self.schedule);
        players::add(app, self.schedule);
        walk_animation::add(app, self.schedule);
    }
}
