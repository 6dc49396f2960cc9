//! State machine nodes: one whose states are its children, and one for each `machine_node!`.

mod children;
mod class;
mod context;
mod definition;
mod events;
mod generated;
mod runner;
mod table;

pub use table::NpcStateMachine;

/// What the macros expand to.
pub(crate) mod support {
    pub use super::context::{Lender, Owned, Parent};
    pub use super::events::{Events, WithSerde, WithoutSerde};
    pub use super::generated::Generated;
    pub use super::runner::{Host, Runner};
}
