//! `Drive::watched` and `Controller::add_watcher`.

use std::sync::mpsc;
use std::time::Duration;

use state_machine::chart::Rule;
use state_machine::{Controller, Drive, StateChange, StateId, state_machine};

state_machine! {
    machine Boss;
    states {
        One,
        parallel Two { group Voice { Quiet, Roar }, group Feet { Stand, Stomp } },
        Pause,
    }
    events { Enrage, Step, Poke, Wait, internal Calm }
    transitions {
        One + Enrage     => Roar & Stomp,
        Roar + Step      => Quiet,
        Stomp + Step     => Stand,
        Roar + after(1s) => Roar then Calm,
        Roar + Calm      => Quiet,
        Two + Poke       => stay,
        Two + Wait       => Pause,
        Pause + Wait     => deep history Two,
        Two              => One,
        _ + _            => ignore,
    }
}

/// `+State` or `-State`, and the position of the rule.
fn noted<Id: StateId>(change: StateChange<Id>) -> String {
    let sign = if change.entered { '+' } else { '-' };
    let rule = change.rule.map(Rule::index).map(|index| index.to_string());
    format!("{sign}{}{}", change.state.name(), rule.unwrap_or_default())
}

fn sent<M: Drive>(machine: &mut M, event: M::Event) -> String {
    let mut seen = Vec::new();
    machine
        .watched(&mut (), |change| seen.push(noted(change)))
        .send(event);
    seen.join(" ")
}

fn enraged() -> Boss {
    let mut boss = Boss::new();
    boss.send(BossEvent::Enrage);
    boss
}

#[test]
fn rule_with_two_targets_reports_both() {
    assert_eq!(
        sent(&mut Boss::new(), BossEvent::Enrage),
        "-One0 +Two0 +Voice0 +Roar0 +Feet0 +Stomp0"
    );
}

#[test]
fn round_reports_all_exits_before_any_entry() {
    assert_eq!(
        sent(&mut enraged(), BossEvent::Step),
        "-Stomp2 -Roar1 +Quiet1 +Stand2"
    );
}

#[test]
fn stay_and_ignore_report_nothing() {
    assert_eq!(sent(&mut enraged(), BossEvent::Poke), "");
    assert_eq!(sent(&mut enraged(), BossEvent::Enrage), "");
}

#[test]
fn history_reports_the_states_that_it_restores() {
    let mut boss = enraged();
    assert_eq!(
        sent(&mut boss, BossEvent::Wait),
        "-Stomp6 -Feet6 -Roar6 -Voice6 -Two6 +Pause6"
    );
    assert_eq!(
        sent(&mut boss, BossEvent::Wait),
        "-Pause7 +Two7 +Voice7 +Roar7 +Feet7 +Stomp7"
    );
}

#[test]
fn timer_reports_a_re_entry_and_what_it_raises() {
    let mut seen = Vec::new();
    enraged()
        .watched(&mut (), |change| seen.push(noted(change)))
        .update(Duration::from_secs(1));
    assert_eq!(seen, ["-Roar3", "+Roar3", "-Roar4", "+Quiet4"]);
}

#[test]
fn change_has_a_rule_and_reset_has_none() {
    let mut seen = Vec::new();
    let mut boss = enraged();
    let mut note = |change| seen.push(noted(change));
    boss.watched(&mut (), &mut note)
        .change_state_by_id(BossId::Pause)
        .unwrap_err();
    boss.watched(&mut (), &mut note)
        .change_state(BossState::One)
        .unwrap();
    boss.watched(&mut (), &mut note).reset();
    assert_eq!(
        seen.join(" "),
        "-Stomp8 -Feet8 -Roar8 -Voice8 -Two8 +One8 -One +One"
    );
}

#[test]
fn rules_that_do_the_same_are_told_apart() {
    state_machine! {
        machine Ring;
        states { Home, group Away { Near, Far } }
        events { Out, Back }
        transitions { Home + Out => Away, Near + Out => Far, Near + Back => Home, _ + Back => Home, _ + _ => ignore }
    }
    let mut ring = Ring::new();
    let seen = [
        RingEvent::Out,
        RingEvent::Back,
        RingEvent::Out,
        RingEvent::Out,
        RingEvent::Back,
    ]
    .map(|event| sent(&mut ring, event));
    let out = "-Home0 +Away0 +Near0";
    assert_eq!(
        seen,
        [
            out,
            "-Near2 -Away2 +Home2",
            out,
            "-Near1 +Far1",
            "-Far3 -Away3 +Home3"
        ]
    );
}

#[test]
fn first_call_reports_the_start_too() {
    state_machine! {
        machine Boot;
        states { Cold, Warm, final Off }
        events { Stop }
        transitions { Cold + always => Warm, Warm + Stop => Off }
    }
    assert_eq!(
        sent(&mut Boot::unstarted(), BootEvent::Stop),
        "+Cold -Cold0 +Warm0 -Warm1 +Off1"
    );
}

#[test]
fn controller_tells_a_watcher_until_it_is_removed() {
    let (sender, seen) = mpsc::channel();
    let mut boss = Controller::new(Boss::new());
    let watcher = boss.add_watcher(move |change| sender.send(noted(change)).unwrap());
    boss.send(BossEvent::Enrage);
    boss.update(Duration::from_secs(1));
    assert!(boss.remove_listener(watcher));
    boss.send(BossEvent::Wait);
    assert_eq!(
        seen.try_iter().collect::<Vec<_>>().join(" "),
        "-One0 +Two0 +Voice0 +Roar0 +Feet0 +Stomp0 -Roar3 +Roar3 -Roar4 +Quiet4"
    );
}
