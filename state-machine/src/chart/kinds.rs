//! The kinds of state, target and rule.

/// How a state was declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A state with nothing inside it.
    Leaf,
    /// A leaf that finishes the group around it, or the machine.
    Final,
    /// One of its children is active at a time.
    Group,
    /// All its children are active at once.
    Parallel,
}

/// How a target is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// The state itself, and then its initial state if it is a group.
    Direct,
    /// `history G`
    History,
    /// `deep history G`
    DeepHistory,
    /// `resume G`
    Resume,
}

/// What a rule does to the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// Goes to its [`targets`](super::Rule::targets).
    Go,
    /// Goes to its targets, and leaves its source group on the way.
    Reenter,
    /// Runs its action alone.
    Stay,
    /// Nothing.
    Ignore,
    /// Nothing, and `send` says so.
    Reject,
    /// Keeps the event for a later state.
    Defer,
    /// Runs its action, and sends an event to the inner machine.
    Forward,
}
