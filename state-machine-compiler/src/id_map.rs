//! An ordered map with ids for keys.

use std::collections::{BTreeMap, btree_map};
use std::marker::PhantomData;
use std::ops::{Index, Range};

use crate::index::Id;

/// The tree holds only numbers, so rustc builds one for all maps. See [`crate::lists`].
#[derive(Clone, Debug)]
pub struct IdMap<I, T> {
    /// Where in `values` the value of each id is.
    positions: BTreeMap<usize, usize>,
    values: Vec<T>,
    key: PhantomData<I>,
}

impl<I: Id, T> IdMap<I, T> {
    pub fn new() -> Self {
        Self {
            positions: BTreeMap::new(),
            values: Vec::new(),
            key: PhantomData,
        }
    }

    /// Replaces any value that `id` has.
    pub fn insert(&mut self, id: I, value: T) {
        let position = self.position_for(id);
        if position < self.values.len() {
            self.values[position] = value;
        } else {
            self.values.push(value);
        }
    }

    pub fn get_or_insert_with(&mut self, id: I, value: impl FnOnce() -> T) -> &mut T {
        let position = self.position_for(id);
        if position == self.values.len() {
            self.values.push(value());
        }
        &mut self.values[position]
    }

    /// The value is only dropped with the map.
    pub fn remove(&mut self, id: I) {
        self.positions.remove(&id.index());
    }

    pub fn retain(&mut self, keep: impl Fn(I, &T) -> bool) {
        for (index, position) in self.positions.clone() {
            if !keep(I::new(index), &self.values[position]) {
                self.positions.remove(&index);
            }
        }
    }

    /// A new id gets the position past the end, where its value must be pushed.
    fn position_for(&mut self, id: I) -> usize {
        let end = self.values.len();
        *self.positions.entry(id.index()).or_insert(end)
    }

    pub fn get(&self, id: I) -> Option<&T> {
        Some(&self.values[*self.positions.get(&id.index())?])
    }

    pub fn contains_key(&self, id: I) -> bool {
        self.positions.contains_key(&id.index())
    }

    pub fn has_key_in(&self, ids: &Range<I>) -> bool {
        let indices = ids.start.index()..ids.end.index();
        self.positions.range(indices).next().is_some()
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    pub fn iter(&self) -> Iter<'_, I, T> {
        Iter {
            positions: self.positions.iter(),
            map: self,
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = I> + Clone {
        self.positions.keys().map(|&index| I::new(index))
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.iter().map(|(_, value)| value)
    }
}

impl<I: Id, T> Default for IdMap<I, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<I: Id, T> Index<I> for IdMap<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.values[self.positions[&id.index()]]
    }
}

impl<I: Id, T> FromIterator<(I, T)> for IdMap<I, T> {
    fn from_iter<Pairs: IntoIterator<Item = (I, T)>>(pairs: Pairs) -> Self {
        let mut map = Self::new();
        for (id, value) in pairs {
            map.insert(id, value);
        }
        map
    }
}

impl<'a, I: Id, T> IntoIterator for &'a IdMap<I, T> {
    type Item = (I, &'a T);
    type IntoIter = Iter<'a, I, T>;

    fn into_iter(self) -> Iter<'a, I, T> {
        self.iter()
    }
}

#[derive(Debug)]
pub struct Iter<'a, I, T> {
    positions: btree_map::Iter<'a, usize, usize>,
    map: &'a IdMap<I, T>,
}

impl<'a, I: Id, T> Iterator for Iter<'a, I, T> {
    type Item = (I, &'a T);

    fn next(&mut self) -> Option<Self::Item> {
        let (&index, &position) = self.positions.next()?;
        Some((I::new(index), &self.map.values[position]))
    }
}
