//! The compiler behind `state_machine!`, as a library that also works outside rustc.
//!
//! Use it through the `state-machine` crate. Nothing here is part of that crate's promise of
//! compatibility: any release may change it.
//!
//! ```text
//! tokens -> parse -> resolve -> lower -+-> interpret -> search -> check, proof
//!                                      +-> emit      -> Rust
//! ```
//!
//! `lower` is the only stage that knows statecharts. It makes a plan of plain operations, which
//! `interpret` runs and `emit` prints. So what is proved is what is run.
//!
//! ```
//! let table = "machine Door; states { Shut, Open } transitions { Shut => Open }";
//! let mistakes = state_machine_compiler::mistakes(table.parse()?);
//! assert_eq!(mistakes[0].kind, "dead_end");
//! # Ok::<(), proc_macro2::LexError>(())
//! ```

#![forbid(unsafe_code)]
#![allow(
    missing_docs,
    reason = "no part of the public promise, so only what a name does not say is written down"
)]

pub mod analysis;
mod check;
mod code;
mod emit;
mod entry_set;
mod id_map;
mod id_set;
mod index;
mod interpret;
mod layout;
mod lending;
mod limits;
mod lists;
mod lower;
mod mistake;
mod model;
pub mod outline;
pub mod packing;
mod parse;
mod plan;
mod proof;
mod questions;
mod resolve;
pub mod run;
mod rust;
mod search;
pub mod simulator;
mod sketch;
mod state_set;
mod syntax;
mod transition;
mod tree;
mod unprompted;
mod words;

use proc_macro2::TokenStream;
use quote::quote;

use self::analysis::Analysis;
use self::mistake::Mistakes;
pub use self::mistake::{Level, Mistake, ON_LINE, Place, Subject};
use self::plan::Plan;
pub use self::proof::{Counterexample, Evidence, Premise, Verdict};
pub use self::search::question::Method;
use crate::lists::Collect;

/// What `state_machine!` expands to. The first token is the path of the `state-machine` crate.
#[must_use]
pub fn compile(input: TokenStream) -> TokenStream {
    expand(input, false)
}

/// What it expands to with the feature `inspect`.
#[must_use]
pub fn compile_for_inspect(input: TokenStream) -> TokenStream {
    expand(input, true)
}

fn expand(input: TokenStream, inspects: bool) -> TokenStream {
    let mut syntax = Mistakes::new("syntax");
    let input = parse::as_typed(input, &mut syntax);
    if let Some(calls) = input.as_ref().and_then(parse::learn_predicate) {
        return calls;
    }
    let (plan, mut mistakes) = plan(input, syntax);
    let Some(plan) = plan else {
        return mistakes.iter().map(emit::report).collect_tokens();
    };
    let verdicts = check::all(&plan, &mut mistakes);
    emit::machine(
        &plan,
        &mistakes,
        &proof::premises(&plan, &verdicts),
        inspects,
    )
}

/// Reads a table for a tool. `holds` stands in for rustc: it is asked about each `cfg` predicate.
pub fn analyse(table: TokenStream, holds: &mut dyn FnMut(&TokenStream) -> bool) -> Analysis {
    let mut syntax = Mistakes::new("syntax");
    let input = parse::as_typed(with_runtime(table), &mut syntax);
    let input = input.map(|input| parse::assume_predicates(input, holds));
    let (plan, mistakes) = plan(input, syntax);
    Analysis { plan, mistakes }
}

/// The errors and warnings of a table: the text between the macro's braces. What only rustc can
/// tell, such as whether a pattern can fail, is not among them.
#[must_use]
pub fn mistakes(table: TokenStream) -> Vec<Mistake> {
    let (plan, mut mistakes) = plan_of_table(table);
    if let Some(plan) = plan {
        check::all(&plan, &mut mistakes);
    }
    mistakes
}

/// The verdict on each claim of a table, up to the first that is too large.
///
/// # Errors
///
/// The table's syntax or names have mistakes.
pub fn verdicts(table: TokenStream, method: Method) -> Result<Vec<Verdict>, Vec<Mistake>> {
    match plan_of_table(table) {
        (Some(plan), mistakes) if mistakes.is_empty() => Ok(proof::prove(&plan, method)),
        (_, mistakes) => Err(mistakes),
    }
}

fn plan_of_table(table: TokenStream) -> (Option<Plan>, Vec<Mistake>) {
    let mut syntax = Mistakes::new("syntax");
    plan(parse::as_typed(with_runtime(table), &mut syntax), syntax)
}

fn with_runtime(table: TokenStream) -> TokenStream {
    quote!(state_machine)
        .into_iter()
        .chain(table)
        .collect_tokens()
}

/// There is no plan if not even the machine's name can be read, or past a limit.
fn plan(input: Option<TokenStream>, mut syntax: Mistakes) -> (Option<Plan>, Vec<Mistake>) {
    let mut names = Mistakes::new("name");
    let mut size = Mistakes::new("size");
    let table = input.and_then(|input| parse::table(input, &mut syntax));
    let model = table.and_then(|table| resolve::table(table, &mut names));
    let plan = model.and_then(|model| lower::model(model, &mut size));
    (plan, [syntax.list, names.list, size.list].concat())
}
