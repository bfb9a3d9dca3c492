//! From a map and the options to the engine's problem, and from its sites back to the map.

use bitplan_core::Budget;
use bitplan_formats::geo::{Ground, Lattice};
use bitplan_formats::read::map::{MOST_POINTS, Map, Standing};
use bitplan_formats::write::layout::{PlacedUnit, Verdict};
use bitplan_place::{Goal, Grid, Points, Problem, Sites, Spacing};
use fixedbitset::FixedBitSet;

use super::units::{self, Worth};
use super::{PlaceOptions, subdivide};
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
        let mut posed = match &map.ground {
            Ground::Points(points) => {
                let groups = map.groups.as_ref().map(|groups| groups.of_point.clone());
                let sites = loose(map, points.iter().copied(), groups)?;
                Self {
                    problem: Problem { values: map.values.clone(), ..Problem::new(sites) },
                    parts,
                    cells: None,
                }
            }
            Ground::Grid { lattice, free } => {
                subdivide::check_size(map, lattice, free, parts, budget)?;
                Self::grid(map, lattice, free, parts)?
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
    fn grid(map: &Map, lattice: &Lattice, free: &FixedBitSet, parts: usize) -> Result<Self, Error> {
        let values = map.values.as_ref().map(|values| subdivide::values(lattice, free, values, parts));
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

fn distorted(map: &Map, what: &str) -> Error {
    let cause =
        format!("its projection is so far off that cells are taken as loose points, which rules out {what}");
    map.error(cause, "reproject it to a local system, for example with gdalwarp").into()
}
