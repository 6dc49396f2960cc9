use bevy::prelude::*;
use bevy_npc::state_machine::inspect::Recorder;
use bevy_npc::{MachineRecorder, StateMachine};

use crate::contexts::send;
use crate::states::{Boss, BossEvent, lair};

#[test]
fn machines_are_traced_by_name_while_the_recorder_is_there() {
    let mut game = lair();
    let boss = game.spawn((StateMachine::<Boss>::default(), Name::new("Ogre")));
    let nameless = game.spawn(StateMachine::<Boss>::default());
    game.run(16);
    let recorder = Recorder::keep_last(100);
    game.insert_resource(MachineRecorder(recorder.clone()));
    game.run(16);
    send(&mut game, boss, BossEvent::Hit);
    let trace = recorder.kept().unwrap();
    let last = trace.lines().last().unwrap();
    assert!(
        last.contains(r#""label":"Ogre""#) && last.contains(r#""event":"Hit""#),
        "{last}"
    );
    assert!(
        trace.contains(&format!(r#""label":"{nameless}""#)),
        "{trace}"
    );

    game.world_mut().remove_resource::<MachineRecorder>();
    game.run(1000);
    assert_eq!(recorder.kept().unwrap(), trace);
}
