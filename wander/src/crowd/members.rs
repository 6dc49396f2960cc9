//! The crowd itself: who is in it, and whose leg ends when.

use alloc::borrow::ToOwned;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt;
use core::time::Duration;

use super::alarms::HORIZON;
use super::cache::prefetch_all;
use super::lane::BLOCK;
use super::layout::Layout;
use super::separation::Separation;
use crate::{Activity, Error, Event, Hooks, Map, Outcome, Wander, Wanderer};

/// Many wanderers that share their settings, laid out for speed. Needs the `alloc` feature.
///
/// Each walks the very path that it would walk alone. Members are numbered as in a `Vec`. A clone
/// is a snapshot for rollback, and with the `serde` feature a crowd saves and loads.
///
/// ```
/// use core::time::Duration;
/// use wander::{Crowd, Wander};
///
/// let wander = Wander::default();
/// let mut crowd: Crowd = (0..1000).map(|seed| wander.spawn([0.0, 0.0], seed)).collect();
///
/// crowd.order(7, |npc| npc.go_to(&wander, [900.0, 0.0]))?;
/// crowd.update(&wander, Duration::from_secs(4));
/// assert!(crowd.positions()[7][0] > 500.0);
/// # Ok::<(), wander::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Crowd {
    layout: Layout,
    members: Vec<Member>,
    /// The lists of those who follow one.
    pub(super) waypoints: BTreeMap<usize, Vec<[f32; 2]>>,
    /// The fingerprint of the map that the last update checked all legs against.
    map: Option<u64>,
}

/// Aligned so that it lies on two cache lines and never three.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Member {
    wanderer: Wanderer,
    /// The clock at which `wanderer` was brought up to date. Its leg has not ended since.
    seen: u64,
}

impl Member {
    #[inline]
    fn at(mut self, clock: u64) -> Wanderer {
        self.wanderer.leg.elapsed += clock.wrapping_sub(self.seen);
        self.wanderer
    }
}

impl Crowd {
    /// A crowd with nobody in it.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of members.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether it has no members.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Adds a member, whose index is the length that the crowd had.
    pub fn push(&mut self, wanderer: Wanderer) {
        self.members.push(Member {
            wanderer,
            seen: self.layout.clock,
        });
        self.layout.push();
        self.replace(self.len() - 1, wanderer);
    }

    /// Takes a member out. The last one takes over its index.
    ///
    /// # Panics
    ///
    /// There is no such member.
    #[track_caller]
    pub fn swap_remove(&mut self, index: usize) -> Wanderer {
        let removed = self.member(index);
        let last = self.len() - 1;
        self.replace(index, self.member(last));
        self.waypoints.remove(&index);
        if let Some(waypoints) = self.waypoints.remove(&last) {
            self.waypoints.insert(index, waypoints);
        }
        self.members.pop();
        self.layout.pop();
        removed
    }

    /// Where each member is.
    #[must_use]
    #[inline]
    pub fn positions(&self) -> &[[f32; 2]] {
        self.layout.positions()
    }

    /// A copy of a member, for its heading, its activity and so on.
    #[must_use]
    #[inline]
    pub fn get(&self, index: usize) -> Option<Wanderer> {
        Some(self.members.get(index)?.at(self.layout.clock))
    }

    /// A copy of each member, in order.
    #[must_use]
    pub fn members(&self) -> impl ExactSizeIterator<Item = Wanderer> {
        self.members
            .iter()
            .map(|member| member.at(self.layout.clock))
    }

    /// Makes any call on a member, and returns its answer.
    ///
    /// # Panics
    ///
    /// There is no such member.
    #[track_caller]
    pub fn order<T>(&mut self, index: usize, call: impl FnOnce(&mut Wanderer) -> T) -> T {
        let mut wanderer = self.member(index);
        let was_following = wanderer.activity() == Activity::Following;
        let answer = call(&mut wanderer);
        // The list of an earlier order must not hide the one that is lent for this order.
        let is_current = |list: &Vec<_>| was_following && wanderer.rest_of(list).is_some();
        if wanderer.activity() == Activity::Following
            && !self.waypoints.get(&index).is_none_or(is_current)
        {
            self.waypoints.remove(&index);
        }
        self.replace(index, wanderer);
        answer
    }

    /// Makes a member [follow](Wanderer::follow) `waypoints`, of which the crowd keeps a copy.
    ///
    /// # Errors
    ///
    /// Those of [`Wanderer::follow`].
    ///
    /// # Panics
    ///
    /// There is no such member.
    #[track_caller]
    pub fn follow(
        &mut self,
        index: usize,
        wander: &Wander,
        waypoints: &[[f32; 2]],
    ) -> Result<(), Error> {
        let mut wanderer = self.member(index);
        wanderer.follow(wander, waypoints)?;
        self.replace(index, wanderer);
        waypoints.clone_into(self.waypoints.entry(index).or_default());
        Ok(())
    }

    /// Lets `dt` pass for all members, and returns the sum of their outcomes. Allocates nothing.
    pub fn update(&mut self, wander: &Wander, dt: Duration) -> Outcome {
        self.advance(wander, dt, &mut Hooks::new(), &Cell::new(0))
    }

    /// Like [`update`](Self::update), with a map or other [`Hooks`]. `on_event` receives each event
    /// with the index of its member, member by member.
    pub fn update_with(
        &mut self,
        wander: &Wander,
        dt: Duration,
        mut hooks: Hooks<'_>,
        mut on_event: impl FnMut(usize, Event),
    ) -> Outcome {
        let index = Cell::new(0);
        let mut listener = hooks.on_event.take();
        let mut tell = |event| {
            on_event(index.get(), event);
            if let Some(listener) = &mut listener {
                listener(event);
            }
        };
        self.advance(
            wander,
            dt,
            &mut hooks.reborrow().on_event(&mut tell),
            &index,
        )
    }

    /// [Nudges](Wanderer::nudge) the members that overlap apart, and keeps them out of the walls
    /// of `map`. Call it after each update, with the same `dt`.
    ///
    /// A member that the others have held up for long squeezes past them, so no jam lasts.
    pub fn separate(
        &mut self,
        wander: &Wander,
        dt: Duration,
        separation: &mut Separation,
        map: Option<&Map>,
    ) {
        let diameter = separation.diameter();
        let squeezing = self
            .members
            .iter()
            .map(|member| member.wanderer.is_squeezing(wander, diameter));
        let bodies = self.layout.positions().iter().copied().zip(squeezing);
        for (index, &after) in separation.apply_to_copy(bodies, map).iter().enumerate() {
            let before = self.layout.positions()[index];
            if let Some(offset) = self.members[index].wanderer.push_to_take(before, after) {
                self.order(index, |wanderer| {
                    wanderer.jostle(wander, dt, offset, diameter);
                });
            }
        }
    }

    /// Sets `whose_turn` to the member that any events come from.
    #[expect(clippy::cast_possible_truncation, reason = "the clock wraps")]
    fn advance(
        &mut self,
        wander: &Wander,
        dt: Duration,
        hooks: &mut Hooks<'_>,
        whose_turn: &Cell<usize>,
    ) -> Outcome {
        let before = self.layout.clock;
        self.layout.clock = before.wrapping_add(dt.as_nanos() as u64);
        let map = hooks.map.as_ref().map(|(map, _)| map.fingerprint());
        let rate = wander.easing().rate;
        // No alarm knows when a member comes too near a threat.
        let outruns_alarms = dt.as_nanos() >= HORIZON.into() || hooks.threat.is_some();
        if outruns_alarms || map != self.map || rate != self.layout.motions.rate {
            self.layout.alarms.set_all(self.layout.clock);
            self.map = map;
            self.layout.motions.rate = rate;
        }

        let lent_list = hooks.waypoints;
        let keeps_order = hooks.on_event.is_some() || hooks.walkable.is_some();
        let mut hooks = hooks.reborrow();
        let mut due = [0; _];
        for (block, start) in (0..self.len()).step_by(BLOCK).enumerate() {
            let due = self.layout.move_block(block, &mut due, |index| {
                prefetch_all(&self.members, index, 1);
            });
            if !keeps_order {
                self.layout.motions.put_walkers_first(start, due);
            }
            for index in due.iter().map(|&member| start + usize::from(member)) {
                let Member { wanderer, seen } = &mut self.members[index];
                wanderer.leg.elapsed += before.wrapping_sub(*seen);
                *seen = self.layout.clock;
                if wanderer.activity() == Activity::Following {
                    hooks.waypoints = self.waypoints.get(&index).map_or(lent_list, Vec::as_slice);
                }
                whose_turn.set(index);
                wanderer.advance_inline(wander, dt, &mut hooks);
                let left = wanderer.leg.duration - wanderer.leg.elapsed;
                self.layout.set(index, &wanderer.leg, left.min(HORIZON));
            }
        }
        hooks.outcome
    }

    #[track_caller]
    fn member(&self, index: usize) -> Wanderer {
        let Some(wanderer) = self.get(index) else {
            panic!("there is no member {index} in a crowd of {}", self.len());
        };
        wanderer
    }

    /// The next update looks at it, as a map may have to see its leg.
    fn replace(&mut self, index: usize, wanderer: Wanderer) {
        let seen = self.layout.clock;
        self.members[index] = Member { wanderer, seen };
        self.layout.set(index, &wanderer.leg, 0);
    }

    /// The lists that are still being followed.
    pub(super) fn lists_in_use(&self) -> impl Iterator<Item = (usize, &[[f32; 2]])> {
        let lists = self
            .waypoints
            .iter()
            .map(|(&index, list)| (index, list.as_slice()));
        lists.filter(|&(index, _)| self.members[index].wanderer.activity() == Activity::Following)
    }
}

impl Extend<Wanderer> for Crowd {
    fn extend<I: IntoIterator<Item = Wanderer>>(&mut self, wanderers: I) {
        for wanderer in wanderers {
            self.push(wanderer);
        }
    }
}

impl FromIterator<Wanderer> for Crowd {
    fn from_iter<I: IntoIterator<Item = Wanderer>>(wanderers: I) -> Self {
        let mut crowd = Self::new();
        crowd.extend(wanderers);
        crowd
    }
}

/// Crowds are equal if their members are, however each came to be laid out.
impl PartialEq for Crowd {
    fn eq(&self, other: &Self) -> bool {
        self.members().eq(other.members()) && self.lists_in_use().eq(other.lists_in_use())
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.members()).finish()
    }
}
