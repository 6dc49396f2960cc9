//! A flat machine that handles every event in every state, so that no event is cheap to turn away.

use benches::Report;

use super::body::Input::{self, Drop, Hit, Land, Leap, Move, Stop};
use super::body::{self, Body, LEAP};

state_machine::state_machine! {
    #[derive(Copy)]
    machine Hero;
    context body: Body;
    states { Idle, Run, Jump, Fall, Hurt }
    events: Input { Move, Stop, Leap, Drop, Land, Hit }
    transitions {
        Idle + Move => Run,
        _ + Move => stay do body.sounds += 2,
        Run + Stop => Idle,
        _ + Stop => stay do body.stamina += 1,
        Idle | Run + Leap if body.stamina >= LEAP => Jump do body.stamina -= LEAP,
        _ + Leap => stay do body.sounds += 5,
        Run | Jump + Drop => Fall,
        _ + Drop => stay do body.stamina -= 1,
        Fall | Hurt + Land => Idle,
        _ + Land => stay do body.sounds += 7,
        Hurt + Hit => stay do body.wounds += 2,
        _ + Hit => Hurt do body.wounds += 1,
    }
    hooks {
        enter Idle => body.stamina += 1,
        enter Jump => body.sounds += 1,
        exit Run => body.sounds += 3,
    }
}

use HeroState::{Fall, Hurt, Idle, Jump, Run};

#[inline(always)]
#[expect(clippy::inline_always, reason = "a call would slow the baseline")]
fn by_hand(state: &mut HeroState, event: Input, body: &mut Body) {
    let leaving = if *state == Run { 3 } else { 0 };
    match (*state, event) {
        (Idle, Move) => *state = Run,
        (_, Move) => body.sounds += 2,
        (Run, Stop) | (Fall | Hurt, Land) => {
            body.sounds += leaving;
            body.stamina += 1;
            *state = Idle;
        }
        (_, Stop) => body.stamina += 1,
        (Idle | Run, Leap) if body.stamina >= LEAP => {
            body.sounds += leaving + 1;
            body.stamina -= LEAP;
            *state = Jump;
        }
        (_, Leap) => body.sounds += 5,
        (Run | Jump, Drop) => {
            body.sounds += leaving;
            *state = Fall;
        }
        (_, Drop) => body.stamina -= 1,
        (_, Land) => body.sounds += 7,
        (Hurt, Hit) => body.wounds += 2,
        (_, Hit) => {
            body.sounds += leaving;
            body.wounds += 1;
            *state = Hurt;
        }
    }
}

#[expect(clippy::redundant_closure, reason = "see `body::rows`")]
pub fn rows(report: &mut Report) {
    body::rows(
        report,
        "with hooks, and every event handled",
        [Idle, Run, Jump, Fall, Hurt],
        |state| state as usize,
        |hero: &mut Hero, event, body| _ = hero.send(event, body),
        #[inline(always)]
        |state, event, body| by_hand(state, event, body),
    );
}
