//! How the cost of keeping bodies apart grows with their number. A ratio of 1 is linear.

use benches::{Measurement, Report, Side, Turns};
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};
use wander::Separation;

/// The bodies before and after.
type Positions = [Vec<[f32; 2]>; 2];

pub fn rows(report: &mut Report) {
    report.table("Separation", &["ratio"]);
    let against = "5,000, body for body";
    report.single(
        "50,000 bodies that cover a fifth of the ground",
        against,
        || compare(20.0),
    );
    report.single("50,000 bodies on one point", against, || compare(0.0));
}

fn compare(spacing: f32) -> Measurement {
    Turns(7).compare(
        side(50_000, 1, spacing),
        side(5_000, 10, spacing),
        |many, few| {
            let [many, few] = [many, few].map(share_moved);
            assert!((many / few - 1.0).abs() < 0.1, "{many} against {few}");
        },
    )
}

fn side(count: u16, calls: usize, spacing: f32) -> Side<Positions, impl FnMut(&mut Positions)> {
    let mut rng = Xoshiro128PlusPlus::seed_from_u64(1);
    let width = f32::from(count).sqrt() * spacing;
    let before = (0..count).map(|_| [(); 2].map(|()| rng.random::<f32>() * width));
    let mut separation = Separation::new(5.0).unwrap();
    let items = usize::from(count) * calls;
    Side::new(
        items,
        [before.collect(), Vec::new()],
        move |[before, after]| {
            for _ in 0..calls {
                after.clone_from(before);
                separation.apply(after, None);
            }
        },
    )
}

#[expect(clippy::cast_precision_loss, reason = "small counts")]
#[expect(clippy::float_cmp, reason = "a body that is left alone keeps its bits")]
fn share_moved([before, after]: &Positions) -> f32 {
    let moved = before.iter().zip(after).filter(|(from, to)| from != to);
    moved.count() as f32 / before.len() as f32
}
