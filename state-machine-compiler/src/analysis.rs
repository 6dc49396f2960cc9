//! All that a tool can learn from one table.

use crate::check;
use crate::lists::Collect;
use crate::mistake::{Level, Mistake, Place, Subject};
use crate::outline::{self, Outline};
use crate::plan::Plan;
use crate::proof::{Evidence, Verdict, evidence};
use crate::simulator::Simulator;
use crate::tree::ROOT;

#[derive(Debug)]
pub struct Analysis {
    pub(crate) plan: Option<Plan>,
    /// Those of syntax, names and size, which are found before any check.
    pub(crate) mistakes: Vec<Mistake>,
}

#[derive(Debug)]
pub struct Findings {
    /// What the macro reports, except what only rustc can tell.
    pub mistakes: Vec<Mistake>,
    pub claims: Vec<Claim>,
}

#[derive(Debug)]
pub struct Claim {
    pub text: String,
    /// `None` if an error kept it from being tried.
    pub verdict: Option<Verdict>,
    /// Only for a claim that holds.
    pub evidence: Option<Evidence>,
}

/// A state or rule of an [`Outline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    State(usize),
    Rule(usize),
}

impl Part {
    #[must_use]
    pub fn of(subject: Subject) -> Option<Self> {
        match subject {
            Subject::State(state) if state != ROOT => Some(Self::State(outline::index(state))),
            Subject::Rule(rule) => Some(Self::Rule(rule.0)),
            _ => None,
        }
    }
}

impl Analysis {
    /// `None` if not even the machine's name can be read, or past a limit.
    #[must_use]
    pub fn outline(&self) -> Option<Outline> {
        self.plan.as_ref().map(|plan| Outline::new(&plan.model))
    }

    /// The errors that leave it open what the table means. Finding them takes no search.
    #[must_use]
    pub fn reading_errors(&self) -> Vec<Mistake> {
        let errors = self.mistakes.iter().filter(|it| it.level == Level::Error);
        errors.cloned().collect_vec()
    }

    /// Where each state is declared and each rule begins.
    #[must_use]
    pub fn places(&self) -> Vec<(Part, Place)> {
        let Some(Plan { model, .. }) = &self.plan else {
            return Vec::new();
        };
        let states = model.tree.states().map(|state| {
            let place = Place::from(&model.tree[state].ident);
            (Part::State(outline::index(state)), place)
        });
        let rules = model.rules.with_ids().filter(|_| !model.is_open);
        states
            .chain(rules.map(|(id, rule)| (Part::Rule(id.0), rule.head)))
            .collect_vec()
    }

    /// Runs every check and proof.
    #[must_use]
    pub fn check(&self) -> Findings {
        let mut mistakes = self.mistakes.clone();
        let Some(plan) = &self.plan else {
            let claims = Vec::new();
            return Findings { mistakes, claims };
        };
        let mut verdicts = check::all(plan, &mut mistakes).into_iter();
        let claims = plan.model.claims.with_ids().map(|(id, claim)| {
            let verdict = verdicts.next();
            let evidence = match &verdict {
                Some(Verdict::Holds(premises)) => Some(evidence(plan, id, premises)),
                _ => None,
            };
            Claim {
                text: claim.text.clone(),
                verdict,
                evidence,
            }
        });
        Findings {
            claims: claims.collect_vec(),
            mistakes,
        }
    }

    /// A machine that has not started. `None` if there are [errors](Self::reading_errors) in reading.
    #[must_use]
    pub fn simulator(&self) -> Option<Simulator<'_>> {
        let plan = self.plan.as_ref()?;
        self.reading_errors()
            .is_empty()
            .then(|| Simulator::new(plan))
    }
}
