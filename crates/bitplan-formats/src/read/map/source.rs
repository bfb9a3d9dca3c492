//! Where a map, its values or a layout comes from, and which reader is to have it.
//!
//! The content decides, not the extension, so standard input works for every format.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bitplan_core::Budget;
use fixedbitset::FixedBitSet;
use tiff_reader::TiffFile;

use super::listing::Listing;
use super::{MapOptions, Raster, ascii, geotiff, headings, json, picture, sheet_grid, text_grid};
use crate::geo::Lattice;
use crate::read::memory::afford;
use crate::read::sheet::Sheet;
use crate::{Error, Input};

const TIFF_SIGNATURES: [&[u8]; 4] = [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"];
const PNG_SIGNATURE: &[u8] = b"\x89PNG";

/// How many times its size it takes to read any file, and JSON.
const GROWTH: f64 = 2.0;
const JSON_GROWTH: f64 = 4.0;

/// So many lines tell what a text is.
const TOP: usize = 30;

/// A map, its values, or units that stand on it.
#[derive(Clone, Debug)]
pub enum Source {
    /// A file, or standard input for `-`. As the values of points, the heading of a column.
    Path(PathBuf),
    /// The bytes of a file.
    Input(Arc<Input>),
    /// An array. As the values of points, one number for each.
    Raster(Raster),
    /// A data frame, with its headings in the first row.
    Sheet(Arc<Sheet>),
    /// Bare x and y, in the system of the map.
    Positions(Vec<[f64; 2]>),
}

/// What a source is read as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Map,
    Values,
    Units,
}

/// What a source turns out to hold.
pub(super) enum Content {
    Cells(Lattice, FixedBitSet),
    Raster(Raster),
    Listing(Listing),
    Positions(Vec<[f64; 2]>),
}

impl Source {
    /// The file, if this is one.
    pub fn path(&self) -> Option<&Path> {
        if let Source::Path(path) = self { Some(path) } else { None }
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        match self {
            Source::Path(path) if path == Path::new("-") => "standard input".to_owned(),
            Source::Path(path) => path.display().to_string(),
            Source::Input(input) => input.name().to_owned(),
            Source::Raster(raster) => raster.name.clone(),
            Source::Sheet(sheet) => sheet.name().to_owned(),
            Source::Positions(_) => "the positions".to_owned(),
        }
    }

    /// Whether both are the same file, or clones of one source.
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Source::Path(a), Source::Path(b)) => {
                a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
            }
            (Source::Input(a), Source::Input(b)) => Arc::ptr_eq(a, b),
            (Source::Raster(a), Source::Raster(b)) => Arc::ptr_eq(&a.band, &b.band),
            (Source::Sheet(a), Source::Sheet(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    pub(super) fn open(&self, role: Role, options: &MapOptions, budget: &Budget) -> Result<Content, Error> {
        let reader = Reader { role, options, budget };
        match self {
            Source::Path(path) => reader.path(&self.name(), path),
            Source::Input(input) => reader.input(input),
            Source::Raster(raster) => Ok(Content::Raster(raster.clone())),
            Source::Sheet(sheet) => reader.sheet(sheet.clone(), false),
            Source::Positions(positions)
                if positions.as_flattened().iter().all(|number| number.is_finite()) =>
            {
                Ok(Content::Positions(positions.clone()))
            }
            Source::Positions(_) => {
                Err(Error::new(&self.name(), "a coordinate is missing", "leave that point out"))
            }
        }
    }
}

struct Reader<'a> {
    role: Role,
    options: &'a MapOptions,
    budget: &'a Budget,
}

impl Reader<'_> {
    fn path(&self, name: &str, path: &Path) -> Result<Content, Error> {
        // A TIFF on disk is read in parts, since it may be larger than the memory.
        if path
            .extension()
            .is_some_and(|end| ["tif", "tiff"].iter().any(|tiff| end.eq_ignore_ascii_case(tiff)))
        {
            let file = TiffFile::open_with_options(path, geotiff::options());
            return geotiff::read(name, file, self.band(), self.budget).map(Content::Raster);
        }
        afford(name, GROWTH * path.metadata().map_or(0.0, |file| file.len() as f64), self.budget)?;
        self.input(&Input::open(path)?)
    }

    fn input(&self, input: &Input) -> Result<Content, Error> {
        let sheet = self.options.sheet.as_deref().filter(|_| self.role == Role::Map);
        if Sheet::is_workbook(input) || sheet.is_some() {
            self.sheet(Arc::new(Sheet::read_within(input, sheet, self.budget)?), true)
        } else if TIFF_SIGNATURES.iter().any(|signature| input.bytes().starts_with(signature)) {
            let file = TiffFile::from_bytes_with_options(input.bytes().to_vec(), geotiff::options());
            geotiff::read(input.name(), file, self.band(), self.budget).map(Content::Raster)
        } else if input.bytes().starts_with(PNG_SIGNATURE) {
            picture::read(input, self.band(), self.budget).map(Content::Raster)
        } else {
            self.text(input)
        }
    }

    fn text(&self, input: &Input) -> Result<Content, Error> {
        let mut text = input.text();
        if text.contains('\0') {
            let remedy = "export it as GeoTIFF, ESRI ASCII, PNG, CSV, xlsx or GeoJSON";
            return Err(input.error("this is no format of maps that bitplan reads", remedy));
        }
        if !text.contains('\n') {
            text = text.replace('\r', "\n").into();
        }
        let top: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(TOP).collect();
        let is_separator =
            |sign| matches!(sign, ',' | ';' | '\t') || (sign == '|' && input.extension() == "csv");
        let separated = top.iter().filter(|line| line.contains(is_separator)).count();
        if text.trim_start().starts_with(['{', '[']) {
            afford(input.name(), JSON_GROWTH * text.len() as f64, self.budget)?;
            json::read(input, &text, self.budget).map(Content::Listing)
        } else if ascii::is_esri(&text) {
            ascii::esri(input, &text).map(Content::Raster)
        } else if 2 * separated > top.len() || top.last().is_some_and(|line| line.contains(is_separator)) {
            self.delimited(input)
        } else if top.iter().any(|line| headings::name_coordinates(line.split_whitespace())) {
            let mut sheet = Sheet::new(input.name());
            text.lines().try_for_each(|line| sheet.push_row(line.split_whitespace()))?;
            self.sheet(Arc::new(sheet), false)
        } else if self.role == Role::Units {
            self.delimited(input)
        } else if self.role == Role::Values || is_matrix(&text) {
            ascii::matrix(input, &text).map(Content::Raster)
        } else {
            let (lattice, free) =
                text_grid::read(input.name(), (1..).zip(text.lines()), self.options.free.as_deref())?;
            Ok(Content::Cells(lattice, free))
        }
    }

    fn delimited(&self, input: &Input) -> Result<Content, Error> {
        self.sheet(Arc::new(Sheet::read_within(input, None, self.budget)?), false)
    }

    fn sheet(&self, sheet: Arc<Sheet>, is_workbook: bool) -> Result<Content, Error> {
        let MapOptions { x, y, lon, lat, free, .. } = self.options;
        let is_listing = match self.role {
            Role::Map => {
                [x, y, lon, lat].iter().any(|column| column.is_some())
                    || (0..sheet.height().min(TOP)).any(|row| headings::name_coordinates(sheet.row(row)))
            }
            Role::Values => false,
            Role::Units => true,
        };
        if is_listing {
            return Ok(Content::Listing(Listing::new(sheet)));
        }
        sheet_grid::read(&sheet, is_workbook, free.as_deref())
    }

    fn band(&self) -> Option<usize> {
        if self.role == Role::Values { self.options.values_band } else { self.options.band }
    }
}

/// Whether a text is numbers with spaces between them. One such line may be the size of a text grid.
fn is_matrix(text: &str) -> bool {
    let mut rows = text.lines().filter(|line| is_row_of_numbers(line));
    rows.next().is_some_and(|first| first.split_whitespace().count() > 2 || rows.next().is_some())
}

/// Whether a line is numbers with spaces between them, and cannot be cells of one character each.
fn is_row_of_numbers(line: &str) -> bool {
    let mut words = line.split_whitespace();
    line.trim().contains(' ')
        && words.clone().any(|word| word.len() > 1)
        && words.all(|word| ascii::number(word).is_some())
}

impl From<PathBuf> for Source {
    fn from(path: PathBuf) -> Self {
        Source::Path(path)
    }
}

impl From<OsString> for Source {
    fn from(path: OsString) -> Self {
        Source::Path(path.into())
    }
}

impl From<&str> for Source {
    fn from(path: &str) -> Self {
        Source::Path(path.into())
    }
}

impl From<Input> for Source {
    fn from(input: Input) -> Self {
        Source::Input(Arc::new(input))
    }
}

impl From<Raster> for Source {
    fn from(raster: Raster) -> Self {
        Source::Raster(raster)
    }
}

impl From<Sheet> for Source {
    fn from(sheet: Sheet) -> Self {
        Source::Sheet(Arc::new(sheet))
    }
}
