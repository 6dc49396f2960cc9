//! Traces of machines.

use bevy::prelude::*;
use state_machine::Machine;
use state_machine::inspect::Recorder;

use super::generated::StateMachine;

/// While this resource exists, every [`StateMachine`] writes its calls to the recorder. Each is
/// labelled with its entity's `Name`, or else with the entity.
#[derive(Resource, Clone, Debug, Deref)]
pub struct MachineRecorder(pub Recorder);

pub(super) fn attach<M: Machine + Send + Sync>(
    mut machines: Query<(NameOrEntity, &mut StateMachine<M>)>,
    recorder: Option<Res<MachineRecorder>>,
) {
    let is_new = recorder.as_ref().is_none_or(Res::is_changed);
    for (label, mut machine) in &mut machines {
        let tracer = &mut machine.bypass_change_detection().tracer;
        if is_new
            || tracer
                .as_ref()
                .is_none_or(|(owner, _)| *owner != label.entity)
        {
            let trace = |recorder: &Res<MachineRecorder>| recorder.tracer(label.to_string());
            *tracer = recorder
                .as_ref()
                .map(trace)
                .map(|tracer| (label.entity, tracer));
        }
    }
}
