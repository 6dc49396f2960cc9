//! A flat machine with no guards, actions or hooks.

use benches::{Measurement, Report};

use super::events::{Events, LOOKUP, MATCH, ORDERS, Order};

state_machine::state_machine! {
    #[derive(Copy)]
    pub machine Hero;
    states { Idle, Run, Jump, Fall, Hurt }
    events { Move, Stop, Leap, Drop, Land, Hit }
    transitions {
        Idle + Move => Run,
        Run + Stop => Idle,
        Idle | Run + Leap => Jump,
        Run | Jump + Drop => Fall,
        Fall | Hurt + Land => Idle,
        _ + Hit => Hurt,
        _ + _ => ignore,
    }
}

use HeroEvent::{Drop, Hit, Land, Leap, Move, Stop};
use HeroState::{Fall, Hurt, Idle, Jump, Run};

const EVENTS: [HeroEvent; 6] = [Move, Stop, Leap, Drop, Land, Hit];
const SCRIPT: [HeroEvent; 9] = [Move, Stop, Move, Leap, Move, Drop, Land, Hit, Land];

/// The next state, by state and event.
const NEXT: [[HeroState; 6]; 5] = [
    [Run, Idle, Jump, Idle, Idle, Hurt],
    [Run, Idle, Jump, Fall, Run, Hurt],
    [Jump, Jump, Jump, Fall, Jump, Hurt],
    [Fall, Fall, Fall, Fall, Idle, Hurt],
    [Hurt, Hurt, Hurt, Hurt, Idle, Hurt],
];

pub fn rows(report: &mut Report) {
    let work = "flat, without hooks";
    report.row(work, MATCH, ORDERS, against_match);
    report.row(work, LOOKUP, ORDERS, against_lookup);
    report.row(work, "rust-fsm 0.8", ORDERS, against_rust_fsm);
    report.row(work, "smlang 0.8", ORDERS, against_smlang);
    report.row(work, "statig 0.4", ORDERS, against_statig);
}

/// `name` gives the name of the other machine's state.
fn against<M>(
    order: Order,
    new: impl Fn() -> M,
    send: impl Fn(&mut M, HeroEvent),
    name: fn(&M) -> String,
) -> Measurement {
    Events::new(order, &EVENTS, &SCRIPT).compare(
        (Hero::new, |hero: &mut Hero, event| _ = hero.send(event)),
        (new, send),
        |hero, other| hero.id().name() == name(other),
    )
}

fn against_match(order: Order) -> Measurement {
    let send = |state: &mut HeroState, event| match (*state, event) {
        (Idle, Move) => *state = Run,
        (Run, Stop) | (Fall | Hurt, Land) => *state = Idle,
        (Idle | Run, Leap) => *state = Jump,
        (Run | Jump, Drop) => *state = Fall,
        (_, Hit) => *state = Hurt,
        _ => {}
    };
    against(order, || Idle, send, |state| format!("{state:?}"))
}

fn against_lookup(order: Order) -> Measurement {
    let send = |state: &mut HeroState, event| *state = NEXT[*state as usize][event as usize];
    against(order, || Idle, send, |state| format!("{state:?}"))
}

mod with_smlang {
    smlang::statemachine! {
        derive_states: [Debug],
        transitions: {
            *Idle + Move = Run,
            Run + Stop = Idle,
            Idle | Run + Leap = Jump,
            Run | Jump + Drop = Fall,
            Fall | Hurt + Land = Idle,
            _ + Hit = Hurt,
        }
    }

    impl StateMachineContext for () {}
}

fn against_smlang(order: Order) -> Measurement {
    use with_smlang::{Events, StateMachine};
    let send = |machine: &mut StateMachine<()>, event| {
        _ = machine.process_event(match event {
            Move => Events::Move,
            Stop => Events::Stop,
            Leap => Events::Leap,
            Drop => Events::Drop,
            Land => Events::Land,
            Hit => Events::Hit,
        });
    };
    against(
        order,
        || StateMachine::new(()),
        send,
        |machine| format!("{:?}", machine.state()),
    )
}

rust_fsm::state_machine! {
    #[derive(Debug)]
    #[state_machine(input(super::HeroEvent))]
    with_rust_fsm(Idle)

    Idle => { Move => Run, Leap => Jump, Hit => Hurt },
    Run => { Stop => Idle, Leap => Jump, Drop => Fall, Hit => Hurt },
    Jump => { Drop => Fall, Hit => Hurt },
    Fall => { Land => Idle, Hit => Hurt },
    Hurt => { Land => Idle },
}

fn against_rust_fsm(order: Order) -> Measurement {
    use with_rust_fsm::StateMachine;
    let send = |machine: &mut StateMachine, event| _ = machine.consume(&event);
    against(order, StateMachine::new, send, |machine| {
        format!("{:?}", machine.state())
    })
}

#[allow(
    clippy::trivially_copy_pass_by_ref,
    reason = "statig passes events by reference"
)]
mod with_statig {
    use statig::prelude::*;

    use super::HeroEvent::{self, Drop, Hit, Land, Leap, Move, Stop};

    pub(super) struct Hero;

    #[state_machine(initial = "State::idle()", state(derive(Debug)))]
    impl Hero {
        #[state]
        fn idle(event: &HeroEvent) -> Outcome<State> {
            match event {
                Move => Transition(State::run()),
                Leap => Transition(State::jump()),
                Hit => Transition(State::hurt()),
                _ => Handled,
            }
        }

        #[state]
        fn run(event: &HeroEvent) -> Outcome<State> {
            match event {
                Stop => Transition(State::idle()),
                Leap => Transition(State::jump()),
                Drop => Transition(State::fall()),
                Hit => Transition(State::hurt()),
                _ => Handled,
            }
        }

        #[state]
        fn jump(event: &HeroEvent) -> Outcome<State> {
            match event {
                Drop => Transition(State::fall()),
                Hit => Transition(State::hurt()),
                _ => Handled,
            }
        }

        #[state]
        fn fall(event: &HeroEvent) -> Outcome<State> {
            match event {
                Land => Transition(State::idle()),
                Hit => Transition(State::hurt()),
                _ => Handled,
            }
        }

        #[state]
        fn hurt(event: &HeroEvent) -> Outcome<State> {
            match event {
                Land => Transition(State::idle()),
                _ => Handled,
            }
        }
    }
}

fn against_statig(order: Order) -> Measurement {
    use statig::blocking::{InitializedStateMachine, IntoStateMachineExt};
    // Initialized beforehand, so that it checks no flag.
    let new = || with_statig::Hero.uninitialized_state_machine().init();
    let send =
        |machine: &mut InitializedStateMachine<with_statig::Hero>, event| machine.handle(&event);
    against(order, new, send, |machine| format!("{:?}", machine.state()))
}
