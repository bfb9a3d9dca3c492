//! What the engine takes for granted about a [`Problem`], tested once at the door.

use crate::{Frame, Goal, Grid, Invalid, MOST_SITES, Points, Problem, Sites, Surface};

impl Problem {
    /// Whether the problem makes sense and is within the limits.
    ///
    /// # Errors
    /// The first thing that is wrong with it.
    pub fn validate(&self) -> Result<(), Invalid> {
        match &self.sites {
            Sites::Grid(grid) => validate_grid(grid)?,
            Sites::Points(_) if !self.rules.is_empty() => return Err(Invalid::RuleOnPoints),
            Sites::Points(points) => validate_points(points)?,
        }
        if let Some(values) = &self.values {
            length("values", values.len(), self.sites.count())?;
            number(
                "the total of the values",
                values.iter().map(|value| value.abs()).sum::<f64>().is_finite(),
            )?;
        }
        for spacing in &self.spacings {
            number("a spacing", [spacing.along, spacing.across].iter().all(|&d| d > 0.0 && d.is_finite()))?;
            number("a bearing", spacing.bearing.is_finite())?;
        }
        let surface = self.sites.surface();
        number("a fixed unit's position", self.fixed.iter().all(|unit| lies_on(surface, unit.position)))?;
        if matches!(self.goal, Goal::Spread(0 | 1)) { Err(Invalid::SpreadOfOne) } else { Ok(()) }
    }
}

fn validate_grid(grid: &Grid) -> Result<(), Invalid> {
    size(grid.rows as u128 * grid.cols as u128)?;
    length("cells", grid.free.len(), grid.rows * grid.cols)?;
    let is_step = |step: f64| step.is_finite() && step != 0.0;
    match &grid.frame {
        Frame::Plane { origin, step } => {
            number("the grid's origin", lies_on(Surface::Plane, *origin))?;
            number("the size of a cell", step.iter().all(|&step| is_step(step)))
        }
        Frame::Ellipsoid { longitude, step, latitudes } => {
            length("latitudes", latitudes.len(), grid.rows)?;
            let ordered = latitudes.is_sorted() || latitudes.iter().rev().is_sorted();
            let on_earth =
                latitudes.iter().all(|&latitude| lies_on(Surface::Ellipsoid, [*longitude, latitude]));
            number("a row's latitude", ordered && on_earth)?;
            number("the size of a cell", is_step(*step))
        }
    }
}

fn validate_points(points: &Points) -> Result<(), Invalid> {
    size(points.positions.len() as u128)?;
    if let Some(groups) = &points.groups {
        length("groups", groups.len(), points.positions.len())?;
    }
    number("a point's position", points.positions.iter().all(|&position| lies_on(points.surface, position)))
}

fn lies_on(surface: Surface, [x, y]: [f64; 2]) -> bool {
    x.is_finite() && y.is_finite() && (surface == Surface::Plane || y.abs() <= 90.0)
}

fn size(sites: u128) -> Result<(), Invalid> {
    if sites <= MOST_SITES as u128 { Ok(()) } else { Err(Invalid::TooLarge(sites)) }
}

fn length(what: &'static str, found: usize, expected: usize) -> Result<(), Invalid> {
    if found == expected { Ok(()) } else { Err(Invalid::Length { what, found, expected }) }
}

fn number(what: &'static str, sound: bool) -> Result<(), Invalid> {
    if sound { Ok(()) } else { Err(Invalid::Number(what)) }
}
