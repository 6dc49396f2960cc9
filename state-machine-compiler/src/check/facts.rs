//! What the checks read.

use std::cell::OnceCell;

use super::follow_on::FollowOn;
use super::reachability::Reachability;
use crate::interpret::Knowledge;
use crate::lower::candidates::{Shadowed, shadowed};
use crate::model::Model;
use crate::plan::Plan;
use crate::proof::Verdict;
use crate::tree::Tree;

#[derive(Debug)]
pub struct Facts<'a> {
    pub plan: &'a Plan,
    pub model: &'a Model,
    pub tree: &'a Tree,
    pub shadowed: Vec<Shadowed>,
    pub reachability: Reachability,
    pub follow_on: FollowOn<'a>,
    /// Filled by the check that needs them.
    pub verdicts: OnceCell<Vec<Verdict>>,
}

impl<'a> Facts<'a> {
    pub fn new(plan: &'a Plan, knowledge: Knowledge) -> Self {
        let model = &plan.model;
        let shadowed = shadowed(model, &plan.table, &plan.presumed);
        let reachability = Reachability::new(plan, knowledge);
        let follow_on = FollowOn::new(plan, &shadowed, &reachability);
        Self {
            plan,
            model,
            tree: &model.tree,
            shadowed,
            reachability,
            follow_on,
            verdicts: OnceCell::new(),
        }
    }
}
