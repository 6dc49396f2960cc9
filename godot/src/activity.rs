//! Whether a node is in the middle of a call that lets scripts run.

use std::rc::Rc;

use godot::prelude::*;

/// Counts a node's running calls. Unlike a flag, the count is put right if one panics.
#[derive(Default)]
pub struct Activity(Rc<()>);

impl Activity {
    /// The call runs until the result is dropped.
    #[must_use]
    pub fn begin(&self) -> Rc<()> {
        Rc::clone(&self.0)
    }

    /// Whether a call is running.
    #[must_use]
    pub fn is_busy(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }

    /// A handler may not call `advance`: the signals of the two calls would be mixed up, and could
    /// go on for ever.
    pub(crate) fn begin_advance(&self) -> Result<Rc<()>, &'static str> {
        if self.is_busy() {
            return Err("cannot advance from one of its own signals");
        }
        Ok(self.begin())
    }
}

/// Answers a script that frees a busy node, which would take its memory from under the running call.
/// The node loses its parent and children now, and is freed at the end of the frame.
pub fn put_off_freeing(node: &mut Node) {
    node.cancel_free();
    node.queue_free();
}
