//! What a node needs of a machine, whether its children or `state_machine!` define it.

use std::fmt::Display;
use std::time::Duration;

use godot::prelude::*;
use state_machine::{Outcome, Refusal};

/// Something that a call did. The scene hears of it when the machine is free again.
pub enum Notice {
    /// The machine starts, or starts over.
    Started,
    Exited(StringName),
    Entered(StringName),
    Changed {
        from: StringName,
        to: StringName,
    },
}

/// Why a call did not do its work.
pub enum Failure {
    /// The rules said no, which is part of the game.
    Refused(String),
    /// The call or the set-up is wrong.
    Mistake(String),
}

/// Whether a rule ran.
pub type Answer = Result<bool, Failure>;

/// A state or group, as the scene sees it.
#[derive(Clone)]
pub struct StateView {
    pub name: StringName,
    pub is_group: bool,
    pub is_active: bool,
}

pub trait Definition: Sized + 'static {
    /// A machine that has not started. This also runs in the editor.
    fn new(node: &Gd<Node2D>) -> Result<Self, String>;

    /// What is legal in the set-up, but probably not meant.
    fn warnings(&self, node: &Gd<Node2D>) -> Vec<String>;

    fn current(&self) -> StringName;

    fn states(&self) -> Vec<StateView>;

    /// Starts, or starts over.
    fn start(&mut self, node: &Gd<Node2D>, notices: &mut Vec<Notice>) -> Answer;

    fn change_state(&mut self, node: &Gd<Node2D>, to: &str, notices: &mut Vec<Notice>) -> Answer;

    fn update(&mut self, node: &Gd<Node2D>, dt: Duration, notices: &mut Vec<Notice>) -> Answer;
}

pub(super) fn answer<Id>(outcome: &Outcome<Id>) -> Answer {
    match outcome {
        Outcome::CutOff => Err(Failure::Mistake(
            "a call met one of the machine's limits, and dropped the rest of its work".into(),
        )),
        Outcome::Changed { .. } | Outcome::Stayed => Ok(true),
        _ => Ok(false),
    }
}

pub(super) fn refused<Id: Display>(to: &str, refusal: &Refusal<Id>) -> Failure {
    let text = format!("cannot change to `{}`: {refusal}", to.escape_debug());
    match refusal {
        Refusal::UnknownName { .. } | Refusal::NeedsData { .. } => Failure::Mistake(text),
        _ => Failure::Refused(text),
    }
}
