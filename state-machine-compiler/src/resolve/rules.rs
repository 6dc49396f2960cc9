//! Rules and hooks.

use std::collections::BTreeSet;

use quote::quote;

use super::effects::bind_forwarded_event;
use super::patterns::Named;
use super::resolver::Resolver;
use super::terms::{Reader, let_chain};
use crate::index::{HookId, RuleId};
use crate::lists::Collect;
use crate::mistake::{Place, Subject};
use crate::model::{
    Attempt, Body, Cause, CauseKind, Code, Condition, Effect, Guard, Hook, MendedRule,
    Refutability, Rule,
};
use crate::syntax::{self, Delay, Kind, Length};

impl Resolver<'_> {
    /// A rule with a mistake comes back mended.
    pub fn rule(&mut self, id: RuleId, mut written: syntax::Rule) -> (Rule, Option<MendedRule>) {
        let known_faults = self.faults;
        let attrs = std::mem::take(&mut written.attrs);
        bind_forwarded_event(&mut written);
        let sources = written
            .sources
            .iter()
            .map(|source| self.source(source, &written))
            .collect_vec();
        let named_event = |cause| match cause {
            &syntax::Cause {
                kind: syntax::CauseKind::Event(ref event),
                ..
            } => Some(self.name_event(event)),
            _ => None,
        };
        let events = written.causes.iter().map(named_event).collect_vec();
        let can_finish = written.causes.iter().all(|cause| {
            !matches!(cause.kind, syntax::CauseKind::Done)
                || self.can_be_done(&sources, cause.place)
        });
        let mut effect = self.effect(&written, &sources);
        let is_mended = self.faults > known_faults;
        let mut guard = written.guard.as_ref().map(|guard| self.guard(guard));
        let mut attempt = written.attempt.as_ref().map(|code| self.attempt(code));
        let mut body = self.body(&written.body, Subject::Rule(id));
        let delay = |cause: &syntax::Cause| match &cause.kind {
            syntax::CauseKind::After(delay) => Some(self.delay(delay)),
            _ => None,
        };
        let mut delays = written.causes.iter().map(delay).collect_vec();

        // Without its bindings the code would only draw errors about unknown names.
        if !sources
            .iter()
            .chain(events.iter().flatten())
            .all(|named| named.fits)
        {
            guard = None;
            attempt = None;
            body = Body::default();
            delays
                .iter_mut()
                .flatten()
                .for_each(|delay| delay.length = Length::Nanos(1));
            effect = effect.map(without_code);
        }
        let lost_its_target = effect.is_none();
        let mut effect = effect.unwrap_or(Effect::Stay);
        let moves = match &mut effect {
            Effect::Go { targets, .. } => self.moves(targets, &sources),
            _ => Vec::new(),
        };
        let later_names = self.names_read(effect.codes(), &body);
        let mut read = later_names.clone();
        let tests = guard.iter().map(|guard| &guard.code);
        let tests = tests.chain(attempt.iter().map(|Attempt { code, .. }| code));
        let tests = tests.chain(delays.iter().flatten().filter_map(Delay::code));
        read.extend(tests.flat_map(|code| code.names.iter().cloned()));

        let causes = self.causes(&written.causes, events, delays, can_finish, &read);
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
            .collect_vec();
        let rule = Rule {
            attrs,
            head: written.head,
            sources,
            causes,
            guard,
            effect,
            attempt,
            moves,
            body,
            later_names,
        };
        (rule, mending)
    }

    /// `events` and `delays` have an entry for each cause. `read` are the names that the rule's code reads.
    fn causes(
        &mut self,
        written: &[syntax::Cause],
        events: Vec<Option<Named>>,
        delays: Vec<Option<Delay<Code>>>,
        can_finish: bool,
        read: &BTreeSet<String>,
    ) -> Vec<Cause> {
        let mut causes = Vec::new();
        for ((cause, event), delay) in written.iter().zip(events).zip(delays) {
            let mut add = |kind| {
                causes.push(Cause {
                    kind,
                    place: cause.place,
                    text: cause.text.clone(),
                });
            };
            add(match (&cause.kind, event, delay) {
                (_, Some(event), _) => CauseKind::Event(self.pattern(event, read)),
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
        causes
    }

    fn all_payloads_can_fail(&self, causes: &[Cause]) -> bool {
        let payloads = causes.iter().filter_map(|cause| match cause.kind {
            CauseKind::Event(pattern) => Some(self.patterns[pattern].refutability),
            _ => None,
        });
        payloads.min() == Some(Refutability::Refutable)
    }

    fn names_read<'c>(
        &'c self,
        values: impl Iterator<Item = &'c Code>,
        body: &'c Body,
    ) -> BTreeSet<String> {
        let sets = body
            .assignments
            .iter()
            .map(|&id| &self.assignments[id].code);
        let codes = values.chain(sets).chain(body.codes());
        codes
            .flat_map(|code| code.names.iter().cloned())
            .collect_set()
    }

    fn source<'p>(&mut self, written: &'p syntax::Pattern, rule: &syntax::Rule) -> Named<'p> {
        let mut named = self.name_state(written);
        let Some(state) = named.state.filter(|_| named.is_exact) else {
            return named;
        };
        let name = &written.name;
        if self.tree.is_top_final(state) && matches!(rule.effect, syntax::Effect::Defer) {
            let problem = format!(
                "`{name}` is `final`, so an event that it defers would never be sent again"
            );
            self.report(name, problem, "write `ignore` or `reject`");
        } else if self.tree.is_top_final(state) && matches!(rule.effect, syntax::Effect::Go { .. })
        {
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
                Some((state, Kind::Leaf)) if self.tree[state].inner.is_some() => continue,
                Some((state, Kind::Group | Kind::Parallel)) if self.tree.can_finish(state) => {
                    continue;
                }
                Some((_, Kind::Group)) => {
                    format!("declare one of the states directly in `{name}` as `final`")
                }
                Some((_, Kind::Parallel)) => {
                    format!("give every region of `{name}` a `final` state")
                }
                _ => "`done` follows a group that has a `final` state, or a state that holds a machine: name that".to_owned(),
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

    pub fn guard(&mut self, written: &syntax::Code) -> Guard {
        let mut code = self.plain_code(written);
        let help = "a guard cannot fail: write `if let Ok(..) = ..`, or move what can fail to a `try` behind the target";
        self.refuse_question_marks(&mut code, help);
        let tokens = code.tokens.clone().into_iter().collect_vec();
        let Some(links) = let_chain(&tokens) else {
            return Guard {
                condition: self.reader(&code).whole_condition(),
                bindings: None,
                code,
            };
        };
        let bindings = links.iter().flat_map(|link| self.let_bindings(link));
        Guard {
            bindings: Some(bindings.collect_vec()),
            condition: self.reader(&code).chain(&links),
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
            bindings: None,
            code,
        }
    }

    pub fn hook(&mut self, id: HookId, written: syntax::Hook) -> Hook {
        let mut states = written
            .states
            .iter()
            .map(|state| self.name_state(state))
            .collect_vec();
        states.retain(|named| named.fits && (named.state.is_some() || named.written.is_any()));
        let dt = written
            .dt
            .filter(|dt| self.vars.find(dt).is_none() || !self.hides_something(dt));
        let body = self.body(&written.body, Subject::Hook(id));
        let read = self.names_read(std::iter::empty(), &body);
        let states = states
            .into_iter()
            .map(|state| self.pattern(state, &read))
            .collect_vec();
        Hook {
            attrs: written.attrs,
            moment: written.moment,
            dt,
            states,
            body,
        }
    }
}

fn without_code(mut effect: Effect) -> Effect {
    match &mut effect {
        Effect::Go { targets, .. } => targets.iter_mut().for_each(|it| it.value.fields = None),
        Effect::Forward(_) => return Effect::Stay,
        _ => {}
    }
    effect
}
