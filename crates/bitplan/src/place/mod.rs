//! `place` from end to end: read the map, pose the problem, solve it or audit a layout.

mod audit;
mod mosaic;
mod options;
mod problem;
mod subdivide;
mod units;

use std::path::{Path, PathBuf};

use bitplan_core::Budget;
use bitplan_formats::geo::Space;
use bitplan_formats::read::map::{Map, Source, Standing};
use bitplan_formats::write::check_target;
use bitplan_formats::write::layout::{Ellipse, LayoutFormat, Placement, Setting, Units, Verdict};
use bitplan_place::Spacing;

pub use self::mosaic::Mosaic;
pub use self::options::PlaceOptions;
use self::problem::Posed;
use crate::Error;

/// Places the most units, or the most valuable ones, on a map so that no two conflict.
///
/// The map is a path, the bytes of a file, a [`Raster`](crate::Raster) or a sheet of points.
/// With [`check`](PlaceOptions::check) the result is an audit, which may have found faults.
///
/// ```
/// use bitplan::{Budget, PlaceOptions, Raster, Status};
///
/// let field = Raster::new("field", [2, 4], vec![true, true, false, true, true, true, true, true])?;
/// let options = PlaceOptions { rule: vec!["cross:2".parse()?], ..PlaceOptions::default() };
/// let placement = bitplan::place(field, &options, &Budget::default())?;
/// assert_eq!((placement.units.len(), placement.outcome().unwrap().status()), (3, Status::Optimal));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn place(map: impl Into<Source>, options: &PlaceOptions, budget: &Budget) -> Result<Placement, Error> {
    PlaceJob::read(&map.into(), options, budget)?.run(budget)
}

/// [`place`] in two steps, between which the paths of outputs can be checked.
///
/// ```
/// use bitplan::{Budget, Input, PlaceJob, PlaceOptions};
///
/// let options = PlaceOptions { spacing: vec!["2".parse()?], ..PlaceOptions::default() };
/// let job = PlaceJob::read(&Input::new("row", b"..#..".to_vec()).into(), &options, &Budget::default())?;
/// assert!(job.check_output("units.geojson".as_ref()).is_err(), "a plain grid is nowhere on the Earth");
/// assert_eq!(job.run(&Budget::default())?.units.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PlaceJob {
    options: PlaceOptions,
    map: Map,
    fixed: Standing,
    inputs: Vec<PathBuf>,
}

impl PlaceJob {
    /// Reads the map, its values and the fixed units, and sees that the options suit them.
    pub fn read(source: &Source, options: &PlaceOptions, budget: &Budget) -> Result<Self, Error> {
        options.validate()?;
        let mut map = Map::read(source, &options.map, budget)?;
        options.validate_for(&map)?;
        if let (Space::Distorted(crs), true) = (&map.space, options.spacing.is_empty() && !options.spread) {
            // Rules count cells, whatever their size.
            map.space = Space::Projected(crs.clone());
        }
        let fixed = options.fixed.as_ref().map(|fixed| Standing::read(fixed, &map, &options.map, budget));
        let sources =
            [source].into_iter().chain(&options.map.values).chain(&options.fixed).chain(&options.check);
        let inputs = sources.filter_map(|source| source.path()?.canonicalize().ok()).collect();
        Ok(Self { options: options.clone(), fixed: fixed.transpose()?.unwrap_or_default(), map, inputs })
    }

    /// Whether the result can be saved at `path`.
    pub fn check_output(&self, path: &Path) -> Result<(), Error> {
        LayoutFormat::of(path)?.check(&self.map.name, &self.map.space)?;
        Ok(check_target(path, &self.inputs)?)
    }

    /// Solves the problem, or audits the layout that the options name.
    pub fn run(mut self, budget: &Budget) -> Result<Placement, Error> {
        let posed = Posed::new(&mut self.map, &self.options, &self.fixed, budget)?;
        let (verdict, units) = match &self.options.check {
            Some(layout) => {
                let layout = Standing::read(layout, &self.map, &self.options.map, budget)?;
                audit::audit(&self.map, &posed.problem, &layout, budget)?
            }
            None => posed.solve(&self.map, budget)?,
        };
        drop(posed);
        self.placement(verdict, units)
    }

    fn placement(self, verdict: Verdict, units: Units) -> Result<Placement, Error> {
        let Self { options, map, fixed, inputs } = self;
        let indices: Option<Vec<u32>> = units.spots().map(|spot| spot.index).collect();
        let columns = indices.map(|indices| map.columns(&indices)).transpose()?.unwrap_or_default();
        let ellipse = |Spacing { along, across, bearing }| Ellipse { along, across, bearing };
        let setting = Setting {
            remarks: options.remarks(&map, &fixed),
            objective: options.objective(),
            rules: options.rule.iter().map(ToString::to_string).collect(),
            spacings: options.spacings().map(ellipse).collect(),
            subdivide: options.parts(),
            fixed: fixed.positions,
            name: map.name,
            account: map.account,
            ground: map.ground,
            space: map.space,
            inputs,
        };
        Ok(Placement { verdict, units, columns, setting })
    }
}
