//! Guards that bind names, or declare items.

use std::sync::{Mutex, MutexGuard};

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
fn payload_that_is_bound_and_not_read_lasts_through_the_action() {
    static DOOR: Mutex<()> = Mutex::new(());
    state_machine! {
        #[allow(state_machine::dead_end)]
        machine Gate;
        context was_locked: bool;
        states { parallel On { group Bar { Down }, group Lamp { Lit } } }
        events { Knock(MutexGuard<'static, ()>) }
        transitions { Down + Knock(_lock) => stay do *was_locked = DOOR.try_lock().is_err(), _ + _ => ignore }
    }
    let was_locked = &mut false;
    Gate::new(was_locked).send(GateEvent::Knock(DOOR.lock().unwrap()), was_locked);
    assert!(*was_locked);
}

#[test]
fn payload_may_be_ref_mut_after_an_if_let() {
    state_machine! {
        machine Echo;
        context said: String;
        states { final On }
        events { Say(String) }
        transitions {
            On + Say(ref mut words) if let Some(last) = words.chars().last() => stay do { words.push(last); said.clone_from(words) },
        }
    }
    let said = &mut String::new();
    Echo::new(said).send(EchoEvent::Say("no".into()), said);
    assert_eq!(said, "noo");
}
