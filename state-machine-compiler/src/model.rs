//! A table whose names are resolved. It is always whole: `resolve` has mended its mistakes.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream};

pub use crate::code::{Code, Comparison, Condition, Guard, Operand, Query, Summand, Term};
use crate::id_map::IdMap;
use crate::index::{
    AssignmentId, ClaimId, EventId, HookId, IdVec, PatternId, RegionId, RuleId, StateId, VarId,
};
use crate::lists::Collect;
use crate::mistake::{Level, Place, Subject};
use crate::rust::mentions;
use crate::syntax::{Attrs, ClaimKind, Delay, Entry, Event, Header, Moment, Var};
use crate::tree::Tree;

#[derive(Debug)]
pub struct Model {
    pub header: Header,
    pub tree: Tree,
    /// The targets of each state's `initial` line.
    pub initials: IdVec<StateId, Vec<Target>>,
    pub events: IdVec<EventId, Event>,
    pub vars: IdVec<VarId, Var>,
    pub patterns: IdVec<PatternId, Pattern>,
    pub assignments: IdVec<AssignmentId, Assignment>,
    pub rules: IdVec<RuleId, Rule>,
    pub hooks: IdVec<HookId, Hook>,
    pub claims: IdVec<ClaimId, Claim>,
    /// The states that `elapsed!` asks about, in order.
    pub clocks: Vec<StateId>,
    /// What stands in a region while a rule moves a field out of its state.
    pub fallbacks: IdMap<RegionId, StateId>,
    /// There is no `transitions` block, and the rules stand in for one that permits everything.
    pub is_open: bool,
    pub recovery: Recovery,
}

/// How far mistakes that are already reported make the model unreliable.
#[derive(Debug)]
pub enum Recovery {
    Needless,
    /// Names were guessed. These rules were given a guard, so that they beat no other.
    Mended(IdMap<RuleId, MendedRule>),
    /// The same, and rules or declarations are missing too.
    Partial(IdMap<RuleId, MendedRule>),
}

#[derive(Clone, Copy, Debug)]
pub struct MendedRule {
    pub had_guard: bool,
    /// A mistake hides where it goes, and it became a `stay`.
    pub lost_its_target: bool,
}

#[derive(Debug)]
pub struct Rule {
    pub attrs: Attrs,
    /// Everything before the arrow.
    pub head: Place,
    pub sources: Vec<PatternId>,
    /// Empty in a rule that permits `change_state`.
    pub causes: Vec<Cause>,
    pub guard: Option<Guard>,
    pub effect: Effect,
    pub attempt: Option<Attempt>,
    pub moves: Vec<Move>,
    pub body: Body,
    /// Every name that the code after the guard and the `try` may read.
    pub later_names: BTreeSet<String>,
}

/// The code after `try`, and the names that its `let` binds.
#[derive(Debug)]
pub struct Attempt {
    pub code: Code,
    pub bindings: Vec<Ident>,
}

/// `move field`, and the local that stands for it in the code.
#[derive(Debug)]
pub struct Move {
    pub field: Ident,
    pub local: Ident,
}

#[derive(Debug)]
pub struct Cause {
    pub kind: CauseKind,
    pub place: Place,
    pub text: String,
}

#[derive(Debug)]
pub enum CauseKind {
    Event(PatternId),
    Always,
    Done,
    After(Delay<Code>),
}

#[derive(Debug)]
pub enum Effect {
    Go {
        targets: Vec<Target>,
        reenter: bool,
    },
    Stay,
    Ignore,
    Reject,
    Defer,
    /// The event for the inner machine. Its text is empty for a bare `forward`.
    Forward(Code),
}

impl Effect {
    pub fn targets(&self) -> &[Target] {
        match self {
            Self::Go { targets, .. } => targets,
            _ => &[],
        }
    }

    /// The values of the targets, or the forwarded event.
    pub fn codes(&self) -> impl Iterator<Item = &Code> + Clone {
        let forwarded = match self {
            Self::Forward(event) => Some(event),
            _ => None,
        };
        let targets = self.targets().iter();
        targets
            .flat_map(|target| &target.value.fields)
            .chain(forwarded)
    }
}

#[derive(Clone, Debug)]
pub struct Target {
    pub state: StateId,
    pub entry: Entry,
    /// Whether it follows `or`.
    pub is_fallback: bool,
    pub value: Value,
    /// The group whose `initial` line this is in.
    pub initial_of: Option<StateId>,
}

/// A state or event as it is written, with expressions for its fields.
#[derive(Clone, Debug)]
pub struct Value {
    pub name: Ident,
    pub fields: Option<Code>,
}

#[derive(Debug, Default)]
pub struct Body {
    pub assignments: Vec<AssignmentId>,
    pub action: Option<Code>,
    pub raises: Vec<(EventId, Value)>,
    pub text: String,
}

impl Body {
    /// The action, and the payloads that it raises.
    pub fn codes(&self) -> impl Iterator<Item = &Code> {
        self.action.iter().chain(self.payloads())
    }

    pub fn payloads(&self) -> impl Iterator<Item = &Code> {
        self.raises.iter().flat_map(|(_, value)| &value.fields)
    }
}

/// A `set`. In `value`, a `+=` or `-=` is spelt out.
#[derive(Debug)]
pub struct Assignment {
    pub var: VarId,
    pub value: Term,
    pub code: Code,
    pub place: Place,
    pub text: String,
    /// The rule or hook that it is in.
    pub owner: Subject,
}

#[derive(Debug)]
pub struct Hook {
    pub attrs: Attrs,
    pub moment: Moment,
    /// The name in `update(dt)`.
    pub dt: Option<Ident>,
    pub states: Vec<PatternId>,
    pub body: Body,
}

#[derive(Debug)]
pub struct Claim {
    pub kind: ClaimKind<StateId, Vec<Condition>>,
    pub place: Place,
    pub text: String,
}

/// A state or event with patterns for its fields, or `_`.
#[derive(Debug)]
pub struct Pattern {
    pub state: Option<StateId>,
    pub event: Option<EventId>,
    pub name: Ident,
    /// The `event` of `event @ _`.
    pub whole: Option<Ident>,
    pub place: Place,
    pub text: String,
    pub is_braced: bool,
    pub brackets: Span,
    pub parts: Vec<FieldPattern>,
    /// That of its least certain part.
    pub refutability: Refutability,
}

#[derive(Debug)]
pub struct FieldPattern {
    pub tokens: TokenStream,
    /// In round brackets, the position of the field that it matches.
    pub position: Option<usize>,
    pub bindings: Vec<Ident>,
    /// The bindings without `ref`, `mut` or `@`, any of which could be a constant.
    pub bare_names: Vec<Ident>,
    /// Whether the code of its rule or hook reads one of its bindings.
    pub is_read: bool,
    pub refutability: Refutability,
}

/// Whether a pattern can fail, as far as tokens tell. Only rustc knows for sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Refutability {
    Irrefutable,
    /// It binds names that the code reads. It can only fail if one is a constant after all.
    Binding,
    /// It seems to take a value apart. But `[a, b]` may match a slice, `Cell(n)` may be a variant
    /// with the name of its type, and a name that nothing reads may be a constant.
    Unknown,
    /// It compares, and so counts as a guard.
    Refutable,
}

impl FieldPattern {
    pub fn binds_one_of(&self, names: &BTreeSet<String>) -> bool {
        self.bindings
            .iter()
            .any(|name| names.contains(name.to_string().trim_start_matches("r#")))
    }
}

impl Target {
    /// A group's history lies inside the group.
    pub fn lies_in(&self, tree: &Tree, state: StateId) -> bool {
        tree.contains(state, self.state) && (self.state != state || self.entry != Entry::Direct)
    }
}

impl Rule {
    pub fn forwards(&self) -> bool {
        matches!(self.effect, Effect::Forward(_))
    }

    pub fn reads_after_guard(&self, name: &Ident) -> bool {
        let name = syn::ext::IdentExt::unraw(name).to_string();
        self.later_names.contains(&name)
            || self.attempt.iter().any(|it| it.code.names.contains(&name))
    }

    pub fn targets(&self) -> &[Target] {
        self.effect.targets()
    }

    /// Whether any of the user's code runs when it fires.
    pub fn runs_code(&self) -> bool {
        !self.body.text.is_empty() || self.effect.codes().next().is_some()
    }

    /// The targets, without those after `or`.
    pub fn named_targets(&self) -> impl Iterator<Item = &Target> + Clone {
        self.targets().iter().filter(|target| !target.is_fallback)
    }

    pub fn causes_text(&self) -> String {
        let texts = self
            .causes
            .iter()
            .map(|cause| cause.text.as_str())
            .collect_vec();
        texts.join(" | ")
    }

    pub fn guard_text(&self) -> &str {
        self.guard.as_ref().map_or("", |guard| &guard.code.text)
    }

    /// The code that it runs, with any `forward`.
    pub fn action_text(&self) -> String {
        match &self.effect {
            Effect::Forward(_) if self.body.text.is_empty() => self.effect_text(),
            Effect::Forward(_) => format!("{}, {}", self.effect_text(), self.body.text),
            _ => self.body.text.clone(),
        }
    }

    /// What follows the arrow, without values or action.
    pub fn effect_text(&self) -> String {
        let mut text = String::from(match self.effect {
            Effect::Go { reenter: true, .. } => "reenter ",
            Effect::Go { reenter: false, .. } => "",
            Effect::Stay => "stay",
            Effect::Ignore => "ignore",
            Effect::Reject => "reject",
            Effect::Defer => "defer",
            Effect::Forward(ref event) => {
                return format!("forward {}", event.text).trim_end().into();
            }
        });
        for (position, target) in self.targets().iter().enumerate() {
            if position > 0 {
                text.push_str(if target.is_fallback { " or " } else { " & " });
            }
            text.push_str(match target.entry {
                Entry::Direct => "",
                Entry::History => "history ",
                Entry::DeepHistory => "deep history ",
                Entry::Resume => "resume ",
            });
            text.push_str(&target.value.name.to_string());
        }
        text
    }
}

impl Model {
    pub fn is_as_written(&self) -> bool {
        matches!(self.recovery, Recovery::Needless)
    }

    pub fn sources_text(&self, rule: &Rule) -> String {
        let texts = rule
            .sources
            .iter()
            .map(|&source| self.patterns[source].text.as_str())
            .collect_vec();
        texts.join(" | ")
    }

    /// Enough of a rule to know it by.
    pub fn outline(&self, rule: RuleId) -> String {
        let rule = &self.rules[rule];
        let plus = if rule.causes.is_empty() { "" } else { " + " };
        format!(
            "{}{plus}{} => {}",
            self.sources_text(rule),
            rule.causes_text(),
            rule.effect_text()
        )
    }

    /// Whether the table has syntax that the first release lacked.
    pub fn has_later_syntax(&self) -> bool {
        let Header {
            is_async,
            generics,
            error,
            events_lifetime,
            ..
        } = &self.header;
        let is_later = |rule: &Rule| {
            matches!(rule.effect, Effect::Reject | Effect::Defer)
                || rule.targets().iter().any(|it| it.entry == Entry::Resume)
                || rule.guard.as_ref().is_some_and(|it| it.bindings.is_some())
        };
        *is_async
            || !generics.params.is_empty()
            || error.is_some()
            || events_lifetime.is_some()
            || !self.vars.is_empty()
            || !self.fallbacks.is_empty()
            || self.events.iter().any(|it| it.is_internal || it.is_rest)
            || self
                .tree
                .nodes
                .iter()
                .any(|it| it.inner.is_some() || !it.data.is_empty())
            || self.rules.iter().any(is_later)
    }

    /// The foreign enum, if a deferred event is kept as a whole value of it. An enum that borrows
    /// cannot be kept, so its events are taken apart, by the fields that the table lists.
    pub fn kept_whole(&self, event: EventId) -> Option<&TokenStream> {
        let event = &self.events[event];
        let foreign = self.header.events_type.as_ref();
        foreign.filter(|ty| !event.is_internal && (event.is_rest || !self.lasts_one_call(ty)))
    }

    /// The types that it takes to keep an event.
    pub fn types_of(&self, event: EventId) -> impl Iterator<Item = &TokenStream> {
        let whole = self.kept_whole(event);
        let fields = self.events[event].variant.fields.list.iter();
        fields
            .filter(move |_| whole.is_none())
            .map(|field| &field.ty)
            .chain(whole)
    }

    fn lasts_one_call(&self, ty: &TokenStream) -> bool {
        let lifetime = self.header.events_lifetime.as_ref();
        lifetime.is_some_and(|lifetime| mentions(ty, &lifetime.ident, true))
    }

    pub fn borrows(&self, event: EventId) -> bool {
        self.types_of(event).any(|ty| self.lasts_one_call(ty))
    }

    /// Every `then` of the table.
    pub fn raised_events(&self) -> impl Iterator<Item = EventId> {
        let bodies = self
            .rules
            .iter()
            .map(|rule| &rule.body)
            .chain(self.hooks.iter().map(|hook| &hook.body));
        bodies
            .flat_map(|body| &body.raises)
            .map(|&(event, _)| event)
    }

    /// The level that an attribute gives a lint: on the subject, on a state around it, or on the table.
    pub fn lint_level(&self, lint: &str, subject: Subject) -> Option<Level> {
        let on = |attrs: &Attrs| {
            attrs
                .lints
                .iter()
                .rfind(|(name, _)| name == lint)
                .map(|&(_, level)| level)
        };
        let around = |state| {
            self.tree
                .upward(state)
                .find_map(|state| on(&self.tree[state].attrs))
        };
        let around_any = |patterns: &[PatternId]| {
            patterns
                .iter()
                .find_map(|&id| around(self.patterns[id].state?))
        };
        let own = match subject {
            // A panic leads there, which no rule shows.
            Subject::State(state)
                if lint == "unreachable_state"
                    && self.fallbacks.values().any(|&it| it == state) =>
            {
                Some(Level::Allow)
            }
            Subject::Table | Subject::Claim(_) => None,
            Subject::State(state) => around(state),
            Subject::Event(event) => on(&self.events[event].variant.attrs),
            Subject::Var(var) => on(&self.vars[var].attrs),
            Subject::Rule(rule) => {
                on(&self.rules[rule].attrs).or_else(|| around_any(&self.rules[rule].sources))
            }
            Subject::Hook(hook) => {
                on(&self.hooks[hook].attrs).or_else(|| around_any(&self.hooks[hook].states))
            }
        };
        let Header {
            attrs,
            states_attrs,
            events_attrs,
            ..
        } = &self.header;
        own.or_else(|| [states_attrs, events_attrs, attrs].into_iter().find_map(on))
    }

    pub fn allows(&self, lint: &str, subject: Subject) -> bool {
        self.lint_level(lint, subject) == Some(Level::Allow)
    }
}
