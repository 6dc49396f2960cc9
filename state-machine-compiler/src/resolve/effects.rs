//! What follows the arrow of a rule, and whether it suits the rule's sources and causes.

use proc_macro2::{Ident, Span, TokenTree};
use quote::quote_spanned;

use super::patterns::Named;
use super::resolver::Resolver;
use crate::lists::Collect;
use crate::model::{Attempt, Code, Effect};
use crate::sketch::bound_by_let;
use crate::syntax::{self, CauseKind};

/// Lets a bare `forward` name the rule's event.
pub fn bind_forwarded_event(rule: &mut syntax::Rule) {
    let syntax::Effect::Forward(written @ None) = &mut rule.effect else {
        return;
    };
    let mut events = Vec::new();
    for cause in &mut rule.causes {
        match &mut cause.kind {
            CauseKind::Event(event) => events.push(event),
            _ => return,
        }
    }
    let span = Span::mixed_site().located_at(rule.effect_place.start);
    let given = events.iter().find_map(|event| event.whole.clone());
    let name = given.unwrap_or_else(|| Ident::new("forwarded", span));
    for event in events {
        event.whole = Some(name.clone());
    }
    *written = Some(syntax::Code {
        tokens: quote_spanned!(span=> ::core::convert::Into::into(#name)),
        text: String::new(),
        queries: Vec::new(),
    });
}

impl Resolver<'_> {
    /// `None` if a mistake hides where the rule goes.
    pub fn effect(&mut self, rule: &syntax::Rule, sources: &[Named]) -> Option<Effect> {
        Some(match &rule.effect {
            syntax::Effect::Go { targets, reenter } => Effect::Go {
                targets: self.targets(targets, None, rule.causes.is_empty())?,
                reenter: *reenter,
            },
            syntax::Effect::Stay => Effect::Stay,
            syntax::Effect::Ignore => Effect::Ignore,
            syntax::Effect::Reject if self.answers_events(rule, "reject") => Effect::Reject,
            syntax::Effect::Defer if self.answers_events(rule, "defer") => Effect::Defer,
            syntax::Effect::Reject | syntax::Effect::Defer => return None,
            syntax::Effect::Forward(event) => self.forward(rule, event.as_ref(), sources)?,
        })
    }

    fn answers_events(&mut self, rule: &syntax::Rule, word: &str) -> bool {
        let is_no_event = |cause: &&syntax::Cause| !matches!(cause.kind, CauseKind::Event(_));
        let Some(cause) = rule.causes.iter().find(is_no_event) else {
            return true;
        };
        let problem = format!(
            "only an event can meet `{word}`, and `{}` is none",
            cause.text
        );
        self.report(rule.effect_place, problem, "to do nothing, write `ignore`");
        false
    }

    fn forward(
        &mut self,
        rule: &syntax::Rule,
        event: Option<&syntax::Code>,
        sources: &[Named],
    ) -> Option<Effect> {
        let tree = self.tree;
        let holds_one = |source: &&Named| {
            source
                .state
                .is_some_and(|state| tree[state].inner.is_some())
        };
        if let Some(source) = sources.iter().find(|source| !holds_one(source)) {
            let name = &source.written.name;
            if source.is_exact || source.written.is_any() {
                let problem =
                    format!("`{name}` holds no machine, so `forward` has nowhere to send an event");
                let help = "the rule's source must be a state such as `machine Fight(Combat)`";
                self.report(name, problem, help);
            }
            return None;
        }
        let Some(event) = event else {
            let problem = "a bare `forward` passes on the rule's event, and this rule has none";
            self.report(
                rule.effect_place,
                problem,
                "name what to send, as in `forward CombatEvent::Near`",
            );
            return None;
        };
        Some(Effect::Forward(self.plain_code(event)))
    }

    pub fn attempt(&mut self, written: &syntax::Code) -> Attempt {
        let code = self.plain_code(written);
        let tokens = code.tokens.clone().into_iter().collect_vec();
        Attempt {
            bindings: self.let_bindings(&tokens),
            code,
        }
    }

    pub fn let_bindings(&mut self, code: &[TokenTree]) -> Vec<Ident> {
        let mut bindings = bound_by_let(code);
        bindings.retain(|name| !self.hides_something(name));
        bindings
    }

    /// Code in which nothing can `move`.
    pub fn plain_code(&mut self, written: &syntax::Code) -> Code {
        let mut code = self.code(written);
        self.refuse_moves(&mut code);
        self.refuse_awaits(&mut code);
        code
    }
}
