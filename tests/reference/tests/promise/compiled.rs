//! The machines that the build script wrote, behind one trait.

use std::time::Duration;

use reference::rig::millis;
use state_machine::{Outcome, Refusal};

use crate::rig::Rig;

#[derive(Clone, Debug)]
pub enum Call {
    Start,
    /// An event, and its number if it carries one.
    Send(usize, u32),
    ChangeById(usize),
    /// A value of a region's enum: the region, the states in the value, and its fields.
    ChangeByValue(usize, Vec<usize>, u32),
    /// Milliseconds.
    Update(u64),
}

pub trait Subject {
    /// Returns whether the call was cut off.
    fn call(&mut self, call: &Call, rig: &mut Rig) -> bool;
    fn has(&self, state: usize) -> bool;
    fn values(&self) -> Vec<i32>;
    /// All that the machine holds.
    fn text(&self) -> String;
    fn copy(&self) -> Box<dyn Subject>;
    fn handle_calls(&self) -> usize;
    /// Makes one of those calls if its state is active, and gives the `Debug` text of the result.
    fn call_on_handle(&mut self, which: usize, n: u32, rig: &mut Rig) -> Option<String>;
}

type Make = fn() -> Box<dyn Subject>;

pub const MISPLACED_HANDLE: &str = "this handle's type says";

/// A handle panics, as it should, when a slice's pattern fails.
pub fn silence_expected_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic
            .payload_as_str()
            .is_some_and(|message| message.starts_with(MISPLACED_HANDLE))
        {
            report(panic);
        }
    }));
}

fn is_cut_off<Id>(result: Result<Outcome<Id>, Refusal<Id>>) -> bool {
    result.is_ok_and(|outcome| outcome.is_cut_off())
}

macro_rules! subject {
    (
        $n:ident, $holds:ident;
        [$($event:literal => $event_value:expr),*]
        [$($region:literal => $region_value:expr),*]
        [$($at:ident.$method:ident($($argument:expr)?)),*]
        [$($var:ident)*]
    ) => {
        pub fn unstarted() -> Box<dyn Subject> {
            Box::new(M::unstarted())
        }

        #[allow(unused, reason = "a chart may have no payloads or handles")]
        impl Subject for M {
            fn call(&mut self, call: &Call, rig: &mut Rig) -> bool {
                is_cut_off(match *call {
                    Call::Start => Ok(self.start(rig)),
                    $(Call::Send($event, $n) => Ok(self.send($event_value, rig)),)*
                    Call::ChangeById(state) => self.change_state(MId::ALL[state - 1], rig),
                    $(Call::ChangeByValue($region, ref states, $n) => {
                        let $holds = |state: usize| states.contains(&state);
                        self.change_state($region_value, rig)
                    })*
                    Call::Update(dt) => Ok(self.update(Duration::from_millis(dt), rig)),
                    _ => panic!("the chart has no such event or region"),
                })
            }

            fn has(&self, state: usize) -> bool {
                self.is_in(MId::ALL[state - 1])
            }

            fn values(&self) -> Vec<i32> {
                vec![$(self.vars().$var),*]
            }

            fn text(&self) -> String {
                format!("{self:?}")
            }

            fn copy(&self) -> Box<dyn Subject> {
                Box::new(self.clone())
            }

            fn handle_calls(&self) -> usize {
                <[&str]>::len(&[$(stringify!($at)),*])
            }

            fn call_on_handle(&mut self, which: usize, $n: u32, rig: &mut Rig) -> Option<String> {
                let mut calls = 0..;
                $(if calls.next() == Some(which) {
                    return Some(format!("{:?}", self.at::<m::$at>()?.$method($($argument,)? rig)));
                })*
                None
            }
        }
    };
}

pub use generated::MACHINES;

#[allow(clippy::wildcard_imports, clippy::unnecessary_cast)]
mod generated {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/promise.rs"));
}
