//! The whole map, with its conflicts described and not stored. This is all that the engine knows of
//! geometry: every method above it sees numbered sites, and runs of the sites that they conflict with.

mod cloud;
mod lattice;
mod metric;

use bitplan_core::Budget;
use fixedbitset::FixedBitSet;

use self::cloud::Cloud;
use self::lattice::Lattice;
pub(crate) use self::lattice::Span;
use self::metric::Ellipse;
use crate::effort::Effort;
use crate::graph::Conflicts;
use crate::runs::Run;
use crate::{Grid, Problem, Sites, Spacing, Unit};

/// Loose points are treated as if they stood in cells of which this many make a spacing.
const CELLS_IN_A_SPACING: f64 = 4.0;

/// The work of finding one run that a fixed unit blocks.
const FIXED_RUN_WORK: usize = 200;

pub(crate) enum Ground<'a> {
    Lattice(Lattice<'a>),
    Cloud(Cloud<'a>),
}

impl<'a> Ground<'a> {
    /// The sites and rules of `problem` under these spacings. `None` if the budget ends first.
    pub fn new(problem: &'a Problem, spacings: &[Spacing], budget: &Budget) -> Option<Self> {
        let ellipses =
            spacings.iter().map(|spacing| Ellipse::new(problem.sites.surface(), spacing)).collect();
        Some(match &problem.sites {
            Sites::Grid(grid) => Self::Lattice(Lattice::new(grid, &problem.rules, ellipses)),
            Sites::Points(points) => Self::Cloud(Cloud::new(points, ellipses, budget)?),
        })
    }

    /// A grid whose cells conflict at these offsets, which ascend, hold 0, 0 and have their opposites among them.
    pub fn with_stencil(grid: &'a Grid, stencil: Vec<Span>) -> Self {
        Self::Lattice(Lattice::with_stencil(grid, stencil))
    }

    /// About the memory that a problem takes with its ground, and with the sets of its sites that any search keeps.
    pub fn bytes(problem: &Problem) -> u64 {
        let (numbers, sites) = match &problem.sites {
            Sites::Grid(grid) => (grid.free.len(), 0),
            Sites::Points(points) => (points.positions.len(), points.positions.len() * cloud::POINT_BYTES),
        };
        // The free cells, the open ones and one more set; and with values, two that rank them.
        let (sets, values) = problem.values.as_deref().map_or((3, 0), |values| (5, size_of_val(values)));
        (sites + sets * numbers / 8 + values + size_of_val(&*problem.fixed)) as u64
    }

    /// The sites that no fixed unit blocks. `None` if the budget ends first.
    pub fn open(&self, fixed: &[Unit], budget: &Budget) -> Option<FixedBitSet> {
        let mut open = match self {
            Self::Lattice(lattice) => lattice.grid.free.clone(),
            Self::Cloud(cloud) => {
                let mut all = FixedBitSet::with_capacity(cloud.len());
                all.insert_range(..);
                all
            }
        };
        let mut effort = Effort::unlimited(budget);
        for unit in fixed {
            let mut runs = 1;
            let block = |run: Run| {
                run.remove_from(&mut open);
                runs += 1;
            };
            match self {
                Self::Lattice(lattice) => lattice.around_unit(unit, block),
                Self::Cloud(cloud) => cloud.around_unit(unit, block),
            }
            effort.spend(FIXED_RUN_WORK * runs)?;
        }
        Some(open)
    }

    /// The id that the problem knows a site by.
    pub fn id(&self, site: u32) -> u32 {
        match self {
            Self::Lattice(_) => site,
            Self::Cloud(cloud) => cloud.index(site),
        }
    }

    /// Where a site lies, in cells.
    pub fn cell(&self, site: u32) -> [f64; 3] {
        match self {
            Self::Lattice(lattice) => {
                let cols = lattice.grid.cols as u32;
                [site / cols, site % cols, 0].map(f64::from)
            }
            Self::Cloud(cloud) => cloud.place(site).map(|at| at * CELLS_IN_A_SPACING),
        }
    }

    /// The width of a grid.
    pub fn cols(&self) -> Option<usize> {
        if let Self::Lattice(lattice) = self { Some(lattice.grid.cols) } else { None }
    }

    /// The width of the grid and the offsets that conflict, if these are the same everywhere.
    pub fn stencil(&self) -> Option<(usize, &[Span])> {
        match self {
            Self::Lattice(lattice) => Some((lattice.grid.cols, lattice.common_stencil()?)),
            Self::Cloud(_) => None,
        }
    }

    /// On a grid, offsets that conflict everywhere: one span for each of some rows. `None` if the effort ends first.
    pub fn sure_stencil(&self, effort: &mut Effort) -> Option<Vec<Span>> {
        if let Self::Lattice(lattice) = self { lattice.sure_stencil(effort) } else { None }
    }

    /// Whether this is a grid with a side so short that a word has a bit for each of its cells.
    pub fn is_narrow(&self) -> bool {
        matches!(self, Self::Lattice(lattice) if lattice.grid.rows.min(lattice.grid.cols) <= u32::BITS as usize)
    }

    /// The cells of the first of a grid's [`cliques`](Self::cliques).
    pub fn block_cells(&self) -> usize {
        let Self::Lattice(lattice) = self else { return 0 };
        let (height, width) = lattice.clique_block(0);
        height * width
    }

    /// Visits plain blocks that hold every site once and whose sites all conflict, each as its runs.
    /// `None` if the effort ends first.
    pub fn cliques(
        &self,
        effort: &mut Effort,
        mut visit: impl FnMut(&mut dyn Iterator<Item = Run>),
    ) -> Option<()> {
        match self {
            Self::Lattice(lattice) => {
                let (mut row, cols) = (0, lattice.grid.cols);
                while row < lattice.grid.rows {
                    let (height, width) = lattice.clique_block(row);
                    for col in (0..cols).step_by(width) {
                        visit(&mut block(cols, row..row + height, col..cols.min(col + width)));
                    }
                    effort.spend(2 * height * cols)?;
                    row += height;
                }
            }
            Self::Cloud(cloud) => cloud.cliques(&mut |run| visit(&mut std::iter::once(run))),
        }
        Some(())
    }

    /// Compact tiles of about `size` numbers that hold every site once. Another `shift`, from 0 to 1,
    /// puts their borders elsewhere.
    pub fn tiles(&self, size: usize, shift: f64) -> Vec<Vec<Run>> {
        let cuts = |length: usize, side: usize| {
            let inner = ((shift * side as f64) as usize..length)
                .step_by(side)
                .filter(|&cut| cut > 0 && side < length);
            let cuts: Vec<_> = [0].into_iter().chain(inner).chain([length]).collect();
            cuts.windows(2).map(|pair| pair[0]..pair[1]).collect::<Vec<_>>()
        };
        let (rows, cols, height) = match self {
            Self::Lattice(lattice) => {
                let (rows, cols) = (lattice.grid.rows, lattice.grid.cols);
                (rows, cols, size.isqrt().max(size / cols).clamp(1, rows))
            }
            Self::Cloud(cloud) => (1, cloud.len(), 1),
        };
        let columns = cuts(cols, size.div_ceil(height));
        let band = |rows: std::ops::Range<usize>| {
            columns.iter().map(move |span| block(cols, rows.clone(), span.clone()).collect())
        };
        cuts(rows, height).into_iter().flat_map(band).collect()
    }
}

impl Conflicts for Ground<'_> {
    #[inline]
    fn around(&self, site: u32, visit: impl FnMut(Run)) {
        match self {
            Self::Lattice(lattice) => lattice.around(site, visit),
            Self::Cloud(cloud) => cloud.around(site, visit),
        }
    }
}

/// The runs of a rectangle in a grid that is `width` cells wide.
fn block(
    width: usize,
    rows: std::ops::Range<usize>,
    cols: std::ops::Range<usize>,
) -> impl Iterator<Item = Run> {
    rows.map(move |row| Run {
        start: (row * width + cols.start) as u32,
        end: (row * width + cols.end) as u32,
    })
}

fn squared_distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum()
}
