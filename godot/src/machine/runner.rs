//! Makes calls on a machine, and tells the scene what they did.
//!
//! Scripts call back from two places. A signal is sent when the machine is free, so its handler's
//! call runs at once, and only its signals wait their turn. A hook runs inside the machine, so a
//! call that it causes waits until the running call is over.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use godot::prelude::*;

use super::children;
use super::definition::{Answer, Definition, Failure, Notice, StateView};
use crate::clock;
use crate::report::{self, StandingFault};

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
    fault: StandingFault,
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
            fault: StandingFault::default(),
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
    /// connect in time to hear of it. So does a fault, since a script may yet put it right.
    pub fn ready(&self, host: &Host) {
        if !self.is_started.get() && self.load(host).is_ok() && host.auto_initialize {
            self.arrange_children(host);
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
        self.in_turn(host, |runner, host| settle(host, runner.start(host)));
    }

    /// Changes to a state, if a rule permits it.
    pub fn change_state(&self, host: &Host, to: String) -> bool {
        self.call(host, move |machine, node, notices| {
            machine.change_state(node, &to, notices)
        })
    }

    /// Lets time pass.
    pub fn advance(&self, host: &Host, delta: f64) {
        let dt = match clock::duration(delta) {
            Ok(dt) if self.is_started.get() || host.auto_initialize => dt,
            Ok(_) => return,
            Err(cause) => return report::error(&host.node, cause),
        };
        self.in_turn(host, move |runner, host| {
            let answer = runner.execute_started(host, |machine, node, notices| {
                machine.update(node, dt, notices)
            });
            let answer =
                answer.map_err(|(Failure::Mistake(cause) | Failure::Refused(cause))| cause);
            runner.fault.check(&host.node, answer).unwrap_or(false)
        });
    }

    /// Makes a call, after starting the machine if need be.
    pub(super) fn call(
        &self,
        host: &Host,
        call: impl FnOnce(&mut D, &Gd<Node2D>, &mut Vec<Notice>) -> Answer + 'static,
    ) -> bool {
        self.in_turn(host, move |runner, host| {
            settle(host, runner.execute_started(host, call))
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

    fn load(&self, host: &Host) -> Result<(), String> {
        if self.states.borrow().is_empty() {
            let machine = D::new(&host.node)?;
            for doubt in doubts(&machine, &host.node) {
                report::warning(&host.node, doubt);
            }
            self.copy_states(&machine);
            self.machine.replace(Some(machine));
        }
        Ok(())
    }

    fn start(&self, host: &Host) -> Answer {
        self.load(host).map_err(Failure::Mistake)?;
        self.execute(host, D::start)
    }

    fn execute_started(
        &self,
        host: &Host,
        call: impl FnOnce(&mut D, &Gd<Node2D>, &mut Vec<Notice>) -> Answer,
    ) -> Answer {
        if !self.is_started.get() {
            self.start(host)?;
        }
        self.execute(host, call)
    }

    fn execute(
        &self,
        host: &Host,
        call: impl FnOnce(&mut D, &Gd<Node2D>, &mut Vec<Notice>) -> Answer,
    ) -> Answer {
        let mut machine = self.machine.borrow_mut();
        let Some(machine) = machine.as_mut() else {
            return Ok(false);
        };
        let mut notices = Vec::new();
        let answer = call(machine, &host.node, &mut notices);
        if !notices.is_empty() {
            self.is_started.set(true);
            self.copy_states(machine);
            self.notices.borrow_mut().extend(notices);
        }
        answer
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
                children::switch(child, is_on);
            }
        }
    }
}

/// Reports a failure, and gives a script its answer.
fn settle(host: &Host, answer: Answer) -> bool {
    answer.unwrap_or_else(|failure| {
        match failure {
            Failure::Mistake(cause) => report::error(&host.node, cause),
            Failure::Refused(cause) => log(host, &cause),
        }
        false
    })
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
