//! `reject`, `try`, `defer`, `move`, and events that borrow or belong to someone else.

use std::panic::{AssertUnwindSafe, catch_unwind};

use state_machine::{Ask, Outcome, Refusal, state_machine};

use crate::{Log, ms};

#[derive(Debug, PartialEq)]
struct Socket(u32);

#[derive(Default)]
struct Wire {
    is_down: bool,
    dials: u32,
    got: Vec<u8>,
}

impl Wire {
    fn dial(&mut self) -> Result<Socket, &'static str> {
        self.dials += 1;
        if self.is_down {
            Err("down")
        } else {
            Ok(Socket(self.dials))
        }
    }
}

fn wrap(socket: Socket, key: u32) -> (Socket, u32) {
    assert!(key != 0, "no key");
    (socket, key)
}

state_machine! {
    machine Link;
    context wire: Wire;
    error String;
    defer 2;
    fallback Closed;
    states { Closed, Plain { socket: Socket, sent: u32 }, Secure((Socket, u32)), final Dead }
    events<'a> { Dial, Rx(&'a [u8]), Tx(u8), Upgrade(u32), Kill }
    transitions {
        Closed + Dial | after(1s) => Plain { socket, sent: 0 } try let socket = wire.dial()?,
        Closed + Tx => defer,
        Plain { sent } + Tx(byte) => stay do { *sent += 1; wire.got.push(byte) },
        Plain + Rx(bytes) if let [first, ..] = bytes && *first > 0 => stay do wire.got.push(*first),
        Plain { socket, sent } + Upgrade(key) => Secure(wrap(move socket, key + *sent)),
        Closed => Dead try wire.dial()?,
        Dead + Rx => stay do wire.got.clear(),
        _ + Kill => Dead,
        _ + _ => reject,
    }
}

#[test]
fn failed_try_fires_nothing_and_spends_the_timer() {
    let wire = &mut Wire {
        is_down: true,
        ..Wire::default()
    };
    let mut link = Link::new(wire).unwrap();
    assert_eq!(link.send(LinkEvent::Dial, wire), Err("down".into()));
    assert_eq!(link.update(ms(5000), wire), Err("down".into()));
    assert_eq!(link.change_state(LinkId::Dead, wire), Err("down".into()));
    assert_eq!(link.update(ms(5000), wire), Ok(Outcome::Ignored));
    assert_eq!((link.id(), wire.dials), (LinkId::Closed, 3));
    assert!(matches!(
        link.change_state_by_name("Nope", wire),
        Ok(Err(Refusal::UnknownName { .. }))
    ));
}

#[test]
fn deferred_events_come_back_oldest_first() {
    let wire = &mut Wire::default();
    let mut link = Link::new(wire).unwrap();
    let outcomes = [1, 2, 3].map(|byte| link.send(LinkEvent::Tx(byte), wire).unwrap());
    assert_eq!(
        outcomes,
        [Outcome::Deferred, Outcome::Deferred, Outcome::CutOff]
    );
    assert_eq!(
        format!("{link:?}"),
        "Link { state: Closed, timers: [Closed + after(1s): 1s left], deferred: [Tx(1), Tx(2)] }"
    );
    link.send(LinkEvent::Dial, wire).unwrap();
    assert_eq!(wire.got, [1, 2]);
}

#[test]
fn borrowed_payload_reaches_an_if_let() {
    let wire = &mut Wire::default();
    let mut link = Link::new(wire).unwrap();
    link.at::<link::Closed>().unwrap().on_dial(wire).unwrap();
    let bytes = vec![7, 8];
    assert!(link.can_send(&LinkEvent::Rx(&bytes), wire));
    assert!(!link.can_send(&LinkEvent::Rx(&[]), wire));
    assert_eq!(link.send(LinkEvent::Rx(&bytes), wire), Ok(Outcome::Stayed));
    assert_eq!(link.send(LinkEvent::Rx(&[0]), wire), Ok(Outcome::Rejected));
    assert_eq!(wire.got, [7]);
}

#[test]
fn final_state_can_answer_and_rejects_the_rest() {
    let wire = &mut Wire::default();
    let mut link = Link::from_state(LinkState::Dead);
    assert_eq!(link.send(LinkEvent::Rx(&[]), wire), Ok(Outcome::Stayed));
    assert_eq!(link.send(LinkEvent::Kill, wire), Ok(Outcome::Rejected));
}

#[test]
fn move_hands_a_field_on_and_a_panic_leaves_the_fallback() {
    let wire = &mut Wire::default();
    let plain = || {
        Link::from_state(LinkState::Plain {
            socket: Socket(5),
            sent: 0,
        })
    };
    let mut link = plain();
    link.send(LinkEvent::Upgrade(9), wire).unwrap();
    assert_eq!(link.state(), &LinkState::Secure((Socket(5), 9)));

    let mut link = plain();
    catch_unwind(AssertUnwindSafe(|| link.send(LinkEvent::Upgrade(0), wire))).unwrap_err();
    assert_eq!(
        (link.id(), link.next_deadline()),
        (LinkId::Closed, Some(ms(1000)))
    );
}

#[derive(Clone, Debug, PartialEq)]
enum Key {
    Up,
    Down,
    Char(char),
    Escape,
}

state_machine! {
    machine Menu;
    context log: Log;
    error ();
    states { parallel Open { group Cursor { Top, Bottom }, group Field { Empty, Typing(char) } } }
    events: Key { Up, Down, Char(char), .. }
    transitions {
        Top + Down => Bottom,
        Bottom + key @ (Up | Down) if key == Key::Up => Top do log.say(format!("{key:?}")),
        Top + Up => defer,
        Empty + Char(letter) => Typing(upper) try let upper = letter.to_uppercase().next().filter(|it| it.is_alphabetic()).ok_or(())?,
        Top + Char(letter) => Bottom do log.say(letter),
        Typing + key @ _ => Empty do log.say(format!("{key:?}")),
        _ + _ => reject,
    }
}

#[test]
fn only_a_wildcard_matches_the_rest_of_a_foreign_enum() {
    let log = &mut Log::default();
    let mut menu = Menu::new(log).unwrap();
    assert_eq!(menu.send(Key::Escape, log), Ok(Outcome::Rejected));
    menu.send(Key::Char('a'), log).unwrap();
    menu.send(Key::Escape, log).unwrap();
    assert_eq!(log.take(), ["a", "Escape"]);
}

#[test]
fn one_failed_try_stops_every_region() {
    let log = &mut Log::default();
    let mut menu = Menu::new(log).unwrap();
    assert_eq!(menu.send(Key::Char('1'), log), Err(()));
    assert_eq!(
        menu.active().collect::<Vec<_>>(),
        [MenuId::Top, MenuId::Empty]
    );
}

#[test]
fn region_defers_only_if_none_fires() {
    let log = &mut Log::default();
    let mut menu = Menu::new(log).unwrap();
    assert_eq!(menu.send(Key::Up, log), Ok(Outcome::Deferred));
    menu.send(Key::Down, log).unwrap();
    assert_eq!(log.take(), ["Up"]);
}

state_machine! {
    machine Boot;
    context tries: u32;
    error u32;
    states { Cold, final Warm, final Safe }
    transitions {
        Cold + always => Warm try { *tries += 1; Err(*tries)? },
        Cold + always => Safe,
    }
}

#[test]
fn failed_always_rule_is_passed_over_for_the_rest_of_the_call() {
    let mut boot = Boot::unstarted();
    assert_eq!(boot.start(&mut 0), Err(1));
    assert_eq!(boot.id(), BootId::Safe);
}

state_machine! {
    machine Hurting;
    states { Well, Hurt }
    events { Hit }
    transitions { _ + Hit => Hurt, Hurt + after(1s) => Well, _ + _ => reject }
}

#[test]
fn catch_all_reject_covers_the_own_target_of_a_wildcard() {
    static WELL: Hurting = Hurting::unstarted();
    let mut hurting = WELL.clone();
    assert!(hurting.send(HurtingEvent::Hit).is_changed());
    assert_eq!(hurting.send(HurtingEvent::Hit), Outcome::Rejected);
}

enum Packet<'a> {
    Data(&'a str),
    Name(&'static str),
}

state_machine! {
    machine Inbox;
    error ();
    states { Shut, Open(&'static str) }
    events<'a>: Packet<'a> { Data(&'a str), Name(&'static str) }
    transitions {
        Shut + Name => defer,
        Shut + Data(text) if !text.is_empty() => Open(""),
        Open + Name(name) => Open(name),
        _ + Data => Shut,
    }
}

#[test]
fn owned_event_of_a_foreign_enum_that_borrows_can_be_deferred() {
    let mut inbox = Inbox::new().unwrap();
    assert_eq!(inbox.send(Packet::Name("Ada")), Ok(Outcome::Deferred));
    inbox.send(Packet::Data(&String::from("hello"))).unwrap();
    assert_eq!(inbox.state(), &InboxState::Open("Ada"));
}

#[test]
fn payloads_may_differ_only_by_their_lifetime() {
    state_machine! {
        machine Chat;
        states { Quiet, Loud }
        events<'a> { Line(&'a str), Name(&'static str) }
        transitions { Quiet + _ => Loud, Loud + _ => Quiet }
    }
    let line = String::from("hi");
    assert_ne!(ChatEvent::Line(&line).clone(), ChatEvent::Name("hi"));
}

#[test]
fn each_deferred_event_gets_as_many_rounds_as_one_that_is_sent() {
    state_machine! {
        machine Press;
        defer 256;
        states { Off, Ready, Load, Stamp, Cool, Eject }
        events { Job, Power }
        transitions {
            Off + Job => defer,
            Off + Power => Ready,
            Ready + Job => Load,
            Load + always => Stamp,
            Stamp + always => Cool,
            Cool + always => Eject,
            Eject + always => Ready,
            Ready + Power => Off,
            _ + _ => ignore,
        }
    }
    let mut press = Press::new();
    for _ in 0..256 {
        assert_eq!(press.send(PressEvent::Job), Outcome::Deferred);
    }
    assert_ne!(press.send(PressEvent::Power), Outcome::CutOff);
    assert_eq!(press.id(), PressId::Ready);
}

#[test]
fn deferred_event_that_fails_does_not_use_up_the_others() {
    state_machine! {
        machine Worker;
        context done: Vec<u8>;
        error u8;
        states { Away, Here }
        events { Job(u8), Arrive, internal Work(u8) }
        transitions {
            Away + Job => defer,
            Away + Arrive => Here,
            Here + Job(job) => stay then Work(job),
            Away + Work => ignore,
            Here + Work(job) => stay try if job % 2 == 0 { Err(job)? } do done.push(job),
            Here + Arrive => Away,
        }
    }
    let done = &mut Vec::new();
    let mut worker = Worker::new(done).unwrap();
    for job in [2, 1, 4, 3] {
        assert_eq!(
            worker.send(WorkerEvent::Job(job), done),
            Ok(Outcome::Deferred)
        );
    }
    assert_eq!(worker.send(WorkerEvent::Arrive, done), Err(2));
    assert_eq!(done, &[1, 3]);
}
