//! A flat machine with guards, actions and hooks, which ignores most events.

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
        Run + Stop => Idle,
        Idle | Run + Leap if body.stamina >= LEAP => Jump do body.stamina -= LEAP,
        Run | Jump + Drop => Fall,
        Fall | Hurt + Land => Idle,
        _ + Hit => Hurt do body.wounds += 1,
        _ + _ => ignore,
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
    let leave = |body: &mut Body| {
        if *state == Run {
            body.sounds += 3;
        }
    };
    *state = match (*state, event) {
        (Idle, Move) => Run,
        (Run, Stop) | (Fall | Hurt, Land) => {
            leave(body);
            body.stamina += 1;
            Idle
        }
        (Idle | Run, Leap) if body.stamina >= LEAP => {
            leave(body);
            body.stamina -= LEAP;
            body.sounds += 1;
            Jump
        }
        (Run | Jump, Drop) => {
            leave(body);
            Fall
        }
        (Idle | Run | Jump | Fall, Hit) => {
            leave(body);
            body.wounds += 1;
            Hurt
        }
        _ => return,
    };
}

#[expect(clippy::redundant_closure, reason = "see `body::rows`")]
pub fn rows(report: &mut Report) {
    body::rows(
        report,
        "with guards, actions and hooks",
        [Idle, Run, Jump, Fall, Hurt],
        |state| state as usize,
        |hero: &mut Hero, event, body| _ = hero.send(event, body),
        #[inline(always)]
        |state, event, body| by_hand(state, event, body),
    );
}
