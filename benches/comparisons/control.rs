//! The same work on both sides, to show how far to trust the other rows.

use std::hint::black_box;

use benches::{Report, Side, Turns};

const ITEMS: usize = 1_000_000;

#[inline(never)]
fn sum(total: &mut usize) {
    *total = (0..ITEMS).map(black_box).fold(*total, usize::wrapping_add);
}

pub fn rows(report: &mut Report) {
    report.table("Controls", &["ratio"]);
    report.single("a sum", "itself", || {
        Turns(201).compare(
            Side::new(ITEMS, 0, sum),
            Side::new(ITEMS, 0, sum),
            |ours, theirs| assert_eq!(ours, theirs),
        )
    });

    // What the second core is worth to work that shares nothing and needs no memory.
    report.single("sums on two cores", "one core", || {
        const SUMS: usize = 32;
        let half = |total: &mut usize| (0..SUMS).for_each(|_| sum(total));
        Turns(41).compare(
            Side::new(2 * SUMS * ITEMS, [0; 2], |[left, right]| {
                rayon::join(|| half(left), || half(right));
            }),
            Side::new(2 * SUMS * ITEMS, [0; 2], |totals| {
                totals.iter_mut().for_each(half);
            }),
            |ours, theirs| assert_eq!(ours, theirs),
        )
    });
}
