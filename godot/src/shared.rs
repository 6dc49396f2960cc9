//! Lets nodes with the same settings share what is costly to make.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

/// Values by key, each kept only while some node holds it.
pub(crate) struct Shared<K, V>(RefCell<Vec<(K, Weak<V>)>>);

impl<K: PartialEq, V> Shared<K, V> {
    pub const fn new() -> Self {
        Self(RefCell::new(Vec::new()))
    }

    /// A failure is not kept, so the next node tries again.
    pub fn get_or_make<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<Rc<V>, E> {
        self.0
            .borrow_mut()
            .retain(|(_, value)| value.strong_count() > 0);
        if let Some(value) = self.matching(|known| *known == key).pop() {
            return Ok(value);
        }
        let value = Rc::new(make()?);
        self.0.borrow_mut().push((key, Rc::downgrade(&value)));
        Ok(value)
    }

    pub fn matching(&self, matches: impl Fn(&K) -> bool) -> Vec<Rc<V>> {
        let entries = self.0.borrow();
        let found = entries.iter().filter(|(key, _)| matches(key));
        found.filter_map(|(_, value)| value.upgrade()).collect()
    }
}
