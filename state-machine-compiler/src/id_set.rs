//! An ordered set of ids.

use std::collections::{BTreeSet, btree_set};
use std::marker::PhantomData;

use crate::index::Id;

/// Every kind of id is stored as a number, so rustc builds one tree for all. See [`crate::lists`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdSet<I>(BTreeSet<usize>, PhantomData<I>);

impl<I: Id> IdSet<I> {
    pub fn new() -> Self {
        Self(BTreeSet::new(), PhantomData)
    }

    /// Whether it was new.
    pub fn insert(&mut self, id: I) -> bool {
        self.0.insert(id.index())
    }

    /// Whether it was there.
    pub fn remove(&mut self, id: I) -> bool {
        self.0.remove(&id.index())
    }

    pub fn contains(&self, id: I) -> bool {
        self.0.contains(&id.index())
    }

    pub fn first(&self) -> Option<I> {
        self.iter().next()
    }

    pub fn without(&self, other: &Self) -> Self {
        self.iter().filter(|&id| !other.contains(id)).collect()
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.0.is_disjoint(&other.0)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> Iter<'_, I> {
        Iter(self.0.iter(), PhantomData)
    }
}

impl<I: Id> Default for IdSet<I> {
    fn default() -> Self {
        Self::new()
    }
}

impl<I: Id> Extend<I> for IdSet<I> {
    fn extend<Ids: IntoIterator<Item = I>>(&mut self, ids: Ids) {
        for id in ids {
            self.insert(id);
        }
    }
}

impl<I: Id> FromIterator<I> for IdSet<I> {
    fn from_iter<Ids: IntoIterator<Item = I>>(ids: Ids) -> Self {
        let mut set = Self::new();
        set.extend(ids);
        set
    }
}

impl<'a, I: Id> IntoIterator for &'a IdSet<I> {
    type Item = I;
    type IntoIter = Iter<'a, I>;

    fn into_iter(self) -> Iter<'a, I> {
        self.iter()
    }
}

#[derive(Clone, Debug)]
pub struct Iter<'a, I>(btree_set::Iter<'a, usize>, PhantomData<I>);

impl<I: Id> Iterator for Iter<'_, I> {
    type Item = I;

    fn next(&mut self) -> Option<I> {
        Some(I::new(*self.0.next()?))
    }
}
