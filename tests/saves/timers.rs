//! Which timer of a table a timer in a save belongs to.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use state_machine::state_machine;

use crate::{by_each_format, by_json, ms};

state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Fuse;
    states { Lit(u64, u64), final Gone }
    initial Lit(10, 30);
    transitions {
        Lit(time, _) + after(ms(*time)) => stay,
        Lit(_, time) + after(ms(*time)) => Gone,
    }
}

#[test]
fn timers_spelt_alike_keep_their_own_time() {
    let mut fuse = Fuse::new();
    fuse.update(ms(15));
    for mut loaded in by_each_format::<Fuse>(&fuse) {
        assert!(!loaded.update(ms(14)).is_changed());
        assert!(loaded.update(ms(1)).is_changed());
    }
}

#[test]
fn delays_that_differ_only_by_a_space_in_a_string_both_load() {
    fn delay(name: &str) -> Duration {
        ms(name.len() as u64)
    }
    state_machine! {
        #[derive(Serialize, Deserialize)]
        machine Tuned;
        states { Wait, final Done }
        transitions { Wait + after(delay("warmup")) => stay, Wait + after(delay("warm up")) => Done }
    }
    assert_eq!(by_json::<Tuned>(&Tuned::new()).unwrap(), Tuned::new());
}

#[test]
fn timer_given_twice_is_refused_however_it_is_spaced() {
    let mut save = serde_json::to_value(Fuse::new()).unwrap();
    let mut copy = save["timers"][0].clone();
    copy["after"] = format!(" {}", copy["after"].as_str().unwrap()).into();
    save["timers"].as_array_mut().unwrap().push(copy);
    let error = serde_json::from_value::<Fuse>(save)
        .unwrap_err()
        .to_string();
    assert!(error.contains("of `Lit` twice"), "{error}");
}

macro_rules! stun {
    ($name:ident, $($delay:tt)*) => {
        state_machine! {
            #[derive(Serialize, Deserialize)]
            machine $name;
            states { Down, final Up }
            transitions { Down + after($($delay)*) => Up }
        }
    };
}

#[test]
fn delay_that_became_a_constant_keeps_its_time_left_up_to_that_constant() {
    const SHORT: Duration = Duration::from_secs(1);
    const LONG: Duration = Duration::from_secs(90);
    stun!(Literal, 10s);
    stun!(Short, SHORT);
    stun!(Long, LONG);
    let mut old = Literal::new();
    old.update(ms(4000));

    // Saved again before any call has worked the new delay out.
    let resaved: Short = by_json(&old).unwrap();
    for mut short in by_each_format::<Short>(&old)
        .into_iter()
        .chain(by_each_format(&resaved))
    {
        assert!(!short.update(ms(999)).is_changed());
        assert!(short.update(ms(1)).is_changed());
    }
    for mut long in by_each_format::<Long>(&old) {
        assert!(!long.update(ms(5999)).is_changed());
        assert!(long.update(ms(1)).is_changed());
    }
}

#[test]
fn constant_that_was_shortened_caps_the_time_left() {
    mod old {
        use super::*;
        const STUN: Duration = Duration::from_secs(50);
        stun!(Stun, STUN);
        pub fn saved() -> String {
            serde_json::to_string(&Stun::new()).unwrap()
        }
    }
    const STUN: Duration = Duration::from_secs(2);
    stun!(Stun, STUN);
    let mut stun: Stun = serde_json::from_str(&old::saved()).unwrap();
    assert!(stun.update(STUN).is_changed());
}
