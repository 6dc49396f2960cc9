//! Index types that cannot be mixed up, and lists that only take their own.

use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};

use crate::lists::Collect;

pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);

        impl Id for $name {
            fn new(index: usize) -> Self {
                Self(index)
            }

            fn index(self) -> usize {
                self.0
            }
        }
    )*};
}

ids! {
    /// States are numbered in document order, so a state's descendants follow it without a gap.
    StateId,
    RegionId,
    EventId,
    VarId,
    RuleId,
    HookId,
    PatternId,
    AssignmentId,
    ClaimId,
    TriggerId,
    TimerId,
    TransitionId,
    /// One number that a step of the interpreter can read or write.
    Slot,
}

#[derive(Clone, Debug)]
pub struct IdVec<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> IdVec<I, T> {
    pub fn push(&mut self, item: T) -> I {
        self.0.push(item);
        I::new(self.0.len() - 1)
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + Clone + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    pub fn with_ids(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + Clone {
        self.0
            .iter()
            .enumerate()
            .map(|(index, item)| (I::new(index), item))
    }

    /// A list with one value for each of these items.
    pub fn map<U>(&self, value: impl FnMut(&T) -> U) -> IdVec<I, U> {
        self.0.iter().map(value).collect()
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self(items.into_iter().collect_vec(), PhantomData)
    }
}

impl<I, T> Deref for IdVec<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        // Unoptimised, as a macro runs, a slice is indexed with fewer calls than a `Vec`.
        &self.0.as_slice()[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0.as_mut_slice()[id.index()]
    }
}
