//! The states of a machine, and how they nest.

use std::ops::{Index, Range};

use proc_macro2::Ident;
use syn::ext::IdentExt;

use crate::index::{IdVec, RegionId, StateId};
use crate::lists::Collect;
use crate::state_set::StateSet;
use crate::syntax::{self, Attrs, Fields, GroupField, InnerMachine, Kind, Variant};

/// The group that holds the top-level states.
pub const ROOT: StateId = StateId(0);
pub const ROOT_REGION: RegionId = RegionId(0);

#[derive(Debug)]
pub struct Tree {
    pub nodes: IdVec<StateId, State>,
    pub leaves: Vec<StateId>,
    pub regions: IdVec<RegionId, Region>,
}

#[derive(Debug)]
pub struct State {
    pub ident: Ident,
    pub name: String,
    pub kind: Kind,
    pub attrs: Attrs,
    pub fields: Fields,
    /// The data of a group.
    pub data: Vec<GroupField>,
    pub inner: Option<InnerMachine>,
    /// The root is its own parent.
    pub parent: StateId,
    pub children: Vec<StateId>,
    /// The id after its last descendant.
    pub end: StateId,
    pub region: RegionId,
}

/// The root or a child of a parallel state. Each becomes an enum.
#[derive(Debug)]
pub struct Region {
    pub owner: StateId,
    /// Its leaves and parallel states, with the groups between flattened.
    pub variants: Vec<StateId>,
}

impl State {
    pub fn is_leaf(&self) -> bool {
        matches!(self.kind, Kind::Leaf | Kind::Final)
    }

    pub fn has_data(&self) -> bool {
        !self.fields.list.is_empty()
    }

    /// An inner machine needs none, since it can start by itself.
    pub fn needs_values(&self) -> bool {
        self.has_data() && self.inner.is_none()
    }
}

impl Tree {
    /// Also gives each state's `initial` line.
    pub fn new(root: syntax::State) -> (Self, IdVec<StateId, Option<Vec<syntax::Target>>>) {
        let mut tree = Self {
            nodes: IdVec::default(),
            leaves: Vec::new(),
            regions: IdVec::default(),
        };
        let mut initials = IdVec::default();
        tree.add(ROOT, root, &mut initials);
        (tree, initials)
    }

    fn add(
        &mut self,
        parent: StateId,
        state: syntax::State,
        initials: &mut IdVec<StateId, Option<Vec<syntax::Target>>>,
    ) -> StateId {
        let id = initials.push(state.initial);
        let region = if id == ROOT || self[parent].kind == Kind::Parallel {
            self.regions.push(Region {
                owner: id,
                variants: Vec::new(),
            })
        } else {
            self[parent].region
        };
        let Variant {
            attrs,
            name: ident,
            fields,
        } = state.variant;
        let name = ident.unraw().to_string();
        self.nodes.push(State {
            ident,
            name,
            kind: state.kind,
            attrs,
            fields,
            data: state.data,
            inner: state.inner,
            parent,
            children: Vec::new(),
            end: id,
            region,
        });
        if state.kind != Kind::Group {
            self.regions[region].variants.push(id);
        }
        if self[id].is_leaf() {
            self.leaves.push(id);
        }
        let children = state
            .children
            .into_iter()
            .map(|child| self.add(id, child, initials));
        self.nodes[id].children = children.collect_vec();
        self.nodes[id].end = StateId(self.nodes.len());
        id
    }

    /// Every state but the root.
    pub fn states(
        &self,
    ) -> impl DoubleEndedIterator<Item = StateId> + ExactSizeIterator + Clone + use<> {
        (1..self.nodes.len()).map(StateId)
    }

    /// The states that hold a machine.
    pub fn holders(&self) -> impl Iterator<Item = StateId> + Clone {
        let leaves = self.leaves.iter().copied();
        leaves.filter(|&leaf| self[leaf].inner.is_some())
    }

    /// The state and its descendants.
    pub fn subtree(&self, state: StateId) -> Range<StateId> {
        state..self[state].end
    }

    pub fn inside(&self, state: StateId) -> Range<StateId> {
        StateId(state.0 + 1)..self[state].end
    }

    pub fn has_regions(&self) -> bool {
        self.regions.len() > 1
    }

    /// A state contains itself.
    pub fn contains(&self, outer: StateId, inner: StateId) -> bool {
        outer.0 <= inner.0 && inner.0 < self[outer].end.0
    }

    /// The state and its ancestors, ending with the root.
    pub fn upward(&self, state: StateId) -> impl Iterator<Item = StateId> + Clone {
        std::iter::successors(Some(state), |&state| {
            (state != ROOT).then(|| self[state].parent)
        })
    }

    /// The child of `outer` that contains `inner`.
    pub fn child_toward(&self, outer: StateId, inner: StateId) -> StateId {
        self.upward(inner)
            .find(|&state| self[state].parent == outer)
            .unwrap_or(ROOT)
    }

    /// Whether the two lie in different regions of one parallel state.
    pub fn are_orthogonal(&self, one: StateId, other: StateId) -> bool {
        let common = self.upward(one).find(|&state| self.contains(state, other));
        common.is_some_and(|common| {
            common != one && common != other && self[common].kind == Kind::Parallel
        })
    }

    pub fn leaves_in(&self, state: StateId) -> &[StateId] {
        within(&self.leaves, &self.subtree(state))
    }

    /// The leaves of a state, as a set. In a set of leaves each leaf brings along the groups that
    /// begin with it, so that neighbours always join into one range.
    pub fn leaf_set(&self, state: StateId) -> StateSet {
        let mut first = state;
        while first != ROOT && self[first].parent.0 + 1 == first.0 {
            first = self[first].parent;
        }
        StateSet::from(first..self[state].end)
    }

    pub fn leaves_of<'a>(&'a self, set: &'a StateSet) -> impl Iterator<Item = StateId> + Clone {
        set.ranges()
            .iter()
            .flat_map(|range| within(&self.leaves, range))
            .copied()
    }

    /// The leaves in other regions than the state's, which can be active together with it.
    pub fn leaves_beside(&self, state: StateId) -> StateSet {
        let regions = self
            .upward(state)
            .filter(|&region| self[self[region].parent].kind == Kind::Parallel);
        regions
            .map(|region| {
                self.leaf_set(self[region].parent)
                    .without(&self.leaf_set(region))
            })
            .collect()
    }

    /// The variants of the state's own region that lie in it.
    pub fn variants_in(&self, state: StateId) -> &[StateId] {
        within(
            &self.regions[self[state].region].variants,
            &self.subtree(state),
        )
    }

    /// The regions of the parallel states that the state contains.
    pub fn regions_below(&self, state: StateId) -> impl Iterator<Item = RegionId> + use<> {
        let before = |bound| self.regions.partition_point(|region| region.owner < bound);
        (before(self.inside(state).start)..before(self[state].end)).map(RegionId)
    }

    /// Whether reaching it finishes the machine.
    pub fn is_top_final(&self, state: StateId) -> bool {
        self[state].kind == Kind::Final && self[state].parent == ROOT
    }

    /// Whether it can be `done`, or as a region count as done.
    pub fn can_finish(&self, state: StateId) -> bool {
        let mut children = self[state].children.iter();
        match self[state].kind {
            Kind::Leaf => false,
            Kind::Final => true,
            Kind::Group => children.any(|&child| self[child].kind == Kind::Final),
            Kind::Parallel => children.all(|&region| self.can_finish(region)),
        }
    }

    /// The most leaves that can be active in it at once.
    pub fn width(&self, state: StateId) -> usize {
        let widths = self[state].children.iter().map(|&child| self.width(child));
        match self[state].kind {
            Kind::Parallel => widths.sum(),
            _ => widths.max().unwrap_or(1),
        }
    }

    pub fn names(&self, states: impl IntoIterator<Item = StateId>) -> Vec<&str> {
        states
            .into_iter()
            .map(|state| self[state].name.as_str())
            .collect_vec()
    }
}

/// The part of a sorted list that lies in a range.
pub fn within<'a>(sorted: &'a [StateId], range: &Range<StateId>) -> &'a [StateId] {
    let before = |bound: StateId| sorted.partition_point(|state| state.0 < bound.0);
    &sorted[before(range.start)..before(range.end)]
}

impl Index<StateId> for Tree {
    type Output = State;

    fn index(&self, id: StateId) -> &State {
        &self.nodes[id]
    }
}
