//! When a node's time passes.

use std::time::Duration;

use godot::classes::notify::CanvasItemNotification as Notification;
use godot::init::is_editor_hint;
use godot::prelude::*;

/// When a node lets time pass.
#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, PartialEq, Eq)]
#[godot(via = i64)]
#[non_exhaustive]
pub enum ProcessCallback {
    /// On each physics step.
    Physics = 0,
    /// On each drawn frame.
    Idle = 1,
    /// Only when the game calls `advance`.
    Manual = 2,
}

/// What a notification asks of a node.
pub enum Tick {
    /// The game has put it in the tree.
    Ready,
    /// This many seconds of the game have passed.
    Advance(f64),
    /// This many seconds have passed in the editor, where nothing may run.
    Edit(f64),
    /// It is about to be freed.
    Free,
}

/// Drives a node by Godot's internal processing, as `AnimationPlayer` is driven. A script's own
/// `_ready` or `_process` would replace ours, but it cannot replace a notification.
pub struct Clock;

impl Clock {
    /// Asks Godot for the notifications that `callback` needs.
    pub fn set(node: &mut Node, callback: ProcessCallback) {
        let callback = if is_editor_hint() {
            ProcessCallback::Idle
        } else {
            callback
        };
        node.set_process_internal(callback == ProcessCallback::Idle);
        node.set_physics_process_internal(callback == ProcessCallback::Physics);
    }

    /// Reads a notification. The node is asked for only if need be, since the first and last
    /// notifications come when it is not whole.
    pub fn tick(
        node: impl FnOnce() -> Gd<Node2D>,
        callback: ProcessCallback,
        what: Notification,
    ) -> Option<Tick> {
        match what {
            Notification::READY | Notification::EXTENSION_RELOADED => {
                Self::set(&mut node(), callback);
                (!is_editor_hint()).then_some(Tick::Ready)
            }
            Notification::INTERNAL_PROCESS if is_editor_hint() => {
                Some(Tick::Edit(node().get_process_delta_time()))
            }
            Notification::INTERNAL_PROCESS => Some(Tick::Advance(node().get_process_delta_time())),
            Notification::INTERNAL_PHYSICS_PROCESS => {
                Some(Tick::Advance(node().get_physics_process_delta_time()))
            }
            Notification::PREDELETE => Some(Tick::Free),
            _ => None,
        }
    }
}

pub(crate) fn duration(delta: f64) -> Result<Duration, String> {
    Duration::try_from_secs_f64(delta)
        .map_err(|_| format!("cannot advance by {delta:?}: `delta` must be 0 to 1e19 seconds"))
}
