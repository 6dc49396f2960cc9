//! Writes random charts as `state_machine!` invocations, for `src/compiled.rs` to include.

#[allow(unused, reason = "the tests use the rest")]
#[path = "src/chart/mod.rs"]
mod chart;

use std::fmt::Write;
use std::path::Path;

use chart::{Chart, Rule, Style};

const CHARTS: u64 = 40;
const HANDLE_CALLS_PER_CHART: usize = 8;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-env-changed=REFERENCE_SCALE");
    println!("cargo::rerun-if-env-changed=REFERENCE_BATCH");
    println!("cargo::rerun-if-env-changed=PROMISE_TABLES");
    let folder = std::env::var("OUT_DIR")?;
    std::fs::write(Path::new(&folder).join("machines.rs"), machines()?)?;
    Ok(std::fs::write(
        Path::new(&folder).join("promise.rs"),
        promise_machines()?,
    )?)
}

/// Their claims are left out, since many are false. The test asks the compiler which.
fn promise_machines() -> Result<String, std::fmt::Error> {
    let (mut modules, mut list) = (String::new(), String::new());
    for seed in chart::promise_seeds() {
        let chart = Chart {
            claims: Vec::new(),
            ..Chart::random(seed, Style::Twisted)
        };
        let mut calls = handle_calls(&chart);
        fastrand::Rng::with_seed(seed).shuffle(&mut calls);
        calls.truncate(HANDLE_CALLS_PER_CHART / 2);
        let calls: Vec<&str> = calls
            .iter()
            .filter_map(|call| call.split(" = ").next())
            .collect();
        let vars: Vec<String> = (0..chart.vars.len()).map(|var| format!("v{var}")).collect();
        let regions: Vec<String> = chart
            .regions()
            .map(|region| format!("{region} => {}", value_of(&chart, region)))
            .collect();
        let lists = [
            events(&chart).join(", "),
            regions.join(", "),
            calls.join(", "),
            vars.join(" "),
        ];
        writeln!(modules, "mod seed_{seed} {{ use super::*;\n{chart}")?;
        writeln!(modules, "subject!(n, holds; [{}]); }}", lists.join("] ["))?;
        writeln!(list, "({seed}, seed_{seed}::unstarted),")?;
    }
    Ok(format!(
        "{modules} pub const MACHINES: &[(u64, Make)] = &[{list}];"
    ))
}

/// An expression for the value of a region in which `holds` tells the states that are active.
fn value_of(chart: &Chart, region: usize) -> String {
    let name = if region == chart::ROOT {
        String::new()
    } else {
        format!("S{region}")
    };
    let arms = chart.variants(region).map(|state| {
        let regions = chart.states[state]
            .children
            .iter()
            .map(|&inner| format!("s{inner}: {}", value_of(chart, inner)));
        let fields: Vec<String> = regions
            .chain(chart.states[state].has_data.then(|| "v: n".to_owned()))
            .collect();
        format!(
            "if holds({state}) {{ M{name}State::S{state} {{ {} }} }} else ",
            fields.join(", ")
        )
    });
    arms.chain(["{ unreachable!() }".to_owned()]).collect()
}

fn machines() -> Result<String, std::fmt::Error> {
    let (mut modules, mut list) = (String::new(), String::new());
    for seed in chart::seeds(CHARTS) {
        let chart = Chart::random(seed, Style::Runnable);
        let mut calls = handle_calls(&chart);
        fastrand::Rng::with_seed(seed).shuffle(&mut calls);
        calls.truncate(HANDLE_CALLS_PER_CHART);
        let (events, values) = (events(&chart).join(", "), values(&chart).join(", "));
        let calls = calls.join(", ");
        writeln!(modules, "mod seed_{seed} {{ use super::*;\n{chart}")?;
        writeln!(modules, "subject!(n; [{events}] [{values}] [{calls}]); }}")?;
        writeln!(list, "({seed}, seed_{seed}::unstarted),")?;
    }
    Ok(format!(
        "{modules} const MACHINES: &[(u64, Make)] = &[{list}];"
    ))
}

fn events(chart: &Chart) -> Vec<String> {
    let event = |event| format!("{event} => MEvent::E{event}{}", chart.payload(event, "n"));
    chart.public_events().map(event).collect()
}

/// The states with a field, each as a variant of its region's enum.
fn values(chart: &Chart) -> Vec<String> {
    let value = |state| {
        let region = Some(chart.region_of(state)).filter(|&region| region != chart::ROOT);
        let region = region.map(|at| format!("S{at}")).unwrap_or_default();
        format!("{state} => M{region}State::S{state} {{ v: n }}")
    };
    let states = chart.ids().filter(|&state| chart.states[state].has_data);
    states.map(value).collect()
}

/// Calls on typed handles that must compile, since the table has a rule other than `ignore`.
fn handle_calls(chart: &Chart) -> Vec<String> {
    let mut calls = Vec::new();
    for state in chart.ids() {
        let acts = |rule: &Rule| {
            let acts_from = |source| {
                let mut leaves = chart.leaves().filter(|&leaf| chart.holds(state, leaf));
                chart.holds(source, state) && leaves.all(|leaf| !chart.ignores(rule, source, leaf))
            };
            chart.sources(rule).into_iter().any(acts_from)
        };
        let touches = |rule: &&Rule| {
            let related = |at| [at, state].contains(&chart.common_ancestor(at, state));
            chart.sources(rule).into_iter().any(related)
        };
        let rules = || chart.rules.iter().filter(touches);
        for event in chart.public_events() {
            let mut rules = rules().filter(|rule| rule.causes.iter().any(|it| it.covers(event)));
            if rules.next().is_some_and(acts) {
                let payload = Some(chart.payload(event, "n")).filter(|_| chart.events[event]);
                calls.push(format!(
                    "S{state}.on_e{event}{} = Send({event})",
                    payload.unwrap_or("()".into())
                ));
            }
        }
        for to in chart.ids() {
            let permits = |rule: &&Rule| rule.causes.is_empty() && rule.targets()[0].state == to;
            if rules().find(permits).is_some_and(acts) {
                let value = if chart.states[to].has_data { "n" } else { "" };
                calls.push(format!("S{state}.to_s{to}({value}) = Change({to})"));
            }
        }
    }
    calls
}
