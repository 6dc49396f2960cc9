//! The state of a designer's table as a component.

use bevy::prelude::*;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};
use state_machine::{Outcome, Refusal, Table, TableState};

use super::children::{Shown, States};
use super::events::StateCause;
use super::journal::{self, Entry, SavedEntry};
use super::table_asset::TableAsset;
use crate::definition::{self, Definition, Shared};
use crate::readiness::Defined;
use crate::report::Outbox;

/// Runs a [`TableAsset`]. Observers hear of it as of a machine whose type is [`Table`], and it shows
/// and hides the children that are named after its states.
///
/// On a reload it keeps its state by name, or else changes to the initial state.
#[derive(Component, Reflect, Clone, Debug)]
#[require(Shown<Self>)]
#[reflect(Component, Clone)]
#[type_path = "bevy_npc"]
pub struct TableMachine {
    table: Definition<TableAsset, Call>,
    progress: Progress,
}

#[derive(Reflect, Serialize, Deserialize, Clone, Debug, Default)]
#[reflect(opaque, Clone, Serialize, Deserialize)]
#[serde(from = "SavedProgress", into = "SavedProgress")]
struct Progress {
    state: Option<TableState>,
    saved: Option<TableState>,
    journal: Vec<Entry<TableState>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedProgress {
    state: Option<TableState>,
    unreported: Vec<SavedEntry>,
}

impl From<Progress> for SavedProgress {
    fn from(progress: Progress) -> Self {
        Self {
            state: progress.state.or(progress.saved),
            unreported: progress.journal.iter().filter_map(SavedEntry::of).collect(),
        }
    }
}

impl From<SavedProgress> for Progress {
    fn from(saved: SavedProgress) -> Self {
        let named = |name: &str| TableState::deserialize(StrDeserializer::<Error>::new(name)).ok();
        let entries = saved.unreported.into_iter();
        Self {
            state: None,
            saved: saved.state,
            journal: entries
                .filter_map(|entry| entry.restore(named, &[]))
                .collect(),
        }
    }
}

#[derive(TypePath, Serialize, Deserialize, Clone)]
enum Call {
    Initialize,
    Change(String),
}

impl TableMachine {
    /// Starts once the table has loaded. If its `autoInitializeOnLoad` is off, it waits for
    /// [`initialize`](Self::initialize) or the first change.
    #[must_use]
    pub fn new(table: Handle<TableAsset>) -> Self {
        Self {
            table: Definition::new(table),
            progress: Progress::default(),
        }
    }

    /// Carries on from a saved state, or from the initial one if the table no longer has it.
    #[must_use]
    pub fn with_state(mut self, state: TableState) -> Self {
        self.progress.saved = Some(state);
        self
    }

    /// The current state. `None` before the start.
    #[must_use]
    pub fn state(&self) -> Option<&TableState> {
        self.progress.state.as_ref()
    }

    /// Starts. A second call starts over from the initial state.
    pub fn initialize(&mut self) {
        let Some(table) = self.table.current().cloned() else {
            return self.table.wait(Call::Initialize);
        };
        self.start(&table);
    }

    /// Changes to the state with this name, if the table permits it. Starts first if need be.
    ///
    /// Before the table has loaded the call waits and returns `Ok`, and a refusal is logged.
    ///
    /// # Errors
    ///
    /// The [`Refusal`] says why not.
    pub fn change_state_by_name(&mut self, name: &str) -> Result<(), Refusal<TableState>> {
        let Some(table) = self.table.current().cloned() else {
            self.table.wait(Call::Change(name.into()));
            return Ok(());
        };
        let state = match &mut self.progress.state {
            Some(state) => state,
            None => self.start(&table),
        };
        let outcome = state.change_state_by_name(&table, name)?;
        self.record(outcome, StateCause::Change);
        Ok(())
    }

    /// The table that it was given.
    #[must_use]
    pub fn handle(&self) -> &Handle<TableAsset> {
        self.table.handle()
    }

    /// Carries on under another table, as after a reload, once that has loaded.
    pub fn set_handle(&mut self, table: Handle<TableAsset>) {
        self.table.set_handle(table);
    }

    fn start(&mut self, table: &Table) -> &mut TableState {
        let Progress {
            state,
            saved,
            journal,
        } = &mut self.progress;
        let cause = match (state.take(), saved.take()) {
            (_, Some(mut saved)) => {
                if !saved.adopt(table).is_changed() {
                    journal.push(Entry::Loaded(saved.clone()));
                    return state.insert(saved);
                }
                StateCause::Reload
            }
            (Some(old), None) => {
                journal.push(Entry::Exited(old, StateCause::Reset.into()));
                StateCause::Reset
            }
            (None, None) => StateCause::Start,
        };
        journal.push(Entry::Moved(None, table.initial()));
        journal.push(Entry::Entered(table.initial(), cause.into()));
        state.insert(table.initial())
    }

    fn record(&mut self, outcome: Outcome<TableState>, cause: StateCause) {
        if let Outcome::Changed { from, to } = outcome {
            self.progress.journal.extend([
                Entry::Exited(from.clone(), cause.into()),
                Entry::Entered(to.clone(), cause.into()),
                Entry::Moved(Some(from), to),
            ]);
        }
    }

    fn take_up(&mut self, table: &TableAsset, entity: Entity) {
        self.table.take_up(table);
        if let Some(state) = &mut self.progress.state {
            let outcome = state.adopt(table);
            self.record(outcome, StateCause::Reload);
        } else if table.auto_initializes() || self.progress.saved.is_some() {
            self.start(table);
        }
        for call in self.table.take_calls_due() {
            match call {
                Call::Initialize => self.initialize(),
                Call::Change(name) => {
                    if let Err(refusal) = self.change_state_by_name(&name) {
                        let (table, name) = (&self.table, name.escape_debug());
                        warn!("{entity}: {table} refused `{name}`: {refusal}");
                    }
                }
            }
        }
    }
}

pub(super) fn take_up_tables(
    mut machines: Query<(Entity, &mut TableMachine)>,
    tables: Res<Assets<TableAsset>>,
) {
    machines.par_iter_mut().for_each(|(entity, mut machine)| {
        if let Some(table) = machine.table.newer(&tables) {
            machine.take_up(table, entity);
        }
    });
}

impl Outbox for TableMachine {
    type Item = Entry<TableState>;

    fn drain(&mut self, entity: Entity) -> impl Iterator<Item = Entry<TableState>> {
        let logs = (self.table.running()).is_some_and(|table| table.logs_transitions());
        self.progress
            .journal
            .drain(..)
            .inspect(move |entry| match entry {
                Entry::Moved(Some(from), to) if logs => info!("{entity}: {from} -> {to}"),
                Entry::Moved(None, to) | Entry::Loaded(to) if logs => {
                    info!("{entity}: start in {to}");
                }
                _ => {}
            })
    }

    fn announce(world: &mut World, entity: Entity, entry: Entry<TableState>) {
        journal::announce::<Table>(world, entity, entry);
    }
}

impl Defined for TableMachine {
    fn definition(&self) -> &Definition<impl Shared, impl definition::Call> {
        &self.table
    }

    fn definition_mut(&mut self) -> &mut Definition<impl Shared, impl definition::Call> {
        &mut self.table
    }
}

impl States for TableMachine {
    type Memo = Option<(TableState, TableAsset)>;

    fn memo(&self) -> Self::Memo {
        self.progress
            .state
            .clone()
            .zip(self.table.running().cloned())
    }

    fn matches(&self, memo: &Self::Memo) -> bool {
        let Some((state, table)) = memo else {
            return self.progress.state.is_none();
        };
        self.state() == Some(state) && self.table.running().is_some_and(|t| t.is_clone_of(table))
    }

    fn shows(&self, name: &str, before: &Self::Memo) -> Option<bool> {
        let (state, table) = self.state().zip(self.table.running())?;
        if state.name() == name {
            return Some(true);
        }
        // A reload may have removed the state that was shown.
        let was_shown = before.iter().any(|(state, _)| state.name() == name);
        let is_state = was_shown || table.states().iter().any(|state| state.name() == name);
        (is_state && table.deactivates_other_states()).then_some(false)
    }
}
