//! Where a generated machine's context comes from.

use godot::obj::Inherits;
use godot::prelude::*;

/// Lends a machine its context for one call.
pub trait Lender: Default + 'static {
    /// The type on the machine's `context` line.
    type Context;

    /// Whether [`lend`](Self::lend) can work for this node.
    ///
    /// # Errors
    ///
    /// What is wrong with the scene.
    fn check(_node: &Node) -> Result<(), String> {
        Ok(())
    }

    /// The context.
    ///
    /// # Errors
    ///
    /// As [`check`](Self::check).
    fn lend(&mut self, node: &Node) -> Result<&mut Self::Context, String>;
}

/// A value that the node keeps.
#[derive(Default)]
pub struct Owned<C>(C);

impl<C: Default + 'static> Lender for Owned<C> {
    type Context = C;

    fn lend(&mut self, _: &Node) -> Result<&mut C, String> {
        Ok(&mut self.0)
    }
}

/// The node's parent. It is looked up for each call, since a node can be given another.
pub struct Parent<T: GodotClass>(Option<Gd<T>>);

impl<T: GodotClass> Default for Parent<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Inherits<Node>> Parent<T> {
    fn of(node: &Node) -> Result<Gd<T>, String> {
        let parent = node.get_parent().and_then(|parent| parent.try_cast().ok());
        parent.ok_or_else(|| format!("its parent must be a {}", T::class_id()))
    }
}

impl<T: Inherits<Node>> Lender for Parent<T> {
    type Context = Gd<T>;

    fn check(node: &Node) -> Result<(), String> {
        Self::of(node).map(drop)
    }

    fn lend(&mut self, node: &Node) -> Result<&mut Gd<T>, String> {
        Ok(self.0.insert(Self::of(node)?))
    }
}
