//! What a transition enters.
//!
//! Every transition has a domain, as in SCXML. It exits all that is active inside the domain, and
//! then enters the domain's [`EntrySet`].

use crate::index::StateId;
use crate::lists::Collect;
use crate::model::{Model, Target, Value};
use crate::syntax::{Entry, Kind};
use crate::tree::{ROOT, Tree};

/// A state and what is entered inside it, unless a history says otherwise.
#[derive(Debug)]
pub struct EntrySet {
    pub state: StateId,
    /// The histories to try first. One that holds a record replaces `inside`.
    pub restores: Vec<History>,
    /// Whether a record that is restored here brings its time and inner machines along.
    pub resumes: bool,
    /// One child of a group, or every region of a parallel state.
    pub inside: Vec<EntrySet>,
    pub values: Option<Values>,
}

#[derive(Debug)]
pub enum Values {
    /// Written in the rule.
    Given(Value),
    /// Written in the `initial` line of this group.
    Initial(StateId),
}

/// `history G` or `deep history G`. `resume G` is a deep history too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct History {
    pub owner: StateId,
    pub is_deep: bool,
}

impl History {
    pub fn of(target: &Target) -> Option<Self> {
        (target.entry != Entry::Direct).then_some(Self {
            owner: target.state,
            is_deep: target.entry != Entry::History,
        })
    }

    /// Whether returning to it can put the machine straight into this state, data and all.
    pub fn remembers(self, tree: &Tree, state: StateId) -> bool {
        let is_chosen_child =
            tree[state].parent == self.owner && tree[self.owner].kind == Kind::Group;
        is_chosen_child || (self.is_deep && tree.contains(self.owner, state))
    }

    /// Whether returning to it brings back the data of this group.
    pub fn keeps_data_of(self, tree: &Tree, group: StateId) -> bool {
        group == self.owner || tree[group].parent == self.owner || self.remembers(tree, group)
    }
}

/// The groups that hold all the targets, from the innermost around `state` out to the root.
pub fn groups_around<'a>(
    tree: &'a Tree,
    state: StateId,
    targets: &'a [Target],
) -> impl Iterator<Item = StateId> {
    let holds_targets = move |&group: &StateId| {
        tree[group].kind == Kind::Group && targets.iter().all(|target| target.lies_in(tree, group))
    };
    tree.upward(state).filter(holds_targets)
}

/// The source itself if the targets lie in it, and otherwise the nearest group around both.
pub fn domain(tree: &Tree, source: StateId, targets: &[Target], reenter: bool) -> StateId {
    if !reenter && targets.iter().all(|target| target.lies_in(tree, source)) {
        return source;
    }
    groups_around(tree, tree[source].parent, targets)
        .next()
        .unwrap_or(ROOT)
}

impl EntrySet {
    /// With no targets, this is where the state starts.
    pub fn new<'a>(model: &'a Model, state: StateId, targets: &[&'a Target]) -> Self {
        let tree = &model.tree;
        let mut targets: Vec<&Target> = targets.to_vec();
        targets.retain(|target| tree.contains(state, target.state));
        if targets.iter().all(|target| target.state == state) {
            targets.extend(&model.initials[state]);
        }
        let (here, below): (Vec<&Target>, Vec<&Target>) =
            targets.iter().partition(|target| target.state == state);

        let mut restores = here
            .iter()
            .filter_map(|target| History::of(target))
            .collect_vec();
        restores.dedup();
        let with_values = here.iter().find(|target| target.value.fields.is_some());
        let values = with_values.map(|target| {
            target
                .initial_of
                .map_or_else(|| Values::Given(target.value.clone()), Values::Initial)
        });
        let enter = |child| Self::new(model, child, &below);
        let inside = match (tree[state].kind, below.first()) {
            (Kind::Group, Some(target)) => vec![enter(tree.child_toward(state, target.state))],
            (Kind::Group, None) => vec![enter(tree[state].children[0])],
            _ => tree[state]
                .children
                .iter()
                .copied()
                .map(enter)
                .collect_vec(),
        };
        Self {
            state,
            restores,
            resumes: here.iter().any(|target| target.entry == Entry::Resume),
            inside,
            values,
        }
    }

    /// Itself and all that it enters, outermost first.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = Vec::new();
        let mut waiting = vec![self];
        while let Some(next) = waiting.pop() {
            parts.push(next);
            waiting.extend(next.inside.iter().rev());
        }
        parts
    }

    /// The states that it enters if no history holds a record, outermost first.
    pub fn entered(&self) -> impl Iterator<Item = StateId> + Clone {
        self.parts().into_iter().skip(1).map(|part| part.state)
    }

    /// The groups that it enters with values for their data.
    pub fn given_groups<'a>(&'a self, tree: &'a Tree) -> impl Iterator<Item = &'a Self> {
        let entered = self.parts().into_iter().skip(1);
        entered.filter(|part| part.values.is_some() && !tree[part.state].is_leaf())
    }

    pub fn uses_history(&self) -> bool {
        !self.restores.is_empty() || self.inside.iter().any(Self::uses_history)
    }

    /// The leaf or parallel state that its region's enum will hold.
    pub fn variant(&self, tree: &Tree) -> &Self {
        match tree[self.state].kind {
            Kind::Group => self.inside[0].variant(tree),
            _ => self,
        }
    }

    /// A state with fields and no values, outside the one that the caller has `supplied`.
    pub fn lacking(&self, tree: &Tree, supplied: Option<StateId>) -> Option<StateId> {
        if Some(self.state) == supplied {
            return None;
        }
        if tree[self.state].needs_values() && self.values.is_none() {
            return Some(self.state);
        }
        self.inside
            .iter()
            .find_map(|inner| inner.lacking(tree, supplied))
    }
}
