//! States that hold a machine.

use state_machine::{Ask, Drive, Machine, Outcome, state_machine};

use crate::{Log, ms};

state_machine! {
    machine Combat;
    context log: Log;
    vars { swings: u8 = 0 in 0..=9 }
    states { Idle, Swing, final Won }
    events { Near, Taunt, Flee }
    transitions {
        Idle + Near if swings < 9 => Swing,
        Swing + after(300ms) => Won,
        Swing + Near => defer,
        _ + Flee => reject,
        Idle + Taunt => stay,
        _ + _ => ignore,
    }
    hooks {
        enter Idle => log.say("guard up"),
        #[allow(state_machine::var_out_of_range)]
        enter Swing => set swings += 1 do log.say("hitbox on"),
        exit Swing => log.say("hitbox off"),
    }
}

state_machine! {
    machine Grunt;
    context log: Log;
    states { Idle, group Playing { machine Fight(Combat), Rest }, Hurt, Paused }
    events { See, Near, Flee, Hit, Pause, Back }
    transitions {
        Idle + See => Fight,
        Fight + Hit => Hurt,
        Fight + Near => forward CombatEvent::Near,
        Fight + Flee => forward CombatEvent::Flee,
        Fight + done => Rest,
        Rest + after(100ms) => Idle,
        Playing + Pause => Paused,
        Paused + Pause => resume Playing,
        Paused + Back => deep history Playing,
        Hurt + after(1s) => Idle,
        Idle => Fight,
        _ + _ => ignore,
    }
    hooks {
        enter Fight => log.say("enter Fight"),
        exit Fight => log.say("exit Fight"),
    }
}

fn swinging(log: &mut Log) -> Grunt {
    let mut grunt = Grunt::new(log);
    grunt.send(GruntEvent::See, log);
    grunt.send(GruntEvent::Near, log);
    log.take();
    grunt
}

fn combat(grunt: &Grunt) -> &Combat {
    match grunt.state() {
        GruntState::Fight(combat) => combat,
        other => panic!("in {other:?}"),
    }
}

#[test]
fn inner_machine_starts_after_the_entry_hooks() {
    let log = &mut Log::default();
    Grunt::new(log).send(GruntEvent::See, log);
    assert_eq!(log.take(), ["enter Fight", "guard up"]);

    Grunt::new(log).change_state(GruntId::Fight, log).unwrap();
    assert_eq!(log.take(), ["enter Fight", "guard up"]);
}

#[test]
fn inner_exit_hooks_run_first_however_the_state_is_left() {
    let log = &mut Log::default();
    swinging(log).send(GruntEvent::Hit, log);
    assert_eq!(log.take(), ["hitbox off", "exit Fight"]);

    swinging(log).reset(log);
    assert_eq!(log.take(), ["hitbox off", "exit Fight"]);
}

#[test]
fn done_comes_at_the_instant_however_time_is_cut() {
    let log = &mut Log::default();
    for frame in [1, 7, 50, 350] {
        let mut grunt = swinging(log);
        for _ in 0..350 / frame {
            grunt.update(ms(frame), log);
        }
        assert_eq!(grunt.id(), GruntId::Rest);
        assert_eq!(grunt.next_deadline(), Some(ms(50)));
    }
}

#[test]
fn forward_gives_the_inner_outcome() {
    let log = &mut Log::default();
    let mut grunt = Grunt::new(log);
    grunt.send(GruntEvent::See, log);
    assert_eq!(grunt.send(GruntEvent::Flee, log), Outcome::Rejected);
    assert_eq!(grunt.send(GruntEvent::Near, log), Outcome::Stayed);
    assert_eq!(grunt.send(GruntEvent::Near, log), Outcome::Deferred);
    assert_eq!(grunt.next_deadline(), Some(ms(300)));
}

#[test]
fn resume_carries_the_inner_machine_on() {
    let log = &mut Log::default();
    let mut grunt = swinging(log);
    grunt.update(ms(200), log);
    let before = grunt.clone();
    grunt.send(GruntEvent::Pause, log);
    grunt.update(ms(5000), log);
    grunt.send(GruntEvent::Pause, log);

    assert_eq!(
        log.take(),
        ["hitbox off", "exit Fight", "enter Fight", "hitbox on"]
    );
    assert_eq!(combat(&grunt), combat(&before));
    assert_eq!(combat(&grunt).vars().swings, 1);
    assert_eq!(grunt.next_deadline(), Some(ms(100)));
}

#[test]
fn history_starts_it_afresh() {
    let log = &mut Log::default();
    let mut grunt = swinging(log);
    grunt.send(GruntEvent::Pause, log);
    grunt.send(GruntEvent::Back, log);
    assert_eq!(combat(&grunt).id(), CombatId::Idle);
}

#[test]
fn chart_goes_inside() {
    let fight = Grunt::CHART.states().find(|state| state.name() == "Fight");
    assert_eq!(Grunt::CHART.inner(fight.unwrap()).unwrap().name(), "Combat");
}

state_machine! {
    machine Blink;
    states { Lit, final Dark }
    transitions { Lit + after(10ms) => Dark }
}

struct Body {
    arm: Log,
    is_ready: bool,
}

impl From<TwoArmsEvent> for CombatEvent {
    fn from(_: TwoArmsEvent) -> Self {
        Self::Near
    }
}

state_machine! {
    machine TwoArms;
    context body: Body;
    states {
        parallel Both {
            group Left { machine Arm(Combat) with body.arm, final Tired },
            group Eyes { machine Eye(Blink) with (), final Shut },
        },
        final Asleep,
    }
    events { Poke(String), Wake }
    transitions {
        Arm + Poke(who) if !who.is_empty() => forward,
        Arm + done => Tired,
        Eye + done if body.is_ready => Shut,
        Eye + Wake => Eye,
        Both + done => Asleep,
        _ + _ => ignore,
    }
}

#[test]
fn done_that_a_guard_turns_down_is_spent() {
    let body = &mut Body {
        arm: Log::default(),
        is_ready: false,
    };
    let mut both = TwoArms::new(body);
    both.send(TwoArmsEvent::Poke("hero".into()), body);
    assert_eq!(body.arm.take(), ["guard up", "hitbox on"]);
    both.update(ms(300), body);
    body.is_ready = true;
    both.update(ms(300), body);
    assert_eq!(
        both.active().collect::<Vec<_>>(),
        [TwoArmsId::Tired, TwoArmsId::Eye]
    );

    both.send(TwoArmsEvent::Wake, body);
    both.update(ms(10), body);
    assert!(both.is_finished());
}

trait Brain: Machine {}
impl Brain for Combat {}

state_machine! {
    machine Enemy<B: Brain<Event = CombatEvent>>;
    context log: Log;
    states { machine Think(B), final Dead }
    events { Near }
    transitions { Think + Near => forward CombatEvent::Near, Think + done => Dead }
}

state_machine! {
    machine Squad<B> where B: Drive<Log>;
    context body: Body;
    states { machine Lead(Enemy<Combat>) with body.arm, machine Follow(B) with body.arm }
    transitions { Lead + done => Follow, Follow + done => Lead, Lead => Follow }
}

#[test]
fn generic_machine_holds_its_parameter() {
    let log = &mut Log::default();
    let mut enemy = Enemy::<Combat>::new(log);
    enemy.send(EnemyEvent::Near, log);
    enemy.update(ms(300), log);
    assert!(enemy.is_finished());

    let body = &mut Body {
        arm: Log::default(),
        is_ready: false,
    };
    let mut squad = Squad::<Combat>::new(body);
    squad.at::<squad::Lead>().unwrap().to_follow(body);
    assert_eq!(body.arm.take(), ["guard up", "guard up"]);
}

state_machine! {
    machine Mortal;
    context log: Log;
    states { parallel Alive { machine Fight(Combat), Body }, final Dead }
    events { Hit }
    transitions { Fight + Hit => forward CombatEvent::Near, Body + Hit => Dead }
}

#[test]
fn nothing_is_forwarded_to_a_machine_that_the_same_round_stops() {
    let log = &mut Log::default();
    Mortal::new(log).send(MortalEvent::Hit, log);
    assert_eq!(log.take(), ["guard up"]);
}

#[test]
fn inner_try_that_failed_is_not_run_again_in_the_same_call() {
    state_machine! {
        machine Dial;
        context tries: u32;
        error u32;
        states { Down, final Up }
        transitions { Down + always => Up try { *tries += 1; Err(*tries)? } }
    }
    state_machine! {
        machine Modem;
        context tries: u32;
        error u32;
        states { parallel On { machine One(Dial), machine Two(Dial) } }
        transitions { On + after(2ms) => stay }
    }
    let tries = &mut 0;
    assert_eq!(Modem::unstarted().update(ms(5), tries), Err(1));
    assert_eq!(*tries, 2);
}

#[test]
fn claim_may_count_on_an_inner_machine_that_finishes_by_itself_or_is_sent_events() {
    state_machine! {
        machine Wait;
        states { Short, Long, final Over }
        events { Go }
        transitions { Short + after(1s) => stay then Go, Short + Go => Long, Long + after(1s) => Over, _ + _ => ignore }
    }
    state_machine! {
        machine Duel;
        context log: Log;
        states { machine Bow(Wait) with (), machine Fight(Combat), final Won }
        events { Near }
        transitions { Bow + done => Fight, Fight + Near => forward CombatEvent::Near, Fight + done => Won, _ + _ => ignore }
        verify { always reachable Won }
    }
    let log = &mut Log::default();
    let mut duel = Duel::new(log);
    duel.update(ms(2000), log);
    duel.send(DuelEvent::Near, log);
    duel.update(ms(300), log);
    assert_eq!(duel.id(), DuelId::Won);
}

#[test]
fn claim_that_holds_without_done_asks_nothing_of_the_inner_machine() {
    state_machine! {
        machine Watch;
        context log: Log;
        states { Idle, machine Fight(Combat) }
        events { Toggle }
        transitions { Idle + Toggle => Fight, Fight + Toggle => Idle, Fight + done => Idle }
        verify { always reachable Idle }
    }
    let log = &mut Log::default();
    let mut watch = Watch::new(log);
    watch.send(WatchEvent::Toggle, log);
    watch.send(WatchEvent::Toggle, log);
    assert_eq!(watch.id(), WatchId::Idle);
}
