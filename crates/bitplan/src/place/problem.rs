//! From a map and the options to the engine's problem, and from its sites back to the map.

use bitplan_core::Budget;
use bitplan_formats::geo::{Ground, Lattice};
use bitplan_formats::read::map::{MOST_POINTS, Map, Standing};
use bitplan_formats::write::layout::{Units, Verdict};
use bitplan_place::{Goal, Grid, Points, Problem, Sites, Spacing};
use fixedbitset::FixedBitSet;

use super::{PlaceOptions, subdivide, units};
use crate::Error;

pub(super) struct Posed {
    pub(super) problem: Problem,
    /// The sites along each side of a cell.
    parts: usize,
    /// If a grid is posed as loose points, the part of a cell that each one is.
    cells: Option<Vec<u32>>,
}

impl Posed {
    /// The map's values move into the problem.
    pub(super) fn new(
        map: &mut Map,
        options: &PlaceOptions,
        fixed: &Standing,
        budget: &Budget,
    ) -> Result<Self, Error> {
        // An audit takes units wherever they stand.
        let parts = if options.check.is_some() { 1 } else { options.parts() };
        let (values, map) = (map.values.take(), &*map);
        let mut posed = match &map.ground {
            Ground::Points(points) => {
                let groups = map.groups.as_ref().map(|groups| groups.of_point.clone());
                let sites = loose(map, points.iter().copied(), groups)?;
                Self { problem: Problem { values, ..Problem::new(sites) }, parts, cells: None }
            }
            Ground::Grid { lattice, free } => {
                subdivide::check_size(map, lattice, values.as_deref(), parts, budget)?;
                Self::grid(map, lattice, free, values, parts)?
            }
        };
        if posed.cells.is_some() && !options.rule.is_empty() {
            return Err(distorted(map, "a --rule"));
        }
        let scale = map.space.scale();
        let scaled = |spacing: Spacing| Spacing {
            along: spacing.along * scale,
            across: spacing.across * scale,
            ..spacing
        };
        posed.problem.rules = options.rule.clone();
        posed.problem.spacings = options.spacings().map(scaled).collect();
        posed.problem.fixed = units::for_engine(map, &fixed.positions, fixed.groups.as_deref())?;
        posed.problem.goal = options.goal();
        Ok(posed)
    }

    /// A grid stays one for the engine if it has a frame, and else becomes loose points.
    fn grid(
        map: &Map,
        lattice: &Lattice,
        free: &FixedBitSet,
        values: Option<Vec<f64>>,
        parts: usize,
    ) -> Result<Self, Error> {
        let values = values.map(|values| subdivide::values(lattice, free, values, parts));
        let (free, lattice) = (subdivide::cells(lattice, free, parts), lattice.subdivided(parts));
        let Lattice { rows, cols, .. } = lattice;
        let (sites, cells) = match lattice.frame(&map.space) {
            Some(frame) => (Sites::Grid(Grid { rows, cols, free, frame }), None),
            None if free.count_ones(..) <= MOST_POINTS => {
                let centres = free.ones().map(|id| lattice.centre(lattice.cell_of(id)));
                (loose(map, centres, None)?, Some(free.ones().map(|id| id as u32).collect()))
            }
            None => return Err(distorted(map, &format!("more than {MOST_POINTS} sites"))),
        };
        Ok(Self { problem: Problem { values, ..Problem::new(sites) }, parts, cells })
    }

    pub(super) fn solve(&self, map: &Map, budget: &Budget) -> Result<(Verdict, Units), Error> {
        let cells = self.cells.as_deref().map_or(0, size_of_val);
        let layout = bitplan_place::solve(&self.problem, &budget.holding(map.bytes() + cells as u64))?;
        let scale = if matches!(self.problem.goal, Goal::Spread(_)) { map.space.scale() } else { 1.0 };
        let (value, bound) = (layout.outcome.value / scale, layout.outcome.bound / scale);
        if value.is_infinite() {
            let cause = "each unit can have a group to itself, so there is no closest pair to spread";
            return Err(map.error(cause, "ask for more --units, or leave out --by").into());
        }
        Ok((Verdict::Solved { value, bound }, self.units(map, layout.sites)))
    }

    fn units(&self, map: &Map, mut sites: Vec<u32>) -> Units {
        let free = if let Sites::Grid(grid) = &self.problem.sites { Some(&grid.free) } else { None };
        let chosen = sites.iter().map(|&site| site as usize);
        let values =
            self.problem.values.as_ref().map(|values| units::worth(values, free, chosen.clone().map(Some)));
        match &map.ground {
            Ground::Points(points) => {
                let spots = chosen.map(|point| units::spot(points[point], None, Some(point)));
                Units::anywhere(spots.collect(), values, map.space.crs())
            }
            Ground::Grid { lattice, .. } => {
                if let Some(cells) = &self.cells {
                    sites.iter_mut().for_each(|site| *site = cells[*site as usize]);
                }
                Units::on_grid(*lattice, self.parts, sites, values, map.space.crs())
            }
        }
    }
}

impl From<bitplan_place::Error> for Error {
    fn from(error: bitplan_place::Error) -> Self {
        match error {
            bitplan_place::Error::NoRoom { .. } => {
                Error::Infeasible(format!("{error}\nhelp: ask for fewer --units"))
            }
            bitplan_place::Error::Invalid(invalid) => Error::Usage(invalid.to_string()),
            bitplan_place::Error::Stopped | bitplan_place::Error::OutOfMemory(_) => {
                Error::Stopped(error.to_string())
            }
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

fn distorted(map: &Map, what: &str) -> Error {
    let cause =
        format!("its projection is so far off that cells are taken as loose points, which rules out {what}");
    map.error(cause, "reproject it to a local system, for example with gdalwarp").into()
}
