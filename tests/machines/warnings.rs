//! Tables that come close to a warning and must not draw it. Those that do are in `tests/ui/warnings`.

use state_machine::state_machine;

#[test]
fn resets_region_is_quiet_if_every_region_is_named_or_meant() {
    state_machine! {
        #[deny(state_machine::resets_region)]
        machine Hero;
        states { parallel Body { group Legs { Stand, Crouch }, group Hands { Empty, Torch }, Head }, Menu }
        events { Duck, Ambush, Respawn, Rise, Pause }
        transitions {
            Legs + Duck    => Crouch,
            Body + Ambush  => Crouch & Torch,
            Body + Respawn => reenter Stand,
            _ + Rise       => Stand,
            Body + Pause   => Menu,
            Menu + Pause   => Crouch,
            _ + _          => ignore,
        }
    }
    let mut hero = Hero::new();
    for event in [HeroEvent::Ambush, HeroEvent::Rise, HeroEvent::Duck] {
        hero.send(event);
        assert!(hero.is_in(HeroId::Torch));
    }
}

#[test]
fn ignored_in_one_region_is_quiet_if_the_ignore_holds_or_is_local() {
    state_machine! {
        #[deny(state_machine::ignored_in_one_region)]
        machine Boss;
        states { parallel Fight { group Voice { Quiet, Roar }, group Feet { Stand, Stomp } }, final Dead }
        events { Hit, Step, Enrage }
        transitions {
            Fight + Enrage                => Roar & Stomp,
            Roar + Hit | Step             => ignore,
            Fight + Hit if !is_in!(Roar)  => Dead,
            Stomp + Step                  => Stand,
            Roar + after(1s)              => Quiet,
            _ + _                         => ignore,
        }
    }
    let mut boss = Boss::new();
    boss.send(BossEvent::Enrage);
    boss.send(BossEvent::Hit);
    assert!(!boss.is_finished());
}

#[test]
fn outrun_timer_is_quiet_if_the_longer_delay_can_pass() {
    state_machine! {
        #[deny(state_machine::outrun_timer)]
        machine Sentry;
        context sees_foe: bool;
        states { Look, Pace, Wait(bool), group Post { Stand, Sit }, group Watch { Scan, Doze }, Away }
        transitions {
            Look + after(1s) if *sees_foe => Away,
            Look + after(2s)              => Pace,
            Pace + after(1s)              => stay,
            Pace + after(2s)              => Wait(*sees_foe),
            Wait(true) + after(1s)        => Away,
            Wait + after(2s)              => Post,
            Post + after(1s)              => Stand,
            Stand + after(2s)             => Sit,
            Sit + after(1s)               => Watch,
            Watch + after(2s)             => Away,
            Scan + after(3s)              => Doze,
            Doze + after(1s)              => Look,
            Away + after(1s)              => resume Watch,
        }
    }
    let mut sentry = Sentry::new(&mut false);
    let dozes = (0..20).any(|_| {
        sentry.update(std::time::Duration::from_secs(1), &mut false);
        sentry.is_in(SentryId::Doze)
    });
    assert!(dozes);
}

#[test]
#[expect(non_upper_case_globals, reason = "so that it looks like a binding")]
fn outrun_timer_is_quiet_if_a_name_in_the_pattern_may_be_a_constant() {
    const full: u8 = 3;
    state_machine! {
        #[deny(state_machine::outrun_timer)]
        machine Bow;
        context power: u8;
        states { Draw(u8), final Loose, final Slack }
        initial Draw(1);
        transitions {
            Draw(full) + after(1s) => Loose do *power = full,
            Draw + after(2s)       => Slack,
        }
    }
    let power = &mut 0;
    let mut bow = Bow::new(power);
    bow.update(std::time::Duration::from_secs(2), power);
    assert_eq!(bow.id(), BowId::Slack);
}

#[test]
fn spent_timer_is_quiet_if_some_way_out_remains() {
    state_machine! {
        #[deny(state_machine::spent_timer)]
        machine Archer;
        context sees_foe: bool;
        vars { arrows: u8 = 2 in 0..=2 }
        states { Aim, Nock, Draw(bool), Shoot, group Rest { Sit }, Look }
        events { Wake }
        transitions {
            Aim + after(1s) if *sees_foe     => Nock,
            Aim + after(1s)                  => Aim,
            Nock + after(1s) if arrows > 0   => Draw(*sees_foe) set arrows -= 1,
            Nock + after(1s) if arrows == 0  => Rest,
            Draw(true) + after(1s)           => Shoot,
            Draw(false) + after(2s)          => Look,
            Shoot + after(1s) if arrows < 2  => Aim,
            Sit + after(9s) if *sees_foe     => Aim,
            Rest + Wake                      => Aim set arrows = 2,
            Look + after(1s) if *sees_foe    => Aim,
            Look + after(1s) if !*sees_foe   => Rest,
            _ + _                            => ignore,
        }
    }
    assert!(Archer::new(&mut true).is_started());
}

#[test]
fn skipped_action_is_quiet_if_no_payload_can_be_lost() {
    state_machine! {
        #[deny(state_machine::skipped_action)]
        machine Grunt;
        context hp: u32;
        states { Idle, Hurt, Flinch, Alert, final Dead }
        events { Hit(u32), Graze(u32), Hear(u32), Crush(u32) }
        transitions {
            Hurt + Hit(damage)       => stay do *hp -= damage,
            _ + Hit(damage)          => Hurt do *hp -= damage,
            _ + Graze(damage)        => Flinch do *hp -= damage,
            _ + Hear(_)              => Alert do *hp += 1,
            _ + Crush(damage)        => Dead do *hp -= damage,
            Flinch + always          => Idle,
            Hurt | Alert + after(1s) => Idle,
        }
    }
    let hp = &mut 10;
    let mut grunt = Grunt::new(hp);
    for event in [
        GruntEvent::Graze,
        GruntEvent::Graze,
        GruntEvent::Hit,
        GruntEvent::Hit,
    ] {
        grunt.send(event(2), hp);
    }
    assert_eq!(*hp, 2);
}

#[test]
fn var_out_of_range_is_quiet_if_no_known_run_clamps() {
    const CLIP: u8 = 6;
    state_machine! {
        #[deny(state_machine::var_out_of_range)]
        machine Gun;
        vars { ammo: u8 = 0 in 0..=6, depth: u8 = 0 in 0..=1 }
        states { Idle, Firing }
        events { Fire, Load, Find(u8) }
        transitions {
            Idle + Fire if ammo > 0    => Firing set ammo -= 1,
            Idle + Load if ammo < CLIP => stay set ammo += 1,
            Idle + Find(rounds)        => stay set ammo += rounds,
            Firing + after(1s)         => Idle,
            _ + _                      => ignore,
        }
        hooks { enter Firing => set depth += 1, exit Firing => set depth -= 1 }
    }
    let mut gun = Gun::new();
    gun.send(GunEvent::Find(200));
    assert_eq!(gun.vars().ammo, CLIP);
}
