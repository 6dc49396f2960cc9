//! `move`, and the machine that a panic leaves behind.

use std::panic::{AssertUnwindSafe, catch_unwind};

use state_machine::{Ask, state_machine};

use crate::ms;

fn upgrade(socket: String) -> String {
    assert!(socket != "broken");
    socket
}

state_machine! {
    machine Link;
    fallback Closed;
    states {
        group Up {
            retries: u8 = 3,
            group Open { sent: u32 = 0, Plain { socket: String }, Secure { socket: String } },
            group Off { wait: u8 = 7, Closed },
        },
    }
    initial Closed;
    events { Accept(String), Upgrade, Trust }
    transitions {
        Closed + Accept(socket)    => Plain { socket } do *retries -= 1,
        Plain { socket } + Upgrade => Secure { socket: upgrade(move socket) },
        Plain { socket } + Trust   => Secure { move socket },
        Open + after(2s)           => Closed,
        Off + after(3s)            => reenter Off,
        Up + after(10s)            => reenter Closed,
        _ + _                      => ignore,
    }
}

#[test]
fn move_can_be_the_shorthand_of_a_field() {
    let mut link = Link::new();
    link.send(LinkEvent::Accept("a".into()));
    link.send(LinkEvent::Trust);
    assert_eq!(link.state(), &LinkState::Secure { socket: "a".into() });
}

#[test]
fn fallback_has_the_data_and_timers_of_its_own_groups() {
    let mut link = Link::new();
    link.send(LinkEvent::Accept("broken".into()));
    link.update(ms(1000));

    assert!(catch_unwind(AssertUnwindSafe(|| link.send(LinkEvent::Upgrade))).is_err());
    assert_eq!(link.state(), &LinkState::Closed);
    assert_eq!(link.open_data(), None);
    assert_eq!(link.off_data(), Some(&LinkOffData { wait: 7 }));
    assert_eq!(link.up_data(), Some(&LinkUpData { retries: 2 }));
    assert_eq!(link.next_deadline(), Some(ms(3000)));

    // `Up` was never left, so its timer has gone on.
    link.update(ms(8999));
    assert_eq!(link.up_data(), Some(&LinkUpData { retries: 2 }));
    assert_eq!(link.next_deadline(), Some(ms(1)));
}

#[test]
fn moved_field_may_have_the_name_of_a_generated_local() {
    state_machine! {
        machine Belt;
        fallback Empty;
        states { Empty, In { next: String, machine: String }, Out { next: String, machine: String } }
        events { Load, Step }
        transitions {
            Empty + Load => In { next: "a".into(), machine: "b".into() },
            In { next, machine } + Step => Out { move next, move machine },
            Out + Step => Empty,
            _ + _ => ignore,
        }
    }
    let mut belt = Belt::new();
    belt.send(BeltEvent::Load);
    belt.send(BeltEvent::Step);
    assert!(
        matches!(belt.state(), BeltState::Out { next, machine } if next == "a" && machine == "b")
    );
}

#[test]
fn fallback_begins_if_another_region_panics_after_the_move() {
    state_machine! {
        #[allow(state_machine::dead_end)]
        machine Modem;
        fallback Closed;
        states {
            parallel On {
                group Line { group Open { sent: u8 = 0, Plain(String), Secure(String) }, Closed },
                group Lamp { Lit },
            },
        }
        initial Plain(String::new());
        events { Upgrade }
        transitions {
            Plain(socket) + Upgrade => Secure(move socket),
            Lit + Upgrade           => stay do upgrade("broken".into()),
            Open + after(1s)        => Closed,
            Closed + after(7s)      => Plain(String::new()),
            _ + _                   => ignore,
        }
    }
    let mut modem = Modem::new();
    modem.update(ms(400));
    assert!(catch_unwind(AssertUnwindSafe(|| modem.send(ModemEvent::Upgrade))).is_err());
    assert!(modem.is_in(ModemId::Closed));
    assert_eq!(modem.open_data(), None);
    assert_eq!(modem.next_deadline(), Some(ms(7000)));
}
