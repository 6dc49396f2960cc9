//! Sends the same events to two crowds of machines.

use benches::{Measurement, Side, Turns};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Few enough to fit the cache, so that the rows time dispatch and not memory.
pub const MACHINES: usize = 10_000;
/// Events for each machine in one turn.
pub const PASSES: usize = 11;
/// Far more events than a branch predictor can learn.
const POOL: usize = 50 * MACHINES;

pub const MATCH: &str = "a hand-written `match`";
pub const LOOKUP: &str = "a hand-written lookup table";

#[derive(Clone, Copy)]
pub enum Order {
    Random,
    /// Each machine goes round one short script, a step ahead of the one before it.
    Predictable,
}

pub const ORDERS: [Order; 2] = [Order::Random, Order::Predictable];

pub struct Events<E> {
    pool: Vec<E>,
    /// How far the machines move along the pool after each pass.
    stride: usize,
}

impl<E: Copy> Events<E> {
    pub fn new(order: Order, kinds: &[E], script: &[E]) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let event = |position| match order {
            Order::Random => kinds[rng.random_range(0..kinds.len())],
            Order::Predictable => script[position % script.len()],
        };
        Self {
            pool: (0..POOL + MACHINES).map(event).collect(),
            stride: match order {
                Order::Random => MACHINES + 7,
                Order::Predictable => 1,
            },
        }
    }

    /// Each side is how to make a machine, and how to send it an event.
    pub fn compare<M, N>(
        &self,
        ours: (impl Fn() -> M, impl Fn(&mut M, E)),
        theirs: (impl Fn() -> N, impl Fn(&mut N, E)),
        same: impl Fn(&M, &N) -> bool,
    ) -> Measurement {
        let fresh = theirs.0();
        Turns(301).compare(
            Side::new(PASSES * MACHINES, Crowd::new(ours.0), |crowd| {
                crowd.turn(self, &ours.1);
            }),
            Side::new(PASSES * MACHINES, Crowd::new(theirs.0), |crowd| {
                crowd.turn(self, &theirs.1);
            }),
            |ours, theirs| {
                let mut pairs = ours.machines.iter().zip(&theirs.machines);
                assert!(pairs.all(|(ours, theirs)| same(ours, theirs)));
                assert!(ours.machines.iter().any(|ours| !same(ours, &fresh)));
            },
        )
    }
}

struct Crowd<M> {
    machines: Vec<M>,
    position: usize,
}

impl<M> Crowd<M> {
    fn new(machine: impl Fn() -> M) -> Self {
        Self {
            machines: std::iter::repeat_with(machine).take(MACHINES).collect(),
            position: 0,
        }
    }

    fn turn<E: Copy>(&mut self, events: &Events<E>, send: &impl Fn(&mut M, E)) {
        for _ in 0..PASSES {
            self.position = (self.position + events.stride) % POOL;
            pass(&mut self.machines, &events.pool[self.position..], send);
        }
    }
}

/// Out of line, so that `send` has one call site. The optimiser would else unroll the passes of a
/// turn, and then inline `send` for one side and call it for the other.
#[inline(never)]
fn pass<M, E: Copy>(machines: &mut [M], events: &[E], send: &impl Fn(&mut M, E)) {
    for (machine, &event) in machines.iter_mut().zip(events) {
        send(machine, event);
    }
}
