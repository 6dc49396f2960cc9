//! What the compiler says of a table.

use proc_macro2::TokenStream;
use reference::chart::{Chart, Claim};
use reference::tokens::tokens;
use state_machine_compiler::run::Run;
use state_machine_compiler::{Method, Mistake, Premise, Subject, Verdict, mistakes, verdicts};

pub struct Said {
    pub proved: Vec<Claim>,
    pub counterexamples: Vec<Run>,
    /// The states that `always reachable` was refused for only because of the delays.
    pub too_late: Vec<usize>,
    pub unreachable: Vec<usize>,
    pub shadowed: Vec<usize>,
    /// Whether it found a loop that no guard ends, or a count that outlasts its call.
    pub has_cycle: bool,
}

impl Said {
    pub fn of(chart: &Chart) -> Self {
        let mut said = Self {
            proved: Vec::new(),
            counterexamples: Vec::new(),
            too_late: Vec::new(),
            unreachable: Vec::new(),
            shadowed: Vec::new(),
            has_cycle: !lint(chart, "endless_cycle").is_empty(),
        };
        for (&claim, verdict) in chart
            .claims
            .iter()
            .zip(verdicts(tokens(chart), Method::Fitting).unwrap())
        {
            match verdict {
                // Every pattern here can fail, so rustc would refuse a proof that needs one not to.
                Verdict::Holds(premises)
                    if premises
                        .iter()
                        .any(|it| matches!(it, Premise::CannotFail(_))) => {}
                Verdict::Holds(_) => said.proved.push(claim),
                Verdict::Broken(counterexample) => {
                    if let (Claim::AlwaysReachable(state), true) =
                        (claim, counterexample.is_by_timing)
                    {
                        said.too_late.push(state);
                    }
                    said.counterexamples.push(counterexample.run);
                }
                Verdict::TooLarge(..) => {}
            }
        }
        for mistake in [
            lint(chart, "unreachable_state"),
            lint(chart, "shadowed_rule"),
            lint(chart, "outrun_timer"),
        ]
        .concat()
        {
            match mistake.subjects[0] {
                Subject::State(state) => said.unreachable.push(state.0),
                // With alternatives, the mistake may be about one of them.
                Subject::Rule(rule)
                    if chart.rules[rule.0].sources.len() < 2
                        && chart.rules[rule.0].causes.len() < 2 =>
                {
                    said.shadowed.push(rule.0);
                }
                _ => {}
            }
        }
        said.proved.extend(proved_without_brackets(chart));
        said
    }
}

/// `never S & a || b` can be read in two ways. It has to be refused, or hold in the wider one.
fn proved_without_brackets(chart: &Chart) -> Vec<Claim> {
    let either = chart.claims.iter().find_map(|&claim| match claim {
        Claim::NeverWith {
            state,
            test,
            or: Some(or),
            ..
        } => Some((state, test, or)),
        _ => None,
    });
    let Some((state, test, or)) = either else {
        return Vec::new();
    };
    let mut table = tokens(&Chart {
        claims: Vec::new(),
        ..chart.clone()
    });
    let claim = format!("verify {{ never S{state} & {test} || {or} }}");
    table.extend(claim.parse::<TokenStream>().unwrap());
    if !matches!(
        verdicts(table, Method::Fitting).as_deref(),
        Ok([Verdict::Holds(_)])
    ) {
        return Vec::new();
    }
    let never = |is_active, test| Claim::NeverWith {
        state,
        is_active,
        test,
        or: None,
    };
    vec![never(true, test), never(true, or), never(false, or)]
}

/// What one lint finds when it is no longer allowed.
fn lint(chart: &Chart, name: &str) -> Vec<Mistake> {
    let mut strict = Chart {
        claims: Vec::new(),
        ..chart.clone()
    };
    strict.allowed_lints.retain(|allowed| *allowed != name);
    let mut found = mistakes(tokens(&strict));
    found.retain(|mistake| mistake.kind == name);
    found
}
