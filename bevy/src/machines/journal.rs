//! What a machine has done since observers last heard of it, and how that is saved.

use std::fmt::Display;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use state_machine::Controllable;
use state_machine::chart::Rule;

use super::events::{MachineFailed, StateCause, StateChanged, StateEntered, StateExited};
use crate::report::trigger;

#[derive(Clone, Debug)]
pub(crate) enum Entry<Id> {
    /// From one leaf to another, or from none at the start.
    Moved(Option<Id>, Id),
    Loaded(Id),
    // Boxed, since a rule is large and each machine keeps its journal's memory.
    Entered(Id, Box<StateCause>),
    Exited(Id, Box<StateCause>),
    Failed(Arc<BevyError>),
}

pub(super) fn announce<M: Controllable + 'static>(
    world: &mut World,
    entity: Entity,
    entry: Entry<M::Id>,
) {
    let changed = |from, to, is_load| StateChanged::<M> {
        entity,
        from,
        to,
        is_load,
    };
    match entry {
        Entry::Moved(from, to) => trigger(world, changed(from, to, false)),
        Entry::Loaded(leaf) => trigger(world, changed(None, leaf, true)),
        Entry::Entered(state, cause) => trigger(
            world,
            StateEntered::<M> {
                entity,
                state,
                cause: *cause,
            },
        ),
        Entry::Exited(state, cause) => trigger(
            world,
            StateExited::<M> {
                entity,
                state,
                cause: *cause,
            },
        ),
        Entry::Failed(error) => {
            warn!(
                "{entity}: a `try` of `{}` failed: {error}",
                ShortName::of::<M>()
            );
            let machine = PhantomData;
            trigger(
                world,
                MachineFailed::<M> {
                    entity,
                    error,
                    machine,
                },
            );
        }
    }
}

/// An entry with its states by name. A save can fall between a call and its report, and a blow
/// that was lost there would change the future.
#[derive(Serialize, Deserialize)]
pub(super) enum SavedEntry {
    Moved(Option<String>, String),
    Entered(String, SavedCause),
    Exited(String, SavedCause),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum SavedCause {
    Start,
    Reset,
    Rule {
        index: usize,
        trigger: Option<String>,
    },
    Change,
    Reload,
}

impl SavedEntry {
    /// Leaves out failures, and the news of a load, which the next load gives anew.
    pub fn of<Id: Display>(entry: &Entry<Id>) -> Option<Self> {
        Some(match entry {
            Entry::Moved(from, to) => Self::Moved(from.as_ref().map(Id::to_string), to.to_string()),
            Entry::Entered(state, cause) => Self::Entered(state.to_string(), (**cause).into()),
            Entry::Exited(state, cause) => Self::Exited(state.to_string(), (**cause).into()),
            Entry::Loaded(_) | Entry::Failed(_) => return None,
        })
    }

    /// `None` if the table has lost one of its states.
    pub fn restore<Id>(
        self,
        state: impl Fn(&str) -> Option<Id>,
        rules: &[Rule<'static>],
    ) -> Option<Entry<Id>> {
        Some(match self {
            Self::Moved(None, to) => Entry::Moved(None, state(&to)?),
            Self::Moved(Some(from), to) => Entry::Moved(Some(state(&from)?), state(&to)?),
            Self::Entered(name, cause) => {
                Entry::Entered(state(&name)?, cause.restore(rules).into())
            }
            Self::Exited(name, cause) => Entry::Exited(state(&name)?, cause.restore(rules).into()),
        })
    }
}

impl From<StateCause> for SavedCause {
    fn from(cause: StateCause) -> Self {
        match cause {
            StateCause::Start => Self::Start,
            StateCause::Reset => Self::Reset,
            StateCause::Rule(rule) => Self::Rule {
                index: rule.index(),
                trigger: rule.trigger().map(str::to_owned),
            },
            StateCause::Change => Self::Change,
            StateCause::Reload => Self::Reload,
        }
    }
}

impl SavedCause {
    fn restore(self, rules: &[Rule<'static>]) -> StateCause {
        match self {
            Self::Start => StateCause::Start,
            Self::Reset => StateCause::Reset,
            // Rules may have been added or removed since, so the nearest of its kind stands in.
            Self::Rule { index, trigger } => (rules.iter())
                .filter(|rule| rule.trigger() == trigger.as_deref())
                .min_by_key(|rule| rule.index().abs_diff(index))
                .map_or(StateCause::Change, |&rule| StateCause::Rule(rule)),
            Self::Change => StateCause::Change,
            Self::Reload => StateCause::Reload,
        }
    }
}
