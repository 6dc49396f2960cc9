//! One `state_machine!` call, and what the compiler says of it.

use std::sync::Arc;

use cargo_platform::CfgExpr;
use proc_macro2::TokenStream;
use state_machine_cli::words::{counted, quoted};
use state_machine_compiler::analysis::{Analysis, Claim, Part};
use state_machine_compiler::outline::Outline;
use state_machine_compiler::{Evidence, Level, Mistake, ON_LINE, Place, Verdict};

use super::cfg::Flags;
use super::scan::Call;
use crate::diagnostic::Diagnostic;
use crate::source_file::Location;

/// It holds text and not tokens, since tokens cannot leave the thread that made them.
#[derive(Clone, Debug)]
pub struct Table {
    call: Call,
    flags: Arc<Flags>,
}

/// A table that has been parsed, but not checked.
pub struct Reading<'a> {
    table: &'a Table,
    pub analysis: Analysis,
    pub outline: Option<Outline>,
    /// What was assumed of each `cfg`, in words.
    pub assumptions: Vec<String>,
    unreadable_predicates: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    pub claims: Vec<CheckedClaim>,
}

#[derive(Debug, serde::Serialize)]
pub struct CheckedClaim {
    pub text: String,
    /// `proved`, `broken`, `too large` or `not tried`.
    pub status: &'static str,
    /// What a proof rests on, a sentence for each thing.
    pub grounds: Vec<String>,
}

impl Table {
    pub(super) fn new(call: Call, flags: Arc<Flags>) -> Self {
        Self { call, flags }
    }

    pub fn location(&self) -> &Location {
        &self.call.location
    }

    pub fn text(&self) -> &str {
        &self.location().file.text[self.call.body.clone()]
    }

    pub fn read(&self) -> Reading<'_> {
        let mut assumptions = Vec::new();
        let mut unreadable_predicates = Vec::new();
        let mut holds = |predicate: &TokenStream| match predicate.to_string().parse::<CfgExpr>() {
            Ok(predicate) => {
                let holds = self.flags.holds(&predicate);
                let assumption = format!("`cfg({predicate})` is taken to be {holds}");
                if !assumptions.contains(&assumption) {
                    assumptions.push(assumption);
                }
                holds
            }
            Err(error) => {
                let diagnostic = Diagnostic::error(error.to_string());
                unreadable_predicates.push(diagnostic.at(self.location().clone()));
                false
            }
        };
        // The whole file has been cut into tokens before, so this part of it can be too.
        let tokens = self.text().parse().unwrap_or_default();
        let analysis = state_machine_compiler::analyse(tokens, &mut holds);
        Reading {
            table: self,
            outline: analysis.outline(),
            analysis,
            assumptions,
            unreadable_predicates,
        }
    }

    /// A mistake with no token of its own is shown on the macro's name, as rustc does.
    fn locate(&self, place: Place) -> Location {
        let start = place.start.byte_range();
        let end = place.end.byte_range().end.max(start.end);
        let offset = self.call.body.start;
        let mut location = self.location().clone();
        if start.end > 0 {
            location.bytes = offset + start.start..offset + end;
        }
        location
    }
}

impl Reading<'_> {
    pub fn name(&self) -> Option<&str> {
        self.outline.as_ref().map(|outline| outline.name.as_str())
    }

    /// The errors that leave it open what the table means.
    pub fn errors(&self) -> Vec<Diagnostic> {
        self.diagnostics(self.analysis.reading_errors())
    }

    pub fn check(&self) -> Report {
        let findings = self.analysis.check();
        Report {
            diagnostics: self.diagnostics(findings.mistakes),
            claims: findings.claims.into_iter().map(CheckedClaim::new).collect(),
        }
    }

    fn diagnostics(&self, mistakes: Vec<Mistake>) -> Vec<Diagnostic> {
        let places = self.analysis.places();
        let found = mistakes.into_iter().map(|it| self.diagnostic(it, &places));
        (self.unreadable_predicates.iter().cloned())
            .chain(found)
            .collect()
    }

    fn diagnostic(&self, mistake: Mistake, places: &[(Part, Place)]) -> Diagnostic {
        let related = mistake.related.map(|place| self.table.locate(place));
        let on_line = related.as_ref().map(|it| format!(" on line {}", it.line()));
        let mut help = vec![mistake.help];
        if mistake.level == Level::Warning {
            let lint = mistake.kind;
            help.push(format!(
                "to silence this, write `#[allow(state_machine::{lint})]` in the table"
            ));
        }
        let mut parts: Vec<Part> = mistake.subjects.into_iter().filter_map(Part::of).collect();
        if parts.is_empty() {
            parts.extend(part_before(mistake.place, places));
        }
        Diagnostic {
            is_error: mistake.level == Level::Error,
            problem: (mistake.problem).replace(ON_LINE, &on_line.unwrap_or_default()),
            help: help.join("\n").trim().to_owned(),
            location: Some(self.table.locate(mistake.place)),
            related,
            run: mistake.run,
            parts,
        }
    }
}

/// A mistake in a name has no subject. It is about the state or rule that begins last before it on its line.
fn part_before(mistake: Place, places: &[(Part, Place)]) -> Option<Part> {
    let at = mistake.start.start();
    let starts = places
        .iter()
        .map(|(part, place)| (place.start.start(), *part));
    let earlier = starts.filter(|(start, _)| start.line == at.line && *start <= at);
    earlier.max().map(|(_, part)| part)
}

impl CheckedClaim {
    fn new(claim: Claim) -> Self {
        Self {
            text: claim.text,
            status: match claim.verdict {
                Some(Verdict::Holds(_)) => "proved",
                Some(Verdict::Broken(_)) => "broken",
                Some(Verdict::TooLarge(..)) => "too large",
                None => "not tried",
            },
            grounds: claim.evidence.as_ref().map(grounds).unwrap_or_default(),
        }
    }
}

fn grounds(evidence: &Evidence) -> Vec<String> {
    let mut grounds = vec![match evidence.configurations {
        None | Some(u128::MAX) => "over too many configurations to count".to_owned(),
        Some(count) => format!("over {}", counted(count, "configuration")),
    }];
    grounds.push(match &evidence.trusted[..] {
        [] => "takes no guard on trust".to_owned(),
        trusted => format!(
            "takes on trust, as able to go either way: {}",
            quoted(trusted)
        ),
    });
    grounds.extend(evidence.patterns.iter().map(|(pattern, can_fail)| {
        let can = if *can_fail { "can" } else { "cannot" };
        format!("leaves it to a build to confirm that `{pattern}` {can} fail to match")
    }));
    grounds
}
