//! A layout as JSON, in the saved format, and as GeoJSON. Both have one line for each unit.

use std::io::{self, Write};

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use serde_json::value::RawValue;

use super::table::{self, Exact, Field};
use super::{Ellipse, Objective, PlacedUnit, Placement, UnitPair, Verdict};
use crate::geo::Crs;
use crate::read::map::FORMAT;
use crate::write::file::Buffer;

/// All of a saved layout but its units. Keys may be added; none may change its meaning.
#[derive(Serialize)]
struct Head<'a> {
    format: u32,
    status: String,
    objective: Objective,
    value: Exact,
    #[serde(flatten)]
    proof: Proof<'a>,
    count: usize,
    rules: &'a [String],
    spacings: &'a [Ellipse],
    subdivide: usize,
    length_unit: String,
    crs: Option<&'a Crs>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Proof<'a> {
    Solved { bound: Exact },
    Audited { conflicts: u64, pairs: &'a [UnitPair], blocked: &'a [usize], closest: Option<UnitPair> },
}

pub(super) fn saved(placement: &Placement, out: &mut Buffer) -> io::Result<()> {
    let Placement { verdict, units, setting, .. } = placement;
    let (value, proof) = match verdict {
        &Verdict::Solved { value, bound } => (value, Proof::Solved { bound: Exact(bound) }),
        Verdict::Audited(found) => {
            let (conflicts, closest) = (found.conflicts, found.closest);
            (found.value, Proof::Audited { conflicts, pairs: &found.pairs, blocked: &found.blocked, closest })
        }
    };
    let head = Head {
        format: FORMAT,
        status: placement.status(),
        objective: setting.objective,
        value: Exact(value),
        proof,
        count: units.len(),
        rules: &setting.rules,
        spacings: &setting.spacings,
        subdivide: setting.subdivide,
        length_unit: setting.space.unit(),
        crs: setting.space.crs(),
    };
    #[derive(Serialize)]
    struct Unit<'a> {
        #[serde(flatten)]
        own: Row<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        columns: Option<Row<'a>>,
    }
    let fields = table::fields(placement);
    let headings = placement.headings();
    let unit = |(at, unit)| Unit {
        own: Row { placement, at, unit, fields: &fields, headings: &[] },
        columns: (!headings.is_empty()).then_some(Row {
            placement,
            at,
            unit,
            fields: &[],
            headings: &headings,
        }),
    };
    listed(out, &head, "units", units.stream().enumerate().map(unit))
}

pub(super) fn geojson(placement: &Placement, out: &mut Buffer) -> io::Result<()> {
    #[derive(Serialize)]
    #[serde(tag = "type")]
    struct Feature<'a> {
        geometry: Option<Point>,
        properties: Row<'a>,
    }
    #[derive(Serialize)]
    #[serde(tag = "type")]
    struct Point {
        coordinates: [f64; 2],
    }
    let (fields, headings) = (table::fields(placement), placement.headings());
    let feature = |(at, unit): (usize, PlacedUnit)| Feature {
        geometry: unit.lonlat.map(|coordinates| Point { coordinates }),
        properties: Row { placement, at, unit, fields: &fields, headings: &headings },
    };
    let features = placement.units.stream().enumerate().map(feature);
    listed(out, &serde_json::json!({"type": "FeatureCollection"}), "features", features)
}

/// The object `head`, with one more key, whose value is `items`.
fn listed(
    out: &mut Buffer,
    head: &impl Serialize,
    key: &str,
    items: impl Iterator<Item = impl Serialize>,
) -> io::Result<()> {
    let mut opening = serde_json::to_string(head)?;
    opening.pop();
    write!(out, "{opening},\"{key}\":[")?;
    for (at, item) in items.enumerate() {
        out.write_all(if at == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &item)?;
    }
    out.write_all(b"\n]}\n")
}

/// One unit as an object: these of our fields, and as many of the user's columns as there are headings.
struct Row<'a> {
    placement: &'a Placement,
    at: usize,
    unit: PlacedUnit,
    fields: &'a [&'static Field],
    headings: &'a [String],
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        for field in self.fields {
            object.serialize_entry(field.name, &(field.of)(&self.unit).map(Exact))?;
        }
        for (heading, column) in self.headings.iter().zip(&self.placement.columns) {
            let text = &column.cells[self.at];
            match column.is_literal.then(|| serde_json::from_str::<&RawValue>(text).ok()) {
                Some(literal) => object.serialize_entry(heading, &literal)?,
                None => object.serialize_entry(heading, text)?,
            }
        }
        object.end()
    }
}
