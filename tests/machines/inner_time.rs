//! Inner machines that share a context agree on when things happen.

use state_machine::{Ask, Drive, Outcome, state_machine};

use crate::ms;

state_machine! {
    machine Fuse;
    context is_lit: bool;
    states { Cold, Lit }
    transitions { Cold + after(5ms) => Lit do *is_lit = true, Lit + after(1s) => Cold }
}

state_machine! {
    machine Bomb;
    context is_lit: bool;
    states { Waiting, Hissing, final Gone }
    transitions { Waiting + always if *is_lit => Hissing, Hissing + after(3ms) => Gone }
}

macro_rules! trap {
    ($name:ident, $($regions:tt)*) => {
        state_machine! {
            machine $name;
            context is_lit: bool;
            states { parallel Set { $($regions)* } }
            transitions { Charge + done => Smoke, Smoke + after(10ms) => Clear, Clear + after(1s) => Charge }
        }
    };
}

trap!(FuseFirst, group Cord { machine Light(Fuse) }, group Box { machine Charge(Bomb), Smoke, Clear });
trap!(BombFirst, group Box { machine Charge(Bomb), Smoke, Clear }, group Cord { machine Light(Fuse) });

fn after_each_cut<M: Drive<bool> + Ask>(total: u64) -> Vec<M> {
    let cut_at = |first| {
        let is_lit = &mut false;
        let mut machine = M::unstarted();
        machine.update_observed(ms(first), is_lit, |_, _| {});
        machine.update_observed(ms(total - first), is_lit, |_, _| {});
        machine
    };
    (0..=total).map(cut_at).collect()
}

#[test]
fn signal_through_the_context_is_seen_at_the_instant_whichever_machine_is_first() {
    for trap in after_each_cut::<FuseFirst>(12) {
        assert!(trap.is_in(FuseFirstId::Smoke));
        assert_eq!(trap.next_deadline(), Some(ms(6)));
    }
    for trap in after_each_cut::<BombFirst>(12) {
        assert!(trap.is_in(BombFirstId::Smoke));
        assert_eq!(trap.next_deadline(), Some(ms(6)));
    }
}

#[test]
fn signal_at_the_very_end_of_an_update_is_seen_within_it() {
    for trap in after_each_cut::<BombFirst>(5) {
        assert_eq!(trap.next_deadline(), Some(ms(3)));
    }
}

#[test]
fn inner_machine_sees_what_an_outer_rule_does_at_that_instant() {
    state_machine! {
        machine Timer;
        context is_lit: bool;
        states { machine Armed(Bomb) with is_lit, final Gone }
        transitions { Armed + after(5ms) => stay do *is_lit = true, Armed + done => Gone }
    }
    for timer in after_each_cut::<Timer>(7) {
        assert_eq!(timer.next_deadline(), Some(ms(1)));
    }
}

#[test]
fn machines_that_wake_each_other_without_end_are_cut_off() {
    state_machine! {
        machine Player<const SIDE: bool>;
        context ball: bool;
        states { Waiting, Hitting }
        transitions {
            Waiting + always if *ball == SIDE => Hitting do *ball = !SIDE,
            Hitting + always => Waiting,
        }
    }
    state_machine! {
        #[allow(state_machine::dead_end)]
        machine Rally;
        context ball: bool;
        states { parallel Court { group A { machine Near(Player<true>) }, group B { machine Far(Player<false>) } } }
    }
    let ball = &mut false;
    assert_eq!(Rally::new(ball).update(ms(1), ball), Outcome::CutOff);
}

#[test]
fn update_hooks_of_all_inner_machines_run_before_any_guard() {
    state_machine! {
        machine Hare;
        context metres: [u128; 2];
        states { Running, final Ahead }
        transitions { Running + always if metres[0] > metres[1] => Ahead }
        hooks { update(dt) Running => metres[0] += dt.as_millis() }
    }
    state_machine! {
        machine Hound;
        context metres: [u128; 2];
        states { Running }
        hooks { update(dt) Running => metres[1] += dt.as_millis() }
    }
    state_machine! {
        #[allow(state_machine::dead_end)]
        machine Race;
        context metres: [u128; 2];
        states { parallel On { group A { machine Front(Hare) }, group B { machine Back(Hound) } } }
    }
    let metres = &mut [0; 2];
    assert_eq!(Race::new(metres).update(ms(10), metres), Outcome::Ignored);
    assert_eq!(*metres, [10, 10]);
}

#[test]
fn inner_machine_is_at_rest_after_a_set_before_the_outer_one_forwards() {
    state_machine! {
        #[allow(state_machine::unreachable_state)]
        machine Kettle;
        vars { is_hot: bool = false }
        states { Heating, Ready, final Poured, final Spilt }
        events { Pour }
        transitions {
            Heating + always if is_hot => Ready,
            Heating + Pour if is_hot => Spilt,
            Heating + Pour => Poured,
            Ready + Pour => Poured,
        }
        hooks { update Heating => set is_hot = true }
        verify { never Spilt }
    }
    state_machine! {
        #[allow(state_machine::dead_end)]
        machine Kitchen;
        states { machine Tea(Kettle) }
        events { Thirst }
        transitions { Tea + Thirst => forward KettleEvent::Pour }
        hooks { update Tea => then Thirst }
    }
    let mut kitchen = Kitchen::new();
    kitchen.update(ms(1));
    let KitchenState::Tea(kettle) = kitchen.state();
    assert_eq!(kettle.id(), KettleId::Poured);
}
