//! TIFF and GeoTIFF, decoded a few rows of strips or tiles at a time.

use bitplan_core::Budget;
use geotiff_core::tags::{
    TAG_GDAL_NODATA, TAG_MODEL_PIXEL_SCALE, TAG_MODEL_TIEPOINT, TAG_MODEL_TRANSFORMATION,
};
use geotiff_core::{CrsInfo, GeoTransform, RasterType};
use tiff_reader::constants::Compression;
use tiff_reader::{ExtraSample, Ifd, OpenOptions, RasterLayout, TiffError, TiffFile};

use super::raster::{Band, CHUNK, Raster, Sample};
use super::{choose_band, geokeys};
use crate::Error;
use crate::read::memory::afford;

/// About this many cells are decoded at once.
const WINDOW: usize = 1 << 20;

/// The tag that says what an image is for, and its value for a mask at full resolution.
const SUBFILE_TYPE: u16 = 254;
const MASK: u32 = 4;

/// Each block is decoded once, so none is kept; sizes are weighed against the budget beforehand.
pub(super) fn options() -> OpenOptions {
    OpenOptions { block_cache_bytes: 0, decode_output_bytes: usize::MAX, ..OpenOptions::default() }
}

pub(super) fn read(
    name: &str,
    file: Result<TiffFile, TiffError>,
    band: Option<usize>,
    budget: &Budget,
) -> Result<Raster, Error> {
    let damaged = |error| damaged(name, error);
    let file = file.map_err(damaged)?;
    let image = file.ifd(0).map_err(damaged)?.clone();
    let layout = image.raster_layout().map_err(damaged)?;
    let decode = decoder(&layout).ok_or_else(|| {
        let cause = format!("its {}-bit samples are of a type that cannot be read", layout.bits_per_sample);
        Error::new(name, cause, "convert it, for example with gdal_translate -ot Float32")
    })?;
    let last = image.extra_samples().map_err(damaged)?.pop();
    let has_alpha = matches!(last, Some(ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha));
    let bands = layout.samples_per_pixel.saturating_sub(usize::from(has_alpha));
    let is_mask = |other: &Ifd| {
        other.tag(SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()) == Some(MASK)
            && (other.width(), other.height()) == (image.width(), image.height())
            && other.raster_layout().is_ok_and(|mask| mask.bytes_per_sample == 1)
    };
    let mask = file.ifds().iter().position(is_mask).map(|ifd| [ifd, 0]).or(has_alpha.then_some([0, bands]));
    let nodata = image.tag(TAG_GDAL_NODATA).and_then(|tag| tag.value.as_str());
    let nodata = nodata.and_then(|text| text.trim_matches(['\0', ' ']).replace(',', ".").parse().ok());
    let band = choose_band(name, band, bands)?;
    let absent = if nodata.is_some() { absent_blocks(&image, band) } else { vec![] };
    let tiff = Tiff { name: name.to_owned(), file, layout, block: block(&image), band, mask, absent, decode };
    let mut raster = Raster::from_band(name, [layout.height, layout.width], tiff)?;
    let pixel = (layout.samples_per_pixel * layout.bytes_per_sample) as f64;
    let [block_rows, block_cols] = block(&image).map(|length| length as f64);
    afford(name, 2.0 * pixel * block_rows * block_cols.max(layout.width as f64), budget)?;

    if overstates(&image, &layout) {
        let cause = format!(
            "this TIFF is damaged: it is too small for {} rows of {} cells",
            layout.height, layout.width
        );
        return Err(Error::new(name, cause, "copy or export the file again"));
    }

    let keys = geokeys::directory(name, &image)?;
    raster.nodata = nodata;
    raster.transform = transform(name, &image, CrsInfo::from_geokeys(&keys).raster_type_enum())?;
    raster.crs = geokeys::crs(&keys).filter(|_| raster.transform.is_some());
    Ok(raster)
}

fn damaged(name: &str, error: TiffError) -> Error {
    match error {
        TiffError::Io(error, _) if error.raw_os_error().is_some() => {
            Error::io(name, &error, "give the path of a file that can be read")
        }
        error => {
            let remedy = "copy the file again, or export it again with DEFLATE, LZW or no compression";
            Error::new(
                name,
                format!("this TIFF is damaged, cut short or of an unknown kind ({error})"),
                remedy,
            )
        }
    }
}

fn transform(name: &str, image: &Ifd, kind: RasterType) -> Result<Option<[f64; 6]>, Error> {
    let numbers = |tag| image.tag(tag).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default();
    let (ties, scale) = (numbers(TAG_MODEL_TIEPOINT), numbers(TAG_MODEL_PIXEL_SCALE));
    let found = match (ties.first_chunk(), &scale[..], numbers(TAG_MODEL_TRANSFORMATION).first_chunk()) {
        (Some(tie), &[x, y, ..], _) if x * y != 0.0 => {
            GeoTransform::from_tiepoint_and_scale_with_raster_type(tie, &[x, y, 0.0], kind)
        }
        (_, _, Some(matrix)) => GeoTransform::from_transformation_matrix_with_raster_type(matrix, kind),
        (None, ..) => return Ok(None),
        (Some(_), ..) => {
            let remedy = "resample it onto a grid, for example with gdalwarp";
            return Err(Error::new(name, "the raster has control points, but no cell size", remedy));
        }
    };
    Ok(Some([
        found.pixel_width,
        found.skew_x,
        found.origin_x,
        found.skew_y,
        found.pixel_height,
        found.origin_y,
    ]))
}

/// The rows and columns of a strip or a tile.
fn block(image: &Ifd) -> [usize; 2] {
    let rows = image.tile_height().unwrap_or(image.rows_per_strip().min(image.height()));
    [rows, image.tile_width().unwrap_or(image.width())].map(|length| length.max(1) as usize)
}

/// The stored bytes of each strip or tile.
fn block_sizes(image: &Ifd) -> Vec<u64> {
    image.tile_byte_counts().or_else(|| image.strip_byte_counts()).unwrap_or_default()
}

/// Whether the first block is too small for its cells, however well it is packed.
fn overstates(image: &Ifd, layout: &RasterLayout) -> bool {
    let best_packing = match Compression::from_code(image.compression()) {
        Some(Compression::Lerc) => return false,
        Some(Compression::Zstd) => 50_000.0,
        _ => 5_000.0,
    };
    let [rows, cols] = block(image);
    let bytes = rows as f64 * cols as f64 * f64::from(layout.bits_per_sample) / 8.0;
    block_sizes(image).first().is_some_and(|&size| size > 0 && bytes > best_packing * size as f64)
}

/// Which blocks of a band a sparse file leaves out, if any. They decode as 0, but stand for nodata.
fn absent_blocks(image: &Ifd, band: usize) -> Vec<bool> {
    let sizes = block_sizes(image);
    let planes = if image.planar_configuration() == 1 { 1 } else { image.samples_per_pixel().into() };
    let skipped = sizes.len() / planes * (band % planes);
    if sizes.contains(&0) { sizes[skipped..].iter().map(|&size| size == 0).collect() } else { vec![] }
}

type Decoder = fn(&[u8], &mut Vec<f64>);

fn decoder(layout: &RasterLayout) -> Option<Decoder> {
    macro_rules! decode {
        ($kind:ty) => {
            |bytes, numbers| {
                numbers
                    .extend(bytes.as_chunks().0.iter().map(|&bytes| <$kind>::from_ne_bytes(bytes).number()))
            }
        };
    }
    // The sample formats of TIFF are 1 for unsigned, 2 for signed, and 3 for floating point.
    Some(match (layout.sample_format, layout.bytes_per_sample) {
        (1, 1) => decode!(u8),
        (1, 2) => decode!(u16),
        (1, 4) => decode!(u32),
        (1, 8) => decode!(u64),
        (2, 1) => decode!(i8),
        (2, 2) => decode!(i16),
        (2, 4) => decode!(i32),
        (2, 8) => decode!(i64),
        (3, 2) => decode!(half::f16),
        (3, 4) => decode!(f32),
        (3, 8) => decode!(f64),
        _ => return None,
    })
}

impl Sample for half::f16 {
    fn number(self) -> f64 {
        self.into()
    }
}

struct Tiff {
    name: String,
    file: TiffFile,
    layout: RasterLayout,
    block: [usize; 2],
    band: usize,
    /// The image and the band in which 0 marks nodata.
    mask: Option<[usize; 2]>,
    absent: Vec<bool>,
    decode: Decoder,
}

impl Tiff {
    fn is_absent(&self, cell: usize) -> bool {
        let (width, [rows, cols]) = (self.layout.width, self.block);
        self.absent.get(cell / width / rows * width.div_ceil(cols) + cell % width / cols) == Some(&true)
    }
}

impl Band for Tiff {
    fn scan(&self, visit: &mut dyn FnMut(&mut [f64])) -> Result<(), Error> {
        let RasterLayout { width, height, bytes_per_sample, .. } = self.layout;
        let (window, mut numbers) = (WINDOW.div_ceil(width).next_multiple_of(self.block[0]), Vec::new());
        for top in (0..height).step_by(window) {
            let rows = window.min(height - top);
            let read = |[image, band]: [usize; 2]| {
                // Picking out the only band would copy it a sample at a time.
                let bytes = if self.file.ifds()[image].samples_per_pixel() == 1 {
                    self.file.read_window_bytes(image, top, 0, rows, width)
                } else {
                    self.file.read_band_window_bytes(image, band, top, 0, rows, width)
                };
                bytes.map_err(|error| damaged(&self.name, error))
            };
            let (bytes, mask) = (read([0, self.band])?, self.mask.map(read).transpose()?.unwrap_or_default());
            let mut mask = mask.chunks((mask.len() / (rows * width)).max(1));
            for (first, chunk) in (top * width..).step_by(CHUNK).zip(bytes.chunks(CHUNK * bytes_per_sample)) {
                numbers.clear();
                (self.decode)(chunk, &mut numbers);
                if self.mask.is_some() || !self.absent.is_empty() {
                    for (cell, number) in (first..).zip(&mut numbers) {
                        let hidden = mask.next().is_some_and(|opacity| opacity.iter().all(|&byte| byte == 0));
                        *number = if hidden || self.is_absent(cell) { f64::NAN } else { *number };
                    }
                }
                visit(&mut numbers);
            }
        }
        Ok(())
    }

    fn is_single(&self) -> bool {
        (self.layout.sample_format, self.layout.bytes_per_sample) == (3, 4)
    }
}
