//! Patterns that can fail though their tokens do not show it, and what follows for timers and handles.

use core::time::Duration;

use state_machine::{Outcome, state_machine};

use crate::{Log, ms};

/// One variant has the name of the type.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Cell {
    #[allow(clippy::enum_variant_names)]
    Cell(u8),
    Wall,
}

#[test]
#[allow(non_upper_case_globals)]
fn event_that_no_pattern_matches_falls_through() {
    use self::Cell::Cell;
    const zero: u8 = 0;
    state_machine! {
        #[allow(state_machine::dead_end)]
        machine Scout;
        context log: Log;
        states { Look }
        events { See(self::Cell), Pair(&'static [u8]), Count(u8) }
        transitions {
            Look + See(Cell(number)) => stay do log.say(format!("cell {number}")),
            Look + Pair([one, two])  => stay do log.say(format!("pair {one} {two}")),
            Look + Count(zero)       => stay do log.say("zero"),
            Look + Count(_)          => stay do log.say("some"),
            Look + Pair(_)           => ignore,
        }
    }
    let log = &mut Log::default();
    let mut scout = Scout::new(log);
    assert_eq!(
        scout.send(ScoutEvent::See(self::Cell::Wall), log),
        Outcome::Ignored
    );
    assert_eq!(scout.send(ScoutEvent::Pair(&[1]), log), Outcome::Ignored);
    for event in [
        ScoutEvent::See(Cell(3)),
        ScoutEvent::Pair(&[1, 2]),
        ScoutEvent::Count(0),
        ScoutEvent::Count(1),
    ] {
        scout.send(event, log);
    }
    assert_eq!(log.take(), ["cell 3", "pair 1 2", "zero", "some"]);
}

#[test]
fn regions_try_their_patterns_each_by_itself() {
    state_machine! {
        machine Ears;
        context log: Log;
        states { parallel Both { Left, Right } }
        events { Hear(&'static [u8]) }
        transitions {
            Left + Hear([one])       => stay do log.say(format!("left {one}")),
            Right + Hear([one, ..])  => stay do log.say(format!("right {one}")),
            _ + _                    => ignore,
        }
    }
    let log = &mut Log::default();
    let mut ears = Ears::new(log);
    for sound in [&[][..], &[1], &[2, 3]] {
        ears.send(EarsEvent::Hear(sound), log);
    }
    assert_eq!(log.take(), ["left 1", "right 1", "right 2"]);
}

#[test]
fn hook_runs_once_for_the_first_alternative_that_matches() {
    state_machine! {
        #[allow(state_machine::dead_end)]
        machine Pair;
        context log: Log;
        vars { runs: u8 = 0 in 0..=9 }
        states { Holds(u8, u8) }
        initial Holds(9, 9);
        events { Put(u8, u8) }
        transitions { Holds + Put(left, right) => Holds(left, right) }
        hooks {
            enter Holds(0, other) | Holds(other, 0) => log.say(format!("enter {other}")),
            #[allow(state_machine::var_out_of_range)]
            exit Holds(1, _) | Holds(_, 0) => set runs += 1,
            update Holds(5, _) | Holds(_, 5) => log.say("update"),
        }
    }
    let log = &mut Log::default();
    let mut pair = Pair::new(log);
    for (left, right) in [(0, 5), (1, 0), (0, 0), (2, 2)] {
        pair.send(PairEvent::Put(left, right), log);
        pair.update(ms(1), log);
    }
    assert_eq!(log.take(), ["enter 5", "update", "enter 1", "enter 0"]);
    assert_eq!(pair.vars().runs, 2);
}

#[test]
fn hook_whose_pattern_fails_raises_nothing() {
    state_machine! {
        machine Walk;
        states { Idle, Route(&'static [u8]), final There }
        events { Plan(&'static [u8]), Arrive }
        transitions { Idle + Plan(stops) => Route(stops), Route + Arrive => There, _ + _ => ignore }
        hooks { enter Route([_]) => then Arrive }
    }
    for (stops, right) in [(&[1][..], WalkId::There), (&[1, 2], WalkId::Route)] {
        let mut walk = Walk::new();
        walk.send(WalkEvent::Plan(stops));
        assert_eq!(walk.id(), right);
    }
}

#[test]
fn timers_spelt_alike_read_their_own_fields() {
    state_machine! {
        machine Bomb;
        context log: Log;
        states { Lit { beep: Duration, bang: Duration }, final Gone }
        initial Lit { beep: ms(10), bang: ms(30) };
        transitions {
            Lit { beep: delay } + after(*delay) => stay do log.say("beep"),
            Lit { bang: delay } + after(*delay) => Gone,
        }
    }
    let log = &mut Log::default();
    let mut bomb = Bomb::new(log);
    bomb.update(ms(29), log);
    assert_eq!((log.take().len(), bomb.id()), (1, BombId::Lit));
    assert!(bomb.update(ms(1), log).is_changed());
}

#[test]
fn timer_whose_pattern_fails_leaves_the_state_to_another() {
    state_machine! {
        machine Nap;
        states { Doze(bool, u64), final Early, final Late }
        initial Doze(true, 0);
        transitions {
            Doze(true, time) + after(ms(*time))      => Early,
            Doze(false, time) + after(ms(*time * 2)) => Late,
        }
    }
    for (is_light, time, right) in [(true, 10, NapId::Early), (false, 20, NapId::Late)] {
        let mut nap = Nap::from_state(NapState::Doze(is_light, 10));
        assert!(!nap.update(ms(time - 1)).is_changed());
        nap.update(ms(1));
        assert_eq!(nap.id(), right);
    }
}

state_machine! {
    machine Gate;
    vars { coins: u8 = 0 in 0..=2 }
    states { Shut, Paid, Open }
    events { Coin, Code(&'static [[u8; 1]]), Pass, internal Check }
    transitions {
        Shut + Coin                => Paid set coins += 1 then Check,
        Paid + Check if coins == 2 => Open set coins = 0,
        Paid + Check               => Shut,
        Shut + Code([_, _])        => Open,
        Open + Pass                => Shut,
        Paid | Open + Code | Coin  => ignore,
        _ + Pass | Check           => ignore,
    }
}

#[test]
fn handle_follows_variables_and_internal_events() {
    let mut gate = Gate::new();
    let GateAt::Shut(shut) = gate.at::<gate::Shut>().unwrap().on_coin() else {
        panic!("one coin opened it")
    };
    assert_eq!(shut.vars().coins, 1);
    assert!(matches!(shut.on_coin(), GateAt::Open(_)));
}

#[test]
fn handle_keeps_its_type_where_a_pattern_seems_sure() {
    let mut gate = Gate::new();
    let open: GateIn<gate::Open> = gate.at::<gate::Shut>().unwrap().on_code(&[[1], [2]]);
    assert_eq!(open.id(), GateId::Open);
}

#[test]
#[should_panic(expected = "Open")]
fn handle_panics_rather_than_name_the_wrong_state() {
    Gate::new().at::<gate::Shut>().unwrap().on_code(&[[1]]);
}

#[test]
fn claim_may_lean_on_patterns_that_bind_and_cannot_fail() {
    struct Step {
        length: u8,
    }
    state_machine! {
        machine Walker;
        context log: Log;
        states { Idle, Walk([u8; 2]), Run(u8) }
        events { Go(Step), Hurry, Rest }
        transitions {
            Idle + Go(Step { length }) => Walk([length; 2]),
            Walk + Hurry               => Run(0),
            Run + Rest                 => Idle,
            _ + _                      => ignore,
        }
        hooks {
            enter Walk([left, right]) => log.say(format!("{left} {right}")) then Hurry,
            #[allow(unused_variables)]
            enter Run(unread) => then Rest,
        }
        verify { never Walk, never Run }
    }
    let log = &mut Log::default();
    let mut walker = Walker::new(log);
    walker.send(WalkerEvent::Go(Step { length: 3 }), log);
    assert_eq!(
        (walker.id(), log.take()),
        (WalkerId::Idle, vec!["3 3".into()])
    );
}
