//! Sets of clock readings, as difference bound matrices.

/// An upper bound: twice the number, plus one if it is reached.
type Bound = i128;

const NONE: Bound = Bound::MAX / 4;
const ZERO: Bound = 1;

fn sum(one: Bound, other: Bound) -> Bound {
    if one == NONE || other == NONE {
        NONE
    } else {
        one + other - ((one | other) & 1)
    }
}

/// The readings at which each difference of two clocks is within its bound. The bounds are always
/// as tight as they can be. Clock 0 stands still, and the others count from 1.
#[derive(Clone, Debug)]
pub struct Zone {
    size: usize,
    bounds: Box<[Bound]>,
}

impl Zone {
    /// Any readings from zero up.
    pub fn all(clocks: usize) -> Self {
        let size = clocks + 1;
        let bounds = (0..size * size).map(|at| {
            if at < size || at / size == at % size {
                ZERO
            } else {
                NONE
            }
        });
        Self {
            size,
            bounds: bounds.collect(),
        }
    }

    /// What one operation costs.
    pub fn cells(&self) -> usize {
        self.bounds.len()
    }

    /// Bounds `one - other`. `None` if nothing is left.
    fn bounded(mut self, one: usize, other: usize, bound: Bound) -> Option<Self> {
        let size = self.size;
        if sum(self.bounds[other * size + one], bound) < ZERO {
            return None;
        }
        if bound < self.bounds[one * size + other] {
            for at in 0..size * size {
                let through = sum(
                    sum(self.bounds[at / size * size + one], bound),
                    self.bounds[other * size + at % size],
                );
                if through < self.bounds[at] {
                    self.bounds[at] = through;
                }
            }
        }
        Some(self)
    }

    pub fn at_most(self, clock: usize, time: u64) -> Option<Self> {
        self.bounded(clock, 0, 2 * Bound::from(time) + 1)
    }

    pub fn below(self, clock: usize, time: u64) -> Option<Self> {
        self.bounded(clock, 0, 2 * Bound::from(time))
    }

    pub fn at_least(self, clock: usize, time: u64) -> Option<Self> {
        self.bounded(0, clock, -2 * Bound::from(time) + 1)
    }

    /// Lets the clock read anything.
    pub fn free(&mut self, clock: usize) {
        for other in (0..self.size).filter(|&other| other != clock) {
            self.bounds[clock * self.size + other] = NONE;
            self.bounds[other * self.size + clock] = self.bounds[other * self.size];
        }
    }

    /// Adds every later reading.
    pub fn let_time_pass(&mut self) {
        (1..self.size).for_each(|clock| self.bounds[clock * self.size] = NONE);
    }

    /// Adds every earlier reading.
    pub fn go_back_in_time(&mut self) {
        for clock in 1..self.size {
            let differences = (1..self.size).map(|other| self.bounds[other * self.size + clock]);
            self.bounds[clock] = differences.fold(ZERO, Bound::min);
        }
    }

    pub fn includes(&self, other: &Self) -> bool {
        let mut at = 0;
        while at < self.bounds.len() && other.bounds[at] <= self.bounds[at] {
            at += 1;
        }
        at == self.bounds.len()
    }

    /// What is left of it outside another zone, in pieces.
    pub fn without(mut self, other: &Self) -> Vec<Self> {
        let whole = self.clone();
        let mut pieces = Vec::new();
        for (at, &bound) in other.bounds.iter().enumerate() {
            if bound < self.bounds[at] {
                let (one, two) = (at / self.size, at % self.size);
                pieces.extend(self.clone().bounded(two, one, 1 - bound));
                match self.bounded(one, two, bound) {
                    Some(rest) => self = rest,
                    None => return vec![whole],
                }
            }
        }
        pieces
    }
}
