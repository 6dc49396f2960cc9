//! Writes what one call does into a machine's journal.

use state_machine::__private::Observer;
use state_machine::StateChange;
#[cfg(feature = "inspect")]
use state_machine::{__private::inspect::Probe, inspect::Tracer};

use super::events::StateCause;
use super::journal::Entry;

/// The public calls of `state-machine` tell of transitions or of states. This hears both.
pub(super) struct Scribe<'a, Id> {
    pub journal: &'a mut Vec<Entry<Id>>,
    /// The cause of the changes that no rule makes.
    pub cause: StateCause,
    #[cfg(feature = "inspect")]
    pub tracer: Option<&'a Tracer>,
}

impl<Id> Observer<Id> for Scribe<'_, Id> {
    fn moved(&mut self, from: Id, to: Id) {
        self.journal.push(Entry::Moved(Some(from), to));
    }

    fn watches(&self) -> bool {
        true
    }

    fn changed(&mut self, change: StateChange<Id>) {
        // A start exits nothing, so it is over.
        if !change.entered && matches!(self.cause, StateCause::Start) {
            self.cause = StateCause::Change;
        }
        let cause = Box::new(change.rule.map_or(self.cause, StateCause::Rule));
        self.journal.push(if change.entered {
            Entry::Entered(change.state, cause)
        } else {
            Entry::Exited(change.state, cause)
        });
    }

    #[cfg(feature = "inspect")]
    fn probe(&mut self) -> Probe {
        Probe::new(self.tracer)
    }
}
