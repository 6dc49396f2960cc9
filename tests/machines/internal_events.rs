//! Events that only `then` raises.

use state_machine::state_machine;

use crate::{Log, ms};

#[test]
fn internal_and_public_events_share_one_queue() {
    state_machine! {
        #[allow(state_machine::dead_end)]
        machine Relay;
        context log: Log;
        states { On }
        events { internal First(String), Go, internal Third { number: u8 }, Second }
        transitions {
            On + Go               => stay then First("one".into()) then Second then Third { number: 3 },
            On + First(word)      => stay do log.say(word),
            On + Second           => stay do log.say("two"),
            On + Third { number } => stay do log.say(number.to_string()),
        }
    }
    let log = &mut Log::default();
    // This only compiles if the public enum has no other variants.
    let (RelayEvent::Go | RelayEvent::Second) = RelayEvent::Go;
    Relay::new(log).send(RelayEvent::Go, log);
    assert_eq!(log.take(), ["one", "two", "3"]);
}

#[test]
fn proof_knows_that_no_caller_sends_an_internal_event() {
    state_machine! {
        machine Vault;
        states { Locked, Checked, final Open }
        events { Code, internal Release }
        transitions { Locked + Code => Checked, _ + Release => Open, Checked + Code => stay then Release }
        verify { Open only after Checked }
    }
    let mut vault = Vault::new();
    vault.send(VaultEvent::Code);
    vault.send(VaultEvent::Code);
    assert!(vault.is_finished());
}

#[test]
fn every_event_may_be_internal_and_a_wildcard_matches_it() {
    state_machine! {
        machine Bell;
        states { Still, Swing, final Rung }
        events { internal Strike }
        transitions { Still + after(1s) => Swing then Strike, Swing + _ => Rung, _ + Strike => ignore }
    }
    let mut bell = Bell::new();
    bell.update(ms(1000));
    assert!(bell.is_finished());
}

#[test]
fn two_regions_share_an_internal_payload() {
    state_machine! {
        machine Crowd;
        context log: Log;
        states { parallel Both { Left, Right } }
        events { Shout, internal Echo(String) }
        transitions {
            Both + Shout       => stay then Echo("hey".into()),
            Left + Echo(word)  => stay do log.say(word),
            Right + Echo(word) => stay do log.say(word + "!"),
        }
    }
    let log = &mut Log::default();
    Crowd::new(log).send(CrowdEvent::Shout, log);
    assert_eq!(log.take(), ["hey", "hey!"]);
}

#[test]
fn public_machine_may_raise_a_private_type() {
    mod inside {
        struct Secret(u8);
        state_machine::state_machine! {
            pub machine Safe;
            states { Shut, final Open(u8) }
            events { Turn, internal Click(Secret) }
            transitions { Shut + Turn => stay then Click(Secret(7)), Shut + Click(secret) => Open(secret.0) }
        }
    }
    let mut safe = inside::Safe::new();
    safe.send(inside::SafeEvent::Turn);
    assert_eq!(safe.state(), &inside::SafeState::Open(7));
}
