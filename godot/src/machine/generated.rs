//! A machine from `state_machine!`, as a node's definition.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use godot::prelude::*;
use state_machine::{Controller, Drive, Machine, StateId};

use super::context::Lender;
use super::definition::{Answer, Definition, Failure, Notice, StateView, answer, refused};
use super::runner::{Host, Runner};
use crate::report;

/// A [`Notice`] that a controller's callbacks can send.
enum Heard<Id> {
    Exited(Id),
    Entered(Id),
    Changed(Option<Id>, Id),
}

/// A generated machine, and what lends it its context.
pub struct Generated<M: Machine, L> {
    controller: Controller<M>,
    heard: Receiver<Heard<M::Id>>,
    lender: L,
}

impl<M: Drive<L::Context>, L: Lender> Generated<M, L> {
    fn drive(
        &mut self,
        node: &Node,
        notices: &mut Vec<Notice>,
        call: impl FnOnce(&mut Controller<M>, &mut L::Context) -> Answer,
    ) -> Answer {
        let context = self.lender.lend(node).map_err(Failure::Mistake)?;
        let answer = call(&mut self.controller, context);
        notices.extend(self.heard.try_iter().map(|heard| match heard {
            Heard::Exited(state) => Notice::Exited(name_of(state)),
            Heard::Entered(state) => Notice::Entered(name_of(state)),
            Heard::Changed(from, to) => Notice::Changed {
                from: from.map(name_of).unwrap_or_default(),
                to: name_of(to),
            },
        }));
        answer
    }
}

impl<M: Drive<L::Context>, L: Lender> Definition for Generated<M, L> {
    fn new(node: &Gd<Node2D>) -> Result<Self, String> {
        L::check(node)?;
        let (sender, heard) = channel();
        let mut controller = Controller::builder(<M as Machine>::unstarted())
            .log_transitions(false)
            .build_uninitialized();
        // The receiver lives as long as the controller, so no send fails.
        let changes = sender.clone();
        controller.add_listener(move |from, to| drop(changes.send(Heard::Changed(from, to))));
        controller.add_watcher(move |change| {
            let heard = if change.entered {
                Heard::Entered
            } else {
                Heard::Exited
            };
            drop(sender.send(heard(change.state)));
        });
        Ok(Self {
            controller,
            heard,
            lender: L::default(),
        })
    }

    fn warnings(&self, node: &Gd<Node2D>) -> Vec<String> {
        let near_miss = |child: Gd<Node>| {
            let name = child.get_name().to_string();
            let nearest = <M as Machine>::Id::from_name(&name).err()?.nearest?;
            Some(format!(
                "the child `{name}` is named after no state (did you mean `{nearest}`?)"
            ))
        };
        node.get_children()
            .iter_shared()
            .filter_map(near_miss)
            .collect()
    }

    fn current(&self) -> StringName {
        self.controller.state_name().into()
    }

    fn states(&self) -> Vec<StateView> {
        let ids = <M as Machine>::Id::ALL.iter();
        ids.zip(M::CHART.states())
            .map(|(&id, state)| StateView {
                name: name_of(id),
                is_group: state.children().next().is_some(),
                is_active: Machine::is_in(self.controller.machine(), id),
            })
            .collect()
    }

    fn start(&mut self, node: &Gd<Node2D>, notices: &mut Vec<Notice>) -> Answer {
        L::check(node).map_err(Failure::Mistake)?;
        if !self.controller.is_initialized() {
            notices.push(Notice::Started);
            // A machine with no entry hook counts as started, so its watcher will hear nothing.
            if Machine::is_started(self.controller.machine()) {
                let active = self.states().into_iter().filter(|state| state.is_active);
                notices.extend(active.map(|state| Notice::Entered(state.name)));
            }
        }
        self.drive(node, notices, |controller, context| {
            answer(&controller.initialize_with(context))
        })
    }

    fn change_state(&mut self, node: &Gd<Node2D>, to: &str, notices: &mut Vec<Notice>) -> Answer {
        self.drive(node, notices, |controller, context| {
            let attempt = controller.change_state_by_name_with(to, context);
            answer(&attempt.map_err(|refusal| refused(to, &refusal))?)
        })
    }

    fn update(&mut self, node: &Gd<Node2D>, dt: Duration, notices: &mut Vec<Notice>) -> Answer {
        self.drive(node, notices, |controller, context| {
            answer(&controller.update_with(dt, context))
        })
    }
}

impl<M: Drive<L::Context>, L: Lender> Runner<Generated<M, L>> {
    /// Handles an event.
    pub fn send(&self, host: &Host, event: <M as Machine>::Event) -> bool {
        self.call(host, move |machine, node, notices| {
            machine.drive(node, notices, |controller, context| {
                answer(&controller.send_with(event, context))
            })
        })
    }

    /// Handles the event that a script asked for, if that could be read.
    pub fn send_read(
        &self,
        host: &Host,
        name: &str,
        event: Result<<M as Machine>::Event, String>,
    ) -> bool {
        let event = event.map_err(|cause| {
            let name = name.escape_debug();
            report::error(&host.node, format_args!("cannot send `{name}`: {cause}"));
        });
        event.is_ok_and(|event| self.send(host, event))
    }

    /// Lends the machine and its context.
    pub fn with<T>(&self, node: &Node, read: impl FnOnce(&M, &mut L::Context) -> T) -> Option<T> {
        self.lend(|generated| {
            let context = generated.lender.lend(node).ok()?;
            Some(read(generated.controller.machine(), context))
        })
    }
}

fn name_of(id: impl StateId) -> StringName {
    id.name().into()
}
