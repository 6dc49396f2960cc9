//! Makes calls on a machine, and tells the scene what they did.
//!
//! Scripts call back from two places. A signal is sent when the machine is free, so its handler's
//! call runs at once, and only its signals wait their turn. A hook runs inside the machine, so a
//! call that it causes waits until the running call is over.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use godot::prelude::*;

use super::children::{self, Switchboard};
use super::definition::{Answer, Definition, Failure, Notice, StateView};
use crate::{clock, report};

/// The most calls that handlers and hooks may make in answer to one call.
const MOST_NESTED_CALLS: u32 = 4096;

/// The node that a machine runs in, and its settings.
pub struct Host {
    /// The node, which must not be bound during a call.
    pub node: Gd<Node2D>,
    /// Whether the first `advance` starts the machine.
    pub auto_initialize: bool,
    /// Whether the children of inactive states are switched off.
    pub deactivate_other_states: bool,
    /// Whether transitions and refusals are printed.
    pub log_transitions: bool,
}

type Call<D> = Box<dyn FnOnce(&Runner<D>, &Host) -> bool>;

/// A machine in a scene. Every method takes `&self`, since each may be called during another.
pub struct Runner<D> {
    machine: RefCell<Option<D>>,
    is_started: Cell<bool>,
    /// Copies that scripts can read while a hook has the machine.
    current: RefCell<StringName>,
    states: RefCell<Vec<StateView>>,
    /// Borrowed by the outermost call. Unlike a flag, it is given back if a hook panics.
    outermost: RefCell<()>,
    nested_calls: Cell<u32>,
    waiting: RefCell<VecDeque<Call<D>>>,
    notices: RefCell<VecDeque<Notice>>,
    switchboard: Switchboard,
}

impl<D> Default for Runner<D> {
    fn default() -> Self {
        Self {
            machine: RefCell::default(),
            is_started: Cell::default(),
            current: RefCell::default(),
            states: RefCell::default(),
            outermost: RefCell::default(),
            nested_calls: Cell::default(),
            waiting: RefCell::default(),
            notices: RefCell::default(),
            switchboard: Switchboard::default(),
        }
    }
}

impl<D: Definition> Runner<D> {
    /// What is wrong with the node's set-up.
    #[must_use]
    pub fn warnings(node: &Gd<Node2D>) -> Vec<String> {
        D::new(node).map_or_else(|cause| vec![cause], |machine| doubts(&machine, node))
    }

    /// Readies the children. The start waits for the first call, so that a parent's `_ready` can
    /// connect in time to hear of it.
    pub fn ready(&self, host: &Host) {
        if self.is_started.get() {
            return;
        }
        match D::new(&host.node) {
            Ok(machine) => {
                for doubt in doubts(&machine, &host.node) {
                    report::warning(&host.node, doubt);
                }
                self.copy_states(&machine);
                self.machine.replace(Some(machine));
                if host.auto_initialize {
                    self.arrange_children(host);
                }
            }
            Err(cause) => report::error(&host.node, cause),
        }
    }

    /// The current state.
    pub fn current(&self) -> StringName {
        self.current.borrow().clone()
    }

    /// Whether a state or group is active.
    pub fn is_in(&self, node: &Node, name: &StringName) -> bool {
        let states = self.states.borrow();
        let state = states.iter().find(|state| state.name == *name);
        if states.is_empty() {
            report::error(
                node,
                "it has no states, since it is not ready or its set-up is wrong",
            );
        } else if state.is_none() {
            report::error(node, format_args!("no state is named `{name}`"));
        }
        state.is_some_and(|state| state.is_active)
    }

    /// Starts, or starts over.
    pub fn initialize(&self, host: &Host) {
        self.in_turn(host, Self::start);
    }

    /// Changes to a state, if a rule permits it.
    pub fn change_state(&self, host: &Host, to: String) -> bool {
        self.call(host, move |machine, node, notices| {
            machine.change_state(node, &to, notices)
        })
    }

    /// Lets time pass.
    pub fn advance(&self, host: &Host, delta: f64) {
        // A set-up that could not be read has been reported, and is not tried on every frame.
        let will_start = host.auto_initialize && !self.states.borrow().is_empty();
        match clock::duration(delta) {
            Err(cause) => report::error(&host.node, cause),
            Ok(dt) if self.is_started.get() || will_start => {
                self.call(host, move |machine, node, notices| {
                    machine.update(node, dt, notices)
                });
            }
            Ok(_) => {}
        }
    }

    /// Makes a call, after starting the machine if need be.
    pub(super) fn call(
        &self,
        host: &Host,
        call: impl FnOnce(&mut D, &Gd<Node2D>, &mut Vec<Notice>) -> Answer + 'static,
    ) -> bool {
        self.in_turn(host, move |runner, host| {
            (runner.is_started.get() || runner.start(host)) && runner.execute(host, call)
        })
    }

    /// Lends the machine, unless it is not ready or a hook has it.
    pub(super) fn lend<T>(&self, borrower: impl FnOnce(&mut D) -> Option<T>) -> Option<T> {
        borrower(self.machine.try_borrow_mut().ok()?.as_mut()?)
    }

    fn in_turn(&self, host: &Host, call: impl FnOnce(&Self, &Host) -> bool + 'static) -> bool {
        let outermost = self.outermost.try_borrow_mut().ok();
        if outermost.is_some() {
            self.nested_calls.set(0);
        } else if !self.admits_nested_call(host) {
            return false;
        }
        if self.machine.try_borrow_mut().is_err() {
            self.waiting.borrow_mut().push_back(Box::new(call));
            return false;
        }
        let has_run = call(self, host);
        while let Some(call) = next(&self.waiting) {
            call(self, host);
        }
        if outermost.is_some() {
            while let Some(notice) = next(&self.notices) {
                self.announce(host, notice);
            }
        }
        has_run
    }

    fn admits_nested_call(&self, host: &Host) -> bool {
        let earlier = self.nested_calls.get();
        self.nested_calls.set(earlier.saturating_add(1));
        if earlier == MOST_NESTED_CALLS {
            let cause = format_args!(
                "its handlers made {MOST_NESTED_CALLS} calls in answer to one, and the rest are \
                 dropped: look for handlers that undo each other's change"
            );
            report::error(&host.node, cause);
        }
        earlier < MOST_NESTED_CALLS
    }

    fn start(&self, host: &Host) -> bool {
        if self.machine.borrow().is_none() {
            match D::new(&host.node) {
                Ok(machine) => *self.machine.borrow_mut() = Some(machine),
                Err(cause) => report::error(&host.node, cause),
            }
        }
        self.execute(host, D::start);
        self.is_started.get()
    }

    fn execute(
        &self,
        host: &Host,
        call: impl FnOnce(&mut D, &Gd<Node2D>, &mut Vec<Notice>) -> Answer,
    ) -> bool {
        let mut machine = self.machine.borrow_mut();
        let Some(machine) = machine.as_mut() else {
            return false;
        };
        let mut notices = Vec::new();
        let answer = call(machine, &host.node, &mut notices);
        if !notices.is_empty() {
            self.is_started.set(true);
            self.copy_states(machine);
            self.notices.borrow_mut().extend(notices);
        }
        answer.unwrap_or_else(|failure| {
            match failure {
                Failure::Mistake(cause) => report::error(&host.node, cause),
                Failure::Refused(cause) => log(host, &cause),
            }
            false
        })
    }

    fn copy_states(&self, machine: &D) {
        self.current.replace(machine.current());
        self.states.replace(machine.states());
    }

    fn announce(&self, host: &Host, notice: Notice) {
        let mut node = host.node.clone();
        match notice {
            Notice::Started => self.arrange_children(host),
            Notice::Exited(state) => {
                node.emit_signal("state_exited", &[state.to_variant()]);
                self.switch_children(host, |view| (view.name == state).then_some(false));
            }
            Notice::Entered(state) => {
                self.switch_children(host, |view| (view.name == state).then_some(true));
                node.emit_signal("state_entered", &[state.to_variant()]);
            }
            Notice::Changed { from, to } => {
                log(host, &format!("{from} -> {to}"));
                node.emit_signal("state_changed", &[from.to_variant(), to.to_variant()]);
            }
        }
    }

    fn arrange_children(&self, host: &Host) {
        self.switch_children(host, |view| Some(view.is_active));
    }

    /// `wanted` gives `None` to leave a state's child alone.
    fn switch_children(&self, host: &Host, wanted: impl Fn(&StateView) -> Option<bool>) {
        let children = children::of_states(&host.node, &self.states.borrow());
        for (child, view) in children {
            if let Some(is_on) = wanted(&view).filter(|&on| on || host.deactivate_other_states) {
                self.switchboard.switch(child, is_on);
            }
        }
    }
}

fn doubts(machine: &impl Definition, node: &Gd<Node2D>) -> Vec<String> {
    let mut doubts = machine.warnings(node);
    doubts.extend(children::warnings(node, &machine.states()));
    doubts
}

/// A function of its own, so that the queue is not borrowed while its item is handled.
fn next<T>(queue: &RefCell<VecDeque<T>>) -> Option<T> {
    queue.borrow_mut().pop_front()
}

fn log(host: &Host, line: &str) {
    if host.log_transitions {
        godot_print!("{}: {line}", report::label(&host.node));
    }
}
