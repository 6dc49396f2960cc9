//! The machine whose states are a node's children, and whose rules are set in the inspector.

#![allow(
    missing_docs,
    clippy::must_use_candidate,
    reason = "`#[export]` makes a bare getter and setter for each field"
)]

use std::time::Duration;

use godot::prelude::*;
use serde_json::{Value, json};
use state_machine::{Table, TableState};

use super::definition::{Answer, Definition, Failure, Notice, StateView, refused};

crate::__machine_class! {
    /// A state machine whose states are its children.
    ///
    /// It reads its children and these three settings when it starts, and on each `initialize`.
    [pub] NpcStateMachine: [Children];
    fields {
        /// The state to start in. Empty means the first child.
        #[export]
        pub initial_state: StringName,
        /// The changes that are permitted, such as `Idle => Run`, or `_ => Idle` from any state.
        /// With none, every change is.
        #[export]
        pub transitions: Array<GString>,
        /// Whether a state may exit and enter again.
        #[export]
        pub allow_self_transition: bool,
    }
    methods {}
}

struct Children {
    table: Table,
    state: TableState,
    is_started: bool,
}

impl Definition for Children {
    fn new(node: &Gd<Node2D>) -> Result<Self, String> {
        let children = node.get_children();
        if children.is_empty() {
            return Err("it has no states: add a child node for each".into());
        }
        let states = children
            .iter_shared()
            .map(|child| child.get_name().to_string());
        let node = node.clone().cast::<NpcStateMachine>();
        let settings = node.bind();
        let rules = (1..).zip(settings.transitions.iter_shared()).map(rule);
        let file = json!({
            "states": states.collect::<Value>(),
            "initial": settings.initial_state.to_string(),
            "allowSelfTransition": settings.allow_self_transition,
            "transitions": rules.collect::<Result<Value, _>>()?,
        });
        let table: Table = serde_json::from_value(file).map_err(|error| in_our_words(&error))?;
        Ok(Self {
            state: table.initial(),
            table,
            is_started: false,
        })
    }

    fn warnings(&self, _: &Gd<Node2D>) -> Vec<String> {
        // A table cannot mark a state as final, so a dead end would be a warning with no cure.
        let warnings = self.table.warnings().iter();
        warnings
            .filter(|warning| !matches!(warning, state_machine::Warning::DeadEnd { .. }))
            .map(in_our_words)
            .collect()
    }

    fn current(&self) -> StringName {
        self.state.name().into()
    }

    fn states(&self) -> Vec<StateView> {
        let view = |state: &TableState| StateView {
            name: state.name().into(),
            is_group: false,
            is_active: *state == self.state,
        };
        self.table.states().iter().map(view).collect()
    }

    fn start(&mut self, node: &Gd<Node2D>, notices: &mut Vec<Notice>) -> Answer {
        let fresh = Self::new(node).map_err(Failure::Mistake)?;
        if self.is_started {
            notices.push(Notice::Exited(self.current()));
        }
        *self = fresh;
        self.is_started = true;
        notices.push(Notice::Started);
        self.tell_entry(StringName::default(), notices);
        Ok(true)
    }

    fn change_state(&mut self, node: &Gd<Node2D>, to: &str, notices: &mut Vec<Notice>) -> Answer {
        let is_state = self.table.states().iter().any(|state| state.name() == to);
        let is_child = node
            .get_children()
            .iter_shared()
            .any(|child| child.get_name() == to);
        if is_state != is_child {
            let change = if is_child { "new" } else { "gone" };
            return Err(Failure::Mistake(format!(
                "cannot change to `{to}`: that child is {change} since the start, so call `initialize`"
            )));
        }
        let from = self.current();
        let attempt = self.state.change_state_by_name(&self.table, to);
        attempt.map_err(|refusal| refused(to, &refusal))?;
        notices.push(Notice::Exited(from.clone()));
        self.tell_entry(from, notices);
        Ok(true)
    }

    fn update(&mut self, _: &Gd<Node2D>, _: Duration, _: &mut Vec<Notice>) -> Answer {
        Ok(false)
    }
}

impl Children {
    fn tell_entry(&self, from: StringName, notices: &mut Vec<Notice>) {
        let to = self.current();
        notices.extend([Notice::Entered(to.clone()), Notice::Changed { from, to }]);
    }
}

/// Rules are text and not resources of ours. A loading screen makes a scene's resources on another
/// thread, where the bindings would stop the game.
fn rule((number, text): (usize, GString)) -> Result<Value, String> {
    let text = text.to_string();
    match text.split("=>").map(str::trim).collect::<Vec<_>>()[..] {
        ["_", to] if !to.is_empty() => Ok(json!({ "to": to })),
        [from, to] if !from.is_empty() && !to.is_empty() => Ok(json!({ "from": from, "to": to })),
        _ => Err(format!(
            "rule {number} of `transitions` is {text:?}: write `From => To`, or `_ => To`"
        )),
    }
}

/// A table's messages name the keys of a file, and here the user sees properties.
fn in_our_words(message: &impl ToString) -> String {
    message
        .to_string()
        .replace("allowSelfTransition", "allow_self_transition")
}
