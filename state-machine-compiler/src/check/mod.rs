//! Finds the mistakes in a plan. Each check is a function that only reads, and a row of [`CHECKS`].

mod claims;
mod cycles;
mod data;
mod events;
mod facts;
mod follow_on;
mod inner;
mod marking;
mod reachability;
mod regions;
mod rules;
mod states;
mod timers;
mod warnings;

use self::facts::Facts;
use crate::interpret::Knowledge;
use crate::lists::Collect;
use crate::mistake::{Level, Mistake, Mistakes, Subject};
use crate::model::{Model, Recovery};
use crate::plan::Plan;
use crate::proof::Verdict;
use crate::syntax::ClaimKind;
use crate::words::nearest;

struct Check {
    /// The kind of its mistakes. That of a lint follows `state_machine::` in an `#[allow]`.
    name: &'static str,
    severity: Severity,
    needs: Needs,
    find: fn(&Facts, &mut Mistakes),
}

#[derive(Clone, Copy, PartialEq)]
enum Severity {
    Error,
    /// An error, unless it is allowed.
    Lint,
    /// A warning, unless it is allowed or denied.
    Warning,
}

/// What has to be right already. Without it, a check would only repeat an earlier mistake.
#[derive(Clone, Copy, PartialEq)]
enum Needs {
    Nothing,
    /// No syntax error has swallowed a rule or a declaration.
    AllParts,
    /// The table means what it says, and every call comes to an end.
    Runs,
    NoErrors,
}

const fn check(
    name: &'static str,
    severity: Severity,
    needs: Needs,
    find: fn(&Facts, &mut Mistakes),
) -> Check {
    Check {
        name,
        severity,
        needs,
        find,
    }
}

#[rustfmt::skip]
const CHECKS: &[Check] = &[
    check("lint_level",            Severity::Error,   Needs::Nothing,  lint_level),
    check("missing_values",        Severity::Error,   Needs::Nothing,  data::missing_values),
    check("history_from_inside",   Severity::Error,   Needs::Nothing,  data::history_from_inside),
    check("move_from_history",     Severity::Error,   Needs::Nothing,  data::move_from_history),
    check("deferred_borrow",       Severity::Error,   Needs::Nothing,  events::deferred_borrow),
    check("lends_group_data",      Severity::Error,   Needs::Nothing,  inner::lends_group_data),
    check("forward_to_several",    Severity::Error,   Needs::Nothing,  inner::forward_to_several),
    check("shadowed_rule",         Severity::Lint,    Needs::Nothing,  rules::shadowed_rule),
    check("unreachable_state",     Severity::Lint,    Needs::AllParts, states::unreachable_state),
    check("endless_cycle",         Severity::Lint,    Needs::AllParts, rules::endless_cycle),
    check("dead_end",              Severity::Lint,    Needs::AllParts, states::dead_end),
    check("unused_event",          Severity::Lint,    Needs::AllParts, events::unused_event),
    check("unhandled_event",       Severity::Lint,    Needs::AllParts, events::unhandled_event),
    check("verify",                Severity::Error,   Needs::Runs,     claims::verify),
    check("resets_region",         Severity::Warning, Needs::NoErrors, regions::resets_region),
    check("ignored_in_one_region", Severity::Warning, Needs::NoErrors, regions::ignored_in_one_region),
    check("preempted_defer",       Severity::Warning, Needs::NoErrors, inner::preempted_defer),
    check("spent_timer",           Severity::Warning, Needs::NoErrors, timers::spent_timer),
    check("outrun_timer",          Severity::Warning, Needs::NoErrors, timers::outrun_timer),
    check("skipped_action",        Severity::Warning, Needs::NoErrors, warnings::skipped_action),
    check("var_out_of_range",      Severity::Warning, Needs::NoErrors, warnings::var_out_of_range),
];

/// Adds to the mistakes of the earlier stages. Returns the verdicts on the claims that were tried.
pub fn all(plan: &Plan, mistakes: &mut Vec<Mistake>) -> Vec<Verdict> {
    let model = &plan.model;
    let informed = Facts::new(plan, Knowledge::Lint);
    // What the lints find only by reading guards or by searching a very large chart is a warning,
    // unless the table has syntax that came with those powers.
    let blind = (informed.reachability.has_findings && !model.has_later_syntax())
        .then(|| Facts::new(plan, Knowledge::Blind));
    let facts = blind.as_ref().unwrap_or(&informed);

    let mut denied = Vec::new();
    for check in CHECKS {
        if !can_run(check.needs, model, mistakes) {
            continue;
        }
        let mut found = run(check, facts);
        if blind.is_some()
            && check.severity == Severity::Lint
            && !found.iter().any(|it| it.level == Level::Error)
        {
            found = run(check, &informed);
            for mistake in &mut found {
                mistake.level = Level::Warning;
            }
        }
        for mut mistake in found {
            match mistake
                .subjects
                .iter()
                .find_map(|&subject| model.lint_level(check.name, subject))
                .filter(|_| check.severity != Severity::Error)
            {
                Some(Level::Allow) => continue,
                Some(Level::Error) if mistake.level == Level::Warning => {
                    denied.push(mistakes.len());
                }
                _ => {}
            }
            if check.severity == Severity::Lint && is_misspelt(check.name, model) {
                mistake.level = Level::Allow;
            }
            mistakes.push(mistake);
        }
    }
    for position in denied {
        mistakes[position].level = Level::Error;
    }
    mistakes.retain(|mistake| !is_shown_by_claim(mistake, facts));
    // A warning may be no more than the other side of an error.
    let has_errors = mistakes.iter().any(|mistake| mistake.level == Level::Error);
    mistakes.retain(|mistake| {
        mistake.level
            == if has_errors {
                Level::Error
            } else {
                Level::Warning
            }
    });
    let facts = blind.unwrap_or(informed);
    facts.verdicts.into_inner().unwrap_or_default()
}

/// A state whose ways out the variables have shut is the same mistake as a broken `always reachable`,
/// and that error has the run which leads to it.
fn is_shown_by_claim(mistake: &Mistake, facts: &Facts) -> bool {
    let ("dead_end", [Subject::State(state)]) = (mistake.kind, &mistake.subjects[..]) else {
        return false;
    };
    let mut verdicts = facts
        .model
        .claims
        .iter()
        .zip(facts.verdicts.get().into_iter().flatten());
    !facts.model.vars.is_empty()
        && facts.reachability.leavable.contains(*state)
        && verdicts.any(|(claim, verdict)| {
            matches!(
                (&claim.kind, verdict),
                (ClaimKind::AlwaysReachable(_), Verdict::Broken(_))
            )
        })
}

fn run(check: &Check, facts: &Facts) -> Vec<Mistake> {
    let mut found = Mistakes::new(check.name);
    (check.find)(facts, &mut found);
    for mistake in &mut found.list {
        mistake
            .subjects
            .extend(mistake.subjects.is_empty().then_some(Subject::Table));
        if check.severity == Severity::Warning {
            mistake.level = Level::Warning;
        }
    }
    found.list
}

fn can_run(needs: Needs, model: &Model, earlier: &[Mistake]) -> bool {
    let mut errors = earlier
        .iter()
        .filter(|mistake| mistake.level == Level::Error);
    match needs {
        Needs::Nothing => true,
        Needs::AllParts => !matches!(model.recovery, Recovery::Partial(_)),
        Needs::Runs => errors.all(|error| {
            error.kind != "endless_cycle" && lints().any(|lint| lint.name == error.kind)
        }),
        Needs::NoErrors => errors.next().is_none(),
    }
}

fn lints() -> impl Iterator<Item = &'static Check> + Clone {
    CHECKS
        .iter()
        .filter(|check| check.severity != Severity::Error)
}

/// Every `state_machine::..` in an attribute, with the lint that it is or resembles.
fn named_lints(
    model: &Model,
) -> impl Iterator<Item = (&proc_macro2::Ident, Level, Option<&'static Check>)> {
    let header = &model.header;
    let attrs = [&header.attrs, &header.states_attrs, &header.events_attrs].into_iter();
    let attrs = attrs
        .chain(model.tree.nodes.iter().map(|state| &state.attrs))
        .chain(model.events.iter().map(|event| &event.variant.attrs));
    let attrs = attrs
        .chain(model.vars.iter().map(|var| &var.attrs))
        .chain(model.rules.iter().map(|rule| &rule.attrs));
    let named = attrs
        .chain(model.hooks.iter().map(|hook| &hook.attrs))
        .flat_map(|attrs| &attrs.lints);
    named.map(|(name, level)| {
        (
            name,
            *level,
            nearest(&name.to_string(), lints().map(|lint| lint.name))
                .and_then(|at| lints().nth(at)),
        )
    })
}

/// Whether an attribute was meant for this lint, and has an error of its own.
fn is_misspelt(lint: &str, model: &Model) -> bool {
    named_lints(model).any(|(name, level, meant)| {
        meant.is_some_and(|meant| meant.name == lint) && (name != lint || level == Level::Warning)
    })
}

fn lint_level(facts: &Facts, mistakes: &mut Mistakes) {
    for (name, level, meant) in named_lints(facts.model) {
        let unknown = format!("there is no lint `state_machine::{name}`");
        match meant {
            None => mistakes.add(
                name,
                unknown,
                format_args!(
                    "the lints are {}",
                    lints()
                        .map(|lint| format!("`{}`", lint.name))
                        .collect_vec()
                        .join(", ")
                ),
            ),
            Some(meant) if name != meant.name => mistakes.add(
                name,
                unknown,
                format_args!("did you mean `{}`?", meant.name),
            ),
            Some(lint) if lint.severity == Severity::Lint && level == Level::Warning => {
                let help = format!("write `#[allow(state_machine::{name})]`, or remove this");
                mistakes.add(
                    name,
                    format_args!("`state_machine::{name}` is an error unless it is allowed"),
                    help,
                )
            }
            Some(_) => continue,
        };
    }
}
