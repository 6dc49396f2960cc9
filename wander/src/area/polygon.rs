//! A polygon with holes: its checks, and which points and walks lie inside.

use alloc::vec::Vec;

use glam::DVec2;

use super::corners::Corners;
use super::edge::{Edge, bottom, encloses, is_on, meet, side, top};
use super::trapezoid::Trapezoids;
use crate::dice::Dice;
use crate::error::check;
use crate::point::{narrow, widen};
use crate::{Error, Fault, limits};

#[derive(Clone, Debug)]
pub(crate) struct Polygon {
    /// Each has the inside on its left.
    edges: Vec<Edge>,
    trapezoids: Trapezoids,
}

impl Polygon {
    pub(super) fn new(outline: &Corners, holes: &[Corners]) -> Result<Self, Error> {
        if outline.cost() + holes.iter().map(Corners::cost).sum::<usize>() > limits::CORNERS {
            return Err(Error::new("area", Fault::TooManyCorners));
        }
        let mut chains = Vec::from([chain("area.outline", outline, Inside::Within)?]);
        for hole in holes {
            chains.push(chain("area.holes", hole, Inside::Around)?);
        }
        check_crossings(&chains)?;
        check_holes(&chains[0], &chains[1..])?;
        let edges = chains.concat();
        let trapezoids =
            Trapezoids::new(&edges).ok_or(Error::new("area.outline", Fault::NoSurface))?;
        Ok(Self { edges, trapezoids })
    }

    pub(super) fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub(super) fn sample(&self, dice: &mut Dice) -> DVec2 {
        self.trapezoids.sample(dice)
    }

    pub(super) fn contains(&self, point: DVec2) -> bool {
        encloses(&self.edges, point) || self.edges.iter().any(|&edge| is_on(edge, point))
    }

    /// Whether a straight walk crosses some edge outwards. It may cross inwards, on the way home.
    pub(super) fn is_left_by(&self, from: DVec2, to: DVec2) -> bool {
        self.edges.iter().any(|&edge @ [start, end]| {
            side(edge, from) >= 0.0
                && side(edge, to) < 0.0
                && side([from, to], start) * side([from, to], end) <= 0.0
        })
    }

    pub(super) fn size(&self) -> f64 {
        let [low, high] = self.bounds();
        (high - low).max_element()
    }

    pub(super) fn radius(&self) -> f64 {
        let [low, high] = self.bounds();
        let reach = |from: DVec2| {
            self.corners()
                .map(|corner| corner.distance(from))
                .fold(0.0, f64::max)
        };
        reach(low.midpoint(high)).min(reach(DVec2::ZERO))
    }

    fn bounds(&self) -> [DVec2; 2] {
        [
            self.corners().fold(DVec2::MAX, DVec2::min),
            self.corners().fold(DVec2::MIN, DVec2::max),
        ]
    }

    fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.edges.iter().map(|[start, _]| *start)
    }
}

/// Which side of a chain can be walked on.
#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Within,
    Around,
}

/// The edges through `corners`, in order, and turned so that the inside is on their left.
fn chain(name: &'static str, corners: &Corners, inside: Inside) -> Result<Vec<Edge>, Error> {
    let checked = corners
        .0
        .iter()
        .map(|&at| check::point(name, at).map(widen));
    let mut points: Vec<DVec2> = checked.collect::<Result<_, _>>()?;
    points.dedup();
    if points.first() == points.last() {
        points.pop();
    }
    let fan = || {
        let spokes = points.windows(2);
        spokes.map(|pair| side([pair[0], pair[1]], points[0]))
    };
    if fan().all(|doubled_area| doubled_area == 0.0) {
        return Err(Error::new(name, Fault::NoSurface));
    }
    if (fan().sum::<f64>() > 0.0) != (inside == Inside::Within) {
        points.reverse();
    }
    let ends = points.iter().cycle().skip(1);
    Ok(points.iter().zip(ends).map(|(&a, &b)| [a, b]).collect())
}

/// Compares the edges whose heights overlap, which for most shapes are few.
fn check_crossings(chains: &[Vec<Edge>]) -> Result<(), Error> {
    // Each edge with its chain and its place there.
    let mut sorted: Vec<(Edge, usize, usize)> = Vec::new();
    for (chain, edges) in chains.iter().enumerate() {
        sorted.extend((0..).zip(edges).map(|(place, &edge)| (edge, chain, place)));
    }
    sorted.sort_by(|a, b| bottom(a.0).total_cmp(&bottom(b.0)));

    for (index, &(edge, chain, place)) in sorted.iter().enumerate() {
        let later = sorted[index + 1..].iter();
        for &(other, other_chain, other_place) in later.take_while(|e| bottom(e.0) <= top(edge)) {
            let apart = place.abs_diff(other_place);
            let are_neighbours =
                chain == other_chain && (apart == 1 || apart == chains[chain].len() - 1);
            if !are_neighbours && meet(edge, other) {
                let edges = [edge.map(narrow), other.map(narrow)];
                return Err(Error::new("area", Fault::EdgesCross { edges }));
            }
        }
    }
    Ok(())
}

/// As no edges cross, one corner tells where a whole hole lies.
fn check_holes(outline: &[Edge], holes: &[Vec<Edge>]) -> Result<(), Error> {
    for (index, hole) in holes.iter().enumerate() {
        let [corner, _] = hole[0];
        let mut others = holes[..index].iter().chain(&holes[index + 1..]);
        if !encloses(outline, corner) || others.any(|other| encloses(other, corner)) {
            return Err(Error::new("area.holes", Fault::StrayHole { index }));
        }
    }
    Ok(())
}
