//! Where groups were left. Loading fits it to the table as it is now.

use alloc::borrow::Cow;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::iter::successors;

use serde::{Deserialize, Serialize, de};

use super::errors::damaged;
use super::list::List;
use super::traits::{Load, known};
use crate::StateId;
use crate::chart::{Kind, State};
use crate::support::{Storage, described};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedHistory {
    group: Cow<'static, str>,
    deep: bool,
    /// The states that were active in it, outermost first.
    states: List<Cow<'static, str>>,
}

pub(super) fn save<M: Storage>(machine: &M) -> List<SavedHistory> {
    let mut records: Vec<SavedHistory> = Vec::new();
    for (row, child) in M::HISTORY.iter().zip(M::history(machine)) {
        let Some(child) = child else { continue };
        let child = child.name().into();
        match records.last_mut() {
            Some(last) if last.group == row.owner.name() && last.deep == row.deep => {
                last.states.0.push(child);
            }
            _ => records.push(SavedHistory {
                group: row.owner.name().into(),
                deep: row.deep,
                states: List([child].into()),
            }),
        }
    }
    List(records)
}

pub(super) fn load<M: Load, E: de::Error>(
    machine: &mut M,
    saved: &[SavedHistory],
) -> Result<(), E> {
    let (mut seen, mut filled) = (BTreeSet::new(), Vec::new());
    for record in saved {
        let owner = known::<M, E>(&record.group)?;
        if !seen.insert((owner, record.deep)) {
            return Err(damaged(format_args!(
                "it has the history of `{owner}` twice"
            )));
        }
        let mut slots = Slots::<M> {
            owner,
            deep: record.deep,
        };
        // The table may ask for the other kind of history now.
        slots.deep ^= slots.of(described::<M>(owner)).is_none();

        let states = record.states.0.iter().map(|name| known::<M, E>(name));
        let states = states.collect::<Result<BTreeSet<_>, _>>()?;
        // Leaves decide, since the groups around them may have changed.
        let (leaves, groups): (Vec<_>, Vec<_>) = (states.into_iter().map(described::<M>))
            .partition(|state| state.children().next().is_none());
        for leaf in leaves {
            if !slots.remember(machine, leaf) {
                let cause = format_args!("`{owner}` cannot have been left in `{leaf:?}` as well");
                return Err(damaged(cause));
            }
        }
        for group in groups {
            slots.remember(machine, group);
        }
        filled.push(slots);
    }
    for slots in filled {
        let owner = described::<M>(slots.owner);
        if slots
            .of(owner)
            .is_some_and(|slot| M::history(machine)[slot].is_some())
        {
            slots.complete(machine, owner);
        }
    }
    Ok(())
}

/// The slots of one history.
struct Slots<M: Storage> {
    owner: M::Id,
    deep: bool,
}

impl<M: Storage> Slots<M> {
    fn of(&self, group: State<'_>) -> Option<usize> {
        let wanted = (self.owner, self.deep, group.index());
        let mut rows = M::HISTORY.iter();
        rows.position(|row| (row.owner, row.deep, row.group.index()) == wanted)
    }

    /// Points the groups around `state` at it, unless one of them points elsewhere.
    fn remember(&self, machine: &mut M, state: State<'_>) -> bool {
        let path = successors(Some(state), |state| state.parent()).filter_map(|state| {
            let parent = state.parent()?;
            // As when it is left, a parallel state's slot holds its first region.
            let child = match parent.kind() {
                Kind::Parallel => parent.index() + 1,
                _ => state.index(),
            };
            Some((self.of(parent)?, M::Id::ALL[child]))
        });
        let held = M::history(machine);
        let fits = (path.clone()).all(|(slot, child)| held[slot].is_none_or(|held| held == child));
        if fits {
            path.for_each(|(slot, child)| M::history_mut(machine)[slot] = Some(child));
        }
        fits
    }

    /// A group or region that the save does not know is remembered where it starts.
    fn complete(&self, machine: &mut M, state: State<'_>) {
        let Some(first) = state.children().next() else {
            return;
        };
        if state.kind() == Kind::Parallel {
            return state
                .children()
                .for_each(|region| self.complete(machine, region));
        }
        let Some(slot) = self.of(state) else { return };
        if M::history(machine)[slot].is_none() {
            for (target, _) in state.initial() {
                self.remember(machine, target);
            }
        }
        let child = *M::history_mut(machine)[slot].get_or_insert(M::Id::ALL[first.index()]);
        self.complete(machine, described::<M>(child));
    }
}
