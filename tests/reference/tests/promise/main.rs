//! The promise itself: no run of a compiled machine does what the compiler said that it cannot.
//!
//! Each random table is compiled by the real macro, and driven by every public call with every
//! answer of its guards. The compiler, as a library, says what it proved of the same table.

mod compiled;
mod explore;
#[path = "../reference/findings.rs"]
mod findings;
mod replay;
mod rig;
mod said;

use reference::chart::{Chart, Style};

use crate::explore::Exploration;
use crate::findings::Findings;
use crate::said::Said;

#[test]
fn no_run_does_what_the_compiler_ruled_out() {
    compiled::silence_expected_panics();
    let mut findings = Findings::default();
    for &(seed, unstarted) in compiled::MACHINES {
        let chart = Chart::random(seed, Style::Twisted);
        let said = Said::of(&chart);
        let explored = Exploration::judge(&chart, &said, unstarted(), &mut findings);
        let replayed = said
            .counterexamples
            .iter()
            .try_for_each(|run| replay::replay(&chart, run, unstarted(), &mut findings));
        if let Err(problem) = explored.and(replayed) {
            findings.fail(seed, &chart, &problem);
        }
        findings.reach("a table", true);
        findings.reach("a table with variables", !chart.vars.is_empty());
        findings.reach("an internal event", !chart.internal.is_empty());
        findings.reach("an unreachable state", !said.unreachable.is_empty());
        findings.reach("a shadowed rule", !said.shadowed.is_empty());
    }
    findings.conclude();
}
