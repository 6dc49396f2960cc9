//! What observers hear of a machine.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy::prelude::*;
use state_machine::Controllable;
use state_machine::chart::Rule;

/// A transition of a [`StateMachine<M>`](crate::StateMachine), or with `M` as
/// [`Table`](state_machine::Table) of a [`TableMachine`](crate::TableMachine).
///
/// Each is reported, also into a state that a call only passed through, so by now the machine
/// may be further on.
#[derive(EntityEvent)]
#[non_exhaustive]
pub struct StateChanged<M: Controllable + 'static> {
    /// The entity that has the machine.
    pub entity: Entity,
    /// The leaf that was left. `None` at the start or after a load, which is reported for each
    /// active leaf.
    pub from: Option<M::Id>,
    /// The leaf that was entered.
    pub to: M::Id,
    /// Whether the machine was loaded in this leaf, and so has not entered it.
    pub is_load: bool,
}

/// A state or group was entered. A load enters nothing, so this is the place for what must happen
/// once, such as a blow.
#[derive(EntityEvent)]
#[non_exhaustive]
pub struct StateEntered<M: Controllable + 'static> {
    /// The entity that has the machine.
    pub entity: Entity,
    /// The state or group. Groups are entered from the outside in.
    pub state: M::Id,
    /// Why.
    pub cause: StateCause,
}

/// A state or group was exited. To despawn a machine exits nothing.
#[derive(EntityEvent)]
#[non_exhaustive]
pub struct StateExited<M: Controllable + 'static> {
    /// The entity that has the machine.
    pub entity: Entity,
    /// The state or group. Groups are exited from the inside out.
    pub state: M::Id,
    /// Why.
    pub cause: StateCause,
}

/// Why a state was entered or exited.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a box would cost it `Copy`")]
pub enum StateCause {
    /// A new machine started.
    Start,
    /// The machine started over.
    Reset,
    /// This rule fired. Its `trigger()` is the event, timer or `always`, as the table spells it.
    Rule(Rule<'static>),
    /// A change of state with no rule to name: in a machine without `transitions`, or in a
    /// [`TableMachine`](crate::TableMachine).
    Change,
    /// A `TableMachine`'s table no longer has the state that it was in.
    Reload,
}

/// A `try` failed in a call that the plugin made. It is logged too, and the machine carries on.
#[derive(EntityEvent)]
#[non_exhaustive]
pub struct MachineFailed<M: 'static> {
    /// The entity that has the machine.
    pub entity: Entity,
    /// `downcast_ref` gives the type in the table's `error` line.
    pub error: Arc<BevyError>,
    pub(super) machine: PhantomData<fn() -> M>,
}

/// Derives would ask for `M: Clone` and `M: Debug`.
macro_rules! clone_and_debug {
    ($Event:ident { $($field:ident),* }) => {
        impl<M: Controllable> Clone for $Event<M> {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }
        }

        impl<M: Controllable> fmt::Debug for $Event<M> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($Event))
                    $(.field(stringify!($field), &self.$field))*
                    .finish()
            }
        }
    };
}

clone_and_debug! { StateChanged { entity, from, to, is_load } }
clone_and_debug! { StateEntered { entity, state, cause } }
clone_and_debug! { StateExited { entity, state, cause } }
clone_and_debug! { MachineFailed { entity, error, machine } }
