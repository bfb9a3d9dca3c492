//! Which cells of a raster are free: the classes that the user names, or the one value of a mask.

use std::ops::RangeInclusive;

use bitplan_core::Figure;
use fixedbitset::{Block, FixedBitSet};

use super::Raster;
use crate::Error;

/// What masks mark their free cells with: true, all of a hundred per cent, and white in 8 or 16 bits.
const MASK_VALUES: [f64; 4] = [1.0, 100.0, 255.0, 65535.0];

/// A message lists this many of a raster's values.
const MOST_LISTED: usize = 50;

/// Classes, ranges and thresholds, as in `12,18-21` or `>=50`.
pub(super) struct Classes(Vec<RangeInclusive<f64>>);

impl Classes {
    /// Under `single`, numbers are rounded as the samples were, so that 0.7 is 0.7.
    pub(super) fn parse(text: &str, single: bool) -> Option<Self> {
        let number = |text: &str| {
            let number = text.trim().parse::<f64>().ok().filter(|number| !number.is_nan())?;
            Some(if single { f64::from(number as f32) } else { number })
        };
        let range = |term: &str| {
            let (relation, rest) = term.split_at(term.find(|sign| !"<>=".contains(sign))?);
            match (relation, number(rest)) {
                (">=", Some(low)) => Some(low..=f64::INFINITY),
                (">", Some(low)) => Some(low.next_up()..=f64::INFINITY),
                ("<=", Some(high)) => Some(f64::NEG_INFINITY..=high),
                ("<", Some(high)) => Some(f64::NEG_INFINITY..=high.next_down()),
                ("" | "=" | "==", Some(class)) => Some(class..=class),
                ("", None) => rest
                    .match_indices(['-', '–'])
                    .find_map(|(at, dash)| Some(number(&rest[..at])?..=number(&rest[at + dash.len()..])?))
                    .filter(|range| !range.is_empty()),
                _ => None,
            }
        };
        let ranges: Vec<_> = text.split([',', ';']).map(|term| range(term.trim())).collect::<Option<_>>()?;
        // `>=5,<=9` is every number, and was surely meant as `5-9`.
        let below = ranges.iter().find(|range| *range.start() == f64::NEG_INFINITY);
        let above = ranges.iter().find(|range| *range.end() == f64::INFINITY);
        below.zip(above).is_none_or(|(below, above)| below.end() < above.start()).then_some(Self(ranges))
    }

    pub(super) fn contains(&self, sample: f64) -> bool {
        self.0.iter().any(|range| range.contains(&sample))
    }
}

/// The cells whose values `--free` names.
pub(super) fn named(raster: &Raster, text: &str) -> Result<FixedBitSet, Error> {
    let classes = Classes::parse(text, raster.band.is_single()).ok_or_else(|| {
        let remedy =
            "list classes and ranges, as in --free 12,18-21, or give a threshold, as in --free '>=50'";
        Error::new(&raster.name, format!("--free {text:?} does not pick values of a raster"), remedy)
    })?;
    select(raster, |samples| {
        let within = |range: &RangeInclusive<f64>| {
            let (low, high) = (*range.start(), *range.end());
            bits(samples, |sample| (low <= sample) & (sample <= high))
        };
        classes.0.iter().map(within).fold(0, |all, more| all | more)
    })
}

/// The cells that are not nodata.
pub(super) fn with_data(raster: &Raster) -> Result<FixedBitSet, Error> {
    select(raster, |samples| bits(samples, |sample| !sample.is_nan()))
}

/// The marked cells of a raster that holds one of the [`MASK_VALUES`], and perhaps 0 and nodata.
pub(super) fn marked(raster: &Raster) -> Result<FixedBitSet, Error> {
    let (mut mark, mut is_mask) = (None, true);
    let free = select(raster, |samples| {
        let marked = bits(samples, |sample| sample.abs() > 0.0);
        if marked != 0 {
            let mark = *mark.get_or_insert(samples[marked.trailing_zeros() as usize]);
            is_mask &= MASK_VALUES.contains(&mark) && bits(samples, |sample| sample == mark) == marked;
        }
        marked
    })?;
    if is_mask {
        return Ok(free);
    }
    let cause = format!("it is not clear which cells are free: the raster holds {}", contents(raster)?);
    let remedy = "name the free values, as in --free 12,18-21 or --free '>=50', \
                  or give the map itself as --values";
    Err(Error::new(&raster.name, cause, remedy))
}

/// The values of a raster, in words.
pub(super) fn contents(raster: &Raster) -> Result<String, Error> {
    let (mut found, mut low, mut high) = (Vec::new(), f64::INFINITY, f64::NEG_INFINITY);
    raster.scan(|chunk| {
        for run in chunk.chunk_by(|a, b| a == b).filter(|run| !run[0].is_nan()) {
            (low, high) = (low.min(run[0]), high.max(run[0]));
            if found.len() <= MOST_LISTED && !found.contains(&run[0]) {
                found.push(run[0]);
            }
        }
    })?;
    found.sort_by(f64::total_cmp);
    Ok(match found.len() {
        0 => "only nodata".to_owned(),
        1..=MOST_LISTED => {
            found.iter().map(|&value| Figure(value).to_string()).collect::<Vec<_>>().join(", ")
        }
        _ => format!("many values from {} to {}", Figure(low), Figure(high)),
    })
}

/// A bit for each cell. `test` gives the bits of up to a block of samples.
fn select(raster: &Raster, mut test: impl FnMut(&[f64]) -> Block) -> Result<FixedBitSet, Error> {
    const BITS: usize = Block::BITS as usize;
    let (mut cells, mut at) = (FixedBitSet::with_capacity(raster.rows * raster.cols), 0);
    raster.scan(|chunk| {
        let (head, rest) = chunk.split_at((BITS - at % BITS).min(chunk.len()));
        for samples in [head].into_iter().chain(rest.chunks(BITS)).filter(|samples| !samples.is_empty()) {
            cells.as_mut_slice()[at / BITS] |= test(samples) << (at % BITS);
            at += samples.len();
        }
    })?;
    Ok(cells)
}

fn bits(samples: &[f64], test: impl Fn(f64) -> bool) -> Block {
    samples.iter().rev().fold(0, |bits, &sample| bits << 1 | Block::from(test(sample)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(samples: &[f32]) -> Raster {
        Raster::new("row", [1, samples.len()], samples.to_vec()).unwrap()
    }

    #[test]
    fn classes_ranges_and_thresholds_pick_their_cells() {
        let raster = row(&[-3.0, 0.0, 0.7, 12.0, 20.0, f32::NAN]);
        let picked = |text| named(&raster, text).unwrap().ones().collect::<Vec<_>>();
        assert_eq!(picked("12, 18-21"), [3, 4]);
        assert_eq!(picked("-5--1,0.7"), [0, 2]);
        assert_eq!(picked(">=0.7"), [2, 3, 4]);
        assert_eq!(picked("<0,>12"), [0, 4]);
        for text in ["", "forest", "9-5", ">=5,<=9", "=>5", "nan"] {
            assert!(named(&raster, text).is_err(), "{text}");
        }
    }

    #[test]
    fn only_a_mask_needs_no_classes() {
        assert_eq!(marked(&row(&[0.0, 100.0, f32::NAN])).unwrap().ones().collect::<Vec<_>>(), [1]);
        assert!(marked(&row(&[0.0; 100])).unwrap().is_clear());
        assert!(marked(&row(&[0.0, 7.0])).is_err());
        assert!(marked(&row(&[1.0, 0.0, -9999.0])).unwrap_err().cause.ends_with("-9999, 0, 1"));
    }
}
