//! A busy machine slows both halves of a turn alike, so the median of the turns' ratios holds
//! steady while the times themselves wander.

use std::fmt;
use std::hint::black_box;
use std::time::Instant;

/// One side of a comparison.
pub struct Side<S, W> {
    items: usize,
    state: S,
    work: W,
}

impl<S, W: FnMut(&mut S)> Side<S, W> {
    /// Each call of `work` handles `items` items, and leaves its results in `state`.
    ///
    /// A call should be long beside refilling the cache, and short beside a change in load.
    pub fn new(items: usize, state: S, work: W) -> Self {
        Self { items, state, work }
    }

    #[expect(clippy::cast_precision_loss, reason = "far below 2^52")]
    fn seconds_per_item(&mut self) -> f64 {
        let start = Instant::now();
        (self.work)(black_box(&mut self.state));
        start.elapsed().as_secs_f64() / self.items as f64
    }
}

/// How many times each side runs.
#[derive(Clone, Copy)]
pub struct Turns(pub usize);

impl Turns {
    /// Runs the sides in turns. `check` gets their states after the first turn and after the last,
    /// and must panic unless both did the work.
    pub fn compare<A, B>(
        self,
        mut ours: Side<A, impl FnMut(&mut A)>,
        mut baseline: Side<B, impl FnMut(&mut B)>,
        check: impl Fn(&A, &B),
    ) -> Measurement {
        let count = if is_trial() { 1 } else { self.0 };
        let mut turns = Vec::new();
        for turn in 1..=count {
            turns.push(Turn {
                baseline: baseline.seconds_per_item(),
                ours: ours.seconds_per_item(),
            });
            if turn == 1 || turn == count {
                check(&ours.state, &baseline.state);
            }
        }
        Measurement::of(&turns)
    }
}

/// `cargo test` runs the rows for their checks alone. Only `cargo bench` passes this flag.
pub(crate) fn is_trial() -> bool {
    !std::env::args().any(|argument| argument == "--bench")
}

/// Seconds that each side took for an item, one right after the other.
struct Turn {
    ours: f64,
    baseline: f64,
}

/// One cell of a table.
pub struct Measurement {
    ratio: f64,
    /// Half the width of the range that holds the middle half of the ratios.
    spread: f64,
    seconds: f64,
}

impl Measurement {
    fn of(turns: &[Turn]) -> Self {
        let [low, ratio, high] = quartiles(turns.iter().map(|turn| turn.ours / turn.baseline));
        let [_, seconds, _] = quartiles(turns.iter().map(|turn| turn.ours));
        Self {
            ratio,
            spread: (high - low) / 2.0,
            seconds,
        }
    }
}

impl fmt::Display for Measurement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scale, unit) = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")]
            .into_iter()
            .find(|(scale, _)| self.seconds * scale >= 1.0)
            .unwrap_or((1e9, "ns"));
        let time = self.seconds * scale;
        let time_digits = usize::from(time < 10.0) + usize::from(time < 1.0);
        let digits = if self.ratio < 0.1 { 3 } else { 2 };
        let Self { ratio, spread, .. } = self;
        write!(
            out,
            "**{ratio:.digits$}** ±{spread:.digits$}, {time:.time_digits$} {unit}"
        )
    }
}

fn quartiles(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut sorted: Vec<f64> = values.collect();
    sorted.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| sorted[sorted.len() * quarter / 4])
}

#[cfg(test)]
mod tests {
    use super::{Measurement, Side, Turn, Turns};

    #[test]
    fn one_disturbed_turn_does_not_move_the_cell() {
        let mut turns = [5e-6; 9].map(|ours| Turn {
            ours,
            baseline: 1e-5,
        });
        turns[3].ours = 1.0;
        let cell = Measurement::of(&turns).to_string();
        assert_eq!(cell, "**0.50** ±0.00, 5.0 µs");
    }

    #[test]
    #[should_panic(expected = "the sides differ")]
    fn side_that_skips_its_work_gets_no_figure() {
        Turns(3).compare(
            Side::new(1, 0, |_| {}),
            Side::new(1, 0, |count| *count += 1),
            |ours, theirs| assert_eq!(ours, theirs, "the sides differ"),
        );
    }
}
