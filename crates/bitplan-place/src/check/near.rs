//! The pairs of units that might conflict, without trying them all.
//!
//! Each unit gets an integer key, from its cell or from the box of space that it stands in, such that
//! the keys of a conflicting pair differ by a number in one of a few disjoint ranges. With the keys
//! sorted, one walk per range meets each such pair once.

use std::ops::{ControlFlow, RangeInclusive};

use super::conflict::{Constraint, in_space};
use crate::{Rule, Surface, Unit};

type Key = i128;

/// What a row adds to the key of a cell.
const ROW: Key = 1 << 62;

/// What a step along one axis of space adds to the key of a box, relative to the next axis.
const AXIS: Key = 1 << 30;

/// Visits, by index, every pair that `constraint` forbids, and some others. Each is a unit and a
/// later one or, given `fixed`, a unit and a fixed one.
pub(super) fn pairs<B>(
    constraint: &Constraint,
    units: &[Unit],
    fixed: Option<&[Unit]>,
    mut visit: impl FnMut(usize, usize) -> ControlFlow<B>,
) -> ControlFlow<B> {
    if fixed.is_some_and(<[Unit]>::is_empty) {
        return ControlFlow::Continue(());
    }
    let all = || units.iter().chain(fixed.unwrap_or_default());
    let (keys, ranges) = match constraint {
        Constraint::Rule(rule) => {
            let rows = || all().filter_map(|unit| Some(unit.cell?[0]));
            let height = rows().max().zip(rows().min()).map_or(0, |(last, first)| last.abs_diff(first));
            (Keys::Cells, rule_ranges(rule, height.into()))
        }
        Constraint::Spacing(spacing, surface) => {
            let size = |unit| in_space(*surface, unit).into_iter().map(f64::abs).fold(0.0, f64::max);
            let least_side = all().map(size).fold(f64::MIN_POSITIVE, f64::max) / (AXIS / 4) as f64;
            // A little wider than the spacing, lest rounding put a close pair two boxes apart.
            let side = spacing.along.max(spacing.across).max(least_side) * 1.000_001;
            let grouped = all().all(|unit| unit.group.is_some());
            (Keys::Boxes { surface: *surface, side, grouped }, box_ranges(*surface))
        }
    };
    let own = keys.sorted(units);
    let fixed = fixed.map(|fixed| keys.sorted(fixed));
    let others = fixed.as_ref().unwrap_or(&own);
    for range in ranges.iter().filter(|range| fixed.is_some() || *range.end() >= 0) {
        let mut first = 0;
        for (at, &(key, unit)) in own.iter().enumerate() {
            if fixed.is_none() {
                first = first.max(at + 1);
            }
            while others.get(first).is_some_and(|other| other.0 < key + range.start()) {
                first += 1;
            }
            for &(_, other) in others[first..].iter().take_while(|other| other.0 <= key + range.end()) {
                if fixed.is_some() { visit(unit, other) } else { visit(unit.min(other), unit.max(other)) }?;
            }
        }
    }
    ControlFlow::Continue(())
}

enum Keys {
    Cells,
    /// Cubes of this side. If every unit has a group, each group has a space of its own.
    Boxes {
        surface: Surface,
        side: f64,
        grouped: bool,
    },
}

impl Keys {
    /// The key and the index of each unit that has a key, ascending.
    fn sorted(&self, units: &[Unit]) -> Vec<(Key, usize)> {
        let mut keyed = Vec::with_capacity(units.len());
        keyed.extend(units.iter().enumerate().filter_map(|(at, unit)| Some((self.of(unit)?, at))));
        keyed.sort_unstable();
        keyed
    }

    fn of(&self, unit: &Unit) -> Option<Key> {
        match *self {
            Keys::Cells => unit.cell.map(|[row, col]| Key::from(row) * ROW + Key::from(col)),
            Keys::Boxes { surface, side, grouped } => {
                let group = unit.group.filter(|_| grouped).map_or(0, Key::from);
                let boxes = in_space(surface, unit).map(|coordinate| (coordinate / side).floor() as i64);
                Some(boxes.into_iter().fold(group, |key, at| key * AXIS + Key::from(at)))
            }
        }
    }
}

/// The differences of keys under a rule, among cells at most `height` rows apart.
fn rule_ranges(rule: &Rule, height: Key) -> Vec<RangeInclusive<Key>> {
    let rows = |reach: u32, width: &dyn Fn(Key) -> u32| {
        let reach = height.min(reach.into());
        (-reach..=reach).map(|row| around(row * ROW, width(row).into())).collect()
    };
    let moves = |offsets: &[[i32; 2]]| {
        let forward = offsets.iter().map(|&[row, col]| Key::from(row) * ROW + Key::from(col));
        let mut differences: Vec<Key> = forward.flat_map(|key| [key, -key]).chain([0]).collect();
        differences.sort_unstable();
        differences.dedup();
        differences.into_iter().map(|difference| around(difference, 0)).collect()
    };
    match rule {
        Rule::Cross(reach) => rows(*reach, &|row| if row == 0 { *reach } else { 0 }),
        Rule::King(reach) => rows(*reach, &|_| *reach),
        Rule::Knight => moves(&[[1, 2], [2, 1], [1, -2], [2, -1]]),
        Rule::Offsets(offsets) => moves(offsets),
    }
}

/// The differences of keys between boxes that touch.
fn box_ranges(surface: Surface) -> Vec<RangeInclusive<Key>> {
    let layers = if surface == Surface::Plane { 0..=0 } else { -1..=1 };
    layers.flat_map(|layer| (-1..=1).map(move |row| around((layer * AXIS + row) * AXIS, 1))).collect()
}

fn around(centre: Key, reach: Key) -> RangeInclusive<Key> {
    centre - reach..=centre + reach
}
