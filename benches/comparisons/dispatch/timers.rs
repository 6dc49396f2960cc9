//! `update` on a machine with timers, against a countdown beside a `match`.

use std::hint::black_box;
use std::time::Duration;

use benches::{Report, Side, Turns};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::events::{MACHINES, ORDERS, Order, PASSES};

const TICK: Duration = Duration::from_nanos(16_666_667);

state_machine::state_machine! {
    machine Trap;
    states { Hidden, Warning, Spikes }
    transitions {
        Hidden + after(2s) => Warning,
        Warning + after(250ms) => Spikes,
        Spikes + after(1s) => Hidden,
    }
}

use TrapState::{Hidden, Spikes, Warning};

struct ByHand {
    state: TrapState,
    nanos_left: u64,
}

impl ByHand {
    #[inline]
    fn update(&mut self, dt: Duration) {
        let mut nanos = u64::try_from(dt.as_nanos()).unwrap_or(u64::MAX);
        while nanos >= self.nanos_left {
            nanos -= self.nanos_left;
            (self.state, self.nanos_left) = match self.state {
                Hidden => (Warning, 250_000_000),
                Warning => (Spikes, 1_000_000_000),
                Spikes => (Hidden, 2_000_000_000),
            };
        }
        self.nanos_left -= nanos;
    }
}

/// In the random order the traps start out of step, and in the other they start together.
fn side<T>(
    order: Order,
    new: impl Fn() -> T,
    update: impl Fn(&mut T, Duration),
) -> Side<Vec<T>, impl FnMut(&mut Vec<T>)> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let traps = (0..MACHINES).map(|_| {
        let mut trap = new();
        let head_start = match order {
            Order::Random => rng.random_range(0..3250),
            Order::Predictable => 0,
        };
        update(&mut trap, Duration::from_millis(head_start));
        trap
    });
    Side::new(PASSES * MACHINES, traps.collect(), move |traps| {
        turn(traps, &update);
    })
}

#[inline(never)]
fn turn<T>(traps: &mut [T], update: impl Fn(&mut T, Duration)) {
    for _ in 0..PASSES {
        let dt = black_box(TICK);
        for trap in &mut *traps {
            update(trap, dt);
        }
    }
}

pub fn rows(report: &mut Report) {
    let by_hand = || ByHand {
        state: Hidden,
        nanos_left: 2_000_000_000,
    };
    let work = "`update` with timers, at 60 Hz";
    report.row(work, "a hand-written countdown", ORDERS, |order| {
        Turns(301).compare(
            side(order, Trap::new, |trap, dt| _ = trap.update(dt)),
            side(order, by_hand, ByHand::update),
            |ours, theirs| {
                for (ours, theirs) in ours.iter().zip(theirs) {
                    assert_eq!(*ours.state(), theirs.state);
                    let left = Duration::from_nanos(theirs.nanos_left);
                    assert_eq!(state_machine::Ask::next_deadline(ours), Some(left));
                }
            },
        )
    });
}
