//! A layout as a table with a row for each unit, which CSV, GeoJSON and the summary all show.

use std::fmt;
use std::io::{self, Write};

use rustc_hash::FxHashSet;

use super::{PlacedUnit, Placement};
use crate::geo::Ground;
use crate::read::map::Column;
use crate::write::file::Buffer;

/// One of the columns that bitplan fills in itself.
pub(super) struct Field {
    pub(super) name: &'static str,
    pub(super) of: fn(&PlacedUnit) -> Option<f64>,
}

const CELL: [Field; 2] = [
    Field { name: "row", of: |unit| Some(unit.cell?[0].into()) },
    Field { name: "col", of: |unit| Some(unit.cell?[1].into()) },
];
const INDEX: [Field; 1] = [Field { name: "index", of: |unit| Some(unit.index?.into()) }];
const COMMON: [Field; 3] = [
    Field { name: "x", of: |unit| Some(unit.position[0]) },
    Field { name: "y", of: |unit| Some(unit.position[1]) },
    Field { name: "value", of: |unit| Some(unit.value) },
];
const LONLAT: [Field; 2] = [
    Field { name: "lon", of: |unit| Some(unit.lonlat?[0]) },
    Field { name: "lat", of: |unit| Some(unit.lonlat?[1]) },
];

/// A number with all its digits and no more: `3`, not `3.0`.
#[derive(Clone, Copy)]
pub(super) struct Exact(pub(super) f64);

pub(super) fn fields(placement: &Placement) -> Vec<&'static Field> {
    let site: &[Field] = if matches!(placement.setting.ground, Ground::Grid { .. }) { &CELL } else { &INDEX };
    let lonlat: &[Field] = if placement.setting.space.crs().is_some() { &LONLAT } else { &[] };
    site.iter().chain(&COMMON).chain(lonlat).collect()
}

impl Placement {
    /// The columns that bitplan fills in itself, each with its heading. NaN stands for a blank.
    pub fn figures(&self) -> impl Iterator<Item = (&'static str, Vec<f64>)> {
        let fields = fields(self);
        let mut columns: Vec<_> = fields.iter().map(|_| Vec::with_capacity(self.units.len())).collect();
        for unit in self.units.stream() {
            columns
                .iter_mut()
                .zip(&fields)
                .for_each(|(column, field)| column.push((field.of)(&unit).unwrap_or(f64::NAN)));
        }
        fields.into_iter().map(|field| field.name).zip(columns)
    }

    /// A heading for each of [`columns`](Self::columns) that is unlike all others in the output,
    /// whatever the case. One that is taken gets `source_` before it.
    pub fn headings(&self) -> Vec<String> {
        let mut taken: FxHashSet<String> = fields(self).iter().map(|field| field.name.to_owned()).collect();
        let heading = |Column { name, .. }: &Column| {
            let name = if name.is_empty() { "column" } else { name };
            let numbered = (2..).map(|number| format!("source_{name}_{number}"));
            let mut candidates = [name.to_owned(), format!("source_{name}")].into_iter().chain(numbered);
            candidates.find(|candidate| taken.insert(candidate.to_lowercase())).unwrap_or_default()
        };
        self.columns.iter().map(heading).collect()
    }
}

pub(super) fn csv(placement: &Placement, out: &mut Buffer) -> io::Result<()> {
    let (mut out, fields, mut number) = (csv::Writer::from_writer(out), fields(placement), Vec::new());
    fields.iter().try_for_each(|field| out.write_field(field.name))?;
    out.write_record(placement.headings().iter().map(|heading| inert(heading)))?;
    for (at, unit) in placement.units.stream().enumerate() {
        for field in &fields {
            number.clear();
            (field.of)(&unit).map(|value| write!(number, "{}", Exact(value))).transpose()?;
            out.write_field(&number)?;
        }
        out.write_record(placement.columns.iter().map(|column| inert(&column.cells[at])))?;
    }
    out.flush()
}

/// A text that no spreadsheet takes for a formula: one that starts as formulas do gets an apostrophe.
fn inert(text: &str) -> String {
    let is_number = text.replace(',', ".").parse::<f64>().is_ok_and(f64::is_finite);
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.len() > 1 && !is_number;
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

impl Exact {
    /// The number, if it is whole and small enough for every reader to hold exactly.
    fn whole(self) -> Option<i64> {
        Some(self.0 as i64).filter(|&whole| whole as f64 == self.0 && whole.unsigned_abs() < 1 << 53)
    }
}

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.whole() {
            Some(whole) => whole.fmt(f),
            None => self.0.fmt(f),
        }
    }
}

impl serde::Serialize for Exact {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.whole() {
            Some(whole) => serializer.serialize_i64(whole),
            None => serializer.serialize_f64(self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_disarmed_and_numbers_left_alone() {
        for text in ["=1+1", "+A1", "-2+3", "@SUM(A1)", "-inf"] {
            assert_eq!(inert(text), format!("'{text}"));
        }
        for text in ["-2.5", "-2,5", "+3", "-", "a=b", ""] {
            assert_eq!(inert(text), text);
        }
    }
}
