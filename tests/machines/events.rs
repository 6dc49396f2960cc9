//! `send`, in flat machines.

use state_machine::{Outcome, state_machine};

use crate::Log;

state_machine! {
    machine Player;
    states { Idle, Run, Jump, final Dead }
    events { Move, Leap, Land, Stop, Wave, Fall }
    transitions {
        Idle + Move => Run,
        Idle | Run + Leap => Jump,
        Jump + Land | Stop => Idle,
        _ + Stop => Idle,
        Idle + Wave => stay,
        _ + Fall => Dead,
        _ + _ => ignore,
    }
}

#[test]
fn every_pair_does_what_the_table_says() {
    use PlayerEvent::{Fall, Land, Leap, Move, Stop, Wave};
    use PlayerState::{Dead, Idle, Jump, Run};
    for state in [Idle, Run, Jump, Dead] {
        for event in [Move, Leap, Land, Stop, Wave, Fall] {
            let mut player = Player::from_state(state.clone());
            let from = player.id();
            let changed = |to| Outcome::Changed { from, to };
            let expected = match (&state, &event) {
                (Idle, Move) => changed(PlayerId::Run),
                (Idle | Run, Leap) => changed(PlayerId::Jump),
                (Jump, Land | Stop) | (Run, Stop) => changed(PlayerId::Idle),
                (Idle, Wave) => Outcome::Stayed,
                (Idle | Run | Jump, Fall) => changed(PlayerId::Dead),
                _ => Outcome::Ignored,
            };
            assert_eq!(
                player.send(event.clone()),
                expected,
                "{state:?} + {event:?}"
            );
            let end = if let Outcome::Changed { to, .. } = expected {
                to
            } else {
                from
            };
            assert_eq!(player.id(), end);
        }
    }
}

state_machine! {
    machine Guard;
    context log: Log;
    states { Patrol, Chase(u32) }
    events { See(u32), Poke }
    transitions {
        Patrol + See(0) => ignore,
        Patrol + See(id) if { log.say("guard"); id < 10 } => Chase({ log.say("value"); id }) do log.say("action"),
        Patrol + See(_) => stay do log.say("too far"),
        _ + Poke => Patrol,
        Chase + See(_) => ignore,
    }
    hooks {
        enter Patrol => log.say("enter Patrol"),
        exit Patrol => log.say("exit Patrol"),
        enter Chase(id) => log.say(format!("enter Chase {id}")),
    }
}

#[test]
fn order_is_guard_exit_action_values_entry() {
    let mut log = Log::default();
    Guard::from_state(GuardState::Patrol).send(GuardEvent::See(7), &mut log);
    assert_eq!(
        log.take(),
        ["guard", "exit Patrol", "action", "value", "enter Chase 7"]
    );
}

#[test]
fn first_matching_rule_wins_and_stay_runs_no_hook() {
    let mut log = Log::default();
    let mut guard = Guard::from_state(GuardState::Patrol);
    assert_eq!(guard.send(GuardEvent::See(0), &mut log), Outcome::Ignored);
    assert_eq!(guard.send(GuardEvent::See(10), &mut log), Outcome::Stayed);
    assert_eq!(log.take(), ["guard", "too far"]);
}

#[test]
fn wildcard_ignores_the_event_in_its_own_target() {
    let mut log = Log::default();
    let mut guard = Guard::from_state(GuardState::Patrol);
    assert_eq!(guard.send(GuardEvent::Poke, &mut log), Outcome::Ignored);
    assert!(log.take().is_empty());
}

#[test]
fn initial_entry_hook_runs_once() {
    let mut log = Log::default();
    let mut guard = Guard::new(&mut log);
    guard.start(&mut log);
    guard.update(crate::ms(16), &mut log);
    assert_eq!(log.take(), ["enter Patrol"]);
}

#[test]
fn unstarted_machine_enters_on_its_first_call() {
    let mut log = Log::default();
    let mut guard = Guard::unstarted();
    assert!(!guard.is_started());
    assert_eq!(guard.state(), &GuardState::Patrol);
    guard.send(GuardEvent::See(10), &mut log);
    assert!(guard.is_started());
    assert_eq!(log.take(), ["enter Patrol", "guard", "too far"]);
}

#[test]
fn reset_exits_and_enters() {
    let mut log = Log::default();
    Guard::from_state(GuardState::Patrol).reset(&mut log);
    assert_eq!(log.take(), ["exit Patrol", "enter Patrol"]);
}

#[derive(Clone, Copy)]
enum Input {
    Left,
    Fire { power: u8 },
}

#[test]
fn games_own_enum_can_be_the_events() {
    state_machine! {
        machine Ship;
        states { Cruise, Recoil(u8) }
        events: Input { Left, Fire { power: u8 } }
        transitions {
            Cruise + Fire { power } => Recoil(power),
            Recoil + Left => Cruise,
            _ + _ => ignore,
        }
    }
    let mut ship = Ship::new();
    ship.send(Input::Fire { power: 3 });
    assert_eq!(ship.state(), &ShipState::Recoil(3));
    ship.send(Input::Left);
    assert_eq!(ship.state(), &ShipState::Cruise);
}

#[test]
fn games_own_enum_can_be_a_payload_matched_by_pattern() {
    state_machine! {
        machine Ship;
        states { Cruise, Recoil(u8) }
        events { Key(Input) }
        transitions {
            Cruise + Key(Input::Fire { power: power @ 1.. }) => Recoil(power),
            Recoil + Key(Input::Left) => Cruise,
            _ + _ => ignore,
        }
    }
    let mut ship = Ship::new();
    assert_eq!(
        ship.send(ShipEvent::Key(Input::Fire { power: 0 })),
        Outcome::Ignored
    );
    assert_eq!(ship.send(ShipEvent::Key(Input::Left)), Outcome::Ignored);
    ship.send(ShipEvent::Key(Input::Fire { power: 9 }));
    assert_eq!(ship.state(), &ShipState::Recoil(9));
}

#[test]
fn guards_and_actions_are_any_expression() {
    state_machine! {
        machine Sum;
        context all: Vec<u32>;
        states { Low, High }
        events { Add(u32) }
        transitions {
            Low + Add(n) if all.iter().fold(n, |a, b| a + b) > u32::from(9_u8) => High
                do *all = core::iter::once(n).collect::<std::collections::BTreeSet<_>>().into_iter().collect(),
            Low + Add(n) if match n { 0 => return false, _ => true } => stay do if n % 2 == 0 { all.push(n) } else { all.push(1) },
            _ + Add(_) => Low,
        }
    }
    let mut all = Vec::new();
    let mut sum = Sum::new(&mut all);
    for n in [0, 4, 3] {
        sum.send(SumEvent::Add(n), &mut all);
    }
    assert_eq!((sum.id(), &all[..]), (SumId::Low, &[4, 1][..]));
    sum.send(SumEvent::Add(5), &mut all);
    assert_eq!((sum.id(), &all[..]), (SumId::High, &[5][..]));
}

#[test]
fn block_needs_no_comma_after_it() {
    state_machine! {
        machine Lamp;
        context count: u32;
        states { Off, On }
        events { Tap }
        transitions {
            Off + Tap => On do { *count += 1; }
            _ + Tap => Off,
        }
        hooks {
            enter On => { *count += 10; }
            exit On => if *count > 0 { *count += 100; }
            update(_) On => {}
        }
    }
    let count = &mut 0;
    let mut lamp = Lamp::new(count);
    lamp.send(LampEvent::Tap, count);
    lamp.send(LampEvent::Tap, count);
    assert_eq!(*count, 111);
}

#[test]
fn field_may_hold_static_borrows_and_signatures_that_borrow() {
    state_machine! {
        #[allow(state_machine::dead_end)]
        machine Meter;
        context total: usize;
        states { final On }
        events { Measure(&'static str, fn(&str) -> usize, Box<dyn for<'a> Fn(&'a str) -> &'a str>, [u8; 3 & 1]) }
        transitions { On + Measure(text, length, trim, _) => stay do *total = length(trim(text)) }
    }
    let total = &mut 0;
    let event = MeterEvent::Measure(" ab ", str::len, Box::new(str::trim), [0]);
    Meter::new(total).send(event, total);
    assert_eq!(*total, 2);
}

#[test]
fn each_lint_can_be_allowed_where_it_would_point() {
    state_machine! {
        machine Loose;
        states {
            #[allow(state_machine::unhandled_event)]
            Start,
            #[allow(state_machine::dead_end)]
            Stuck,
            #[allow(state_machine::unreachable_state)]
            Cheat,
        }
        events { Go, Back, #[allow(state_machine::unused_event, state_machine::unhandled_event)] Spare }
        transitions {
            Start + Go => Stuck,
            #[allow(state_machine::shadowed_rule)]
            Start + Go => Cheat,
            Cheat + Back => Start,
            Stuck | Cheat + Go | Back => ignore,
        }
    }
    let mut loose = Loose::new();
    assert_eq!(loose.send(LooseEvent::Back), Outcome::Ignored);
    assert_eq!(loose.send(LooseEvent::Spare), Outcome::Ignored);
    loose.send(LooseEvent::Go);
    assert_eq!(loose.id(), LooseId::Stuck);
}

#[test]
fn event_may_hold_events() {
    state_machine! {
        machine Relay;
        context inbox: Vec<RelayEvent>;
        states { final On }
        events { Ping, Batch(Vec<RelayEvent>), Later { next: Option<std::boxed::Box<RelayEvent>> } }
        transitions {
            On + Batch(events) => stay do inbox.extend(events),
            On + Later { next } => stay do inbox.extend(next.map(|event| *event)),
            On + Ping => stay,
        }
    }
    let inbox = &mut Vec::new();
    let batch = RelayEvent::Batch(vec![RelayEvent::Later { next: None }, RelayEvent::Ping]);
    Relay::new(inbox).send(batch.clone(), inbox);
    assert_eq!(batch, RelayEvent::Batch(inbox.clone()));
}

#[test]
fn generic_event_may_hold_events() {
    struct Token;
    const PAIR: usize = 2;
    state_machine! {
        machine Relay<T>;
        context inbox: Vec<T>;
        states { final On }
        events { Item(T), Later(Box<RelayEvent<T>>), Both(Box<[RelayEvent<T>; PAIR]>) }
        transitions {
            On + Item(item) => stay do inbox.push(item),
            On + Later | Both => ignore,
        }
    }
    let later = RelayEvent::Later(Box::new(RelayEvent::Item(1)));
    let both = RelayEvent::Both(Box::new([later.clone(), RelayEvent::Item(2)]));
    assert_ne!(both, later);
    assert_eq!(format!("{both:?}"), "Both([Later(Item(1)), Item(2)])");

    // An item needs none of those traits.
    let inbox = &mut Vec::new();
    Relay::new(inbox).send(RelayEvent::Item(Token), inbox);
    assert_eq!(inbox.len(), 1);
}

#[test]
fn payload_may_be_another_type_with_the_name_of_the_event_enum() {
    mod os {
        pub struct WindowEvent(pub u8);
    }
    state_machine! {
        machine Window;
        context code: u8;
        states { final Open }
        events { Os(os::WindowEvent) }
        transitions { Open + Os(event) => stay do *code = event.0 }
    }
    let code = &mut 0;
    Window::new(code).send(WindowEvent::Os(os::WindowEvent(7)), code);
    assert_eq!(*code, 7);
}
