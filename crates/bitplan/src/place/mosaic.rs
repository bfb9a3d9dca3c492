//! A raster that is solved in tiles: what the tiles must know of the whole, and the way back from
//! their units to one checked layout. It holds a sample of the raster, never all of it.

use bitplan_core::Budget;
use bitplan_formats::geo::{Bounds, Lattice, Space};
use bitplan_formats::read::map::Raster;
use bitplan_formats::write::layout::{Placement, Units, Verdict};
use bitplan_place::{Rule, Unit, check};

use super::problem::Posed;
use super::{PlaceJob, PlaceOptions, units};
use crate::Error;

/// On the ellipsoid the length of a cell is taken at this many places along each side of the map.
const SAMPLES: u32 = 9;

/// Between two places a geodesic crosses at most pi / 2 times as many meridians as a course along
/// the higher parallel does. The rest is for projections whose scale varies between the samples.
const MARGIN: f64 = 2.0;

/// The whole of a raster whose tiles are each given to [`place`](crate::place).
///
/// ```
/// use bitplan::{Budget, Mosaic, PlaceOptions, Raster};
///
/// let options = PlaceOptions { rule: vec!["cross:2".parse()?], ..PlaceOptions::default() };
/// let sample = Raster::new("field", [2, 2], vec![true; 4])?;
/// let mosaic = Mosaic::new(sample, 1000, [2000, 2000], &options, &Budget::default())?;
/// assert_eq!(mosaic.reach(), [2, 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mosaic {
    /// The job on the sample, which has the space and the options of the whole.
    job: PlaceJob,
    lattice: Lattice,
}

impl Mosaic {
    /// `sample` has every `stride`-th row and column of a raster of `[rows, cols]`, and the transform of
    /// that whole raster. Any values among the options are sampled likewise.
    pub fn new(
        mut sample: Raster,
        stride: usize,
        [rows, cols]: [usize; 2],
        options: &PlaceOptions,
        budget: &Budget,
    ) -> Result<Self, Error> {
        if options.units.is_some() || options.check.is_some() {
            let message = "--units and --check concern the whole map, so they do not go with tiles\nhelp: leave them out";
            return Err(Error::Usage(message.to_owned()));
        }
        let plain = Lattice::plain(rows, cols);
        let is_plain = sample.transform.is_none() && options.map.crs.is_none();
        let [a, b, x, d, e, y] =
            sample.transform.unwrap_or([1.0, 0.0, plain.corner[0], 0.0, -1.0, plain.corner[1]]);
        let wider = stride as f64;
        sample.transform = Some([a * wider, b * wider, x, d * wider, e * wider, y]);
        let mut job = PlaceJob::read(&sample.into(), options, budget)?;
        if is_plain {
            job.map.space = Space::Cells;
        }
        job.map.account =
            format!("{rows} rows of {cols} cells, solved in tiles; drawn from 1 cell in {}", stride * stride);
        Ok(Self { job, lattice: Lattice { rows, cols, corner: [x, y], step: [a, e] } })
    }

    /// Where the cells lie.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// What each tile is to have as [`MapOptions::whole`](crate::MapOptions::whole).
    pub fn bounds(&self) -> Bounds {
        self.job.map.ground.bounds()
    }

    /// The x and y of the units that stand already.
    pub fn fixed(&self) -> &[[f64; 2]] {
        &self.job.fixed.positions
    }

    /// Whether the last column may be near the first, as on a map of the globe.
    pub fn may_wrap(&self) -> bool {
        !self.job.map.space.is_flat()
    }

    /// Units that are more rows apart than the first number, or more columns than the second, never conflict.
    pub fn reach(&self) -> [usize; 2] {
        let options = &self.job.options;
        let by_rule = options.rule.iter().map(|rule| match rule {
            Rule::Cross(reach) | Rule::King(reach) => *reach,
            Rule::Knight => 2,
            Rule::Offsets(offsets) => {
                offsets.as_flattened().iter().map(|n| n.unsigned_abs()).max().unwrap_or(0)
            }
        });
        let by_rule = by_rule.max().unwrap_or(0) as usize;
        let longest =
            options.spacing.iter().map(|spacing| spacing.along.max(spacing.across)).fold(0.0, f64::max);
        let [along_x, along_y] = self.steepest();
        let cells = |change: f64, step: f64| ((longest * change / step.abs()).ceil() as usize).max(by_rule);
        let Lattice { rows, cols, step: [width, height], .. } = self.lattice;
        [cells(along_y, height).min(rows), cells(along_x, width).min(cols)]
    }

    /// The most that x, and y, can change over one unit of length.
    fn steepest(&self) -> [f64; 2] {
        let space = &self.job.map.space;
        if space.is_flat() {
            return [1.0; 2];
        }
        let Lattice { rows, cols, .. } = self.lattice;
        let centres = Bounds::around(
            [[0, 0], [rows as i64 - 1, cols as i64 - 1]].map(|cell| self.lattice.centre(cell)),
        );
        let places = centres.samples(SAMPLES);
        let strides = places.filter_map(|place| space.stride(place, 0.0).zip(space.stride(place, 90.0)));
        strides.fold([0.0; 2], |most, (north, east)| {
            [0, 1].map(|axis| most[axis].max(MARGIN * north[axis].hypot(east[axis])))
        })
    }

    /// The layout of the tiles' units, each an x, a y and a value, once the checker has found no
    /// conflict among them all. `bound` is the sum of bounds of tiles that cover the raster.
    pub fn assemble(self, found: &[[f64; 3]], bound: f64, budget: &Budget) -> Result<Placement, Error> {
        let Self { mut job, lattice } = self;
        let sample = Posed::new(&mut job.map, &job.options, &Default::default(), budget)?;
        // For the checker, units stand in the cells of the whole raster, not in those of the sample.
        let on_lattice = |position: [f64; 2]| {
            let cell = Some(lattice.cell(position));
            Ok::<_, Error>(Unit { position: units::measured(&job.map, position)?, cell, group: None })
        };
        let standing: Vec<_> = found.iter().map(|&[x, y, _]| on_lattice([x, y])).collect::<Result<_, _>>()?;
        let fixed = job.fixed.positions.iter().copied().map(on_lattice).collect::<Result<_, _>>()?;
        let audit = check::audit(&bitplan_place::Problem { fixed, ..sample.problem }, &standing, 0, budget);
        if audit.is_none_or(|audit| audit.conflicts > 0) {
            return Err(Error::Internal("units from different tiles conflict".to_owned()));
        }
        let mut found = found.to_vec();
        found.sort_by_key(|&[x, y, _]| lattice.cell([x, y]));
        let spots = found.iter().map(|&[x, y, _]| units::spot([x, y], Some(lattice.cell([x, y])), None));
        let values: Vec<f64> = found.iter().map(|unit| unit[2]).collect();
        let value = values.iter().fold(0.0, |total, value| total + value);
        let placed = Units::anywhere(spots.collect(), Some(values), job.map.space.crs());
        // Two sums of the same fractions may differ in their last digits.
        job.placement(Verdict::Solved { value, bound: bound.max(value) }, placed)
    }
}
