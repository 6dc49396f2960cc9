//! The claims of a `verify` block.

use proc_macro2::{Ident, Span, TokenTree};

use super::resolver::Resolver;
use crate::lists::Collect;
use crate::mistake::Place;
use crate::model::{Claim, Code, Condition, Guard, Query};
use crate::rust::{is_punct, is_word};
use crate::syntax::{self, ClaimKind, QueryKind};
use crate::words::is_capitalised;

impl Resolver<'_> {
    /// `None` if it has a mistake.
    pub fn claim(&mut self, written: syntax::Claim) -> Option<Claim> {
        let mut pair = |later: &Ident, earlier: &Ident| {
            self.state(later).exact().zip(self.state(earlier).exact())
        };
        let kind = match &written.kind {
            ClaimKind::Never(conditions) => {
                let conditions = conditions
                    .iter()
                    .map(|condition| self.claimed_condition(condition))
                    .collect_vec();
                ClaimKind::Never(conditions.into_iter().collect::<Option<_>>()?)
            }
            ClaimKind::NeverAfter { later, earlier } => pair(later, earlier)
                .map(|(later, earlier)| ClaimKind::NeverAfter { later, earlier })?,
            ClaimKind::OnlyAfter { later, earlier } => pair(later, earlier)
                .map(|(later, earlier)| ClaimKind::OnlyAfter { later, earlier })?,
            ClaimKind::AlwaysReachable(state) => {
                ClaimKind::AlwaysReachable(self.state(state).exact()?)
            }
        };
        Some(Claim {
            kind,
            place: written.place,
            text: written.text,
        })
    }

    /// `State`, `!State`, or a condition that is worked out in full.
    fn claimed_condition(&mut self, written: &syntax::Code) -> Option<Condition> {
        let tokens = written.tokens.clone().into_iter().collect_vec();
        let is_negated = is_punct(tokens.first(), '!');
        if let [TokenTree::Ident(name)] = &tokens[usize::from(is_negated)..]
            && written.queries.is_empty()
            && (is_capitalised(&name.to_string()) || self.declared.vars.is_empty())
        {
            let local = Ident::new("_", Span::call_site());
            let is_in = Condition::IsIn(Query {
                kind: QueryKind::IsIn,
                state: self.state(name).exact()?,
                written: name.clone(),
                local,
            });
            return Some(if is_negated {
                Condition::Not(Box::new(is_in))
            } else {
                is_in
            });
        }
        let known_faults = self.faults;
        let Guard {
            code, condition, ..
        } = self.guard(written);
        if !condition.is_worked_out() && self.faults == known_faults {
            self.unreadable_claim(&code);
        }
        (self.faults == known_faults).then_some(condition)
    }

    fn unreadable_claim(&mut self, code: &Code) {
        let tokens = code.tokens.clone().into_iter().collect_vec();
        let is_unknown = |name: &Ident| {
            self.vars.find(name).is_none()
                && !is_capitalised(&name.to_string())
                && !["as", "true", "false"].iter().any(|word| name == word)
                && code.queries.iter().all(|query| query.local != *name)
        };
        let first_unknown = tokens.iter().find_map(|token| match token {
            TokenTree::Ident(name) if is_unknown(name) => Some(name),
            _ => None,
        });
        let is_plain = !tokens.iter().any(|token| {
            is_punct(Some(token), '.') || is_punct(Some(token), ':') || is_word(Some(token), "as")
        });
        if let Some(name) = first_unknown.filter(|&name| is_plain && self.context != Some(name)) {
            self.var(name);
            return;
        }
        let names_state = self
            .tree
            .states()
            .any(|state| code.names.contains(&self.tree[state].name));
        let help = match &tokens[..] {
            [TokenTree::Ident(name)] if self.vars.find(name).is_some() => format!("`{name}` is a number: compare it, as in `{name} > 0`"),
            _ if names_state => "join states with `&`, and write a claim for each alternative\ninside a condition, a state is `is_in!(State)`".to_owned(),
            _ => "a claim reads only `vars`, whole numbers, `+`, `-`, comparisons, `!`, `&&`, `||` and `is_in!`".to_owned(),
        };
        self.report(
            Place::of(&code.tokens),
            format_args!("a proof cannot work out `{}`", code.text),
            help,
        );
    }
}
