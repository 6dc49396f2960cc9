//! Choosing where to go next.

use glam::DVec2;

use crate::dice::Dice;
use crate::point::{narrow, widen};
use crate::threat::Threat;
use crate::{Hooks, Wander};
#[cfg(feature = "alloc")]
use crate::{Map, Routes, map::Room};

/// Reachable points to look at in search of one at the minimum distance.
const REACHABLE_DRAWS: u32 = 10;
/// Points to draw from the whole area.
const FAR_DRAWS: u32 = 48;
/// Points to try ever closer by if none of those is reachable, as in a corridor or a small room.
const NEAR_DRAWS: u32 = 32;
const NEAR_SHRINK: f64 = 0.85;

/// Targets out of sight to find a route to, in one choice. The others are passed over.
#[cfg(feature = "alloc")]
const SEARCHES: u32 = 12;
/// The corners of a stroll whose searches are tried before it sets out.
#[cfg(feature = "alloc")]
const TURNS_AHEAD: u32 = 32;

/// A point of the area around `home` that can be reached from `from` without leaving the area: in
/// a straight line, or by a route if there is a map. The way keeps clear of the `watched` threat,
/// and of the one that `hooks` lend.
#[inline]
pub(crate) fn pick(
    wander: &Wander,
    home: DVec2,
    from: DVec2,
    watched: Option<Threat>,
    dice: &mut Dice,
    hooks: &mut Hooks<'_>,
) -> Option<[f32; 2]> {
    let mut is_walkable = |from, to| {
        let allows = |threat: Threat| threat.allows(widen(from), widen(to));
        watched.is_none_or(allows)
            && hooks.threat.is_none_or(allows)
            && hooks.walkable.as_mut().is_none_or(|test| test(from, to))
    };
    #[cfg(feature = "alloc")]
    if let Some((map, routes)) = &mut hooks.map {
        return pick_on_map(wander, [home, from], dice, map, routes, &mut is_walkable);
    }
    draw(wander, home, from, dice, |to| {
        wander.region().allows(from - home, widen(to) - home) && is_walkable(narrow(from), to)
    })
}

#[cfg(feature = "alloc")]
fn pick_on_map(
    wander: &Wander,
    [home, from]: [DVec2; 2],
    dice: &mut Dice,
    map: &Map,
    routes: &mut Routes,
    is_walkable: &mut dyn FnMut([f32; 2], [f32; 2]) -> bool,
) -> Option<[f32; 2]> {
    let is_returning = !wander.region().contains(from - home);
    let start = map.floor.escape(map.onto_floor(from))?;
    let from = if map.floor.fits(map.onto_floor(from), Room::Plan) {
        from
    } else {
        map.off_floor(start)
    };
    let mut searches = 0;
    let mut is_reachable = |to: [f32; 2]| {
        let goal = map.onto_floor(widen(to));
        if !wander.region().contains(widen(to) - home)
            || !map.floor.fits(goal, Room::Plan)
            || !map.are_joined(start, goal)
        {
            return false;
        }
        searches += u32::from(!map.floor.is_clear(start, goal, Room::Plan));
        if searches > SEARCHES && !map.floor.is_clear(start, goal, Room::Plan) {
            return false;
        }
        let Some(corners) = routes.plan(map, from, to, usize::MAX) else {
            return false;
        };
        let starts = core::iter::once(narrow(from)).chain(corners.iter().copied());
        let turn = next_turn(corners).filter(|_| !is_returning);
        (is_returning || stays_in_area(wander, home, from, corners))
            && starts.zip(corners).all(|(from, &to)| is_walkable(from, to))
            && turns_stay_in_area(wander, home, turn, to, map, routes)
    };
    // Draws can miss a small room in a large area, and the home is the likeliest place to be in it.
    draw(wander, home, from, dice, &mut is_reachable)
        .or_else(|| Some(narrow(home)).filter(|&home| is_returning && is_reachable(home)))
}

/// The first corner of a route, unless the target is in sight from there.
#[cfg(feature = "alloc")]
fn next_turn(corners: &[[f32; 2]]) -> Option<DVec2> {
    (corners.len() > 2).then(|| widen(corners[0]))
}

/// A wanderer searches again at each corner, and may then find another way than it set out on.
/// This makes those searches ahead, so that it does not have to give up half way.
#[cfg(feature = "alloc")]
fn turns_stay_in_area(
    wander: &Wander,
    home: DVec2,
    mut turn: Option<DVec2>,
    to: [f32; 2],
    map: &Map,
    routes: &mut Routes,
) -> bool {
    for _ in 0..TURNS_AHEAD {
        let Some(from) = turn else { break };
        match routes.plan(map, from, to, usize::MAX) {
            Some(corners) if stays_in_area(wander, home, from, corners) => {
                turn = next_turn(corners);
            }
            _ => return false,
        }
    }
    true
}

/// Whether a route never leaves the area.
#[cfg(feature = "alloc")]
pub(crate) fn stays_in_area(
    wander: &Wander,
    home: DVec2,
    from: DVec2,
    corners: &[[f32; 2]],
) -> bool {
    let ends = corners.iter().map(|&corner| widen(corner) - home);
    let starts = core::iter::once(from - home).chain(ends.clone());
    starts
        .zip(ends)
        .all(|(from, to)| wander.region().allows(from, to))
}

/// `is_reachable` gets the rounded point, as that is the one that will be walked to.
#[inline]
fn draw(
    wander: &Wander,
    home: DVec2,
    from: DVec2,
    dice: &mut Dice,
    mut is_reachable: impl FnMut([f32; 2]) -> bool,
) -> Option<[f32; 2]> {
    let region = wander.region();
    let is_beyond = |to: [f32; 2], distance: f32| {
        widen(to).distance_squared(from) >= f64::from(distance) * f64::from(distance)
    };

    let (mut last, mut reachable) = (None, 0);
    for _ in 0..FAR_DRAWS {
        let to = narrow(home + region.sample(dice));
        if is_reachable(to) {
            last = Some(to);
            reachable += 1;
            if reachable == REACHABLE_DRAWS || is_beyond(to, wander.min_distance()) {
                break;
            }
        }
    }

    last.or_else(|| {
        let mut share = 1.0;
        (0..NEAR_DRAWS).find_map(|_| {
            share *= NEAR_SHRINK;
            let to = narrow(from + (home + region.sample(dice) - from) * share);
            (is_beyond(to, wander.stroll_radius()) && is_reachable(to)).then_some(to)
        })
    })
}
