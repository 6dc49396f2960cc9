//! A table as plain data, for tools that draw it.
//!
//! States and rules have the numbers that the machine's `Chart` gives them.

use crate::index::StateId;
use crate::lists::Collect;
use crate::model::{self, Model};
pub use crate::syntax::{Entry, Kind};
use crate::tree::ROOT;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    pub name: String,
    /// In the order of the table, so a group comes just before its contents.
    pub states: Vec<State>,
    pub initial: Vec<Target>,
    /// `None` without a `transitions` block, when every change is permitted.
    pub rules: Option<Vec<Rule>>,
    pub vars: Vec<Var>,
    pub allows_self_transitions: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub name: String,
    pub kind: Kind,
    pub parent: Option<usize>,
    /// Where a group starts.
    pub initial: Vec<Target>,
    /// The type in `machine Fight(Combat)`, as it is written.
    pub inner_machine: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub state: usize,
    pub entry: Entry,
}

/// A text that the rule lacks is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// Empty for `_`.
    pub sources: Vec<usize>,
    pub sources_text: String,
    pub trigger: String,
    pub guard: String,
    pub effect: Effect,
    pub effect_text: String,
    pub targets: Vec<Target>,
    pub action: String,
}

/// In the order of the runtime's `Effect`, by which `packing` numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Go,
    Reenter,
    Stay,
    Ignore,
    Reject,
    Defer,
    Forward,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Var {
    pub name: String,
    pub is_bool: bool,
}

impl Outline {
    pub(crate) fn new(model: &Model) -> Self {
        let tree = &model.tree;
        let states = tree.states().map(|state| State {
            name: tree[state].name.clone(),
            kind: tree[state].kind,
            parent: (tree[state].parent != ROOT).then(|| index(tree[state].parent)),
            initial: initial(model, state),
            inner_machine: tree[state].inner.as_ref().map(|inner| inner.text.clone()),
        });
        let rules = model.rules.iter().map(|it| rule(model, it));
        let vars = model.vars.iter().map(|var| Var {
            name: var.name.to_string(),
            is_bool: var.is_bool(),
        });
        Self {
            name: tree[ROOT].name.clone(),
            states: states.collect_vec(),
            initial: initial(model, ROOT),
            rules: (!model.is_open).then(|| rules.collect_vec()),
            vars: vars.collect_vec(),
            allows_self_transitions: model.header.allows_self_transitions,
        }
    }
}

/// An outline has no root.
pub(crate) fn index(state: StateId) -> usize {
    state.0 - 1
}

fn initial(model: &Model, state: StateId) -> Vec<Target> {
    let node = &model.tree[state];
    match (&model.initials[state][..], node.children.first()) {
        ([], Some(&first)) if node.kind == Kind::Group => vec![Target {
            state: index(first),
            entry: Entry::Direct,
        }],
        (named, _) => targets(named),
    }
}

fn targets(targets: &[model::Target]) -> Vec<Target> {
    let named = targets.iter().filter(|target| !target.is_fallback);
    named
        .map(|target| Target {
            state: index(target.state),
            entry: target.entry,
        })
        .collect_vec()
}

fn rule(model: &Model, rule: &model::Rule) -> Rule {
    let sources = rule.sources.iter();
    let named: Option<Vec<usize>> = sources
        .map(|&source| model.patterns[source].state.map(index))
        .collect();
    Rule {
        sources: named.unwrap_or_default(),
        sources_text: model.sources_text(rule),
        trigger: rule.causes_text(),
        guard: rule.guard_text().to_owned(),
        effect: match rule.effect {
            model::Effect::Go { reenter: false, .. } => Effect::Go,
            model::Effect::Go { reenter: true, .. } => Effect::Reenter,
            model::Effect::Stay => Effect::Stay,
            model::Effect::Ignore => Effect::Ignore,
            model::Effect::Reject => Effect::Reject,
            model::Effect::Defer => Effect::Defer,
            model::Effect::Forward(_) => Effect::Forward,
        },
        effect_text: rule.effect_text(),
        targets: targets(rule.targets()),
        action: rule.action_text(),
    }
}
