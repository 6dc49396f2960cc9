//! Flat machines that are read at run time.

mod control;
mod definition;
mod draw;
mod file;
mod keys;
mod name;
mod read;
mod state;
mod warning;
mod write;

use alloc::sync::Arc;

pub use file::LoadError;
pub use state::TableState;
pub use warning::Warning;

use crate::{Outcome, Refusal, UnknownState};
use definition::Definition;

/// A flat machine read from any serde format, for designers who should not recompile.
///
/// A table that has loaded is valid, and its clones share one definition. Run it under a
/// [`Controller`](crate::Controller), or keep just a [`TableState`] for each entity.
///
/// ```
/// use state_machine::{Controller, Table};
///
/// let file = r#"{
///     "states": ["Idle", "Run", "Jump"],
///     "transitions": [
///         { "from": "Idle", "to": "Run" },
///         { "from": "Run", "to": "Jump" },
///         { "allowFromAny": true, "to": "Idle" }
///     ]
/// }"#;
/// let table = Table::parse(file, |text| serde_json::from_str(text))?;
/// assert!(table.warnings().is_empty());
///
/// let mut player = Controller::new(table);
/// assert!(player.change_state_by_name("Jump").is_err());
/// player.change_state_by_name("Run")?;
/// assert_eq!(player.state_name(), "Run");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table(Arc<Definition>);

impl Table {
    /// The states, in the order of the file.
    #[must_use]
    pub fn states(&self) -> &[TableState] {
        &self.0.states.in_order
    }

    /// The state to start in.
    #[must_use]
    pub fn initial(&self) -> TableState {
        self.states()[usize::from(self.0.initial)].clone()
    }

    /// The state with exactly this name.
    ///
    /// # Errors
    ///
    /// There is no such state. The error holds the nearest name.
    pub fn state(&self, name: &str) -> Result<TableState, UnknownState<TableState>> {
        let index = self.index_of(name)?;
        Ok(self.states()[usize::from(index)].clone())
    }

    /// What is legal but probably not meant. Loading also logs these.
    #[must_use]
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// The file's `autoInitializeOnLoad`: whether a controller starts at once.
    #[must_use]
    pub fn auto_initializes(&self) -> bool {
        self.0.settings.auto_initialize
    }

    /// The file's `deactivateOtherStates`: whether inactive states' objects are hidden.
    #[must_use]
    pub fn deactivates_other_states(&self) -> bool {
        self.0.settings.deactivate_other_states
    }

    /// The file's `logTransitions`: whether transitions and refusals are logged.
    #[must_use]
    pub fn logs_transitions(&self) -> bool {
        self.0.settings.log_transitions
    }

    fn index_of(&self, name: &str) -> Result<u16, UnknownState<TableState>> {
        self.0.states.index_of(name)
    }
}

impl TableState {
    /// Becomes the state with this name, if the table permits it.
    ///
    /// # Errors
    ///
    /// In this order: it is in that state and the table has no `allowSelfTransition`; the name is
    /// unknown; no rule permits the change.
    pub fn change_state_by_name(
        &mut self,
        table: &Table,
        name: &str,
    ) -> Result<Outcome<Self>, Refusal<Self>> {
        if name == self.name() && !table.0.allows_self_transitions {
            let state = self.clone();
            return Err(Refusal::AlreadyThere { state });
        }
        let index = table.index_of(name)?;
        let to = table.states()[usize::from(index)].clone();
        if table.0.permits(table.0.states.find(self.name()), index) {
            Ok(self.move_to(to))
        } else {
            let from = self.clone();
            Err(Refusal::NotInTable { from, to })
        }
    }

    /// Carries on under a reloaded table, or after loading a save. The state is kept if the table
    /// has its name ([`Outcome::Stayed`]), and otherwise changes to the table's initial state.
    pub fn adopt(&mut self, table: &Table) -> Outcome<Self> {
        match table.0.states.find(self.name()) {
            Some(_) => Outcome::Stayed,
            None => self.move_to(table.initial()),
        }
    }

    fn move_to(&mut self, to: Self) -> Outcome<Self> {
        let from = core::mem::replace(self, to.clone());
        Outcome::Changed { from, to }
    }
}
