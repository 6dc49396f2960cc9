//! The save of a machine with variables, an inner machine, a pause and deferred events.

#![no_main]

use fuzz::dungeon::{Dungeon, EVENTS};
use fuzz::{STEPS, assert_round_trips, loaded};

libfuzzer_sys::fuzz_target!(|input: &[u8]| loaded(input).for_each(|dungeon| run(&dungeon)));

fn run(saved: &Dungeon) {
    assert_round_trips(saved);
    for first in 0..EVENTS.len() {
        let mut dungeon = saved.clone();
        for (event, &dt) in EVENTS.into_iter().cycle().skip(first).zip(&STEPS) {
            dungeon.send(event);
            dungeon.update(dt);
            assert!(dungeon.active().all(|leaf| dungeon.is_in(leaf)));
            assert!(dungeon.vars().keys <= 3 && dungeon.vars().karma.abs() <= 300);
        }
        assert_round_trips(&dungeon);
    }
}
