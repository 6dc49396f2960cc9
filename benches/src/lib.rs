//! Times our code and a baseline in turns, checks that both did the work, and prints the ratios.

mod report;
mod timing;

pub use report::Report;
pub use timing::{Measurement, Side, Turns};
