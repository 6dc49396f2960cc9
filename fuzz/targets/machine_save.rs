//! A machine's save, and then events and time.

#![no_main]

use fuzz::{STEPS, assert_round_trips, loaded};
use knight::{EVENTS, Knight, World};

libfuzzer_sys::fuzz_target!(|input: &[u8]| loaded(input).for_each(|knight| run(&knight)));

fn run(saved: &Knight) {
    assert_round_trips(saved);
    let world = &mut World::default();
    for first in 0..EVENTS.len() {
        let mut knight = saved.clone();
        for (event, &dt) in EVENTS.into_iter().cycle().skip(first).zip(&STEPS) {
            knight.send(event, world);
            knight.update(dt, world);
            assert!(knight.active().all(|leaf| knight.is_in(leaf)));
        }
        assert_round_trips(&knight);
    }
}
