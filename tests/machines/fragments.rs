//! Tables written by `macro_rules!`, and helper macros inside tables.

use core::time::Duration;

use state_machine::state_machine;

use crate::{Log, ms};

#[test]
fn expression_keeps_its_grouping_everywhere() {
    macro_rules! table {
        ($log:ident, $two:expr, $minus:expr) => {
            state_machine! {
                machine Sums;
                context $log: Log;
                vars { left: i8 = 9 in -20..=20 }
                states { First(i32), Second { value: i32 }, final Last(i32) }
                initial First($two * 2);
                events { Go, Carry(i32) }
                transitions {
                    First(four) + Go if *four == 6 - $two => Second { value: -$two } set left -= $two
                        do $log.say(format!("{} {}", $two * 3, $minus.pow(2))),
                    Second + after(ms($two * 5)) => stay set left = 10 - $two - left then Carry(8 / $two),
                    Second { value } + Carry(carried) => Last(*value * carried),
                    _ + _ => ignore,
                }
            }
        };
    }
    table!(log, 1 + 1, -3_i32);
    let log = &mut Log::default();
    let mut sums = Sums::new(log);
    sums.send(SumsEvent::Go, log);
    assert_eq!((log.take(), sums.vars().left), (vec!["6 9".to_owned()], 7));
    assert!(!sums.update(ms(9), log).is_changed());
    sums.update(ms(1), log);
    assert_eq!((sums.state(), sums.vars().left), (&SumsState::Last(-8), 1));
}

#[test]
fn expression_keeps_its_grouping_inside_another_macro() {
    macro_rules! doubled {
        ($value:expr) => {
            $value * 2
        };
    }
    macro_rules! doubled_tokens {
        ($($token:tt)*) => { $($token)* * 2 };
    }
    macro_rules! table {
        ($two:expr) => {
            state_machine! {
                machine Twice;
                states { Only(u8, u8, &'static str) }
                initial Only(doubled!($two), doubled_tokens!($two), stringify!($two));
            }
        };
    }
    table!(1 + 1);
    assert_eq!(Twice::new().state(), &TwiceState::Only(4, 4, "1 + 1"));
}

#[test]
fn types_literals_and_blocks_work_as_their_text_does() {
    macro_rules! table {
        ($log:ident: $context:ty, $field:ty, $count:ty, $least:literal, $delay:literal, $guard:block, $action:block) => {
            state_machine! {
                machine Parts;
                context $log: $context;
                vars { count: $count = $least in $least..=3 }
                states { Full($field), final Empty }
                initial Full(<$field>::default());
                transitions {
                    Full + after($delay) if $guard => Empty set count -= $least do $action,
                    Full + after($delay) => Empty,
                }
                hooks { enter Empty => $action }
                verify { never count < $least }
            }
        };
    }
    table!(log: Log, Vec<(u8, u8)>, i16, -2, 1.5s, { log.0.is_empty() }, { log.say("ran"); });
    let log = &mut Log::default();
    let mut parts = Parts::new(log);
    assert!(!parts.update(ms(1499), log).is_changed());
    parts.update(ms(1), log);
    assert_eq!(log.take(), ["ran", "ran"]);
    assert_eq!(parts.vars().count, 0);
}

#[test]
fn pattern_may_be_a_source_a_trigger_or_a_field() {
    macro_rules! table {
        ($sources:pat, $events:pat, $small:pat, $hooked:pat) => {
            state_machine! {
                machine Dial;
                context entries: u8;
                states { Off, Low(u8), High }
                events { Stop, Cut, Turn(u8) }
                transitions {
                    $sources + $events         => Off,
                    Off + Turn(level @ $small) => Low(level),
                    Off + Turn(_)              => High,
                    _ + _                      => ignore,
                }
                hooks { enter $hooked => *entries += 1 }
            }
        };
    }
    table!(Low(_) | High, Stop | Cut, 1 | 3..=4, Low(4) | High);
    let entries = &mut 0;
    let mut dial = Dial::new(entries);
    for (level, right) in [
        (1, DialState::Low(1)),
        (2, DialState::High),
        (4, DialState::Low(4)),
    ] {
        dial.send(DialEvent::Turn(level), entries);
        assert_eq!(dial.state(), &right);
        dial.send(DialEvent::Cut, entries);
    }
    assert_eq!(*entries, 2);
}

#[test]
fn whole_delay_may_be_an_expression_fragment() {
    macro_rules! fuse {
        ($name:ident, $delay:expr) => {
            state_machine! { machine $name; states { Lit, final Out } transitions { Lit + after($delay) => Out } }
        };
    }
    fuse!(Literal, 20ms);
    fuse!(Sum, Duration::from_millis(15) + ms(5));
    assert!(
        !Literal::new().update(ms(19)).is_changed() && Literal::new().update(ms(20)).is_changed()
    );
    assert!(!Sum::new().update(ms(19)).is_changed() && Sum::new().update(ms(20)).is_changed());
}

macro_rules! leave {
    ($($value:expr)?) => { if std::hint::black_box(true) { return $($value)?; } };
}

#[test]
fn return_in_a_helper_macro_leaves_only_its_own_code() {
    state_machine! {
        machine Early;
        context log: Log;
        vars { count: u8 = 0 in 0..=9 }
        states { First, Second(&'static [u8]), Third, final Last }
        events { Go, Next(u8) }
        transitions {
            First + Go if { leave!(true); false } => Second({ leave!(&[1, 2]); &[] })
                set count = { leave!(5); 0 } do { leave!(); log.say("action") },
            Second(list) + Next(number) => Third do log.say(format!("{list:?} {number} {count}")),
            Third + after({ leave!(ms(5)); ms(500) }) => Last,
            _ + _ => ignore,
        }
        hooks {
            exit First => { leave!(); log.say("exit") },
            enter Second => { leave!(); log.say("enter") } then Next({ leave!(7); 0 }),
        }
    }
    let log = &mut Log::default();
    let mut early = Early::new(log);
    early.send(EarlyEvent::Go, log);
    assert_eq!(log.take(), ["[1, 2] 7 5"]);
    early.update(ms(5), log);
    assert!(early.is_finished());
}

#[test]
fn let_with_a_macro_in_it_still_reaches_the_target() {
    macro_rules! bind {
        ($name:ident = $value:expr) => {
            let $name = $value;
        };
    }
    state_machine! {
        machine Reader;
        context stack: Vec<usize>;
        states { Idle, Holds(usize) }
        events { Pop, Count, Measure, Pick, Last, Bind }
        transitions {
            Idle + Pop     => Holds(top) do let Some(top) = stack.pop() else { panic!("empty") },
            Idle + Count   => Holds(list.len()) do let list: Vec<u8> = vec![0; 2],
            Idle + Measure => Holds(text.len()) do let text = &format!("{stack:?}"),
            Idle + Pick    => Holds(size) do let size = if matches!(stack[..], []) { 0 } else { 4 },
            Idle + Last    => Holds(last) do let [.., last] = stack[..] else { unreachable!() },
            Idle + Bind    => Holds(five) do bind!(five = 5),
            Holds + _      => Idle,
        }
    }
    for (event, right) in [
        (ReaderEvent::Pop, 9),
        (ReaderEvent::Count, 2),
        (ReaderEvent::Measure, 3),
        (ReaderEvent::Pick, 4),
        (ReaderEvent::Last, 9),
        (ReaderEvent::Bind, 5),
    ] {
        let stack = &mut vec![9];
        let mut reader = Reader::new(stack);
        reader.send(event, stack);
        assert_eq!(reader.state(), &ReaderState::Holds(right));
    }
}
