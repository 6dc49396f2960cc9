//! A table as it was written. Names are not yet looked up.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use syn::{Attribute, Generics, Lifetime, Path, Visibility};

use crate::lists::Collect;
use crate::mistake::{Level, Place};

#[derive(Debug)]
pub struct Table {
    pub header: Header,
    pub states: Vec<State>,
    pub initial: Option<Vec<Target>>,
    /// The states of the `fallback` lines.
    pub fallbacks: Vec<Ident>,
    pub events: Vec<Event>,
    pub vars: Vec<Var>,
    /// `None` without a `transitions` block.
    pub rules: Option<Vec<Rule>>,
    pub hooks: Vec<Hook>,
    pub claims: Vec<Claim>,
    pub damage: Damage,
}

/// What concerns the machine as a whole.
pub struct Header {
    pub runtime: TokenTree,
    pub attrs: Attrs,
    pub vis: Visibility,
    pub is_async: bool,
    pub name: Ident,
    pub generics: Generics,
    pub context: Option<Context>,
    /// The type of the `error` line.
    pub error: Option<TokenStream>,
    /// The number in `defer 8;`.
    pub room: Option<(usize, Span)>,
    pub module: Option<Ident>,
    pub allows_self_transitions: bool,
    pub states_attrs: Attrs,
    pub states_keyword: Option<Span>,
    pub events_attrs: Attrs,
    /// The game's own enum, in `events: Input { .. }`.
    pub events_type: Option<TokenStream>,
    /// The `'a` of `events<'a>`.
    pub events_lifetime: Option<Lifetime>,
}

/// What a syntax error may have hidden. Checks that would miss it keep quiet.
#[derive(Clone, Copy, Default, Debug)]
pub struct Damage {
    pub declarations: bool,
    pub rules: bool,
}

#[derive(Clone, Default)]
pub struct Attrs {
    /// The levels given to our own lints, as in `#[allow(state_machine::dead_end)]`.
    pub lints: Vec<(Ident, Level)>,
    pub derives: Vec<Path>,
    pub docs: Vec<Attribute>,
    /// `allow`, `warn` and the like, for the compiler's own lints.
    pub lint_levels: Vec<TokenStream>,
    pub others: Vec<Attribute>,
}

pub struct Context {
    pub name: Ident,
    pub generics: Generics,
    pub ty: TokenStream,
}

/// A state or an event, declared like an enum's variant.
#[derive(Debug)]
pub struct Variant {
    pub attrs: Attrs,
    pub name: Ident,
    pub fields: Fields,
}

impl Variant {
    pub fn bare(attrs: Attrs, name: Ident) -> Self {
        Self {
            attrs,
            name,
            fields: Fields::default(),
        }
    }
}

#[derive(Debug)]
pub struct Event {
    pub variant: Variant,
    /// Whether only `then` can raise it.
    pub is_internal: bool,
    /// It stands for the variants of a foreign enum that `..` leaves out. It comes last.
    pub is_rest: bool,
}

#[derive(Debug)]
pub struct Var {
    pub attrs: Attrs,
    pub name: Ident,
    /// `bool`, or an integer type.
    pub ty: Ident,
    /// A `bool` counts as 0 or 1.
    pub first: i64,
    pub min: i64,
    pub max: i64,
}

impl Var {
    pub fn is_bool(&self) -> bool {
        self.ty == "bool"
    }
}

#[derive(Default, Debug)]
pub struct Fields {
    pub list: Vec<Field>,
    /// `cfg` has removed every one, so a value may still have its brackets.
    pub are_all_removed: bool,
}

impl Fields {
    pub fn are_named(&self) -> bool {
        self.list.first().is_some_and(|field| field.name.is_some())
    }

    /// How a value would be written, as in `Chase { target: .. }`.
    pub fn sample(&self, variant: &Ident) -> String {
        let blank = |field: &Field| {
            field
                .name
                .as_ref()
                .map_or("..".into(), |name| format!("{name}: .."))
        };
        let fields = self.list.iter().map(blank).collect_vec().join(", ");
        if self.are_named() {
            format!("{variant} {{ {fields} }}")
        } else {
            format!("{variant}({fields})")
        }
    }
}

pub struct Field {
    pub attrs: Vec<Attribute>,
    pub name: Option<Ident>,
    pub ty: TokenStream,
    /// The names in the type, among which a pattern's constructor may be found.
    pub type_names: Vec<String>,
}

#[derive(Debug)]
pub struct State {
    pub variant: Variant,
    pub kind: Kind,
    pub children: Vec<State>,
    pub initial: Option<Vec<Target>>,
    pub data: Vec<GroupField>,
    pub inner: Option<InnerMachine>,
}

impl State {
    pub fn new(variant: Variant, kind: Kind) -> Self {
        Self {
            variant,
            kind,
            children: Vec::new(),
            initial: None,
            data: Vec::new(),
            inner: None,
        }
    }
}

/// `target: u32 = 0`, among the states of a group.
#[derive(Debug)]
pub struct GroupField {
    pub name: Ident,
    pub field: Field,
    pub default: Code,
}

/// The `Combat` of `machine Fight(Combat)`. It is also the one field of its state.
#[derive(Debug)]
pub struct InnerMachine {
    pub ty: TokenStream,
    pub text: String,
    /// What follows `with`.
    pub context: Option<TokenStream>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    Leaf,
    Final,
    Group,
    Parallel,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub attrs: Attrs,
    /// Everything before the arrow.
    pub head: Place,
    pub sources: Vec<Pattern>,
    /// Empty in a rule that permits `change_state`.
    pub causes: Vec<Cause>,
    pub guard: Option<Code>,
    pub effect: Effect,
    pub effect_place: Place,
    /// The code after `try`.
    pub attempt: Option<Code>,
    pub body: Body,
}

/// A state or event with patterns for its fields, or `_`.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub name: Ident,
    pub fields: Option<FieldPatterns>,
    /// The `event` of `event @ _`.
    pub whole: Option<Ident>,
    pub place: Place,
    pub text: String,
}

impl Pattern {
    pub fn is_any(&self) -> bool {
        self.name == "_"
    }

    pub fn parts(&self) -> &[FieldPattern] {
        self.fields.as_ref().map_or(&[], |fields| &fields.parts)
    }

    pub fn bindings(&self) -> impl Iterator<Item = &Ident> {
        let parts = self.parts().iter();
        parts.flat_map(|part| &part.bindings).chain(&self.whole)
    }
}

#[derive(Clone, Debug)]
pub struct FieldPatterns {
    pub braced: bool,
    pub span: Span,
    pub parts: Vec<FieldPattern>,
}

/// The pattern of one field, and its [`Sketch`](crate::sketch::Sketch).
#[derive(Clone, Debug)]
pub struct FieldPattern {
    pub tokens: TokenStream,
    pub place: Place,
    pub bindings: Vec<Ident>,
    pub bare_names: Vec<Ident>,
    pub compares: bool,
    pub constructors: Vec<String>,
}

/// What follows the `+`.
#[derive(Clone, Debug)]
pub struct Cause {
    pub kind: CauseKind,
    pub place: Place,
    pub text: String,
}

#[derive(Clone, Debug)]
pub enum CauseKind {
    Event(Pattern),
    Always,
    Done,
    After(Delay),
}

#[derive(Clone, Debug)]
pub struct Delay<C = Code> {
    pub text: String,
    pub length: Length<C>,
}

impl<C> Delay<C> {
    pub fn code(&self) -> Option<&C> {
        match &self.length {
            Length::Nanos(_) => None,
            Length::Expression(code) => Some(code),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Length<C> {
    Nanos(u64),
    Expression(C),
}

#[derive(Clone, Debug)]
pub enum Effect {
    Go {
        targets: Vec<Target>,
        reenter: bool,
    },
    Stay,
    Ignore,
    Reject,
    Defer,
    /// With no code, it passes on the rule's own event.
    Forward(Option<Code>),
}

#[derive(Clone, Debug)]
pub struct Target {
    pub value: Value,
    pub entry: Entry,
    /// Whether it follows `or`.
    pub is_fallback: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Hash)]
pub enum Entry {
    Direct,
    History,
    DeepHistory,
    Resume,
}

/// A state or event with expressions for its fields.
#[derive(Clone, Debug)]
pub struct Value {
    pub name: Ident,
    /// One group: the brackets and what is in them.
    pub fields: Option<Code>,
}

/// `set x = 1 do action then Event`, or the same in a hook.
#[derive(Clone, Default, Debug)]
pub struct Body {
    pub assignments: Vec<Assignment>,
    pub action: Option<Code>,
    pub raises: Vec<Value>,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub var: Ident,
    /// The sign of `+=` or `-=`.
    pub sign: Option<char>,
    pub value: Code,
    pub place: Place,
    pub text: String,
}

/// Rust tokens, in which each query has been replaced by its `local`.
#[derive(Clone, Debug)]
pub struct Code {
    pub tokens: TokenStream,
    pub text: String,
    pub queries: Vec<Query>,
}

/// `is_in!(X)` or `elapsed!(X)`
#[derive(Clone, Debug)]
pub struct Query {
    pub kind: QueryKind,
    pub state: Ident,
    pub local: Ident,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum QueryKind {
    IsIn,
    Elapsed,
}

#[derive(Debug)]
pub struct Hook {
    pub attrs: Attrs,
    pub moment: Moment,
    /// The name in `update(dt)`.
    pub dt: Option<Ident>,
    pub states: Vec<Pattern>,
    pub body: Body,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Moment {
    Enter,
    Exit,
    Update,
}

impl Moment {
    pub const ALL: [Self; 3] = [Self::Enter, Self::Exit, Self::Update];
}

#[derive(Debug)]
pub struct Claim {
    pub kind: ClaimKind,
    pub place: Place,
    pub text: String,
}

#[derive(Debug)]
pub enum ClaimKind<State = Ident, Conditions = Vec<Code>> {
    /// `never A & !B & keys > 1`
    Never(Conditions),
    /// `never B after A`
    NeverAfter { later: State, earlier: State },
    /// `B only after A`
    OnlyAfter { later: State, earlier: State },
    /// `always reachable A`
    AlwaysReachable(State),
}

/// These hold syn's types, which have `Debug` only under a feature that is slow to build.
macro_rules! debug_by_field {
    ($($ty:ident.$field:ident),*) => {$(
        impl std::fmt::Debug for $ty {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($ty)).field(stringify!($field), &self.$field).finish_non_exhaustive()
            }
        }
    )*};
}

debug_by_field!(Header.name, Attrs.lints, Context.name, Field.name);
