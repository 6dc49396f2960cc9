//! `vars`, `set` and `vars()`.

use state_machine::{Outcome, state_machine};

use crate::{Log, ms};

state_machine! {
    #[allow(state_machine::dead_end)]
    machine Purse;
    vars { coins: u8 = 2 in 1..=200, debt: i8 = 0 in -5..5, is_rich: bool = false }
    states { Open }
    events { Earn(u128), Pay(i128), Swap, Judge }
    transitions {
        Open + Earn(sum) => stay set coins += sum,
        Open + Pay(sum)  => stay set coins -= sum set debt -= sum,
        #[allow(state_machine::var_out_of_range)]
        Open + Swap      => stay set debt = coins - 3 set coins = debt + debt,
        Open + Judge     => stay set is_rich = coins + 100 > 299 && !is_rich,
    }
}

#[test]
fn set_clamps_whatever_the_operand() {
    let mut purse = Purse::new();
    for (event, right) in [
        (PurseEvent::Earn(255), (200, 0)),
        (PurseEvent::Earn(u128::MAX), (200, 0)),
        (PurseEvent::Pay(i128::MAX), (1, -5)),
        (PurseEvent::Pay(i128::MIN), (200, 4)),
        (PurseEvent::Pay(7), (193, -3)),
    ] {
        assert_eq!(purse.send(event), Outcome::Stayed);
        assert_eq!((purse.vars().coins, purse.vars().debt), right);
    }
}

#[test]
fn later_set_sees_the_clamped_result_of_an_earlier_one() {
    let mut purse = Purse::new();
    purse.send(PurseEvent::Earn(98));
    purse.send(PurseEvent::Swap);
    assert_eq!((purse.vars().coins, purse.vars().debt), (8, 4));
}

#[test]
fn sum_is_wider_than_the_variables_type() {
    let mut purse = Purse::new();
    purse.send(PurseEvent::Earn(198));
    purse.send(PurseEvent::Judge);
    assert!(purse.vars().is_rich);
    purse.send(PurseEvent::Judge);
    assert!(!purse.vars().is_rich);
}

#[test]
fn reset_and_from_state_give_the_first_values() {
    let mut purse = Purse::new();
    purse.send(PurseEvent::Pay(1));
    assert_ne!(purse, Purse::new());
    assert_eq!(purse.clone().vars(), purse.vars());
    assert_eq!(Purse::from_state(purse.state().clone()).vars().coins, 2);
    purse.reset();
    assert_eq!(purse, Purse::new());
}

#[test]
fn set_runs_after_exit_hooks_and_before_the_action() {
    state_machine! {
        machine Stairs;
        context log: Log;
        vars { step: u8 = 0 in 0..=9 }
        states { Low, High { seen: u8 }, final Top }
        events { Climb, internal Note(u8) }
        transitions {
            Low + Climb if step == 0 => High { seen: step } set step += 2
                do log.say(format!("do {step}")) then Note(step),
            High { seen } + Note(noted) => Top do log.say(format!("{seen} {noted} {step}")),
            _ + _ => ignore,
        }
        hooks {
            exit Low => set step += 1 do log.say(format!("exit {step}")),
            enter High { seen } => set step += *seen do log.say(format!("enter {step}")),
        }
    }
    let log = &mut Log::default();
    Stairs::new(log).send(StairsEvent::Climb, log);
    assert_eq!(log.take(), ["exit 1", "do 3", "enter 6", "3 3 6"]);
}

#[test]
fn guards_of_one_round_see_the_values_from_before_it() {
    state_machine! {
        machine Doors;
        vars { keys: i8 = 1 in -1..=1 }
        states { parallel Both { group Left { Shut, Open }, group Right { Barred, Clear } } }
        events { Unlock, Lock }
        transitions {
            Shut + Unlock if keys > 0   => Open set keys -= 1,
            Barred + Unlock if keys > 0 => Clear set keys -= 1,
            Both + Lock                 => reenter Both set keys = 1,
            _ + _                       => ignore,
        }
        verify { never Open & Barred, never keys == 0, never !Shut & keys >= 0 }
    }
    let mut doors = Doors::new();
    doors.send(DoorsEvent::Unlock);
    assert!(doors.is_in(DoorsId::Open) && doors.is_in(DoorsId::Clear));
    assert_eq!(doors.vars().keys, -1);
}

#[test]
fn set_that_stays_wakes_an_always_rule() {
    state_machine! {
        machine Oven;
        vars { heat: u8 = 0 in 0..=3 }
        states { Cold, final Hot }
        transitions { Cold + always if heat == 3 => Hot }
        hooks { update Cold => set heat += 1 }
    }
    let mut oven = Oven::new();
    let finished = [(); 3].map(|()| {
        oven.update(ms(1));
        oven.is_finished()
    });
    assert_eq!(finished, [false, false, true]);
}

#[test]
fn delay_and_refused_change_read_variables() {
    state_machine! {
        machine Retry;
        vars { tries: u64 = 1 in 1..=3 }
        states { Wait, final Quit }
        transitions {
            Wait + after(ms(100 * tries)) if tries < 3 => Wait set tries += 1,
            Wait if tries == 3 => Quit set tries = 1,
        }
    }
    let mut retry = Retry::new();
    retry.update(ms(299));
    assert!(retry.change_state(RetryId::Quit).is_err());
    assert_eq!(retry.vars().tries, 2);
    retry.update(ms(1));
    retry.change_state(RetryId::Quit).unwrap();
    assert_eq!(retry.vars().tries, 1);
}

#[test]
fn variable_may_have_a_name_that_generated_code_uses() {
    state_machine! {
        #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
        machine Names;
        vars {
            machine: u8 = 1 in 0..=9, queue: u8 = 1 in 0..=9, next: u8 = 1 in 0..=9,
            event: u8 = 1 in 0..=9, context: u8 = 1 in 0..=9, r#type: bool = true, set: u8 = 0 in 0..=9,
        }
        states { Before, final After(u8) }
        events { Go }
        transitions {
            Before + Go if r#type && machine == queue => After(set + next)
                set set = machine + queue + next + event + context set r#type = false then Go,
            _ + _ => ignore,
        }
    }
    let mut names = Names::new();
    names.send(NamesEvent::Go);
    assert_eq!(names.state(), &NamesState::After(6));
    assert!(!names.vars().r#type);
}

#[test]
fn set_and_vars_are_still_ordinary_names() {
    state_machine! {
        machine Bag;
        context set: Vec<u8>;
        states { Full }
        hooks { enter Full => set.push(1) }
    }
    struct BagVars;
    impl Bag {
        fn vars(&self) -> Option<BagVars> {
            self.is_started().then_some(BagVars)
        }
    }
    let mut set = Vec::new();
    assert!(Bag::new(&mut set).vars().is_some());
    assert_eq!(set, [1]);
}

#[test]
fn count_may_take_every_round_of_a_call() {
    state_machine! {
        machine Tank;
        vars { level: u16 = 0 in 0..=1023 }
        states { Idle, Filling }
        events { Fill }
        transitions {
            Idle + Fill                      => Filling set level = 0,
            Filling + always if level < 1023 => Filling set level += 1,
            Filling + always                 => Idle,
        }
        verify { never Filling }
    }
    let mut tank = Tank::new();
    tank.send(TankEvent::Fill);
    assert_eq!(tank.id(), TankId::Idle);
    assert_eq!(
        usize::from(tank.vars().level) + 1,
        state_machine::limits::ROUNDS_PER_STEP
    );
}

state_machine! {
    machine Trap;
    vars { is_sprung: bool = false }
    states { Set { is_armed: bool }, final Shut }
    initial Set { is_armed: true };
    events { internal Snap }
    transitions { Set + Snap => Shut }
    hooks { enter Set { is_armed: armed @ true } => set is_sprung = std::mem::take(armed) then Snap }
    verify { never Set & is_sprung }
}

#[test]
#[should_panic(expected = "no longer matches")]
fn hook_does_not_stop_quietly_when_its_set_undoes_its_pattern() {
    let _ = Trap::new();
}
