//! Guards that bind names, or declare items.

use core::sync::atomic::{AtomicU32, Ordering};

use state_machine::{Ask, Outcome, state_machine};

#[test]
fn if_let_names_may_borrow_an_owned_payload() {
    state_machine! {
        #[allow(state_machine::dead_end)]
        machine Reader;
        context heads: Vec<String>;
        states { Reading }
        events { Words(Vec<String>, u8) }
        transitions {
            Reading + Words(words, times) if let Some(head) = words.first() => stay do heads.push(head.repeat(times.into())),
            Reading + Words(words, _) => stay do heads.extend(words),
        }
    }
    let heads = &mut Vec::new();
    Reader::new(heads).send(
        ReaderEvent::Words(vec!["ho".into(), "hum".into()], 2),
        heads,
    );
    assert_eq!(heads, &["hoho"]);
}

#[test]
fn if_let_names_may_borrow_an_owned_payload_among_regions() {
    state_machine! {
        #[allow(state_machine::dead_end)]
        machine Reader;
        context heads: Vec<String>;
        states { parallel On { group Eyes { Reading }, group Ears { Deaf } } }
        events { Words(Vec<String>) }
        transitions {
            Reading + Words(words) if let Some(head) = words.first() => stay do heads.push(head.clone()),
            _ + _ => ignore,
        }
    }
    let heads = &mut Vec::new();
    Reader::new(heads).send(ReaderEvent::Words(vec!["ho".into(), "hum".into()]), heads);
    assert_eq!(heads, &["ho"]);
}

#[test]
#[allow(non_local_definitions, reason = "that is what is tested")]
fn guard_may_hold_an_impl() {
    struct Key(u8);
    state_machine! {
        machine Door;
        states { Shut, Open }
        events { Turn(Key) }
        transitions {
            Shut + Turn(key) if { impl Key { fn fits(&self) -> bool { self.0 == 7 } } key.fits() } => Open do assert_eq!(key.0, 7),
            Open if { impl Key { const LOCKS: bool = true; } Key::LOCKS } => Shut,
            _ + _ => ignore,
        }
    }
    let mut door = Door::new();
    assert!(door.can_send(&DoorEvent::Turn(Key(7)), &mut ()));
    assert_eq!(door.send(DoorEvent::Turn(Key(1))), Outcome::Ignored);
    door.send(DoorEvent::Turn(Key(7)));
    assert_eq!(door.id(), DoorId::Open);
    assert!(door.change_state(DoorId::Shut).is_ok());
}

#[test]
fn static_in_a_guard_is_the_same_for_asking_and_sending() {
    state_machine! {
        #[allow(state_machine::dead_end)]
        machine Gate;
        states { parallel On { group Bar { Down, Up }, group Lamp { Lit } } }
        events { Knock }
        transitions {
            Down + Knock if { static KNOCKS: AtomicU32 = AtomicU32::new(0); KNOCKS.fetch_add(1, Ordering::Relaxed) == 1 } => Up,
            Up + after(1s) => Down,
            _ + _ => ignore,
        }
    }
    let mut gate = Gate::new();
    assert!(!gate.can_send(&GateEvent::Knock, &mut ()));
    gate.send(GateEvent::Knock);
    assert!(gate.is_in(GateId::Up));
}
