//! GeoJSON points and bitplan's own saved layouts, each turned into a sheet with a row for a point.

use std::borrow::Cow;
use std::sync::Arc;

use bitplan_core::Budget;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::listing::Listing;
use crate::read::memory::afford;
use crate::read::sheet::Sheet;
use crate::{Error, Input};

/// The newest format of saved layouts.
pub(crate) const FORMAT: u32 = 1;

type Properties<'a> = IndexMap<Key<'a>, &'a RawValue, FxBuildHasher>;

#[derive(Deserialize, PartialEq, Eq, Hash)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// A saved layout, a collection of features, a feature, or a geometry.
#[derive(Deserialize)]
#[serde(expecting = "GeoJSON, or a layout that bitplan saved")]
struct Document<'a> {
    format: Option<serde_json::Value>,
    #[serde(borrow)]
    units: Option<&'a RawValue>,
    #[serde(borrow)]
    features: Option<Vec<&'a RawValue>>,
    crs: Option<serde_json::Value>,
}

#[derive(Deserialize)]
struct Feature<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    #[serde(borrow)]
    geometry: Option<Geometry<'a>>,
    #[serde(borrow)]
    properties: Option<Properties<'a>>,
}

#[derive(Deserialize)]
struct Geometry<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    coordinates: Option<&'a RawValue>,
}

pub(super) fn read(input: &Input, text: &str, budget: &Budget) -> Result<Listing, Error> {
    let document: Document = serde_json::from_str(text).map_err(|error| {
        input
            .error(format!("this is no sound GeoJSON or layout: {error}"), "export it again")
            .on_line(error.line())
    })?;
    let mut table = Table::default();
    if let Some(units) = document.units.filter(|_| document.features.is_none()) {
        if let Some(format) =
            document.format.filter(|format| format.as_f64().is_none_or(|n| n > FORMAT.into()))
        {
            return Err(
                input.error(format!("this layout is of format {format}"), "open it with a newer bitplan")
            );
        }
        let unsound =
            |error| input.error(format!("its units cannot be read: {error}"), "save the layout again");
        for unit in serde_json::from_str::<Vec<&RawValue>>(units.get()).map_err(unsound)? {
            let mut unit: Properties = serde_json::from_str(unit.get()).map_err(unsound)?;
            if let Some(columns) = unit.shift_remove(&Key("columns".into())) {
                for (name, value) in serde_json::from_str::<Properties>(columns.get()).map_err(unsound)? {
                    unit.entry(name).or_insert(value);
                }
            }
            table.push(unit);
        }
        return table.listing(input, budget);
    }

    let lone =
        || Ok(vec![serde_json::from_str(text).map_err(|error| input.error(error, "export it again"))?]);
    for (number, feature) in (1..).zip(document.features.map_or_else(lone, Ok)?) {
        let fault = |cause: &dyn std::fmt::Display| {
            input.error(
                format!("feature {number} {cause}"),
                "give features that are points; for areas, a raster",
            )
        };
        let feature: Feature = serde_json::from_str(feature.get())
            .map_err(|error| fault(&format_args!("is unsound: {error}")))?;
        let geometry = feature.geometry.ok_or_else(|| fault(&"has no geometry"))?;
        let points = points(&geometry)
            .ok_or_else(|| fault(&format_args!("is a {}, and no sound point", geometry.kind)))?;
        let mut properties = feature.properties.unwrap_or_default();
        if let Some(id) = feature.id {
            properties.entry(Key("id".into())).or_insert(id);
        }
        for [x, y] in points {
            let position = [(Key("geometry (x)".into()), x), (Key("geometry (y)".into()), y)];
            table.push(
                position
                    .into_iter()
                    .chain(properties.iter().map(|(name, &value)| (Key(name.0.clone()), value))),
            );
        }
    }
    let stated = document.crs.as_ref().and_then(|crs| crs.pointer("/properties/name")?.as_str());
    let crs =
        stated.map(str::parse).transpose().map_err(|error| input.error(error, "export it in WGS 84"))?;
    let mut listing = table.listing(input, budget)?;
    listing.geometry = Some(crs);
    Ok(listing)
}

/// The x and y of a point, or of each of several.
fn points<'a>(geometry: &Geometry<'a>) -> Option<Vec<[&'a RawValue; 2]>> {
    let position = |numbers: Vec<&'a RawValue>| numbers.first_chunk().copied();
    let text = geometry.coordinates?.get();
    match &*geometry.kind {
        "Point" => Some(vec![position(serde_json::from_str(text).ok()?)?]),
        "MultiPoint" => serde_json::from_str::<Vec<_>>(text).ok()?.into_iter().map(position).collect(),
        _ => None,
    }
}

/// Objects with any keys, as rows under all the keys that occur.
#[derive(Default)]
struct Table<'a> {
    /// Each key, and whether it has a value that is no string.
    columns: IndexMap<Key<'a>, bool, FxBuildHasher>,
    cells: Vec<(usize, &'a str)>,
    /// Where each row's cells end.
    ends: Vec<usize>,
}

impl<'a> Table<'a> {
    fn push(&mut self, row: impl IntoIterator<Item = (Key<'a>, &'a RawValue)>) {
        for (key, value) in row {
            let column = self.columns.entry(key);
            let (index, is_literal) = (column.index(), column.or_default());
            if value.get() != "null" {
                *is_literal |= !value.get().starts_with('"');
                self.cells.push((index, value.get()));
            }
        }
        self.ends.push(self.cells.len());
    }

    fn listing(self, input: &Input, budget: &Budget) -> Result<Listing, Error> {
        afford(input.name(), (size_of::<u32>() * self.columns.len() * self.ends.len()) as f64, budget)?;
        let literal: Vec<bool> = self.columns.values().copied().collect();
        let (mut sheet, mut start) = (Sheet::new(input.name()), 0);
        sheet.push_row(
            self.columns.keys().map(|key| if key.0.trim().is_empty() { "column" } else { &key.0 }),
        )?;
        let mut row = vec![Cow::from(""); literal.len()];
        for end in self.ends {
            row.fill("".into());
            for &(column, json) in &self.cells[start..end] {
                let string = (!literal[column]).then(|| serde_json::from_str(json).ok()).flatten();
                row[column] = string.map_or(json.into(), |text: Key| text.0);
            }
            sheet.push_row(&row)?;
            start = end;
        }
        let mut listing = Listing::new(Arc::new(sheet));
        listing.literal = Some(literal);
        Ok(listing)
    }
}
