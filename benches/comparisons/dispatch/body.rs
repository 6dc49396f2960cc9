//! The context of the machines that run code, and the lookup table that stands in for such a machine.

use std::array;

/// The stamina that a leap takes.
pub const LEAP: i32 = 2;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Body {
    pub stamina: i32,
    pub wounds: i32,
    pub sounds: i32,
}

/// The next state and what to add to the body: by state, event, and whether it can leap.
///
/// It has no branch at all, which is possible only because every action here is an addition.
pub struct Lookup<S>([[[(S, Body); 2]; 6]; 5]);

impl<S: Copy> Lookup<S> {
    /// Records what `step` does in each case.
    pub fn of<E: Copy>(states: [S; 5], events: [E; 6], step: fn(&mut S, E, &mut Body)) -> Self {
        Self(states.map(|from| {
            events.map(|event| {
                array::from_fn(|can_leap| {
                    let stamina = [0, LEAP][can_leap];
                    let mut state = from;
                    let mut change = Body {
                        stamina,
                        ..Body::default()
                    };
                    step(&mut state, event, &mut change);
                    change.stamina -= stamina;
                    (state, change)
                })
            })
        }))
    }

    #[inline]
    pub fn send(&self, state: usize, event: usize, body: &mut Body) -> S {
        let (next, change) = &self.0[state][event][usize::from(body.stamina >= LEAP)];
        body.stamina += change.stamina;
        body.wounds += change.wounds;
        body.sounds += change.sounds;
        *next
    }
}
