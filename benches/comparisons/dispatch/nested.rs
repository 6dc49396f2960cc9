//! Three levels of groups, with entry and exit hooks on every level.

use benches::{Measurement, Report};
use statig::blocking::{InitializedStateMachine, IntoStateMachineExt};

use super::events::{Events, LOOKUP, MATCH, ORDERS, Order};

#[derive(Clone, Copy, Default, PartialEq)]
struct Tally {
    entries: u32,
    exits: u32,
}

state_machine::state_machine! {
    #[derive(Copy)]
    machine Guard;
    context tally: Tally;
    states {
        group Awake {
            group Calm { Idle, Patrol },
            group Alert { Search, group Combat { Chase, Attack } },
        },
        Asleep,
    }
    events { Tick, Hear, See, Lose, Nap }
    transitions {
        Idle + Tick => Patrol,
        Patrol + Tick => Idle,
        Chase + Tick => Attack,
        Attack + Tick => Chase,
        Calm + Hear => Search,
        Calm | Search + See => Chase,
        Alert + Lose => Idle,
        Awake + Nap => Asleep,
        Asleep + Hear => Idle,
        _ + _ => ignore,
    }
    hooks {
        enter _ | Awake | Calm | Alert | Combat => tally.entries += 1,
        exit _ | Awake | Calm | Alert | Combat => tally.exits += 1,
    }
}

use GuardEvent::{Hear, Lose, Nap, See, Tick};
use GuardState::{Asleep, Attack, Chase, Idle, Patrol, Search};

const EVENTS: [GuardEvent; 5] = [Tick, Hear, See, Lose, Nap];
const SCRIPT: [GuardEvent; 9] = [Tick, Hear, Tick, See, Tick, Tick, Lose, Nap, Hear];

/// The chart flattened: each arm knows how many states it exits and enters.
#[inline(always)]
#[expect(clippy::inline_always, reason = "a call would slow the baseline")]
fn by_hand(state: &mut GuardState, event: GuardEvent, tally: &mut Tally) {
    let (next, exits, entries) = match (*state, event) {
        (Idle, Tick) => (Patrol, 1, 1),
        (Patrol, Tick) => (Idle, 1, 1),
        (Chase, Tick) => (Attack, 1, 1),
        (Attack, Tick) => (Chase, 1, 1),
        (Idle | Patrol, Hear) => (Search, 2, 2),
        (Idle | Patrol, See) => (Chase, 2, 3),
        (Search, See) => (Chase, 1, 2),
        (Search, Lose) => (Idle, 2, 2),
        (Chase | Attack, Lose) => (Idle, 3, 2),
        (Idle | Patrol | Search, Nap) => (Asleep, 3, 1),
        (Chase | Attack, Nap) => (Asleep, 4, 1),
        (Asleep, Hear) => (Idle, 1, 3),
        _ => return,
    };
    *state = next;
    tally.exits += exits;
    tally.entries += entries;
}

#[allow(
    clippy::trivially_copy_pass_by_ref,
    reason = "statig passes events by reference"
)]
mod with_statig {
    use statig::prelude::*;

    use super::{GuardEvent, Hear, Lose, Nap, See, Tally, Tick};

    #[derive(Default)]
    pub(super) struct Guard(pub Tally);

    #[state_machine(initial = "State::idle()", state(derive(Debug)))]
    impl Guard {
        #[action]
        fn enter(&mut self) {
            self.0.entries += 1;
        }

        #[action]
        fn exit(&mut self) {
            self.0.exits += 1;
        }

        #[state(superstate = "calm", entry_action = "enter", exit_action = "exit")]
        fn idle(event: &GuardEvent) -> Outcome<State> {
            match event {
                Tick => Transition(State::patrol()),
                _ => Super,
            }
        }

        #[state(superstate = "calm", entry_action = "enter", exit_action = "exit")]
        fn patrol(event: &GuardEvent) -> Outcome<State> {
            match event {
                Tick => Transition(State::idle()),
                _ => Super,
            }
        }

        #[state(superstate = "alert", entry_action = "enter", exit_action = "exit")]
        fn search(event: &GuardEvent) -> Outcome<State> {
            match event {
                See => Transition(State::chase()),
                _ => Super,
            }
        }

        #[state(superstate = "combat", entry_action = "enter", exit_action = "exit")]
        fn chase(event: &GuardEvent) -> Outcome<State> {
            match event {
                Tick => Transition(State::attack()),
                _ => Super,
            }
        }

        #[state(superstate = "combat", entry_action = "enter", exit_action = "exit")]
        fn attack(event: &GuardEvent) -> Outcome<State> {
            match event {
                Tick => Transition(State::chase()),
                _ => Super,
            }
        }

        #[state(entry_action = "enter", exit_action = "exit")]
        fn asleep(event: &GuardEvent) -> Outcome<State> {
            match event {
                Hear => Transition(State::idle()),
                _ => Handled,
            }
        }

        #[superstate(superstate = "alert", entry_action = "enter", exit_action = "exit")]
        fn combat() -> Outcome<State> {
            Super
        }

        #[superstate(superstate = "awake", entry_action = "enter", exit_action = "exit")]
        fn calm(event: &GuardEvent) -> Outcome<State> {
            match event {
                Hear => Transition(State::search()),
                See => Transition(State::chase()),
                _ => Super,
            }
        }

        #[superstate(superstate = "awake", entry_action = "enter", exit_action = "exit")]
        fn alert(event: &GuardEvent) -> Outcome<State> {
            match event {
                Lose => Transition(State::idle()),
                _ => Super,
            }
        }

        #[superstate(entry_action = "enter", exit_action = "exit")]
        fn awake(event: &GuardEvent) -> Outcome<State> {
            match event {
                Nap => Transition(State::asleep()),
                _ => Handled,
            }
        }
    }
}

/// `read` gives the name of the other machine's state, and its tally.
fn against<M>(
    order: Order,
    new: impl Fn() -> M,
    send: impl Fn(&mut M, GuardEvent),
    read: fn(&M) -> (String, Tally),
) -> Measurement {
    let start = || {
        let mut tally = Tally::default();
        (Guard::new(&mut tally), tally)
    };
    Events::new(order, &EVENTS, &SCRIPT).compare(
        (start, |(guard, tally): &mut (Guard, Tally), event| {
            _ = guard.send(event, tally);
        }),
        (new, send),
        |(guard, tally), other| (guard.id().to_string(), *tally) == read(other),
    )
}

fn against_hand(order: Order, send: impl Fn(&mut (GuardState, Tally), GuardEvent)) -> Measurement {
    let new = || {
        (
            Idle,
            Tally {
                entries: 3,
                exits: 0,
            },
        )
    };
    against(order, new, send, |(state, tally)| {
        (format!("{state:?}"), *tally)
    })
}

pub fn rows(report: &mut Report) {
    let work = "three levels of groups, with hooks";
    report.row(work, MATCH, ORDERS, |order| {
        against_hand(order, |(state, tally), event| by_hand(state, event, tally))
    });

    let lookup = [Idle, Patrol, Search, Chase, Attack, Asleep].map(|from| {
        EVENTS.map(|event| {
            let mut cell = (from, Tally::default());
            by_hand(&mut cell.0, event, &mut cell.1);
            cell
        })
    });
    report.row(work, LOOKUP, ORDERS, |order| {
        against_hand(order, |(state, tally), event| {
            let (next, change) = lookup[*state as usize][event as usize];
            *state = next;
            tally.exits += change.exits;
            tally.entries += change.entries;
        })
    });

    report.row(work, "statig 0.4", ORDERS, |order| {
        let new = || {
            with_statig::Guard::default()
                .uninitialized_state_machine()
                .init()
        };
        let send =
            |guard: &mut InitializedStateMachine<with_statig::Guard>, event| guard.handle(&event);
        against(order, new, send, |guard| {
            (format!("{:?}", guard.state()), guard.0)
        })
    });
}
