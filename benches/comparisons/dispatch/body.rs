//! What the flat machines that run code share: their context, their events and their rows.

use std::array;

use benches::Report;
use state_machine::Machine;

use super::events::{Events, LOOKUP, MATCH, ORDERS};
use Input::{Drop, Hit, Land, Leap, Move, Stop};

/// The stamina that a leap takes.
pub const LEAP: i32 = 2;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Body {
    pub stamina: i32,
    pub wounds: i32,
    pub sounds: i32,
}

#[derive(Clone, Copy)]
pub enum Input {
    Move,
    Stop,
    Leap,
    Drop,
    Land,
    Hit,
}

const EVENTS: [Input; 6] = [Move, Stop, Leap, Drop, Land, Hit];
const SCRIPT: [Input; 9] = [Move, Stop, Move, Leap, Move, Drop, Land, Hit, Land];

/// Compares a machine with the `match` in `by_hand`, and with a lookup table made from that.
///
/// All start in the first of `states`. `index` gives a state's position among them.
/// `by_hand` must be a closure that is always inlined. A function passed by name is reached through
/// a call, which slows the baseline by more than half.
pub fn rows<M: Machine<State: Copy + PartialEq>>(
    report: &mut Report,
    work: &str,
    states: [M::State; 5],
    index: impl Fn(M::State) -> usize,
    send: impl Fn(&mut M, Input, &mut Body),
    by_hand: impl Fn(&mut M::State, Input, &mut Body),
) {
    let ours = (
        || (M::from_state(states[0]), Body::default()),
        |(machine, body): &mut (M, Body), event| send(machine, event, body),
    );
    let start = || (states[0], Body::default());
    let same = |(machine, body): &(M, Body), theirs: &_| (*machine.state(), *body) == *theirs;

    report.row(work, MATCH, ORDERS, |order| {
        let step = |(state, body): &mut (M::State, Body), event| by_hand(state, event, body);
        Events::new(order, &EVENTS, &SCRIPT).compare(ours, (start, step), same)
    });
    let lookup = Lookup::of(states, &by_hand);
    report.row(work, LOOKUP, ORDERS, |order| {
        let step = |(state, body): &mut (M::State, Body), event| {
            *state = lookup.send(index(*state), event, body);
        };
        Events::new(order, &EVENTS, &SCRIPT).compare(ours, (start, step), same)
    });
}

/// The next state and what to add to the body: by state, event, and whether it can leap.
///
/// It has no branch at all, which is possible only because every action here is an addition.
struct Lookup<S>([[[(S, Body); 2]; 6]; 5]);

impl<S: Copy> Lookup<S> {
    /// Records what `step` does in each case.
    fn of(states: [S; 5], step: impl Fn(&mut S, Input, &mut Body)) -> Self {
        Self(states.map(|from| {
            EVENTS.map(|event| {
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
    fn send(&self, state: usize, event: Input, body: &mut Body) -> S {
        let (next, change) = &self.0[state][event as usize][usize::from(body.stamina >= LEAP)];
        body.stamina += change.stamina;
        body.wounds += change.wounds;
        body.sounds += change.sounds;
        *next
    }
}
