//! A flat machine with guards, actions and hooks, which ignores most events.

use benches::{Measurement, Report};

use super::body::{Body, LEAP, Lookup};
use super::events::{Events, LOOKUP, MATCH, ORDERS, Order};

state_machine::state_machine! {
    #[derive(Copy)]
    machine Hero;
    context body: Body;
    states { Idle, Run, Jump, Fall, Hurt }
    events { Move, Stop, Leap, Drop, Land, Hit }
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

use HeroEvent::{Drop, Hit, Land, Leap, Move, Stop};
use HeroState::{Fall, Hurt, Idle, Jump, Run};

const EVENTS: [HeroEvent; 6] = [Move, Stop, Leap, Drop, Land, Hit];
const SCRIPT: [HeroEvent; 9] = [Move, Stop, Move, Leap, Move, Drop, Land, Hit, Land];

#[inline(always)]
#[expect(clippy::inline_always, reason = "a call would slow the baseline")]
fn by_hand(state: &mut HeroState, event: HeroEvent, body: &mut Body) {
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

fn against(order: Order, step: impl Fn(&mut (HeroState, Body), HeroEvent)) -> Measurement {
    Events::new(order, &EVENTS, &SCRIPT).compare(
        (
            || (Hero::from_state(Idle), Body::default()),
            |(hero, body): &mut (Hero, Body), event| _ = hero.send(event, body),
        ),
        (|| (Idle, Body::default()), step),
        |(hero, body), theirs| (*hero.state(), *body) == *theirs,
    )
}

pub fn rows(report: &mut Report) {
    let work = "with guards, actions and hooks";
    report.row(work, MATCH, ORDERS, |order| {
        against(order, |(state, body), event| by_hand(state, event, body))
    });
    let lookup = Lookup::of([Idle, Run, Jump, Fall, Hurt], EVENTS, by_hand);
    report.row(work, LOOKUP, ORDERS, |order| {
        against(order, |(state, body), event| {
            *state = lookup.send(*state as usize, event as usize, body);
        })
    });
}
