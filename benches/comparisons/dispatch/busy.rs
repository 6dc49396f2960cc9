//! A flat machine that handles every event in every state, so that no event is cheap to turn away.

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

use HeroEvent::{Drop, Hit, Land, Leap, Move, Stop};
use HeroState::{Fall, Hurt, Idle, Jump, Run};

const EVENTS: [HeroEvent; 6] = [Move, Stop, Leap, Drop, Land, Hit];
const SCRIPT: [HeroEvent; 9] = [Move, Stop, Move, Leap, Move, Drop, Land, Hit, Land];

#[inline(always)]
#[expect(clippy::inline_always, reason = "a call would slow the baseline")]
fn by_hand(state: &mut HeroState, event: HeroEvent, body: &mut Body) {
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
    let work = "with hooks, and every event handled";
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
