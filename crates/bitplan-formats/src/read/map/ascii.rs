//! Numbers with spaces between them: ESRI ASCII grids, and bare matrices such as NumPy saves.

use super::raster::{Band, CHUNK, Raster};
use crate::{Error, Input};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "xllcenter",
    "yllcorner",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

/// Whether the text opens with a line of an ESRI header.
pub(super) fn is_esri(text: &str) -> bool {
    text.split_whitespace()
        .next()
        .is_some_and(|word| KEYS[..2].iter().any(|key| key.eq_ignore_ascii_case(word)))
}

pub(super) fn esri(input: &Input, text: &str) -> Result<Raster, Error> {
    let (mut header, mut skipped) = (Vec::new(), 0);
    for line in text.lines() {
        let mut words = line.split_whitespace();
        if let Some(word) = words.next() {
            let Some(&key) = KEYS.iter().find(|key| key.eq_ignore_ascii_case(word)) else { break };
            let fault =
                || input.error(format!("{key} has no number"), "write one after it").on_line(skipped + 1);
            header.push((key, words.next().and_then(number).ok_or_else(fault)?));
        }
        skipped += 1;
    }
    let get = |key: &str| header.iter().find(|entry| entry.0 == key).map(|entry| entry.1);
    let lacks = |key: &str| input.error(format!("the header has no sound {key}"), "add or correct that line");
    let count =
        |key| get(key).filter(|n| n.fract() == 0.0 && *n > 0.0).map(|n| n as usize).ok_or_else(|| lacks(key));
    let side = |key| get(key).or(get("cellsize")).filter(|side| *side > 0.0).ok_or_else(|| lacks("cellsize"));
    let edge = |corner, centre, side: f64| {
        get(corner).or(get(centre).map(|centre| centre - side / 2.0)).ok_or_else(|| lacks(corner))
    };
    let (size, width, height) = ([count("nrows")?, count("ncols")?], side("dx")?, side("dy")?);
    let (left, bottom) = (edge("xllcorner", "xllcenter", width)?, edge("yllcorner", "yllcenter", height)?);
    let mut raster = Numbers::raster(input, text, skipped, size)?;
    raster.transform = Some([width, 0.0, left, 0.0, -height, bottom + height * size[0] as f64]);
    raster.nodata = get("nodata_value");
    Ok(raster)
}

/// One row a line, after any title.
pub(super) fn matrix(input: &Input, text: &str) -> Result<Raster, Error> {
    let has_number = |line: &str| line.split_whitespace().next().and_then(number).is_some();
    let skipped = text.lines().position(has_number).unwrap_or_default();
    let widths =
        (1..).zip(text.lines()).skip(skipped).map(|(at, line)| (at, line.split_whitespace().count()));
    let mut size = [0, 0];
    for (line, width) in widths.filter(|&(_, width)| width > 0) {
        if size[0] > 0 && width != size[1] {
            let cause = format!("this row has {width} numbers, and the first has {}", size[1]);
            return Err(input.error(cause, "make all rows equally long").on_line(line));
        }
        size = [size[0] + 1, width];
    }
    Numbers::raster(input, text, skipped, size)
}

/// A number with a decimal point or comma.
pub(super) fn number(word: &str) -> Option<f64> {
    let whole = word.parse::<i32>().map(f64::from);
    whole.or_else(|_| word.parse()).or_else(|_| word.replacen(',', ".", 1).parse()).ok()
}

/// Samples that stay text until they are scanned. Rows may be broken across lines.
struct Numbers {
    name: String,
    text: String,
    /// The lines before the samples.
    skipped: usize,
    size: [usize; 2],
}

impl Numbers {
    fn raster(input: &Input, text: &str, skipped: usize, size: [usize; 2]) -> Result<Raster, Error> {
        let numbers = Self { name: input.name().to_owned(), text: text.to_owned(), skipped, size };
        if size[0].saturating_mul(size[1]) > text.len() {
            return Err(numbers.miscounted("fewer"));
        }
        Raster::from_band(input.name(), size, numbers)
    }

    fn miscounted(&self, how: &str) -> Error {
        let cause = format!("there are {how} numbers than {} rows of {} need", self.size[0], self.size[1]);
        Error::new(&self.name, cause, "correct nrows and ncols, or copy the file again")
    }
}

impl Band for Numbers {
    fn scan(&self, visit: &mut dyn FnMut(&mut [f64])) -> Result<(), Error> {
        let (mut left, mut chunk) = (self.size[0] * self.size[1], Vec::new());
        for (line, words) in (1..).zip(self.text.lines()).skip(self.skipped) {
            for word in words.split_ascii_whitespace() {
                let fault = || {
                    let remedy = "correct it, or write the nodata value there";
                    Error::new(&self.name, format!("{word:.40} is not a number"), remedy).on_line(line)
                };
                chunk.push(number(word).ok_or_else(fault)?);
                left = left.checked_sub(1).ok_or_else(|| self.miscounted("more").on_line(line))?;
                if chunk.len() == CHUNK || left == 0 {
                    visit(&mut chunk);
                    chunk.clear();
                }
            }
        }
        if left == 0 { Ok(()) } else { Err(self.miscounted("fewer")) }
    }
}
