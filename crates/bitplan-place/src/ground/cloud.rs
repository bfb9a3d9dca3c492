//! Conflicts between loose points.
//!
//! A site's number is its place in a k-d tree, so every box of the tree is one run. A box that lies
//! wholly within a spacing is reported without a look inside, and a point with thousands of
//! conflicts costs about their square root.

use bitplan_core::Budget;

use super::metric::{Ellipse, Spot};
use super::squared_distance;
use crate::effort::Effort;
use crate::runs::Run;
use crate::threads::share_out;
use crate::{Points, Unit};

/// The most points in a box that is not halved.
const LEAF: usize = 16;

/// The work of sorting one point into one level of the tree.
const SORT_WORK: usize = 20;

/// What a point takes in its problem and here, with the most that its share of the boxes can be.
pub(super) const POINT_BYTES: usize =
    size_of::<([f64; 2], u32)>() + size_of::<Point>() + 4 * size_of::<Bounds>() / LEAF;

#[derive(Clone, Copy)]
struct Point {
    space: [f64; 3],
    index: u32,
    group: u32,
}

/// The least and greatest coordinates and groups of some points.
#[derive(Clone, Copy, Default)]
struct Bounds {
    low: [f64; 3],
    high: [f64; 3],
    groups: [u32; 2],
}

/// A box of the tree. Those below it follow it directly, its first half before its second.
#[derive(Clone, Copy)]
struct Node {
    at: usize,
    boxes: usize,
    run: Run,
}

pub(crate) struct Cloud<'a> {
    source: &'a Points,
    ellipses: Vec<Ellipse>,
    /// Squared chords: below the first a pair surely conflicts, above the second surely not.
    near: f64,
    far: f64,
    points: Vec<Point>,
    boxes: Vec<Bounds>,
}

impl<'a> Cloud<'a> {
    /// `None` if the budget ends first.
    pub(super) fn new(source: &'a Points, ellipses: Vec<Ellipse>, budget: &Budget) -> Option<Self> {
        let point = |(index, &position): (usize, _)| Point {
            space: Spot::new(source.surface, position).space,
            index: index as u32,
            group: source.groups.as_ref().map_or(0, |groups| groups[index]),
        };
        let mut points: Vec<_> = source.positions.iter().enumerate().map(point).collect();
        let mut boxes = vec![Bounds::default(); 2 * points.len().div_ceil(LEAF).next_power_of_two() - 1];
        build(&mut points, &mut boxes, budget)?;
        let widest = |reach: fn(&Ellipse) -> f64| ellipses.iter().map(reach).fold(0.0, f64::max).powi(2);
        let (near, far) = (widest(|ellipse| ellipse.near), widest(|ellipse| ellipse.far));
        Some(Self { source, ellipses, near, far, points, boxes })
    }

    pub(super) fn len(&self) -> usize {
        self.points.len()
    }

    /// Which of the problem's points a site is.
    pub(super) fn index(&self, site: u32) -> u32 {
        self.points[site as usize].index
    }

    /// A site's coordinates in space, as multiples of the widest spacing.
    pub(super) fn place(&self, site: u32) -> [f64; 3] {
        self.points[site as usize].space.map(|at| at / self.far.sqrt())
    }

    pub(super) fn around(&self, site: u32, mut visit: impl FnMut(Run)) {
        let point = &self.points[site as usize];
        if self.ellipses.is_empty() {
            return visit(Run::single(site));
        }
        self.search(self.root(), &self.spot(point), Some(point.group), &mut visit);
    }

    /// Visits the sites that a fixed unit blocks.
    pub(super) fn around_unit(&self, unit: &Unit, mut visit: impl FnMut(Run)) {
        let group = self.source.groups.as_ref().and(unit.group);
        self.search(self.root(), &Spot::new(self.source.surface, unit.position), group, &mut visit);
    }

    /// Visits runs that hold every site once, and whose sites all conflict.
    pub(super) fn cliques(&self, visit: &mut impl FnMut(Run)) {
        let mut nodes = vec![self.root()];
        while let Some(node) = nodes.pop() {
            let Bounds { low, high, groups } = self.boxes[node.at];
            if groups[0] == groups[1] && squared_distance(low, high) < self.near {
                visit(node.run);
            } else if let Some(halves) = node.halves() {
                nodes.extend(halves);
            } else {
                node.run.sites().map(Run::single).for_each(&mut *visit);
            }
        }
    }

    fn root(&self) -> Node {
        Node { at: 0, boxes: self.boxes.len(), run: Run { start: 0, end: self.points.len() as u32 } }
    }

    fn spot(&self, point: &Point) -> Spot {
        Spot { position: self.source.positions[point.index as usize], space: point.space }
    }

    fn search(&self, node: Node, centre: &Spot, group: Option<u32>, visit: &mut impl FnMut(Run)) {
        let Bounds { low, high, groups } = &self.boxes[node.at];
        let (mut nearest, mut farthest) = (0.0, 0.0);
        for axis in 0..3 {
            let (below, above) = (low[axis] - centre.space[axis], centre.space[axis] - high[axis]);
            nearest += below.max(above).max(0.0).powi(2);
            farthest += below.min(above).powi(2);
        }
        if nearest > self.far || group.is_some_and(|group| group < groups[0] || groups[1] < group) {
            return;
        }
        if farthest < self.near && group.is_none_or(|group| *groups == [group; 2]) {
            return visit(node.run);
        }
        if let Some(halves) = node.halves() {
            return halves.into_iter().for_each(|half| self.search(half, centre, group, visit));
        }
        for (site, point) in node.run.sites().zip(&self.points[node.run.indices()]) {
            let squared = squared_distance(centre.space, point.space);
            let inside = || self.ellipses.iter().any(|ellipse| ellipse.conflict(centre, &self.spot(point)));
            if squared <= self.far
                && group.is_none_or(|group| group == point.group)
                && (squared < self.near || inside())
            {
                visit(Run::single(site));
            }
        }
    }
}

impl Node {
    fn halves(self) -> Option<[Node; 2]> {
        let (boxes, Run { start, end }) = (self.boxes / 2, self.run);
        let middle = start.midpoint(end);
        (boxes > 0).then_some([
            Node { at: self.at + 1, boxes, run: Run { start, end: middle } },
            Node { at: self.at + 1 + boxes, boxes, run: Run { start: middle, end } },
        ])
    }
}

/// Sorts the points into boxes: by group first, then by halving the longest side.
fn build(points: &mut [Point], boxes: &mut [Bounds], budget: &Budget) -> Option<()> {
    let work = points.len() * SORT_WORK;
    Effort::unlimited(budget).spend(work)?;
    let mut bounds = Bounds { low: [f64::MAX; 3], high: [f64::MIN; 3], groups: [u32::MAX, 0] };
    for point in &*points {
        bounds.low = [0, 1, 2].map(|axis| bounds.low[axis].min(point.space[axis]));
        bounds.high = [0, 1, 2].map(|axis| bounds.high[axis].max(point.space[axis]));
        bounds.groups = [bounds.groups[0].min(point.group), bounds.groups[1].max(point.group)];
    }
    let (this, below) = boxes.split_first_mut()?;
    *this = bounds;
    if below.is_empty() {
        return Some(());
    }
    let side = |axis: &usize| bounds.high[*axis] - bounds.low[*axis];
    let axis = (0..3).max_by(|a, b| side(a).total_cmp(&side(b)))?;
    let middle = points.len() / 2;
    points.select_nth_unstable_by(middle, |a, b| {
        a.group.cmp(&b.group).then(a.space[axis].total_cmp(&b.space[axis]))
    });
    let (points, boxes) = (points.split_at_mut(middle), below.split_at_mut(below.len() / 2));
    let halves = vec![(points.0, boxes.0), (points.1, boxes.1)];
    share_out(budget, work as u64, halves, |(points, boxes)| build(points, boxes, budget))
        .into_iter()
        .collect()
}
