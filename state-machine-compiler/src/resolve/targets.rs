//! The targets of rules and of `initial` lines.

use proc_macro2::{Delimiter, TokenTree};

use super::resolver::Resolver;
use crate::index::StateId;
use crate::lists::Collect;
use crate::model::{Code, Target, Value};
use crate::syntax::{self, Entry};

impl Resolver<'_> {
    /// `None` if a mistake hides where the group starts.
    pub fn initial(&mut self, group: StateId, written: &[syntax::Target]) -> Option<Vec<Target>> {
        let values = written.iter().flat_map(|target| &target.value.fields);
        if let Some(query) = values.flat_map(|code| &code.queries).next() {
            let problem =
                "initial values are made outside the machine, so they cannot ask about it";
            self.report(&query.state, problem, "set the field in an entry hook");
            return None;
        }
        if let Some(target) = written.iter().find(|target| target.entry == Entry::Resume) {
            let name = &target.value.name;
            let help = format!(
                "write `deep history {name}`, or `resume {name}` in the rule that leads here"
            );
            self.report(name, "only a rule can `resume` a group", help);
            return None;
        }
        let targets = self.targets(written, Some(group), false)?;
        if let Some(outside) = targets
            .iter()
            .find(|target| !target.lies_in(self.tree, group))
        {
            let name = &outside.value.name;
            let group = &self.tree[group].name;
            let problem = format!("`{group}` cannot start in `{name}`, which is not inside it");
            self.report(
                name,
                problem,
                format_args!("name one of the states in `{group}`"),
            );
            return None;
        }
        Some(targets)
    }

    /// `None` if they do not add up to a place to go.
    pub fn targets(
        &mut self,
        written: &[syntax::Target],
        initial_of: Option<StateId>,
        caller_gives_values: bool,
    ) -> Option<Vec<Target>> {
        let tree = self.tree;
        let each = written
            .iter()
            .map(|target| self.target(target, initial_of, caller_gives_values));
        let targets = each.collect_vec();
        let targets: Vec<Target> = targets.into_iter().collect::<Option<_>>()?;
        for (position, target) in targets.iter().enumerate() {
            let name = &target.value.name;
            let earlier = &targets[..position];
            if let Some(history) = earlier.last().filter(|_| target.is_fallback)
                && !tree.inside(history.state).contains(&target.state)
            {
                let group = &history.value.name;
                let problem = format!(
                    "`{name}` is not inside `{group}`, so it cannot stand in for its history"
                );
                self.report(
                    name,
                    problem,
                    format_args!("name one of the states in `{group}`"),
                );
                return None;
            }
            let fits = |other: &&Target| {
                tree.are_orthogonal(other.state, target.state)
                    || (target.value.fields.is_some()
                        && tree.inside(target.state).contains(&other.state))
                    || ((other.entry != Entry::Direct || other.value.fields.is_some())
                        && tree.inside(other.state).contains(&target.state))
            };
            if let Some(other) = earlier.iter().find(|other| !fits(other)) {
                let problem = format!(
                    "`{}` and `{name}` are not in different regions",
                    other.value.name
                );
                self.report(
                    name,
                    problem,
                    "`&` joins one target in each of several regions of a `parallel` state",
                );
                return None;
            }
        }
        Some(targets)
    }

    fn target(
        &mut self,
        written: &syntax::Target,
        initial_of: Option<StateId>,
        caller_gives_values: bool,
    ) -> Option<Target> {
        let name = &written.value.name;
        let mut fields = written.value.fields.as_ref().map(|code| self.code(code));
        if let Some(code) = &mut fields {
            self.refuse_awaits(code);
        }
        let mut entry = written.entry;
        let found = self.state(name);
        let state = found.best()?;
        if entry != Entry::Direct && self.tree[state].is_leaf() {
            entry = Entry::Direct;
            if found.exact().is_some() {
                let problem = format!("`{name}` has no history: it is not a group");
                self.report(
                    name,
                    problem,
                    "name the group to return to, or remove `history`",
                );
            }
        }
        let node = &self.tree[state];
        if node.fields.are_all_removed {
            fields = None;
        } else if !node.data.is_empty() {
            let is_braced = |code: &Code| matches!(code.tokens.clone().into_iter().next(), Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace);
            if fields.take_if(|code| !is_braced(code)).is_some() {
                let help = format!("write `{name} {{ {}: .. }}`", node.data[0].name);
                self.report(name, format_args!("the data of `{name}` has names"), help);
            }
        } else if fields.is_some() && !node.has_data() {
            fields = None;
            self.needless_fields(name, found.exact().is_some());
        } else if fields.is_some() && caller_gives_values && !written.is_fallback {
            fields = None;
            let problem = format!(
                "in a rule with no event, the caller of `change_state` gives the fields of `{name}`"
            );
            self.report(
                name,
                problem,
                "remove the values, or add `+ Event` after the source",
            );
        }
        let value = Value {
            name: name.clone(),
            fields,
        };
        Some(Target {
            state,
            entry,
            is_fallback: written.is_fallback,
            value,
            initial_of,
        })
    }
}
