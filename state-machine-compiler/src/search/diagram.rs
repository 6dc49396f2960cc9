//! Binary decision diagrams whose leaves are numbers. With the leaves 0 and 1, a diagram is a set.
//!
//! Bit `n` of a configuration is tested at level `2n`, and its next value at level `2n + 1`.
//!
//! This runs unoptimised inside a macro, which is why it is our own: it indexes boxed slices, calls
//! nothing in its inner loops, and never frees a node.

#![allow(
    clippy::cast_possible_truncation,
    clippy::cast_lossless,
    clippy::cast_sign_loss,
    reason = "`from` is a call here"
)]

use crate::interpret::program::Operator;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node(u32);

pub const FALSE: Node = Node(0);
pub const TRUE: Node = Node(1);
/// The level of a leaf.
const LEAF: u32 = u32::MAX;

/// Level, low child and high child. A leaf has the halves of its number in place of children.
type Triple = [u32; 3];

/// One step of a system: which configurations can follow which.
#[derive(Debug)]
pub struct Relation {
    pub node: Node,
    /// For each bit, whether the step may change it.
    pub writes: Box<[bool]>,
    /// The first bit that it reads or writes, and the last that it writes.
    pub first_bit: u32,
    pub last_written: u32,
    /// Two tags for the cache, one for each direction.
    pub tag: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Debug)]
pub struct Diagrams {
    nodes: Box<[Triple]>,
    count: usize,
    /// The nodes by their hash, with linear probing. 0 is a free place.
    unique: Box<[u32]>,
    /// Tag, three operands and the result. A new entry replaces the one in its place.
    cache: Box<[[u32; 5]]>,
    tags: u32,
    operators: Vec<(Operator, u32)>,
    /// Steps that are left. At 0 every operation gives `FALSE` at once.
    fuel: usize,
}

const CHOICE: u32 = 1;

macro_rules! hash {
    ($a:expr, $b:expr, $c:expr) => {{
        let mixed =
            ($a as u64 * 0x9e37_79b1) ^ ($b as u64 * 0x85eb_ca77) ^ ($c as u64 * 0xc2b2_ae3d);
        (mixed ^ (mixed >> 23)) as usize
    }};
}

/// Returns the known result if there is one, and otherwise works it out and notes it.
macro_rules! cached {
    ($this:ident, $tag:expr, $a:expr, $b:expr, $c:expr, $work:block) => {{
        let hash = hash!($a, $b ^ ($tag << 20), $c ^ $tag);
        let entry = &$this.cache[hash & ($this.cache.len() - 1)];
        if entry[0] == $tag && entry[1] == $a && entry[2] == $b && entry[3] == $c {
            return Node(entry[4]);
        }
        if $this.fuel == 0 {
            return FALSE;
        }
        $this.fuel -= 1;
        let result: Node = $work;
        let place = hash & ($this.cache.len() - 1);
        $this.cache[place] = [$tag, $a, $b, $c, result.0];
        result
    }};
}

/// What a diagram is for each value of the bit at a level, at or above its own.
macro_rules! split {
    ($this:ident, $node:expr, $level:expr) => {{
        let triple = &$this.nodes[$node.0 as usize];
        if triple[0] == $level {
            (Node(triple[1]), Node(triple[2]))
        } else {
            ($node, $node)
        }
    }};
}

macro_rules! top_level {
    ($this:ident, $($node:expr),*) => {{
        let mut top = LEAF;
        $(if $this.nodes[$node.0 as usize][0] < top { top = $this.nodes[$node.0 as usize][0]; })*
        top
    }};
}

impl Diagrams {
    pub fn new(fuel: usize) -> Self {
        let mut diagrams = Self {
            nodes: [[LEAF, 0, 0]].into(),
            count: 1,
            unique: [].into(),
            cache: [].into(),
            tags: CHOICE,
            operators: Vec::new(),
            fuel,
        };
        diagrams.grow(1 << 12);
        diagrams.number(1);
        diagrams
    }

    /// If so, nothing that was worked out since can be trusted.
    pub fn is_exhausted(&self) -> bool {
        self.fuel == 0
    }

    /// Two tags that no operation has used yet.
    pub fn new_tags(&mut self) -> u32 {
        self.tags += 2;
        self.tags - 1
    }

    fn grow(&mut self, capacity: usize) {
        let mut nodes = vec![[0; 3]; capacity];
        nodes[..self.count].copy_from_slice(&self.nodes[..self.count]);
        self.nodes = nodes.into();
        self.unique = vec![0; 2 * capacity].into();
        self.cache = vec![[0; 5]; 2 * capacity].into();
        let mut id = 1;
        while id < self.count {
            let [level, low, high] = self.nodes[id];
            let mut place = hash!(level, low, high) & (2 * capacity - 1);
            while self.unique[place] != 0 {
                place = (place + 1) & (2 * capacity - 1);
            }
            self.unique[place] = id as u32;
            id += 1;
        }
    }

    fn intern(&mut self, level: u32, low: u32, high: u32) -> Node {
        let mask = self.unique.len() - 1;
        let mut place = hash!(level, low, high) & mask;
        while self.unique[place] != 0 {
            let known = &self.nodes[self.unique[place] as usize];
            if known[0] == level && known[1] == low && known[2] == high {
                return Node(self.unique[place]);
            }
            place = (place + 1) & mask;
        }
        let id = self.count;
        self.nodes[id] = [level, low, high];
        self.unique[place] = id as u32;
        self.count += 1;
        if self.count == self.nodes.len() {
            self.grow(4 * self.count);
        }
        Node(id as u32)
    }

    pub fn number(&mut self, value: i64) -> Node {
        if value == 0 {
            FALSE
        } else {
            self.intern(LEAF, value as u32, (value >> 32) as u32)
        }
    }

    fn value(&self, leaf: Node) -> i64 {
        let [_, low, high] = self.nodes[leaf.0 as usize];
        low as i64 | (high as i64) << 32
    }

    /// `low` and `high` must lie below the level.
    pub fn branch(&mut self, level: u32, low: Node, high: Node) -> Node {
        if low.0 == high.0 {
            low
        } else {
            self.intern(level, low.0, high.0)
        }
    }

    pub fn first_bit(&self, node: Node) -> u32 {
        top_level!(self, node) / 2
    }

    /// `then` where the set `test` holds, and `otherwise` elsewhere.
    pub fn choose(&mut self, test: Node, then: Node, otherwise: Node) -> Node {
        if test.0 == 1 || then.0 == otherwise.0 {
            return then;
        } else if test.0 == 0 {
            return otherwise;
        } else if (then.0 == 1 || then.0 == test.0) && (otherwise.0 == 0 || otherwise.0 == test.0) {
            return test;
        }
        cached!(self, CHOICE, test.0, then.0, otherwise.0, {
            let level = top_level!(self, test, then, otherwise);
            let (tests, thens, others) = (
                split!(self, test, level),
                split!(self, then, level),
                split!(self, otherwise, level),
            );
            let low = self.choose(tests.0, thens.0, others.0);
            let high = self.choose(tests.1, thens.1, others.1);
            self.branch(level, low, high)
        })
    }

    pub fn and(&mut self, one: Node, other: Node) -> Node {
        self.choose(one, other, FALSE)
    }

    pub fn or(&mut self, one: Node, other: Node) -> Node {
        self.choose(one, TRUE, other)
    }

    pub fn without(&mut self, set: Node, removed: Node) -> Node {
        self.choose(removed, FALSE, set)
    }

    pub fn apply(&mut self, operator: Operator, left: Node, right: Node) -> Node {
        let known = self
            .operators
            .iter()
            .find(|(known, _)| *known == operator)
            .map(|&(_, tag)| tag);
        let tag = known.unwrap_or_else(|| self.new_tags());
        self.operators
            .extend(known.is_none().then_some((operator, tag)));
        self.apply_tagged(operator, tag, left, right)
    }

    fn apply_tagged(&mut self, operator: Operator, tag: u32, left: Node, right: Node) -> Node {
        let level = top_level!(self, left, right);
        if level == LEAF {
            return self.number(operator.apply(self.value(left), self.value(right)));
        }
        cached!(self, tag, left.0, right.0, 0_u32, {
            let (lefts, rights) = (split!(self, left, level), split!(self, right, level));
            let low = self.apply_tagged(operator, tag, lefts.0, rights.0);
            let high = self.apply_tagged(operator, tag, lefts.1, rights.1);
            self.branch(level, low, high)
        })
    }

    /// Where some values of the marked bits make the set hold. `tag` stands for those bits.
    pub fn exists(&mut self, set: Node, bits: &[bool], tag: u32) -> Node {
        let [level, low, high] = self.nodes[set.0 as usize];
        if level == LEAF {
            return set;
        }
        cached!(self, tag, set.0, 0_u32, 0_u32, {
            let low = self.exists(Node(low), bits, tag);
            let high = self.exists(Node(high), bits, tag);
            if bits[level as usize / 2] {
                self.or(low, high)
            } else {
                self.branch(level, low, high)
            }
        })
    }

    /// The configurations that follow those of the set, or that lead to them.
    pub fn step(&mut self, set: Node, relation: &Relation, direction: Direction) -> Node {
        self.step_by(set, relation.node, relation, direction as u32)
    }

    fn step_by(&mut self, set: Node, part: Node, relation: &Relation, direction: u32) -> Node {
        if set.0 == 0 || part.0 == 0 {
            return FALSE;
        }
        let bit = top_level!(self, set, part) / 2;
        if part.0 == 1 && bit > relation.last_written {
            return set;
        }
        cached!(self, relation.tag + direction, set.0, part.0, 0_u32, {
            let (sets, parts) = (split!(self, set, 2 * bit), split!(self, part, 2 * bit));
            let (low, high);
            if relation.writes[bit as usize] {
                let (stays_low, rises) = split!(self, parts.0, 2 * bit + 1);
                let (falls, stays_high) = split!(self, parts.1, 2 * bit + 1);
                let (into_low, into_high) = if direction == 0 {
                    (falls, rises)
                } else {
                    (rises, falls)
                };
                let halves = (
                    self.step_by(sets.0, stays_low, relation, direction),
                    self.step_by(sets.1, into_low, relation, direction),
                );
                low = self.choose(halves.0, TRUE, halves.1);
                let halves = (
                    self.step_by(sets.1, stays_high, relation, direction),
                    self.step_by(sets.0, into_high, relation, direction),
                );
                high = self.choose(halves.0, TRUE, halves.1);
            } else {
                low = self.step_by(sets.0, parts.0, relation, direction);
                high = self.step_by(sets.1, parts.1, relation, direction);
            }
            self.branch(2 * bit, low, high)
        })
    }

    /// All that any number of steps reach from the set without leaving `bounds`. This is saturation
    /// (Ciardo et al.): steps that touch only low bits are run to their end first, which keeps the diagrams small.
    pub fn closure(
        &mut self,
        set: Node,
        bounds: Node,
        relations: &[&Relation],
        direction: Direction,
    ) -> Node {
        let mut relations = relations.to_vec();
        relations.sort_by_cached_key(|relation| relation.first_bit as usize);
        let tag = self.new_tags();
        self.saturate(set, bounds, &relations, direction, tag)
    }

    fn saturate(
        &mut self,
        mut set: Node,
        bounds: Node,
        relations: &[&Relation],
        direction: Direction,
        tag: u32,
    ) -> Node {
        if set.0 == 0 || set.0 == bounds.0 || relations.is_empty() {
            return set;
        }
        let (start, remaining) = (set.0, relations.len() as u32);
        cached!(self, tag, start, bounds.0, remaining, {
            let level = top_level!(self, set, bounds);
            if level / 2 < relations[0].first_bit {
                let (sets, halves) = (split!(self, set, level), split!(self, bounds, level));
                let low = self.saturate(sets.0, halves.0, relations, direction, tag);
                let high = self.saturate(sets.1, halves.1, relations, direction, tag);
                self.branch(level, low, high)
            } else {
                let (here, below) = relations.split_at(
                    relations.partition_point(|it| it.first_bit == relations[0].first_bit),
                );
                loop {
                    set = self.saturate(set, bounds, below, direction, tag);
                    let before = set;
                    for relation in here {
                        set = self.repeat(set, bounds, relation, direction);
                    }
                    if set.0 == before.0 || self.fuel == 0 {
                        break set;
                    }
                }
            }
        })
    }

    /// Takes one step for as long as it finds something new, as a counter needs.
    fn repeat(
        &mut self,
        mut set: Node,
        bounds: Node,
        relation: &Relation,
        direction: Direction,
    ) -> Node {
        loop {
            let next = self.step(set, relation, direction);
            let next = self.and(next, bounds);
            let grown = self.or(set, next);
            if grown.0 == set.0 || self.fuel == 0 {
                return grown;
            }
            self.fuel -= 1;
            set = grown;
        }
    }

    /// The bits that are set in one member of a set that is not empty, with as few as come easily.
    pub fn member(&self, mut set: Node) -> Vec<u32> {
        let mut bits = Vec::new();
        while let [level, low, high] = self.nodes[set.0 as usize]
            && level != LEAF
        {
            bits.extend((low == 0).then_some(level / 2));
            set = Node(if low == 0 { high } else { low });
        }
        bits
    }

    /// How many members a set has, where only these bits, in ascending order, tell them apart.
    pub fn count(&self, set: Node, bits: &[u32]) -> u128 {
        let bits_above = |node: u32| {
            let level = self.nodes[node as usize][0];
            bits.partition_point(|&bit| 2 * bit < level) as u32
        };
        let doubled = |count: u128, times: u32| count.saturating_mul(2_u128.saturating_pow(times));
        // A node is made after its children, so they are counted first.
        let mut counts = vec![0, 1];
        for node in 2..=set.0 {
            let [level, low, high] = self.nodes[node as usize];
            let below = |child: u32| {
                let skipped = bits_above(child).saturating_sub(bits_above(node) + 1);
                doubled(counts[child as usize], skipped)
            };
            counts.push(if level == LEAF {
                0
            } else {
                below(low).saturating_add(below(high))
            });
        }
        doubled(counts[set.0 as usize], bits_above(set.0))
    }

    pub fn fuel(&self) -> usize {
        self.fuel
    }
}
