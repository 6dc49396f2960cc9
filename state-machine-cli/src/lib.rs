//! How `cargo state-machine` reads a trace, as a library for the fuzzer.
//!
//! Nothing here is part of the promise of compatibility: any release may change it.

#![forbid(unsafe_code)]
#![allow(
    missing_docs,
    clippy::missing_errors_doc,
    clippy::missing_panics_doc,
    clippy::must_use_candidate,
    reason = "no part of the public promise"
)]

pub mod chart;
pub mod limits;
pub mod stamp;
pub mod trace;
pub mod words;
