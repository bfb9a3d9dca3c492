//! From a map and the options to the engine's problem, and from its sites back to the map.

use bitplan_core::Budget;
use bitplan_formats::geo::{Ground, Lattice};
use bitplan_formats::read::map::{MOST_CELLS, MOST_POINTS, Map, Standing};
use bitplan_formats::write::layout::{PlacedUnit, Verdict};
use bitplan_place::{Goal, Grid, Points, Problem, Sites, Spacing};
use fixedbitset::FixedBitSet;

use super::PlaceOptions;
use super::units::{self, Worth};
use crate::Error;

pub(super) struct Posed {
    pub(super) problem: Problem,
    /// The sites along each side of a cell.
    parts: usize,
    /// If a grid is posed as loose points, the part of a cell that each one is.
    cells: Option<Vec<u32>>,
}

impl Posed {
    pub(super) fn new(
        map: &Map,
        options: &PlaceOptions,
        fixed: &Standing,
        budget: &Budget,
    ) -> Result<Self, Error> {
        // An audit takes units wherever they stand.
        let parts = if options.check.is_some() { 1 } else { options.parts() };
        let (sites, values, cells) = match &map.ground {
            Ground::Points(points) => {
                let groups = map.groups.as_ref().map(|groups| groups.of_point.clone());
                (loose(map, points.iter().copied(), groups)?, map.values.clone(), None)
            }
            Ground::Grid { lattice, free } => {
                check_size(map, lattice, free, parts, budget)?;
                let values = map.values.as_ref().map(|values| subdivide_values(lattice, free, values, parts));
                let (free, lattice) = (subdivide(lattice, free, parts), lattice.subdivided(parts));
                match lattice.frame(&map.space) {
                    Some(frame) => (
                        Sites::Grid(Grid { rows: lattice.rows, cols: lattice.cols, free, frame }),
                        values,
                        None,
                    ),
                    None if options.rule.is_empty() && free.count_ones(..) <= MOST_POINTS => {
                        let centres = free.ones().map(|id| lattice.centre(lattice.cell_of(id)));
                        (loose(map, centres, None)?, values, Some(free.ones().map(|id| id as u32).collect()))
                    }
                    None => {
                        let cause = format!(
                            "its cells do not lie true to scale on the Earth, so they must be taken as loose points, \
                             which allows no --rule and at most {MOST_POINTS} sites"
                        );
                        return Err(map
                            .error(cause, "reproject it to a local system, for example with gdalwarp")
                            .into());
                    }
                }
            }
        };
        let scale = map.space.scale();
        let scaled = |spacing: Spacing| Spacing {
            along: spacing.along * scale,
            across: spacing.across * scale,
            ..spacing
        };
        let problem = Problem {
            sites,
            values,
            rules: options.rule.clone(),
            spacings: options.spacings().map(scaled).collect(),
            fixed: units::for_engine(map, &fixed.positions, fixed.groups.as_deref())?,
            goal: options.goal(),
        };
        Ok(Self { problem, parts, cells })
    }

    pub(super) fn solve(&self, map: &Map, budget: &Budget) -> Result<(Verdict, Vec<PlacedUnit>), Error> {
        let layout = bitplan_place::solve(&self.problem, budget)?;
        let scale = if matches!(self.problem.goal, Goal::Spread(_)) { map.space.scale() } else { 1.0 };
        let (value, bound) = (layout.outcome.value / scale, layout.outcome.bound / scale);
        if value.is_infinite() {
            let cause = "each unit can have a group to itself, so there is no closest pair to spread";
            return Err(map.error(cause, "ask for more --units, or leave out --by").into());
        }
        let worth = Worth::new(map);
        let unit = |&site: &u32| match &map.ground {
            Ground::Points(points) => worth.unit(points[site as usize], None, Some(site as usize)),
            Ground::Grid { lattice, .. } => {
                let fine = lattice.subdivided(self.parts);
                let part =
                    fine.cell_of(self.cells.as_ref().map_or(site, |cells| cells[site as usize]) as usize);
                let cell = part.map(|count| count / self.parts as i64);
                worth.unit(fine.centre(part), Some(cell), lattice.id(cell))
            }
        };
        Ok((Verdict::Solved { value, bound }, layout.sites.iter().map(unit).collect()))
    }
}

impl From<bitplan_place::Error> for Error {
    fn from(error: bitplan_place::Error) -> Self {
        match error {
            bitplan_place::Error::NoRoom { .. } => {
                Error::Infeasible(format!("{error}\nhelp: ask for fewer --units"))
            }
            bitplan_place::Error::Invalid(invalid) => Error::Usage(invalid.to_string()),
            bitplan_place::Error::Stopped => Error::Stopped(error.to_string()),
            bitplan_place::Error::FailedCheck(fault) => Error::Internal(fault),
        }
    }
}

fn loose(
    map: &Map,
    points: impl Iterator<Item = [f64; 2]>,
    groups: Option<Vec<u32>>,
) -> Result<Sites, Error> {
    let positions = points.map(|point| units::measured(map, point)).collect::<Result<_, _>>()?;
    Ok(Sites::Points(Points { positions, surface: map.space.surface(), groups }))
}

/// Refuses more parts than a grid may have cells, or than there is memory for.
fn check_size(
    map: &Map,
    lattice: &Lattice,
    free: &FixedBitSet,
    parts: usize,
    budget: &Budget,
) -> Result<(), Error> {
    let each = parts.saturating_mul(parts);
    let cells = each.saturating_mul(lattice.rows * lattice.cols);
    let values =
        map.values.as_ref().map_or(0, |_| each.saturating_mul(free.count_ones(..) * size_of::<f64>()));
    if parts == 1 || (cells <= MOST_CELLS && budget.affords((cells / 8 + values) as u64)) {
        return Ok(());
    }
    let cause =
        format!("--subdivide {parts} makes more cells than the limit of {MOST_CELLS}, or the memory, allows");
    Err(map.error(cause, "subdivide less, or clip the map").into())
}

fn subdivide(lattice: &Lattice, free: &FixedBitSet, parts: usize) -> FixedBitSet {
    if parts == 1 {
        return free.clone();
    }
    let width = lattice.cols * parts;
    let mut fine = FixedBitSet::with_capacity(lattice.rows * parts * width);
    for cell in free.ones() {
        let corner = (cell / lattice.cols * width + cell % lattice.cols) * parts;
        (0..parts).map(|row| corner + row * width).for_each(|start| fine.insert_range(start..start + parts));
    }
    fine
}

/// Each part is worth what its cell is.
fn subdivide_values(lattice: &Lattice, free: &FixedBitSet, mut values: &[f64], parts: usize) -> Vec<f64> {
    let mut fine = Vec::with_capacity(values.len() * parts * parts);
    for row in 0..lattice.rows {
        let own;
        (own, values) = values.split_at(free.count_ones(row * lattice.cols..(row + 1) * lattice.cols));
        (0..parts).for_each(|_| fine.extend(own.iter().flat_map(|&value| std::iter::repeat_n(value, parts))));
    }
    fine
}
