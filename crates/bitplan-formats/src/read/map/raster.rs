//! A raster of any origin. Its samples pass through in chunks, so a large file is never held decoded.

use std::fmt;
use std::sync::Arc;

use crate::Error;
use crate::geo::{Crs, Lattice};
use crate::read::MOST_CELLS;

/// So many samples stay in the processor's nearest cache.
pub(super) const CHUNK: usize = 2048;

/// A grid of numbers, and where it lies. NaN and the nodata value are blocked.
///
/// ```
/// use bitplan_formats::read::map::Raster;
///
/// let mut land = Raster::new("land", [2, 3], vec![1u8, 0, 1, 1, 9, 1])?;
/// land.nodata = Some(9.0);
/// land.transform = Some([30.0, 0.0, 500_000.0, 0.0, -30.0, 5_600_000.0]);
/// land.crs = "EPSG:32632".parse().ok();
/// # Ok::<(), bitplan_formats::Error>(())
/// ```
#[derive(Clone)]
pub struct Raster {
    /// The value that marks a missing sample.
    pub nodata: Option<f64>,
    /// `[a, b, c, d, e, f]` as rasterio has them: x = a col + b row + c and y = d col + e row + f,
    /// counted from the outer corner of the first cell.
    pub transform: Option<[f64; 6]>,
    /// The system of x and y.
    pub crs: Option<Crs>,
    pub(super) name: String,
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) band: Arc<dyn Band>,
}

/// The samples of a raster, wherever they are kept.
pub(super) trait Band: Send + Sync {
    /// Shows all samples in reading order, a chunk at a time.
    fn scan(&self, visit: &mut dyn FnMut(&mut [f64])) -> Result<(), Error>;

    /// Whether the samples have single precision, in which 0.7 is less than 0.7 is in double.
    fn is_single(&self) -> bool {
        false
    }
}

/// What a raster in memory can be made of.
pub trait Sample: Copy + Send + Sync + 'static {
    /// Whether this is `f32`.
    const IS_SINGLE: bool = false;

    /// The sample as a number.
    fn number(self) -> f64;
}

impl Raster {
    /// A raster of `[rows, cols]` samples in reading order. Messages call it `name`.
    pub fn new<T: Sample>(name: &str, [rows, cols]: [usize; 2], samples: Vec<T>) -> Result<Self, Error> {
        if rows.checked_mul(cols) != Some(samples.len()) {
            let cause = format!("{} samples are not {rows} rows of {cols}", samples.len());
            return Err(Error::new(name, cause, "give one sample for each cell"));
        }
        Self::from_band(name, [rows, cols], samples)
    }

    pub(super) fn from_band(name: &str, size: [usize; 2], band: impl Band + 'static) -> Result<Self, Error> {
        check_size(name, size)?;
        let [rows, cols] = size;
        Ok(Self {
            nodata: None,
            transform: None,
            crs: None,
            name: name.into(),
            rows,
            cols,
            band: Arc::new(band),
        })
    }

    /// Shows all samples in reading order, with NaN for nodata.
    pub(super) fn scan(&self, mut visit: impl FnMut(&[f64])) -> Result<(), Error> {
        self.band.scan(&mut |chunk| {
            if let Some(nodata) = self.nodata {
                // Files often state the ends of a float's range with fewer digits than their samples have.
                let is_rounded = self.band.is_single() || nodata.abs() > u64::MAX as f64;
                for sample in &mut *chunk {
                    let is_nodata = *sample == nodata || (is_rounded && *sample as f32 == nodata as f32);
                    *sample = if is_nodata { f64::NAN } else { *sample };
                }
            }
            visit(chunk);
        })
    }

    /// Where the cells lie, if the raster says.
    pub(super) fn lattice(&self) -> Result<Option<Lattice>, Error> {
        let Some([width, shear_x, x, shear_y, height, y]) = self.transform else { return Ok(None) };
        let lattice = Lattice { rows: self.rows, cols: self.cols, corner: [x, y], step: [width, height] };
        let shifts = |shear: f64, cells: usize, step: f64| (shear * cells as f64).abs() > 1e-6 * step.abs();
        if shifts(shear_x, self.rows, width) || shifts(shear_y, self.cols, height) {
            let remedy = "resample it with north up, for example with gdalwarp";
            return Err(Error::new(&self.name, "the raster is rotated or sheared", remedy));
        }
        let far = lattice.at([self.rows as f64, self.cols as f64]);
        if !(width.is_normal() && height.is_normal() && (far[0] + far[1] + shear_x + shear_y).is_finite()) {
            let cause = format!("cells of {width} by {height} from {x}, {y} make no grid");
            return Err(Error::new(&self.name, cause, "correct the raster's cell size and origin"));
        }
        Ok(Some(lattice))
    }
}

/// Refuses a grid of no cells or too many, before anything is allocated for it.
pub(super) fn check_size(name: &str, [rows, cols]: [usize; 2]) -> Result<(), Error> {
    match rows.saturating_mul(cols) {
        0 => Err(Error::new(name, "the map has no cells", "give at least one row and one column")),
        1..=MOST_CELLS => Ok(()),
        _ => {
            let cause = format!("{rows} rows of {cols} cells are past the limit of {MOST_CELLS} cells");
            Err(Error::new(name, cause, "clip the map, make its cells larger, or solve it in tiles"))
        }
    }
}

impl<T: Sample> Band for Vec<T> {
    fn scan(&self, visit: &mut dyn FnMut(&mut [f64])) -> Result<(), Error> {
        let mut numbers = Vec::new();
        for chunk in self.chunks(CHUNK) {
            numbers.clear();
            numbers.extend(chunk.iter().map(|sample| sample.number()));
            visit(&mut numbers);
        }
        Ok(())
    }

    fn is_single(&self) -> bool {
        T::IS_SINGLE
    }
}

macro_rules! samples {
    ($($kind:ty)*) => {$(
        impl Sample for $kind {
            fn number(self) -> f64 {
                self as f64
            }
        }
    )*};
}
samples!(u8 i8 u16 i16 u32 i32 u64 i64 f64);

impl Sample for f32 {
    const IS_SINGLE: bool = true;

    fn number(self) -> f64 {
        self.into()
    }
}

impl Sample for bool {
    fn number(self) -> f64 {
        self.into()
    }
}

impl fmt::Debug for Raster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Raster({}, {} x {})", self.name, self.rows, self.cols)
    }
}
