//! [`syntax`](crate::syntax) to a [`Model`]. Names become ids here, and recovery from mistakes ends here.

mod bodies;
mod claims;
mod declarations;
mod effects;
mod moves;
mod names;
mod patterns;
mod resolver;
mod rules;
mod suffixes;
mod targets;
mod terms;

use proc_macro2::{Ident, Span};

use self::declarations::Declarations;
use self::resolver::Resolver;
use crate::id_map::IdMap;
use crate::index::IdVec;
use crate::lists::Collect;
use crate::mistake::{Mistakes, Place};
use crate::model::{Model, Recovery};
use crate::rust::mentions;
use crate::syntax::{self, Attrs, Body, Effect, Entry, Kind, Pattern, Table, Value};
use crate::tree::{State, Tree};

/// `None` if the table is past a limit.
pub fn table(table: Table, mistakes: &mut Mistakes) -> Option<Model> {
    let Table {
        mut header,
        states,
        initial,
        fallbacks,
        events,
        vars,
        rules,
        hooks,
        claims,
        damage,
    } = table;
    check_error_type(
        &mut header,
        rules.as_deref().unwrap_or_default(),
        damage.declarations,
        mistakes,
    );
    let (declared, initials) = Declarations::new(
        &header,
        (states, initial),
        events,
        vars,
        damage.declarations,
        mistakes,
    )?;
    let mut resolver = Resolver::new(&declared, &header, mistakes);
    let mut is_partial = damage.rules || declared.is_partial;

    resolver.declare_fallbacks(&fallbacks);
    let mut resolved_initials = IdVec::default();
    for (group, written) in initials.with_ids() {
        let targets = written
            .as_ref()
            .map(|written| resolver.initial(group, written));
        is_partial |= matches!(targets, Some(None));
        resolved_initials.push(targets.flatten().unwrap_or_default());
    }
    let is_open = rules.is_none();
    let mut mended = IdMap::new();
    let mut resolved_rules = IdVec::default();
    for rule in rules.unwrap_or_else(|| permit_everything(&declared.tree)) {
        let id = crate::index::RuleId(resolved_rules.len());
        let (rule, mending) = resolver.rule(id, rule);
        resolved_rules.push(rule);
        if let Some(mending) = mending {
            mended.insert(id, mending);
        }
    }
    let hooks = hooks.into_iter().enumerate();
    let hooks = hooks
        .map(|(id, hook)| resolver.hook(crate::index::HookId(id), hook))
        .collect();
    let recovery = if is_partial {
        Recovery::Partial(mended)
    } else if resolver.faults > 0 || declared.is_mended {
        Recovery::Mended(mended)
    } else {
        Recovery::Needless
    };
    let claims = claims
        .into_iter()
        .filter_map(|claim| resolver.claim(claim))
        .collect();
    let Resolver {
        patterns,
        assignments,
        clocks,
        fallbacks,
        ..
    } = resolver;
    Some(Model {
        header,
        tree: declared.tree,
        initials: resolved_initials,
        events: declared.events,
        vars: declared.vars,
        patterns,
        assignments,
        rules: resolved_rules,
        hooks,
        claims,
        clocks: clocks.into_iter().collect_vec(),
        fallbacks,
        is_open,
        recovery,
    })
}

/// `_ => X` for every state, and `P => P` so that several regions of `P` can change at once.
fn permit_everything(tree: &Tree) -> Vec<syntax::Rule> {
    let rule = |source: Ident, target: &State| syntax::Rule {
        attrs: Attrs::default(),
        head: (&target.ident).into(),
        sources: vec![Pattern {
            place: (&source).into(),
            text: source.to_string(),
            name: source,
            whole: None,
            fields: None,
        }],
        causes: Vec::new(),
        guard: None,
        effect: Effect::Go {
            targets: vec![syntax::Target {
                value: Value {
                    name: target.ident.clone(),
                    fields: None,
                },
                entry: Entry::Direct,
                is_fallback: false,
            }],
            reenter: false,
        },
        effect_place: (&target.ident).into(),
        attempt: None,
        body: Body::default(),
    };
    let states = tree.nodes.iter().skip(1);
    let from_any = states
        .clone()
        .map(|state| rule(Ident::new("_", Span::call_site()), state));
    let parallels = states.filter(|state| state.kind == Kind::Parallel);
    from_any
        .chain(parallels.map(|state| rule(state.ident.clone(), state)))
        .collect_vec()
}

/// Puts a stand-in in the place of an `error` type that is missing or cannot be used. `may_be_lost` if
/// a syntax error may have swallowed its line.
fn check_error_type(
    header: &mut syntax::Header,
    rules: &[syntax::Rule],
    may_be_lost: bool,
    mistakes: &mut Mistakes,
) {
    let mut attempts = rules.iter().filter_map(|rule| rule.attempt.as_ref());
    if let Some(attempt) = attempts.next().filter(|_| header.error.is_none()) {
        if !may_be_lost {
            let problem = "`try` needs to know the type of its errors";
            mistakes.add(
                Place::of(&attempt.tokens),
                problem,
                "add a line such as `error std::io::Error;` to the table",
            );
        }
        header.error = Some(quote::quote!(__Unknown));
    }
    if let Some((error, lifetime)) = header.error.as_ref().zip(header.events_lifetime.as_ref())
        && mentions(error, &lifetime.ident, true)
    {
        mistakes.add(
            Place::of(error),
            format!("an error cannot borrow from an event: `update` has no `{lifetime}`"),
            "let the error own what it tells",
        );
        header.error = Some(quote::quote!(__Unknown));
    }
}
