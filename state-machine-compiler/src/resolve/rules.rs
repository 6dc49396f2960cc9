//! Rules, hooks and claims.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenTree};
use quote::quote;

use super::patterns::Named;
use super::resolver::Resolver;
use super::terms::Reader;
use crate::index::{HookId, RuleId};
use crate::mistake::{Place, Subject};
use crate::model::{
    Body, Cause, CauseKind, Claim, Code, Condition, Effect, Guard, Hook, MendedRule, Query,
    Refutability, Rule,
};
use crate::rust::{is_punct, is_word};
use crate::syntax::{self, ClaimKind, Delay, Kind, Length, QueryKind};
use crate::words::is_capitalised;

impl Resolver<'_> {
    /// A rule with a mistake comes back mended.
    pub fn rule(&mut self, id: RuleId, mut written: syntax::Rule) -> (Rule, Option<MendedRule>) {
        let known_faults = self.faults;
        let attrs = std::mem::take(&mut written.attrs);
        let sources: Vec<Named> = written
            .sources
            .iter()
            .map(|source| self.source(source, &written))
            .collect();
        let named_event = |cause| match cause {
            &syntax::Cause {
                kind: syntax::CauseKind::Event(ref event),
                ..
            } => Some(self.name_event(event)),
            _ => None,
        };
        let events: Vec<Option<Named>> = written.causes.iter().map(named_event).collect();
        let can_finish = written.causes.iter().all(|cause| {
            !matches!(cause.kind, syntax::CauseKind::Done)
                || self.can_be_done(&sources, cause.place)
        });
        let mut effect = match &written.effect {
            syntax::Effect::Go { targets, reenter } => {
                let targets = self.targets(targets, None, written.causes.is_empty());
                targets.map(|targets| Effect::Go {
                    targets,
                    reenter: *reenter,
                })
            }
            syntax::Effect::Stay => Some(Effect::Stay),
            syntax::Effect::Ignore => Some(Effect::Ignore),
        };
        let is_mended = self.faults > known_faults;
        let mut guard = written.guard.as_ref().map(|guard| self.guard(guard));
        let mut body = self.body(&written.body, Subject::Rule(id));
        let delay = |cause: &syntax::Cause| match &cause.kind {
            syntax::CauseKind::After(delay) => Some(self.delay(delay)),
            _ => None,
        };
        let mut delays: Vec<Option<Delay<Code>>> = written.causes.iter().map(delay).collect();

        // Without its bindings the code would only draw errors about unknown names.
        if !sources
            .iter()
            .chain(events.iter().flatten())
            .all(|named| named.fits)
        {
            guard = None;
            body = Body::default();
            delays
                .iter_mut()
                .flatten()
                .for_each(|delay| delay.length = Length::Nanos(1));
            if let Some(Effect::Go { targets, .. }) = &mut effect {
                for target in targets.iter_mut() {
                    target.value.fields = None;
                }
            }
        }
        let lost_its_target = effect.is_none();
        let effect = effect.unwrap_or(Effect::Stay);
        let read = self.names_read(guard.as_ref(), &effect, &delays, &body);

        let mut causes = Vec::new();
        for ((cause, event), delay) in written.causes.iter().zip(events).zip(delays) {
            let mut add = |kind| {
                causes.push(Cause {
                    kind,
                    place: cause.place,
                    text: cause.text.clone(),
                });
            };
            add(match (&cause.kind, event, delay) {
                (_, Some(event), _) => CauseKind::Event(self.pattern(event, &read)),
                (_, _, Some(delay)) => CauseKind::After(delay),
                (syntax::CauseKind::Done, ..) if can_finish => CauseKind::Done,
                _ => CauseKind::Always,
            });
            // An event like no other may have meant any trigger, and there may be no events.
            if event.is_some_and(|named| {
                named.event.is_none() && !named.written.is_any() && self.declared.events.is_empty()
            }) {
                add(CauseKind::Always);
            }
        }
        let mending = is_mended.then(|| {
            guard.get_or_insert_with(|| self.stand_in_guard());
            MendedRule {
                had_guard: written.guard.is_some() || self.all_payloads_can_fail(&causes),
                lost_its_target,
            }
        });
        let sources = sources
            .into_iter()
            .map(|source| self.pattern(source, &read))
            .collect();
        let rule = Rule {
            attrs,
            head: written.head,
            sources,
            causes,
            guard,
            effect,
            body,
        };
        (rule, mending)
    }

    fn all_payloads_can_fail(&self, causes: &[Cause]) -> bool {
        let payloads = causes.iter().filter_map(|cause| match cause.kind {
            CauseKind::Event(pattern) => Some(self.patterns[pattern].refutability),
            _ => None,
        });
        payloads.min() == Some(Refutability::Refutable)
    }

    fn names_read(
        &self,
        guard: Option<&Guard>,
        effect: &Effect,
        delays: &[Option<Delay<Code>>],
        body: &Body,
    ) -> BTreeSet<String> {
        let mut codes: Vec<&Code> = guard.iter().map(|guard| &guard.code).collect();
        if let Effect::Go { targets, .. } = effect {
            codes.extend(targets.iter().flat_map(|target| &target.value.fields));
        }
        for delay in delays.iter().flatten() {
            if let Length::Expression(code) = &delay.length {
                codes.push(code);
            }
        }
        codes.extend(
            body.assignments
                .iter()
                .map(|&id| &self.assignments[id].code),
        );
        codes.extend(
            body.action
                .iter()
                .chain(body.raises.iter().flat_map(|(_, value)| &value.fields)),
        );
        codes
            .into_iter()
            .flat_map(|code| code.names.iter().cloned())
            .collect()
    }

    fn source<'p>(&mut self, written: &'p syntax::Pattern, rule: &syntax::Rule) -> Named<'p> {
        let mut named = self.name_state(written);
        let Some(state) = named.state.filter(|_| named.is_exact) else {
            return named;
        };
        if self.tree.is_top_final(state) && !matches!(rule.effect, syntax::Effect::Ignore) {
            let name = &written.name;
            let problem =
                format!("`{name}` is `final`: the machine ends there, so no rule can leave it");
            self.report(
                name,
                problem,
                "remove this rule or the `final`; `reset` starts a machine over",
            );
        }
        // Exit hooks run between the test and the action, and may change the field.
        let does_both =
            |part: &&syntax::FieldPattern| self.compares(named, part) && !part.bindings.is_empty();
        if let Some(part) = written.parts().iter().find(does_both) {
            let help = "bind the whole field, and test it in a guard";
            self.report(
                part.place,
                "a rule may test a state's field or bind it, not both",
                help,
            );
            named.fits = false;
        }
        named
    }

    fn can_be_done(&mut self, sources: &[Named], keyword: Place) -> bool {
        let known_faults = self.faults;
        for source in sources
            .iter()
            .filter(|source| source.is_exact || source.written.is_any())
        {
            let name = &source.written.name;
            let help = match source.state.map(|state| (state, self.tree[state].kind)) {
                Some((state, Kind::Group | Kind::Parallel)) if self.tree.can_finish(state) => {
                    continue;
                }
                Some((_, Kind::Group)) => {
                    format!("declare one of the states directly in `{name}` as `final`")
                }
                Some((_, Kind::Parallel)) => {
                    format!("give every region of `{name}` a `final` state")
                }
                _ => "`done` follows a group that has a `final` state: name that group".to_owned(),
            };
            self.report(keyword, format_args!("`{name}` is never `done`"), help);
        }
        self.faults == known_faults && sources.iter().all(|source| source.is_exact)
    }

    fn delay(&mut self, written: &Delay) -> Delay<Code> {
        let length = match &written.length {
            Length::Nanos(nanos) => Length::Nanos(*nanos),
            Length::Expression(code) => Length::Expression(self.code(code)),
        };
        Delay {
            text: written.text.clone(),
            length,
        }
    }

    pub fn reader<'r>(&'r self, code: &'r Code) -> Reader<'r> {
        Reader {
            names: &self.vars,
            vars: &self.declared.vars,
            code,
        }
    }

    fn guard(&mut self, written: &syntax::Code) -> Guard {
        let code = self.code(written);
        Guard {
            condition: self.reader(&code).whole_condition(),
            code,
        }
    }

    fn stand_in_guard(&mut self) -> Guard {
        let code = self.code(&syntax::Code {
            tokens: quote!(true),
            text: String::new(),
            queries: Vec::new(),
        });
        Guard {
            condition: Condition::Opaque(code.tokens.clone()),
            code,
        }
    }

    pub fn hook(&mut self, id: HookId, written: syntax::Hook) -> Hook {
        let mut states: Vec<Named> = written
            .states
            .iter()
            .map(|state| self.name_state(state))
            .collect();
        states.retain(|named| named.fits && (named.state.is_some() || named.written.is_any()));
        let dt = written
            .dt
            .filter(|dt| self.vars.find(dt).is_none() || !self.hides_something(dt));
        let body = self.body(&written.body, Subject::Hook(id));
        let read = self.names_read(None, &Effect::Stay, &[], &body);
        let states = states
            .into_iter()
            .map(|state| self.pattern(state, &read))
            .collect();
        Hook {
            attrs: written.attrs,
            moment: written.moment,
            dt,
            states,
            body,
        }
    }

    /// `None` if it has a mistake.
    pub fn claim(&mut self, written: syntax::Claim) -> Option<Claim> {
        let mut pair = |later: &Ident, earlier: &Ident| {
            self.state(later).exact().zip(self.state(earlier).exact())
        };
        let kind = match &written.kind {
            ClaimKind::Never(conditions) => {
                let conditions: Vec<_> = conditions
                    .iter()
                    .map(|condition| self.claimed_condition(condition))
                    .collect();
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
        let tokens: Vec<TokenTree> = written.tokens.clone().into_iter().collect();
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
        let Guard { code, condition } = self.guard(written);
        if !condition.is_worked_out() && self.faults == known_faults {
            self.unreadable_claim(&code);
        }
        (self.faults == known_faults).then_some(condition)
    }

    fn unreadable_claim(&mut self, code: &Code) {
        let tokens: Vec<TokenTree> = code.tokens.clone().into_iter().collect();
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
