//! What the compiler says of a table.

use reference::chart::{Chart, Claim};
use state_machine_compiler::run::Run;
use state_machine_compiler::{Method, Premise, Subject, Verdict, mistakes, verdicts};

pub struct Said {
    pub proved: Vec<Claim>,
    pub counterexamples: Vec<Run>,
    /// The states that `always reachable` was refused for only because of the delays.
    pub too_late: Vec<usize>,
    pub unreachable: Vec<usize>,
    pub shadowed: Vec<usize>,
}

impl Said {
    pub fn of(chart: &Chart) -> Self {
        let mut said = Self {
            proved: Vec::new(),
            counterexamples: Vec::new(),
            too_late: Vec::new(),
            unreachable: Vec::new(),
            shadowed: Vec::new(),
        };
        for (&claim, verdict) in chart
            .claims
            .iter()
            .zip(verdicts(chart.table().parse().unwrap(), Method::Fitting).unwrap())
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
        for lint in ["unreachable_state", "shadowed_rule"] {
            let mut strict = Chart {
                claims: Vec::new(),
                ..chart.clone()
            };
            strict.allowed_lints.retain(|allowed| *allowed != lint);
            for mistake in mistakes(strict.table().parse().unwrap())
                .iter()
                .filter(|mistake| mistake.kind == lint)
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
        }
        said
    }
}
