//! The coordinate system of a GeoTIFF: an EPSG code, or a projection spelled out in keys.
//! The numbers are those of the OGC GeoTIFF standard, version 1.1.

use std::fmt::Write;

use geotiff_core::GeoKeyDirectory;
use geotiff_core::geokeys::{
    GEOGRAPHIC_TYPE, GT_CITATION, GT_MODEL_TYPE, PROJ_CITATION, PROJ_COORD_TRANS, PROJ_LINEAR_UNITS,
    PROJECTED_CRS_TYPE, PROJECTION,
};
use geotiff_core::tags::{TAG_GEO_ASCII_PARAMS, TAG_GEO_DOUBLE_PARAMS, TAG_GEO_KEY_DIRECTORY};
use tiff_reader::Ifd;

use crate::Error;
use crate::geo::Crs;

const GEOGRAPHIC_MODEL: u16 = 2;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const TO_WGS84: u16 = 2062;
const LINEAR_UNIT_SIZE: u16 = 3077;

/// PROJ's parameters, each with the keys that may hold it.
const ANGLES_AND_SCALES: [(&str, &[u16]); 5] = [
    ("lat_1", &[3078]),
    ("lat_2", &[3079]),
    ("lat_0", &[3081, 3085, 3089]),
    ("lon_0", &[3080, 3084, 3088, 3095]),
    ("k_0", &[3092, 3093]),
];
const LENGTHS: [(&str, &[u16]); 2] = [("x_0", &[3082, 3086, 3090]), ("y_0", &[3083, 3087, 3091])];

pub(super) fn directory(name: &str, image: &Ifd) -> Result<GeoKeyDirectory, Error> {
    let value = |tag| image.tag(tag).map(|tag| &tag.value);
    let Some(keys) = value(TAG_GEO_KEY_DIRECTORY) else { return Ok(GeoKeyDirectory::new()) };
    let numbers = value(TAG_GEO_DOUBLE_PARAMS).and_then(|value| value.as_f64_vec()).unwrap_or_default();
    let texts = value(TAG_GEO_ASCII_PARAMS).and_then(|value| value.as_str()).unwrap_or_default();
    keys.as_u16_slice()
        .and_then(|keys| GeoKeyDirectory::parse(keys, &numbers, texts))
        .ok_or_else(|| Error::new(name, "its coordinate system is damaged", "export the file again"))
}

/// The system, if it is one that we can convert from.
pub(super) fn crs(keys: &GeoKeyDirectory) -> Option<Crs> {
    let coded = |key| keys.get_short(key)?.to_string().parse::<Crs>().ok();
    if keys.get_short(GT_MODEL_TYPE) == Some(GEOGRAPHIC_MODEL) {
        return coded(GEOGRAPHIC_TYPE).or_else(|| format!("+proj=longlat{}", datum(keys)).parse().ok());
    }
    // ArcGIS gives Web Mercator by name only.
    let mut citations = [GT_CITATION, PROJ_CITATION].into_iter().filter_map(|key| keys.get_ascii(key));
    if citations.any(|text| text.contains("Mercator_Auxiliary_Sphere") || text.contains("Pseudo-Mercator")) {
        return "EPSG:3857".parse().ok();
    }
    let Some(crs) = coded(PROJECTED_CRS_TYPE) else { return spelled_out(keys)?.parse().ok() };
    match unit(keys).filter(|metres| (metres / crs.metres_per_unit() - 1.0).abs() > 1e-9) {
        None => Some(crs),
        Some(metres) => {
            let words = Crs::definition(keys.get_short(PROJECTED_CRS_TYPE)?)?.split(' ');
            let kept: Vec<_> =
                words.filter(|word| !word.starts_with("+units") && !word.starts_with("+to_m")).collect();
            format!("{} +to_meter={metres}", kept.join(" ")).parse().ok()
        }
    }
}

fn spelled_out(keys: &GeoKeyDirectory) -> Option<String> {
    let metres = unit(keys).unwrap_or(1.0);
    let parameter = |names: &[u16]| names.iter().find_map(|&key| number(keys, key));
    let (parallel, origin) = (parameter(ANGLES_AND_SCALES[0].1), parameter(ANGLES_AND_SCALES[2].1));
    let true_scale = parallel.map_or(String::new(), |latitude| format!(" +lat_ts={latitude}"));
    let method = match (keys.get_short(PROJECTION), keys.get_short(PROJ_COORD_TRANS)) {
        (Some(code @ 16001..=16060), _) => format!("utm +zone={}", code - 16000),
        (Some(code @ 16101..=16160), _) => format!("utm +south +zone={}", code - 16100),
        (_, Some(1)) => "tmerc".to_owned(),
        (_, Some(7)) => format!("merc{true_scale}"),
        (_, Some(8)) => "lcc".to_owned(),
        (_, Some(9)) => format!("lcc +lat_1={}", origin?),
        (_, Some(10)) => "laea".to_owned(),
        (_, Some(11)) => "aea".to_owned(),
        (_, Some(12)) => "aeqd".to_owned(),
        (_, Some(13)) => "eqdc".to_owned(),
        (_, Some(14)) => "stere".to_owned(),
        (_, Some(15)) => format!("stere +lat_0={} +lat_ts={}", 90f64.copysign(origin?), origin?),
        (_, Some(16)) => "sterea".to_owned(),
        (_, Some(17)) => format!("eqc{true_scale}"),
        (_, Some(18)) => "cass".to_owned(),
        (_, Some(22)) => "poly".to_owned(),
        (_, Some(23)) => "robin".to_owned(),
        (_, Some(24)) => "sinu".to_owned(),
        (_, Some(28)) => format!("cea{true_scale}"),
        _ if keys.get_ascii(PROJ_CITATION)?.contains("PROJECTION[\"Mollweide\"]") => world_mollweide(keys)?,
        _ => return None,
    };
    let mut text = format!("+proj={method}");
    for (parameters, factor) in [(&ANGLES_AND_SCALES[..], 1.0), (&LENGTHS[..], metres)] {
        for (name, keys) in parameters.iter().filter(|(name, _)| !method.contains(name)) {
            if let Some(value) = parameter(keys) {
                write!(text, " +{name}={}", value * factor).ok()?;
            }
        }
    }
    Some(format!("{text}{} +to_meter={metres}", datum(keys)))
}

/// Mollweide has no number in the standard. Global data sets use it about Greenwich, and say so in words.
fn world_mollweide(keys: &GeoKeyDirectory) -> Option<String> {
    keys.get_ascii(PROJ_CITATION)?.contains("World_Mollweide").then(|| "moll".to_owned())
}

/// The part of a PROJ string that gives the ellipsoid and its shift.
fn datum(keys: &GeoKeyDirectory) -> String {
    let known = keys.get_short(GEOGRAPHIC_TYPE).and_then(Crs::definition);
    if let Some(datum) = known.and_then(|definition| definition.strip_prefix("+proj=longlat")) {
        return datum.replace(" +no_defs", "");
    }
    let Some(major) = number(keys, SEMI_MAJOR_AXIS) else { return " +datum=WGS84".to_owned() };
    let flattened = number(keys, INVERSE_FLATTENING).filter(|&inverse| inverse > 0.0);
    let minor = number(keys, SEMI_MINOR_AXIS).or(flattened.map(|inverse| major - major / inverse));
    let shift: Vec<_> = keys.get_double(TO_WGS84).unwrap_or_default().iter().map(f64::to_string).collect();
    let shift = if shift.is_empty() { String::new() } else { format!(" +towgs84={}", shift.join(",")) };
    format!(" +a={major} +b={}{shift}", minor.unwrap_or(major))
}

/// The length in metres of the unit of x and y.
fn unit(keys: &GeoKeyDirectory) -> Option<f64> {
    match keys.get_short(PROJ_LINEAR_UNITS)? {
        9001 => Some(1.0),
        9002 => Some(0.3048),
        9003 => Some(1200.0 / 3937.0),
        9036 => Some(1000.0),
        _ => number(keys, LINEAR_UNIT_SIZE),
    }
}

fn number(keys: &GeoKeyDirectory, key: u16) -> Option<f64> {
    keys.get_double(key)?.first().copied()
}
