//! Tells the user what is wrong: in the debugger as the game runs, and in the editor's scene tree.

use std::cell::RefCell;
use std::fmt::Display;

use godot::global::{push_error, push_warning};
use godot::prelude::*;

/// Seconds between two looks at a node's set-up in the editor.
const CHECKUP_PERIOD: f64 = 0.5;

/// The node's path, or its name while it has no path.
pub(crate) fn label(node: &Node) -> String {
    if node.is_inside_tree() {
        node.get_path().to_string()
    } else if node.get_name().is_empty() {
        node.get_class().to_string()
    } else {
        node.get_name().to_string()
    }
}

pub(crate) fn error(node: &Node, cause: impl Display) {
    push_error(&[format!("{}: {cause}", label(node)).to_variant()]);
}

pub(crate) fn warning(node: &Node, cause: impl Display) {
    push_warning(&[format!("{}: {cause}", label(node)).to_variant()]);
}

pub(crate) fn if_failed(node: &Node, result: Result<(), String>) {
    if let Err(cause) = result {
        error(node, cause);
    }
}

/// A fault that is found anew on every frame, and is reported only when it appears.
#[derive(Default)]
pub(crate) struct StandingFault(RefCell<Option<String>>);

impl StandingFault {
    pub fn check<T>(&self, node: &Node, result: Result<T, String>) -> Option<T> {
        let fault = result.as_ref().err();
        if self.0.replace(fault.cloned()).as_ref() != fault {
            fault.inspect(|cause| error(node, cause));
        }
        result.ok()
    }
}

/// Keeps configuration warnings up to date. They depend on parents, children, resources and files,
/// most of which send no signal when they are edited.
#[derive(Default)]
pub struct Checkup {
    seconds_left: f64,
    shown: PackedStringArray,
}

impl Checkup {
    /// Whether it is time for another look.
    pub fn is_due(&mut self, delta: f64) -> bool {
        self.seconds_left -= delta;
        let is_due = self.seconds_left <= 0.0;
        if is_due {
            self.seconds_left = CHECKUP_PERIOD;
        }
        is_due
    }

    /// Whether the editor has yet to show these.
    pub fn are_new(&mut self, warnings: PackedStringArray) -> bool {
        std::mem::replace(&mut self.shown, warnings) != self.shown
    }
}

/// Configuration warnings as Godot takes them.
#[must_use]
pub fn to_packed(warnings: Vec<String>) -> PackedStringArray {
    warnings.iter().map(GString::from).collect()
}
