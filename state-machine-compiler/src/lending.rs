//! What a state lends its inner machine as the context.

use proc_macro2::{Ident, TokenStream, TokenTree};

use crate::index::StateId;
use crate::model::Model;

impl Model {
    /// What follows a state's `with`, unless that is just the context, which is lent anyway.
    pub fn lent(&self, holder: StateId) -> Option<&TokenStream> {
        let lent = self.tree[holder].inner.as_ref()?.context.as_ref()?;
        (!self.is_context(&lent.to_string())).then_some(lent)
    }

    /// The name that a state's `with` begins with, and its group, if that is a group's data.
    pub fn lent_group_data(&self, holder: StateId) -> Option<(Ident, StateId)> {
        let name = self
            .lent(holder)?
            .clone()
            .into_iter()
            .find_map(|token| match token {
                TokenTree::Ident(name) => Some(name),
                _ => None,
            })?;
        let has_field = |&group: &StateId| self.tree[group].data.iter().any(|it| it.name == name);
        let group = self.tree.upward(holder).find(has_field)?;
        (!self.is_context(&name.to_string())).then_some((name, group))
    }

    fn is_context(&self, name: &str) -> bool {
        self.header.context.iter().any(|it| it.name == name)
    }
}
